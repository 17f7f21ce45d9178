//! Input as the protocol's commands.

use serde_json::{Value, json};

use crate::driver::InputEvent;
use crate::keys::KeyEvent;
use crate::messages::Point;

pub fn commands(event: &InputEvent) -> Vec<(&'static str, Value)> {
    let mouse = |kind: &str, Point { x, y }, held: bool, clicks: u8| {
        let button = if held || clicks > 0 { "left" } else { "none" };
        json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": u8::from(held), "clickCount": clicks })
    };
    let params = match *event {
        InputEvent::Key(ref chord) => {
            return key(chord.event()).map(|params| ("Input.dispatchKeyEvent", params)).into();
        }
        InputEvent::Text(ref text) => return vec![("Input.insertText", json!({ "text": text }))],
        InputEvent::Move { at, held } => mouse("mouseMoved", at, held, 0),
        InputEvent::Down { at, clicks } => mouse("mousePressed", at, true, clicks),
        InputEvent::Up { at, clicks } => mouse("mouseReleased", at, false, clicks),
        InputEvent::Wheel { at: Point { x, y }, across, down } => {
            json!({ "type": "mouseWheel", "x": x, "y": y, "deltaX": across, "deltaY": down })
        }
    };
    vec![("Input.dispatchMouseEvent", params)]
}

/// Its going down, and its coming up.
fn key(
    KeyEvent { key, code, key_code, alt_key, ctrl_key, meta_key, shift_key, .. }: KeyEvent,
) -> [Value; 2] {
    let modifiers = [shift_key, meta_key, ctrl_key, alt_key]
        .iter()
        .fold(0, |bits, held| bits << 1 | u8::from(*held));
    let text = match key.as_str() {
        _ if alt_key || ctrl_key || meta_key => "",
        "Enter" => "\r",
        key if key.chars().count() == 1 => key,
        _ => "",
    };
    let event = |kind, text| json!({ "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": key_code, "modifiers": modifiers, "text": text });
    let mut down = event(if text.is_empty() { "rawKeyDown" } else { "keyDown" }, text);
    // On macOS it is the menu, which these events never reach, that does these.
    let menu = [
        ("a", "selectAll"),
        ("c", "copy"),
        ("x", "cut"),
        ("v", "paste"),
        ("z", "undo"),
        ("Z", "redo"),
    ];
    if let Some((_, command)) =
        menu.iter().find(|(own, _)| *own == key && meta_key && !alt_key && !ctrl_key)
    {
        down["commands"] = json!([command]);
    }
    [down, event("keyUp", "")]
}

//! Input as the protocol's commands.

use serde_json::{Value, json};

use crate::driver::{Button, InputEvent};
use crate::keys::{KeyEvent, Modifiers};
use crate::messages::Point;

pub fn commands(event: &InputEvent) -> Vec<(&'static str, Value)> {
    let mouse = |kind: &str, Point { x, y }, held: bool, clicks: u8, button: Button| {
        let (name, bit) = if button.right { ("right", 2) } else { ("left", 1) };
        json!({
            "type": kind, "x": x, "y": y, "clickCount": clicks, "modifiers": bits(button.modifiers),
            "button": if held || clicks > 0 { name } else { "none" }, "buttons": u8::from(held) * bit,
        })
    };
    let params = match *event {
        InputEvent::Key(ref chord) => {
            return key(chord.event()).map(|params| ("Input.dispatchKeyEvent", params)).into();
        }
        InputEvent::Text(ref text) => return vec![("Input.insertText", json!({ "text": text }))],
        InputEvent::Move { at, held } => mouse("mouseMoved", at, held, 0, Button::default()),
        InputEvent::Down { at, clicks, button } => mouse("mousePressed", at, true, clicks, button),
        InputEvent::Up { at, clicks, button } => mouse("mouseReleased", at, false, clicks, button),
        InputEvent::Wheel { at: Point { x, y }, across, down } => {
            json!({ "type": "mouseWheel", "x": x, "y": y, "deltaX": across, "deltaY": down })
        }
    };
    vec![("Input.dispatchMouseEvent", params)]
}

/// The same while `dragged` is under the pointer, which is what the page has begun to drag. Letting go drops it.
pub fn commands_in_drag(
    event: &InputEvent,
    dragged: &mut Option<Value>,
) -> Vec<(&'static str, Value)> {
    let (kind, Point { x, y }, data) = match (event, &dragged) {
        (InputEvent::Move { at, held: true }, Some(data)) => ("dragOver", *at, data.clone()),
        (InputEvent::Up { at, .. }, Some(_)) => ("drop", *at, dragged.take().unwrap_or_default()),
        _ => return commands(event),
    };
    let of =
        |kind| ("Input.dispatchDragEvent", json!({ "type": kind, "x": x, "y": y, "data": data }));
    if kind == "drop" { vec![of(kind)] } else { vec![of("dragEnter"), of(kind)] }
}

fn bits(Modifiers { alt_key, ctrl_key, meta_key, shift_key }: Modifiers) -> u8 {
    [shift_key, meta_key, ctrl_key, alt_key]
        .iter()
        .fold(0, |bits, held| bits << 1 | u8::from(*held))
}

/// Its going down, and its coming up.
fn key(KeyEvent { key, code, key_code, modifiers, .. }: KeyEvent) -> [Value; 2] {
    let (Modifiers { alt_key, ctrl_key, meta_key, .. }, modifiers) = (modifiers, bits(modifiers));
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

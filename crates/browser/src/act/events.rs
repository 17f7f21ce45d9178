//! An input as the debugger's events.

use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Chord, Input};
use crate::{Debugger, Error};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    x: f64,
    y: f64,
}

/// They go out together, in order, so that none waits for a frame to be drawn.
pub async fn send(debugger: &Debugger, events: Vec<(&str, Value)>) -> Result<(), Error> {
    try_join_all(events.into_iter().map(|(method, params)| debugger.run(method, params)))
        .await
        .map(drop)
}

/// `how` is what the page has asked for: text a key at a time, all at once, or as usual.
pub async fn give(
    debugger: &Debugger,
    input: &Input,
    point: Point,
    how: &str,
) -> Result<(), Error> {
    match (input, how) {
        (Input::Fill { text, .. }, "keys") if !text.is_empty() => {
            for letter in text.chars() {
                send(debugger, events(&Input::Fill { text: letter.into(), secret: false }, point))
                    .await?;
            }
            Ok(())
        }
        (Input::Fill { text, .. }, "whole") if !text.is_empty() => {
            debugger.run("Input.insertText", json!({ "text": text })).await
        }
        _ => send(debugger, events(input, point)).await,
    }
}

fn events(input: &Input, Point { x, y }: Point) -> Vec<(&'static str, Value)> {
    let mouse = |kind, button, count: u8| {
        let buttons = u8::from(kind == "mousePressed");
        let event = json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count });
        ("Input.dispatchMouseEvent", event)
    };
    let keys = |chord: Option<Chord>| {
        chord
            .into_iter()
            .flat_map(|chord| chord.events())
            .map(|event| ("Input.dispatchKeyEvent", event))
    };
    match input {
        Input::Fill { text, .. } if text.is_empty() => keys(Chord::parse("Delete")).collect(),
        // The last letter is a real key press, for pages that listen for keys rather than for input.
        Input::Fill { text, .. } => {
            let last =
                text.chars().next_back().filter(|last| last.is_ascii_graphic() || *last == ' ');
            let rest = last.and_then(|last| text.strip_suffix(last)).unwrap_or(text);
            let inserted =
                (!rest.is_empty()).then(|| ("Input.insertText", json!({ "text": rest })));
            inserted.into_iter().chain(keys(last.map(Chord::typing))).collect()
        }
        Input::Choose { .. } => events(&Input::Click { count: 1 }, Point { x, y }),
        Input::Click { count } => {
            let clicks = (1..=*count).flat_map(|count| {
                ["mousePressed", "mouseReleased"].map(|kind| mouse(kind, "left", count))
            });
            [mouse("mouseMoved", "none", 0)].into_iter().chain(clicks).collect()
        }
        _ => vec![mouse("mouseMoved", "none", 0)],
    }
}

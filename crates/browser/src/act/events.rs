//! An input as a person's events.

use crate::driver::{Driver, InputEvent};
use crate::messages::{Delivery, Input, Point};
use crate::{Chord, Error};

pub async fn send(
    driver: &dyn Driver,
    input: &Input,
    at: Point,
    delivery: Delivery,
) -> Result<(), Error> {
    let events = match (input, delivery) {
        (Input::Fill { text, .. }, _) if text.is_empty() => {
            Chord::parse("Delete").map(InputEvent::Key).into_iter().collect()
        }
        (Input::Fill { text, .. }, Delivery::Keys) => {
            for letter in text.chars() {
                driver.send(&typing(&letter.to_string())).await?;
            }
            return Ok(());
        }
        (Input::Fill { text, .. }, Delivery::Whole) => vec![InputEvent::Text(text.clone())],
        (Input::Fill { text, .. }, Delivery::Usual) => typing(text),
        (Input::Click { count }, _) => clicking(at, *count),
        (Input::Choose { .. }, _) => clicking(at, 1),
        _ => clicking(at, 0),
    };
    driver.send(&events).await
}

/// The last letter is a real key press, for pages that listen for keys rather than for input.
fn typing(text: &str) -> Vec<InputEvent> {
    let last = text.chars().next_back().filter(|last| last.is_ascii_graphic() || *last == ' ');
    let rest = last.and_then(|last| text.strip_suffix(last)).unwrap_or(text);
    let inserted = (!rest.is_empty()).then(|| InputEvent::Text(rest.to_owned()));
    inserted.into_iter().chain(last.map(Chord::typing).map(InputEvent::Key)).collect()
}

fn clicking(at: Point, count: u8) -> Vec<InputEvent> {
    let presses = (1..=count)
        .flat_map(|clicks| [InputEvent::Down { at, clicks }, InputEvent::Up { at, clicks }]);
    [InputEvent::Move { at, held: false }].into_iter().chain(presses).collect()
}

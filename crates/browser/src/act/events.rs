//! An input as a person's events.

use std::time::Duration;

use crate::driver::{Button, Driver, InputEvent};
use crate::messages::{Delivery, Input, Obstacle, Point, Request, Way};
use crate::page_script::PageScript;
use crate::{Chord, Error};

/// Pages tell a drag from a click by a few pixels, and begin it only with the move after that.
const FIRST_MOVES: [f64; 3] = [3.0, 7.0, 12.0];
const MOVES: u8 = 10;
/// Longer than a list takes to slide its items aside, and than a page that wants a long press waits.
const HOLD: Duration = Duration::from_millis(350);

/// The browser's input to one frame.
pub struct Sender<'a> {
    pub driver: &'a dyn Driver,
    pub script: &'a PageScript<'a>,
}

/// For as long as it lives, the button is down.
pub struct Dragging<'a> {
    sender: &'a Sender<'a>,
    at: Point,
    is_slow: bool,
}

impl Sender<'_> {
    pub async fn send(
        &self,
        input: &Input,
        at: Point,
        delivery: Delivery,
    ) -> Result<Option<Obstacle>, Error> {
        if let Some(chord) = delivery.select_all.as_deref().and_then(Chord::parse) {
            self.driver.send(&[InputEvent::Key(chord)]).await?;
            self.script.tell(Request::Frame).await?;
        }
        let events = match input {
            Input::Fill { text, .. } | Input::Amend { text, .. } => {
                return self.replace(text, &delivery).await;
            }
            Input::Type { text, .. } => return self.type_keys(text.chars()).await,
            Input::Keys { key, times } => vec![InputEvent::Key(key.clone()); *times],
            Input::Click { count, right, modifiers, .. } => {
                clicking(at, *count, Button { right: *right, modifiers: *modifiers })
            }
            Input::Choose { .. } => clicking(at, 1, Button::default()),
            Input::Hover => clicking(at, 0, Button::default()),
            _ => Vec::new(),
        };
        self.driver.send(&events).await.map(|()| None)
    }

    /// Puts `text` in place of the selection.
    async fn replace(&self, text: &str, delivery: &Delivery) -> Result<Option<Obstacle>, Error> {
        let erase = || Chord::parse("Delete").map(InputEvent::Key).into_iter().collect();
        let events: Vec<_> = match delivery.way {
            _ if text.is_empty() => erase(),
            Way::Usual => typing(text),
            Way::Whole => vec![InputEvent::Text(text.to_owned())],
            Way::Paste => return self.script.ask(Request::Paste { text: text.to_owned() }).await,
            Way::Keys if delivery.bare => {
                return self.type_keys(text.chars().filter(|sign| sign.is_alphanumeric())).await;
            }
            Way::Keys => {
                self.driver.send(&erase()).await?;
                return self.type_keys(text.chars()).await;
            }
        };
        self.driver.send(&events).await.map(|()| None)
    }

    async fn type_keys(
        &self,
        letters: impl Iterator<Item = char>,
    ) -> Result<Option<Obstacle>, Error> {
        for (typed, letter) in letters.filter(|letter| *letter != '\r').enumerate() {
            if let Some(obstacle) = self.script.ask(Request::NextKey { typed }).await? {
                return Ok(Some(obstacle));
            }
            self.driver.send(&[InputEvent::Key(Chord::typing(letter))]).await?;
        }
        Ok(None)
    }

    /// Presses at a point, and sets off `towards` another.
    pub async fn grab(
        &self,
        at: Point,
        towards: Point,
        is_slow: bool,
    ) -> Result<Dragging<'_>, Error> {
        self.driver.intercept_drags(true);
        let mut dragging = Dragging { sender: self, at, is_slow };
        let press = InputEvent::Down { at, clicks: 1, button: Button::default() };
        self.driver.send(&[InputEvent::Move { at, held: false }, press]).await?;
        dragging.rest().await?;
        let length = (towards.x - at.x).hypot(towards.y - at.y);
        for distance in FIRST_MOVES.into_iter().filter(|distance| *distance < length) {
            dragging.move_to(between(at, towards, distance / length)).await?;
        }
        Ok(dragging)
    }
}

impl Dragging<'_> {
    pub async fn drop_at(mut self, end: Point) -> Result<(), Error> {
        let (start, moves) = (self.at, if self.is_slow { MOVES * 3 } else { MOVES });
        for done in 1..=moves {
            self.move_to(between(start, end, f64::from(done) / f64::from(moves))).await?;
        }
        // A list ignores the pointer while it slides, and a map glides on if it is let go in motion.
        for _ in 0..2 {
            tokio::time::sleep(HOLD / 2).await;
            self.move_to(Point { x: end.x + 1.0, ..end }).await?;
            self.move_to(end).await?;
        }
        let release = InputEvent::Up { at: end, clicks: 1, button: Button::default() };
        self.sender.driver.send(&[release]).await
    }

    async fn move_to(&mut self, at: Point) -> Result<(), Error> {
        self.at = at;
        self.sender.driver.send(&[InputEvent::Move { at, held: true }]).await?;
        self.sender.script.tell(Request::Frame).await
    }

    async fn rest(&self) -> Result<(), Error> {
        tokio::time::sleep(if self.is_slow { HOLD * 2 } else { Duration::ZERO }).await;
        self.sender.script.tell(Request::Frame).await
    }
}

impl Drop for Dragging<'_> {
    fn drop(&mut self) {
        self.sender.driver.intercept_drags(false);
    }
}

fn between(start: Point, end: Point, share: f64) -> Point {
    Point { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share }
}

fn typing(text: &str) -> Vec<InputEvent> {
    let last = text.chars().next_back().filter(|last| last.is_ascii_graphic() || *last == ' ');
    let rest = last.and_then(|last| text.strip_suffix(last)).unwrap_or(text);
    let inserted = (!rest.is_empty()).then(|| InputEvent::Text(rest.to_owned()));
    inserted.into_iter().chain(last.map(Chord::typing).map(InputEvent::Key)).collect()
}

fn clicking(at: Point, count: u8, button: Button) -> Vec<InputEvent> {
    let presses = (1..=count).flat_map(|clicks| {
        [InputEvent::Down { at, clicks, button }, InputEvent::Up { at, clicks, button }]
    });
    [InputEvent::Move { at, held: false }].into_iter().chain(presses).collect()
}

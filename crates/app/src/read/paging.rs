//! Cutting a long reading into parts.

use serde::{Deserialize, Serialize};
use tabreel_extract::split_point;

use super::Reading;
use crate::cursor::Cursor;
use crate::{Context, Error};

#[derive(Serialize, Deserialize)]
struct Snapshot {
    reading: Reading,
    max_tokens: usize,
}

pub fn first_part(
    context: &Context,
    reading: Reading,
    max_tokens: Option<usize>,
) -> Result<Reading, Error> {
    Cursor::forget_old(&context.app.home);
    let Some(max_tokens) =
        max_tokens.filter(|most| split_point(&reading.content, *most) < reading.content.len())
    else {
        return Ok(reading);
    };
    let snapshot = Snapshot { reading, max_tokens };
    let cursor = Cursor::keep(&context.app.home, &snapshot)?;
    part(snapshot.reading, &cursor, max_tokens).ok_or_else(Cursor::unknown)
}

/// Without `max_tokens`, a part is as large as the first one was.
pub fn next_part(
    context: &Context,
    cursor: &str,
    max_tokens: Option<usize>,
) -> Result<Reading, Error> {
    let (cursor, snapshot): (_, Snapshot) = Cursor::open(&context.app.home, cursor)?;
    context.anonymous_policy().may_list(snapshot.reading.url.as_deref().unwrap_or_default())?;
    part(snapshot.reading, &cursor, max_tokens.unwrap_or(snapshot.max_tokens))
        .ok_or_else(Cursor::unknown)
}

fn part(mut reading: Reading, cursor: &Cursor, max_tokens: usize) -> Option<Reading> {
    reading.turns = None;
    let rest = reading.content.get(cursor.offset..)?;
    let length = split_point(rest, max_tokens);
    reading.next_cursor = (length < rest.len()).then(|| cursor.after(length));
    reading.content = rest.get(..length)?.to_owned();
    Some(reading)
}

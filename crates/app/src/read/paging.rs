//! Cutting a long reading into parts. The snapshot is a file, so any process can continue it.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabreel_extract::split_point;
use tabreel_home::{Home, random_id};

use super::Reading;
use crate::{Context, Error, ErrorKind};

/// Long enough to read on, without keeping a private page on the disk for good.
const KEPT_FOR: Duration = Duration::from_secs(3600);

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
    let folder = folder(&context.app.home);
    Home::remove_older(&folder, KEPT_FOR);
    let Some(max_tokens) =
        max_tokens.filter(|most| split_point(&reading.content, *most) < reading.content.len())
    else {
        return Ok(reading);
    };
    let (id, snapshot) = (random_id(6)?, Snapshot { reading, max_tokens });
    Home::write(&folder.join(&id), &serde_json::to_vec(&snapshot).map_err(Error::internal)?)?;
    part(snapshot.reading, &id, 0, max_tokens).ok_or_else(unknown)
}

/// Without `max_tokens`, a part is as large as the first one was.
pub fn next_part(
    context: &Context,
    cursor: &str,
    max_tokens: Option<usize>,
) -> Result<Reading, Error> {
    let (id, offset) = cursor.trim().split_once('-').ok_or_else(unknown)?;
    let offset = offset
        .parse()
        .ok()
        .filter(|_| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .ok_or_else(unknown)?;
    let folder = folder(&context.app.home);
    Home::remove_older(&folder, KEPT_FOR);
    let stored = fs::read(folder.join(id)).map_err(|_| unknown())?;
    let snapshot: Snapshot = serde_json::from_slice(&stored).map_err(|_| unknown())?;
    context.anonymous_policy().may_list(snapshot.reading.url.as_deref().unwrap_or_default())?;
    part(snapshot.reading, id, offset, max_tokens.unwrap_or(snapshot.max_tokens))
        .ok_or_else(unknown)
}

fn part(mut reading: Reading, id: &str, offset: usize, max_tokens: usize) -> Option<Reading> {
    reading.turns = None;
    let rest = reading.content.get(offset..)?;
    let length = split_point(rest, max_tokens);
    reading.next_cursor = (length < rest.len()).then(|| format!("{id}-{}", offset + length));
    reading.content = rest.get(..length)?.to_owned();
    Some(reading)
}

fn folder(home: &Home) -> PathBuf {
    home.state.join("snapshots")
}

fn unknown() -> Error {
    Error::new(
        ErrorKind::CursorExpired,
        "that cursor is unknown, or over an hour old",
        "Read the page again for a new one.",
    )
}

//! A place in a result that was too long for one answer. The snapshot is a file, so any process can continue it.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tabreel_home::{Home, random_id};

use crate::{Error, ErrorKind};

/// Long enough to read on, without keeping a private page on the disk for good.
const KEPT_FOR: Duration = Duration::from_secs(3600);

pub struct Cursor {
    id: String,
    pub offset: usize,
}

impl Cursor {
    /// Returns the cursor for its start.
    pub fn keep(home: &Home, snapshot: &impl Serialize) -> Result<Self, Error> {
        let id = random_id(6)?;
        Home::write(
            &folder(home).join(&id),
            &serde_json::to_vec(snapshot).map_err(Error::internal)?,
        )?;
        Ok(Self { id, offset: 0 })
    }

    pub fn open<T: DeserializeOwned>(home: &Home, cursor: &str) -> Result<(Self, T), Error> {
        let (id, offset) = cursor.trim().split_once('-').ok_or_else(Self::unknown)?;
        let is_id = id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let offset = offset.parse().ok().filter(|_| is_id).ok_or_else(Self::unknown)?;
        Self::forget_old(home);
        let stored = fs::read(folder(home).join(id)).map_err(|_| Self::unknown())?;
        let snapshot = serde_json::from_slice(&stored).map_err(|_| Self::unknown())?;
        Ok((Self { id: id.to_owned(), offset }, snapshot))
    }

    pub fn after(&self, length: usize) -> String {
        format!("{}-{}", self.id, self.offset + length)
    }

    pub fn forget_old(home: &Home) {
        Home::remove_older(&folder(home), KEPT_FOR);
    }

    pub fn unknown() -> Error {
        Error::new(
            ErrorKind::CursorExpired,
            "that cursor is unknown, or over an hour old",
            "Read the page again for a new one.",
        )
    }
}

fn folder(home: &Home) -> PathBuf {
    home.state.join("snapshots")
}

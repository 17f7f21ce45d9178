//! Every text that a gem has had. Nothing here is removed, unless its gem is.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Result, params};
use schemars::JsonSchema;
use serde::Serialize;

use crate::rows::{self, Number};
use crate::{Draft, Error, Gem, GemId, Library};

const SELECT: &str =
    "SELECT id, versions.source_type, created_at, versions.updated_at, details, body,
                      version, was_current FROM versions JOIN gems ON gem = number WHERE gem = ?";

/// One line of a gem's history.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Version {
    /// The first is 1.
    pub version: u32,
    #[schemars(with = "String")]
    pub saved_at: Timestamp,
    pub title: String,
    /// The length of its text.
    pub bytes: usize,
    pub complete: bool,
    /// It is the one that is shown, searched and exported.
    pub current: bool,
    /// It came from a note that the user had edited.
    pub edited: bool,
    /// It was stored beside a fuller or newer copy, and has never been current.
    pub set_aside: bool,
}

/// A version other than the current one.
#[derive(Debug, Clone)]
pub(crate) struct Stored {
    pub version: u32,
    pub was_current: bool,
    pub draft: Draft,
}

impl Library {
    /// The first version comes first.
    pub fn history(&self, id: &GemId) -> Result<Vec<Version>, Error> {
        let history = self.read(|db| {
            let Some(number) = rows::find(db, id)? else { return Ok(None) };
            let mut history = Vec::new();
            find(db, number, |stored| {
                history.push(stored.line());
                false
            })?;
            let (version, draft) = (current(db, number)?, rows::load(db, number)?.draft);
            let line = Stored { version, was_current: true, draft }.line();
            history.push(Version { current: true, ..line });
            history.sort_by_key(|line| line.version);
            Ok(Some(history))
        })?;
        history.ok_or_else(|| Error::NotFound(id.clone()))
    }

    /// The gem with that version's content. Only the current one has enrichment.
    pub fn version(&self, id: &GemId, version: u32) -> Result<Gem, Error> {
        self.read(|db| {
            let Some(number) = rows::find(db, id)? else { return Ok(None) };
            let gem = rows::load(db, number)?;
            if version == current(db, number)? {
                return Ok(Some(gem));
            }
            Ok(get(db, number, version)?.map(|draft| Gem { draft, enrichment: None, ..gem }))
        })?
        .map_or_else(|| self.lacks(id, version), Ok)
    }

    /// Makes a version the current one.
    pub fn restore(&self, id: &GemId, version: u32) -> Result<(), Error> {
        self.write(|db| {
            let Some(number) = rows::find(db, id)? else { return Ok(None) };
            let Some(draft) = get(db, number, version)? else {
                return Ok((version == current(db, number)?).then_some(()));
            };
            let gem = rows::load(db, number)?;
            retire(db, number, &gem.draft)?;
            db.execute("DELETE FROM versions WHERE gem = ? AND version = ?", (number, version))?;
            rows::store(db, &Gem { draft, ..gem })?;
            rows::revise(db, number).map(Some)
        })?
        .map_or_else(|| self.lacks(id, version), Ok)
    }

    fn lacks<T>(&self, id: &GemId, version: u32) -> Result<T, Error> {
        Err(Error::NoVersion { id: id.clone(), version, last: self.history(id)?.len() })
    }
}

impl Stored {
    fn line(&self) -> Version {
        Version {
            version: self.version,
            saved_at: self.draft.updated_at,
            title: self.draft.title.clone(),
            bytes: self.draft.body.size(),
            complete: self.draft.complete,
            current: false,
            edited: self.draft.is_edited(),
            set_aside: !self.was_current,
        }
    }
}

/// The latest of the other versions that is `wanted`. One is in memory at a time.
pub(crate) fn find(
    db: &Connection,
    number: Number,
    mut wanted: impl FnMut(&Stored) -> bool,
) -> Result<Option<Stored>> {
    let mut statement = db.prepare_cached(&format!("{SELECT} ORDER BY version DESC"))?;
    let mut all = statement.query_map([number], |row| {
        Ok(Stored { draft: rows::gem(row)?.draft, version: row.get(6)?, was_current: row.get(7)? })
    })?;
    all.find(|stored| stored.as_ref().map_or(true, &mut wanted)).transpose()
}

/// The gem as it was last saved from its source, if the user has edited it since.
pub(crate) fn before_edits(db: &Connection, number: Number, gem: &Gem) -> Result<Option<Draft>> {
    if !gem.draft.is_edited() {
        return Ok(None);
    }
    let found = find(db, number, |stored| stored.was_current && !stored.draft.is_edited())?;
    Ok(found.map(|stored| stored.draft))
}

/// Keeps the current version, which is about to be replaced.
pub(crate) fn retire(db: &Connection, number: Number, draft: &Draft) -> Result<()> {
    let version = current(db, number)?;
    insert(db, number, Stored { version, was_current: true, draft: draft.clone() })
}

/// Adds a version, and leaves the current one as it is.
pub(crate) fn set_aside(db: &Connection, number: Number, draft: Draft) -> Result<()> {
    let version = others(db, number)?.len() as u32 + 2;
    insert(db, number, Stored { version, was_current: false, draft })
}

pub(crate) fn insert(db: &Connection, number: Number, stored: Stored) -> Result<()> {
    let Stored { version, was_current, draft } = stored;
    let (kind, at) = (draft.source_type.name(), draft.updated_at.as_millisecond());
    let (details, body) = rows::encoded(draft.into())?;
    db.prepare_cached("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![number, version, was_current, kind, at, details, body])
        .map(drop)
}

fn get(db: &Connection, number: Number, version: u32) -> Result<Option<Draft>> {
    let sql = format!("{SELECT} AND version = ?");
    db.query_row(&sql, (number, version), |row| Ok(rows::gem(row)?.draft)).optional()
}

fn current(db: &Connection, number: Number) -> Result<u32> {
    let others = others(db, number)?;
    Ok((1..).zip(others).take_while(|(expected, version)| expected == version).count() as u32 + 1)
}

fn others(db: &Connection, number: Number) -> Result<Vec<i64>> {
    rows::numbers(db, "SELECT version FROM versions WHERE gem = ? ORDER BY version", [number])
}

//! Gems as they are stored.

pub(crate) mod index;

use jiff::Timestamp;
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Result, Row, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_chat::{Role, Turn};
use url::Url;

use crate::{Body, Draft, Enrichment, Gem, GemId, Highlight, SourceType, identity};

/// A gem's row number. It never leaves the crate: a deleted gem's may be given to another.
pub(crate) type Number = i64;

#[derive(Serialize, Deserialize)]
struct Details {
    title: String,
    url: Option<Url>,
    sources: Vec<Url>,
    author: Option<String>,
    description: Option<String>,
    published: Option<String>,
    image: Option<String>,
    complete: bool,
    extra: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    edited_from: Option<String>,
    tags: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    highlights: Vec<Highlight>,
    enrichment: Option<Enrichment>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredBody {
    Page { markdown: String },
    Chat { assistant: String, site_id: Option<String>, turns: Vec<(Role, String, Vec<String>)> },
    Answer { prompt: String, markdown: String },
}

pub(crate) fn find(db: &Connection, id: &GemId) -> Result<Option<Number>> {
    db.prepare_cached("SELECT number FROM gems WHERE id = ?")?
        .query_row([id.0.trim()], |row| row.get(0))
        .optional()
}

pub(crate) fn numbers(
    db: &Connection,
    sql: &str,
    params: impl rusqlite::Params,
) -> Result<Vec<Number>> {
    db.prepare_cached(sql)?.query_map(params, |row| row.get(0))?.collect()
}

pub(crate) fn load(db: &Connection, number: Number) -> Result<Gem> {
    let sql = "SELECT id, source_type, created_at, updated_at, details, body
               FROM gems JOIN contents ON gem = number WHERE number = ?";
    db.prepare_cached(sql)?.query_row([number], gem)
}

/// From a row that begins with the columns that [`load`] selects.
pub(crate) fn gem(row: &Row<'_>) -> Result<Gem> {
    let details: Details = decode(row, 4)?;
    let draft = Draft {
        title: details.title,
        url: details.url,
        sources: details.sources,
        source_type: SourceType::named(row.get_ref(1)?.as_str()?).unwrap_or(SourceType::Other),
        author: details.author,
        description: details.description,
        published: details.published,
        image: details.image,
        body: decode::<StoredBody>(row, 5)?.into(),
        pictures: Vec::new(),
        complete: details.complete,
        extra: details.extra,
        edited_from: details.edited_from,
        created_at: Timestamp::from_millisecond(row.get(2)?).unwrap_or_default(),
        updated_at: Timestamp::from_millisecond(row.get(3)?).unwrap_or_default(),
    };
    let Details { tags, highlights, enrichment, .. } = details;
    Ok(Gem { id: GemId(row.get(0)?), draft, tags, highlights, enrichment })
}

pub(crate) fn get(db: &Connection, id: &GemId) -> Result<Option<Gem>> {
    find(db, id)?.map(|number| load(db, number)).transpose()
}

pub(crate) fn unused_id(db: &Connection) -> Result<GemId> {
    loop {
        let id = GemId(
            db.prepare_cached("SELECT lower(hex(randomblob(6)))")?
                .query_row([], |row| row.get(0))?,
        );
        if find(db, &id)?.is_none() {
            return Ok(id);
        }
    }
}

/// Writes a gem, new or not, and everything that is derived from it.
pub(crate) fn store(db: &Connection, gem: &Gem) -> Result<Number> {
    let draft = &gem.draft;
    let known = find(db, &gem.id)?;
    let sql = "INSERT INTO gems (id, key, opening, source_type, created_at, updated_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
    let again = if draft.is_edited() {
        // Its source is still recognised by what that gave.
        "UPDATE gems SET (source_type, created_at, updated_at) = (?4, ?5, ?6) WHERE id = ?1"
    } else {
        "UPDATE gems SET (key, opening, source_type, created_at, updated_at) = (?2, ?3, ?4, ?5, ?6) WHERE id = ?1"
    };
    db.prepare_cached(if known.is_some() { again } else { sql })?.execute(params![
        gem.id.0,
        identity::key(draft),
        identity::opening(draft),
        draft.source_type.name(),
        draft.created_at.as_millisecond(),
        draft.updated_at.as_millisecond(),
    ])?;
    let number = known.unwrap_or_else(|| db.last_insert_rowid());
    if known.is_some() {
        clear(db, number)?;
    }
    let (details, body) = encoded(gem.clone())?;
    db.prepare_cached("INSERT INTO contents VALUES (?, ?, ?)")?.execute((number, details, body))?;
    index::add(db, number, gem)?;
    Ok(number)
}

/// Has the gem wait for enrichment and vectors again.
pub(crate) fn revise(db: &Connection, number: Number) -> Result<()> {
    db.prepare_cached("UPDATE gems SET revision = revision + 1 WHERE number = ?")?
        .execute([number])
        .map(drop)
}

/// The columns `details` and `body`.
pub(crate) fn encoded(
    Gem { draft, tags, highlights, enrichment, .. }: Gem,
) -> Result<(String, String)> {
    let details = Details {
        title: draft.title,
        url: draft.url,
        sources: draft.sources,
        author: draft.author,
        description: draft.description,
        published: draft.published,
        image: draft.image,
        complete: draft.complete,
        extra: draft.extra,
        edited_from: draft.edited_from,
        tags,
        highlights,
        enrichment,
    };
    Ok((encode(&details)?, encode(&StoredBody::from(draft.body))?))
}

pub(crate) fn remove(db: &Connection, number: Number) -> Result<()> {
    clear(db, number)?;
    db.execute("DELETE FROM gems WHERE number = ?", [number]).map(drop)
}

fn clear(db: &Connection, number: Number) -> Result<()> {
    db.prepare_cached("DELETE FROM contents WHERE gem = ?")?.execute([number])?;
    index::remove(db, number)
}

fn encode(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

fn decode<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
    })
}

impl From<Body> for StoredBody {
    fn from(body: Body) -> Self {
        match body {
            Body::Page { markdown } => Self::Page { markdown },
            Body::Answer { prompt, markdown } => Self::Answer { prompt, markdown },
            Body::Chat { assistant, site_id, turns } => {
                let turns = turns
                    .into_iter()
                    .map(|turn| (turn.role, turn.content, turn.activity))
                    .collect();
                Self::Chat { assistant, site_id, turns }
            }
        }
    }
}

impl From<StoredBody> for Body {
    fn from(body: StoredBody) -> Self {
        match body {
            StoredBody::Page { markdown } => Self::Page { markdown },
            StoredBody::Answer { prompt, markdown } => Self::Answer { prompt, markdown },
            StoredBody::Chat { assistant, site_id, turns } => {
                let turns = turns
                    .into_iter()
                    .map(|(role, content, activity)| Turn { role, content, activity })
                    .collect();
                Self::Chat { assistant, site_id, turns }
            }
        }
    }
}

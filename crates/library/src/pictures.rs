//! Gems' pictures as they are stored. Nothing here is removed, unless its gem is.

use rusqlite::{Connection, OptionalExtension, Result, params};
use url::Url;

use crate::rows::{self, Number};
use crate::{Error, Gem, Library, Picture, Visible, picture_addresses};

impl Library {
    /// The pictures of the gem's text, less those from a site that is not `visible`. With `as_then`
    /// they are as they were when this version was saved, and otherwise as they were last seen.
    pub fn pictures(
        &self,
        gem: &Gem,
        as_then: bool,
        visible: Visible<'_>,
    ) -> Result<Vec<Picture>, Error> {
        let mut addresses = picture_addresses(&gem.draft.body.markdown());
        addresses.retain(|address| Url::parse(address).ok().is_none_or(|url| visible(&url)));
        if addresses.is_empty() {
            return Ok(Vec::new());
        }
        let until = if as_then { gem.draft.updated_at.as_millisecond() } else { i64::MAX };
        self.read(|db| {
            let Some(number) = rows::find(db, &gem.id)? else { return Ok(Vec::new()) };
            let mut pictures = Vec::new();
            for address in addresses {
                let Some(picture) = shown(db, number, &address, until)? else { continue };
                let sql = "SELECT data FROM pictures WHERE number = ?";
                let bytes = db.prepare_cached(sql)?.query_row([picture], |row| row.get(0))?;
                pictures.extend(Picture::new(address, bytes));
            }
            Ok(pictures)
        })
    }
}

/// Without `is_current`, it only fills the place of a picture that the gem lacks.
pub(crate) fn store(
    db: &Connection,
    gem: Number,
    Picture { address, bytes, .. }: &Picture,
    saved_at: i64,
    is_current: bool,
) -> Result<()> {
    let before = shown(db, gem, address, saved_at)?;
    let sql =
        "SELECT number FROM pictures WHERE gem = ?1 AND length(data) = length(?2) AND data = ?2";
    let same = rows::numbers(db, sql, params![gem, bytes])?.pop();
    if before.is_some() && (before == same || !is_current) {
        return Ok(());
    }
    let picture = match same {
        Some(picture) => picture,
        None => db
            .prepare_cached("INSERT INTO pictures (gem, data) VALUES (?, ?)")?
            .insert(params![gem, bytes])?,
    };
    db.prepare_cached("INSERT OR IGNORE INTO picture_addresses VALUES (?, ?, ?, ?)")?
        .execute(params![gem, address, saved_at, picture])
        .map(drop)
}

/// Each with when it was saved, the first first.
pub(crate) fn all(db: &Connection, gem: Number) -> Result<Vec<(i64, Picture)>> {
    let sql =
        "SELECT saved_at, address, data FROM picture_addresses JOIN pictures ON picture = number
               WHERE picture_addresses.gem = ? ORDER BY saved_at";
    let mut statement = db.prepare(sql)?;
    let rows = statement.query_map([gem], |row| {
        Ok(Some(row.get(0)?).zip(Picture::new(row.get(1)?, row.get(2)?)))
    })?;
    rows.filter_map(Result::transpose).collect()
}

/// The last that was saved by then, or else the first.
fn shown(db: &Connection, gem: Number, address: &str, until: i64) -> Result<Option<i64>> {
    let sql = "SELECT picture FROM picture_addresses WHERE gem = ?1 AND address = ?2
               ORDER BY iif(saved_at <= ?3, saved_at, NULL) DESC NULLS LAST, saved_at LIMIT 1";
    db.prepare_cached(sql)?.query_row(params![gem, address, until], |row| row.get(0)).optional()
}

//! Finding the gem that a save is another sight of.

use rusqlite::{Connection, Result, params};
use url::Url;

use crate::fuller::compare;
use crate::overlap::Overlap;
use crate::rows::{self, Number};
use crate::{Anchors, Body, Gem, fragments, identity, versions};

/// Less text than this could be said word for word in two conversations about different pages.
const TELLING_BYTES: usize = 300;
/// An application may have thousands of pages at one address. Only the latest are compared.
const MOST_COMPARED: usize = 20;

pub(crate) fn earlier(
    db: &Connection,
    new: &Gem,
    anchors: &Anchors,
) -> Result<Option<(Number, Gem)>> {
    if let Some(number) = rows::find(db, &new.id)? {
        return Ok(Some((number, rows::load(db, number)?)));
    }
    let (key, opening) = (identity::key(&new.draft), identity::opening(&new.draft));
    if matches!(new.draft.body, Body::Page { .. }) {
        return earlier_page(db, &key, new, anchors);
    }
    // A conversation that comes with an id of ours was a gem of its own where it came from.
    if opening.is_some() && !new.id.0.is_empty() {
        return Ok(None);
    }
    let sql = "SELECT number FROM gems WHERE key = ?1 OR opening = ?2 ORDER BY key = ?1 DESC, updated_at DESC, number DESC";
    for number in rows::numbers(db, sql, params![key, opening])? {
        let gem = rows::load(db, number)?;
        let saved = versions::before_edits(db, number, &gem)?;
        let old = saved.as_ref().unwrap_or(&gem.draft);
        let is_same = opening.is_none()
            || old.source_digest() == new.draft.source_digest()
            || (identity::key(old) == key
                || old.body.size().min(new.draft.body.size()) >= TELLING_BYTES)
                && compare(old, &new.draft).is_some_and(|overlap| overlap != Overlap::Apart);
        if is_same {
            return Ok(Some((number, gem)));
        }
    }
    Ok(None)
}

/// Pages whose addresses differ only in a plain fragment share a key.
fn earlier_page(
    db: &Connection,
    key: &str,
    new: &Gem,
    anchors: &Anchors,
) -> Result<Option<(Number, Gem)>> {
    let sql = "SELECT number, details ->> 'url' FROM gems JOIN contents ON gem = number
               WHERE key = ? ORDER BY updated_at DESC, number DESC";
    let mut statement = db.prepare_cached(sql)?;
    let all: Vec<(Number, Option<String>)> =
        statement.query_map([key], |row| row.try_into())?.collect::<Result<_>>()?;
    let is_exact = |address: &Option<String>| {
        let url = address.as_deref().and_then(|address| Url::parse(address).ok());
        fragments::of(url.as_ref()) == fragments::of(new.draft.url.as_ref())
    };
    if let Some(&(number, _)) = all.iter().find(|(_, address)| is_exact(address)) {
        return Ok(Some((number, rows::load(db, number)?)));
    }
    // A note's page was a gem of its own where it came from.
    for &(number, _) in all.iter().take(MOST_COMPARED).filter(|_| new.id.0.is_empty()) {
        let gem = rows::load(db, number)?;
        let saved = versions::before_edits(db, number, &gem)?;
        if fragments::is_one_page(saved.as_ref().unwrap_or(&gem.draft), &new.draft, anchors) {
            return Ok(Some((number, gem)));
        }
    }
    Ok(None)
}

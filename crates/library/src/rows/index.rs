//! The tables by which a gem is found: its tags, origins and words.

use rusqlite::{Connection, Result, params};
use url::Url;

use super::Number;
use crate::words;
use crate::{Gem, tags};

pub(crate) fn add(db: &Connection, number: Number, gem: &Gem) -> Result<()> {
    let (draft, all_tags) = (&gem.draft, gem.all_tags());
    for tag in &all_tags {
        db.prepare_cached("INSERT OR IGNORE INTO tags VALUES (?, ?)")?
            .execute(params![tags::folded(tag), number])?;
    }
    for origin in draft.urls().map(Url::origin).filter(url::Origin::is_tuple) {
        db.prepare_cached("INSERT OR IGNORE INTO origins VALUES (?, ?)")?
            .execute(params![origin.ascii_serialization(), number])?;
    }
    let headline = words::indexed(all_tags.iter().chain([&draft.title]).map(String::as_str));
    let summary = gem.enrichment.as_ref().map(|enrichment| enrichment.summary.as_str());
    let address =
        draft.url.as_ref().and_then(|url| url.as_str().split_once("://")).map(|(_, rest)| rest);
    let about = words::indexed(
        [draft.description.as_deref(), draft.author.as_deref(), summary, address]
            .into_iter()
            .flatten(),
    );
    db.prepare_cached("INSERT INTO words (rowid, title, about, body) VALUES (?, ?, ?, ?)")?
        .execute(params![number, headline, about, words::indexed(draft.body.texts())])?;
    db.prepare_cached("INSERT INTO headlines (rowid, text) VALUES (?, ?)")?
        .execute(params![number, headline])
        .map(drop)
}

pub(crate) fn remove(db: &Connection, number: Number) -> Result<()> {
    for rows in
        ["tags WHERE gem", "origins WHERE gem", "words WHERE rowid", "headlines WHERE rowid"]
    {
        db.prepare_cached(&format!("DELETE FROM {rows} = ?"))?.execute([number])?;
    }
    Ok(())
}

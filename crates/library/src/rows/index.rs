//! The tables by which a gem is found: its tags, origins, words and passages.

use rusqlite::{Connection, Result, params};
use url::Url;

use super::{Number, numbers};
use crate::passages::{MOST, Passages};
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
            .flatten()
            .chain(gem.highlights.iter().flat_map(|highlight| highlight.texts())),
    );
    db.prepare_cached("INSERT INTO words (rowid, title, about, body) VALUES (?, ?, ?, ?)")?
        .execute(params![number, headline, about, words::indexed(draft.body.texts())])?;
    db.prepare_cached("INSERT INTO headlines (rowid, text) VALUES (?, ?)")?
        .execute(params![number, headline])?;
    if draft.is_unread_bookmark() {
        db.prepare_cached("INSERT INTO unread (gem) VALUES (?)")?.execute([number])?;
    }
    add_passages(db, number, &words_of_passages(gem))
}

pub(crate) fn words_of_passages(gem: &Gem) -> Vec<String> {
    let passages = Passages::of(gem);
    (0..passages.len()).map(|place| words::indexed(passages.texts(place..place + 1))).collect()
}

pub(crate) fn add_passages(db: &Connection, number: Number, words: &[String]) -> Result<()> {
    let mut insert = db.prepare_cached("INSERT INTO passages (rowid, text) VALUES (?, ?)")?;
    for (row, words) in (number * MOST as i64..).zip(words) {
        insert.execute(params![row, words])?;
    }
    count_passages(db, words.len() as i64)
}

pub(crate) fn remove(db: &Connection, number: Number) -> Result<()> {
    for rows in [
        "tags WHERE gem",
        "origins WHERE gem",
        "words WHERE rowid",
        "headlines WHERE rowid",
        "unindexed WHERE gem",
        "unread WHERE gem",
    ] {
        db.prepare_cached(&format!("DELETE FROM {rows} = ?"))?.execute([number])?;
    }
    let sql = "SELECT rowid FROM passages WHERE rowid >= ? AND rowid < ?";
    let passages = numbers(db, sql, [number, number + 1].map(|gem| gem * MOST as i64))?;
    for row in &passages {
        db.prepare_cached("DELETE FROM passages WHERE rowid = ?")?.execute([row])?;
    }
    count_passages(db, -(passages.len() as i64))
}

/// By its rowid, or SQLite would open a savepoint, at which FTS5 writes out what it has gathered.
fn count_passages(db: &Connection, more: i64) -> Result<()> {
    let sql = "UPDATE OR IGNORE passage_count SET count = count + ? WHERE rowid = 1";
    db.prepare_cached(sql)?.execute([more]).map(drop)
}

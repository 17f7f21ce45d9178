//! Listing and searching.

pub(crate) mod meaning;
mod scope;
mod terms;

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use rusqlite::{Connection, Result, params};
use url::Url;

use crate::rows::{self, Number, numbers};
use crate::{Error, Gem, Library, SourceType};
pub use meaning::Meaning;
use scope::Scope;
use terms::Terms;

/// Scoring is what a search spends its time on. Beyond this many matches, those that match in their
/// title or tags come first, and in each group only this many, the latest added, are scored.
const MAX_SCORED: usize = 2000;

/// Whether gems from an origin may be shown.
pub type Visible<'a> = &'a dyn Fn(&Url) -> bool;

#[derive(Default, Clone)]
pub struct Query<'a> {
    /// Anything that a person might type. Blank lists the gems, newest first.
    pub text: &'a str,
    pub meaning: Option<Meaning>,
    pub tag: Option<&'a str>,
    /// A host, which takes in its subdomains, or any address on it.
    pub site: Option<&'a str>,
    pub source_type: Option<SourceType>,
    pub since: Option<Timestamp>,
    /// The first moment that is left out.
    pub until: Option<Timestamp>,
    pub visible: Option<Visible<'a>>,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Debug)]
pub struct Hits {
    pub hits: Vec<Hit>,
    /// How many gems match, whatever the limit.
    pub total: usize,
}

#[derive(Debug)]
pub struct Hit {
    pub gem: Gem,
    /// One line of the gem's text, around the match.
    pub snippet: String,
}

impl Library {
    pub fn search(&self, query: &Query<'_>) -> Result<Hits, Error> {
        let terms = Terms::parse(query.text);
        self.read(|db| {
            let scope = Scope::of(db, query)?;
            let mut found = Vec::new();
            if query.text.trim().is_empty() {
                found = numbers(
                    db,
                    "SELECT number FROM gems ORDER BY updated_at DESC, number DESC",
                    [],
                )?;
                found.retain(|&number| scope.contains(number));
            } else if !terms.is_empty() {
                let wanted = match query.meaning {
                    Some(_) => usize::MAX,
                    None => query.offset.saturating_add(query.limit),
                };
                found = by_words(db, &terms.expression(false), &scope, wanted)?;
                if found.is_empty() {
                    found = by_words(db, &terms.expression(true), &scope, wanted)?;
                }
                if let Some(meaning) = &query.meaning {
                    found = fuse(found, &meaning::nearest(db, meaning, &scope)?);
                }
            }
            let hits = found.iter().skip(query.offset).take(query.limit).map(|&number| {
                let gem = rows::load(db, number)?;
                Ok(Hit { snippet: terms.snippet(&gem.draft.body.texts()), gem })
            });
            Ok(Hits { hits: hits.collect::<Result<_>>()?, total: found.len() })
        })
    }
}

/// Every match. At least the first `wanted` are in their final order, the best first.
fn by_words(
    db: &Connection,
    expression: &str,
    scope: &Scope,
    wanted: usize,
) -> Result<Vec<Number>> {
    let matches = |table: &str| {
        let mut found =
            numbers(db, &format!("SELECT rowid FROM {table} WHERE {table} MATCH ?"), [expression])?;
        found.retain(|&number| scope.contains(number));
        found.reverse();
        Ok::<_, rusqlite::Error>(found)
    };
    let mut found = matches("words")?;
    let mut leading = Vec::new();
    if found.len() > MAX_SCORED {
        let headlined = matches("headlines")?;
        found.retain(|number| headlined.binary_search_by(|other| number.cmp(other)).is_err());
        leading = ranked(db, "headlines", "1", expression, headlined)?;
    }
    // Scoring bodies reads all of a common word's postings again, so it waits until it is needed.
    if leading.len() < wanted {
        found = ranked(db, "words", "8, 3, 1", expression, found)?;
    }
    leading.extend(found);
    Ok(leading)
}

/// Orders the first of `found`, which has the latest added first, by BM25 with these column weights.
fn ranked(
    db: &Connection,
    table: &str,
    weights: &str,
    expression: &str,
    mut found: Vec<Number>,
) -> Result<Vec<Number>> {
    let unscored = found.split_off(found.len().min(MAX_SCORED));
    let Some(first) = found.last() else { return Ok(found) };
    // The plus keeps SQLite from running the whole query again for each number.
    let sql = format!(
        "SELECT rowid FROM {table} WHERE {table} MATCH ? AND rowid >= ? AND +rowid IN (SELECT value FROM json_each(?))
         ORDER BY bm25({table}, {weights}), rowid DESC"
    );
    let mut ranked = numbers(db, &sql, params![expression, first, format!("{found:?}")])?;
    ranked.extend(unscored);
    Ok(ranked)
}

/// Reciprocal rank fusion. At equal rank, a match by words comes first.
fn fuse(mut by_words: Vec<Number>, by_meaning: &[Number]) -> Vec<Number> {
    let mut rest = by_words.split_off(by_words.len().min(MAX_SCORED));
    let mut scores: HashMap<Number, f32> = HashMap::new();
    for (rank, number) in by_words.iter().enumerate().chain(by_meaning.iter().enumerate()) {
        *scores.entry(*number).or_default() += 1.0 / (60 + rank) as f32;
    }
    let mut seen = HashSet::new();
    by_words.extend(by_meaning);
    by_words.retain(|number| seen.insert(*number));
    let score = |number: &Number| scores.get(number).copied().unwrap_or_default();
    by_words.sort_by(|a, b| score(b).total_cmp(&score(a)));
    rest.retain(|number| !by_meaning.contains(number));
    by_words.extend(rest);
    by_words
}

//! Listing and searching.

mod english;
mod exclusions;
mod hit;
pub(crate) mod meaning;
mod period;
mod places;
mod postings;
mod ranking;
mod scope;
mod snippet;
mod terms;

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use rusqlite::Connection;
use url::Url;

use crate::rows::{self, Number, numbers};
use crate::{Error, Library, SourceType};
pub use hit::{Hit, Passage, Position};
pub use meaning::Meaning;
use period::Period;
use ranking::Ranking;
pub(crate) use scope::Scope;
use terms::Terms;

/// How many matches by words are fused with those by meaning.
const MOST_FUSED: usize = 200;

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
    /// How many passages a hit may have beside its best.
    pub more_passages: usize,
}

#[derive(Debug, Default)]
pub struct Hits {
    pub hits: Vec<Hit>,
    /// How many gems match, whatever the limit.
    pub total: usize,
    /// No gem has much of what was asked.
    pub is_weak: bool,
}

impl Library {
    pub fn search(&self, query: &Query<'_>) -> Result<Hits, Error> {
        self.read(|db| {
            let scope = Scope::of(db, query)?;
            if query.text.trim().is_empty() {
                list(db, query, &scope)
            } else {
                find(db, query, scope)
            }
        })
    }
}

fn list(db: &Connection, query: &Query<'_>, scope: &Scope) -> rusqlite::Result<Hits> {
    let sql = "SELECT number FROM gems ORDER BY updated_at DESC, number DESC";
    let mut found = numbers(db, sql, [])?;
    found.retain(|&number| scope.contains(number));
    let page = found.iter().skip(query.offset).take(query.limit);
    let hits = page.map(|&number| rows::load(db, number).map(Hit::listed));
    Ok(Hits { hits: hits.collect::<Result<_, _>>()?, total: found.len(), is_weak: false })
}

fn find(db: &Connection, query: &Query<'_>, mut scope: Scope) -> rusqlite::Result<Hits> {
    let mut terms = Terms::parse(query.text);
    if terms.sought.is_empty() {
        return Ok(Hits { is_weak: true, ..Hits::default() });
    }
    exclusions::apply(db, &mut terms, &mut scope)?;
    let (period, wanted) = (Period::named_in(query.text), query.offset.saturating_add(query.limit));
    let mut ranking = Ranking::of(db, &terms, period.as_ref(), &mut scope, wanted)?;
    let mut found = std::mem::take(&mut ranking.order);
    if let Some(meaning) = &query.meaning {
        found = fuse(found, &meaning::nearest(db, meaning, &scope)?);
    }
    let hits = found.iter().skip(query.offset).take(query.limit).map(|&number| {
        let (gem, most) = (rows::load(db, number)?, query.more_passages.saturating_add(1));
        Ok(Hit::found(gem, &ranking.terms(), &ranking.places(number), most))
    });
    let hits = hits.collect::<rusqlite::Result<_>>()?;
    Ok(Hits { hits, total: found.len(), is_weak: ranking.is_weak })
}

/// Reciprocal rank fusion. At equal rank, a match by words comes first.
fn fuse(mut by_words: Vec<Number>, by_meaning: &[Number]) -> Vec<Number> {
    let mut rest = by_words.split_off(by_words.len().min(MOST_FUSED));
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

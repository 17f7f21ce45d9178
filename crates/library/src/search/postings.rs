//! Which gems have each term.
//!
//! Reading a term's postings takes time in proportion to their number, and the commonest terms say
//! the least. So each term is only sampled at first, and the rarest are then read whole.

use rusqlite::{Connection, Result};

use super::terms::{Term, Terms};
use crate::rows::{Number, numbers};
use crate::words;

const MOST_TERMS: usize = 20;
const SAMPLE: usize = 200;
/// Most pairs of characters in a sentence lie across two words, and no gem need have those.
const STRAY_PAIR: f32 = 0.25;
/// In a library of a few gems, a word that all of them have may still be what a question is about.
const UNSEEN_GEMS: usize = 100;

#[derive(Clone, Copy)]
pub(super) enum Index {
    Words,
    Headlines,
    Passages,
}

pub(super) struct Postings {
    pub term: Term,
    /// In order. `None` until they have been read.
    pub gems: Option<Vec<Number>>,
    /// How many gems have it. Until they are read, that is an estimate.
    pub count: usize,
    /// How many postings a query for it goes through: for a phrase, those of its rarest word.
    pub cost: usize,
    /// How much it says about a gem that has it.
    pub weight: f32,
    /// How much is missing from a gem that lacks it.
    pub need: f32,
    /// The gems that have it in their title or tags, in order.
    pub headlined: Vec<Number>,
}

impl Postings {
    /// The rarest first. `last` is the highest number of a gem.
    pub fn of_all(db: &Connection, terms: &Terms, last: Number) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        let (required, optional): (Vec<_>, Vec<_>) =
            terms.sought.iter().partition(|it| it.is_required);
        for term in required.into_iter().chain(optional) {
            if all.len() >= MOST_TERMS && !term.is_required {
                break;
            }
            let mut found = Self::of(db, term.clone(), last)?;
            if found.count == 0 && terms.open_end.as_ref() == Some(term) {
                found = Self::of(db, Term { is_unfinished: true, ..term.clone() }, last)?;
            }
            let parts = if found.count > 0 || term.is_required { Vec::new() } else { term.parts() };
            if parts.is_empty() {
                all.push(found);
            }
            for part in parts {
                if all.len() < MOST_TERMS && all.iter().all(|known| known.term.words != part.words)
                {
                    let mut found = Self::of(db, part, last)?;
                    if found.count == 0 && found.term.words.iter().all(|it| words::is_character(it))
                    {
                        found.need *= STRAY_PAIR;
                    }
                    all.push(found);
                }
            }
        }
        all.sort_by_key(|postings| postings.count);
        Ok(all)
    }

    fn of(db: &Connection, term: Term, last: Number) -> Result<Self> {
        let (gems, count) = match term.is_required {
            true => whole(all(db, Index::Words, &term.expression())?),
            false => sample(db, &term, last)?,
        };
        let mut cost = count;
        if term.words.len() > 1 && count > 0 {
            let counts =
                term.words.chunks(1).take(4).map(|word| Ok(sample(db, &Term::of(word), last)?.1));
            cost = counts.collect::<Result<Vec<_>>>()?.into_iter().min().unwrap_or(0).max(count);
        }
        let weight = rarity(count, last as usize);
        let need = rarity(count.max(1), last as usize + UNSEEN_GEMS);
        Ok(Self { term, gems, count, cost, weight, need, headlined: Vec::new() })
    }

    pub fn read(&mut self, db: &Connection) -> Result<&[Number]> {
        if self.gems.is_none() {
            self.gems = Some(all(db, Index::Words, &self.term.expression())?);
        }
        Ok(self.gems.as_deref().unwrap_or_default())
    }

    /// A term that was too common to read may be in any gem.
    pub fn may_be_in(&self, gem: Number) -> bool {
        self.gems.as_ref().is_none_or(|gems| gems.binary_search(&gem).is_ok())
    }
}

/// BM25's inverse document frequency.
pub(super) fn rarity(count: usize, total: usize) -> f32 {
    (1.0 + (total.saturating_sub(count) as f32 + 0.5) / (count as f32 + 0.5)).ln()
}

/// Every row that matches, in order.
pub(super) fn all(db: &Connection, index: Index, expression: &str) -> Result<Vec<i64>> {
    numbers(db, &index.query(""), [expression])
}

/// The last `most` rows that match and are wanted, in order.
pub(super) fn latest(
    db: &Connection,
    index: Index,
    expression: &str,
    most: usize,
    is_wanted: impl Fn(i64) -> bool,
) -> Result<Vec<i64>> {
    let mut statement = db.prepare_cached(&index.query("ORDER BY rowid DESC"))?;
    let rows = statement.query_map([expression], |row| row.get(0))?;
    let wanted = rows.filter(|row| row.as_ref().map_or(true, |&row| is_wanted(row))).take(most);
    let mut found = wanted.collect::<Result<Vec<_>>>()?;
    found.reverse();
    Ok(found)
}

pub(super) fn matches(db: &Connection, expression: &str, gem: Number) -> Result<bool> {
    db.prepare_cached(&Index::Words.query("AND rowid = ?"))?.exists((expression, gem))
}

/// Its gems if they are few, and how many there are: else the latest tell how densely they lie.
fn sample(db: &Connection, term: &Term, last: Number) -> Result<(Option<Vec<Number>>, usize)> {
    let gems = latest(db, Index::Words, &term.expression(), SAMPLE, |_| true)?;
    Ok(match (gems.first(), gems.len()) {
        (Some(first), SAMPLE) => {
            (None, SAMPLE * last as usize / (last - first + 1).max(1) as usize)
        }
        _ => whole(gems),
    })
}

fn whole(gems: Vec<Number>) -> (Option<Vec<Number>>, usize) {
    let count = gems.len();
    (Some(gems), count)
}

impl Index {
    fn query(self, rest: &str) -> String {
        let table = match self {
            Self::Words => "words",
            Self::Headlines => "headlines",
            Self::Passages => "passages",
        };
        format!("SELECT rowid FROM {table} WHERE {table} MATCH ? {rest}")
    }
}

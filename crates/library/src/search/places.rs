//! Which passages have which terms, and what each is then worth.

use rusqlite::{Connection, Result};

use super::postings::{self, Index, Postings, rarity};
use crate::passages::MOST;
use crate::rows::Number;

/// How many postings of passages one search reads, and for how many terms.
const BUDGET: usize = 24_000;
const MOST_TERMS: usize = 14;
/// What a term counts for when it is only in the passage before or after. An answer
/// often leaves out the words of the question that it follows.
const NEARBY: f32 = 0.6;
const IN_TITLE: f32 = 1.2;

/// A set of terms: one bit for each, by its place among the postings.
type TermSet = u32;

#[derive(Default)]
pub(super) struct Places {
    /// The rowid of each passage that has any term, in order, with its terms.
    rows: Vec<(i64, TermSet)>,
    /// Of the terms that were read, which are the rarest.
    weights: Vec<f32>,
}

/// A passage of one gem.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub passage: usize,
    pub score: f32,
    /// The passage before it has a term that it lacks.
    pub needs_previous: bool,
    /// Those that it has or that are near it.
    terms: TermSet,
}

impl Places {
    pub fn of(db: &Connection, all: &[Postings]) -> Result<Self> {
        let total: u32 = db.query_row("SELECT count FROM passage_count", [], |row| row.get(0))?;
        let (mut found, mut left) = (Self::default(), BUDGET);
        for (bit, postings) in all.iter().take(MOST_TERMS).enumerate() {
            if postings.gems.is_none() || postings.cost >= left {
                break;
            }
            let rows = match postings.count {
                0 => Vec::new(),
                _ => postings::latest(
                    db,
                    Index::Passages,
                    &postings.term.expression(),
                    left,
                    |_| true,
                )?,
            };
            if rows.len() == left {
                break;
            }
            left -= rows.len().max(postings.cost);
            found.weights.push(rarity(rows.len().max(postings.count), total as usize));
            found.rows.extend(rows.into_iter().map(|row| (row, 1 << bit)));
        }
        found.rows.sort_by_key(|&(row, _)| row);
        found.rows.dedup_by(|next, kept| {
            kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        Ok(found)
    }

    /// What gems gain by their titles, and by the best of their passages. A term in the title
    /// counts as being in every passage.
    pub fn scores(&self, all: &[Postings]) -> impl Iterator<Item = (Number, f32)> {
        let titles = all.iter().enumerate().flat_map(|(bit, postings)| {
            let weight = self.weights.get(bit).copied().unwrap_or(postings.weight);
            postings.headlined.iter().map(move |&gem| (gem, IN_TITLE * weight))
        });
        let gems = self.rows.chunk_by(|a, b| gem_of(a.0) == gem_of(b.0));
        titles.chain(gems.filter_map(move |rows| {
            let gem = gem_of(rows.first()?.0);
            let places = self.scored(rows, !self.in_title(gem, all));
            Some((gem, places.map(|place| place.score).fold(0.0, f32::max)))
        }))
    }

    /// The best first, and of equals the earliest.
    pub fn in_gem(&self, gem: Number) -> Vec<Place> {
        let start = |gem| self.rows.partition_point(|&(row, _)| gem_of(row) < gem);
        let rows = self.rows.get(start(gem)..start(gem + 1)).unwrap_or_default();
        let mut places: Vec<Place> = self.scored(rows, TermSet::MAX).collect();
        places.sort_by(|a, b| b.score.total_cmp(&a.score));
        places
    }

    /// Whether a place has the term at `at` among the postings, if that is known.
    pub fn has(&self, place: &Place, at: usize) -> Option<bool> {
        (at < self.weights.len()).then(|| place.terms & 1 << at != 0)
    }

    fn in_title(&self, gem: Number, all: &[Postings]) -> TermSet {
        let read = all.iter().take(self.weights.len()).enumerate();
        let found = read.filter(|(_, postings)| postings.headlined.binary_search(&gem).is_ok());
        found.fold(0, |set, (bit, _)| set | 1 << bit)
    }

    fn scored(&self, rows: &[(i64, TermSet)], counted: TermSet) -> impl Iterator<Item = Place> {
        rows.iter().enumerate().map(move |(at, &(row, own))| {
            let beside =
                |at: usize, row: i64| rows.get(at).filter(|it| it.0 == row).map_or(0, |it| it.1);
            let (previous, next) = (beside(at.wrapping_sub(1), row - 1), beside(at + 1, row + 1));
            let nearby = (previous | next) & !own;
            Place {
                passage: row as usize % MOST,
                score: self.weigh(own & counted) + NEARBY * self.weigh(nearby & counted),
                needs_previous: previous & !own != 0,
                terms: own | nearby,
            }
        })
    }

    fn weigh(&self, mut terms: TermSet) -> f32 {
        let mut sum = 0.0;
        while terms != 0 {
            sum += self.weights.get(terms.trailing_zeros() as usize).unwrap_or(&0.0);
            terms &= terms - 1;
        }
        sum
    }
}

fn gem_of(row: i64) -> Number {
    row / MOST as i64
}

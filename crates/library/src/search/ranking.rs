//! Putting the gems that have any of a query's terms in order.
//!
//! Every match is scored by its best passage and by which terms it has. The best of them then gain
//! their BM25 as wholes, which is too slow to work out for all.

use std::cmp::Ordering;

use jiff::Timestamp;
use rusqlite::{Connection, Result, params};

use super::period::Period;
use super::places::{Place, Places};
use super::postings::{self, Index, Postings};
use super::scope::Scope;
use super::terms::{Term, Terms, joined};
use crate::rows::Number;

/// How many postings of gems are read, beyond those of the rarest term.
const BUDGET: usize = 20_000;
/// How many postings BM25 may go through, and for how many terms.
const BM25_BUDGET: usize = 8000;
const BM25_TERMS: usize = 10;
const FINALISTS: usize = 200;
const MOST_HEADLINES: usize = 3000;
/// Titles are searched for this many terms, the rarest.
const HEADLINE_TERMS: usize = 10;
/// Where thousands of gems have every term, this many are put first, the latest added.
const MOST_WITH_ALL: usize = 2000;

/// What a term's weight counts for when it is anywhere in a gem.
const IN_GEM: f32 = 0.3;
/// What a gem gains by being from the time that the query names: as much as by one rare word.
const IN_PERIOD: f32 = 5.0;
/// The matches are weak if none of the first few has this share of the terms' weight.
const LEAST_SHARE: f32 = 0.5;
const JUDGED: usize = 3;
/// How many terms are looked for in the text of a hit.
const SHOWN_TERMS: usize = 8;

pub(super) struct Ranking {
    /// Every match. At least the first `wanted` are in their final order, the best first.
    pub order: Vec<Number>,
    pub is_weak: bool,
    postings: Vec<Postings>,
    places: Places,
}

#[derive(Clone, Copy)]
struct Match {
    gem: Number,
    has_all: bool,
    is_of_period: bool,
    score: f32,
}

impl Ranking {
    /// Narrows the scope to the gems that have the quoted phrases.
    pub fn of(
        db: &Connection,
        terms: &Terms,
        period: Option<&Period>,
        scope: &mut Scope,
        wanted: usize,
    ) -> Result<Self> {
        let mut postings = Postings::of_all(db, terms, scope.last())?;
        for required in postings.iter().filter(|postings| postings.term.is_required) {
            scope.keep(required.gems.clone().unwrap_or_default());
        }
        let mut scores = scores_by_presence(db, &mut postings, scope, wanted)?;
        for postings in postings.iter_mut().filter(|it| it.count > 0).take(HEADLINE_TERMS) {
            let (expression, is_shown) = (postings.term.expression(), |gem| scope.contains(gem));
            postings.headlined =
                postings::latest(db, Index::Headlines, &expression, MOST_HEADLINES, is_shown)?;
        }
        let places = Places::of(db, &postings)?;
        for (gem, more) in places.scores(&postings) {
            if let Some(Some(score)) = scores.get_mut(gem as usize) {
                *score += more;
            }
        }
        let scored = (0..).zip(scores).filter_map(|(gem, score)| Some((gem, score?)));
        let mut matches: Vec<Match> = scored
            .map(|(gem, score)| Match { gem, has_all: false, is_of_period: false, score })
            .collect();
        mark_those_with_all(db, terms, &postings, &mut matches, wanted)?;

        let leading = sort_first(&mut matches, wanted.max(FINALISTS));
        let count = leading.len().min(FINALISTS);
        let finalists = leading.get_mut(..count).unwrap_or_default();
        add_bm25(db, &postings, finalists)?;
        period.map_or(Ok(()), |period| add_period(db, period, finalists))?;
        finalists.sort_by(Match::order);

        let order = matches.iter().map(|found| found.gem).collect();
        let mut ranking = Self { order, is_weak: false, postings, places };
        let mut first = matches.iter().take(JUDGED);
        // Two or three words are a name for something, but those of a question belong together.
        ranking.is_weak = !first.any(|found| {
            found.has_all && !terms.is_question || ranking.share(found, period) >= LEAST_SHARE
        });
        Ok(ranking)
    }

    /// The rarest of those that some gem has.
    pub fn terms(&self) -> Vec<&Term> {
        self.postings
            .iter()
            .filter(|it| it.count > 0)
            .take(SHOWN_TERMS)
            .map(|it| &it.term)
            .collect()
    }

    pub fn places(&self, gem: Number) -> Vec<Place> {
        self.places.in_gem(gem)
    }

    /// How much of the terms' weight a gem has. What is far from its best passage counts for less.
    fn share(&self, found: &Match, period: Option<&Period>) -> f32 {
        let best = self.places(found.gem).first().copied();
        let dated = period.filter(|_| found.is_of_period).map_or(&[][..], |period| &period.words);
        let held = self.postings.iter().enumerate().map(|(at, postings)| {
            let is_near = best.and_then(|best| self.places.has(&best, at));
            postings.need
                * match (postings.may_be_in(found.gem), is_near) {
                    _ if postings.term.words.iter().all(|word| dated.contains(word)) => 1.0,
                    (false, _) => 0.0,
                    (true, Some(false))
                        if postings.headlined.binary_search(&found.gem).is_err() =>
                    {
                        0.5
                    }
                    (true, _) => 1.0,
                }
        });
        held.sum::<f32>() / self.postings.iter().map(|postings| postings.need).sum::<f32>()
    }
}

impl Match {
    fn order(&self, other: &Self) -> Ordering {
        let by_score = || other.score.total_cmp(&self.score).then(other.gem.cmp(&self.gem));
        other.has_all.cmp(&self.has_all).then_with(by_score)
    }
}

/// By gem number, and `None` for a gem that is no match. The commoner terms are left unread once
/// the budget is spent and there are enough matches.
fn scores_by_presence(
    db: &Connection,
    all: &mut [Postings],
    scope: &Scope,
    wanted: usize,
) -> Result<Vec<Option<f32>>> {
    let mut scores = vec![None; scope.last() as usize + 1];
    let (mut spent, mut found) = (0, 0);
    for postings in all {
        spent += postings.cost;
        if postings.gems.is_none() && spent > BUDGET && found >= wanted.max(1) {
            continue;
        }
        let weight = IN_GEM * postings.weight;
        for &gem in postings.read(db)?.iter().filter(|&&gem| scope.contains(gem)) {
            let Some(score) = scores.get_mut(gem as usize) else { continue };
            found += usize::from(score.is_none());
            *score = Some(score.unwrap_or(0.0) + weight);
        }
    }
    Ok(scores)
}

/// A question's filler words are rarely in its answer. So where some gem has every word of it, the
/// gems that lack only such words come first with that one. `matches` is in the order of numbers.
fn mark_those_with_all(
    db: &Connection,
    terms: &Terms,
    all: &[Postings],
    matches: &mut [Match],
    wanted: usize,
) -> Result<()> {
    let gems = matches.iter().map(|found| found.gem);
    let mut gems: Vec<Number> = match all {
        [_] => gems.collect(),
        _ => gems.filter(|&gem| all.iter().all(|postings| postings.may_be_in(gem))).collect(),
    };
    let unread: Vec<&Term> = all.iter().filter(|it| it.gems.is_none()).map(|it| &it.term).collect();
    let most = wanted.max(MOST_WITH_ALL);
    if !unread.is_empty() {
        let in_title = |gem: &Number| all.iter().all(|it| it.headlined.binary_search(gem).is_ok());
        let headlined: Vec<Number> = gems.iter().copied().filter(in_title).collect();
        gems = having(db, all, unread, gems, most)?;
        gems.extend(headlined);
        gems.sort_unstable();
    }
    if !terms.filler.is_empty() {
        let most = if terms.is_question { 1 } else { most };
        let with_filler = having(db, all, terms.filler.iter().collect(), gems.clone(), most)?;
        if !terms.is_question || with_filler.is_empty() {
            gems = with_filler;
        }
    }
    let mut gems = gems.into_iter().peekable();
    for found in matches {
        while gems.next_if_eq(&found.gem).is_some() {
            found.has_all = true;
        }
    }
    Ok(())
}

/// The latest `most` of `gems` that have all of `terms`. Each of them has the rarest of `all`.
fn having(
    db: &Connection,
    all: &[Postings],
    terms: Vec<&Term>,
    gems: Vec<Number>,
    most: usize,
) -> Result<Vec<Number>> {
    const ASKED_SINGLY: usize = 4;
    if gems.len() > ASKED_SINGLY {
        let rarest = all.iter().take(2).map(|postings| &postings.term);
        let expression = joined(rarest.chain(terms), "AND");
        let is_wanted = |gem| gems.binary_search(&gem).is_ok();
        return postings::latest(db, Index::Words, &expression, most, is_wanted);
    }
    let (expression, mut found) = (joined(terms, "AND"), Vec::new());
    for gem in gems {
        found.extend(postings::matches(db, &expression, gem)?.then_some(gem));
    }
    Ok(found)
}

fn sort_first(matches: &mut [Match], count: usize) -> &mut [Match] {
    let first = match count < matches.len() {
        true => matches.select_nth_unstable_by(count, Match::order).0,
        false => matches,
    };
    first.sort_by(Match::order);
    first
}

fn add_bm25(db: &Connection, all: &[Postings], finalists: &mut [Match]) -> Result<()> {
    let mut spent = 0;
    let affordable = all.iter().filter(|it| it.count > 0).take(BM25_TERMS).take_while(|postings| {
        spent += postings.cost;
        spent <= BM25_BUDGET || spent == postings.cost && spent <= BUDGET
    });
    let expression = joined(affordable.map(|postings| &postings.term), "OR");
    let gems: Vec<Number> = finalists.iter().map(|found| found.gem).collect();
    let Some(first) = gems.iter().min().filter(|_| !expression.is_empty()) else { return Ok(()) };
    // The plus keeps SQLite from running the whole query again for each number.
    let sql = "SELECT rowid, bm25(words, 8, 3, 1) FROM words
               WHERE words MATCH ? AND rowid >= ? AND +rowid IN (SELECT value FROM json_each(?))";
    let mut statement = db.prepare_cached(sql)?;
    let mut rows = statement.query(params![expression, first, format!("{gems:?}")])?;
    while let Some(row) = rows.next()? {
        let (gem, bm25): (Number, f64) = row.try_into()?;
        // In a tiny library SQLite's scores are next to nothing, and still have to break ties.
        let more = (-bm25 as f32).max((-bm25 as f32 * 1e4).min(0.1));
        finalists.iter_mut().filter(|found| found.gem == gem).for_each(|found| found.score += more);
    }
    Ok(())
}

fn add_period(db: &Connection, period: &Period, finalists: &mut [Match]) -> Result<()> {
    let mut statement =
        db.prepare_cached("SELECT created_at, updated_at FROM gems WHERE number = ?")?;
    for found in finalists {
        let (created, updated) = statement.query_row([found.gem], |row| row.try_into())?;
        let times =
            [created, updated].map(|time| Timestamp::from_millisecond(time).unwrap_or_default());
        let nearness = times.into_iter().map(|time| period.nearness(time)).fold(0.0, f32::max);
        found.score += IN_PERIOD * nearness;
        found.is_of_period = nearness > 0.0;
    }
    Ok(())
}

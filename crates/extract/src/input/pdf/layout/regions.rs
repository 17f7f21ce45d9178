//! Columns of running text, which are read one after another and are no table.

use std::collections::BTreeMap;
use std::ops::Range;

use super::lines::{self, Line};
use super::median;
use super::phrases;
use super::rules::Rules;
use super::values::Kind;
use super::words::Word;

const DEEPEST: usize = 5;
/// How many of the likeliest places for a gutter are tried.
const TRIED: usize = 6;
/// In ems.
const NARROWEST_GUTTER: f64 = 0.7;
const NARROWEST_COLUMN: f64 = 7.0;

/// What lies on one side of a gutter.
#[derive(Default)]
struct Side {
    lines: usize,
    /// The lines that go on with a sentence from a long line above.
    flowing: usize,
    /// The lines that have a short text or a value apart from the rest, as a row does.
    cellular: usize,
}

/// In the order in which they are read.
pub(super) fn split(lines: Vec<Line>, rules: &Rules) -> Vec<Vec<Line>> {
    let mut regions = Vec::new();
    divide(lines, rules, 0, &mut regions);
    regions
}

fn divide(mut lines: Vec<Line>, rules: &Rules, depth: usize, regions: &mut Vec<Vec<Line>>) {
    let tried = places(&lines).into_iter().filter(|_| depth < DEEPEST);
    let found = tried.map(|gutter| (gutter, sections(&lines, gutter, rules)));
    let best =
        found.max_by_key(|(_, sections)| sections.iter().map(|(_, merit)| merit).sum::<usize>());
    let Some(((_, place), sections)) = best.filter(|(_, sections)| !sections.is_empty()) else {
        return regions.extend((!lines.is_empty()).then_some(lines));
    };
    let mut parts = Vec::new();
    for (range, _) in sections.into_iter().rev() {
        let below = lines.split_off(range.end);
        let [left, right] = lines::split_at(lines.split_off(range.start), place, rules);
        parts.extend([below, right, left]);
    }
    parts.push(lines);
    parts.into_iter().rev().for_each(|part| divide(part, rules, depth + 1, regions));
}

/// The strips just left of where many texts begin.
fn places(lines: &[Line]) -> Vec<(f64, f64)> {
    let size = median(lines.iter().map(|line| line.size)).unwrap_or(1.0);
    let least =
        lines.iter().map(|line| line.left).fold(f64::MAX, f64::min) + size * NARROWEST_COLUMN;
    let mut counts = BTreeMap::<i64, usize>::new();
    for line in lines {
        let after_gap = line
            .words()
            .zip(line.words().skip(1))
            .filter(|(a, b)| phrases::gap(a, b) > NARROWEST_GUTTER);
        let starts = after_gap.map(|(_, word)| word.left).chain([line.left]);
        starts.filter(|at| *at > least).for_each(|at| *counts.entry(at as i64).or_default() += 1);
    }
    let mut places: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 1).collect();
    places.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let strip = |(at, _): (i64, usize)| {
        (at as f64 - size * NARROWEST_GUTTER + 0.5, at as f64 - size * 0.25)
    };
    places.into_iter().take(TRIED).map(strip).collect()
}

/// The runs of lines that a gutter parts into columns, each with how sure that is.
fn sections(
    lines: &[Line],
    (left, right): (f64, f64),
    rules: &Rules,
) -> Vec<(Range<usize>, usize)> {
    let is_ruled = |top: f64, bottom: f64| {
        rules.level(top, bottom).any(|it| it.from < left - 9.0 && it.to > right + 9.0)
    };
    let is_open = |a: &Line, b: &Line| {
        !a.crosses(left, right)
            && !b.crosses(left, right)
            && !is_ruled(a.baseline, b.baseline - b.size / 2.0)
    };
    let (mut found, mut start) = (Vec::new(), 0);
    for run in lines.chunk_by(is_open) {
        for own in stacked(run, right) {
            let section = run.get(own.clone()).unwrap_or_default();
            let (Some(first), Some(last)) = (section.first(), section.last()) else { continue };
            let is_row = section.len() < 12
                && is_ruled(first.baseline - first.size * 2.0, first.baseline)
                && is_ruled(last.baseline, last.baseline + last.size * 1.5);
            let merit = merit(section, right).filter(|_| !is_row);
            found.extend(merit.map(|merit| (start + own.start..start + own.end, merit)));
        }
        start += run.len();
    }
    found
}

/// Cuts a run at each empty band above which all was drawn first, since what follows is another thing.
fn stacked(run: &[Line], place: f64) -> Vec<Range<usize>> {
    let clean = lines::clean_breaks(run);
    let is_cut = |at: &usize| {
        let pair = run.get(at - 1).zip(run.get(*at));
        pair.is_some_and(|(above, line)| line.distance(above) > 1.8)
            && clean.get(*at) == Some(&true)
    };
    let cuts: Vec<_> =
        [0].into_iter().chain((1..run.len()).filter(is_cut)).chain([run.len()]).collect();
    let mut parts: Vec<_> = cuts.array_windows().map(|&[from, to]| from..to).collect();
    // Columns that were drawn line by line across the page are clean at every paragraph.
    let is_across = |range: &Range<usize>| {
        let lines = run.get(range.clone()).unwrap_or_default();
        lines::switches(lines, place) > 2 && sides(lines, place).iter().all(|side| side.flowing > 0)
    };
    let mut was_across = parts.first().is_some_and(is_across);
    parts.dedup_by(|next, part| {
        let is_one = std::mem::replace(&mut was_across, is_across(next)) && was_across;
        part.end = if is_one { next.end } else { part.end };
        is_one
    });
    parts
}

fn merit(lines: &[Line], place: f64) -> Option<usize> {
    let [left, right] = sides(lines, place);
    let is_apart = lines::switches(lines, place) <= 3;
    let is_prose =
        |side: &Side, least| side.flowing >= least && side.flowing * 10 >= side.lines * 3;
    let cellular = left.cellular + right.cellular;
    let are_columns = match (is_prose(&left, 2) && is_prose(&right, 1), is_apart) {
        (true, true) if lines.len() >= 12 => true,
        (true, _) => cellular * 12 <= lines.len() && (is_apart || !is_row_by_row(lines, place)),
        // A table may be drawn column by column. Its short cells then stand on the lines of its long ones.
        (false, true) => {
            let is_beside = |prose: &Side, other: &Side| {
                let shared = prose.lines + other.lines - lines.len();
                is_prose(prose, 5)
                    && prose.cellular * 4 < prose.lines
                    && other.lines > 1
                    && (shared * 10 < other.lines * 8 || other.flowing > 1 || other.cellular == 0)
            };
            is_beside(&left, &right) || is_beside(&right, &left)
        }
        (false, false) => false,
    };
    are_columns.then_some(left.flowing + right.flowing)
}

/// In a table of two long texts, both begin afresh on the same lines.
fn is_row_by_row(lines: &[Line], place: f64) -> bool {
    let clean = lines::clean_breaks(lines);
    let is_fresh =
        |word: Option<&Word>| word.is_some_and(|it| it.text.starts_with(char::is_uppercase));
    let is_start = |line: &&Line| {
        is_fresh(line.words().next()) && is_fresh(line.words().find(|it| it.left >= place))
    };
    let starts = lines.iter().filter(is_start).count();
    starts >= 3 && starts * 5 >= lines.len()
        || starts >= 2 && clean.iter().filter(|it| **it).count() * 3 < lines.len() * 2
}

fn sides(lines: &[Line], place: f64) -> [Side; 2] {
    [true, false].map(|is_left| {
        let (mut side, mut is_open) = (Side::default(), false);
        for line in lines {
            let words: Vec<_> =
                line.words().filter(|word| (word.left < place) == is_left).collect();
            let texts: Vec<_> = words
                .chunk_by(|a, b| {
                    phrases::gap(a, b) < 1.0 || b.follows_space && phrases::gap(a, b) < 3.0
                })
                .collect();
            let Some(&near) = (if is_left { texts.last() } else { texts.first() }) else {
                continue;
            };
            let (Some(first), Some(last)) = (near.first(), near.last()) else { continue };
            let is_value = |words: &[&Word]| {
                words.len() < 3 && words.iter().any(|it| Kind::of(&it.text) == Kind::Number)
            };
            let is_small = first.text.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase());
            side.lines += 1;
            side.flowing += usize::from(is_open && is_small);
            side.cellular += usize::from(
                texts.len() > 1 && texts.iter().any(|it| it.len() < 3) || is_value(near),
            );
            let is_unspaced =
                near.iter().any(|word| word.text.chars().count() > 8 && !word.text.is_ascii());
            is_open = last.right - first.left > first.size * NARROWEST_COLUMN
                && (near.len() >= 3 || is_unspaced);
        }
        side
    })
}

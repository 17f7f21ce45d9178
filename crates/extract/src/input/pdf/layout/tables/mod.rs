//! Tables, with or without rules.
//!
//! A table is grown up and down from its likeliest row, for as long as lines keep to its columns. What one page has of
//! it is a *piece*, and the pieces make a *chain*. Columns and rows are settled last, from the whole chain, so that a
//! column that is empty on one page is still known.

mod body;
mod caption;
mod chain;
mod column;
mod columns;
mod fit;
mod growth;
mod header;
mod rows;
mod sides;
mod sums;

use std::ops::Range;

use super::lines::{self, Line};
use super::median;
use super::phrases::Phrase;
use super::rules::Rules;
use super::text::Text;
use super::values::{self, Kind};
pub(super) use chain::{Chain, Piece};
use growth::Span;

const DEEPEST: usize = 4;
/// How often a table is grown over the same lines, from different rows.
const MOST_TRIES: usize = 3;

pub(in super::super) struct Table {
    pub header: Option<Vec<Text>>,
    pub rows: Vec<Row>,
}

pub(in super::super) struct Row {
    pub cells: Vec<Text>,
    pub kind: RowKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(in super::super) enum RowKind {
    Record,
    /// Its first cell heads the rows under it.
    Heading,
    /// A total, or a balance that is carried over a page.
    Sum,
    /// A remark that runs across the columns.
    Note,
}

pub(super) enum Part {
    Lines(Vec<Line>),
    Table(Piece),
}

enum Found {
    Table(Span),
    /// Two things that stand side by side, and the place between them.
    Sides(f64),
}

/// A region's tables and other lines. `earlier` is a table that may go on at its top.
pub(super) fn parts(lines: Vec<Line>, rules: &Rules, earlier: Option<&Chain>) -> Vec<Part> {
    let mut parts = Vec::new();
    divide(lines, rules, earlier, 0, &mut parts);
    parts
}

/// Which lines are in tables.
pub(super) fn extents(lines: &[Line], rules: &Rules) -> Vec<Range<usize>> {
    let found = search(lines, rules, None, false).into_iter();
    found.filter(|(_, it)| matches!(it, Found::Table(_))).map(|(range, _)| range).collect()
}

fn divide(
    mut lines: Vec<Line>,
    rules: &Rules,
    earlier: Option<&Chain>,
    depth: usize,
    parts: &mut Vec<Part>,
) {
    let mut found = search(&lines, rules, earlier, depth < DEEPEST);
    let ends: Vec<_> = [0].into_iter().chain(found.iter().map(|(range, _)| range.end)).collect();
    let starts: Vec<_> = found.iter().map(|(range, _)| range.start).chain([lines.len()]).collect();
    for (from, to) in ends.into_iter().zip(starts).filter(|_| depth < DEEPEST) {
        let beside = sides::in_prose(lines.get(from..to).unwrap_or_default());
        found.extend(
            beside
                .into_iter()
                .map(|(it, place)| (from + it.start..from + it.end, Found::Sides(place))),
        );
    }
    found.sort_by_key(|(range, _)| range.start);
    let mut done = 0;
    for (range, found) in found {
        let above: Vec<_> = lines.drain(..range.start - done).collect();
        parts.extend((!above.is_empty()).then_some(Part::Lines(above)));
        let own = lines.drain(..range.len()).collect();
        done = range.end;
        match found {
            Found::Table(span) => parts.push(Part::Table(Piece::new(own, span, rules))),
            Found::Sides(place) => {
                for side in lines::split_at(own, place, rules) {
                    divide(side, rules, None, depth + 1, parts);
                }
            }
        }
    }
    parts.extend((!lines.is_empty()).then_some(Part::Lines(lines)));
}

/// In the order of their lines.
fn search(
    lines: &[Line],
    rules: &Rules,
    earlier: Option<&Chain>,
    may_part: bool,
) -> Vec<(Range<usize>, Found)> {
    let earlier = earlier.filter(|chain| !chain.has_header_in(lines));
    let going_on = earlier
        .and_then(|chain| growth::going_on(lines, rules, chain.columns(), chain.has_bold_header()));
    let mut found: Vec<_> =
        going_on.map(|span| (span.lines.clone(), Found::Table(span))).into_iter().collect();
    let mut tries = vec![0; lines.len()];
    for seed in growth::seeds(lines) {
        let next = found.partition_point(|(range, _)| range.start <= seed);
        let from =
            next.checked_sub(1).and_then(|at| found.get(at)).map_or(0, |(range, _)| range.end);
        if seed < from || tries.get(seed) >= Some(&MOST_TRIES) {
            continue;
        }
        let free = from..found.get(next).map_or(lines.len(), |(range, _)| range.start);
        let Some(span) = growth::from_seed(lines, free.clone(), seed, rules) else { continue };
        let (range, own) = (span.lines.clone(), lines.get(span.lines.clone()).unwrap_or_default());
        tries.iter_mut().take(range.end).skip(range.start).for_each(|it| *it += 1);
        if lines::are_listing(own) {
            continue;
        }
        if let Some(place) = sides::in_table(own, &span, rules).filter(|_| may_part) {
            found.insert(next, (sides::widened(lines, range, free, place), Found::Sides(place)));
        } else if is_table(own, &span, rules) {
            found.insert(next, (range, Found::Table(span)));
        }
    }
    found
}

/// Words may line up by chance, and a list or a piece of code lines them up on purpose.
fn is_table(lines: &[Line], span: &Span, rules: &Rules) -> bool {
    let rows: Vec<_> = lines.iter().skip(span.head).filter(|line| line.phrases.len() > 1).collect();
    let firsts = || rows.iter().filter_map(|line| line.phrases.first());
    let width = rows.iter().map(|line| line.phrases.len()).max().unwrap_or(0);
    let gaps = rows
        .iter()
        .flat_map(|line| line.phrases.array_windows().map(|[a, b]| (b.left - a.right) / line.size));
    let gap = median(gaps).unwrap_or(0.0);
    let is_ruled = span.is_walled(lines, rules) || span.dividers(lines, rules) >= 2;
    let has_values = rows
        .iter()
        .filter(|line| {
            line.phrases.iter().skip(1).any(|it| it.kind.is_value())
                || line.phrases.iter().any(|it| it.kind == Kind::Date)
        })
        .count()
        * 2
        > rows.len();
    let is_list =
        width == 2 && !has_values && firsts().all(|first| values::is_marker(&first.text.plain));
    let phrases = || lines.iter().flat_map(|line| &line.phrases);
    let is_sign = |it: &&Phrase| {
        it.text.plain.chars().all(|c| "()[]{}∑∏∫ ".contains(c))
            || it.text.plain.contains(" = ")
            || it.text.plain.starts_with("= ")
            || it.text.plain == "="
    };
    let signs = phrases().filter(is_sign).count();
    let spanning = phrases().filter(|it| column::under(&span.columns, it).len() > 1).count();
    let is_bold = span.head > 0 && lines.first().is_some_and(Line::is_bold);
    let has_amount =
        rows.iter().any(|line| line.phrases.last().is_some_and(|it| it.kind == Kind::Number));
    match () {
        () if is_ruled && rows.len() + span.head.min(1) >= 2 => true,
        () if signs * 3 >= rows.len() && !is_bold || signs > rows.len() => false,
        () if span.head > 0
            && (has_amount
                || (has_values || is_bold) && width > 2
                || rows.len() > 1 && !is_list) =>
        {
            true
        }
        () if rows.len() < 2
            || is_list
            || gap < 0.8 && !has_amount
            || spanning * 2 >= rows.len() =>
        {
            false
        }
        () if has_values || firsts().all(|first| first.is_label()) => true,
        () if rows.len() < 4 && phrases().all(Phrase::starts_small) => false,
        () if lines.iter().all(Line::is_monospaced) => rows.len() > 2 && width > 2,
        () => gap > 1.2 && rows.len() + width > 4 && rows.len() * 4 > lines.len(),
    }
}

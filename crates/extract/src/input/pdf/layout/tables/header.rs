//! The name of each column, from a header of one or more lines.

use std::ops::Range;

use super::super::hyphens::Vocabulary;
use super::super::lines::Line;
use super::super::phrases::Phrase;
use super::super::rules::Rules;
use super::super::text::Text;
use super::column::{self, Column};

/// A name that stands over several columns begins the name of each.
pub(super) fn names(
    head: &[Line],
    columns: &[Column],
    rules: &Rules,
    vocabulary: &Vocabulary,
) -> Vec<Text> {
    let mut names = vec![Text::default(); columns.len()];
    for (at, line) in head.iter().enumerate() {
        let below = head.get(at + 1..).unwrap_or_default();
        let mut taken = 0;
        for phrase in &line.phrases {
            let range = spanned(phrase, line, below, columns, rules, taken);
            taken = range.end;
            names
                .get_mut(range)
                .unwrap_or_default()
                .iter_mut()
                .for_each(|name| vocabulary.join(name, &phrase.text));
        }
    }
    names
}

/// `taken` is the first column that no name to its left spans.
fn spanned(
    phrase: &Phrase,
    line: &Line,
    below: &[Line],
    columns: &[Column],
    rules: &Rules,
    taken: usize,
) -> Range<usize> {
    let own = column::under(columns, phrase);
    let own = if own.is_empty() {
        own.start.saturating_sub(1)..(own.start + 1).min(columns.len())
    } else {
        own
    };
    let Some(next) = below.first() else { return own };
    let is_named = |lines: &[Line], column: &Column| {
        lines
            .iter()
            .flat_map(|it| &it.phrases)
            .any(|it| !std::ptr::eq(it, phrase) && it.left < column.right && it.right > column.left)
    };
    let may_span = |range: &Range<usize>| {
        let is_child =
            |it: &Column| is_named(below, it) && !is_named(std::slice::from_ref(line), it);
        range.start >= taken.min(own.start)
            && range.start <= own.start
            && range.end >= own.end
            && columns.get(range.clone()).is_some_and(|all| all.iter().all(is_child))
    };
    let between = |left: f64, right: f64| {
        let middle = |it: &Column| it.left.midpoint(it.right);
        columns.partition_point(|it| middle(it) < left)
            ..columns.partition_point(|it| middle(it) < right)
    };
    let height = line.baseline - line.size * 0.3;
    let walls = (
        rules.walls((f64::MIN, phrase.left + 1.0), height).last(),
        rules.walls((phrase.right - 1.0, f64::MAX), height).next(),
    );
    let walled = (walls != (None, None))
        .then(|| between(walls.0.unwrap_or(f64::MIN), walls.1.unwrap_or(f64::MAX)));
    let mut under = rules.level(line.baseline, next.baseline - next.size * 0.5);
    let underlined = under
        .find(|it| (it.from..it.to).contains(&phrase.centre()))
        .map(|it| between(it.from, it.to));
    // The further lines of one name are close under it, and line up with it.
    let is_wrapped = below
        .iter()
        .filter(|it| it.distance(line) < 1.45)
        .flat_map(|it| &it.phrases)
        .any(|it| column::line_up(it, phrase));
    let offset = |range: &Range<usize>| {
        let ends = columns.get(range.start).zip(columns.get(range.end - 1));
        ends.map_or(f64::MAX, |(first, last)| {
            (first.left.midpoint(last.right) - phrase.centre()).abs()
        })
    };
    let ranges = (own.start.saturating_sub(3)..=own.start)
        .flat_map(|start| (own.end..own.end + 4).map(move |end| start..end));
    let centred = ranges.filter(|it| {
        may_span(it) && !is_wrapped && next.distance(line) > 0.9 && offset(it) < line.size * 2.5
    });
    let centred = centred.min_by(|a, b| {
        (offset(a) + a.len() as f64 * line.size)
            .total_cmp(&(offset(b) + b.len() as f64 * line.size))
    });
    walled
        .filter(may_span)
        .or(underlined.filter(|it| may_span(it) && it.len() < columns.len()))
        .or(centred)
        .unwrap_or(own.clone())
}

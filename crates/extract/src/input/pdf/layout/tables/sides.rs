//! Things that only stand side by side, such as an invoice's addresses and its number and date.

use std::ops::Range;

use super::super::lines::{self, Line, Phrase};
use super::super::rules::Rules;
use super::super::values::{Kind, is_among};
use super::growth::Span;

/// In ems: between the columns of a table, and between blocks of prose.
const NARROWEST_GAP: (f64, f64) = (0.4, 1.8);
const TALLEST_ADDRESS: usize = 12;
const ADDRESSED: &str = "bill billed billing ship shipped shipping deliver delivery sold remit seller buyer \
    supplier sender recipient rechnungsadresse lieferadresse rechnungsanschrift lieferanschrift";

/// The place at which what seemed a table is two things.
pub(super) fn in_table(lines: &[Line], span: &Span, rules: &Rules) -> Option<f64> {
    let gaps = gaps(lines, NARROWEST_GAP.0);
    let bounds: Vec<_> =
        [f64::MIN].into_iter().chain(gaps.iter().copied()).chain([f64::MAX]).collect();
    let strips: Vec<Vec<&Phrase>> = bounds
        .array_windows()
        .map(|&[from, to]| {
            lines
                .iter()
                .flat_map(|line| &line.phrases)
                .filter(|it| (from..to).contains(&it.left))
                .collect()
        })
        .collect();
    let mostly = |strip: &[&Phrase], is: &dyn Fn(&Phrase) -> bool| {
        strip.iter().filter(|it| is(it)).count() * 2 > strip.len()
    };
    let has_labels = |strip: &[&Phrase]| mostly(strip, &|it| it.is_label());
    let has_values = |strip: &[&Phrase]| mostly(strip, &|it| it.kind.is_value());
    let has_numbers =
        |strip: &[&Phrase]| strip.iter().any(|it| it.text.plain.contains(char::is_numeric));
    let is_address = |strip: &[&Phrase]| {
        let has_street = strip
            .iter()
            .any(|it| it.kind == Kind::Words && it.text.plain.contains(char::is_numeric));
        strip.len() <= TALLEST_ADDRESS && !has_labels(strip) && !has_values(strip) && has_street
    };
    let is_addressed = |strip: &Vec<&Phrase>| {
        let opening = strip.first().map(|it| it.text.plain.to_lowercase()).unwrap_or_default();
        is_among(opening.split([' ', ':']).next().unwrap_or_default(), ADDRESSED)
            && opening.len() < 24
            || ["to:", "from:", "invoice to"].contains(&opening.as_str())
    };
    let is_plain = span.dividers(lines, rules) < 2;
    let is_divide = |(at, place): &(usize, f64)| {
        let (before, after) = strips.split_at(at + 1);
        let (Some(left), Some(right)) = (before.last(), after.first()) else { return false };
        let is_apart = lines::are_drawn_apart(lines, *place) && lines.len() > 1;
        let is_by_row = |places: &[f64]| places.iter().any(|it| lines::switches(lines, *it) > 2);
        let (left_by_row, right_by_row) = (
            is_by_row(gaps.get(..*at).unwrap_or_default()),
            is_by_row(gaps.get(at + 1..).unwrap_or_default()),
        );
        let has_fields = has_labels(right) && after.len() > 1
            || mostly(right, &|it| it.text.plain.contains(": "));
        let is_all_words =
            strips.len() <= 3 && !strips.iter().any(|it| has_values(it) || has_labels(it));
        let is_bare = span.head == 0 && is_plain;
        is_apart && left_by_row && right_by_row
            || is_apart
                && is_plain
                && (right_by_row && before.len() == 1 && is_address(left)
                    || left_by_row && after.len() == 1 && is_address(right))
            || is_apart
                && is_plain
                && is_all_words
                && has_numbers(left)
                && lines.len() <= TALLEST_ADDRESS
            || is_plain
                && is_all_words
                && is_address(left)
                && is_address(right)
                && (span.head == 0 && strips.len() == 2 && !is_even(left)
                    || strips.iter().any(is_addressed))
            || span.head == 0 && has_fields && !has_labels(left)
            || is_bare
                && after.len() == 2
                && before.len() == 1
                && is_address(left)
                && !has_numbers(right)
                && !is_even(left)
                && after.last().is_some_and(|it| has_numbers(it))
    };
    gaps.iter().copied().enumerate().find(is_divide).map(|(_, place)| place)
}

/// All its texts have digits, as a column of codes has and an address has not.
fn is_even(strip: &[&Phrase]) -> bool {
    strip.iter().skip(1).all(|it| it.text.plain.contains(char::is_numeric)) && strip.len() > 3
}

/// With the lines above and below that are close, and that keep to one side.
pub(super) fn widened(
    lines: &[Line],
    own: Range<usize>,
    free: Range<usize>,
    place: f64,
) -> Range<usize> {
    let joins = |at: usize, neighbour: usize| {
        let pair = lines.get(at).zip(lines.get(neighbour));
        pair.is_some_and(|(line, other)| {
            line.distance(other) < 2.0 && !line.crosses(place - 2.0, place + 2.0)
        })
    };
    let above = (free.start..own.start).rev().take_while(|&at| joins(at, at + 1)).count();
    let below = (own.end..free.end).take_while(|&at| joins(at, at - 1)).count();
    own.start - above..own.end + below
}

/// Blocks of text that stand side by side in no table: their lines, and the place between them.
pub(super) fn in_prose(lines: &[Line]) -> Vec<(Range<usize>, f64)> {
    let mut start = 0;
    let bands = lines
        .chunk_by(|a, b| (b.baseline - a.baseline) < a.size.max(b.size) * 1.9)
        .filter_map(|band| {
            let range = start..start + band.len();
            start = range.end;
            let is_divide = |place: &f64| {
                let on = |is_left: bool| {
                    band.iter()
                        .filter(move |line| line.words().any(|it| (it.left < *place) == is_left))
                };
                let heights = |is_left| {
                    on(is_left)
                        .next()
                        .zip(on(is_left).next_back())
                        .map(|(a, b)| (a.baseline - a.size, b.baseline))
                };
                let overlap =
                    heights(true).zip(heights(false)).is_some_and(|(a, b)| a.0 < b.1 && b.0 < a.1);
                let (left, right) = (on(true).count(), on(false).count());
                let is_hanging = left == 1
                    && band.first().is_some_and(|it| {
                        it.left < *place
                            && it.right > *place
                            && it.phrases.first().is_some_and(|it| it.words.len() < 3)
                    });
                let is_comment = band.iter().all(Line::is_monospaced)
                    || right == 1 && band.last().is_some_and(|it| it.right > *place);
                overlap
                    && band.len() > 1
                    && !is_hanging
                    && !is_comment
                    && (lines::are_drawn_apart(band, *place) || left + right == band.len())
            };
            gaps(band, NARROWEST_GAP.1).into_iter().find(is_divide).map(|place| (range, place))
        });
    bands.collect()
}

/// The middles of the strips that no line has text in.
fn gaps(lines: &[Line], ems: f64) -> Vec<f64> {
    let narrowest = lines::median(lines.iter().map(|line| line.size)).unwrap_or(0.0) * ems;
    let mut phrases: Vec<_> = lines.iter().flat_map(|line| &line.phrases).collect();
    phrases.sort_by(|a, b| a.left.total_cmp(&b.left));
    let mut reach = phrases.first().map_or(0.0, |first| first.right);
    let gap = |phrase: &Phrase| {
        let from = reach;
        reach = reach.max(phrase.right);
        (phrase.left - from > narrowest).then_some(from.midpoint(phrase.left))
    };
    phrases.into_iter().filter_map(gap).take(40).collect()
}

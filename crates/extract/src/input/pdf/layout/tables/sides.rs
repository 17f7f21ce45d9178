//! Things that only stand side by side, such as an invoice's addresses and its number and date.

use std::ops::Range;

use super::super::lines::{self, Line};
use super::super::median;
use super::super::phrases::Phrase;
use super::super::rules::Rules;
use super::super::values::{self, Kind, is_among};
use super::growth::Span;

/// In ems: between the columns of a table, and between blocks of prose.
const NARROWEST_GAP: (f64, f64) = (0.15, 1.8);
const TALLEST_ADDRESS: usize = 12;
const ADDRESSED: &str = "bill billed billing ship shipped shipping deliver delivery sold remit seller buyer \
    supplier sender recipient rechnungsadresse lieferadresse rechnungsanschrift lieferanschrift";

/// The phrases between two gaps.
struct Strip<'a>(Vec<&'a Phrase>);

/// The place at which what seemed a table is two things.
pub(super) fn in_table(lines: &[Line], span: &Span, rules: &Rules) -> Option<f64> {
    let gaps = gaps(lines, NARROWEST_GAP.0);
    let bounds: Vec<_> =
        [f64::MIN].into_iter().chain(gaps.iter().copied()).chain([f64::MAX]).collect();
    let strip = |&[from, to]: &[f64; 2]| {
        Strip(
            lines
                .iter()
                .flat_map(|line| &line.phrases)
                .filter(|it| (from..to).contains(&it.left))
                .collect(),
        )
    };
    let strips: Vec<_> = bounds.array_windows().map(strip).collect();
    let switches: Vec<_> = gaps.iter().map(|place| lines::switches(lines, *place)).collect();
    let (is_plain, has_header) = (span.dividers(lines, rules) < 2, span.head > 0);
    let are_texts = is_plain
        && strips.len() <= 3
        && !strips.iter().any(|it| it.has_values() || it.has_labels());
    let is_divide = |(at, _): &(usize, f64)| {
        let (before, after) = strips.split_at(at + 1);
        let (Some(left), Some(right)) = (before.last(), after.first()) else { return false };
        let is_apart = switches.get(*at) <= Some(&1) && lines.len() > 1;
        let left_has_rows = switches.iter().take(*at).any(|count| *count > 2);
        let right_has_rows = switches.iter().skip(at + 1).any(|count| *count > 2);
        let (left_is_address, right_is_address) =
            (before.len() == 1 && left.is_address(), after.len() == 1 && right.is_address());

        let are_tables = is_apart && left_has_rows && right_has_rows;
        let is_address_by_table = is_apart
            && is_plain
            && (left_is_address && right_has_rows || right_is_address && left_has_rows);
        let are_blocks =
            are_texts && is_apart && left.has_digits() && lines.len() <= TALLEST_ADDRESS;
        let is_pair = !has_header && strips.len() == 2 && !left.has_codes();
        let are_addresses = are_texts
            && left.is_address()
            && right.is_address()
            && (is_pair || strips.iter().any(Strip::is_addressed));
        let has_fields = right.has_labels() && after.len() > 1
            || right.mostly(|it| it.text.plain.contains(": "));
        let has_bare_fields =
            matches!(after, [labels, values] if !labels.has_digits() && values.has_digits());
        let is_by_fields = has_fields && !left.has_labels()
            || has_bare_fields && is_plain && left_is_address && !left.has_codes();
        are_tables
            || is_address_by_table
            || are_blocks
            || are_addresses
            || is_by_fields && !has_header
    };
    gaps.iter().copied().enumerate().find(is_divide).map(|(_, place)| place)
}

impl Strip<'_> {
    fn mostly(&self, is: impl Fn(&Phrase) -> bool) -> bool {
        self.0.iter().filter(|it| is(it)).count() * 2 > self.0.len()
    }

    fn has_labels(&self) -> bool {
        self.mostly(Phrase::is_label)
    }

    fn has_values(&self) -> bool {
        self.mostly(|it| it.kind.is_value())
    }

    fn has_amounts(&self) -> bool {
        self.mostly(|it| values::is_money(&it.text.plain))
    }

    fn has_digits(&self) -> bool {
        self.0.iter().any(|it| it.text.plain.contains(char::is_numeric))
    }

    /// All its texts have digits, which an address's have not.
    fn has_codes(&self) -> bool {
        self.0.len() > 3 && self.0.iter().skip(1).all(|it| it.text.plain.contains(char::is_numeric))
    }

    fn is_address(&self) -> bool {
        let has_street = self
            .0
            .iter()
            .any(|it| it.kind == Kind::Words && it.text.plain.contains(char::is_numeric));
        self.0.len() <= TALLEST_ADDRESS && has_street && !self.has_labels() && !self.has_values()
    }

    /// It begins with words such as "Bill to".
    fn is_addressed(&self) -> bool {
        let opening = self.0.first().map(|it| it.text.plain.to_lowercase()).unwrap_or_default();
        is_among(opening.split([' ', ':']).next().unwrap_or_default(), ADDRESSED)
            && opening.len() < 24
            || ["to:", "from:", "invoice to"].contains(&opening.as_str())
    }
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
                let phrases = || band.iter().flat_map(|line| &line.phrases);
                let has_amounts = [true, false].into_iter().any(|is_left| {
                    Strip(phrases().filter(|it| (it.left < *place) == is_left).collect())
                        .has_amounts()
                });
                overlap
                    && !has_amounts
                    && !lines::are_listing(band)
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
    let narrowest = median(lines.iter().map(|line| line.size)).unwrap_or(0.0) * ems;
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

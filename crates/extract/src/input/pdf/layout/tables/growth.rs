//! Which lines a table takes up, and which of them are its header.

use std::cmp::Reverse;
use std::ops::Range;

use super::super::lines::{Line, MOST_PHRASES};
use super::super::phrases::Phrase;
use super::super::rules::Rules;
use super::super::values::{Kind, is_among};
use super::column::{self, Column};
use super::fit::Fit;

/// In ems, between baselines: how far apart rows may be, and how far where they line up beyond doubt.
const WIDEST_GAP: (f64, f64) = (3.3, 5.5);
/// The lines of one cell are no further apart.
const WRAPPED: f64 = 1.55;
/// Lines that are closer are cells of one row that have different heights.
pub(super) const OVERLAPPING: f64 = 0.85;
/// How many lines a row may have, and how many in a row may fit no column.
pub(super) const TALLEST_ROW: usize = 40;
const MOST_STRAYS: usize = 2;
const TALLEST_HEADER: usize = 7;
/// How many lines at the top of a page may come before a table goes on.
pub(super) const LATEST_START: usize = 10;
/// How an invoice's closing remarks begin.
const TERMS: &str =
    "payment payable please thank thanks terms iban bic swift zahlbar zahlung bitte vielen merci";

/// A table on one page.
#[derive(Clone)]
pub(super) struct Span {
    pub lines: Range<usize>,
    /// How many of them are its header.
    pub head: usize,
    /// As its rows have shown them so far.
    pub columns: Vec<Column>,
    /// It keeps to the columns of the page before, once it is moved so far to the right.
    pub goes_on: Option<f64>,
}

struct Growth<'a> {
    lines: &'a [Line],
    rules: &'a Rules,
    seed: &'a Line,
    columns: Vec<Column>,
    /// The widest gap between rows so far.
    gap: f64,
    /// It goes on from a page on which its header was bold.
    had_bold_header: bool,
}

/// The lines that may be rows, the likeliest first.
pub(super) fn seeds(lines: &[Line]) -> Vec<usize> {
    let merit = |(at, line): (usize, &Line)| {
        let near = lines.iter().enumerate().take(at + 7).skip(at.saturating_sub(6));
        let others =
            near.filter(|(other, it)| *other != at && is_seed(it)).flat_map(|(_, it)| &it.phrases);
        let lined_up = line
            .phrases
            .iter()
            .filter(|it| others.clone().any(|other| column::line_up(it, other)))
            .count();
        let values =
            line.phrases.iter().filter(|it| matches!(it.kind, Kind::Number | Kind::Date)).count();
        // A header lines up as well as a row does, and comes first.
        Reverse((lined_up + values, !line.is_bold(), at))
    };
    let mut seeds: Vec<_> =
        lines.iter().enumerate().filter(|(_, it)| is_seed(it)).map(merit).collect();
    seeds.sort_unstable();
    seeds.into_iter().map(|Reverse((.., at))| at).collect()
}

fn is_seed(line: &Line) -> bool {
    (2..=MOST_PHRASES).contains(&line.phrases.len()) && !line.is_rule()
}

/// `free` are the lines that no other table has.
pub(super) fn from_seed(
    lines: &[Line],
    free: Range<usize>,
    seed: usize,
    rules: &Rules,
) -> Option<Span> {
    let growth = Growth {
        lines,
        rules,
        seed: lines.get(seed)?,
        columns: Vec::new(),
        gap: 0.0,
        had_bold_header: false,
    };
    Some(growth.span(free, seed, false))
}

/// The rows at the top of a page that keep to an earlier table's columns, without a header of their own.
pub(super) fn going_on(
    lines: &[Line],
    rules: &Rules,
    earlier: &[Column],
    had_bold_header: bool,
) -> Option<Span> {
    let left = lines
        .iter()
        .filter(|line| is_seed(line))
        .take(LATEST_START)
        .map(|it| it.left)
        .reduce(f64::min)?;
    // Left and right pages may have different margins.
    [0.0, earlier.first()?.left - left].into_iter().find_map(|shift| {
        let mut columns = earlier.to_vec();
        columns.iter_mut().for_each(|column| column.shift(-shift));
        let is_row = |line: &Line| {
            let fit = Fit::of(line, &columns);
            let is_sure =
                fit.lined_up >= 2 || fit.suited > 0 && fit.lined_up > 0 && fit.phrases > 1;
            is_sure
                && fit.rejected + fit.spanning == 0
                && fit.free <= 1
                && fit.lined_up * 2 >= fit.phrases.max(columns.len() - 1).min(5)
        };
        let at = lines.iter().take(LATEST_START).position(is_row)?;
        let growth =
            Growth { lines, rules, seed: lines.get(at)?, columns, gap: 0.0, had_bold_header };
        let span = growth.span(0..lines.len(), at, true);
        (span.head == 0).then_some(Span { goes_on: Some(shift), ..span })
    })
}

/// Whether a rule or an edge of colour between two lines runs across much of the table, and is no underline.
pub(super) fn is_divided(
    above: &Line,
    below: &Line,
    (left, right): (f64, f64),
    rules: &Rules,
) -> bool {
    let near: Vec<_> = rules.level(above.baseline, below.baseline - below.size * 0.5).collect();
    near.chunk_by(|a, b| b.at - a.at < 1.0).any(|pieces| {
        let length: f64 =
            pieces.iter().map(|rule| (rule.to.min(right) - rule.from.max(left)).max(0.0)).sum();
        let may_underline = pieces.iter().all(|rule| rule.at < above.baseline + above.size * 0.2);
        length > (right - left) * if may_underline { 0.9 } else { 0.45 }
    })
}

fn extent(columns: &[Column]) -> (f64, f64) {
    (columns.first().map_or(0.0, |it| it.left), columns.last().map_or(0.0, |it| it.right))
}

fn has_wall(columns: &[Column], a: &Line, b: &Line, rules: &Rules) -> bool {
    let heights = (a.baseline.min(b.baseline), a.baseline.max(b.baseline));
    columns.array_windows().any(|[a, b]| rules.has_wall((a.right - 1.0, b.left + 1.0), heights))
}

impl Span {
    pub fn extent(&self) -> (f64, f64) {
        extent(&self.columns)
    }

    /// `lines` are its own.
    pub fn dividers(&self, lines: &[Line], rules: &Rules) -> usize {
        lines.array_windows().filter(|[a, b]| is_divided(a, b, self.extent(), rules)).count()
    }

    pub fn is_walled(&self, lines: &[Line], rules: &Rules) -> bool {
        lines.first().zip(lines.last()).is_some_and(|(a, b)| has_wall(&self.columns, a, b, rules))
    }
}

impl<'a> Growth<'a> {
    fn span(mut self, free: Range<usize>, seed: usize, goes_on: bool) -> Span {
        self.add(self.seed);
        let last = self.down(seed, free.end);
        let (first, header) = self.up(seed, free.start);
        let below = if self.has_terms_after(first..last + 1) { last + 1 } else { free.end };
        let end = last + 1 + self.loose(last, last + 1..below, false);
        let (start, head) = match header.and_then(|at| self.header(at, free.start, first)) {
            Some(head) => (head.start, head.len()),
            None => {
                let start = first - self.loose(first, (free.start..first).rev(), goes_on);
                (start - usize::from(start > free.start && self.has_day_before(start..end)), 0)
            }
        };
        Span { lines: start..end, head, columns: self.columns, goes_on: None }
    }

    /// Whether items of one line each are followed by how to pay for them.
    fn has_terms_after(&self, rows: Range<usize>) -> bool {
        let opening = self.lines.get(rows.end).and_then(|line| line.words().next());
        let is_terms = opening.is_some_and(|it| {
            it.text.starts_with(char::is_uppercase)
                && is_among(it.text.to_lowercase().trim_end_matches(':'), TERMS)
        });
        is_terms
            && rows.len() > 1
            && self.columns.iter().any(|it| it.kind() == Kind::Number)
            && self.columns.iter().all(|it| it.kind() != Kind::Date)
            && self.lines.get(rows).is_some_and(|rows| rows.iter().all(is_seed))
    }

    /// Whether dates head its rows, and the first of them is just above it.
    fn has_day_before(&self, own: Range<usize>) -> bool {
        let Some([day, first, rest @ ..]) = self.lines.get(own.start - 1..own.end) else {
            return false;
        };
        day.is_day()
            && first.baseline - day.baseline < self.seed.size * WIDEST_GAP.0
            && rest.iter().any(Line::is_day)
    }

    /// Whether a line of words goes on from the rows above it, or from their header, with nothing to set it off.
    fn is_row_of_words(&self, at: usize, line: &Line) -> bool {
        let near = |step: isize| self.lines.get(at.checked_add_signed(step)?);
        let apart = |a, b| near(a).zip(near(b)).map(|(a, b)| a.distance(b));
        let is_divided = |a, b| near(a).zip(near(b)).map(|(a, b)| self.is_divided(a, b));
        let gaps = [apart(0, 1), apart(-2, -1)];
        let pitch =
            gaps.into_iter().flatten().filter(|it| *it < WIDEST_GAP.0).fold(self.gap, f64::max);
        let is_ruled_off = [is_divided(-2, -1), is_divided(-1, 0), is_divided(0, 1)]
            == [Some(false), Some(true), Some(true)];
        let is_plain =
            line.is_bold() == self.seed.is_bold() && (line.size - self.seed.size).abs() < 0.3;
        let own = Fit::of(line, &self.columns);
        if !is_plain || !own.is_row() {
            return false;
        }
        let aboves = self.lines.get(at.saturating_sub(TALLEST_HEADER)..=at).unwrap_or_default();
        let mut is_wrapped = false;
        for [upper, below] in aboves.array_windows().rev() {
            let (fit, distance) = (Fit::of(upper, &self.columns), upper.distance(below));
            let widest = match () {
                () if is_wrapped => WRAPPED,
                () if upper.is_bold() && fit.suited == 0 => pitch * 2.0,
                () => pitch * 1.25,
            };
            if distance > widest || fit.spanning > 0 {
                break;
            }
            if fit.suited > 0 {
                return fit.lined_up >= self.columns.len().min(3) && !is_ruled_off;
            }
            let is_apart = distance >= WRAPPED || self.is_divided(upper, below);
            let is_fuller = fit.phrases > own.phrases;
            let names_all = fit.phrases >= self.columns.len().max(3) && fit.rejected > 0;
            if upper.is_bold() != line.is_bold() {
                // Units may stand close under a header, in lighter type.
                let fills_first = line.left < extent(&self.columns).0 + 3.0;
                return names_all && (is_apart || is_fuller && fills_first);
            }
            if names_all && is_apart && is_fuller {
                return true;
            }
            is_wrapped = !fit.is_row();
        }
        self.had_bold_header && !line.is_bold() && own.lined_up == own.phrases
    }

    fn add(&mut self, line: &Line) {
        line.phrases.iter().for_each(|phrase| column::add(&mut self.columns, phrase, false));
    }

    fn is_divided(&self, a: &Line, b: &Line) -> bool {
        let (above, below) = if a.baseline < b.baseline { (a, b) } else { (b, a) };
        is_divided(above, below, extent(&self.columns), self.rules)
    }

    /// Whether a line is near enough to its neighbour, and of the table's type.
    fn reaches(&self, from: &Line, line: &Line, fit: &Fit) -> bool {
        let is_sure = fit.spanning == 0
            && fit.lined_up >= 3.min(self.columns.len())
            && self.columns.len() > 2
            || fit.phrases > 2 && fit.spanning == 0 && self.is_divided(from, line);
        let widest = if is_sure { WIDEST_GAP.1 } else { WIDEST_GAP.0 }.max(self.gap * 1.2);
        let distance = (line.baseline - from.baseline).abs() / self.seed.size;
        let is_heading = line.size > self.seed.size * 1.22 && fit.suited == 0;
        has_wall(&self.columns, from, line, self.rules) || distance <= widest && !is_heading
    }

    fn is_header(&self, at: usize, line: &Line, fit: &Fit) -> bool {
        let above = at.checked_sub(1).and_then(|it| self.lines.get(it));
        let is_set_off = line.is_bold() && !self.seed.is_bold();
        let is_in_row = above.is_some_and(|above| {
            line.distance(above) < WRAPPED
                && !self.is_divided(above, line)
                && Fit::of(above, &self.columns).suited > 0
        });
        let has_values = self.columns.iter().any(|column| column.kind() != Kind::Words);
        let numbers = line.phrases.iter().filter(|it| it.kind == Kind::Number).count();
        let labels = line.phrases.iter().filter(|it| it.is_label()).count();
        // Headers that are set left may stand clear of numbers that are set right.
        let names_values =
            fit.rejected > 0 || has_values && fit.free > 0 && fit.phrases * 2 > self.columns.len();
        let names_texts = !has_values
            && !fit.is_row()
            && fit.spanning == 0
            && fit.phrases >= self.columns.len().max(3);
        fit.phrases > 1
            && fit.suited == 0
            && (!fit.is_dated || fit.rejected > 0)
            && (numbers == 0 || is_set_off && numbers * 3 <= fit.phrases)
            && (labels == 0 || labels == fit.phrases)
            && (is_set_off || names_texts || names_values && !is_in_row)
            && !self.is_row_of_words(at, line)
    }

    /// The last line that is surely a row.
    fn down(&mut self, seed: usize, end: usize) -> usize {
        let (mut last, mut strays) = (seed, 0);
        for at in seed + 1..end {
            let (Some(above), Some(line)) = (self.lines.get(at - 1), self.lines.get(at)) else {
                break;
            };
            let fit = Fit::of(line, &self.columns);
            let is_next_table = self.is_header(at, line, &fit)
                && (fit.rejected + fit.free > 1
                    || line.is_bold()
                    || self.columns.len() == 2 && at > last + 1);
            if is_next_table
                || at - last > TALLEST_ROW
                || !self.step(above, line, &fit, &mut strays)
            {
                break;
            }
            last = if strays == 0 && fit.is_row() && !line.is_rule() { at } else { last };
        }
        last
    }

    /// The first line that is surely a row, and a line of the header above it.
    fn up(&mut self, seed: usize, start: usize) -> (usize, Option<usize>) {
        let (mut first, mut strays) = (seed, 0);
        for at in (start..seed).rev() {
            let (Some(line), Some(below)) = (self.lines.get(at), self.lines.get(at + 1)) else {
                break;
            };
            let fit = Fit::of(line, &self.columns);
            if self.is_header(at, line, &fit) {
                let sure = Fit { lined_up: fit.phrases - fit.spanning, ..fit };
                return (
                    first,
                    self.reaches(
                        below,
                        line,
                        &Fit { suited: usize::from(line.size < self.seed.size * 1.45), ..sure },
                    )
                    .then_some(at),
                );
            }
            if first - at > TALLEST_ROW || !self.step(below, line, &fit, &mut strays) {
                break;
            }
            first = if strays == 0 && fit.is_row() && !line.is_rule() { at } else { first };
        }
        (first, None)
    }

    /// Takes a line in. False if the table ends before it. `strays` counts the lines since the last row that fit nowhere.
    fn step(&mut self, from: &Line, line: &Line, fit: &Fit, strays: &mut usize) -> bool {
        if !self.reaches(from, line, fit) {
            return false;
        }
        if line.is_rule() {
            return true;
        }
        if fit.is_row() && (*strays == 0 || fit.lined_up >= 2 || fit.suited > 1) {
            (*strays, self.gap) = (0, self.gap.max(line.distance(from).min(WIDEST_GAP.1)));
            self.add(line);
        } else if !fit.is_wrapped() {
            let is_sentence =
                line.words().count() > 8 && !has_wall(&self.columns, from, line, self.rules);
            *strays +=
                if is_sentence { MOST_STRAYS + usize::from(self.columns.len() < 3) } else { 1 };
        }
        *strays <= MOST_STRAYS
    }

    /// How many lines beyond the outermost row are still its cells'.
    fn loose(&self, row: usize, beyond: impl Iterator<Item = usize>, goes_on: bool) -> usize {
        let Some(mut from) = self.lines.get(row) else { return 0 };
        let belongs = |line: &&'a Line| {
            let (from, fit) = (std::mem::replace(&mut from, line), Fit::of(line, &self.columns));
            let is_close = line.distance(from) < WRAPPED && !self.is_divided(from, line);
            let is_in_column = fit.is_wrapped()
                && (fit.lined_up > 0 || fit.is_indented)
                && line.size < self.seed.size * 1.1;
            let is_boxed = has_wall(&self.columns, from, line, self.rules);
            // The top of a page may have the end of a row from the page before.
            let is_rest = goes_on
                && is_in_column
                && line.distance(from) < WIDEST_GAP.0
                && !line.is_bold()
                && (fit.is_indented || line.phrases.iter().all(Phrase::starts_small));
            is_close
                && (is_in_column
                    || fit.spanning == 0
                        && (fit.lined_up > 0 || line.distance(from) < OVERLAPPING)
                        && line.order() < from.order())
                || is_boxed
                || is_rest
                || line.is_rule() && line.distance(from) < WRAPPED
        };
        beyond.filter_map(|at| self.lines.get(at)).take(TALLEST_ROW).take_while(belongs).count()
    }

    /// All the lines of the header that has the line `at`. None if they name too few of the columns.
    fn header(&self, at: usize, start: usize, first_row: usize) -> Option<Range<usize>> {
        let (known, (left, _)) = (self.lines.get(at)?, extent(&self.columns));
        let is_alike = |line: &Line| {
            line.is_bold() == known.is_bold()
                && line
                    .phrases
                    .iter()
                    .all(|it| it.kind != Kind::Number && !it.text.plain.contains(':'))
        };
        let is_above = |upper: &usize| {
            let (Some(line), Some(below)) = (self.lines.get(*upper), self.lines.get(upper + 1))
            else {
                return false;
            };
            let (fit, is_divided) = (Fit::of(line, &self.columns), self.is_divided(line, below));
            let is_first = line.left < self.columns.first().map_or(left, |it| it.right);
            let is_caption = fit.phrases == 1 && is_first && (fit.spanning > 0 || is_divided);
            let is_tier = (fit.phrases > 1 || !is_first)
                && line.distance(below) < 2.7
                && (known.is_bold()
                    || has_wall(&self.columns, line, below, self.rules)
                    || self
                        .rules
                        .level(line.baseline, below.baseline)
                        .any(|it| it.from > left + 9.0));
            let is_wrapped = line.distance(below) < WRAPPED && !is_divided;
            line.is_rule()
                || is_alike(line)
                    && (line.size - known.size).abs() < 0.6
                    && !is_caption
                    && (is_wrapped || is_tier)
                    && fit.suited == 0
        };
        let is_below = |lower: &usize| {
            let (Some(above), Some(line), Some(next)) =
                (self.lines.get(lower - 1), self.lines.get(*lower), self.lines.get(lower + 1))
            else {
                return false;
            };
            let fit = Fit::of(line, &self.columns);
            // The heading of a first group stands alone in the first column, and is drawn after the header.

            let may_head_group = fit.phrases == 1
                && !fit.is_indented
                && line.left < left + 3.0
                && line.order() > above.order()
                && !line.phrases.iter().any(Phrase::starts_small);
            let is_other = line.is_bold() && !self.seed.is_bold() || fit.rejected + fit.free > 0;
            let is_set_off = is_other && !may_head_group
                || self.is_divided(line, next)
                || next.is_rule()
                || line.distance(above) * 1.15 < line.distance(next);
            line.distance(above) < WRAPPED
                && !self.is_divided(above, line)
                && !line.is_rule()
                && fit.spanning == 0
                && is_set_off
        };
        let top = at - (start..at).rev().take(TALLEST_HEADER).take_while(is_above).count();
        let end = at + 1 + (at + 1..first_row).take(TALLEST_HEADER).take_while(is_below).count();
        let names: usize = self.lines.get(top..end)?.iter().map(|line| line.phrases.len()).sum();
        (names * 2 >= self.columns.len()).then_some(top..end)
    }
}

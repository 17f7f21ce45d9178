//! Which lines are one row.
//!
//! Between two anchors, a row ends at a rule, at a wide gap, or where the order of drawing and the way in which the
//! cells are aligned say that it does.

use std::ops::Range;

use super::super::hyphens::Vocabulary;
use super::super::lines::Line;
use super::super::rules::Rules;
use super::super::text::Text;
use super::super::values::Kind;
use super::body::{Body, Entry, WIDER};
use super::column::{self, Column};
use super::growth::{OVERLAPPING, TALLEST_ROW};
use super::{Row, RowKind};

const MOST_NOTES: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Alignment {
    Top,
    Middle,
    Bottom,
}

/// Each row, and whether it is the first on its page.
pub(super) fn of(
    pages: &[(&[Line], &Rules)],
    columns: &[Column],
    vocabulary: &Vocabulary,
) -> Vec<(Row, bool)> {
    let body = Body::of(pages, columns);
    let anchors = body.anchors();
    let has_values = anchors.len() * 4 > body.entries.iter().filter(|it| it.is_shared()).count();
    let anchors = if has_values { anchors } else { body.anchors_of_texts() };
    let (mut starts, headings) = body.starts_between(&anchors);
    let notes = body.notes(&anchors);
    starts.retain(|at| notes.iter().all(|note| !note.contains(at)));
    starts.extend(notes.iter().flat_map(|note| [note.start, note.end]));
    starts.extend([0, body.entries.len()]);
    starts.sort_unstable();
    starts.dedup();
    let row = |&[start, end]: &[usize; 2]| {
        let (own, mut cells) =
            (body.entries.get(start..end)?, vec![Text::default(); columns.len()]);
        let has_anchor = (start..end).any(|at| anchor_of(&anchors, at).is_some());
        for entry in own {
            // Words that run on from under a row's date belong with its other words.
            let texts = columns.iter().position(|it| it.kind() == Kind::Words);
            let moved = texts.filter(|_| has_anchor && body.runs_across(entry));
            for (column, phrase) in &entry.cells {
                vocabulary.join(cells.get_mut(moved.unwrap_or(*column))?, &phrase.text);
            }
        }
        let is_alone = cells.iter().skip(1).all(Text::is_empty);
        let is_day = own.iter().all(|it| it.line.is_day());
        let kind = match () {
            () if notes.iter().any(|note| note.start == start) => RowKind::Note,
            () if is_alone && is_day => RowKind::Heading,
            () if is_alone && columns.len() > 2 && headings.binary_search(&start).is_ok() => {
                RowKind::Heading
            }
            () => RowKind::Record,
        };
        Some((Row { cells, kind }, own.first()?.gap.is_none()))
    };
    let mut rows: Vec<_> = starts.array_windows().filter_map(row).collect();
    body.repeat_spanning(&starts, &mut rows);
    rows
}

fn anchor_of(anchors: &[Range<usize>], line: usize) -> Option<&Range<usize>> {
    anchors.get(anchors.partition_point(|it| it.end <= line)).filter(|it| it.contains(&line))
}

impl Body<'_> {
    /// Where rows start, and which of those are headings.
    fn starts_between(&self, anchors: &[Range<usize>]) -> (Vec<usize>, Vec<usize>) {
        let between = || anchors.array_windows().map(|[above, below]| above.end..below.start + 1);
        let pitch = self.pitch(anchors, 0.3);
        let is_ruled =
            between().filter(|it| self.within(it.clone()).any(|(_, it)| it.is_divided)).count()
                * 10
                > between().count() * 6;
        let is_spaced = self.is_spaced(pitch);
        let (headings, alignment) = (self.headings(anchors, pitch), self.alignment(anchors));
        let is_sure = |(at, entry): &(usize, &Entry<'_>)| {
            let is_wide = is_spaced
                && !is_ruled
                && entry.gap >= Some(pitch * 0.96)
                && (entry.is_clean || !self.is_in_order);
            entry.is_divided
                || is_wide
                || headings.binary_search(at).is_ok()
                || headings.binary_search(&at.wrapping_sub(1)).is_ok()
        };
        let sure = self.within(0..self.entries.len()).filter(is_sure).map(|(at, _)| at);
        let mut starts: Vec<_> =
            sure.filter(|at| anchor_of(anchors, *at).is_none_or(|it| it.start == *at)).collect();
        let mut guessed = Vec::new();
        for [above, below] in anchors.array_windows() {
            let (next, range) =
                (starts.partition_point(|at| *at < above.end), above.end..below.start + 1);
            if starts.get(next).is_some_and(|at| range.contains(at)) {
                continue;
            }
            let earlier = next
                .checked_sub(1)
                .and_then(|at| starts.get(at))
                .max(guessed.last())
                .copied()
                .unwrap_or(0);
            let expected = match alignment {
                Alignment::Top => below.start,
                Alignment::Middle => above.end + above.start.saturating_sub(earlier),
                Alignment::Bottom => above.end,
            };
            let top_of_page =
                self.within(range.clone()).find(|(_, it)| it.gap.is_none()).map(|(at, _)| at);
            let top_of_page =
                top_of_page.filter(|_| is_ruled || is_spaced || alignment != Alignment::Top);
            guessed.push(top_of_page.unwrap_or_else(|| self.likeliest_start(range, expected)));
        }
        starts.append(&mut guessed);
        (starts, headings)
    }

    /// Whether the lines of some cells are closer than rows are.
    fn is_spaced(&self, pitch: f64) -> bool {
        let is_closer = |it: &Entry<'_>| {
            it.gap.is_some_and(|gap| gap > it.line.size * OVERLAPPING && gap * WIDER < pitch)
        };
        pitch.is_finite() && self.entries.iter().any(is_closer)
    }

    fn likeliest_start(&self, range: Range<usize>, expected: usize) -> usize {
        let has_clean = self.is_in_order && self.within(range.clone()).any(|(_, it)| it.is_clean);
        let possible = self.within(range).filter(|(_, it)| it.is_clean || !has_clean);
        let widest = possible.clone().filter_map(|(_, it)| it.gap).fold(0.0, f64::max);
        let wide = possible.filter(|(_, it)| it.gap.is_none_or(|gap| gap * WIDER > widest));
        wide.map(|(at, _)| at).min_by_key(|at| at.abs_diff(expected)).unwrap_or(expected)
    }

    /// Where a row's values stand among the lines of its tallest cell.
    fn alignment(&self, anchors: &[Range<usize>]) -> Alignment {
        let is_start =
            |at: usize| self.entries.get(at).is_none_or(|it| it.gap.is_none() || it.is_divided);
        let is_anchor = |at: usize| anchor_of(anchors, at).is_some();
        let starts_small = |at: usize| {
            self.entries.get(at).is_some_and(|it| it.cells.iter().any(|it| it.1.starts_small()))
        };
        let (mut above, mut below, mut halves) = (0, 0, 0);
        for (at, anchor) in anchors.iter().enumerate() {
            let before =
                anchor.start.checked_sub(1).filter(|it| !is_anchor(*it) && !is_start(anchor.start));
            let has_after = !is_start(anchor.end) && !is_anchor(anchor.end);
            let is_first = at == 0
                && before.is_some_and(|it| {
                    self.entries.get(it).is_some_and(|it| !it.line.is_bold() && !self.is_astray(it))
                });
            above += usize::from(is_first) * 2
                + usize::from(before.is_some() && starts_small(anchor.start));
            above += usize::from(anchor.len() > 1 && !has_after);
            below += usize::from(has_after && at + 1 == anchors.len()) * 2
                + usize::from(has_after && starts_small(anchor.end));
            halves += self
                .within(anchor.start..anchor.start + 1)
                .filter(|(_, it)| before.is_some() && it.gap < Some(it.line.size * OVERLAPPING))
                .count();
        }
        match () {
            () if halves > 0
                || self.is_symmetric(anchors)
                || above.min(below) * 2 > above.max(below) =>
            {
                Alignment::Middle
            }
            () if above > below => Alignment::Bottom,
            () => Alignment::Top,
        }
    }

    /// Whether each anchor has as many loose lines above it as its cells have below it.
    fn is_symmetric(&self, anchors: &[Range<usize>]) -> bool {
        let mut end = 0;
        let is_centred = |anchor: &Range<usize>| {
            let below = self
                .within(anchor.end..self.entries.len())
                .take(TALLEST_ROW)
                .take_while(|(_, it)| !it.is_clean)
                .count();
            anchor.start.checked_sub(std::mem::replace(&mut end, anchor.end + below)) == Some(below)
        };
        self.is_in_order && anchors.len() < self.entries.len() && anchors.iter().all(is_centred)
    }

    /// It has words where values belong, or runs from the first column across others.
    fn is_astray(&self, entry: &Entry<'_>) -> bool {
        entry.cells.first().is_some_and(|(at, phrase)| {
            let is_spanning = *at == 0 && column::under(self.columns, phrase).len() > 1;
            is_spanning || *at == 0 && self.columns.first().is_some_and(|it| it.rejects(phrase))
        })
    }

    /// It is one text, which begins in a first column of values and goes on beyond it.
    fn runs_across(&self, entry: &Entry<'_>) -> bool {
        matches!(entry.cells[..], [(0, phrase)] if column::under(self.columns, phrase).len() > 1
            && self.columns.first().is_some_and(|it| it.rejects(phrase)))
    }

    /// The lines of each remark that stands between rows. Where many rows have one, it is their own.
    fn notes(&self, anchors: &[Range<usize>]) -> Vec<Range<usize>> {
        let pitch = self.pitch(anchors, 0.3);
        let note = |[above, below]: &[Range<usize>; 2]| {
            let mut between = self.within(above.end..below.start);
            let (start, _) = between.find(|(_, it)| {
                self.runs_across(it)
                    && it.line.words().count() > 8
                    && !it.line.is_bold()
                    && it.gap.is_none_or(|gap| gap > pitch * 0.9)
            })?;
            let rest = between.take_while(|(_, it)| it.cells.len() == 1 && self.is_astray(it));
            Some(start..start + 1 + rest.count())
        };
        let notes: Vec<_> = anchors.array_windows().filter_map(note).take(MOST_NOTES + 1).collect();
        if notes.len() <= MOST_NOTES.min(anchors.len().div_ceil(4)) { notes } else { Vec::new() }
    }

    /// The lines that stand alone over a group of rows.
    fn headings(&self, anchors: &[Range<usize>], pitch: f64) -> Vec<usize> {
        let stands_off = |entry: Option<&Entry<'_>>| {
            entry.is_none_or(|it| {
                it.is_divided
                    || (it.is_clean || !self.is_in_order)
                        && it.gap.is_none_or(|gap| gap > pitch * 0.9)
            })
        };
        let is_heading = |(at, entry): &(usize, &Entry<'_>)| {
            entry.cells.len() == 1
                && (entry.line.is_bold() || self.is_astray(entry))
                && anchor_of(anchors, *at).is_none()
                && stands_off(Some(entry))
                && stands_off(self.entries.get(at + 1))
        };
        self.within(0..self.entries.len()).filter(is_heading).map(|(at, _)| at).collect()
    }

    /// A cell that the rules between rows leave out spans those rows, and is given in each. An amount is given once.
    fn repeat_spanning(&self, starts: &[usize], rows: &mut [(Row, bool)]) {
        for (at, column) in
            self.columns.iter().enumerate().filter(|(at, it)| it.kind() != Kind::Number || *at == 0)
        {
            let is_open = |start: &usize| {
                let Some((entry, gap)) =
                    self.entries.get(*start).and_then(|it| Some((it, it.gap?)))
                else {
                    return false;
                };
                let (top, middle) = (entry.line.baseline - gap, column.left.midpoint(column.right));
                let mut rules = entry.rules.level(top - entry.line.size * 0.8, entry.line.baseline);
                let is_walled = entry
                    .rules
                    .has_wall((column.right - 1.0, f64::MAX), (top, entry.line.baseline));
                is_walled
                    && rules.clone().next().is_some()
                    && !rules.any(|it| (it.from..it.to).contains(&middle))
            };
            let open: Vec<_> = starts.iter().map(is_open).collect();
            let mut later = open.iter().skip(1);
            for spanned in
                rows.chunk_by_mut(|_, _| later.next() == Some(&true)).filter(|it| it.len() > 1)
            {
                let mut texts = spanned
                    .iter()
                    .filter_map(|(row, _)| row.cells.get(at))
                    .filter(|it| !it.is_empty());
                let (Some(text), None) = (texts.next().cloned(), texts.next()) else { continue };
                spanned
                    .iter_mut()
                    .filter_map(|(row, _)| row.cells.get_mut(at))
                    .for_each(|cell| *cell = text.clone());
            }
        }
    }
}

//! The lines under a table's header, and the *anchors* among them: the line or lines that have each row's values.

use std::ops::Range;

use super::super::lines::{self, Line};
use super::super::phrases::Phrase;
use super::super::quantile;
use super::super::rules::Rules;
use super::super::values::Kind;
use super::super::words::Word;
use super::column::Column;
use super::columns;
use super::growth::{self, OVERLAPPING};

/// How much wider than the lines of a cell rows must be set for that to tell them apart.
pub(super) const WIDER: f64 = 1.1;

/// A line of the table's body.
pub(super) struct Entry<'a> {
    pub line: &'a Line,
    pub rules: &'a Rules,
    pub cells: Vec<(usize, &'a Phrase)>,
    /// In points, from the line above. None at the top of a page.
    pub gap: Option<f64>,
    pub is_divided: bool,
    /// All that is above it on its page was drawn before it.
    pub is_clean: bool,
}

pub(super) struct Body<'a> {
    pub entries: Vec<Entry<'a>>,
    pub columns: &'a [Column],
    /// Whether rows were drawn one after another.
    pub is_in_order: bool,
}

impl Entry<'_> {
    /// It has text in several columns.
    pub fn is_shared(&self) -> bool {
        self.cells.array_windows().any(|[a, b]| a.0 != b.0)
    }
}

impl<'a> Body<'a> {
    pub fn of(pages: &[(&'a [Line], &'a Rules)], columns: &'a [Column]) -> Self {
        let extent =
            (columns.first().map_or(0.0, |it| it.left), columns.last().map_or(0.0, |it| it.right));
        let mut entries = Vec::new();
        for &(lines, rules) in pages {
            let aboves = [None].into_iter().chain(lines.iter().map(Some));
            for ((line, above), is_clean) in
                lines.iter().zip(aboves).zip(lines::clean_breaks(lines))
            {
                entries.push(Entry {
                    line,
                    rules,
                    cells: line
                        .phrases
                        .iter()
                        .map(|it| (columns::place(columns, it), it))
                        .collect(),
                    gap: above.map(|above| line.baseline - above.baseline),
                    is_divided: above
                        .is_some_and(|above| growth::is_divided(above, line, extent, rules)),
                    is_clean,
                });
            }
        }
        let is_in_order = entries.iter().filter(|it| it.is_clean && it.gap.is_some()).count() * 8
            >= entries.len();
        Self { entries, columns, is_in_order }
    }

    pub fn within(
        &self,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = (usize, &Entry<'a>)> + Clone {
        range.filter_map(|at| Some((at, self.entries.get(at)?)))
    }

    /// Dates, and numbers left of the description, open a row. Amounts may close it, a few lines further down.
    pub fn anchors(&self) -> Vec<Range<usize>> {
        let width = |it: &Column| it.right - it.left;
        let texts = self.columns.iter().enumerate().filter(|(_, it)| it.kind() == Kind::Words);
        let widest = texts.max_by(|a, b| width(a.1).total_cmp(&width(b.1))).map_or(0, |(at, _)| at);
        let is_amount = |at: usize| {
            at >= widest && self.columns.get(at).is_some_and(|it| it.kind() == Kind::Number)
        };
        let is_value = |(at, phrase): &(usize, &Phrase)| {
            self.columns.get(*at).is_some_and(|it| {
                it.kind() != Kind::Words && (phrase.kind.is_value() || phrase.kind == Kind::Blank)
            })
        };
        let (mut anchors, mut held) = (Vec::<Range<usize>>::new(), Vec::<(usize, &Phrase)>::new());
        let (mut is_clean, mut is_divided, mut since) = (false, false, 0.0);
        for (at, entry) in self.entries.iter().enumerate() {
            (is_clean, is_divided) = (is_clean || entry.is_clean, is_divided || entry.is_divided);
            since += entry.gap.unwrap_or(f64::INFINITY);
            // A word such as "Free" may stand for an amount.
            let is_row = entry.is_shared()
                && (entry.is_clean && self.is_in_order || entry.cells.iter().any(is_value));
            let stands_in = |(at, phrase): &(usize, &Phrase)| {
                is_row
                    && is_amount(*at)
                    && !phrase.starts_small()
                    && !phrase.text.plain.starts_with('(')
            };
            let values: Vec<_> =
                entry.cells.iter().copied().filter(|it| is_value(it) || stands_in(it)).collect();
            if values.is_empty() {
                continue;
            }
            let above = |column: usize| held.iter().rfind(|it| it.0 == column).map(|it| it.1);
            let clashes = values.iter().any(|it| above(it.0).is_some())
                || held.iter().any(|it| is_amount(it.0)) && since > entry.line.size * OVERLAPPING;
            let order = |word: Option<&Word>| word.map(|it| it.order);
            let goes_on = |(column, phrase): &(usize, &Phrase)| {
                above(*column).is_some_and(|it| {
                    order(it.words.last()).map(|it| it + 1) == order(phrase.words.first())
                })
            };
            let is_same_cell = self.is_in_order
                && !is_clean
                && values.iter().any(goes_on)
                && values.iter().all(|it| goes_on(it) || above(it.0).is_none());
            // A row with only a date is not finished by one that has an earlier column filled.
            let is_left = values.iter().any(|it| held.iter().any(|other| it.0 < other.0))
                && is_clean
                && since > entry.line.size * OVERLAPPING;
            match anchors.last_mut() {
                Some(anchor) if !is_divided && (is_same_cell || !clashes && !is_left) => {
                    anchor.end = at + 1
                }
                _ => {
                    anchors.push(at..at + 1);
                    held.clear();
                }
            }
            held.extend(values);
            (is_clean, is_divided, since) = (false, false, 0.0);
        }
        anchors
    }

    /// For a table that has only words: the lines on which several cells have some.
    pub fn anchors_of_texts(&self) -> Vec<Range<usize>> {
        let overlaps = |at: usize| {
            self.entries
                .get(at)
                .is_some_and(|it| it.gap.is_some_and(|gap| gap < it.line.size * OVERLAPPING))
        };
        let all = self.within(0..self.entries.len());
        let shared = all.filter(|(at, it)| it.is_shared() || overlaps(*at) || overlaps(at + 1));
        let mut anchors: Vec<_> = shared.map(|(at, _)| at..at + 1).collect();
        let join = |anchors: &mut Vec<Range<usize>>,
                    goes_on: &dyn Fn(Range<usize>, &Entry<'_>) -> bool| {
            anchors.dedup_by(|next, anchor| {
                let between = anchor.end..next.start + 1;
                let is_open = !self.within(between.clone()).any(|(_, it)| it.is_divided);
                let is_one =
                    is_open && self.entries.get(next.start).is_some_and(|it| goes_on(between, it));
                anchor.end = if is_one { next.end } else { anchor.end };
                is_one
            });
        };
        let is_small =
            |entry: &Entry<'_>| entry.cells.first().is_some_and(|it| it.1.starts_small());
        let has_capitals = anchors
            .first()
            .and_then(|it| self.entries.get(it.start))
            .is_some_and(|it| !is_small(it));
        join(&mut anchors, &|between, entry| {
            // A spreadsheet may draw its wrapped cells last, and all the others row by row.
            let order = |cell: Option<&(usize, &Phrase)>| Some(cell?.1.words.first()?.order);
            let opens =
                |it: &Entry<'_>| it.is_shared() && it.cells.first().is_some_and(|it| it.0 == 0);
            let mut earlier = self.within(between.start.saturating_sub(2)..between.start);
            let is_next = opens(entry)
                && earlier.any(|(_, it)| {
                    opens(it)
                        && it
                            .cells
                            .iter()
                            .skip(1)
                            .any(|it| order(Some(it)) < order(entry.cells.first()))
                });
            let is_drawn_with = !is_next
                && self.is_in_order
                && !self.within(between.clone()).any(|(_, it)| it.is_clean);
            is_drawn_with
                || between.len() == 1 && overlaps(between.start)
                || has_capitals && entry.cells.iter().all(|it| it.1.starts_small())
        });
        // Cells that were drawn one after another have shown all their lines by now.
        if self.is_in_order && self.entries.iter().any(|it| !it.is_clean) {
            return anchors;
        }
        let dividers = self.entries.iter().filter(|it| it.is_divided).count();
        let is_ruled = dividers > 0 && dividers * 5 + 2 >= anchors.len() * 2;
        let pitch = self.pitch(&anchors, 0.6);
        join(&mut anchors, &|between, entry| {
            self.widest_gap(between).is_some_and(|gap| {
                is_ruled
                    || gap * WIDER < pitch
                        && gap < entry.line.size * 1.5
                        && entry.cells.len() < self.columns.len().max(3)
            })
        });
        anchors
    }

    /// None if a page ends among those lines.
    fn widest_gap(&self, lines: Range<usize>) -> Option<f64> {
        self.within(lines).try_fold(0.0, |most, (_, it)| Some(it.gap?.max(most)))
    }

    /// The gap between the last line of a row and the first of the next, as a quantile of those between anchors.
    pub fn pitch(&self, anchors: &[Range<usize>], share: f64) -> f64 {
        let gaps = anchors
            .array_windows()
            .filter_map(|[above, below]| self.widest_gap(above.end..below.start + 1));
        quantile(gaps, share).unwrap_or(f64::INFINITY)
    }
}

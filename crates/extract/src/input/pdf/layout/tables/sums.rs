//! The rows that add others up, and so are no records. A row that may be either is a record.

use super::super::values::{Kind, is_among};
use super::{Row, RowKind};
use crate::records::totals::Wording;

const CARRIED: [&str; 7] = [
    "carried forward",
    "brought forward",
    "balance forward",
    "carried over",
    "übertrag",
    "à reporter",
    "suma y sigue",
];
/// What comes between a subtotal and what is due.
const ADJUSTMENTS: &str = "vat tax taxes gst hst pst mwst ust umsatzsteuer mehrwertsteuer tva iva btw shipping \
    delivery postage versand versandkosten discount rabatt remise rounding tip paid pay due balance";
/// A total may be followed by taxes, discounts and what is due.
const MOST_SUMS: usize = 8;

/// What a table's records have in common.
struct Shape {
    /// The columns that nearly all of them fill.
    keys: Vec<usize>,
    /// For each column, whether their words begin in it.
    has_labels: Vec<bool>,
}

/// Each row comes with whether it is the first on its page.
pub(super) fn marked(rows: Vec<(Row, bool)>) -> Vec<Row> {
    let (mut rows, tops): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let shape = Shape::of(&rows);
    let is_record = |row: &Row| is_dated(row) || shape.fits(row) && wording(row) == Wording::Other;
    let after_records = rows.iter().rposition(is_record).map_or(0, |at| at + 1);
    let closing = after_records.max(rows.len().saturating_sub(MOST_SUMS));
    // Of each column: since the latest sum, and in all.
    let mut sums = vec![[0i64; 2]; shape.has_labels.len()];
    let mut is_closed = false;
    for (at, row) in rows.iter_mut().enumerate().filter(|(_, it)| it.kind != RowKind::Note) {
        let amounts: Vec<_> = row.cells.iter().map(|cell| amount(&cell.plain)).collect();
        let last = amounts.iter().zip(&sums).rev().find_map(|(it, sums)| Some(((*it)?, sums)));
        let adds_up = last.is_some_and(|(it, sums)| it != 0 && sums.contains(&it));
        let is_at_break = tops.get(at) == Some(&true) || tops.get(at + 1) != Some(&false);
        let (is_closing, is_aside) = (at >= closing, shape.is_aside(row));
        let is_total = match wording(row) {
            _ if row.cells.len() <= 2 || is_dated(row) => false,
            Wording::Other => is_closed && (is_aside || is_adjustment(row)),
            Wording::Alike => is_aside || adds_up && !shape.fits(row),
            _ if shape.fits(row) => adds_up,
            _ => adds_up || is_aside || is_closing || is_at_break || !is_final(label(row)),
        };
        if at > 0 && (is_total || is_at_break && is_carried(label(row))) {
            (row.kind, is_closed) = (RowKind::Sum, is_closing);
            sums.iter_mut().for_each(|[latest, _]| *latest = 0);
        } else {
            for (sums, amount) in sums.iter_mut().zip(amounts) {
                *sums = sums.map(|sum| sum.saturating_add(amount.unwrap_or(0)));
            }
        }
    }
    rows
}

/// Whether a total is that of the whole table, and not of a page.
pub(super) fn is_final(words: &str) -> bool {
    let small = words.to_lowercase();
    Wording::of(words) >= Wording::Qualified
        && !["page", "sub", "zwischen", "forward"].iter().any(|it| small.contains(it))
}

pub(super) fn is_carried(label: &str) -> bool {
    let label = label.to_lowercase();
    CARRIED.iter().any(|words| label.contains(words))
        || label.ends_with(" c/f")
        || label.ends_with(" b/f")
}

impl Shape {
    /// From the rows above the first that may be a total.
    fn of(rows: &[Row]) -> Self {
        let width = rows.first().map_or(0, |row| row.cells.len());
        let all = rows.iter().filter(|row| row.kind == RowKind::Record).enumerate();
        let records: Vec<_> = all
            .take_while(|(at, row)| *at == 0 || is_dated(row) || wording(row) < Wording::Qualified)
            .filter(|(at, row)| *at == 0 || is_dated(row) || wording(row) == Wording::Other)
            .map(|(_, row)| row)
            .collect();
        let is_key = |column: &usize| {
            records.iter().filter(|row| fills(row, *column)).count() * 10 >= records.len() * 9
        };
        let has_labels = |column| records.iter().any(|row| label_column(row) == Some(column));
        Self {
            keys: (0..width).filter(is_key).collect(),
            has_labels: (0..width).map(has_labels).collect(),
        }
    }

    /// A total has a label and an amount too, so those two say nothing.
    fn fits(&self, row: &Row) -> bool {
        self.keys.len() > 2 && self.keys.iter().all(|it| fills(row, *it)) && !self.is_aside(row)
    }

    /// Its label is where no record has one.
    fn is_aside(&self, row: &Row) -> bool {
        label_column(row).is_some_and(|at| self.has_labels.get(at) == Some(&false))
    }
}

fn fills(row: &Row, column: usize) -> bool {
    row.cells.get(column).is_some_and(|cell| !cell.is_empty())
}

fn label_column(row: &Row) -> Option<usize> {
    row.cells.iter().position(|cell| Kind::of(&cell.plain) == Kind::Words)
}

fn label(row: &Row) -> &str {
    label_column(row).and_then(|at| row.cells.get(at)).map_or("", |cell| &cell.plain)
}

fn wording(row: &Row) -> Wording {
    Wording::of(label(row))
}

/// A number before the label is a date such as 06.05, or the item's own.
fn is_dated(row: &Row) -> bool {
    let kinds = || row.cells.iter().map(|cell| Kind::of(&cell.plain));
    kinds().any(|it| it == Kind::Date)
        || kinds().take(label_column(row).unwrap_or(0)).any(Kind::is_value)
}

fn is_adjustment(row: &Row) -> bool {
    let label = label(row).to_lowercase();
    label.split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, ADJUSTMENTS))
}

/// In its smallest unit, which a column's amounts share.
fn amount(text: &str) -> Option<i64> {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let size: i64 = digits.parse().ok().filter(|_| Kind::of(text) == Kind::Number)?;
    Some(if text.contains(['-', '−', '(']) { -size } else { size })
}

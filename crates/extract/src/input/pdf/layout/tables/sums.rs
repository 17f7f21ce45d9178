//! The rows that add others up, and so are no records.

use super::super::text::Text;
use super::super::values::{Kind, is_among};
use super::{Row, RowKind};

const TOTALS: &str = "total totals subtotal sum summe zwischensumme gesamt gesamtbetrag gesamtsumme endsaldo \
    totale totaal subtotaal summa totalt";
/// What may stand before such a word, and after it.
const OPENINGS: &str = "sub sous grand page net gross invoice order account statement";
const AFTER_TOTAL: &str = "amount payable incl excl including excluding before after this page period month paid \
    gross netto brutto payments deposits withdrawals debits credits charges fees price cost value";
const CLOSINGS: [&str; 6] =
    ["closing balance", "ending balance", "new balance", "amount due", "balance due", "net amount"];
const CARRIED: [&str; 7] = [
    "carried forward",
    "brought forward",
    "balance forward",
    "carried over",
    "übertrag",
    "à reporter",
    "suma y sigue",
];
/// A total may be followed by taxes, discounts and what is due.
const MOST_SUMS: usize = 8;

/// Each row comes with whether it is the first on its page.
pub(super) fn marked(mut rows: Vec<(Row, bool)>) -> Vec<Row> {
    let tops: Vec<_> = rows.iter().map(|(_, is_top)| *is_top).chain([true]).collect();
    let records = rows.len().saturating_sub(MOST_SUMS).max(1);
    let is_sparse = |row: &Row| row.cells.len() > 2 && row.cells.iter().any(Text::is_empty);
    let last_record =
        rows.iter().rposition(|(row, _)| is_dated(row) || !is_sparse(row) && !is_total(row));
    let from = records.max(last_record.map_or(0, |at| at + 1));
    let first_sum =
        rows.iter().skip(from).position(|(row, _)| is_total(row) && row.cells.len() > 2);
    let end = first_sum.map_or(rows.len(), |at| from + at);
    for (at, (row, is_top)) in rows.iter_mut().enumerate().skip(1) {
        let is_at_break = *is_top || tops.get(at + 1) == Some(&true);
        let is_subtotal = is_total(row)
            && is_sparse(row)
            && !is_dated(row)
            && (is_at_break || !is_final(label(row)));
        if at >= end || is_subtotal || is_at_break && is_carried(row) {
            row.kind = RowKind::Sum;
        }
    }
    rows.into_iter().map(|(row, _)| row).collect()
}

/// Whether a total is that of the whole table, and not of a page.
pub(super) fn is_final(words: &str) -> bool {
    let small = words.to_lowercase();
    is_closing(words) && !["page", "sub", "zwischen", "forward"].iter().any(|it| small.contains(it))
}

fn is_closing(words: &str) -> bool {
    let words = words.to_lowercase();
    let mut all = words.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    let first = all.by_ref().find(|word| !is_among(word, OPENINGS));
    // A payee may be called Total Energies.
    let is_plain = |word: &str| {
        word.len() <= 3 || word.contains(char::is_numeric) || is_among(word, AFTER_TOTAL)
    };
    first.is_some_and(|it| is_among(it, TOTALS)) && all.take(2).all(is_plain)
        || CLOSINGS.iter().any(|it| words.starts_with(it))
}

fn label(row: &Row) -> &str {
    let mut texts = row.cells.iter().map(|cell| cell.plain.as_str());
    texts.find(|text| !text.is_empty() && Kind::of(text) == Kind::Words).unwrap_or_default()
}

fn is_total(row: &Row) -> bool {
    is_closing(label(row))
}

fn is_dated(row: &Row) -> bool {
    row.cells.iter().any(|cell| Kind::of(&cell.plain) == Kind::Date)
}

fn is_carried(row: &Row) -> bool {
    let label = label(row).to_lowercase();
    CARRIED.iter().any(|words| label.contains(words))
        || label.ends_with(" c/f")
        || label.ends_with(" b/f")
}

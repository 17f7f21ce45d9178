//! Which of a document's tables is its main one, and whether that has all its rows.

use std::cmp::Reverse;

use tabreel_error::WarningKind;
use tabreel_page::NodeId;

use super::lists::{self, List};
use super::outline::Outline;
use super::{MAX_LABELS, tables};
use crate::{Warning, grid, visible};

/// How many rows show what a table's columns hold.
const SAMPLE: usize = 8;
const TAXES: &str = "vat tax gst mwst ust steuer steuersatz tva iva btw";
const BESIDE_TAXES: &str = "rate code band type net gross amount total taxable base basis goods value excl incl \
    netto brutto betrag satz taux montant ht ttc eur gbp usd";

/// Its tables and lists, the likeliest to be its main one first.
pub(super) fn lists(outline: &Outline<'_>) -> Vec<List> {
    let mut all = lists::find(outline);
    all.retain(|list| list.table.is_some() || outline.page.tag(list.extent().first) == "li");
    // A heading that two tables share does not tell their rows apart.
    all.retain(|list| list.sections.array_windows().all(|[a, b]| a.1 != b.1));
    // An invoice's one item matters more than the labels and values above it, and than its taxes.
    let rank = |list: &List, names: Vec<String>| match list.records.len() > MAX_LABELS {
        true => (true, true),
        false => (!names.is_empty(), !names_taxes(&names)),
    };
    all.sort_by_cached_key(|list| Reverse(list.table.map(|it| rank(list, header(outline, it)))));
    all
}

/// Says so if other tables have the columns of the main one, since they may be the rest of it.
pub(super) fn unjoined(outline: &Outline<'_>, main: &List, all: &[List]) -> Option<Warning> {
    let own = Columns::of(outline, main)?;
    let is_joined = |list: &List| {
        list.table == main.table || main.sections.iter().any(|it| Some(it.0) == list.table)
    };
    let apart = all.iter().filter(|list| list.sections.is_empty() && !is_joined(list));
    let alike: Vec<_> = apart
        .filter(|list| Columns::of(outline, list).is_some_and(|it| it.are_like(&own)))
        .collect();
    let rows: usize = alike.iter().map(|list| list.records.len()).sum();
    let names: Vec<_> = alike.iter().take(5).map(|list| list.template.name()).collect();
    let message = format!(
        "The document has {rows} more {} with the same columns, which may belong to this table. Give {} as `ref` to get them.",
        if rows == 1 { "row" } else { "rows" },
        names.join(" or "),
    );
    (rows > 0).then(|| Warning::missing(WarningKind::MissingRows, message))
}

struct Columns {
    names: Vec<String>,
    /// For each, whether it holds dates or numbers.
    are_values: Vec<bool>,
}

impl Columns {
    fn of(outline: &Outline<'_>, list: &List) -> Option<Self> {
        let (page, names) = (outline.page, header(outline, list.table?));
        let mut leads = Vec::<isize>::new();
        for row in list.records.iter().take(SAMPLE) {
            let cells = grid::shown_cells(page, row.first);
            leads.resize(leads.len().max(cells.len()), 0);
            for (lead, cell) in leads.iter_mut().zip(cells) {
                let text = visible::text(page, cell);
                let count = |is: fn(char) -> bool| text.matches(is).count().cast_signed();
                *lead += count(char::is_numeric) * 4 - count(char::is_alphabetic);
            }
        }
        Some(Self { names, are_values: leads.into_iter().map(|lead| lead >= 0).collect() })
    }

    /// A part without a header lacks the columns that are empty in it.
    fn are_like(&self, other: &Self) -> bool {
        if !self.names.is_empty() && !other.names.is_empty() {
            return self.names == other.names;
        }
        let [own, theirs] = [self, other].map(|it| it.are_values.len());
        let [own_runs, their_runs] = [self, other].map(|it| {
            let mut runs = it.are_values.clone();
            runs.dedup();
            runs
        });
        let is_as_wide = own == theirs || own.min(theirs) > 2 && own.abs_diff(theirs) <= 2;
        let may_be_labels = own == 2 && self.names != other.names;
        is_as_wide && !may_be_labels && own_runs == their_runs
    }
}

fn header(outline: &Outline<'_>, table: NodeId) -> Vec<String> {
    tables::survey(outline, table).map(|(names, _)| names).unwrap_or_default()
}

fn names_taxes(header: &[String]) -> bool {
    let text = header.join(" ").to_lowercase();
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
    let is_among = |word: &str, list: &str| list.split(' ').any(|it| it == word);
    words.clone().any(|it| is_among(it, TAXES))
        && words.all(|it| is_among(it, TAXES) || is_among(it, BESIDE_TAXES))
}

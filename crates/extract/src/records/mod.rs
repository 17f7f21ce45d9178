//! The rows of a list.
//!
//! A *list* is a table, or a run of elements that one template made. A product's page is a list of one row.
//! [`choose`] picks one of a page's lists, and
//! gives its [`Template`], by which it is known on further pages. Each page's [`Rows`] go into a
//! [`Collection`], which leaves out what an earlier page had. Columns are only made at the end, from all records.

mod alignment;
mod collection;
mod columns;
mod documents;
mod lists;
mod naming;
mod outline;
mod parts;
mod repeats;
mod sorts;
mod tables;
mod tidying;
pub(crate) mod totals;

use std::hash::{BuildHasher, Hash};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_page::{NodeId, Page};

pub use crate::gaps::{Control, Pager, Turn};
pub use collection::{Collection, Finished};
pub use lists::Template;

use crate::blocks::zone;
use crate::declared::Declared;
use crate::product::Product;
use crate::scoring::Survey;
use crate::{Warning, gaps, visible};
use lists::List;
use outline::Outline;

/// How many other lists are named.
const MAX_OTHERS: usize = 8;
/// The same for a document, whose lists are all content.
const MAX_TABLES: usize = 50;
/// A table that has more rows is no block of labels and their values, and no summary.
const MAX_LABELS: usize = 12;
/// How many of a list's records name its columns in a summary.
const SAMPLE: usize = 30;

#[derive(Debug, Clone, Copy)]
pub enum Choice<'a> {
    Main,
    /// The `name` of a [`Summary`].
    Named(&'a str),
    /// The list in or around an element of a live page. These are its handle, and then its ancestors'.
    Around(&'a [u32]),
    Like(&'a Template),
}

pub struct Chosen {
    pub list: Option<(Template, Rows)>,
    pub others: Vec<Summary>,
    /// The page is a login or a check for robots.
    pub wall: Option<Warning>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// Give it as `ref` to get this list.
    #[serde(rename = "ref")]
    pub name: String,
    /// On this page.
    pub rows: usize,
    pub columns: Vec<String>,
    /// How its first row begins.
    pub first: String,
}

/// One page of a list.
#[derive(Default)]
pub struct Rows {
    records: Vec<Record>,
    /// A table's headings.
    header: Vec<String>,
    pub pager: Pager,
    pub warnings: Vec<Warning>,
}

struct Record {
    body: Body,
    /// A hash of all that it says.
    text: u64,
    /// A hash of its links and keys, if it has any.
    mark: Option<u64>,
}

enum Body {
    Cells(Vec<tables::Cell>),
    Parts(parts::Part),
}

impl Rows {
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Equal for two reads of the same rows.
    pub fn digest(&self) -> u64 {
        hash(self.records.iter().map(|record| (record.text, record.mark)).collect::<Vec<_>>())
    }

    /// Whether these are the same rows, though a time or a token in them may have changed.
    pub fn resemble(&self, other: &Self) -> bool {
        let pairs = self.records.iter().zip(&other.records);
        let same = pairs.filter(|(a, b)| a.text == b.text || a.mark.is_some() && a.mark == b.mark);
        self.len() == other.len() && same.count() * 5 >= self.len() * 4
    }

    /// Nothing tells one of them from another, nor so this page from the next.
    pub fn are_alike(&self) -> bool {
        self.records.array_windows().all(|[a, b]| (a.text, a.mark) == (b.text, b.mark))
    }
}

pub fn choose(page: &Page, choice: Choice<'_>) -> Chosen {
    let declared = Declared::of(page);
    let survey = Survey::new(page, &declared);
    let outline = Outline::of(page, &survey);
    let all = lists::find(&outline);
    let may_be_product = match choice {
        Choice::Main => true,
        Choice::Named(name) => name.trim() == Template::of_product().name(),
        Choice::Around(_) => false,
        Choice::Like(template) => *template == Template::of_product(),
    };
    let found = may_be_product.then(|| crate::read::product_of(page, &declared, &survey)).flatten();
    let gives_way = matches!(choice, Choice::Main)
        && found.as_ref().is_some_and(|it| !it.is_declared)
        && all.first().is_some_and(|list| is_substantial(&outline, list));
    let found = found.map(|it| it.product);
    let (product, other_product) = if gives_way { (None, found) } else { (found, None) };
    let chosen = match choice {
        _ if product.is_some() => None,
        Choice::Like(_) if may_be_product => None,
        Choice::Main => all.first().filter(|list| !list.is_furniture).cloned(),
        Choice::Named(name) => all.iter().find(|list| list.template.name() == name.trim()).cloned(),
        Choice::Around(handles) => around(page, &all, handles).cloned(),
        Choice::Like(template) => lists::find_again(&outline, &all, template),
    };
    let is_other =
        |list: &&List| chosen.as_ref().is_none_or(|it| !it.overlaps(page, list) && !list.is_bare());
    let mut others: Vec<&List> = Vec::new();
    for list in all.iter().filter(is_other).take(MAX_OTHERS * 8) {
        if others.len() < MAX_OTHERS && others.iter().all(|it| !it.overlaps(page, list)) {
            others.push(list);
        }
    }
    let is_slight = product.is_none() && chosen.as_ref().is_none_or(|list| list.is_slight());
    let wall = is_slight.then(|| crate::read::wall(page, &survey)).flatten();
    let summaries = match choice {
        Choice::Like(_) => Vec::new(),
        _ => {
            let lists = others.iter().map(|list| summary(&outline, list));
            other_product.iter().map(summary_of_product).chain(lists).collect()
        }
    };
    let list = chosen.map(|list| {
        let is_rival = |other: &&&List| other.is_rival_of(&list);
        let rivals: Vec<_> = others.iter().filter(is_rival).map(|it| it.extent()).collect();
        let mut rows = rows(&outline, &list, usize::MAX);
        let (pager, lacks) = gaps::check_list(page, &survey, list.extent(), &rivals);
        rows.warnings.extend(lacks);
        (list.template, Rows { pager, ..rows })
    });
    let list = list.or_else(|| Some((Template::of_product(), row_of(&product?))));
    Chosen { list, others: summaries, wall }
}

/// As [`choose`], for a PDF, a Word document or a book, which has no pager and no wall. `missing` is what its read warned of.
pub fn choose_in_document(page: &Page, choice: Choice<'_>, mut missing: Vec<Warning>) -> Chosen {
    let survey = Survey::of(page);
    let outline = Outline::of(page, &survey);
    let all = documents::lists(&outline);
    let chosen = match choice {
        Choice::Main => all.first().cloned(),
        Choice::Named(name) => all.iter().find(|list| list.template.name() == name.trim()).cloned(),
        Choice::Around(_) => None,
        Choice::Like(template) => lists::find_again(&outline, &all, template),
    };
    let is_other = |list: &&List| chosen.as_ref().is_none_or(|it| it.template != list.template);
    let others =
        all.iter().filter(is_other).take(MAX_TABLES).map(|list| summary(&outline, list)).collect();
    let with_rows = |list: List| {
        if matches!(choice, Choice::Main) {
            missing.extend(documents::unjoined(&outline, &list, &all));
        }
        let rows = Rows { warnings: missing, ..rows(&outline, &list, usize::MAX) };
        (list.template, rows)
    };
    Chosen { list: chosen.map(with_rows), others, wall: None }
}

/// Whether a list is more than a product's details, its reviews or the few products beside it.
fn is_substantial(outline: &Outline<'_>, list: &List) -> bool {
    let aside = zone::RELATED | zone::REVIEWS | zone::COMMENTS | zone::ASIDE;
    let least = match list.table.and_then(|table| tables::survey(outline, table)) {
        Some((header, _)) if header.is_empty() => MAX_LABELS + 1,
        Some(_) => 3,
        None if list.is_slight() || list.is_bare() => usize::MAX,
        None => 6,
    };
    !list.is_furniture
        && list.records.len() >= least
        && outline.survey.cut.zones_at(outline.page, list.extent().first) & aside == 0
}

fn summary_of_product(product: &Product) -> Summary {
    Summary {
        name: Template::of_product().name(),
        rows: 1,
        columns: product.fields().map(|(name, _)| name.to_owned()).collect(),
        first: tabreel_page::excerpt(product.name.as_deref().unwrap_or_default(), 60),
    }
}

fn row_of(product: &Product) -> Rows {
    let (header, values): (Vec<_>, Vec<_>) =
        product.fields().map(|(name, value)| (name.to_owned(), value)).unzip();
    let text = hash(&values);
    let cells = values.into_iter().enumerate().map(|(at, value)| tables::Cell::text(at, value));
    let record = Record { body: Body::Cells(cells.collect()), text, mark: None };
    Rows { records: vec![record], header, ..Rows::default() }
}

/// Whether a page that lacks a list says that it is empty.
pub fn says_empty(page: &Page) -> bool {
    const EMPTY: &str = "no results|no more|no items|no records|no entries|no matching|no products|no data|nothing found|nothing to show|nothing here|0 results|keine ergebnisse|keine einträge|aucun résultat|sin resultados";
    visible::texts(page, page.root()).filter(|(_, text)| text.len() < 120).any(|(_, text)| {
        let text = text.to_lowercase();
        EMPTY.split('|').any(|words| tabreel_locate::has_phrase(&text, words))
    })
}

/// The best list that has the element, or that lies in it. Failing both, the same for its parent.
fn around<'a>(page: &Page, all: &'a [List], handles: &[u32]) -> Option<&'a List> {
    let node_of = |handle: &u32| {
        let handle = handle.to_string();
        page.descendants(page.root()).find(|&node| page.mark(node, ":id") == Some(&handle))
    };
    let start = handles.iter().find_map(node_of)?;
    let within = |node: NodeId| {
        let has_it = |list: &&List| list.extent().holds(page, node);
        let is_in_it = |list: &&List| page.contains(node, list.extent().first);
        all.iter().find(|list| has_it(list) || is_in_it(list))
    };
    std::iter::once(start).chain(page.ancestors(start).take(4)).find_map(within)
}

fn rows(outline: &Outline<'_>, list: &List, most: usize) -> Rows {
    match list.table {
        Some(_) if !list.sections.is_empty() => tables::read_sections(outline, &list.sections),
        Some(table) => tables::read(outline, table),
        None => parts::read(outline, list, most),
    }
}

fn summary(outline: &Outline<'_>, list: &List) -> Summary {
    let mut collection = Collection::default();
    collection.add(rows(outline, list, SAMPLE));
    let first = visible::texts(outline.page, list.extent().first).take(4).map(|(_, text)| text);
    let first = visible::one_line(&first.collect::<Vec<_>>().join(" "));
    Summary {
        name: list.template.name(),
        rows: list.records.len(),
        columns: collection.finish(&[]).columns.into_iter().take(12).collect(),
        first: tabreel_page::excerpt(&first, 60),
    }
}

/// For use within one process.
fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

//! The records of a table, whose headers name its columns.

use foldhash::HashSet;
use tabreel_page::{NodeId, Page};

use super::columns::{Column, Holds};
use super::outline::{Outline, is_icon, mark};
use super::totals::Wording;
use super::{Body, Record, Rows, hash, naming};
use crate::markdown::{self, GridCell, GridRow, address, data_table};
use crate::{grid, visible};

/// Where the heading of a group of rows goes, and what a row unfolds into.
const GROUP: usize = usize::MAX - 1;
const DETAILS: usize = usize::MAX;

pub(super) struct Cell {
    pub column: usize,
    holds: Holds,
    value: Box<str>,
}

impl Cell {
    pub fn text(column: usize, value: String) -> Self {
        Self { column, holds: Holds::Text, value: value.into() }
    }
}

/// The headings and the rows of a table that holds records.
pub(super) fn survey(outline: &Outline<'_>, table: NodeId) -> Option<(Vec<String>, Vec<NodeId>)> {
    let page = outline.page;
    if grid::body_table(page, table).is_some() {
        return None;
    }
    let mut rows = grid::parts(page, table).rows;
    rows.retain(|&row| {
        outline.shape(row) != 0 && outline.amount(row).texts + outline.amount(row).pictures > 0
    });
    let own = rows.iter().take_while(|&&row| grid::is_header_row(page, row)).count();
    let above =
        grid::header_table(page, table).and_then(|it| grid::parts(page, it).rows.first().copied());
    let header = rows.first().copied().filter(|_| own > 0).or(above);
    let cells = header.map(|row| grid::shown_cells(page, row)).unwrap_or_default();
    let headings: Vec<_> = cells.iter().map(|&cell| heading(&visible::text(page, cell))).collect();
    rows.drain(..own);
    let width = |row: &NodeId| grid::shown_cells(page, *row).len();
    // Without a header, rows of several kinds are the parts of longer records.
    let usual = rows.first().map_or(0, width);
    let is_even =
        usual > 1 && rows.iter().filter(|row| width(row) == usual).count() * 10 >= rows.len() * 8;
    // Cells that each hold several fields are better aligned by their markup.
    let is_even = is_even && outline.amount(table).texts as usize * 2 <= rows.len() * usual * 3;
    let is_data = headings.len() >= 3 && page.find(table, "h1").is_none()
        || (header.is_some() || is_even) && data_table::is_data(page, table);
    while rows
        .pop_if(|row| is_foot(page, *row) || width(row) == 1 && headings.len().max(usual) > 1)
        .is_some()
    {}
    is_data.then_some((headings, rows))
}

/// Tables with the same headings, each with the heading that it stands under.
pub(super) fn read_sections(outline: &Outline<'_>, sections: &[(NodeId, String)]) -> Rows {
    let mut all = Rows::default();
    for (table, heading) in sections {
        let Rows { mut records, header, .. } = read(outline, *table);
        for record in &mut records {
            if let Body::Cells(cells) = &mut record.body {
                cells.insert(
                    0,
                    Cell { column: GROUP, holds: Holds::Text, value: heading.as_str().into() },
                );
            }
        }
        all.header = header;
        all.records.append(&mut records);
    }
    all
}

pub(super) fn read(outline: &Outline<'_>, table: NodeId) -> Rows {
    let page = outline.page;
    let mut rows = markdown::cells(page, table);
    rows.retain(|row| !is_foot(page, row.node));
    // All of a PDF's totals are in footers already.
    let may_have_sums = page.mark(table, ":footed").is_none();
    while rows.pop_if(|row| may_have_sums && is_sum(row)).is_some() {}
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let is_spanning = |row: &GridRow| {
        let mut filled = row.cells.iter().filter(|cell| !cell.text.is_empty());
        let only = filled.next().filter(|_| filled.next().is_none());
        let span =
            only.map_or(0, |only| row.cells.iter().filter(|it| it.node == only.node).count());
        width > 1 && (span > 1 && span + 1 >= width || row.cells.len() == 1 && width > 2)
    };
    let is_blank = |row: &GridRow| row.cells.iter().all(|cell| cell.text.is_empty());
    let mut above = rows.iter().take_while(|row| row.is_header || is_blank(row)).count();
    if above == 0
        && matches!(&rows[..], [first, second, ..] if is_bold(page, first) && !is_bold(page, second))
    {
        above = 1;
    }
    // The heading of a first group is no header.
    above -= usize::from(above > 1 && is_spanning(&rows[above - 1]));
    let (head, body) = rows.split_at(above);
    let header: Vec<String> = (0..width).map(|column| name(page, head, body, column)).collect();

    let has_groups = body.first().is_some_and(is_spanning);
    let says = |row: &GridRow| row.cells.iter().map(|cell| cell.text.as_str()).collect::<String>();
    let repeated: Vec<_> = head.iter().map(says).collect();
    let (mut records, mut group) = (Vec::<(NodeId, Vec<Cell>)>::new(), None::<String>);
    for (at, row) in body.iter().enumerate() {
        let text = |column, value: String| Cell { column, holds: Holds::Text, value: value.into() };
        if is_spanning(row) {
            let is_pager = at + 1 == body.len() && !body.iter().take(at).any(is_spanning);
            match records.last_mut() {
                _ if has_groups => group = Some(says(row)),
                Some((_, cells)) if !is_pager => cells.push(text(DETAILS, says(row))),
                _ => {}
            }
        } else if !(row.is_header && repeated.contains(&says(row))) {
            let mut cells: Vec<_> = row
                .cells
                .iter()
                .enumerate()
                .flat_map(|(column, cell)| {
                    let is_spanned = column > 0 && row.cells[column - 1].node == cell.node;
                    if is_spanned { Vec::new() } else { values(outline, column, cell) }
                })
                .collect();
            if !cells.is_empty() {
                cells.extend(group.clone().map(|group| text(GROUP, group)));
                records.push((row.node, cells));
            }
        }
    }
    let record = |(node, cells): (NodeId, Vec<Cell>)| {
        let of = |holds| cells.iter().filter(move |it| it.holds == holds && it.column != GROUP);
        let text = hash(of(Holds::Text).map(|cell| (cell.column, &cell.value)).collect::<Vec<_>>());
        Record { text, mark: mark(page, node, node), body: Body::Cells(cells) }
    };
    Rows { records: records.into_iter().map(record).collect(), header, ..Rows::default() }
}

/// A column for each heading that has a name or a value, and one for its links and its pictures.
pub(super) fn columns<'a>(
    header: &[String],
    rows: impl Iterator<Item = &'a [Cell]>,
) -> Vec<Column> {
    let mut columns = std::collections::BTreeMap::<(usize, Holds), Column>::new();
    let new = |column: usize, holds: Holds| {
        let name = match (column, header.get(column).filter(|name| !name.is_empty())) {
            (GROUP, _) => "group".to_owned(),
            (DETAILS, _) => "details".to_owned(),
            (_, Some(name)) => name.clone(),
            _ if holds == Holds::Text => format!("column {}", column + 1),
            _ => String::new(),
        };
        let name = format!("{name} {}", holds.word()).trim().to_owned();
        Column { name: Some(name), holds, ..Column::default() }
    };
    for (column, _) in header.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        columns.insert((column, Holds::Text), new(column, Holds::Text));
    }
    for (row, cells) in rows.enumerate() {
        for Cell { column, holds, value } in cells {
            columns
                .entry((*column, *holds))
                .or_insert_with(|| new(*column, *holds))
                .add(row, value);
        }
    }
    columns.into_values().collect()
}

fn values(outline: &Outline<'_>, column: usize, cell: &GridCell) -> Vec<Cell> {
    let (page, base) = (outline.page, outline.base.as_ref());
    let text = cell.text.trim();
    let mut found: Vec<_> =
        (!text.is_empty()).then(|| (Holds::Text, text.to_owned())).into_iter().collect();
    let mut seen = HashSet::default();
    for node in cell.node.into_iter().flat_map(|cell| visible::nodes(page, cell)) {
        let (holds, address) = match page.tag(node) {
            "a" => (Holds::Link, page.attr(node, "href")),
            "img" if !is_icon(page, node) => (Holds::Picture, address::image_source(page, node)),
            _ => continue,
        };
        let address = address.and_then(|address| address::resolved(address, base));
        found.extend(address.filter(|it| seen.insert(it.clone())).map(|address| (holds, address)));
    }
    found.into_iter().map(|(holds, value)| Cell { column, holds, value: value.into() }).collect()
}

/// From the headers above it, or else from the markup of its cells.
fn name(page: &Page, head: &[GridRow], body: &[GridRow], column: usize) -> String {
    let is_title = |row: &&GridRow| {
        head.len() > 1
            && row.cells.len() > 2
            && row.cells.iter().all(|it| it.node == row.cells[0].node)
    };
    let mut words: Vec<_> = head
        .iter()
        .filter(|row| !is_title(row))
        .filter_map(|row| {
            let node = row.cells.get(column)?.node;
            let own = row.cells.iter().find(|cell| cell.node == node)?;
            // What a filter under a heading holds is no part of its name.
            let is_filter = node.is_some_and(|it| {
                !visible::has_text(page, it)
                    && page.subtree(it).any(|part| tabreel_page::tags::is_field(page.tag(part)))
            });
            Some(heading(&own.text)).filter(|text| !text.is_empty() && !is_filter)
        })
        .collect();
    words.dedup();
    let marked = || {
        let cell = body
            .iter()
            .find_map(|row| row.cells.get(column).filter(|it| !it.text.is_empty())?.node)?;
        page.attr(cell, "data-label").map(str::to_owned).or_else(|| naming::of_markup(page, cell))
    };
    if head.is_empty() { marked().unwrap_or_default() } else { words.join(" ") }
}

/// Without the signs that say how a column is sorted, or that sort it.
fn heading(text: &str) -> String {
    let is_sign = |c: char| {
        c.is_whitespace() || "↑↓↕⇅⇵▲▼▴▾△▽⬆⬇⏶⏷⌃⌄=".contains(c) || markdown::is_invisible(c)
    };
    visible::one_line(text.trim_matches(is_sign))
}

fn is_foot(page: &Page, row: NodeId) -> bool {
    page.parent(row).is_some_and(|up| page.tag(up) == "tfoot")
}

fn is_sum(row: &GridRow) -> bool {
    let first = row.cells.iter().map(|cell| cell.text.trim()).find(|text| !text.is_empty());
    first.is_some_and(|text| Wording::of(text) == Wording::Bare)
        && row.cells.iter().any(|cell| cell.text.is_empty())
}

fn is_bold(page: &Page, row: &GridRow) -> bool {
    let is_bold =
        |text| page.ancestors(text).take(3).any(|up| matches!(page.tag(up), "b" | "strong"));
    visible::is_named(page, row.node, &["head"])
        || visible::texts(page, row.node).all(|(text, _)| is_bold(text))
}

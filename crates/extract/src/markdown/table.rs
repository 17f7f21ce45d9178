//! Data tables as grids. Tables that only lay a page out are read as the blocks they hold.

use tabreel_page::{NodeId, Page, tags};

use super::inline::Place;
use super::{Format, Walker};
use crate::{grid, visible};

/// The bytes that each cell earns for padding and repeats, which keeps them linear in the page's size.
const SPARE_BYTES: usize = 128;
/// Shorter rows are padded this far across. Markdown does not need it.
const MAX_PADDED_COLUMNS: usize = 64;
const MAX_LEVEL: usize = 16;

/// One row as it is seen. With pinned columns, several elements make it up.
struct Row {
    node: NodeId,
    cells: Vec<NodeId>,
    is_header: bool,
}

/// A row's cells, each in its column.
pub(crate) struct GridRow {
    pub node: NodeId,
    pub is_header: bool,
    pub cells: Vec<GridCell>,
}

/// A column that a cell further left spans has that cell's node, and no text.
#[derive(Clone, Default)]
pub(crate) struct GridCell {
    pub node: Option<NodeId>,
    pub text: String,
}

impl Walker<'_> {
    pub(super) fn table(&mut self, table: NodeId) {
        let page = self.page;
        if grid::body_table(page, table).is_some_and(|body| !self.is_left_out(body)) {
            return;
        }
        let grid::Parts { rows, others } = grid::parts(page, table);
        let is_shown = |node: &NodeId| !grid::is_hidden_in(page, table, *node);
        others.into_iter().filter(is_shown).for_each(|other| self.node(other));
        self.end_block();
        let (rows, header) = self.shown_rows(table, rows);
        let grid = lines(page, self.grid(&rows, header), selects_rows(page, &rows));
        let first_cells = rows.first().map_or(&[][..], |row| &row.cells);
        let labels_rows = first_cells.first().is_some_and(|&cell| grid::is_header(page, cell))
            && first_cells.last().is_some_and(|&cell| !grid::is_header(page, cell))
            && rows.first().is_some_and(|row| !row.is_header);
        let lacks_header =
            page.tag(table) != "table" && rows.first().is_some_and(|row| !row.is_header);
        let text = match self.format {
            Format::Text => grid.iter().map(|row| row.join("\t")).collect::<Vec<_>>().join("\n"),
            Format::Markdown => pipes(&grid, !labels_rows && !lacks_header),
        };
        self.layout.block(&text);
    }

    pub(super) fn cells(&mut self, table: NodeId) -> Vec<GridRow> {
        let (rows, header) = self.shown_rows(table, grid::parts(self.page, table).rows);
        self.grid(&rows, header)
    }

    /// With the table that holds its headers, if that is another.
    fn shown_rows(&self, table: NodeId, mut own: Vec<NodeId>) -> (Vec<Row>, Option<NodeId>) {
        let page = self.page;
        own.retain(|row| !grid::is_hidden_in(page, table, *row) && !self.is_left_out(*row));
        let has_own_header = own.iter().find(|&&row| visible::has_text(page, row));
        let has_own_header = has_own_header.is_some_and(|&row| grid::is_header_row(page, row));
        let header = grid::header_table(page, table).filter(|_| !has_own_header);
        let above = header.map(|header| grid::parts(page, header).rows).unwrap_or_default();
        let rows = rows(page, above.into_iter().chain(own));
        (if page.tag(table) == "table" { rows } else { join_by_index(page, rows) }, header)
    }

    /// A cell that spans rows is in each of them.
    fn grid(&mut self, rows: &[Row], header: Option<NodeId>) -> Vec<GridRow> {
        let page = self.page;
        let (columns, selects) = (numbered_columns(page, rows), selects_rows(page, rows));
        let mut spare = rows.iter().map(|row| row.cells.len()).sum::<usize>() * SPARE_BYTES;
        let mut spend = |bytes: usize| spare.checked_sub(bytes).map(|rest| spare = rest).is_some();
        // For each column, a cell from above, and the row at which it ends.
        let mut above: Vec<(usize, GridCell)> = Vec::new();
        let mut grid = Vec::new();
        for (at, row) in rows.iter().enumerate() {
            let mut cells: Vec<GridCell> = Vec::new();
            let is_wordless =
                at > 0 && !row.cells.iter().any(|&cell| visible::has_text(page, cell));
            for (position, &cell) in row.cells.iter().enumerate() {
                while let Some((_, over)) = above.get(cells.len()).filter(|(end, _)| *end > at)
                    && spend(1)
                {
                    let is_paid = spend(over.text.len());
                    cells.push(if is_paid { over.clone() } else { GridCell::default() });
                }
                let index = grid::number(page, cell, "aria-colindex");
                if let Some(column) = index.and_then(|index| columns.binary_search(&index).ok())
                    && spend(column.saturating_sub(cells.len()))
                {
                    cells.resize(column.max(cells.len()), GridCell::default());
                }
                // The selection may have taken the rows without the table of their headers.
                let skip = self.skip;
                if header.is_some_and(|header| page.contains(header, cell)) {
                    self.skip = &|_| false;
                }
                // The arrows and funnels beside a column's name are controls, and so is a row of filters.
                let has_controls = (row.is_header && visible::has_text(page, cell))
                    || (is_wordless && has_control(page, cell));
                let text = self.cell(cell, has_controls, selects && position == 0);
                self.skip = skip;

                let (start, down) = (cells.len(), grid::number(page, cell, "rowspan").unwrap_or(1));
                let across = grid::number(page, cell, "colspan").unwrap_or(1);
                let across =
                    if columns.is_empty() && across > 1 && spend(across) { across } else { 1 };
                cells.push(GridCell { node: Some(cell), text });
                cells.resize(start + across, GridCell { node: Some(cell), text: String::new() });
                if down != 1 {
                    above.resize(above.len().max(cells.len()), (0, GridCell::default()));
                    for (slot, cell) in above.iter_mut().zip(&cells).skip(start) {
                        *slot = (if down == 0 { usize::MAX } else { at + down }, cell.clone());
                    }
                }
            }
            let has_text = cells.iter().any(|cell| !cell.text.is_empty());
            while let Some((end, over)) = above.get(cells.len()).filter(|_| has_text && spend(1)) {
                let is_over = *end > at && spend(over.text.len());
                cells.push(if is_over { over.clone() } else { GridCell::default() });
            }
            grid.push(GridRow { node: row.node, is_header: row.is_header, cells });
        }
        grid
    }

    fn cell(&mut self, cell: NodeId, has_controls: bool, selects: bool) -> String {
        if self.page.as_text(cell).is_some() {
            self.place = Place::Cell;
            self.node(cell);
            return self.flat(cell, Place::Cell);
        }
        let has_icons = !(selects || has_controls);
        self.cell = Some(super::cell::Cell::new(cell, has_icons, !selects));
        self.place = Place::Cell;
        self.icon(cell);
        let text = self.flat(cell, Place::Cell);
        self.cell = None;
        text
    }
}

/// The texts of the rows that have any, each indented by its level in a tree.
fn lines(page: &Page, rows: Vec<GridRow>, selects: bool) -> Vec<Vec<String>> {
    let line = |row: GridRow| {
        let mut cells: Vec<_> = row.cells.into_iter().map(|cell| cell.text).collect();
        let level = grid::number(page, row.node, "aria-level").unwrap_or(1);
        let first = cells.iter_mut().find(|cell| !cell.is_empty())?;
        first.insert_str(0, &"— ".repeat(level.clamp(1, MAX_LEVEL) - 1));
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Some(cells)
    };
    let mut lines: Vec<_> = rows.into_iter().filter_map(line).collect();
    if selects && lines.iter().all(|cells| cells.first().is_some_and(String::is_empty)) {
        lines.iter_mut().for_each(|cells| drop(cells.remove(0)));
    }
    lines
}

fn has_control(page: &Page, cell: NodeId) -> bool {
    page.subtree(cell).any(|node| {
        page.tag(node) == "button"
            || page.attr(node, "role") == Some("button")
            || tags::is_field(page.tag(node))
    })
}

fn rows(page: &Page, nodes: impl Iterator<Item = NodeId>) -> Vec<Row> {
    let mut may_be_header = true;
    let row = |node| {
        let is_header =
            (may_be_header || page.tag(node) != "tr") && grid::is_header_row(page, node);
        may_be_header &= is_header || !visible::has_text(page, node);
        Row { node, cells: grid::shown_cells(page, node), is_header }
    };
    nodes.map(row).filter(|row| !row.cells.is_empty()).collect()
}

/// A grid may draw its rows in any order, and the pinned part of each in a container of its own.
fn join_by_index(page: &Page, mut rows: Vec<Row>) -> Vec<Row> {
    let index = |row: &Row| grid::number(page, row.node, "aria-rowindex");
    if rows.iter().any(|row| !row.is_header && index(row).is_none()) {
        return rows;
    }
    rows.sort_by_key(|row| (!row.is_header, index(row)));
    rows.dedup_by(|later, row| {
        let is_same = (later.is_header, index(later)) == (row.is_header, index(row))
            && page.parent(later.node) != page.parent(row.node);
        if is_same {
            row.cells.append(&mut later.cells);
        }
        is_same
    });
    let column = |cell: &NodeId| grid::number(page, *cell, "aria-colindex");
    for row in rows.iter_mut().filter(|row| row.cells.iter().all(|cell| column(cell).is_some())) {
        row.cells.sort_by_key(column);
        row.cells.dedup_by_key(|cell| column(cell));
    }
    rows
}

/// The indexes of the columns in order, if every cell has one.
fn numbered_columns(page: &Page, rows: &[Row]) -> Vec<usize> {
    let cells = rows.iter().flat_map(|row| &row.cells);
    let columns: Option<Vec<_>> =
        cells.map(|&cell| grid::number(page, cell, "aria-colindex")).collect();
    let mut columns = columns.unwrap_or_default();
    columns.sort_unstable();
    columns.dedup();
    columns
}

/// Whether the ticks in the first column only choose rows to act on: no word heads them, or a tick does.
fn selects_rows(page: &Page, rows: &[Row]) -> bool {
    let has_tick = |row: &Row| {
        let mut first = row.cells.iter().take(1).flat_map(|&cell| page.subtree(cell).take(24));
        first.any(|node| crate::fields::is_tick(page, node))
    };
    let Some(header) = rows.first().filter(|row| row.is_header) else { return false };
    let is_bare = header.cells.first().is_some_and(|&cell| !visible::has_text(page, cell));
    has_tick(header) || (is_bare && rows.iter().take(4).any(has_tick))
}

/// Markdown demands a header, so a table whose first row is not one gets an empty one.
fn pipes(grid: &[Vec<String>], has_header: bool) -> String {
    let Some(width) = grid.iter().map(Vec::len).max() else { return String::new() };
    let mut out = String::new();
    let mut row = |cells: &[String], width: usize| {
        out.push_str(if out.is_empty() { "|" } else { "\n|" });
        for at in 0..width.max(cells.len()) {
            out.extend([" ", cells.get(at).map_or("", String::as_str), " |"]);
        }
    };
    let mut rows = grid.iter();
    row(if has_header { rows.next().map_or(&[], Vec::as_slice) } else { &[] }, width);
    row(&vec!["---".to_owned(); width], width);
    rows.for_each(|cells| row(cells, width.min(cells.len() + MAX_PADDED_COLUMNS)));
    out
}

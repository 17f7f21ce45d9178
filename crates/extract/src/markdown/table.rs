//! Data tables as grids. Tables that only lay a page out are read as the blocks they hold.

use tabreel_page::NodeId;

use super::inline::Place;
use super::{Format, Walker};
use crate::kind::Kind;

/// Spans are followed this far across, which keeps the padding linear in the page's size.
const MAX_SPANNED_COLUMNS: usize = 64;

impl Walker<'_> {
    pub(super) fn table(&mut self, table: NodeId) {
        let page = self.page;
        let mut rows = Vec::new();
        for part in
            page.child_elements(table).filter(|&part| !self.is_left_out(part)).collect::<Vec<_>>()
        {
            match page.tag(part) {
                "tr" => rows.push(part),
                "thead" | "tbody" | "tfoot" => rows.extend(page.child_elements(part)),
                _ => self.node(part),
            }
        }
        self.end_block();
        rows.retain(|&row| !self.is_left_out(row));
        // For each column, the row at which a cell from above stops covering it.
        let mut covered = [0; MAX_SPANNED_COLUMNS];
        let mut grid: Vec<Vec<String>> = Vec::new();
        for (at, &row) in rows.iter().enumerate() {
            let mut cells = Vec::new();
            for cell in page
                .child_elements(row)
                .filter(|&cell| Kind::of(page, cell) == Kind::Cell && !page.is_hidden(cell))
            {
                while covered.get(cells.len()).is_some_and(|&until| until > at) {
                    cells.push(String::new());
                }
                let span = |name| {
                    page.attr(cell, name)
                        .and_then(|span| span.trim().parse::<u16>().ok())
                        .map_or(1, usize::from)
                };
                let (start, down) = (cells.len(), span("rowspan"));
                cells.push(self.flat(cell, Place::Cell));
                cells.resize(
                    cells.len().max((start + span("colspan")).min(MAX_SPANNED_COLUMNS)),
                    String::new(),
                );
                for until in covered.iter_mut().take(cells.len()).skip(start) {
                    *until = if down == 0 { usize::MAX } else { at + down };
                }
            }
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            grid.extend(Some(cells).filter(|cells| !cells.is_empty()));
        }
        let first_cells = || rows.first().into_iter().flat_map(|&row| page.child_elements(row));
        let labels_rows = first_cells().next().is_some_and(|cell| page.tag(cell) == "th")
            && first_cells().last().is_some_and(|cell| page.tag(cell) == "td");
        let text = match self.format {
            Format::Text => grid.iter().map(|row| row.join("\t")).collect::<Vec<_>>().join("\n"),
            Format::Markdown => pipes(&grid, !labels_rows),
        };
        self.layout.block(&text);
    }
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
    rows.for_each(|cells| row(cells, width.min(MAX_SPANNED_COLUMNS)));
    out
}

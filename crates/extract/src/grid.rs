//! The rows and cells of a table, whether it is made of table elements or of ARIA roles.

use tabreel_page::{NodeId, Page};

use crate::kind::Kind;
use crate::visible;

/// How many nodes may stand between a table of headers and the table of rows under it.
const MAX_NODES_BETWEEN: usize = 600;

/// The rows of a table, and whatever else it holds, such as a caption.
#[derive(Default)]
pub(crate) struct Parts {
    pub rows: Vec<NodeId>,
    pub others: Vec<NodeId>,
}

/// Hidden rows are among them.
pub(crate) fn parts(page: &Page, table: NodeId) -> Parts {
    let mut parts = Parts::default();
    gather(page, table, Kind::Row, &mut |node, is_row| {
        if is_row { parts.rows.push(node) } else { parts.others.push(node) }
    });
    parts
}

/// Hidden cells are among them, and so is text in the row that no cell holds.
pub(crate) fn cells(page: &Page, row: NodeId) -> Vec<NodeId> {
    let mut cells = Vec::new();
    gather(page, row, Kind::Cell, &mut |node, is_cell| {
        cells.extend((is_cell || visible::has_text(page, node)).then_some(node))
    });
    cells
}

pub(crate) fn shown_cells(page: &Page, row: NodeId) -> Vec<NodeId> {
    let mut cells = cells(page, row);
    cells.retain(|&cell| !is_hidden_in(page, row, cell));
    cells
}

/// Whether a node is hidden, or a wrapper between it and `holder` is.
pub(crate) fn is_hidden_in(page: &Page, holder: NodeId, node: NodeId) -> bool {
    page.is_hidden(node)
        || page.ancestors(node).take_while(|&up| up > holder).any(|up| page.is_hidden(up))
}

/// Gives the outermost nodes of a kind, and the largest subtrees that have none.
fn gather(page: &Page, root: NodeId, kind: Kind, take: &mut dyn FnMut(NodeId, bool)) {
    let find =
        |from: NodeId| page.range(from, page.last(root)).find(|&node| Kind::of(page, node) == kind);
    let mut next = page.children(root).next();
    let mut wanted = next.and_then(find);
    while let Some(node) = next.filter(|&node| page.contains(root, node)) {
        if wanted.is_some_and(|wanted| wanted < node) {
            wanted = find(node);
        }
        if wanted.is_some_and(|wanted| wanted != node && page.contains(node, wanted)) {
            next = page.children(node).next();
        } else {
            take(node, wanted == Some(node));
            next = page.following(node).next();
        }
    }
}

pub(crate) fn is_header(page: &Page, cell: NodeId) -> bool {
    page.tag(cell) == "th" || matches!(page.attr(cell, "role"), Some("columnheader" | "rowheader"))
}

/// Whether a row names the columns. Its first cell may be a plain one, for a corner or a tick.
pub(crate) fn is_header_row(page: &Page, row: NodeId) -> bool {
    let cells = cells(page, row);
    page.parent(row).is_some_and(|up| page.tag(up) == "thead")
        || (cells.iter().any(|&cell| is_header(page, cell))
            && cells
                .iter()
                .skip(1)
                .all(|&cell| is_header(page, cell) || page.children(cell).next().is_none())
            && cells.iter().all(|&cell| page.attr(cell, "role") != Some("rowheader"))
            && (cells.len() != 2 || cells.last().is_some_and(|&cell| is_header(page, cell))))
}

pub(crate) fn number(page: &Page, node: NodeId, name: &str) -> Option<usize> {
    page.attr(node, name)?.trim().parse::<u32>().ok().map(|number| number as usize)
}

/// The table that holds only the headers of this one. Components part them to fix the headers.
pub(crate) fn header_table(page: &Page, body: NodeId) -> Option<NodeId> {
    let near = page.preceding(body).take(MAX_NODES_BETWEEN);
    let text = near.into_iter().find(|&node| is_shown_text(page, node))?;
    let mut holders = page.ancestors(text).take_while(|&up| !page.contains(up, body));
    let header = holders.find(|&up| page.tag(up) == "table")?;
    let (rows, own) = (parts(page, header).rows, parts(page, body).rows);
    let width = |row: &NodeId| -> usize {
        let cells = cells(page, *row).into_iter();
        cells.map(|cell| number(page, cell, "colspan").unwrap_or(1)).sum()
    };
    let first = own.iter().find(|&&row| visible::has_text(page, row))?;
    let is_copy = || visible::text(page, header) == visible::text(page, *first);
    // A header may have one more cell, above the scroll bar.
    let fits = matches!(width(rows.first()?).checked_sub(width(first)), Some(0 | 1));
    (fits
        && width(first) > 1
        && rows.iter().all(|&row| is_header_row(page, row))
        && (!is_header_row(page, *first) || is_copy()))
    .then_some(header)
}

/// The table whose headers are all that this one holds.
pub(crate) fn body_table(page: &Page, header: NodeId) -> Option<NodeId> {
    let text =
        page.following(header).take(MAX_NODES_BETWEEN).find(|&node| is_shown_text(page, node))?;
    let holders = page.ancestors(text).take_while(|&up| !page.contains(up, header));
    let body = holders.filter(|&up| page.tag(up) == "table").last()?;
    (header_table(page, body) == Some(header)).then_some(body)
}

fn is_shown_text(page: &Page, node: NodeId) -> bool {
    visible::text_of(page, node).is_some()
        && !page
            .ancestors(node)
            .take(6)
            .any(|up| page.is_hidden(up) || Kind::of(page, up) == Kind::Mute)
}

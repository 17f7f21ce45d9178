//! Tables as a script extracts them: with the names of their icons, and a spanning cell in each of its rows.

use std::collections::HashSet;

use tabreel_page::NodeId;

use crate::{Dom, excerpt, has_phrase};

const WIDEST_SPAN: usize = 100;
/// Nobody sees an icon's name, so it is kept short.
const LONGEST_ICON_NAME: usize = 80;
/// How the classes end that keep the name beside an icon for screen readers.
const SPOKEN_CLASSES: [&str; 2] = ["sr-only", "visually-hidden"];

/// A row, with the cell that covers each column.
struct Row {
    node: NodeId,
    cells: Vec<Option<NodeId>>,
}

impl Dom<'_> {
    /// The table that `node` is or holds: its header, if it has one, and its rows. A spanning cell is repeated.
    pub fn table(&self, node: NodeId) -> Option<(Vec<String>, Vec<Vec<String>>)> {
        let is_table = |node: &NodeId| self.is_table(*node);
        let table =
            self.page.subtree(node).find(is_table).or(self.page.ancestors(node).find(is_table))?;
        let (mut header, mut rows) = (Vec::new(), Vec::new());
        for Row { node, cells } in self.rows(table) {
            let in_head =
                self.page.parent(node).is_some_and(|parent| self.page.tag(parent) == "thead");
            let heads =
                |cell: NodeId| self.role(cell) == "columnheader" || self.extracted(cell).is_empty();
            let is_header = rows.is_empty() && (in_head || self.own_cells(node).all(heads));
            // The icon beside a column's name sorts or filters, and is no part of the name.
            let text = |cell: NodeId| {
                let name = is_header.then(|| self.content(cell)).filter(|name| !name.is_empty());
                name.unwrap_or_else(|| self.extracted(cell))
            };
            let texts = cells.into_iter().map(|cell| cell.map(text).unwrap_or_default()).collect();
            match is_header {
                true => header = texts,
                false => rows.push(texts),
            }
        }
        Some((header, rows))
    }

    /// Like [`content`](Self::content), by which scripts find their rows, but with all that its tables say, and
    /// with an editor's text as it is.
    pub fn extracted(&self, node: NodeId) -> String {
        if matches!(self.page.tag(node), "input" | "textarea" | "select") {
            return self.content(node);
        }
        let editor =
            self.page.subtree(node).find(|inner| self.page.attr(*inner, ":editor").is_some());
        let code = editor.map(|editor| self.page.text(editor));
        if let Some(code) = code.filter(|code| code.trim() == self.page.text(node).trim()) {
            return code.strip_prefix('\n').unwrap_or(&code).to_owned();
        }
        // Each piece comes with its place: a cell from a row above stands before the next of the row's own.
        let mut pieces: Vec<_> =
            self.pieces_with_icons(node).map(|piece| (piece.0.index(), true, piece)).collect();
        for table in self.page.subtree(node).filter(|inner| self.is_table(*inner)) {
            for Row { node: row, cells } in self.rows(table) {
                let (mut place, mut seen) = (row.index(), HashSet::new());
                for cell in cells.into_iter().flatten().filter(|cell| seen.insert(*cell)) {
                    if self.page.contains(row, cell) {
                        place = self.page.subtree(cell).next_back().unwrap_or(cell).index() + 1;
                    } else {
                        let again = [(cell, None)].into_iter().chain(self.pieces_with_icons(cell));
                        pieces.extend(again.map(|piece| (place, false, piece)));
                    }
                }
            }
        }
        pieces.sort_by_key(|(place, is_own, _)| (*place, *is_own));
        let pieces = pieces.iter().map(|(.., (piece, text))| (*piece, text.as_deref()));
        self.lines_of(node, pieces).into_iter().map(|(_, line)| line).collect::<Vec<_>>().join("\n")
    }

    fn is_table(&self, node: NodeId) -> bool {
        matches!(self.role(node), "table" | "grid" | "treegrid")
    }

    fn own_cells(&self, row: NodeId) -> impl Iterator<Item = NodeId> {
        self.page.child_elements(row).filter(|cell| self.is_shown(*cell))
    }

    fn rows(&self, table: NodeId) -> Vec<Row> {
        let is_row = |row: &NodeId| {
            self.role(*row) == "row"
                && self.is_shown(*row)
                && self.page.ancestors(*row).find(|above| self.is_table(*above)) == Some(table)
        };
        // By column: a cell, and how many more rows it covers.
        let mut covering: Vec<(Option<NodeId>, usize)> = Vec::new();
        let (mut rows, mut group) = (Vec::new(), None);
        for row in self.page.descendants(table).filter(is_row) {
            let parent = self.page.parent(row).filter(|_| self.page.tag(row) == "tr");
            if std::mem::replace(&mut group, parent) != parent {
                covering.fill((None, 0));
            }
            let mut column = 0;
            for cell in self.own_cells(row) {
                let span = |name| {
                    let aria = || self.page.attr(cell, &format!("aria-{name}"));
                    let given = self.page.attr(cell, name).or_else(aria);
                    given.and_then(|span| span.trim().parse().ok()).unwrap_or(1)
                };
                // Zero means all that are left in the group.
                let height = Some(span("rowspan")).filter(|rows| *rows > 0).unwrap_or(usize::MAX);
                for _ in 0..span("colspan").clamp(1, WIDEST_SPAN) {
                    column +=
                        covering.iter().skip(column).take_while(|(_, left)| *left > 0).count();
                    covering.resize(covering.len().max(column + 1), (None, 0));
                    if let Some(slot) = covering.get_mut(column) {
                        *slot = (Some(cell), height);
                    }
                }
            }
            let take = |(cell, left): &mut (Option<NodeId>, usize)| {
                let covers = std::mem::replace(left, left.saturating_sub(1)) > 0;
                cell.filter(|_| covers)
            };
            rows.push(Row { node: row, cells: covering.iter_mut().map(take).collect() });
        }
        rows
    }

    /// In document order. A piece without a text is a line break.
    fn pieces_with_icons(&self, node: NodeId) -> impl Iterator<Item = (NodeId, Option<String>)> {
        let text = |piece| (piece, self.page.as_text(piece).map(str::to_owned));
        let mut pieces: Vec<_> = self.legible(node, |_| false).map(text).collect();
        let mut icon = None;
        for inner in self.page.subtree(node) {
            if icon.is_some_and(|icon| self.page.contains(icon, inner)) {
                continue;
            }
            if let Some(name) = self.icon_name(inner) {
                icon = Some(inner);
                // A name that is the cell's own has to fall within the cell's line.
                let place = self.page.children(inner).next().filter(|_| self.is_cell(inner));
                pieces.push((place.unwrap_or(inner), Some(format!(" {name} "))));
            }
        }
        pieces.sort_by_key(|(piece, _)| *piece);
        pieces.into_iter()
    }

    fn is_cell(&self, node: NodeId) -> bool {
        matches!(self.role(node), "cell" | "gridcell" | "columnheader" | "rowheader")
    }

    /// The name of something in a cell that shows no text, unless the cell says that already.
    fn icon_name(&self, node: NodeId) -> Option<String> {
        let page = self.page;
        let title = page.child_elements(node).find(|child| page.tag(*child) == "title");
        let is_for_screen_readers = |label: &NodeId| {
            let is_known = |class: &str| SPOKEN_CLASSES.iter().any(|known| class.ends_with(known));
            matches!(page.tag(node), "svg" | "img" | "i" | "span")
                && page.classes(*label).any(is_known)
                && self.text(*label, 1).is_empty()
        };
        let mut after = std::iter::successors(page.next_sibling(node), |it| page.next_sibling(*it));
        let spoken = after.find(|it| page.as_text(*it).is_none()).filter(is_for_screen_readers);
        let name = ["aria-label", "alt", "title"]
            .map(|name| self.attr(node, name).to_owned())
            .into_iter()
            .chain(title.or(spoken).map(|label| page.text(label)))
            .find(|name| !name.trim().is_empty())?;
        let cell = [node].into_iter().chain(page.ancestors(node)).find(|it| self.is_cell(*it))?;
        let is_icon =
            self.is_shown(node) && !self.takes_value(node) && self.text(node, 1).is_empty();
        (is_icon && !has_phrase(&self.text(cell, 600), &name))
            .then(|| excerpt(name.trim(), LONGEST_ICON_NAME))
    }
}

//! What a DOM says: its lines of text, its tables, and the messages among them.

use tabreel_page::NodeId;

use crate::Dom;

const WIDEST_SPAN: usize = 100;

impl Dom<'_> {
    /// It is shown, and takes room or has text.
    pub fn is_visible(&self, node: NodeId) -> bool {
        let has_area = |node| {
            self.page.layout(node).is_none_or(|layout| layout.rect.width * layout.rect.height > 0.0)
        };
        self.is_shown(node) && (has_area(node) || !self.text(node, 1).is_empty())
    }

    /// It is where a page announces things.
    pub fn is_live(&self, node: NodeId) -> bool {
        matches!(self.role(node), "alert" | "status" | "log")
            || self.page.attr(node, "aria-live").is_some_and(|value| value != "off")
    }

    /// The visible text, a line for each block, each with that block.
    pub fn lines(&self, node: NodeId) -> Vec<(NodeId, String)> {
        let mut lines: Vec<(NodeId, String)> = Vec::new();
        for piece in self.legible(node, |_| false) {
            let block = self.page.ancestors(piece).find(|above| !self.is_inline(*above));
            match (lines.last_mut(), self.page.as_text(piece)) {
                (Some((last, line)), Some(text)) if Some(*last) == block => *line += text,
                (_, text) => lines.push((block.unwrap_or(node), text.unwrap_or_default().into())),
            }
        }
        for (_, line) in &mut lines {
            *line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        lines.retain(|(_, line)| !line.is_empty());
        lines
    }

    /// All that an element shows, or that a field holds.
    pub fn content(&self, node: NodeId) -> String {
        match self.page.tag(node) {
            "input" | "textarea" => self.attr(node, "value").to_owned(),
            "select" => self.value(node).unwrap_or_default(),
            _ => self.lines(node).into_iter().map(|(_, line)| line).collect::<Vec<_>>().join("\n"),
        }
    }

    /// The table that `node` is or holds: its header, if it has one, and its rows. A spanning cell is repeated.
    pub fn table(&self, node: NodeId) -> Option<(Vec<String>, Vec<Vec<String>>)> {
        let is_table = |node: &NodeId| matches!(self.role(*node), "table" | "grid" | "treegrid");
        let table =
            self.page.subtree(node).find(is_table).or(self.page.ancestors(node).find(is_table))?;
        let is_row = |row: &NodeId| {
            self.role(*row) == "row"
                && self.is_shown(*row)
                && self.page.ancestors(*row).find(is_table) == Some(table)
        };
        let (mut header, mut rows) = (Vec::new(), Vec::new());
        // By column: a cell from above, and how many more rows it covers.
        let mut hanging: Vec<(String, usize)> = Vec::new();
        for row in self.page.descendants(table).filter(is_row) {
            let cells: Vec<_> =
                self.page.child_elements(row).filter(|cell| self.is_shown(*cell)).collect();
            let mut column = 0;
            for cell in &cells {
                let span = |name| self.attr(*cell, name).parse().unwrap_or(1).clamp(1, WIDEST_SPAN);
                for _ in 0..span("colspan") {
                    column += hanging.iter().skip(column).take_while(|(_, left)| *left > 0).count();
                    hanging.resize(hanging.len().max(column + 1), Default::default());
                    hanging
                        .get_mut(column)
                        .into_iter()
                        .for_each(|slot| *slot = (self.content(*cell), span("rowspan")));
                }
            }
            let take = |(text, left): &mut (String, usize)| match std::mem::replace(
                left,
                left.saturating_sub(1),
            ) {
                0 => String::new(),
                _ => text.clone(),
            };
            let texts: Vec<_> = hanging.iter_mut().map(take).collect();
            let in_head =
                self.page.parent(row).is_some_and(|parent| self.page.tag(parent) == "thead");
            let heads = |cell: &NodeId| {
                self.role(*cell) == "columnheader" || self.text(*cell, 1).is_empty()
            };
            match rows.is_empty() && (in_head || cells.iter().all(heads)) {
                true => header = texts,
                false => rows.push(texts),
            }
        }
        Some((header, rows))
    }

    /// The dialogs that are open in the page, the last one on top.
    pub fn dialogs(&self) -> Vec<NodeId> {
        let is_dialog = |node: &NodeId| {
            self.role(*node).ends_with("dialog") || self.attr(*node, "aria-modal") == "true"
        };
        self.elements().filter(|node| is_dialog(node) && self.is_visible(*node)).collect()
    }

    /// The messages that the page shows, and the browser's complaints about its fields.
    pub fn messages(&self) -> Vec<String> {
        let said =
            self.elements().filter(|node| self.is_shown(*node)).filter_map(|node| {
                match self.page.attr(node, ":invalid") {
                    Some(complaint) => Some(format!("{}: {complaint}", self.name(node))),
                    None => self.is_live(node).then(|| self.text(node, 300)),
                }
            });
        said.filter(|text| !text.is_empty()).collect()
    }

    /// Such as `button "Save"`, for messages.
    pub fn describe(&self, node: NodeId) -> String {
        let kind = Some(self.role(node)).filter(|role| !role.is_empty());
        let name = crate::tidy(&self.name(node), 60);
        match (kind, self.attr(node, "id"), self.page.classes(node).next()) {
            (Some(role), ..) if !name.is_empty() => format!("{role} {name:?}"),
            (_, "", None) => format!("<{}> {name:?}", self.page.tag(node)),
            (_, "", Some(class)) => format!("<{} class={class:?}> {name:?}", self.page.tag(node)),
            (_, id, _) => format!("<{} id={id:?}> {name:?}", self.page.tag(node)),
        }
        .trim_end_matches(" \"\"")
        .to_owned()
    }
}

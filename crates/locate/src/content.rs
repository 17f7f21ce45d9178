//! What a DOM says: its lines of text, and the messages among them.

use tabreel_page::NodeId;

use crate::Dom;
use crate::excerpt::WHOLE;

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
        let pieces = self.legible(node, |_| false).map(|piece| (piece, self.page.as_text(piece)));
        self.lines_of(node, pieces)
    }

    /// A piece without a text is a line break.
    pub(crate) fn lines_of<'t>(
        &self,
        node: NodeId,
        pieces: impl Iterator<Item = (NodeId, Option<&'t str>)>,
    ) -> Vec<(NodeId, String)> {
        let mut lines: Vec<(NodeId, String)> = Vec::new();
        for (piece, text) in pieces {
            let block = self.page.ancestors(piece).find(|above| !self.is_inline(*above));
            match (lines.last_mut(), text) {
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
                    None => self.is_live(node).then(|| self.text(node, WHOLE)),
                }
            });
        said.filter(|text| !text.is_empty()).collect()
    }
}

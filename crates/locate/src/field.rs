//! All that a field holds, exactly.

use tabreel_page::NodeId;

use crate::excerpt::WHOLE;
use crate::{Dom, tidy};

/// An empty block this many pixels tall stands for lines that an editor has not drawn.
const LEAST_GAP: f32 = 100.0;

#[derive(Debug, Default, Hash)]
pub struct Field {
    /// With its line breaks and spaces. None if it is empty or a secret.
    pub value: Option<String>,
    /// A select's, and whether each is chosen.
    pub options: Vec<(String, bool)>,
    /// It is an editor that keeps some of its text out of the page.
    pub is_partial: bool,
}

impl Dom<'_> {
    pub fn field(&self, node: NodeId) -> Field {
        if self.is_secret(node) {
            return Field::default();
        }
        let page = self.page;
        let option =
            |option| (tidy(&page.text(option), WHOLE), page.attr(option, "selected").is_some());
        let options: Vec<_> = page
            .descendants(node)
            .filter(|inner| page.tag(node) == "select" && page.tag(*inner) == "option")
            .map(option)
            .collect();
        let value = match page.tag(node) {
            _ if !self.is_field(node) => return Field::default(),
            "select" => {
                let chosen = options.iter().filter(|(_, is_chosen)| *is_chosen);
                chosen.map(|(text, _)| text.as_str()).collect::<Vec<_>>().join(", ")
            }
            "input" | "textarea" => self.attr(node, "value").to_owned(),
            _ if self.role(node) == "listbox" => String::new(),
            _ if self.role(node) == "slider" => page
                .attr(node, "aria-valuetext")
                .unwrap_or(self.attr(node, "aria-valuenow"))
                .to_owned(),
            _ => self.edited_text(self.captioned(node).unwrap_or(node)),
        };
        let is_gap = |inner| {
            page.tag(inner) == "div"
                && page.children(inner).next().is_none()
                && page.layout(inner).is_some_and(|layout| layout.rect.height >= LEAST_GAP)
        };
        // Some code editors take their input through a field that holds only the lines at the caret.
        let is_partial = self.role(node) == "textbox"
            && (page.child_elements(node).any(is_gap)
                || self.stands_in(node)
                || self.attr(node, "aria-roledescription") == "editor");
        Field { value: Some(value).filter(|value| !value.is_empty()), options, is_partial }
    }

    /// A line for each block and each line break.
    fn edited_text(&self, node: NodeId) -> String {
        let (mut lines, mut open) = (Vec::<String>::new(), None);
        // A space that is not drawn if the line ends with it.
        let mut has_space = false;
        for piece in self.legible(node, |_| false) {
            let block = self.page.ancestors(piece).find(|above| !self.is_inline(*above));
            let is_verbatim = self
                .page
                .parent(piece)
                .is_some_and(|parent| self.page.attr(parent, ":verbatim").is_some());
            let text = self.page.as_text(piece);
            if open != block {
                if text.is_some_and(|text| {
                    text.is_empty() || !is_verbatim && text.trim_ascii().is_empty()
                }) {
                    continue;
                }
                lines.push(String::new());
                has_space = false;
            }
            open = block.filter(|_| text.is_some());
            let Some(line) = lines.last_mut() else { continue };
            for letter in text.unwrap_or_default().chars() {
                if letter.is_ascii_whitespace() && !is_verbatim {
                    has_space = !line.is_empty();
                } else {
                    line.extend(std::mem::take(&mut has_space).then_some(' '));
                    line.push(letter);
                }
            }
        }
        lines.join("\n")
    }
}

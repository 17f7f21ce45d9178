//! The values of fields, written beside their labels.

use tabreel_page::NodeId;

use super::Walker;
use super::inline::Place;
use super::line::{Separator, Style, is_invisible};
use crate::fields::{Field, Value};

impl Walker<'_> {
    /// Writes the text of a label with its field's value.
    pub(super) fn labelled(&mut self, label: NodeId, text: &str, field: &Field) {
        if let Value::Tick(state) = field.value {
            self.tick(state);
            return self.text(label, text);
        }
        self.text(label, text.trim_end());
        self.colon();
        self.value(&field.value);
    }

    /// Writes a field that has no label beside it.
    pub(super) fn unlabelled(&mut self, field: &Field) {
        self.line.separate(Separator::Space);
        let name = field.name.as_deref().unwrap_or_default();
        if let Value::Tick(state) = field.value {
            self.tick(state);
            self.line.text(name, self.style);
        } else {
            if !name.is_empty() {
                self.line.text(name, self.style);
                self.colon();
            }
            self.value(&field.value);
        }
        self.line.separate(Separator::Space);
    }

    fn colon(&mut self) {
        if !self.line.runs.is_empty() && !self.line.text.ends_with([':', '：', '?']) {
            self.line.text(":", Style::default());
        }
    }

    fn tick(&mut self, state: Option<bool>) {
        if self.cell.as_ref().is_none_or(|cell| cell.has_ticks) {
            let tick = state.map_or("[-]", |is_ticked| if is_ticked { "[x]" } else { "[ ]" });
            self.line.separate(Separator::Space);
            self.line.markup(tick, Style::default());
            self.line.separate(Separator::Space);
        }
    }

    fn value(&mut self, value: &Value) {
        let (Value::Text(text) | Value::Choice(text)) = value else { return };
        let has_lines = matches!(value, Value::Text(_)) && text.trim().contains('\n');
        if has_lines && self.place == Place::Paragraph {
            let shown: String =
                text.chars().filter(|&c| matches!(c, '\n' | '\t') || !is_invisible(c)).collect();
            self.end_block();
            return self.fenced(shown.trim_end_matches('\n'), "");
        }
        self.line.separate(Separator::Space);
        for (at, line) in text.lines().enumerate() {
            self.line.separate(if has_lines && at > 0 {
                Separator::Break
            } else {
                Separator::Space
            });
            self.line.text(line, Style::default());
        }
        self.line.separate(Separator::Space);
    }
}

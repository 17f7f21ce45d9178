//! Finished blocks to lines: quotes, list items and footnotes as prefixes, and the blank lines between.

use crate::Format;

/// Deeper lists and quotes are written at this depth.
const MAX_NESTING: usize = 12;

#[derive(Debug)]
pub(super) enum Container {
    Quote,
    Item { marker: String, is_first: bool },
    Footnote(String),
}

#[derive(Debug)]
pub(super) struct Layout {
    pub out: String,
    /// Written before the next block, so that an empty callout leaves nothing.
    pub alert: Option<&'static str>,
    format: Format,
    open: Vec<Container>,
    /// How many of the open containers already hold a line.
    started: usize,
    /// Whether the latest block was in a list item.
    after_item: bool,
}

impl Layout {
    pub fn new(format: Format) -> Self {
        Self {
            out: String::new(),
            alert: None,
            format,
            open: Vec::new(),
            started: 0,
            after_item: false,
        }
    }

    pub fn open(&mut self, container: Container) {
        self.open.push(container);
    }

    pub fn close(&mut self) {
        self.open.pop();
        self.started = self.started.min(self.open.len());
    }

    pub fn is_nested(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn block(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        if !self.out.is_empty() {
            self.out.push('\n');
            if !self.is_tight() {
                self.prefix(self.started, true);
                self.out.push('\n');
            }
        }
        if let Some(alert) = self.alert.take().filter(|_| self.format == Format::Markdown) {
            self.out.extend(["> [!", alert, "]\n"]);
            self.started = 1;
        }
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.out.push('\n');
            }
            self.prefix(self.open.len(), line.is_empty());
            self.started = self.open.len();
            self.out.push_str(line);
        }
        self.after_item = self.open.iter().any(|open| matches!(open, Container::Item { .. }));
    }

    /// Whether the next block starts an item that may follow the line above directly.
    fn is_tight(&self) -> bool {
        let parent = self.started.checked_sub(1).and_then(|at| self.open.get(at));
        match self.open.get(self.started).filter(|_| self.started < MAX_NESTING) {
            // Only these two markers can interrupt a paragraph.
            Some(Container::Item { marker, .. })
                if matches!(parent, Some(Container::Item { .. }))
                    && matches!(marker.as_str(), "- " | "1. ") =>
            {
                true
            }
            Some(Container::Item { is_first, .. }) => !is_first && self.after_item,
            _ => false,
        }
    }

    fn prefix(&mut self, depth: usize, is_blank: bool) {
        if self.format == Format::Text {
            return;
        }
        let start = self.out.len();
        for (at, container) in self.open.iter().take(depth.min(MAX_NESTING)).enumerate() {
            match container {
                Container::Quote => self.out.push_str("> "),
                Container::Item { marker, .. } if at >= self.started => self.out.push_str(marker),
                Container::Item { marker, .. } => self.out.extend(marker.chars().map(|_| ' ')),
                Container::Footnote(label) if at >= self.started => {
                    self.out.extend(["[^", label, "]: "])
                }
                Container::Footnote(_) => self.out.push_str("    "),
            }
        }
        if is_blank {
            self.out.truncate(self.out.trim_end_matches(' ').len().max(start));
        }
    }
}

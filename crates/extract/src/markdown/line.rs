//! The text of one paragraph, heading or cell, gathered as styled runs with spaces collapsed.

use std::ops::Range;

pub(super) const BOLD: u8 = 1;
pub(super) const ITALIC: u8 = 2;
pub(super) const STRUCK: u8 = 4;
pub(super) const CODE: u8 = 8;
pub(super) const SUPERSCRIPT: u8 = 16;
pub(super) const SUBSCRIPT: u8 = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct Style {
    pub marks: u8,
    /// An index into the page's link targets.
    pub link: Option<u32>,
}

#[derive(Debug)]
pub(super) struct Run {
    pub range: Range<usize>,
    pub style: Style,
    /// Finished Markdown (an image, a formula, a footnote mark) rather than text to escape.
    pub is_markup: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(super) enum Separator {
    #[default]
    None,
    Space,
    Break,
}

/// A separator is written only between two runs, in the style that they share, so no line and no span
/// of emphasis begins or ends with one.
#[derive(Debug, Default)]
pub(super) struct Line {
    pub text: String,
    pub runs: Vec<Run>,
    pub separator: Separator,
}

impl Line {
    pub fn text(&mut self, text: &str, style: Style) {
        let mut start = 0;
        let mut chars = text.char_indices().peekable();
        while let Some((at, c)) = chars.next() {
            let is_lone_space = c == ' '
                && at > start
                && chars.peek().is_some_and(|(_, next)| next.is_ascii_graphic());
            if c.is_ascii_graphic() || is_lone_space || !(c.is_whitespace() || is_invisible(c)) {
                continue;
            }
            self.push(text.get(start..at).unwrap_or_default(), style, false);
            start = at + c.len_utf8();
            if c.is_whitespace() {
                self.separate(Separator::Space);
            }
        }
        self.push(text.get(start..).unwrap_or_default(), style, false);
    }

    pub fn markup(&mut self, markup: &str, style: Style) {
        self.push(markup, Style { marks: style.marks & !CODE, ..style }, true);
    }

    pub fn separate(&mut self, separator: Separator) {
        self.separator = self.separator.max(separator);
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.runs.clear();
        self.separator = Separator::None;
    }

    fn push(&mut self, text: &str, style: Style, is_markup: bool) {
        if text.is_empty() {
            return;
        }
        let separator = std::mem::take(&mut self.separator);
        if let Some(last) = self.runs.last().filter(|_| separator != Separator::None) {
            let marks = last.style.marks & style.marks;
            let link = style.link.filter(|_| style.link == last.style.link);
            match separator {
                Separator::Break => self.append("\n", Style { marks: marks & !CODE, link }, false),
                _ => self.append(" ", Style { marks, link }, false),
            }
        }
        self.append(text, style, is_markup);
    }

    fn append(&mut self, text: &str, style: Style, is_markup: bool) {
        let start = self.text.len();
        self.text.push_str(text);
        match self.runs.last_mut() {
            Some(last) if last.style == style && !last.is_markup && !is_markup => {
                last.range.end = self.text.len();
            }
            _ => self.runs.push(Run { range: start..self.text.len(), style, is_markup }),
        }
    }
}

/// Characters that show nothing. Tag characters can spell a whole hidden message; the private-use
/// ones are the glyphs of icon fonts.
pub(crate) fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
        || matches!(c, '\u{e000}'..='\u{f8fe}' | '\u{e0000}'..='\u{e007f}')
}

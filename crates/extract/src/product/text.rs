//! Visible text as one string, which remembers the node that each part came from.

use std::ops::Range;

use tabreel_page::{NodeId, Page};

use crate::kind::Kind;
use crate::visible;

/// Stands between two runs that no space parts.
pub(super) const SEAM: char = '\u{1f}';

#[derive(Default)]
pub(super) struct Text {
    /// Lines are parted by `\n`, and the runs of a line by a space or a [`SEAM`].
    pub all: String,
    pub runs: Vec<Run>,
}

pub(super) struct Run {
    pub node: NodeId,
    pub span: Range<usize>,
}

impl Text {
    /// `nodes` are visible, and in document order.
    pub fn of(page: &Page, nodes: impl Iterator<Item = NodeId>) -> Self {
        let (mut text, mut gap) = (Self::default(), '\n');
        let mut block_ends: Vec<NodeId> = Vec::new();
        for node in nodes {
            while block_ends.pop_if(|end| *end < node).is_some() {
                gap = '\n';
            }
            let Some(raw) = page.as_text(node) else {
                let kind = Kind::of(page, node);
                if kind.is_block() || kind == Kind::Break || page.tag(node) == "button" {
                    block_ends.push(page.last(node));
                    gap = '\n';
                }
                continue;
            };
            if gap == SEAM && raw.starts_with(char::is_whitespace) {
                gap = ' ';
            }
            if let Some(words) = visible::text_of(page, node) {
                text.all.push(gap);
                let start = text.all.len();
                text.push(words);
                text.runs.push(Run { node, span: start..text.all.len() });
                gap = if raw.ends_with(char::is_whitespace) { ' ' } else { SEAM };
            }
        }
        text
    }

    fn push(&mut self, words: &str) {
        for c in words.chars() {
            let digit = |zero: char| char::from_digit(c as u32 - zero as u32, 10);
            self.all.extend(match c {
                _ if c.is_whitespace() => (!self.all.ends_with(' ')).then_some(' '),
                '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{ad}' | SEAM => None,
                '٠'..='٩' => digit('٠'),
                '۰'..='۹' => digit('۰'),
                '０'..='９' => digit('０'),
                '٫' => Some('.'),
                '٬' => Some(','),
                '’' => Some('\''),
                _ => Some(c),
            });
        }
    }

    pub fn get(&self, span: Range<usize>) -> &str {
        self.all.get(span).unwrap_or_default()
    }

    pub fn after(&self, at: usize) -> &str {
        self.all.get(at..).unwrap_or_default()
    }

    /// In lower case, and with spaces for seams.
    pub fn lower(&self, span: Range<usize>) -> String {
        self.get(span).trim_matches(is_gap).replace([SEAM, '\n'], " ").to_lowercase()
    }

    pub fn run_at(&self, at: usize) -> Option<&Run> {
        self.runs.get(self.runs.partition_point(|run| run.span.end <= at))
    }

    pub fn node_at(&self, at: usize) -> NodeId {
        self.run_at(at).map(|run| run.node).unwrap_or_default()
    }

    /// The text of an element.
    pub fn span_of(&self, page: &Page, node: NodeId) -> Range<usize> {
        let start = self.runs.partition_point(|run| run.node < node);
        let end = self.runs.partition_point(|run| run.node <= page.last(node));
        let own = self.runs.get(start..end).unwrap_or_default();
        own.first().zip(own.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end)
    }

    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        let spans = self.all.split('\n').scan(0, |start, line| {
            let own = std::mem::replace(start, *start + line.len() + 1);
            Some(own..own + line.len())
        });
        spans.filter(|span| !span.is_empty())
    }

    /// The line that a span is in, as far as `reach` bytes on either side.
    pub fn line_around(&self, span: &Range<usize>, reach: usize) -> Range<usize> {
        let from = self.all.floor_char_boundary(span.start.saturating_sub(reach));
        let to = self.all.floor_char_boundary(span.end + reach);
        let start = self.get(from..span.start).rfind('\n').map_or(from, |at| from + at + 1);
        start..self.get(span.end..to).find('\n').map_or(to, |at| span.end + at)
    }
}

pub(super) fn is_gap(c: char) -> bool {
    matches!(c, ' ' | '\n' | SEAM)
}

//! A subtree as Markdown or as plain text.
//!
//! One walk serves both formats. It gathers inline content into a `Line`, and hands each finished
//! block to the `Layout`. The walk recurses, which the tree's depth limit makes safe.

pub(crate) mod address;
pub(crate) mod callout;
mod chtml;
pub(crate) mod code;
pub(crate) mod data_table;
mod footnotes;
mod inline;
mod layout;
mod leaves;
mod line;
mod mathml;
pub(crate) mod maths;
mod spacing;
mod table;
mod walker;

use tabreel_page::{NodeId, Page};

pub(crate) use footnotes::Footnotes;
pub(crate) use line::is_invisible;

use crate::Format;
use line::{Gap, Line, Style};
use walker::Walker;

pub(crate) fn write(
    page: &Page,
    root: NodeId,
    format: Format,
    notes: &Footnotes,
    skip: &dyn Fn(NodeId) -> bool,
) -> String {
    let mut walker = Walker::new(page, format, notes, skip);
    walker.node(root);
    walker.finish()
}

/// Paragraphs of plain text as Markdown that reads the same.
pub(crate) fn from_plain(text: &str) -> String {
    let paragraphs = text.split("\n\n").map(|paragraph| {
        let mut line = Line::default();
        for text in paragraph.lines() {
            line.text(text, Style::default());
            line.separate(Gap::Break);
        }
        inline::write(&line, &[], inline::Place::Paragraph)
    });
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

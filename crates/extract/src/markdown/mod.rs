//! A subtree as Markdown or as plain text.
//!
//! One walk serves both formats. It gathers inline content into a `Line`, and hands each finished
//! block to the `Layout`. The walk recurses, which the tree's depth limit makes safe.

pub(crate) mod address;
pub(crate) mod callout;
mod cell;
mod chtml;
pub(crate) mod code;
pub(crate) mod data_table;
mod edit_link;
mod footnotes;
mod inline;
mod layout;
mod leaves;
mod line;
mod listing;
mod mathml;
pub(crate) mod maths;
pub(crate) mod spacing;
mod table;
mod values;
mod walker;

use tabreel_page::{NodeId, Page};

pub(crate) use footnotes::Footnotes;
pub(crate) use line::is_invisible;
pub(crate) use table::{GridCell, GridRow};

use crate::fields::Field;
use crate::{Format, Writing};
use line::{Line, Separator, Style};
use walker::Walker;

/// What is written besides the text of the nodes.
pub(crate) struct Additions<'a> {
    pub notes: &'a Footnotes,
    /// In document order.
    pub fields: &'a [Field],
    /// What is missing after each of these nodes.
    pub missing: &'a [(NodeId, String)],
}

pub(crate) fn write(
    page: &Page,
    root: NodeId,
    writing: Writing,
    additions: &Additions<'_>,
    skip: &dyn Fn(NodeId) -> bool,
) -> String {
    let mut walker = Walker::new(page, writing, additions, skip);
    walker.node(root);
    walker.finish()
}

/// A table's cells as plain text, just as they are shown.
pub(crate) fn cells(page: &Page, table: NodeId) -> Vec<GridRow> {
    let (notes, fields) = (Footnotes::default(), crate::fields::find(page, table));
    let additions = Additions { notes: &notes, fields: &fields, missing: &[] };
    let skip = |node| page.tag(node) == "noscript";
    let mut walker = Walker::new(page, Format::Text.into(), &additions, &skip);
    walker.is_verbatim = true;
    walker.cells(table)
}

/// Paragraphs of plain text as Markdown that reads the same.
pub(crate) fn from_plain(text: &str) -> String {
    let paragraphs = text.split("\n\n").map(|paragraph| {
        let mut line = Line::default();
        for text in paragraph.lines() {
            line.text(text, Style::default());
            line.separate(Separator::Break);
        }
        inline::write(&line, &[], inline::Place::Paragraph)
    });
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

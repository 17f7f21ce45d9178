//! Writing a PDF's blocks as the elements that a web page would have.

use tabreel_page::{Builder, Page};

use super::drawing::{TICKED, UNTICKED};
use super::layout::{Block, Paragraph, Role, RowKind, Script, Table, Text};

/// An item whose marker is further right, in points, is in a list of its own.
const INDENT: f64 = 7.0;
const DEEPEST_LIST: usize = 8;

pub(super) fn write(blocks: &[Block]) -> Page {
    let mut writer = Writer { builder: Builder::rendered(None), lists: Vec::new() };
    for block in blocks {
        if !matches!(block, Block::Paragraph(Paragraph { role: Role::Item { .. }, .. })) {
            writer.close_lists(0);
        }
        match block {
            Block::Paragraph(paragraph) => writer.paragraph(paragraph),
            Block::Table(table) => writer.table(table),
            Block::Missing(page) => writer.gap(&format!("page {page}")),
            Block::Picture(page) => writer.gap(&format!("a picture on page {page}")),
        }
    }
    writer.builder.finish()
}

struct Writer {
    builder: Builder,
    /// Each open list, whose latest item is open too: its indent, and that item's number.
    lists: Vec<(f64, Option<usize>)>,
}

impl Writer {
    fn gap(&mut self, what: &str) {
        self.element("p", &[(":gap", what)], &Text::default());
    }

    fn paragraph(&mut self, Paragraph { text, role, .. }: &Paragraph) {
        match *role {
            Role::Plain => self.element("p", &[], text),
            Role::Heading(level) => self.element(&format!("h{level}"), &[], text),
            Role::Item { number, indent } => self.item(number, indent, text),
            Role::Code => {
                self.builder.open("pre");
                self.builder.text(&text.plain);
                self.builder.close();
            }
        }
    }

    /// A list goes on only while its numbers do, so that each stays as it is shown.
    fn item(&mut self, number: Option<usize>, indent: f64, text: &Text) {
        let is_outer = |(outer, _): &&(f64, _)| (INDENT..INDENT * 12.0).contains(&(indent - outer));
        let depth = self.lists.iter().take(DEEPEST_LIST).take_while(is_outer).count();
        let goes_on =
            self.lists.get(depth).is_some_and(|(_, last)| last.map(|it| it + 1) == number);
        self.close_lists(depth + usize::from(goes_on));
        if goes_on {
            self.builder.close();
            self.lists.pop();
        } else {
            self.builder.open(if number.is_some() { "ol" } else { "ul" });
            number.inspect(|start| self.builder.attr("start", &start.to_string()));
        }
        self.lists.push((indent, number));
        self.builder.open("li");
        self.text(text);
    }

    fn close_lists(&mut self, depth: usize) {
        for _ in self.lists.drain(depth.min(self.lists.len())..) {
            self.builder.close();
            self.builder.close();
        }
    }

    fn table(&mut self, Table { header, rows }: &Table) {
        self.builder.open("table");
        self.builder.attr(":footed", "");
        if let Some(header) = header {
            self.builder.open("tr");
            header.iter().for_each(|name| self.element("th", &[], name));
            self.builder.close();
        }
        // A lone heading among records would be taken for a detail of the one above it.
        let has_groups =
            header.is_some() && rows.first().is_some_and(|row| row.kind == RowKind::Heading);
        for (at, row) in rows.iter().enumerate() {
            // A footer is written in its place, and is no record.
            let is_footer = matches!(row.kind, RowKind::Sum | RowKind::Note);
            self.builder.open(if is_footer { "tfoot" } else { "tbody" });
            self.builder.open("tr");
            let width = row.cells.len().to_string();
            // A first cell that heads its row tells the writer that the table has no header.
            let first = if header.is_none() && at == 0 { "th" } else { "td" };
            match row.cells.first() {
                Some(text) if row.kind == RowKind::Heading && has_groups => {
                    self.element("td", &[("colspan", &width)], text)
                }
                _ => {
                    let tags = [first].into_iter().chain(std::iter::repeat("td"));
                    let role = |tag| if tag == "th" { &[("role", "rowheader")][..] } else { &[] };
                    tags.zip(&row.cells).for_each(|(tag, text)| self.element(tag, role(tag), text));
                }
            }
            self.builder.close();
            self.builder.close();
        }
        self.builder.close();
    }

    fn element(&mut self, tag: &str, attributes: &[(&str, &str)], text: &Text) {
        self.builder.open(tag);
        attributes.iter().for_each(|(name, value)| self.builder.attr(name, value));
        self.text(text);
        self.builder.close();
    }

    fn text(&mut self, text: &Text) {
        for (span, script) in text.spans() {
            let tag = script.map(|script| if script == Script::Super { "sup" } else { "sub" });
            tag.inspect(|tag| self.builder.open(tag));
            for piece in span.split_inclusive(['\n', TICKED, UNTICKED]) {
                // A soft hyphen that was drawn is a hyphen.
                self.builder
                    .text(&piece.trim_end_matches(['\n', TICKED, UNTICKED]).replace('\u{ad}', "-"));
                match piece.chars().next_back() {
                    Some('\n') => self.element("br", &[], &Text::default()),
                    Some(TICKED) => self.element(
                        "input",
                        &[("type", "checkbox"), ("checked", "")],
                        &Text::default(),
                    ),
                    Some(UNTICKED) => {
                        self.element("input", &[("type", "checkbox")], &Text::default())
                    }
                    _ => {}
                }
            }
            tag.inspect(|_| self.builder.close());
        }
    }
}

//! A Word document as a page tree. The library resolves its styles, lists, fields and tracked changes.

use std::io::{Cursor, Read};

use foldhash::HashMap;
use office_oxide::ir::{
    DocumentIR, Element, HeaderFooter, Image, InlineContent, List, Note, Paragraph, Table,
    TextSpan, VerticalAlign,
};
use office_oxide::{DocumentFormat, options::ParseOptions};
use tabreel_error::WarningKind;
use tabreel_page::{Builder, MAX_PAGE_BYTES};

use super::{Embedded, Other, Shape};
use crate::{Document, Error, Warning};

const QUOTE_STYLES: [&str; 4] = ["quote", "intensequote", "blocktext", "quotations"];
const CODE_STYLES: [&str; 4] = ["code", "sourcecode", "htmlpreformatted", "preformattedtext"];
const CODE_FONTS: [&str; 5] = ["courier", "consolas", "mono", "menlo", "monaco"];

pub(super) fn read(bytes: &[u8]) -> Result<Other, Error> {
    let mut options = ParseOptions::default();
    options.limits.text_chars = MAX_PAGE_BYTES;
    let source = Cursor::new(bytes.to_vec());
    let file = office_oxide::Document::from_reader_with(source, DocumentFormat::Docx, &options)
        .map_err(|error| Error::BrokenDocument(error.to_string()))?;
    let DocumentIR { metadata, sections } = file.to_ir();

    let mut writer = Writer::new();
    writer.margins(
        sections
            .iter()
            .flat_map(|it| [&it.first_page_header, &it.header, &it.even_page_header])
            .flatten(),
    );
    let is_note =
        |element: &&Element| matches!(element, Element::Footnote(_) | Element::Endnote(_));
    let (notes, text): (Vec<_>, Vec<_>) =
        sections.iter().flat_map(|it| &it.elements).partition(is_note);
    writer.blocks(text.iter().copied());
    writer.margins(
        sections
            .iter()
            .flat_map(|it| [&it.first_page_footer, &it.footer, &it.even_page_footer])
            .flatten(),
    );
    writer.blocks(notes);

    let loss = file.damage().into_iter().find(|damage| damage.is_loss());
    let warning = loss.map(|loss| {
        Warning::missing(
            WarningKind::Damaged,
            format!("A part of the document could not be read: {loss}"),
        )
    });
    let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let page = writer.builder.finish();
    let heading = page.find(page.root(), "h1").map(|heading| page.text(heading));
    let shown_title = text.iter().find_map(|element| match element {
        Element::Paragraph(paragraph) if has_style(paragraph, &["title"]) => {
            Some(text_of(paragraph))
        }
        _ => None,
    });
    let document = Document {
        title: given(shown_title).or(given(metadata.title)).or(given(heading)),
        author: given(metadata.author),
        description: given(metadata.description).or(given(metadata.subject)),
        published: given(metadata.created),
        language: given(metadata.language),
        warnings: warning.into_iter().chain(flattened_equations(bytes)).collect(),
        ..Document::default()
    };
    Ok(Other { document: document.into(), shape: Shape::Tree(page), pictures: writer.pictures })
}

/// The library gives an equation's characters in a row, so that a half reads as 12.
fn flattened_equations(bytes: &[u8]) -> Option<Warning> {
    let (mut archive, mut xml) = (zip::ZipArchive::new(Cursor::new(bytes)).ok()?, String::new());
    archive.by_name("word/document.xml").ok()?.read_to_string(&mut xml).ok()?;
    let shapes =
        ["f", "sSup", "sSub", "sSubSup", "rad", "nary", "m", "d"].map(|it| format!("<m:{it}>"));
    let has_shape = |equation: &&str| shapes.iter().any(|shape| equation.contains(shape));
    let count = xml.split("</m:oMath>").filter(has_shape).count();
    let message = format!(
        "{count} of the document's equations are given as their characters alone, without fractions, powers or brackets."
    );
    (count > 0).then(|| Warning::missing(WarningKind::ContentDropped, message))
}

/// The library's limit on nesting bounds the recursion.
struct Writer {
    builder: Builder,
    /// The number by which the text refers to each note.
    notes: HashMap<String, usize>,
    pictures: Vec<Embedded>,
}

impl Writer {
    fn new() -> Self {
        Self { builder: Builder::rendered(None), notes: HashMap::default(), pictures: Vec::new() }
    }

    fn within(&mut self, tag: &str, attributes: &[(&str, &str)], write: impl FnOnce(&mut Self)) {
        self.builder.open(tag);
        attributes.iter().for_each(|(name, value)| self.builder.attr(name, value));
        write(self);
        self.builder.close();
    }

    /// Each different header or footer once, unless it is only the page's number.
    fn margins<'a>(&mut self, margins: impl Iterator<Item = &'a HeaderFooter>) {
        let mut seen = foldhash::HashSet::default();
        for margin in margins {
            let mut trial = Self::new();
            trial.blocks(&margin.content);
            let page = trial.builder.finish();
            let words = page.text(page.root()).to_lowercase().replace("page", "").replace("of", "");
            if words.contains(char::is_alphabetic) && seen.insert(words) {
                self.blocks(&margin.content);
            }
        }
    }

    fn blocks<'a>(&mut self, elements: impl IntoIterator<Item = &'a Element>) {
        let elements: Vec<&Element> = elements.into_iter().collect();
        let frame = |element: &Element| match element {
            Element::Paragraph(it) if has_style(it, &QUOTE_STYLES) => Some("blockquote"),
            Element::Paragraph(it) if has_style(it, &CODE_STYLES) => Some("pre"),
            _ => None,
        };
        for run in elements.chunk_by(|a, b| frame(a) == frame(b)) {
            match run.first().and_then(|first| frame(first)) {
                Some("pre") => self.within("pre", &[], |writer| {
                    for element in run {
                        let Element::Paragraph(line) = element else { continue };
                        writer.builder.text(&(text_of(line) + "\n"));
                    }
                }),
                Some(tag) => {
                    self.within(tag, &[], |writer| run.iter().for_each(|it| writer.block(it)))
                }
                None => {
                    let is_list = |element: &Element| matches!(element, Element::List(_));
                    for run in run.chunk_by(|a, b| is_list(a) && is_list(b)) {
                        let lists = run.iter().filter_map(|element| match element {
                            Element::List(list) => Some(list),
                            _ => None,
                        });
                        self.lists(&lists.collect::<Vec<_>>());
                        run.iter().for_each(|element| self.block(element));
                    }
                }
            }
        }
    }

    fn block(&mut self, element: &Element) {
        match element {
            Element::Heading(heading) => {
                let tag = format!("h{}", heading.level.clamp(1, 6));
                self.within(&tag, &[], |writer| writer.line(&heading.content, true));
            }
            Element::Paragraph(paragraph) => {
                let is_title = has_style(paragraph, &["title"]);
                let tag = if is_title { "h1" } else { "p" };
                self.within(tag, &[], |writer| writer.line(&paragraph.content, is_title));
            }
            Element::Table(table) => self.table(table),
            Element::Image(image) => self.image(image),
            Element::TextBox(text_box) => self.blocks(&text_box.content),
            Element::CodeBlock(code) => {
                self.within("pre", &[], |it| it.builder.text(&code.content))
            }
            Element::ThematicBreak => self.within("hr", &[], |_| ()),
            Element::Footnote(note) => self.note("footnote", note),
            Element::Endnote(note)
                if note.marker.as_ref().is_some_and(|it| it.starts_with("Comment")) =>
            {
                self.note("comment", note)
            }
            Element::Endnote(note) => self.note("endnote", note),
            _ => {}
        }
    }

    /// A heading's style is often bold, which says nothing about its words.
    fn line(&mut self, content: &[InlineContent], is_heading: bool) {
        let has_prose =
            content.iter().any(|it| matches!(it, InlineContent::Text(span) if !is_code(span)));
        for piece in content {
            match piece {
                InlineContent::Text(span) => self.span(span, is_heading, has_prose),
                InlineContent::LineBreak => self.within("br", &[], |_| ()),
                InlineContent::FootnoteRef(mark) => self.mark(format!("footnote-{}", mark.note_id)),
                InlineContent::EndnoteRef(mark) => self.mark(format!("endnote-{}", mark.note_id)),
                InlineContent::CommentRef(mark) => {
                    self.mark(format!("comment-{}", mark.comment_id))
                }
                _ => {}
            }
        }
    }

    fn span(&mut self, span: &TextSpan, is_heading: bool, is_among_prose: bool) {
        let address = span.hyperlink.as_deref().filter(|address| !address.starts_with('#'));
        let tags = [
            (address.is_some(), "a"),
            (span.bold && !is_heading, "strong"),
            (span.italic && !is_heading, "em"),
            (span.strikethrough, "del"),
            (span.vertical_align == Some(VerticalAlign::Superscript), "sup"),
            (span.vertical_align == Some(VerticalAlign::Subscript), "sub"),
            (is_among_prose && is_code(span), "code"),
        ];
        let tags = tags.into_iter().filter_map(|(applies, tag)| applies.then_some(tag));
        for tag in tags.clone() {
            self.builder.open(tag);
            address.filter(|_| tag == "a").inspect(|address| self.builder.attr("href", address));
        }
        self.builder.text(&span.text);
        tags.for_each(|_| self.builder.close());
    }

    fn mark(&mut self, name: String) {
        let (address, next) = (format!("#{name}"), self.notes.len() + 1);
        let number = self.notes.entry(name).or_insert(next).to_string();
        self.within("sup", &[], |it| {
            it.within("a", &[("href", &address)], |it| it.builder.text(&number))
        });
    }

    /// One whose mark was deleted or hidden is not shown.
    fn note(&mut self, kind: &str, note: &Note) {
        let name = format!("{kind}-{}", note.id);
        if self.notes.contains_key(&name) {
            self.within("div", &[("id", &name)], |writer| {
                let author = note.marker.as_ref().filter(|_| kind == "comment");
                author.inspect(|author| writer.builder.text(&format!("{author}:")));
                writer.blocks(&note.content);
            });
        }
    }

    /// A list inside one of another kind comes as a list of its own, at a deeper level.
    fn lists(&mut self, mut lists: &[&List]) {
        while let Some((list, rest)) = lists.split_first() {
            let (deeper, rest) =
                rest.split_at(rest.iter().take_while(|it| it.level > list.level).count());
            self.list(list, deeper);
            lists = rest;
        }
    }

    fn list(&mut self, list: &List, deeper: &[&List]) {
        let start = list.start_number.unwrap_or(1).to_string();
        self.within(if list.ordered { "ol" } else { "ul" }, &[("start", &start)], |writer| {
            for (number, item) in (1..).zip(&list.items) {
                writer.within("li", &[], |writer| {
                    writer.flow(&item.content);
                    item.nested.iter().for_each(|nested| writer.list(nested, &[]));
                    writer.lists(if number == list.items.len() { deeper } else { &[] });
                });
            }
        });
    }

    fn table(&mut self, table: &Table) {
        self.within("table", &[], |writer| {
            // Few people mark a header row, and Markdown has no table without one.
            for (at, row) in table.rows.iter().enumerate() {
                writer.within("tr", &[], |writer| {
                    for cell in &row.cells {
                        let [columns, rows] =
                            [cell.col_span, cell.row_span].map(|it| it.max(1).to_string());
                        let tag = if at == 0 || row.is_header { "th" } else { "td" };
                        let spans = [("colspan", columns.as_str()), ("rowspan", &rows)];
                        writer.within(tag, &spans, |writer| writer.flow(&cell.content));
                    }
                });
            }
        });
    }

    /// Word has a paragraph in every item and cell, where a page has bare text.
    fn flow(&mut self, elements: &[Element]) {
        match elements {
            [Element::Paragraph(only)] => self.line(&only.content, false),
            _ => self.blocks(elements),
        }
    }

    fn image(&mut self, image: &Image) {
        let address = match &image.data {
            Some(bytes) => {
                // Two reports may differ in nothing but their pictures.
                let mut sum = flate2::Crc::new();
                sum.update(bytes);
                let address = format!("picture-{}-{:08x}", self.pictures.len() + 1, sum.sum());
                self.pictures.push(Embedded { address: address.clone(), bytes: bytes.clone() });
                address
            }
            None => image.source_url.clone().unwrap_or_default(),
        };
        let attributes =
            [("src", address.as_str()), ("alt", image.alt_text.as_deref().unwrap_or_default())];
        self.within("p", &[], |writer| writer.within("img", &attributes, |_| ()));
    }
}

fn has_style(paragraph: &Paragraph, styles: &[&str]) -> bool {
    let style = paragraph.style.as_deref().unwrap_or_default();
    styles.contains(&style.to_lowercase().replace(' ', "").as_str())
}

fn is_code(span: &TextSpan) -> bool {
    let font = span.font_name.as_deref().unwrap_or_default().to_lowercase();
    CODE_FONTS.iter().any(|name| font.contains(name))
}

fn text_of(paragraph: &Paragraph) -> String {
    let pieces = paragraph.content.iter().map(|piece| match piece {
        InlineContent::Text(span) => span.text.as_str(),
        InlineContent::LineBreak => "\n",
        _ => "",
    });
    pieces.collect()
}

//! The walk over the tree: what each element adds to the line or the layout.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use tabreel_page::{NodeId, Page};
use url::Url;

use super::cell::Cell;
use super::inline::{self, Place};
use super::layout::{Container, Layout};
use super::line::{self, Line, Separator, Style, is_invisible};
use super::{
    Additions, Footnotes, address, callout, code, data_table, edit_link, listing, maths, spacing,
};
use crate::fields::{Field, Value};
use crate::kind::Kind;
use crate::{Format, Writing};

pub(super) struct Walker<'a> {
    pub page: &'a Page,
    pub format: Format,
    pub has_addresses: bool,
    /// A cell keeps its lines, and nothing is added to explain it.
    pub is_verbatim: bool,
    pub layout: Layout,
    /// By their anchors, and by their own nodes.
    fields: HashMap<NodeId, &'a Field>,
    /// The marks that are still to be written, the next one last.
    missing: Vec<&'a (NodeId, String)>,
    pub cell: Option<Cell>,
    /// The length of the line after the latest bullet in a cell.
    bullet_end: Option<usize>,
    pub notes: &'a Footnotes,
    pub skip: &'a dyn Fn(NodeId) -> bool,
    pub base: Option<Url>,
    pub line: Line,
    pub style: Style,
    pub links: Vec<String>,
    /// In a heading or a cell, blocks become lines.
    pub place: Place,
    keeps_breaks: bool,
    /// The number of the next item in an ordered list, and whether the list has had an item.
    list: (Option<u32>, bool),
    pub cited: HashSet<NodeId>,
    pub unwritten_notes: VecDeque<NodeId>,
}

impl<'a> Walker<'a> {
    pub fn new(
        page: &'a Page,
        Writing { format, without_links }: Writing,
        additions: &Additions<'a>,
        skip: &'a dyn Fn(NodeId) -> bool,
    ) -> Self {
        let &Additions { notes, fields, missing } = additions;
        let mut missing: Vec<_> = missing.iter().collect();
        missing.sort_by_key(|(node, _)| (page.last(*node), std::cmp::Reverse(*node)));
        missing.reverse();
        Self {
            page,
            format,
            has_addresses: format == Format::Markdown && !without_links,
            is_verbatim: false,
            fields: fields
                .iter()
                .flat_map(|field| [(field.node, field), (field.anchor, field)])
                .collect(),
            missing,
            cell: None,
            bullet_end: None,
            layout: Layout::new(format),
            notes,
            skip,
            base: if format == Format::Markdown { address::base(page) } else { None },
            line: Line::default(),
            style: Style::default(),
            links: Vec::new(),
            place: Place::Paragraph,
            keeps_breaks: false,
            list: (None, false),
            cited: HashSet::default(),
            unwritten_notes: VecDeque::new(),
        }
    }

    /// Ends with the notes whose marks were written, wherever the page keeps them.
    pub fn finish(mut self) -> String {
        self.end_block();
        // A rule at the end set off the notes, or something that was left out.
        let kept =
            self.layout.out.strip_suffix("\n\n---").filter(|_| self.format == Format::Markdown);
        self.layout.out.truncate(kept.unwrap_or(&self.layout.out).len());
        self.skip = &|_| false;
        while let Some(note) = self.unwritten_notes.pop_front() {
            let label = self.notes.notes.get(&note).cloned().unwrap_or_default();
            if self.format == Format::Text {
                self.line.text(&format!("[{label}] "), self.style);
            }
            self.layout.open(Container::Footnote(label));
            self.children(note);
            self.end_block();
            self.layout.close();
        }
        self.layout.out
    }

    pub fn is_left_out(&self, node: NodeId) -> bool {
        self.page.is_hidden(node) || (self.skip)(node)
    }

    pub fn node(&mut self, node: NodeId) {
        self.content(node);
        let page = self.page;
        while self.place == Place::Paragraph
            && let Some((_, what)) = self.missing.pop_if(|(gap, _)| page.contains(node, *gap))
        {
            self.end_block();
            self.line.markup("[Missing:", Style::default());
            self.line.separate(Separator::Space);
            self.line.text(what, Style::default());
            self.line.markup("]", Style::default());
            self.end_block();
        }
    }

    fn content(&mut self, node: NodeId) {
        let page = self.page;
        if self.is_left_out(node)
            || (!self.cited.is_empty()
                && (self.cited.contains(&node) || self.notes.trimmings.contains(&node)))
        {
            if !page.is_hidden(node) && Kind::of(page, node).is_block() {
                self.end_block();
            }
            return;
        }
        match (page.as_text(node), self.fields.get(&node).copied()) {
            (Some(text), Some(field)) => return self.labelled(node, text, field),
            (Some(text), None) => return self.text(node, text),
            (None, Some(field)) if field.anchor == node => return self.unlabelled(field),
            (None, Some(field)) if !matches!(field.value, Value::Tick(_)) => return,
            (None, _) => {}
        }
        let class = page.attr(node, "class").unwrap_or_default();
        if self.footnote_mark(node)
            || (maths::is_formula(page, node, page.tag(node), class) && self.formula(node))
        {
            return;
        }
        let kind = Kind::of(page, node);
        if code::is_code(page, node, kind) {
            return self.code(node);
        }
        if matches!(kind, Kind::Inline | Kind::Link)
            && edit_link::is_edit_link(page, node, self.place == Place::Heading)
        {
            return;
        }
        if !matches!(kind, Kind::Link | Kind::Image) && self.icon(node) {
            return;
        }
        let breaks = kind.is_block()
            || (kind != Kind::Image && page.layout(node).is_some_and(|layout| layout.block));
        let (style, keeps_breaks) = (self.style, self.keeps_breaks);
        self.keeps_breaks = match page.layout(node) {
            Some(layout) => layout.preformatted,
            None => {
                keeps_breaks
                    || page
                        .attr(node, "style")
                        .is_some_and(|style| style.contains("white-space") && style.contains("pre"))
            }
        };
        if breaks {
            self.end_block();
        }
        if self.keeps_breaks
            && let Some(sign) =
                page.mark(node, ":before").and_then(|text| listing::sign_of(text.trim()))
        {
            self.line.text(&format!("{sign} "), self.style);
        }
        self.element(node, kind);
        if !self.is_verbatim {
            self.day_of(node);
        }
        if breaks {
            self.end_block();
        }
        (self.style, self.keeps_breaks) = (style, keeps_breaks);
    }

    fn element(&mut self, node: NodeId, kind: Kind) {
        let (page, is_flat) = (self.page, self.place != Place::Paragraph);
        self.style.marks |= match kind {
            Kind::Bold if self.place != Place::Heading => line::BOLD,
            Kind::Italic => line::ITALIC,
            Kind::Struck => line::STRUCK,
            Kind::Code => line::CODE,
            Kind::Superscript => line::SUPERSCRIPT,
            Kind::Subscript => line::SUBSCRIPT,
            _ => 0,
        };
        self.style.marks |= if page.is_struck(node) { line::STRUCK } else { 0 };
        match kind {
            Kind::Mute | Kind::Block if let Some(source) = address::media_source(page, node) => {
                self.media(node, source)
            }
            Kind::Mute => {}
            Kind::Superscript if self.format == Format::Text => self.exponent(node),
            Kind::Image => self.image(node),
            Kind::Break => self.line_break(),
            Kind::Link => self.link(node),
            Kind::Control if page.children(node).next().is_some() => {
                self.line.separate(Separator::Space);
                self.children(node);
                self.line.separate(Separator::Space);
            }
            Kind::List => {
                let start =
                    page.attr(node, "start").and_then(|start| start.trim().parse::<u16>().ok());
                let first = (page.tag(node) == "ol").then(|| start.map_or(1, u32::from));
                let outer = std::mem::replace(&mut self.list, (first, false));
                self.children(node);
                self.list = outer;
            }
            Kind::Item => self.item(node),
            _ if is_flat => self.children(node),
            // A form may set its labels as headings.
            Kind::Heading(_)
                if page.descendants(node).any(|part| self.fields.contains_key(&part)) =>
            {
                self.children(node)
            }
            Kind::Heading(level) => {
                let text = self.flat(node, Place::Heading);
                match self.format {
                    Format::Markdown if !text.is_empty() => {
                        self.layout.block(&format!("{} {text}", "#".repeat(level.into())))
                    }
                    _ => self.layout.block(&text),
                }
            }
            Kind::Rule if self.format == Format::Markdown && !self.layout.is_nested() => {
                if !self.layout.out.is_empty() && !self.layout.out.ends_with("\n---") {
                    self.layout.block("---");
                }
            }
            Kind::Table if data_table::is_data(page, node) => self.table(node),
            Kind::Quote | Kind::Block => self.quote_or_block(node, kind),
            _ => self.children(node),
        }
    }

    pub fn children(&mut self, node: NodeId) {
        let mut previous = None;
        for child in self.page.children(node) {
            if previous.is_some_and(|previous| spacing::stand_apart(self.page, previous, child))
                && self.style.marks & line::CODE == 0
            {
                self.line.separate(Separator::Space);
            }
            self.node(child);
            // An icon between two links is not written, and does not join them.
            if self.page.tag(child) != "svg" {
                previous = Some(child);
            }
        }
    }

    /// An element's content as a single line.
    pub fn flat(&mut self, node: NodeId, place: Place) -> String {
        self.place = place;
        self.children(node);
        let text = self.take_line();
        self.place = Place::Paragraph;
        text
    }

    pub fn end_block(&mut self) {
        if self.place != Place::Paragraph {
            let follows_bullet = self.bullet_end == Some(self.line.text.len());
            self.line.separate(if follows_bullet { Separator::Space } else { Separator::Break });
        } else if !self.line.runs.is_empty() {
            let text = self.take_line();
            self.layout.block(&text);
        }
    }

    fn take_line(&mut self) -> String {
        let text = match (self.format, self.place) {
            (Format::Markdown, place) => inline::write(&self.line, &self.links, place),
            (Format::Text, Place::Paragraph) => self.line.text.clone(),
            (Format::Text, _) if self.is_verbatim => self.line.text.clone(),
            (Format::Text, _) => self.line.text.replace('\n', " "),
        };
        self.line.clear();
        self.bullet_end = None;
        text
    }

    pub fn text(&mut self, node: NodeId, text: &str) {
        if let Some(cell) = self.cell.as_mut().filter(|_| !text.trim().is_empty())
            && cell.continues_line(self.page, node)
        {
            self.line.separator = self.line.separator.min(Separator::Space);
        }
        if !self.keeps_breaks {
            return self.line.text(text, self.style);
        }
        if self.place == Place::Paragraph && self.style == Style::default() && is_laid_out(text) {
            let text: String =
                text.chars().filter(|c| matches!(c, '\n' | '\t') || !is_invisible(*c)).collect();
            self.end_block();
            return self.fenced(text.trim_end().trim_start_matches('\n'), "");
        }
        for (index, text) in text.split('\n').enumerate() {
            if index > 0 {
                self.line_break();
            }
            self.line.text(text, self.style);
        }
    }

    fn line_break(&mut self) {
        if self.line.separator == Separator::Break {
            self.end_block()
        } else {
            self.line.separate(Separator::Break)
        }
    }

    fn item(&mut self, node: NodeId) {
        let (number, has_items) = self.list;
        let value = self.page.attr(node, "value").and_then(|value| value.parse::<u16>().ok());
        let number = number.map(|next| value.map_or(next, u32::from));
        let marker = number.map_or_else(|| "- ".to_owned(), |number| format!("{number}. "));
        let written = self.layout.out.len();
        if self.place == Place::Paragraph {
            self.layout.open(Container::Item { marker, is_first: !has_items });
            self.children(node);
            self.end_block();
            self.layout.close();
        } else {
            if self.place == Place::Cell
                && self.format == Format::Markdown
                && self.page.children(node).next().is_some()
            {
                self.line.markup(marker.replace('-', "•").trim_end(), Style::default());
                self.line.separate(Separator::Space);
                self.bullet_end = Some(self.line.text.len());
            }
            self.children(node);
        }
        self.list = (number.map(|number| number + 1), has_items || self.layout.out.len() > written);
    }

    fn quote_or_block(&mut self, node: NodeId, kind: Kind) {
        let alert = callout::alert(self.page, node);
        if kind == Kind::Block && alert.is_none() {
            return self.children(node);
        }
        let alert = alert.filter(|_| !self.layout.is_nested());
        self.layout.open(Container::Quote);
        self.layout.alert = alert;
        self.children(node);
        self.end_block();
        self.layout.alert = None;
        self.layout.close();
    }
}

/// Some of its lines are indented and the first is not, as in pasted code. Only a fence keeps that.
fn is_laid_out(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.next().is_some_and(|first| !first.starts_with(char::is_whitespace))
        && lines.any(|line| line.starts_with("  ") || line.starts_with('\t'))
}

//! The elements that are written as a unit: links, images, code, formulas and footnote marks.

use tabreel_page::NodeId;

use super::inline::{self, Place, longest_ticks};
use super::line::{self, Line, Separator, Style};
use super::listing::{self, Listing, Part};
use super::{Walker, address, code, maths};
use crate::kind::Kind;
use crate::{Format, visible};

impl Walker<'_> {
    pub(super) fn link(&mut self, node: NodeId) {
        let href = self.page.attr(node, "href").unwrap_or_default();
        if (href.contains('#') || self.place == Place::Heading)
            && self.page.descendants(node).nth(6).is_none()
            && matches!(self.page.text(node).trim(), "#" | "¶" | "§" | "🔗")
        {
            return;
        }
        let is_own_anchor = self.place == Place::Heading && href.starts_with('#');
        if is_own_anchor
            && !self.line.runs.is_empty()
            && self.page.descendants(node).nth(6).is_none()
            && matches!(self.page.text(node).trim(), "top" | "↑")
        {
            return;
        }
        if self.has_addresses
            && !is_own_anchor
            && self.style.marks & line::CODE == 0
            && self.style.link.is_none()
            && let Some(target) = address::target(href, self.base.as_ref())
        {
            self.style.link = Some(self.links.len() as u32);
            self.links.push(target);
        }
        if !self.icon(node) {
            self.children(node);
        }
    }

    pub(super) fn image(&mut self, node: NodeId) {
        let alt = self.page.attr(node, "alt").unwrap_or_default();
        if !alt.is_ascii()
            && self
                .page
                .classes(node)
                .any(|class| class.contains("emoji") || class.contains("smiley"))
        {
            return self.line.text(alt, self.style);
        }
        let source =
            || address::target(address::image_source(self.page, node)?, self.base.as_ref());
        if let Some(source) = self.has_addresses.then(source).flatten() {
            let mut label = Line::default();
            label.text(alt, Style::default());
            let label =
                inline::write(&label, &[], Place::Heading).replace("\\$", "$").replace('$', "\\$");
            self.line.markup(&format!("![{label}]({source})"), self.style);
        } else if !self.icon(node) && self.format == Format::Markdown && !self.has_addresses {
            self.word(alt);
        }
    }

    pub(super) fn media(&mut self, node: NodeId, source: &str) {
        if let Some(target) =
            address::target(source, self.base.as_ref()).filter(|_| self.has_addresses)
        {
            let title = self.page.attr(node, "title").filter(|title| !title.trim().is_empty());
            let kind = if self.page.tag(node) == "audio" { "Audio" } else { "Video" };
            self.line.text(
                title.unwrap_or(kind),
                Style { link: Some(self.links.len() as u32), marks: 0 },
            );
            self.links.push(target);
        }
    }

    /// In a cell, writes the name of an element that shows no text. Says whether it did.
    pub(super) fn icon(&mut self, node: NodeId) -> bool {
        let Some(name) = self.cell.as_ref().and_then(|cell| cell.icon_name(self.page, node)) else {
            return false;
        };
        self.word(name);
        true
    }

    /// "Last year" means nothing once a page is kept, so a short line that says no year gets the day that it stands for.
    pub(super) fn day_of(&mut self, node: NodeId) {
        const MAX_LINE_NODES: usize = 40;
        const MAX_LINE_BYTES: usize = 120;
        let page = self.page;
        let stamp = page.tag(node).ends_with("time").then(|| page.attr(node, "datetime")).flatten();
        let Some((day, line)) = stamp.and_then(|stamp| stamp.get(..10)).zip(page.parent(node))
        else {
            return;
        };
        let is_day = day
            .bytes()
            .zip(b"0000-00-00")
            .all(|(byte, shape)| if *shape == b'-' { byte == b'-' } else { byte.is_ascii_digit() });
        if !is_day || page.descendants(line).nth(MAX_LINE_NODES).is_some() {
            return;
        }
        let said = visible::text(page, node);
        let numbers =
            said.split(|letter: char| !letter.is_ascii_digit()).filter(|part| !part.is_empty());
        let has_year = numbers.clone().any(|number| number.len() == 4) || numbers.count() > 2;
        if !has_year && !said.trim().is_empty() && visible::text(page, line).len() <= MAX_LINE_BYTES
        {
            self.word(&format!("({day})"));
        }
    }

    fn word(&mut self, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        self.line.separate(Separator::Space);
        self.line.text(text, self.style);
        self.line.separate(Separator::Space);
    }

    /// Plain text has no raised letters, and `105` is not `10^5`.
    pub(super) fn exponent(&mut self, node: NodeId) {
        const MAX_CHARS: usize = 8;
        let is_small =
            self.page.descendants(node).nth(4).is_none() && self.page.find(node, "a").is_none();
        let text = if is_small { visible::text(self.page, node) } else { String::new() };
        let is_sign = |c: char| "+-−–./".contains(c);
        let is_power = text.chars().count() <= MAX_CHARS
            && text.chars().all(|c| c.is_alphanumeric() || is_sign(c) || c == ' ')
            && match text.matches(char::is_alphabetic).count() {
                0 => text.contains(char::is_numeric),
                // The endings of ordinals are longer, or else one of these.
                1 => !matches!(text.as_str(), "e" | "o" | "a" | "º" | "ª"),
                _ => text.contains(is_sign),
            };
        let has_base = self.line.separator == Separator::None
            && self.line.text.ends_with(|c: char| c.is_alphanumeric() || c == ')');
        let has_terms = text.chars().skip(1).any(|c| is_sign(c) && c != '.');
        let (open, close) = match is_power && has_base {
            true if has_terms => ("^(", ")"),
            true => ("^", ""),
            false => ("", ""),
        };
        self.line.text(open, self.style);
        self.children(node);
        self.line.text(close, self.style);
    }

    fn listing(&mut self, table: NodeId, listing: Listing) {
        let language =
            if listing.is_diff { "diff".into() } else { code::language(self.page, table) };
        for part in listing.parts {
            self.end_block();
            match part {
                Part::Code(text) => self.fenced(text.trim_matches('\n'), &language),
                Part::Row(row) => self.node(row),
            }
        }
    }

    pub(super) fn code(&mut self, node: NodeId) {
        if self.place == Place::Paragraph
            && matches!(Kind::of(self.page, node), Kind::Table | Kind::Block)
            && let Some(listing) = listing::read(self.page, node)
        {
            return self.listing(node, listing);
        }
        let text = code::text(self.page, node, self.skip);
        self.end_block();
        if self.place != Place::Paragraph {
            for text in text.lines() {
                self.line.text(text, Style { marks: line::CODE, ..self.style });
                self.line.separate(Separator::Break);
            }
        } else {
            self.fenced(&text, &code::language(self.page, node));
        }
    }

    pub(super) fn fenced(&mut self, text: &str, language: &str) {
        if self.format == Format::Text || text.is_empty() {
            return self.layout.block(text);
        }
        let fence = "`".repeat(longest_ticks(text).max(2) + 1);
        self.layout.block(&format!("{fence}{language}\n{text}\n{fence}"));
    }

    pub(super) fn formula(&mut self, node: NodeId) -> bool {
        let Some(maths::Formula { tex, is_display }) = maths::read(self.page, node) else {
            return false;
        };
        match (self.format, is_display && self.place == Place::Paragraph) {
            _ if tex.is_empty() => {}
            (Format::Markdown, false) => self.line.markup(&format!("${tex}$"), self.style),
            (Format::Text, false) => self.line.text(&tex, self.style),
            (format, true) => {
                self.end_block();
                // On a line of its own, a leading sign would start a list or a quote.
                let edge = if tex.starts_with(|c: char| c.is_alphabetic() || "\\{(".contains(c)) {
                    "\n"
                } else {
                    ""
                };
                self.layout.block(&if format == Format::Text {
                    tex
                } else {
                    format!("$${edge}{tex}{edge}$$")
                });
            }
        }
        true
    }

    pub(super) fn footnote_mark(&mut self, node: NodeId) -> bool {
        let Some((&note, label)) =
            self.notes.marks.get(&node).and_then(|note| self.notes.notes.get_key_value(note))
        else {
            return false;
        };
        let caret = if self.format == Format::Markdown { "^" } else { "" };
        self.line.markup(&format!("[{caret}{label}]"), Style { link: None, ..self.style });
        if self.cited.insert(note) {
            self.unwritten_notes.push_back(note);
        }
        true
    }
}

//! The one walk over the tree, which cuts its text into blocks.

use tabreel_page::{NodeId, Page, tags};

use super::names::Label;
use super::{Block, Blocks, Element, Form, Picture, zone};
use crate::kind::Kind;
use crate::markdown::{address, code, data_table, maths};

pub(super) fn cut(page: &Page, with_noscript: bool) -> Blocks {
    let mut cutter = Cutter {
        page,
        with_noscript,
        out: Blocks::default(),

        block: Block::default(),
        opening: None,
        after_break: false,
    };
    cutter.element(page.root(), Kind::Block, Within::default());
    cutter.out
}

struct Cutter<'a> {
    page: &'a Page,
    with_noscript: bool,
    out: Blocks,

    block: Block,
    /// The first image or wordless text of the block that is being gathered.
    opening: Option<NodeId>,
    after_break: bool,
}

/// What the ancestors of a node make of its text.
#[derive(Clone, Copy, Default)]
struct Within {
    element: usize,
    form: Form,
    link: bool,
    page_link: bool,
    person_link: bool,
    bold: bool,
    italic: bool,
    control: bool,
}

impl Cutter<'_> {
    fn node(&mut self, node: NodeId, within: Within) {
        let page = self.page;
        if let Some(text) = page.as_text(node) {
            return self.text(node, text, within);
        }
        match Kind::of(page, node) {
            _ if page.is_hidden(node) => {}
            Kind::Mute
                if page.tag(node) == "script" && maths::is_formula(page, node, "script", "") =>
            {
                self.formula(node, within)
            }
            Kind::Mute | Kind::Block if address::media_source(page, node).is_some() => {
                self.out.pictures.push(Picture { node, next_block: self.out.blocks.len() });
            }
            Kind::Image
                if maths::is_formula(
                    page,
                    node,
                    "img",
                    page.attr(node, "class").unwrap_or_default(),
                ) =>
            {
                self.formula(node, within)
            }
            Kind::Mute => self.block.fields += u32::from(tags::is_field(page.tag(node))),
            Kind::Break if self.after_break && !within.form.is_whole() => self.end_block(),
            Kind::Break => {
                self.after_break = true;
                self.block.breaks += 1;
            }
            Kind::Image | Kind::Rule => {
                if page.tag(node) == "hr" && !within.form.is_whole() {
                    self.end_block();
                } else {
                    self.block.images += 1;
                    self.opening.get_or_insert(node);
                    self.block.last = node;
                }
                self.out.pictures.push(Picture { node, next_block: self.out.blocks.len() });
            }
            Kind::Inline if page.tag(node) == "noscript" && !self.with_noscript => {
                self.out.noscripts.push(node)
            }
            kind => self.element(node, kind, within),
        }
    }

    fn element(&mut self, node: NodeId, kind: Kind, mut within: Within) {
        let page = self.page;
        let label = Label::of(page, node);
        if maths::is_formula(page, node, label.tag, label.class) {
            return self.formula(node, within);
        }
        match kind {
            Kind::Link => {
                let href = page.attr(node, "href");
                within.link = href.is_some();
                within.page_link = href.is_some_and(|href| href.starts_with('#'));
                within.person_link = href.is_some_and(is_profile);
                self.block.links += u32::from(within.link);
            }
            Kind::Bold => within.bold = true,
            Kind::Italic => within.italic = true,
            Kind::Control => within.control = true,
            _ => {}
        }
        if within.form.is_whole() {
            return page.children(node).for_each(|child| self.node(child, within));
        }
        within.form = match kind {
            _ if code::is_code(page, node, kind) => Form::Code,
            Kind::Table if data_table::is_data(page, node) => Form::Table,
            Kind::Heading(level) => Form::Heading(level),
            _ => within.form,
        };
        let breaks = kind.is_block() || within.form.is_whole();
        if breaks {
            self.end_block();
        }
        let (index, first, texts) =
            (self.out.elements.len(), self.out.blocks.len(), self.block.texts);
        self.out.elements.push(Element {
            node,
            parent: within.element,
            blocks: first..first,
            zones: zone::of_markup(label),
            ..Element::default()
        });
        within.element = index;
        page.children(node).for_each(|child| self.node(child, within));
        if within.form.is_whole() {
            (self.opening, self.block.last) =
                (Some(node), page.subtree(node).next_back().unwrap_or(node));
        }
        if breaks {
            self.end_block();
        }
        let is_open = self.block.texts > if first == self.out.blocks.len() { texts } else { 0 };
        let end = self.out.blocks.len() + usize::from(is_open);
        if end == first && index > 0 {
            self.out.elements.truncate(index);
        } else {
            let name = self.out.names.intern(label);
            let element = &mut self.out.elements[index];
            (element.blocks.end, element.name) = (end, name);
        }
    }

    fn formula(&mut self, node: NodeId, within: Within) {
        self.text(node, "a formula", within);
        self.block.formulas += 1;
        self.block.last = self.page.subtree(node).next_back().unwrap_or(node);
    }

    fn text(&mut self, node: NodeId, text: &str, within: Within) {
        let text = text.trim();
        if text.is_empty() {
            return;
        }
        let block = &mut self.block;
        let before = block.counts.words;
        block.counts.add(text, &mut self.out.words);
        let words = block.counts.words - before;
        block.link_words += words * u32::from(within.link);
        block.page_link_words += words * u32::from(within.page_link);
        block.links_to_person |= within.person_link;
        block.bold_words += words * u32::from(within.bold);
        block.italic_words += words * u32::from(within.italic);
        block.control_words += words * u32::from(within.control);
        if block.texts == 0 {
            (block.element, block.form, block.opens_with_link) =
                (within.element, within.form, within.link);
        }
        // Parents come first, and this text's ancestors are all still open.
        let mut other = within.element;
        while other != block.element {
            let deeper = if other > block.element { &mut other } else { &mut block.element };
            *deeper = self.out.elements[*deeper].parent;
        }
        (block.texts, block.last, block.ends_with_link) = (block.texts + 1, node, within.link);
        self.opening.get_or_insert(node);
        self.after_break = false;
    }

    /// Images and fields that stand between blocks are counted towards the next one.
    fn end_block(&mut self) {
        self.after_break = false;
        let first = self.opening.take();
        let Some(first) = first.filter(|_| self.block.texts > 0) else { return };
        let words = self.out.blocks.last().map_or(0, |last| last.hashes.end)..self.out.words.len();
        self.out.blocks.push(Block { first, hashes: words, ..std::mem::take(&mut self.block) });
    }
}

fn is_profile(address: &str) -> bool {
    let mut parts = address.as_bytes().split(|byte| matches!(byte, b'/' | b'?' | b'.')).take(9);
    parts.any(|part| {
        matches!(
            part,
            b"u" | b"user"
                | b"users"
                | b"member"
                | b"members"
                | b"memberlist"
                | b"profile"
                | b"author"
        )
    })
}

//! A conversation's area as a flat list of blocks.
//!
//! An accessibility tree has lost most wrappers, so nesting says nothing about where a message ends.
//! Flattening every source in the same way lets one set of rules serve them all.

use tabreel_page::{NodeId, Page, Rect, tags};

use super::markers::Site;
use super::message::is_button;
use super::{Markers, site};
use crate::Role;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A site's marker says whose message this is.
    Marked(Role),
    /// A screen reader's heading, such as "You said:".
    Speaker(Role),
    /// What only rendered Markdown has: a heading, a list, a table, code or a quotation.
    Rich,
    Paragraph,
    /// Any other text.
    Plain,
    Button,
    Textbox,
    /// A tall box with nothing in it.
    Hollow,
}

pub(super) struct Block {
    pub kind: Kind,
    pub roots: Vec<NodeId>,
    /// Its text with single spaces, or a control's label.
    pub text: String,
    pub rect: Option<Rect>,
}

pub(super) struct Area<'a> {
    pub page: &'a Page,
    pub sites: &'a [&'a Site],
    pub markers: &'a Markers,
}

impl Area<'_> {
    /// Recursion is bounded by the tree's depth limit.
    pub fn collect(&self, parent: NodeId, blocks: &mut Vec<Block>) {
        let page = self.page;
        let mut run = Vec::new();
        for node in page.children(parent).filter(|&node| !page.is_hidden(node)) {
            let kind = self.kind(node);
            if kind.is_none() && self.is_skipped(node) {
                continue;
            }
            if kind.is_none() && self.is_inline(node) {
                run.push(node);
                continue;
            }
            self.end_run(&mut run, None, blocks);
            match kind {
                Some(kind) => blocks.push(self.block(kind, vec![node])),
                None => self.collect(node, blocks),
            }
        }
        let is_whole = page.children(parent).all(|child| run.binary_search(&child).is_ok());
        self.end_run(&mut run, Some(parent).filter(|_| is_whole), blocks);
    }

    /// `whole` is the element that holds the run and nothing else.
    fn end_run(&self, run: &mut Vec<NodeId>, whole: Option<NodeId>, blocks: &mut Vec<Block>) {
        let page = self.page;
        let has_picture = run
            .iter()
            .flat_map(|&node| page.subtree(node))
            .any(|node| page.attr(node, "alt").is_some_and(|alt| !alt.is_empty()));
        let mut block = self.block(Kind::Plain, std::mem::take(run));
        let frame = whole.and_then(|parent| rect(page, parent));
        if !block.text.is_empty() || has_picture {
            block.rect = frame.or(block.rect);
            block.roots = whole.map_or(block.roots, |parent| vec![parent]);
            blocks.push(block);
        } else if frame.is_some_and(|frame| frame.height >= 40.0) {
            blocks.push(Block { kind: Kind::Hollow, rect: frame, ..block });
        }
    }

    fn kind(&self, node: NodeId) -> Option<Kind> {
        let page = self.page;
        if let Some(role) = self.sites.iter().find_map(|site| site::role(page, node, site)) {
            return Some(Kind::Marked(role));
        }
        let is_editable = page.attr(node, "contenteditable").is_some_and(|value| value != "false");
        match page.tag(node) {
            _ if is_button(page, node) => Some(Kind::Button),
            tag if matches!(tag, "textarea" | "input")
                || is_editable
                || page.attr(node, "role") == Some("textbox") =>
            {
                Some(Kind::Textbox)
            }
            _ if let Some(role) = speaker(page, node, self.markers) => Some(Kind::Speaker(role)),
            _ if self.is_skipped(node) => None,
            tag if tags::HEADINGS.contains(&tag)
                || matches!(tag, "ul" | "ol" | "dl" | "pre" | "table" | "blockquote" | "hr") =>
            {
                // Some layouts make the conversation itself a list.
                let holds_messages = page.descendants(node).any(|inner| {
                    self.sites.iter().any(|site| site::role(page, inner, site).is_some())
                });
                (!holds_messages).then_some(Kind::Rich)
            }
            "p" => Some(Kind::Paragraph),
            _ => None,
        }
    }

    fn is_skipped(&self, node: NodeId) -> bool {
        let page = self.page;
        // A toolbar is looked into, since its buttons show where an answer ends.
        matches!(page.tag(node), "head" | "script" | "style" | "svg" | "nav" | "select")
            || page.attr(node, "role") != Some("toolbar") && self.markers.skip.matches(page, node)
    }

    fn is_inline(&self, node: NodeId) -> bool {
        let page = self.page;
        let flows = |node| {
            page.as_text(node).is_some()
                || page
                    .layout(node)
                    .map_or_else(|| tags::is_inline(page.tag(node)), |layout| !layout.block)
        };
        let is_formula =
            page.tag(node) == "math" || page.classes(node).any(|class| class.starts_with("katex"));
        let breaks = |inner| {
            matches!(page.tag(inner), "div" | "p" | "button" | "textarea" | "pre")
                || self.kind(inner).is_some()
        };
        is_formula || flows(node) && !page.descendants(node).any(breaks)
    }

    fn block(&self, kind: Kind, roots: Vec<NodeId>) -> Block {
        let page = self.page;
        let labels = ["aria-label", "placeholder", "data-placeholder", "title"];
        let label =
            roots.first().and_then(|&root| labels.iter().find_map(|name| page.attr(root, name)));
        let text = match label.filter(|_| matches!(kind, Kind::Button | Kind::Textbox)) {
            Some(label) => label.to_owned(),
            None => roots.iter().map(|&root| page.text(root)).collect(),
        };
        let rect = roots
            .iter()
            .filter_map(|&root| page.subtree(root).find_map(|node| rect(page, node)))
            .reduce(union);
        Block { kind, roots, text: text.split_whitespace().collect::<Vec<_>>().join(" "), rect }
    }
}

/// Whose turn a screen reader's heading announces.
pub(super) fn speaker(page: &Page, node: NodeId, markers: &Markers) -> Option<Role> {
    // A heading that is on show was written by one of the speakers, whatever it says.
    let is_on_show = || page.layout(node).is_some_and(|layout| layout.rect.width > 2.0);
    if !tags::HEADINGS[1..].contains(&page.tag(node)) || is_on_show() {
        return None;
    }
    let text = page.text(node);
    [(&markers.user_said, Role::User), (&markers.assistant_said, Role::Assistant)]
        .into_iter()
        .find_map(|(phrases, role)| phrases.matches(&text).then_some(role))
}

fn rect(page: &Page, node: NodeId) -> Option<Rect> {
    page.layout(node).map(|layout| layout.rect).filter(|rect| rect.width > 0.0)
}

fn union(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Rect {
        x,
        y,
        width: (a.x + a.width).max(b.x + b.width) - x,
        height: (a.y + a.height).max(b.y + b.height) - y,
    }
}

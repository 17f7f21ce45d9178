//! One document, indexed for questions about its elements.

use std::collections::HashMap;

use tabreel_page::{NodeId, Page, tags};

use crate::words::tidy;

pub struct Dom<'a> {
    pub page: &'a Page,
    handles: HashMap<u32, NodeId>,
    pub(crate) ids: HashMap<&'a str, NodeId>,
    pub(crate) labels: HashMap<NodeId, Vec<NodeId>>,
    /// In document order.
    pub(crate) headings: Vec<NodeId>,
    pub(crate) legends: Vec<NodeId>,
    /// By node: it or an ancestor is not displayed, or is transparent.
    hidden: Vec<bool>,
    faded: Vec<bool>,
}

impl<'a> Dom<'a> {
    pub fn new(page: &'a Page) -> Self {
        let (handles, ids, labels, headings, legends) = Default::default();
        let unset = vec![false; page.node_count()];
        let mut dom = Self {
            page,
            handles,
            ids,
            labels,
            headings,
            legends,
            hidden: unset.clone(),
            faded: unset,
        };
        for node in page.descendants(page.root()) {
            let parent = page.parent(node).unwrap_or(node).index();
            for (flags, own) in [
                (&mut dom.hidden, page.is_hidden(node) || page.attr(node, ":hidden").is_some()),
                (&mut dom.faded, page.attr(node, ":faded").is_some()),
            ] {
                let inherited = flags.get(parent) == Some(&true);
                flags.get_mut(node.index()).into_iter().for_each(|flag| *flag = own || inherited);
            }
            dom.handles.extend(dom.handle(node).map(|handle| (handle, node)));
            if let Some(id) = page.attr(node, "id") {
                dom.ids.entry(id).or_insert(node);
            }
            if dom.role(node) == "heading" && dom.is_shown(node) {
                dom.headings.push(node);
            } else if page.tag(node) == "legend" && dom.is_shown(node) {
                dom.legends.push(node);
            }
        }
        for label in page.descendants(page.root()).filter(|node| page.tag(*node) == "label") {
            if let Some(control) = dom.labelled_by(label) {
                dom.labels.entry(control).or_default().push(label);
            }
        }
        dom
    }

    /// The number by which the page code knows an element.
    pub fn handle(&self, node: NodeId) -> Option<u32> {
        self.page.attr(node, ":id")?.parse().ok()
    }

    pub fn by_handle(&self, handle: u32) -> Option<NodeId> {
        self.handles.get(&handle).copied()
    }

    pub fn elements(&self) -> impl Iterator<Item = NodeId> {
        // The body of an editor's frame is its field.
        let body = Some(self.page.body()).filter(|body| self.is_field(*body));
        let within = self.page.descendants(self.page.body());
        body.into_iter().chain(within.filter(|node| self.page.as_text(*node).is_none()))
    }

    /// The controls that a person could use now, in document order.
    pub fn controls(&self) -> impl Iterator<Item = NodeId> {
        // A transparent button comes out under the pointer only where it belongs to a row.
        let can_be_seen = |node: &NodeId| {
            self.is_shown(*node)
                || self.page.tag(*node) == "input"
                || self.stands_in(*node)
                || self.records_of(*node).next().is_some()
        };
        self.elements()
            .filter(|node| self.is_control(*node) && self.is_usable(*node))
            .filter(can_be_seen)
    }

    pub fn is_shown(&self, node: NodeId) -> bool {
        self.is_displayed(node) && self.faded.get(node.index()) == Some(&false)
    }

    fn is_displayed(&self, node: NodeId) -> bool {
        self.hidden.get(node.index()) == Some(&false)
    }

    /// Pages hide checkboxes and file inputs behind drawings of their own, and fade buttons in under the pointer.
    pub fn is_usable(&self, node: NodeId) -> bool {
        let parent_is_shown = || self.page.parent(node).is_some_and(|parent| self.is_shown(parent));
        let has_shown_label = || {
            self.labels
                .get(&node)
                .is_some_and(|labels| labels.iter().any(|label| self.is_shown(*label)))
        };
        match self.input_type(node) {
            _ if self.is_shown(node) => true,
            "file" => parent_is_shown(),
            _ if self.stands_in(node) => {
                self.page.ancestors(node).take(3).any(|above| self.is_shown(above))
            }
            "checkbox" | "radio" if has_shown_label() => true,
            _ => self.is_displayed(node) && parent_is_shown() && self.is_control(node),
        }
    }

    /// It takes the input for something that the page draws in its place.
    pub fn stands_in(&self, node: NodeId) -> bool {
        self.page.attr(node, ":stand-in").is_some()
    }

    pub fn is_disabled(&self, node: NodeId) -> bool {
        let is_off = |node| {
            self.page.attr(node, "disabled").is_some()
                || self.page.attr(node, "aria-disabled") == Some("true")
        };
        is_off(node)
            || self
                .page
                .ancestors(node)
                .any(|above| self.page.tag(above) == "fieldset" && is_off(above))
    }

    pub(crate) fn attr(&self, node: NodeId, name: &str) -> &'a str {
        self.page.attr(node, name).unwrap_or_default()
    }

    /// Empty for anything but an `<input>`.
    pub fn input_type(&self, node: NodeId) -> &'a str {
        if self.page.tag(node) == "input" {
            self.page.attr(node, "type").unwrap_or("text")
        } else {
            ""
        }
    }

    pub(crate) fn labelled_by(&self, label: NodeId) -> Option<NodeId> {
        match self.page.attr(label, "for") {
            // Each shadow tree has ids of its own, so the nearest one is meant.
            Some(id) => {
                let near = self
                    .page
                    .parent(label)
                    .into_iter()
                    .flat_map(|parent| self.page.descendants(parent).take(40));
                near.into_iter()
                    .find(|node| self.attr(*node, "id") == id)
                    .or(self.ids.get(id).copied())
            }
            None => self.page.descendants(label).find(|node| tags::is_field(self.page.tag(*node))),
        }
    }

    /// The text that a person sees in an element, cut to `most` characters.
    pub fn text(&self, node: NodeId, most: usize) -> String {
        self.text_without(node, most, |_| false)
    }

    pub(crate) fn text_without(
        &self,
        node: NodeId,
        most: usize,
        skip: impl Fn(NodeId) -> bool,
    ) -> String {
        let mut text = String::new();
        let mut last_block = None;
        for piece in self.legible(node, skip) {
            let block = self.page.ancestors(piece).find(|above| !self.is_inline(*above));
            text.extend((std::mem::replace(&mut last_block, block) != block).then_some(' '));
            text += self
                .page
                .as_text(piece)
                .map_or(" ", |piece| if piece.trim().is_empty() { " " } else { piece });
            if text.len() > most * 8 {
                break;
            }
        }
        tidy(&text, most)
    }

    /// The text nodes and line breaks that are drawn, outside any subtree that `skip` names.
    pub(crate) fn legible(
        &self,
        node: NodeId,
        skip: impl Fn(NodeId) -> bool,
    ) -> impl Iterator<Item = NodeId> {
        let mut skipped: Option<NodeId> = None;
        self.page.descendants(node).filter(move |inner| {
            if skipped.is_some_and(|skipped| self.page.contains(skipped, *inner)) {
                return false;
            }
            let tag = self.page.tag(*inner);
            if self.page.as_text(*inner).is_none() && tag != "br" {
                let is_silent = matches!(tag, "script" | "style" | "select" | "textarea" | "title");
                skipped = (is_silent || skip(*inner)).then_some(*inner);
                return false;
            }
            self.is_shown(*inner)
                && self
                    .page
                    .parent(*inner)
                    .is_some_and(|parent| self.page.attr(parent, ":illegible").is_none())
        })
    }

    pub(crate) fn is_inline(&self, node: NodeId) -> bool {
        let by_tag = || tags::styles_text(self.page.tag(node));
        !matches!(self.page.tag(node), "button" | "label")
            && self.page.layout(node).map_or_else(by_tag, |layout| !layout.block)
    }
}

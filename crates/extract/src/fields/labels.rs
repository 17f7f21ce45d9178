//! The text on a page that names a field.

use std::cell::OnceCell;

use foldhash::HashMap;
use tabreel_page::{NodeId, Page, tags};

use super::values::{Value, is_tick};
use crate::kind::Kind;
use crate::visible;

/// How many nodes of a label are read, and how far from its field one is looked for.
const REACH: usize = 48;

pub(super) struct Labels<'a> {
    page: &'a Page,
    root: NodeId,
    all: Vec<NodeId>,
    by_target: HashMap<&'a str, NodeId>,
    by_id: OnceCell<HashMap<&'a str, NodeId>>,
}

#[derive(Default)]
pub(super) struct Label {
    /// The run of text that the value is written beside.
    pub anchor: Option<NodeId>,
    pub text: String,
    /// A name that is not on the page as text.
    pub name: Option<String>,
    /// Whether its cell, its role or the words before it say what a field with no anchor is for.
    pub is_explained: bool,
}

impl<'a> Labels<'a> {
    pub fn new(page: &'a Page, root: NodeId) -> Self {
        Self { page, root, all: Vec::new(), by_target: HashMap::default(), by_id: OnceCell::new() }
    }

    pub fn add(&mut self, label: NodeId) {
        self.all.push(label);
        if let Some(target) =
            self.page.attr(label, "for").filter(|_| self.texts(label).next().is_some())
        {
            self.by_target.entry(target).or_insert(label);
        }
    }

    /// The ticks that are hidden inside labels.
    pub fn unseen_ticks(&self) -> impl Iterator<Item = NodeId> {
        let page = self.page;
        self.all.iter().filter_map(move |&label| {
            let tick = page.descendants(label).take(REACH).find(|&node| is_tick(page, node))?;
            crate::grid::is_hidden_in(page, label, tick).then_some(tick)
        })
    }

    /// Whether a box only serves a style sheet to fold a note away: a wordless label in running text stands for it.
    pub fn is_toggle(&self, field: NodeId) -> bool {
        let page = self.page;
        let before = self.all.partition_point(|&label| label < field).checked_sub(1);
        before.and_then(|at| self.all.get(at)).is_some_and(|&label| {
            page.next_sibling(label) == Some(field)
                && is_tick(page, field)
                && self.texts(label).all(|(_, text)| !text.contains(char::is_alphanumeric))
        })
    }

    pub fn of(&self, field: NodeId, value: &Value) -> Label {
        let page = self.page;
        let is_tick = matches!(value, Value::Tick(_));
        let name =
            ["aria-label", "title", "placeholder"].iter().find_map(|name| page.attr(field, name));
        let name = name.map(str::trim).filter(|name| !name.is_empty());
        let cell = |node| page.ancestors(node).take(8).find(|&up| Kind::of(page, up) == Kind::Cell);
        let label = self.element(field, is_tick).or_else(|| self.neighbour(field, name, is_tick));

        let texts = label.into_iter().flat_map(|label| self.texts(label));
        let texts: Vec<_> =
            texts.filter(|&(text, _)| is_tick || !page.contains(field, text)).collect();
        let anchor = match is_tick {
            true => texts.first(),
            // A unit may follow the field inside its label.
            false => texts.iter().rfind(|(text, _)| *text < field).or(texts.last()),
        };
        let is_in_cell = cell(field).is_some();
        let follows_words = || {
            let before =
                page.preceding(field).take(4).find(|&node| visible::text_of(page, node).is_some());
            before.zip(page.parent(field)).is_some_and(|(text, up)| page.contains(up, text))
        };
        Label {
            anchor: anchor.map(|&(text, _)| text).filter(|&text| cell(text) == cell(field)),
            text: texts.iter().map(|(_, text)| *text).collect::<Vec<_>>().join(" "),
            name: name
                .filter(|name| texts.is_empty() && !is_in_cell && visible::is_name(name))
                .map(String::from),
            is_explained: is_in_cell
                || page.attr(field, "role") == Some("switch")
                || follows_words(),
        }
    }

    /// The label that the markup gives.
    fn element(&self, field: NodeId, is_tick: bool) -> Option<NodeId> {
        let page = self.page;
        let named =
            page.attr(field, "aria-labelledby").into_iter().flat_map(str::split_ascii_whitespace);
        let named = named.take(4).filter_map(|id| self.ids().get(id).copied());
        let pointing = page.attr(field, "id").and_then(|id| self.by_target.get(id).copied());
        let around = page.ancestors(field).take(6).find(|&up| page.tag(up) == "label");
        let own = is_tick.then_some(field);
        let mut labels = pointing.into_iter().chain(around).chain(own).chain(named);
        labels.find(|&label| {
            self.texts(label).any(|(text, _)| is_tick || !page.contains(field, text))
        })
    }

    /// The words just after a tick. Or those just before a field, if they are its name or in a label.
    fn neighbour(&self, field: NodeId, name: Option<&str>, is_tick: bool) -> Option<NodeId> {
        let page = self.page;
        let is_end = |&node: &NodeId| {
            visible::text_of(page, node).is_some() || tags::is_field(page.tag(node))
        };
        let is_shown = |&text: &NodeId| {
            let holder = visible::common_ancestor(page, field, text);
            let mut between = page.ancestors(text).take_while(|&up| up != holder);
            page.as_text(text).is_some()
                && page.contains(self.root, text)
                && between.all(|up| !page.is_hidden(up) && Kind::of(page, up) != Kind::Mute)
        };
        let after = page.following(field).take(REACH).find(is_end).filter(is_shown);
        let before = page.preceding(field).take(REACH).find(is_end).filter(is_shown);
        let is_name = |&text: &NodeId| name.is_some() && visible::text_of(page, text) == name;
        let is_beside =
            |&text: &NodeId| page.parent(field).is_some_and(|up| page.contains(up, text));
        if is_tick {
            return after.filter(is_name).or(before.filter(is_name)).or(after.filter(is_beside));
        }
        let is_in_label = |&text: &NodeId| {
            let label = page.ancestors(text).take(4).find(|&up| page.tag(up) == "label");
            label.is_some_and(|label| {
                page.attr(label, "for").is_none_or(|id| !self.ids().contains_key(id))
            })
        };
        before.filter(|text| is_name(text) || is_in_label(text))
    }

    fn texts(&self, label: NodeId) -> impl Iterator<Item = (NodeId, &'a str)> + use<'a> {
        let page = self.page;
        let nodes = visible::nodes(page, label).take(REACH);
        nodes.filter_map(move |node| Some((node, visible::text_of(page, node)?)))
    }

    fn ids(&self) -> &HashMap<&'a str, NodeId> {
        let page = self.page;
        self.by_id.get_or_init(|| {
            visible::nodes(page, self.root)
                .filter_map(|node| Some((page.attr(node, "id")?, node)))
                .collect()
        })
    }
}

//! The linked tree that html5ever's tree builder edits. It moves nodes about, which the finished
//! page's layout does not allow.

use std::borrow::Cow;
use std::cell::{Ref, RefCell};

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, QualName, local_name, ns};

use crate::Page;
use crate::builder::{Builder, store};
use crate::tree::Span;

/// A draft node's index. The document is 0, which therefore also serves as "no link".
pub(super) type Handle = usize;

pub(super) struct Sink(pub RefCell<Draft>);

/// Every handle comes from `push`, so indexing `nodes` with one cannot fail.
pub(super) struct Draft {
    pub nodes: Vec<DraftNode>,
    /// Owns the strings and attributes that the nodes refer to.
    pub builder: Builder,
    /// Given to the copies that the tree builder makes of a link that was left open.
    pub last_link: Span,
    /// How many more copies get it, lest a long address be multiplied by a run of short paragraphs.
    pub link_copies: usize,
}

pub(super) struct DraftNode {
    pub name: QualName,
    /// The tag or the text. Empty in an element that the tree builder made up.
    pub string: Span,
    pub attrs: Span,
    pub is_text: bool,
    pub depth: usize,
    pub first: Handle,
    pub next: Handle,
    parent: Option<Handle>,
    last: Handle,
    previous: Handle,
}

impl Draft {
    pub fn new(builder: Builder) -> Self {
        let mut draft =
            Self { nodes: Vec::new(), builder, last_link: Span::default(), link_copies: 0 };
        draft.push(nameless());
        draft
    }

    pub fn append_text(&mut self, parent: Handle, text: &str) {
        self.insert_text(parent, 0, text);
    }

    fn push(&mut self, name: QualName) -> Handle {
        let is_copy = name.local == local_name!("a") && self.link_copies > 0;
        self.link_copies -= usize::from(is_copy);
        self.nodes.push(DraftNode {
            attrs: if is_copy { self.last_link } else { Span::default() },
            name,
            string: Span::default(),
            is_text: false,
            depth: 0,
            first: 0,
            next: 0,
            parent: None,
            last: 0,
            previous: 0,
        });
        self.nodes.len() - 1
    }

    fn insert(&mut self, parent: Handle, before: Handle, child: NodeOrText<Handle>) {
        match child {
            NodeOrText::AppendNode(node) => self.link(parent, before, node),
            NodeOrText::AppendText(text) => self.insert_text(parent, before, &text),
        }
    }

    fn insert_text(&mut self, parent: Handle, before: Handle, text: &str) {
        let node = self.push(nameless());
        self.nodes[node].string = store(&mut self.builder.page.strings, text);
        self.nodes[node].is_text = true;
        self.link(parent, before, node);
    }

    fn link(&mut self, parent: Handle, before: Handle, node: Handle) {
        self.unlink(node);
        let slot = if before == 0 {
            &mut self.nodes[parent].last
        } else {
            &mut self.nodes[before].previous
        };
        let previous = std::mem::replace(slot, node);
        match previous {
            0 => self.nodes[parent].first = node,
            _ => self.nodes[previous].next = node,
        }
        let depth = self.nodes[parent].depth + 1;
        let node = &mut self.nodes[node];
        (node.parent, node.previous, node.next, node.depth) =
            (Some(parent), previous, before, depth);
    }

    fn unlink(&mut self, node: Handle) {
        let Some(parent) = self.nodes[node].parent.take() else { return };
        let DraftNode { previous, next, .. } = self.nodes[node];
        match previous {
            0 => self.nodes[parent].first = next,
            _ => self.nodes[previous].next = next,
        }
        match next {
            0 => self.nodes[parent].last = previous,
            _ => self.nodes[next].previous = previous,
        }
    }
}

fn nameless() -> QualName {
    QualName::new(None, ns!(), local_name!(""))
}

impl TreeSink for Sink {
    type Handle = Handle;
    type Output = Draft;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Draft {
        self.0.into_inner()
    }

    fn get_document(&self) -> Handle {
        0
    }

    #[inline]
    fn elem_name<'a>(&'a self, target: &'a Handle) -> Ref<'a, QualName> {
        Ref::map(self.0.borrow(), |draft| &draft.nodes[*target].name)
    }

    fn create_element(&self, name: QualName, _: Vec<Attribute>, _: ElementFlags) -> Handle {
        self.0.borrow_mut().push(name)
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        self.0.borrow_mut().push(nameless())
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.0.borrow_mut().insert(*parent, 0, child);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        self.append_based_on_parent_node(sibling, &0, child);
    }

    fn append_based_on_parent_node(
        &self,
        table: &Handle,
        other: &Handle,
        child: NodeOrText<Handle>,
    ) {
        let mut draft = self.0.borrow_mut();
        match draft.nodes[*table].parent {
            Some(parent) => draft.insert(parent, *table, child),
            None => draft.insert(*other, 0, child),
        }
    }

    fn get_template_contents(&self, target: &Handle) -> Handle {
        *target
    }

    fn same_node(&self, one: &Handle, other: &Handle) -> bool {
        one == other
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.0.borrow_mut().unlink(*target);
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        let mut draft = self.0.borrow_mut();
        while let child @ 1.. = draft.nodes[*node].first {
            draft.link(*new_parent, 0, child);
        }
    }

    fn allow_declarative_shadow_roots(&self, _: &Handle) -> bool {
        false
    }

    fn parse_error(&self, _: Cow<'static, str>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn add_attrs_if_missing(&self, _: &Handle, _: Vec<Attribute>) {}
}

pub(super) fn attr<'a>(page: &'a Page, node: &DraftNode, name: &str) -> Option<&'a str> {
    let attrs = page.attrs.get(node.attrs.range())?;
    attrs.iter().find(|(key, _)| page.string(*key) == name).map(|&(_, value)| page.string(value))
}

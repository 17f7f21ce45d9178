//! The tree and the ways to read it.

use std::iter::successors;

use url::Url;

/// A document as a flat tree. Methods answer as for an empty node when given another page's id.
#[derive(Debug, Clone)]
pub struct Page {
    pub(crate) url: Option<Url>,
    pub(crate) rendered: bool,
    pub(crate) nodes: Vec<Node>,
    pub(crate) attrs: Vec<(Span, Span)>,
    /// Indexed by node, and shorter than `nodes` when the last ones have no box.
    pub(crate) layouts: Vec<Option<Layout>>,
    pub(crate) strings: String,
}

/// An element or a run of text. Ids compare in document order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct NodeId(pub(crate) u32);

/// A box in CSS pixels, from the document's top left corner.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// How a browser laid an element out.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Layout {
    /// Its computed display breaks the line. Flex and grid items do.
    pub block: bool,
    /// Its computed `white-space` keeps line breaks.
    pub preformatted: bool,
    pub rect: Rect,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Node {
    /// An element's tag, or a text node's text.
    pub string: Span,
    pub attrs: Span,
    pub parent: u32,
    /// One past the last descendant.
    pub end: u32,
    pub is_text: bool,
    pub hidden: bool,
    pub struck: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl NodeId {
    /// The position in document order, below [`Page::node_count`]: a key for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Page {
    pub fn url(&self) -> Option<&Url> {
        self.url.as_ref()
    }

    /// Whether a browser or an accessibility tree supplied the page, leaving out what is unseen.
    pub fn is_rendered(&self) -> bool {
        self.rendered
    }

    /// The document node, tagged `#document`: the parent of the outermost elements.
    pub fn root(&self) -> NodeId {
        NodeId(0)
    }

    /// The `body` element, or the root of a tree that has none.
    pub fn body(&self) -> NodeId {
        self.find(self.root(), "body").unwrap_or_default()
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// An element's lower-case tag. Empty for text.
    #[inline]
    pub fn tag(&self, id: NodeId) -> &str {
        let node = self.node(id);
        if node.is_text { "" } else { self.string(node.string) }
    }

    /// A text node's own text. `None` for an element.
    #[inline]
    pub fn as_text(&self, id: NodeId) -> Option<&str> {
        let node = self.node(id);
        node.is_text.then(|| self.string(node.string))
    }

    /// All text in the subtree as it was written, hidden or not.
    pub fn text(&self, id: NodeId) -> String {
        self.subtree(id).filter_map(|node| self.as_text(node)).collect()
    }

    #[inline(always)]
    pub fn attr(&self, id: NodeId, name: &str) -> Option<&str> {
        let bytes = self.strings.as_bytes();
        let found = self.attr_spans(id).iter().find(|(key, _)| {
            (key.end - key.start) as usize == name.len()
                && bytes.get(key.range()) == Some(name.as_bytes())
        });
        found.map(|&(_, value)| self.string(value))
    }

    /// Names and values, in the order written.
    #[inline]
    pub fn attrs(&self, id: NodeId) -> impl Iterator<Item = (&str, &str)> {
        self.attr_spans(id).iter().map(|&(name, value)| (self.string(name), self.string(value)))
    }

    pub fn classes(&self, id: NodeId) -> impl Iterator<Item = &str> {
        self.attr(id, "class").unwrap_or_default().split_ascii_whitespace()
    }

    pub fn has_class(&self, id: NodeId, class: &str) -> bool {
        self.classes(id).any(|name| name == class)
    }

    #[inline]
    pub fn layout(&self, id: NodeId) -> Option<Layout> {
        self.layouts.get(id.index()).copied().flatten()
    }

    /// Whether a saved page hides this element, and so its subtree, with no way to reveal it.
    /// Never true in a rendered page.
    #[inline]
    pub fn is_hidden(&self, id: NodeId) -> bool {
        self.node(id).hidden
    }

    /// Whether an element's style draws a line through its text.
    #[inline]
    pub fn is_struck(&self, id: NodeId) -> bool {
        self.node(id).struck || self.mark(id, ":struck").is_some()
    }

    /// What the source of a rendered page noted of an element, under a name that starts with `:`.
    /// A saved page has no marks, whatever its attributes are called.
    #[inline]
    pub fn mark(&self, id: NodeId, name: &str) -> Option<&str> {
        if self.rendered { self.attr(id, name) } else { None }
    }

    #[inline]
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        (id.0 != 0).then(|| NodeId(self.node(id).parent))
    }

    /// From the parent up to the root.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.parent(id), |&node| self.parent(node))
    }

    /// Elements and text alike.
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let first = (id.0 + 1 < self.node(id).end).then_some(NodeId(id.0 + 1));
        successors(first, |&node| self.next_sibling(node))
    }

    pub fn child_elements(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.children(id).filter(|&node| !self.node(node).is_text)
    }

    #[inline]
    pub fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        let next = self.node(id).end;
        (next < self.node(self.parent(id)?).end).then_some(NodeId(next))
    }

    /// Everything below a node, in document order.
    pub fn descendants(&self, id: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (id.0 + 1..self.node(id).end).map(NodeId)
    }

    /// A node and everything below it, in document order.
    pub fn subtree(&self, id: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (id.0..self.node(id).end).map(NodeId)
    }

    /// The last node of a subtree.
    #[inline]
    pub fn last(&self, id: NodeId) -> NodeId {
        self.subtree(id).next_back().unwrap_or(id)
    }

    /// All that comes after a subtree, in document order.
    pub fn following(&self, id: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        (self.node(id).end..self.nodes.len() as u32).map(NodeId)
    }

    /// All that begins before a node, its ancestors too, from the nearest back.
    pub fn preceding(&self, id: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        (0..id.0).rev().map(NodeId)
    }

    /// The nodes from `first` to `last`, both included, in document order.
    pub fn range(
        &self,
        first: NodeId,
        last: NodeId,
    ) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (first.0..last.0 + 1).map(NodeId)
    }

    /// Whether `node` is `ancestor` or lies below it. Takes constant time.
    #[inline]
    pub fn contains(&self, ancestor: NodeId, node: NodeId) -> bool {
        ancestor <= node && node.0 < self.node(ancestor).end
    }

    /// The first descendant with this tag.
    pub fn find(&self, id: NodeId, tag: &str) -> Option<NodeId> {
        self.descendants(id).find(|&node| self.tag(node) == tag)
    }

    #[inline]
    pub(crate) fn node(&self, id: NodeId) -> Node {
        self.nodes.get(id.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn string(&self, span: Span) -> &str {
        self.strings.get(span.range()).unwrap_or_default()
    }

    #[inline]
    fn attr_spans(&self, id: NodeId) -> &[(Span, Span)] {
        self.attrs.get(self.node(id).attrs.range()).unwrap_or_default()
    }
}

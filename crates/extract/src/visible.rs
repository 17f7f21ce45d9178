//! The nodes and the text of a subtree that a person sees.

use tabreel_page::{NodeId, Page};

use crate::kind::Kind;

/// In document order. A drawing or a field is among them, but not what it holds.
pub(crate) fn nodes(page: &Page, root: NodeId) -> impl Iterator<Item = NodeId> {
    nodes_with(page, root, false)
}

/// The same, and with what `noscript` holds if the page is read from that.
pub(crate) fn nodes_with(
    page: &Page,
    root: NodeId,
    noscript: bool,
) -> impl Iterator<Item = NodeId> {
    let (mut next, last) = (Some(root), page.last(root));
    std::iter::from_fn(move || {
        loop {
            let node = next?;
            let is_hidden = page.is_hidden(node);
            let is_closed = is_hidden
                || match page.tag(node) {
                    "head" | "script" | "style" | "svg" | "select" | "textarea" | "datalist"
                    | "video" | "audio" | "object" => true,
                    "noscript" => !noscript,
                    "canvas" => Kind::of(page, node) == Kind::Mute,
                    _ => false,
                };
            let passed = if is_closed { page.last(node) } else { node };
            next = page.range(passed, last).nth(1);
            if !is_hidden {
                return Some(node);
            }
        }
    })
}

/// The runs of text that are not blank, trimmed.
pub(crate) fn texts(page: &Page, root: NodeId) -> impl Iterator<Item = (NodeId, &str)> {
    nodes(page, root).filter_map(|node| Some((node, text_of(page, node)?)))
}

/// A text node's trimmed text, unless it is blank.
pub(crate) fn text_of(page: &Page, node: NodeId) -> Option<&str> {
    let is_blank = |c: char| c.is_whitespace() || c == '\u{200b}';
    let text = page.as_text(node)?.trim_ascii();
    let text = if text.as_bytes().first()?.is_ascii() && text.as_bytes().last()?.is_ascii() {
        text
    } else {
        text.trim_matches(is_blank)
    };
    Some(text).filter(|text| !text.is_empty())
}

pub(crate) fn has_text(page: &Page, root: NodeId) -> bool {
    texts(page, root).next().is_some()
}

/// All the text, with a space between its runs.
pub(crate) fn text(page: &Page, root: NodeId) -> String {
    texts(page, root).map(|(_, text)| text).collect::<Vec<_>>().join(" ")
}

pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether words that are not drawn, such as an `aria-label`, are few enough to be a name and not a message.
pub(crate) fn is_name(text: &str) -> bool {
    const MAX_WORDS: usize = 6;
    const MAX_LETTERS: usize = 40;
    // A Chinese, Japanese or Korean character says as much as several letters.
    let letters = text.trim().chars().map(|c| if c >= '\u{2e80}' { 2 } else { 1 });
    letters.sum::<usize>() <= MAX_LETTERS && text.split_whitespace().count() <= MAX_WORDS
}

/// The words of an element's classes: `was-price` has two.
pub(crate) fn class_words(page: &Page, node: NodeId) -> impl Iterator<Item = &str> {
    page.classes(node).flat_map(|class| class.split(['-', '_']))
}

/// Whether what an element is called has one of these lower-case parts.
pub(crate) fn is_named(page: &Page, node: NodeId, parts: &[&str]) -> bool {
    let names = page.attrs(node).filter(|(name, _)| {
        matches!(
            *name,
            "class" | "id" | "aria-label" | "title" | "rel" | "data-testid" | "data-slot"
        )
    });
    let custom_tag = Some(page.tag(node)).filter(|tag| tag.contains('-'));
    names.map(|(_, value)| value).chain(custom_tag).any(|name| {
        let name = name.as_bytes();
        parts.iter().map(|part| part.as_bytes()).any(|part| {
            let first = part.first().copied().unwrap_or_default();
            let mut starts = memchr::memchr2_iter(first, first.to_ascii_uppercase(), name);
            starts.any(|at| {
                name.get(at..at + part.len()).is_some_and(|it| it.eq_ignore_ascii_case(part))
            })
        })
    })
}

/// The smallest subtree that has both nodes.
pub(crate) fn common_ancestor(page: &Page, one: NodeId, other: NodeId) -> NodeId {
    let mut holders = std::iter::once(one).chain(page.ancestors(one));
    holders.find(|&up| page.contains(up, other)).unwrap_or_default()
}

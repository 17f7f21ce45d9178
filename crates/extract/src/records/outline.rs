//! What is measured once for each node of a page, so that lists can be compared in linear time.

use tabreel_page::{NodeId, Page};
use url::Url;

use crate::markdown::address;
use crate::scoring::Survey;
use crate::visible;

/// No more of an element than this is looked at to tell what it is like.
const MAX_NODES: usize = 240;

pub(super) struct Outline<'a> {
    pub page: &'a Page,
    pub survey: &'a Survey,
    pub base: Option<Url>,
    /// The elements that show a text or a picture, in document order.
    pub elements: Vec<NodeId>,
    /// By node: its tag and its first class, or 0 for one that is not seen.
    shapes: Vec<u32>,
    /// By node: the shapes from the body down to it.
    paths: Vec<u32>,
    /// By node: what all before it hold.
    before: Vec<Amount>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Amount {
    pub letters: u32,
    pub texts: u32,
    pub pictures: u32,
    pub links: u32,
    pub headings: u32,
    /// Boxes to tick, buttons and the like.
    pub controls: u32,
}

impl<'a> Outline<'a> {
    pub fn of(page: &'a Page, survey: &'a Survey) -> Self {
        let count = page.node_count();
        let (mut shapes, mut paths) = (vec![0; count], vec![0; count]);
        let (mut before, mut seen) = (vec![Amount::default(); count + 1], Vec::new());
        for node in visible::nodes_with(page, page.root(), survey.cut.has_noscript) {
            let (tag, at) = (page.tag(node), node.index());
            let text = visible::text_of(page, node).unwrap_or_default();
            before[at + 1] = Amount {
                letters: text.len() as u32,
                texts: u32::from(text.contains(char::is_alphanumeric)),
                pictures: u32::from(tag == "img"),
                links: u32::from(tag == "a"),
                headings: u32::from(tabreel_page::tags::HEADINGS.contains(&tag)),
                controls: u32::from(matches!(tag, "input" | "select" | "textarea")),
            };
            if !tag.is_empty() {
                // The classes of the whole page say which page it is.
                let class = page.classes(node).next().filter(|_| !matches!(tag, "html" | "body"));
                shapes[at] = name_hash(name_hash(SEED, tag), class.unwrap_or_default()) | 1;
                let above = page.parent(node).map_or(0, |up| paths[up.index()]);
                paths[at] = (u32::rotate_left(above, 5) ^ shapes[at]).wrapping_mul(PRIME);
                seen.push(node);
            }
        }
        for at in 1..before.len() {
            before[at] = before[at].with(before[at - 1], u32::wrapping_add);
        }
        let (base, elements) = (address::base(page), Vec::new());
        let mut outline = Self { page, survey, base, elements, shapes, paths, before };
        seen.retain(|&node| outline.shows_anything(node));
        outline.elements = seen;
        outline
    }

    pub fn amount(&self, node: NodeId) -> Amount {
        self.amount_from(node, node)
    }

    /// Of the subtrees from `first` to `last`.
    pub fn amount_from(&self, first: NodeId, last: NodeId) -> Amount {
        let at = |index: usize| self.before.get(index).copied().unwrap_or_default();
        at(self.page.last(last).index() + 1).with(at(first.index()), u32::wrapping_sub)
    }

    pub fn shows_anything(&self, node: NodeId) -> bool {
        let amount = self.amount(node);
        amount.letters + amount.pictures > 0
    }

    pub fn shape(&self, node: NodeId) -> u32 {
        self.shapes.get(node.index()).copied().unwrap_or_default()
    }

    /// Equal for elements that one template put in the same place, whatever their own classes.
    pub fn place(&self, node: NodeId) -> u32 {
        let above = self.page.parent(node).and_then(|up| self.paths.get(up.index()));
        name_hash(above.copied().unwrap_or_default(), self.page.tag(node))
    }

    /// The shapes of what it holds, as a sorted set.
    pub fn inner_shapes(&self, node: NodeId) -> Vec<u32> {
        let parts = self.page.descendants(node).take(MAX_NODES);
        let parts = parts.filter(|&part| self.shape(part) != 0 && self.shows_anything(part));
        as_set(parts.map(|part| self.shape(part)).collect())
    }

    /// Its classes, as a sorted set.
    pub fn classes(&self, node: NodeId) -> Vec<u32> {
        as_set(self.page.classes(node).take(24).map(|class| name_hash(SEED, class)).collect())
    }
}

impl Amount {
    fn with(self, other: Self, combine: fn(u32, u32) -> u32) -> Self {
        Self {
            letters: combine(self.letters, other.letters),
            texts: combine(self.texts, other.texts),
            pictures: combine(self.pictures, other.pictures),
            links: combine(self.links, other.links),
            headings: combine(self.headings, other.headings),
            controls: combine(self.controls, other.controls),
        }
    }
}

pub(super) const SEED: u32 = 0x811c_9dc5;
const PRIME: u32 = 0x0100_0193;

/// FNV-1a, less the digits, since `post-17` and `post-18` are one class. Watches store these, so it cannot change.
pub(super) fn name_hash(seed: u32, name: &str) -> u32 {
    let is_heading = name.len() == 2;
    let bytes = name.bytes().filter(|byte| is_heading || !byte.is_ascii_digit());
    bytes.chain([0]).fold(seed, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(PRIME))
}

fn as_set(mut all: Vec<u32>) -> Vec<u32> {
    all.sort_unstable();
    all.dedup();
    all
}

/// How many items two sorted sets have in common.
pub(super) fn shared(one: &[u32], other: &[u32]) -> usize {
    one.iter().filter(|item| other.binary_search(item).is_ok()).count()
}

/// The Jaccard index of two sorted sets. Empty ones are alike.
pub(super) fn likeness(one: &[u32], other: &[u32]) -> f32 {
    let common = shared(one, other);
    match one.len() + other.len() - common {
        0 => 1.0,
        all => common as f32 / all as f32,
    }
}

/// A hash of the links and keys that tell a record from one that reads the same.
pub(super) fn mark(page: &Page, first: NodeId, last: NodeId) -> Option<u64> {
    let keys =
        ["id", "data-id", "data-key", "data-row-key", "row-id"].map(|name| page.attr(first, name));
    let inner = page.range(first, page.last(last)).filter_map(|node| match page.tag(node) {
        "a" => page.attr(node, "href"),
        "input" if page.attr(node, "type") == Some("checkbox") => page.attr(node, "value"),
        _ => None,
    });
    let all: Vec<_> = keys.into_iter().flatten().chain(inner).collect();
    (!all.is_empty()).then(|| super::hash(all))
}

pub(super) fn is_icon(page: &Page, picture: NodeId) -> bool {
    let width = page.layout(picture).map(|layout| layout.rect.width).filter(|width| *width > 0.0);
    width.or_else(|| page.attr(picture, "width")?.parse().ok()).is_some_and(|width| width <= 20.0)
}

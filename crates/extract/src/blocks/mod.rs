//! A page as a list of blocks: paragraphs, headings, items, and whole tables and blocks of code.
//!
//! Blocks and elements refer to each other by position. `cut` makes every such index, so using
//! one cannot fail whatever the page holds.

mod cut;
mod names;
pub(crate) mod words;
pub(crate) mod zone;

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use tabreel_page::{NodeId, Page};

use names::Names;
use words::{Counts, SEED, hash, mix};
use zone::Zones;

#[derive(Debug, Default)]
pub(crate) struct Blocks {
    pub blocks: Vec<Block>,
    /// The elements that hold text, parents first. The root is always there.
    pub elements: Vec<Element>,
    pub pictures: Vec<Picture>,
    pub names: Names,
    /// The hashes of the first words of each block.
    pub words: Vec<u32>,
    /// Whether the text was taken from `noscript` elements too.
    pub has_noscript: bool,
    noscripts: Vec<NodeId>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Block {
    pub first: NodeId,
    pub last: NodeId,
    /// The deepest element that holds all its text.
    pub element: usize,
    pub form: Form,
    pub counts: Counts,
    pub hashes: Range<usize>,
    pub texts: u32,
    pub links: u32,
    pub link_words: u32,
    /// In links to this same page.
    pub page_link_words: u32,
    pub bold_words: u32,
    pub italic_words: u32,
    pub control_words: u32,
    pub breaks: u32,
    pub images: u32,
    pub fields: u32,
    pub formulas: u32,
    pub links_to_person: bool,
    pub opens_with_link: bool,
    pub ends_with_link: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Form {
    #[default]
    Text,
    Heading(u8),
    Code,
    Table,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Element {
    pub node: NodeId,
    pub parent: usize,
    /// The nearest ancestor that holds more blocks.
    pub group: usize,
    pub blocks: Range<usize>,
    pub name: usize,
    pub zones: Zones,
    pub depth: u32,
    /// Equal for elements that a template put in the same place.
    pub path: u32,
}

/// An image or a rule. It has no score, and follows the blocks around it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Picture {
    pub node: NodeId,
    pub next_block: usize,
}

impl Form {
    fn is_whole(self) -> bool {
        matches!(self, Self::Code | Self::Table)
    }

    pub fn is_heading(self) -> bool {
        matches!(self, Self::Heading(_))
    }
}

impl Block {
    pub fn words(&self) -> f32 {
        self.counts.words as f32
    }

    pub fn unlinked_words(&self) -> f32 {
        (self.counts.words - self.link_words) as f32
    }

    /// Its unlinked words, if it reads like sentences.
    pub fn prose(&self) -> f32 {
        let is_prose = self.counts.words >= 10 && self.counts.stops + self.counts.commas > 0;
        if is_prose { self.unlinked_words() } else { 0.0 }
    }

    /// Its visible text, with spaces collapsed.
    pub fn text(&self, page: &Page) -> String {
        let mut text = String::new();
        let mut unseen = None;
        for node in page.range(self.first, self.last) {
            if unseen.is_some_and(|unseen| page.contains(unseen, node)) {
                continue;
            }
            match (page.as_text(node), crate::kind::Kind::of(page, node)) {
                (Some(part), _) => text.push_str(part),
                (_, kind)
                    if kind == crate::kind::Kind::Mute
                        || page.is_hidden(node)
                        || page.tag(node) == "noscript" =>
                {
                    unseen = Some(node)
                }
                (_, kind) if kind.is_block() || kind == crate::kind::Kind::Break => text.push(' '),
                _ => {}
            }
        }
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Blocks {
    /// A saved page that scripts would have filled is read from its `noscript` copy.
    pub fn of(page: &Page) -> Self {
        const MIN_NOSCRIPT_WORDS: f32 = 60.0;
        let mut found = cut::cut(page, false);
        let texts = found.noscripts.iter().flat_map(|&node| page.subtree(node));
        let texts =
            texts.filter(|&node| page.parent(node).is_some_and(|up| page.tag(up) != "style"));
        let unseen: usize = texts
            .filter_map(|node| page.as_text(node))
            .map(|text| text.split_ascii_whitespace().count())
            .sum();
        let seen: f32 = found.blocks.iter().map(Block::prose).sum();
        if !page.is_rendered() && unseen as f32 > seen.max(MIN_NOSCRIPT_WORDS) {
            found = Self { has_noscript: true, ..cut::cut(page, true) };
        }
        found.inherit();
        found
    }

    pub fn hashes(&self, block: &Block) -> &[u32] {
        &self.words[block.hashes.clone()]
    }

    pub fn zones(&self, block: &Block) -> Zones {
        self.elements[block.element].zones
    }

    /// The zones of any node, also of one that holds no text.
    pub fn zones_at(&self, page: &Page, node: NodeId) -> Zones {
        self.elements[self.element_at(page, node)].zones
    }

    /// The smallest of the elements that a node is in.
    pub fn element_at(&self, page: &Page, node: NodeId) -> usize {
        let mut holders = std::iter::once(node).chain(page.ancestors(node));
        let at = holders.find_map(|up| self.elements.binary_search_by_key(&up, |it| it.node).ok());
        at.unwrap_or(0)
    }

    /// The blocks that a subtree has a part in. If there are none, the range is where they would be.
    pub fn within(&self, page: &Page, node: NodeId) -> Range<usize> {
        let start = self.blocks.partition_point(|block| block.last < node);
        start..self.blocks.partition_point(|block| block.first <= page.last(node)).max(start)
    }

    pub fn shape(&self, element: &Element) -> u32 {
        self.names.names[element.name].shape
    }

    /// An element and its ancestors, less the root.
    pub fn lineage(&self, element: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(element), |&at| Some(self.elements[at].parent))
            .take_while(|&at| at != 0)
    }

    fn inherit(&mut self) {
        static NAMED: LazyLock<HashMap<u32, Zones>> = LazyLock::new(|| {
            let lists = zone::WORDS.iter();
            lists
                .flat_map(|&(zone, words)| {
                    words.split(' ').map(move |word| (hash(SEED, word), zone))
                })
                .collect()
        });
        let zones_of = |name| {
            self.names
                .tokens_of(name)
                .iter()
                .filter_map(|token| NAMED.get(token))
                .fold(0, |all, zone| all | zone)
        };
        let named: Vec<Zones> = self.names.names.iter().map(zones_of).collect();
        for at in 1..self.elements.len() {
            let (element, parent) = (&self.elements[at], &self.elements[self.elements[at].parent]);
            let is_wrapper = element.blocks.len() * 10 > self.blocks.len() * 7;
            let zones = element.zones | parent.zones | named[element.name];
            self.elements[at] = Element {
                zones: if is_wrapper { zones & !zone::NAMED } else { zones },
                group: if parent.blocks.len() > element.blocks.len() {
                    element.parent
                } else {
                    parent.group
                },
                depth: parent.depth + 1,
                path: mix(parent.path.rotate_left(5), self.shape(element)),
                ..element.clone()
            };
        }
    }
}

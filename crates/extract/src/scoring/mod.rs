//! How likely each block is to be main content.
//!
//! Lexicons score the names of a block's elements, its words and the page's traits. A forest of
//! boosted trees reads those scores beside features of the text and the tree. Further forests also
//! read the scores that the blocks around it got. Training uses this same code, through [`Survey`].

mod context;
pub(crate) mod cues;
mod features;
mod lexical;
mod lists;
mod model;
mod structure;
mod table;
mod traits;

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use tabreel_page::Page;

pub use model::{
    DEPTH, Forest, HEADS, Heads, LEAF_UNIT, Lexicon, Lexicons, Model, Tree, WEIGHT_UNIT,
};
pub(crate) use table::Sums;
pub use table::{LEVELS, Table};
pub use traits::PAGE_TYPES;

use crate::PageType;
use crate::blocks::{Block, Blocks, Form, words, zone};
use crate::declared::Declared;
use lists::Record;

/// All that scoring knows of a page.
#[derive(Debug)]
pub struct Survey {
    pub(crate) cut: Blocks,
    /// The block that best matches the declared title.
    pub(crate) title: Option<usize>,
    pub(crate) words: Sums,
    pub(crate) unlinked: Sums,
    pub(crate) prose: Sums,
    title_likeness: Vec<f32>,
    description: Vec<u32>,
    /// The words of the titles, and the pairs of words in all that the page declares of its text.
    topic: HashSet<u32>,
    summary: HashSet<(u32, u32)>,
    /// For each block, a small number shared by the blocks in the same place of a template.
    pub(crate) templates: Vec<usize>,
    /// For each block, the card, post or the like that it is in.
    pub(crate) records: Vec<Record>,
    traits: Vec<u32>,
}

pub(crate) struct Scores {
    /// For each block, the probability that it is main content.
    pub blocks: Vec<f32>,
    pub page_type: PageType,
}

impl Survey {
    pub fn of(page: &Page) -> Self {
        Self::new(page, &Declared::of(page))
    }

    pub(crate) fn new(page: &Page, declared: &Declared<'_>) -> Self {
        let cut = Blocks::of(page);
        let titles: Vec<_> = declared.titles().map(|title| words::hashes(&title)).collect();
        let likeness = |block| {
            titles.iter().map(|title| overlap(cut.hashes(block), title)).fold(0.0, f32::max)
        };
        let title_likeness: Vec<f32> = cut
            .blocks
            .iter()
            .map(|block| if block.counts.words > 40 { 0.0 } else { likeness(block) })
            .collect();
        let mut paths = HashMap::default();
        let templates = cut.blocks.iter().map(|block| {
            let next = paths.len();
            *paths.entry(cut.elements[block.element].path).or_insert(next)
        });
        let sums = |value: fn(&Block) -> f32| Sums::of(cut.blocks.iter().map(value));
        let mut survey = Self {
            records: lists::records(&cut),
            title: title_block(&cut, &title_likeness),
            words: sums(Block::words),
            unlinked: sums(Block::unlinked_words),
            prose: sums(Block::prose),
            templates: templates.collect(),
            description: words::hashes(&declared.description().unwrap_or_default()),
            topic: titles.concat().into_iter().collect(),
            summary: declared.summaries().flat_map(words::pairs).collect(),
            traits: Vec::new(),
            title_likeness,
            cut,
        };
        survey.traits = traits::of(page, declared, &survey);
        survey
    }

    /// The text of each block.
    pub fn texts(&self, page: &Page) -> Vec<String> {
        self.cut.blocks.iter().map(|block| block.text(page)).collect()
    }

    /// For each block, a number that it shares with those in the same place of a template.
    pub fn templates(&self) -> &[usize] {
        &self.templates
    }

    /// The tokens from which the page's type is told.
    pub fn traits(&self) -> &[u32] {
        &self.traits
    }

    /// What the first forest reads.
    pub fn features(&self, lexicons: &Lexicons) -> Table {
        let mut table = Table::new(self.cut.blocks.len());
        features::add(self, &mut table);
        structure::add(self, &mut table);
        lexical::add(self, lexicons, &mut table);
        table
    }

    /// Makes `table`, of which `width` columns came from [`Self::features`], what the next forest reads.
    pub fn add_context(&self, table: &mut Table, width: usize, logits: &[f32]) {
        table.truncate(width);
        context::add(self, logits, table);
    }

    pub(crate) fn score(&self, model: &Model) -> Scores {
        let mut table = self.features(&model.lexicons);
        let width = table.width();
        let mut logits = vec![0.0; table.rows()];
        for (stage, forest) in model.forests.iter().enumerate() {
            if stage > 0 {
                self.add_context(&mut table, width, &logits);
            }
            logits = forest.logits(&table);
        }
        let blocks = logits.into_iter().map(probability).collect();
        Scores { blocks, page_type: self.page_type(model) }
    }

    pub(crate) fn page_type(&self, model: &Model) -> PageType {
        let types = PAGE_TYPES.into_iter().zip(model.lexicons.traits.score(&self.traits));
        types.max_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or_default().0
    }

    /// For each block, the sum of `values` over the blocks of its template.
    pub(crate) fn by_template(&self, values: impl Iterator<Item = f32>) -> Vec<f32> {
        let mut totals = vec![0.0; self.templates.len()];
        self.templates.iter().zip(values).for_each(|(&template, value)| totals[template] += value);
        self.templates.iter().map(|&template| totals[template]).collect()
    }

    /// For each block, the blocks of its group, then of that group's group, and so on.
    fn groups(&self) -> impl Iterator<Item = Vec<usize>> {
        let elements = &self.cut.elements;
        let nearest =
            |at: usize| if elements[at].blocks.len() > 1 { at } else { elements[at].group };
        let first = self.cut.blocks.iter().map(|block| nearest(block.element)).collect();
        std::iter::successors(Some(first), |groups: &Vec<usize>| {
            Some(groups.iter().map(|&at| elements[at].group).collect())
        })
    }

    /// For each block, the blocks of the smallest element that also holds block `other`.
    fn shared_with(&self, other: usize) -> impl Iterator<Item = &Range<usize>> {
        let elements = &self.cut.elements;
        let mut shared = vec![0; elements.len()];
        for (at, element) in elements.iter().enumerate() {
            shared[at] = if element.blocks.contains(&other) { at } else { shared[element.parent] };
        }
        self.cut.blocks.iter().map(move |block| &elements[shared[block.element]].blocks)
    }
}

pub fn probability(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The Dice coefficient of two short lists of words.
pub(crate) fn overlap(one: &[u32], other: &[u32]) -> f32 {
    let shared = one.iter().filter(|word| other.contains(word)).count().min(other.len());
    2.0 * shared as f32 / (one.len() + other.len()).max(1) as f32
}

fn title_block(cut: &Blocks, likeness: &[f32]) -> Option<usize> {
    let merits = cut.blocks.iter().zip(likeness).map(|(block, likeness)| {
        let rank = match block.form {
            Form::Heading(1) => 0.6,
            Form::Heading(2) => 0.25,
            Form::Heading(_) => 0.15,
            _ => 0.0,
        };
        let is_aside = cut.zones(block)
            & (zone::NAVIGATION | zone::FOOTER | zone::ASIDE | zone::CONSENT | zone::MENU)
            != 0;
        likeness + rank - 0.2 * f32::from(u8::from(is_aside) + u8::from(block.link_words > 0))
    });
    let best = merits.enumerate().rev().max_by(|one, other| one.1.total_cmp(&other.1));
    best.filter(|&(_, merit)| merit > 0.55).map(|(at, _)| at)
}

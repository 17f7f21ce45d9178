//! The part of a page in which its product is offered: around its name, and apart from its neighbours.

use std::ops::Range;

use foldhash::HashMap;
use tabreel_page::{NodeId, Page};

use super::text::Text;
use crate::blocks::{Form, words, zone};
use crate::scoring::{Survey, overlap};
use crate::visible;

/// How many blocks before and after the name are looked at.
const BEFORE: usize = 40;
const AFTER: usize = 500;

pub(super) struct Region<'a> {
    pub page: &'a Page,
    pub survey: &'a Survey,
    /// The block with the product's name.
    pub name: usize,
    /// The visible ones.
    pub nodes: Vec<NodeId>,
    pub text: Text,
    /// For each of the survey's elements, whether it is in the card of some other thing.
    in_card: Vec<bool>,
}

impl<'a> Region<'a> {
    pub fn around(page: &'a Page, survey: &'a Survey, name: usize) -> Self {
        let blocks = &survey.cut.blocks;
        let first = name.checked_sub(BEFORE).and_then(|at| blocks.get(at));
        let (first, last) = (first.map_or(page.root(), |it| it.first), blocks.get(name + AFTER));
        let nodes: Vec<_> = visible::nodes_with(page, page.root(), survey.cut.has_noscript)
            .skip_while(|&node| node < first)
            .take_while(|&node| last.is_none_or(|last| node <= last.last))
            .collect();
        let text = Text::of(page, nodes.iter().copied());
        Self { page, survey, name, nodes, text, in_card: cards(page, survey, name) }
    }

    pub fn block_of(&self, node: NodeId) -> usize {
        self.survey.cut.within(self.page, node).start
    }

    /// In blocks, and below zero before the name.
    pub fn distance(&self, node: NodeId) -> isize {
        self.block_of(node) as isize - self.name as isize
    }

    /// Whether a node belongs to another product, or to the frame of the site.
    pub fn is_foreign(&self, node: NodeId) -> bool {
        let frame = zone::NAVIGATION | zone::FOOTER | zone::RELATED | zone::COMMENTS;
        self.is_in_card(node) || self.own_zones(node) & frame != 0
    }

    pub fn is_in_card(&self, node: NodeId) -> bool {
        self.in_card.get(self.survey.cut.element_at(self.page, node)) == Some(&true)
    }

    /// The zones that a node is in, and the name is not.
    pub fn own_zones(&self, node: NodeId) -> zone::Zones {
        let cut = &self.survey.cut;
        cut.zones_at(self.page, node) & !cut.blocks.get(self.name).map_or(0, |it| cut.zones(it))
    }

    /// The product's name as it is shown, less a number or a button in the same heading.
    pub fn heading(&self, titles: &[String]) -> Option<String> {
        let block = self.survey.cut.blocks.get(self.name)?;
        let runs =
            self.text.runs.iter().filter(|run| (block.first..=block.last).contains(&run.node));
        let runs: Vec<_> = runs.map(|run| self.text.get(run.span.clone())).collect();
        let is_in_title = |run: &&str| {
            titles.iter().any(|title| title.to_lowercase().contains(&run.to_lowercase()))
        };
        let (known, whole) = (
            runs.iter().copied().filter(is_in_title).collect::<Vec<_>>().join(" "),
            runs.join(" "),
        );
        let name = if known.len() * 3 > whole.len() * 2 { known } else { whole };
        Some(name.trim_end_matches([' ', '|']).to_owned()).filter(|it| !it.is_empty())
    }

    /// The short lines that are the product's own, each with its place, in lower case.
    pub fn own_lines(&self, most_bytes: usize) -> impl Iterator<Item = (Range<usize>, String)> {
        let short = self.text.lines().filter(move |line| line.len() <= most_bytes);
        let own = short.filter(|line| !self.is_foreign(self.text.node_at(line.start)));
        own.map(|line| (line.clone(), self.text.lower(line)))
    }
}

/// The block that shows a product's name: the page's title, unless another is more like the declared name.
pub(super) fn name_block(survey: &Survey, declared: Option<&str>) -> Option<usize> {
    let cut = &survey.cut;
    let name = words::hashes(declared.unwrap_or_default());
    let merits = cut.blocks.iter().enumerate().filter(|(_, block)| block.counts.words <= 40);
    let merits = merits.map(|(at, block)| {
        let is_aside = cut.zones(block) & (zone::NAVIGATION | zone::MENU | zone::CONSENT) != 0;
        let merit = overlap(cut.hashes(block), &name)
            + 0.5 * f32::from(survey.title == Some(at))
            + 0.3 * f32::from(block.form == Form::Heading(1))
            + 0.15 * f32::from(block.form.is_heading())
            - 0.3 * f32::from(is_aside || block.link_words == block.counts.words);
        (at, merit)
    });
    let best = merits.rev().max_by(|one, other| one.1.total_cmp(&other.1));
    best.filter(|&(_, merit)| merit > 0.15).map(|(at, _)| at)
}

/// A card is one of several like elements that each have a picture and lead to another page.
fn cards(page: &Page, survey: &Survey, name: usize) -> Vec<bool> {
    const MAX_CARD_BLOCKS: usize = 24;
    const MAX_CARD_NODES: usize = 400;
    let cut = &survey.cut;
    let near = name.saturating_sub(BEFORE * 2)..name + AFTER + BEFORE;
    let leads_away = |node: NodeId| {
        page.attr(node, "href").is_some_and(|href| {
            page.tag(node) == "a"
                && !href.is_empty()
                && !href.starts_with(['#', '?'])
                && !href.starts_with("javascript")
                && page.url().is_none_or(|url| url.path() == "/" || !href.contains(url.path()))
        })
    };
    let may_be_card = |at: &usize| {
        let element = &cut.elements[*at];
        let inside = || page.subtree(element.node).take(MAX_CARD_NODES);
        let is_named_by_link = || {
            let mut blocks = cut.blocks.iter().take(element.blocks.end).skip(element.blocks.start);
            element.blocks.len() > 1 && blocks.any(|it| it.form.is_heading() && it.link_words > 0)
        };
        element.group == element.parent
            && near.contains(&element.blocks.start)
            && element.blocks.len() <= MAX_CARD_BLOCKS
            && !element.blocks.contains(&name)
            && inside().any(leads_away)
            && (inside().any(|node| page.tag(node) == "img") || is_named_by_link())
    };
    // Sections of one layout are alike too, but they differ in what they hold.
    let kind = |at: usize| {
        let element = &cut.elements[at];
        (element.path, cut.elements.get(at + 1).map(|first| first.path))
    };
    let all: Vec<usize> = (1..cut.elements.len()).filter(may_be_card).collect();
    let mut counts = HashMap::<_, usize>::default();
    all.iter().for_each(|&at| *counts.entry(kind(at)).or_default() += 1);
    let mut in_card = vec![false; cut.elements.len()];
    for (at, element) in cut.elements.iter().enumerate().skip(1) {
        let is_card = all.binary_search(&at).is_ok() && counts.get(&kind(at)) > Some(&1);
        in_card[at] = is_card || in_card[element.parent];
    }
    in_card
}

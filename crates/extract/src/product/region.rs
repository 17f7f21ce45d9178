//! The part of a page in which its product is offered: around its name, and apart from its neighbours.

use std::ops::Range;

use tabreel_page::{NodeId, Page};

use super::neighbours;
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
    /// The elements whose headings say that they hold other products, in order and apart.
    sections: Vec<NodeId>,
}

impl<'a> Region<'a> {
    pub fn around(page: &'a Page, survey: &'a Survey, name: usize) -> Self {
        Self::within(page, survey, name, BEFORE, AFTER)
    }

    /// Only so many blocks `before` and `after` the name.
    pub fn within(
        page: &'a Page,
        survey: &'a Survey,
        name: usize,
        before: usize,
        after: usize,
    ) -> Self {
        let blocks = &survey.cut.blocks;
        let first = name.checked_sub(before).and_then(|at| blocks.get(at));
        let (first, last) = (first.map_or(page.root(), |it| it.first), blocks.get(name + after));
        let nodes: Vec<_> = visible::nodes_with(page, page.root(), survey.cut.has_noscript)
            .skip_while(|&node| node < first)
            .take_while(|&node| last.is_none_or(|last| node <= last.last))
            .collect();
        let text = Text::of(page, nodes.iter().copied());
        // A card is known by its like, which may lie outside the region.
        let near = name.saturating_sub(BEFORE * 2)..name + after + BEFORE;
        let in_card = neighbours::cards(page, survey, name, near);
        let sections = neighbours::sections(page, survey, name + 1..name + after, &text);
        Self { page, survey, name, nodes, text, in_card, sections }
    }

    pub fn block_of(&self, node: NodeId) -> usize {
        self.survey.cut.within(self.page, node).start
    }

    /// In blocks, and below zero before the name.
    pub fn distance(&self, node: NodeId) -> isize {
        self.block_of(node) as isize - self.name as isize
    }

    /// Those whose distance is at least `from`, and below `to`.
    pub fn nodes_between(&self, from: isize, to: isize) -> &[NodeId] {
        let at = |distance| self.nodes.partition_point(|&node| self.distance(node) < distance);
        self.nodes.get(at(from)..at(to)).unwrap_or_default()
    }

    pub fn has_picture(&self) -> bool {
        let mut pictures = self.nodes.iter().copied().filter(|&it| self.page.tag(it) == "img");
        pictures.any(|it| !self.is_foreign(it) && self.own_zones(it) & zone::HEADER == 0)
    }

    /// Whether a node belongs to another product, or to the frame of the site.
    pub fn is_foreign(&self, node: NodeId) -> bool {
        let frame = zone::NAVIGATION | zone::FOOTER | zone::RELATED | zone::COMMENTS;
        let section = self.sections.partition_point(|&it| it <= node).checked_sub(1);
        section.is_some_and(|at| self.page.contains(self.sections[at], node))
            || self.is_in_card(node)
            || self.own_zones(node) & frame != 0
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

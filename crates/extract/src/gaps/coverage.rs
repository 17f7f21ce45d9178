//! Whether a place on the page is in or beside what the read returns.

use tabreel_page::{NodeId, Page};

use crate::PageType;
use crate::blocks::zone::{self, Zones};
use crate::blocks::{Blocks, Form};
use crate::scoring::{Sums, Survey};

/// How many dropped blocks may stand between a place and the content.
const REACH: usize = 12;

/// The parts of a page that are about something else than its content.
const ELSEWHERE: Zones = zone::ASIDE
    | zone::SIDEBAR
    | zone::RELATED
    | zone::CONSENT
    | zone::PROMOTION
    | zone::REVIEWS
    | zone::DIALOG
    | zone::COMMENTS;
const FRAME: Zones = zone::NAVIGATION | zone::HEADER | zone::FOOTER;

pub(super) struct Coverage<'a> {
    pub page: &'a Page,
    pub survey: &'a Survey,
    pub cut: &'a Blocks,
    pub page_type: PageType,
    /// `None` when all of the page is returned.
    pub kept: Option<&'a [bool]>,
    /// How many blocks are returned.
    pub returned: Sums,
    noted: &'a [NodeId],
}

impl<'a> Coverage<'a> {
    pub fn new(
        page: &'a Page,
        survey: &'a Survey,
        page_type: PageType,
        kept: Option<&'a [bool]>,
        noted: &'a [NodeId],
    ) -> Self {
        let is_kept = |at: usize| kept.is_none_or(|kept| kept.get(at) == Some(&true));
        let returned = Sums::of((0..survey.cut.blocks.len()).map(|at| f32::from(is_kept(at))));
        Self { page, survey, cut: &survey.cut, page_type, kept, returned, noted }
    }

    pub fn is_kept(&self, block: usize) -> bool {
        self.returned.over(&(block..block + 1)) > 0.0
    }

    /// Whether an element has, holds or lies in a gap that the page's source has told of.
    pub fn is_noted(&self, node: NodeId) -> bool {
        let next = self.noted.get(self.noted.partition_point(|&noted| noted < node));
        next.is_some_and(|&noted| self.page.contains(node, noted))
            || (!self.noted.is_empty()
                && self.page.ancestors(node).any(|up| self.noted.binary_search(&up).is_ok()))
    }

    /// Whether some of an element's text is returned.
    pub fn returns(&self, node: NodeId) -> bool {
        self.kept.is_none() || self.returned.over(&self.cut.within(self.page, node)) > 0.0
    }

    /// Whether an element is a part of the content, or would be if it had text.
    pub fn has(&self, node: NodeId) -> bool {
        self.returns(node) || self.is_near(node, ELSEWHERE | FRAME) || self.returned.total() == 0.0
    }

    /// Whether a pager belongs to the content. It is navigation itself, and may be in a footer.
    pub fn is_paged_by(&self, node: NodeId) -> bool {
        let is_in_table = |at: usize| self.cut.blocks[at].form == Form::Table && self.is_kept(at);
        self.kept.is_none()
            || self.cut.within(self.page, node).take(1).any(is_in_table)
            || self.is_near(node, ELSEWHERE)
    }

    /// Whether a link to this page's own next page is about its content, wherever it stands.
    pub fn is_continued_by(&self, node: NodeId) -> bool {
        let apart = zone::REVIEWS | zone::ASIDE | zone::SIDEBAR | zone::COMMENTS;
        self.is_list() && self.cut.zones_at(self.page, node) & apart == 0
    }

    fn is_list(&self) -> bool {
        matches!(self.page_type, PageType::Forum | PageType::Listing | PageType::Collection)
    }

    /// Whether few words part a node from kept text, and it is in none of these zones unless that text is.
    fn is_near(&self, node: NodeId, apart: Zones) -> bool {
        // The last item of a list often ends in words that are dropped. A text has no such end.
        let max_words = if self.is_list() { 80.0 } else { 25.0 };
        let own = self.cut.within(self.page, node);
        let apart = if self.page_type == PageType::Forum { apart & !zone::COMMENTS } else { apart };
        let zones = self.cut.zones_at(self.page, node) & apart;
        let before = (0..own.start).rev().take(REACH).find(|&at| self.is_kept(at));
        let after = (own.end..self.cut.blocks.len()).take(REACH).find(|&at| self.is_kept(at));
        let sides = [before.map(|at| (at, at + 1..own.start)), after.map(|at| (at, own.end..at))];
        sides.into_iter().flatten().any(|(at, between)| {
            zones & !self.cut.zones(&self.cut.blocks[at]) == 0
                && self.survey.words.over(&between) <= max_words
        })
    }

    pub fn are_close(&self, one: NodeId, other: NodeId) -> bool {
        let [one, other] =
            [one.min(other), one.max(other)].map(|node| self.cut.within(self.page, node));
        other.start.saturating_sub(one.end) <= REACH * 2
    }

    /// The table that ends just before a node, or holds it.
    pub fn table_before(&self, node: NodeId) -> Option<usize> {
        let own = self.cut.within(self.page, node);
        let mut near = (0..own.end.min(own.start + 1)).rev().take(REACH * 2);
        near.find(|&at| self.cut.blocks[at].form == Form::Table)
    }
}

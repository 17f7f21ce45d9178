//! Telling which elements one template made, and which siblings go with each.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use tabreel_page::{NodeId, Page};

use super::outline::{Outline, likeness, shared};

/// Of the elements in one place, no more kinds than this are told apart.
const MAX_KINDS: usize = 16;
/// A record is made of no more siblings than this.
const MAX_FOLLOWERS: usize = 12;

/// What most records of a list have.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Pattern {
    classes: Vec<u32>,
    shapes: Vec<u32>,
}

/// An element, with what it is compared by.
pub(super) struct Member {
    pub node: NodeId,
    pattern: Pattern,
}

/// The siblings that make up one record.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub first: NodeId,
    pub last: NodeId,
}

impl Member {
    pub fn of(outline: &Outline<'_>, node: NodeId) -> Self {
        let pattern =
            Pattern { classes: outline.classes(node), shapes: outline.inner_shapes(node) };
        Self { node, pattern }
    }
}

impl Pattern {
    pub fn of(members: &[&Member]) -> Self {
        let usual = |part: fn(&Pattern) -> &Vec<u32>| {
            let mut counts = HashMap::<u32, usize>::default();
            for item in members.iter().flat_map(|member| part(&member.pattern)) {
                *counts.entry(*item).or_default() += 1;
            }
            let usual = counts.into_iter().filter(|(_, count)| count * 2 > members.len());
            let mut usual: Vec<_> = usual.map(|(item, _)| item).collect();
            usual.sort_unstable();
            usual
        };
        Self { classes: usual(|it| &it.classes), shapes: usual(|it| &it.shapes) }
    }

    /// From 0 to 1.
    pub fn likeness(&self, member: &Member) -> f32 {
        likeness(&self.shapes, &member.pattern.shapes)
    }

    /// Tells lists in one place apart.
    pub fn kind(&self) -> u32 {
        self.classes.first().or(self.shapes.first()).copied().unwrap_or_default()
    }

    pub fn is_detailed(&self) -> bool {
        !self.classes.is_empty() && !self.shapes.is_empty() || self.shapes.len() >= 3
    }

    fn is_like(&self, other: &Self) -> bool {
        let (inner, own) =
            (likeness(&self.shapes, &other.shapes), likeness(&self.classes, &other.classes));
        inner >= 0.5 && own > 0.0
            || inner >= 0.25 && own >= 0.5 && !self.classes.is_empty()
            || inner >= 0.7 && self.shapes.len() >= 3
    }

    /// A record may lack most fields, or have many more.
    pub fn admits(&self, page: &Page, member: &Member) -> bool {
        let other = &member.pattern;
        let common = shared(&self.shapes, &other.shapes);
        let has_classes = shared(&self.classes, &other.classes) * 3 >= self.classes.len() * 2;
        let is_item = matches!(page.tag(member.node), "li" | "article") || !self.classes.is_empty();
        let is_part = common > 0 && common * 3 >= other.shapes.len().min(self.shapes.len()) * 2;
        self.is_like(other)
            || has_classes && is_item && (common > 0 || self.shapes.len() <= 1)
            || has_classes && is_part && (self.shapes.len() > 1 || other.shapes.len() <= 3)
    }
}

/// The kinds of record among elements that stand in the same place, the most frequent first.
pub(super) fn kinds<'a>(page: &Page, members: &'a [Member]) -> Vec<(Pattern, Vec<&'a Member>)> {
    let mut groups: Vec<Vec<&Member>> = Vec::new();
    for member in members {
        let is_like = |group: &Vec<&Member>| {
            group.first().is_some_and(|it| it.pattern.is_like(&member.pattern))
        };
        match groups.iter().position(is_like) {
            Some(at) => groups[at].push(member),
            None if groups.len() < MAX_KINDS => groups.push(vec![member]),
            None => {}
        }
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let mut left: Vec<_> = members.iter().collect();
    let mut kinds = Vec::new();
    for group in groups.iter().filter(|group| group.len() > 1) {
        let (pattern, taken);
        pattern = Pattern::of(group);
        (taken, left) = left.into_iter().partition::<Vec<_>, _>(|it| pattern.admits(page, it));
        if taken.array_windows().any(|[a, b]| page.parent(a.node) == page.parent(b.node)) {
            kinds.push((pattern, taken));
        }
    }
    kinds
}

/// The siblings after `node` that show anything, up to `next`.
fn followers(outline: &Outline<'_>, node: NodeId, next: Option<NodeId>) -> Vec<NodeId> {
    let page = outline.page;
    let after = std::iter::successors(page.next_sibling(node), |&it| page.next_sibling(it));
    let after = after.take(MAX_FOLLOWERS * 4).take_while(|&it| Some(it) != next);
    after.filter(|&it| outline.amount(it).texts + outline.amount(it).pictures > 0).collect()
}

/// If each of these begins a record that its next siblings go on with, as a term and its definition do: their shapes.
pub(super) fn follower_shapes(outline: &Outline<'_>, firsts: &[NodeId]) -> Option<Vec<u32>> {
    let page = outline.page;
    let pairs = firsts.array_windows().filter(|[a, b]| page.parent(*a) == page.parent(*b));
    let gaps: Vec<_> = pairs.map(|&[node, next]| followers(outline, node, Some(next))).collect();
    let filled = gaps.iter().filter(|gap| (1..=MAX_FOLLOWERS).contains(&gap.len())).count();
    // Where the same things stand before the first, it is they that begin each record.
    let first = *firsts.first()?;
    let earlier = page.children(page.parent(first)?).take_while(|&it| it < first);
    let earlier =
        earlier.filter(|&it| outline.amount(it).texts + outline.amount(it).pictures > 0).last();
    let ends = gaps.iter().filter_map(|gap| gap.last()).map(|&it| outline.shape(it));
    let is_led = earlier.is_some_and(|it| {
        page.tag(it) != "p" && ends.filter(|&end| end == outline.shape(it)).count() * 2 > gaps.len()
    });
    let mut shapes: Vec<_> = gaps.iter().flatten().map(|&node| outline.shape(node)).collect();
    shapes.sort_unstable();
    shapes.dedup();
    (filled > 0 && filled * 4 >= gaps.len() * 3 && !is_led).then_some(shapes)
}

/// Each record, with the followers that have one of these shapes.
pub(super) fn spans(outline: &Outline<'_>, firsts: &[NodeId], shapes: &[u32]) -> Vec<Span> {
    let mut most = 0;
    let span = |(at, &first): (usize, &NodeId)| {
        let next = firsts.get(at + 1).copied();
        let mut own = if shapes.is_empty() { Vec::new() } else { followers(outline, first, next) };
        own.truncate(own.iter().take_while(|&&it| shapes.contains(&outline.shape(it))).count());
        // What follows the last record may be the link to the next page.
        own.truncate(if next.is_none() && at > 0 { most } else { MAX_FOLLOWERS });
        most = most.max(own.len());
        Span { first, last: own.last().copied().unwrap_or(first) }
    };
    firsts.iter().enumerate().map(span).collect()
}

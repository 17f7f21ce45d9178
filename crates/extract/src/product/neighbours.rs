//! The parts of a product's page that are about other products.

use std::ops::Range;

use foldhash::HashMap;
use tabreel_page::{NodeId, Page};

use super::phrases::Phrases;
use super::text::Text;
use crate::scoring::Survey;

const MAX_CARD_NODES: usize = 400;

/// In the heading of a section about other products.
static OTHERS: Phrases = Phrases::new(
    "alternative*|similar|related|may also|might also|might like|may like|also bought|also viewed|bought together|goes well|goes with|pairs well|pair it|complete the|accessories|recently viewed|\
    ähnliche*|passend*|zubehör|kauften auch|similaires|aimerez aussi|accessoires|similares|relacionados|accesorios|simili|correlati|accessori|vergelijkbare|gerelateerde|podobn*|похожие",
);

/// A card is one of several like elements that each have a picture and lead to another page.
/// Tells for each of the survey's elements whether it is in one.
pub(super) fn cards(page: &Page, survey: &Survey, name: usize, near: Range<usize>) -> Vec<bool> {
    const MAX_CARD_BLOCKS: usize = 24;
    let cut = &survey.cut;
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
            && inside().any(|node| leads_away(page, node))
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

/// A section is the element that begins with its heading, or else the one after the heading.
pub(super) fn sections(
    page: &Page,
    survey: &Survey,
    blocks: Range<usize>,
    text: &Text,
) -> Vec<NodeId> {
    let (cut, mut found) = (&survey.cut, Vec::<NodeId>::new());
    for (at, block) in cut.blocks.iter().enumerate().take(blocks.end).skip(blocks.start) {
        let heading = cut.elements[block.element].node;
        let is_of_others = block.form.is_heading()
            && block.counts.words <= 10
            && found.last().is_none_or(|&last| page.last(last) < heading)
            && OTHERS.are_in(&text.lower(text.span_of(page, heading)));
        if !is_of_others {
            continue;
        }
        let holds_more = |up: &NodeId| cut.within(page, *up).end > at + 1;
        let Some(holder) = page.ancestors(heading).take(4).find(holds_more) else { continue };
        let section = match cut.within(page, holder).start == at {
            true => Some(holder),
            false => page.child_elements(holder).take(MAX_CARD_NODES).find(|&it| it > heading),
        };
        let has_link =
            |it: &NodeId| page.subtree(*it).take(MAX_CARD_NODES).any(|it| leads_away(page, it));
        found.extend(section.filter(has_link));
    }
    found
}

fn leads_away(page: &Page, node: NodeId) -> bool {
    page.attr(node, "href").is_some_and(|href| {
        page.tag(node) == "a"
            && !href.is_empty()
            && !href.starts_with(['#', '?'])
            && !href.starts_with("javascript")
            && page.url().is_none_or(|url| url.path() == "/" || !href.contains(url.path()))
    })
}

//! Feeds and listings: every item stays.

use std::ops::Range;

use foldhash::HashMap;
use tabreel_page::Page;

use super::kept_sums;
use super::plain::is_furniture;
use crate::blocks::zone;
use crate::scoring::{Sums, Survey};

/// A list is dominant with this share of the page's content, and this share of all its words.
const DOMINANT_SHARE: f32 = 0.85;
const DOMINANT_SHARE_OF_ALL: f32 = 0.7;
const MIN_ITEMS: usize = 4;
const MAJORITY: f32 = 0.6;

/// The blocks from the first to the last of many siblings that one template made.
fn lists(survey: &Survey, min_items: usize) -> Vec<Range<usize>> {
    let mut runs: HashMap<(usize, u32), (usize, Range<usize>)> = HashMap::default();
    let elements = &survey.cut.elements;
    for element in
        elements.iter().skip(1).filter(|element| elements[element.group].blocks.len() >= min_items)
    {
        if element.group == element.parent && element.zones & zone::PARAGRAPH == 0 {
            let (items, blocks) =
                runs.entry((element.parent, element.path)).or_insert((0, element.blocks.clone()));
            (*items, blocks.end) = (*items + 1, element.blocks.end);
        }
    }
    let mut lists: Vec<_> = runs
        .into_values()
        .filter(|(items, _)| *items >= min_items)
        .map(|(_, blocks)| blocks)
        .collect();
    lists.sort_by_key(|blocks| (blocks.start, usize::MAX - blocks.end));
    // Only the outermost, so that no block is visited twice.
    lists.dedup_by(|inner, outer| inner.start < outer.end);
    lists
}

/// A page that is one long list and little else is a feed, whatever its rows say.
pub(super) fn keep_dominant_list(survey: &Survey, is_simple: bool, kept: &mut [bool]) {
    let blocks = &survey.cut.blocks;
    let content = Sums::of(
        blocks.iter().map(|block| if is_furniture(survey, block) { 0.0 } else { block.words() }),
    );
    let is_dominant = |list: &Range<usize>| {
        content.over(list) > content.total() * DOMINANT_SHARE
            && content.over(list) > survey.words.total() * DOMINANT_SHARE_OF_ALL
    };
    let chosen = kept_sums(survey, kept);
    // On a whole site, the model knows best what to leave out of items that it has kept.

    let needs_help =
        |list: &Range<usize>| is_simple || chosen.over(list) < content.over(list) * 0.5;
    for at in lists(survey, 12).into_iter().filter(is_dominant).filter(needs_help).flatten() {
        kept[at] |= !is_furniture(survey, &blocks[at]);
    }
}

/// What is kept of most items of a list is kept of all of them.
pub(super) fn keep_every_item(survey: &Survey, kept: &mut [bool]) {
    for list in lists(survey, MIN_ITEMS) {
        let mut votes: HashMap<usize, (f32, f32)> = HashMap::default();
        for at in list.clone() {
            let (ayes, all) = votes.entry(survey.templates[at]).or_default();
            (*ayes, *all) = (*ayes + f32::from(kept[at]), *all + 1.0);
        }
        for at in list {
            kept[at] |= votes
                .get(&survey.templates[at])
                .is_some_and(|&(ayes, all)| all >= 4.0 && ayes >= all * MAJORITY);
        }
    }
}

/// The few rows of a long list that are marked out, as the current or the unread ones are, stay with the rest.
pub(super) fn keep_odd_items(page: &Page, survey: &Survey, kept: &mut [bool]) {
    const MIN_LONG_LIST: usize = 12;
    let mut runs: HashMap<(usize, &str), Vec<Range<usize>>> = HashMap::default();
    let elements = &survey.cut.elements;
    for element in elements.iter().skip(1).filter(|element| element.group == element.parent) {
        if elements[element.parent].blocks.len() >= MIN_LONG_LIST
            && element.zones & zone::PARAGRAPH == 0
        {
            runs.entry((element.parent, page.tag(element.node)))
                .or_default()
                .push(element.blocks.clone());
        }
    }
    let chosen = kept_sums(survey, kept);
    for items in runs.into_values().filter(|items| items.len() >= MIN_LONG_LIST) {
        let (whole, lost): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| chosen.over(item) > 0.0);
        let sizes = whole.iter().map(|item| survey.words.over(item));
        let (least, most) =
            sizes.fold((f32::MAX, 0.0f32), |(least, most), size| (least.min(size), most.max(size)));
        // Only where the rows are as alike in size as records are.
        if lost.len() * 9 <= whole.len() && most <= least * 2.0 {
            let is_like =
                |item: &Range<usize>| (least * 0.8..=most * 1.2).contains(&survey.words.over(item));
            lost.into_iter().filter(is_like).for_each(|item| kept[item].fill(true));
        }
    }
}

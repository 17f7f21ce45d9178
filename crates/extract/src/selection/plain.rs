//! Where markup says more than the model: it learned from whole sites, which are full of clutter.

use foldhash::HashSet;

use super::kept_words;
use crate::PageType;
use crate::blocks::zone::{
    ARTICLE, ASIDE, BYLINE, COMMENTS, CONSENT, FIGURE, FOOTER, FORM, HEADER, MAIN, MENU,
    NAVIGATION, PROMOTION, QUOTE, RELATED, SIDEBAR, TIME,
};
use crate::blocks::{Block, Form};
use crate::scoring::cues::{self, Cue};
use crate::scoring::{Scores, Survey};

/// A page with no more words than this has nothing to be spared.
const SMALL_PAGE_WORDS: f32 = 150.0;
/// A page with no more kinds of element than this was written by hand, or by a small program.
const SIMPLE_PAGE_SHAPES: usize = 32;

const SURE: f32 = 0.85;

pub(super) fn has_simple_markup(survey: &Survey) -> bool {
    let shapes: HashSet<u32> = survey.cut.names.names.iter().map(|name| name.shape).collect();
    shapes.len() <= SIMPLE_PAGE_SHAPES
}

/// What the markup itself says is not content.
pub(crate) fn is_furniture(survey: &Survey, block: &Block) -> bool {
    let zones = survey.cut.zones(block);
    let is_button =
        block.control_words == block.counts.words && block.counts.words > 0 && zones & FORM == 0;
    is_frame(survey, block)
        || is_button
        || zones & (ASIDE | CONSENT | PROMOTION | SIDEBAR | COMMENTS) != 0
        || (zones & RELATED != 0 && (block.links > 0 || block.prose() < 30.0))
        || (zones & MENU != 0 && block.link_words * 2 >= block.counts.words)
}

/// Navigation, and the header and footer of the page rather than of its text.
fn is_frame(survey: &Survey, block: &Block) -> bool {
    let zones = survey.cut.zones(block);
    let is_edge = zones & FOOTER != 0
        || (zones & HEADER != 0 && !block.form.is_heading() && block.prose() == 0.0);
    zones & NAVIGATION != 0
        || (is_edge && zones & (ARTICLE | MAIN | QUOTE | FIGURE | COMMENTS) == 0)
}

/// Drops what markup calls furniture, unless that is much of what was kept and so misnamed.
pub(super) fn drop_furniture(survey: &Survey, chances: &[f32], is_simple: bool, kept: &mut [bool]) {
    let is_dropped = |block: &Block, chance: f32| {
        let zones = survey.cut.zones(block);
        // A section of the text may well be called "sharing" or "related-work".
        let is_sure = chance > SURE && zones & (MAIN | ARTICLE) != 0;
        let is_spared = is_sure
            || zones & COMMENTS != 0
            || (zones & ASIDE != 0 && zones & ARTICLE != 0 && zones & (RELATED | PROMOTION) == 0);
        is_frame(survey, block) || (is_simple && is_furniture(survey, block) && !is_spared)
    };
    let rest: Vec<bool> = survey
        .cut
        .blocks
        .iter()
        .zip(chances)
        .zip(kept.iter())
        .map(|((block, &chance), &kept)| kept && !is_dropped(block, chance))
        .collect();
    let in_main = |(block, kept): (&Block, &bool)| {
        *kept && !block.form.is_heading() && survey.cut.zones(block) & MAIN != 0
    };
    let is_sound = is_simple
        && survey.words.total() <= SMALL_PAGE_WORDS
        && survey.cut.blocks.iter().zip(&rest).any(in_main);
    if is_sound
        || kept_words(survey, &rest) > kept_words(survey, kept) * if is_simple { 0.3 } else { 0.7 }
    {
        kept.copy_from_slice(&rest);
    }
}

/// A small page, or a simple one with hardly a link, is all content. So is a simple page's `main`.
pub(super) fn keep_plain_text(
    survey: &Survey,
    scores: &Scores,
    is_simple: bool,
    kept: &mut [bool],
) {
    let blocks = || survey.cut.blocks.iter().filter(|block| !is_furniture(survey, block));
    let words = survey.words.total();
    if !is_simple && words > SMALL_PAGE_WORDS {
        return;
    }
    let prose_in = |zone| {
        blocks()
            .filter(|block| survey.cut.zones(block) & zone != 0)
            .map(Block::unlinked_words)
            .sum::<f32>()
    };
    let unlinked: f32 = blocks().map(Block::unlinked_words).sum();
    let holder = [MAIN, ARTICLE].into_iter().find(|&zone| prose_in(zone) > unlinked * 0.6);
    let has_few_links = blocks().map(Block::words).sum::<f32>() < unlinked * 1.1;
    if holder.is_none() && words > SMALL_PAGE_WORDS && !has_few_links {
        return;
    }
    let edges = edges(survey, scores, kept);
    for (at, (block, kept)) in survey.cut.blocks.iter().zip(kept).enumerate() {
        let is_menu = block.links > 2 && block.unlinked_words() == 0.0 || edges.contains(&at);
        let is_inside = holder.is_none_or(|zone| survey.cut.zones(block) & zone != 0);
        *kept |= is_inside && !is_furniture(survey, block) && !is_menu;
    }
}

/// The lines around a long article that the model is sure of: its dateline, its copyright and
/// links to other pages.
fn edges(survey: &Survey, scores: &Scores, kept: &[bool]) -> HashSet<usize> {
    const MAX_CHANCE: f32 = 0.2;
    const MAX_WORDS: u32 = 20;
    if scores.page_type != PageType::Article || kept_words(survey, kept) < SMALL_PAGE_WORDS {
        return HashSet::default();
    }
    let is_text = |(block, kept): (&Block, &bool)| *kept && block.prose() > 0.0;
    let blocks = || survey.cut.blocks.iter().zip(kept);
    let text = blocks().position(is_text).unwrap_or(0)..=blocks().rposition(is_text).unwrap_or(0);
    let is_edge = |&(at, block): &(usize, &Block)| {
        let zones = survey.cut.zones(block);
        let is_marked = zones & (BYLINE | TIME) != 0
            || cues::count(Cue::Credit, survey.cut.hashes(block)) > 0
            || zones & MAIN == 0
                && (block.links > 0 || at < *text.start() && block.counts.digits >= 4);
        !text.contains(&at)
            && is_marked
            && block.form == Form::Text
            && block.counts.words <= MAX_WORDS
            && scores.blocks[at] < MAX_CHANCE
    };
    survey.cut.blocks.iter().enumerate().filter(is_edge).map(|(at, _)| at).collect()
}

//! The line above each post of a thread that says who wrote it, and when.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use tabreel_page::{NodeId, Page};

use super::page_type::is_ticket;
use crate::PageType;
use crate::blocks::{Block, Form, zone};
use crate::metadata::calendar;
use crate::scoring::{Sums, Survey};

const MAX_BYLINE_WORDS: u32 = 24;
const MAX_NAME_WORDS: u32 = 4;
const MAX_BARE_BLOCKS: usize = 40;

/// A post is the smallest element that holds a date and some text. Its first date is its own.
pub(super) fn keep_bylines(page: &Page, survey: &Survey, page_type: PageType, kept: &mut [bool]) {
    let cut = &survey.cut;
    let is_comment = |block: &Block| cut.zones(block) & zone::COMMENTS != 0;
    let prose_where = |wanted: bool| -> f32 {
        let blocks = cut.blocks.iter().zip(kept.iter());
        blocks
            .filter(|(block, kept)| **kept && is_comment(block) == wanted)
            .map(|(block, _)| block.prose())
            .sum()
    };
    let is_ticket = is_ticket(page);
    let is_all_posts = is_ticket || prose_where(true) > prose_where(false) * 2.0;
    if page_type != PageType::Forum && !is_all_posts {
        return;
    }
    let dates = dates(page, survey);
    let is_text = |at: usize| {
        let block = &cut.blocks[at];
        let is_set_as_text = cut.zones(block) & zone::PARAGRAPH != 0
            || matches!(block.form, Form::Code | Form::Table)
            || block.prose() > 0.0;
        let is_body = match kept[at] {
            true => is_set_as_text || block.unlinked_words() > 3.0,
            false => {
                is_set_as_text && is_all_posts && cut.zones(block) & (ELSEWHERE | zone::FORM) == 0
            }
        };
        is_body && block.control_words == 0 && dates.binary_search(&at).is_err()
    };
    let texts: Vec<bool> = (0..kept.len()).map(is_text).collect();
    let sums = Sums::of(texts.iter().map(|&is_text| f32::from(is_text)));
    for (index, &date) in dates.iter().enumerate() {
        let previous = index.checked_sub(1).map(|before| dates[before]);
        let others = [previous, dates.get(index + 1).copied()];
        let is_own =
            |blocks: &&Range<usize>| !others.iter().flatten().any(|other| blocks.contains(other));
        let own = cut
            .lineage(cut.blocks[date].element)
            .map(|at| &cut.elements[at].blocks)
            .take_while(is_own)
            .last();
        // A reply of a few words, or an event such as the closing of a ticket, has no text to go by.
        if let Some(own) = own.filter(|&own| sums.over(own) == 0.0 && own.len() <= MAX_BARE_BLOCKS)
            && (is_ticket || (is_all_posts && is_comment(&cut.blocks[date]) && own.end > date + 1))
        {
            own.clone().for_each(|at| kept[at] |= cut.blocks[at].control_words == 0);
            kept[date] = true;
            continue;
        }
        let mut holders = cut.lineage(cut.blocks[date].element).map(|at| &cut.elements[at].blocks);
        let Some(post) = holders.find(|&blocks| sums.over(blocks) > 0.0) else { continue };
        // The heading of a thread has a date too, and no text but that of all the posts.
        let is_thread = dates.get(index + 1).is_some_and(|next| {
            post.contains(next)
                && sums.over(&(date..*next)) == 0.0
                && dates.last().is_some_and(|last| post.contains(last))
                && dates.len() > 2
        });
        if is_thread || previous.is_some_and(|before| post.contains(&before)) {
            continue;
        }
        kept[date] = true;
        let above = post.start.max(date.saturating_sub(2))..date;
        if !cut.blocks[date].links_to_person && !(post.start..date).any(|at| kept[at]) {
            let is_name = |&at: &usize| {
                cut.blocks[at].counts.words <= MAX_NAME_WORDS && cut.blocks[at].counts.letters > 1
            };
            above.rev().filter(is_name).take(1).for_each(|name| kept[name] = true);
        }
        let end = dates.get(index + 1).map_or(post.end, |&next| next.min(post.end));
        if is_ticket || (is_all_posts && !(date + 1..end).any(|at| texts[at] && kept[at])) {
            let last = (date..end).rfind(|&at| texts[at]).unwrap_or(date);
            let first = (date..end).find(|&at| texts[at]).unwrap_or(date);
            (first..=last).for_each(|at| kept[at] |= cut.blocks[at].control_words == 0);
        }
    }
}

const ELSEWHERE: zone::Zones =
    zone::NAVIGATION | zone::ASIDE | zone::SIDEBAR | zone::RELATED | zone::CONSENT;

/// The short blocks with a `time` element. Failing those, the template with the most different dates.
fn dates(page: &Page, survey: &Survey) -> Vec<usize> {
    let cut = &survey.cut;
    let short = || {
        let blocks = cut.blocks.iter().enumerate();
        blocks.filter(|(_, block)| {
            block.counts.words <= MAX_BYLINE_WORDS && cut.zones(block) & ELSEWHERE == 0
        })
    };
    let is_time = |node: NodeId| page.tag(node) == "time" || page.attr(node, "datetime").is_some();
    let has_time = |block: &Block| {
        page.ancestors(block.first).take(3).chain(page.range(block.first, block.last)).any(is_time)
    };
    let timed: Vec<usize> =
        short().filter(|(_, block)| has_time(block)).map(|(at, _)| at).collect();
    if timed.len() > 1 {
        return timed;
    }
    let mut templates: HashMap<usize, (HashSet<u32>, Vec<usize>)> = HashMap::default();
    for (at, block) in short().filter(|(_, block)| block.counts.digits > 0) {
        let text = block.text(page);
        let is_relative =
            [" ago", "vor ", "il y a ", "hace ", " назад"].iter().any(|words| text.contains(words));
        if is_relative || calendar::parse(&text, true).is_some() {
            let (different, blocks) = templates.entry(survey.templates[at]).or_default();
            different.insert(block.counts.digest);
            blocks.push(at);
        }
    }
    // The day on which an author joined stands before the date of the post.
    let best = templates
        .into_values()
        .max_by_key(|(different, blocks)| (different.len(), blocks.last().copied()));
    best.map(|(_, blocks)| blocks).filter(|blocks| blocks.len() > 1).unwrap_or(timed)
}

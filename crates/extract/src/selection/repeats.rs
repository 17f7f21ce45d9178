//! Text that a page has twice: once for each size of screen, in a carousel's copies, or on every button.

use foldhash::HashMap;

use crate::blocks::{Block, Form, zone};
use crate::scoring::Survey;

/// A shorter text may well be said twice, unless its copy is close by.
const MIN_WORDS: u32 = 8;
const MIN_CLOSE_WORDS: u32 = 3;
const CLOSE: usize = 3;
const MIN_BUTTONS: usize = 3;
/// Above this, the model takes a repeated link for a field of its record.
const MAX_BUTTON_CHANCE: f32 = 0.7;

/// The first copy stays. So do a quotation, a cell, and what like items of a list each say.
pub(super) fn drop_copies(survey: &Survey, chances: &[f32], kept: &mut [bool]) {
    let (cut, records) = (&survey.cut, &survey.records);
    let mut firsts: HashMap<u32, usize> = HashMap::default();
    let mut counts = vec![0; kept.len()];
    let originals: Vec<Option<usize>> = (cut.blocks.iter().enumerate())
        .map(|(at, block)| {
            let first = *kept[at].then(|| firsts.entry(block.counts.digest).or_insert(at))?;
            counts[first] += 1;
            (first < at && is_plain(survey, block)).then_some(first)
        })
        .collect();
    let (clones, has_own) = copied_records(survey, &originals, kept);
    for (at, block) in cut.blocks.iter().enumerate() {
        let Some(first) = originals[at] else { continue };
        let is_close =
            at - first <= CLOSE || records[at].is_in_list() && records[at].blocks.contains(&first);
        let is_copy = survey.templates[at] != survey.templates[first]
            && !block.form.is_heading()
            && cut.zones(block) & zone::COMMENTS == 0
            && block.counts.words >= if is_close { MIN_CLOSE_WORDS } else { MIN_WORDS };
        let is_button = counts[first] >= MIN_BUTTONS
            && has_own[at]
            && block.link_words + block.control_words >= block.counts.words
            && block.counts.words < MIN_WORDS
            && block.counts.digits == 0
            && !block.links_to_person
            && cut.zones(block) & (zone::PERSON | zone::BYLINE) == 0
            && chances[at] < MAX_BUTTON_CHANCE;
        kept[at] = !(is_copy || is_button || clones[at]);
    }
}

/// For each block: whether its record is a carousel's copy, and whether that record says anything new.
fn copied_records(
    survey: &Survey,
    originals: &[Option<usize>],
    kept: &[bool],
) -> (Vec<bool>, Vec<bool>) {
    let (cut, records) = (&survey.cut, &survey.records);
    let (mut clones, mut has_own) = (vec![false; kept.len()], vec![false; kept.len()]);
    let mut previous: Option<(usize, usize)> = None;
    let starts =
        records.iter().enumerate().filter(|(at, it)| it.is_in_list() && it.blocks.start == *at);
    for (start, record) in starts {
        let own = || record.blocks.clone().filter(|&at| kept[at]);
        if own().any(|at| originals[at].is_none()) {
            has_own[record.blocks.clone()].fill(true);
            previous = None;
        } else if let Some(original) = own().find_map(|at| originals[at]) {
            // Two items may be twins, but only a copy repeats a run of different ones.
            let run = previous.filter(|&(_, earlier)| earlier < original).map(|(start, _)| start);
            let is_muted = cut.zones(&cut.blocks[start]) & zone::MUTED != 0;
            if let Some(from) = run.or(is_muted.then_some(start)).filter(|_| own().nth(1).is_some())
            {
                clones[from..record.blocks.end].fill(true);
            }
            previous = Some((start, original));
        }
    }
    (clones, has_own)
}

fn is_plain(survey: &Survey, block: &Block) -> bool {
    matches!(block.form, Form::Text | Form::Heading(_))
        && block.formulas + block.fields == 0
        && survey.cut.zones(block) & (zone::QUOTE | zone::CELL | zone::DEFINITIONS) == 0
}

//! Text that the selection left out, when it is much of the page and is not navigation.

use foldhash::HashSet;
use tabreel_error::WarningKind;

use super::{Coverage, Gap};
use crate::PageType;
use crate::blocks::zone::{self, Zones};
use crate::selection::{is_furniture, kept_words};

const MIN_WORDS: u32 = 80;
/// Above this chance the model has its doubts, and links count as text too.
const DOUBT: f32 = 0.1;

/// What a read leaves out on purpose.
const NEVER_CONTENT: Zones = zone::NAVIGATION
    | zone::HEADER
    | zone::FOOTER
    | zone::ASIDE
    | zone::SIDEBAR
    | zone::DIALOG
    | zone::CONSENT
    | zone::COMMENTS
    | zone::REVIEWS;

pub(super) fn check(coverage: &Coverage<'_>, chances: &[f32]) -> Option<Gap> {
    let (kept, blocks) = (coverage.kept?, &coverage.cut.blocks);
    let rows = || {
        blocks.iter().zip(kept).zip(chances).map(|((block, &kept), &chance)| (block, kept, chance))
    };
    // A page often has the same text twice, for wide and narrow screens.
    let mut seen: HashSet<u32> =
        rows().filter(|(_, kept, _)| *kept).map(|(block, ..)| block.counts.digest).collect();
    let (mut dropped, mut run, mut longest) = (0, 0, None);
    for (block, is_kept, chance) in rows() {
        if is_kept {
            run = 0;
        } else if coverage.cut.zones(block) & NEVER_CONTENT == 0 && seen.insert(block.counts.digest)
        {
            let words = match chance > DOUBT {
                true => block.counts.words,
                false if is_furniture(coverage.survey, block) => 0,
                false => block.counts.words - block.link_words,
            };
            (dropped, run) = (dropped + words, run + words);
            if longest.is_none_or(|(most, _)| run > most) {
                longest = Some((run, block.last));
            }
        }
    }
    // The model knows best where a text ends. On other pages it is less often right.
    let limit = match coverage.page_type {
        PageType::Article | PageType::Documentation => 1.25,
        PageType::Forum => 1.0,
        _ => 0.5,
    };
    let returned = kept_words(coverage.survey, kept);
    let all = dropped + returned as u32;
    (dropped >= MIN_WORDS && dropped as f32 >= returned * limit).then_some(Gap {
        node: longest?.1,
        kind: WarningKind::ContentDropped,
        what: format!("{dropped} of {all} words"),
        message: format!(
            "{dropped} of {all} words were left out as not being the main content, though they are not navigation. Read the page in the mode `full` to get them."
        ),
    })
}

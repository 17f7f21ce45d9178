//! Text that a page has twice: in a carousel's copies, or once for each size of screen.
//!
//! The same words are often meant twice, as in a statement or a refrain. So only the markup can show a copy.

use std::ops::Range;

use foldhash::HashMap;
use tabreel_page::Page;

use crate::blocks::words::mix;
use crate::blocks::{Block, zone};
use crate::scoring::Survey;

const MIN_WORDS: f32 = 8.0;
/// A copy has no more blocks than this, which bounds the cost of comparing.
const MAX_BLOCKS: usize = 40;

/// The first copy stays.
pub(super) fn drop_copies(page: &Page, survey: &Survey, kept: &mut [bool]) {
    let pairs: Vec<_> = slides(survey).chain(twins(survey)).collect();
    let blocks = &survey.cut.blocks;
    for (first, copy) in pairs {
        let is_same = |(one, other): (usize, usize)| {
            blocks[one].counts.digest == blocks[other].counts.digest
                && (kept[one] || !kept[other])
                && blocks[one].text(page) == blocks[other].text(page)
        };
        if first.len() == copy.len() && first.zip(copy.clone()).all(is_same) {
            kept[copy].fill(false);
        }
    }
}

type Pair = (Range<usize>, Range<usize>);

/// Records with the words of an earlier one, where either is hidden from screen readers.
fn slides(survey: &Survey) -> impl Iterator<Item = Pair> {
    let (cut, mut firsts) = (&survey.cut, HashMap::default());
    let is_muted = |blocks: &Range<usize>| {
        cut.blocks[blocks.clone()].iter().all(|block| cut.zones(block) & zone::MUTED != 0)
    };
    let records = survey.records.iter().enumerate();
    records.filter(|(at, it)| it.is_in_list() && it.blocks.start == *at).filter_map(
        move |(_, it)| {
            let blocks = Some(&it.blocks).filter(|blocks| blocks.len() <= MAX_BLOCKS)?;
            let add = |sum, block: &Block| mix(sum, block.counts.digest);
            let first =
                *firsts.entry(cut.blocks[blocks.clone()].iter().fold(0, add)).or_insert(blocks);
            (first.end <= blocks.start && (is_muted(first) || is_muted(blocks)))
                .then(|| (first.clone(), blocks.clone()))
        },
    )
}

/// Neighbours that are each the only element of its kind, and so are no items of a list.
fn twins(survey: &Survey) -> impl Iterator<Item = Pair> {
    let (cut, mut counts) = (&survey.cut, HashMap::<u32, usize>::default());
    cut.elements.iter().for_each(|element| *counts.entry(element.path).or_default() += 1);
    let mut last_children = vec![None; cut.elements.len()];
    cut.elements.iter().skip(1).filter_map(move |element| {
        let earlier = last_children[element.parent].replace(element)?;
        let is_plain = |block: &Block| block.fields + block.counts.currencies == 0;
        let may_be_copy = counts[&earlier.path] + counts[&element.path] == 2
            && earlier.blocks.end == element.blocks.start
            && (1..=MAX_BLOCKS).contains(&element.blocks.len())
            && survey.words.over(&element.blocks) >= MIN_WORDS
            && (element.zones | earlier.zones) & (zone::QUOTE | zone::CELL) == 0
            && cut.blocks[element.blocks.clone()].iter().all(is_plain);
        may_be_copy.then(|| (earlier.blocks.clone(), element.blocks.clone()))
    })
}

//! From scores to a selection: a threshold, then the rules that word overlap cannot teach.

mod body;
mod bylines;
mod catalogues;
mod data;
mod forms;
mod nodes;
mod page_type;
mod plain;
mod records;
mod repeats;
mod threads;
mod wholes;

use tabreel_page::Page;

pub(crate) use forms::keep_forms;
pub(crate) use nodes::{is_written, nodes};
pub(crate) use page_type::settle_type;
pub(crate) use plain::is_furniture;

use crate::PageType;
use crate::blocks::Block;
use crate::scoring::{Scores, Sums, Survey};

/// Which blocks are main content.
pub(crate) fn choose(page: &Page, survey: &Survey, scores: &Scores) -> Vec<bool> {
    let limit = threshold(survey, &scores.blocks) + caution(scores.page_type);
    let mut kept: Vec<bool> = scores.blocks.iter().map(|&chance| chance >= limit).collect();
    let is_simple = plain::has_simple_markup(survey);
    plain::drop_furniture(survey, &scores.blocks, is_simple, &mut kept);
    plain::keep_plain_text(survey, scores, is_simple, &mut kept);
    records::keep_dominant_list(survey, is_simple, &mut kept);
    match scores.page_type {
        PageType::Listing | PageType::Collection => {
            catalogues::keep_items(survey, &scores.blocks, &mut kept)
        }
        PageType::Product => catalogues::keep_price(survey, &scores.blocks, &mut kept),
        PageType::Documentation => body::keep_whole_manual(survey, &mut kept),
        PageType::Article => {
            body::keep_inner_paragraphs(survey, &scores.blocks, &mut kept);
            catalogues::keep_leading_grid(survey, &scores.blocks, &mut kept);
        }
        PageType::Service => catalogues::keep_leading_grid(survey, &scores.blocks, &mut kept),
        _ => {}
    }
    records::keep_every_item(survey, &mut kept);
    records::keep_odd_items(page, survey, &mut kept);
    if scores.page_type != PageType::Documentation && !is_simple {
        repeats::drop_copies(page, survey, &mut kept);
    }
    if scores.page_type == PageType::Forum {
        threads::keep_every_post(survey, &mut kept);
        threads::keep_replies(survey, &scores.blocks, &mut kept);
        threads::keep_authors(survey, &mut kept);
    } else if scores.page_type == PageType::Article || is_simple {
        threads::drop_comments(survey, &mut kept);
    }
    wholes::apply(page, survey, &scores.blocks, &mut kept);
    bylines::keep_bylines(page, survey, scores.page_type, &mut kept);
    data::keep_tables_and_code(page, survey, &mut kept);
    data::keep_whole_rows(page, survey, &mut kept);
    kept
}

/// Added to the threshold, since most rules after it add blocks. A page that is made of cards and
/// sections gets few of those, and has more to lose.
fn caution(page_type: PageType) -> f32 {
    match page_type {
        PageType::Listing | PageType::Collection | PageType::Service => 0.0,
        _ => 0.1,
    }
}

/// Whether the selection is too little to be the page's content, when the page has much more.
pub(crate) fn is_too_little(survey: &Survey, kept: &[bool]) -> bool {
    const MIN_WORDS: f32 = 20.0;
    let words = kept_words(survey, kept);
    let rest = survey.cut.blocks.iter().filter(|block| !plain::is_furniture(survey, block));
    let has_content = survey
        .cut
        .blocks
        .iter()
        .zip(kept)
        .any(|(block, &kept)| kept && !plain::is_furniture(survey, block));
    let rest: f32 = rest.map(Block::words).sum();
    let is_scrap = words < MIN_WORDS && (!has_content || rest > words * 5.0);
    let is_sliver = words < MIN_WORDS * 2.5 && rest > words * 20.0;
    !kept.is_empty() && (is_scrap || is_sliver)
}

pub(crate) fn kept_words(survey: &Survey, kept: &[bool]) -> f32 {
    survey
        .cut
        .blocks
        .iter()
        .zip(kept)
        .filter(|(_, kept)| **kept)
        .map(|(block, _)| block.words())
        .sum()
}

/// The kept words, for any range of blocks.
pub(crate) fn kept_sums(survey: &Survey, kept: &[bool]) -> Sums {
    let blocks = survey.cut.blocks.iter().zip(kept);
    Sums::of(blocks.map(|(block, &kept)| f32::from(kept) * block.words()))
}

/// The threshold with the best expected F1, which is half of that F1: the less sure the model is
/// of a page, the more is kept.
fn threshold(survey: &Survey, chances: &[f32]) -> f32 {
    let blocks = || survey.cut.blocks.iter().zip(chances);
    let expected: f32 = blocks().map(|(block, chance)| block.words() * chance).sum();
    (0..4).fold(0.0, |limit, _| {
        let kept = blocks().filter(|&(_, &chance)| chance >= limit);
        let (right, all) = kept.fold((0.0, 0.0), |(right, all), (block, chance)| {
            (right + block.words() * chance, all + block.words())
        });
        right / (all + expected).max(1.0)
    })
}

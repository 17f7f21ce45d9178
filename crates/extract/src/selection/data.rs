//! The content of an application's page: its tables, its code and its diffs.

use tabreel_page::Page;

use super::kept_words;
use crate::blocks::{Block, Form, zone};
use crate::grid;
use crate::kind::Kind;
use crate::scoring::Survey;

/// A page that keeps less prose than this has no text that its tables could be mere clutter around.
const MAX_APPLICATION_PROSE: f32 = 80.0;

/// Tables and code stay when they are much of the page, or when the page has little else to say.
pub(super) fn keep_tables_and_code(page: &Page, survey: &Survey, kept: &mut [bool]) {
    let cut = &survey.cut;
    let is_data = |block: &Block| {
        let elsewhere = zone::NAVIGATION
            | zone::FOOTER
            | zone::ASIDE
            | zone::SIDEBAR
            | zone::CONSENT
            | zone::RELATED;
        let has_header = || {
            let mut opening = page.descendants(block.first).take(64);
            opening.any(|node| grid::is_header(page, node))
                || grid::header_table(page, block.first).is_some()
        };
        let is_placed =
            cut.zones(block) & elsewhere == 0 || block.words() * 2.0 > survey.words.total();
        match block.form {
            Form::Code => is_placed,
            Form::Table => is_placed && (block.link_words * 2 < block.counts.words || has_header()),
            _ => false,
        }
    };
    let dropped: Vec<usize> =
        (0..kept.len()).filter(|&at| !kept[at] && is_data(&cut.blocks[at])).collect();
    let words: f32 = dropped.iter().map(|&at| cut.blocks[at].words()).sum();
    let texts = cut
        .blocks
        .iter()
        .zip(kept.iter())
        .filter(|(block, kept)| **kept && block.form == Form::Text);
    let prose: f32 = texts.map(|(block, _)| block.prose()).sum();
    if prose >= MAX_APPLICATION_PROSE && words < kept_words(survey, kept) {
        return;
    }
    for at in dropped {
        kept[at] = true;
        if let Some(above) = at.checked_sub(1).filter(|&above| cut.blocks[above].form.is_heading())
        {
            kept[above] = true;
        }
    }
}

/// A row of short cells is a record, also in a table that is not written as one.
pub(super) fn keep_whole_rows(page: &Page, survey: &Survey, kept: &mut [bool]) {
    const MAX_CELL_WORDS: u32 = 20;
    let cut = &survey.cut;
    for element in cut.elements.iter().filter(|element| element.blocks.len() > 2) {
        let blocks = element.blocks.clone();
        if Kind::of(page, element.node) == Kind::Row
            && blocks.len() <= page.child_elements(element.node).count()
            && cut.blocks[blocks.clone()].iter().all(|block| block.counts.words <= MAX_CELL_WORDS)
            && kept[blocks.clone()].contains(&true)
        {
            kept[blocks].fill(true);
        }
    }
}

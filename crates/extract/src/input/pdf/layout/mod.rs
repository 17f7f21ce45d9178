//! From where glyphs and rules are to headings, paragraphs, lists and tables.
//!
//! Glyphs make *words*. The words on one baseline make a *line*, which wide gaps cut into *phrases*. A page loses its
//! running headers, and is cut into *regions* that are read one after another, as columns are. Each region's lines are
//! tables or prose. The order in which a page was drawn is taken as evidence, and never relied on.

mod flow;
mod hyphens;
mod lines;
mod margins;
mod page;
mod phrases;
mod prose;
mod regions;
mod rules;
mod stamps;
mod tables;
mod text;
mod underscores;
mod values;
mod words;

use flow::Item;
use hyphens::Vocabulary;

pub(super) use page::PageText;
pub(super) use prose::{Paragraph, Role};

pub(super) use tables::{RowKind, Table};
pub(super) use text::{Script, Text};

pub(super) enum Block {
    Paragraph(Paragraph),
    Table(Table),
    /// The number of a page that could not be read.
    Missing(usize),
    /// The number of a page that has a large picture.
    Picture(usize),
}

pub(super) fn blocks(mut pages: Vec<PageText>) -> Vec<Block> {
    let running = margins::take(&mut pages);
    let all = || pages.iter().flat_map(|page| &page.lines);
    let (vocabulary, usual_size) = (Vocabulary::of(all()), prose::usual_size(all()));
    let items = flow::items(pages);

    let loose = items.iter().filter_map(|item| match item {
        Item::Lines(lines) => Some(lines.as_slice()),
        _ => None,
    });
    let setting = prose::Setting::of(loose, usual_size, &vocabulary);
    let mut blocks = Vec::new();
    for item in items {
        match item {
            Item::Lines(lines) => {
                let mut paragraphs = setting.paragraphs(&lines).into_iter();
                let first = paragraphs.next().and_then(|it| go_on(&mut blocks, it, &vocabulary));
                blocks.extend(first.into_iter().chain(paragraphs).map(Block::Paragraph));
            }
            Item::Table(chain) => {
                blocks.extend(chain.tables(&vocabulary).into_iter().map(Block::Table));
            }
            Item::Picture(number) => blocks.push(Block::Picture(number)),
            Item::Missing(number) => blocks.push(Block::Missing(number)),
        }
    }
    blocks.extend(running.iter().map(Paragraph::plain).map(Block::Paragraph));
    prose::rank_headings(blocks.iter_mut().filter_map(|block| match block {
        Block::Paragraph(paragraph) => Some(paragraph),
        _ => None,
    }));
    blocks
}

/// Adds a paragraph to the one that a page or a column broke off, past any footnotes and pictures. Otherwise gives it back.
fn go_on(blocks: &mut [Block], next: Paragraph, vocabulary: &Vocabulary) -> Option<Paragraph> {
    let is_note = |block: &&mut Block| match block {
        Block::Paragraph(it) => it.is_note_to(&next),
        other => matches!(other, Block::Picture(_)),
    };
    match blocks.iter_mut().rev().take(8).find(|block| !is_note(block)) {
        Some(Block::Paragraph(earlier)) => earlier.take(next, vocabulary),
        _ => Some(next),
    }
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    quantile(values, 0.5)
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).copied()
}

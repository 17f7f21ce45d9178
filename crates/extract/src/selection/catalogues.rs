//! What a reader wants of a shop or an index: each item's name and price, and a product's price.

use std::ops::Range;

use foldhash::HashMap;

use super::kept_sums;
use super::plain::is_furniture;
use crate::blocks::{Block, zone};
use crate::scoring::{Sums, Survey};

const MIN_ITEMS: usize = 4;
const MAX_ITEM_BLOCKS: usize = 40;
const MAX_NAME_WORDS: u32 = 30;

/// The least mean chance of the names of a template's items: for the template that the model likes
/// best, and for any other.
const BEST_CHANCE: f32 = 0.1;
const OTHER_CHANCE: f32 = 0.3;

/// The model often doubts a row of cards, since under an article they would be clutter.
pub(super) fn keep_items(survey: &Survey, chances: &[f32], kept: &mut [bool]) {
    let templates = templates(survey, chances);
    let best = |is_sort: fn(&Template<'_>) -> bool| {
        templates.iter().filter(|it| is_sort(it)).map(|it| it.chances).fold(0.0, f32::max)
    };
    let favourites = [best(|it| it.are_cards), best(|it| it.are_for_sale())];
    for template in &templates {
        let least = if favourites.contains(&template.chances) { BEST_CHANCE } else { OTHER_CHANCE };
        template.keep_if_above(least, survey, chances, kept);
    }
}

/// A shop's grid with a long text for search engines under it is easily taken for an article.
pub(super) fn keep_leading_grid(survey: &Survey, chances: &[f32], kept: &mut [bool]) {
    const MIN_GRID_ITEMS: usize = 16;
    if survey.cut.blocks.iter().filter(|block| is_price(block)).count() < MIN_GRID_ITEMS {
        return;
    }
    let chosen = kept_sums(survey, kept);
    for template in templates(survey, chances) {
        let start = template.items.first().map_or(0, |(_, blocks)| blocks.start);
        if template.are_for_sale()
            && template.items.len() >= MIN_GRID_ITEMS
            && survey.title.is_some_and(|title| title < start)
            && chosen.over(&(0..start)) * 4.0 < chosen.total()
        {
            template.keep_if_above(BEST_CHANCE, survey, chances, kept);
        }
    }
}

fn templates<'a>(survey: &'a Survey, chances: &[f32]) -> Vec<Template<'a>> {
    let cut = &survey.cut;
    let pictures = Sums::of(cut.blocks.iter().map(|block| block.images as f32));
    let mut templates: HashMap<u32, Template<'_>> = HashMap::default();
    for element in cut.elements.iter().skip(1) {
        let blocks = &element.blocks;
        if element.group == element.parent
            && blocks.len() <= MAX_ITEM_BLOCKS
            && let Some(name) = name_among(survey, chances, blocks)
        {
            let template = templates.entry(element.path).or_default();
            template.items.push((name, blocks));
            template.chances += chances[name];
            template.priced += usize::from(cut.blocks[blocks.clone()].iter().any(is_price));
            template.are_cards |= blocks.len() > 1 || pictures.over(blocks) > 0.0;
        }
    }
    templates.into_values().filter(|template| template.items.len() >= MIN_ITEMS).collect()
}

#[derive(Default)]
struct Template<'a> {
    /// The name and the blocks of each item.
    items: Vec<(usize, &'a Range<usize>)>,
    /// The sum of the names' chances.
    chances: f32,
    are_cards: bool,
    /// How many items have a price.
    priced: usize,
}

impl Template<'_> {
    fn are_for_sale(&self) -> bool {
        self.priced * 2 > self.items.len()
    }

    fn keep_if_above(&self, least: f32, survey: &Survey, chances: &[f32], kept: &mut [bool]) {
        if self.chances > self.items.len() as f32 * least {
            for &(name, blocks) in &self.items {
                kept[name] = true;
                keep_price_among(survey, chances, blocks.clone(), kept);
            }
        }
    }
}

fn name_among(survey: &Survey, chances: &[f32], blocks: &Range<usize>) -> Option<usize> {
    let item = &survey.cut.blocks[blocks.clone()];
    // A shop's grid often lies in an element that is named after its filters.
    let is_for_sale = item.iter().any(is_price);
    let names = item.iter().zip(blocks.clone()).filter(|(block, _)| {
        let is_spared = is_for_sale
            && survey.cut.zones(block)
                & (zone::CARD | zone::NAVIGATION | zone::RELATED | zone::CONSENT)
                == zone::CARD;
        (block.form.is_heading() || block.link_words > 0)
            && block.counts.words <= MAX_NAME_WORDS
            && !is_price(block)
            && (is_spared || !is_furniture(survey, block))
    });
    // A badge or a category is a link too, but a shorter one.
    let merit = |at: usize| {
        chances[at] * if is_for_sale { survey.cut.blocks[at].words().min(8.0) } else { 1.0 }
    };
    names.map(|(_, at)| at).max_by(|&one, &other| merit(one).total_cmp(&merit(other)))
}

/// A product's price stands near its name.
pub(super) fn keep_price(survey: &Survey, chances: &[f32], kept: &mut [bool]) {
    const REACH: usize = 25;
    if let Some(title) = survey.title {
        keep_price_among(survey, chances, title..kept.len().min(title + REACH), kept);
    }
}

fn keep_price_among(survey: &Survey, chances: &[f32], blocks: Range<usize>, kept: &mut [bool]) {
    let prices = blocks.filter(|&at| {
        let block = &survey.cut.blocks[at];
        is_price(block) && survey.cut.zones(block) & (zone::NAVIGATION | zone::CONSENT) == 0
    });
    if let Some(best) = prices.max_by(|&one, &other| chances[one].total_cmp(&chances[other])) {
        kept[best] = true;
    }
}

fn is_price(block: &Block) -> bool {
    block.counts.currencies > 0 && block.counts.digits > 0 && block.counts.words <= 14
}

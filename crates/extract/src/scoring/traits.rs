//! The traits from which a page's type is told, as hashed tokens.

use tabreel_page::Page;

use super::Survey;
use super::cues::{self, Cue};
use super::table::{count, share};
use crate::PageType;
use crate::blocks::words::{self, hash, mix};
use crate::blocks::{Block, Form, zone};
use crate::declared::Declared;

/// In the order of the heads of the traits lexicon.
pub const PAGE_TYPES: [PageType; 7] = [
    PageType::Article,
    PageType::Documentation,
    PageType::Forum,
    PageType::Product,
    PageType::Listing,
    PageType::Collection,
    PageType::Service,
];

/// The seeds keep a word of the address apart from the same word in a class name, and so on.
pub(super) fn of(page: &Page, declared: &Declared<'_>, survey: &Survey) -> Vec<u32> {
    let cut = &survey.cut;
    let mut traits = vec![0];
    let mut add_words = |seed, text: &str| {
        traits.extend(words::hashes(text).into_iter().map(|word| mix(seed, word)))
    };
    if let Some(url) = page.url().filter(|url| url.has_host()) {
        let host = url.host_str().unwrap_or_default();
        add_words(
            1,
            host.split('.').next().filter(|_| host.matches('.').count() > 1).unwrap_or_default(),
        );
        add_words(2, url.path());
    }
    add_words(3, &declared.titles().next().unwrap_or_default());
    add_words(4, declared.meta("generator").unwrap_or_default());
    add_words(5, page.attr(page.body(), "class").unwrap_or_default());
    traits.push(hash(6, declared.meta("og:type").unwrap_or_default()));
    traits.extend(declared.schema_types().map(|name| hash(7, name)));
    traits.extend(
        declared
            .meta_names()
            .filter(|name| name.starts_with("article:") || name.starts_with("product:"))
            .map(|name| hash(8, name)),
    );

    // The names of the elements that hold a good part of the text.
    let members = survey.by_template(cut.blocks.iter().map(Block::unlinked_words));
    let large = cut
        .elements
        .iter()
        .filter(|element| survey.unlinked.over(&element.blocks) > survey.unlinked.total() * 0.25);
    let mut names: Vec<usize> = large.map(|element| element.name).collect();
    let mut seen = vec![false; cut.blocks.len()];
    for ((block, words), &template) in cut.blocks.iter().zip(members).zip(&survey.templates) {
        if words > survey.unlinked.total() * 0.08 && !std::mem::replace(&mut seen[template], true) {
            names.extend(cut.lineage(block.element).take(6).map(|at| cut.elements[at].name));
        }
    }
    traits.extend(
        names
            .into_iter()
            .flat_map(|name| cut.names.tokens_of(&cut.names.names[name]))
            .map(|&token| mix(9, token)),
    );

    let after_title = || cut.blocks.iter().skip(survey.title.unwrap_or(0));
    let captions = after_title().take(40).filter(|block| block.counts.words <= 4);
    traits.extend(captions.flat_map(|block| cut.hashes(block)).map(|&word| mix(10, word)));

    let body = || {
        after_title()
            .filter(|block| cut.zones(block) & (zone::NAVIGATION | zone::FOOTER | zone::MENU) == 0)
    };
    let number = |test: &dyn Fn(&Block) -> bool| {
        count(body().filter(|block| test(block)).count() as f32) / 4
    };
    let path = page.url().map_or("", |url| url.path());
    let measures = [
        number(&|block| block.counts.currencies > 0 && block.counts.words < 8),
        number(&|block| block.form == Form::Code),
        number(&|block| block.counts.words > 40),
        number(&|block| block.form.is_heading() && block.link_words > 0),
        number(&|block| block.form.is_heading() && block.link_words == 0),
        number(&|block| block.images > 0),
        number(&|block| block.fields > 0),
        number(&|block| cut.zones(block) & zone::BYLINE != 0),
        number(&|block| cut.zones(block) & zone::CARD != 0),
        number(&|block| block.links_to_person),
        number(&|block| {
            block.counts.words <= 3 && cues::count(Cue::Discussion, cut.hashes(block)) > 0
        }),
        count(
            body().filter(|block| cut.zones(block) & zone::COMMENTS == 0).map(Block::prose).sum(),
        ) / 4,
        share(
            body().filter(|block| cut.zones(block) & zone::COMMENTS != 0).map(Block::prose).sum(),
            survey.prose.total(),
        ) / 8,
        share(
            survey.by_template(cut.blocks.iter().map(Block::prose)).into_iter().fold(0.0, f32::max),
            survey.prose.total(),
        ) / 8,
        share(survey.prose.total(), survey.words.total()) / 8,
        share(after_title().take(30).map(Block::prose).sum(), 800.0) / 8,
        count(path.matches('-').count() as f32) / 3,
        count(path.split('/').filter(|part| !part.is_empty()).count() as f32) / 2,
    ];
    // A measure sets one token for each step that it reaches.
    for (measure, steps) in (11..).zip(measures) {
        traits.extend(
            (0..=steps).map(|step| mix(mix(words::SEED, measure).rotate_left(9), step.into())),
        );
    }
    traits.sort_unstable();
    traits.dedup();
    traits
}

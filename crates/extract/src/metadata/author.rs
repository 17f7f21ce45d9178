//! Who wrote the page.

use tabreel_page::{NodeId, Page};

use super::Evidence;
use crate::blocks::zone;
use crate::kind::Kind;

const META: [&str; 8] = [
    "author",
    "article:author",
    "dc.creator",
    "dcterms.creator",
    "parsely-author",
    "sailthru.author",
    "byl",
    "dc.contributor",
];
/// What stands before a name in a byline, longest first.
const LEADS: &[&str] = &[
    "text by",
    "articles by",
    "posts by",
    "text und interview",
    "autor/in",
    "topic author",
    "autoren",
    "written by",
    "posted by",
    "published by",
    "reviewed by",
    "words by",
    "story by",
    "article by",
    "created by",
    "geschrieben von",
    "veröffentlicht von",
    "verfasst von",
    "eingestellt von",
    "ein beitrag von",
    "autorin",
    "author",
    "autor",
    "auteur",
    "text:",
    "by",
    "von",
    "par",
    "por",
    "door",
    "av",
];
/// What follows the names.
const TAILS: &[&str] = &[
    " mit ",
    " vom ",
    " on ",
    " am ",
    " in ",
    " at ",
    " | ",
    " - ",
    " – ",
    " — ",
    "·",
    "•",
    " / ",
    "(",
    " updated",
    " published",
    " posted",
    " last ",
    " is ",
];

pub(super) fn find(evidence: &Evidence<'_>) -> Option<String> {
    let declared = evidence.declared;
    let in_json = || {
        declared
            .property("author")
            .map(|value| declared.names(value))
            .find(|names| !names.is_empty())
            .unwrap_or_default()
    };
    let join = |names: Vec<String>| {
        let mut kept: Vec<String> = Vec::new();
        for name in names.iter().filter_map(|name| tidy(name)) {
            kept.extend((!kept.contains(&name)).then_some(name));
        }
        Some(kept.join(", ")).filter(|names| !names.is_empty())
    };
    let stated = [join(declared.every_meta("citation_author")), join(in_json())]
        .into_iter()
        .chain(META.iter().map(|name| join(declared.every_meta(name))));
    let labelled = declared.meta("twitter:label1").filter(|label| after_lead(label) == Some(""));
    let stated = stated.chain(labelled.map(|_| join(declared.every_meta("twitter:data1"))));
    let stated: Vec<String> = stated.flatten().collect();
    let is_person = |name: &String| !evidence.is_site(name) && name.contains(' ');
    stated
        .iter()
        .find(|name| is_person(name))
        .cloned()
        .or_else(|| shown(evidence).filter(|name| is_person(name) || stated.is_empty()))
        .or_else(|| first_poster(evidence))
        .or_else(|| stated.into_iter().find(|name| !evidence.is_site(name) || evidence.is_dated))
        .or_else(|| anywhere(evidence))
}

/// A byline near the title or the end of the text: marked as one, or else worded as one.
fn shown(evidence: &Evidence<'_>) -> Option<String> {
    let Evidence { page, survey, .. } = evidence;
    let near = || evidence.near().filter(|block| block.counts.words <= 30);
    let marked = near().find_map(|block| {
        let around = survey.cut.lineage(block.element).take(3).map(|at| &survey.cut.elements[at]);
        let around = around
            .filter(|element| survey.words.over(&element.blocks) <= 30.0)
            .map(|element| element.node);
        let marks =
            Evidence::nodes(page, block).chain(around).filter(|&node| is_marked(page, node));
        marks.take(4).find_map(|node| name_in(page, node))
    });
    marked.or_else(|| {
        near()
            .filter(|block| {
                survey.cut.zones(block) & zone::CAPTION == 0 && !block.form.is_heading()
            })
            .find_map(|block| {
                let text = block.text(page);
                let mut parts = text
                    .split(['|', '·', '•'])
                    .flat_map(|part| {
                        [
                            Some(part),
                            part.find(" by ")
                                .or(part.find(" von "))
                                .filter(|&at| {
                                    part.get(..at).is_some_and(|head| {
                                        head.contains(|c: char| c.is_ascii_digit())
                                    })
                                })
                                .and_then(|at| part.get(at..)),
                        ]
                    })
                    .flatten();
                parts.find_map(|part| {
                    tidy(after_lead(part.trim())?)
                        .filter(|name| is_name(name) && name.starts_with(char::is_uppercase))
                })
            })
    })
}

/// A thread is by whoever opened it.
fn first_poster(evidence: &Evidence<'_>) -> Option<String> {
    let Evidence { page, survey, kept, .. } = *evidence;
    let blocks =
        survey.cut.blocks.iter().zip(kept).filter(|(_, kept)| evidence.is_thread && **kept);
    let mut names = blocks
        .map(|(block, _)| block)
        .filter(|block| block.links_to_person || survey.cut.zones(block) & zone::PERSON != 0);
    names.find_map(|block| name_in(page, survey.cut.elements[block.element].node))
}

/// An author's box or a link to their page, anywhere in a piece of writing.
fn anywhere(evidence: &Evidence<'_>) -> Option<String> {
    let Evidence { page, survey, .. } = *evidence;
    let cut = &survey.cut;
    let elsewhere = zone::NAVIGATION | zone::RELATED | zone::COMMENTS | zone::CAPTION | zone::CARD;
    let blocks = cut
        .blocks
        .iter()
        .skip(survey.title.unwrap_or(0))
        .filter(|block| evidence.is_writing && cut.zones(block) & elsewhere == 0);
    let named = blocks.filter(|block| {
        block.counts.words <= 12 && (block.links_to_person || cut.zones(block) & zone::PERSON != 0)
    });
    named.take(4).find_map(|block| {
        name_in(page, cut.elements[block.element].node)
            .filter(|name| name.contains(' ') && name.starts_with(char::is_uppercase))
    })
}

fn is_marked(page: &Page, node: NodeId) -> bool {
    page.attrs(node).any(|(name, value)| match name {
        "rel" | "itemprop" | "class" | "data-testid" => {
            let value = value.to_ascii_lowercase();
            ["author", "autor", "byline", "username", "creator"]
                .iter()
                .any(|word| value.contains(word))
        }
        "href" => ["/author/", "/authors/", "/autor/", "/autoren/"]
            .iter()
            .any(|part| value.contains(part)),
        _ => false,
    })
}

/// The first piece of text that reads as a name, since a job title or a date often follows.
fn name_in(page: &Page, node: NodeId) -> Option<String> {
    let is_shown = |text: &NodeId| {
        page.ancestors(*text)
            .take(3)
            .all(|up| !page.is_hidden(up) && Kind::of(page, up) != Kind::Mute)
    };
    let texts = page.subtree(node).take(60).filter(is_shown).filter_map(|text| page.as_text(text));
    texts
        .filter_map(crate::declared::clean)
        .filter(|text| after_lead(text).is_some() || super::calendar::parse(text, false).is_none())
        .filter_map(|text| tidy(&text))
        .find(|name| is_name(name))
}

fn is_name(text: &str) -> bool {
    const NOT_NAMES: &[&str] = &[
        "vom",
        "zur",
        "beitrag",
        "foto",
        "photo",
        "unknown",
        "about",
        "share",
        "follow",
        "view",
        "more",
        "posted",
        "published",
        "updated",
        "written",
        "read",
        "all",
        "comments",
        "contact",
        "authors",
    ];
    let words = || text.split_whitespace();
    let capitalised = words().filter(|word| !word.starts_with(char::is_lowercase)).count();
    (words().count() <= 2 || capitalised * 3 >= words().count() * 2)
        && words().count() <= 10
        && !text.ends_with(':')
        && !words().any(|word| NOT_NAMES.iter().any(|other| word.eq_ignore_ascii_case(other)))
        && super::calendar::parse(text, false).is_none()
}

fn after_lead(text: &str) -> Option<&str> {
    LEADS.iter().find_map(|lead| {
        let (head, rest) = text.split_at_checked(lead.len())?;
        (head.eq_ignore_ascii_case(lead) && (rest.is_empty() || rest.starts_with([' ', ':'])))
            .then(|| rest.trim_start_matches([' ', ':']))
    })
}

fn tidy(text: &str) -> Option<String> {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let text = after_lead(text).unwrap_or(text);
    let lower = text.to_ascii_lowercase();
    let number = text
        .match_indices([' ', ','])
        .map(|(at, _)| at)
        .find(|&at| text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_digit));
    let end =
        TAILS.iter().filter_map(|tail| lower.find(tail)).chain(number).min().unwrap_or(text.len());
    let name = text.get(..end)?.trim_end_matches([' ', ',', '|', '-', '–', '/', ';']);
    let is_address = name.contains("://") || name.contains('@') || name.starts_with("www.");
    (name.chars().filter(|c| c.is_alphabetic()).count() > 1 && name.len() <= 160 && !is_address)
        .then(|| name.to_owned())
}

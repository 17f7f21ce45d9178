//! When the page was published.

use tabreel_page::Page;

use super::Evidence;
use super::calendar::parse;
use crate::blocks::{Block, zone};
use crate::declared::Declared;

const META: &[&str] = &[
    "datepublished",
    "citation_publication_date",
    "citation_date",
    "og:article:published_time",
    "og:published_time",
    "article:published",
    "parsely-pub-date",
    "sailthru.date",
    "pubdate",
    "publishdate",
    "publish-date",
    "publish_date",
    "published_time",
    "publication_date",
    "dc.date.issued",
    "dcterms.issued",
    "dcterms.created",
    "dc.date",
    "date",
];
const DATELINE_BYTES: usize = 44;

pub(super) fn stated(page: &Page, declared: &Declared<'_>, month_first: bool) -> Option<String> {
    let in_json = ["datePublished", "dateCreated"]
        .into_iter()
        .flat_map(|name| declared.property(name))
        .filter_map(|value| value.as_str());
    let texts = declared
        .meta("article:published_time")
        .into_iter()
        .chain(in_json)
        .chain(META.iter().filter_map(|name| declared.meta(name)));
    let mut dates = texts.filter_map(|text| parse(text, month_first)).take(6);
    let first = dates.next()?;
    // Near midnight, the publisher's own day is not the day in UTC.
    let is_utc = |date: &str| date.ends_with('Z') || date.ends_with("+00:00");
    let day = |date: &str| {
        let part = |range| {
            date.get(range).and_then(|digits: &str| digits.parse::<i32>().ok()).unwrap_or(0)
        };
        (part(0..4) * 12 + part(5..7)) * 31 + part(8..10)
    };
    let is_next = |date: &String| !is_utc(date) && (day(date) - day(&first)).abs() == 1;
    let in_address =
        page.url().filter(|url| url.has_host()).and_then(|url| parse(url.path(), month_first));
    in_address.into_iter().chain(dates).find(is_next).filter(|_| is_utc(&first)).or(Some(first))
}

/// A date that stands by the title or the end of the text, or in the address.
pub(super) fn shown(evidence: &Evidence<'_>) -> Option<String> {
    let Evidence { page, declared, survey, month_first, .. } = *evidence;
    let in_markup = |node| {
        ["datetime", "content", "title"]
            .into_iter()
            .find_map(|name| parse(page.attr(node, name)?, month_first))
    };
    // A paragraph gives a date only in its dateline.
    let in_text = |block: &Block| {
        let text = (block.counts.digits >= 4).then(|| block.text(page))?;
        let end = if block.counts.words <= 24 {
            text.len()
        } else {
            text.floor_char_boundary(DATELINE_BYTES)
        };
        // The web has nothing older, so such a date is what the text is about.
        parse(text.get(..end)?, month_first).filter(|date| date.as_str() > "1991")
    };
    let near = evidence.near().find_map(|block| {
        let holder = survey.cut.elements[block.element].node;
        let nodes = Evidence::nodes(page, block).chain([holder]).chain(page.parent(holder));
        let mut times =
            nodes.filter(|&node| matches!(page.tag(node), "time" | "abbr" | "relative-time"));
        times.find_map(in_markup).or_else(|| in_text(block))
    });
    let marked = || {
        let is_marked = |node: &_| {
            page.attr(*node, "pubdate").is_some()
                || page.attr(*node, "itemprop") == Some("datePublished")
                || page.has_class(*node, "published")
        };
        let node = declared.times.iter().copied().find(is_marked)?;
        in_markup(node).or_else(|| parse(&page.text(node), month_first))
    };
    let in_address = || parse(page.url().filter(|url| url.has_host())?.path(), month_first);
    let modified = || {
        parse(
            &declared
                .text_property("dateModified")
                .or_else(|| declared.any_meta(&["article:modified_time", "og:updated_time"]))?,
            month_first,
        )
    };
    let anywhere = || {
        let blocks = survey.cut.blocks.iter().skip(survey.title.unwrap_or(0).saturating_sub(8));
        let blocks = blocks.filter(|block| {
            evidence.is_writing || evidence.is_thread || survey.cut.zones(block) & zone::BYLINE != 0
        });
        let mut dated =
            blocks.filter(|block| block.counts.words <= 16 && block.counts.digits >= 5).take(12);
        dated.find_map(in_text).or_else(|| {
            declared
                .times
                .first()
                .copied()
                .filter(|_| evidence.is_writing || evidence.is_thread)
                .and_then(in_markup)
        })
    };
    let last_resort = || {
        let start = evidence.kept.iter().position(|&kept| kept)?.saturating_sub(3);
        let is_worded = |block: &&Block| {
            evidence.is_writing
                && block.counts.words <= 60
                && survey.cut.zones(block) & zone::BYLINE != 0
        };
        let mut bylines = survey.cut.blocks.iter().filter(is_worded).take(12);
        survey
            .cut
            .blocks
            .iter()
            .skip(start)
            .take(8)
            .find_map(in_text)
            .or_else(|| bylines.find_map(|block| parse(&block.text(page), month_first)))
            .or_else(|| {
                parse(&declared.description().filter(|_| evidence.is_writing)?, month_first)
                    .filter(|date| date.as_str() > "1991")
            })
    };
    in_address().or(near).or_else(marked).or_else(modified).or_else(anywhere).or_else(last_resort)
}

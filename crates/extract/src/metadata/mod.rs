//! Title, author, date and the rest, from what a page declares and what it shows.

mod author;
pub(crate) mod calendar;
mod date;
mod title;

use tabreel_page::{NodeId, Page};

use crate::blocks::{Block, zone};
use crate::declared::Declared;
use crate::kind::Kind;
use crate::scoring::Survey;
use crate::{Document, PageType};

pub(crate) fn read(
    page: &Page,
    declared: &Declared<'_>,
    survey: &Survey,
    kept: &[bool],
    page_type: PageType,
) -> Document {
    let html = page.child_elements(page.root()).next().unwrap_or_default();
    let language = page
        .attr(html, "lang")
        .or_else(|| page.attr(html, "xml:lang"))
        .and_then(crate::declared::clean);
    let language = language
        .or_else(|| declared.any_meta(&["content-language", "og:locale", "dc.language"]))
        .or_else(|| declared.text_property("inLanguage"));
    let in_json = || {
        let image = crate::declared::each(declared.property("image").next()?).first()?;
        Some(image.as_str().or_else(|| image.get("url")?.as_str())?.to_owned())
    };
    let image = declared
        .any_meta(&["og:image", "og:image:url", "twitter:image", "twitter:image:src"])
        .or_else(in_json);
    let base = crate::markdown::address::base(page);
    let host = || Some(base.as_ref()?.host_str()?.trim_start_matches("www.").to_owned());
    let language = language.map(|language| language.replace('_', "-"));
    let month_first = language
        .as_ref()
        .is_none_or(|language| language == "en" || language.eq_ignore_ascii_case("en-us"));
    let stated = date::stated(page, declared, month_first);
    let site_names = declared.site().into_iter().chain(host()).map(|name| letters(&name));
    let short_host =
        host().and_then(|host| host.rsplit('.').skip(1).find(|label| label.len() > 3).map(letters));
    let site_names = site_names.chain(short_host).filter(|name| !name.is_empty()).collect();
    let evidence = Evidence {
        page,
        declared,
        survey,
        kept,
        site_names,
        month_first,
        is_dated: stated.is_some(),
        is_thread: page_type == PageType::Forum,
        is_writing: page_type == PageType::Article,
    };
    Document {
        author: author::find(&evidence),
        published: stated.or_else(|| date::shown(&evidence)),
        url: page.url().map(ToString::to_string),
        title: title::find(&evidence),
        description: declared.description(),
        site: declared.site().or_else(host),
        language,
        image: image.and_then(|image| crate::markdown::address::target(&image, base.as_ref())),
        page_type,
        ..Document::default()
    }
}

struct Evidence<'a> {
    page: &'a Page,
    declared: &'a Declared<'a>,
    survey: &'a Survey,
    kept: &'a [bool],
    /// The site's name and host, as `letters`.
    site_names: Vec<String>,
    /// Whether 03/04 is in March.
    month_first: bool,
    is_dated: bool,
    is_thread: bool,
    is_writing: bool,
}

impl Evidence<'_> {
    /// A block's nodes, with the element that opens before its first text.
    fn nodes(page: &Page, block: &Block) -> impl Iterator<Item = NodeId> + use<> {
        let opening = page.parent(block.first).filter(|&up| !Kind::of(page, up).is_block());
        opening.into_iter().chain(page.range(block.first, block.last))
    }

    fn is_site(&self, text: &str) -> bool {
        self.site_names.contains(&letters(text))
    }

    fn mentions_site(&self, text: &str) -> bool {
        let text = letters(text);
        self.site_names
            .iter()
            .any(|name| text.contains(name) || (text.len() > 3 && name.contains(&text)))
    }

    /// The blocks in which a byline can stand, the likeliest first: after the title, before it,
    /// before the text and after it.
    fn near(&self) -> impl Iterator<Item = &Block> {
        let cut = &self.survey.cut;
        let is_text = |(block, kept): (&Block, &bool)| *kept && block.prose() > 0.0;
        let first = cut.blocks.iter().zip(self.kept).position(is_text).unwrap_or(0);
        let last = cut.blocks.iter().zip(self.kept).rposition(is_text).unwrap_or(0);
        let title = self.survey.title.unwrap_or(first);
        let before = |at: usize, reach| (at.saturating_sub(reach)..at).rev();
        let places = (title + 1..title + 10)
            .chain(before(title, 4))
            .chain(before(first, 8))
            .chain(last..last + 7);
        let elsewhere = zone::NAVIGATION | zone::RELATED | zone::CONSENT | zone::COMMENTS;
        places
            .filter_map(|at| cut.blocks.get(at))
            .filter(move |block| cut.zones(block) & elsewhere == 0)
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

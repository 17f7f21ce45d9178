//! Where what a page declares of itself outranks the model's guess at its type.

use tabreel_page::Page;

use crate::PageType;
use crate::blocks::words;
use crate::declared::Declared;
use crate::scoring::{Survey, overlap};

/// A story with comments looks like a thread, and a product among its offers like a collection.
pub(crate) fn settle_type(
    page: &Page,
    declared: &Declared<'_>,
    survey: &Survey,
    guess: PageType,
) -> PageType {
    let elements = survey.cut.elements.iter();
    let large =
        elements.filter(|element| survey.prose.over(&element.blocks) * 2.0 > survey.prose.total());
    let microdata =
        large.filter_map(|element| page.attr(element.node, "itemtype")?.rsplit('/').next());
    let types: Vec<&str> = declared.schema_types().chain(microdata).collect();
    let count = |name| types.iter().filter(|own| **own == name).count();
    match guess {
        _ if count("DiscussionForumPosting") + count("QAPage") > 0 => PageType::Forum,
        _ if is_ticket(page) => PageType::Forum,
        PageType::Forum if count("NewsArticle") > 0 => PageType::Article,
        PageType::Listing | PageType::Collection
            if count("Product") == 1
                && count("ItemList") + count("CollectionPage") == 0
                && is_about_it(declared) =>
        {
            PageType::Product
        }
        _ => guess,
    }
}

/// Whether the address is that of one issue or review in a tracker.
pub(super) fn is_ticket(page: &Page) -> bool {
    const KINDS: [&str; 8] =
        ["issues", "issue", "pull", "pulls", "merge_requests", "discussions", "ticket", "tickets"];
    let path = page.url().map_or("", |url| url.path());
    let mut segments = path.trim_end_matches('/').rsplit('/');
    segments.next().is_some_and(|last| last.parse::<u32>().is_ok())
        && segments.next().is_some_and(|kind| KINDS.contains(&kind))
}

/// A product that is declared in JSON-LD must be the one of the title, with a price of its own.
fn is_about_it(declared: &Declared<'_>) -> bool {
    let is_range = declared.property("offers").any(|offers| offers.get("lowPrice").is_some());
    !is_range
        && declared.text_property("name").is_none_or(|name| {
            let name = words::hashes(&name);
            declared.titles().any(|title| overlap(&name, &words::hashes(&title)) > 0.5)
        })
}

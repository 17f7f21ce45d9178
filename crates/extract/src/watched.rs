//! The text of a page that a watch compares.
//!
//! The main content will not do: which blocks are chosen can tip with any edit, and a status beside them would be missed.
//! So this is all of the page, less what its markup calls navigation or advertising.

use tabreel_page::{NodeId, Page, Selector};

use crate::blocks::zone;
use crate::declared::Declared;
use crate::links::words;
use crate::product::Product;
use crate::scoring::Survey;
use crate::{Format, Warning, render, visible};

const ADVERTS: &str = "ad ads advert adverts advertisement advertising adsbygoogle adslot adunit sponsor sponsored promoted taboola outbrain dfp gpt werbung anzeige";
const CONSENT: &str = "cookieconsent cookiebot gdpr onetrust";
const BANNERS: &str = "banner bar notice consent popup dialog modal law";

pub struct Watched {
    /// None if the selector matches nothing.
    pub markdown: Option<String>,
    /// The page is a login or a check for robots.
    pub wall: Option<Warning>,
    pub product: Option<Product>,
}

pub fn read(page: &Page, selector: Option<&Selector>) -> Watched {
    let declared = Declared::of(page);
    let survey = Survey::new(page, &declared);
    let all = survey.words.total();
    let is_small = |node| survey.words.over(&survey.cut.within(page, node)) * 2.0 < all;
    let is_left_out = |node: NodeId| is_advert(page, node) && is_small(node);
    let markdown = match selector {
        Some(selector) => {
            let mut parts: Vec<_> = visible::nodes(page, page.root())
                .filter(|&it| selector.matches(page, it))
                .collect();
            parts.dedup_by(|inner, outer| page.contains(*outer, *inner));
            let write = |&part: &NodeId| {
                render(page, part, Format::Markdown, |it| it != part && is_left_out(it))
            };
            (!parts.is_empty()).then(|| parts.iter().map(write).collect::<Vec<_>>().join("\n\n"))
        }
        None => {
            let is_framing = |node| {
                let is_outside =
                    || survey.cut.zones_at(page, node) & (zone::MAIN | zone::ARTICLE) == 0;
                match (page.tag(node), page.attr(node, "role").unwrap_or_default()) {
                    ("nav", _) | (_, "navigation" | "search" | "menubar") => true,
                    ("footer", _) | (_, "banner" | "contentinfo") => is_outside() && is_small(node),
                    // One that has more than links may hold the price.
                    ("aside", _) | (_, "complementary") => {
                        is_outside() && is_small(node) && is_all_links(page, node)
                    }
                    _ => is_consent(page, node) && is_small(node),
                }
            };
            Some(render(page, page.root(), Format::Markdown, |node| {
                is_left_out(node) || is_framing(node)
            }))
        }
    };
    let product = crate::read::product_of(page, &declared, &survey).map(|found| found.product);
    Watched { markdown, wall: crate::read::wall(page, &survey), product }
}

fn is_all_links(page: &Page, node: NodeId) -> bool {
    let is_link_or_heading = |up| matches!(page.tag(up), "a" | "h2" | "h3" | "h4" | "time");
    visible::texts(page, node).all(|(text, _)| page.ancestors(text).take(4).any(is_link_or_heading))
}

fn is_consent(page: &Page, node: NodeId) -> bool {
    is_named(page, node, CONSENT)
        || is_named(page, node, "cookie cookies consent") && is_named(page, node, BANNERS)
}

/// By its name, or by the word that it has to carry.
fn is_advert(page: &Page, node: NodeId) -> bool {
    const MAX_NODES: usize = 40;
    let is_marked = || {
        let label = page
            .child_elements(node)
            .take(1)
            .chain([node])
            .filter_map(|it| page.children(it).next());
        let mut said = label.filter_map(|text| visible::text_of(page, text)).map(str::to_lowercase);
        page.descendants(node).nth(MAX_NODES).is_none()
            && said.any(|it| {
                let word = it.split([':', '·', '-']).next().unwrap_or_default().trim();
                matches!(
                    word,
                    "ad" | "advertisement" | "sponsored" | "promoted" | "anzeige" | "publicité"
                )
            })
    };
    is_named(page, node, ADVERTS)
        || !matches!(page.tag(node), "" | "td" | "tr" | "th") && is_marked()
}

fn is_named(page: &Page, node: NodeId, names: &str) -> bool {
    let said = ["class", "id", "aria-label"].into_iter().filter_map(|name| page.attr(node, name));
    let mut own = said.flat_map(words);
    own.any(|word| names.split(' ').any(|name| name == word))
        || names == ADVERTS
            && page.attrs(node).any(|(name, _)| name == "data-ad" || name.starts_with("data-ad-"))
}

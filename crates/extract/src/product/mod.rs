//! The product that a page offers.
//!
//! What the page *states* for programs is held against what it shows in the *region* around the
//! product's name. Each *amount* there is weighed as the price that is *asked*.

mod amounts;
mod asked;
mod currency;
mod evidence;
mod names;
mod phrases;
mod region;
mod sku;
mod stated;
mod stock;
mod text;

use tabreel_page::Page;

pub use crate::offer::price::{NotAPrice, Price};
pub use crate::offer::{Availability, Product};
pub(crate) use names::is_former_price;

use crate::PageType;
use crate::blocks::words;
use crate::declared::Declared;
use crate::scoring::{Survey, overlap};
use evidence::Evidence;
use region::Region;
use stated::Stated;
use stock::Controls;
use text::Text;

const MAX_NAME_LETTERS: usize = 200;

pub(crate) struct Found {
    pub product: Product,
    /// The block that shows the price.
    pub price_block: Option<usize>,
}

/// `guess` is the page's type, as far as it is known without this.
pub(crate) fn find(
    page: &Page,
    declared: &Declared<'_>,
    survey: &Survey,
    guess: PageType,
) -> Option<Found> {
    let in_json = Stated::in_json(page, declared);
    let is_declared = in_json.is_some()
        || !declared.products.is_empty()
        || declared.meta("og:type").is_some_and(|kind| kind.contains("product"))
        || declared.meta_names().any(|name| name.ends_with(":price:amount"));
    if !is_declared && guess != PageType::Product && !has_price_by_title(page, survey) {
        return None;
    }
    let mut stated = in_json.unwrap_or_default();
    let name = region::name_block(survey, stated.name.as_deref());
    let region = Region::around(page, survey, name.unwrap_or(0));
    stated.add_markup(declared, &region);
    let asked = asked::find(&region, &stated);
    let (shown, node) = (asked.shown.as_ref(), asked.shown.as_ref().map(|it| it.node));
    let price = shown.map(|it| it.amount.price).or(asked.declared);
    let controls = Controls::near(&region, node);
    let availability =
        stock::find(&region, stated.availability(), &controls, node, price.is_some());
    let sku = sku::find(&region, &stated);

    let heading = name.and_then(|_| region.heading(&declared.titles().collect::<Vec<_>>()));
    let titles = || heading.clone().into_iter().chain(declared.titles());
    let own_name = stated.name.clone().filter(|name| {
        let name = words::hashes(name);
        titles().any(|title| overlap(&name, &words::hashes(&title)) > 0.3)
    });
    let evidence = Evidence {
        guess,
        is_declared: is_declared && (own_name.is_some() || stated.name.is_none()),
        has_declared_price: asked.declared.is_some(),
        is_borne_out: shown.is_some_and(|it| stated.has_price(it.amount.price)),
        merit: shown.map_or(0.0, |it| it.merit),
        has_cart: controls.can_buy || controls.is_barred,
        is_out: availability == Some(Availability::OutOfStock),
        has_sku: sku.is_some(),
        is_among_others: asked.neighbours >= 3 && !controls.can_buy,
        has_peers: asked.has_peers,
        is_reduced: asked.is_reduced,
        is_writing: declared
            .schema_types()
            .any(|it| it.ends_with("Article") || it.ends_with("Posting") || it == "Review"),
        is_list: declared
            .schema_types()
            .any(|it| matches!(it, "ItemList" | "CollectionPage" | "SearchResultsPage")),
    };
    if !evidence.is_enough() {
        return None;
    }
    let html = page.child_elements(page.root()).next().unwrap_or_default();
    let places = [page.url().and_then(|url| url.host_str()), page.attr(html, "lang")];
    let places: Vec<_> = places.into_iter().flatten().collect();
    let stated_currency = stated.currency(price);
    let currency = match shown.and_then(|it| it.amount.sign) {
        Some(sign) => sign.code(stated_currency, &places),
        None => stated_currency,
    };
    // A declared name may be stuffed with words for search engines.
    let is_stuffed = |name: &String| heading.as_ref().is_some_and(|it| name.len() > it.len() + 60);
    let name = own_name.filter(|name| !is_stuffed(name)).or_else(|| titles().next());
    let product = Product {
        name: name.map(|name| tabreel_page::excerpt(&name, MAX_NAME_LETTERS)),
        currency: currency.filter(|_| price.is_some()).map(str::to_owned),
        price,
        sku,
        availability,
    };
    Some(Found { product, price_block: node.map(|node| region.block_of(node)) })
}

/// Whether a text is an amount of money and nothing else.
pub(crate) fn is_amount(text: &str) -> bool {
    let number = text.trim_start_matches(|c: char| !c.is_ascii_digit());
    let signs = [
        text.get(..text.len() - number.len()).unwrap_or_default(),
        number.trim_start_matches(|c: char| {
            c.is_ascii_digit() || c.is_whitespace() || ".,'-–".contains(c)
        }),
    ];
    let mut signs = signs
        .into_iter()
        .map(|it| it.trim().trim_end_matches(['.', '*']))
        .filter(|it| !it.is_empty())
        .peekable();
    !number.is_empty() && signs.peek().is_some() && signs.all(|it| currency::Sign::of(it).is_some())
}

/// A quick look, which spares most pages all the rest.
fn has_price_by_title(page: &Page, survey: &Survey) -> bool {
    const REACH: usize = 30;
    let Some(title) = survey.title else { return false };
    let near = survey.cut.blocks.iter().skip(title.saturating_sub(2)).take(REACH);
    near.filter(|block| block.counts.digits > 0 && block.counts.words <= 8).any(|block| {
        let text = Text::of(page, page.range(block.first, block.last));
        amounts::find(page, &text).iter().any(|amount| amount.sign.is_some())
    })
}

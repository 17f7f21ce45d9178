//! The product that a page offers.
//!
//! What the page *states* for programs is held against what it shows in the *region* around the
//! product's name. Each *amount* there is weighed as the price that is *asked*. The
//! *controls* and *notices* beside it tell of the stock.

mod accounts;
mod amounts;
mod asked;
mod controls;
mod currency;
mod evidence;
mod names;
mod neighbours;
mod notices;
mod phrases;
mod precheck;
mod region;
mod sku;
mod stated;
mod stock;
mod text;
mod wording;

use tabreel_page::Page;

pub use crate::offer::price::{NotAPrice, Price};
pub use crate::offer::{Availability, Product};
pub(crate) use names::is_former_price;

use crate::PageType;
use crate::blocks::words;
use crate::declared::Declared;
use crate::scoring::{Survey, overlap};
use controls::Controls;
use evidence::Evidence;
use notices::{Firmness, Notices};
use region::Region;
use stated::Stated;

const MAX_NAME_LETTERS: usize = 200;

pub(crate) struct Found {
    pub product: Product,
    /// The page declares it, besides showing it.
    pub is_declared: bool,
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
    if !is_declared && guess != PageType::Product && !precheck::may_offer(page, survey) {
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
    let has_buy = controls.can_buy || controls.is_barred;
    let notices = Notices::near(&region, node, controls.can_buy || has_buy && controls.may_wait);
    let stock = stated.availability_at(price);
    let availability = stock::find(&controls, &notices, stock, page.is_rendered(), price.is_some());
    let is_told_out = controls.has_stand_in
        || notices.named_out.is_some()
        || notices.out > Some(Firmness::Qualified);
    let is_out = availability == Some(Availability::OutOfStock) && (is_told_out || stock.is_some());
    let is_shown_out = is_out && notices.named_out.is_some() && region.has_picture();
    if !(is_declared || controls.has_cart || is_out || asked.is_reduced) {
        return None;
    }
    let sku = sku::find(&region, &stated, price);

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
        has_cart: controls.has_cart,
        has_buy,
        is_out,
        is_shown_out,
        is_account: accounts::has_heading(&region),
        has_total: accounts::has_total(&region),
        is_grid: asked.neighbours >= 3 && asked.is_neighbours && !has_buy,
        has_sku: sku.is_some(),
        is_among_others: asked.neighbours >= 3 && !controls.can_buy && !is_shown_out,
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
    Some(Found {
        product,
        is_declared: evidence.is_declared,
        price_block: node.map(|node| region.block_of(node)),
    })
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

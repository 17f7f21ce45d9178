//! What the markup around a price calls it.

use tabreel_page::{NodeId, Page};

use super::phrases::Phrases;
use super::text::Text;
use super::{Price, amounts};
use crate::kind::Kind;
use crate::links::words;
use crate::visible;

pub(super) static PRICE: Phrases = Phrases::new(
    "price*|pricing|saleprice|productprice|ourprice|preis*|prix|precio*|preco|prezzo|prijs|pris|cena|ceny|hinta|pret|fiyat*|harga|cost|amount|money",
);
pub(super) static CURRENT: Phrases = Phrases::new(
    "sale|sales|saleprice|special|current*|now|final*|new|actual|our|ourprice|main|selling|reduced|discounted|deal|to pay|ins|promo",
);
static FORMER: Phrases = Phrases::new(
    "old|oldprice|priceold|was|wasprice|strike*|striked|struck|crossed|crossout|line through|linethrough|compare|compareat|rrp|msrp|uvp|mrp|\
    previous|former|before|barre|barred|tachado|anterior|antes|ancien|streich*|statt|stara|slashed",
);
/// These name the only price too, when nothing is reduced.
static USUAL: Phrases =
    Phrases::new("regular*|list|listprice|original*|orig|base|normal|standard|retail|full|initial");

/// The words of an element's classes and of its other names, in lower case.
pub(super) fn of(page: &Page, node: NodeId) -> String {
    let named = page.attrs(node).filter(|(name, _)| {
        matches!(*name, "class" | "id" | "itemprop" | "data-price-type" | "data-hook" | "data-qa")
            || name.starts_with("data-test")
            || name.starts_with("data-auto")
    });
    let names = named.flat_map(|(_, value)| value.split_ascii_whitespace()).filter(|name| {
        !name.contains([':', '['])
            && !["has-", "no-", "with-", "without"].iter().any(|word| name.contains(word))
    });
    let tag = Some(page.tag(node)).filter(|tag| tag.contains('-') || *tag == "ins");
    names.take(12).chain(tag).flat_map(words).collect::<Vec<_>>().join(" ")
}

pub(super) fn is_struck(page: &Page, node: NodeId) -> bool {
    page.is_struck(node) || Kind::of(page, node) == Kind::Struck
}

pub(super) fn say_former(names: &str) -> bool {
    FORMER.are_in(names)
}

/// Whether an element holds a price that is no longer asked, as far as its name tells. A page that
/// was saved without its style sheets has nothing else to show that it is struck out.
pub(crate) fn is_former_price(page: &Page, node: NodeId) -> bool {
    const MAX_NODES: usize = 40;
    let prices = |node: NodeId| -> Vec<Price> {
        let text = Text::of(page, visible::nodes(page, node));
        let signed = amounts::find(page, &text).into_iter().filter(|it| it.sign.is_some());
        signed.map(|amount| amount.price).collect()
    };
    let is_small = |node: &NodeId| page.descendants(*node).nth(MAX_NODES).is_none();
    let has_digit = || visible::texts(page, node).any(|(_, it)| it.contains(char::is_numeric));
    if page.attrs(node).next().is_none() || !is_small(&node) || !has_digit() {
        return false;
    }
    let names = of(page, node);
    let is_former = say_former(&names);
    if !is_former && (!USUAL.are_in(&names) || !PRICE.are_in(&names)) {
        return false;
    }
    let [own] = prices(node)[..] else { return false };
    let is_reduced = |other: NodeId| {
        !page.contains(node, other)
            && !page.contains(other, node)
            && (is_former || CURRENT.are_in(&of(page, other)))
            && prices(other).iter().any(|&price| price < own)
    };
    let around = page.ancestors(node).take(2).take_while(is_small).last();
    is_former && PRICE.are_in(&names)
        || around.is_some_and(|it| page.descendants(it).any(is_reduced))
}

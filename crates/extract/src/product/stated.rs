//! What a page declares of its product, in JSON-LD, microdata, RDFa and Open Graph.

use serde_json::{Map, Value};
use tabreel_page::{NodeId, Page};
use url::Url;

use super::currency::Sign;
use super::region::Region;
use super::{Availability, names, notices};
use crate::blocks::words;
use crate::declared::{Declared, Entity, clean, each, types};
use crate::offer::price::{Price, number_length};
use crate::scoring::overlap;

const MAX_OFFERS: usize = 200;

#[derive(Default)]
pub(super) struct Stated {
    pub name: Option<String>,
    /// One for each variant or seller. If the address chooses one, only that.
    pub offers: Vec<Offer>,
    pub sku: Option<String>,
    /// Other numbers for it, the best first.
    pub codes: Vec<String>,
}

#[derive(Default)]
pub(super) struct Offer {
    /// The readings of its price, the likeliest first: "1.299" has two.
    pub prices: Vec<Price>,
    pub currency: Option<String>,
    pub availability: Option<Availability>,
    pub sku: Option<String>,
    url: Option<String>,
}

impl Stated {
    /// Of several products, it is the one of the page's title.
    pub fn in_json(page: &Page, declared: &Declared<'_>) -> Option<Self> {
        let products: Vec<_> = declared.entities().filter(|it| types(it).any(is_product)).collect();
        products.first()?;
        let titles: Vec<_> = declared.titles().map(|title| words::hashes(&title)).collect();
        let likeness = |entity: &Entity| {
            let name = words::hashes(&text(entity.get("name")).unwrap_or_default());
            titles.iter().map(|title| overlap(&name, title)).fold(0.0, f32::max)
        };
        let best = products.iter().map(|it| likeness(it)).fold(0.0, f32::max);
        if best < 0.55 && products.len() > 2 {
            return None;
        }
        // A widget for reviews declares the same product again, and so may each variant.
        let mut stated = Self::default();
        for entity in products.into_iter().filter(|it| likeness(it) >= best - 0.05) {
            stated.name = stated.name.or_else(|| text(entity.get("name")));
            stated.sku = stated.sku.or_else(|| text(entity.get("sku")));
            let codes = ["productID", "productGroupID", "mpn"];
            stated.codes.extend(codes.into_iter().filter_map(|key| text(entity.get(key))));
            let variants = things(entity.get("hasVariant")).chain([entity]);
            for variant in variants.take(MAX_OFFERS) {
                let room = MAX_OFFERS.saturating_sub(stated.offers.len());
                for offer in things(variant.get("offers").or(variant.get("Offers"))).take(room) {
                    let offer = declared.referred(offer);
                    let inner = things(offer.get("offers"));
                    let all = inner.chain([offer]).take(MAX_OFFERS);
                    stated.offers.extend(all.map(|it| Offer::in_json(it, variant)));
                }
            }
        }
        stated.offers.truncate(MAX_OFFERS);
        page.url().into_iter().for_each(|url| stated.choose_by(url));
        Some(stated)
    }

    /// Microdata and RDFa, and then meta tags.
    pub fn add_markup(&mut self, declared: &Declared<'_>, region: &Region<'_>) {
        let page = region.page;
        let name = region.survey.cut.blocks.get(region.name).map(|it| it.last).unwrap_or_default();
        let products = || declared.products.iter().copied();
        let own = products().rfind(|&scope| page.contains(scope, name));
        let own = own.or_else(|| products().find(|&it| !region.is_foreign(it)));
        let is_own = |node: NodeId| {
            let scope = page.ancestors(node).find(|up| declared.products.binary_search(up).is_ok());
            scope.is_none_or(|scope| Some(scope) == own) && !region.is_foreign(node)
        };
        let values = |wanted: &'static str| {
            let named = declared.offered.iter().filter(move |(name, _)| *name == wanted);
            let nodes = named.map(|&(_, node)| node).take(MAX_OFFERS).filter(|&node| is_own(node));
            nodes.filter_map(|node| Some((node, value(page, node)?)))
        };
        let first = |wanted| values(wanted).next().map(|(_, value)| value);
        let is_asked =
            |node| !page.ancestors(node).take(2).chain([node]).any(|up| names::is_struck(page, up));
        let prices = values("price").chain(values("lowPrice")).filter(|(node, _)| is_asked(*node));
        let currency = first("priceCurrency").and_then(|it| code(&it));
        let mut offers: Vec<_> = prices
            .map(|(_, price)| Offer {
                prices: readings(&price, currency.as_deref()),
                currency: currency.clone(),
                ..Offer::default()
            })
            .collect();
        offers.extend(
            values("availability")
                .map(|(_, said)| Offer { availability: availability(&said), ..Offer::default() }),
        );
        self.sku = self.sku.take().or_else(|| first("sku"));
        self.codes.extend(["productID", "mpn"].into_iter().filter_map(first));

        let meta =
            |key: &str| declared.any_meta(&[&format!("product:{key}"), &format!("og:{key}")]);
        let price = meta("sale_price:amount").or_else(|| meta("price:amount"));
        let currency = meta("price:currency").and_then(|it| code(&it)).or(currency);
        offers.push(Offer {
            prices: readings(&price.unwrap_or_default(), currency.as_deref()),
            currency,
            availability: meta("availability").and_then(|it| availability(&it)),
            ..Offer::default()
        });
        self.codes.extend(["retailer_item_id", "retailer_part_no"].into_iter().filter_map(meta));
        // The first source to tell of the stock is believed, so that an offer that was chosen stays so.
        if self.availability().is_some() {
            offers.iter_mut().for_each(|offer| offer.availability = None);
        }
        self.offers.extend(offers);
    }

    pub fn has_price(&self, price: Price) -> bool {
        self.offers.iter().any(|offer| offer.prices.contains(&price))
    }

    /// Those that can be had come first.
    pub fn prices(&self) -> impl Iterator<Item = Price> {
        let of = |is_out: bool| {
            let offers = self.offers.iter();
            offers.filter(move |it| is_out == (it.availability == Some(Availability::OutOfStock)))
        };
        let is_any_left = self.availability() != Some(Availability::OutOfStock);
        of(!is_any_left).chain(of(is_any_left)).filter_map(|offer| offer.prices.first().copied())
    }

    pub fn currency(&self, price: Option<Price>) -> Option<&str> {
        self.offers_at(price).chain(&self.offers).find_map(|offer| offer.currency.as_deref())
    }

    pub fn offers_at(&self, price: Option<Price>) -> impl Iterator<Item = &Offer> {
        self.offers.iter().filter(move |it| price.is_some_and(|own| it.prices.contains(&own)))
    }

    /// That of the variants with this price, or failing that of them all.
    pub fn availability_at(&self, price: Option<Price>) -> Option<Availability> {
        self.offers_at(price).filter_map(|it| it.availability).min().or_else(|| self.availability())
    }

    /// In stock, if any variant is.
    fn availability(&self) -> Option<Availability> {
        self.offers.iter().filter_map(|offer| offer.availability).min()
    }

    /// As in `?variant=42` or `?sku=42`.
    fn choose_by(&mut self, url: &Url) {
        let is_chosen = |offer: &Offer| {
            let own = offer.url.as_ref().and_then(|own| url.join(own).ok());
            let asks_same = |own: Url| {
                own.query().is_some()
                    && own.query_pairs().all(|pair| url.query_pairs().any(|other| other == pair))
            };
            own.is_some_and(asks_same)
                || url.query_pairs().any(|(_, value)| Some(&*value) == offer.sku.as_deref())
        };
        if self.offers.iter().any(is_chosen) && !self.offers.iter().all(is_chosen) {
            self.offers.retain(is_chosen);
            self.sku = self.offers.iter().find_map(|offer| offer.sku.clone()).or(self.sku.take());
        }
    }
}

impl Offer {
    fn in_json(offer: &Entity, product: &Entity) -> Self {
        // A specification with a type is a list price or the like, and one with a quantity a unit price.
        let is_asked = |it: &&Entity| {
            !it.contains_key("validForMemberTier")
                && text(it.get("priceType")).is_none_or(|kind| kind.ends_with("SalePrice"))
        };
        let mut specified: Vec<_> =
            things(offer.get("priceSpecification")).filter(is_asked).collect();
        specified.sort_by_key(|it| it.contains_key("referenceQuantity"));
        let field = |key: &str| [offer].iter().chain(&specified).find_map(|it| it.get(key));
        let currency = text(field("priceCurrency")).and_then(|it| code(&it));
        let prices = |value: &Value| match value {
            Value::Number(number) => Price::plain(&number.to_string()).into_iter().collect(),
            _ => readings(&text(Some(value)).unwrap_or_default(), currency.as_deref()),
        };
        let mut given = ["price", "Price", "lowPrice"].into_iter().filter_map(field).map(prices);
        let inherited = |key: &str| text(offer.get(key)).or_else(|| text(product.get(key)));
        Self {
            prices: given.find(|prices: &Vec<Price>| !prices.is_empty()).unwrap_or_default(),
            currency,
            availability: text(offer.get("availability")).and_then(|it| availability(&it)),
            sku: inherited("sku"),
            url: inherited("url"),
        }
    }
}

fn is_product(kind: &str) -> bool {
    let kind = kind.rsplit(['/', ':']).next().unwrap_or_default();
    let kinds = ["Product", "ProductGroup", "ProductModel", "IndividualProduct", "Car", "Vehicle"];
    kinds.iter().any(|own| own.eq_ignore_ascii_case(kind))
}

fn things(value: Option<&Value>) -> impl Iterator<Item = &Map<String, Value>> {
    value.into_iter().flat_map(each).flat_map(each).filter_map(Value::as_object)
}

fn text(value: Option<&Value>) -> Option<String> {
    match each(value?).first()? {
        Value::String(text) => clean(text),
        Value::Number(number) => Some(number.to_string()),
        thing => clean(thing.get("@id").or(thing.get("@value"))?.as_str()?),
    }
}

fn value(page: &Page, node: NodeId) -> Option<String> {
    const MAX_NODES: usize = 12;
    let given = ["content", "href", "resource", "value"].iter().find_map(|it| page.attr(node, it));
    let is_small = page.descendants(node).nth(MAX_NODES).is_none();
    given.and_then(clean).or_else(|| clean(&page.text(Some(node).filter(|_| is_small)?)))
}

fn readings(said: &str, currency: Option<&str>) -> Vec<Price> {
    let rest = said.trim_start_matches(|c: char| !c.is_ascii_digit());
    let number = rest.get(..number_length(rest)).unwrap_or_default();
    let mut both = [Price::written(number, false), Price::plain(number)];
    // "59.000" from a database is 59, except in a currency in which nothing costs so little.
    let is_small = matches!(currency, Some("ARS" | "CLP" | "COP" | "IDR" | "PYG" | "VND"));
    let has_mills = currency.and_then(Sign::of).is_some_and(Sign::has_mills);
    if has_mills || number == said && number.ends_with(".000") && !is_small {
        both.reverse();
    }
    both.into_iter().flatten().collect()
}

fn code(said: &str) -> Option<String> {
    let is_code = said.len() == 3 && said.bytes().all(|byte| byte.is_ascii_alphabetic());
    let known = || Some(Sign::of(said)?.code(None, &[])?.to_owned());
    known().or_else(|| is_code.then(|| said.to_ascii_uppercase()))
}

fn availability(said: &str) -> Option<Availability> {
    let last = said.trim_end_matches('/').rsplit(['/', ':', '#']).next()?.to_lowercase();
    match &*last.replace([' ', '_', '-'], "") {
        "instock"
        | "limitedavailability"
        | "onlineonly"
        | "instoreonly"
        | "preorder"
        | "presale"
        | "backorder"
        | "madetoorder"
        | "availablefororder" => Some(Availability::InStock),
        "outofstock" | "soldout" | "discontinued" | "oos" => Some(Availability::OutOfStock),
        _ => notices::said_in(&last),
    }
}

//! What has become of a watched product's price and stock.

use std::collections::HashSet;

use tabreel_extract::product::{Availability, Price, Product};

use super::Event;

/// If the page now offers another product, or asks another currency: that, as the end of a sentence.
/// A name or a number may come and go with the page's markup, and a name may be reworded.
pub(super) fn replacement(old: &Product, new: &Product) -> Option<String> {
    let words = |name: &str| -> HashSet<String> {
        name.to_lowercase().split(|it: char| !it.is_alphanumeric()).map(String::from).collect()
    };
    let is_other = |(was, is): &(&String, &String)| {
        let (was, is) = (words(was), words(is));
        let shared = was.intersection(&is).count();
        match old.sku.as_ref().zip(new.sku.as_ref()) {
            Some((old, new)) => old != new && was != is,
            None => shared * 2 <= was.len().min(is.len()),
        }
    };
    let names = old.name.as_ref().zip(new.name.as_ref()).filter(is_other);
    let currencies =
        old.currency.as_ref().zip(new.currency.as_ref()).filter(|(old, new)| old != new);
    (names.map(|(old, new)| format!("offers {new:?}, and no longer {old:?}")))
        .or(currencies.map(|(old, new)| format!("asks for {new}, and no longer for {old}")))
}

/// Each change as a sentence, and as a line of a diff. What was not known before has not changed.
pub(super) fn changes(old: &Product, new: &Product) -> Vec<(String, String)> {
    if let Some(replacement) = replacement(old, new) {
        return vec![(format!("The page now {replacement}."), format!("~ the page {replacement}"))];
    }
    let mut found = Vec::new();
    if let Some((old, new)) = amount(old).zip(amount(new)).filter(|(old, new)| old != new) {
        let sentence = format!("The price has gone from {old} to {new}.");
        found.push((sentence, format!("~ price: [-{old}-]{{+{new}+}}")));
    }
    if let Some((old, new)) = old.availability.zip(new.availability).filter(|(old, new)| old != new)
    {
        let sentence = match new {
            Availability::InStock => "It is back in stock.",
            Availability::OutOfStock => "It is out of stock.",
        };
        found.push((sentence.to_owned(), format!("~ availability: [-{old}-]{{+{new}+}}")));
    }
    found
}

/// Says in the event how the price stands to the limit, and whether it has only now come under it.
pub(super) fn hold_against(limit: Price, old: Option<&Product>, new: &Product, event: &mut Event) {
    let is_under = |it: &Product| it.price.is_some_and(|price| price < limit);
    let is_met = |it: &Product| is_under(it) && it.availability != Some(Availability::OutOfStock);
    let old = old.filter(|old| replacement(old, new).is_none());
    event.reached = is_met(new) && !old.is_some_and(is_met);
    let Some(amount) = amount(new) else { return };
    let standing = match (is_under(new), is_met(new)) {
        (true, true) => format!("At {amount}, it is below {limit}."),
        (true, false) => format!("At {amount}, it is below {limit}, but cannot be ordered."),
        (false, _) => format!("At {amount}, it is not below {limit}."),
    };
    event.message = format!("{} {standing}", event.message);
}

/// A shop may take the price off what is sold out.
pub(super) fn is_readable(product: &Product) -> bool {
    product.price.is_some() || product.availability == Some(Availability::OutOfStock)
}

fn amount(product: &Product) -> Option<String> {
    let currency = product.currency.as_deref().unwrap_or_default();
    Some(format!("{} {currency}", product.price?).trim_end().to_owned())
}

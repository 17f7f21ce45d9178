//! What has become of a watched product's price and stock.

use tabreel_extract::product::{Availability, Price, Product};

use super::Event;

/// What a watch keeps of a product. Its name and number may come and go with the page's markup.
pub(super) fn offer_of(product: Product) -> Product {
    Product { name: None, sku: None, ..product }
}

/// Each change as a sentence, and as a line of a diff. What was not known before has not changed.
pub(super) fn changes(old: &Product, new: &Product) -> Vec<(String, String)> {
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
    event.reached = is_met(new) && !old.is_some_and(is_met);
    let amount = amount(new).unwrap_or_default();
    let standing = match (is_under(new), is_met(new)) {
        (true, true) => format!("At {amount}, it is below {limit}."),
        (true, false) => format!("At {amount}, it is below {limit}, but cannot be ordered."),
        (false, _) => format!("At {amount}, it is not below {limit}."),
    };
    event.message = format!("{} {standing}", event.message);
}

fn amount(product: &Product) -> Option<String> {
    let currency = product.currency.as_deref().unwrap_or_default();
    Some(format!("{} {currency}", product.price?).trim_end().to_owned())
}

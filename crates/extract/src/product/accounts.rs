//! The signs of a cart, an order, an invoice or a statement, whose amounts are not prices.

use super::phrases::Phrases;
use super::region::Region;

/// How many blocks after the name a total can be.
const REACH: isize = 60;
const MAX_LINE_BYTES: usize = 60;

static HEADINGS: Phrases = Phrases::new(
    "order|orders|order details|order summary|order history|order confirmation|invoice|invoices|receipt|bill|statement|account|transactions|cart|shopping cart|basket|shopping basket|shopping bag|checkout|\
    bestellung|bestellungen|rechnung|warenkorb|kontoauszug|commande|facture|panier|pedido|factura|fatura|carrito|carrinho|ordine|fattura|carrello|bestelling|factuur|winkelwagen|zamówienie|faktura|koszyk|заказ|корзина",
);
static TOTALS: Phrases = Phrases::new(
    "total|subtotal|sub-total|grand total|order total|total due|total paid|amount due|amount paid|balance|balance due|available balance|current balance|previous close|market cap|\
    summe|zwischensumme|gesamtsumme|gesamtbetrag|rechnungsbetrag|kontostand|saldo|sous-total|solde|totale|subtotale|totaal|subtotaal|razem|итого",
);
static OWNERS: Phrases =
    Phrases::new("your|my|ihre|ihr|deine|dein|meine|mein|votre|mon|ma|tu|mi|seu|meu");

pub(super) fn has_heading(region: &Region<'_>) -> bool {
    let heading = region.heading(&[]).unwrap_or_default().to_lowercase();
    is_label(&HEADINGS, OWNERS.strip(&heading).unwrap_or(&heading).trim_start())
}

pub(super) fn has_total(region: &Region<'_>) -> bool {
    let lines = region.own_lines(MAX_LINE_BYTES);
    let lines = lines.map(|(span, line)| (region.distance(region.text.node_at(span.start)), line));
    lines.take_while(|it| it.0 < REACH).any(|(at, line)| at > 0 && is_label(&TOTALS, &line))
}

/// "Order no. 4711" and "Total: 59 EUR", but not "Basket chair" or "Total weight".
fn is_label(labels: &Phrases, lower: &str) -> bool {
    let is_value = |word: &str| word.contains(char::is_numeric) || word.chars().count() <= 3;
    labels.strip(lower).is_some_and(|rest| rest.split(' ').all(is_value))
}

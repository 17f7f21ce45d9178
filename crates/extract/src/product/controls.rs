//! The buttons near a product's name, and what they allow.

use tabreel_page::NodeId;

use super::phrases::Phrases;
use super::region::Region;
use super::{names, notices};
use crate::blocks::zone;
use crate::visible;

/// How many blocks after the name or the price a button can be.
pub(super) const REACH: isize = 80;
const MAX_LABEL_BYTES: usize = 220;

static CART: Phrases = Phrases::new(
    "add to cart|add to basket|add to bag|add to trolley|add to shopping|addtocart|add cart|add to order|in den warenkorb|in den einkaufswagen|zum warenkorb hinzufügen|au panier|al carrito|a la cesta|\
    a la bolsa|al carro|ao carrinho|ao cesto|al carrello|in winkelwagen|in winkelmand*|aan winkelwagen|i varukorg*|i kundvagn*|i kurv*|i handlekurv*|ostoskoriin|do koszyka|do košíku|do košíka|kosárba|\
    în coș|in cos|u košaricu|v košarico|grozā|grozam|į krepšelį|sepete ekle|στο καλάθι|в корзину|до кошика|לסל|לעגלה|إلى السلة|vào giỏ|mua ngay|keranjang|カートに|かごに|加入购物车|加入購物車|立即购买|장바구니|구매하기|add to my cart|\
    add to my bag|add to my basket|add to tote|addtobag|addtobasket",
);
static BUY: Phrases = Phrases::new(
    "buy|pre-order|preorder|kaufen|acheter|comprar|acquista|bestel*|köp|kjøp|køb|kup|kupuję|koupit|kúpiť|купить|купити|купи",
);
/// With any other word, as in "Buy it again" or "Buy credit", a button is not for the page's product.
static BESIDE_BUY: Phrases = Phrases::new(
    "now|it|this|online|for|jetzt|sofort|maintenant|ahora|ya|agora|já|ora|subito|nu|nå|direct|teraz|сейчас|в|клик",
);
static SELL: Phrases = Phrases::new("sell|verkaufen|vendre|vender|vendi|verkopen|sälj|продать");
static NOTIFY: Phrases = Phrases::new(
    "notify me|notify when|email me when|e-mail me when|email when|tell me when|let me know when|alert me when|stock alert|restock*|coming soon|\
    benachrichtig*|prévenez-moi|me prévenir|m'avertir|avísame|avisadme|avise-me|avvisami|powiadom o dostępności|сообщить о поступлении|入荷お知らせ|到货通知",
);

#[derive(Default)]
pub(super) struct Controls {
    pub can_buy: bool,
    /// A button, enabled or not, puts this very product in a cart or buys it.
    pub has_cart: bool,
    /// A button to buy is there, and is disabled.
    pub is_barred: bool,
    /// A size is to be chosen first, or the button is still loading.
    pub may_wait: bool,
    /// A button offers to tell of the product's return, or says that it is sold out.
    pub has_stand_in: bool,
    pub has_button: bool,
}

impl Controls {
    pub fn near(region: &Region<'_>, price: Option<NodeId>) -> Self {
        let (page, mut found) = (region.page, Self::default());
        let last = price.map_or(0, |price| region.distance(price).max(0)) + REACH;
        let (mut has_buy, mut has_sell) = (false, false);
        for &node in region.nodes_between(-4, last) {
            let (tag, kind) = (page.tag(node), page.attr(node, "type").unwrap_or_default());
            let is_choice = tag == "select"
                || kind == "radio"
                || page.attr(node, "role") == Some("radio")
                || matches!(tag, "button" | "li" | "ul" | "fieldset")
                    && visible::is_named(page, node, &["size", "swatch", "variant"]);
            let is_button = tag == "button"
                || tag == "input" && matches!(kind, "submit" | "button" | "image")
                || page.attr(node, "role") == Some("button")
                || tag == "a" && visible::is_named(page, node, &["btn", "button", "cart", "buy"])
                || tag == "a" && CART.begin(&shown_label(region, node));
            if !(is_button || is_choice) || region.is_foreign(node) {
                continue;
            }
            found.may_wait |= is_choice;
            found.has_button |= is_button;
            if !is_button {
                continue;
            }
            let (labels, names) = (labels(region, node), names::of(page, node));
            let says = |test: fn(&str) -> bool| labels.iter().any(|label| test(label));
            let is_labelled = says(|it| CART.are_in(it) || BUY.are_in(it));
            has_sell |= says(|it| SELL.strip(it) == Some(""));
            if !is_labelled && says(is_stand_in) {
                found.has_stand_in |= !is_choice && region.own_zones(node) & zone::DIALOG == 0;
            } else if is_labelled || CART.are_in(&names) || BUY.are_in(&names) {
                found.has_cart |= says(|it| CART.are_in(it)) || CART.are_in(&names);
                has_buy |= says(is_plain_buy);
                found.add_button(region, node);
            }
        }
        // "Buy" beside "Sell" is a trade in shares or money.
        found.has_cart |= has_buy && !has_sell;
        found
    }

    fn add_button(&mut self, region: &Region<'_>, node: NodeId) {
        let page = region.page;
        let is_disabled = page.attr(node, "disabled").is_some()
            || page.attr(node, "aria-disabled") == Some("true")
            || page.has_class(node, "disabled");
        // A script that has not run yet would enable it.
        let is_loading = |it| visible::is_named(page, it, &["loading", "spinner"]);
        self.may_wait |= is_disabled && page.subtree(node).take(20).any(is_loading);
        *(if is_disabled { &mut self.is_barred } else { &mut self.can_buy }) = true;
    }
}

/// In lower case.
fn labels(region: &Region<'_>, node: NodeId) -> Vec<String> {
    let given = ["value", "aria-label", "alt"].iter().filter_map(|it| region.page.attr(node, it));
    let given = given.filter(|it| it.len() < MAX_LABEL_BYTES).map(str::to_lowercase);
    given.chain([shown_label(region, node)]).collect()
}

fn shown_label(region: &Region<'_>, node: NodeId) -> String {
    let span = region.text.span_of(region.page, node);
    if span.len() < MAX_LABEL_BYTES { region.text.lower(span) } else { String::new() }
}

fn is_plain_buy(label: &str) -> bool {
    let mut words = label.split(' ').filter(|word| word.contains(char::is_alphabetic));
    BUY.are_in(label) && words.all(|word| BUY.are_in(word) || BESIDE_BUY.are_in(word))
}

fn is_stand_in(label: &str) -> bool {
    NOTIFY.are_in(label) && !names::PRICE.are_in(label) || notices::is_whole(label)
}

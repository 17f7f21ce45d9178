//! Whether a product can be ordered: what the page says, and the state of its button.

use tabreel_page::NodeId;

use super::Availability::{self, InStock, OutOfStock};
use super::names;
use super::phrases::Phrases;
use super::region::Region;
use crate::blocks::zone;
use crate::visible;

/// How many blocks from the name or the price a word on the stock can be.
const REACH: isize = 40;
const MAX_LINE_BYTES: usize = 110;

static OUT: Phrases = Phrases::new(
    "out of stock|out-of-stock|sold out|soldout|not in stock|no stock|unavailable|not available|no longer available|not currently available|discontinued|has ended|has expired|has been sold|\
    when available|when in stock|when back in stock|back in stock soon|ausverkauft|vergriffen|nicht verfügbar|nicht mehr verfügbar|nicht lieferbar|nicht mehr lieferbar|nicht auf lager|nicht vorrätig|\
    épuisé*|rupture|indisponible|non disponible|plus disponible|pas disponible|agotad*|sin stock|sin existencias|fuera de stock|no disponible|no está disponible|esgotad*|indisponível|sem stock|sem estoque|fora de estoque|\
    esaurit*|non disponibile|non è disponibile|uitverkocht|niet op voorraad|niet leverbaar|niet meer leverbaar|niet beschikbaar|slutsåld|slut i lager|ej i lager|tillfälligt slut|utsolgt|udsolgt|ikke på lager|loppuunmyyty|ei varastossa|ei saatavilla|\
    niedostępn*|wyprzedan*|brak w magazynie|brak towaru|brak na stanie|vyprodáno|není skladem|nedostupn*|vypredané|nie je skladom|nie je na sklade|nie je možné|elfogyott|nincs raktáron|nincs készleten|nem elérhető|nem rendelhető|\
    stoc epuizat|indisponibil|rasprodano|nije dostupn*|nema na stanju|ni na zalogi|nav pieejam*|izpārdots|išparduota|neturime|tükendi|stokta yok|εξαντλ*|μη διαθέσιμο|\
    нет в наличии|нет на складе|распродан*|снят с производства|закончился|немає в наявності|изчерпан*|אזל*|אינו במלאי|לא במלאי|غير متوفر|نفدت|ناموجود|hết hàng|stok habis|สินค้าหมด|売り切れ|在庫切れ|在庫なし|品切れ|完売|販売終了|缺货|无货|售罄|已下架|缺貨|售完|품절",
);
static IN: Phrases = Phrases::new(
    "in stock|in-stock|available|left in stock|ready to ship|auf lager|lieferbar|verfügbar|vorrätig|en stock|disponible*|em stock|em estoque|disponível|disponibil*|op voorraad|leverbaar|i lager|på lager|varastossa|\
    dostępn*|w magazynie|na stanie|skladem|skladom|na sklade|raktáron|készleten|în stoc|in stoc|na zalogi|stokta|διαθέσιμο|в наличии|в наявності|в наличност|במלאי|متوفر|còn hàng|在庫あり|有货|现货|現貨",
);
/// A line with one of these is about a shop, a size or a service, or about what would happen.
static ASIDE: Phrases = Phrases::new(
    "if|store|stores|in-store|pickup|pick up|collection|delivery|shipping|size|sizes|colour*|color*|combination|variant sold|option*|financ*|review*|video|image|filiale*|markt|größe*|magasin*|taille*|tienda*|talla*|loja*|negozi*|winkel*|sklep*|prodejn*|predajn*",
);
static BUY: Phrases = Phrases::new(
    "add to cart|add to basket|add to bag|add to trolley|add to shopping|add to my|addtocart|add cart|add to order|buy|pre-order|preorder|in den warenkorb|in den einkaufswagen|zum warenkorb hinzufügen|kaufen|au panier|acheter|\
    al carrito|a la cesta|a la bolsa|al carro|comprar|ao carrinho|ao cesto|al carrello|acquista|in winkelwagen|in winkelmand*|aan winkelwagen|bestel*|i varukorg*|i kundvagn*|köp|i kurv*|i handlekurv*|kjøp|køb|ostoskoriin|\
    do koszyka|kup|kupuję|do košíku|do košíka|koupit|kúpiť|kosárba|în coș|in cos|u košaricu|v košarico|grozā|grozam|į krepšelį|sepete ekle|στο καλάθι|в корзину|купить|купити|до кошика|купи|לסל|לעגלה|إلى السلة|vào giỏ|mua ngay|keranjang|カートに|かごに|加入购物车|加入購物車|立即购买|장바구니|구매하기",
);

/// What the controls near the product's name allow.
#[derive(Default)]
pub(super) struct Controls {
    pub can_buy: bool,
    /// A button to buy is there, and is disabled.
    pub is_barred: bool,
    /// A size is to be chosen first, or the button is still loading.
    may_wait: bool,
    has_button: bool,
}

impl Controls {
    pub fn near(region: &Region<'_>, price: Option<NodeId>) -> Self {
        let (page, mut found) = (region.page, Self::default());
        let last = price.map_or(0, |price| region.distance(price).max(0)) + REACH * 2;
        for &node in &region.nodes {
            let (tag, kind) = (page.tag(node), page.attr(node, "type").unwrap_or_default());
            let is_choice = tag == "select"
                || kind == "radio"
                || page.attr(node, "role") == Some("radio")
                || matches!(tag, "button" | "li" | "ul" | "fieldset")
                    && visible::is_named(page, node, &["size", "swatch", "variant"]);
            let is_button = tag == "button"
                || tag == "input" && matches!(kind, "submit" | "button" | "image")
                || page.attr(node, "role") == Some("button")
                || tag == "a" && visible::is_named(page, node, &["btn", "button", "cart", "buy"]);
            if !(is_button || is_choice)
                || !(-4..last).contains(&region.distance(node))
                || region.is_foreign(node)
            {
                continue;
            }
            found.may_wait |= is_choice;
            found.has_button |= is_button;
            let given = ["value", "aria-label", "alt"].iter().filter_map(|it| page.attr(node, it));
            let words = region.text.lower(region.text.span_of(page, node));
            let mut labels = given.map(str::to_lowercase).chain([words, names::of(page, node)]);
            if is_button && labels.any(|it| it.len() < MAX_LINE_BYTES * 2 && BUY.are_in(&it)) {
                let is_disabled = page.attr(node, "disabled").is_some()
                    || page.attr(node, "aria-disabled") == Some("true")
                    || page.has_class(node, "disabled");
                // A script that has not run yet would enable it.
                found.may_wait |= is_disabled
                    && page
                        .subtree(node)
                        .any(|it| visible::is_named(page, it, &["loading", "spinner"]));
                *(if is_disabled { &mut found.is_barred } else { &mut found.can_buy }) = true;
            }
        }
        found
    }
}

pub(super) fn said_in(lower: &str) -> Option<Availability> {
    OUT.are_in(lower).then_some(OutOfStock).or_else(|| IN.are_in(lower).then_some(InStock))
}

/// A saved page may show both notices, since a style sheet that it lacks would hide one. So words
/// overrule a declaration only when nothing else speaks for that.
pub(super) fn find(
    region: &Region<'_>,
    declared: Option<Availability>,
    controls: &Controls,
    price: Option<NodeId>,
    has_price: bool,
) -> Option<Availability> {
    let (page, text) = (region.page, &region.text);
    let last = price.map_or(0, |price| region.distance(price).max(0)) + REACH;
    let (mut says_in, mut says_out, mut is_labelled_out) = (false, false, false);
    for (span, line) in region.own_lines(MAX_LINE_BYTES) {
        let node = text.node_at(span.start);
        let distance = region.distance(node);
        if !(-4..last).contains(&distance)
            || distance == 0 && !OUT.are_in(&line)
            || line.ends_with('?')
        {
            continue;
        }
        let Some(said) = said_in(&line).filter(|_| !ASIDE.are_in(&line)) else { continue };
        let is_named =
            |parts| page.ancestors(node).take(3).any(|up| visible::is_named(page, up, parts));
        let is_of_variant = page.ancestors(node).take(4).any(|up| page.tag(up) == "label")
            || is_named(&["swatch", "size", "option"]);
        if is_of_variant
            || region.own_zones(node) & (zone::DIALOG | zone::CONSENT | zone::REVIEWS) != 0
        {
            continue;
        }
        says_in |= said == InStock && line.split(' ').count() <= 6;
        says_out |= said == OutOfStock;
        is_labelled_out |= said == OutOfStock && is_named(&["stock", "availab"]);
    }
    let is_plainly_out = says_out && !says_in && (!controls.can_buy || page.is_rendered());
    let is_barred = controls.is_barred && !controls.can_buy && !controls.may_wait && !says_in;
    match declared {
        _ if is_plainly_out => Some(OutOfStock),
        Some(OutOfStock) if says_in && !says_out && controls.can_buy => Some(InStock),
        Some(InStock) if is_barred && page.is_rendered() => Some(OutOfStock),
        Some(declared) => Some(declared),
        None if is_labelled_out && !says_in
            || is_barred
            || says_out && controls.is_barred && !controls.can_buy =>
        {
            Some(OutOfStock)
        }
        None => {
            (says_in || controls.can_buy || has_price && controls.has_button).then_some(InStock)
        }
    }
}

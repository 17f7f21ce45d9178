//! What the words near a product's name say of its stock.

use tabreel_page::NodeId;

use super::Availability::{self, InStock, OutOfStock};
use super::phrases::Phrases;
use super::region::Region;
use crate::blocks::zone;
use crate::visible;

/// How many blocks from the name or the price a word on the stock can be.
const REACH: isize = 40;
const MAX_LINE_BYTES: usize = 110;

static OUT: Phrases = Phrases::new(
    "out of stock|out-of-stock|sold out|soldout|not in stock|no stock|unavailable|not available|no longer available|not currently available|discontinued|has ended|has expired|has been sold|temporarily out|\
    when available|when in stock|when back in stock|back in stock soon|ausverkauft|vergriffen|nicht verfügbar|nicht mehr verfügbar|nicht lieferbar|nicht mehr lieferbar|nicht auf lager|nicht vorrätig|\
    épuisé*|rupture|rupture de stock|indisponible|non disponible|plus disponible|pas disponible|agotad*|sin stock|sin existencias|fuera de stock|no disponible|no está disponible|esgotad*|indisponível|sem stock|sem estoque|fora de estoque|\
    esaurit*|non disponibile|non è disponibile|uitverkocht|niet op voorraad|niet leverbaar|niet meer leverbaar|niet beschikbaar|slutsåld|slut i lager|ej i lager|tillfälligt slut|utsolgt|udsolgt|ikke på lager|loppuunmyyty|ei varastossa|ei saatavilla|\
    niedostępn*|wyprzedan*|brak w magazynie|brak towaru|brak na stanie|vyprodáno|není skladem|nedostupn*|vypredané|nie je skladom|nie je na sklade|nie je možné|elfogyott|nincs raktáron|nincs készleten|nem elérhető|nem rendelhető|\
    stoc epuizat|indisponibil|rasprodano|nije dostupn*|nema na stanju|ni na zalogi|nav pieejam*|izpārdots|išparduota|neturime|tükendi|stokta yok|εξαντλ*|μη διαθέσιμο|\
    нет в наличии|нет на складе|распродан*|снят с производства|закончился|немає в наявності|изчерпан*|אזל*|אינו במלאי|לא במלאי|غير متوفر|نفدت|ناموجود|hết hàng|stok habis|สินค้าหมด|売り切れ|在庫切れ|在庫なし|品切れ|完売|販売終了|缺货|无货|售罄|已下架|缺貨|售完|품절",
);
static IN: Phrases = Phrases::new(
    "in stock|in-stock|available|left in stock|ready to ship|auf lager|lieferbar|verfügbar|vorrätig|en stock|disponible*|em stock|em estoque|disponível|disponibil*|op voorraad|leverbaar|i lager|på lager|varastossa|\
    dostępn*|w magazynie|na stanie|skladem|skladom|na sklade|raktáron|készleten|în stoc|in stoc|na zalogi|stokta|διαθέσιμο|в наличии|в наявності|в наличност|במלאי|متوفر|còn hàng|在庫あり|有货|现货|現貨",
);
/// With one of these, "in stock" and "available" are about the future.
static LATER: Phrases = Phrases::new(
    "back in|again|soon|when|once|expected|available from|alert*|notif*|wieder|bald|sobald|bientôt|de retour|à nouveau|pronto|próximamente|cuando|quando|em breve|binnenkort|weer|wkrótce",
);
/// A line with one of these is about a branch or a service, or about what would happen.
static ASIDE: Phrases = Phrases::new(
    "if|store|stores|in-store|pickup|pick up|collection|combination|variant sold|option*|financ*|payment*|pay|paypal|klarna|afterpay|gift wrap*|gift box*|gift message|engraving|review*|video|image|\
    filiale*|markt|magasin*|tienda*|loja*|negozi*|winkel*|sklep*|prodejn*|predajn*",
);
/// A line with one of these may be about one variant, or one way of getting it.
static PARTIAL: Phrases =
    Phrases::new("delivery|shipping|size|sizes|colour*|color*|größe*|taille*|talla*");
/// These can follow a notice without narrowing it.
static TRAILING: Phrases = Phrases::new(
    "online|now|right now|at the moment|at this time|for sale|for purchase|in all|in every",
);

#[derive(Default)]
pub(super) struct Notices {
    pub says_in: bool,
    /// An element that is named for the stock says so.
    pub is_named_in: bool,
    /// How firmly such an element says that it is sold out, and how firmly any line does.
    pub named_out: Option<Firmness>,
    pub out: Option<Firmness>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Firmness {
    /// "Not available in Alaska"
    Qualified,
    /// "Sorry, this item is sold out."
    Sentence,
    /// "Sold out"
    Whole,
}

impl Notices {
    /// If a button `may_buy`, a word on a size or on delivery is not about the whole product.
    pub fn near(region: &Region<'_>, price: Option<NodeId>, may_buy: bool) -> Self {
        let (page, text, mut found) = (region.page, &region.text, Self::default());
        let last = price.map_or(0, |price| region.distance(price).max(0)) + REACH;
        for (span, line) in region.own_lines(MAX_LINE_BYTES) {
            let node = text.node_at(span.start);
            let distance = region.distance(node);
            if distance >= last {
                break;
            }
            if distance < -4 || distance == 0 && !OUT.are_in(&line) || line.ends_with('?') {
                continue;
            }
            let Some(said) = said_in(&line).filter(|_| !ASIDE.are_in(&line)) else { continue };
            let is_named =
                |parts| page.ancestors(node).take(3).any(|up| visible::is_named(page, up, parts));
            let is_of_variant = page.ancestors(node).take(4).any(|up| page.tag(up) == "label")
                || is_named(&["swatch", "size", "option"]);
            let (is_for_stock, firmness) = (is_named(STOCK), firmness(&line));
            let is_partial = PARTIAL.are_in(&line)
                && (may_buy || !is_for_stock && !line.contains(" all ") || said == InStock);
            if is_of_variant
                || is_partial
                || region.own_zones(node) & (zone::DIALOG | zone::CONSENT | zone::REVIEWS) != 0
            {
                continue;
            }
            if said == OutOfStock {
                found.out = found.out.max(Some(firmness));
                found.named_out = found.named_out.max(is_for_stock.then_some(firmness));
            } else if line.split(' ').count() <= 6 && !LATER.are_in(&line) {
                found.says_in = true;
                found.is_named_in |= is_for_stock;
            }
        }
        found
    }
}

/// Parts of the names of an element that tells of the stock.
pub(super) const STOCK: &[&str] = &["stock", "availab"];

pub(super) fn said_in(lower: &str) -> Option<Availability> {
    OUT.are_in(lower).then_some(OutOfStock).or_else(|| IN.are_in(lower).then_some(InStock))
}

/// Whether a text is "Sold out" or the like, and nothing more.
pub(super) fn is_whole(lower: &str) -> bool {
    OUT.strip(lower).is_some_and(|rest| !rest.contains(char::is_alphabetic))
}

fn firmness(lower: &str) -> Firmness {
    let ends_clause = |end: usize| {
        let rest = lower.get(end..).unwrap_or_default();
        let next = rest.trim_start();
        // Scripts without spaces put their endings straight after the phrase.
        next == rest || !next.starts_with(char::is_alphabetic) || TRAILING.begin(next)
    };
    match lower {
        _ if is_whole(lower) => Firmness::Whole,
        _ if OUT.ends(lower).any(ends_clause) => Firmness::Sentence,
        _ => Firmness::Qualified,
    }
}

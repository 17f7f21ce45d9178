//! The number by which a seller knows its product.

use tabreel_page::NodeId;

use super::phrases::Phrases;
use super::region::Region;
use super::stated::Stated;
use super::text::is_gap;
use super::{Price, names};

const MAX_CODE_BYTES: usize = 40;
/// In blocks. Further from the name, a code may be that of a part or an accessory.
const NEAR: isize = 40;
const MAX_LINE_BYTES: usize = 200;

static SELLERS: Phrases = Phrases::new(
    "sku|item|item code|item id|product code|product id|product number|product no|product #|product ref|article|art|art.-nr|art.nr|art. nr|art-nr|artnr|catalog*|cat|stock code|stock number|stock no|stock #|web code|web id|\
    ref|reference|code|id|ad|ad id|listing id|post id|asin|artikelnummer|artikel-nummer|artikelnr|artikel-nr|artikel|anzeige|annonce|anuncio|bestellnummer|bestell-nr|best.-nr|produktnummer|produktcode|anzeigen-id|anzeigennummer|\
    réf|référence|référence produit|code article|code produit|referencia|referência|referência produto|código|cód|cod|código del producto|código do produto|codice|codice articolo|codice prodotto|riferimento|artikelcode|productcode|\
    varenummer|varenr|tuotenumero|tuotekoodi|kod|kod produktu|kod towaru|indeks|symbol|nr katalogowy|numer katalogowy|kód|kód produktu|kód zboží|kód tovaru|katalogové číslo|obj. číslo|cikkszám|termékkód|cod produs|šifra|\
    produkta kods|preces kods|prekės kodas|tootekood|ürün kodu|stok kodu|κωδικός|κωδικός προϊόντος|артикул|арт|код|код товара|код товару|מק\"ט|מק״ט|מקט|קוד מוצר|رمز المنتج|mã sản phẩm|รหัสสินค้า|商品番号|商品コード|品番|商品编号|货号|商品編號|상품코드|상품번호",
);
static MAKERS: Phrases = Phrases::new(
    "model|mpn|part|style|mfr|mfg|manufacturer part|modell|modèle|modelo|modello|herstellernummer|модель|型番|型号|דגם",
);
/// These make a code after them something else.
static OTHERS: Phrases = Phrases::new(
    "promo*|coupon|discount|use|with|zip|postal|post code|voucher|colour|color|tax|vat|ean|upc|hs|rabatt*|gutschein*|seller|user|company|pin|area",
);
static NUMBER_WORDS: Phrases = Phrases::new(
    "number|num|no|nr|n°|nº|№|id|code|produ*|prodotto|artículo|artigo|article|articolo|товара|de|do|del|du",
);
static NAMES: Phrases = Phrases::new(
    "sku|product code|productcode|item number|product number|article number|articlenumber|product identifier|product reference|product ref|artnr|cat number|adno",
);

/// The declared one, unless the page shows another in its place.
pub(super) fn find(region: &Region<'_>, stated: &Stated, price: Option<Price>) -> Option<String> {
    let tidy = |code: &String| {
        let code = code.strip_prefix("sku:").unwrap_or(code).trim();
        let is_blank =
            matches!(&*code.to_lowercase(), "" | "0" | "n/a" | "null" | "none" | "undefined");
        (!is_blank && code.len() <= MAX_CODE_BYTES).then(|| code.to_owned())
    };
    let of_offers = || {
        let skus = || stated.offers.iter().filter_map(|offer| offer.sku.as_ref());
        let shown = skus().find(|sku| is_shown(region, sku));
        let first = stated.offers_at(price).find_map(|it| it.sku.as_ref()).or(skus().next());
        shown.or(first).and_then(tidy)
    };
    let declared = stated.sku.as_ref().and_then(tidy);
    if let Some(sku) = declared.as_ref().filter(|sku| !sku.contains(' ') && is_shown(region, sku)) {
        return Some(sku.clone());
    }
    let codes = || stated.codes.iter().filter_map(tidy).filter(|code| !code.contains(' '));
    let label = labelled(region, &SELLERS);
    let is_same = |one: &str, other: &str| {
        one.matches(char::is_alphanumeric).eq(other.matches(char::is_alphanumeric))
    };
    let overrules = |(distance, code): &(isize, String)| {
        declared.as_ref().is_none_or(|declared| distance.abs() < NEAR || is_same(code, declared))
    };
    (label.filter(overrules).map(|(_, code)| code))
        .or_else(|| {
            named(region).filter(|code| declared.as_ref().is_none_or(|it| is_same(code, it)))
        })
        .or(declared)
        .or_else(of_offers)
        .or_else(|| codes().find(|code| is_shown(region, code)))
        .or_else(|| in_attributes(region))
        .or_else(|| in_scripts(region))
        .or_else(|| labelled(region, &MAKERS).map(|(_, code)| code))
        .or_else(|| codes().next())
        .or_else(|| in_address(region))
}

fn is_shown(region: &Region<'_>, code: &str) -> bool {
    let all = &region.text.all;
    all.match_indices(code).any(|(at, _)| tabreel_page::stands_alone(all, at..at + code.len()))
}

/// "Item no. 4711", on one line or in two cells. A label that says "SKU" is the best.
/// The code comes with its distance from the name.
fn labelled(region: &Region<'_>, labels: &Phrases) -> Option<(isize, String)> {
    let text = &region.text;
    let found = region.own_lines(MAX_LINE_BYTES).filter_map(|(span, line)| {
        labels.ends(&line).find_map(|end| {
            let (before, rest) = line.split_at_checked(end)?;
            let mut rest = rest.trim_start_matches(is_mark);
            while let Some(end) =
                NUMBER_WORDS.ends(rest).next().filter(|_| NUMBER_WORDS.begin(rest))
            {
                rest = rest.get(end..)?.trim_start_matches(is_mark);
            }
            let is_marked = line.get(end..line.len() - rest.len())?.contains(|c| c != ' ');
            let is_leading = before.split(' ').count() <= 2
                || labels.ends(&line).next() == Some(end) && labels.begin(&line);
            if OTHERS.are_in(before) || !(is_leading || is_marked) {
                return None;
            }
            // Lower case may have other lengths, so the place is found by counting from the end.
            let skipped: usize = text
                .get(span.clone())
                .chars()
                .rev()
                .take(rest.chars().count())
                .map(char::len_utf8)
                .sum();
            let start =
                if rest.is_empty() && is_leading { span.end + 1 } else { span.end - skipped };
            let code = code_at(text.after(start)).filter(|it| is_marked || it.len() > 3)?;
            let distance = region.distance(text.node_at(span.start));
            Some((!before.ends_with("sku"), distance, code))
        })
    });
    found
        .min_by_key(|&(is_other, distance, _)| (distance < -8, is_other))
        .map(|(_, distance, code)| (distance, code.to_owned()))
}

fn is_mark(c: char) -> bool {
    matches!(c, ' ' | ':' | '：' | '#' | '.' | '-' | '–')
}

/// A word with a digit, or numbers in groups.
fn code_at(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(|c| is_mark(c) || is_gap(c));
    let line = text.split(['\n', super::text::SEAM]).next()?;
    let is_grouped = line.len() <= 16 && line.bytes().all(|it| it.is_ascii_digit() || it == b' ');
    let word = if is_grouped { line } else { line.split([' ', ',', ';', '|', ')']).next()? };
    let word = word.trim_end_matches(['.', ':']);
    let is_code = (3..=MAX_CODE_BYTES).contains(&word.len())
        && word.chars().all(|c| c.is_alphanumeric() || "-_./+ ".contains(c))
        && (word.contains(|c: char| c.is_ascii_digit())
            || word.contains(['-', '_']) && !word.contains(char::is_lowercase));
    is_code.then_some(word)
}

/// The text of an element that is called so.
fn named(region: &Region<'_>) -> Option<String> {
    let (page, text) = (region.page, &region.text);
    text.runs.iter().find_map(|run| {
        let words = text.get(run.span.clone());
        let code = code_at(words).filter(|code| code.len() + 1 >= words.len())?;
        let is_named = NAMES.are_in(&names::of(page, page.parent(run.node)?));
        (is_named && code.len() > 3 && !region.is_foreign(run.node)).then(|| code.to_owned())
    })
}

fn in_attributes(region: &Region<'_>) -> Option<String> {
    let own = |node: &NodeId| {
        let mut attributes = region.page.attrs(*node);
        let (_, value) =
            attributes.find(|(name, _)| matches!(*name, "data-sku" | "data-product-sku"))?;
        code_at(value).filter(|_| !region.is_foreign(*node)).map(str::to_owned)
    };
    region.nodes.iter().find_map(own)
}

/// The only one in the data that a saved page carries for its scripts.
fn in_scripts(region: &Region<'_>) -> Option<String> {
    const KEY: &str = "\"sku\":";
    let (page, finder) = (region.page, memchr::memmem::Finder::new(KEY));
    let scripts = page.descendants(page.root()).filter(|&node| page.tag(node) == "script");
    let sources = scripts.filter_map(|node| page.as_text(page.children(node).next()?));
    let mut codes = sources.flat_map(|source| {
        finder.find_iter(source.as_bytes()).filter_map(|at| {
            let (value, _) =
                source.get(at + KEY.len()..)?.trim_start().strip_prefix('"')?.split_once('"')?;
            code_at(value).filter(|code| *code == value)
        })
    });
    let first = codes.next()?;
    codes.all(|code| code == first).then(|| first.to_owned())
}

/// A long number in the address, which the page shows or gives as the product's id.
fn in_address(region: &Region<'_>) -> Option<String> {
    let page = region.page;
    let numbers = page.url()?.path().rsplit(|c: char| !c.is_ascii_digit());
    let is_id =
        |number: &str| {
            region.nodes.iter().flat_map(|&node| page.attrs(node)).any(|(name, value)| {
                value == number && (name == "value" || name.starts_with("data-"))
            })
        };
    let long = numbers.filter(|number| (5..=MAX_CODE_BYTES).contains(&number.len()));
    long.take(3).find(|number| is_shown(region, number) || is_id(number)).map(str::to_owned)
}

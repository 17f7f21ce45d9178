//! Which of the amounts on a page is the price to pay.

use std::ops::Range;

use tabreel_page::NodeId;

use super::amounts::{self, Amount};
use super::currency::Sign;
use super::names;
use super::phrases::Phrases;
use super::region::Region;
use super::stated::Stated;
use super::text::{SEAM, is_gap};
use crate::blocks::zone;

/// The least merit of a price that nothing else bears out, and of one that overrules a declared price.
const LEAST: f32 = 0.5;
const OVERRULING: f32 = 3.0;
/// How many bytes of text on either side can say what an amount is.
const REACH: usize = 48;

static FORMER: Phrases = Phrases::new(
    "was|rrp|r.r.p|msrp|mrp|m.r.p|list price|list|retail|compare at|compare|comp. value|originally|original price|orig|reg|previous*|old price|before|worth|valued at|lowest price|\
    uvp|statt|vorher|bisher|ehemalig*|ursprünglich*|niedrigster|alter preis|avant|au lieu de|prix conseillé|prix de référence|prix initial|ancien prix|antes|pvp|pvpr|precio anterior|preço anterior|\
    anziché|invece di|prezzo consigliato|listino|adviesprijs|normaal|ord. pris|tidigare|før|førpris|vejl|najniższa|cena regularna|cena katalogowa|původn*|pôvodn*|běžná|bežná|старая цена|定価|参考価格|原价|原價|정가",
);
static SAVING: Phrases = Phrases::new(
    "save|saving*|discount|coupon|voucher|cashback|rebate|reward*|earn|gift card|credit|deposit|trade-in|spar*|ersparnis|rabat*|gutschein|pfand|économi*|economi*|remise|réduction|éco-part*|eco-part*|\
    ahorr*|descuento|desconto|poupe|risparmi*|sconto|bespaar*|korting|oszczędz*|ušetř*|ušetr*|sleva|zľava|säästä*|экономия|скидка|выгода|кешбэк|割引|节省",
);
static CHARGE: Phrases = Phrases::new(
    "shipping|delivery|postage|orders|over|above|spend|under|warranty|protection|insurance|installation|fee|subtotal|cart|basket|member*|versand*|lieferung|bestellwert|garantie|warenkorb|\
    livraison|frais|panier|envío*|envio*|portes|frete|entrega|garantia|garantía|spedizione|consegna|verzend*|bezorg*|frakt|fragt|dostaw*|wysyłk*|doprav*|doručen*|poštovn*|szállítás*|livrare|kargo|доставк*|送料|运费|배송비|משלוח",
);
static INSTALMENT: Phrases = Phrases::new(
    "payments|instalment*|installment*|interest-free|interest free|financ*|as low as|monthly|per month|a month|klarna|afterpay|affirm|clearpay|raten|rate|monatlich*|mtl|mensualit*|par mois|fois|\
    cuotas|al mes|parcelas|sem juros|x de|al mese|per maand|termijnen|rat|raty|rata|miesięcznie|měsíčně|mesačne|splátk*|taksit|в месяц|мес|рассрочк*|кредит|月々|תשלומים",
);
static NET: Phrases = Phrases::new(
    "ex vat|ex. vat|excl|exc|excluding|ex tax|ex gst|without vat|+ vat|+vat|plus vat|netto|exkl|zzgl. mwst|zzgl. ust|ohne mwst|ht|sin iva|+ iva|+iva|sem iva|iva esclusa|bez dph|bez vat|ex btw|ekskl|fără tva|без ндс|税抜|税別",
);
static GROSS: Phrases = Phrases::new("inc|incl|including|inkl|ttc|brutto|s dph|con iva|税込");
static NOW: Phrases = Phrases::new(
    "now|sale|our price|your price|price|only|jetzt|nur|preis|prix|maintenant|precio|ahora|preço|por|prezzo|prijs|nu|pris|cena|цена|価格|价格|판매가|מחיר|רק",
);
/// After a slash or "per".
static UNIT: Phrases = Phrases::new(
    "kg|kilo*|g|gr|gram*|l|lt|ltr|lit*|ml|cl|oz|fl|lb|count|ct|wash|100|1000|1 kg|1kg|1 l|1l|mo|mth|month|wk|week|monat|mois|mes|mês|mese|maand|mnd|mån|md|mies|měs|кг|л|мес",
);
static OTHER_TAILS: Phrases = Phrases::new(
    "off|shipping|delivery|postage|cashback|sparen|gespart|rabatt|versand|réduction|remise|descuento|desconto|sconto|korting|taniej|以上",
);
static OTHER_NAMES: Phrases = Phrases::new(
    "save|saving*|saved|shipping|delivery|freight|install*|instalment*|financ*|monthly|per unit|unit price|price unit|unitprice|price per|ppu|grundpreis|loyalty|points|\
    minicart|mini cart|subtotal|warranty|addon*|accessor*|bundle|coupon|ecotax|excl*|exvat|ex vat|notax|netto",
);

pub(super) struct Shown {
    pub amount: Amount,
    /// The text with its first digit.
    pub node: NodeId,
    pub merit: f32,
    is_former: bool,
}

#[derive(Default)]
pub(super) struct Asked {
    /// None if the page shows no price that is better than the declared one.
    pub shown: Option<Shown>,
    /// The declared price, unless the page shows it as a former one.
    pub declared: Option<super::Price>,
    /// How many prices of other products stand close to the name.
    pub neighbours: usize,
    /// Other things have their prices in the same place of a template, as in a table of plans.
    pub has_peers: bool,
    /// A former price stands just under the name.
    pub is_reduced: bool,
}

pub(super) fn find(region: &Region<'_>, stated: &Stated) -> Asked {
    let (page, text) = (region.page, &region.text);
    let mut amounts = amounts::find(page, text);
    amounts.retain(|amount| amount.sign.is_some() || is_bare_price(region, stated, amount));
    let judged = (0..amounts.len()).map(|at| judge(region, stated, &amounts, at));
    let judged: Vec<_> = judged.collect();
    let mut all: Vec<_> = (amounts.into_iter().zip(judged))
        .map(|(amount, (merit, is_former))| Shown {
            node: text.node_at(amount.digit),
            amount,
            merit,
            is_former,
        })
        .collect();
    let is_neighbour =
        |it: &&Shown| region.is_in_card(it.node) && (0..60).contains(&region.distance(it.node));
    let neighbours = all.iter().filter(is_neighbour).count();
    let is_reduced = all.iter().any(|it| {
        it.is_former && (1..=3).contains(&region.distance(it.node)) && !region.is_foreign(it.node)
    });
    weigh_pairs(region, &mut all);

    // Further down, the asked price may be struck out in an offer to subscribers.
    let was_asked = |struck: &Shown| {
        let is_earlier = |it: &Shown| region.block_of(it.node) < region.block_of(struck.node);
        all.iter().any(|it| {
            it.amount.price == struck.amount.price
                && !it.is_former
                && it.merit > OVERRULING
                && is_earlier(it)
        })
    };
    let former: Vec<_> = all
        .iter()
        .filter(|it| it.is_former && !region.is_foreign(it.node) && !was_asked(it))
        .map(|it| it.amount.price)
        .collect();
    // A price that is struck out in one place is often repeated plainly, for screen readers or in a table.
    let lowest = all
        .iter()
        .filter(|it| !it.is_former && it.merit > OVERRULING / 2.0)
        .map(|it| it.amount.price)
        .min();
    let is_outdated = |price| former.contains(&price) && lowest.is_some_and(|it| it < price);
    let declared = stated.prices().find(|&price| !is_outdated(price));
    all.retain(|it| !it.is_former && !is_outdated(it.amount.price));
    let best =
        all.iter().enumerate().rev().max_by(|one, other| one.1.merit.total_cmp(&other.1.merit));
    let best = best.map(|(at, _)| at).map(|at| all.swap_remove(at));
    let place = |it: &Shown| {
        let (cut, block) = (&region.survey.cut, region.block_of(it.node));
        (
            region.survey.templates.get(block),
            cut.blocks.get(block).map(|it| cut.elements[it.element].group),
        )
    };
    let is_peer = |it: &&Shown| {
        best.as_ref().is_some_and(|best| {
            let (own, other) = (place(best), place(it));
            own.0 == other.0 && own.1 != other.1 && best.amount.price != it.amount.price
        })
    };
    let has_peers = all.iter().any(|it| is_peer(&it));
    let shown = best.filter(|best| {
        let is_contested = declared.is_some() && !stated.has_price(best.amount.price);
        best.merit >= if is_contested { OVERRULING } else { LEAST }
    });
    Asked { shown, declared, neighbours, has_peers, is_reduced }
}

/// A style sheet or a picture may draw the sign.
fn is_bare_price(region: &Region<'_>, stated: &Stated, amount: &Amount) -> bool {
    let (page, text) = (region.page, &region.text);
    let Some(run) = text.run_at(amount.digit) else { return false };
    let is_alone = run.span.start == amount.span.start && run.span.end <= amount.span.end + 1;
    let is_named = || {
        let is_tight = |up: &NodeId| text.span_of(page, *up).len() <= amount.span.len() + 8;
        let mut holders = page.ancestors(run.node).take(3).take_while(is_tight);
        amount.span.len() > 2 && holders.any(|up| names::PRICE.are_in(&names::of(page, up)))
    };
    is_alone && (stated.has_price(amount.price) && amount.span.len() > 1 || is_named())
}

/// Its merit, and whether it is a former price.
fn judge(region: &Region<'_>, stated: &Stated, all: &[Amount], at: usize) -> (f32, bool) {
    let (page, text) = (region.page, &region.text);
    let Some(amount) = all.get(at) else { return (f32::MIN, false) };
    let node = text.node_at(amount.digit);
    let is_declared = stated.has_price(amount.price);
    if region.is_foreign(node) && !is_declared {
        return (f32::MIN, false);
    }
    // What lies between the amounts on either side, less copies of this one, is about it alone.
    let differs = |other: &&Amount| other.price != amount.price;
    let earlier = all.iter().take(at).rfind(differs).map_or(0, |it| it.span.end);
    let later = all.iter().skip(at).find(differs).map_or(text.all.len(), |it| it.span.start);
    let is_own = |up: &NodeId| {
        let span = text.span_of(page, *up);
        span.start >= earlier && span.end <= later && span.len() <= amount.span.len() * 2 + REACH
    };
    let own: Vec<_> = page.ancestors(node).take(5).take_while(is_own).collect();
    let own_names = own.iter().map(|&up| names::of(page, up)).collect::<Vec<_>>().join(" , ");
    let is_named = page.ancestors(node).take(4).any(|up| names::PRICE.are_in(&names::of(page, up)));
    let holder = own.last().map(|&up| text.span_of(page, up));
    let wording = Wording::of(region, amount, earlier..later, holder);

    let is_struck = page.ancestors(node).take(6).any(|up| names::is_struck(page, up));
    let is_called_former = names::say_former(&own_names) || FORMER.are_in(&wording.label);
    let has_lower_neighbour = || {
        let mut near = all.iter().take(at + 4).skip(at.saturating_sub(3));
        near.any(|it| it.price < amount.price && it.digit.abs_diff(amount.digit) < REACH * 3)
    };
    let is_former = is_struck
        || is_called_former && has_lower_neighbour()
        || own.iter().any(|&up| names::is_former_price(page, up)) && has_lower_neighbour();

    let distance = region.distance(node);
    let steps = if distance < 0 { distance.unsigned_abs() * 4 } else { distance.unsigned_abs() };
    let is_in = |tags: &[&str]| page.ancestors(node).take(5).any(|up| tags.contains(&page.tag(up)));
    let line = text.line_around(&amount.span, REACH * 3);
    let other_words = text
        .get(line)
        .split(is_gap)
        .filter(|it| it.chars().any(char::is_alphabetic) && Sign::of(it).is_none())
        .count();
    let copies = all.iter().filter(|other| other.price == amount.price).count();
    let signs = [
        (is_declared, 4.0),
        (is_named, 2.0),
        (names::CURRENT.are_in(&own_names) || NOW.are_in(&wording.label), 0.7),
        (other_words == 0 && !is_named && (1..=8).contains(&distance), 1.0),
        (copies > 1, 0.4),
        (amount.sign.is_none(), -1.5),
        (is_called_former, -1.5),
        (OTHER_NAMES.are_in(&own_names), -2.5),
        (wording.is_of_another_thing(), -5.0),
        (wording.is_net(), -2.0),
        (other_words > 7 && distance != 0, -1.5),
        (distance == 0 && !is_named, -1.0),
        (is_in(&["a"]), -1.5),
        (is_in(&["label", "option"]), -1.0),
        (region.is_foreign(node), -4.0),
        (
            region.own_zones(node) & (zone::HEADER | zone::CONSENT | zone::DIALOG | zone::MENU)
                != 0,
            -1.5,
        ),
    ];
    let signs: f32 = signs.iter().map(|&(holds, weight)| f32::from(holds) * weight).sum();
    (3.0 - (1.0 + steps as f32 / 6.0).log2() + signs + prominence(region, node), is_former)
}

/// On a live page, the price to pay is set larger than the text.
fn prominence(region: &Region<'_>, node: NodeId) -> f32 {
    const USUAL_HEIGHT: f32 = 19.0;
    let layout = region.page.parent(node).and_then(|up| region.page.layout(up));
    let height = layout.filter(|it| !it.block).map_or(0.0, |it| it.rect.height);
    if height > 0.0 { (height / USUAL_HEIGHT).log2().clamp(-1.0, 1.0) * 1.5 } else { 0.0 }
}

/// Of two prices side by side, with no word to tell them apart, the lower is asked.
fn weigh_pairs(region: &Region<'_>, all: &mut [Shown]) {
    for at in 1..all.len() {
        let Some([one, next]) = all.get_mut(at - 1..=at) else { continue };
        let between = region.text.get(one.amount.span.end..next.amount.span.start);
        let is_pair =
            between.len() < 8 && !between.contains(|c: char| c.is_alphabetic() || c == '(');
        let (low, high) =
            if one.amount.price < next.amount.price { (one, next) } else { (next, one) };
        let share = low.amount.price.share_of(high.amount.price);
        if is_pair && (0.2..1.0).contains(&share) && !low.is_former && low.merit > LEAST {
            high.merit -= 1.5;
        }
    }
}

/// The words on either side of an amount, in lower case.
struct Wording {
    label: String,
    tail: String,
    /// It is added to the price, or taken off it.
    is_signed: bool,
    /// Its tail begins in the same element.
    is_in_sentence: bool,
}

impl Wording {
    fn of(
        region: &Region<'_>,
        amount: &Amount,
        free: Range<usize>,
        holder: Option<Range<usize>>,
    ) -> Self {
        let (text, span) = (&region.text, &amount.span);
        let (line, holder) = (text.line_around(span, REACH), holder.unwrap_or(span.clone()));
        let mut start = line.start.max(free.start);
        if text.get(start..span.start).trim_matches(is_gap).is_empty() {
            // A cell or a term before it may be its label.
            let above =
                text.line_around(&(start.saturating_sub(1)..start.saturating_sub(1)), REACH);
            let is_label = above.start >= holder.start || text.get(above.clone()).ends_with(':');
            let is_name = region.distance(text.node_at(above.start)) == 0;
            start = if is_label && !is_name { above.start.max(free.start) } else { start };
        } else if free.start > line.start && holder.start > free.start && holder.len() > span.len()
        {
            start = holder.start;
        }
        let is_followed = free.end < line.end;
        let end = if is_followed && holder.end < free.end && holder.len() > span.len() {
            holder.end
        } else {
            line.end.min(free.end)
        };
        let is_in_name = region.distance(text.node_at(amount.digit)) == 0;
        let label = if is_in_name { String::new() } else { text.lower(start..span.start) };
        let is_signed = label.ends_with('+')
            || text.get(0..span.start).trim_end_matches(SEAM).ends_with(['-', '−'])
                && free.start + 2 < span.start;
        let is_in_sentence = text.run_at(span.end - 1).is_some_and(|run| run.span.end > span.end);
        Self { label, tail: text.lower(span.end..end), is_signed, is_in_sentence }
    }

    /// A saving, a charge, an instalment or the price of a unit.
    fn is_of_another_thing(&self) -> bool {
        let Self { label, tail, .. } = self;
        let per = ["/", "per ", "pro ", "par ", "por ", "je ", "za ", "al ", "за "];
        let unit = per.iter().find_map(|word| tail.strip_prefix(word));
        let counted = label.strip_suffix(['x', '×']).map(str::trim_end);
        // In "Save 20% $59" the words are about the other number.
        let own = label.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        let after =
            tail.trim_start_matches("de ").trim_start_matches("di ").trim_start_matches("in ");
        SAVING.are_in(own)
            || CHARGE.are_in(own)
            || INSTALMENT.are_in(label)
            || INSTALMENT.begin(tail)
            || unit.is_some_and(|unit| UNIT.begin(unit.trim_start()))
            || counted.is_some_and(|rest| rest.ends_with(char::is_numeric))
            || label.trim_end_matches([' ', '=']).ends_with("kg")
            || self.is_signed
            || self.is_in_sentence && OTHER_TAILS.begin(after)
    }

    fn is_net(&self) -> bool {
        let tail = self.tail.trim_start_matches(['(', ' ', '*']);
        let is_of_tax = !["ship", "deliv", "versand", "verzend"].iter().any(|it| tail.contains(it));
        !GROSS.begin(tail) && (NET.begin(tail) && is_of_tax || NET.are_in(&self.label))
    }
}

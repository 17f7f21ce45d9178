//! What the words beside an amount say that it is.

use std::ops::Range;

use super::amounts::Amount;
use super::phrases::Phrases;
use super::region::Region;
use super::text::{SEAM, is_gap};

/// How many bytes of text on either side can say what an amount is.
pub(super) const REACH: usize = 48;

static FORMER: Phrases = Phrases::new(
    "was|rrp|r.r.p|msrp|mrp|m.r.p|list price|list|retail|compare at|compare|comp. value|originally|original price|orig|reg|previous*|old price|before|worth|valued at|lowest price|\
    uvp|statt|vorher|bisher|ehemalig*|ursprünglich*|niedrigster|alter preis|avant|au lieu de|prix conseillé|prix de référence|prix initial|ancien prix|antes|pvp|pvpr|precio anterior|preço anterior|\
    anziché|invece di|prezzo consigliato|listino|adviesprijs|normaal|ord. pris|tidigare|før|førpris|vejl|najniższa|cena regularna|cena katalogowa|původn*|pôvodn*|běžná|bežná|старая цена|定価|参考価格|原价|原價|정가",
);
static SAVING: Phrases = Phrases::new(
    "save|saving*|discount|coupon|voucher|cashback|rebate|reward*|earn|gift card|credit|deposit|reserve for|reserve now|reserve with|reservation|down payment|anzahlung|acompte|acconto|aanbetaling|trade-in|spar*|ersparnis|rabat*|gutschein|pfand|économi*|economi*|remise|réduction|éco-part*|eco-part*|\
    ahorr*|descuento|desconto|poupe|risparmi*|sconto|bespaar*|korting|oszczędz*|ušetř*|ušetr*|sleva|zľava|säästä*|экономия|скидка|выгода|кешбэк|割引|节省",
);
static CHARGE: Phrases = Phrases::new(
    "shipping|delivery|postage|orders|over|above|spend|under|warranty|protection|insurance|installation|fee|subtotal|cart|basket|gift wrap*|versand*|lieferung|bestellwert|garantie|warenkorb|\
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
    "off|deposit|down|anzahlung|shipping|delivery|postage|cashback|sparen|gespart|rabatt|versand|réduction|remise|descuento|desconto|sconto|korting|taniej|以上",
);
static INCLUDED: Phrases = Phrases::new(
    "free|included|inclusive|kostenlos*|gratis|inklusive|gratuit*|offert*|inclus*|incluid*|grátis|fri|darmow*|zdarma|бесплатн*",
);
/// The price is for some buyers only.
static MEMBERS: Phrases = Phrases::new(
    "member*|subscriber*|clubcard|nectar|loyalty|with card|with prime|with code|with coupon|mitglied*|kundenkarte|adhérent*|membre*|socio*|sócio*|soci|leden*|medlem*",
);
static EVERYONE: Phrases = Phrases::new("non|nonmember*|nicht|no|não|ikke|icke");
static LEADING: Phrases = Phrases::new("or|from|ab|oder|dès|ou|desde|da|vanaf|från|fra|od|от");
static EACH: Phrases = Phrases::new("each|ea|tax included|vat included|iva incl*|mwst");

/// The words on either side of an amount, in lower case.
pub(super) struct Wording {
    label: String,
    tail: String,
    /// It is added to the price, or taken off it.
    is_signed: bool,
    /// Its tail begins in the same element.
    is_in_sentence: bool,
    /// Another amount follows on its line, whose label its tail may be.
    is_followed: bool,
}

impl Wording {
    pub fn of(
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
        Self { label, tail: text.lower(span.end..end), is_signed, is_in_sentence, is_followed }
    }

    /// A saving, a charge, a deposit, an instalment, or the price of a unit or for members.
    pub fn is_of_another_thing(&self) -> bool {
        let Self { label, tail, .. } = self;
        let per = ["/", "per ", "pro ", "par ", "por ", "je ", "za ", "al ", "за "];
        let unit = per.iter().find_map(|word| tail.strip_prefix(word));
        let counted = label.strip_suffix(['x', '×']).map(str::trim_end);
        // In "Save 20% $59" the words are about the other number.
        let own = label.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        let after =
            tail.trim_start_matches("de ").trim_start_matches("di ").trim_start_matches("in ");
        SAVING.are_in(own)
            || CHARGE.are_in(own) && !self.follows_badge()
            || self.is_for_members(own)
            || INSTALMENT.are_in(label)
            || INSTALMENT.begin(tail)
            || unit.is_some_and(|unit| UNIT.begin(unit.trim_start()))
            || counted.is_some_and(|rest| rest.ends_with(char::is_numeric))
            || label.trim_end_matches([' ', '=']).ends_with("kg")
            || self.is_signed
            || self.is_in_sentence
                && OTHER_TAILS.strip(after).is_some_and(|rest| !INCLUDED.begin(rest.trim_start()))
    }

    /// "Free shipping", with no word such as "over" to tie it to the amount.
    fn follows_badge(&self) -> bool {
        self.label.split_whitespace().count() == 2
            && INCLUDED.are_in(&self.label)
            && !self.label.ends_with([':', '>'])
            && !self.tail.starts_with(['+', '&'])
    }

    fn is_for_members(&self, label: &str) -> bool {
        let says = |words: &str| MEMBERS.are_in(words) && !EVERYONE.are_in(words);
        let start: Vec<_> = self.tail.split(' ').take(3).collect();
        let is_own = !self.is_followed || self.tail.starts_with("for ");
        says(label) || is_own && says(&start.join(" "))
    }

    pub fn is_former(&self) -> bool {
        FORMER.are_in(&self.label)
    }

    pub fn is_current(&self) -> bool {
        NOW.are_in(&self.label)
    }

    /// It has no words but those that go with a product's own price.
    pub fn is_plain(&self) -> bool {
        let is_blank = |words: &str| !words.contains(char::is_alphabetic);
        let tail = self.tail.trim_start_matches(|c: char| !c.is_alphabetic());
        let is_leading = LEADING.strip(&self.label).is_some_and(is_blank);
        (is_blank(&self.label) || is_leading || self.is_current() || self.follows_badge())
            && (tail.is_empty() || GROSS.begin(tail) || EACH.begin(tail) || INCLUDED.are_in(tail))
    }

    pub fn is_net(&self) -> bool {
        let tail = self.tail.trim_start_matches(['(', ' ', '*']);
        let is_of_tax = !["ship", "deliv", "versand", "verzend"].iter().any(|it| tail.contains(it));
        !GROSS.begin(tail) && (NET.begin(tail) && is_of_tax || NET.are_in(&self.label))
    }
}

//! The words with which a row says that it adds others up.

const TOTALS: &str = "total totals subtotal sum summe zwischensumme gesamt gesamtbetrag gesamtsumme endsaldo \
    totale totaal subtotaal summa totalt";
/// What may stand before such a word, and after it.
const OPENINGS: &str = "sub sous grand page net gross invoice order account statement";
const QUALIFIERS: &str = "amount payable incl inc excl exc ex including excluding before after this page period month \
    paid due net gross netto brutto payments deposits withdrawals debits credits charges fees price cost value money \
    out vat tax gst ht ttc tva iva btw mwst ust usd eur gbp chf cad aud";
/// Anything may follow one of these.
const LINKS: &str = "for of at on as to in and à des du";
const BALANCES: [&str; 6] =
    ["closing balance", "ending balance", "new balance", "amount due", "balance due", "net amount"];

/// How surely a label is a total's, the least sure first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Wording {
    Other,
    /// It only begins like one, as "Total Energies" and "New Balance 574" do.
    Alike,
    /// Such as "Total due" or "Closing balance".
    Qualified,
    /// Such as "Total" or "Grand total".
    Bare,
}

impl Wording {
    pub fn of(label: &str) -> Self {
        let label = label.to_lowercase();
        let balance = BALANCES.iter().find_map(|it| label.strip_prefix(it));
        let all = balance.unwrap_or(&label).split(|c: char| !c.is_alphanumeric());
        let mut words = all.filter(|it| !it.is_empty()).peekable();
        let is_among = |word: &str, list: &str| list.split(' ').any(|it| it == word);
        if balance.is_none() {
            if !words.find(|it| !is_among(it, OPENINGS)).is_some_and(|it| is_among(it, TOTALS)) {
                return Self::Other;
            }
            if words.peek().is_none() {
                return Self::Bare;
            }
        }
        let is_plain = |word: &str| {
            is_among(word, QUALIFIERS) || word.len() <= 2 && word.starts_with(char::is_numeric)
        };
        match words.take(2).take_while(|it| !is_among(it, LINKS)).all(is_plain) {
            true => Self::Qualified,
            false => Self::Alike,
        }
    }
}

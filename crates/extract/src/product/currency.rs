//! The signs of currencies, and the ISO 4217 codes that they stand for.

use std::sync::LazyLock;

use foldhash::HashMap;

/// Each code, and then its signs in lower case. A sign that several have is first given with its
/// commonest meaning. The first two letters of a code are those of its country.
const SIGNS: &str = "USD $ us$ u$s $us ＄|EUR € euro euros eur евро|GBP £ ￡|JPY ¥ ￥ 円|CNY ¥ ￥ 元 rmb cn¥|INR ₹ rs inr|\
    CAD $ c$ ca$ cad$ cdn$ can$|AUD $ a$ au$ aud$|NZD $ nz$|SGD $ s$ sg$|HKD $ hk$|TWD $ nt$ 元|MXN $ mx$|ARS $ ar$|CLP $|COP $|UYU $ $u|\
    BRL r$|PEN s/|CHF fr sfr chf|SEK kr sek|NOK kr nok|DKK kr dkk|ISK kr|PLN zł zl pln|CZK kč czk|HUF ft|RON lei ron|MDL lei|\
    BGN лв|RSD дин din|HRK kn|BAM|MKD ден|RUB ₽ руб рублей рубля р|BYN руб р|UAH ₴ грн|KZT ₸ тг тенге|GEL ₾|AMD ֏|AZN ₼|UZS сум|TRY ₺ tl|\
    ILS ₪ ש\"ח ש״ח nis|AED د.إ درهم dhs|SAR ر.س ريال sr|QAR ر.ق qr|KWD د.ك kd|BHD|OMR|JOD|TND dt|EGP ج.م جنيه|MAD dh dhs درهم|DZD|IRR ﷼ ریال|\
    PKR rs ₨|LKR rs|NPR rs|BDT ৳ tk|KRW ₩ 원|THB ฿ บาท|VND ₫ đ vnđ|IDR rp|MYR rm|PHP ₱|ZAR r|NGN ₦|KES ksh|GHS ₵ gh₵|CRC ₡";
/// Languages whose code is not that of the country in which they are spoken.
const COUNTRIES: &str = "sv:se da:dk nb:no nn:no zh:cn ja:jp ur:pk";
/// In this case they are units, standards or sizes.
const NO_SIGNS: [&str; 6] = ["r", "ft", "FT", "DIN", "FR", "fr"];
const MAX_SIGN_LETTERS: usize = 6;

#[derive(Debug, Clone, Copy)]
pub(super) struct Sign {
    codes: &'static [&'static str],
}

impl Sign {
    pub fn of(word: &str) -> Option<Self> {
        static CODES: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
            let mut codes = HashMap::<_, Vec<_>>::default();
            for line in SIGNS.split('|') {
                let code = line.split(' ').next().unwrap_or_default();
                line.split(' ').for_each(|sign| codes.entry(sign).or_default().push(code));
            }
            codes
        });
        if word.chars().nth(MAX_SIGN_LETTERS).is_some() || NO_SIGNS.contains(&word) {
            return None;
        }
        CODES.get(word).or_else(|| CODES.get(&*word.to_lowercase())).map(|codes| Self { codes })
    }

    /// Whether a price in it has three decimal places.
    pub fn has_mills(self) -> bool {
        matches!(self.codes, ["KWD" | "BHD" | "OMR" | "JOD" | "TND"])
    }

    /// `places` are domains and language tags, the most telling first.
    pub fn code(self, declared: Option<&str>, places: &[&str]) -> Option<&'static str> {
        let codes = || self.codes.iter().copied();
        let of_place = |place: &&str| {
            let last = place.rsplit(['.', '-']).next()?.to_lowercase();
            let pairs = COUNTRIES.split(' ').filter_map(|pair| pair.split_once(':'));
            let country = pairs.into_iter().find(|pair| pair.0 == last).map_or(&*last, |it| it.1);
            codes().find(|code| code.get(..2).is_some_and(|it| it.eq_ignore_ascii_case(country)))
        };
        let named = codes().find(|&code| Some(code) == declared);
        named.or_else(|| places.iter().find_map(of_place)).or_else(|| codes().next())
    }
}

/// Whether a character can be part of a sign.
pub(super) fn is_in_sign(c: char) -> bool {
    c.is_alphabetic() || is_symbol(c) || matches!(c, '"' | '״' | '.' | '/')
}

/// A sign that needs no space to part it from a word.
pub(super) fn is_symbol(c: char) -> bool {
    matches!(c, '$' | '£' | '¥' | '֏' | '฿' | '৳' | '﷼' | '＄' | '￡' | '￥' | '円' | '元' | '원')
        || ('\u{20a0}'..='\u{20bf}').contains(&c)
}

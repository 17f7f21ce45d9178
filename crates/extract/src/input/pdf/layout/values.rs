//! What a short text is: a number, a date, a list's marker or words.

const CURRENCY_SIGNS: &str = "$€£¥₹₩₽₺₪฿₫₴₦¢";
const CURRENCIES: &str = "usd eur gbp chf jpy cad aud nzd sek nok dkk pln czk huf inr cny hkd sgd zar brl mxn aed \
    us ca au nz hk a c r s rs rm rp kr fr";
/// How the months and the days begin in English and in other languages of Europe.
const CALENDAR: &str = "jan feb mar apr may jun jul aug sep oct nov dec mär mrz mai okt dez fév fev avr jui aoû déc \
    ene abr ago dic gen mag giu lug set ott mrt mei maj des out mon tue wed thu fri sat sun";
const IN_DATES: &str = "st nd rd th am pm de of t z utc gmt";
const BULLETS: &str = "•◦▪▫‣●○■□∙·⁃▸►➢➤";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Number,
    Date,
    /// It is as likely to name a column as to be in one.
    Year,
    /// A dash that stands for no value.
    Blank,
    Words,
}

impl Kind {
    pub fn of(text: &str) -> Self {
        if !text.contains(|c: char| c.is_numeric()) {
            return if text.chars().all(|c| "-–—−.".contains(c)) {
                Self::Blank
            } else {
                Self::Words
            };
        }
        match text.parse::<u16>() {
            _ if text.len() > 48 => Self::Words,
            Ok(1900..=2100) if text.len() == 4 => Self::Year,
            _ if is_date(text) => Self::Date,
            _ if is_number(text) => Self::Number,
            _ => Self::Words,
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Number | Self::Date | Self::Year)
    }
}

/// Whether a word is in a list of words with spaces between them.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

pub(super) fn is_currency_sign(text: &str) -> bool {
    let sign = text.trim_start_matches(['-', '(']);
    sign.chars().count() == 1 && CURRENCY_SIGNS.contains(sign)
}

pub(super) fn is_bullet(text: &str) -> bool {
    text.chars().count() == 1 && BULLETS.contains(text)
}

/// The number of "3." or "3)".
pub(super) fn item_number(text: &str) -> Option<usize> {
    text.strip_suffix(['.', ')']).filter(|it| it.len() <= 3)?.parse().ok()
}

/// What numbers an item, a section or a note: "3.", "2.1", "(a)", "iv." or "[12]".
pub(super) fn is_marker(text: &str) -> bool {
    let inner = text.trim_matches(['(', ')', '[', ']', '.']);
    let is_count =
        |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_digit());
    let is_letter = inner.len() == 1 || inner.len() < 5 && inner.chars().all(|c| "ivx".contains(c));
    inner.split('.').all(is_count)
        || is_letter && inner != text
        || ["-", "–", "*", "o"].contains(&text)
}

fn letters(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

/// Whether a word in small letters begins as a month or a day does.
fn is_in_calendar(word: &str) -> bool {
    word.chars().count() <= 10 && is_among(&word.chars().take(3).collect::<String>(), CALENDAR)
}

/// Whether a number is surely money.
pub(super) fn is_money(text: &str) -> bool {
    let cents = text.rsplit_once(['.', ',']).map(|(_, it)| it.matches(char::is_numeric).count());
    Kind::of(text) == Kind::Number
        && (cents == Some(2) || text.contains(|c| CURRENCY_SIGNS.contains(c)))
}

fn is_date(text: &str) -> bool {
    let groups: Vec<_> =
        text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
    if text.contains(['年', '月', '년']) || groups.iter().any(|group| group.len() > 4) {
        return text.contains(['年', '月', '년']) && text.chars().count() <= 14;
    }
    if !letters(text).all(|word| is_in_calendar(&word) || is_among(&word, IN_DATES)) {
        return false;
    }
    let count = |sign| text.trim_matches(['-', ' ']).matches(sign).count();
    let is_parted = count('/') + count(':') + count('-') > 0 || count('.') == 2 && count(',') == 0;
    letters(text).any(|word| is_in_calendar(&word))
        || is_parted && groups.len() > 1 && groups.iter().all(|group| group.len() != 3)
}

/// With its sign, its currency, and a short unit or a mark such as CR.
fn is_number(text: &str) -> bool {
    let is_sign = |c: char| CURRENCY_SIGNS.contains(c) || "+-−–()%*†~<>≈±. ".contains(c);
    let Some((start, end)) = text.find(char::is_numeric).zip(text.rfind(char::is_numeric)) else {
        return false;
    };
    let (Some(before), Some(digits), Some(after)) =
        (text.get(..start), text.get(start..end), text.get(end..))
    else {
        return false;
    };
    let before = before.trim_matches(is_sign).to_lowercase();
    let after = after.trim_start_matches(char::is_numeric).trim_matches(is_sign);
    let is_code =
        before.len() < 3 && !text.contains(|c| CURRENCY_SIGNS.contains(c) || c == '.' || c == ',');
    (before.is_empty() || is_among(&before, CURRENCIES) && !is_code)
        && digits.chars().all(|c| c.is_numeric() || ".,'’ ".contains(c))
        && after.chars().count() <= 3
        && after.chars().all(char::is_alphabetic)
}

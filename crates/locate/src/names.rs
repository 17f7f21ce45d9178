//! Whether two names are one, apart from case, spacing, punctuation and a count.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::words::timeless;

const PUNCTUATION: &str = ".,:;!?¡¿'\"‘’“”„()[]{}…·•|/\\_*–—。、，：；！？（）「」";
/// A number before one of these, or before a shorter word, is an amount. They only ever refuse.
const UNITS: &str = "dollar dólare euro pound libra franc peso rupee cent credit point coin token \
    share second minute hour hora heure jour night week month year gram kilo litre liter metre meter mile";

/// "Cart (2)" is "CART (3)", but "Order 2" is not "Order 3", nor "Zoom +" "Zoom -".
pub fn is_same_name(one: &str, other: &str) -> bool {
    let (one, other) = (uncounted(one), uncounted(other));
    let ((letters, signs), (other_letters, other_signs)) = (parts(&one), parts(&other));
    if letters.is_empty() || other_letters.is_empty() {
        return !one.trim().is_empty() && one.trim() == other.trim();
    }
    let has_gained_count = |longer: &str, shorter: &str| {
        let is_count =
            |word: &str| word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_digit());
        let rest = longer.trim().rsplit_once(' ').filter(|(_, last)| is_count(last));
        rest.is_some_and(|(rest, _)| {
            parts(rest).0 == shorter && !shorter.contains(char::is_numeric)
        })
    };
    (signs.is_subset(&other_signs) || other_signs.is_subset(&signs))
        && (letters == other_letters
            || has_gained_count(&one, &other_letters)
            || has_gained_count(&other, &letters))
}

/// Both names without their counts, where the page marks `badge` as the count in `found`.
pub fn without_badge(was: &str, found: &str, badge: &str) -> Option<(String, String)> {
    let (before, after) = found.rsplit_once(badge).filter(|_| !badge.is_empty())?;
    let is_count = |letter: char| letter.is_ascii_digit() || letter == '+';
    let was = if before.is_empty() {
        was.trim_start_matches(is_count)
    } else {
        was.trim_end_matches(is_count)
    };
    Some((was.to_owned(), format!("{before}{after}")))
}

/// Whether two texts with no words show the same symbols, whatever their figures.
pub fn has_same_symbols(one: &str, other: &str) -> bool {
    let symbols = |text: &str| -> String {
        let pairs = text.chars().zip([' '].into_iter().chain(text.chars()));
        let kept = pairs.filter(|&(sign, before)| {
            let is_of_figure = sign.is_numeric() || before.is_numeric() && "+.,:".contains(sign);
            !is_of_figure && !sign.is_whitespace() && !"()\u{fe0e}\u{fe0f}".contains(sign)
        });
        kept.map(|(sign, _)| sign).collect()
    };
    symbols(one) == symbols(other)
}

/// A name with one small number, which stands where a count would.
pub struct Counted<'a> {
    /// The name without the number.
    pub words: String,
    pub figure: &'a str,
    pub is_last: bool,
}

impl<'a> Counted<'a> {
    /// A count follows a single word, as in "Inbox 3", or comes before a closing plural, as in
    /// "Show 12 results". In "Delete order 12" and "Bestellung 12 löschen" the number says which.
    pub fn of(name: &'a str) -> Option<Self> {
        let all: Vec<_> = name.split_whitespace().collect();
        let at = all
            .iter()
            .position(|word| word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_digit()))?;
        let (before, [figure, after @ ..]) = all.split_at(at) else { return None };
        // In a script with no capitals, what stands between two spaces may be a whole sentence.
        let is_word =
            |word: &&str| word.chars().all(|letter| letter.is_lowercase() || letter.is_uppercase());
        let is_placed = match after {
            [] => before.len() == 1,
            [noun] => {
                let noun = noun.to_lowercase();
                let one = noun.strip_suffix('s').unwrap_or_default();
                one.len() > 3 && !UNITS.split(' ').any(|unit| unit == one)
            }
            _ => false,
        };
        (is_placed && before.iter().chain(after).all(is_word)).then(|| Self {
            words: [before, after].concat().join(" ").to_lowercase(),
            figure,
            is_last: after.is_empty(),
        })
    }

    /// Whether `name` has these words with another number, as the next item of a list would.
    pub fn is_in_series_with(&self, name: &str) -> bool {
        let (figures, words): (Vec<_>, Vec<_>) =
            name.split_whitespace().partition(|word| word.contains(char::is_numeric));
        figures.iter().any(|figure| *figure != self.figure)
            && words.join(" ").to_lowercase() == self.words
    }
}

/// Without a count in brackets, or a time that changes by itself. Four plain digits are an id.
fn uncounted(name: &str) -> String {
    static COUNTS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let count = r"[0-9]{1,3}(?:[,.][0-9]+)*[kK]?\+?|[0-9]+\+";
        Regex::new(&format!(r"[(\[（] ?(?:{count}) ?[)\]）]")).ok()
    });
    let bare = COUNTS.as_ref().map(|counts| timeless(&counts.replace_all(name, " ")));
    bare.filter(|bare| !bare.trim().is_empty()).unwrap_or_else(|| name.to_owned())
}

/// Its letters and figures, and the signs that may mean something, such as a currency or an arrow.
fn parts(name: &str) -> (String, BTreeSet<char>) {
    let all: Vec<_> = name.chars().flat_map(char::to_lowercase).collect();
    let (mut letters, mut signs) = (String::new(), BTreeSet::new());
    for (at, &letter) in all.iter().enumerate() {
        let is_between = |test: fn(char) -> bool| {
            let around = [at.wrapping_sub(1), at + 1];
            around.iter().all(|at| all.get(*at).is_some_and(|beside| test(*beside)))
        };
        match letter {
            // Accents and tone marks that are written as characters of their own.
            '\u{300}'..='\u{36f}' | '\u{900}'..='\u{eff}' => letters.push(letter),
            'ß' => letters += "ss",
            _ if letter.is_alphanumeric() => letters.push(letter),
            _ if is_between(char::is_numeric) => letters.push('.'),
            '-' if is_between(char::is_alphanumeric) => {}
            '›' | '»' | '→' | '>' => drop(signs.insert('>')),
            '‹' | '«' | '←' | '<' => drop(signs.insert('<')),
            _ if letter.is_whitespace() || PUNCTUATION.contains(letter) => {}
            _ => drop(signs.insert(letter)),
        }
    }
    (letters, signs)
}

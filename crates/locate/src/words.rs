//! Comparing the short texts that name things.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use tabreel_page::stands_alone;

/// In English, German, French and Spanish.
const MONTHS: &str = "january february march april may june july august september october november \
    december jan feb mar apr jun jul aug sep sept oct nov dec januar februar märz mai juni juli \
    oktober dezember janvier février mars avril juin juillet août septembre octobre novembre décembre \
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday montag dienstag \
    mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche \
    lunes martes miércoles jueves viernes sábado domingo";

/// With single spaces, and cut to `most` characters.
pub fn tidy(text: &str, most: usize) -> String {
    let mut tidy = String::new();
    for word in text.split_whitespace() {
        tidy.extend((!tidy.is_empty()).then_some(' ').into_iter().chain(word.chars()));
        if tidy.len() > most * 4 {
            break;
        }
    }
    tidy.chars().take(most).collect()
}

/// Lower case, without the marks that decorate a label, as in "Email *" and "Next ›".
pub fn plain(text: &str) -> String {
    let is_decoration = |letter: char| letter.is_whitespace() || "*:….›»>‹«<→←".contains(letter);
    let text = tidy(text, 300).to_lowercase().replace('’', "'");
    let bare = text.trim_matches(is_decoration);
    if bare.is_empty() { text } else { bare.to_owned() }
}

/// Whether `part` is in `text` as whole words, so that "Order 1" is not in "Order 12", nor "ann@x.com" in "mary.ann@x.com".
pub fn has_phrase(text: &str, part: &str) -> bool {
    let (text, part) =
        (text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase(), plain(part));
    !part.is_empty()
        && text.match_indices(&part).any(|(at, _)| stands_alone(&text, at..at + part.len()))
}

/// With `by` for each `phrase` that stands alone, in any case.
pub fn replace_phrase(text: &str, phrase: &str, by: &str) -> String {
    let (lower, phrase) = (text.to_ascii_lowercase(), phrase.trim().to_ascii_lowercase());
    let (mut replaced, mut from) = (String::new(), 0);
    for (at, _) in lower.match_indices(&phrase).filter(|_| !phrase.is_empty()) {
        if stands_alone(text, at..at + phrase.len()) {
            replaced.extend([text.get(from..at).unwrap_or_default(), by]);
            from = at + phrase.len();
        }
    }
    replaced + text.get(from..).unwrap_or_default()
}

/// The words of a text or an identifier, each cut to its first letters, which most endings leave alone.
pub fn stems(text: &str) -> BTreeSet<String> {
    let mut spaced = String::new();
    for (letter, before) in text.chars().zip([' '].into_iter().chain(text.chars())) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    let words =
        spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = |word: &str| match word.chars().any(|letter| letter.is_numeric()) {
        true => word.to_owned(),
        false => word.trim_end_matches('s').chars().take(5).collect(),
    };
    words.map(stem).collect()
}

/// Without the times that change by themselves, such as "3 minutes ago" and "12:04:31".
pub fn timeless(text: &str) -> String {
    static TIMES: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let unit = "(?:s|m|h|secs?|mins?|hrs?|seconds?|minutes?|hours?|days?)";
        Regex::new(&format!(r"(?i-u:\b(?:(?:[0-9]+ ?|an? |a few ){unit} ago|just now|[0-9]{{1,2}}:[0-9]{{2}}:[0-9]{{2}})\b)")).ok()
    });
    TIMES.as_ref().map_or_else(|| text.to_owned(), |times| times.replace_all(text, "").into_owned())
}

/// In lower case, with one and the same word for each date, weekday and time of day.
pub fn undated(text: &str) -> String {
    static DATES: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let (day, year) = (r"[0-3]?[0-9](?:st|nd|rd|th|er)?", "(?:19|20)[0-9]{2}");
        let (month, weekday) = (MONTHS.replace(' ', "|"), WEEKDAYS.replace(' ', "|"));
        // A month counts only beside a number, since April may be a person.
        let worded = format!(r"{day}\.? (?:of |de )?(?:{month})|(?:{month})\.? {day}");
        let forms = [
            format!(
                r"(?:(?:{weekday}|mon|tue|wed|thu|fri|sat|sun)\.?,? )?(?:{worded})(?:\.?,? (?:de )?{year})?"
            ),
            format!("(?:{month}) {year}|{weekday}"),
            format!(
                "{year}[-/.][0-9]{{1,2}}[-/.]{day}|{day}[-/.]{day}[-/.]{year}|{day}/{day}/[0-9]{{2}}"
            ),
            "[0-2]?[0-9]:[0-5][0-9](?: ?[ap]m)?".to_owned(),
        ];
        let eastern = format!("(?:{year}[年년] ?)?[0-9]{{1,2}}[月월] ?{day}[日일]");
        Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)|{eastern}", forms.join("|"))).ok()
    });
    let text = timeless(text).to_lowercase();
    DATES.as_ref().map(|dates| dates.replace_all(&text, " date ").into_owned()).unwrap_or(text)
}

/// In lower case, with `#` for each word that has a digit and for each date. Variables stay as they are.
pub fn generalised(message: &str) -> String {
    let mut general = String::new();
    for part in message.split_inclusive("}}") {
        let (own, variable) = part.split_at(part.find("{{").unwrap_or(part.len()));
        let own = undated(own).replace(" date ", "0");
        for piece in own.split_inclusive(|letter: char| !letter.is_alphanumeric()) {
            let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
            match word.contains(|letter: char| letter.is_ascii_digit()) {
                true => general.extend(["#", piece.get(word.len()..).unwrap_or_default()]),
                false => general += piece,
            }
        }
        general += variable;
    }
    // Numbers differ in how many groups of digits they have.
    while let Some(groups) = ["#,#", "#.#", "#-#", "# #"].iter().find(|it| general.contains(**it)) {
        general = general.replace(groups, "#");
    }
    tidy(&general, 400)
}

/// Without a count, as in "Basket (2)". Four digits are an id.
pub fn unnumbered(text: &str) -> String {
    let is_count = |word: &&str| {
        let figure = word.trim_matches(['(', ')']);
        word.starts_with('(')
            && figure.len() <= 3
            && figure.bytes().all(|byte| byte.is_ascii_digit())
    };
    text.split(' ').filter(|word| !is_count(word)).collect::<Vec<_>>().join(" ")
}

/// The share of their words that two texts have in common.
pub fn overlap(a: &str, b: &str) -> f64 {
    if a == b { 1.0 } else { share(&stems(a), &stems(b)) }
}

/// The share of their members that two sets have in common.
pub fn share<T: Ord>(a: &BTreeSet<T>, b: &BTreeSet<T>) -> f64 {
    2.0 * a.intersection(b).count() as f64 / (a.len() + b.len()).max(1) as f64
}

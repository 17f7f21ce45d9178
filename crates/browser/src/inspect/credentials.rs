//! Credentials that nobody has told us of, known by their names or their form.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use url::form_urlencoded;

use crate::REDACTED;

/// A name that holds one of these is a credential's.
const PARTS: &str = "password passwd passcode passphrase secret token apikey accesskey privatekey \
    authoriz authoris cookie session sessid signature credential csrf xsrf assertion samlre";
/// So is one that has one of these as a word.
const WORDS: &str = "pass pwd pw auth sid sig jwt otp totp pin bearer hmac";
/// In an address these are too, though in a sentence they are not.
const PARAMETERS: &str = "key code ticket nonce hash verifier";

type Pattern = LazyLock<Option<Regex>>;

static ADDRESS: Pattern = LazyLock::new(|| Regex::new(r#"(?:https?|wss?)://[^\s"'<>()]+"#).ok());
static PARAMETER: Pattern = LazyLock::new(|| Regex::new(r"([?&#;])([^?&#;=]*)=([^&#;]*)").ok());
static USER: Pattern = LazyLock::new(|| Regex::new(r"^([a-z]+://)[^/?#]*@").ok());
static LABEL: Pattern =
    LazyLock::new(|| Regex::new(r#"([A-Za-z_][A-Za-z0-9_-]*)\\?["']? ?[:=] *"#).ok());
static TOKEN: Pattern = LazyLock::new(|| {
    let known =
        "gh[pos]_|github_pat_|glpat-|[sr]k[-_](?:live|test|ant|proj)|xox[a-z]-|AKIA|ASIA|AIza|eyJ";
    let scheme =
        r"(?:Bearer|bearer) +[A-Za-z0-9._~+/=-]{6,}|Basic +[A-Za-z]*[A-Z0-9+/=][A-Za-z0-9+/=]{7,}";
    Regex::new(&format!(r"(?-u:\b)(?:(?:{known})[A-Za-z0-9._-]{{12,}}|{scheme})")).ok()
});

pub fn addresses_in(text: &str) -> impl Iterator<Item = &str> {
    let found = ADDRESS.iter().flat_map(move |pattern| pattern.find_iter(text));
    found.map(|found| found.as_str().trim_end_matches(['.', ',', ':', ';']))
}

pub fn out_of_address(address: &str) -> String {
    let address = replaced(&USER, address, |found| found[1].to_owned());
    let address = replaced(&PARAMETER, &address, |found| {
        let (name, value) = (decoded(&found[2]), decoded(&found[3]));
        let is_credential = names_one(&name)
            || has_word(&name, PARAMETERS)
            || looks_random(&value)
            // An address or some JSON, with a credential of its own.
            || value.len() < found[0].len() && out_of_text(&value) != value;
        match is_credential && !value.is_empty() {
            true => format!("{}{}={REDACTED}", &found[1], &found[2]),
            false => found[0].to_owned(),
        }
    });
    // A link in a letter has its token in the path. A file's name has a hash, and an ending.
    let (path, rest) = address.split_at(address.find(['?', '#']).unwrap_or(address.len()));
    let is_token =
        |part: &str| looks_random(part) && !part.contains('.') && part.contains(char::is_uppercase);
    let parts: Vec<_> =
        path.split('/').map(|it| if is_token(it) { REDACTED } else { it }).collect();
    replaced(&TOKEN, &(parts.join("/") + rest), |_| REDACTED.to_owned())
}

pub fn out_of_text(text: &str) -> String {
    let text = replaced(&ADDRESS, text, |found| out_of_address(&found[0]));
    let text = replaced(&TOKEN, &text, |_| REDACTED.to_owned());
    let (mut clean, mut from) = (String::new(), 0);
    for label in LABEL.iter().flat_map(|pattern| pattern.captures_iter(&text)) {
        let (name, start) = (&label[1], label.get_match().end());
        let rest = text.get(start..).unwrap_or_default();
        // `SessionError: …` is the name of an exception.
        let is_exception = name.ends_with("Error") || name.ends_with("Exception");
        if start < from || is_exception || !names_one(name) {
            continue;
        }
        let is_header = ["cookie", "authoriz"].iter().any(|it| name.to_lowercase().contains(it));
        let (skipped, length) = value_in(rest, is_header);
        let value = rest.get(skipped..skipped + length).unwrap_or_default();
        if !matches!(value, "" | "null" | "undefined" | "true" | "false") && value.len() > 2 {
            clean.extend([text.get(from..start + skipped).unwrap_or_default(), REDACTED]);
            from = start + skipped + length;
        }
    }
    clean + text.get(from..).unwrap_or_default()
}

/// Where the value at the start of `rest` begins, and how long it is. A header's goes to the end of its line.
fn value_in(rest: &str, is_header: bool) -> (usize, usize) {
    let quote = ["\\\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
    let skipped = quote.map_or(0, str::len);
    let value = rest.get(skipped..).unwrap_or_default();
    let end = match quote {
        Some(quote) => value.find(quote),
        None if is_header => value.find('\n'),
        None => value.find(|letter: char| letter.is_whitespace() || "&,;})".contains(letter)),
    };
    (skipped, end.unwrap_or(value.len()))
}

fn names_one(name: &str) -> bool {
    let solid = name.replace(['-', '_'], "").to_lowercase();
    PARTS.split(' ').any(|part| solid.contains(part)) || has_word(name, WORDS)
}

fn has_word(name: &str, words: &str) -> bool {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.push(letter.to_ascii_lowercase());
    }
    let mut own = spaced.split(|letter: char| !letter.is_ascii_alphabetic());
    own.any(|own| words.split(' ').any(|word| word == own))
}

/// It has a long stretch in which digits, small letters and capitals keep changing places.
fn looks_random(value: &str) -> bool {
    value.split(|letter: char| !letter.is_ascii_alphanumeric()).any(|stretch| {
        let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
        let pairs = stretch.as_bytes().windows(2);
        let changes = pairs.filter(|pair| pair.first().map(kind) != pair.last().map(kind)).count();
        let digits = stretch.bytes().filter(u8::is_ascii_digit).count();
        stretch.len() >= 16 && digits > 1 && changes * 4 >= stretch.len()
    })
}

fn decoded(part: &str) -> String {
    let escaped = part.replace('=', "%3D");
    form_urlencoded::parse(escaped.as_bytes()).map(|(name, _)| name).collect()
}

fn replaced(pattern: &Pattern, text: &str, by: impl Fn(&Captures) -> String) -> String {
    let all = |pattern: &Regex| pattern.replace_all(text, |found: &Captures| by(found)).into();
    pattern.as_ref().map_or(REDACTED.to_owned(), all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_taken_out_of_addresses_and_messages() {
        for (given, shown) in [
            (
                "https://a.example/x?page=2&access_token=abc",
                "https://a.example/x?page=2&access_token=[secret]",
            ),
            (
                "https://ann:pw@a.example/#id_token=abc&tab=1",
                "https://a.example/#id_token=[secret]&tab=1",
            ),
            (
                "https://a.example/?apiKey=abc&code=77",
                "https://a.example/?apiKey=[secret]&code=[secret]",
            ),
            ("https://a.example/?t=9f86d081884c7d659a2f", "https://a.example/?t=[secret]"),
            ("https://a.example/?next=%2Fin%3Ftoken%3Dabcd", "https://a.example/?next=[secret]"),
            ("https://a.example/p;jsessionid=AB12", "https://a.example/p;jsessionid=[secret]"),
            ("https://a.example/reset/7Hq2Lm9Xc4Vb8Nw1Kd6R", "https://a.example/reset/[secret]"),
            (
                r#"sent {"user":"ann","password":"two words"}"#,
                r#"sent {"user":"ann","password":"[secret]"}"#,
            ),
            ("Cookie: a=1; b=2\nnext", "Cookie: [secret]\nnext"),
            ("{Authorization: 'Token abcd', n: 1}", "{Authorization: '[secret]', n: 1}"),
            ("using Bearer abc.def.ghi now", "using [secret] now"),
        ] {
            assert_eq!(out_of_text(given), shown);
        }
        for plain in [
            "https://a.example/assets/index-7Hq2Lm9Xc4Vb8Nw1.js?author=ann&q=keyboard",
            "https://a.example/orders/123e4567-e89b-12d3-a456-426614174000?sort=newest",
            "SyntaxError: Unexpected token '<', \"<h1>Not fo\"... is not valid JSON",
            "SessionError: it has ended. token: undefined, code: 42. Basic validation failed",
        ] {
            assert_eq!(out_of_text(plain), plain);
        }
    }
}

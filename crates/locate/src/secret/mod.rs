//! Whether typed text is a secret: by its field, or by its own form, which is the same in any language.

mod asking;

use tabreel_page::{NodeId, REDACTED};

use crate::{Dom, has_phrase};
use asking::{asks_for_code, asks_for_secret};

/// How the tokens of well-known services begin.
const TOKEN_STARTS: &str =
    "ghp_ gho_ ghs_ github_pat_ glpat- sk- sk_ rk_ xox AKIA ASIA AIza eyJ hf_ npm_ pypi-";

impl Dom<'_> {
    pub fn takes_as_secret(&self, field: NodeId, text: &str) -> bool {
        let marks = [self.attr(field, "name"), self.attr(field, "id"), &self.name(field)];
        // A postcode's field says what kind of code it takes.
        let is_bare_code = marks.iter().take(2).any(|mark| mark.eq_ignore_ascii_case("code"))
            && (6..=8).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_digit());
        self.is_secret(field)
            || is_bare_code
            || asks_for_code(&marks.join(" "), text)
            || has_secret_form(text)
    }
}

/// The same for the answer to a prompt, which may be anything that is called a PIN.
pub fn answers_as_secret(question: &str, text: &str) -> bool {
    has_phrase(question, "pin") || asks_for_secret(question, text) || has_secret_form(text)
}

/// A field's value as it may be shown. `names` is all that the field is called.
pub fn without_secrets(names: &str, text: &str) -> String {
    if asks_for_secret(names, text) || has_secret_form(text) {
        return REDACTED.into();
    }
    // In a longer text, what only looks random is more often a commit or a checksum.
    let mut is_in_key = false;
    let lines = text.split('\n').filter_map(|line| {
        let was_in_key = is_in_key;
        let is_key = was_in_key || (line.contains("-----BEGIN") && line.contains("PRIVATE KEY"));
        is_in_key = is_key && !line.contains("-----END");
        if is_key || is_card(line.trim()) {
            return (!was_in_key).then(|| REDACTED.to_owned());
        }
        let is_end = |c: char| !(c.is_ascii_alphanumeric() || "-_.".contains(c));
        let words = line.split_inclusive(is_end).map(|piece| {
            let word = piece.trim_end_matches(is_end);
            if is_known_token(word) { piece.replace(word, REDACTED) } else { piece.to_owned() }
        });
        Some(words.collect())
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// A payment card's number, or a token.
pub fn has_secret_form(text: &str) -> bool {
    is_card(text.trim()) || is_token(text.trim())
}

/// By its length, its issuer's first digit and Luhn's check digit.
fn is_card(text: &str) -> bool {
    let grouped = text.chars().filter(|letter| !matches!(letter, ' ' | '-'));
    let digits: Option<Vec<u32>> = grouped.map(|letter| letter.to_digit(10)).collect();
    let digits = digits.unwrap_or_default();
    let weighed = digits.iter().rev().enumerate().map(|(at, digit)| match at % 2 {
        0 => *digit,
        _ => digit * 2 % 10 + digit * 2 / 10,
    });
    let has_issuer = matches!(
        (digits.first(), digits.len()),
        (Some(3), 14..=16) | (Some(4), 13) | (Some(2..=6), 16 | 19)
    );
    has_issuer && weighed.sum::<u32>().is_multiple_of(10)
}

/// Random text changes often between digits, small letters and capitals. An account's number does not, and a
/// UUID or a file's name is cut into short parts.
fn is_token(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.+/=".contains(&byte);
    let is_random = |part: &str| {
        let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
        let pairs = part.as_bytes().windows(2);
        let changes = pairs.filter(|pair| pair.first().map(kind) != pair.last().map(kind)).count();
        let is_mixed = part.bytes().any(|byte| byte.is_ascii_lowercase())
            && part.bytes().filter(u8::is_ascii_digit).count() > 1;
        part.len() >= 20 && is_mixed && changes * 3 >= part.len()
    };
    text.bytes().all(is_plain)
        && (is_known_token(text) || text.split(['-', '_', '.']).any(is_random))
}

fn is_known_token(text: &str) -> bool {
    text.len() >= 20
        && TOKEN_STARTS.split(' ').any(|start| text.starts_with(start))
        && text.bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cards_and_tokens_are_known_by_their_form() {
        let token = ["ghp", "_", &"Zz09".repeat(9)].concat();
        for secret in [
            "4111 1111 1111 1111",
            "5555-5555-5555-4444",
            "378282246310005",
            &token,
            "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
            "live_7Hq2Lm9Xc4Vb8Nw1Kd6Rt3Yp",
        ] {
            assert!(has_secret_form(secret), "{secret}");
        }
        for plain in [
            "4111 1111 1111 1112",
            "DE89370400440532013000",
            "1Z999AA10123456784ZZ99",
            "123e4567-e89b-12d3-a456-426614174000",
            "Quarterly-Report-2030-Final.pdf",
            "sk-learn-tutorial-for-beginners",
            "Donaudampfschifffahrtsgesellschaft",
            "482913",
        ] {
            assert!(!has_secret_form(plain), "{plain}");
        }
    }

    #[test]
    fn a_few_digits_are_a_code_only_where_one_is_asked_for() {
        assert!(answers_as_secret("Code per SMS", "482 913"));
        assert!(!answers_as_secret("Postleitzahl", "482913"));
    }
}

//! The words with which a field or a question asks for a secret. The page's script has the same lists.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Default, Deserialize)]
struct Words {
    /// These count anywhere, with or without their spaces.
    parts: Vec<String>,
    /// These count only as whole words.
    words: Vec<String>,
    /// These ask for a one-time code, and count only when the answer is a few digits.
    codes: Vec<String>,
    /// These hold one of the others, and ask for no secret.
    ordinary: Vec<String>,
}

static WORDS: LazyLock<Words> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../../web/page/secret-words.json")).unwrap_or_default()
});

/// `names` is a question, or all that a field is called.
pub(super) fn asks_for_secret(names: &str, text: &str) -> bool {
    let said = spaced(names);
    // An Indian postcode is a "PIN code" too, but it has six digits.
    let is_pin = said.contains(" pin ") && text.len() == 4 && text.parse::<u16>().is_ok();
    let said = WORDS.ordinary.iter().fold(said, |said, phrase| said.replace(phrase, ""));
    is_pin
        || WORDS.parts.iter().any(|it| said.contains(it) || said.contains(&it.replace(' ', "")))
        || said.split(' ').any(|word| WORDS.words.iter().any(|it| it == word))
        || asks_for_code(names, text)
}

/// A few digits alone may as well be a postcode.
pub(super) fn asks_for_code(names: &str, text: &str) -> bool {
    let (digits, names) = (text.replace([' ', '-'], ""), names.to_lowercase());
    (4..=10).contains(&digits.len())
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && WORDS.codes.iter().any(|code| names.contains(code))
}

/// In lower case, with one space around each word, also those of `apiKey` and `user_pin2`.
fn spaced(names: &str) -> String {
    let (mut said, mut before) = (String::from(" "), ' ');
    for letter in names.chars().chain([' ']) {
        // The vowel signs and tone marks of Indian scripts and Thai are not all alphabetic.
        let is_letter = letter.is_alphabetic() || ('\u{900}'..='\u{e7f}').contains(&letter);
        if (!is_letter || (letter.is_uppercase() && before.is_lowercase())) && !said.ends_with(' ')
        {
            said.push(' ');
        }
        said.extend(letter.to_lowercase().filter(|_| is_letter));
        before = letter;
    }
    said
}

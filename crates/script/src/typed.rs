//! Scripts and lock files are shared, so what a person typed stays out of them, also where a page has
//! repeated it: in a button's name, a row, a heading or an address.

use regex::{Captures, RegexBuilder};
use serde_json::{Value, json};
use tabreel_locate::Fingerprint;
use tabreel_page::stands_alone;

use crate::Pointer;

/// A shorter text is in many pages by chance, and tells nothing of a person.
const SHORTEST: usize = 3;
/// This many letters and digits in a row are the same text, however a page has grouped or cut it.
const UNMISTAKABLE: std::ops::RangeInclusive<usize> = 8..=16;

/// Each input's name, with the text that was typed for it.
#[derive(Default)]
pub struct Typed(Vec<(String, String)>);

impl Typed {
    /// `own_words` were there before the typing. A plain word among them is the page's as much as the person's.
    pub fn add(&mut self, name: &str, text: &str, own_words: &str) {
        let text = text.trim();
        let is_plain = text.chars().all(|letter| letter.is_alphabetic() || letter == ' ');
        let is_own = is_plain && tabreel_locate::has_phrase(own_words, text);
        if text.chars().count() >= SHORTEST && !is_own {
            self.0.push((name.to_owned(), text.to_owned()));
            self.0.sort_by_key(|(_, text)| std::cmp::Reverse(text.len()));
        }
    }

    /// With `{{name}}` for each text that it repeats.
    pub fn generalised(&self, words: &str) -> String {
        self.0.iter().fold(words.to_owned(), |words, (name, text)| {
            let is_word = is_common_word(text);
            if !words.to_lowercase().contains(&text.to_lowercase()) {
                return words;
            }
            let pattern = format!(r"\{{\{{[^}}]*\}}\}}|({})", regex::escape(text));
            let Ok(finder) = RegexBuilder::new(&pattern).case_insensitive(!is_word).build() else {
                return words;
            };
            let written = |found: &Captures| match found.get(1) {
                Some(text) if stands_alone(&words, text.range()) => format!("{{{{{name}}}}}"),
                _ => found.get_match().as_str().to_owned(),
            };
            finder.replace_all(&words, written).into_owned()
        })
    }

    /// Whether any is in `words`, in whatever form.
    pub fn is_in(&self, words: &str) -> bool {
        let decoded = percent_encoding::percent_decode_str(words).decode_utf8_lossy();
        let solid_words: String = solid(&decoded).collect();
        let is_regrouped = |(_, text): &(String, String)| {
            let start: String = solid(text).take(*UNMISTAKABLE.end()).collect();
            let is_word = text.chars().all(char::is_alphabetic);
            !is_word
                && UNMISTAKABLE.contains(&start.chars().count())
                && solid_words.contains(&start)
        };
        // Markup joins words with marks that would make one word of them in a text.
        let spaced = decoded.replace(['_', '-', '.'], " ");
        [&*decoded, &spaced].iter().any(|words| self.generalised(words) != *words)
            || self.0.iter().any(is_regrouped)
    }

    /// A locator that cannot take a variable is dropped.
    pub fn kept_from(&self, mut on: Pointer) -> Pointer {
        let general = |words: &str| Some(self.generalised(words)).filter(|left| !self.is_in(left));
        let general_locator = |locator: &Value| {
            let fields = locator.as_object()?.iter().map(|(key, words)| {
                let words = words.as_str()?;
                let words = if key == "role" { words.to_owned() } else { general(words)? };
                Some((key.clone(), Value::from(words)))
            });
            fields.collect::<Option<_>>().map(Value::Object)
        };
        let path =
            on.fingerprint.as_ref().map(|recorded| json!({ "xpath": recorded.element.path }));
        let had_locators = !on.locators.is_empty();
        on.locators = on.locators.iter().filter_map(general_locator).collect();
        on.locators.extend(path.filter(|_| had_locators && on.locators.is_empty()));
        on.name = general(&on.name).unwrap_or("the element".into());
        on.field = if self.is_in(&on.field) { String::new() } else { on.field };
        on.within =
            on.within.map(|within| general(&within).unwrap_or_else(|| self.named_in(&within)));
        on.fingerprint = on.fingerprint.and_then(|recorded| self.kept_from_fingerprint(recorded));
        on
    }

    /// None if the element's own name cannot be said without one.
    pub fn kept_from_fingerprint(&self, recorded: Fingerprint) -> Option<Fingerprint> {
        let recorded = recorded.map_texts(|words| self.generalised(words));
        if self.is_in(&recorded.element.name) {
            return None;
        }
        let mut data = serde_json::to_value(recorded).ok()?;
        self.blank(&mut data);
        serde_json::from_value(data).ok()
    }

    /// With nothing in place of each text around its element that has one.
    pub(crate) fn blanked_in(&self, recorded: Fingerprint) -> Option<Fingerprint> {
        let name = recorded.element.name.clone();
        let mut data = serde_json::to_value(recorded).ok()?;
        self.blank(&mut data);
        data["name"] = name.into();
        serde_json::from_value(data).ok()
    }

    /// The variable of the text that `words` repeat in another form. A step must not lose its row.
    fn named_in(&self, words: &str) -> String {
        let found = self.0.iter().find(|one| Self(vec![(*one).clone()]).is_in(words));
        found.map_or(words.to_owned(), |(name, _)| format!("{{{{{name}}}}}"))
    }

    fn blank(&self, data: &mut Value) {
        match data {
            Value::String(words) if self.is_in(words) => words.clear(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.blank(item)),
            Value::Object(fields) => {
                let is_markup = |key: &str| matches!(key, "tag" | "role" | "kind" | "path");
                let worded = fields.iter_mut().filter(|(key, _)| !is_markup(key));
                worded.for_each(|(_, item)| self.blank(item));
            }
            _ => {}
        }
    }
}

fn solid(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// In another case, as "Test" is for "test", so short a word is likely the page's own.
fn is_common_word(text: &str) -> bool {
    text.chars().count() < 5 && text.chars().all(char::is_alphabetic)
}

//! Taking a tab's secrets out of what its pages say. Pages repeat what they were given, in their text
//! and in their addresses, so all text passes through here as it leaves a page.

use std::fmt;
use std::ops::Range;

use base64::prelude::*;
use serde_json::Value;
pub use tabreel_page::REDACTED;
use tabreel_page::{stands_alone, without_password};
use url::{Position, Url};

use crate::tree::Item;

/// A secret with this many letters is known by its start, since pages cut what they repeat.
const LONG: usize = 12;
/// One with fewer counts only as a whole word: hiding "2026" inside a number would give a PIN away.
const SHORT: usize = 7;

#[derive(Clone, Default)]
pub struct Redactor(Vec<Form>);

impl fmt::Debug for Redactor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Redactor").finish_non_exhaustive()
    }
}

/// One way in which a page may write a secret.
#[derive(Clone, PartialEq)]
struct Form {
    letters: Vec<char>,
    is_long: bool,
    /// It is a code or a card's number, which a page may group with spaces or hyphens.
    is_number: bool,
    /// The secret is a plain word, such as "password", which markup and paths may use on their own.
    is_word: bool,
}

impl Redactor {
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a str>) -> Self {
        let mut forms = Vec::new();
        for secret in secrets {
            for form in spellings(secret).iter().filter_map(|spelt| Form::new(spelt)) {
                if !forms.contains(&form) {
                    forms.push(form);
                }
            }
        }
        Self(forms)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn text(&self, text: &str) -> String {
        replaced(text, 0, &merged(self.places(text)))
    }

    pub fn json(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.text(&text).into(),
            Value::Number(number) if self.text(&number.to_string()).contains(REDACTED) => {
                REDACTED.into()
            }
            Value::Array(items) => items.into_iter().map(|item| self.json(item)).collect(),
            Value::Object(fields) => {
                let each = |(name, field): (String, _)| (self.text(&name), self.json(field));
                Value::Object(fields.into_iter().map(each).collect())
            }
            other => other,
        }
    }

    /// The site's name stays, since the policy goes by it.
    pub fn address(&self, address: &str) -> String {
        self.address_with(address, self)
    }

    /// An address that will be opened again, so that a plain word in its path has to stay.
    pub fn destination(&self, address: &str) -> String {
        let signed = Url::parse(address).ok().filter(|url| url.password().is_some());
        let address = signed.map_or(address.to_owned(), |url| without_password(url).into());
        self.address_with(&address, &self.without_words())
    }

    pub(crate) fn url(&self, url: Url) -> Url {
        Url::parse(&self.address(url.as_str())).unwrap_or(url)
    }

    /// A copy of a document. A secret may lie across several of its texts.
    pub(crate) fn items(&self, items: &mut [Item]) {
        if self.is_empty() {
            return;
        }
        let (mut whole, mut places, mut blocks) = (String::new(), Vec::new(), Vec::new());
        let (mut starts, for_markup) = (Vec::new(), self.without_words());
        for item in items.iter_mut() {
            let breaks_line = match item {
                Item::Text(text) => {
                    let start = whole.len();
                    let own = self.places(text).into_iter();
                    places.extend(own.map(|place| start + place.start..start + place.end));
                    starts.push(start);
                    whole.push_str(text);
                    false
                }
                Item::Open(element) => {
                    for [name, value] in element.attributes.as_chunks_mut().0 {
                        *value = match name.as_str() {
                            "href" | "src" | "action" => self.address(value),
                            name if is_worded(name) => self.text(value),
                            _ => for_markup.text(value),
                        };
                    }
                    blocks.push(element.is_block());
                    element.is_block()
                }
                Item::Close => blocks.pop().unwrap_or_default(),
            };
            whole.extend(breaks_line.then_some('\n'));
        }
        places.extend(self.places(&whole));
        let places = merged(places);
        let texts = items.iter_mut().filter_map(|item| match item {
            Item::Text(text) => Some(text),
            _ => None,
        });
        for (text, start) in texts.zip(starts) {
            let first = places.partition_point(|place| place.end <= start);
            *text = replaced(text, start, places.get(first..).unwrap_or_default());
        }
    }

    fn address_with(&self, address: &str, for_path: &Self) -> String {
        match Url::parse(address) {
            _ if self.is_empty() => address.to_owned(),
            Ok(url) if url.has_host() && url.password().is_none() => {
                let (path, rest) = (url.path(), &url[Position::AfterPath..]);
                let redacted = for_path.text(path) + &self.text(rest);
                match redacted.contains(REDACTED) {
                    true => url[..Position::BeforePath].to_owned() + &redacted,
                    false => address.to_owned(),
                }
            }
            _ => self.text(address),
        }
    }

    fn without_words(&self) -> Self {
        Self(self.0.iter().filter(|form| !form.is_word).cloned().collect())
    }

    fn places(&self, text: &str) -> Vec<Range<usize>> {
        // Text may come here twice, and a secret may be the word "secret".
        let is_mark = |place: &Range<usize>| {
            text.get(place.start.saturating_sub(1)..place.end + 1) == Some(REDACTED)
        };
        let each = self.0.iter().flat_map(|form| {
            text.char_indices().filter_map(|(start, letter)| form.place_at(text, start, letter))
        });
        each.filter(|place| !is_mark(place)).collect()
    }
}

impl Form {
    fn new(spelt: &str) -> Option<Self> {
        let digits: Vec<_> = spelt.chars().filter(|letter| !is_separator(*letter)).collect();
        let is_number = digits.len() >= SHORT - 1 && digits.iter().all(char::is_ascii_digit);
        let solid = if is_number {
            digits
        } else {
            spelt.chars().filter(|letter| !letter.is_whitespace()).collect()
        };
        let is_long = solid.len() >= LONG;
        let spaced = spelt.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_word = !is_long && spaced.chars().all(char::is_alphabetic);
        let letters = if is_long || is_number { solid } else { spaced.chars().collect() };
        (!letters.is_empty()).then_some(Self { letters, is_long, is_number, is_word })
    }

    /// A long one is found in any case and with any spaces.
    fn place_at(&self, text: &str, start: usize, first: char) -> Option<Range<usize>> {
        let is_same = |one: char, other: char| {
            one == other || self.is_long && one.eq_ignore_ascii_case(&other)
        };
        self.letters.first().filter(|wanted| is_same(**wanted, first))?;
        let (mut found, mut end, mut was_space) = (0, start, false);
        for (at, letter) in text.get(start..)?.char_indices() {
            let is_space = letter.is_whitespace();
            let follows_space = std::mem::replace(&mut was_space, is_space);
            match self.letters.get(found) {
                Some(_) if is_space && (self.is_long || follows_space) => {}
                Some(_) if self.is_number && is_separator(letter) => {}
                Some(wanted) if is_same(*wanted, if is_space { ' ' } else { letter }) => {
                    (found, end) = (found + 1, start + at + letter.len_utf8());
                }
                _ => break,
            }
        }
        let is_found = match self.letters.len() {
            _ if self.is_long => found >= LONG,
            length => found == length && (length >= SHORT || stands_alone(text, start..end)),
        };
        is_found.then_some(start..end)
    }
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || letter == '-'
}

/// Whether an attribute holds words for people or data, rather than the markup's own names.
fn is_worded(name: &str) -> bool {
    let worded = "value title alt placeholder label content download srcset :invalid \
                  aria-label aria-description aria-valuetext";
    worded.split(' ').any(|known| known == name)
        || name.starts_with("data-") && !name.starts_with("data-test")
}

fn spellings(value: &str) -> [String; 7] {
    let in_form: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
    let in_address = in_form.replace('+', "%20");
    let by_script = [("%21", "!"), ("%27", "'"), ("%28", "("), ("%29", ")"), ("%7E", "~")]
        .iter()
        .fold(in_address.clone(), |text, (code, letter)| text.replace(code, letter));
    // A browser escapes less in an address that a script has pieced together.
    let by_browser = [(" ", "%20"), ("\"", "%22"), ("'", "%27"), ("<", "%3C"), (">", "%3E")]
        .iter()
        .fold(value.to_owned(), |text, (letter, code)| text.replace(letter, code));
    let quoted = value.replace('\\', "\\\\").replace('"', "\\\"");
    // That of a short one would be found by chance.
    let encoded =
        if value.len() < SHORT { String::new() } else { BASE64_STANDARD_NO_PAD.encode(value) };
    [value.to_owned(), in_form, in_address, by_script, by_browser, quoted, encoded]
}

/// In order, with none that overlap.
fn merged(mut places: Vec<Range<usize>>) -> Vec<Range<usize>> {
    places.sort_by_key(|place| place.start);
    places.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        last.end = if overlaps { last.end.max(next.end) } else { last.end };
        overlaps
    });
    places
}

/// `text` begins at `start` of a longer one, in which `places` count. Each is marked where it begins.
fn replaced(text: &str, start: usize, places: &[Range<usize>]) -> String {
    let (mut redacted, mut from) = (String::new(), 0);
    for place in places.iter().take_while(|place| place.start < start + text.len()) {
        if let Some(at) = place.start.checked_sub(start) {
            redacted.extend([text.get(from..at).unwrap_or_default(), REDACTED]);
        }
        from = place.end - start;
    }
    redacted + text.get(from..).unwrap_or_default()
}

#[cfg(test)]
mod tests;

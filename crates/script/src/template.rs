//! `{{name}}` and `{{name.field}}`.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tabreel_locate::{Kind, Locator};

use crate::names::is_word_letter;
use crate::value::text;

const IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IN_HOST: &AsciiSet = &IN_ADDRESS.remove(b':');

/// Not `Debug`: some are secrets.
#[derive(Clone, Default)]
pub struct Variables(pub BTreeMap<String, Value>);

/// The language that a value is put into. It never becomes part of that language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Text,
    /// A variable at the very start is the address itself, or its beginning.
    Url,
    /// A value stays within one name of the path, unless it is the whole of it.
    FileName,
    Css,
    Xpath,
    Regex,
    JavaScript,
}

pub(crate) enum Piece<'a> {
    Written(&'a str),
    Variable(&'a str),
}

/// The variables that a text uses, without their fields.
pub fn names_in(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).into_iter().filter_map(|piece| match piece {
        Piece::Variable(name) => name.split('.').next(),
        Piece::Written(_) => None,
    })
}

/// The variable, if that is all that the text is.
pub fn sole_name(template: &str) -> Option<&str> {
    match pieces(template.trim()).as_slice() {
        [Piece::Written(""), Piece::Variable(name), Piece::Written("")] => Some(name),
        _ => None,
    }
}

/// The text, with the variable `old` called `new`.
pub fn renamed_in(template: &str, old: &str, new: &str) -> String {
    let written = |piece| match piece {
        Piece::Written(written) => written.to_owned(),
        Piece::Variable(name) => {
            let field = name.strip_prefix(old).filter(|it| it.is_empty() || it.starts_with('.'));
            format!("{{{{{}}}}}", field.map_or(name.to_owned(), |field| format!("{new}{field}")))
        }
    };
    match names_in(template).any(|name| name == old) {
        true => pieces(template).into_iter().map(written).collect(),
        false => template.to_owned(),
    }
}

/// In every text of `data`.
pub fn rename_variable(data: &mut Value, old: &str, new: &str) {
    match data {
        Value::String(template) => *template = renamed_in(template, old, new),
        Value::Array(items) => items.iter_mut().for_each(|it| rename_variable(it, old, new)),
        Value::Object(fields) => fields.values_mut().for_each(|it| rename_variable(it, old, new)),
        _ => {}
    }
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Value> {
        let mut parts = name.split('.');
        let first = self.0.get(parts.next()?);
        parts.fold(first, |value, part| {
            value?.get(part).or_else(|| value?.get(part.parse::<usize>().ok()?))
        })
    }

    /// The value itself, where the text is nothing but a variable.
    pub fn sole(&self, template: &str) -> Option<&Value> {
        self.get(sole_name(template)?)
    }

    /// Fails with the name of a variable that has no value.
    pub fn fill(&self, template: &str, quoting: Quoting) -> Result<String, String> {
        let (mut filled, mut quote) = (String::new(), None);
        // XPath has no escapes, so a literal that comes to hold its own quote is made with `concat`.
        let mut literal_at = 0;
        let mut is_joined = false;
        for piece in pieces(template) {
            let name = match piece {
                Piece::Variable(name) => name,
                Piece::Written(written) => {
                    for letter in written.chars() {
                        let is_escaped = quoting != Quoting::Xpath
                            && "\"'`".contains(letter)
                            && filled.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2
                                == 1;
                        filled.push(letter);
                        if quote.is_none() && "\"'`".contains(letter) && !is_escaped {
                            (quote, literal_at) = (Some(letter), filled.len() - 1);
                        } else if quote == Some(letter) && !is_escaped {
                            quote = None;
                            filled.extend(std::mem::take(&mut is_joined).then_some(')'));
                        }
                    }
                    continue;
                }
            };
            let value = self.get(name).ok_or(name)?;
            let words = text(value);
            let quoted = match (quoting, quote) {
                (Quoting::Text, _) => words,
                (Quoting::Url, _) if filled.is_empty() => words,
                (Quoting::Url, _) => {
                    let is_host = filled.ends_with("://");
                    utf8_percent_encode(&words, if is_host { IN_HOST } else { IN_ADDRESS })
                        .to_string()
                }
                (Quoting::FileName, _) if sole_name(template).is_some() => words,
                (Quoting::FileName, _) => words.replace(['/', '\\', ':'], "-").replace("..", "-"),
                (Quoting::Regex, _) => regex::escape(&words),
                (Quoting::Css, _) => css(
                    &words,
                    quote.is_some()
                        || filled
                            .ends_with(|last: char| last.is_alphanumeric() || "-_(".contains(last)),
                ),
                (Quoting::JavaScript, None) => value.to_string(),
                (Quoting::JavaScript, Some(_)) => {
                    words.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect()
                }
                (Quoting::Xpath, None)
                    if !words.is_empty() && words.bytes().all(|byte| byte.is_ascii_digit()) =>
                {
                    words
                }
                (Quoting::Xpath, None) => {
                    format!("concat('', '{}')", words.replace('\'', "', \"'\", '"))
                }
                (Quoting::Xpath, Some(mark)) => {
                    if words.contains(mark) && !std::mem::replace(&mut is_joined, true) {
                        filled.insert_str(literal_at, "concat(");
                    }
                    let other = if mark == '"' { '\'' } else { '"' };
                    words.replace(mark, &format!("{mark}, {other}{mark}{other}, {mark}"))
                }
            };
            filled += &quoted;
        }
        Ok(filled)
    }

    pub fn fill_locator(
        &self,
        Locator { kind, value, named }: &Locator,
    ) -> Result<Locator, String> {
        let quoting = match kind {
            Kind::Selector => Quoting::Css,
            Kind::Xpath => Quoting::Xpath,
            _ => Quoting::Text,
        };
        let named = named.as_ref().map(|named| self.fill(named, Quoting::Text)).transpose()?;
        Ok(Locator { kind: *kind, value: self.fill(value, quoting)?, named })
    }
}

/// Escapes mean the same in a string and in a name, which cannot begin with a bare digit.
fn css(words: &str, may_begin_with_digit: bool) -> String {
    let escape = |(at, letter): (usize, char)| {
        let is_plain =
            letter.is_alphabetic() || letter.is_ascii_digit() && (at > 0 || may_begin_with_digit);
        if is_plain { letter.to_string() } else { format!("\\{:x} ", u32::from(letter)) }
    };
    words.chars().enumerate().map(escape).collect()
}

/// Begins and ends with written text, which may be empty.
pub(crate) fn pieces(template: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut written_from, mut sought_from) = (Vec::new(), 0, 0);
    for (close, _) in template.match_indices("}}") {
        // A name holds no brace, so it cannot begin before the last pair that closed.
        let before = template.get(sought_from..close).unwrap_or_default();
        sought_from = close + 2;
        let Some((_, name)) = before.rsplit_once("{{") else { continue };
        let written = template.get(written_from..close - name.len() - 2).unwrap_or_default();
        let name = name.trim();
        let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && name.chars().all(|letter| is_word_letter(letter) || "_-. ".contains(letter));
        if is_name {
            pieces.extend([Piece::Written(written), Piece::Variable(name)]);
            written_from = close + 2;
        }
    }
    pieces.push(Piece::Written(template.get(written_from..).unwrap_or_default()));
    pieces
}

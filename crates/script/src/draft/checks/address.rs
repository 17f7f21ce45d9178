//! The part of an address that will be the same for other inputs.

use regex::Regex;
use serde_json::{Value, json};
use url::Url;

use crate::draft::inputs::Entered;

/// The last part of a path is often the name of a thing. These are names of pages.
const ROUTES: &str = "account add admin basket cart change checkout complete completed confirm confirmation \
    confirmed created dashboard details done edit home inbox index list new overview payment preview profile \
    receipt results review saved search sent settings show success summary thank-you thanks view welcome";
const ANY_PART: &str = "[^/?#]+";
const END: &str = "/?([?#]|$)";

/// A condition that holds at `to`, and does not at `from`.
pub fn check(from: &str, to: &str, start: &str, inputs: &[Entered]) -> Option<Value> {
    let [old, new, first] = [from, to, start].map(path_of);
    let (old, new) = (old?, new?);
    let known: Vec<_> = old.split('/').chain(first.iter().flat_map(|it| it.split('/'))).collect();
    let (pattern, is_telling) = pattern_of(&new, inputs, &known);
    let is_new =
        |pattern: &str| Regex::new(pattern).is_ok_and(|it| it.is_match(to) && !it.is_match(from));
    if is_telling && pattern == regex::escape(&new) && !from.contains(&new) {
        return Some(json!({ "url_contains": new }));
    } else if is_telling && is_new(&format!("{pattern}{END}")) {
        return Some(json!({ "url_matches": format!("{pattern}{END}") }));
    }
    // Nothing can be said of where it leads, but a page that refuses stays where it is.
    let (pattern, is_telling) = pattern_of(&old, inputs, &known);
    let left = format!("{pattern}{END}");
    let has_left = Regex::new(&left).is_ok_and(|it| it.is_match(from) && !it.is_match(to));
    (is_telling && has_left && pattern == regex::escape(&old))
        .then(|| json!({ "not": { "url_matches": left } }))
}

/// With the route that an application keeps after `#`, and with no slash at its end.
fn path_of(address: &str) -> Option<String> {
    let url = Url::parse(address).ok().filter(|url| url.scheme().starts_with("http"))?;
    let route = url.fragment().filter(|it| it.starts_with(['/', '!']) && url.query().is_none());
    let route = route.and_then(|it| it.split('?').next()).map(|it| format!("#{it}"));
    Some(format!("{}{}", url.path(), route.unwrap_or_default()).trim_end_matches('/').to_owned())
}

/// Also says whether any part of it is fixed. `known` are the parts of the addresses before.
fn pattern_of(path: &str, inputs: &[Entered], known: &[&str]) -> (String, bool) {
    let parts: Vec<_> = path.split('/').collect();
    let has_choices = inputs.iter().any(|input| !input.is_typed);
    let mut is_telling = false;
    let general = |(at, part): (usize, &&str)| {
        let name = part.split('.').next().unwrap_or_default().to_lowercase();
        let is_worded = part.chars().all(|it| it.is_ascii_alphabetic() || "-_.#!".contains(it));
        let is_of_input = inputs.iter().any(|input| is_made_from(&name, input.value));
        let is_page = inputs.is_empty() && (at == 1 || at + 1 < parts.len())
            || known.contains(part)
            || ROUTES.split_whitespace().any(|route| route == name)
            || at == 1 && (parts.len() > 2 && !has_choices || part.contains('.'));
        if part.is_empty() || part.contains('#') && is_worded && !is_of_input {
            regex::escape(part)
        } else if is_worded && is_page && !is_of_input && !tabreel_locate::is_generated(part) {
            is_telling = true;
            regex::escape(part)
        } else if !is_of_input && part.len() < 8 && part.bytes().all(|it| it.is_ascii_digit()) {
            // A random id may be all digits by chance.
            if part.len() < 4 { r"\d+" } else { ANY_PART }.to_owned()
        } else {
            ANY_PART.to_owned()
        }
    };
    let pattern = parts.iter().enumerate().map(general).collect::<Vec<_>>().join("/");
    (pattern, is_telling)
}

/// As `blue-fern` is from "Blue Fern", and `ada` from "ada@example.test".
fn is_made_from(part: &str, value: &str) -> bool {
    let value = value.to_lowercase();
    let words =
        |text| str::split(text, |it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    let solid: String = words(&value).collect();
    words(part).any(|word| words(&value).any(|own| own == word))
        || part.len() > 2 && solid.contains(&words(part).collect::<String>())
}

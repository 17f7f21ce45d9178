//! The fields that the formats share, in any of the ways that exports write them.

use jiff::{Timestamp, civil, tz::TimeZone};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use url::Url;

use crate::{Role, Turn};

/// Seconds or milliseconds since 1970, or a date and time, taken as UTC if it names no offset.
pub(super) fn time(value: &Value) -> Option<Timestamp> {
    let text = value.as_str().unwrap_or_default();
    match value.as_f64().or_else(|| text.parse().ok()) {
        Some(number) => {
            Timestamp::from_millisecond(if number > 1e11 { number } else { number * 1e3 } as i64)
                .ok()
        }
        None => text
            .parse()
            .ok()
            .or_else(|| TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok()),
    }
}

/// An untitled conversation goes by its opening words.
pub(super) fn title(given: Option<String>, turns: &[Turn]) -> String {
    given.filter(|title| !title.trim().is_empty()).unwrap_or_else(|| {
        turns
            .first()
            .map(|turn| first_words(turn.content.lines().next().unwrap_or_default()))
            .unwrap_or_default()
    })
}

/// `None` for a speaker whose messages are not shown. An unknown one is not the user, and is not dropped.
pub(super) fn role(speaker: &str) -> Option<Role> {
    match speaker.trim().to_lowercase().as_str() {
        "user" | "human" => Some(Role::User),
        "system" | "developer" | "tool" => None,
        _ => Some(Role::Assistant),
    }
}

pub(super) fn address(base: &str, id: Option<&str>) -> Option<Url> {
    let mut url = Url::parse(base).ok()?;
    url.path_segments_mut().ok()?.push(id.filter(|id| !id.is_empty())?);
    Some(url)
}

/// A code block whose fence is longer than any inside it.
pub(super) fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let language = language.split(['`', '\n', ' ']).next().filter(|name| *name != "unknown");
    format!("{fence}{}\n{}\n{fence}", language.unwrap_or_default(), code.trim_end())
}

/// For lists that exports write as `null` when they are empty.
pub(super) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    input: D,
) -> Result<T, D::Error> {
    Option::deserialize(input).map(Option::unwrap_or_default)
}

pub(super) fn first_words(text: &str) -> String {
    text.split_whitespace()
        .flat_map(|word| [" ", word])
        .skip(1)
        .flat_map(str::chars)
        .take(80)
        .collect()
}

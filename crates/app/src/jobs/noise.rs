//! What differs between two sights of a line and is no change: clocks, relative times and tokens in addresses.

use std::borrow::Cow;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use regex::{Captures, Regex};
use tabreel_library::{is_only_older, without_times};

const DAY: i64 = 24 * 3600;
/// For a page that took a while to load. A clock that shows no seconds has a minute more.
const CLOCK_SLACK: i64 = 20;
/// Anywhere in a parameter's name, and as whole words of it.
const TOKEN_PARTS: &str = "token|nonce|csrf|xsrf|sessid|sessionid|sesskey|x-amz|x-goog|utm_|clid|cachebust|timestamp|hmac|signature";
const TOKEN_WORDS: &str = "sid|sig|sess|expires|cache|rand|random|auth";
/// After these, a time or a date is that of the read itself.
const STAMPS: &str = "generated|rendered|page served|served in|page loaded|loaded in|refreshed|retrieved|fetched|current time|server time|it is now|today is|last checked|query took";

#[expect(clippy::unwrap_used, reason = "the patterns are constants")]
static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let months = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun";
    [
        r"(?i)(?:\b|T)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)?(?:\s?([ap])\.?m\b\.?)?",
        r"https?://[^\s)]+",
        &format!(r"(?i)\d+(?:st|nd|rd|th)?|\b(?:{months})[a-z]*"),
        r"(?i)\b\d+(?:[.,]\d+)?\s?(?:ms|µs|s|secs?|seconds?|milliseconds?)\b",
    ]
    .map(|pattern| Regex::new(pattern).unwrap())
});

/// Equal for two sights of a line that may differ only by noise.
pub(super) fn masked(line: &str) -> String {
    let [clock, ..] = &*PATTERNS;
    without_times(&clock.replace_all(&without_tokens(line), "\0"))
}

/// `old` and `new` are a line and the moment at which it was seen.
pub(super) fn is_noise((old, then): (&str, Timestamp), (new, now): (&str, Timestamp)) -> bool {
    let [clock, _, date_part, duration] = &*PATTERNS;
    let (old, new, elapsed) =
        (without_tokens(old), without_tokens(new), now.as_second() - then.as_second());
    if old == new {
        return true;
    }
    let is_stamp =
        STAMPS.split('|').any(|words| tabreel_locate::has_phrase(&new.to_lowercase(), words));
    // A meeting at 14:30 that moves to 15:00 is a change. A clock has moved on by just the time between the two sights.
    let has_ticked = |(was, is): (&Captures<'_>, &Captures<'_>)| {
        let slack = CLOCK_SLACK + if is.get(3).is_some() { 0 } else { 60 };
        // Without AM or PM, a clock may come round after twelve hours.
        let round = if is.get(4).is_some() { DAY } else { DAY / 2 };
        let (is_near, moved) = (
            |drift: i64| (drift + slack).rem_euclid(round) <= slack * 2,
            seconds(is) - seconds(was),
        );
        moved == 0
            || (is_near(moved - elapsed) || is_near(-moved - elapsed))
                && (moved.abs() != round || elapsed > slack)
    };
    let [was, is] = [&old, &new].map(|line| clock.captures_iter(line).collect::<Vec<_>>());
    if was.len() != is.len() || !is_stamp && !was.iter().zip(&is).all(has_ticked) {
        return false;
    }
    let [mut old, mut new] = [&old, &new].map(|line| clock.replace_all(line, "\0").into_owned());
    if is_stamp {
        [old, new] = [&old, &new].map(|line| duration.replace_all(line, "\0").into_owned());
    }
    let (old_day, new_day) = (day_in(&old, then), day_in(&new, now));
    if old_day.is_some() && new_day.is_some() && old_day != new_day {
        // Only the parts of the date may differ, and not an amount beside it.
        let others = |line: &str, day: Option<jiff::civil::Date>| {
            let is_of_day = |part: &str| {
                let number = part.trim_end_matches(char::is_alphabetic).parse::<i16>().ok();
                day.zip(number).is_none_or(|(day, it)| {
                    [day.day().into(), day.month().into(), day.year(), day.year() % 100]
                        .contains(&it)
                })
            };
            date_part
                .replace_all(line, |part: &Captures| {
                    if is_of_day(&part[0]) { String::new() } else { part[0].to_owned() }
                })
                .into_owned()
        };
        [old, new] = [others(&old, old_day), others(&new, new_day)];
    }
    is_only_older(&old, &new, elapsed)
}

/// The day on which a line was seen, in whichever time zone, if the line names it.
fn day_in(line: &str, seen: Timestamp) -> Option<jiff::civil::Date> {
    let numbers: Vec<i16> =
        line.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect();
    let lower = line.to_lowercase();
    let days = [0, -12, 14]
        .into_iter()
        .filter_map(|hours| Timestamp::from_second(seen.as_second() + hours * 3600).ok());
    days.map(|moment| moment.to_zoned_datetime(TimeZone::UTC).date()).find(|day| {
        let has_month = lower.contains(&day.strftime("%b").to_string().to_lowercase());
        let has_numbers = numbers.contains(&day.year()) && numbers.contains(&day.month().into());
        numbers.contains(&day.day().into()) && (has_month || has_numbers)
    })
}

fn seconds(time: &Captures<'_>) -> i64 {
    let part = |at| time.get(at).and_then(|part| part.as_str().parse::<i64>().ok()).unwrap_or(0);
    let hour = match time.get(4) {
        Some(half) => part(1) % 12 + if half.as_str().eq_ignore_ascii_case("p") { 12 } else { 0 },
        None => part(1),
    };
    hour * 3600 + part(2) * 60 + part(3)
}

/// Each address without the parts that a site makes afresh for each visit.
pub(super) fn without_tokens(line: &str) -> Cow<'_, str> {
    let [_, address, ..] = &*PATTERNS;
    let is_random = |text: &str| {
        let changes = text
            .as_bytes()
            .array_windows()
            .filter(|[a, b]| a.is_ascii_digit() != b.is_ascii_digit());
        text.len() >= 16
            && changes.count() >= 3
            && !text.contains(['.', '%'])
            && text.matches('-').count() <= 4
    };
    let is_token = |pair: &&str| {
        let (name, value) = pair.split_once('=').unwrap_or(("", pair));
        let (name, is_moment) =
            (name.to_lowercase(), value.len() >= 10 && value.parse::<f64>().is_ok());
        TOKEN_PARTS.split('|').any(|part| name.contains(part))
            || name
                .split(['_', '-', '.'])
                .any(|word| TOKEN_WORDS.split('|').any(|known| known == word))
            || matches!(name.as_str(), "" | "_" | "t" | "ts" | "cb" | "v" | "time")
                && (is_moment || value.len() >= 6 && name != "v")
            || is_random(value) && !name.ends_with("id")
    };
    address.replace_all(line, |found: &Captures| {
        let (path, query) = found[0].split_once('?').unwrap_or((&found[0], ""));
        let path = path.split(';').next().unwrap_or_default();
        let query: Vec<_> =
            query.split('&').filter(|pair| !pair.is_empty() && !is_token(pair)).collect();
        if query.is_empty() { path.to_owned() } else { format!("{path}?{}", query.join("&")) }
    })
}

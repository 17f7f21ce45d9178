//! Finding the relative times in a line of text.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;

use super::phrases::{PAST, PHRASES, Part};
use crate::words;

/// A longer number is a year, or a fact.
const MOST_DIGITS: usize = 3;
const MOST_FILLERS: usize = 4;
/// As in "1 day, 2 hours and 3 minutes".
const MOST_UNITS: usize = 3;
const DOTS: [char; 3] = ['·', '•', '⋅'];

#[derive(Clone, Copy)]
pub(super) struct Time {
    /// From the moment at which it was written: less than 0 in the past.
    pub seconds: i64,
    /// The length of its smallest unit.
    pub unit: i64,
    /// No word says that it is a time: "3m" may be a length.
    pub is_bare: bool,
}

struct Token {
    word: String,
    place: Range<usize>,
}

type Phrases = HashMap<String, Vec<(Vec<String>, Part)>>;

static BY_FIRST_WORD: LazyLock<Phrases> = LazyLock::new(|| {
    let mut all = Phrases::new();
    for (part, phrases) in PHRASES {
        for phrase in phrases.split('|') {
            let words: Vec<_> = tokens(phrase).into_iter().map(|token| token.word).collect();
            all.entry(words.first().cloned().unwrap_or_default()).or_default().push((words, *part));
        }
    }
    all
});

/// Each time with its place in the line, in order.
pub(super) fn find(line: &str) -> Vec<(Range<usize>, Time)> {
    let (tokens, mut found) = (tokens(line), Vec::new());
    let is_joined = |one: &Token, next: &Token| {
        let gap = line.get(one.place.end..next.place.start).unwrap_or_default();
        let is_slight = |c: char| c.is_whitespace() || ".,'’*_".contains(c) || is_mark(c);
        gap == "-" || gap.chars().all(is_slight)
    };
    for mut rest in tokens.chunk_by(is_joined) {
        while let Some((first, others)) = rest.split_first() {
            let before = line.get(..first.place.start).unwrap_or_default();
            // After a month, "3日前" is "before the 3rd".
            let time = worded(rest).or_else(|| bare(line, rest));
            let Some((time, after)) = time.filter(|_| !before.ends_with(['月', '월'])) else {
                rest = others;
                continue;
            };
            let last = rest.get(rest.len() - after.len() - 1).unwrap_or(first);
            // An abbreviation's full stop goes with it.
            let stop = line.get(last.place.end..).is_some_and(|after| after.starts_with('.'));
            found.push((first.place.start..last.place.end + usize::from(stop), time));
            rest = after;
        }
    }
    found
}

/// The time that `tokens` begin with, and the tokens after it.
fn worded(tokens: &[Token]) -> Option<(Time, &[Token])> {
    let directed = |time: Time, sign: i64| Time { seconds: time.seconds * sign, ..time };
    let led = parts(tokens).filter_map(|(part, rest)| match part {
        // The "in" of "signed in 3 minutes ago" is no part of the time.
        Part::Before(sign) => length(rest)
            .filter(|(_, rest)| {
                !parts(rest).any(|(it, _)| matches!(it, Part::After(other) if other != sign))
            })
            .map(|(time, rest)| (directed(time, sign), rest)),
        Part::Whole(sign, unit) => {
            Some((Time { seconds: sign * unit, unit, is_bare: false }, rest))
        }
        _ => None,
    });
    let followed = length(tokens).into_iter().flat_map(|(time, rest)| {
        parts(rest).filter_map(move |(part, rest)| match part {
            Part::After(sign) => Some((directed(time, sign), rest)),
            _ => None,
        })
    });
    led.chain(followed).min_by_key(|(_, rest)| rest.len())
}

/// A feed's "3h". It could be any measure, so it has to be a link or set off by a dot.
fn bare<'a>(line: &str, tokens: &'a [Token]) -> Option<(Time, &'a [Token])> {
    let ([number, unit], rest) = tokens.split_first_chunk()?;
    let (time, _) = amount(tokens.get(..2)?).filter(|(_, rest)| rest.is_empty())?;
    let (before, after) =
        (line.get(..number.place.start)?.trim_end(), line.get(unit.place.end..)?.trim_start());
    let is_set_off = before.ends_with(DOTS) && (after.is_empty() || after.starts_with(DOTS))
        || before.is_empty() && after.starts_with(DOTS)
        || before.ends_with('[') && after.starts_with("](");
    let is_short = number.place.end == unit.place.start && unit.word.len() <= 2;
    (is_set_off && is_short)
        .then_some((Time { seconds: time.seconds * PAST, is_bare: true, ..time }, rest))
}

fn length(tokens: &[Token]) -> Option<(Time, &[Token])> {
    let (mut time, mut rest) = amount(tokens)?;
    for _ in 1..MOST_UNITS {
        let is_counted = rest.iter().take(2).any(|token| token.word.starts_with(char::is_numeric));
        let more = amount(rest).filter(|(more, _)| is_counted && more.unit < time.unit);
        let Some((more, after)) = more else { break };
        (time, rest) = (Time { seconds: time.seconds + more.seconds, ..more }, after);
    }
    Some((time, rest))
}

/// So many of one unit. The longest reading wins, since "an" is an article and a French year.
fn amount(mut tokens: &[Token]) -> Option<(Time, &[Token])> {
    let (mut count, mut found) = (None, None);
    for _ in 0..=MOST_FILLERS {
        let mut next: Option<(Option<i64>, &[Token])> = None;
        let counted = count.unwrap_or(1);
        for (part, rest) in parts(tokens) {
            let is_longer = |other: &[Token]| rest.len() < other.len();
            match part {
                Part::Unit(unit) if found.is_none_or(|(_, other)| is_longer(other)) => {
                    found = Some((Time { seconds: counted * unit, unit, is_bare: false }, rest));
                }
                Part::Number(number) if count.is_none() => next = Some((Some(number), rest)),
                // In "seat 12, an hour ago" the number is not the time's.
                Part::Filler
                    if count.is_none() && next.is_none_or(|(_, other)| is_longer(other)) =>
                {
                    next = Some((count, rest));
                }
                _ => {}
            }
        }
        let Some(next) = next else { break };
        (count, tokens) = next;
    }
    found
}

/// Each phrase or number that `tokens` begin with, and the tokens after it.
fn parts(tokens: &[Token]) -> impl Iterator<Item = (Part, &[Token])> {
    let number = tokens.split_first().and_then(|(Token { word, .. }, rest)| {
        let is_number = word.chars().all(char::is_numeric) && word.chars().count() <= MOST_DIGITS;
        is_number.then(|| (Part::Number(word.parse().unwrap_or(1)), rest))
    });
    let phrases = tokens.first().and_then(|first| BY_FIRST_WORD.get(&first.word));
    let phrases = phrases.into_iter().flatten().filter_map(move |(words, part)| {
        let (start, rest) = tokens.split_at_checked(words.len())?;
        start.iter().map(|token| &token.word).eq(words).then_some((*part, rest))
    });
    number.into_iter().chain(phrases)
}

/// Folded words, with each number apart from any letters that touch it.
fn tokens(line: &str) -> Vec<Token> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    for run in line.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        words::each(line.get(start..start + run.len()).unwrap_or_default(), |word, place| {
            let place = start + place.start..start + place.end;
            tokens.push(Token { word: word.to_owned(), place });
            ControlFlow::Continue(())
        });
        start += run.len();
    }
    tokens
}

/// Right-to-left text has invisible marks around its numbers.
fn is_mark(c: char) -> bool {
    matches!(c, '\u{200e}' | '\u{200f}' | '\u{61c}')
}

//! What a request's address and history suggest about its purpose.

use std::collections::HashMap;

use url::Url;

use crate::messages::PendingRequest;

const TRACKERS: &str = "analytics telemetry googletagmanager doubleclick googlesyndication";
const TRANSPORTS: &str = "longpoll longpolling comet cometd sockjs signalr";
const CHORES: &str =
    "poll polling sse subscribe heartbeat keepalive ping beacon collect analytics telemetry";
const LISTENERS: &str =
    "poll polling events stream wait listen watch updates notifications live channel subscribe sse";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A tracker, or a transport that is held open.
    Background,
    /// Its name ends as a long poll's or a report's does, which a page about polls might too.
    Chore,
    Content,
}

/// The addresses that a page has asked for more than once.
#[derive(Default)]
pub struct Repeats(HashMap<String, Asked>);

struct Asked {
    started: f64,
    /// The greatest age at which it was seen pending.
    age: f64,
    has_ended: bool,
    is_repeated: bool,
}

impl Repeats {
    /// On a busy machine a sample can be late, so a later start alone does not show a new request.
    pub fn note(&mut self, now: f64, pending: &[PendingRequest]) {
        let mut ages = HashMap::<String, f64>::new();
        for request in pending {
            let age = ages.entry(without_nonce(&request.url)).or_default();
            *age = age.max(request.age);
        }
        for (address, asked) in &mut self.0 {
            let Some(age) = ages.remove(address) else {
                asked.has_ended = true;
                continue;
            };
            asked.is_repeated |=
                now - age - asked.started >= 100.0 && (asked.has_ended || age < asked.age / 2.0);
            asked.age = asked.age.max(age);
        }
        self.0.extend(ages.into_iter().map(|(address, age)| {
            (address, Asked { started: now - age, age, has_ended: false, is_repeated: false })
        }));
    }

    pub fn has(&self, request: &PendingRequest) -> bool {
        self.0.get(&without_nonce(&request.url)).is_some_and(|asked| asked.is_repeated)
    }
}

pub fn purpose(address: &str) -> Purpose {
    let Ok(url) = Url::parse(address) else { return Purpose::Content };
    let name = url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let name = name.split('.').next().unwrap_or_default();
    let last_word = name.rsplit(['-', '_']).next().unwrap_or_default();
    if has_word(url.path(), TRANSPORTS)
        || url.query().is_some_and(|query| query.contains("transport=polling"))
        || has_word(url.host_str().unwrap_or_default(), TRACKERS) && !is_data(&url)
    {
        Purpose::Background
    } else if has_word(last_word, CHORES) {
        Purpose::Chore
    } else {
        Purpose::Content
    }
}

/// Whether a request that goes unanswered may be meant to.
pub fn may_be_held_open(address: &str) -> bool {
    Url::parse(address).is_ok_and(|url| has_word(url.path(), LISTENERS))
}

/// Going by the last two labels of each host.
pub fn is_same_site(a: &str, b: &str) -> bool {
    let site = |address| {
        let url = Url::parse(address).ok()?;
        Some(url.host_str()?.rsplit('.').take(2).collect::<Vec<_>>().join("."))
    };
    site(a) == site(b)
}

/// Without the timestamps and random numbers that make each repeat of a request look new.
pub fn without_nonce(url: &str) -> String {
    let parts = url.split_inclusive(|letter: char| !letter.is_ascii_digit());
    parts.filter(|part| part.len() < 10).collect()
}

/// A dashboard's own host may be named as a tracker's is.
fn is_data(url: &Url) -> bool {
    has_word(url.path(), "api graphql")
}

fn has_word(text: &str, known: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| known.split(' ').any(|known| word.eq_ignore_ascii_case(known)))
}

//! A tab's console and requests, kept from its events. The monitor has one, and the host one for each tab.

mod console;
mod network;

use std::collections::VecDeque;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::inspector::{LONGEST_ENTRY, Log, LoggedRequest, MOST_ENTRIES};

pub struct EventLog {
    since: f64,
    console: console::Console,
    network: network::Network,
}

impl Default for EventLog {
    fn default() -> Self {
        Self { since: now(), console: Default::default(), network: Default::default() }
    }
}

impl EventLog {
    /// `params` is the event's JSON.
    pub fn note(&mut self, session: &str, method: &str, params: &str) {
        match method.split_once('.') {
            Some(("Network", event)) => self.network.note(event, params),
            Some(("Runtime" | "Log", event)) => self.console.note(session, event, params),
            _ => None,
        };
    }

    pub fn to_log(&self) -> Log {
        Log {
            console: self.console.messages.iter().cloned().collect(),
            requests: self.requests_after(0),
            dropped: self.console.dropped + self.network.dropped,
            since: self.since,
            is_from_start: false,
        }
    }

    pub(super) fn requests_so_far(&self) -> u64 {
        self.network.count
    }

    pub(super) fn requests_after(&self, count: u64) -> Vec<LoggedRequest> {
        let later = self.network.entries.iter().filter(|entry| entry.number > count);
        later.map(|entry| entry.request.clone()).collect()
    }
}

/// When the list is full its oldest entry goes, but failures are spared while they are fewer than half.
fn push<T>(list: &mut VecDeque<T>, entry: T, is_failure: impl Fn(&T) -> bool, dropped: &mut u64) {
    if list.len() >= MOST_ENTRIES {
        let oldest = list.iter().take(MOST_ENTRIES / 2).position(|entry| !is_failure(entry));
        list.remove(oldest.unwrap_or(0));
        *dropped += 1;
    }
    list.push_back(entry);
}

fn cut(text: &str) -> String {
    text.chars().take(LONGEST_ENTRY).collect()
}

/// The browser asks for it by itself, and most sites that lack one are well.
fn is_favicon(url: &str) -> bool {
    url.ends_with("/favicon.ico")
}

fn origin_of(address: &str) -> Option<String> {
    let origin = url::Url::parse(address).ok()?.origin();
    origin.is_tuple().then(|| origin.ascii_serialization())
}

fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64() * 1e3
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn say(log: &mut EventLog, session: &str, kind: &str, text: &str, time: usize) {
        let args = json!([{ "type": "string", "value": text }]);
        let said =
            json!({ "type": kind, "args": args, "executionContextId": 1, "timestamp": time });
        log.note(session, "Runtime.consoleAPICalled", &said.to_string());
    }

    fn announce(log: &mut EventLog, session: &str) {
        let context =
            json!({ "id": 1, "uniqueId": "u", "origin": "", "auxData": { "isDefault": true } });
        let created = json!({ "context": context }).to_string();
        log.note(session, "Runtime.executionContextCreated", &created);
    }

    #[test]
    fn a_flood_is_bounded_and_does_not_push_out_an_error() {
        let mut log = EventLog::default();
        say(&mut log, "", "error", "first", 1);
        (0..MOST_ENTRIES + 9).for_each(|at| say(&mut log, "", "log", &"x".repeat(2500), at + 2));
        let Log { console, dropped, .. } = log.to_log();
        assert_eq!((console.len(), dropped, &*console[0].text), (MOST_ENTRIES, 10, "first"));
        assert_eq!(console[1].text.len(), LONGEST_ENTRY);
    }

    #[test]
    fn what_a_page_repeats_to_a_new_session_is_kept_once() {
        let mut log = EventLog::default();
        for (session, times) in [("a", &[1, 1][..]), ("b", &[1, 1, 2])] {
            announce(&mut log, session);
            times.iter().for_each(|time| say(&mut log, session, "log", "tick", *time));
        }
        assert_eq!(log.to_log().console.len(), 3);
    }
}

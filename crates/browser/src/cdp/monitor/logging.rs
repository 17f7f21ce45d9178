//! Feeding a tab's log. Requests are always heard. The console costs a page time, so a read does without it.

use serde_json::json;

use super::Monitor;
use crate::cdp::connection::{Event, Session};
use crate::lock;

/// The page keeps each object that it has logged alive for us, until we let go.
const RELEASE_EVERY: u64 = 200;

impl Monitor {
    /// The page first repeats what its present documents have said so far.
    pub fn hear_console(&self) {
        if !std::mem::replace(&mut lock(&self.state).hears_console, true) {
            self.sessions().iter().for_each(|session| self.subscribe_to_console(session));
        }
    }

    pub(super) fn subscribe_to_console(&self, session: &Session) {
        if lock(&self.state).hears_console {
            session.send("Runtime.enable", json!({}));
            session.send("Log.enable", json!({}));
        }
    }

    pub(super) fn log(&self, session: &Session, event: &Event) {
        let state = &mut *lock(&self.state);
        state.log.note(&event.session, &event.method, event.json());
        if event.method == "Runtime.consoleAPICalled" {
            state.console_calls += 1;
            if state.console_calls.is_multiple_of(RELEASE_EVERY) {
                session.send("Runtime.releaseObjectGroup", json!({ "objectGroup": "console" }));
            }
        }
    }
}

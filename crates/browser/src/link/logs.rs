//! The logs that the host keeps. A connection lasts for one operation, and a tab's log has to outlast it.

use std::collections::VecDeque;

use crate::cdp::EventLog;
use crate::inspector::Log;

const MOST_TABS: usize = 30;

/// The tab that was heard from last is at the back.
#[derive(Default)]
pub struct TabLogs(VecDeque<(u32, EventLog)>);

impl TabLogs {
    /// `params` is the JSON of one of the debugger's events.
    pub fn note(&mut self, tab: u32, session: &str, method: &str, params: &str) {
        let known = self.0.iter().rposition(|(number, _)| *number == tab);
        let mut entry =
            known.and_then(|at| self.0.remove(at)).unwrap_or((tab, EventLog::default()));
        entry.1.note(session, method, params);
        if self.0.len() == MOST_TABS {
            self.0.pop_front();
        }
        self.0.push_back(entry);
    }

    pub fn forget(&mut self, tab: u32) {
        self.0.retain(|(number, _)| *number != tab);
    }

    pub fn of(&self, tab: u32) -> Log {
        let known = self.0.iter().find(|(number, _)| *number == tab);
        known.map(|(_, log)| log.to_log()).unwrap_or_default()
    }
}

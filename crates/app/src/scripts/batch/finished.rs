//! A row that has ended, as the journal and the results hold it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::plan::{Plan, Row};
use crate::scripts::report::{Case, Ending};

/// No secret is in any of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finished {
    pub row: u64,
    pub inputs: Map<String, Value>,
    pub status: Ending,
    pub outputs: Map<String, Value>,
    pub error: Option<String>,
    /// A line for each step that was healed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub healed: Vec<String>,
    /// Where the run ended, and what that page said.
    #[serde(default)]
    pub url: Option<String>,
    #[serde(default)]
    pub messages: Vec<String>,
    pub ms: u64,
    pub screenshots: Vec<String>,
}

impl Finished {
    pub(super) fn unrun(row: &Row, plan: &Plan, status: Ending, why: &str) -> Self {
        let (inputs, error) = (plan.shown(row), Some(why.to_owned()));
        Self {
            row: row.line,
            inputs,
            status,
            outputs: Map::new(),
            error,
            healed: Vec::new(),
            url: None,
            messages: Vec::new(),
            ms: 0,
            screenshots: Vec::new(),
        }
    }

    /// For a report, which must not pass while rows are left.
    pub(super) fn unstarted(row: u64) -> Self {
        let (inputs, outputs, healed, url, messages, ms, screenshots) = Default::default();
        let error = Some("the batch ended before this row began".to_owned());
        Self {
            row,
            inputs,
            status: Ending::Interrupted,
            outputs,
            error,
            healed,
            url,
            messages,
            ms,
            screenshots,
        }
    }

    pub(super) fn into_case(self) -> Case {
        let Self { row, inputs, status, outputs, error, healed, url, messages, ms, screenshots } =
            self;
        Case {
            name: format!("row {row}"),
            status,
            inputs,
            outputs,
            error,
            healed,
            url,
            messages,
            ms,
            screenshots,
        }
    }
}

//! What a job is made of. These types are its stored form.

use std::path::PathBuf;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use url::Url;

use super::Timing;
use crate::{Error, ErrorKind, GemId, Price, Via, Warning};

pub(super) const FORMAT: u32 = 1;
const MOST_EVENTS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Watch,
    Schedule,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub format: u32,
    pub name: String,
    #[serde(flatten)]
    pub timing: Timing,
    #[serde(flatten)]
    pub task: Task,
    #[serde(flatten)]
    pub place: Place,
    pub due: Timestamp,
    pub last: Option<Event>,
    /// The latest comes last. A check that found nothing new is not among them.
    pub events: Vec<Event>,
    /// Those that the webhook has not taken yet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub untold: Vec<Event>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Task {
    Watch(Watch),
    #[serde(rename = "schedule")]
    Run(Schedule),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Watch {
    pub url: Url,
    /// CSS for the part that is watched.
    pub selector: Option<String>,
    pub start: Option<String>,
    pub end: Option<String>,
    /// Its list is watched, row by row.
    pub records: bool,
    pub list: Option<String>,
    pub pages: Option<usize>,
    /// Only its product is watched, and the user is told when the price comes under this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub below: Option<Price>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Schedule {
    pub script: PathBuf,
    pub inputs: Map<String, Value>,
    /// With these, each run is a batch.
    pub rows: Option<PathBuf>,
    /// Where a run writes its list.
    pub out: Option<PathBuf>,
}

/// In which browser.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Place {
    pub via: Option<Via>,
    pub profile: Option<String>,
    pub cdp: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    pub outcome: Outcome,
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub message: String,
    /// A line for each change: `+` was added, `-` was removed, and `~` has `[-old-]{+new+}` words.
    pub diff: String,
    /// The price has come under the watch's limit with this check.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reached: bool,
    /// The kind of failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The gem that has the page's versions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gem: Option<GemId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    First,
    Same,
    Changed,
    Passed,
    Failed,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Watch => "watch",
            Self::Schedule => "schedule",
        }
    }
}

impl Outcome {
    pub fn word(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Same => "same",
            Self::Changed => "changed",
            Self::Passed => "passed",
            Self::Failed => "failed",
        }
    }
}

impl Task {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Watch(_) => Kind::Watch,
            Self::Run(_) => Kind::Schedule,
        }
    }
}

impl Job {
    pub(super) fn new(
        name: String,
        timing: Timing,
        task: Task,
        place: Place,
        due: Timestamp,
    ) -> Self {
        let (last, events, untold) = Default::default();
        Self { format: FORMAT, name, timing, task, place, due, last, events, untold }
    }

    /// Returns whether the user is to be told. A failure that goes on is told only when it begins.
    pub(super) fn record(&mut self, event: &Event) -> bool {
        let goes_on = |last: &Event| last.outcome == Outcome::Failed && last.error == event.error;
        let is_repeat = event.outcome == Outcome::Failed && self.last.as_ref().is_some_and(goes_on);
        if event.outcome != Outcome::Same && !(is_repeat && self.task.kind() == Kind::Watch) {
            self.events.push(event.clone());
            self.events.drain(..self.events.len().saturating_sub(MOST_EVENTS));
        }
        self.last = Some(event.clone());
        match (event.outcome, &self.task) {
            (Outcome::Failed, _) => !is_repeat,
            (_, Task::Watch(Watch { below: Some(_), .. })) => event.reached,
            (outcome, _) => outcome == Outcome::Changed,
        }
    }
}

impl Event {
    pub(super) fn new(outcome: Outcome, message: impl Into<String>) -> Self {
        let (diff, error, hint, gem, version, run_id, files, warnings) = Default::default();
        Self {
            outcome,
            at: Timestamp::now(),
            message: message.into(),
            diff,
            reached: false,
            error,
            hint,
            gem,
            version,
            run_id,
            files,
            warnings,
        }
    }
}

impl From<Error> for Event {
    fn from(error: Error) -> Self {
        let mut letters = error.message.trim_end_matches('.').chars();
        let first =
            letters.next().map(|first| first.to_uppercase().to_string()).unwrap_or_default();
        let message = format!("{first}{}.", letters.as_str());
        Self {
            error: Some(error.kind),
            hint: Some(error.hint),
            ..Self::new(Outcome::Failed, message)
        }
    }
}

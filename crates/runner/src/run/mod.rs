//! Running a script.

mod answers;
mod collecting;
mod ending;
mod expectation;
mod extraction;
mod filling;
mod flow;
mod gathering;
mod learning;
mod pause;
mod steps;
mod storing;
mod tabs;
mod vision;
mod watching;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_browser::act::Upload;
use tabreel_browser::wait::PROMPTLY;
use tabreel_browser::{Browser, Guard, Tab};
use tabreel_error::ErrorKind;
use tabreel_extract::Warning;
use tabreel_script::{Lock, Path, Script, Variables};
use tokio::time::Instant;

use crate::diagnosis::{self, Case, Diagnosis};
use crate::finder::Item;
use crate::{Error, Secrets};

/// A page that has failed may have hung, and its diagnosis matters more than its picture.
const PICTURE_WITHIN: Duration = Duration::from_secs(10);

/// Everything beyond the browser that a run needs.
#[async_trait]
pub trait Environment: Send + Sync {
    /// A step has begun, or has ended.
    fn report(&self, step: &StepResult);

    fn read_file(&self, name: &str) -> Result<Upload, Error>;

    /// Saves to `path`, or else under `name` in the usual place. Returns where.
    fn write_file(&self, path: Option<&str>, name: &str, content: &[u8]) -> Result<String, Error>;

    /// Saves the downloads that have ended, and that no step has taken.
    fn keep_downloads(&self) -> Result<(), Error>;

    /// Saves one that has ended since then, and returns where. `name` is what the page has called it.
    fn take_download(
        &self,
        path: Option<&str>,
        name: Option<&str>,
    ) -> Result<Option<String>, Error>;

    async fn ask_model(&self, question: Question) -> Result<String, Error>;

    /// Returns when the person says to go on, which may be never.
    async fn await_person(&self, message: &str);
}

pub struct Question {
    pub prompt: String,
    /// From the page, and so untrusted.
    pub material: String,
    pub png: Option<Vec<u8>>,
    pub schema: Option<Value>,
}

pub struct Job<'a> {
    pub script: &'a Script,
    /// The script as it is written, from which fixes are made.
    pub data: &'a Value,
    pub lock: &'a Lock,
    pub variables: Variables,
    pub secrets: Secrets,
    pub heal: bool,
    pub time_limit: Duration,
    /// Begin at this step, on the page that the tab shows.
    pub from: Option<Path>,
    /// End before this step.
    pub to: Option<Path>,
    pub environment: &'a dyn Environment,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StepResult {
    pub path: Path,
    pub action: String,
    /// Such as `click: Sign in`.
    pub title: String,
    pub status: Status,
    pub ms: u64,
    /// Its locators failed, and another element was taken for the one that was meant.
    pub healed: bool,
    /// What that element is called.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub healed_to: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Running,
    Passed,
    Failed,
}

/// No secret is in any of it.
pub struct Outcome {
    pub outputs: Map<String, Value>,
    pub steps: Vec<StepResult>,
    pub failure: Option<Diagnosis>,
    /// A picture of the failure.
    pub png: Option<Vec<u8>>,
    /// With the fingerprints and proposals that the run has added.
    pub lock: Lock,
    /// Why input was made by script, if it was.
    pub scripted: Option<String>,
    /// What the steps that read could not gather.
    pub warnings: Vec<Warning>,
    /// Where it ended, if that page could be looked at.
    pub url: Option<String>,
    /// What that page said.
    pub messages: Vec<String>,
    /// Each element whose click did nothing at all.
    pub idle_clicks: Vec<String>,
}

struct Run<'a> {
    job: Job<'a>,
    tabs: tabs::Tabs,
    lock: Lock,
    outputs: Map<String, Value>,
    steps: Vec<StepResult>,
    /// The element of each `for_each` that is under way.
    items: Vec<(String, Item)>,
    loops: usize,
    jumps: HashMap<Path, usize>,
    begun: HashSet<Path>,
    /// The step that last stored each output.
    stored_by: HashMap<String, Path>,
    /// The outputs that hold the lists of several rounds, while their variables hold the latest.
    joined: HashSet<String>,
    /// Nothing has been done to the page since it was last seen to be at rest.
    is_settled: bool,
    /// The innermost step that has begun.
    at: Option<Path>,
    warnings: Vec<Warning>,
    watch: watching::Watch,
    idle_clicks: Vec<String>,
    unconfirmed: Option<crate::execute::Unconfirmed>,
}

pub async fn run(
    browser: Arc<dyn Browser>,
    guard: Arc<dyn Guard>,
    tab: Box<dyn Tab>,
    job: Job<'_>,
) -> Outcome {
    let (started, limit) = (Instant::now(), job.time_limit);
    let (outputs, steps, items, jumps) = Default::default();
    let (tabs, lock) = (tabs::Tabs::new(browser, guard, tab), job.lock.clone());
    let mut run = Run {
        job,
        tabs,
        lock,
        outputs,
        steps,
        items,
        loops: 0,
        jumps,
        begun: HashSet::new(),
        stored_by: HashMap::new(),
        joined: HashSet::new(),
        is_settled: false,
        at: None,
        warnings: Vec::new(),
        watch: watching::Watch::default(),
        idle_clicks: Vec::new(),
        unconfirmed: None,
    };
    let ended = tokio::time::timeout_at(started + limit, run.whole()).await.unwrap_or_else(|_| {
        let message = format!("the run was still at this step after {} s", limit.as_secs_f64());
        Err(Error::new(ErrorKind::Timeout, message, "Give the run a longer timeout."))
    });
    let (ended, url, messages) = run.conclude(ended).await;
    run.steps
        .iter_mut()
        .filter(|step| step.status == Status::Running)
        .for_each(|step| step.status = Status::Failed);
    let (png, failure) = match ended {
        Ok(()) => (None, None),
        Err(error) => (run.picture().await, Some(run.diagnose(&error).await)),
    };
    // Its popups may outlive the run, and have to know its secrets.
    let _ = tokio::time::timeout(PROMPTLY, run.tab().opened()).await;
    let Run { outputs, steps, lock, tabs, warnings, idle_clicks, .. } = run;
    Outcome {
        outputs,
        steps,
        failure,
        png,
        lock,
        scripted: tabs.scripted,
        warnings,
        idle_clicks,
        url,
        messages,
    }
}

impl Run<'_> {
    fn tab(&self) -> &dyn Tab {
        self.tabs.current()
    }

    async fn picture(&self) -> Option<Vec<u8>> {
        let taking = tabreel_browser::act::screenshot(self.tab(), None);
        tokio::time::timeout(PICTURE_WITHIN, taking).await.ok()?.ok()
    }

    async fn diagnose(&mut self, error: &Error) -> Diagnosis {
        let Job { script, data, lock, variables, .. } = &self.job;
        let step = self.at.as_ref().and_then(|path| script.step(path));
        let case = Case {
            step,
            script,
            data,
            lock,
            variables,
            items: &self.items,
            error: Some(error.clone()),
            is_fresh: true,
        };
        let mut diagnosis = diagnosis::diagnose(self.tab(), case).await;
        if let Some(step) =
            step.filter(|step| diagnosis.offer.is_some() || self.lock.has_offer(step))
        {
            self.propose(step, diagnosis.offer.take());
        }
        diagnosis
    }
}

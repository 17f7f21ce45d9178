//! Who runs an operation, and how far it has come.

use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use tabreel_browser::{CdpBrowser, Refusal};
use tabreel_runner::run::StepResult;
use tokio::time::{Duration, Instant, timeout_at};
use url::Url;

use crate::{App, Error, ErrorKind};

const DEFAULT_SECONDS: f64 = 30.0;
const MOST_SECONDS: f64 = 3600.0;

/// Dropping an operation's future cancels it.
#[derive(Clone)]
pub struct Context {
    pub app: Arc<App>,
    pub caller: Caller,
    pub(crate) gate: Option<Arc<dyn Gate>>,
    /// The browser of a named profile, in which addresses are then opened.
    pub(crate) profile: Option<Arc<CdpBrowser>>,
    /// A tab that the caller is recording. It is read as it stands, since the recording has the use of it.
    pub recorded_tab: Option<String>,
    on_progress: Arc<dyn Fn(&Progress) + Send + Sync>,
    tracker: Arc<Mutex<ProgressTracker>>,
}

/// What an operation adds to the site policy for its own tabs.
#[async_trait]
pub trait Gate: Send + Sync {
    /// Before each request for a tab's own document, redirects included.
    async fn may_open(&self, url: &Url) -> Result<(), Refusal>;

    fn may_act(&self) -> Result<(), Refusal> {
        Ok(())
    }
}

#[derive(Default)]
struct ProgressTracker {
    progress: Option<Progress>,
    queued_since: Option<Instant>,
    /// How long the last wait for a tab took.
    queued_for: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    Terminal,
    /// The extension's popup and options page.
    Popup,
    Studio,
    /// A watch or a schedule, with nobody at hand.
    Timer,
    Mcp,
    /// The HTTP API, and `tabreel call`.
    Http,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    Connecting,
    Queued,
    Loading,
    Settling,
    Gathering,
    Extracting,
    Asking,
    /// A phase that has no name of its own.
    Note(String),
    /// A script's step has begun or ended.
    Step(StepResult),
    /// The next piece of a model's answer.
    Text(String),
}

#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub at: Instant,
    seconds: f64,
}

impl Caller {
    /// It may be acting on what a hostile page told it.
    pub fn is_agent(self) -> bool {
        matches!(self, Self::Mcp | Self::Http)
    }
}

impl Progress {
    pub fn message(&self) -> &str {
        match self {
            Self::Connecting => "Connecting to the browser...",
            Self::Queued => "Waiting for the tab...",
            Self::Loading => "Loading the page...",
            Self::Settling => "Waiting for page to stabilize...",
            Self::Gathering => "Triggering lazy-loading...",
            Self::Extracting => "Extracting content...",
            Self::Asking => "Processing with AI...",
            Self::Step(step) => &step.title,
            Self::Note(text) | Self::Text(text) => text,
        }
    }

    /// A stable word for programs.
    pub fn phase(&self) -> &'static str {
        match self {
            Self::Connecting => "connect",
            Self::Queued => "queue",
            Self::Loading => "load",
            Self::Settling => "settle",
            Self::Gathering => "gather",
            Self::Extracting => "extract",
            Self::Asking => "ask",
            Self::Note(_) => "note",
            Self::Step(_) => "step",
            Self::Text(_) => "text",
        }
    }

    fn awaited(&self) -> &'static str {
        match self {
            Self::Connecting => "the browser to start or answer",
            Self::Queued => "the tab, which is busy",
            Self::Loading => "the site to answer",
            Self::Settling | Self::Gathering => "the page, which has stopped responding",
            Self::Extracting => "the content to be extracted",
            Self::Asking | Self::Text(_) => "the model",
            Self::Note(_) | Self::Step(_) => "the operation to end",
        }
    }
}

impl Deadline {
    pub fn after(seconds: Option<f64>) -> Result<Self, Error> {
        let seconds = seconds.unwrap_or(DEFAULT_SECONDS);
        if !(seconds > 0.0 && seconds <= MOST_SECONDS) {
            let hint = format!("Give more than 0 and at most {MOST_SECONDS} seconds.");
            return Err(Error::usage(format!("a timeout of {seconds} s is out of range"), hint));
        }
        Ok(Self { at: Instant::now() + Duration::from_secs_f64(seconds), seconds })
    }

    pub fn length(self) -> Duration {
        Duration::from_secs_f64(self.seconds)
    }

    pub fn extended(self, by: Duration) -> Self {
        Self { at: self.at + by, seconds: self.seconds + by.as_secs_f64() }
    }
}

impl ProgressTracker {
    fn enter(&mut self, progress: Progress, now: Instant) {
        if let Some(since) = self.queued_since {
            self.queued_for = now - since;
        }
        self.queued_since = (progress == Progress::Queued).then_some(now);
        self.progress = Some(progress);
    }

    /// The phase in which time ran out is not to blame if the queue had left it little.
    fn awaited(&self, deadline: Deadline) -> &'static str {
        if self.queued_for.as_secs_f64() > deadline.seconds / 2.0 {
            return Progress::Queued.awaited();
        }
        self.progress.as_ref().unwrap_or(&Progress::Connecting).awaited()
    }
}

impl Context {
    pub fn new(
        app: Arc<App>,
        caller: Caller,
        on_progress: impl Fn(&Progress) + Send + Sync + 'static,
    ) -> Self {
        let (on_progress, tracker) = (Arc::new(on_progress), Arc::default());
        Self { app, caller, recorded_tab: None, gate: None, profile: None, on_progress, tracker }
    }

    pub(crate) fn behind(&self, gate: Arc<dyn Gate>) -> Self {
        Self { gate: Some(gate), ..self.branch() }
    }

    /// For a part of an operation whose own phases would only flicker.
    pub(crate) fn quietly(&self) -> Self {
        Self { on_progress: Arc::new(|_| {}), ..self.branch() }
    }

    /// For one of several things done at once, each with a phase of its own.
    pub fn branch(&self) -> Self {
        Self { tracker: Arc::default(), ..self.clone() }
    }

    pub fn report(&self, progress: Progress) {
        let mut tracker = self.tracker.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!(progress, Progress::Text(_)) || tracker.progress.as_ref() != Some(&progress) {
            (self.on_progress)(&progress);
        }
        tracker.enter(progress, Instant::now());
    }

    /// Gives up on `work` at the deadline, and says what it was waiting for.
    pub async fn within<T>(
        &self,
        deadline: Deadline,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        timeout_at(deadline.at, work).await.unwrap_or_else(|_| {
            let tracker = self.tracker.lock().unwrap_or_else(PoisonError::into_inner);
            let awaited = tracker.awaited(deadline);
            let message = format!("gave up after {} s, waiting for {awaited}", deadline.seconds);
            Err(Error::new(
                ErrorKind::Timeout,
                message,
                "Check that the page opens in a browser, or give a longer timeout.",
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_out_blames_the_queue_that_used_up_the_time() {
        for (seconds, blamed) in [(1, Progress::Extracting), (29, Progress::Queued)] {
            let (mut tracker, now) = (ProgressTracker::default(), Instant::now());
            tracker.enter(Progress::Queued, now);
            tracker.enter(Progress::Extracting, now + Duration::from_secs(seconds));
            assert_eq!(tracker.awaited(Deadline { at: now, seconds: 30.0 }), blamed.awaited());
        }
    }
}

//! A script that has passed its checks. Any text in it may hold `{{variables}}`.

mod input;
mod read;
mod variables;

use std::time::Duration;

use serde_json::Value;
use tabreel_locate::{Locator, Purpose};

use crate::value::{items, text};
use crate::{Action, Path};
pub use input::{Input, InputKind};
pub use read::locator;

#[derive(Clone, Debug)]
pub struct Script {
    pub name: String,
    pub description: String,
    pub start_url: String,
    /// Those that are declared, and then those that are only used.
    pub inputs: Vec<Input>,
    pub profile: Option<String>,
    pub persist_cookies: bool,
    pub time_limit: Option<Duration>,
    pub max_jumps: usize,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub path: Path,
    /// The action's key.
    pub verb: &'static str,
    /// Such as `click: Sign in`.
    pub title: String,
    pub kind: StepKind,
    pub escalation: Escalation,
}

#[derive(Clone, Copy, Debug)]
pub struct Escalation {
    pub timeout: Duration,
    pub enable_vision: bool,
    pub vision_confidence: f64,
    pub max_attempts: usize,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Act {
        action: Action,
        target: Option<Target>,
    },
    Download {
        target: Target,
        path: Option<String>,
        store_as: Option<String>,
    },
    SwitchTab(String),
    Wait(Wait),
    Assert(Condition),
    Pause {
        message: String,
        until: Option<Condition>,
    },
    Screenshot {
        name: String,
        path: Option<String>,
        store_as: Option<String>,
    },
    Extract {
        target: Option<Target>,
        method: Method,
        all: bool,
        store_as: Option<String>,
    },
    Sequence {
        name: String,
        steps: Vec<Step>,
    },
    Goto(String),
    /// An `if` or a `switch`.
    Choose {
        cases: Vec<(Condition, Vec<Step>)>,
        otherwise: Vec<Step>,
    },
    ForEach {
        over: Over,
        name: String,
        steps: Vec<Step>,
    },
    Try {
        steps: Vec<Step>,
        catch: Vec<Step>,
    },
}

#[derive(Clone, Debug)]
pub enum Wait {
    /// For the document, or if `idle` also for what it goes on to fetch.
    Page {
        idle: bool,
    },
    /// In milliseconds, once filled in.
    Time(String),
    Until(Condition),
    Element(Target),
}

#[derive(Clone, Debug)]
pub enum Method {
    Text,
    Attribute(String),
    Table,
    Records(Records),
    Markdown,
    Model { prompt: String, schema: Option<Value>, vision: bool },
}

/// A list, over its pages.
#[derive(Clone, Debug)]
pub struct Records {
    /// As `tabreel records` names it.
    pub list: Option<String>,
    pub pages: Option<usize>,
    /// Those to keep, each with its new name. Empty for all.
    pub columns: Vec<(String, String)>,
    pub path: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Over {
    /// A list, or a variable that holds one.
    Values(Value),
    Elements(Target),
}

/// The element that a step is about.
#[derive(Clone, Debug, Default)]
pub struct Target {
    pub description: String,
    pub locators: Vec<Locator>,
    /// Alternatives. Empty for the whole document.
    pub within: Vec<Place>,
    /// Alternatives. Empty for the tab's own document.
    pub frame: Vec<Place>,
    /// Names its entry in the lock file. It changes when the step comes to mean another element.
    pub key: String,
}

#[derive(Clone, Debug)]
pub enum Place {
    Text(String),
    Locator(Locator),
}

#[derive(Clone, Debug)]
pub enum Condition {
    Visible(Locator),
    Exists(Locator),
    UrlContains(String),
    UrlMatches(String),
    TextContains { within: Option<Locator>, text: String },
    JavaScript(String),
    Any(Vec<Condition>),
    All(Vec<Condition>),
    Not(Box<Condition>),
}

impl Script {
    /// Every step, nested ones too, in the order written.
    pub fn all_steps(&self) -> Vec<&Step> {
        let (mut all, mut waiting) = (Vec::new(), self.steps.iter().rev().collect::<Vec<_>>());
        while let Some(step) = waiting.pop() {
            all.push(step);
            waiting.extend(step.branches().into_iter().flatten().rev());
        }
        all
    }

    pub fn step(&self, path: &Path) -> Option<&Step> {
        self.all_steps().into_iter().find(|step| step.path == *path)
    }

    pub fn sequence(&self, wanted: &str) -> Option<&Step> {
        let mut steps = self.all_steps().into_iter();
        steps.find(|step| matches!(&step.kind, StepKind::Sequence { name, .. } if name == wanted))
    }
}

impl Step {
    /// The lists of steps inside it.
    pub fn branches(&self) -> Vec<&[Step]> {
        match &self.kind {
            StepKind::Sequence { steps, .. } | StepKind::ForEach { steps, .. } => vec![steps],
            StepKind::Try { steps, catch } => vec![steps, catch],
            StepKind::Choose { cases, otherwise } => {
                cases.iter().map(|(_, steps)| steps).chain([otherwise]).map(Vec::as_slice).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn target(&self) -> Option<(&Target, Purpose)> {
        Some(match &self.kind {
            StepKind::Act { action, target } => (target.as_ref()?, action.purpose()?),
            StepKind::Download { target, .. } => (target, Purpose::Click),
            StepKind::Extract { target: Some(target), .. }
            | StepKind::Wait(Wait::Element(target))
            | StepKind::ForEach { over: Over::Elements(target), .. } => (target, Purpose::Read),
            _ => return None,
        })
    }

    /// Where a drag ends, in the frame in which it begins.
    pub fn destination(&self) -> Option<Target> {
        let StepKind::Act { action: Action::Drag(drag), target } = &self.kind else { return None };
        let locators: Vec<_> = items(&drag.to).iter().filter_map(locator).collect();
        (!drag.to.is_null()).then(|| Target {
            description: locators.first().map_or_else(
                || text(&drag.to),
                |first| first.named.clone().unwrap_or_else(|| first.value.clone()),
            ),
            locators,
            within: drag.to_within.iter().cloned().map(Place::Text).collect(),
            frame: target.iter().flat_map(|target| target.frame.clone()).collect(),
            key: String::new(),
        })
    }

    /// Its own plain conditions, out of any `any`, `all` and `not`.
    pub fn conditions(&self) -> Vec<&Condition> {
        match &self.kind {
            StepKind::Assert(condition)
            | StepKind::Wait(Wait::Until(condition))
            | StepKind::Pause { until: Some(condition), .. } => condition.leaves(),
            StepKind::Choose { cases, .. } => {
                cases.iter().flat_map(|(condition, _)| condition.leaves()).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn store_as(&self) -> Option<&str> {
        match &self.kind {
            StepKind::Download { store_as, .. }
            | StepKind::Screenshot { store_as, .. }
            | StepKind::Extract { store_as, .. } => store_as.as_deref(),
            _ => None,
        }
    }
}

impl Condition {
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Any(parts) | Self::All(parts) => parts.iter().flat_map(Self::leaves).collect(),
            Self::Not(inner) => inner.leaves(),
            leaf => vec![leaf],
        }
    }
}

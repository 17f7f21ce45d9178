//! Why a step cannot be done, as the page shows it.

mod element;
mod fixes;
mod log;
mod page;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tabreel_browser::Tab;
use tabreel_browser::act::{Controller, FrameSnapshot, look};
use tabreel_browser::wait::Poll;
use tabreel_error::ErrorKind;
use tabreel_script::{Change, Lock, Path, Pointer, Quoting, Script, Step, Variables};
use tokio::time::timeout;

use crate::Error;
use crate::attempt::Finder;
use crate::finder::{Item, StepFinder};
use fixes::FixBuilder;
pub use fixes::{Fix, ScriptEdit};

/// After a run has given up on an element, it is watched for this much longer, to tell late from gone.
const WATCH_FOR: Duration = Duration::from_secs(2);
const LONGEST: Duration = Duration::from_secs(15);

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Diagnosis {
    /// The kind of error, such as `element_not_found`, `ambiguous` or `covered`.
    pub error_type: ErrorKind,
    pub message: String,
    pub cause: Cause,
    /// What was found on the page.
    pub possible_causes: Vec<String>,
    /// Best first.
    pub suggested_fixes: Vec<Fix>,
    pub page_state_hint: String,
    /// Null if the run failed at `start_url`.
    pub step_index: Option<usize>,
    pub path: Option<Path>,
    pub url: Option<String>,
    /// A file, after a run.
    pub screenshot: Option<String>,
    /// After a run: the command that makes the step use the element that is offered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accept: Option<String>,
    /// The likeliest element, which is for a person to accept.
    #[serde(skip)]
    pub offer: Option<Pointer>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    InFrame,
    Late,
    Covered,
    Hidden,
    Disabled,
    Renamed,
    Ambiguous,
    Gone,
    NoOption,
    LoginPage,
    ErrorPage,
    Dialog,
    Refused,
    #[default]
    Other,
}

pub struct Case<'a> {
    /// None for the opening of `start_url`.
    pub step: Option<&'a Step>,
    pub script: &'a Script,
    pub data: &'a Value,
    pub lock: &'a Lock,
    pub variables: &'a Variables,
    pub(crate) items: &'a [(String, Item)],
    pub error: Option<Error>,
    /// The step has failed in this tab just now.
    pub(crate) is_fresh: bool,
}

struct Finding {
    cause: Cause,
    said: String,
    fixes: Vec<Fix>,
}

impl<'a> Case<'a> {
    /// A failure that someone reports.
    pub fn reported(
        step: &'a Step,
        script: &'a Script,
        data: &'a Value,
        lock: &'a Lock,
        variables: &'a Variables,
        message: Option<&str>,
    ) -> Self {
        let error = message.map(|message| Error::new(ErrorKind::Reported, message, ""));
        Self { step: Some(step), script, data, lock, variables, items: &[], error, is_fresh: false }
    }
}

pub async fn diagnose(tab: &dyn Tab, case: Case<'_>) -> Diagnosis {
    let mut diagnosis = Diagnosis {
        error_type: case.error.as_ref().map_or(ErrorKind::Reported, Error::kind),
        message: case.error.as_ref().map(Error::to_string).unwrap_or_default(),
        step_index: case.step.map(|step| step.path.top()),
        path: case.step.map(|step| step.path.clone()),
        ..Diagnosis::default()
    };
    let examined = timeout(LONGEST, examine(tab, &case, &mut diagnosis)).await;
    let findings = match examined.unwrap_or(Err(tabreel_browser::Error::Unresponsive.into())) {
        Ok(findings) => findings,
        Err(Error::Browser(tabreel_browser::Error::Dialog(message))) => {
            let said = format!("The page is waiting on a dialog: {message:?}.");
            diagnosis.page_state_hint = said.clone();
            let fixes = case
                .step
                .map(|step| FixBuilder::new(step, case.data).answer_dialog())
                .unwrap_or_default();
            vec![Finding { cause: Cause::Dialog, said, fixes }]
        }
        Err(error) => {
            diagnosis.page_state_hint = format!("The page cannot be looked at: {error}.");
            Vec::new()
        }
    };
    diagnosis.cause = findings.first().map_or(Cause::Other, |finding| finding.cause);
    for Finding { said, fixes, .. } in findings {
        diagnosis.possible_causes.push(said);
        diagnosis.suggested_fixes.extend(fixes);
    }
    if diagnosis.possible_causes.is_empty() {
        let told = case
            .error
            .as_ref()
            .filter(|_| case.is_fresh)
            .map(|error| format!("{error}. {}", error.hint()));
        diagnosis.possible_causes.push(
            told.unwrap_or("Nothing on the page as it is now stands in this step's way.".into()),
        );
    }
    if diagnosis.error_type == ErrorKind::Refused {
        diagnosis.cause = Cause::Refused;
    }
    diagnosis.possible_causes.extend(log::troubles(tab, diagnosis.error_type).await);
    if !case.is_fresh {
        diagnosis.error_type = diagnosis.cause.error_type();
    }
    diagnosis
}

async fn examine(
    tab: &dyn Tab,
    case: &Case<'_>,
    diagnosis: &mut Diagnosis,
) -> Result<Vec<Finding>, Error> {
    let finder = case.step.and_then(|step| {
        let (target, purpose) = step.target()?;
        let is_led = case.script.is_led_by_inputs(case.data, step);
        let finder = StepFinder::new(target, purpose, case.variables, case.items).ok()?;
        Some(
            finder
                .remembering(case.lock.fingerprint(step), case.variables, is_led, None)
                .seen_in(tab),
        )
    });
    let kind = case.error.as_ref().map_or(ErrorKind::Reported, Error::kind);
    let snapshots = watch(tab, finder.as_ref(), kind == ErrorKind::ElementNotFound).await?;
    let top = snapshots.first().ok_or(tabreel_browser::Error::Navigated)?;
    (diagnosis.url, diagnosis.page_state_hint) = (Some(top.url.clone()), page::state(top));

    // The page has no part in a refusal, a missing file or a model's failure.
    let is_about_page = matches!(
        kind,
        ErrorKind::Reported
            | ErrorKind::ElementNotFound
            | ErrorKind::Ambiguous
            | ErrorKind::Covered
            | ErrorKind::Hidden
            | ErrorKind::Disabled
            | ErrorKind::NoOption
            | ErrorKind::ConditionFailed
            | ErrorKind::Unfit
    );
    let Some(step) = case.step.filter(|_| is_about_page) else { return Ok(Vec::new()) };
    let builder = FixBuilder::new(step, case.data);
    let finding = match &finder {
        Some(finder) if kind != ErrorKind::Unfit => {
            element::examine(tab, &snapshots, finder, &builder, case).await?
        }
        _ => None,
    };
    let is_missing = finding
        .as_ref()
        .map_or(finder.is_none(), |finding| matches!(finding.cause, Cause::Gone | Cause::Renamed));
    // On the wrong page, whatever looks like the element is not it.
    let address = lasting_address(&top.url, case);
    let wrong_page = page::wrong_page(top, address, step, &builder).filter(|_| is_missing);
    let Some(mut finding) = wrong_page.or(finding) else { return Ok(Vec::new()) };
    finding.fixes.retain(|fix| builder.keeps_inputs(fix));
    // A script without the step may pass and not do its task, so that is only ever the last resort.
    if finding.fixes.first().is_some_and(|fix| fix.edit.edit.operation == Change::Remove) {
        finding.fixes.insert(0, builder.wait_longer());
    }
    // Among equals, none is the likeliest.
    if finding.cause != Cause::Ambiguous
        || finder.is_some_and(|finder| finder.fingerprint.is_some())
    {
        diagnosis.offer = finding.fixes.iter().find_map(|fix| fix.pointer.clone());
    }
    Ok(vec![finding])
}

/// How a script may write the address of this page. One that inputs have led to is only right for those inputs.
fn lasting_address<'a>(address: &'a str, case: &Case<'a>) -> Option<&'a str> {
    let is_it = |start: &&str| {
        let filled = case.variables.fill(start, Quoting::Url).ok();
        filled
            .and_then(|start| url::Url::parse(&start).ok())
            .is_some_and(|start| start.as_str() == address)
    };
    case.data["start_url"].as_str().filter(is_it).or(case.variables.0.is_empty().then_some(address))
}

async fn watch(
    tab: &dyn Tab,
    finder: Option<&StepFinder>,
    may_be_late: bool,
) -> Result<Vec<FrameSnapshot>, Error> {
    if may_be_late {
        Controller::new(tab).await?.settle_within(LONGEST / 2).await?;
    }
    let mut poll = Poll::within(WATCH_FOR);
    loop {
        let snapshots = look(tab, finder.map_or(&[], StepFinder::queries), true).await?;
        if !may_be_late
            || finder.is_none_or(|finder| finder.find(&snapshots, WATCH_FOR).is_ok())
            || !poll.again().await
        {
            return Ok(snapshots);
        }
    }
}

impl Cause {
    fn error_type(self) -> ErrorKind {
        match self {
            Self::InFrame
            | Self::Late
            | Self::Renamed
            | Self::Gone
            | Self::LoginPage
            | Self::ErrorPage => ErrorKind::ElementNotFound,
            Self::Covered => ErrorKind::Covered,
            Self::Hidden => ErrorKind::Hidden,
            Self::Disabled => ErrorKind::Disabled,
            Self::Ambiguous => ErrorKind::Ambiguous,
            Self::NoOption => ErrorKind::NoOption,
            Self::Dialog => ErrorKind::Dialog,
            Self::Refused => ErrorKind::Refused,
            Self::Other => ErrorKind::Unknown,
        }
    }
}

impl Diagnosis {
    /// What is on offer, and the command that accepts it.
    pub fn invitation(&self) -> Option<String> {
        let fix = self.suggested_fixes.iter().find(|fix| fix.r#type == "change_locator")?;
        let what = fix.description.strip_prefix("Use ")?;
        Some(format!("To use {what}, run: {}", self.accept.as_ref()?))
    }

    /// Makes each fix's edit a whole request.
    pub fn for_script(mut self, script: &str) -> Self {
        self.suggested_fixes.iter_mut().for_each(|fix| fix.edit.script = script.to_owned());
        self
    }
}

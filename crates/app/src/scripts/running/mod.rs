//! One run of a script, from its file to its place in the history.

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_browser::CdpBrowser;
use tabreel_home::{Home, random_id};
use tabreel_runner::diagnosis::Diagnosis;
use tabreel_runner::run::{Job, Outcome, Status, StepResult, run};
use tabreel_script::{Input, Lock, Path, Quoting, Script};

use super::{Person, ScriptFile, inputs};
use crate::browsers::{ChosenTab, Purpose, Wanted};
use crate::{Caller, Context, Deadline, Error, Files, Progress, Via, Warning, WarningKind};

mod environment;

use environment::RunEnvironment;

/// Room for a long script, while one that loops for ever still ends.
const DEFAULT_LIMIT: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub struct Run {
    pub file: ScriptFile,
    pub inputs: Map<String, Value>,
    /// The inputs that never take the value that was typed when the script was recorded.
    pub not_recalled: Vec<String>,
    pub via: Option<Via>,
    pub tab: Option<String>,
    /// In place of the script's.
    pub profile: Option<String>,
    pub heal: bool,
    /// Leave the lock file as it is.
    pub frozen: bool,
    pub timeout: Option<f64>,
    pub person: Option<Arc<dyn Person>>,
    /// The step to begin at, on the page that `tab` shows, and the one to end before.
    pub span: (Option<Path>, Option<Path>),
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RunResult {
    /// `passed` or `failed`.
    pub status: Status,
    pub outputs: Map<String, Value>,
    pub steps: Vec<StepResult>,
    /// The address at which it ended. Null if that page could not be looked at.
    #[serde(default)]
    pub url: Option<String>,
    /// That page's alerts, flash messages and complaints about fields.
    #[serde(default)]
    pub messages: Vec<String>,
    /// As from diagnose_failure.
    pub failure: Option<Diagnosis>,
    /// The files that it saved.
    pub files: Vec<String>,
    pub warnings: Vec<Warning>,
    pub via: Via,
    pub run_id: String,
    pub ms: u64,
}

/// What a batch gives one of its rows.
pub(super) struct RowSetup<'a> {
    /// None leaves the run to find its own.
    pub browser: Option<(Arc<CdpBrowser>, Via)>,
    /// Called last thing before the site is touched.
    pub begin: &'a (dyn Fn() -> Result<(), Error> + Sync),
}

impl Run {
    pub fn of(file: ScriptFile) -> Self {
        Self {
            file,
            inputs: Map::new(),
            not_recalled: Vec::new(),
            via: None,
            tab: None,
            profile: None,
            heal: true,
            frozen: false,
            timeout: None,
            person: None,
            span: (None, None),
        }
    }

    pub async fn start(self, context: &Context) -> Result<RunResult, Error> {
        self.start_at(context, None).await
    }

    /// An error means that the site has not been touched.
    pub(super) async fn start_at(
        self,
        context: &Context,
        setup: Option<RowSetup<'_>>,
    ) -> Result<RunResult, Error> {
        let ((document, script, problems), lock) = (self.file.load()?, self.file.lock()?);
        let mut wanted = script.inputs.clone();
        self.recall(&context.app.home, &script.name, &mut wanted)?;
        context.may_use_javascript(&document.data)?;
        let (variables, secrets) =
            inputs::resolve(context, &wanted, &self.inputs, self.person.as_deref())?;
        let given = variables.0.clone().into_iter().collect();
        let asked_for = self
            .timeout
            .map(|seconds| Deadline::after(Some(seconds)).map(Deadline::length))
            .transpose()?;
        let time_limit = asked_for.or(script.time_limit).unwrap_or(DEFAULT_LIMIT);
        let start = variables
            .fill(&script.start_url, Quoting::Url)
            .ok()
            .filter(|address| address != "about:blank");
        let start = start.map(|address| tabreel_home::parse_address(&address)).transpose()?;

        let (started, id) = (jiff::Timestamp::now(), random_id(6)?);
        let mut environment = RunEnvironment::new(
            context,
            Files::new(context, Some(&self.file.path)),
            self.person.clone(),
            &id,
        );
        context.report(Progress::Connecting);
        let lent = setup.as_ref().and_then(|setup| setup.browser.clone());
        let (profile, downloads) = (
            self.profile.as_ref().or(script.profile.as_ref()).map(String::as_str),
            &environment.incoming,
        );
        let opening = context.choose_tab(
            Wanted { tab: self.tab.as_deref(), via: self.via, url: start.as_ref() },
            Purpose::Run { profile, lent, downloads },
        );
        let ChosenTab { browser, policy, tab, via, profile, .. } =
            context.within(Deadline::after(None)?, opening).await?;
        let is_live_view =
            via == Via::Own && self.tab.is_some() && context.caller == Caller::Studio;
        if is_live_view {
            context
                .app
                .own_browser()
                .await?
                .download_into(&tab.id(), &environment.incoming)
                .await?;
        }
        environment.sees_downloads = via != Via::User && self.tab.is_none() || is_live_view;
        setup.map_or(Ok(()), |setup| (setup.begin)())?;
        let (data, heal) = (&document.data, self.heal);
        let job = Job {
            script: &script,
            data,
            lock: &lock,
            variables,
            secrets,
            heal,
            time_limit,
            from: self.span.0.clone(),
            to: self.span.1.clone(),
            environment: &environment,
        };
        let closes = (self.tab.is_none() && via == Via::Own).then(|| tab.id());
        let Outcome {
            outputs,
            steps,
            failure,
            png,
            lock: learnt,
            scripted,
            warnings: gaps,
            url,
            messages,
            idle_clicks,
        } = run(browser, policy, tab, job).await;
        closes.iter().for_each(|tab| crate::TabSecrets(&context.app.home).forget(tab));

        let undeclared = problems.iter().filter(|problem| problem.is_undeclared);
        let mut warnings: Vec<_> = undeclared
            .map(|problem| Warning::note(WarningKind::UndeclaredVariable, &problem.message))
            .collect();
        warnings.extend(scripted.map(Warning::scripted_input));
        warnings.extend(idle_clicks.iter().map(Warning::idle_click));
        warnings.extend(gaps.into_iter().map(Warning::from));
        let failed = failure.as_ref().and_then(|failure| script.step(failure.path.as_ref()?));
        let accept = failed
            .filter(|step| !self.frozen && learnt.has_offer(step))
            .map(|step| self.file.accept_command(&context.app.home, Some(&step.path)));
        let mut mishaps =
            vec![self.keep_lock(&context.app.home, &script, learnt, failure.is_none())];
        if let Some(profile) = profile {
            mishaps.push(if script.persist_cookies {
                profile.keep_cookies().await
            } else {
                Ok(())
            });
            profile.browser.close().await;
        }
        let picture = context.app.screenshot_of_run(&id);
        let screenshot = png
            .and_then(|png| Home::write(&picture, &png).ok())
            .map(|()| picture.display().to_string());
        let mut result = RunResult {
            status: if failure.is_none() { Status::Passed } else { Status::Failed },
            failure: failure.map(|failure| Diagnosis {
                screenshot,
                accept,
                ..failure.for_script(&self.file.name)
            }),
            files: environment.finish(),
            ms: jiff::Timestamp::now().duration_since(started).as_millis() as u64,
            run_id: id,
            outputs,
            steps,
            url,
            messages,
            warnings,
            via,
        };
        let is_whole = self.span == (None, None);
        mishaps.push(context.app.keep_result(&self.file, &result, started, given, is_whole).await);
        // The site has been acted on, so nothing may now hide the result.
        result.warnings.extend(
            mishaps
                .into_iter()
                .filter_map(Result::err)
                .map(|error| Warning::note(error.kind, format!("{error}. {}", error.hint))),
        );
        Ok(result)
    }

    pub(super) fn recall(
        &self,
        home: &Home,
        name: &str,
        inputs: &mut [Input],
    ) -> Result<(), Error> {
        let recalled = inputs.iter_mut().filter(|input| !self.not_recalled.contains(&input.name));
        self.file.recall(home, name, recalled)
    }

    /// Only a run that passed has shown that it found the right elements.
    fn keep_lock(
        &self,
        home: &Home,
        script: &Script,
        learnt: Lock,
        has_passed: bool,
    ) -> Result<(), Error> {
        if self.frozen {
            return Ok(());
        }
        let _editing = home.lock()?;
        let before = self.file.lock()?;
        let mut lock = before.clone();
        lock.take_proposals(&learnt, script);
        if has_passed {
            lock.take_fingerprints(&learnt);
            // The script may have been edited meanwhile.
            lock.prune(&self.file.load()?.1);
        }
        if lock == before { Ok(()) } else { self.file.write_lock(&lock) }
    }
}

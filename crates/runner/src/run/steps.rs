//! The steps that do something.

use std::time::Duration;

use tabreel_browser::Error as BrowserError;
use tabreel_browser::act::Controller;
use tabreel_browser::wait::{AFTER_INPUT, Poll};
use tabreel_error::ErrorKind;
use tabreel_locate::Purpose;
use tabreel_script::{Action, Quoting, Step, StepKind, Wait, number};
use tokio::time::timeout;

use super::Run;
use crate::Error;
use crate::attempt::{Attempt, Done, Finder};
use crate::conditions::{idle, until};
use crate::execute::{Prepared, execute};
use crate::finder::StepFinder;

/// Time for a large file on a slow line.
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(120);

impl Run<'_> {
    pub(super) async fn act(&mut self, step: &Step) -> Result<(), Error> {
        if !matches!(
            step.kind,
            StepKind::Act { action: Action::Dialog { .. }, .. }
                | StepKind::Wait(Wait::Time(_))
                | StepKind::SwitchTab(_)
        ) {
            self.tabs.prepare().await?;
        }
        // Waits and models have limits of their own. Anything else that takes this long has hung.
        let is_open_ended =
            matches!(step.verb, "wait" | "pause" | "extract" | "download" | "navigate")
                || step.escalation.enable_vision;
        let limit = if is_open_ended {
            self.job.time_limit
        } else {
            step.escalation.timeout * 2 + AFTER_INPUT
        };
        timeout(limit, self.perform(step))
            .await
            .unwrap_or(Err(tabreel_browser::Error::Unresponsive.into()))
    }

    async fn perform(&mut self, step: &Step) -> Result<(), Error> {
        let patience = step.escalation.timeout;
        match &step.kind {
            StepKind::Act { action, target } => {
                if action.leaves_page() {
                    self.await_work().await?;
                }
                if target.is_some() && self.types_code(action) {
                    self.reach(step, None).await?;
                }
                let prepared = Prepared {
                    destination: self.destination(step)?,
                    ..self.prepare(action).await?
                };
                let start = self.before_input(step, &prepared).await?;
                let done = match target {
                    Some(_) => Some(self.reach(step, Some(&prepared)).await?),
                    None => {
                        let tab = self.tabs.current();
                        execute(tab, &prepared, None, patience, None, &mut self.unconfirmed).await?
                    }
                };
                let idle = done.as_ref().and_then(|done| prepared.idle_click(done));
                self.idle_clicks.extend(idle.filter(|what| !self.idle_clicks.contains(what)));
                self.is_settled = false;
                self.after_input(step, &prepared, start, done).await?;
            }
            StepKind::Download { path, .. } => self.download(step, path.as_deref()).await?,
            StepKind::SwitchTab(which) => {
                self.tabs.switch(&self.fill(which, Quoting::Text)?, patience).await?
            }
            StepKind::Wait(Wait::Page { .. }) => return self.settle().await,
            StepKind::Wait(Wait::Time(time)) => {
                let time = self.fill(time, Quoting::Text)?;
                let time = number(&time.as_str().into())
                    .and_then(|ms| Duration::try_from_secs_f64(ms / 1000.0).ok());
                idle(
                    self.tab(),
                    time.ok_or_else(|| {
                        Error::invalid("the time to wait is no number", "Give milliseconds.")
                    })?,
                )
                .await?;
            }
            StepKind::Wait(Wait::Until(condition)) | StepKind::Assert(condition) => {
                return until(self.tab(), &self.fill_condition(condition)?, patience).await;
            }
            StepKind::Wait(Wait::Element(_)) => return self.all_of(step).await.map(drop),
            StepKind::Pause { message, until } => self.pause(step, message, until.as_ref()).await?,
            StepKind::Screenshot { name, path, .. } => {
                self.settle().await?;
                let (png, name) = (
                    tabreel_browser::act::screenshot(self.tab(), None).await?,
                    self.fill(name, Quoting::Text)?,
                );
                let path = path.as_ref().map(|path| self.fill_path(path)).transpose()?;
                let saved = self.job.environment.write_file(
                    path.as_deref(),
                    &format!("{name}.png"),
                    &png,
                )?;
                self.store(step, saved.into());
                return Ok(());
            }
            StepKind::Extract { method, all, .. } => {
                let value = self.extract(step, method, *all).await?;
                self.store(step, value);
                return Ok(());
            }
            _ => {}
        }
        self.is_settled = false;
        Ok(())
    }

    pub(super) fn finder(&self, step: &Step) -> Result<StepFinder, Error> {
        let (target, purpose) = step
            .target()
            .ok_or_else(|| Error::invalid("the step has no element", "Add locators."))?;
        let finder = StepFinder::new(target, purpose, &self.job.variables, &self.items)?;
        let finder = finder.remembering(
            self.job.lock.fingerprint(step),
            &self.job.variables,
            self.job.script.is_led_by_inputs(self.job.data, step),
            self.job.heal.then_some(step.escalation.timeout),
        );
        Ok(finder.seen_in(self.tab()))
    }

    /// It is found strictly, since no fingerprint says what it was.
    fn destination(&self, step: &Step) -> Result<Option<Box<dyn Finder>>, Error> {
        let Some(target) = step.destination() else { return Ok(None) };
        let finder = StepFinder::new(&target, Purpose::Click, &self.job.variables, &self.items)?;
        Ok(Some(Box::new(finder.seen_in(self.tab()))))
    }

    /// Finds a step's element, and does `action` to it: by its locators, then healing, then a model where the
    /// script allows one.
    pub(super) async fn reach(
        &mut self,
        step: &Step,
        action: Option<&Prepared>,
    ) -> Result<Done, Error> {
        let mut unconfirmed = self.unconfirmed.take();
        let (finder, tab, patience) = (self.finder(step)?, self.tab(), step.escalation.timeout);
        let mut go = async |finder: &dyn Finder| match action {
            Some(action) => {
                let done =
                    execute(tab, action, Some(finder), patience, None, &mut unconfirmed).await?;
                done.ok_or_else(|| {
                    Error::invalid("the step takes no element", "Remove its locators.")
                })
            }
            None => Attempt::new(tab, finder, patience).find().await,
        };
        let done = match go(&finder).await {
            Err(error)
                if step.escalation.enable_vision
                    && self.job.heal
                    && error.kind() == ErrorKind::ElementNotFound =>
            {
                go(&self.ask_which(step, &finder, error).await?).await?
            }
            done => done?,
        };
        self.unconfirmed = unconfirmed;
        self.learn(step, &finder, &done);
        Ok(done)
    }

    async fn download(&mut self, step: &Step, path: Option<&str>) -> Result<(), Error> {
        let path = path.map(|path| self.fill_path(path)).transpose()?;
        self.await_downloads().await?;
        self.job.environment.keep_downloads()?;
        self.reach(step, Some(&Action::click().into())).await?;
        let mut poll = Poll::within(step.escalation.timeout);
        loop {
            // One that begins in a popup is not heard of here, and shows only as a file.
            let name = self.await_downloads().await?.pop();
            if let Some(saved) =
                self.job.environment.take_download(path.as_deref(), name.as_deref())?
            {
                self.store(step, saved.into());
                return Ok(());
            } else if name.is_some() {
                return Err(Error::new(ErrorKind::Network, "the download failed", "Try again."));
            } else if !poll.again().await {
                let hint = "Check the element, or give the step a longer `timeout`.";
                return Err(Error::new(ErrorKind::Timeout, "the click began no download", hint));
            }
        }
    }

    /// Waits for the downloads that have begun since the last call, and returns their names.
    async fn await_downloads(&self) -> Result<Vec<String>, Error> {
        let (_, downloads) = Controller::new(self.tab()).await?.take_side_effects();
        for download in &downloads {
            timeout(LONGEST_DOWNLOAD, self.tab().downloaded(download)).await.map_err(|_| {
                let message = format!("the download of {} did not end", download.name);
                Error::new(ErrorKind::Timeout, message, "Check that the site is up.")
            })??;
        }
        Ok(downloads.into_iter().map(|download| download.name).collect())
    }

    /// Waits for all that the steps so far have set off, which leaving the page would cut short.
    pub(super) async fn await_work(&self) -> Result<(), Error> {
        for tab in self.tabs.all() {
            match async { Controller::new(tab).await?.finish().await }.await {
                Err(BrowserError::Closed | BrowserError::Dialog(_)) => {}
                finished => finished?,
            }
        }
        match self.await_downloads().await {
            Err(Error::Browser(BrowserError::Closed)) => Ok(()),
            ended => ended.map(drop),
        }
    }

    /// Waits for whatever the page is still fetching, before something is read from it.
    pub(super) async fn settle(&mut self) -> Result<(), Error> {
        if !std::mem::replace(&mut self.is_settled, true) {
            Controller::new(self.tab()).await?.settle().await?;
        }
        Ok(())
    }
}

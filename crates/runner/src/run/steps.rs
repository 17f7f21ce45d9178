//! The steps that do something.

use std::time::Duration;

use serde_json::Value;
use tabreel_browser::Error as BrowserError;
use tabreel_browser::act::{Direction, Hands, Input, look};
use tabreel_script::{Action, Quoting, Step, Wait, number, switch};
use tokio::time::{Instant, timeout};

use super::{Run, await_dialog, idle, navigate, until};
use crate::attempt::{AFTERMATH, Deed, Done, attempt, handle_of, pause_after};
use crate::keys::press;
use crate::sought::Sought;
use crate::{Error, dropdown, patient_plan};

const LONGEST_DOWNLOAD: Duration = Duration::from_secs(120);

/// What is done with a step's element.
pub(super) enum Use<'a> {
    Deed(Deed),
    Select(&'a str),
}

impl Run<'_> {
    pub(super) async fn act(&mut self, step: &Step) -> Result<(), Error> {
        if !matches!(
            step.action,
            Action::Dialog { .. } | Action::Wait(Wait::Time(_)) | Action::SwitchTab(_)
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
            step.escalation.timeout * 2 + AFTERMATH
        };
        timeout(limit, self.perform(step))
            .await
            .unwrap_or(Err(tabreel_browser::Error::Unresponsive.into()))
    }

    async fn perform(&mut self, step: &Step) -> Result<(), Error> {
        let patience = step.escalation.timeout;
        let input = |input| Use::Deed(Deed::Input(input));
        match &step.action {
            Action::Navigate(address) => {
                self.await_work().await?;
                drop(navigate(self.tab(), &self.fill(address, Quoting::Url)?).await?)
            }
            Action::Click { double, .. } => {
                drop(self.reach(step, input(Input::Click { count: 1 + u8::from(*double) })).await?)
            }
            Action::Hover(_) => drop(self.reach(step, input(Input::Hover)).await?),
            Action::Fill { value, .. } => {
                let (text, secrets) = self.fill_typed(value)?;
                self.reach(step, Use::Deed(Deed::Fill { text, secrets })).await?;
            }
            Action::Select { value, renamed, .. } => {
                let value = self.fill(value, Quoting::Text)?;
                self.reach(step, Use::Select(renamed.option_for(&value))).await?;
            }
            Action::Check { value, .. } => {
                let value = self.fill(value, Quoting::Text)?;
                let wanted = switch(&value.as_str().into()).ok_or_else(|| {
                    Error::invalid(format!("a box cannot be {value:?}"), "Give true or false.")
                })?;
                self.reach(step, Use::Deed(Deed::Check(wanted))).await?;
            }
            Action::Press { keys, target } => {
                if target.is_some() {
                    self.reach(step, input(Input::Focus)).await?;
                }
                press(self.tab(), &self.fill_all(keys)?).await?;
            }
            Action::Scroll { direction, target } => {
                self.scroll(step, direction.as_deref(), target.is_some()).await?
            }
            Action::Upload { files, .. } => {
                let files = self
                    .fill_all(files)?
                    .iter()
                    .map(|name| self.job.surroundings.read_file(name))
                    .collect::<Result<_, _>>()?;
                self.reach(step, input(Input::Upload { files })).await?;
            }
            Action::Download { path, .. } => self.download(step, path.as_deref()).await?,
            Action::Dialog { accept, value } => {
                let answer = value.as_ref().map(|value| self.fill_typed(value)).transpose()?;
                let (answer, secrets) = answer.unzip();
                await_dialog(
                    self.tab(),
                    *accept,
                    answer.as_deref(),
                    &secrets.unwrap_or_default(),
                    patience,
                )
                .await?;
            }
            Action::SwitchTab(which) => {
                self.tabs.switch(&self.fill(which, Quoting::Text)?, patience).await?
            }
            Action::Wait(Wait::Page { .. }) => return self.settle().await,
            Action::Wait(Wait::Time(time)) => {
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
            Action::Wait(Wait::Until(condition)) | Action::Assert(condition) => {
                return until(self.tab(), &self.fill_condition(condition)?, patience).await;
            }
            Action::Wait(Wait::Element(_)) => return self.all_of(step).await.map(drop),
            Action::Pause { message, until } => self.pause(step, message, until.as_ref()).await?,
            Action::Screenshot { name, path, .. } => {
                self.settle().await?;
                let (png, name) = (
                    tabreel_browser::act::screenshot(self.tab(), None).await?,
                    self.fill(name, Quoting::Text)?,
                );
                let path = path.as_ref().map(|path| self.fill_path(path)).transpose()?;
                let saved = self.job.surroundings.write_file(
                    path.as_deref(),
                    &format!("{name}.png"),
                    &png,
                )?;
                self.store(step, saved.into());
                return Ok(());
            }
            Action::Extract { method, all, .. } => {
                let value = self.extract(step, method, *all).await?;
                self.store(step, value);
                return Ok(());
            }
            _ => {}
        }
        self.is_settled = false;
        Ok(())
    }

    pub(super) fn sought(&self, step: &Step) -> Result<Sought, Error> {
        let (target, purpose) = step
            .target()
            .ok_or_else(|| Error::invalid("the step has no element", "Add locators."))?;
        let sought = Sought::new(target, purpose, &self.job.variables, &self.items)?;
        let sought = sought.remembering(
            self.job.lock.fingerprint(step),
            &self.job.variables,
            self.job.script.is_led_by_inputs(self.job.data, step),
            self.job.heal.then_some(step.escalation.timeout),
        );
        Ok(sought.seen_in(self.tab()))
    }

    /// Its locators, then healing, then a model where the script allows one.
    pub(super) async fn reach(&mut self, step: &Step, with: Use<'_>) -> Result<Done, Error> {
        let (sought, patience) = (self.sought(step)?, step.escalation.timeout);
        let go = async |finder: &dyn crate::attempt::Finder| match &with {
            Use::Deed(deed) => attempt(self.tab(), finder, deed, patience).await,
            Use::Select(option) => dropdown::select(self.tab(), finder, option, patience).await,
        };
        let done = match go(&sought).await {
            Err(error)
                if step.escalation.enable_vision
                    && self.job.heal
                    && error.kind() == "element_not_found" =>
            {
                go(&self.ask_which(step, &sought, error).await?).await?
            }
            done => done?,
        };
        self.learn(step, &sought, &done);
        Ok(done)
    }

    async fn scroll(
        &mut self,
        step: &Step,
        direction: Option<&str>,
        is_aimed: bool,
    ) -> Result<(), Error> {
        let Some(direction) =
            direction.and_then(|word| serde_json::from_value::<Direction>(word.into()).ok())
        else {
            return self.reach(step, Use::Deed(Deed::Input(Input::Reveal))).await.map(drop);
        };
        let Done { views, found } = match is_aimed {
            true => self.reach(step, Use::Deed(Deed::Nothing)).await?,
            false => Done {
                views: look(self.tab(), &[], false).await?,
                found: crate::Found::new(0, Default::default()),
            },
        };
        let view = found.view_in(&views)?;
        Ok(Hands::new(self.tab())
            .await?
            .scroll(view, is_aimed.then(|| handle_of(view, found.node)), direction, &patient_plan())
            .await?)
    }

    async fn download(&mut self, step: &Step, path: Option<&str>) -> Result<(), Error> {
        let path = path.map(|path| self.fill_path(path)).transpose()?;
        self.await_downloads().await?;
        self.job.surroundings.keep_downloads()?;
        self.reach(step, Use::Deed(Deed::Input(Input::Click { count: 1 }))).await?;
        let started = Instant::now();
        loop {
            let is_last = started.elapsed() > step.escalation.timeout;
            // One that begins in a popup is not heard of here, and shows only as a file.
            let name = self.await_downloads().await?.pop();
            if let Some(saved) =
                self.job.surroundings.take_download(path.as_deref(), name.as_deref())?
            {
                self.store(step, saved.into());
                return Ok(());
            } else if name.is_some() {
                return Err(Error::new("network", "the download failed", "Try again."));
            } else if is_last {
                let hint = "Check the element, or give the step a longer `timeout`.";
                return Err(Error::new("timeout", "the click began no download", hint));
            }
            pause_after(started).await;
        }
    }

    /// Waits for the downloads that have begun since the last call, and returns their names.
    async fn await_downloads(&self) -> Result<Vec<String>, Error> {
        let (_, downloads) = Hands::new(self.tab()).await?.take_side_effects();
        for download in &downloads {
            timeout(LONGEST_DOWNLOAD, self.tab().downloaded(download)).await.map_err(|_| {
                let message = format!("the download of {} did not end", download.name);
                Error::new("timeout", message, "Check that the site is up.")
            })?;
        }
        Ok(downloads.into_iter().map(|download| download.name).collect())
    }

    /// Waits for all that the steps so far have set off, which leaving the page would cut short.
    pub(super) async fn await_work(&self) -> Result<(), Error> {
        for tab in self.tabs.all() {
            match async { Hands::new(tab).await?.finish(&patient_plan()).await }.await {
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
            Hands::new(self.tab()).await?.settle(&patient_plan()).await?;
        }
        Ok(())
    }

    fn store(&mut self, step: &Step, value: Value) {
        let Some(name) = step.store_as() else { return };
        match self.outputs.get_mut(name) {
            Some(Value::Array(rounds)) if self.loops > 0 => rounds.push(value.clone()),
            _ => drop(self.outputs.insert(name.to_owned(), value.clone())),
        }
        self.job.variables.0.insert(name.to_owned(), value);
    }
}

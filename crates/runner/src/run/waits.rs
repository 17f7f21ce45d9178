//! Waiting: for time to pass, for a page, for a dialog and for a person.

use std::time::Duration;

use tabreel_browser::Tab;
use tabreel_browser::act::{Hands, look_at_top};
use tabreel_script::{Condition, Quoting, Step};
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::{Run, until};
use crate::attempt::{AFTERMATH, pause_after};
use crate::{Error, Secrets, patient_plan};

const BEAT: Duration = Duration::from_millis(250);

/// Sleeps, but hears of it if the user presses Stop.
pub async fn idle(tab: &dyn Tab, time: Duration) -> Result<(), Error> {
    let started = Instant::now();
    while let Some(left) = time.checked_sub(started.elapsed()) {
        sleep(left.min(BEAT)).await;
        tab.opened().await?;
    }
    Ok(())
}

/// `address` may be relative to the page. Returns it whole.
pub async fn navigate(tab: &dyn Tab, address: &str) -> Result<String, Error> {
    let url = match Url::parse(address.trim()) {
        Ok(url) => Some(url),
        Err(_) => look_at_top(tab).await?.owner.and_then(|owner| owner.join(address.trim()).ok()),
    };
    let url = url.ok_or_else(|| {
        Error::invalid(format!("{address:?} is not a web address"), "Begin it with https://.")
    })?;
    let going = async { Hands::new(tab).await?.navigate(&url, &patient_plan()).await };
    let silent = |_| {
        Error::new(
            "timeout",
            format!("{} did not answer", url.origin().ascii_serialization()),
            "Check that the site is up.",
        )
    };
    let went = timeout(AFTERMATH, going).await;
    if let (Err(_), Some(driver)) = (&went, tab.attached()) {
        // Until then the page answers nothing.
        driver.stop_loading();
    }
    went.map_err(silent)??;
    Ok(url.into())
}

pub async fn await_dialog(
    tab: &dyn Tab,
    accept: bool,
    answer: Option<&str>,
    secrets: &Secrets,
    patience: Duration,
) -> Result<(), Error> {
    let (hands, started) = (Hands::new(tab).await?, Instant::now());
    while hands.dialog().is_none() && hands.scripted().is_none() {
        if started.elapsed() > patience {
            return Err(Error::new(
                "no_dialog",
                "no dialog is open",
                "This step is for alert, confirm and prompt. Click the buttons of a page's own dialog.",
            ));
        }
        pause_after(started).await;
    }
    secrets.may_go_to(hands.dialog().and_then(|dialog| Url::parse(&dialog.url).ok()).as_ref())?;
    Ok(hands.answer_dialog(accept, answer, &patient_plan()).await?)
}

impl Run<'_> {
    pub(super) async fn pause(
        &self,
        step: &Step,
        message: &str,
        condition: Option<&Condition>,
    ) -> Result<(), Error> {
        let (message, patience) = (self.fill(message, Quoting::Text)?, step.escalation.timeout);
        let condition = match condition {
            Some(condition) => self.fill_condition(condition)?,
            None => {
                let address = look_at_top(self.tab()).await?.url;
                Condition::Not(Box::new(Condition::UrlMatches(format!(
                    "^{}$",
                    regex::escape(&address)
                ))))
            }
        };
        tokio::select! {
            () = self.job.surroundings.await_person(&message) => Ok(()),
            held = until(self.tab(), &condition, patience) => held.map_err(|error| match error.kind() {
                "condition_failed" => {
                    let message = format!("nobody went on within {} s", patience.as_secs());
                    Error::new("timeout", message, "Run it with --headed or --via user, so that the page can be used.")
                }
                _ => error,
            }),
        }
    }
}

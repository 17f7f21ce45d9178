//! `pause`: waiting for a person.

use tabreel_browser::act::look_at_top;
use tabreel_error::ErrorKind;
use tabreel_script::{Condition, Quoting, Step};

use super::Run;
use crate::Error;
use crate::conditions::until;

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
            () = self.job.environment.await_person(&message) => Ok(()),
            held = until(self.tab(), &condition, patience) => held.map_err(|error| match error.kind() {
                ErrorKind::ConditionFailed => {
                    let message = format!("nobody went on within {} s", patience.as_secs());
                    Error::new(ErrorKind::Timeout, message, "Run it with --headed or --via user, so that the page can be used.")
                }
                _ => error,
            }),
        }
    }
}

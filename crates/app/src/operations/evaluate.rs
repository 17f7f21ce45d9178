use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tabreel_browser::inspect::{Evaluation, LONGEST_VALUE, evaluate};

use crate::{Context, Deadline, Error, ErrorKind, Group, Operation, Progress, Success};

const DEFAULT_SECONDS: f64 = 10.0;
/// For reaching the tab, and for stopping an expression whose time is up.
const MARGIN: Duration = Duration::from_secs(30);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Evaluate {
    pub tab: String,
    pub expression: String,
    /// Seconds (10).
    pub timeout: Option<f64>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Evaluated {
    pub status: Success,
    /// As JSON. `undefined` is null.
    pub value: Value,
}

impl Operation for Evaluate {
    const NAME: &str = "evaluate";
    const GROUP: Group = Group::Act;
    const DESCRIPTION: &str =
        "Run JavaScript in a tab, if the user allows that. Returns its value.";
    type Output = Evaluated;

    async fn run(self, context: &Context) -> Result<Evaluated, Error> {
        if !context.app.settings()?.allow_javascript {
            return Err(Error::new(
                ErrorKind::NotAllowed,
                "running JavaScript is not allowed",
                "Only the user can allow it, with `tabreel config set allow_javascript true`.",
            ));
        }
        if self.expression.trim().is_empty() || self.expression.chars().count() > LONGEST_VALUE {
            let hint = format!("Give from 1 to {LONGEST_VALUE} characters.");
            return Err(Error::usage("the expression is empty or too long", hint));
        }
        let limit = Deadline::after(self.timeout.or(Some(DEFAULT_SECONDS)))?.length();
        let running = async {
            let (tab, ..) = context.take_tab(Some(&self.tab)).await?;
            context.report(Progress::Settling);
            Ok(evaluate(tab.as_ref(), &self.expression, limit).await?)
        };
        let deadline = Deadline::after(Some((limit + MARGIN).as_secs_f64()))?;
        match context.within(deadline, running).await? {
            Evaluation::Value(value) => Ok(Evaluated { status: Success::Success, value }),
            Evaluation::Thrown(thrown) => Err(Error::new(
                ErrorKind::Exception,
                format!("the expression threw {thrown}"),
                "Correct the expression.",
            )),
            Evaluation::TooLarge => Err(Error::new(
                ErrorKind::TooLarge,
                format!("the value has more than {LONGEST_VALUE} characters"),
                "Return a part of it.",
            )),
            Evaluation::TimedOut => Err(Error::new(
                ErrorKind::Timeout,
                format!("the expression had no value after {} s", limit.as_secs_f64()),
                "Look for a loop or a promise that never ends, or give a longer timeout.",
            )),
        }
    }
}

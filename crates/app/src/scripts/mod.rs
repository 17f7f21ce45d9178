//! Scripts as files, and running and recording them.

mod batch;
mod filing;
mod following;
mod history;
mod inputs;
mod interchange;
mod lists;
mod login;
mod recording;
mod remembered;
mod report;
mod running;
mod saving;
mod stored;

pub use batch::{Batch, BatchReporter, Finished, Summary};
pub use filing::DeletedScript;
pub use following::{Erased, InputsChange};
pub use history::{PastRun, Standing};
pub use inputs::{Person, check_inputs};
pub(crate) use inputs::{resolve as resolve_inputs, stored_secret};
pub use interchange::Converted;
pub use login::login;
pub use recording::Recording;
pub use report::{Ending, Report};
pub use running::{Run, RunResult};
pub use saving::Recorded;
pub(crate) use saving::{Saving, absent};
pub use stored::{Accepted, ScriptFile};
pub use tabreel_library::KeptRun;
pub use tabreel_runner::Totp;
pub use tabreel_runner::diagnosis::Diagnosis;
pub use tabreel_runner::run::{Status, StepResult};
pub use tabreel_script::grammar;
pub use tabreel_script::{Input, InputKind, Problem, Severity};

use serde_json::Value;

use crate::{Context, Error, ErrorKind};

impl Context {
    /// An agent's JavaScript would be held by no rule.
    pub fn may_use_javascript(&self, data: &Value) -> Result<(), Error> {
        if self.caller.is_agent() && has_javascript(data) && !self.app.settings()?.allow_javascript
        {
            let hint = "Use another condition. Or the user can run `tabreel config set allow_javascript true`.";
            return Err(Error::new(
                ErrorKind::NotAllowed,
                "`js_eval` is not allowed over MCP and HTTP",
                hint,
            ));
        }
        Ok(())
    }
}

fn has_javascript(data: &Value) -> bool {
    match data {
        Value::Array(items) => items.iter().any(has_javascript),
        Value::Object(fields) => {
            fields.contains_key("js_eval") || fields.values().any(has_javascript)
        }
        _ => false,
    }
}

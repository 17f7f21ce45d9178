use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::open_tab::BrowserChoice;
use crate::scripts::{Run, RunResult, ScriptFile};
use crate::{Context, Error, Group, Operation, Via};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunScript {
    pub script: String,
    pub inputs: Option<Map<String, Value>>,
    /// Default: own.
    pub via: Option<BrowserChoice>,
    /// In seconds.
    pub timeout: Option<f64>,
}

impl Operation for RunScript {
    const NAME: &str = "run_script";
    const GROUP: Group = Group::Scripts;
    const DESCRIPTION: &str = "Run a saved script. Returns its outputs and the page's messages, or a diagnosis of its failure.";
    type Output = RunResult;

    async fn run(self, context: &Context) -> Result<RunResult, Error> {
        let run = Run::of(ScriptFile::named(&context.app.home, &self.script)?);
        Run {
            inputs: self.inputs.unwrap_or_default(),
            via: self.via.map(Via::from),
            timeout: self.timeout,
            ..run
        }
        .start(context)
        .await
    }
}

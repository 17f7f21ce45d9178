//! A script's past runs.

use base64::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_app::Error;
use tabreel_app::scripts::{PastRun, ScriptFile, Standing};
use tabreel_home::Home;
use tabreel_script::text;

use crate::state::ShownRun;

#[derive(Deserialize, JsonSchema)]
pub struct ListRuns {
    script: String,
    limit: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedRun {
    run_id: String,
    started: String,
    standing: Standing,
    inputs: Map<String, Value>,
    /// The start of its outputs, or why it failed.
    gist: String,
}

operation!("list_runs", ListRuns -> Vec<ListedRun>, |self, context| {
    let runs = context.app.runs(Some(&ScriptFile::named(&context.app.home, &self.script)?), self.limit).await?;
    let output = |(name, value): (&String, &Value)| match value {
        Value::Array(rows) => format!("{name}: {} {}", rows.len(), if rows.len() == 1 { "row" } else { "rows" }),
        _ => text(value).chars().take(100).collect(),
    };
    let listed = |PastRun { started, standing, inputs, result }| {
        let outputs = || result.outputs.iter().map(output).collect::<Vec<_>>().join(", ");
        let gist = result.failure.as_ref().map_or_else(outputs, |failure| failure.message.clone());
        ListedRun { run_id: result.run_id, started: started.to_string(), standing, inputs, gist }
    };
    Ok(runs.into_iter().filter_map(PastRun::of).map(listed).collect())
});

#[derive(Deserialize, JsonSchema)]
pub struct GetRun {
    run_id: String,
}

operation!("get_run", GetRun -> ShownRun, |self, context| { Ok(context.app.past_run(self.run_id).await?.into()) });

/// A PNG, in Base64.
#[derive(Deserialize, JsonSchema)]
pub struct RunPicture {
    run_id: String,
}

operation!("run_picture", RunPicture -> String, |self, context| {
    let path = context.app.screenshot_of_run(Home::word(&self.run_id)?);
    Ok(BASE64_STANDARD.encode(std::fs::read(&path).map_err(|error| Error::file(&path, &error))?))
});

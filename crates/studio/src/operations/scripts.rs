use std::sync::Arc;

use base64::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_app::Error;
use tabreel_app::scripts::{RunResult, ScriptFile};
use tabreel_home::Home;
use tabreel_script::{Document, Path, Syntax};

use crate::bench::Bench;
use crate::desk::Desk;
use crate::editing::Alteration;
use crate::state::{Mode, Shown, State};
use crate::{Studio, conversation};

const SAMPLE: &str = "practice";

#[derive(Deserialize, JsonSchema)]
pub struct OpenScript {
    script: String,
}

operation!("open_script", OpenScript -> (), |self, context| {
    open(&context.studio, ScriptFile::named(&context.app.home, &self.script)?).await?;
    // The steps can be worked on without a page.
    if let Err(error) = context.bench().await?.show_start(context, false).await {
        context.studio.change(|state| state.error = Some(error));
    }
    Ok(())
});

/// Writes the sample script if it is not there, and returns its name.
#[derive(Deserialize, JsonSchema)]
pub struct OpenSample {}

operation!("sample_script", OpenSample -> &'static str, |self, context| {
    let (file, site) = (ScriptFile::named(&context.app.home, SAMPLE)?, context.studio.practice.get());
    let site = site.ok_or_else(|| Error::usage("the practice site is not being served", "Run `tabreel studio`."))?;
    let document = if file.path.exists() { Ok(file.read()?) } else { Document::parse(tabreel_web::SAMPLE, Syntax::Yaml) };
    let document = document.map_err(|problem| file.fault(&problem))?;
    let mut data = document.data.clone();
    // The site's port may differ from last time.
    if data["start_url"].as_str().is_some_and(|start| start.starts_with("http://127.0.0.1:") && start.ends_with("/practice")) {
        data["start_url"] = site.as_str().into();
        file.write(&document.with(&data).map_err(|problem| file.fault(&problem))?)?;
    }
    Ok(SAMPLE)
});

/// Returns the script's new version.
#[derive(Deserialize, JsonSchema)]
pub struct EditScript {
    version: String,
    change: Alteration,
}

operation!("edit_script", EditScript -> String, |self, context| {
    let (studio, mut bench) = (&context.studio, context.bench().await?);
    let mode = studio.state.borrow().mode;
    match mode {
        Mode::Running => return Err(Error::usage("the script is running", "Wait for it, or stop it.")),
        Mode::Recording => bench.stop_job(studio).await,
        Mode::Idle => {}
    }
    let keeps_order = matches!(self.change, Alteration::Accept { .. } | Alteration::MakeInput { .. } | Alteration::Apply { .. });
    let made = self.change.make(studio, &bench.desk, &self.version);
    if made.is_ok() && !keeps_order {
        studio.change(|state| (state.progress, _) = (Default::default(), state.picked.take_if(|picked| picked.path.is_some())));
    }
    if mode == Mode::Recording {
        bench.record(context).await?;
    }
    made
});

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Control {
    Record,
    /// `from` begins on the page as it is; `to` ends before that step.
    Run {
        inputs: Map<String, Value>,
        from: Option<Path>,
        to: Option<Path>,
    },
    Stop,
    /// After a `pause` step.
    GoOn,
    /// A fresh tab at the script's start.
    StartOver,
    StopAnswer,
    ForgetConversation,
}

operation!("control", Control -> (), |self, context| {
    // What was typed during a pause belongs before the run's next step.
    if matches!(self, Self::GoOn) {
        context.studio.underway.finish().await;
    }
    let (studio, mut bench) = (&context.studio, context.bench().await?);
    match self {
        Self::Record => bench.record(context).await?,
        Self::Run { inputs, from, to } => bench.run(context, inputs, (from, to)).await?,
        Self::Stop => bench.stop_job(studio).await,
        Self::GoOn => {
            studio.change(|state| state.paused = None);
            bench.go_on.notify_waiters();
        }
        Self::StartOver => {
            bench.stop_job(studio).await;
            bench.show_start(context, true).await?;
        }
        Self::StopAnswer => bench.stop_answer(studio).await,
        Self::ForgetConversation => {
            bench.stop_answer(studio).await;
            studio.conversation.send_replace(Default::default());
            conversation::store(studio, &bench.desk.file);
        }
    }
    Ok(())
});

#[derive(Deserialize, JsonSchema)]
pub struct AskAssistant {
    text: String,
}

operation!("ask_assistant", AskAssistant -> (), |self, context| {
    let mut bench = context.bench().await?;
    bench.stop_answer(&context.studio).await;
    bench.ask(context, self.text, false);
    Ok(())
});

#[derive(Deserialize, JsonSchema)]
pub struct ListRuns {
    script: String,
}

#[derive(Serialize, JsonSchema)]
pub struct PastRun {
    started: String,
    result: RunResult,
}

operation!("list_runs", ListRuns -> Vec<PastRun>, |self, context| {
    let runs = context.app.runs(Some(&ScriptFile::named(&context.app.home, &self.script)?), 50).await?.into_iter();
    Ok(runs.filter_map(|run| Some(PastRun { started: run.started.to_string(), result: serde_json::from_value(run.result).ok()? })).collect())
});

/// A PNG, in Base64.
#[derive(Deserialize, JsonSchema)]
pub struct RunPicture {
    run_id: String,
}

operation!("run_picture", RunPicture -> String, |self, context| {
    let path = context.app.screenshot_of_run(Home::word(&self.run_id)?);
    Ok(BASE64_STANDARD.encode(std::fs::read(&path).map_err(|error| Error::file(&path, &error))?))
});

async fn open(studio: &Arc<Studio>, file: ScriptFile) -> Result<(), Error> {
    let shown = Shown::of(&studio.app.home, &file)?;
    let mut bench = studio.bench.lock().await;
    if bench.as_ref().is_some_and(|bench| bench.desk.file.path == file.path) {
        return Ok(());
    }
    if let Some(old) = bench.as_mut() {
        if studio.state.borrow().mode == Mode::Running {
            return Err(Error::usage(
                format!("the script {} is running", old.desk.file.name),
                "Wait for it, or open it and press Stop.",
            ));
        }
        old.stop_job(studio).await;
        old.stop_answer(studio).await;
    }
    studio.conversation.send_replace(conversation::load(&studio.app.home, &file));
    studio.state.send_replace(State { script: Some(shown), ..State::default() });
    studio.picture.send_replace(String::new());
    *bench = Some(Bench::new(Arc::new(Desk::new(studio.clone(), file))));
    Ok(())
}

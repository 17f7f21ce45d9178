use std::sync::Arc;

use base64::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_app::Error;
use tabreel_app::scripts::{RunResult, ScriptFile};
use tabreel_home::Home;
use tabreel_script::{Document, Path, Syntax};

use crate::editing::ScriptChange;
use crate::editor::Editor;
use crate::state::{Mode, Shown, State};
use crate::workspace::Workspace;
use crate::{Studio, conversation};

const SAMPLE: &str = "practice";

#[derive(Deserialize, JsonSchema)]
pub struct OpenScript {
    script: String,
}

operation!("open_script", OpenScript -> (), |self, context| {
    open(&context.studio, ScriptFile::named(&context.app.home, &self.script)?).await?;
    // The steps can be worked on without a page.
    if let Err(error) = context.workspace().await?.show_start(context, false).await {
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
    change: ScriptChange,
}

operation!("edit_script", EditScript -> String, |self, context| {
    let (studio, mut workspace) = (&context.studio, context.workspace().await?);
    let mode = studio.state.borrow().mode;
    match mode {
        Mode::Running => return Err(Error::usage("the script is running", "Wait for it, or stop it.")),
        Mode::Recording => workspace.stop_job(studio).await,
        Mode::Idle => {}
    }
    let keeps_order = matches!(self.change, ScriptChange::Accept { .. } | ScriptChange::MakeInput { .. } | ScriptChange::Apply { .. });
    let made = self.change.make(studio, &workspace.editor, &self.version);
    if made.is_ok() && !keeps_order {
        studio.change(|state| (state.progress, _) = (Default::default(), state.picked.take_if(|picked| picked.path.is_some())));
    }
    if mode == Mode::Recording {
        workspace.record(context).await?;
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
        context.studio.pending.finish().await;
    }
    let (studio, mut workspace) = (&context.studio, context.workspace().await?);
    match self {
        Self::Record => workspace.record(context).await?,
        Self::Run { inputs, from, to } => workspace.run(context, inputs, (from, to)).await?,
        Self::Stop => workspace.stop_job(studio).await,
        Self::GoOn => {
            studio.change(|state| state.paused = None);
            workspace.go_on.notify_waiters();
        }
        Self::StartOver => {
            workspace.stop_job(studio).await;
            workspace.show_start(context, true).await?;
        }
        Self::StopAnswer => workspace.stop_answer(studio).await,
        Self::ForgetConversation => {
            workspace.stop_answer(studio).await;
            studio.conversation.send_replace(Default::default());
            conversation::store(studio, &workspace.editor.file);
        }
    }
    Ok(())
});

#[derive(Deserialize, JsonSchema)]
pub struct AskAssistant {
    text: String,
}

operation!("ask_assistant", AskAssistant -> (), |self, context| {
    let mut workspace = context.workspace().await?;
    workspace.stop_answer(&context.studio).await;
    workspace.ask(context, self.text, false);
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
    let mut workspace = studio.workspace.lock().await;
    if workspace.as_ref().is_some_and(|workspace| workspace.editor.file.path == file.path) {
        return Ok(());
    }
    if let Some(old) = workspace.as_mut() {
        if studio.state.borrow().mode == Mode::Running {
            return Err(Error::usage(
                format!("the script {} is running", old.editor.file.name),
                "Wait for it, or open it and press Stop.",
            ));
        }
        old.stop_job(studio).await;
        old.stop_answer(studio).await;
    }
    studio.conversation.send_replace(conversation::load(&studio.app.home, &file));
    studio.state.send_replace(State { script: Some(shown), ..State::default() });
    studio.picture.send_replace(String::new());
    *workspace = Some(Workspace::new(Arc::new(Editor::new(studio.clone(), file))));
    Ok(())
}

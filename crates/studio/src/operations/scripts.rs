//! The script that is open.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabreel_app::scripts::ScriptFile;
use tabreel_app::{Error, Via};
use tabreel_assistant::Conversation;
use tabreel_script::Path;

use crate::editing::ScriptChange;
use crate::editor::Editor;
use crate::state::Mode;
use crate::workspace::Workspace;
use crate::{Context, Studio, conversation};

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

/// Returns the script's new version.
#[derive(Deserialize, JsonSchema)]
pub struct EditScript {
    version: String,
    change: ScriptChange,
}

operation!("edit_script", EditScript -> String, |self, context| {
    context.to_the_end(|context| async move { edit(&context, self.version, self.change).await }).await
});

async fn edit(
    context: &Context,
    mut version: String,
    change: ScriptChange,
) -> Result<String, Error> {
    let (studio, mut workspace) = (&context.studio, context.workspace().await?);
    let mode = studio.state.borrow().mode;
    match mode {
        Mode::Running => {
            return Err(Error::usage("the script is running", "Wait for it, or stop it."));
        }
        Mode::Recording => {
            // What the recording writes as it ends is no change from elsewhere.
            let is_current =
                version == workspace.editor.version()? || matches!(change, ScriptChange::Undo);
            workspace.stop_job(studio).await;
            version = if is_current { workspace.editor.version()? } else { version };
        }
        Mode::Idle => {}
    }
    let may_move_steps = matches!(
        change,
        ScriptChange::Steps { .. }
            | ScriptChange::Move { .. }
            | ScriptChange::Text { .. }
            | ScriptChange::Offer { .. }
            | ScriptChange::Undo
            | ScriptChange::Redo
    );
    let made = change.make(&workspace.editor, &version).await;
    if made.is_ok() && may_move_steps {
        studio.change(|state| {
            (state.progress, _) =
                (Default::default(), state.picked.take_if(|picked| picked.path.is_some()))
        });
    }
    if mode == Mode::Recording {
        workspace.record(context).await?;
    }
    made
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Control {
    Record,
    /// `from` begins on the page as it is; `to` ends before that step.
    Run {
        inputs: Map<String, Value>,
        from: Option<Path>,
        to: Option<Path>,
        #[serde(default)]
        in_my_browser: bool,
    },
    Stop,
    /// After a `pause` step.
    GoOn,
    /// A fresh tab at the script's start.
    StartOver,
    StopAnswer,
    StartAfresh,
    /// To the conversation from before that.
    GoBack,
}

operation!("control", Control -> (), |self, context| {
    // What was typed during a pause belongs before the run's next step.
    if matches!(self, Self::GoOn) {
        context.studio.pending.finish().await;
    }
    let (studio, mut workspace) = (&context.studio, context.workspace().await?);
    let mode = studio.state.borrow().mode;
    match self {
        Self::Run { .. } | Self::Record if mode == Mode::Running => {
            return Err(Error::usage("the script is running", "Wait for it, or stop it."));
        }
        Self::Record => workspace.record(context).await?,
        Self::Run { inputs, from, to, in_my_browser } => {
            workspace.run(context, inputs, (from, to), if in_my_browser { Via::User } else { Via::Own }).await?
        }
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
        Self::StartAfresh | Self::GoBack => {
            workspace.stop_answer(studio).await;
            let change = if matches!(self, Self::GoBack) { Conversation::go_back } else { Conversation::start_afresh };
            studio.conversation.send_modify(change);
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

async fn open(studio: &Arc<Studio>, file: ScriptFile) -> Result<(), Error> {
    let mut workspace = studio.workspace.lock().await;
    drop(file.parse()?);
    if workspace.as_ref().is_none_or(|open| open.editor.file.path != file.path) {
        studio.close(&mut workspace).await?;
        studio.conversation.send_replace(conversation::load(&file));
        *workspace = Some(Workspace::new(Arc::new(Editor::new(studio.clone(), file))));
    }
    workspace.iter().for_each(|open| open.editor.refresh());
    Ok(())
}

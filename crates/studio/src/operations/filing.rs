//! Making, renaming, copying, deleting and importing scripts. Each returns the name to open the script by.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_app::operations::CreateScript;
use tabreel_app::scripts::{DeletedScript, ScriptFile};
use tabreel_app::{Error, ErrorKind};
use tabreel_script::{Document, Syntax};
use tokio::sync::MutexGuard;

use crate::Context;
use crate::workspace::Workspace;

const SAMPLE: &str = "practice";

#[derive(Deserialize, JsonSchema)]
pub struct NewScript {
    title: String,
    start_url: String,
}

operation!("new_script", NewScript -> String, |self, context| {
    let (title, file) = (self.title.trim(), ScriptFile::titled(&context.app.home, &self.title)?);
    if file.path.exists() {
        return Err(Error::new(ErrorKind::Exists, format!("there is a script called {title} already"), "Choose another name."));
    }
    let _closed = closed(context, &file).await?;
    context.studio.move_history(&file, "", None);
    context.studio.spreadsheets.hand_over(&file, None);
    let create = CreateScript { script: file.name.clone(), start_url: self.start_url, inputs: None, steps: Vec::new() };
    create.run(&context.inner).await?;
    Ok(context.app.rename_script(&file, title).await?.name)
});

/// Writes the sample script if it is not there.
#[derive(Deserialize, JsonSchema)]
pub struct OpenSample {}

operation!("sample_script", OpenSample -> &'static str, |self, context| {
    let (file, site) = (ScriptFile::named(&context.app.home, SAMPLE)?, context.studio.practice.get());
    let site = site.ok_or_else(|| Error::usage("the practice site is not being served", "Open the Studio."))?;
    context.app.free_name(&file).await?;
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

#[derive(Deserialize, JsonSchema)]
pub struct RenameScript {
    script: String,
    title: String,
}

operation!("rename_script", RenameScript -> String, |self, context| {
    context.to_the_end(|context| async move {
        let file = ScriptFile::named(&context.app.home, &self.script)?;
        let (_closed, was) = (closed(&context, &file).await?, file.text()?);
        let to = context.app.rename_script(&file, &self.title).await?;
        context.studio.move_history(&file, &was, Some(&to));
        context.studio.spreadsheets.hand_over(&file, Some(&to));
        context.app.move_schedules(&file.path, &to.path)?;
        Ok(to.name)
    }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct DuplicateScript {
    script: String,
}

operation!("duplicate_script", DuplicateScript -> String, |self, context| {
    Ok(context.app.duplicate_script(&ScriptFile::named(&context.app.home, &self.script)?).await?.name)
});

/// Returns the id that brings it back.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteScript {
    script: String,
}

operation!("delete_script", DeleteScript -> String, |self, context| {
    context.to_the_end(|context| async move {
        let file = ScriptFile::named(&context.app.home, &self.script)?;
        // Its schedule would run whichever script took the name next.
        if context.app.is_scheduled(&file) {
            return Err(Error::usage(format!("{} is on a schedule", file.title()), "Remove its schedule first."));
        }
        let _closed = closed(&context, &file).await?;
        context.studio.move_history(&file, "", None);
        context.studio.spreadsheets.hand_over(&file, None);
        context.app.delete_script(&file).await
    }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct DeletedScripts {}

operation!("deleted_scripts", DeletedScripts -> Vec<DeletedScript>, |self, context| { Ok(context.app.deleted_scripts()) });

#[derive(Deserialize, JsonSchema)]
pub struct RestoreScript {
    id: String,
}

operation!("restore_script", RestoreScript -> String, |self, context| {
    context.to_the_end(|context| async move { Ok(context.app.restore_script(&self.id).await?.name) }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct ImportScript {
    /// The id that the file was sent under.
    upload: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ImportedScript {
    script: String,
    /// What was left out.
    notes: Vec<String>,
}

operation!("import_script", ImportScript -> ImportedScript, |self, context| {
    let (path, sent) = context.sent_file(&self.upload)?;
    let (file, notes) = context.app.import_script(&path).await.map_err(|error| sent.unnamed_in(error))?;
    Ok(ImportedScript { script: file.name, notes })
});

/// Closes the script if it is the open one. No script is opened until the guard goes.
async fn closed<'a>(
    context: &'a Context,
    file: &ScriptFile,
) -> Result<MutexGuard<'a, Option<Workspace>>, Error> {
    context.studio.batches.must_be_idle(file)?;
    let mut workspace = context.studio.workspace.lock().await;
    if workspace.as_ref().is_some_and(|open| open.editor.file.path == file.path) {
        context.studio.close(&mut workspace).await?;
    }
    Ok(workspace)
}

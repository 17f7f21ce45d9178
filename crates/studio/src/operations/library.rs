use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_app::{Error, ErrorKind, GemId, Imported, Progress};

use crate::Context;

const MOST_DELETED: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub struct TagGem {
    id: String,
    #[serde(default)]
    add: Vec<String>,
    #[serde(default)]
    remove: Vec<String>,
}

operation!("tag_gem", TagGem -> Vec<String>, |self, context| {
    Ok(context.app.tag_gem(GemId(self.id), self.add, self.remove).await?.all_tags())
});

#[derive(Deserialize, JsonSchema)]
pub struct DeleteGem {
    id: String,
}

operation!("delete_gem", DeleteGem -> (), |self, context| {
    let (app, id) = (&context.app, GemId(self.id));
    app.gem(id.clone()).await?;
    let gem = app.library(move |library| Ok(library.take(&id)?)).await?;
    let mut deleted = context.studio.deleted.lock().await;
    deleted.insert(0, gem);
    deleted.truncate(MOST_DELETED);
    Ok(())
});

#[derive(Deserialize, JsonSchema)]
pub struct RestoreGem {
    id: String,
}

operation!("restore_gem", RestoreGem -> (), |self, context| {
    let gem = context.studio.deleted.lock().await.iter().find(|it| it.gem.id.0 == self.id).cloned();
    let gem = gem.ok_or_else(|| Error::new(ErrorKind::NotFound, "that gem is gone for good", "Save its page again."))?;
    context.app.library(move |library| Ok(library.put_back(gem)?)).await
});

#[derive(Deserialize, JsonSchema)]
pub struct ImportLibrary {
    /// The name of the folder that the files were sent to. It is removed afterwards.
    batch: String,
}

operation!("import_library", ImportLibrary -> Imported, |self, context| {
    let folder = context.app.home.incoming(&self.batch)?;
    let files = std::fs::read_dir(&folder).map_err(|error| Error::file(&folder, &error))?;
    let imported = context.app.import(files.flatten().map(|file| file.path()).collect(), percent(context)).await;
    let _ = std::fs::remove_dir_all(&folder);
    imported.map_err(|error| Error { message: error.message.replace(&*folder.join("").to_string_lossy(), ""), ..error })
});

#[derive(Deserialize, JsonSchema)]
pub struct ExportLibrary {
    /// Taken from the user's home folder, unless it is absolute.
    folder: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Exported {
    folder: PathBuf,
    count: usize,
    /// How many notes were left as the user has edited them.
    edited: usize,
}

operation!("export_library", ExportLibrary -> Exported, |self, context| {
    let name = self.folder.trim().trim_start_matches("~/");
    let home = etcetera::home_dir().ok().filter(|_| !name.is_empty());
    let folder = home.ok_or_else(|| Error::usage("no folder was named", "Give one."))?.join(name);
    let written = context.app.export_library(folder.clone(), percent(context)).await?;
    Ok(Exported { count: written.count, edited: written.edited.len(), folder })
});

fn percent(context: &Context) -> impl FnMut(u64, u64) + use<> {
    let context = context.clone();
    move |done, total| context.report(Progress::Note(format!("{}%", done * 100 / total.max(1))))
}

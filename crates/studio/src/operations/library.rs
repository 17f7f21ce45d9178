//! What the Library screen does beyond searching and reading.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_app::operations::{GetGem, ShownGem};
use tabreel_app::{Difference, Error, GemId, History, Imported, Saved};
use tabreel_library::Anchors;

use super::percent;
use crate::Sent;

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

/// Returns the id that brings it back.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteGem {
    id: String,
}

operation!("delete_gem", DeleteGem -> String, |self, context| {
    context.to_the_end(|context| async move {
        let id = context.app.gem(GemId(self.id)).await?.id;
        context.studio.deleted.add(context.app.library(move |library| Ok(library.take(&id)?)).await?)
    }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct DeletedGems {}

#[derive(Serialize, JsonSchema)]
pub struct DeletedGem {
    id: String,
    title: String,
}

operation!("deleted_gems", DeletedGems -> Vec<DeletedGem>, |self, context| {
    let all = context.studio.deleted.all();
    Ok(all.iter().map(|(id, it)| DeletedGem { id: id.clone(), title: it.gem.draft.title.clone() }).collect())
});

/// Returns the gem's own id.
#[derive(Deserialize, JsonSchema)]
pub struct RestoreGem {
    id: String,
}

operation!("restore_gem", RestoreGem -> GemId, |self, context| {
    context.to_the_end(|context| async move {
        let deleted = context.studio.deleted.get(&self.id, "gem")?;
        let id = deleted.gem.id.clone();
        context.app.library(move |library| Ok(library.put_back(deleted)?)).await?;
        context.studio.deleted.remove(&self.id);
        Ok(id)
    }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct GemHistory {
    id: String,
}

operation!("gem_history", GemHistory -> History, |self, context| { context.app.history(GemId(self.id)).await });

#[derive(Deserialize, JsonSchema)]
pub struct GemVersion {
    id: String,
    version: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownVersion {
    gem: ShownGem,
    /// From the version before it.
    changes: Difference,
}

operation!("gem_version", GemVersion -> ShownVersion, |self, context| {
    let changes = context.app.diff(GemId(self.id.clone()), None, Some(self.version)).await?;
    let gem = GetGem { id: self.id, version: Some(self.version), cursor: None, max_tokens: None }.run(&context.inner).await?;
    Ok(ShownVersion { gem, changes })
});

#[derive(Deserialize, JsonSchema)]
pub struct RestoreVersion {
    id: String,
    version: u32,
}

operation!("restore_version", RestoreVersion -> (), |self, context| {
    context.app.restore_version(GemId(self.id), self.version).await
});

#[derive(Deserialize, JsonSchema)]
pub struct SaveAnswer {
    answer: String,
}

operation!("save_answer", SaveAnswer -> Saved, |self, context| {
    let draft = context.studio.answers.get(&self.answer, "answer")?;
    context.to_the_end(|context| async move { context.save_with(draft, Anchors::Unknown).await }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct ImportLibrary {
    /// The id that the files were sent under.
    upload: String,
}

operation!("import_library", ImportLibrary -> Imported, |self, context| {
    context.to_the_end(|context| async move {
        let sent = Sent(context.app.home.incoming(&self.upload)?);
        let files = std::fs::read_dir(&sent.0).map_err(|error| Error::file(&sent.0, &error))?;
        let imported = context.app.import(files.flatten().map(|file| file.path()).collect(), percent(&context)).await;
        imported.map_err(|error| sent.unnamed_in(error))
    }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct ExportLibrary {
    /// Taken from the user's home folder, unless it is absolute. `~` is that folder.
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
    let home = etcetera::home_dir().ok().filter(|_| !self.folder.trim().is_empty());
    let folder = from_home(home.ok_or_else(|| Error::usage("no folder was named", "Give one."))?, self.folder.trim());
    let written = context.app.export_library(folder.clone(), percent(context)).await?;
    Ok(Exported { count: written.count, edited: written.edited.len(), folder })
});

fn from_home(home: PathBuf, folder: &str) -> PathBuf {
    let below =
        folder.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\']));
    home.join(below.map_or(folder, |rest| rest.trim_start_matches(['/', '\\'])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tilde_is_the_home_folder() {
        for (given, meant) in [
            ("~", "/h"),
            ("~/", "/h"),
            ("~//a", "/h/a"),
            ("a", "/h/a"),
            ("~a", "/h/~a"),
            ("/a", "/a"),
        ] {
            assert_eq!(from_home("/h".into(), given), PathBuf::from(meant));
        }
    }
}

//! Bringing gems into the library, and writing them out.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_app::keep::{BookmarksRead, ReadBookmarks, Restored};
use tabreel_app::{Error, Imported, Progress};

use super::percent;
use crate::Sent;

/// How many there are.
#[derive(Deserialize, JsonSchema)]
pub struct UnreadBookmarks {}

operation!("unread_bookmarks", UnreadBookmarks -> usize, |self, context| {
    Ok(context.unread_bookmarks(&ReadBookmarks::default()).await?.len())
});

/// Cancelling it stops it, and the next call goes on from there.
#[derive(Deserialize, JsonSchema)]
pub struct FetchBookmarks {}

operation!("read_bookmarks", FetchBookmarks -> BookmarksRead, |self, context| {
    let progress = |done, total| context.report(Progress::Note(format!("{done} of {total} pages")));
    let quiet = context.studio.detached();
    quiet.read_bookmarks(ReadBookmarks::default(), progress).await
});

#[derive(Deserialize, JsonSchema)]
pub struct RestoreBackup {
    /// The id that the file was sent under.
    upload: String,
}

operation!("restore_backup", RestoreBackup -> Restored, |self, context| {
    context.to_the_end(|context| async move {
        let (path, sent) = context.sent_file(&self.upload)?;
        context.app.restore_library(path).await.map_err(|error| sent.unnamed_in(error))
    }).await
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
    /// How many gems a block left out.
    blocked: usize,
}

operation!("export_library", ExportLibrary -> Exported, |self, context| {
    let folder = expanded(&self.folder)?;
    let written = context.app.export_library(folder.clone(), percent(context)).await?;
    Ok(Exported { count: written.count, edited: written.edited.len(), blocked: written.blocked, folder })
});

/// A path that a person has typed, which is below their home folder unless it is whole.
pub(super) fn expanded(typed: &str) -> Result<PathBuf, Error> {
    let home = etcetera::home_dir().ok().filter(|_| !typed.trim().is_empty());
    Ok(from_home(
        home.ok_or_else(|| Error::usage("no place was named", "Give one."))?,
        // Windows copies a path with quotes around it.
        typed.trim().trim_matches('"'),
    ))
}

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

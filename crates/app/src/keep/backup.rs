//! Backing the library up, and restoring it.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use tabreel_library::{Contents, Library};

use crate::{App, Error, Success};

#[derive(Debug, Serialize, JsonSchema)]
pub struct BackedUp {
    pub status: Success,
    pub file: String,
    #[serde(flatten)]
    pub contents: Contents,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Restored {
    pub status: Success,
    #[serde(flatten)]
    pub contents: Contents,
    /// Where the library that was replaced is kept, if there was one.
    pub earlier: Option<String>,
}

impl App {
    /// All of it, whatever is blocked. In a folder, the file is named by the time.
    pub async fn back_up_library(&self, mut file: PathBuf) -> Result<BackedUp, Error> {
        if file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator) {
            let time = format!("{:.0}", jiff::Timestamp::now()).replace(':', "");
            file.push(format!("tabreel-library-{time}.db"));
        }
        self.library(move |library| {
            let (contents, file) = (library.back_up(&file)?, file.to_string_lossy().into_owned());
            Ok(BackedUp { status: Success::Success, file, contents })
        })
        .await
    }

    /// It also serves when the library is damaged.
    pub async fn restore_library(&self, backup: PathBuf) -> Result<Restored, Error> {
        if !backup.is_file() {
            return Err(Error::usage(
                format!("there is no file {}", backup.display()),
                "Give a file that `tabreel library backup` wrote, or a gem's id with --version N.",
            ));
        }
        let path = self.library_path();
        let restore = tokio::task::spawn_blocking(move || Library::restore_backup(&path, &backup));
        let restored = restore.await.map_err(Error::internal)??;
        let earlier = restored.earlier.map(|path| path.to_string_lossy().into_owned());
        Ok(Restored { status: Success::Success, contents: restored.contents, earlier })
    }
}

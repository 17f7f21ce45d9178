//! Downloads of a browser that we launched. Left to itself it writes each over any earlier file of that
//! name, so it is told to write them under their ids in a hidden folder, from which they are moved.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempPath;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::connection::Session;
use crate::lock;

const UNFINISHED: &str = ".unfinished";

pub struct Downloads {
    folders: Arc<Mutex<Vec<PathBuf>>>,
    /// By id, where each one that has ended now is, if it was whole.
    ended: watch::Receiver<HashMap<String, Option<PathBuf>>>,
    _following: AbortOnDropHandle<()>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    guid: String,
    suggested_filename: Option<String>,
    state: Option<String>,
}

impl Downloads {
    pub fn follow(root: &Session) -> Self {
        let (mut events, (sender, ended)) = (root.listen(), watch::channel(HashMap::new()));
        let folders = Arc::<Mutex<Vec<PathBuf>>>::default();
        let known = folders.clone();
        let following = tokio::spawn(async move {
            let mut names = HashMap::new();
            while let Some(event) = events.recv().await {
                let is_ours = event.method.starts_with("Browser.download");
                let Some(Progress { guid, suggested_filename, state }) =
                    is_ours.then(|| event.params()).flatten()
                else {
                    continue;
                };
                names.extend(suggested_filename.map(|name| (guid.clone(), name)));
                if let Some(state) = state.filter(|state| state != "inProgress") {
                    let name = names.remove(&guid).filter(|_| state == "completed");
                    let kept = name.and_then(|name| keep(&lock(&known), &guid, &name));
                    sender.send_modify(|ended| drop(ended.insert(guid, kept)));
                }
            }
        });
        Self { folders, ended, _following: AbortOnDropHandle::new(following) }
    }

    /// What to tell the browser, so that files come into `folder`.
    pub fn behaviour_for(&self, folder: &Path) -> Value {
        let mut folders = lock(&self.folders);
        folders.retain(|known| known != folder);
        folders.push(folder.to_owned());
        json!({ "behavior": "allowAndName", "downloadPath": folder.join(UNFINISHED), "eventsEnabled": true })
    }

    /// Waits for one to end.
    pub async fn path_of(&self, id: &str) -> Option<PathBuf> {
        let mut ended = self.ended.clone();
        ended.wait_for(|ended| ended.contains_key(id)).await.ok()?.get(id)?.clone()
    }
}

fn keep(folders: &[PathBuf], id: &str, name: &str) -> Option<PathBuf> {
    let folder = folders.iter().rfind(|folder| folder.join(UNFINISHED).join(id).is_file())?;
    let name = Path::new(name).file_name().unwrap_or("download".as_ref());
    let mut file = TempPath::try_from_path(folder.join(UNFINISHED).join(id)).ok()?;
    file.disable_cleanup(true);
    let kept = keep_as(file, &folder.join(name));
    // It stays if another download is under way.
    let _ = std::fs::remove_dir(folder.join(UNFINISHED));
    kept.inspect_err(|error| tracing::warn!("a download could not be kept: {error}")).ok()
}

/// Moves `file` to `wanted`, or if that is taken to `NAME-2.EXT`, and so on. Returns where.
pub fn keep_as(mut file: TempPath, wanted: &Path) -> io::Result<PathBuf> {
    let stem = wanted.file_stem().unwrap_or_default().to_string_lossy();
    let ending = wanted.extension().unwrap_or_default();
    let numbered = |number: u32| {
        wanted.with_file_name(format!("{stem}-{number}")).with_added_extension(ending)
    };
    for path in [wanted.to_owned()].into_iter().chain((2..).map(numbered)) {
        file = match file.persist_noclobber(&path) {
            Ok(()) => return Ok(path),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => taken.path,
            Err(other) => return Err(other.error),
        };
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

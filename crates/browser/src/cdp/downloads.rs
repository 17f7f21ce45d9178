//! Downloads of a browser that we launched or borrowed. Left to itself it writes each over any earlier file of that
//! name, so it is told to write them under their ids in a folder of ours, from which they are moved or copied.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempPath;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::connection::Session;
use super::remote_file;
use crate::lock;

const UNFINISHED: &str = ".unfinished";

pub struct Downloads {
    root: Session,
    /// Where a browser on another machine writes them.
    remote: Option<String>,
    folders: Arc<Mutex<Vec<PathBuf>>>,
    /// By id, each one that has ended, with its file if it was whole. A remote one has only its name.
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
    pub fn follow(root: &Session, remote: Option<String>) -> Self {
        let (mut events, (sender, ended)) = (root.listen(), watch::channel(HashMap::new()));
        let folders = Arc::<Mutex<Vec<PathBuf>>>::default();
        let (known, is_remote) = (folders.clone(), remote.is_some());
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
                    let kept = name.and_then(|name| {
                        let name = Path::new(&name).file_name().unwrap_or("download".as_ref());
                        if is_remote { Some(name.into()) } else { keep(&lock(&known), &guid, name) }
                    });
                    sender.send_modify(|ended| drop(ended.insert(guid, kept)));
                }
            }
        });
        Self {
            root: root.clone(),
            remote,
            folders,
            ended,
            _following: AbortOnDropHandle::new(following),
        }
    }

    /// What to tell the browser, so that files come into `folder`.
    pub fn behaviour_for(&self, folder: &Path) -> Value {
        let mut folders = lock(&self.folders);
        folders.retain(|known| known != folder && self.remote.is_none());
        folders.push(folder.to_owned());
        let path = self.remote.as_ref().map_or_else(|| folder.join(UNFINISHED), PathBuf::from);
        json!({ "behavior": "allowAndName", "downloadPath": path, "eventsEnabled": true })
    }

    /// Waits for one to end.
    pub async fn path_of(&self, id: &str) -> Option<PathBuf> {
        let mut ended = self.ended.clone();
        let file = ended.wait_for(|ended| ended.contains_key(id)).await.ok()?.get(id)?.clone()?;
        let Some(remote) = &self.remote else { return Some(file) };
        // A borrowed browser serves one run at a time.
        let folder = lock(&self.folders).last()?.clone();
        let fetching = async {
            std::fs::create_dir_all(folder.join(UNFINISHED))?;
            let mut copy = tempfile::NamedTempFile::new_in(folder.join(UNFINISHED))?;
            remote_file::copy(&self.root, &format!("{remote}/{id}"), &mut copy).await?;
            let kept = keep_as(copy.into_temp_path(), &folder.join(file));
            let _ = std::fs::remove_dir(folder.join(UNFINISHED));
            kept
        };
        fetching
            .await
            .inspect_err(|error| tracing::warn!("a download could not be fetched: {error}"))
            .ok()
    }
}

fn keep(folders: &[PathBuf], id: &str, name: &OsStr) -> Option<PathBuf> {
    let folder = folders.iter().rfind(|folder| folder.join(UNFINISHED).join(id).is_file())?;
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

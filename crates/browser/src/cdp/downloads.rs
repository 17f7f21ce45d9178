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
use crate::{Error, lock};

const UNFINISHED: &str = ".unfinished";

/// The file of a download that was whole.
type Ending = Result<Option<PathBuf>, Error>;

pub struct Downloads {
    /// Where a browser on another machine writes them.
    remote: Option<String>,
    folders: Arc<Mutex<Vec<PathBuf>>>,
    /// By id, each one that has ended.
    ended: watch::Receiver<HashMap<String, Ending>>,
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
        let (known, source) = (folders.clone(), remote.clone().map(|path| (root.clone(), path)));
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
                let Some(state) = state.filter(|state| state != "inProgress") else { continue };
                let ending = match names.remove(&guid).filter(|_| state == "completed") {
                    None => Ok(None),
                    Some(name) => {
                        let file = Path::new(&name).file_name().unwrap_or("download".as_ref());
                        let folders = lock(&known).clone();
                        let kept = match &source {
                            Some(source) => fetch(source, folders.last(), &guid, file).await,
                            None => keep(&folders, &guid, file),
                        };
                        kept.map_err(|error| Error::LostDownload(error.to_string()))
                    }
                };
                sender.send_modify(|ended| drop(ended.insert(guid, ending)));
            }
        });
        Self { remote, folders, ended, _following: AbortOnDropHandle::new(following) }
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
    pub async fn path_of(&self, id: &str) -> Ending {
        let mut ended = self.ended.clone();
        let all = ended.wait_for(|ended| ended.contains_key(id)).await;
        all.map_err(|_| Error::Disconnected)?.get(id).cloned().unwrap_or(Ok(None))
    }
}

/// A borrowed browser serves one run at a time, so there is one folder.
async fn fetch(
    (root, remote): &(Session, String),
    folder: Option<&PathBuf>,
    id: &str,
    name: &OsStr,
) -> io::Result<Option<PathBuf>> {
    let Some(folder) = folder else { return Ok(None) };
    std::fs::create_dir_all(folder.join(UNFINISHED))?;
    let mut copy = tempfile::NamedTempFile::new_in(folder.join(UNFINISHED))?;
    remote_file::copy(root, &format!("{remote}/{id}"), &mut copy).await?;
    move_in(copy.into_temp_path(), folder, name)
}

fn keep(folders: &[PathBuf], id: &str, name: &OsStr) -> io::Result<Option<PathBuf>> {
    let has_it = |folder: &&PathBuf| folder.join(UNFINISHED).join(id).is_file();
    let Some(folder) = folders.iter().rfind(has_it) else { return Ok(None) };
    let mut file = TempPath::try_from_path(folder.join(UNFINISHED).join(id))?;
    file.disable_cleanup(true);
    move_in(file, folder, name)
}

fn move_in(file: TempPath, folder: &Path, name: &OsStr) -> io::Result<Option<PathBuf>> {
    let kept = keep_as(file, &folder.join(name));
    // It stays if another download is under way.
    let _ = std::fs::remove_dir(folder.join(UNFINISHED));
    kept.map(Some)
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

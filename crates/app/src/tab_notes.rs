//! What is remembered about a tab between calls. It is a file, so that a ref works from any process,
//! and it is only written by whoever holds the tab.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabreel_browser::TabId;
use tabreel_home::Home;
use tabreel_runner::agent::Memory;

use crate::Error;

/// A tab may be closed without our knowing, and an agent is done with its refs within a day.
const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TabNotes {
    /// `open_tab` opened it, or a page that we acted on did.
    pub is_ours: bool,
    pub memory: Memory,
}

impl TabNotes {
    pub fn load(home: &Home, tab: &TabId) -> Self {
        let stored =
            fs::read(file(home, tab)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut notes: Self = stored.unwrap_or_default();
        notes.memory.refs.belong_to(&tab.to_string());
        notes
    }

    /// Not synced: the tab would not outlive a crash of the machine either.
    pub fn save(&self, home: &Home, tab: &TabId) -> Result<(), Error> {
        let (path, folder) = (file(home, tab), home.state.join("tabs"));
        if !path.exists() {
            Home::make_folder(&folder)?;
            Home::remove_older(&folder, KEPT_FOR);
        }
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(&folder)?;
            draft.write_all(&serde_json::to_vec(self)?)?;
            draft.persist(&path)?;
            Ok(())
        };
        write().map_err(|error| Error::file(&path, &error))
    }

    pub fn forget(home: &Home, tab: &TabId) {
        let _ = fs::remove_file(file(home, tab));
    }
}

fn file(home: &Home, tab: &TabId) -> PathBuf {
    let name = tab.to_string().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    home.state.join("tabs").join(name + ".json")
}

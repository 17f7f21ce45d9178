//! What is remembered about a tab between calls. It is a file, so that a ref works from any process,
//! and it is only written by whoever holds the tab.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabreel_browser::TabId;
use tabreel_home::Home;
use tabreel_runner::agent::Memory;
use tabreel_script::Draft;

use crate::Error;

/// A tab may be closed without our knowing, and an agent is done with its refs within a day.
const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TabNotes {
    /// `open_tab` opened it, or a page that we acted on did.
    pub is_ours: bool,
    pub memory: Memory,
    /// A page that we acted on opened it, so its steps belong in that tab's script.
    pub is_popup: bool,
    /// How many of its pop-ups it had opened before its draft began.
    pub earlier_popups: usize,
    /// Its draft has been previewed or saved since the last step.
    pub is_shown: bool,
    /// The scripts that its draft has been saved as, each with its text.
    pub saved: BTreeMap<PathBuf, String>,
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

    /// A draft that has been saved can be saved again, until the next step begins a new one.
    pub fn begin_steps(&mut self) {
        self.is_shown = false;
        if !std::mem::take(&mut self.saved).is_empty() {
            self.memory.start_over();
            self.earlier_popups = self.memory.popups.len();
        }
    }

    /// The drafts of the tabs that it has opened since its own began, and of those that they opened.
    pub fn popup_drafts(&self, home: &Home) -> Vec<Draft> {
        let mut ids: Vec<_> =
            self.memory.popups.iter().skip(self.earlier_popups).cloned().collect();
        let mut drafts = Vec::new();
        while let Some(id) = ids.get(drafts.len()) {
            let Memory { draft, popups, .. } = Self::of(home, id).memory;
            drafts.push(draft);
            let new: Vec<_> = popups.into_iter().filter(|id| !ids.contains(id)).collect();
            ids.extend(new);
        }
        drafts
    }

    /// Whether a tab that it opened earlier has been used since. No step of this draft would open that tab.
    pub fn has_used_earlier_popup(&self, home: &Home) -> bool {
        let start = self.memory.draft.steps.first().map_or(0, |step| step.time);
        let mut earlier = self.memory.popups.iter().take(self.earlier_popups);
        earlier.any(|id| Self::of(home, id).memory.draft.steps.iter().any(|step| step.time > start))
    }

    fn of(home: &Home, tab: &str) -> Self {
        TabId::parse(tab).map(|tab| Self::load(home, &tab)).unwrap_or_default()
    }

    /// A pop-up's steps are kept for the script of the tab that opened it.
    pub fn forget(home: &Home, tab: &TabId) {
        if !Self::load(home, tab).is_popup {
            let _ = fs::remove_file(file(home, tab));
        }
    }
}

fn file(home: &Home, tab: &TabId) -> PathBuf {
    let name = tab.to_string().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    home.state.join("tabs").join(name + ".json")
}

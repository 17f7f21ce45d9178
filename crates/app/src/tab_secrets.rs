//! The secrets that each tab has been given. Its pages may repeat them, so whoever reads it has to know them.
//!
//! A tab of a browser that this process launched can be reached by no other, so its secrets stay in memory.
//! Any other tab's are in a private file, masked as stored secrets are, for as long as the tab is open.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabreel_browser::wait::PROMPTLY;
use tabreel_browser::{TabId, TabInfo};
use tabreel_home::Home;
use tabreel_home::secrets::{mask, unmask};
use url::Url;

use crate::Error;

/// For the files of a browser that ended unseen.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

static IN_MEMORY: Mutex<BTreeMap<String, Vec<Entry>>> = Mutex::new(BTreeMap::new());

pub struct TabSecrets<'a>(pub &'a Home);

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    key: Option<String>,
    masked: String,
}

impl TabSecrets<'_> {
    pub(crate) fn of(&self, tab: &TabId) -> Vec<String> {
        self.entries(tab).iter().filter_map(|entry| unmask(&entry.masked)).collect()
    }

    /// `value` takes the place of what `key` had, as each keystroke does in a field.
    pub(crate) fn add(&self, tab: &TabId, key: Option<&str>, value: &str) -> Result<(), Error> {
        let mut entries = self.entries(tab);
        let had = entries.iter().position(|entry| match key {
            Some(_) => entry.key.as_deref() == key,
            None => entry.key.is_none() && unmask(&entry.masked).as_deref() == Some(value),
        });
        match had {
            Some(at) if key.is_some() => drop(entries.remove(at)),
            None if !value.is_empty() => {}
            _ => return Ok(()),
        }
        if !value.is_empty() {
            entries.push(Entry { key: key.map(str::to_owned), masked: mask(value)? });
        }
        let Some(path) = self.file(tab) else {
            in_memory().insert(tab.to_string(), entries);
            return Ok(());
        };
        Home::remove_older(&self.folder(), KEPT_FOR);
        Home::write(&path, &serde_json::to_vec(&entries).map_err(Error::internal)?)
    }

    /// Tabs of one origin share a session, so a page in `tab` at `address` may repeat what the others were given.
    pub(crate) fn inherit(
        &self,
        tab: &TabId,
        address: &str,
        open: &[TabInfo],
    ) -> Result<(), Error> {
        let origin = |address| Url::parse(address).ok().map(|url| url.origin());
        let own = origin(address);
        let kin = open
            .iter()
            .filter(|other| other.id != *tab && own.is_some() && origin(&other.url) == own);
        kin.flat_map(|other| self.of(&other.id)).try_for_each(|secret| self.add(tab, None, &secret))
    }

    pub(crate) fn forget(&self, tab: &TabId) {
        in_memory().remove(&tab.to_string());
        let _ = self.file(tab).map(fs::remove_file);
    }

    /// Forgets each tab of a browser but those that are `open`.
    pub fn forget_closed(&self, browser: &str, open: &[TabInfo]) {
        let files = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        // Another process may have opened a tab since the list was made.
        let is_settled = |file: &fs::DirEntry| {
            let written = file.metadata().and_then(|file| file.modified());
            open.is_empty() || written.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > PROMPTLY))
        };
        for tab in
            files.filter(is_settled).filter_map(|file| TabId::parse(file.file_name().to_str()?))
        {
            if tab.browser == browser && open.iter().all(|info| info.id != tab) {
                self.forget(&tab);
            }
        }
    }

    fn entries(&self, tab: &TabId) -> Vec<Entry> {
        let entries = match self.file(tab) {
            Some(path) => fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()),
            None => in_memory().get(&tab.to_string()).cloned(),
        };
        entries.unwrap_or_default()
    }

    fn file(&self, tab: &TabId) -> Option<PathBuf> {
        let name = tab.to_string().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        (tab.browser != "own").then(|| self.folder().join(name))
    }

    fn folder(&self) -> PathBuf {
        self.0.state.join("tab-secrets")
    }
}

fn in_memory() -> MutexGuard<'static, BTreeMap<String, Vec<Entry>>> {
    IN_MEMORY.lock().unwrap_or_else(PoisonError::into_inner)
}

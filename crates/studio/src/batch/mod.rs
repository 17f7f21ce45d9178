//! Running a script for each row of a spreadsheet.
//!
//! The [`Spreadsheet`] itself is held in memory only. The script's batch [`Folder`] has what a batch needs to be resumed
//! after a restart, but for its secrets. A *sitting* is one stretch of running, which goes on whatever the windows do.

mod folder;
mod setup;
mod sitting;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Map;
use tabreel_app::Error;
use tabreel_app::scripts::{InputsChange, ScriptFile};

pub use folder::{Folder, RowResult, json_lines};
pub use setup::{Setup, bytes_of};
pub use sitting::{News, Sittings};

/// The one that each script is run for, by its file.
#[derive(Default)]
pub struct Spreadsheets(Mutex<HashMap<PathBuf, Spreadsheet>>);

#[derive(Clone, Default)]
pub struct Spreadsheet {
    pub setup: Setup,
    /// None if it was chosen before the program began.
    pub bytes: Option<Arc<[u8]>>,
}

impl Spreadsheets {
    pub fn of(&self, file: &ScriptFile) -> Result<Option<Spreadsheet>, Error> {
        let held = self.all().get(&file.path).cloned();
        let kept = Folder(file.batch_folder()).setup()?;
        Ok(held.or(kept.map(|setup| Spreadsheet { setup, bytes: None })))
    }

    pub fn hold(&self, file: &ScriptFile, spreadsheet: Spreadsheet) {
        self.all().insert(file.path.clone(), spreadsheet);
    }

    /// To the script that it has become, or with None to nobody.
    pub fn hand_over(&self, from: &ScriptFile, to: Option<&ScriptFile>) {
        let mut all = self.all();
        let held = all.remove(&from.path);
        all.extend(to.map(|to| to.path.clone()).zip(held));
    }

    pub fn follow(&self, file: &ScriptFile, change: &InputsChange) -> Result<(), Error> {
        Folder(file.batch_folder()).follow(change)?;
        self.all().get_mut(&file.path).into_iter().for_each(|held| held.setup.follow(change));
        Ok(())
    }

    fn all(&self) -> MutexGuard<'_, HashMap<PathBuf, Spreadsheet>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Spreadsheet {
    /// Whether it has to be chosen again, because the rows that were kept lack a column.
    pub fn is_needed(&self, folder: &Folder) -> Result<bool, Error> {
        let has_all = |(_, values): &(_, Map<_, _>)| {
            self.setup.matches.keys().all(|input| values.contains_key(input))
        };
        Ok(self.bytes.is_none() && !folder.rows()?.first().is_some_and(has_all))
    }
}

//! Running a script for each row of a spreadsheet.
//!
//! All that matters is in the script's batch folder, so a batch can be resumed after a restart. A *sitting* is one
//! stretch of running, which goes on whatever the windows do.

mod setup;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_app::scripts::{Batch, BatchReporter, Ending, Finished, ScriptFile};
use tabreel_app::{Context, Error, ErrorKind, Warning, WarningKind};
use tabreel_home::Home;
use tokio_util::sync::CancellationToken;

pub use setup::{Folder, Setup, bytes_of};

/// The latest of each script, by its file.
#[derive(Default)]
pub struct Sittings(Mutex<HashMap<PathBuf, Arc<Sitting>>>);

#[derive(Default)]
pub struct Sitting {
    pub stop: CancellationToken,
    pub ended: CancellationToken,
    news: Mutex<News>,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct News {
    pub warnings: Vec<Warning>,
    /// Why it ended early.
    pub error: Option<Error>,
}

/// A line of the results.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct RowResult {
    pub row: u64,
    pub status: Ending,
    pub inputs: Map<String, Value>,
    pub outputs: Map<String, Value>,
    pub error: Option<String>,
}

impl Sittings {
    pub fn of(&self, file: &ScriptFile) -> Option<Arc<Sitting>> {
        self.all().get(&file.path).cloned()
    }

    /// Before the script or its spreadsheet changes. Forgets how the last sitting ended.
    pub fn must_be_idle(&self, file: &ScriptFile) -> Result<(), Error> {
        take_ended(&mut self.all(), file)
    }

    /// `file_name` is what the person calls the rows.
    pub fn start(&self, context: Context, batch: Batch, file_name: String) -> Result<(), Error> {
        let (sitting, mut all) = (Arc::new(Sitting::default()), self.all());
        take_ended(&mut all, &batch.run.file)?;
        batch.follow_rename()?;
        all.insert(batch.run.file.path.clone(), sitting.clone());
        let (rows, results) = (batch.rows.display().to_string(), batch.out.display().to_string());
        tokio::spawn(async move {
            let _ending = sitting.ended.clone().drop_guard();
            let ended = batch.start(&context, sitting.clone(), sitting.stop.cancelled()).await;
            // They may hold passwords, and are written afresh for each sitting.
            let _ = std::fs::remove_file(&rows);
            let error = ended.map_or_else(Some, |summary| summary.error);
            sitting.news().error =
                error.filter(|it| it.kind != ErrorKind::Cancelled).map(|error| match error {
                    _ if error.kind == ErrorKind::InvalidArgument
                        && error.message.contains(&results) =>
                    {
                        Error::usage(
                            "the script's inputs have changed since these rows were run",
                            "Change them back, or start over.",
                        )
                    }
                    _ => Error {
                        message: error.message.replace(&rows, &file_name),
                        hint: error.hint.replace(&rows, &file_name),
                        ..error
                    },
                });
        });
        Ok(())
    }

    fn all(&self) -> MutexGuard<'_, HashMap<PathBuf, Arc<Sitting>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sitting {
    pub fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl BatchReporter for Sitting {
    fn warn(&self, warning: &Warning) {
        // The screen says what there is to say of the rows, in the row's own line.
        self.news().warnings.extend((warning.kind != WarningKind::Rows).then(|| warning.clone()));
    }

    fn begin(&self, _: usize, _: usize) {}

    fn finish(&self, _: &Finished) {}
}

/// In the order of the spreadsheet.
pub fn results(folder: &Folder) -> Result<Vec<RowResult>, Error> {
    let text = Home::read(&folder.results())?;
    let mut rows: Vec<RowResult> =
        text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    rows.sort_by_key(|row| row.row);
    Ok(rows)
}

fn take_ended(all: &mut HashMap<PathBuf, Arc<Sitting>>, file: &ScriptFile) -> Result<(), Error> {
    if all.get(&file.path).is_some_and(|sitting| !sitting.ended.is_cancelled()) {
        let message = format!("{} is running for each row", file.title());
        return Err(Error::usage(message, "Wait for it, or stop it."));
    }
    all.remove(&file.path);
    Ok(())
}

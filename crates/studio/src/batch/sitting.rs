//! One stretch of running a batch.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use schemars::JsonSchema;
use serde::Serialize;
use tabreel_app::scripts::{Batch, BatchReporter, Finished, ScriptFile};
use tabreel_app::{Context, Error, ErrorKind, Warning, WarningKind};
use tokio_util::sync::CancellationToken;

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

impl Sittings {
    pub fn of(&self, file: &ScriptFile) -> Option<Arc<Sitting>> {
        self.all().get(&file.path).cloned()
    }

    pub fn is_running(&self, file: &ScriptFile) -> bool {
        self.of(file).is_some_and(|sitting| !sitting.ended.is_cancelled())
    }

    /// Before the script or its spreadsheet changes. Forgets how the last sitting ended.
    pub fn must_be_idle(&self, file: &ScriptFile) -> Result<(), Error> {
        take_ended(&mut self.all(), file)
    }

    pub fn start(&self, context: Context, batch: Batch) -> Result<(), Error> {
        let (sitting, mut all) = (Arc::new(Sitting::default()), self.all());
        take_ended(&mut all, &batch.run.file)?;
        batch.follow_rename()?;
        all.insert(batch.run.file.path.clone(), sitting.clone());
        let results = batch.out.display().to_string();
        tokio::spawn(async move {
            let _ending = sitting.ended.clone().drop_guard();
            let ended = batch.start(&context, sitting.clone(), sitting.stop.cancelled()).await;
            let error = ended.map_or_else(Some, |summary| summary.error);
            sitting.news().error =
                error.filter(|it| it.kind != ErrorKind::Cancelled).map(|error| {
                    match error.kind == ErrorKind::InvalidArgument
                        && error.message.contains(&results)
                    {
                        true => Error::usage(
                            "the script's inputs have changed since these rows were run",
                            "Change them back, or start over.",
                        ),
                        false => error,
                    }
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

fn take_ended(all: &mut HashMap<PathBuf, Arc<Sitting>>, file: &ScriptFile) -> Result<(), Error> {
    if all.get(&file.path).is_some_and(|sitting| !sitting.ended.is_cancelled()) {
        let message = format!("{} is running for each row", file.title());
        return Err(Error::usage(message, "Wait for it, or stop it."));
    }
    all.remove(&file.path);
    Ok(())
}

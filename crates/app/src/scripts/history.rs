//! Past runs, and their screenshots.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use tabreel_library::KeptRun;

use super::ScriptFile;
use crate::{App, Error};

const DEFAULT_DAYS: u32 = 30;

impl App {
    /// The latest first.
    pub async fn runs(
        &self,
        script: Option<&ScriptFile>,
        limit: u32,
    ) -> Result<Vec<KeptRun>, Error> {
        let names =
            script.map(|file| [self.kept_name(&file.path), file.path.display().to_string()]);
        let mut runs = self.library(move |library| Ok(library.runs(names, limit)?)).await?;
        for run in &mut runs {
            run.script = ScriptFile::folder(&self.home).join(&run.script).display().to_string();
        }
        Ok(runs)
    }

    /// From the scripts folder if it lies there, so that a home keeps its history when it is moved.
    fn kept_name(&self, script: &Path) -> String {
        script.strip_prefix(ScriptFile::folder(&self.home)).unwrap_or(script).display().to_string()
    }

    pub(super) async fn keep_run(&self, run: KeptRun) -> Result<(), Error> {
        let run = KeptRun { script: self.kept_name(run.script.as_ref()), ..run };
        let days = self.settings()?.keep_runs_days.unwrap_or(DEFAULT_DAYS);
        let oldest = run
            .started
            .checked_sub(SignedDuration::from_hours(i64::from(days) * 24))
            .unwrap_or(Timestamp::MIN);
        for id in self.library(move |library| Ok(library.keep_run(&run, oldest)?)).await? {
            let _ = std::fs::remove_file(self.screenshot_of_run(&id));
        }
        Ok(())
    }

    pub fn screenshot_of_run(&self, id: &str) -> PathBuf {
        self.home.data.join("runs").join(format!("{id}.png"))
    }
}

//! Past runs, and their screenshots.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tabreel_library::KeptRun;

use super::{Erased, InputsChange, RunResult, ScriptFile, Status, StepResult};
use crate::{App, Error, ErrorKind, Via};

const DEFAULT_DAYS: u32 = 30;

/// A run as the user looks back on it. Its inputs are not for an agent.
#[derive(Clone, Serialize, JsonSchema)]
pub struct PastRun {
    #[schemars(with = "String")]
    pub started: Timestamp,
    pub standing: Standing,
    /// Without the secrets.
    pub inputs: Map<String, Value>,
    pub result: RunResult,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Passed,
    Failed,
    Stopped,
    /// Only some of the steps were to run, and those did.
    Partial,
}

impl PastRun {
    pub fn new(
        result: RunResult,
        started: Timestamp,
        inputs: Map<String, Value>,
        is_whole: bool,
    ) -> Self {
        let standing = match &result.failure {
            Some(failure) if failure.error_type == ErrorKind::Stopped => Standing::Stopped,
            Some(_) => Standing::Failed,
            None if is_whole => Standing::Passed,
            None => Standing::Partial,
        };
        Self { started, standing, inputs, result }
    }

    /// Of a run that was dropped, and so has no result of its own. `steps` are those that had ended.
    pub fn stopped(
        started: Timestamp,
        inputs: Map<String, Value>,
        steps: Vec<StepResult>,
        via: Via,
    ) -> Result<Self, Error> {
        let ms = Timestamp::now().duration_since(started).as_millis() as u64;
        let result = json!({
            "status": Status::Failed, "outputs": {}, "steps": steps, "files": [], "warnings": [],
            "via": via, "run_id": tabreel_home::random_id(6)?, "ms": ms,
        });
        let result = serde_json::from_value(result).map_err(Error::internal)?;
        Ok(Self { started, standing: Standing::Stopped, inputs, result })
    }

    /// None if it cannot be read.
    pub fn of(KeptRun { started, result: kept, .. }: KeptRun) -> Option<Self> {
        let inputs = kept["inputs"].as_object().cloned().unwrap_or_default();
        let standing = Standing::deserialize(&kept["standing"]).ok();
        let run = Self::new(serde_json::from_value(kept).ok()?, started, inputs, true);
        Some(Self { standing: standing.unwrap_or(run.standing), ..run })
    }
}

impl App {
    /// The latest first.
    pub async fn runs(
        &self,
        script: Option<&ScriptFile>,
        limit: u32,
    ) -> Result<Vec<KeptRun>, Error> {
        let names = script.map(|file| self.kept_names(file));
        let mut runs = self.library(move |library| Ok(library.runs(names, limit)?)).await?;
        self.erase_secrets(&mut runs).await?;
        for run in &mut runs {
            run.script = self.script_of(run).path.display().to_string();
        }
        Ok(runs)
    }

    pub async fn past_run(&self, id: String) -> Result<PastRun, Error> {
        let mut kept = self.library(move |library| Ok(library.run(&id)?)).await?;
        self.erase_secrets(kept.as_mut_slice()).await?;
        kept.and_then(PastRun::of).ok_or_else(|| {
            Error::new(ErrorKind::NotFound, "that run is no longer kept", "Run the script again.")
        })
    }

    /// An input may have been made a secret in any editor, which we only learn by looking.
    async fn erase_secrets(&self, runs: &mut [KeptRun]) -> Result<(), Error> {
        let scripts: BTreeMap<_, _> =
            runs.iter().map(|run| (run.script.clone(), self.script_of(run))).collect();
        for (name, file) in scripts {
            let change = InputsChange::up_to(&file);
            let is_exposed =
                |run: &&mut KeptRun| run.script == name && change.exposes(&run.result["inputs"]);
            let exposed = runs.iter_mut().filter(is_exposed);
            if exposed.map(|run| change.apply_to_record(&mut run.result)).count() > 0 {
                self.follow_inputs(&file, &change).await?;
            }
        }
        Ok(())
    }

    /// The screenshot of a run that had a secret goes, since it may show that.
    pub(super) async fn change_runs(
        &self,
        file: &ScriptFile,
        change: InputsChange,
    ) -> Result<Erased, Error> {
        if !self.library_path().exists() {
            return Ok(Erased::default());
        }
        let names = self.kept_names(file);
        let changing = self.library(move |library| {
            let (mut all, mut ids) = (Erased::default(), Vec::new());
            library.change_runs(names, |run| {
                let erased = change.apply_to_record(&mut run.result);
                if !erased.is_empty() {
                    run.result.pointer_mut("/failure/screenshot").map(Value::take);
                    ids.push(run.id.clone());
                }
                all.extend(erased);
            })?;
            Ok((all, ids))
        });
        let (erased, ids) = changing.await?;
        for id in ids {
            let _ = std::fs::remove_file(self.screenshot_of_run(&id));
        }
        Ok(erased)
    }

    /// Keeps a run that has ended by itself. `is_whole`: it was to run every step.
    pub(super) async fn keep_result(
        &self,
        file: &ScriptFile,
        result: &RunResult,
        started: Timestamp,
        inputs: Map<String, Value>,
        is_whole: bool,
    ) -> Result<(), Error> {
        self.keep_run(file, &PastRun::new(result.clone(), started, inputs, is_whole)).await
    }

    pub async fn keep_run(&self, file: &ScriptFile, run: &PastRun) -> Result<(), Error> {
        // To look at the latest run erases what has become a secret since.
        self.runs(Some(file), 1).await?;
        let mut result = json!(run.result);
        (result["standing"], result["inputs"]) = (json!(run.standing), json!(run.inputs));
        let (id, script) = (run.result.run_id.clone(), self.kept_name(&file.path));
        let run = KeptRun { id, script, started: run.started, result };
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

    pub(super) async fn move_runs(&self, from: &ScriptFile, to: &ScriptFile) -> Result<(), Error> {
        let (names, to) = (self.kept_names(from), self.kept_name(&to.path));
        self.library(move |library| Ok(library.move_runs(names, &to)?)).await
    }

    fn script_of(&self, run: &KeptRun) -> ScriptFile {
        ScriptFile::at(ScriptFile::folder(&self.home).join(&run.script))
    }

    fn kept_names(&self, file: &ScriptFile) -> [String; 2] {
        [self.kept_name(&file.path), file.path.display().to_string()]
    }

    /// From the scripts folder if it lies there, so that a home keeps its history when it is moved.
    fn kept_name(&self, script: &Path) -> String {
        script.strip_prefix(ScriptFile::folder(&self.home)).unwrap_or(script).display().to_string()
    }
}

use schemars::JsonSchema;
use serde::Deserialize;
use tabreel_runner::diagnosis::{Case, Diagnosis, diagnose};
use tabreel_script::{Path, Variables};

use super::for_models::given;
use crate::scripts::ScriptFile;
use crate::{Context, Deadline, Effect, Error, Group, Operation, Progress};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DiagnoseFailure {
    pub script: String,
    /// From 0.
    pub step_index: Option<usize>,
    #[schemars(with = "Option<String>")]
    pub path: Option<Path>,
    pub error_message: Option<String>,
    pub screenshot_available: Option<bool>,
    /// Default: the page on which the last run failed at this step, else the active tab.
    pub tab: Option<String>,
}

impl Operation for DiagnoseFailure {
    const NAME: &str = "diagnose_failure";
    const GROUP: Group = Group::Scripts;
    const DESCRIPTION: &str =
        "Find why a step fails. Pass a fix's `edit` to modify_script as it is.";
    const EFFECT: Effect = Effect::None;
    type Output = Diagnosis;

    async fn run(self, context: &Context) -> Result<Diagnosis, Error> {
        let file = ScriptFile::named(&context.app.home, &self.script)?;
        let ((document, mut script, _), lock) = (file.load()?, file.lock()?);
        file.recall(&context.app.home, &script.name, &mut script.inputs)?;
        let edited = std::fs::metadata(&file.path).and_then(|file| file.modified()).ok();
        let last = context
            .app
            .runs(Some(&file), 1)
            .await?
            .pop()
            .filter(|run| edited < run.started.try_into().ok());
        let last = last.and_then(|mut run| {
            serde_json::from_value::<Diagnosis>(run.result["failure"].take()).ok()
        });
        let path =
            self.path.filter(|path| *path != Path::default()).or(self.step_index.map(Path::at));
        let is_meant = |last: &Diagnosis| {
            path.as_ref()
                .is_none_or(|path| last.path.as_ref().is_some_and(|failed| path.holds(failed)))
        };
        let last = last.filter(is_meant);
        if let (None, Some(last)) = (given(&self.tab), &last) {
            return Ok(last.clone());
        }
        let path = last
            .and_then(|last| last.path)
            .or(path)
            .ok_or_else(|| Error::usage("no step was named", "Give step_index."))?;
        let step = script.step(&path).ok_or_else(|| {
            Error::usage(format!("there is no step at {path}"), "Indexes count from 0.")
        })?;
        let variables = Variables::defaults_of(&script);
        let looking = async {
            let (tab, ..) = context.take_tab(given(&self.tab)).await?;
            context.report(Progress::Settling);
            let case = Case::reported(
                step,
                &script,
                &document.data,
                &lock,
                &variables,
                given(&self.error_message),
            );
            Ok(diagnose(tab.as_ref(), case).await.for_script(&self.script))
        };
        context.within(Deadline::after(None)?, looking).await
    }
}

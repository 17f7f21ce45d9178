use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_script::{Change, Document, Edit, Path, Problem, Severity};

use crate::scripts::ScriptFile;
use crate::{Context, Error, Group, Operation, Success};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModifyScript {
    pub script: String,
    pub operation: Change,
    /// From 0. Without it, add appends.
    pub step_index: Option<usize>,
    /// A nested step, such as 3.then.0.
    #[schemars(with = "Option<String>")]
    pub path: Option<Path>,
    /// The whole step, as from suggest_step.
    pub step_data: Option<Map<String, Value>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Modified {
    pub status: Success,
    pub success: bool,
    pub step_index: usize,
    pub path: Path,
    /// `added`, `edited` or `removed`.
    pub action: &'static str,
    pub script_step_count: usize,
}

impl Operation for ModifyScript {
    const NAME: &str = "modify_script";
    const GROUP: Group = Group::Scripts;
    const DESCRIPTION: &str = "Add, replace or remove one step of a script.";
    const MEETS_PAGES: bool = false;
    type Output = Modified;

    async fn run(self, context: &Context) -> Result<Modified, Error> {
        let Self { script, operation, step_index, path, step_data } = self;
        context.may_use_javascript(&step_data.clone().unwrap_or_default().into())?;
        let file = ScriptFile::named(&context.app.home, &script)?;
        context.may_change_script(&file)?;
        let _editing = context.app.home.lock()?;
        let document = file.read()?;
        let refuse = |problem: &Problem| {
            Error::usage(
                format!("the script was not changed: {}", problem.message),
                &problem.suggestion,
            )
        };
        let mut data = document.data.clone();
        let edit = Edit { operation, step_index, path, step_data };
        let path = edit.apply(&mut data).map_err(|problem| refuse(&problem))?;
        let changed = document.with(&data).map_err(|problem| refuse(&problem))?;
        // A script that is broken can still be mended, one step at a time.
        let (before, after) = (errors(&document), errors(&changed));
        let is_new = |problem: &&Problem| before.iter().all(|old| old.message != problem.message);
        if let Some(problem) =
            after.iter().find(is_new).or(after.first()).filter(|_| after.len() > before.len())
        {
            return Err(refuse(problem));
        }
        file.write(&changed)?;
        if let Some(lock) = file.lock().ok().and_then(|lock| lock.accepting(&document, &edit)) {
            file.write_lock(&lock)?;
        }
        let action = match operation {
            Change::Add => "added",
            Change::Edit => "edited",
            Change::Remove => "removed",
        };
        let script_step_count = data["steps"].as_array().map_or(0, Vec::len);
        Ok(Modified {
            status: Success::Success,
            success: true,
            step_index: path.top(),
            path,
            action,
            script_step_count,
        })
    }
}

fn errors(document: &Document) -> Vec<Problem> {
    document
        .check()
        .problems
        .into_iter()
        .filter(|problem| problem.severity == Severity::Error)
        .collect()
}

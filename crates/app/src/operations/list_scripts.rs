use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_script::{Input, InputKind};

use crate::scripts::ScriptFile;
use crate::{Context, Effect, Error, Group, Operation, Success};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListScripts {}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Scripts {
    pub status: Success,
    pub folder: String,
    pub scripts: Vec<ListedScript>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct ListedScript {
    /// What to give as `script`.
    pub name: String,
    /// The `name` inside it.
    pub title: String,
    pub description: String,
    pub start_url: String,
    pub inputs: Vec<Input>,
    pub step_count: usize,
    /// Why it cannot run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Operation for ListScripts {
    const NAME: &str = "list_scripts";
    const GROUP: Group = Group::Scripts;
    const DESCRIPTION: &str = "List the saved scripts and their inputs.";
    const EFFECT: Effect = Effect::None;
    const MEETS_PAGES: bool = false;
    type Output = Scripts;

    async fn run(self, context: &Context) -> Result<Scripts, Error> {
        let home = &context.app.home;
        // An input that is remembered need not be given, but what it holds is not told.
        let load = |file: &ScriptFile| {
            let (_, mut script, _) = file.load()?;
            let remembered = file.remembered(home, &script.name)?;
            for input in script.inputs.iter_mut().filter(|input| input.kind != InputKind::Secret) {
                input.required &= !remembered.contains_key(&input.name);
            }
            Ok::<_, Error>(script)
        };
        let listed = |file: ScriptFile| match load(&file) {
            Ok(script) => ListedScript {
                name: file.name,
                title: script.name,
                description: script.description,
                start_url: script.start_url,
                inputs: script.inputs,
                step_count: script.steps.len(),
                error: None,
            },
            Err(error) => ListedScript {
                name: file.name,
                error: Some(error.message),
                ..ListedScript::default()
            },
        };
        let scripts = ScriptFile::all(home).into_iter().map(listed).collect();
        Ok(Scripts {
            status: Success::Success,
            folder: ScriptFile::folder(home).display().to_string(),
            scripts,
        })
    }
}

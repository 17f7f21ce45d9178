//! The eight operations, as the assistant has them: on the open script and the live tab, and changing nothing.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use tabreel_app::operations::{self, ModifyScript};
use tabreel_app::scripts::ScriptFile;
use tabreel_app::{Caller, Error, parse_request};
use tabreel_assistant::{Card, Outcome, Tools};
use tabreel_model::{Tool, ToolCall};
use tabreel_script::Edit;
use tabreel_script::grammar::{Field, Form, Shape, forms};

use crate::editing::offers::card_for;
use crate::{Context, Studio};

const NAMES: [&str; 8] = [
    "analyze_page",
    "analyze_element",
    "generate_locators",
    "suggest_step",
    "validate_script",
    "diagnose_failure",
    "get_script",
    "modify_script",
];

pub struct ScriptTools {
    /// It has read pages, so it is held to an agent's rules.
    context: tabreel_app::Context,
    studio: Arc<Studio>,
    file: ScriptFile,
}

impl ScriptTools {
    pub fn new(context: &Context, file: ScriptFile) -> Self {
        let (studio, app) = (context.studio.clone(), context.app.clone());
        Self { context: tabreel_app::Context::new(app, Caller::Mcp, |_| {}), studio, file }
    }

    async fn attempt(&self, ToolCall { name, arguments, .. }: &ToolCall) -> Result<Outcome, Error> {
        if !NAMES.contains(&name.as_str()) {
            return Err(Error::usage(
                format!("there is no tool called {name}"),
                format!("The tools are {}.", NAMES.join(", ")),
            ));
        }
        let (studio, definition) = (&self.studio, operations::find(name)?);
        let (schema, mut arguments) = (
            (definition.input_schema)(),
            Value::from(arguments.as_object().cloned().unwrap_or_default()),
        );
        let takes = |field: &str| schema["properties"].get(field).is_some();
        if takes("script") {
            arguments["script"] = json!(self.file.name);
        }
        if takes("tab") {
            arguments["tab"] = json!(studio.shown_tab()?);
        }
        if takes("ref")
            && arguments["ref"].is_null()
            && arguments["element_selector"].is_null()
            && (name == "analyze_element" || arguments["description"].is_null())
        {
            let picked = studio
                .state
                .borrow()
                .picked
                .as_ref()
                .and_then(|picked| serde_json::from_str::<Value>(&picked.analysis).ok());
            arguments["ref"] = picked.unwrap_or_default()["ref"].clone();
        }
        if name == "modify_script" {
            return self.offer(parse_request(arguments)?).map(Outcome::Offer);
        }
        let result = (definition.call)(self.context.clone(), arguments).await?.json;
        Ok(Outcome::Result(result.to_string()))
    }

    fn offer(
        &self,
        ModifyScript { operation, step_index, path, step_data, .. }: ModifyScript,
    ) -> Result<Card, Error> {
        let (edit, document) = (Edit { operation, step_index, path, step_data }, self.file.read()?);
        self.context.may_use_javascript(&json!(edit))?;
        card_for(&self.context.app.home, &document, edit)
    }
}

#[async_trait]
impl Tools for ScriptTools {
    fn definitions(&self) -> Vec<Tool> {
        let tool = |definition: &tabreel_app::Definition| {
            let mut parameters = (definition.input_schema)();
            parameters["properties"]
                .as_object_mut()
                .into_iter()
                .for_each(|fields| fields.retain(|name, _| name != "script" && name != "tab"));
            parameters
                .get_mut("required")
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|names| names.retain(|name| name != "script"));
            Tool {
                name: definition.name.into(),
                description: definition.description.into(),
                parameters,
            }
        };
        operations::ALL
            .iter()
            .filter(|definition| NAMES.contains(&definition.name))
            .map(tool)
            .collect()
    }

    fn kinds_of_step(&self) -> String {
        let line = |form: &Form| {
            let field = |field: &Field| match field.shape {
                Shape::Words(words) => format!("{}: {}", field.name, words.join("|")),
                _ => field.name.to_owned(),
            };
            let fields: Vec<_> = form.own.iter().map(field).collect();
            format!("{} ({}): {}\n", form.action.name, fields.join(", "), form.action.about)
                .replace(" ()", "")
        };
        forms().map(line).collect()
    }

    async fn call(&self, call: &ToolCall) -> Outcome {
        self.attempt(call).await.unwrap_or_else(|error| {
            tracing::debug!("the assistant's call of {} failed: {}", call.name, error.kind);
            Outcome::Error(format!("{error}. {}", error.hint))
        })
    }
}

//! The operations, as the assistant has them: on the open script and the live tab, and changing nothing.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use tabreel_app::operations::{self, ExtractRecords, ModifyScript};
use tabreel_app::records::Records;
use tabreel_app::scripts::ScriptFile;
use tabreel_app::{Caller, Error, Operation, parse_request};
use tabreel_assistant::{Card, Outcome, Tools};
use tabreel_model::{Tool, ToolCall};
use tabreel_script::Edit;
use tabreel_script::grammar::{Field, Form, Shape, forms};

use crate::editing::offers::card_for;
use crate::{Context, Studio};

const NAMES: [&str; 9] = [
    "analyze_page",
    "analyze_element",
    "generate_locators",
    "suggest_step",
    "validate_script",
    "diagnose_failure",
    "get_script",
    "modify_script",
    LISTING,
];
/// It is shown how a list in the live view begins, and can have no other page or file read.
const LISTING: &str = "extract_records";
const SAMPLE_ROWS: usize = 3;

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
        if name == LISTING {
            return self.sample(arguments["list"].as_str()).await;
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

    async fn sample(&self, list: Option<&str>) -> Result<Outcome, Error> {
        let (tab, r#ref) = (Some(self.studio.shown_tab()?), list.map(str::to_owned));
        let wanted = ExtractRecords { tab, r#ref, pages: Some(1), ..Default::default() };
        let Records { list, columns, mut rows, total, lists, .. } =
            wanted.run(&self.context).await?;
        rows.truncate(SAMPLE_ROWS);
        let sample = json!({ "list": list, "columns": columns, "first_rows": rows, "total": total, "other_lists": lists });
        Ok(Outcome::Result(sample.to_string()))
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
        let listing = Tool {
            name: LISTING.into(),
            description: "The columns of the page's main list, or of another by its name. A step that collects one over all its pages is \
                {extract, method: records, store_as}, with `list` unless it is the main one, and `columns`: {found name: new name} to keep only some.".into(),
            parameters: json!({ "type": "object", "properties": { "list": { "type": "string" } } }),
        };
        operations::ALL
            .iter()
            .filter(|definition| NAMES.contains(&definition.name) && definition.name != LISTING)
            .map(tool)
            .chain([listing])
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

//! A step as an agent writes it.

use schemars::{JsonSchema, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};
use tabreel_script::{ACTIONS, Action, did_you_mean, switch, text};

use crate::Error;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    #[schemars(schema_with = "verb_schema")]
    pub r#do: String,
    pub r#ref: Option<String>,
    /// fill: text. select: option. press: key. scroll: up|down|top|bottom. upload: file in the uploads folder. navigate: URL. wait: ms or text. dialog: accept|dismiss|answer.
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    pub value: Value,
    /// For fill: a stored secret's name.
    pub secret: Option<String>,
}

impl Step {
    /// None for `wait`, which does nothing to the page. Fails on all that can be told before anything is done.
    pub fn action(&self) -> Result<Option<Action>, Error> {
        let (verb, value) = (self.r#do.as_str(), &self.value);
        let wrong = |problem: &str| {
            Err(Error::invalid(
                format!("{verb} {problem}"),
                "Refs come from find_elements. Nothing was done.",
            ))
        };
        let (word, has_ref) = (text(value).to_lowercase(), self.r#ref.is_some());
        let action = match verb {
            "fill" if has_ref && self.secret.is_some() != value.is_null() => {
                return wrong("needs either a value or a secret");
            }
            _ if self.secret.is_some() && verb != "fill" => return wrong("takes no secret"),
            "wait" => return Ok(None),
            "double_click" => Action::Click { double: true },
            "check" => Action::check(switch(value) != Some(false)),
            "scroll" if !has_ref => {
                Action::Scroll(Some(if word.is_empty() { "down".into() } else { word }))
            }
            "dialog" => {
                let accept = !matches!(&*word, "dismiss" | "cancel" | "false");
                let is_answer = accept && !matches!(&*word, "" | "accept" | "true");
                Action::Dialog { accept, answer: is_answer.then(|| text(value)) }
            }
            _ => Action::read(verb, &json!({ verb: value, "value": value })).ok_or_else(|| {
                Error::invalid(
                    format!("no step is called {verb:?}"),
                    did_you_mean(verb, &verbs(), "The steps are"),
                )
            })?,
        };
        match &action {
            _ if action.needs_element() && !has_ref => wrong("needs a ref"),
            Action::Select { .. } | Action::Press(_) | Action::Upload(_) | Action::Navigate(_)
                if value.is_null() =>
            {
                wrong("needs a value")
            }
            _ => Ok(Some(action)),
        }
    }
}

fn verbs() -> Vec<&'static str> {
    ACTIONS.iter().map(|form| form.action.name).chain(["double_click", "wait"]).collect()
}

fn verb_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    json_schema!({ "type": "string", "enum": verbs() })
}

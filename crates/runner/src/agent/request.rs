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
    /// fill, type: text. select: option(s). press: key. scroll: up|down|top|bottom. upload: file in the uploads folder. navigate: URL. wait: text, or ms as a number. dialog: accept|dismiss|answer.
    #[serde(default)]
    #[schemars(schema_with = "value_schema")]
    pub value: Value,
    /// A stored secret's name, in place of value.
    pub secret: Option<String>,
    /// drag: a ref, or else `by` [dx,dy].
    pub to: Option<String>,
    #[schemars(with = "Option<Vec<f64>>")]
    pub by: Option<[f64; 2]>,
    /// [x,y] in the element.
    #[schemars(with = "Option<Vec<f64>>")]
    pub at: Option<[f64; 2]>,
    #[serde(default)]
    #[schemars(with = "Option<Vec<String>>")]
    pub modifiers: Value,
    /// fill: keep the text.
    pub append: Option<bool>,
    /// fill: only this phrase.
    pub replace: Option<String>,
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
        let is_typed = matches!(verb, "fill" | "type");
        let (at, to) = (self.at, self.destination());
        let written = json!({
            verb: value, "value": value, "at": at, "to": to, "by": self.by, "double": verb == "double_click",
            "modifiers": self.modifiers, "append": self.append, "replace": self.replace,
        });
        let action = match verb {
            _ if is_typed
                && (has_ref || verb == "type")
                && self.secret.is_some() != value.is_null() =>
            {
                return wrong("needs either a value or a secret");
            }
            _ if self.secret.is_some() && !is_typed => return wrong("takes no secret"),
            "wait" => return Ok(None),
            "check" => Action::check(switch(value) != Some(false)),
            "scroll" if !has_ref => {
                Action::Scroll(Some(if word.is_empty() { "down".into() } else { word }))
            }
            "dialog" => {
                let accept = !matches!(&*word, "dismiss" | "cancel" | "false");
                let is_answer = accept && !matches!(&*word, "" | "accept" | "true");
                Action::Dialog { accept, answer: is_answer.then(|| text(value)) }
            }
            _ => Action::read(verb.trim_start_matches("double_"), &written)
                .filter(|_| verbs().contains(&verb))
                .ok_or_else(|| {
                    Error::invalid(
                        format!("no step is called {verb:?}"),
                        did_you_mean(verb, &verbs(), "The steps are"),
                    )
                })?,
        };
        match &action {
            _ if action.needs_element() && !has_ref => wrong("needs a ref"),
            Action::Drag(drag) if !drag.has_one_end() => wrong("needs either `to` or `by`"),
            Action::Select { .. } | Action::Press(_) | Action::Upload(_) | Action::Navigate(_)
                if value.is_null() =>
            {
                wrong("needs a value")
            }
            _ => Ok(Some(action)),
        }
    }

    /// The ref at which a drag ends.
    pub fn destination(&self) -> Option<&str> {
        self.to.as_deref().filter(|to| !to.trim().is_empty())
    }
}

fn verbs() -> Vec<&'static str> {
    ACTIONS.iter().map(|form| form.action.name).chain(["double_click", "wait"]).collect()
}

fn verb_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    json_schema!({ "type": "string", "enum": verbs() })
}

fn value_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    json_schema!({ "anyOf": [{ "type": "string" }, { "type": "number" }, { "type": "array", "items": { "type": "string" } }] })
}

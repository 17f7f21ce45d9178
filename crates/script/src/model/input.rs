//! What a run is given.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::value::{number, switch, text};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Input {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: InputKind,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum InputKind {
    #[default]
    String,
    Number,
    Boolean,
    Select,
    Secret,
}

impl Input {
    /// The value to use for one that was given, or what was expected in its place.
    pub fn accept(&self, given: &Value) -> Result<Value, String> {
        match self.kind {
            // It stays as it was written: 1.50 is typed as 1.50.
            InputKind::Number => number(given).map(|_| given.clone()).ok_or("a number".into()),
            InputKind::Boolean => switch(given).map(Value::from).ok_or("true or false".into()),
            InputKind::Select => {
                let given = text(given);
                let alike = |option: &&String| option.to_lowercase() == given.trim().to_lowercase();
                let exact = self.options.iter().find(|option| **option == given);
                let option = exact.or_else(|| self.options.iter().find(alike));
                let expected = || format!("one of {}", self.options.join(", "));
                option.map(|option| option.as_str().into()).ok_or_else(expected)
            }
            InputKind::String if given.is_array() || given.is_object() => Ok(given.clone()),
            InputKind::String | InputKind::Secret => Ok(text(given).into()),
        }
    }
}

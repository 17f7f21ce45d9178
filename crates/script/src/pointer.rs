//! How a step names its element, as a draft or a lock's proposal holds it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabreel_locate::{Fingerprint, Locator};

/// How a step names its element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pointer {
    /// What a person would call it.
    pub name: String,
    /// What an input for it would be called.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub field: String,
    /// With none, the step keeps its own.
    pub locators: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
    /// The step stopped, and has not used this element.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_offer: bool,
    /// What there was to choose from. They may be one person's own, so no shared file has them.
    #[serde(skip)]
    pub options: Vec<String>,
}

impl Pointer {
    /// `step`, with this for its element. Its `within` and `frame` stay, unless this has its own.
    pub fn applied_to(&self, step: &Value) -> Value {
        let mut step = step.as_object().cloned().unwrap_or_default();
        for (key, place) in [("frame", &self.frame), ("within", &self.within)] {
            step.extend(place.iter().map(|place| (key.to_owned(), json!(place))));
        }
        if !self.locators.is_empty() {
            step.shift_remove("locator");
            step.insert("locators".into(), json!(self.locators));
        }
        step.into()
    }
}

pub fn written_locator(Locator { kind, value, named }: &Locator) -> Value {
    let mut written = json!({ kind.key(): value });
    named.iter().for_each(|named| written["named"] = named.as_str().into());
    written
}

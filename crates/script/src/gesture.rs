//! The actions of the pointer that take more than an element.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::value::{given, pair, switch, texts};

pub const MODIFIERS: &[&str] = &["Alt", "Control", "ControlOrMeta", "Meta", "Shift"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Click {
    pub double: bool,
    pub right: bool,
    /// From the element's top left corner.
    pub at: Option<[f64; 2]>,
    pub modifiers: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drag {
    pub at: Option<[f64; 2]>,
    /// As it is written: a description or locators, or for an agent a ref. Null for a drag `by` a distance.
    pub to: Value,
    pub to_within: Option<String>,
    pub to_at: Option<[f64; 2]>,
    pub by: Option<[f64; 2]>,
}

impl Click {
    pub(crate) fn read(verb: &str, step: &Value) -> Self {
        Self {
            double: switch(&step["double"]) == Some(true),
            right: verb == "right_click",
            at: pair(&step["at"]),
            modifiers: texts(&step["modifiers"]),
        }
    }

    pub(crate) fn written(&self, element: &str) -> Value {
        let Self { double, right, at, modifiers } = self;
        let verb = if *right { "right_click" } else { "click" };
        let modifiers = Some(modifiers).filter(|held| !held.is_empty());
        let double = double.then_some(true);
        without_nulls(
            json!({ verb: element, "double": double, "at": pixels(*at), "modifiers": modifiers }),
        )
    }
}

impl Drag {
    pub(crate) fn read(step: &Value) -> Self {
        let [at, to_at, by] = ["at", "to_at", "by"].map(|key| pair(&step[key]));
        Self { at, to: step["to"].clone(), to_within: given(&step["to_within"]), to_at, by }
    }

    pub(crate) fn written(&self, element: &str) -> Value {
        let Self { to, to_within, .. } = self;
        let [at, to_at, by] = [self.at, self.to_at, self.by].map(pixels);
        without_nulls(json!({
            "drag": element, "at": at, "to": to, "to_within": to_within, "to_at": to_at, "by": by,
        }))
    }

    /// It has a `to` or a `by`, and not both.
    pub fn has_one_end(&self) -> bool {
        self.to.is_null() == self.by.is_some()
    }
}

fn pixels(pair: Option<[f64; 2]>) -> Option<[i64; 2]> {
    pair.map(|pair| pair.map(|length| length.round() as i64))
}

fn without_nulls(mut step: Value) -> Value {
    step.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
    step
}

//! What can be done to a page. A script's step, an agent's step and a recorded one are all an [`Action`].
//!
//! A new action is a variant here, with its form. The script's checks and schema, the schema of `act` and
//! the reference follow from that; `runner/src/execute.rs` says how it is done.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabreel_locate::Purpose;

use crate::form::Shape::*;
use crate::form::{Form, TEXTS, aimed, form, may, must};
use crate::value::{given, switch, text, texts};

/// In a script, any text in it may hold `{{variables}}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[rustfmt::skip]
pub enum Action {
    Navigate(String),
    Click { double: bool },
    Fill(String),
    Select { option: String, renamed: Renamed },
    /// The text reads as true or false.
    Check(String),
    Hover,
    Press(Vec<String>),
    /// With no direction, the element is brought into view.
    Scroll(Option<String>),
    Upload(Vec<String>),
    Dialog { accept: bool, answer: Option<String> },
}

/// Values whose options a site has renamed, each with the new text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Renamed(pub Vec<(String, String)>);

impl Renamed {
    pub fn option_for<'a>(&'a self, value: &'a str) -> &'a str {
        let is_it = |old: &str| old.trim().to_lowercase() == value.trim().to_lowercase();
        self.0.iter().find(|(old, _)| is_it(old)).map_or(value, |(_, new)| new)
    }
}

#[rustfmt::skip]
pub const ACTIONS: &[Form] = &[
    form("navigate", Text, "Opens this address, which may be relative.", &[]),
    aimed("click", Text, "Clicks an element.", &[may("double", Switch, "Click twice.")]),
    aimed("fill", Text, "Replaces a field's text.", &[must("value", Text, "The text.")]),
    aimed("select", Text, "Chooses from a list, native or not, waiting for the option.", &[must("value", Text, "The option's visible text."), may("renamed", Named(&Text), "For a value whose option the site has renamed, the new text.")]),
    aimed("check", Text, "Ticks a box or a radio button, unless it is ticked.", &[may("value", Text, "False unticks it.")]),
    aimed("uncheck", Text, "Unticks a box.", &[]),
    aimed("hover", Text, "Moves the pointer onto an element.", &[]),
    aimed("press", TEXTS, "Presses a key such as `Enter` or `Control+k`, or several in turn; with locators, on that element.", &[]),
    aimed("scroll", Text, "`up`, `down`, `top` or `bottom`; or brings an element into view.", &[]),
    aimed("upload", Text, "Gives files to a file field, or to the chooser that a button opens.", &[may("path", TEXTS, "The files."), may("value", TEXTS, "The same.")]),
    form("dialog", Words(&["accept", "dismiss"]), "`accept` or `dismiss`: answers the alert, confirm or prompt that the step before opened.", &[may("value", Text, "The answer to a prompt.")]),
];

impl Action {
    /// From a step as it is written. None if `verb` is no action's.
    pub fn read(verb: &str, step: &Value) -> Option<Self> {
        let (said, value) = (text(&step[verb]), text(&step["value"]));
        Some(match verb {
            "navigate" => Self::Navigate(said),
            "click" => Self::Click { double: switch(&step["double"]) == Some(true) },
            "fill" => Self::Fill(value),
            "select" => {
                let renamed = step["renamed"].as_object().into_iter().flatten();
                let renamed = Renamed(renamed.map(|(old, new)| (old.clone(), text(new))).collect());
                Self::Select { option: value, renamed }
            }
            "check" => Self::Check(given(&step["value"]).unwrap_or("true".into())),
            "uncheck" => Self::check(false),
            "hover" => Self::Hover,
            "press" => Self::Press(texts(&step[verb])),
            "scroll" => Self::Scroll(
                Some(said.to_lowercase())
                    .filter(|word| matches!(&**word, "up" | "down" | "top" | "bottom")),
            ),
            "upload" => Self::Upload([texts(&step["path"]), texts(&step["value"])].concat()),
            "dialog" => Self::Dialog { accept: said == "accept", answer: given(&step["value"]) },
            _ => return None,
        })
    }

    /// As a script has it. `element` is what its element is called.
    pub fn written(&self, element: &str) -> Value {
        match self {
            Self::Navigate(address) => json!({ "navigate": address }),
            Self::Click { double: false } => json!({ "click": element }),
            Self::Click { double: true } => json!({ "click": element, "double": true }),
            Self::Fill(text) => json!({ "fill": element, "value": text }),
            Self::Select { option, .. } => json!({ "select": element, "value": option }),
            Self::Check(wanted) => match switch(&json!(wanted)) {
                Some(true) => json!({ "check": element }),
                Some(false) => json!({ "uncheck": element }),
                None => json!({ "check": element, "value": wanted }),
            },
            Self::Hover => json!({ "hover": element }),
            Self::Press(keys) if keys.len() == 1 => json!({ "press": keys.concat() }),
            Self::Press(keys) => json!({ "press": keys }),
            Self::Scroll(direction) => json!({ "scroll": direction.as_deref().unwrap_or(element) }),
            Self::Upload(files) => json!({ "upload": element, "path": files }),
            Self::Dialog { accept: false, .. } => json!({ "dialog": "dismiss" }),
            Self::Dialog { answer: None, .. } => json!({ "dialog": "accept" }),
            Self::Dialog { answer, .. } => json!({ "dialog": "accept", "value": answer }),
        }
    }

    /// What its element is looked for as. None if it never has one.
    pub fn purpose(&self) -> Option<Purpose> {
        Some(match self {
            Self::Navigate(_) | Self::Dialog { .. } => return None,
            Self::Click { .. } | Self::Hover | Self::Press(_) => Purpose::Click,
            Self::Fill(_) => Purpose::Fill,
            Self::Select { .. } => Purpose::Select,
            Self::Check(_) => Purpose::Check,
            Self::Scroll(_) => Purpose::Read,
            Self::Upload(_) => Purpose::Upload,
        })
    }

    pub fn needs_element(&self) -> bool {
        self.purpose().is_some() && !matches!(self, Self::Press(_) | Self::Scroll(Some(_)))
    }

    /// Each text in it that may hold a variable.
    pub fn texts_mut(&mut self) -> &mut [String] {
        match self {
            Self::Navigate(text) | Self::Fill(text) | Self::Check(text) => {
                std::slice::from_mut(text)
            }
            Self::Select { option, .. } => std::slice::from_mut(option),
            Self::Press(texts) | Self::Upload(texts) => texts,
            Self::Dialog { answer, .. } => answer.as_mut_slice(),
            Self::Click { .. } | Self::Hover | Self::Scroll(_) => &mut [],
        }
    }

    /// Its text is typed, and so may be a secret.
    pub fn is_typed(&self) -> bool {
        matches!(self, Self::Fill(_) | Self::Dialog { answer: Some(_), .. })
    }

    /// Its texts are what a person has entered, and so become a recorded script's inputs.
    pub fn is_entry(&self) -> bool {
        self.is_typed() || matches!(self, Self::Select { .. } | Self::Upload(_))
    }

    /// The action called `verb` as a step for `element`, with `entry` as what it enters, if it enters anything.
    pub fn step(verb: &str, element: &str, entry: &Value) -> Option<Value> {
        let is_entry = Self::read(verb, &Value::Null)?.is_entry();
        let mut step =
            Self::read(verb, &json!({ "value": is_entry.then_some(entry) }))?.written(element);
        // One file is written as itself, and not as a list.
        step.get_mut("path").into_iter().for_each(|files| files.clone_from(entry));
        Some(step)
    }

    pub fn check(wanted: bool) -> Self {
        Self::Check(wanted.to_string())
    }

    pub fn select(option: String) -> Self {
        Self::Select { option, renamed: Renamed::default() }
    }
}

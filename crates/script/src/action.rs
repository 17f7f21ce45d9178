//! What can be done to a page. A script's step, an agent's step and a recorded one are all an [`Action`].
//!
//! A new action is a variant here, with its form. The script's checks and schema, the schema of `act` and
//! the reference follow from that; `runner/src/execute` says how it is done.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabreel_locate::Purpose;

use crate::form::Shape::*;
use crate::form::{Field, Form, TEXTS, aimed, form, may, must};
use crate::gesture::{Click, Drag, MODIFIERS};
use crate::value::{given, switch, text, texts};

/// In a script, any text in it may hold `{{variables}}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[rustfmt::skip]
pub enum Action {
    Navigate(String),
    Back,
    Forward,
    Reload,
    Click(Click),
    Drag(Drag),
    Fill(String),
    /// The same, but in a `<select>` the text is an option's `value`, as other tools record it.
    FillValue(String),
    /// Puts the text in place of a phrase of what a field holds, or else after all of it.
    Amend { text: String, phrase: Option<String> },
    /// Key by key, at the caret.
    Type(String),
    /// `is_list`: these are to be all that is chosen. A single option is added to those of a list that takes several.
    Select { options: Vec<String>, is_list: bool, renamed: Renamed },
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

const AT: Field = may("at", Pair, "`[x, y]` in pixels, from the element's top left corner.");
const HELD: Field =
    may("modifiers", Either(&[Words(MODIFIERS), List(&Words(MODIFIERS))]), "Keys to hold down.");
const APPEND: Field = may("append", Switch, "Keep the field's text, and add to its end.");
const BY_VALUE: Field = may(
    "by_value",
    Switch,
    "In a `<select>`, take the option with this `value`, and not this text.",
);
const REPLACE: Field = may("replace", Text, "Keep the field's text, except for this phrase.");

#[rustfmt::skip]
pub const ACTIONS: &[Form] = &[
    form("navigate", Text, "Opens this address, which may be relative.", &[]),
    form("back", Anything, "Goes back one page.", &[]),
    form("forward", Anything, "Goes forward one page.", &[]),
    form("reload", Anything, "Loads the page again, unless that would send a form again.", &[]),
    aimed("click", Text, "Clicks an element.", &[may("double", Switch, "Click twice."), AT, HELD]),
    aimed("right_click", Text, "Clicks an element with the other button.", &[AT, HELD]),
    aimed("drag", Text, "Drags an element to another, or by a distance.", &[
        may("to", Either(&[Text, Locator, List(&Locator)]), "Where to drop it: a description, or locators."),
        may("to_within", Text, "Some text of the row or section that `to` is in."),
        may("to_at", Pair, "`[x, y]` in `to`. Default: its middle."),
        may("by", Pair, "`[dx, dy]` in pixels, in place of `to`."),
        AT,
    ]),
    aimed("fill", Text, "Replaces what a field, an editor, a slider or a date picker holds.", &[must("value", Text, "The text, number or date."), APPEND, REPLACE, BY_VALUE]),
    aimed("type", Text, "Types key by key at the caret.", &[may("value", Text, "The text. Without this, the step's own text is typed wherever the focus is."), APPEND, REPLACE]),
    aimed("select", Text, "Chooses from a list, native or not, waiting for the option.", &[must("value", TEXTS, "The option's visible text, or a list of all that are to be chosen."), may("renamed", Named(&Text), "For a value whose option the site has renamed, the new text.")]),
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
            "back" => Self::Back,
            "forward" => Self::Forward,
            "reload" => Self::Reload,
            "click" | "right_click" => Self::Click(Click::read(verb, step)),
            "drag" => Self::Drag(Drag::read(step)),
            "fill" | "type" => {
                let text = if verb == "type" && step["value"].is_null() { said } else { value };
                match given(&step["replace"]).filter(|phrase| !phrase.is_empty()) {
                    phrase @ Some(_) => Self::Amend { text, phrase },
                    None if switch(&step["append"]) == Some(true) => Self::append(text),
                    None if verb == "type" => Self::Type(text),
                    None if switch(&step["by_value"]) == Some(true) => Self::FillValue(text),
                    None => Self::Fill(text),
                }
            }
            "select" => {
                let renamed = step["renamed"].as_object().into_iter().flatten();
                let renamed = Renamed(renamed.map(|(old, new)| (old.clone(), text(new))).collect());
                let is_list = step["value"].is_array();
                let options = if is_list { texts(&step["value"]) } else { vec![value] };
                Self::Select { options, is_list, renamed }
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
            Self::Back => json!({ "back": true }),
            Self::Forward => json!({ "forward": true }),
            Self::Reload => json!({ "reload": true }),
            Self::Click(click) => click.written(element),
            Self::Drag(drag) => drag.written(element),
            Self::Fill(text) => json!({ "fill": element, "value": text }),
            Self::FillValue(text) => json!({ "fill": element, "value": text, "by_value": true }),
            Self::Amend { text, phrase: None } => {
                json!({ "fill": element, "value": text, "append": true })
            }
            Self::Amend { text, phrase } => {
                json!({ "fill": element, "value": text, "replace": phrase })
            }
            Self::Type(text) if element.is_empty() => json!({ "type": text }),
            Self::Type(text) => json!({ "type": element, "value": text }),
            Self::Select { options, is_list: true, .. } => {
                json!({ "select": element, "value": options })
            }
            Self::Select { options, .. } => json!({ "select": element, "value": options.concat() }),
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
            Self::Navigate(_) | Self::Back | Self::Forward | Self::Reload | Self::Dialog { .. } => {
                return None;
            }
            Self::Click(_) | Self::Drag(_) | Self::Hover | Self::Press(_) => Purpose::Click,
            Self::Fill(_) | Self::FillValue(_) | Self::Amend { .. } | Self::Type(_) => {
                Purpose::Fill
            }
            Self::Select { .. } => Purpose::Select,
            Self::Check(_) => Purpose::Check,
            Self::Scroll(_) => Purpose::Read,
            Self::Upload(_) => Purpose::Upload,
        })
    }

    pub fn needs_element(&self) -> bool {
        self.purpose().is_some()
            && !matches!(self, Self::Press(_) | Self::Type(_) | Self::Scroll(Some(_)))
    }

    /// It takes the tab to another page, whatever is on this one.
    pub fn leaves_page(&self) -> bool {
        matches!(self, Self::Navigate(_) | Self::Back | Self::Forward | Self::Reload)
    }

    /// The texts that it enters or opens. Each may hold a variable.
    pub fn texts_mut(&mut self) -> &mut [String] {
        match self {
            Self::Navigate(text)
            | Self::Fill(text)
            | Self::FillValue(text)
            | Self::Amend { text, .. }
            | Self::Type(text)
            | Self::Check(text) => std::slice::from_mut(text),
            Self::Select { options: texts, .. } | Self::Press(texts) | Self::Upload(texts) => texts,
            Self::Dialog { answer, .. } => answer.as_mut_slice(),
            _ => &mut [],
        }
    }

    /// Its text is typed, and so may be a secret.
    pub fn is_typed(&self) -> bool {
        matches!(
            self,
            Self::Fill(_)
                | Self::FillValue(_)
                | Self::Amend { .. }
                | Self::Type(_)
                | Self::Dialog { answer: Some(_), .. }
        )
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
        Self::Select { options: vec![option], is_list: false, renamed: Renamed::default() }
    }

    pub fn select_only(options: Vec<String>) -> Self {
        Self::Select { options, is_list: true, renamed: Renamed::default() }
    }

    pub fn append(text: String) -> Self {
        Self::Amend { text, phrase: None }
    }

    pub fn click() -> Self {
        Self::Click(Click::default())
    }

    pub fn double_click() -> Self {
        Self::Click(Click { double: true, ..Click::default() })
    }
}

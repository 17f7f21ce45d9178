//! Edits that would get a step through.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabreel_locate::plain;
use tabreel_script::{Change, Edit, Pointer, Step, names_in};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Fix {
    /// Such as `add_wait` or `change_locator`.
    pub r#type: String,
    pub description: String,
    /// The arguments for modify_script.
    pub edit: ScriptEdit,
    /// The step that is added, or what the step becomes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_modification: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_locators: Option<Value>,
    /// The element that it has the step use.
    #[serde(skip)]
    pub(super) pointer: Option<Pointer>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ScriptEdit {
    pub script: String,
    #[serde(flatten)]
    pub edit: Edit,
}

pub struct FixBuilder<'a> {
    step: &'a Step,
    written: Value,
}

impl<'a> FixBuilder<'a> {
    pub fn new(step: &'a Step, data: &Value) -> Self {
        Self {
            step,
            written: data.pointer(&step.path.pointer()).cloned().unwrap_or_else(|| json!({})),
        }
    }

    /// Whether each part of the step would still use the variables that it does now.
    pub fn keeps_inputs(&self, fix: &Fix) -> bool {
        let after = fix.step_modification.as_ref().unwrap_or(&Value::Null);
        let naming = |step: &Value| match (&step["locators"], &step["locator"]) {
            (Value::Null, Value::Null) => variables_in(&step[self.step.verb]),
            (some, others) => &variables_in(some) | &variables_in(others),
        };
        let keeps =
            |key: &str| variables_in(&self.written[key]).is_subset(&variables_in(&after[key]));
        let mut keys = self.written.as_object().into_iter().flat_map(|step| step.keys());
        fix.edit.edit.operation == Change::Add
            || after["try"][0] == self.written
            || naming(&self.written).is_subset(&naming(after))
                && keys.all(|key| key.starts_with("locator") || keeps(key))
    }

    pub fn point_at(&self, mut pointer: Pointer, what: &str) -> Fix {
        pointer.within.take_if(|_| !variables_in(&self.written["within"]).is_empty());
        pointer.is_offer = true;
        let step = pointer.applied_to(&self.written);
        let new_locators = step.get("locators").cloned();
        let fix = self.fix("change_locator", format!("Use {what}"), Change::Edit, step);
        Fix { new_locators, pointer: Some(pointer), ..fix }
    }

    pub fn enter(&self, frame: Option<String>) -> Fix {
        let description = frame.as_ref().map_or("Look in the page itself".into(), |frame| {
            format!("Look in the frame {frame:?}")
        });
        self.fix("set_frame", description, Change::Edit, self.with("frame", json!(frame)))
    }

    /// A value that comes from a variable stays, and only `wanted` is given its new name.
    pub fn choose(&self, wanted: &str, option: &str) -> Fix {
        if !variables_in(&self.written["value"]).is_empty() {
            let mut renamed = self.written["renamed"].as_object().cloned().unwrap_or_default();
            renamed.retain(|old, _| plain(old) != plain(wanted));
            renamed.insert(wanted.to_owned(), option.into());
            let description = format!("Choose {option:?} when the value is {wanted:?}");
            return self.fix(
                "rename_option",
                description,
                Change::Edit,
                self.with("renamed", renamed.into()),
            );
        }
        self.fix(
            "change_value",
            format!("Choose {option:?}"),
            Change::Edit,
            self.with("value", option.into()),
        )
    }

    pub fn wait_first(&self) -> Fix {
        let mut wait = json!({ "wait": self.written[self.step.verb] });
        let places = ["frame", "within", "locators", "locator"]
            .into_iter()
            .filter_map(|key| Some((key, self.written.get(key)?)));
        places.for_each(|(key, value)| wait[key] = value.clone());
        if !wait["wait"].is_string() {
            return self.wait_longer();
        }
        wait["timeout"] = self.longer().into();
        self.fix("add_wait", "Wait for the element first".into(), Change::Add, wait)
    }

    pub fn wait_longer(&self) -> Fix {
        let description = format!("Give the step {} s", self.longer() / 1000);
        self.fix(
            "increase_timeout",
            description,
            Change::Edit,
            self.with("timeout", self.longer().into()),
        )
    }

    /// Such a dialog may not come on every run.
    pub fn close_first(&self, closer: &Pointer) -> Fix {
        let click = closer.applied_to(&json!({ "click": closer.name, "timeout": 3000 }));
        self.fix(
            "dismiss_dialog",
            format!("Click {:?} first, if it is there", closer.name),
            Change::Add,
            json!({ "try": [click] }),
        )
    }

    pub fn escape_first(&self) -> Fix {
        self.fix(
            "dismiss_dialog",
            "Press Escape first".into(),
            Change::Add,
            json!({ "press": "Escape" }),
        )
    }

    pub fn open_first(&self, opener: &Pointer) -> Fix {
        self.fix(
            "add_step",
            format!("Click {:?} first", opener.name),
            Change::Add,
            opener.applied_to(&json!({ "click": opener.name })),
        )
    }

    pub fn answer_dialog(&self) -> Vec<Fix> {
        let fix = |(answer, description): (&str, &str)| {
            self.fix("add_step", description.into(), Change::Add, json!({ "dialog": answer }))
        };
        [("accept", "Accept the dialog"), ("dismiss", "Dismiss the dialog")].map(fix).into()
    }

    pub fn pause_for_login(&self) -> Fix {
        let asks = json!({ "visible": "input[type=password]" });
        let pause =
            json!({ "if": asks, "then": [{ "pause": "Log in", "until": { "not": asks } }] });
        let description = "Pause for a person to log in. To stay logged in, set `session.profile` and run `tabreel login`";
        self.fix("add_login", description.into(), Change::Add, pause)
    }

    pub fn reload(&self, address: &str) -> Fix {
        let retry = json!({ "try": [self.written], "catch": [{ "wait": 5000 }, { "navigate": address }, self.written] });
        self.fix(
            "retry",
            "If the step fails, load the page again after 5 s and retry".into(),
            Change::Edit,
            retry,
        )
    }

    pub fn remove(&self) -> Fix {
        self.fix(
            "remove_step",
            "Remove the step, if the site no longer needs it".into(),
            Change::Remove,
            Value::Null,
        )
    }

    fn longer(&self) -> u64 {
        (self.step.escalation.timeout.as_millis() as u64 * 3).max(30_000)
    }

    /// The step with one field set, or with null removed.
    fn with(&self, key: &str, value: Value) -> Value {
        let mut step = self.written.as_object().cloned().unwrap_or_default();
        step.insert(key.to_owned(), value);
        step.retain(|_, value| !value.is_null());
        step.into()
    }

    fn fix(&self, kind: &str, description: String, change: Change, step: Value) -> Fix {
        let edit = ScriptEdit {
            script: String::new(),
            edit: Edit::at(change, &self.step.path, step.clone()),
        };
        Fix {
            r#type: kind.into(),
            description,
            edit,
            step_modification: step.is_object().then_some(step),
            new_locators: None,
            pointer: None,
        }
    }
}

fn variables_in(written: &Value) -> BTreeSet<String> {
    names_in(&written.to_string()).map(str::to_owned).collect()
}

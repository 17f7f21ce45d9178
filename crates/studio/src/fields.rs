//! A script's inputs as a form asks for them. How the steps use an input decides its control.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use tabreel_app::Error;
use tabreel_app::scripts::ScriptFile;
use tabreel_home::{Home, StoredSecrets};
use tabreel_locate::has_phrase;
use tabreel_script::{
    Action, Document, Input, InputKind, Script, Step, StepKind, declare_input, sole_name, switch,
    text,
};

/// A variable that nothing declares is a secret only if it is called like one.
const SECRET_WORDS: [&str; 10] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "pin",
    "secret",
    "token",
    "otp",
    "totp",
    "api key",
];

#[derive(Clone, Serialize, JsonSchema)]
pub struct Field {
    /// With the value and the options that are remembered on this machine.
    #[serde(flatten)]
    pub input: Input,
    pub control: Control,
    pub is_used: bool,
    /// Its value is not the script's own default.
    pub is_remembered: bool,
    pub may_be_empty: bool,
    /// The origins of the stored secret that has its name.
    pub stored_for: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    Text,
    Lines,
    Number,
    Date,
    Switch,
    /// One of the options.
    Choice,
    /// One of the options, or any other text.
    OpenChoice,
    File,
    Secret,
}

/// `document` with each variable declared that it only uses.
pub fn declared(home: &Home, document: Document) -> Document {
    let (names, mut data) = (document.check().undeclared, document.data.clone());
    if names.is_empty() {
        return document;
    }
    let stored = StoredSecrets::load(home).unwrap_or_default().list();
    for name in names {
        let words = name.replace(['_', '-'], " ");
        let is_secret = SECRET_WORDS.iter().any(|word| has_phrase(&words, word))
            || words.to_lowercase().contains("password")
            || stored.iter().any(|secret| secret.name.eq_ignore_ascii_case(&name));
        declare_input(
            &mut data,
            &name,
            json!({ "type": if is_secret { "secret" } else { "string" } }),
        );
    }
    document.with(&data).unwrap_or(document)
}

/// `used` are the variables that its steps use.
pub fn of(
    home: &Home,
    file: &ScriptFile,
    script: &Script,
    data: &Value,
    used: &[String],
) -> Result<Vec<Field>, Error> {
    let (mut inputs, lock) = (script.inputs.clone(), file.lock()?);
    file.recall(home, &script.name, &mut inputs)?;
    let mut options = file.remembered_options(home, &script.name)?;
    let (stored, steps) =
        (StoredSecrets::load(home).unwrap_or_default().list(), script.all_steps());
    let field = |mut input: Input| {
        if input.kind == InputKind::String && input.options.is_empty() {
            input.options = options.remove(&input.name).unwrap_or_default();
        }
        let entering =
            steps.iter().find_map(|step| Some((step, action_entering(step, &input.name)?)));
        let element = entering.and_then(|(step, _)| Some(&lock.fingerprint(step)?.element));
        let value = input.default.as_ref().map(text).unwrap_or_default();
        let control = match input.kind {
            InputKind::Secret => Control::Secret,
            InputKind::Number => Control::Number,
            InputKind::Boolean => Control::Switch,
            InputKind::Select => Control::Choice,
            _ if matches!(entering, Some((_, Action::Upload(_)))) => Control::File,
            _ if !input.options.is_empty() => Control::OpenChoice,
            _ if is_date(&value)
                || value.is_empty() && element.is_some_and(|it| it.kind == "date") =>
            {
                Control::Date
            }
            _ if element.is_some_and(|it| matches!(&*it.kind, "number" | "range")) => {
                Control::Number
            }
            _ if value.contains('\n')
                || element.is_some_and(|it| it.role == "textbox" && it.tag != "input") =>
            {
                Control::Lines
            }
            _ => Control::Text,
        };
        let own = stored.iter().find(|secret| secret.name.eq_ignore_ascii_case(&input.name));
        Field {
            stored_for: own
                .filter(|_| control == Control::Secret)
                .map(|it| it.origins.clone())
                .unwrap_or_default(),
            is_remembered: data["inputs"][&input.name]["default"].is_null(),
            is_used: used.contains(&input.name),
            may_be_empty: switch(&data["inputs"][&input.name]["required"]) == Some(false),
            control,
            input,
        }
    };
    Ok(inputs.into_iter().map(field).collect())
}

/// Written as a date field writes one, and in the calendar.
pub fn is_date(value: &str) -> bool {
    value.parse::<jiff::civil::Date>().is_ok_and(|date| date.to_string() == value)
}

/// The step's action, if the input is all of a text that it enters.
fn action_entering<'a>(step: &'a Step, name: &str) -> Option<&'a Action> {
    let StepKind::Act { action, .. } = &step.kind else { return None };
    let is_entered = action.clone().texts_mut().iter().any(|text| sole_name(text) == Some(name));
    (action.is_entry() && is_entered).then_some(action)
}

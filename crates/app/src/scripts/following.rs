//! The values that are kept of a script's inputs follow those inputs. A value moves to its input's new name, and is
//! erased once that input is a secret.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tabreel_browser::Redactor;
use tabreel_home::StoredSecrets;
use tabreel_script::{Document, InputKind, names_in, rename_variable, sole_name, text};

use super::ScriptFile;
use crate::{App, Error};

/// The fields of a record that hold our own words and ids. A secret that happens to be one of those must not spoil it.
const OWN_FIELDS: [&str; 13] = [
    "action",
    "cause",
    "error",
    "error_type",
    "kind",
    "outcome",
    "path",
    "role",
    "run_id",
    "standing",
    "state",
    "status",
    "via",
];

/// What has become of a script's inputs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputsChange {
    /// From the one to the other.
    renamed: Option<(String, String)>,
    secrets: Vec<String>,
    /// What the script itself said where it now has a secret.
    written: Erased,
}

/// The values that have turned out to be secrets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Erased(BTreeSet<String>);

impl InputsChange {
    /// None if nothing that is kept has to change.
    pub fn between(before: &Document, after: &Document) -> Option<Self> {
        let (was, now) = (secrets_in(before), secrets_in(after));
        let secrets = now.into_iter().filter(|name| !was.contains(name)).collect();
        let renamed = renamed(&before.data, &after.data);
        let (mut change, mut written) =
            (Self { renamed, secrets, ..Self::default() }, Erased::default());
        let declared = before.data["inputs"].as_object().into_iter().flatten();
        declared
            .filter(|(name, _)| change.erases(name))
            .for_each(|(_, it)| written.add(&it["default"]));
        change.find_replaced(&before.data["steps"], &after.data["steps"], &mut written);
        change.written = written;
        Some(change).filter(|change| *change != Self::default())
    }

    /// The texts in whose place a step that is otherwise the same now has a secret.
    fn find_replaced(&self, before: &Value, after: &Value, found: &mut Erased) {
        match (before, after) {
            (Value::Array(was), Value::Array(now)) => {
                was.iter().zip(now).for_each(|(was, now)| self.find_replaced(was, now, found))
            }
            (Value::Object(was), Value::Object(now)) => {
                let changed: Vec<_> =
                    was.iter().filter(|(key, it)| now.get(*key) != Some(it)).collect();
                if let [(key, was)] = changed.as_slice() {
                    self.find_replaced(was, &after[key], found);
                }
            }
            (_, Value::String(now)) if sole_name(now).is_some_and(|name| self.erases(name)) => {
                Some(before)
                    .filter(|it| names_in(&text(it)).next().is_none())
                    .inspect(|it| found.add(it));
            }
            _ => {}
        }
    }

    /// For a script that may have been edited anywhere, since any time.
    pub fn up_to(file: &ScriptFile) -> Self {
        Self {
            secrets: file.read().map(|it| secrets_in(&it)).unwrap_or_default(),
            ..Self::default()
        }
    }

    pub fn new_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.as_ref().filter(|(old, _)| old == name).map_or(name, |(_, new)| new)
    }

    pub fn erases(&self, name: &str) -> bool {
        self.secrets.iter().any(|secret| secret == self.new_name(name))
    }

    /// Whether any of these values, by input, has to go.
    pub fn exposes(&self, values: &Value) -> bool {
        values.as_object().is_some_and(|values| values.keys().any(|name| self.erases(name)))
    }

    pub fn apply(&self, values: &mut Map<String, Value>) -> Erased {
        let mut erased = self.written.clone();
        for (name, value) in std::mem::take(values) {
            match self.new_name(&name) {
                _ if self.erases(&name) => erased.add(&value),
                new if new == name => drop(values.entry(name).or_insert(value)),
                new => drop(values.insert(new.to_owned(), value)),
            }
        }
        erased
    }

    /// To a run's or a row's `inputs`, and to whatever else in it repeats them.
    pub fn apply_to_record(&self, record: &mut Value) -> Erased {
        let inputs = record.get_mut("inputs").and_then(Value::as_object_mut);
        let erased = inputs.map(|inputs| self.apply(inputs)).unwrap_or_default();
        erased.hide_in(record);
        erased
    }
}

impl Erased {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn add(&mut self, value: &Value) {
        self.0.extend(Some(text(value)).filter(|it| !it.is_empty()));
    }

    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    /// `record` keeps its shape.
    pub fn hide_in(&self, record: &mut Value) {
        if !self.is_empty() {
            hide(record, &Redactor::new(self.0.iter().map(String::as_str)));
        }
    }

    /// By way of the JSON that it is stored as.
    pub fn hide_in_stored<T: Serialize + DeserializeOwned>(&self, thing: &mut T) {
        let mut record = json!(thing);
        self.hide_in(&mut record);
        if let Ok(hidden) = serde_json::from_value(record) {
            *thing = hidden;
        }
    }
}

impl App {
    /// In its stored secrets, in what is remembered of the script, in its schedules and in its past runs.
    pub async fn follow_inputs(
        &self,
        file: &ScriptFile,
        change: &InputsChange,
    ) -> Result<Erased, Error> {
        let (home, title) = (&self.home, file.title());
        // A copy, since other scripts may go by the old name.
        if let Some((old, new)) = change.renamed.as_ref().filter(|(old, _)| change.erases(old)) {
            StoredSecrets::copy(home, old, new)?;
        }
        let mut remembered = file.remembered(home, &title)?;
        let mut erased = change.apply(&mut remembered);
        file.remember(home, &title, remembered)?;
        erased.extend(self.change_schedules(file, change)?);
        erased.extend(self.change_runs(file, change.clone()).await?);
        Ok(erased)
    }
}

fn secrets_in(document: &Document) -> Vec<String> {
    let inputs = document.check().script.map(|script| script.inputs).unwrap_or_default();
    inputs.into_iter().filter(|it| it.kind == InputKind::Secret).map(|it| it.name).collect()
}

/// One input has gone and one has come, and the steps use the new one just where they used the old.
fn renamed(before: &Value, after: &Value) -> Option<(String, String)> {
    let only_in = |one: &Value, other: &Value| {
        let names = one["inputs"].as_object()?.keys();
        let mut names = names.filter(|name| other["inputs"].get(name).is_none());
        names.next().filter(|_| names.next().is_none()).cloned()
    };
    let (old, new) = (only_in(before, after)?, only_in(after, before)?);
    let is_alike = |part: &str| {
        let mut was = before[part].clone();
        rename_variable(&mut was, &old, &new);
        was == after[part]
    };
    (is_alike("start_url") && is_alike("steps")).then_some((old, new))
}

fn hide(record: &mut Value, redactor: &Redactor) {
    match record {
        Value::String(text) => *text = redactor.text(text),
        Value::Array(items) => items.iter_mut().for_each(|item| hide(item, redactor)),
        Value::Object(fields) => {
            for (name, field) in fields {
                let is_word = field.as_str().is_some_and(|it| !it.contains(' '));
                match (name.as_str(), field) {
                    ("inputs" | "outputs", Value::Object(values)) => {
                        values.values_mut().for_each(|it| *it = redactor.json(it.take()))
                    }
                    (name, _) if is_word && OWN_FIELDS.contains(&name) => {}
                    (_, field) => hide(field, redactor),
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use tabreel_script::Syntax;

    use super::*;

    fn script(input: &str, kind: &str, field: &str) -> Document {
        let data = json!({
            "name": "a", "start_url": "https://a.test", "inputs": { input: { "type": kind } },
            "steps": [{ "fill": field, "value": format!("{{{{{input}}}}}") }],
        });
        Document::of(&data, Syntax::Yaml).unwrap()
    }

    #[test]
    fn a_value_follows_a_new_name_but_does_not_pass_to_another_input() {
        let before = script("code", "string", "Code");
        let mut values = json!({ "code": "x", "day": 1 }).as_object().unwrap().clone();
        InputsChange::between(&before, &script("pin", "string", "Code"))
            .unwrap()
            .apply(&mut values);
        assert_eq!(Value::from(values).to_string(), r#"{"pin":"x","day":1}"#);
        assert_eq!(InputsChange::between(&before, &script("town", "string", "Town")), None);
    }

    #[test]
    fn a_text_that_a_step_had_in_place_of_a_secret_is_erased() {
        let erased = |field: &str| {
            let data = json!({ "name": "a", "start_url": "https://a.test", "steps": [{ "fill": field, "value": "otter" }] });
            let before = Document::of(&data, Syntax::Yaml).unwrap();
            InputsChange::between(&before, &script("pin", "secret", "Code")).unwrap().written.0
        };
        assert_eq!(erased("Code"), BTreeSet::from(["otter".to_owned()]));
        assert_eq!(erased("Town"), BTreeSet::new());
    }

    #[test]
    fn a_secret_that_is_one_of_our_words_is_erased_and_the_record_can_still_be_read() {
        let (before, after) = (script("code", "string", "Code"), script("pin", "secret", "Code"));
        let mut record = json!({
            "status": "passed", "inputs": { "code": "passed" }, "outputs": { "status": "passed" },
            "url": "https://a.test/?code=passed", "error": "it took passed",
        });
        InputsChange::between(&before, &after).unwrap().apply_to_record(&mut record);
        let hidden = tabreel_browser::REDACTED;
        let expected = json!({
            "status": "passed", "inputs": {}, "outputs": { "status": hidden },
            "url": format!("https://a.test/?code={hidden}"), "error": format!("it took {hidden}"),
        });
        assert_eq!(record, expected);
    }
}

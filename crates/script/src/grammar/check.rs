//! Holds data against the grammar.

use serde_json::{Map, Value};

use super::*;
use crate::Problem;
use crate::problem::{did_you_mean, nearest};

pub const MOST_PROBLEMS: usize = 200;

pub fn check(data: &Value) -> Vec<Problem> {
    let mut checker = Checker(Vec::new());
    match data {
        Value::Object(fields) => checker.object(fields, ROOT, "", "a script"),
        _ => {
            checker.fail("", "this is not a script", "A script has a name, a start_url and steps.")
        }
    }
    checker.0
}

pub fn form_of(step: &Map<String, Value>) -> Option<&'static Form> {
    step.keys().find_map(|key| forms().find(|form| form.action.name == key))
}

struct Checker(Vec<Problem>);

impl Checker {
    fn fail(&mut self, at: &str, message: impl ToString, suggestion: impl ToString) {
        if self.0.len() < MOST_PROBLEMS {
            self.0.push(Problem::error(at, message.to_string(), suggestion.to_string()));
        }
    }

    fn value(&mut self, value: &Value, shape: Shape, at: &str, name: &str) {
        if !fits(value, shape) {
            let hint = match (shape, value) {
                (Step, _) => "Write it as an action with a value, as in `- click: Sign in`.".into(),
                (Locator, _) => "Write it with its type, as in `- {text: Sign in}`.".into(),
                (Number, _) => "Write a bare number; times are in milliseconds.".into(),
                (_, Value::Null) => "Give it one. Text that begins with # needs quotes.".into(),
                _ => format!("Give {}.", wanted(shape)),
            };
            let problem = match value {
                Value::Null => "has no value".to_owned(),
                _ => format!("has to be {}", wanted(shape)),
            };
            return self.fail(at, format!("{name} {problem}"), hint);
        }
        match (shape, value) {
            (Words(words), word) if !words.iter().any(|known| word == known) => {
                let hint = did_you_mean(word.as_str().unwrap_or_default(), words, "It can be");
                self.fail(at, format!("{name} cannot be {word}"), hint);
            }
            (Either(shapes), _) => {
                let shape = shapes.iter().find(|shape| fits(value, **shape));
                shape.into_iter().for_each(|shape| self.value(value, *shape, at, name));
            }
            (List(shape), Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.value(
                        item,
                        *shape,
                        &format!("{at}/{index}"),
                        &format!("an item of {name}"),
                    );
                }
            }
            (Named(shape), Value::Object(fields)) => {
                for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
                    self.value(value, *shape, &format!("{at}/{key}"), &format!("`{key}`"));
                }
            }
            (Object(known), Value::Object(fields)) => self.object(fields, known, at, name),
            (Step, Value::Object(fields)) => self.step(fields, at),
            (Locator, Value::Object(fields)) => self.locator(fields, at),
            (Condition, Value::Object(fields)) => {
                let timeout = may("timeout", Number, "");
                self.object(fields, &[CONDITIONS, &[timeout]].concat(), at, "a condition");
                if fields.keys().all(|key| key == "timeout") {
                    self.fail(
                        at,
                        "the condition is empty",
                        "Give one, such as `visible: .result`.",
                    );
                }
            }
            _ => {}
        }
    }

    fn object(&mut self, fields: &Map<String, Value>, known: &[Field], at: &str, name: &str) {
        let names: Vec<_> = known.iter().map(|field| field.name).collect();
        for (key, value) in fields {
            let at = format!("{at}/{key}");
            match known.iter().find(|field| field.name == key) {
                Some(field) if value.is_null() && !field.required && !is_decisive(key) => {}
                Some(field) => self.value(value, field.shape, &at, &format!("`{key}`")),
                None => {
                    let hint = did_you_mean(key, &names, "Its keys are");
                    self.fail(&at, format!("{name} has no key `{key}`"), hint);
                }
            }
        }
        // A misspelt key has been reported as such.
        let is_meant = |field: &Field| {
            fields.keys().any(|key| nearest(key, names.iter().copied()) == Some(field.name))
        };
        for field in known.iter().filter(|field| field.required && !is_meant(field)) {
            let hint = format!("Add `{}`. {}", field.name, field.about);
            self.fail(at, format!("{name} lacks `{}`", field.name), hint);
        }
    }

    fn step(&mut self, fields: &Map<String, Value>, at: &str) {
        let actions: Vec<_> = forms().map(|form| form.action.name).collect();
        let given: Vec<_> = fields.keys().filter(|key| actions.contains(&key.as_str())).collect();
        if let [first, second, ..] = given.as_slice() {
            let hint = format!("Begin a new step, with `- {second}:`.");
            let message = format!("a step has two actions, `{first}` and `{second}`");
            return self.fail(&format!("{at}/{second}"), message, hint);
        }
        if let Some(form) = form_of(fields) {
            let name = format!("a `{}` step", form.action.name);
            return self.object(fields, &form.fields(), at, &name);
        }
        let is_field = |key: &str| forms().flat_map(Form::fields).any(|field| field.name == key);
        match fields.keys().find(|key| !is_field(key)) {
            Some(key) => {
                let hint = did_you_mean(key, &actions, "The actions are");
                self.fail(&format!("{at}/{key}"), format!("there is no action `{key}`"), hint);
            }
            None => self.fail(at, "a step has no action", did_you_mean("", &actions, "Add one of")),
        }
    }

    fn locator(&mut self, fields: &Map<String, Value>, at: &str) {
        let before = self.0.len();
        self.object(fields, &[LOCATOR_KINDS, LOCATOR_NOTES].concat(), at, "a locator");
        let kinds = LOCATOR_KINDS.iter().filter(|kind| fields.contains_key(kind.name)).count();
        let has = |key| fields.contains_key(key);
        match kinds {
            _ if self.0.len() > before => {}
            0 => self.fail(at, "a locator has no type", "Add one, such as `text` or `test_id`."),
            1 if has("named") && !has("role") => self.fail(
                at,
                "`named` goes with `role`",
                "Write, say, `{role: button, named: Save}`.",
            ),
            1 => {}
            _ if has("role") && has("name") => {
                self.fail(at, "a locator has two types", "Did you mean `named` in place of `name`?")
            }
            _ => self.fail(at, "a locator has two types", "Make two locators of it."),
        }
    }
}

/// Left empty, as by an unquoted `#id`, these would quietly change what a step does.
fn is_decisive(key: &str) -> bool {
    let keys = LOCATOR_KINDS.iter().chain(CONDITIONS).map(|field| field.name);
    keys.chain(["within", "frame", "named"]).any(|name| name == key)
}

fn fits(value: &Value, shape: Shape) -> bool {
    match shape {
        Text | Words(_) => value.is_string() || value.is_number() || value.is_boolean(),
        Number => crate::value::number(value).is_some_and(|number| number >= 0.0),
        Switch => crate::value::switch(value).is_some(),
        Pair => crate::value::pair(value).is_some(),
        Anything => true,
        List(_) => value.is_array(),
        Named(_) | Object(_) | Step | Locator | Condition => value.is_object(),
        Either(shapes) => shapes.iter().any(|shape| fits(value, *shape)),
    }
}

fn wanted(shape: Shape) -> String {
    match shape {
        Text | Anything => "text".into(),
        Number => "a number, 0 or more".into(),
        Switch => "true or false".into(),
        Pair => "two numbers, as in [40, -10]".into(),
        Words(words) => format!("one of {}", words.join(", ")),
        List(_) => "a list".into(),
        Named(_) | Object(_) => "keys with values".into(),
        Either(shapes) => shapes.iter().copied().map(wanted).collect::<Vec<_>>().join(" or "),
        Step => "a step".into(),
        Locator => "a locator".into(),
        Condition => "a condition".into(),
    }
}

//! Other tools' recordings in, and a Playwright test out. Whatever is lost on the way is named.

mod chrome;
mod playwright;
mod selenium;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::names::{slug, unused};
use crate::{Problem, drop_passwords, names_in};
pub use playwright::to_playwright;

/// What a field's name or selector has in it, if what is typed there is not to be kept.
const SECRET_WORDS: [&str; 8] =
    ["passw", "passcode", "passphrase", "pwd", "secret", "cvv", "cvc", "cardnumber"];
const SHORT_SECRET_WORDS: [&str; 4] = ["pass", "pin", "otp", "pw"];

#[derive(Debug)]
pub struct Imported {
    /// A script's data.
    pub data: Value,
    pub left_out: Vec<LeftOut>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LeftOut {
    /// Such as `step 3`.
    pub place: String,
    pub what: String,
    pub why: String,
}

/// A script that is being put together.
#[derive(Default)]
struct Import {
    inputs: Map<String, Value>,
    left_out: Vec<LeftOut>,
    /// The texts that have become secret inputs.
    dropped: Vec<String>,
    /// In the recording.
    place: String,
}

/// Reads Chrome DevTools Recorder JSON, or a Selenium IDE project: all its tests, or the one named.
pub fn import(text: &str, test: Option<&str>) -> Result<Imported, Problem> {
    let hint = "Give a .side file from Selenium IDE, or what Chrome's Recorder exports as JSON.";
    let invalid = |error: serde_json::Error| {
        Problem::on_line(error.line().max(1), format!("this is not a recording: {error}"), hint)
    };
    crate::document::check_density(text)?;
    let data: Value = serde_json::from_str(text).map_err(invalid)?;
    match (data.get("tests"), data.get("steps")) {
        (Some(_), _) => selenium::import(&serde_json::from_str(text).map_err(invalid)?, test),
        (_, Some(_)) => Ok(chrome::import(&serde_json::from_str(text).map_err(invalid)?)),
        _ => Err(Problem::on_line(1, "this has neither `steps` nor `tests`", hint)),
    }
}

impl Import {
    fn leave_out(&mut self, what: &str, why: &str) {
        self.left_out.push(LeftOut {
            place: self.place.clone(),
            what: what.to_owned(),
            why: why.to_owned(),
        });
    }

    /// What a `fill` gives as its value. A password becomes an input, and its text is dropped.
    fn typed(&mut self, text: &str, locators: &[Value]) -> String {
        let marks = json!(locators).to_string().to_lowercase();
        let is_secret =
            SECRET_WORDS.iter().any(|word| marks.replace(['-', '_', ' '], "").contains(word))
                || marks
                    .split(|letter: char| !letter.is_alphabetic())
                    .any(|word| SHORT_SECRET_WORDS.contains(&word))
                || tabreel_locate::has_secret_form(text);
        let input = match text {
            "" => return String::new(),
            _ if is_secret => json!({ "type": "secret" }),
            // Only a variable's value can hold what looks like a variable.
            _ if names_in(text).next().is_some() => json!({ "type": "string", "default": text }),
            _ => return text.to_owned(),
        };
        let name = slug(&description(locators), "value");
        let name = unused(name, |name| self.inputs.contains_key(name));
        if is_secret {
            self.dropped.push(text.to_owned());
            self.leave_out(
                "the text that was typed",
                &format!("it is now the secret input `{name}`"),
            );
        }
        self.inputs.insert(name.clone(), input);
        format!("{{{{{name}}}}}")
    }

    /// An opening `navigate` becomes the `start_url`.
    fn finish(mut self, name: &str, mut steps: Vec<Value>, timeout: Option<f64>) -> Imported {
        let first = steps.first().and_then(|step| step.get("navigate")).cloned();
        if first.is_some() {
            steps.remove(0);
        }
        if steps.is_empty() {
            steps.push(json!({ "wait": "load" }));
        }
        let name = if name.trim().is_empty() { "Imported" } else { name };
        let mut data = json!({ "name": name, "start_url": first.unwrap_or("about:blank".into()) });
        if !self.inputs.is_empty() {
            data["inputs"] = self.inputs.into();
        }
        if let Some(timeout) = timeout {
            data["settings"] = json!({ "escalation": { "timeout": timeout as u64 } });
        }
        data["steps"] = steps.into();
        if drop_passwords(&mut data) {
            self.left_out.push(LeftOut {
                place: "an address".into(),
                what: "the user name and password".into(),
                why: "they would be kept in the script".into(),
            });
        }
        Imported { data, left_out: self.left_out }
    }
}

/// A step about an element. `frame` is the way to its frame, by each one's place in its parent.
fn aimed(verb: &str, locators: &[Value], frame: &[usize]) -> Value {
    let mut step = json!({ verb: description(locators), "locators": locators });
    match frame {
        [] => {}
        [at] => {
            step["frame"] =
                json!([{ "xpath": format!("(//iframe|//frame)[{}]", at.saturating_add(1)) }])
        }
        _ => step["frame"] = "any".into(),
    }
    step
}

/// Whether it is a canvas, a drawing or a map, on which it matters where a click is.
fn is_surface(locators: &[Value]) -> bool {
    let queries = locators
        .iter()
        .filter_map(|it| it.get("selector").or(it.get("xpath")).or(it.get("id"))?.as_str());
    let mut words = queries
        .filter_map(|query| query.rsplit([' ', '/', '>']).next())
        .flat_map(|last| last.split(|it: char| !it.is_alphabetic()));
    words.any(|word| {
        ["canvas", "map", "chart", "area", "track"].iter().any(|it| word.eq_ignore_ascii_case(it))
    })
}

fn with(mut step: Value, key: &str, value: impl Into<Value>) -> Value {
    step[key] = value.into();
    step
}

/// The most telling of the locators' words.
fn description(locators: &[Value]) -> String {
    let keys = ["named", "label", "text", "aria_label", "name", "id", "selector", "xpath"];
    let words =
        keys.into_iter().find_map(|key| locators.iter().find_map(|one| one.get(key)?.as_str()));
    tabreel_locate::tidy(words.unwrap_or("the element"), 100)
}

/// A locator that looks at one place in the page comes after those that know the element.
fn ranked(mut locators: Vec<Value>) -> Vec<Value> {
    let mut seen = std::collections::HashSet::new();
    locators.retain(|locator| seen.insert(locator.to_string()));
    locators.sort_by_key(|locator| locator.get("xpath").is_some());
    locators
}

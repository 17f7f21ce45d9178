//! What was done in a tab, by a person or an agent, on its way to being a script.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tabreel_locate::{Fingerprint, has_phrase};

use crate::names::{slug, unused};
use crate::{Action, Input, InputKind, Lock, Pointer, Script, Step, Typed, text};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub start_url: String,
    pub steps: Vec<RecordedStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedStep {
    pub what: Recorded,
    pub on: Option<Pointer>,
}

/// No secret's value is ever in one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Recorded {
    Action(Action),
    /// An action that typed a secret, without its text. With the name of the stored secret, if it was one.
    Secret(Action, Option<String>),
    /// A click on one of a list's options, which is as much a value as typed text is.
    Pick,
    Extract,
    /// Any other step, as it is written. If its verb has null, it is named after its element.
    Other(Value),
}

impl Recorded {
    pub fn secret(mut action: Action, stored: Option<String>) -> Self {
        action.texts_mut().fill(String::new());
        Self::Secret(action, stored)
    }
}

/// A draft as a script.
#[derive(Debug)]
pub struct Transcribed {
    pub data: Value,
    pub lock: Lock,
    /// What was typed for each input. It is in neither of the other two.
    pub typed: Map<String, Value>,
}

/// The inputs so far.
#[derive(Default)]
struct Inputs<'a> {
    chosen: Option<&'a [(String, String)]>,
    /// Each one's name, value and declaration.
    made: Vec<(String, Option<String>, Value)>,
    outputs: Vec<String>,
    /// The values that are the person's own, and so may not be a default.
    private: Vec<String>,
    typed: Typed,
    /// What the pages said around the steps so far.
    said: String,
}

impl Draft {
    /// `chosen` names the values that become inputs; without it, all that was entered does. Typed text always does.
    /// Fails with the name of a chosen input whose value was never used.
    pub fn finish(
        &self,
        name: &str,
        chosen: Option<&[(String, String)]>,
    ) -> Result<Transcribed, String> {
        let mut inputs = Inputs { chosen, private: self.private_values(), ..Inputs::default() };
        let data = json!({ "name": name, "version": "2.0.0", "start_url": inputs.in_address(&self.start_url), "steps": [] });
        let script = self.append(inputs, data, Lock::default());
        let mut unused = chosen
            .unwrap_or_default()
            .iter()
            .filter(|(name, _)| script.data["inputs"].get(name).is_none());
        unused.next().map(|(name, _)| name.clone()).map_or(Ok(script), Err)
    }

    /// A script with these steps at its end. `typed` is what was typed for its inputs before.
    pub fn added_to(&self, Transcribed { data, lock, typed }: &Transcribed) -> Transcribed {
        let script = Script::read(data);
        let mut inputs = Inputs { private: self.private_values(), ..Inputs::default() };
        for Input { name, kind, default, .. } in &script.inputs {
            let value = default.as_ref().or(typed.get(name)).map(text).unwrap_or_default();
            if default.is_none() {
                inputs.typed.add(name, &value, &data.to_string());
            }
            inputs.made.push((
                name.clone(),
                (*kind != InputKind::Secret).then_some(value),
                Value::Null,
            ));
        }
        inputs.outputs =
            script.all_steps().into_iter().filter_map(Step::store_as).map(str::to_owned).collect();
        let mut longer = self.append(inputs, data.clone(), lock.clone());
        longer.typed = typed.clone().into_iter().chain(longer.typed).collect();
        longer
    }

    /// An option is the page's own text, unless typing brought it up.
    fn private_values(&self) -> Vec<String> {
        let (mut values, mut has_typed) = (Vec::new(), false);
        for RecordedStep { what, on } in &self.steps {
            let recorded = on.as_ref().and_then(|on| on.fingerprint.as_ref());
            let is_field = recorded.is_some_and(|recorded| recorded.element.tag == "input");
            match what.clone() {
                Recorded::Action(Action::Select { .. }) if !is_field => {}
                Recorded::Action(mut action) if action.is_entry() => {
                    values.extend_from_slice(action.texts_mut())
                }
                Recorded::Pick if has_typed => values.extend(on.iter().map(|on| on.name.clone())),
                _ => {}
            }
            has_typed = matches!(what, Recorded::Action(Action::Fill(_)));
        }
        values
    }

    fn append(&self, mut inputs: Inputs, mut data: Value, mut lock: Lock) -> Transcribed {
        let (steps, fingerprints): (Vec<_>, Vec<_>) =
            self.steps.iter().map(|step| inputs.step(step)).unzip();
        let mut typed = Map::new();
        for (name, value, mut declared) in
            inputs.made.into_iter().filter(|(.., declared)| !declared.is_null())
        {
            match value {
                Some(value) if inputs.private.contains(&value) => {
                    drop(typed.insert(name.clone(), value.into()))
                }
                Some(value) => declared["default"] = value.into(),
                None => {}
            }
            declare_input(&mut data, &name, declared);
        }
        let earlier = data["steps"].as_array().cloned().unwrap_or_default();
        let count = earlier.len();
        data.as_object_mut()
            .map(|fields| fields.insert("steps".into(), [earlier, steps].concat().into()));
        for (step, fingerprint) in Script::read(&data).steps.iter().skip(count).zip(fingerprints) {
            let kept =
                fingerprint.and_then(|recorded| inputs.typed.kept_from_fingerprint(recorded));
            lock.remember(step, kept);
        }
        Transcribed { data, lock, typed }
    }
}

/// `inputs` goes above `steps`, if it is new.
pub fn declare_input(data: &mut Value, name: &str, declared: Value) {
    let Some(fields) = data.as_object_mut() else { return };
    if !fields.get("inputs").is_some_and(Value::is_object) {
        fields.shift_remove("inputs");
        let at = fields.keys().position(|key| key == "steps").unwrap_or(fields.len());
        fields.shift_insert(at, "inputs".into(), json!({}));
    }
    data["inputs"][name] = declared;
}

fn declaration(kind: &str, about: &str) -> Value {
    if about.is_empty() {
        json!({ "type": kind })
    } else {
        json!({ "type": kind, "description": about })
    }
}

impl Inputs<'_> {
    fn step(&mut self, RecordedStep { what, on }: &RecordedStep) -> (Value, Option<Fingerprint>) {
        let mut on = on.clone().unwrap_or_default();
        let is_entry = match what {
            Recorded::Action(action) | Recorded::Secret(action, _) => action.is_entry(),
            _ => *what == Recorded::Extract,
        };
        if *what == Recorded::Pick {
            self.entered(&on, &on.name);
        } else if is_entry && on == Pointer::default() {
            on.field = "answer".into();
        }
        self.generalise(&mut on, !is_entry);
        let on = self.typed.kept_from(on);
        self.said += &json!(on).to_string();
        let step = match what.clone() {
            Recorded::Action(Action::Navigate(address)) => {
                Action::Navigate(self.in_address(&address)).written("")
            }
            Recorded::Action(mut action) => {
                for text in action.texts_mut().iter_mut().filter(|_| is_entry) {
                    *text = self.entered(&on, text);
                }
                action.written(&on.name)
            }
            Recorded::Secret(mut action, stored) => {
                let name = stored.unwrap_or_else(|| slug(&on.field, "password"));
                action.texts_mut().fill(self.declare(name, None, declaration("secret", &on.name)));
                action.written(&on.name)
            }
            Recorded::Pick => Action::click().written(&on.name),
            Recorded::Other(mut step) => {
                let fields = step.as_object_mut().into_iter().flat_map(Map::values_mut);
                fields.filter(|value| value.is_null()).for_each(|value| *value = json!(on.name));
                if let Some(Value::String(words)) = step.pointer_mut("/wait/text_contains") {
                    *words = self.typed.generalised(words);
                }
                step
            }
            Recorded::Extract => {
                let taken = |name: &str| {
                    self.outputs
                        .iter()
                        .chain(self.made.iter().map(|made| &made.0))
                        .any(|known| known == name)
                };
                let name = unused(slug(&on.field, "result"), taken);
                self.outputs.push(name.clone());
                json!({ "extract": on.name, "method": "text", "store_as": name })
            }
        };
        if on.locators.is_empty() { (step, None) } else { (on.applied_to(&step), on.fingerprint) }
    }

    /// What to write for a value that was entered.
    fn entered(&mut self, on: &Pointer, value: &str) -> String {
        self.private.extend(self.typed.is_in(value).then(|| value.to_owned()));
        let is_private = self.private.iter().any(|private| private == value);
        let own = (is_private || self.chosen.is_none()).then(|| slug(&on.field, "text"));
        let name = self.chosen.and_then(|_| self.name_of(value)).or(own);
        let Some(name) = name.filter(|_| !value.is_empty()) else { return value.to_owned() };
        let about = if on.name == value { &on.field } else { &on.name };
        let declared =
            declaration("string", if about == value || on.name.is_empty() { "" } else { about });
        let variable = self.declare(name, Some(value), declared);
        if is_private {
            self.typed.add(variable.trim_matches(['{', '}']), value, &self.said);
        }
        variable
    }

    fn name_of(&self, value: &str) -> Option<String> {
        let chosen = self.chosen.unwrap_or_default().iter().find(|(_, chosen)| chosen == value);
        let made = || self.made.iter().rfind(|(_, made, _)| made.as_deref() == Some(value));
        chosen.map(|(name, _)| name.clone()).or_else(|| Some(made()?.0.clone()))
    }

    fn declare(&mut self, name: String, value: Option<&str>, declared: Value) -> String {
        let is_other = |name: &str| {
            self.outputs.iter().any(|output| output == name)
                || self.made.iter().any(|(made, was, _)| made == name && was.as_deref() != value)
        };
        let name = unused(name, is_other);
        if self.made.iter().all(|(made, ..)| *made != name) {
            self.made.push((name.clone(), value.map(str::to_owned), declared));
        }
        format!("{{{{{name}}}}}")
    }

    fn variable_for(&mut self, value: &str) -> Option<String> {
        Some(self.declare(self.name_of(value)?, Some(value), json!({ "type": "string" })))
    }

    /// A row or a link that is called what was entered earlier follows that input.
    fn generalise(&mut self, on: &mut Pointer, by_name: bool) {
        if let Some(within) = &on.within {
            let values = self.chosen.unwrap_or_default().iter().map(|(_, value)| value.clone());
            let part = values.into_iter().find(|value| has_phrase(within, value));
            on.within = self.variable_for(&part.unwrap_or(within.clone())).or(on.within.take());
        }
        if let Some(fingerprint) = &mut on.fingerprint {
            let entered = self
                .made
                .iter()
                .filter_map(|(name, value, _)| Some((name.as_str(), value.clone()?)));
            fingerprint.follow(entered, on.within.is_none());
        }
        let Some(variable) = by_name.then(|| self.variable_for(&on.name)).flatten() else { return };
        let by_wording = on.locators.iter().filter_map(|locator| {
            let key = ["named", "text", "label", "aria_label"]
                .into_iter()
                .find(|key| locator[key] == on.name)?;
            let mut locator = locator.clone();
            locator[key] = variable.as_str().into();
            Some(locator)
        });
        let mut locators: Vec<_> = by_wording.collect();
        if locators.is_empty() {
            locators.push(json!({ "text": variable }));
        }
        // These tell it from a namesake, and a run holds what they match to the variable too.
        let is_general = |locator: &&Value| {
            locator["selector"].as_str().is_some_and(|css| !css.contains(":nth"))
        };
        locators.extend(on.locators.iter().filter(is_general).cloned());
        (on.name, on.locators, on.fingerprint) = (variable, locators, None);
    }

    /// An input that was asked for goes into an address as a whole segment or parameter, and typed text wherever it is.
    fn in_address(&mut self, address: &str) -> String {
        let parts =
            address.split_inclusive(['/', '?', '=', '&', '#']).enumerate().map(|(at, part)| {
                let word = part.trim_end_matches(['/', '?', '&', '#']);
                let spaced = word.replace('+', " ");
                let value = percent_encoding::percent_decode_str(&spaced).decode_utf8_lossy();
                if at <= 2 || value.is_empty() || part.ends_with('=') {
                    return part.to_owned();
                }
                let general = Some(self.typed.generalised(&value)).filter(|words| *words != value);
                let chosen = self.chosen.and_then(|_| self.variable_for(&value));
                chosen.or(general).map_or(part.to_owned(), |words| part.replacen(word, &words, 1))
            });
        parts.collect()
    }
}

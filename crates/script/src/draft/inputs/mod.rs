//! Writing a draft's steps with a variable for each value.

mod following;

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use tabreel_locate::{Fingerprint, generalised, replace_phrase};

use super::{Draft, Recorded, RecordedStep, Transcribed, declare_input};
use crate::names::{slug, unused};
use crate::{Action, Drag, Input, InputKind, Pointer, Script, Step, Typed, list_in, text};

/// A step as a script has it, and what its lock is to keep.
pub type Written = (Value, Option<Fingerprint>);

/// The inputs so far.
#[derive(Default)]
pub struct Inputs<'a> {
    chosen: Option<&'a [(String, String)]>,
    /// The chosen values that no step enters and no address has, and which therefore name an element.
    sought: Vec<&'a str>,
    /// Each one's name, value and declaration.
    made: Vec<(String, Option<String>, Value)>,
    outputs: Vec<String>,
    /// The values that are the person's own, and so may not be a default.
    private: Vec<String>,
    pub typed: Typed,
    pub options: BTreeMap<String, Vec<String>>,
    /// What the pages said around the steps so far.
    said: String,
    /// The values that the pages had said before they were entered.
    unoriginal: Vec<String>,
}

/// An input that is no secret, as a check has to allow for it.
pub struct Entered<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub is_typed: bool,
    /// Where a page says it, that may be the page's own word.
    pub is_common: bool,
}

/// An option is the page's own text, unless typing brought it up. So is a place on a slider.
pub fn private_values(draft: &Draft) -> Vec<String> {
    let (mut values, mut has_typed) = (Vec::new(), false);
    for RecordedStep { what, on, .. } in &draft.steps {
        let element = on.as_ref().and_then(|on| Some(&on.fingerprint.as_ref()?.element));
        let is_field = element.is_some_and(|element| element.tag == "input");
        match what.clone() {
            _ if element.is_some_and(|element| element.role == "slider") => {}
            Recorded::Action(Action::Select { .. }) if !is_field => {}
            Recorded::Action(mut action) if action.is_entry() => {
                values.extend_from_slice(action.texts_mut())
            }
            Recorded::Edit { text, .. } => values.push(text),
            Recorded::Pick if has_typed => values.extend(on.iter().map(|on| on.name.clone())),
            _ => {}
        }
        has_typed = matches!(what, Recorded::Action(Action::Fill(_) | Action::Type(_)));
    }
    values
}

impl<'a> Inputs<'a> {
    pub fn new(draft: &Draft, chosen: Option<&'a [(String, String)]>) -> Self {
        let mut used: Vec<_> =
            draft.start_url.split(['/', '?', '=', '&']).map(Into::into).collect();
        for step in &draft.steps {
            let entry = step.what.action().filter(|action| action.is_entry()).cloned();
            used.extend(entry.into_iter().flat_map(|mut action| action.texts_mut().to_vec()));
        }
        let values = chosen.unwrap_or_default().iter().map(|(_, value)| value);
        let sought = values.filter(|value| !used.contains(value)).map(String::as_str).collect();
        Self { chosen, sought, private: private_values(draft), ..Self::default() }
    }

    /// Those of a script that is to be made longer.
    pub fn after(Transcribed { data, typed, .. }: &Transcribed, draft: &Draft) -> Self {
        let (script, mut inputs) = (Script::read(data), Self::new(draft, None));
        for Input { name, kind, default, .. } in &script.inputs {
            let value = default.as_ref().or(typed.get(name)).map(text).unwrap_or_default();
            if default.is_none() {
                inputs.typed.add(name, &value, &data.to_string());
            }
            let value = (*kind != InputKind::Secret).then_some(value);
            inputs.made.push((name.clone(), value, Value::Null));
        }
        inputs.outputs =
            script.all_steps().into_iter().filter_map(Step::store_as).map(str::to_owned).collect();
        inputs
    }

    pub fn step(&mut self, RecordedStep { what, on, .. }: &RecordedStep) -> Written {
        let mut on = on.clone().unwrap_or_default();
        let is_choice = matches!(what, Recorded::Pick | Recorded::Radio);
        let is_entry = what.action().is_some_and(Action::is_entry)
            || matches!(what, Recorded::Extract | Recorded::Edit { .. });
        let choice = is_choice.then(|| self.entered(&on, &on.name)).filter(|it| *it != on.name);
        if is_entry && on == Pointer::default() {
            let is_answer = matches!(what.action(), Some(Action::Dialog { .. }));
            on.field = if is_answer { "answer" } else { "text" }.into();
        }
        self.follow(&mut on, choice, !is_entry && (!is_choice || self.chosen.is_some()));
        let on = self.typed.kept_from(on);
        self.said += &json!(on).to_string();
        let step = match what.clone() {
            Recorded::Action(action) => self.action(action, &on).written(&on.name),
            Recorded::Secret(mut action, stored) => {
                let name = stored.unwrap_or_else(|| slug(&on.field, "password"));
                action.texts_mut().fill(self.declare(name, None, declaration("secret", &on.name)));
                action.written(&on.name)
            }
            Recorded::Pick | Recorded::Day { .. } => Action::click().written(&on.name),
            Recorded::Radio => Action::check(true).written(&on.name),
            Recorded::Drop(drag, to) => Action::Drag(self.ending(drag, *to)).written(&on.name),
            Recorded::Edit { old, text, between: [start, end] } => {
                let text = self.entered(&on, &text);
                let [start, old, end] = [start, old, end].map(|it| self.typed.generalised(&it));
                let phrase = Some(format!("{start}{old}{end}"));
                Action::Amend { text: format!("{start}{text}{end}"), phrase }.written(&on.name)
            }
            Recorded::Other(mut step) => {
                let fields = step.as_object_mut().into_iter().flat_map(Map::values_mut);
                fields.filter(|value| value.is_null()).for_each(|value| *value = json!(on.name));
                if let Some(Value::String(words)) = step.pointer_mut("/wait/text_contains") {
                    *words = self.in_words(words);
                }
                step
            }
            Recorded::Extract => {
                let taken = |name: &str| {
                    let inputs = self.made.iter().map(|made| &made.0);
                    self.outputs.iter().chain(inputs).any(|known| known == name)
                };
                let name = unused(slug(&on.field, "result"), taken);
                self.outputs.push(name.clone());
                json!({ "extract": on.name, "method": "text", "store_as": name })
            }
        };
        if on.locators.is_empty() { (step, None) } else { (on.applied_to(&step), on.fingerprint) }
    }

    pub fn values(&self) -> Vec<Entered<'_>> {
        let known = self.made.iter().filter_map(|(name, value, _)| Some((name, value.as_ref()?)));
        let entered = known.map(|(name, value)| Entered {
            name,
            value,
            is_typed: self.private.contains(value),
            is_common: self.unoriginal.contains(value),
        });
        entered.collect()
    }

    /// Returns what was typed for each, which is not declared.
    pub fn declare_in(&self, data: &mut Value) -> Map<String, Value> {
        let mut typed = Map::new();
        for (name, value, declared) in self.made.iter().filter(|made| !made.2.is_null()) {
            let mut declared = declared.clone();
            match value.clone() {
                Some(value) if self.private.contains(&value) => {
                    drop(typed.insert(name.clone(), value.into()))
                }
                Some(value) => declared["default"] = value.into(),
                None => {}
            }
            declare_input(data, name, declared);
        }
        typed
    }

    /// None if it cannot be said without what was typed. `dropped` is what was typed in vain.
    pub fn in_complaint(&self, complaint: &str, dropped: &[String]) -> Option<String> {
        // A browser quotes the part of a text that it objects to.
        let without_part = |word: &str| {
            let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
            let is_plain = word.trim_end_matches(['.', ',', ':']).chars().all(char::is_alphabetic);
            let is_part = !is_plain
                && bare.len() > 2
                && self.private.iter().chain(dropped).any(|it| it.contains(bare));
            if is_part && !word.contains("{{") { "{{text}}".to_owned() } else { word.to_owned() }
        };
        let words = dropped
            .iter()
            .filter(|text| text.len() > 2)
            .fold(self.in_words(complaint), |words, value| {
                replace_phrase(&words, value, "{{text}}")
            });
        let words = words.split(' ').map(without_part).collect::<Vec<_>>().join(" ");
        Some(words).filter(|words| !self.typed.is_in(&generalised(words)))
    }

    /// With a variable for each value that the page repeats.
    fn in_words(&self, words: &str) -> String {
        let mut all = Typed::default();
        for Entered { name, value, .. } in self.values().into_iter().filter(|it| !it.is_typed) {
            all.add(name, value, "");
        }
        all.generalised(&self.typed.generalised(words))
    }

    fn action(&mut self, mut action: Action, on: &Pointer) -> Action {
        match &mut action {
            Action::Navigate(address) => *address = self.in_address(address),
            Action::Select { options, is_list: true, .. } => *options = self.list(on, options),
            Action::Amend { text, phrase } => {
                *text = self.entered(on, text);
                if let Some(phrase) = phrase {
                    let chosen = self.variable_for(phrase);
                    *phrase = chosen.unwrap_or_else(|| self.typed.generalised(phrase));
                }
            }
            action if action.is_entry() => {
                action.texts_mut().iter_mut().for_each(|text| *text = self.entered(on, text))
            }
            _ => {}
        }
        action
    }

    /// One input holds them all, so that a run may give more or fewer. Options that are chosen singly get one each.
    fn list(&mut self, on: &Pointer, options: &[String]) -> Vec<String> {
        let is_all = |value: &&String| {
            let items: Vec<_> = list_in(value).iter().map(text).collect();
            items.len() == options.len() && options.iter().all(|option| items.contains(option))
        };
        let joined = Some(options.join(", ")).filter(|joined| is_all(&joined));
        let whole = match self.chosen {
            Some(chosen) => chosen.iter().map(|(_, value)| value).find(is_all).cloned(),
            None => joined.or_else(|| Some(json!(options).to_string())),
        };
        let Some(whole) = whole.filter(|_| !options.is_empty()) else {
            return options.iter().map(|option| self.entered(on, option)).collect();
        };
        if options.iter().any(|option| self.private.contains(option)) {
            self.private.push(whole.clone());
        }
        vec![self.entered(on, &whole)]
    }

    fn ending(&mut self, drag: Drag, mut to: Pointer) -> Drag {
        self.follow(&mut to, None, true);
        let Pointer { name, mut locators, within, .. } = self.typed.kept_from(to);
        // No fingerprint holds the other locators to the variable.
        if name.contains("{{") {
            locators.retain(|locator| locator.to_string().contains("{{"));
        }
        let to = if locators.is_empty() { json!(name) } else { json!(locators) };
        Drag { to, to_within: within, by: None, ..drag }
    }

    /// What to write for a value that was entered.
    fn entered(&mut self, on: &Pointer, value: &str) -> String {
        self.private.extend(self.typed.is_in(value).then(|| value.to_owned()));
        let is_private = self.private.iter().any(|private| private == value);
        let own = slug(&on.field, "text");
        let name = self.chosen.and_then(|_| self.name_for_entry(value, &own));
        let name = name.or((is_private || self.chosen.is_none()).then_some(own));
        let Some(name) = name.filter(|_| !value.is_empty()) else { return value.to_owned() };
        let about = if on.name == value { &on.field } else { &on.name };
        let about = if about == value || on.name.is_empty() { "" } else { about };
        let variable = self.declare(name, Some(value), declaration("string", about));
        if on.options.iter().any(|option| option == value) {
            self.options.insert(variable.trim_matches(['{', '}']).to_owned(), on.options.clone());
        }
        if tabreel_locate::has_phrase(&self.said, value) {
            self.unoriginal.push(value.to_owned());
        }
        if is_private {
            self.typed.add(variable.trim_matches(['{', '}']), value, &self.said);
        }
        variable
    }

    /// Of several chosen inputs with one value, each field takes the one that is called like it, or else the next.
    fn name_for_entry(&self, value: &str, field: &str) -> Option<String> {
        let all = self.chosen.unwrap_or_default().iter().filter(|(_, chosen)| chosen == value);
        let mut names = all.map(|(name, _)| name);
        let alike = names.clone().find(|name| *name == field);
        let free = || names.find(|name| self.made.iter().all(|(made, ..)| made != *name));
        alike.or_else(free).cloned().or_else(|| self.name_of(value))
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
}

fn declaration(kind: &str, about: &str) -> Value {
    if about.is_empty() || about.contains("{{") {
        json!({ "type": kind })
    } else {
        json!({ "type": kind, "description": about })
    }
}

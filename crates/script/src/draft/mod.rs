//! What was done in a tab, by a person or an agent, on its way to being a script.
//!
//! A draft has the steps as they were done. `tidying` drops those that came to nothing, `inputs` turns their values
//! into variables, and `checks` adds a check of what the page then showed.

mod checks;
mod inputs;
mod tidying;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Action, Drag, Lock, MOST_STEPS, Pointer, Script, Typed};
use inputs::Inputs;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub start_url: String,
    pub steps: Vec<RecordedStep>,
    /// What the page complained of before the first step.
    pub complaints: BTreeSet<String>,
    /// The page offered to log out before the first step.
    pub was_logged_in: bool,
    /// A sentence for each gesture that no step can stand for.
    pub missed: Vec<String>,
    /// What was typed in steps that have been dropped. A page may have repeated it.
    #[serde(skip)]
    pub dropped: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedStep {
    pub what: Recorded,
    pub on: Option<Pointer>,
    #[serde(default)]
    pub saw: Outcome,
    /// Puts the steps of several tabs in order.
    #[serde(default)]
    pub time: u64,
}

/// No secret's value is ever in one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Recorded {
    Action(Action),
    /// An action that typed a secret, without its text. With the name of the stored secret, if it was one.
    Secret(Action, Option<String>),
    /// A click on one of a list's options, which is as much a value as typed text is.
    Pick,
    /// Ticking a radio button, whose name is a value too.
    Radio,
    /// A click on a calendar's day, which fills `field`. The steps `before` and `after` it only worked the calendar.
    Day {
        date: String,
        field: Box<Pointer>,
        before: usize,
        after: usize,
    },
    /// A drag, with the element at which it ends.
    Drop(Drag, Box<Pointer>),
    /// `text` took the place of `old`, between two pieces of a long text that tell where.
    Edit {
        old: String,
        text: String,
        between: [String; 2],
    },
    Extract,
    /// Any other step, as it is written. If its verb has null, it is named after its element.
    Other(Value),
}

/// What a tab's own document showed between a step and the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// Those that were not there before, the latest last.
    pub messages: Vec<Message>,
    /// The address before and after, if it changed.
    pub moved: Option<[String; 2]>,
    pub complaints: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub text: String,
    /// It is in a box or a region for messages, and is not just a new line.
    pub is_notice: bool,
    /// CSS for its element, where the rest of the page has such words too.
    pub holder: Option<String>,
}

/// A draft as a script.
#[derive(Debug)]
pub struct Transcribed {
    pub data: Value,
    pub lock: Lock,
    /// What was typed for each input. It is in neither of the other two.
    pub typed: Map<String, Value>,
    /// What the page offered for each input that was chosen. That is in neither, too.
    pub options: BTreeMap<String, Vec<String>>,
}

/// What was asked of a draft, and is not in it.
#[derive(Debug, PartialEq, Eq)]
pub enum Absent {
    /// A chosen input whose value was never used.
    Input(String),
    /// The number of a step to leave out.
    Step(usize),
}

impl RecordedStep {
    pub fn new(what: Recorded, on: Option<Pointer>) -> Self {
        Self { what, on, saw: Outcome::default(), time: 0 }
    }

    /// `tabs` are those that have had a step, in that order. A new one is added.
    pub fn switch_to(tab: usize, tabs: &mut Vec<usize>) -> Self {
        let known = tabs.iter().position(|known| *known == tab);
        tabs.extend(known.is_none().then_some(tab));
        let which = known.map_or(json!("new"), |at| json!(at + 1));
        Self::new(Recorded::Other(json!({ "switch_tab": which })), None)
    }
}

impl Recorded {
    pub fn secret(mut action: Action, stored: Option<String>) -> Self {
        action.texts_mut().fill(String::new());
        Self::Secret(action, stored)
    }

    pub fn action(&self) -> Option<&Action> {
        match self {
            Self::Action(action) | Self::Secret(action, _) => Some(action),
            _ => None,
        }
    }

    /// What a step that is kept as it is written gives for `verb`.
    pub fn written(&self, verb: &str) -> Option<&Value> {
        match self {
            Self::Other(step) => step.get(verb),
            _ => None,
        }
    }
}

impl Draft {
    /// Names the input of a secret that was typed, such as a code, if there is only one that can be meant.
    pub fn name_secret(&mut self, name: &str) {
        let mut typed: Vec<_> = self
            .steps
            .iter_mut()
            .filter(|step| matches!(step.what, Recorded::Secret(_, None)))
            .collect();
        if let [RecordedStep { what: Recorded::Secret(_, stored), .. }] = typed.as_mut_slice() {
            *stored = Some(name.to_owned());
        }
    }

    /// A script cannot have more steps than [`MOST_STEPS`], and two of them may be checks.
    pub fn push(&mut self, step: RecordedStep) {
        self.steps.extend((self.steps.len() + 2 < MOST_STEPS).then_some(step));
    }

    /// With the steps of the tabs that its own has opened, each at its time.
    pub fn joined(&self, popups: &[Self]) -> Self {
        let tabs = [self].into_iter().chain(popups).enumerate();
        let mut steps: Vec<_> =
            tabs.flat_map(|(tab, draft)| draft.steps.iter().map(move |step| (tab, step))).collect();
        steps.sort_by_key(|(_, step)| step.time);
        let (mut joined, mut known, mut current) =
            (Self { steps: Vec::new(), ..self.clone() }, vec![0], 0);
        for (tab, step) in steps {
            if std::mem::replace(&mut current, tab) != tab {
                joined.push(RecordedStep::switch_to(tab, &mut known));
            }
            joined.push(step.clone());
        }
        joined.complaints.extend(popups.iter().flat_map(|popup| popup.complaints.clone()));
        joined
    }

    /// Whether a step types a password.
    pub fn logs_in(&self) -> bool {
        self.steps.iter().any(|RecordedStep { what, on, .. }| {
            let recorded = on.as_ref().and_then(|on| on.fingerprint.as_ref());
            matches!(what, Recorded::Secret(..))
                && recorded.is_none_or(|recorded| recorded.element.kind == "password")
        })
    }

    /// `chosen` names the values that become inputs; without it, all that was entered does. Typed text always does.
    pub fn finish(
        &self,
        name: &str,
        chosen: Option<&[(String, String)]>,
    ) -> Result<Transcribed, Absent> {
        self.tidied(chosen).transcribed(name, chosen).0.having(chosen)
    }

    /// The draft that gives the same script, less the steps with these numbers, from 1.
    pub fn without(
        &self,
        numbers: &[usize],
        chosen: Option<&[(String, String)]>,
    ) -> Result<Self, Absent> {
        let mut draft = self.tidied(chosen);
        let (_, origins) = draft.transcribed("", chosen);
        let origin = |number: &usize| {
            origins.get(number.wrapping_sub(1)).copied().ok_or(Absent::Step(*number))
        };
        let unwanted = numbers.iter().map(origin).collect::<Result<Vec<_>, _>>()?;
        let lacks_check = unwanted.iter().any(|origin| matches!(origin, Origin::Check(_)));
        let whole = draft.clone();
        let steps = std::mem::take(&mut draft.steps).into_iter().enumerate();
        for (at, mut step) in steps.filter(|(at, _)| !unwanted.contains(&Origin::Step(*at))) {
            let check = Origin::Check(at);
            // No other check may take the place of one that is not wanted.
            if lacks_check && (unwanted.contains(&check) || !origins.contains(&check)) {
                (step.saw.messages, step.saw.moved) = Default::default();
            }
            draft.steps.push(step);
        }
        Ok(draft.left_of(&whole))
    }

    /// A script with these steps at its end. `typed` is what was typed for its inputs before.
    pub fn added_to(&self, before: &Transcribed) -> Transcribed {
        let draft = self.tidied(None);
        let mut inputs = Inputs::after(before, &draft);
        let steps = draft.steps.iter().map(|step| inputs.step(step)).collect();
        let mut longer = draft.append(inputs, steps, (before.data.clone(), before.lock.clone()));
        longer.typed = before.typed.clone().into_iter().chain(longer.typed).collect();
        longer
    }

    /// Also says where each of the script's steps comes from.
    fn transcribed(
        &self,
        name: &str,
        chosen: Option<&[(String, String)]>,
    ) -> (Transcribed, Vec<Origin>) {
        let mut inputs = Inputs::new(self, chosen);
        let start_url = inputs.in_address(&self.start_url);
        let data = json!({ "name": name, "version": "2.0.0", "start_url": start_url, "steps": [] });
        let mut steps: Vec<_> = self.steps.iter().map(|step| inputs.step(step)).collect();
        let mut origins: Vec<_> = (0..steps.len()).map(Origin::Step).collect();
        for (at, check) in checks::of(self, &inputs.values()).into_iter().rev() {
            steps.insert(at + 1, (json!({ "assert": check }), None));
            origins.insert(at + 1, Origin::Check(at));
        }
        (self.append(inputs, steps, (data, Lock::default())), origins)
    }

    fn append(
        &self,
        inputs: Inputs,
        steps: Vec<inputs::Written>,
        (mut data, mut lock): (Value, Lock),
    ) -> Transcribed {
        let (steps, fingerprints): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
        let typed = inputs.declare_in(&mut data);
        let earlier = data["steps"].as_array().cloned().unwrap_or_default();
        let (count, mut dropped) = (earlier.len(), Typed::default());
        self.dropped.iter().for_each(|text| dropped.add("text", text, ""));
        data.as_object_mut()
            .map(|fields| fields.insert("steps".into(), [earlier, steps].concat().into()));
        for (step, fingerprint) in Script::read(&data).steps.iter().skip(count).zip(fingerprints) {
            let kept =
                fingerprint.and_then(|recorded| inputs.typed.kept_from_fingerprint(recorded));
            lock.remember(step, kept.and_then(|recorded| dropped.blanked_in(recorded)));
        }
        // Nobody has looked at what the steps that were written by hand bring up.
        if count == 0 || lock.alerts().is_some() {
            let seen = self.steps.iter().flat_map(|step| &step.saw.complaints);
            let general = |complaint: &String| inputs.in_complaint(complaint, &self.dropped);
            lock.note_alerts(self.complaints.iter().chain(seen).filter_map(general).collect());
        }
        Transcribed { data, lock, typed, options: inputs.options }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Step(usize),
    /// Of what that step led to.
    Check(usize),
}

impl Transcribed {
    fn having(self, chosen: Option<&[(String, String)]>) -> Result<Self, Absent> {
        let mut names = chosen.unwrap_or_default().iter().map(|(name, _)| name);
        let unused = names.find(|name| self.data["inputs"].get(name).is_none());
        unused.map_or(Ok(self), |name| Err(Absent::Input(name.clone())))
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

//! `NAME.nav.lock`: each step's fingerprint, and what healing proposes for it; and the alerts that the recording had.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tabreel_locate::{Fingerprint, generalised};

use crate::{Change, Document, Edit, Path, Pointer, Problem, Script, Step};

const VERSION: u32 = 1;
const MOST_ALERTS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    version: u32,
    /// By [`crate::Target::key`].
    steps: BTreeMap<String, Entry>,
    /// What the page complained of while the script was recorded. None if nobody looked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    alerts: Option<BTreeSet<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    /// For people.
    step: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fingerprint: Option<Fingerprint>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    proposal: Option<Pointer>,
}

/// A step that was healed, or has an element on offer, as it is and as it would be.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Proposal {
    pub path: Path,
    pub before: Value,
    pub after: Value,
    /// What the element is called.
    pub name: String,
    /// The step stopped, and has not used this element.
    pub is_offer: bool,
}

impl Default for Lock {
    fn default() -> Self {
        Self { version: VERSION, steps: BTreeMap::new(), alerts: None }
    }
}

impl Lock {
    /// An empty text is an empty lock.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        #[derive(Deserialize)]
        struct Head {
            version: u64,
        }
        let version = serde_json::from_str(text).ok().map(|Head { version }| version);
        if version > Some(VERSION.into()) {
            return Err(Problem::on_line(
                1,
                "it was written by a newer Tabreel",
                "Upgrade Tabreel.",
            ));
        }
        serde_json::from_str(text).map_err(|error| {
            let hint = "Restore it, or delete it: the next run that passes writes a new one.";
            Problem::on_line(error.line(), format!("the lock file is damaged: {error}"), hint)
        })
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.alerts.as_ref().is_none_or(BTreeSet::is_empty)
    }

    /// Adds to the alerts and invalid fields that the recording had, which a run does not take for a refusal.
    /// An empty list says that it had none. What was typed has to be `{{input}}` variables by now.
    pub fn note_alerts(&mut self, alerts: Vec<String>) {
        let known = self.alerts.get_or_insert_default();
        let room = MOST_ALERTS.saturating_sub(known.len());
        let new: BTreeSet<_> = alerts.iter().map(|alert| generalised(alert)).collect();
        known.extend(new.into_iter().take(room));
    }

    /// Generalised. None for a script that was written by hand, or recorded before alerts were kept.
    pub fn alerts(&self) -> Option<&BTreeSet<String>> {
        self.alerts.as_ref()
    }

    pub fn fingerprint(&self, step: &Step) -> Option<&Fingerprint> {
        self.steps.get(&step.target()?.0.key)?.fingerprint.as_ref()
    }

    pub fn remember(&mut self, step: &Step, mut fingerprint: Option<Fingerprint>) {
        fingerprint.iter_mut().for_each(|fingerprint| fingerprint.element.cells.clear());
        if let Some((target, _)) = step.target().filter(|_| fingerprint.is_some()) {
            let entry = Entry { step: step.title.clone(), fingerprint, proposal: None };
            self.steps.insert(target.key.clone(), entry);
        }
    }

    /// None withdraws a proposal, for a step whose own locators work again.
    pub fn propose(&mut self, step: &Step, mut proposal: Option<Pointer>) {
        proposal
            .iter_mut()
            .flat_map(|pointer| &mut pointer.fingerprint)
            .for_each(|fingerprint| fingerprint.element.cells.clear());
        let Some((target, _)) = step.target() else { return };
        if proposal.is_some() || self.steps.contains_key(&target.key) {
            let new = || Entry { step: step.title.clone(), fingerprint: None, proposal: None };
            self.steps.entry(target.key.clone()).or_insert_with(new).proposal = proposal;
        }
    }

    /// Takes another lock's proposals, and none of its fingerprints.
    pub fn take_proposals(&mut self, other: &Self, script: &Script) {
        script
            .all_steps()
            .into_iter()
            .for_each(|step| self.propose(step, other.proposed(step).cloned()));
    }

    /// Takes those of another lock's fingerprints that this one lacks.
    pub fn take_fingerprints(&mut self, other: &Self) {
        for (key, entry) in &other.steps {
            let own = self.steps.entry(key.clone()).or_insert_with(|| entry.clone());
            own.fingerprint = own.fingerprint.take().or(entry.fingerprint.clone());
        }
    }

    /// Forgets the steps that are no longer in the script.
    pub fn prune(&mut self, script: &Script) {
        let steps = script.all_steps();
        let keys: std::collections::HashSet<_> =
            steps.iter().filter_map(|step| Some(&step.target()?.0.key)).collect();
        self.steps.retain(|key, _| keys.contains(key));
    }

    pub fn proposals(&self, script: &Script, data: &Value) -> Vec<Proposal> {
        let proposal = |step: &Step| {
            let before = data.pointer(&step.path.pointer())?.clone();
            let pointer = self.proposed(step)?;
            let (after, is_offer) = (pointer.applied_to(&before), pointer.is_offer);
            Some(Proposal {
                path: step.path.clone(),
                before,
                after,
                name: pointer.name.clone(),
                is_offer,
            })
        };
        script.all_steps().into_iter().filter_map(proposal).collect()
    }

    pub fn has_offer(&self, step: &Step) -> bool {
        self.proposed(step).is_some_and(|pointer| pointer.is_offer)
    }

    /// The lock after `edit`, if that edit is a proposal. Its locators may be the old ones, and only its fingerprint new.
    pub fn accepting(&self, document: &Document, edit: &Edit) -> Option<Self> {
        let path = edit.path.clone().or(edit.step_index.map(Path::at))?;
        let script = Script::read(&document.data);
        let is_it = |proposal: &Proposal| {
            proposal.path == path && proposal.after.as_object() == edit.step_data.as_ref()
        };
        (edit.operation == Change::Edit
            && self.proposals(&script, &document.data).iter().any(is_it))
        .then(|| self.accept(document, &script, &[path]).ok())?
        .map(|(_, lock)| lock)
    }

    /// The script and the lock with the proposals for `paths` applied.
    pub fn accept(
        &self,
        document: &Document,
        script: &Script,
        paths: &[Path],
    ) -> Result<(Document, Self), Problem> {
        let mut data = document.data.clone();
        for Proposal { path, after, .. } in self.proposals(script, &document.data) {
            if let Some(step) = data.pointer_mut(&path.pointer()).filter(|_| paths.contains(&path))
            {
                *step = after;
            }
        }
        // Keys number the steps that are alike, so all are made afresh.
        let mut lock = Self { alerts: self.alerts.clone(), ..Self::default() };
        let changed = Script::read(&data);
        for (old, new) in script.all_steps().into_iter().zip(changed.all_steps()) {
            let accepted = self.proposed(old).filter(|_| paths.contains(&old.path));
            lock.remember(
                new,
                accepted.map_or(self.fingerprint(old), |to| to.fingerprint.as_ref()).cloned(),
            );
            lock.propose(new, self.proposed(old).filter(|_| accepted.is_none()).cloned());
        }
        Ok((document.with(&data)?, lock))
    }

    fn proposed(&self, step: &Step) -> Option<&Pointer> {
        self.steps.get(&step.target()?.0.key)?.proposal.as_ref()
    }
}

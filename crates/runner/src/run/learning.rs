//! What a step leaves in the lock.

use tabreel_locate::Dom;
use tabreel_script::{InputKind, Pointer, Step, Typed, text};

use super::Run;
use crate::attempt::Done;
use crate::finder::StepFinder;

impl Run<'_> {
    /// For a step that has passed.
    pub(super) fn learn(&mut self, step: &Step, finder: &StepFinder, done: &Done) {
        let Ok(snapshot) = done.snapshot() else { return };
        if done.found.healed {
            let proposal = finder.pointer_at(&done.snapshots, done.found, &self.job.variables);
            let proposal = proposal.map(|pointer| Pointer {
                // The step's own may hold a variable, and has just been seen to work.
                within: pointer
                    .within
                    .filter(|_| finder.within.is_empty() && finder.item.is_none()),
                ..pointer
            });
            let taken = self.propose(step, proposal);
            if let Some(result) = self.steps.last_mut() {
                (result.healed, result.healed_to) = (true, taken);
            }
            return;
        }
        self.propose(step, None);
        if self.lock.fingerprint(step).is_none()
            && let Some(fingerprint) = finder.fingerprint_of(
                &Dom::new(&snapshot.page),
                done.found.node,
                &self.job.variables,
            )
        {
            self.lock.remember(step, self.typed().kept_from_fingerprint(fingerprint));
        }
    }

    /// Returns the name of what is now proposed.
    pub(super) fn propose(&mut self, step: &Step, proposal: Option<Pointer>) -> Option<String> {
        let proposal = proposal.map(|proposal| self.typed().kept_from(proposal));
        let name = proposal.as_ref().map(|proposal| proposal.name.clone());
        self.lock.propose(step, proposal);
        name
    }

    /// The values of the run's inputs, which a lock may only name.
    fn typed(&self) -> Typed {
        let (mut typed, own_words) = (Typed::default(), self.job.data.to_string());
        for input in self.job.script.inputs.iter().filter(|input| input.kind != InputKind::Boolean)
        {
            let given = self.job.variables.0.get(&input.name);
            if let Some(value) = given.filter(|value| input.default.as_ref() != Some(value)) {
                typed.add(&input.name, &text(value), &own_words);
            }
        }
        typed
    }
}

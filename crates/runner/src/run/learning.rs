//! What a step that has passed leaves in the lock.

use tabreel_locate::{Fingerprint, Kind, Purpose, Scene, Stakes, has_phrase};
use tabreel_page::NodeId;
use tabreel_script::{InputKind, Place, Pointer, Step, Typed, text};

use super::Run;
use crate::attempt::Done;
use crate::pointer::without_secret;
use crate::pointer_to;
use crate::sought::Sought;

impl Run<'_> {
    pub(super) fn learn(&mut self, step: &Step, sought: &Sought, done: &Done) {
        let Ok(view) = done.view() else { return };
        if done.found.healed {
            self.steps.last_mut().into_iter().for_each(|result| result.healed = true);
            let proposal =
                pointer_to(&done.views, done.found, sought.purpose).map(|pointer| Pointer {
                    // The step's own may hold a variable, and has just been seen to work.
                    within: pointer
                        .within
                        .filter(|_| sought.within.is_empty() && sought.item.is_none()),
                    frame: None,
                    fingerprint: pointer
                        .fingerprint
                        .map(|fingerprint| self.about_inputs(sought, fingerprint)),
                    ..pointer
                });
            let proposal = proposal
                .filter(|_| sought.values.is_empty())
                .map(|proposal| self.typed().kept_from(proposal));
            return self.lock.propose(step, proposal);
        }
        self.lock.propose(step, None);
        if self.lock.fingerprint(step).is_none() && sought.values.is_empty() {
            let (scene, node) = (Scene::new(&view.page), done.found.node);
            let mut fingerprint =
                self.about_inputs(sought, Fingerprint::of(&scene, node, sought.purpose));
            if self.is_by_position(sought, &scene, node) {
                let element = &mut fingerprint.element;
                for said in [&mut element.name, &mut element.text, &mut element.record] {
                    said.truncate(
                        if has_phrase(&sought.description, said) || said.starts_with("{{") {
                            said.len()
                        } else {
                            0
                        },
                    );
                }
                fingerprint.rivals.clear();
            }
            let kept = without_secret(fingerprint)
                .and_then(|fingerprint| self.typed().kept_from_fingerprint(fingerprint));
            self.lock.remember(step, kept);
        }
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

    fn about_inputs(&self, sought: &Sought, mut fingerprint: Fingerprint) -> Fingerprint {
        if let [Place::Text(within)] = sought.within.as_slice() {
            fingerprint.pin(within, within);
        }
        fingerprint.follow(
            self.job.variables.0.iter().map(|(name, value)| (name.as_str(), text(value))),
            sought.within.is_empty(),
        );
        fingerprint
    }

    /// "The first suggestion" is another one for other inputs. A step that deletes or pays is never taken so.
    fn is_by_position(&self, sought: &Sought, scene: &Scene, node: NodeId) -> bool {
        let is_listed = scene.role(node) == "option"
            || [node]
                .into_iter()
                .chain(scene.page.ancestors(node).take(3))
                .any(|holder| matches!(scene.role(holder), "listitem" | "row" | "article"));
        let is_wordless = |(locator, _): &(tabreel_locate::Locator, bool)| {
            locator.kind.is_query()
                || locator.kind == Kind::TestId
                || locator.kind == Kind::Role && locator.named.is_none()
        };
        is_listed
            && sought.purpose != Purpose::Fill
            && !self.job.variables.0.is_empty()
            && !sought.locators.is_empty()
            && sought.locators.iter().all(is_wordless)
            && sought.stakes() == Stakes::Ordinary
            && Stakes::of(&scene.name(node)) == Stakes::Ordinary
    }
}

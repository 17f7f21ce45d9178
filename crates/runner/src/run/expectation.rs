//! What a script does after an input, and whether that shows that it expects a refusal.

use tabreel_browser::act::look;
use tabreel_locate::{Kind, Locator, NoticeKind, Tone, has_phrase, tone_of};
use tabreel_script::{Action, Condition, Path, Step, StepKind, Wait};

use super::Run;
use crate::indexed::{IndexedFrame, query_of};
use crate::refusal::{Next, Refusal, own_words};

impl<'a> Run<'a> {
    pub(super) fn next_after(&self, step: &Step) -> Next {
        let mut inputs = self.steps_after(&step.path).filter_map(|step| match &step.kind {
            StepKind::Act { action, .. } => Some(action),
            _ => None,
        });
        match inputs.next() {
            Some(action) if action.is_entry() || matches!(action, Action::Check(_)) => Next::Entry,
            _ => Next::Other,
        }
    }

    /// Whether the steps between the input at `path` and the next one are about the refusal.
    pub(super) async fn expects(
        &self,
        path: &Path,
        refusal: &Refusal,
        values: &[String],
        is_dialog: bool,
    ) -> bool {
        // A recording shows what its own checks were about: not a refusal, unless it had one.
        let is_written = self.job.lock.alerts().is_none();
        let (mut texts, mut locators) = (Vec::new(), Vec::new());
        for step in self.steps_after(path) {
            let (conditions, is_branch) = match &step.kind {
                StepKind::Act { action: Action::Dialog { .. }, .. } if is_dialog && is_written => {
                    return true;
                }
                StepKind::Act { action: Action::Dialog { .. }, .. } => continue,
                StepKind::Act { .. } | StepKind::Download { .. } => break,
                StepKind::Pause { .. } => return true,
                StepKind::Choose { otherwise, .. } if !otherwise.is_empty() => return true,
                StepKind::Choose { cases, .. }
                    if cases.iter().any(|(it, _)| matches!(it, Condition::Not(_))) =>
                {
                    return true;
                }
                StepKind::Choose { .. } => (step.conditions(), true),
                StepKind::Try { steps, .. }
                    if steps.first().is_some_and(|it| !it.conditions().is_empty()) =>
                {
                    return true;
                }
                StepKind::Assert(condition) | StepKind::Wait(Wait::Until(condition)) => {
                    (affirmed(condition), false)
                }
                _ => (Vec::new(), false),
            };
            for condition in conditions.into_iter().filter_map(|it| self.fill_condition(it).ok()) {
                match condition {
                    Condition::TextContains { text, .. }
                    | Condition::Visible(Locator { kind: Kind::Text, value: text, .. })
                    | Condition::Exists(Locator { kind: Kind::Text, value: text, .. }) => {
                        texts.push(text)
                    }
                    Condition::Visible(locator) | Condition::Exists(locator) => {
                        locators.push((locator, is_written || is_branch))
                    }
                    _ => {}
                }
            }
            // Whoever reads a status line wants whatever it says.
            let is_only_status = refusal.request.is_none()
                && refusal.said.iter().all(|it| it.kind == NoticeKind::Status);
            let is_wait = matches!(step.kind, StepKind::Wait(_));
            for locator in step.target().iter().flat_map(|(target, _)| &target.locators) {
                let Ok(locator) = self.job.variables.fill_locator(locator) else { continue };
                texts.extend((locator.kind == Kind::Text).then(|| locator.value.clone()));
                let is_for_alerts = locator.value.contains("alert");
                locators
                    .push((locator, is_written && (is_wait || is_only_status || is_for_alerts)));
            }
        }
        let names_error = |it: &Locator| {
            ["error", "invalid", "danger"].iter().any(|word| it.value.to_lowercase().contains(word))
        };
        locators.retain(|(locator, counts)| *counts || names_error(locator));
        let locators: Vec<_> = locators.into_iter().map(|(locator, _)| locator).collect();
        texts.iter().any(|text| is_about(text, refusal, values))
            || !locators.is_empty() && self.is_any_at(&locators, refusal).await
    }

    /// Whether a locator matches one of the refusal's elements, a part of one, or the box just around it.
    async fn is_any_at(&self, locators: &[Locator], refusal: &Refusal) -> bool {
        let queries: Vec<_> = locators.iter().filter_map(query_of).collect();
        let snapshots = look(self.tab(), &queries, false).await.unwrap_or_default();
        let Some(indexed) = snapshots.first().map(|top| IndexedFrame::new(0, top)) else {
            return false;
        };
        let (dom, page) = (&indexed.dom, indexed.dom.page);
        let own = refusal.said.iter().filter(|said| said.place.0 == indexed.snapshot.document);
        let nodes: Vec<_> = own.filter_map(|said| dom.by_handle(said.place.1)).collect();
        let mut matched =
            locators.iter().flat_map(|it| indexed.matches(it, &queries).unwrap_or_default());
        matched.any(|found| {
            nodes.iter().any(|node| {
                let is_its_box =
                    page.contains(found, *node) && dom.text(found, 400) == dom.text(*node, 400);
                found == *node || page.contains(*node, found) || is_its_box
            })
        })
    }

    /// In the order in which they are written.
    fn steps_after(&self, path: &Path) -> impl Iterator<Item = &'a Step> + use<'a> {
        let path = path.clone();
        self.job.script.all_steps().into_iter().skip_while(move |step| step.path != path).skip(1)
    }
}

fn is_about(text: &str, refusal: &Refusal, values: &[String]) -> bool {
    let words = own_words(text, values);
    let is_quoted = refusal.said.iter().any(|said| has_phrase(&said.text, text));
    match tone_of(&words) {
        Tone::Bad => true,
        Tone::Unclear => is_quoted && words.contains(char::is_alphabetic),
        Tone::Good => false,
    }
}

/// The plain conditions that are wanted to hold, rather than not to.
fn affirmed(condition: &Condition) -> Vec<&Condition> {
    match condition {
        Condition::Any(parts) | Condition::All(parts) => parts.iter().flat_map(affirmed).collect(),
        Condition::Not(_) => Vec::new(),
        leaf => vec![leaf],
    }
}

//! Dropping the steps that came to nothing, and folding those that worked a calendar into one.

use super::inputs::private_values;
use super::{Draft, Recorded, RecordedStep};
use crate::{Action, Pointer};

impl Draft {
    pub(super) fn tidied(&self, chosen: Option<&[(String, String)]>) -> Self {
        let steps = with_dates(&self.steps, chosen.unwrap_or_default());
        let is_superseded = |at: usize| {
            let Some((step, later)) = steps.get(at..).and_then(<[_]>::split_first) else {
                return false;
            };
            let mut until_used = later.iter().take_while(|other| is_beside(step, other));
            until_used.any(|other| supersedes(other, step))
        };
        let kept = steps.iter().enumerate().filter(|(at, _)| !is_superseded(*at));
        Self { steps: kept.map(|(_, step)| step.clone()).collect(), ..self.clone() }.left_of(self)
    }

    /// Notes what was typed in `whole`, and no longer is.
    pub(super) fn left_of(mut self, whole: &Self) -> Self {
        let kept = private_values(&self);
        self.dropped.extend(private_values(whole).into_iter().filter(|text| !kept.contains(text)));
        self
    }
}

/// A day stays a click if it is asked for by what its cell says.
fn with_dates(steps: &[RecordedStep], chosen: &[(String, String)]) -> Vec<RecordedStep> {
    let (mut folded, mut rest) = (Vec::<RecordedStep>::new(), steps.iter());
    while let Some(step) = rest.next() {
        let Recorded::Day { date, field, before, after } = &step.what else {
            folded.push(step.clone());
            continue;
        };
        let mut values = chosen.iter().map(|(_, value)| value);
        let day = numbers(date.rsplit('-').next().unwrap_or_default());
        let is_by_cell = values.clone().any(|value| {
            value.parse::<u32>().is_ok_and(|number| day == [number])
                || value != date && step.on.as_ref().is_some_and(|on| on.name == *value)
        });
        let start = folded.len().saturating_sub(*before);
        let mut around = folded.iter().skip(start).chain(rest.clone().take(*after));
        if is_by_cell || around.any(|step| step.what.written("switch_tab").is_some()) {
            folded.push(RecordedStep { what: Recorded::Pick, ..step.clone() });
            continue;
        }
        let date = values.find(|value| numbers(value) == numbers(date)).unwrap_or(date);
        let last = rest.by_ref().take(*after).last().unwrap_or(step);
        folded.truncate(start);
        folded.push(RecordedStep {
            what: Recorded::Action(Action::Fill(date.clone())),
            on: Some((**field).clone()),
            ..last.clone()
        });
    }
    folded
}

/// In order of size, so that a date has the same ones however it is written.
fn numbers(text: &str) -> Vec<u32> {
    let parts = text.split(|letter: char| !letter.is_ascii_digit());
    let mut numbers: Vec<_> = parts.filter_map(|part| part.parse().ok()).collect();
    numbers.sort_unstable();
    numbers
}

/// Whether `later` sets all that `step` did.
fn supersedes(later: &RecordedStep, step: &RecordedStep) -> bool {
    let role = step.on.as_ref().and_then(|on| on.fingerprint.as_ref());
    let role = role.map(|recorded| (recorded.element.tag.as_str(), recorded.element.role.as_str()));
    // Two days of a calendar that is always there may be the ends of a range.
    let holds_one_text = role
        .is_some_and(|(_, role)| matches!(role, "textbox" | "searchbox" | "spinbutton" | "slider"));
    is_same_element(later, step)
        && match (step.what.action(), later.what.action()) {
            (
                Some(Action::Fill(_) | Action::Amend { .. } | Action::Type(_)),
                Some(Action::Fill(_)),
            ) => holds_one_text || role == Some(("input", "combobox")),
            (Some(Action::Select { .. }), Some(Action::Select { is_list, .. })) => {
                *is_list || role == Some(("select", "combobox"))
            }
            _ => false,
        }
}

/// Whether `other` can have made no use of what `step` entered.
fn is_beside(step: &RecordedStep, other: &RecordedStep) -> bool {
    match other.what.action() {
        Some(Action::Fill(_) | Action::Amend { .. }) => {
            is_same_element(step, other)
                || !matches!(step.what.action(), Some(Action::Select { .. }))
        }
        Some(Action::Select { .. } | Action::Type(_)) => is_same_element(step, other),
        Some(Action::Scroll(_)) => true,
        _ => false,
    }
}

fn is_same_element(one: &RecordedStep, other: &RecordedStep) -> bool {
    fn place(on: &Pointer) -> impl PartialEq {
        let path = on.fingerprint.as_ref().map(|recorded| &recorded.element.path);
        (&on.name, &on.within, &on.frame, path, path.is_none().then_some(&on.locators))
    }
    one.on.as_ref().zip(other.on.as_ref()).is_some_and(|(one, other)| place(one) == place(other))
}

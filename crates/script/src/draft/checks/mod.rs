//! Checks of what a draft's steps led to. Each has to hold for other inputs too, so whatever may depend on them is left out.

mod address;
mod wording;

use serde_json::{Value, json};
use tabreel_locate::has_phrase;

use super::inputs::Entered;
use super::{Draft, Message, Recorded, RecordedStep};
use crate::Action;

/// What such a step brings up is its result, and other inputs may rightly bring up nothing.
const SEARCHING: &str = "search,find,filter,query,look up,lookup,track,check status,calculate,suche,suchen,rechercher,buscar";

/// Each condition with the step that it follows, in order: the latest confirmation, and what the last step led to.
pub fn of(draft: &Draft, inputs: &[Entered]) -> Vec<(usize, Value)> {
    let steps = &draft.steps;
    let Some(last) = steps.iter().rposition(|step| step.what != Recorded::Extract) else {
        return Vec::new();
    };
    let mut checks: Vec<_> = confirmation(steps, inputs).into_iter().collect();
    let acted = steps.iter().rposition(|step| step.what != Recorded::Extract && !is_wait(step));
    let ending = steps.get(acted.unwrap_or(last)..=last).unwrap_or_default();
    let is_confirmed = checks.iter().any(|(at, _)| Some(*at) >= acted);
    if let Some((step, seen)) = ending.first().zip(ending.last()).filter(|_| !is_confirmed) {
        let is_lookup = last + 1 < steps.len()
            || searches(steps, acted.unwrap_or(last))
            || inputs.iter().any(|input| is_search(input.name));
        let mut messages = seen.saw.messages.iter().rev().filter(|_| !is_lookup);
        let echo = messages.find_map(|it| Some(says(it, wording::echo(it, inputs)?)));
        let moved = seen.saw.moved.as_ref();
        let moved = moved.and_then(|[from, to]| address::check(from, to, &draft.start_url, inputs));
        checks.extend(moved.or(echo).filter(|_| sends(step)).map(|check| (last, check)));
    }
    checks
}

/// A pop-up that is left has often closed itself, and its message has gone with it.
fn confirmation(steps: &[RecordedStep], inputs: &[Entered]) -> Option<(usize, Value)> {
    let is_switch = |step: &RecordedStep| step.what.written("switch_tab").is_some();
    let last_switch = steps.iter().rposition(is_switch);
    let is_in_first_tab = |at: usize| {
        let which = steps.iter().take(at).rev().find_map(|step| step.what.written("switch_tab"));
        which.is_none_or(|which| *which == 1)
    };
    let mut seen = steps.iter().enumerate().rev();
    seen.find_map(|(at, step)| {
        let messages = || step.saw.messages.iter().rev();
        let is_result = steps.get(at + 1).is_some_and(|next| next.what == Recorded::Extract);
        let mut best_first = messages()
            .filter(|it| it.is_notice)
            .chain(messages().filter(|it| !it.is_notice && !is_result));
        let check = best_first.find_map(|it| Some(says(it, wording::confirmation(it, inputs)?)))?;
        let is_answer =
            !step.what.action().is_some_and(Action::leaves_page) && !searches(steps, at);
        (is_answer && (Some(at) > last_switch || is_in_first_tab(at))).then_some((at, check))
    })
}

fn says(message: &Message, text: String) -> Value {
    match &message.holder {
        Some(css) => json!({ "text_contains": { "selector": css, "text": text } }),
        None => json!({ "text_contains": text }),
    }
}

/// A key and a wait are about the element of a step before them.
fn searches(steps: &[RecordedStep], at: usize) -> bool {
    let named = steps
        .iter()
        .take(at + 1)
        .rev()
        .filter(|step| !is_wait(step))
        .find_map(|step| step.on.as_ref());
    named.is_some_and(|on| is_search(&on.name))
}

fn is_search(words: &str) -> bool {
    SEARCHING.split(',').any(|word| has_phrase(&words.replace('_', " "), word))
}

fn is_wait(step: &RecordedStep) -> bool {
    step.what.written("wait").is_some()
}

/// Any other step is checked by reading its control back, or says itself where it leads.
fn sends(step: &RecordedStep) -> bool {
    step.what == Recorded::Pick
        || matches!(
            step.what.action(),
            Some(Action::Click(_) | Action::Press(_) | Action::Dialog { .. })
        )
}

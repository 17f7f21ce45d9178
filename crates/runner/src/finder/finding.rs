//! One try at finding a step's element, and what to say if it fails.

use std::time::Duration;

use tabreel_browser::act::{FrameSnapshot, Query};
use tabreel_error::ErrorKind;
use tabreel_locate::{Fingerprint, agrees, may_be, may_take};

use super::StepFinder;
use crate::Error;
use crate::attempt::{Finder, Found, Miss};
use crate::indexed::{IndexedFrame, indexed_of};

/// How long the first locator's element gets to arrive before a later locator's is taken for it.
const FALLBACK_AFTER: Duration = Duration::from_millis(400);

impl Finder for StepFinder {
    fn queries(&self) -> &[Query] {
        &self.queries
    }

    fn frames(&self) -> bool {
        !self.frame.is_empty()
    }

    fn find(&self, snapshots: &[FrameSnapshot], waited: Duration) -> Result<Found, Miss> {
        let indexed_frames = self.indexed_frames(snapshots);
        let hits =
            self.hits(&indexed_frames).map_err(|error| Miss { is_final: true, ..error.into() })?;
        let (mut strangers, mut is_first) = (Vec::new(), true);
        for own in &hits {
            if let [only] = own.as_slice() {
                let is_due = self.fingerprint.is_some()
                    || is_first
                    || waited >= FALLBACK_AFTER.min(self.heal_after.unwrap_or(FALLBACK_AFTER));
                match self.confirmed(&indexed_frames, *only, &hits).filter(|_| is_due) {
                    Some(found) => return Ok(found),
                    None => strangers.push(*only),
                }
            }
            is_first &= !own.is_empty();
        }
        let hidden = self.hidden(&indexed_frames);
        let may_heal = self
            .heal_after
            .is_some_and(|grace| waited >= grace || !strangers.is_empty() && waited >= grace / 4);
        // An element that is there but hidden has not been replaced by another.
        if let Some((healing, found)) =
            (may_heal && hidden.is_none()).then(|| self.healing(&indexed_frames)).flatten()
            && let Some(pick) = healing.pick.and_then(|pick| found.get(pick))
            && (strangers.contains(pick) || Some(waited) >= self.heal_after)
        {
            return Ok(Found { healed: true, ..*pick });
        }
        Err(self.miss(&indexed_frames, &hits, strangers.first().copied(), hidden))
    }
}

impl StepFinder {
    /// The one element that a locator matches, if it is the one that was meant.
    fn confirmed(
        &self,
        indexed_frames: &[IndexedFrame],
        found: Found,
        hits: &[Vec<Found>],
    ) -> Option<Found> {
        let dom = &indexed_of(indexed_frames, found)?.dom;
        let Some(recorded) = &self.fingerprint else {
            return (!self.is_misnamed(dom, found, hits)).then_some(found);
        };
        let now = self.features(indexed_frames, found)?;
        let is_any_suggestion = recorded.element.name.is_empty()
            && recorded.rivals.is_empty()
            && self.is_suggestion(dom, found.node)
            && may_be(recorded, &now);
        if is_any_suggestion || agrees(recorded, &now, self.purpose) {
            return Some(found);
        }
        // A variable has chosen it, so there is nothing for healing to choose among.
        let is_renamed = !self.values.is_empty()
            && self.heal_after.is_some()
            && may_take(recorded, &now, &[], self.purpose);
        is_renamed.then_some(Found { healed: true, ..found })
    }

    /// `stranger` is an element that a locator matches, but the fingerprint does not.
    fn miss(
        &self,
        indexed_frames: &[IndexedFrame],
        hits: &[Vec<Found>],
        stranger: Option<Found>,
        hidden: Option<Found>,
    ) -> Miss {
        let what = format!("{:?}", self.description);
        let described = |found: Found| {
            indexed_of(indexed_frames, found)
                .map(|indexed| indexed.dom.describe(found.node))
                .unwrap_or_default()
        };
        let error = match (stranger, hits.iter().find(|hits| hits.len() > 1), hidden) {
            _ if indexed_frames.is_empty() => Error::new(
                ErrorKind::ElementNotFound,
                format!("the frame of {what} is not on the page"),
                "Correct the step's `frame`.",
            ),
            (_, _, Some(hidden)) => Error::new(
                ErrorKind::Hidden,
                format!("{} is not visible", described(hidden)),
                "Open whatever holds it first.",
            ),
            (_, Some(several), _) => Error::new(
                ErrorKind::Ambiguous,
                format!("{} elements match {what}", several.len()),
                "Say which, with `within` or another locator.",
            ),
            (Some(stranger), ..) => {
                let setting = |record: &str, section: &str| {
                    tabreel_page::excerpt(if record.is_empty() { section } else { record }, 80)
                };
                let now = self
                    .features(indexed_frames, stranger)
                    .map(|now| setting(&now.record, &now.section))
                    .unwrap_or_default();
                let was = self.fingerprint.as_ref().map(|Fingerprint { element: was, .. }| {
                    format!("{:?} in {:?}", was.name, setting(&was.record, &was.section))
                });
                let message = format!(
                    "{what} was not found: its locator now matches {} in {now:?}, and not {}",
                    described(stranger),
                    was.unwrap_or("what the other locators name".to_owned())
                );
                Error::new(
                    ErrorKind::ElementNotFound,
                    message,
                    "If that is the right element, accept it.",
                )
            }
            _ => Error::new(
                ErrorKind::ElementNotFound,
                format!("{what} was not found"),
                "Check that the steps before it lead to the right page.",
            ),
        };
        let hover = hidden.and_then(|hidden| {
            let dom = &indexed_of(indexed_frames, hidden)?.dom;
            let holder = dom.page.ancestors(hidden.node).find(|above| dom.is_visible(*above))?;
            (!matches!(dom.page.tag(holder), "body" | "main" | "form"))
                .then_some(Found { node: holder, ..hidden })
        });
        Miss { hover, ..error.into() }
    }
}

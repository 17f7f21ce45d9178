//! The last resort: showing the page to a model, which may only choose among elements that the rules allow.

use std::time::Duration;

use serde_json::json;
use tabreel_browser::act::{FrameSnapshot, look};
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, Identity, may_be, may_take};
use tabreel_script::Step;

use super::answers::json_in;
use super::{Question, Run};
use crate::Error;
use crate::attempt::{Finder, Found, Miss, handle_of};
use crate::finder::StepFinder;
use crate::indexed::indexed_of;

const MOST_CANDIDATES: usize = 150;

/// An element that has to stay just as the model saw it.
#[derive(Clone)]
pub struct Chosen {
    world: String,
    handle: u32,
    identity: Identity,
    is_framed: bool,
}

impl Run<'_> {
    /// Fails with `missed` if the model is not sure.
    pub(super) async fn ask_which(
        &self,
        step: &Step,
        finder: &StepFinder,
        missed: Error,
    ) -> Result<Chosen, Error> {
        let least = step.escalation.vision_confidence;
        for _ in 0..step.escalation.max_attempts.min(10) {
            let (choices, lines) =
                offer(finder, &look(self.tab(), finder.queries(), finder.frames()).await?);
            if choices.is_empty() {
                break;
            }
            let prompt = format!(
                "A script has to {} {:?}. Which of the numbered elements is that? If none is, give 0: a wrong choice is worse than none.",
                step.verb, finder.description
            );
            let number = json!({ "type": "number" });
            let schema = json!({ "type": "object", "properties": { "element": number, "confidence": number }, "required": ["element", "confidence"] });
            let (material, png) =
                (lines.join("\n"), Some(tabreel_browser::act::screenshot(self.tab(), None).await?));
            let answer = match self
                .job
                .environment
                .ask_model(Question { prompt, material, png, schema: Some(schema) })
                .await
            {
                Ok(answer) => json_in(&answer).unwrap_or_default(),
                Err(error) => {
                    return Err(Error::new(
                        missed.kind(),
                        format!("{missed}, and the model could not be asked: {error}"),
                        error.hint(),
                    ));
                }
            };
            let chosen = answer["element"]
                .as_f64()
                .and_then(|number| choices.get((number as usize).checked_sub(1)?));
            if let Some(chosen) = chosen.filter(|_| {
                answer["confidence"].as_f64().is_some_and(|sure| (least..=1.0).contains(&sure))
            }) {
                return Ok(chosen.clone());
            }
        }
        Err(missed)
    }
}

fn offer(finder: &StepFinder, snapshots: &[FrameSnapshot]) -> (Vec<Chosen>, Vec<String>) {
    let indexed_frames = finder.indexed_frames(snapshots);
    let hits = finder.hits(&indexed_frames).unwrap_or_default();
    let (all, others): (Vec<_>, Vec<_>) = finder.candidates(&indexed_frames).into_iter().unzip();
    let allowed = all.into_iter().zip(&others).filter_map(|(found, features)| {
        let indexed = indexed_of(&indexed_frames, found)?;
        let is_same = match &finder.fingerprint {
            Some(recorded) => {
                may_be(recorded, features) && may_take(recorded, features, &others, finder.purpose)
            }
            None => !finder.is_misnamed(&indexed.dom, found, &hits),
        };
        (is_same && finder.has_values(&indexed.dom, found.node))
            .then_some((indexed, found.node, features))
    });
    let offers =
        allowed.take(MOST_CANDIDATES).zip(1..).map(|((indexed, node, features), number)| {
            let (identity, [x, y, ..]) = (Identity::of(&indexed.dom, node), features.rect);
            let line = format!(
                "{number}. {} in {:?}, at x={x} y={y}",
                indexed.dom.describe(node),
                indexed.dom.context_excerpt(node)
            );
            (
                Chosen {
                    world: indexed.snapshot.world.clone(),
                    handle: handle_of(indexed.snapshot, node),
                    identity,
                    is_framed: indexed.at > 0,
                },
                line,
            )
        });
    offers.unzip()
}

impl Finder for Chosen {
    fn frames(&self) -> bool {
        self.is_framed
    }

    fn find(&self, snapshots: &[FrameSnapshot], _: Duration) -> Result<Found, Miss> {
        let found = snapshots
            .iter()
            .enumerate()
            .filter(|(_, snapshot)| snapshot.world == self.world)
            .find_map(|(snapshot, seen)| {
                let dom = Dom::new(&seen.page);
                let node = dom
                    .by_handle(self.handle)
                    .filter(|node| Identity::of(&dom, *node) == self.identity)?;
                Some(Found { snapshot, node, healed: true })
            });
        let error = || {
            Error::new(
                ErrorKind::ElementNotFound,
                "the element that the model chose has changed",
                "Run it again.",
            )
        };
        found.ok_or_else(|| Miss { is_final: true, ..error().into() })
    }
}

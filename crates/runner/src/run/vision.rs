//! The last resort: showing the page to a model, which may only choose among elements that the rules allow.

use std::time::Duration;

use serde_json::json;
use tabreel_browser::act::{View, look};
use tabreel_error::ErrorKind;
use tabreel_locate::{Identity, Scene, may_be, may_take};
use tabreel_script::Step;

use super::answers::json_in;
use super::{Question, Run};
use crate::Error;
use crate::attempt::{Finder, Found, Miss, handle_of};
use crate::sought::Sought;
use crate::stage::stage_of;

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
        sought: &Sought,
        missed: Error,
    ) -> Result<Chosen, Error> {
        let least = step.escalation.vision_confidence;
        for _ in 0..step.escalation.max_attempts.min(10) {
            let (choices, lines) =
                offer(sought, &look(self.tab(), sought.queries(), sought.frames()).await?);
            if choices.is_empty() {
                break;
            }
            let prompt = format!(
                "A script has to {} {:?}. Which of the numbered elements is that? If none is, give 0: a wrong choice is worse than none.",
                step.verb, sought.description
            );
            let number = json!({ "type": "number" });
            let schema = json!({ "type": "object", "properties": { "element": number, "confidence": number }, "required": ["element", "confidence"] });
            let (material, png) =
                (lines.join("\n"), Some(tabreel_browser::act::screenshot(self.tab(), None).await?));
            let answer = match self
                .job
                .surroundings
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

fn offer(sought: &Sought, views: &[View]) -> (Vec<Chosen>, Vec<String>) {
    let stages = sought.stages(views);
    let hits = sought.hits(&stages).unwrap_or_default();
    let (all, others): (Vec<_>, Vec<_>) = sought.candidates(&stages).into_iter().unzip();
    let allowed = all.into_iter().zip(&others).filter_map(|(found, features)| {
        let stage = stage_of(&stages, found)?;
        let is_same = match &sought.fingerprint {
            Some(recorded) => {
                may_be(recorded, features) && may_take(recorded, features, &others, sought.purpose)
            }
            None => !sought.is_misnamed(&stage.scene, found, &hits),
        };
        (is_same && sought.has_values(&stage.scene, found.node))
            .then_some((stage, found.node, features))
    });
    let offers = allowed.take(MOST_CANDIDATES).zip(1..).map(|((stage, node, features), number)| {
        let (identity, [x, y, ..]) = (Identity::of(&stage.scene, node), features.rect);
        let line = format!(
            "{number}. {} in {:?}, at x={x} y={y}",
            stage.scene.describe(node),
            stage.scene.setting(node).summary()
        );
        (
            Chosen {
                world: stage.view.world.clone(),
                handle: handle_of(stage.view, node),
                identity,
                is_framed: stage.at > 0,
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

    fn find(&self, views: &[View], _: Duration) -> Result<Found, Miss> {
        let found = views.iter().enumerate().filter(|(_, view)| view.world == self.world).find_map(
            |(view, seen)| {
                let scene = Scene::new(&seen.page);
                let node = scene
                    .by_handle(self.handle)
                    .filter(|node| Identity::of(&scene, *node) == self.identity)?;
                Some(Found { view, node, healed: true })
            },
        );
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

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabreel_locate::{Dom, Purpose, address_of};
use tabreel_script::grammar::forms;
use tabreel_script::{Action, did_you_mean, names_in, number, written_locator};

use super::element::{ElementQuery, TabSnapshot};
use super::for_models::given;
use crate::{Context, Effect, Error, ErrorKind, Group, Operation, Success};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SuggestStep {
    /// click, fill, select, check, wait, extract, navigate, press...
    pub action_type: String,
    pub description: Option<String>,
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    pub value: Value,
    pub tab: Option<String>,
    pub r#ref: Option<String>,
    pub element_selector: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Suggestion {
    pub status: Success,
    /// Ready for modify_script.
    pub suggested_step: Value,
}

impl Operation for SuggestStep {
    const NAME: &str = "suggest_step";
    const GROUP: Group = Group::Scripts;
    const DESCRIPTION: &str = "Write a script's step for an element of a tab, with its locators.";
    const EFFECT: Effect = Effect::None;
    type Output = Suggestion;

    async fn run(self, context: &Context) -> Result<Suggestion, Error> {
        let simple = forms().map(|form| form.action.name).filter(|name| {
            !"sequence if switch for_each try assert".split(' ').any(|holder| holder == *name)
        });
        let (verb, verbs) = (self.action_type.as_str(), simple.collect::<Vec<_>>());
        if !verbs.contains(&verb) {
            return Err(Error::usage(
                format!("no step can be suggested for {verb:?}"),
                did_you_mean(verb, &verbs, "The actions are"),
            ));
        }
        let (r#ref, selector, description) =
            (given(&self.r#ref), given(&self.element_selector), given(&self.description));
        let value = Some(self.value.clone()).filter(|value| !value.is_null());
        let is_named = r#ref.or(selector).is_some();
        let is_aimed = is_named || value.is_none() && description.is_some();
        let needed = Action::read(verb, &Value::Null).filter(Action::needs_element);
        let purpose = match (verb, needed.and_then(|action| action.purpose())) {
            ("download", _) => Purpose::Click,
            ("wait" | "scroll" | "extract", _) if is_aimed => Purpose::Read,
            (_, Some(purpose)) if purpose != Purpose::Read => purpose,
            _ => {
                let own = value
                    .or(description.map(Value::from))
                    .ok_or_else(|| Error::usage(format!("{verb} needs a value"), "Give one."))?;
                let own = number(&own)
                    .filter(|_| verb == "wait")
                    .map_or(own, |milliseconds| json!(milliseconds as u64));
                return Ok(Suggestion {
                    status: Success::Success,
                    suggested_step: json!({ verb: own }),
                });
            }
        };
        let snapshot = TabSnapshot::take(context, given(&self.tab), selector).await?;
        let found =
            snapshot.element(context, ElementQuery { r#ref, selector, description }, purpose)?;
        let dom = Dom::new(&found.snapshot_in(&snapshot.frames)?.page);
        let node = dom.suited(vec![found.node], purpose).pop();
        let node = node.ok_or_else(|| {
            Error::new(
                ErrorKind::Unfit,
                format!("{} does not take {verb}", dom.describe(found.node)),
                "Name another element or action.",
            )
        })?;
        let found = tabreel_runner::Found { node, ..found };
        let mut pointer =
            tabreel_runner::pointer_to(&snapshot.frames, found, purpose).unwrap_or_default();
        let noted = address_of(&dom, node, purpose).locators.into_iter().take(4).map(|ranked| {
            let mut locator = written_locator(&ranked.locator);
            (locator["confidence"], locator["stability"]) =
                (json!(ranked.confidence), json!(ranked.stability));
            locator
        });
        pointer.locators = noted.collect();

        let name = tabreel_script::slug(&pointer.field, "text");
        let is_secret = |value: &Value| {
            dom.is_secret(node) && names_in(&tabreel_script::text(value)).next().is_none()
        };
        let entered = value
            .filter(|value| !is_secret(value))
            .unwrap_or_else(|| format!("{{{{{name}}}}}").into());
        let element = description.unwrap_or(&pointer.name);
        let mut step = Action::step(verb, element, &entered).unwrap_or(json!({ verb: element }));
        if verb == "extract" {
            let method = if dom.role(node) == "table" { "table" } else { "text" };
            (step["method"], step["store_as"]) = (json!(method), json!(name));
        }
        Ok(Suggestion { status: Success::Success, suggested_step: pointer.applied_to(&step) })
    }
}

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_locate::Purpose;

use super::element::{ElementQuery, Located, TabSnapshot};
use super::for_models::given;
use crate::{Context, Effect, Error, Group, Operation, Success};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GenerateLocators {
    pub tab: Option<String>,
    /// Finds the element, if nothing else names it.
    pub description: Option<String>,
    pub r#ref: Option<String>,
    pub element_selector: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Locators {
    pub status: Success,
    pub description: String,
    #[serde(flatten)]
    pub located: Located,
}

impl Operation for GenerateLocators {
    const NAME: &str = "generate_locators";
    const GROUP: Group = Group::Scripts;
    const DESCRIPTION: &str = "Ranked locators for an element, each checked to be unique.";
    const EFFECT: Effect = Effect::None;
    type Output = Locators;

    async fn run(self, context: &Context) -> Result<Locators, Error> {
        let (selector, description) = (given(&self.element_selector), given(&self.description));
        let snapshot = TabSnapshot::take(context, given(&self.tab), selector).await?;
        let found = snapshot.element(
            context,
            ElementQuery { r#ref: given(&self.r#ref), selector, description },
            Purpose::Click,
        )?;
        Ok(Locators {
            status: Success::Success,
            located: snapshot.locate(found)?,
            description: self.description.unwrap_or_default(),
        })
    }
}

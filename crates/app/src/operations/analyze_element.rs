use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_locate::analysis::{Element, parent_context};
use tabreel_locate::{Dom, Purpose};
use tabreel_runner::agent::FieldContent;

use super::element::{ElementQuery, Located, TabSnapshot};
use super::for_models::given;
use crate::{Context, Effect, Error, Group, Operation, Success};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AnalyzeElement {
    pub tab: Option<String>,
    pub r#ref: Option<String>,
    /// CSS.
    pub element_selector: Option<String>,
    pub include_siblings: Option<bool>,
    pub include_parent_chain: Option<bool>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ElementAnalysis {
    pub status: Success,
    pub element: Element,
    #[serde(flatten)]
    pub content: FieldContent,
    #[serde(flatten)]
    pub located: Located,
    /// Unless it was turned off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_context: Option<String>,
    /// Up to two on each side, unless they were turned off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub siblings: Option<Vec<Element>>,
}

impl Operation for AnalyzeElement {
    const NAME: &str = "analyze_element";
    const GROUP: Group = Group::Scripts;
    const DESCRIPTION: &str =
        "An element's attributes, whole value, surroundings, locators and stability.";
    const EFFECT: Effect = Effect::None;
    type Output = ElementAnalysis;

    async fn run(self, context: &Context) -> Result<ElementAnalysis, Error> {
        let selector = given(&self.element_selector);
        let snapshot = TabSnapshot::take(context, given(&self.tab), selector).await?;
        let found = snapshot.element(
            context,
            ElementQuery { r#ref: given(&self.r#ref), selector, description: None },
            Purpose::Click,
        )?;
        let (dom, node) = (Dom::new(&found.snapshot_in(&snapshot.frames)?.page), found.node);
        let siblings = || {
            let all = dom
                .page
                .parent(node)
                .into_iter()
                .flat_map(|parent| dom.page.child_elements(parent));
            let (before, after): (Vec<_>, Vec<_>) = all
                .filter(|other| *other != node && dom.is_shown(*other))
                .partition(|other| *other < node);
            before
                .iter()
                .skip(before.len().saturating_sub(2))
                .chain(after.iter().take(2))
                .map(|other| Element::of(&dom, *other))
                .collect()
        };
        Ok(ElementAnalysis {
            status: Success::Success,
            element: Element::of(&dom, node),
            content: FieldContent::whole(dom.field(node)),
            located: snapshot.locate(found)?,
            parent_context: (self.include_parent_chain != Some(false))
                .then(|| parent_context(&dom, node)),
            siblings: (self.include_siblings != Some(false)).then(siblings),
        })
    }
}

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_runner::agent::Listed;

use super::element::TabSnapshot;
use super::for_models::given;
use crate::tab_notes::TabNotes;
use crate::{Context, Effect, Error, Group, Operation, Success, Warning, WarningKind};

const MOST: usize = 150;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FindElements {
    pub tab: Option<String>,
    /// Words in an element's role, name, row or section.
    pub query: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Elements {
    pub status: Success,
    pub tab: String,
    pub url: String,
    pub title: String,
    /// At most 150.
    pub elements: Vec<Listed>,
    pub total: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

impl Operation for FindElements {
    const NAME: &str = "find_elements";
    const GROUP: Group = Group::Act;
    const DESCRIPTION: &str = "List what can be clicked or filled in a tab (default: the active one), each with a ref for act.";
    const EFFECT: Effect = Effect::None;
    type Output = Elements;

    async fn run(self, context: &Context) -> Result<Elements, Error> {
        let snapshot = TabSnapshot::take(context, given(&self.tab), None).await?;
        let (id, top) = (snapshot.tab.id(), snapshot.top()?);
        let mut notes = TabNotes::load(&context.app.home, &id);
        let (elements, total) = notes.memory.refs.list(&snapshot.frames, given(&self.query), MOST);
        notes.save(&context.app.home, &id)?;
        let cut = (total > MOST).then(|| {
            Warning::note(
                WarningKind::MoreElements,
                format!("These are {MOST} of {total}. Give a query to see others."),
            )
        });
        let (url, title) = (top.url.clone(), top.title.clone());
        Ok(Elements {
            status: Success::Success,
            tab: id.to_string(),
            url,
            title,
            elements,
            total,
            warnings: cut.into_iter().collect(),
        })
    }
}

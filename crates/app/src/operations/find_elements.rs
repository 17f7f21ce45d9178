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
    /// Only this element, with its whole value and all options.
    pub r#ref: Option<String>,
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
        let snapshot = TabSnapshot::with_listeners(context, given(&self.tab)).await?;
        let (id, top) = (snapshot.tab.id(), snapshot.top()?);
        let mut notes = TabNotes::load(&context.app.home, &id);
        let (refs, frames) = (&mut notes.memory.refs, &snapshot.frames);
        let (elements, total) = match given(&self.r#ref) {
            Some(name) => (Vec::from_iter(refs.whole(frames, refs.find(name, frames)?)), 1),
            None => refs.list(frames, given(&self.query), MOST),
        };
        notes.save(&context.app.home, &id)?;
        let cut = (total > elements.len()).then(|| {
            Warning::note(
                WarningKind::MoreElements,
                format!(
                    "These are {} of {total}. Give a narrower query to see others.",
                    elements.len()
                ),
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
            warnings: snapshot.warnings().into_iter().chain(cut).collect(),
        })
    }
}

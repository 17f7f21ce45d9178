use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_chat::Turn;
use tabreel_library::{Body, Enrichment, GemId, Highlight};

use super::GemHeading;
use super::for_models::{MCP_TOKENS, given, quoted};
use super::search_library::cursor_at;
use crate::panel::exchange_count;
use crate::{Caller, Context, Effect, Error, ErrorKind, Group, Operation, Part, Success};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetGem {
    pub id: String,
    /// A passage's cursor, to open there, or the next_cursor of an earlier call.
    #[serde(default)]
    pub cursor: Option<String>,
    /// 8000 over MCP.
    #[serde(default)]
    pub max_tokens: Option<usize>,
    /// Only the command line offers this.
    #[serde(skip)]
    pub version: Option<u32>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ShownGem {
    pub status: Success,
    #[serde(flatten)]
    pub heading: GemHeading,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub version: Option<u32>,
    pub author: Option<String>,
    pub description: Option<String>,
    pub published: Option<String>,
    pub image: Option<String>,
    /// What was asked, if the gem is a model's answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// Further pages that it is about.
    pub sources: Vec<String>,
    pub enrichment: Option<Enrichment>,
    pub extra: Map<String, Value>,
    /// What the user selected in its page, with their notes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<Highlight>,
    /// The addresses in its text whose pictures are kept.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<String>,
    /// Markdown.
    pub content: String,
    /// A conversation's messages, when `content` is whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns: Option<Vec<Turn>>,
    pub next_cursor: Option<String>,
}

impl Operation for GetGem {
    const NAME: &str = "get_gem";
    const GROUP: Group = Group::Library;
    const DESCRIPTION: &str = "Get a gem's text by the id that search_library gave.";
    const EFFECT: Effect = Effect::None;
    const MEETS_PAGES: bool = false;
    type Output = ShownGem;

    async fn run(self, context: &Context) -> Result<ShownGem, Error> {
        let gem = match self.version {
            Some(version) => context.app.gem_version(GemId(self.id), version).await?,
            None => context.app.gem(GemId(self.id)).await?,
        };
        let (heading, whole) = (GemHeading::of(&gem), gem.draft.body.markdown().into_owned());
        let offset = given(&self.cursor).map_or(Some(0), |cursor| {
            cursor.trim().strip_prefix(&format!("{}-", whole.len()))?.parse().ok()
        });
        let (offset, rest) =
            offset.and_then(|offset| Some((offset, whole.get(offset..)?))).ok_or_else(|| {
                Error::new(
                    ErrorKind::CursorExpired,
                    "that cursor is unknown, or the gem has changed",
                    "Get the gem again without one.",
                )
            })?;
        let most = self.max_tokens.or((context.caller == Caller::Mcp).then_some(MCP_TOKENS));
        let length =
            most.map_or(rest.len(), |most| tabreel_extract::split_point(rest, most.max(1)));
        let content = rest.get(..length).unwrap_or(rest).to_owned();
        let pictures = context.app.pictures_of(gem.clone(), self.version.is_some()).await?;
        let pictures = pictures.into_iter().map(|picture| picture.address);
        let pictures = pictures.filter(|address| content.contains(address)).collect();
        let mut draft = gem.draft;
        let (prompt, turns) = match draft.body {
            Body::Page { .. } => (None, None),
            Body::Answer { prompt, .. } => (Some(prompt), None),
            Body::Chat { turns, .. } => (None, Some(turns)),
        };
        if let Some(turns) = &turns {
            draft.extra.insert("message_count".into(), turns.len().into());
            draft.extra.insert("exchange_count".into(), exchange_count(turns).into());
        }
        Ok(ShownGem {
            status: Success::Success,
            heading,
            version: self.version,
            author: draft.author,
            description: draft.description,
            published: draft.published,
            image: draft.image,
            prompt,
            sources: draft.sources.into_iter().map(String::from).collect(),
            enrichment: gem.enrichment,
            extra: draft.extra,
            highlights: gem.highlights,
            pictures,
            content,
            turns: turns.filter(|_| length == whole.len()),
            next_cursor: (length < rest.len()).then(|| cursor_at(offset + length, whole.len())),
        })
    }

    fn present(gem: &ShownGem) -> Option<Vec<Part>> {
        // The turns would send the same text a second time.
        let mut fields = serde_json::to_value(gem).ok()?;
        fields.as_object_mut()?.shift_remove("turns");
        quoted(&fields)
    }
}

//! The result of a capture.

use schemars::JsonSchema;
use serde::Serialize;
use tabreel_access::{Document, Source};
use tabreel_chat::{Chat, Role, Turn, transcript};
use tabreel_library::{Body, Draft, Saved, SourceType, domain};
use tabreel_page::without_password;
use url::Url;

use crate::keep::drafts::opening;
use crate::{Reading, Success, Warning};

const EXCERPT_CHARS: usize = 50_000;
const ASSISTANT: &str = "Claude";

#[derive(Debug, Serialize, JsonSchema)]
pub struct PageGist {
    pub status: Success,
    /// The page under discussion.
    pub url: String,
    pub title: String,
    pub source_type: SourceType,
    pub domain: String,
    pub author: Option<String>,
    /// The first 200 characters of the first prompt.
    pub description: Option<String>,
    /// The transcript, cut at 50,000 characters.
    pub content_excerpt: Option<String>,
    pub published_date: Option<String>,
    pub image_url: Option<String>,
    pub extra: Extra,
    /// Every message, uncut.
    pub turns: Vec<Turn>,
    /// False if messages are known or suspected to be missing or out of date.
    pub complete: bool,
    pub warnings: Vec<Warning>,
    /// The page's content, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<Reading>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<Saved>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Extra {
    pub page_url: String,
    pub page_title: String,
    pub message_count: usize,
    /// Prompts that have an answer.
    pub exchange_count: usize,
    /// `accessibility_api` or `cdp`.
    pub extraction_method: &'static str,
    /// The panel's title, which is all that it tells of its version.
    pub claude_extension_version: String,
    /// `markers`, or `structure` if authors were told apart by layout and buttons.
    pub read_by: &'static str,
}

impl PageGist {
    pub(super) fn new(
        chat: Chat,
        page: &Document,
        panel_title: &str,
        source: Source,
        mut warnings: Vec<Warning>,
    ) -> Self {
        let address = Url::parse(&page.url).ok().map(without_password);
        let url = address.as_ref().map_or_else(|| page.url.clone(), Url::to_string);
        let mut excerpt = transcript::write(&chat.turns, ASSISTANT);
        if let Some((cut, _)) = excerpt.char_indices().nth(EXCERPT_CHARS) {
            excerpt.replace_range(cut.., "\n\n[conversation truncated]");
        }
        warnings.extend(chat.warnings.into_iter().map(Warning::from));
        Self {
            status: Success::Success,
            title: format!("{ASSISTANT}: {}", page.title),
            source_type: SourceType::Chat,
            domain: address.as_ref().map(domain).unwrap_or_default(),
            author: Some("Claude Extension".to_owned()),
            description: chat.first_prompt.as_deref().map(opening),
            content_excerpt: Some(excerpt),
            published_date: None,
            image_url: None,
            extra: Extra {
                page_url: url.clone(),
                page_title: page.title.clone(),
                message_count: chat.turns.len(),
                exchange_count: exchange_count(&chat.turns),
                extraction_method: if source == Source::Cdp { "cdp" } else { "accessibility_api" },
                claude_extension_version: panel_title.to_owned(),
                read_by: chat.read_by,
            },
            url,
            turns: chat.turns,
            complete: warnings.iter().all(|warning| !warning.incomplete),
            warnings,
            page: None,
            saved: None,
        }
    }

    /// The whole conversation as Markdown.
    pub fn transcript(&self) -> String {
        transcript::write(&self.turns, ASSISTANT)
    }

    pub fn draft(&self) -> Draft {
        let body = Body::Chat {
            assistant: ASSISTANT.to_owned(),
            site_id: None,
            turns: self.turns.clone(),
        };
        let mut extra = serde_json::to_value(&self.extra)
            .ok()
            .and_then(|extra| extra.as_object().cloned())
            .unwrap_or_default();
        // The library may join this capture to an earlier one, so counts are made when a gem is shown.
        extra.retain(|name, _| !name.ends_with("_count"));
        Draft {
            url: Url::parse(&self.url).ok(),
            author: self.author.clone(),
            description: self.description.clone(),
            complete: self.complete,
            extra,
            ..Draft::new(&self.title, self.source_type, body)
        }
    }
}

pub fn exchange_count(turns: &[Turn]) -> usize {
    turns
        .windows(2)
        .filter(|pair| pair.iter().map(|turn| turn.role).eq([Role::User, Role::Assistant]))
        .count()
}

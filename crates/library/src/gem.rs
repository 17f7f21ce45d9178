//! What a gem is made of.

use std::borrow::Cow;
use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_chat::{Turn, transcript};
use url::Url;

use crate::{Highlight, Picture};

const PERSONAL: &str = "personal_copy";
const BOOKMARK: &str = "bookmark";

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct GemId(pub String);

/// Something to keep.
#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    pub title: String,
    /// For a side-panel chat or an answer, the page that it is about.
    pub url: Option<Url>,
    /// Further pages that it holds text from. Blocking any of them hides the gem.
    pub sources: Vec<Url>,
    pub source_type: SourceType,
    pub author: Option<String>,
    pub description: Option<String>,
    pub published: Option<String>,
    pub image: Option<String>,
    pub body: Body,
    /// To be saved with it. A gem is loaded without them: see [`crate::Library::pictures`].
    pub pictures: Vec<Picture>,
    /// False when content is known or suspected to be missing.
    pub complete: bool,
    pub extra: Map<String, Value>,
    /// If the user has edited it in a note, a digest of what its source had given.
    pub edited_from: Option<String>,
    pub created_at: Timestamp,
    /// When the content was as it is here. An older draft does not replace a newer gem.
    pub updated_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Body {
    Page {
        markdown: String,
    },
    /// `site_id` is the id that the chat's own site gave it, if that is known.
    Chat {
        assistant: String,
        site_id: Option<String>,
        turns: Vec<Turn>,
    },
    Answer {
        prompt: String,
        markdown: String,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Gem {
    pub id: GemId,
    pub draft: Draft,
    /// The tags that the user gave.
    pub tags: Vec<String>,
    pub highlights: Vec<Highlight>,
    pub enrichment: Option<Enrichment>,
}

/// What a model made of a gem.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Enrichment {
    pub tags: Vec<String>,
    pub summary: String,
    pub provider: String,
    pub model: String,
    #[schemars(with = "String")]
    pub enriched_at: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum SourceType {
    Article,
    Chat,
    Code,
    Docs,
    Email,
    News,
    QA,
    Research,
    Social,
    YouTube,
    Other,
}

impl Draft {
    /// A complete draft of this moment, with no address or metadata.
    pub fn new(title: impl Into<String>, source_type: SourceType, body: Body) -> Self {
        let now = Timestamp::now();
        Self {
            title: title.into(),
            url: None,
            sources: Vec::new(),
            source_type,
            author: None,
            description: None,
            published: None,
            image: None,
            body,
            pictures: Vec::new(),
            complete: true,
            extra: Map::new(),
            edited_from: None,
            created_at: now,
            updated_at: now,
        }
    }

    /// Records that this is the page as the user's own browser showed it, logged in or not.
    pub fn mark_personal(&mut self) {
        self.extra.insert(PERSONAL.to_owned(), true.into());
    }

    /// Records that its page is to be read when the user asks for that.
    pub fn mark_bookmark(&mut self) {
        self.extra.insert(BOOKMARK.to_owned(), true.into());
    }

    pub(crate) fn is_unread_bookmark(&self) -> bool {
        self.is_unread() && self.extra.contains_key(BOOKMARK)
    }

    /// It only names a page, for the sake of a bookmark or a highlight.
    pub fn is_unread(&self) -> bool {
        !self.complete && self.body.size() == 0
    }

    pub(crate) fn is_personal(&self) -> bool {
        self.extra.contains_key(PERSONAL)
    }

    pub(crate) fn is_edited(&self) -> bool {
        self.edited_from.is_some()
    }

    /// The address and the further sources.
    pub fn urls(&self) -> impl Iterator<Item = &Url> {
        self.url.iter().chain(&self.sources)
    }
}

impl Body {
    pub fn markdown(&self) -> Cow<'_, str> {
        match self {
            Self::Page { markdown } | Self::Answer { markdown, .. } => markdown.into(),
            Self::Chat { assistant, turns, .. } => transcript::write(turns, assistant).into(),
        }
    }

    /// The length of its text, in bytes.
    pub fn size(&self) -> usize {
        self.texts().iter().map(|text| text.len()).sum()
    }

    /// The text that is searched: a chat's separators are not part of it.
    pub(crate) fn texts(&self) -> Vec<&str> {
        match self {
            Self::Page { markdown } => vec![markdown],
            Self::Answer { prompt, markdown } => vec![markdown, prompt],
            Self::Chat { turns, .. } => turns.iter().map(|turn| turn.content.as_str()).collect(),
        }
    }
}

impl SourceType {
    pub const ALL: [Self; 11] = {
        use SourceType::*;
        [Article, Chat, Code, Docs, Email, News, QA, Research, Social, YouTube, Other]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Article => "Article",
            Self::Chat => "Chat",
            Self::Code => "Code",
            Self::Docs => "Docs",
            Self::Email => "Email",
            Self::News => "News",
            Self::QA => "QA",
            Self::Research => "Research",
            Self::Social => "Social",
            Self::YouTube => "YouTube",
            Self::Other => "Other",
        }
    }

    /// Takes the name in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()))
    }
}

impl fmt::Display for GemId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

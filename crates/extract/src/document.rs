//! What a caller asks for, and what comes back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_error::WarningKind;

use crate::offer::Product;

/// How much of a page to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The main content, without navigation, adverts and the like.
    #[default]
    Article,
    /// All visible text.
    Full,
    /// The headings of the main content, each with the size of its section.
    Outline,
}

/// How content is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// GitHub-flavoured Markdown, with footnotes and LaTeX.
    #[default]
    Markdown,
    /// No markup at all.
    Text,
}

/// The options that bear on how a subtree is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Writing {
    pub format: Format,
    pub without_links: bool,
}

impl From<Format> for Writing {
    fn from(format: Format) -> Self {
        Self { format, without_links: false }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    pub mode: Mode,
    pub format: Format,
    /// Leave out the addresses of links and pictures, and keep their text.
    pub without_links: bool,
    /// Keep what follows this text. Case and line breaks do not matter.
    pub start: Option<String>,
    /// Keep what precedes this text, which is sought after `start`.
    pub end: Option<String>,
    /// Keep the sections that best match these words, or that match a `/regex/`.
    pub query: Option<String>,
    /// This page is to be joined to the next, so the content gets no mark for its other pages.
    pub is_joined: bool,
}

/// What kind of page was read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PageType {
    Article,
    Documentation,
    Forum,
    Product,
    Listing,
    Collection,
    Service,
    Chat,
    Pdf,
    #[default]
    Other,
}

impl PageType {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Article => "article",
            Self::Documentation => "documentation",
            Self::Forum => "forum",
            Self::Product => "product",
            Self::Listing => "listing",
            Self::Collection => "collection",
            Self::Service => "service",
            Self::Chat => "chat",
            Self::Pdf => "pdf",
            Self::Other => "other",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    pub kind: WarningKind,
    pub message: String,
    /// Whether content is known or suspected to be missing.
    pub incomplete: bool,
}

impl Warning {
    pub(crate) fn missing(kind: WarningKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), incomplete: true }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Document {
    pub url: Option<String>,
    pub title: Option<String>,
    pub author: Option<String>,
    /// ISO 8601: a date, with the time where the page gives one.
    pub published: Option<String>,
    pub description: Option<String>,
    pub site: Option<String>,
    pub language: Option<String>,
    pub image: Option<String>,
    pub page_type: PageType,
    pub product: Option<Product>,
    pub content: String,
    /// The address of the next page, when this is one of several.
    pub next_page: Option<String>,
    pub position: PagePosition,
    pub warnings: Vec<Warning>,
}

/// What a pager says of the pages on either side of this one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PagePosition {
    pub has_earlier: bool,
    pub has_later: bool,
}

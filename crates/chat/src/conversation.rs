//! A conversation and its turns.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
}

/// One message.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Turn {
    pub role: Role,
    /// Markdown.
    pub content: String,
    /// What the assistant showed itself doing on the way to its answer, such as "Created a plan".
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub activity: Vec<String>,
}

impl Turn {
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, content: content.into(), activity: Vec::new() }
    }
}

/// A conversation from an account export.
#[derive(Debug, Clone, PartialEq)]
pub struct Conversation {
    /// The assistant's name, such as "ChatGPT".
    pub assistant: &'static str,
    /// Where its site shows it. It ends in its id, unless there is a `key`.
    pub url: Option<Url>,
    /// Tells it from the others, where the address does not.
    pub key: Option<String>,
    pub title: String,
    pub summary: Option<String>,
    pub created: Option<Timestamp>,
    pub updated: Option<Timestamp>,
    /// False if an answer is missing, or a link between its messages is broken, so that these may
    /// not be the ones on show.
    pub complete: bool,
    pub turns: Vec<Turn>,
}

/// Adds a message. Consecutive messages from the assistant are one turn, and empty ones are none.
pub(crate) fn push(turns: &mut Vec<Turn>, mut turn: Turn) {
    turn.content = turn.content.trim_start_matches(['\n', '\r']).trim_end().to_owned();
    match turns.last_mut() {
        _ if turn.content.is_empty() && turn.activity.is_empty() => {}
        Some(last) if last.role == Role::Assistant && turn.role == Role::Assistant => {
            if !last.content.is_empty() && !turn.content.is_empty() {
                last.content.push_str("\n\n");
            }
            last.content.push_str(&turn.content);
            last.activity.append(&mut turn.activity);
        }
        _ => turns.push(turn),
    }
}

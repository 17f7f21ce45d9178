//! Telling what one element of an export is.

use std::borrow::Cow;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::fields::first_words;
use super::gemini::{self, Activity};
use super::{chatgpt, claude, deepseek};
use crate::Conversation;

pub(super) enum Record {
    Read(Box<Conversation>),
    /// A part of a conversation, which the rest of the file completes.
    Activity(Activity),
    /// Activity in another of Google's products.
    OtherActivity,
    /// Valid JSON with a conversation's keys, but not its shape.
    Malformed {
        title: Option<String>,
        reason: String,
    },
    Broken {
        reason: String,
        is_conversation: bool,
    },
    /// A list of the addresses at which an export's files wait.
    Links,
    Other,
}

#[derive(Deserialize)]
struct Keys {
    #[serde(default, deserialize_with = "present")]
    mapping: bool,
    #[serde(default, deserialize_with = "present")]
    chat_messages: bool,
    #[serde(default, deserialize_with = "present")]
    inserted_at: bool,
    #[serde(default, deserialize_with = "present")]
    conversation_turns: bool,
    #[serde(default, deserialize_with = "present")]
    header: bool,
    #[serde(default, deserialize_with = "present")]
    products: bool,
    title: Option<Value>,
    name: Option<Value>,
}

pub(super) fn parse(json: &[u8]) -> Record {
    let json = String::from_utf8_lossy(json);
    let json = mend_surrogates(&json);
    let Ok(keys) = serde_json::from_str::<Keys>(&json) else { return Record::Other };
    let read = match keys {
        Keys { mapping: true, inserted_at: true, .. } => deepseek::parse(&json),
        Keys { mapping: true, .. } => chatgpt::parse(&json),
        Keys { chat_messages: true, .. } => claude::parse(&json),
        Keys { conversation_turns: true, .. } => gemini::workspace::parse(&json),
        Keys { header: true, .. } | Keys { products: true, .. } => {
            return Activity::of_json(&json).map_or(Record::OtherActivity, Record::Activity);
        }
        _ if has_links(&json) => return Record::Links,
        _ => return Record::Other,
    };
    match read {
        Ok(conversation) => Record::Read(Box::new(conversation)),
        Err(error) => {
            let title = keys.title.or(keys.name).as_ref().and_then(Value::as_str).map(first_words);
            Record::Malformed { title, reason: error.to_string().chars().take(200).collect() }
        }
    }
}

impl Record {
    pub fn broken(reason: String, start: &[u8]) -> Self {
        let start = String::from_utf8_lossy(start);
        let is_conversation = ["\"mapping\"", "\"chat_messages\"", "\"safeHtmlItem\""]
            .iter()
            .any(|key| start.contains(key));
        Self::Broken { reason, is_conversation }
    }

    pub fn is_conversation(&self) -> bool {
        !matches!(
            self,
            Self::Other
                | Self::OtherActivity
                | Self::Links
                | Self::Broken { is_conversation: false, .. }
        )
    }
}

fn has_links(json: &str) -> bool {
    json.contains("\"http")
        && ["\"export_url\"", "\"data_files\"", ".zip"].iter().any(|it| json.contains(it))
}

fn present<'de, D: Deserializer<'de>>(input: D) -> Result<bool, D::Error> {
    IgnoredAny::deserialize(input).map(|_| true)
}

/// A title cut inside an emoji leaves half of a surrogate pair, which no Rust string can hold.
fn mend_surrogates(json: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(json);
    let mut next = 0;
    for (at, _) in json.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit(at) {
            Some(0xd800..=0xdbff) if matches!(unit(at + 6), Some(0xdc00..=0xdfff)) => {
                next = at + 12
            }
            Some(0xd800..=0xdfff) => mended.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    mended
}

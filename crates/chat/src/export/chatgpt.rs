//! A ChatGPT conversation.

use serde::Deserialize;
use serde_json::Value;

use super::branches::{self, Mapping};
use super::citations::{self, Citation, Reference};
use super::fields::{address, fenced, or_default, role, time, title};
use crate::conversation::push;
use crate::{Conversation, Role, Turn};

#[derive(Deserialize)]
struct Chat {
    id: Option<String>,
    conversation_id: Option<String>,
    title: Option<String>,
    #[serde(default)]
    create_time: Value,
    #[serde(default)]
    update_time: Value,
    current_node: Option<String>,
    mapping: Mapping<Message>,
}

#[derive(Deserialize)]
struct Message {
    author: Author,
    recipient: Option<String>,
    #[serde(default)]
    create_time: Value,
    #[serde(default, deserialize_with = "or_default")]
    content: Content,
    #[serde(default, deserialize_with = "or_default")]
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Author {
    role: String,
}

#[derive(Deserialize, Default)]
struct Content {
    content_type: Option<String>,
    parts: Option<Vec<Value>>,
    text: Option<String>,
    language: Option<String>,
}

#[derive(Deserialize, Default)]
struct Metadata {
    is_visually_hidden_from_conversation: Option<bool>,
    attachments: Option<Vec<Attachment>>,
    content_references: Option<Vec<Reference>>,
    citations: Option<Vec<Citation>>,
}

#[derive(Deserialize)]
struct Attachment {
    name: Option<String>,
}

pub(super) fn parse(json: &str) -> Result<Conversation, serde_json::Error> {
    let chat: Chat = serde_json::from_str(json)?;
    let mut turns = Vec::new();
    let (branch, complete) =
        branches::shown(&chat.mapping, chat.current_node.as_ref(), |it| time(&it.create_time))?;
    for turn in branch.into_iter().filter_map(Message::turn) {
        push(&mut turns, turn);
    }
    Ok(Conversation {
        assistant: "ChatGPT",
        url: address("https://chatgpt.com/c", chat.conversation_id.or(chat.id).as_deref()),
        key: None,
        title: title(chat.title, &turns),
        summary: None,
        created: time(&chat.create_time),
        updated: time(&chat.update_time),
        complete,
        turns,
    })
}

impl Message {
    fn turn(&self) -> Option<Turn> {
        let Self { content, metadata, .. } = self;
        if self.recipient.as_deref().is_some_and(|tool| tool.starts_with("canmore.")) {
            return canvas(content).map(|text| Turn::new(Role::Assistant, text));
        }
        if metadata.is_visually_hidden_from_conversation == Some(true)
            || self.recipient.as_deref().is_some_and(|recipient| recipient != "all")
        {
            return None;
        }
        let parts = content.parts.iter().flatten();
        let role = match self.author.role.as_str() {
            // Of what tools return, only pictures are shown.
            "tool" => {
                return parts
                    .into_iter()
                    .any(is_image)
                    .then(|| Turn::new(Role::Assistant, "[image]"));
            }
            speaker => role(speaker)?,
        };
        let mut blocks: Vec<String> = match (content.content_type.as_deref(), &content.text) {
            (
                Some(
                    "thoughts"
                    | "reasoning_recap"
                    | "user_editable_context"
                    | "model_editable_context",
                ),
                _,
            ) => {
                return None;
            }
            (Some("code" | "execution_output"), Some(code)) => {
                vec![fenced(content.language.as_deref().unwrap_or_default(), code)]
            }
            _ => parts.filter_map(part_text).chain(content.text.clone()).collect(),
        };
        let files = metadata.attachments.iter().flatten().filter_map(|file| file.name.as_ref());
        blocks.extend(files.map(|name| format!("[attachment: {name}]")));
        blocks.retain(|block| !block.trim().is_empty());
        let text = citations::resolve(
            &blocks.join("\n\n"),
            metadata.content_references.as_deref().unwrap_or_default(),
            metadata.citations.as_deref().unwrap_or_default(),
        );
        Some(Turn::new(role, text))
    }
}

/// A document that ChatGPT wrote in its canvas, or the new text that an edit put there.
fn canvas(content: &Content) -> Option<String> {
    let call = content.text.as_deref().or_else(|| content.parts.as_ref()?.first()?.as_str())?;
    let call: Value = serde_json::from_str(call).ok()?;
    if let Some(text) = call["content"].as_str() {
        let language = call["type"].as_str().and_then(|kind| kind.strip_prefix("code/"));
        let name = call["name"].as_str().unwrap_or("canvas");
        return Some(format!("[file: {name}]\n\n{}", fenced(language.unwrap_or_default(), text)));
    }
    let edits = call["updates"].as_array()?.iter().filter_map(|edit| edit["replacement"].as_str());
    let edits: Vec<_> =
        edits.map(|text| format!("[edit: canvas]\n\n{}", fenced("", text))).collect();
    Some(edits.join("\n\n"))
}

fn is_image(part: &Value) -> bool {
    part.get("content_type").is_some_and(|kind| kind == "image_asset_pointer")
}

fn part_text(part: &Value) -> Option<String> {
    let text =
        if is_image(part) { Some("[image]") } else { part.get("text").unwrap_or(part).as_str() };
    text.map(str::to_owned)
}

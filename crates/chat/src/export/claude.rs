//! A Claude conversation: a list of messages in which every branch is present.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde::de::Error as _;
use serde_json::Value;

use super::citations::link;
use super::fields::{address, fenced, or_default, role, time, title};
use super::written::{Output, Written};
use crate::conversation::push;
use crate::{Conversation, Turn};

#[derive(Deserialize)]
struct Chat {
    uuid: Option<String>,
    name: Option<String>,
    summary: Option<String>,
    #[serde(default)]
    created_at: Value,
    #[serde(default)]
    updated_at: Value,
    chat_messages: Vec<Message>,
}

#[derive(Deserialize)]
struct Message {
    uuid: Option<String>,
    parent_message_uuid: Option<String>,
    sender: String,
    #[serde(default)]
    created_at: Value,
    text: Option<String>,
    /// Untyped, because new types of block appear and reuse field names with other shapes.
    #[serde(default, deserialize_with = "or_default")]
    content: Vec<Value>,
    attachments: Option<Vec<Attachment>>,
    files: Option<Vec<Attachment>>,
}

#[derive(Deserialize)]
struct Attachment {
    file_name: Option<String>,
    extracted_content: Option<String>,
}

pub(super) fn parse(json: &str) -> Result<Conversation, serde_json::Error> {
    let chat: Chat = serde_json::from_str(json)?;
    let (mut turns, mut written) = (Vec::new(), Written::default());
    let branch = newest_branch(&chat.chat_messages)?;
    for turn in branch.into_iter().filter_map(|message| message.turn(&mut written)) {
        push(&mut turns, turn);
    }
    Ok(Conversation {
        assistant: "Claude",
        url: address("https://claude.ai/chat", chat.uuid.as_deref()),
        key: None,
        title: title(chat.name, &turns),
        summary: chat.summary.filter(|summary| !summary.is_empty()),
        created: time(&chat.created_at),
        updated: time(&chat.updated_at),
        complete: true,
        turns,
    })
}

fn newest_branch(messages: &[Message]) -> Result<Vec<&Message>, serde_json::Error> {
    const ROOT: &str = "00000000-0000-4000-8000-000000000000";
    let positions: HashMap<&str, usize> = messages
        .iter()
        .enumerate()
        .filter_map(|(at, message)| Some((message.uuid.as_deref()?, at)))
        .collect();
    // Older exports name no parents, and some name one that is absent: the list's order stands in.
    let has_links = messages
        .iter()
        .any(|message| message.parent_message_uuid.as_deref().is_some_and(|id| id != ROOT));
    let parent = |at: usize| match messages.get(at)?.parent_message_uuid.as_deref() {
        Some(ROOT) if has_links => None,
        id => id.and_then(|id| positions.get(id).copied()).or(at.checked_sub(1)),
    };
    let parents: HashSet<usize> = (0..messages.len()).filter_map(parent).collect();
    let rank =
        |(at, message): &(usize, &Message)| (!parents.contains(at), time(&message.created_at));
    let leaf = messages.iter().enumerate().max_by_key(rank).map(|(at, _)| at);
    let chain = std::iter::successors(leaf, |&at| parent(at)).take(messages.len() + 1);
    let mut branch: Vec<&Message> = chain.filter_map(|at| messages.get(at)).collect();
    if branch.len() > messages.len() {
        return Err(serde_json::Error::custom("its messages form a loop"));
    }
    branch.reverse();
    Ok(branch)
}

impl Message {
    fn turn(&self, written: &mut Written) -> Option<Turn> {
        let role = role(&self.sender)?;
        let mut blocks = self.blocks(written);
        // The flat text can hold the model's thinking, so it only serves when there are no blocks.
        if self.content.is_empty() {
            blocks.extend(self.text.clone());
        }
        let mut names = HashSet::new();
        for file in self.attachments.iter().chain(&self.files).flatten() {
            let name =
                file.file_name.as_deref().filter(|name| !name.is_empty()).unwrap_or("pasted text");
            let content = file.extracted_content.as_deref().filter(|content| !content.is_empty());
            content.into_iter().for_each(|content| written.add_upload(name, content));
            if names.insert(name) || content.is_some() {
                blocks.push(format!("[attachment: {name}]"));
                blocks.extend(content.map(|content| fenced("", content)));
            }
        }
        blocks.retain(|block| !block.trim().is_empty());
        Some(Turn::new(role, blocks.join("\n\n")))
    }

    /// What Claude writes through a tool is the answer itself. A file stands where it was last changed.
    fn blocks(&self, written: &mut Written) -> Vec<String> {
        let results = self.content.iter().filter(|block| block["is_error"] == true);
        let failed: HashSet<&str> = results.filter_map(|it| it["tool_use_id"].as_str()).collect();
        let outputs = self.content.iter().enumerate().filter_map(|(at, block)| {
            if block["type"] != "tool_use" {
                return block_text(block).map(Output::Text);
            }
            // Older exports give calls no ids, and have each result right after its call.
            let has_failed = match block["id"].as_str() {
                Some(id) => failed.contains(id),
                None => self.content.get(at + 1).is_some_and(|next| next["is_error"] == true),
            };
            written.call(block["name"].as_str().filter(|_| !has_failed)?, &block["input"])
        });
        let (outputs, mut shown) = (outputs.collect::<Vec<_>>(), HashSet::new());
        let blocks = outputs.into_iter().rev().filter_map(|output| match output {
            Output::Text(text) => Some(text),
            Output::File(name) => shown.insert(name.clone()).then(|| written.show(&name))?,
        });
        let mut blocks: Vec<String> = blocks.collect();
        blocks.reverse();
        blocks
    }
}

fn block_text(block: &Value) -> Option<String> {
    let field = |path: &str| block.pointer(path).and_then(Value::as_str);
    match field("/type")? {
        "text" | "voice_note" => {
            let mut links: Vec<String> = block
                .get("citations")
                .and_then(Value::as_array)
                .into_iter()
                .flatten()
                .filter_map(cited)
                .collect();
            links.dedup();
            let text = field("/text")?.trim_end();
            Some(if links.is_empty() {
                text.to_owned()
            } else {
                format!("{text}\n\n({})", links.join(", "))
            })
        }
        _ => None,
    }
}

fn cited(citation: &Value) -> Option<String> {
    let url = citation.get("url").or(citation.pointer("/details/url"));
    link(citation.get("title").and_then(Value::as_str), url.and_then(Value::as_str))
}

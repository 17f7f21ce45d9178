//! A conversation of Gemini in Google Workspace, which Takeout gives whole, as JSON in a `.txt` file.

use serde::Deserialize;
use serde_json::Value;

use crate::conversation::push;
use crate::export::fields::{time, title};
use crate::{Conversation, Role, Turn};

#[derive(Deserialize)]
struct Chat {
    title: Option<String>,
    #[serde(default)]
    creation_time: Value,
    #[serde(default)]
    last_modification_time: Value,
    conversation_turns: Vec<Value>,
}

pub fn parse(json: &str) -> Result<Conversation, serde_json::Error> {
    let chat: Chat = serde_json::from_str(json)?;
    let mut turns = Vec::new();
    for turn in &chat.conversation_turns {
        let prompt = turn["user_turn"]["prompt"].as_str().unwrap_or_default();
        push(&mut turns, Turn::new(Role::User, prompt));
        let answer = &turn["system_turn"];
        let texts = list(&answer["text"]).flat_map(|part| {
            [&part["data"]].into_iter().chain(list(&part["cards"]).map(|card| &card["content"]))
        });
        for text in
            texts.filter_map(Value::as_str).chain(list(&answer["images"]).map(|_| "[image]"))
        {
            push(&mut turns, Turn::new(Role::Assistant, text));
        }
    }
    Ok(Conversation {
        assistant: "Gemini",
        url: None,
        key: time(&chat.creation_time).map(|time| format!("at {time}")),
        title: title(chat.title, &turns),
        summary: None,
        created: time(&chat.creation_time),
        updated: time(&chat.last_modification_time),
        complete: true,
        turns,
    })
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

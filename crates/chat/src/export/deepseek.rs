//! A DeepSeek conversation: a tree of messages, each made of fragments.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::branches::{self, Mapping};
use super::citations::link;
use super::fields::{address, or_default, time, title};
use crate::conversation::push;
use crate::{Conversation, Role, Turn};

#[derive(Deserialize)]
struct Chat {
    id: Option<String>,
    title: Option<String>,
    #[serde(default)]
    inserted_at: Value,
    #[serde(default)]
    updated_at: Value,
    current_node: Option<String>,
    mapping: Mapping<Message>,
}

#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    inserted_at: Value,
    /// Untyped, because new types of fragment appear.
    #[serde(default, deserialize_with = "or_default")]
    fragments: Vec<Value>,
    /// Earlier exports have these two in the place of fragments, and do not say who speaks.
    content: Option<String>,
    #[serde(default)]
    search_results: Value,
    #[serde(default)]
    files: Value,
}

pub(super) fn parse(json: &str) -> Result<Conversation, serde_json::Error> {
    let chat: Chat = serde_json::from_str(json)?;
    let (branch, complete) =
        branches::shown(&chat.mapping, chat.current_node.as_ref(), |it| time(&it.inserted_at))?;
    let mut turns = Vec::new();
    for (message, by_place) in
        branch.into_iter().zip([Role::User, Role::Assistant].into_iter().cycle())
    {
        message.turns(by_place).into_iter().for_each(|turn| push(&mut turns, turn));
    }
    Ok(Conversation {
        assistant: "DeepSeek",
        url: address("https://chat.deepseek.com/a/chat/s", chat.id.as_deref()),
        key: None,
        title: title(chat.title, &turns),
        summary: None,
        created: time(&chat.inserted_at),
        updated: time(&chat.updated_at),
        complete,
        turns,
    })
}

impl Message {
    /// What the user and the assistant say in it, of which one is as a rule empty.
    fn turns(&self, by_place: Role) -> [Turn; 2] {
        let said = |role, types: &[&str]| {
            let own =
                self.fragments.iter().filter(|it| types.iter().any(|name| it["type"] == *name));
            let plain =
                self.content.as_deref().filter(|_| self.fragments.is_empty() && role == by_place);
            own.filter_map(|it| it["content"].as_str()).chain(plain).map(str::to_owned).collect()
        };
        let mut asked: Vec<String> = said(Role::User, &["REQUEST"]);
        let files = self.listed("files", &self.files).filter_map(|file| file["file_name"].as_str());
        asked.extend(files.map(|name| format!("[attachment: {name}]")));
        let answered: Vec<String> = said(Role::Assistant, &["RESPONSE", "TEMPLATE_RESPONSE"]);
        let answer = self.with_links(&answered.join("\n\n"));
        [Turn::new(Role::User, asked.join("\n\n")), Turn::new(Role::Assistant, answer)]
    }

    fn listed<'a>(&'a self, key: &'a str, own: &'a Value) -> impl Iterator<Item = &'a Value> {
        let lists = self.fragments.iter().map(move |fragment| &fragment[key]).chain([own]);
        lists.filter_map(Value::as_array).flatten()
    }

    /// `[citation:3]` stands for the search result of that index.
    fn with_links(&self, text: &str) -> String {
        let source = |(place, result): (u64, &Value)| {
            let given = &result["cite_index"];
            let given = given.as_f64().or_else(|| given.as_str()?.trim().parse().ok());
            let index = given.map_or(place, |index| index as u64);
            let title = result["title"].as_str().filter(|title| title.len() <= 400);
            let url = result["url"].as_str().filter(|url| url.len() <= 2000);
            Some(((given.is_some(), index), link(title, url)?))
        };
        let results = (1..).zip(self.listed("results", &self.search_results));
        let links: HashMap<(bool, u64), String> = results.filter_map(source).collect();
        let mut pieces = text.split("[citation:");
        let mut linked = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let cited = piece.split_once(']').and_then(|(index, rest)| {
                let index = index.trim().parse().ok()?;
                Some((links.get(&(true, index)).or(links.get(&(false, index)))?, rest))
            });
            match cited {
                Some((link, rest)) => linked.extend([" (", link, ")", rest]),
                None => linked.extend(["[citation:", piece]),
            }
        }
        linked
    }
}

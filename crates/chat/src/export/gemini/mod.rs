//! Gemini in Google Takeout. That holds no conversations, but a log of activity: a record for each
//! prompt with its answer, the newest first, in JSON or in HTML and in the account's language.

pub(super) mod cards;
mod times;
pub(super) mod workspace;

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use tabreel_extract::Format;
use tabreel_page::Page;
use url::Url;

use super::fields::{address, time, title};
use crate::conversation::push;
use crate::{Conversation, Role, Turn};

const SITE: &str = "https://gemini.google.com/app";
/// Records that name no conversation are one conversation until a pause of this length.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_mins(30);
/// What stands before a prompt. In other languages, [`shared_label`] finds it.
const LABELS: [&str; 9] = [
    "Prompted",
    "Asked",
    "Said",
    "Submitted query",
    "Eingegebener Prompt:",
    "Has dicho:",
    "Hiciste la petición",
    "Gav instruktionen",
    "送信したメッセージ:",
];

pub(super) struct Activity {
    /// The prompt after its label, or what else was done, such as "Gave feedback".
    title: String,
    files: Vec<String>,
    /// Markdown.
    answer: String,
    time: Option<Timestamp>,
    conversation: Option<String>,
}

impl Activity {
    /// `None` for a record of another of Google's products.
    pub fn of_json(json: &str) -> Option<Self> {
        let record: Value = serde_json::from_str(json).ok()?;
        let list = |key: &str| record[key].as_array().into_iter().flatten();
        list("products")
            .chain([&record["header"]])
            .filter_map(Value::as_str)
            .find(|it| is_product(it))?;
        let detail = |name: &str| list("details").find(|it| it["name"] == name)?["value"].as_str();
        let html: Vec<&str> =
            list("safeHtmlItem").filter_map(|item| item["html"].as_str()).collect();
        let page = Page::parse(&html.join("\n"), None);
        let answer = tabreel_extract::render(&page, page.root(), Format::Markdown, |_| false);
        let addresses = list("details").map(|detail| &detail["url"]).chain([&record["titleUrl"]]);
        let files =
            list("attachedFiles").filter_map(|file| file.as_str().or(file["name"].as_str()));
        Some(Self {
            title: match detail("Request") {
                Some(prompt) => format!("Prompted {prompt}"),
                None => record["title"].as_str()?.to_owned(),
            },
            files: files.map(str::to_owned).collect(),
            answer: detail("Response").filter(|_| html.is_empty()).map_or(answer, str::to_owned),
            time: time(&record["time"]),
            conversation: addresses.filter_map(Value::as_str).find_map(conversation_at),
        })
    }

    /// `None` if it is no prompt.
    fn prompt(&self, shared: Option<&str>) -> Option<&str> {
        let after = |label: &str| {
            let rest = self.title.strip_prefix(label)?;
            rest.strip_prefix([' ', '\u{a0}']).or(label.ends_with('：').then_some(rest))
        };
        let labelled = LABELS.into_iter().chain(shared).find_map(after);
        labelled.or((!self.answer.trim().is_empty()).then_some(&self.title))
    }
}

/// The oldest first. `log` has the newest first.
pub(super) fn conversations(mut log: Vec<Activity>) -> Vec<Conversation> {
    log.reverse();
    if log.iter().all(|activity| activity.time.is_some()) {
        log.sort_by_key(|activity| activity.time);
    }
    let label = shared_label(&log);
    let (mut groups, mut by_id) = (Vec::<Vec<&Activity>>::new(), HashMap::new());
    let mut last_unnamed: Option<(usize, Timestamp)> = None;
    for activity in log.iter().filter(|activity| activity.prompt(label).is_some()) {
        let at = match &activity.conversation {
            Some(id) => *by_id.entry(id).or_insert(groups.len()),
            None => {
                let follows = |&((_, last), now): &((usize, Timestamp), Timestamp)| {
                    now.duration_since(last) < LONGEST_PAUSE
                };
                let earlier = last_unnamed.zip(activity.time).filter(follows);
                let at = earlier.map_or(groups.len(), |((at, _), _)| at);
                last_unnamed = Some(at).zip(activity.time);
                at
            }
        };
        match groups.get_mut(at) {
            Some(group) => group.push(activity),
            None => groups.push(vec![activity]),
        }
    }
    groups.iter().map(|group| conversation(group, label)).collect()
}

fn conversation(group: &[&Activity], label: Option<&str>) -> Conversation {
    let mut turns = Vec::new();
    for activity in group {
        let files: String =
            activity.files.iter().map(|name| format!("\n\n[attachment: {name}]")).collect();
        let prompt = activity.prompt(label).unwrap_or_default().trim().to_owned();
        push(&mut turns, Turn::new(Role::User, prompt + &files));
        push(&mut turns, Turn::new(Role::Assistant, &activity.answer));
    }
    let id = group.first().and_then(|first| first.conversation.as_deref());
    let created = group.iter().find_map(|activity| activity.time);
    // The HTML has no fractions of a second.
    let key = created.filter(|_| id.is_none()).map(|time| format!("at {}", time.as_second()));
    Conversation {
        assistant: "Gemini",
        url: address(SITE, id).or(key.as_ref().and_then(|_| Url::parse(SITE).ok())),
        key,
        title: title(None, &turns),
        summary: None,
        created,
        updated: group.iter().rev().find_map(|activity| activity.time),
        complete: group.iter().all(|activity| !activity.answer.trim().is_empty()),
        turns,
    }
}

/// The words that most answered records begin with, up to a colon or a space that does not break.
fn shared_label(log: &[Activity]) -> Option<&str> {
    let answered = log.iter().filter(|activity| !activity.answer.trim().is_empty());
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for Activity { title, .. } in answered.clone() {
        let mut head = title.char_indices().take(40);
        let end = head.find(|(_, c)| [':', '：', '\u{a0}'].contains(c));
        let label = end.and_then(|(at, c)| title.get(..at + c.len_utf8())).map(str::trim_end);
        label.into_iter().for_each(|label| *counts.entry(label).or_default() += 1);
    }
    counts
        .into_iter()
        .find(|(_, count)| count * 2 > answered.clone().count())
        .map(|(label, _)| label)
}

/// The rest of the name is translated, as in "Applications Gemini".
fn is_product(name: &str) -> bool {
    name.contains("Gemini") || name.trim() == "Bard"
}

fn conversation_at(address: &str) -> Option<String> {
    let url = Url::parse(address).ok().filter(|url| url.host_str() == Some("gemini.google.com"))?;
    let segments: Vec<&str> = url.path_segments()?.filter(|segment| !segment.is_empty()).collect();
    let (id, before) = segments.split_last()?;
    before.iter().any(|segment| ["app", "gem"].contains(segment)).then(|| (*id).to_owned())
}

//! A part of a page that the user selected and kept.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::digest::digest;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Highlight {
    /// Tells it from the gem's other highlights.
    pub id: String,
    /// Markdown.
    pub text: String,
    pub note: Option<String>,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
}

impl Highlight {
    pub fn new(text: String, note: Option<&str>) -> Self {
        let id = digest([&text]).split_off(24);
        Self { id, text, note: tidy(note), created_at: Timestamp::now() }
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        [self.text.as_str()].into_iter().chain(self.note.as_deref())
    }

    /// The text as a quotation, and then the note.
    pub fn markdown(&self) -> String {
        let lines = self.text.lines().map(|line| format!("> {line}").trim_end().to_owned());
        let note = self.note.iter().flat_map(|note| [String::new(), note.clone()]);
        lines.chain(note).collect::<Vec<_>>().join("\n")
    }
}

pub(crate) fn tidy(note: Option<&str>) -> Option<String> {
    note.map(str::trim).filter(|note| !note.is_empty()).map(|note| note.replace("\r\n", "\n"))
}

/// The same text is one highlight, which gains any further note.
pub(crate) fn union(first: &[Highlight], second: &[Highlight]) -> Vec<Highlight> {
    let mut all = first.to_vec();
    for new in second {
        let Some(old) = all.iter_mut().find(|old| old.id == new.id) else {
            all.push(new.clone());
            continue;
        };
        old.note = match (old.note.take(), &new.note) {
            (Some(old), Some(new)) if !old.contains(new) => Some(format!("{old}\n\n{new}")),
            (old, new) => old.or(new.clone()),
        };
    }
    all
}

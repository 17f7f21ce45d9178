//! The ways in which two drafts can be alike.

use crate::digest::digest;
use crate::{Body, Draft, times};

impl Draft {
    /// An editor may add or drop the space at a note's end.
    pub(crate) fn has_text_of(&self, other: &Self) -> bool {
        let (own, others) = (self.body.texts(), other.body.texts());
        self.title == other.title
            && own.iter().map(|text| text.trim_end()).eq(others.iter().map(|text| text.trim_end()))
    }

    /// All that a note lets the user edit.
    pub(crate) fn has_content_of(&self, other: &Self) -> bool {
        self.has_text_of(other) && self.properties() == other.properties()
    }

    /// Whether this is the page `old`, with at most its relative times moved on.
    pub(crate) fn is_aged_copy_of(&self, old: &Self) -> bool {
        let elapsed = self.seconds_since(old);
        match (&old.body, &self.body) {
            (Body::Page { markdown: was }, Body::Page { markdown: is }) => {
                times::is_only_older(&old.title, &self.title, elapsed)
                    && times::is_only_older(was, is, elapsed)
            }
            _ => self.has_text_of(old),
        }
    }

    /// Takes back each change from `old` that is only in a relative time.
    pub(crate) fn ignore_ageing(&mut self, old: &Self) {
        if !matches!(self.body, Body::Page { .. }) || !self.is_aged_copy_of(old) {
            return;
        }
        (self.title, self.body) = (old.title.clone(), old.body.clone());
        let descriptions = old.description.as_ref().zip(self.description.as_ref());
        if descriptions
            .is_some_and(|(was, is)| times::is_only_older(was, is, self.seconds_since(old)))
        {
            self.description.clone_from(&old.description);
        }
    }

    /// Of the content as its source gave it, before any edit. Relative times do not count.
    pub(crate) fn source_digest(&self) -> String {
        self.edited_from.clone().unwrap_or_else(|| {
            let texts = self.body.texts();
            let lines = texts.iter().flat_map(|text| text.trim_end().lines());
            let text: Vec<String> = match self.body {
                Body::Page { .. } => lines.map(times::without_times).collect(),
                _ => lines.map(str::to_owned).collect(),
            };
            let properties = self.properties().map(Option::unwrap_or_default).join("\n");
            digest([&self.title, &properties, &text.join("\n")])
        })
    }

    fn properties(&self) -> [Option<&str>; 6] {
        [
            self.url.as_ref().map(url::Url::as_str),
            Some(self.source_type.name()),
            self.author.as_deref(),
            self.description.as_deref(),
            self.published.as_deref(),
            self.image.as_deref(),
        ]
    }

    fn seconds_since(&self, old: &Self) -> i64 {
        (self.updated_at.as_second() - old.updated_at.as_second()).max(0)
    }
}

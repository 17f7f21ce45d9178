//! Tags keep the spelling that they were given, and compare without case.

use unicode_normalization::UnicodeNormalization;

use crate::Gem;

const MAX_CHARS: usize = 64;

impl Gem {
    /// The user's tags, then the model's.
    pub fn all_tags(&self) -> Vec<String> {
        union(&self.tags, self.enrichment.as_ref().map_or(&[], |enrichment| &enrichment.tags))
    }
}

pub(crate) fn tidy(tag: &str) -> Option<String> {
    let tag = tag.trim().trim_start_matches('#').trim();
    let is_valid =
        (1..=MAX_CHARS).contains(&tag.chars().count()) && !tag.contains(char::is_control);
    is_valid.then(|| tag.to_owned())
}

/// The tag for a folder, whatever its name is.
pub(crate) fn from_name(name: &str) -> Option<String> {
    let plain = name.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    tidy(&plain.take(MAX_CHARS).collect::<String>())
}

pub(crate) fn folded(tag: &str) -> String {
    tag.trim().trim_start_matches('#').trim().nfkc().flat_map(char::to_lowercase).collect()
}

pub(crate) fn union(first: &[String], second: &[String]) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    first.iter().chain(second).filter(|tag| seen.insert(folded(tag))).cloned().collect()
}

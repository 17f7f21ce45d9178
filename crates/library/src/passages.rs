//! Cutting a gem into passages of a few sentences.
//!
//! The index holds only each passage's place among the others. So a change to how they are cut
//! needs a migration that has every gem indexed again.

use std::borrow::Cow;
use std::ops::Range;

use tabreel_chat::transcript;

use crate::{Body, Gem};

/// How many passages a gem may have. Those of a very long text are made longer to fit.
pub(crate) const MOST: usize = 4096;
const MOST_OF_TEXT: usize = 3500;
const LEAST_BYTES: usize = 300;

/// Those of its text, in order, and then one for each highlight.
pub(crate) struct Passages<'a> {
    pub gem: &'a Gem,
    pub markdown: Cow<'a, str>,
    pub ranges: Vec<Range<usize>>,
}

impl<'a> Passages<'a> {
    pub fn of(gem: &'a Gem) -> Self {
        let markdown = gem.draft.body.markdown();
        let least = LEAST_BYTES.max(markdown.len() / MOST_OF_TEXT + 4);
        let (mut ranges, mut start) = (Vec::new(), 0);
        while let Some(rest) = markdown.get(start..).filter(|rest| !rest.is_empty()) {
            let end = start + first_length(rest, least);
            ranges.push(start..end);
            start = end;
        }
        Self { gem, markdown, ranges }
    }

    pub fn len(&self) -> usize {
        (self.ranges.len() + self.gem.highlights.len()).min(MOST)
    }

    /// What these passages say, without the separators of a conversation. A highlight stands alone.
    pub fn texts(&self, places: Range<usize>) -> Vec<&str> {
        if let Some(at) = places.start.checked_sub(self.ranges.len()) {
            return self.gem.highlights.get(at).into_iter().flat_map(|it| it.texts()).collect();
        }
        let ranges = self.ranges.get(places).unwrap_or_default();
        let range = ranges.first().zip(ranges.last()).map_or(0..0, |(a, b)| a.start..b.end);
        let text = self.markdown.get(range).unwrap_or_default();
        let (mut texts, mut start, mut at) = (Vec::new(), 0, 0);
        for line in text.split_inclusive('\n') {
            if self.is_separator(line) {
                texts.extend(text.get(start..at));
                start = at + line.len();
            }
            at += line.len();
        }
        texts.extend(text.get(start..));
        texts.into_iter().map(str::trim).filter(|text| !text.is_empty()).collect()
    }

    pub fn is_separator(&self, line: &str) -> bool {
        let Body::Chat { assistant, .. } = &self.gem.draft.body else { return false };
        transcript::speaker(line, assistant).is_some()
    }
}

/// A passage ends with a paragraph if it can, and failing that with a line, a sentence or a word.
fn first_length(text: &str, least: usize) -> usize {
    if text.len() < least * 3 / 2 {
        return text.len();
    }
    let (from, to) = (text.ceil_char_boundary(least), text.floor_char_boundary(least * 7 / 3));
    let within = text.get(from..to).unwrap_or_default();
    // A heading or a speaker's name belongs to what follows it.
    let follows_title = |at: usize| {
        let line = text.get(..at).and_then(|before| before.trim_end().rsplit('\n').next());
        line.is_some_and(|line| {
            line.len() < 100 && (line.starts_with('#') || line.starts_with("--- "))
        })
    };
    let end = ["\n\n", "\n", ". ", "。", "? ", "! ", " "].into_iter().find_map(|mark| {
        let mut places = within.match_indices(mark).map(|(at, _)| from + at);
        places.find(|&at| !follows_title(at)).map(|at| at + mark.len())
    });
    end.unwrap_or(to)
}

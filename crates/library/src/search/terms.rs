//! What a person typed, as phrases that must all occur. No character is an operator but the quote.

use std::ops::ControlFlow;

use crate::words;

/// A pasted paragraph is told apart by its first words as well as by all of them.
const MAX_WORDS: usize = 64;
const SNIPPET_CHARS: usize = 200;
const LEAD_CHARS: usize = 50;
/// How much of a gem is looked through for a better snippet once there is one.
const SNIPPET_SEARCH_BYTES: usize = 20_000;

pub(super) struct Terms {
    phrases: Vec<Vec<String>>,
}

impl Terms {
    pub fn parse(typed: &str) -> Self {
        let pieces: Vec<&str> = typed.split(['"', '“', '”']).collect();
        let mut phrases: Vec<Vec<String>> = Vec::new();
        let mut room = MAX_WORDS;
        for (at, piece) in pieces.iter().enumerate() {
            let is_quoted = at % 2 == 1 && at + 1 < pieces.len();
            for phrase in
                piece.split(|c: char| !is_quoted && (c.is_whitespace() || ",;、，。".contains(c)))
            {
                let words: Vec<String> = words::indexed([phrase])
                    .split_terminator(' ')
                    .take(room)
                    .map(str::to_owned)
                    .collect();
                if !words.is_empty() && !phrases.contains(&words) {
                    room -= words.len();
                    phrases.push(words);
                }
            }
        }
        Self { phrases }
    }

    pub fn is_empty(&self) -> bool {
        self.phrases.is_empty()
    }

    /// An FTS5 expression. With `unfinished`, the last word may be the start of a longer one.
    pub fn expression(&self, unfinished: bool) -> String {
        let quoted: Vec<String> =
            self.phrases.iter().map(|words| format!("\"{}\"", words.join(" "))).collect();
        let is_long =
            self.phrases.last().and_then(|words| words.last()).is_some_and(|word| word.len() >= 3);
        quoted.join(" ") + if unfinished && is_long { "*" } else { "" }
    }

    /// One line of text from where the most phrases meet, or else from the start.
    pub fn snippet(&self, texts: &[&str]) -> String {
        let mut best =
            (0, texts.iter().copied().find(|text| !text.is_empty()).unwrap_or_default(), 0);
        for text in texts {
            if best.0 == self.phrases.len() {
                break;
            }
            let (count, at) = self.densest(text);
            if count > best.0 {
                best = (count, text, at);
            }
        }
        excerpt(best.1, best.2)
    }

    /// The most phrases that fit in one snippet, and where the first of them starts.
    fn densest(&self, text: &str) -> (usize, usize) {
        let mut best = (0, 0);
        // For each phrase: how many of its words have just been matched, from where, and its last whole match.
        let mut states = vec![(0, 0, None); self.phrases.len()];
        words::each(text, |word, place| {
            let mut has_matched = false;
            for (phrase, (matched, start, last)) in self.phrases.iter().zip(&mut states) {
                let fits =
                    |at: usize| phrase.get(at).is_some_and(|wanted| is_form_of(word, wanted));
                *matched = if fits(*matched) { *matched + 1 } else { usize::from(fits(0)) };
                if *matched == 1 {
                    *start = place.start;
                }
                if *matched == phrase.len() {
                    (*matched, *last, has_matched) = (0, Some(*start), true);
                }
            }
            if has_matched {
                let near = states
                    .iter()
                    .filter_map(|state| state.2)
                    .filter(|start| place.start - start < SNIPPET_CHARS - LEAD_CHARS);
                let count = near.clone().count().max(1);
                if count > best.0 {
                    best = (count, near.min().unwrap_or(place.start));
                }
            }
            let is_done = best.0 == self.phrases.len()
                || best.0 > 0 && place.start > best.1 + SNIPPET_SEARCH_BYTES;
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        best
    }
}

/// Stands in for the index's stemmer, which cannot be called from here.
fn is_form_of(word: &str, wanted: &str) -> bool {
    let shared = word.bytes().zip(wanted.bytes()).take_while(|(a, b)| a == b).count();
    word == wanted
        || wanted.is_ascii()
            && (shared >= 3 && shared == wanted.len().min(word.len()) || shared >= 4)
            && shared + 4 >= wanted.len()
}

fn excerpt(text: &str, at: usize) -> String {
    let (before, _) = text.split_at_checked(at).unwrap_or_default();
    let lead = before.char_indices().rev().nth(LEAD_CHARS).map_or(0, |(start, _)| {
        start + before.get(start..).and_then(|lead| lead.find(' ')).unwrap_or(0)
    });
    let words = text.get(lead..).unwrap_or_default().split_whitespace();
    let mut chars =
        words.flat_map(|word| [" ", word]).skip(1).flat_map(str::chars).filter(|c| !c.is_control());
    let mut line: String =
        (lead > 0).then_some('…').into_iter().chain(chars.by_ref().take(SNIPPET_CHARS)).collect();
    line.extend(chars.next().map(|_| '…'));
    line
}

//! Finding where a query's terms meet in a text, and the line that shows it.

use std::ops::ControlFlow;

use super::terms::Term;
use crate::words;

const SNIPPET_CHARS: usize = 200;
const LEAD_CHARS: usize = 50;
/// How much of a text is looked through for a better place once there is one.
const SNIPPET_SEARCH_BYTES: usize = 20_000;

/// One line of text from where the most terms meet, or else from the start.
pub(super) fn of(terms: &[&Term], texts: &[&str]) -> String {
    let mut best = (0, texts.iter().copied().find(|text| !text.is_empty()).unwrap_or_default(), 0);
    for text in texts {
        if best.0 == terms.len() {
            break;
        }
        let (count, at) = densest(terms, text);
        if count > best.0 {
            best = (count, text, at);
        }
    }
    excerpt(best.1, best.2)
}

/// The most terms that fit in one snippet, and where the first of them starts.
pub(super) fn densest(terms: &[&Term], text: &str) -> (usize, usize) {
    let mut best = (0, 0);
    // For each term: how many of its words have just been matched, from where, and its last whole match.
    let mut states = vec![(0, 0, None); terms.len()];
    words::each(text, |word, place| {
        let mut has_matched = false;
        for (term, (matched, start, last)) in terms.iter().zip(&mut states) {
            let fits = |at: usize| {
                term.words.get(at).is_some_and(|wanted| is_form_of(word, wanted))
                    || term.forms.contains(&word)
            };
            *matched = if fits(*matched) { *matched + 1 } else { usize::from(fits(0)) };
            if *matched == 1 {
                *start = place.start;
            }
            if *matched == term.words.len() {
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
        let is_done =
            best.0 == terms.len() || best.0 > 0 && place.start > best.1 + SNIPPET_SEARCH_BYTES;
        if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    best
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

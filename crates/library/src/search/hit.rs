//! A gem that was found, with the passages that match best.

use std::ops::Range;

use super::places::Place;
use super::snippet;
use super::terms::Term;
use crate::passages::Passages;
use crate::{Body, Gem};

/// The most of a highlight that is shown.
const HIGHLIGHT_BYTES: usize = 2000;

#[derive(Debug)]
pub struct Hit {
    pub gem: Gem,
    /// One line of the gem's text, around the match.
    pub snippet: String,
    /// The best first. A list has none, and nor has a gem with no text.
    pub passages: Vec<Passage>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    /// Markdown.
    pub text: String,
    pub position: Position,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Position {
    Text {
        /// Where it starts in the gem's Markdown, and the length of that, in bytes.
        offset: usize,
        length: usize,
        /// In a conversation, the turn that it starts in. The first is 1.
        turn: Option<usize>,
        /// Elsewhere, the last heading before it.
        heading: Option<String>,
    },
    /// It is the highlight with this id.
    Highlight(String),
}

impl Hit {
    pub(super) fn listed(gem: Gem) -> Self {
        let highlights = gem.highlights.iter().map(|highlight| highlight.text.as_str());
        let texts: Vec<&str> = gem.draft.body.texts().into_iter().chain(highlights).collect();
        Self { snippet: snippet::of(&[], &texts), gem, passages: Vec::new() }
    }

    /// `places` has the best first. Where the index gave none, the text itself is looked through.
    pub(super) fn found(gem: Gem, terms: &[&Term], places: &[Place], most: usize) -> Self {
        let all = Passages::of(&gem);
        let mut best: Vec<_> =
            places.iter().map(|it| span(&all, it.passage, it.needs_previous)).collect();
        if best.is_empty() {
            best.push(span(&all, densest(&all, terms), false));
        }
        let mut texts = best.first().map(|span| all.texts(span.clone())).unwrap_or_default();
        if let Body::Answer { prompt, .. } = &gem.draft.body {
            texts.push(prompt);
        }
        let snippet = snippet::of(terms, &texts);

        let (mut passages, mut shown) = (Vec::new(), Vec::<Range<usize>>::new());
        for span in best {
            if shown.len() < most
                && shown.iter().all(|other| other.end <= span.start || span.end <= other.start)
            {
                passages.extend(match span.start.checked_sub(all.ranges.len()) {
                    Some(at) => of_highlight(&gem, at),
                    None => of_text(&all, span.clone()),
                });
                shown.push(span);
            }
        }
        Self { gem, snippet, passages }
    }
}

/// What is shown for a passage: what follows a match often holds the answer to it.
fn span(all: &Passages<'_>, passage: usize, with_previous: bool) -> Range<usize> {
    match passage < all.ranges.len() {
        true => {
            passage.saturating_sub(usize::from(with_previous))..all.ranges.len().min(passage + 2)
        }
        false => passage..passage + 1,
    }
}

/// The passage in which the most terms meet.
fn densest(all: &Passages<'_>, terms: &[&Term]) -> usize {
    let (count, at) = snippet::densest(terms, &all.markdown);
    let mut best = (count, all.ranges.partition_point(|range| range.end <= at));
    for passage in all.ranges.len()..all.len() {
        let (count, _) = snippet::densest(terms, &all.texts(passage..passage + 1).join("\n"));
        if count > best.0 {
            best = (count, passage);
        }
    }
    best.1
}

fn of_text(all: &Passages<'_>, span: Range<usize>) -> Option<Passage> {
    let ranges = all.ranges.get(span)?;
    let (offset, end) = (ranges.first()?.start, ranges.last()?.end);
    let text = all.markdown.get(offset..end)?;
    let first_line = text.lines().next().unwrap_or_default();
    let lines = all.markdown.get(..offset + first_line.len())?.lines();
    let (mut turn, mut heading) = (None, None);
    if matches!(all.gem.draft.body, Body::Chat { .. }) {
        turn = Some(lines.filter(|line| all.is_separator(line)).count());
    } else {
        let mut is_code = false;
        for line in lines {
            is_code ^= line.starts_with("```");
            let title = line.trim_start_matches('#').strip_prefix(' ');
            heading = title.filter(|_| !is_code && line.starts_with('#')).or(heading);
        }
    }
    let heading = heading.map(|heading: &str| heading.chars().take(200).collect());
    let position = Position::Text { offset, length: all.markdown.len(), turn, heading };
    Some(Passage { text: text.trim_end().to_owned(), position })
}

fn of_highlight(gem: &Gem, at: usize) -> Option<Passage> {
    let highlight = gem.highlights.get(at)?;
    let mut text = highlight.markdown();
    text.truncate(text.floor_char_boundary(HIGHLIGHT_BYTES));
    Some(Passage { text, position: Position::Highlight(highlight.id.clone()) })
}

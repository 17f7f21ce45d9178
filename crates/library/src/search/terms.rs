//! What a person typed, as terms. The only operators are the quote and a leading minus.

use super::english;
use crate::words;

/// A pasted paragraph is told apart by its first words as well as by all of them.
const MAX_WORDS: usize = 128;
const QUOTES: [char; 3] = ['"', '“', '”'];

/// Words that have to stand together, as those of a phrase or of `snake_case` do.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Term {
    pub words: Vec<String>,
    /// Other forms of a single word.
    pub forms: Vec<&'static str>,
    /// It was quoted, so every match has it.
    pub is_required: bool,
    /// Its last word may be the start of a longer one.
    pub is_unfinished: bool,
}

/// A term after a minus, which leaves gems out unless it is an option of a command, as in `rm -rf`.
pub(super) struct Dashed {
    pub term: Term,
    /// With its minus.
    pub typed: String,
    /// The words just before it.
    pub before: Vec<String>,
}

#[derive(Default)]
pub(super) struct Terms {
    pub sought: Vec<Term>,
    /// These make no match, unless they are all that was typed.
    pub filler: Vec<Term>,
    pub dashed: Vec<Dashed>,
    pub is_question: bool,
    /// The last term, if its typing may have stopped in the middle of a word.
    pub open_end: Option<Term>,
}

impl Terms {
    pub fn parse(typed: &str) -> Self {
        let (mut terms, mut room, mut before) = (Self::default(), MAX_WORDS, Vec::new());
        let first = words::split(typed.split_whitespace().next().unwrap_or_default());
        terms.is_question = typed.trim_end().ends_with(['?', '？'])
            || first.first().is_some_and(|word| english::opens_question(word))
                && typed.split_whitespace().nth(3).is_some();
        for (token, is_quoted) in tokens(typed) {
            let mut words = words::split(token);
            words.truncate(room);
            let has_ending = !is_quoted && words.len() > 1 && token.contains(['\'', '’']);
            words.pop_if(|last| has_ending && english::is_ending(last));
            if words.is_empty() {
                continue;
            }
            room -= words.len();
            let before = std::mem::replace(&mut before, words.clone());
            let term = Term { words, is_required: is_quoted, ..Term::default() };
            let is_dashed = token.strip_prefix('-').is_some_and(|rest| {
                rest.starts_with(|c: char| c.is_alphabetic() || is_quoted && QUOTES.contains(&c))
                    // A year, where a shorter number may be below zero.
                    || rest.len() == 4 && rest.bytes().all(|byte| byte.is_ascii_digit())
            });
            if is_dashed {
                let typed = token.trim_end_matches(|c: char| !c.is_alphanumeric()).to_owned();
                terms.dashed.push(Dashed { term, typed, before });
            } else {
                terms.add(term);
            }
        }
        if terms.sought.is_empty() {
            terms.sought = std::mem::take(&mut terms.filler);
        }
        if terms.sought.is_empty() {
            terms.sought = terms.dashed.drain(..).map(|dashed| dashed.term).collect();
        }
        let is_open = |last: &&Term| {
            last.words == before
                && typed.trim_end().ends_with(char::is_alphanumeric)
                && before.last().is_some_and(|word| word.len() >= 3)
        };
        terms.open_end = terms.sought.last().filter(is_open).cloned();
        terms
    }

    fn add(&mut self, mut term: Term) {
        let mut list = &mut self.sought;
        if let ([word], false) = (term.words.as_slice(), term.is_required) {
            if english::is_filler(word) {
                list = &mut self.filler;
            } else if self.is_question {
                term.forms = english::other_forms(word);
            }
        }
        match list.iter_mut().find(|known| known.words == term.words) {
            Some(known) if term.is_required => *known = term,
            Some(_) => {}
            None => list.push(term),
        }
    }
}

impl Term {
    pub fn of(words: &[String]) -> Self {
        Self { words: words.to_vec(), ..Self::default() }
    }

    /// For FTS5.
    pub fn expression(&self) -> String {
        let own =
            format!("\"{}\"{}", self.words.join(" "), if self.is_unfinished { "*" } else { "" });
        let others: String = self.forms.iter().map(|form| format!(" OR \"{form}\"")).collect();
        format!("({own}{others})")
    }

    /// What to look for if no gem has it whole: its words, or where a script has no spaces, each
    /// pair of characters.
    pub fn parts(&self) -> Vec<Self> {
        let runs = self.words.chunk_by(|a, b| words::is_character(a) && words::is_character(b));
        let parts = runs.flat_map(|run| run.windows(run.len().min(2)));
        let telling =
            parts.filter(|part| *part != self.words && !english::is_filler(&part.concat()));
        telling.map(Self::of).collect()
    }
}

/// The expression that these terms make when `operator` joins them.
pub(super) fn joined<'a>(terms: impl IntoIterator<Item = &'a Term>, operator: &str) -> String {
    terms.into_iter().map(Term::expression).collect::<Vec<_>>().join(&format!(" {operator} "))
}

/// Each with whether it is in quotes. A minus before the quotes is a part of it.
fn tokens(mut rest: &str) -> Vec<(&str, bool)> {
    let is_gap = |c: char| c.is_whitespace() || ",;、，。？！：".contains(c);
    let mut tokens = Vec::new();
    while tokens.len() < MAX_WORDS * 4 {
        rest = rest.trim_start_matches(is_gap);
        let opened = rest.strip_prefix('-').unwrap_or(rest).strip_prefix(QUOTES);
        let after_quotes = opened.and_then(|inside| Some(inside.split_once(QUOTES)?.1));
        let after_word = || {
            let after_first = rest.get(rest.chars().next()?.len_utf8()..)?;
            Some(after_first.trim_start_matches(|c| !is_gap(c) && !QUOTES.contains(&c)))
        };
        let Some(after) = after_quotes.or_else(after_word) else { break };
        tokens.extend(
            rest.get(..rest.len() - after.len()).map(|token| (token, after_quotes.is_some())),
        );
        rest = after;
    }
    tokens
}

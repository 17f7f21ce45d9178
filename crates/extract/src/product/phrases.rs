//! Finding any of many phrases in a short text.

use std::sync::OnceLock;

use foldhash::HashMap;

/// Lower-case phrases between bars. One that ends with `*` may be the start of a longer word.
pub(super) struct Phrases {
    list: &'static str,
    /// By their first letter, the longest first.
    index: OnceLock<HashMap<char, Vec<&'static str>>>,
}

impl Phrases {
    pub const fn new(list: &'static str) -> Self {
        Self { list, index: OnceLock::new() }
    }

    pub fn are_in(&self, lower: &str) -> bool {
        self.ends(lower).next().is_some()
    }

    pub fn begin(&self, lower: &str) -> bool {
        self.length_at(lower).is_some()
    }

    /// What follows the phrase with which the text begins.
    pub fn strip<'a>(&self, lower: &'a str) -> Option<&'a str> {
        lower.get(self.length_at(lower)?..)
    }

    /// Where each phrase in the text ends.
    pub fn ends(&self, lower: &str) -> impl Iterator<Item = usize> {
        let mut before = ' ';
        lower.char_indices().filter_map(move |(at, c)| {
            let is_start = !are_one_word(std::mem::replace(&mut before, c), c);
            Some(at + self.length_at(lower.get(at..).filter(|_| is_start)?)?)
        })
    }

    fn length_at(&self, text: &str) -> Option<usize> {
        let index = self.index.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::default();
            for phrase in self.list.split('|') {
                index.entry(phrase.chars().next().unwrap_or_default()).or_default().push(phrase);
            }
            index.values_mut().for_each(|all| all.sort_by_key(|it| usize::MAX - it.len()));
            index
        });
        index.get(&text.chars().next()?)?.iter().find_map(|phrase| {
            let stem = phrase.strip_suffix('*');
            let rest = text.strip_prefix(stem.unwrap_or(phrase))?;
            let after = if stem.is_some() { rest.trim_start_matches(is_letter) } else { rest };
            let edge = phrase.chars().next_back().zip(after.chars().next());
            edge.is_none_or(|(last, next)| !are_one_word(last, next))
                .then_some(text.len() - after.len())
        })
    }
}

fn are_one_word(one: char, next: char) -> bool {
    is_letter(one) && is_letter(next)
}

/// Of a script that puts spaces between its words.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{d7af}')
}

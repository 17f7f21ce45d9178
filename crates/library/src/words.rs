//! Splitting text into words, the same way for gems and for queries.
//!
//! Case and accents are folded. `C++` and `C#` stay whole. In scripts that are written without
//! spaces each character is a word, so that a phrase query finds any run of them.

use std::ops::{ControlFlow, Range};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words of the texts, with a space after each.
pub(crate) fn indexed<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut words = String::new();
    for text in texts {
        words.reserve(text.len());
        each(text, |word, _| {
            words.extend([word, " "]);
            ControlFlow::Continue(())
        });
    }
    words
}

pub(crate) fn split(text: &str) -> Vec<String> {
    indexed([text]).split_terminator(' ').map(str::to_owned).collect()
}

/// Whether a word is one character of a script that is written without spaces.
pub(crate) fn is_character(word: &str) -> bool {
    word.starts_with(is_unspaced)
}

/// Calls `visit` with each folded word and its place in `text`, until it breaks.
pub(crate) fn each(text: &str, mut visit: impl FnMut(&str, Range<usize>) -> ControlFlow<()>) {
    let mut word = String::new();
    let mut chars = text.char_indices().peekable();
    while let Some((start, first)) = chars.next() {
        let stands_alone = is_unspaced(first) || is_pictograph(first);
        if !stands_alone && !first.is_alphanumeric() {
            continue;
        }
        let continues = |c: char| match c {
            _ if c.is_ascii() => !stands_alone && c.is_ascii_alphanumeric(),
            // Half-width voicing marks, and the vowels and finals of decomposed Hangul.
            '\u{ff9e}' | '\u{ff9f}' | '\u{1160}'..='\u{11ff}' | '\u{ad}' => true,
            _ => is_combining_mark(c) || !stands_alone && c.is_alphanumeric() && !is_unspaced(c),
        };
        while chars.next_if(|&(_, c)| continues(c)).is_some() {}
        let end = chars.peek().map_or(text.len(), |&(at, _)| at);
        let (written, after) =
            (text.get(start..end).unwrap_or_default(), text.get(end..).unwrap_or_default());
        word.clear();
        fold(written, &mut word);
        if first.is_ascii_alphabetic() && after.starts_with("++") {
            word.push_str("++");
        } else if first.is_ascii_alphabetic() && written.len() == 1 && after.starts_with('#') {
            word.push('#');
        }
        if !word.is_empty() && visit(&word, start..end).is_break() {
            return;
        }
    }
}

fn fold(written: &str, word: &mut String) {
    if written.is_ascii() {
        word.push_str(written);
        return word.make_ascii_lowercase();
    }
    for c in written.nfkd().flat_map(char::to_lowercase) {
        match c {
            // Accents, Hebrew and Arabic vowel points, soft hyphens and variation selectors.
            '\u{300}'..='\u{36f}'
            | '\u{591}'..='\u{5c7}'
            | '\u{64b}'..='\u{65f}'
            | '\u{ad}'
            | '\u{fe00}'..='\u{fe0f}' => {}
            'ß' => word.push_str("ss"),
            'æ' => word.push_str("ae"),
            'œ' => word.push_str("oe"),
            'ø' => word.push('o'),
            'ł' => word.push('l'),
            'đ' => word.push('d'),
            'ı' => word.push('i'),
            'ς' => word.push('σ'),
            _ if c.is_ascii() && !c.is_ascii_alphanumeric() => {}
            _ => word.push(c),
        }
    }
}

/// Thai, Lao, Burmese, Khmer, Japanese and Chinese; and Korean, which joins particles to its words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1100}'..='\u{11ff}' | '\u{1780}'..='\u{17ff}'
        | '\u{3005}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9d}'
        | '\u{20000}'..='\u{323af}')
        && c.is_alphanumeric()
}

fn is_pictograph(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}')
}

//! What typing did to a text that was there before.

use tabreel_script::{Action, Recorded};

/// A line that is shorter is one value, which a run had better enter whole.
const LONG_LINE: usize = 60;

/// The step that makes `after` of `before`. `has_lines`: the field is a text area or an editor.
pub fn step(before: &str, after: &str, has_lines: bool) -> Recorded {
    let whole = || Recorded::Action(Action::Fill(after.to_owned()));
    if before.trim().is_empty() || !has_lines && before.chars().count() < LONG_LINE {
        return whole();
    } else if let Some(added) = after.strip_prefix(before) {
        return Recorded::Action(Action::append(added.to_owned()));
    }
    let [old, new] = [before, after].map(pieces);
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let ends = old.iter().skip(start).rev().zip(new.iter().skip(start).rev());
    let end = ends.take_while(|(old, new)| old == new).count();
    let part = |all: &[&str], from: usize, less: usize| {
        all.get(from..all.len() - less).unwrap_or_default().concat()
    };
    let (gone, text) = (part(&old, start, end), part(&new, start, end));
    if (before.len() - gone.len()) * 2 < before.len() {
        return whole();
    }
    // Words are taken in on the left, and then on the right, until the phrase stands only once.
    let reaches = (0..=start).map(|left| (left, 0)).chain((1..=end).map(|right| (start, right)));
    let mut around = reaches.map(|(left, right)| {
        [part(&old, start - left, old.len() - start), part(&old, old.len() - end, end - right)]
    });
    let is_telling = |[left, right]: &[String; 2]| {
        let phrase = format!("{left}{gone}{right}");
        !phrase.trim().is_empty() && before.find(&phrase) == before.rfind(&phrase)
    };
    match around.find(is_telling) {
        // A page's own braces must not become a variable.
        Some(between) if !format!("{}{gone}", between.concat()).contains("{{") => {
            Recorded::Edit { old: gone, text, between }
        }
        _ => whole(),
    }
}

/// Each word, and each sign between words.
fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(word.max(first.len_utf8()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

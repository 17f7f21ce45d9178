//! Glyphs that were drawn one after another, as words.

use foldhash::HashMap;
use unicode_normalization::char::{compose, is_combining_mark};

use super::super::drawing::{Glyph, Point, Style, UNKNOWN};
use super::text::Script;

/// In ems. Letters that are further apart are in different words.
pub(super) const LETTER_GAP: f64 = 0.14;
/// So many dots in a row only lead the eye.
const LEADER: usize = 5;
/// TeX draws an accent as a glyph of its own, over its letter.
const ACCENTS: [(char, char); 12] = [
    ('`', '\u{300}'),
    ('´', '\u{301}'),
    ('ˆ', '\u{302}'),
    ('˜', '\u{303}'),
    ('¯', '\u{304}'),
    ('˘', '\u{306}'),
    ('˙', '\u{307}'),
    ('¨', '\u{308}'),
    ('˚', '\u{30a}'),
    ('˝', '\u{30b}'),
    ('ˇ', '\u{30c}'),
    ('¸', '\u{327}'),
];

/// A part of a word, where that changes its style or was not drawn in order.
#[derive(Clone)]
pub(super) struct Word {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    pub style: Style,
    pub script: Option<Script>,
    /// When it was drawn, among the words of its page.
    pub order: usize,
    /// One space was drawn between it and the word that was drawn before it.
    pub follows_space: bool,
    /// Where the words begin that spaces join to it. It keeps them together where other text is drawn over them.
    pub run_left: f64,
}

/// The glyphs are level.
pub(super) fn of(glyphs: Vec<Glyph>) -> Vec<Word> {
    let glyphs = with_accents(without_leaders(without_copies(glyphs)));
    let goes_on = |a: &Glyph, b: &Glyph| {
        let is_near = (-0.4..0.6).contains(&(gap(a, b) / a.size))
            || is_combining_mark(a.letter)
            || is_combining_mark(b.letter);
        is_near && is_level(a, b) && (a.letter == ' ') == (b.letter == ' ')
    };
    let mut words = Vec::<Word>::new();
    let mut space = None;
    for chain in glyphs.chunk_by(goes_on) {
        if chain.first().is_some_and(|glyph| glyph.letter == ' ') {
            space = chain.first().filter(|_| chain.len() == 1 && space.is_none());
            continue;
        }
        let widest = LETTER_GAP + tracking(chain, space.is_some());
        let is_one = |a: &Glyph, b: &Glyph| {
            is_combining_mark(b.letter)
                || is_combining_mark(a.letter)
                || gap(a, b) < a.size * widest
                    && (a.size - b.size).abs() < 0.1
                    && a.style == b.style
                    && !may_open_cell(a, b)
        };
        for letters in chain.chunk_by(is_one) {
            let Some(first) = letters.first() else { continue };
            let (left, space) = (first.origin.x, space.take());
            let before = words.last().filter(|word| {
                let is_between =
                    |it: &Glyph| (word.right - first.size * 0.3..left + 0.1).contains(&it.origin.x);
                space.is_some_and(|space| is_level(space, first) && is_between(space))
            });
            let is_close = |word: &&Word| left - word.right < first.size * 0.7;
            words.push(Word {
                text: letters.iter().map(|glyph| glyph.letter).collect(),
                left,
                right: letters.iter().map(|it| it.origin.x + it.width).fold(left, f64::max),
                baseline: first.origin.y,
                size: first.size,
                style: first.style,
                script: None,
                order: words.len(),
                follows_space: before.is_some(),
                run_left: before.filter(is_close).map_or(left, |word| word.run_left),
            });
        }
    }
    words.retain(|word| word.text.matches(UNKNOWN).count() * 2 <= word.text.chars().count());
    find_scripts(&mut words);
    words
}

fn gap(before: &Glyph, after: &Glyph) -> f64 {
    after.origin.x - before.origin.x - before.width
}

/// An amount that was drawn by itself may touch the text of the cell before it.
fn may_open_cell(before: &Glyph, glyph: &Glyph) -> bool {
    glyph.opens_run
        && (glyph.letter.is_ascii_digit() || "-$€£".contains(glyph.letter))
        && (before.letter.is_alphabetic() || gap(before, glyph).abs() > before.size * 0.02)
}

fn is_level(a: &Glyph, b: &Glyph) -> bool {
    (a.origin.y - b.origin.y).abs() < a.size.min(b.size) * 0.12
}

/// In ems: the room that a spaced-out heading has between all its letters.
fn tracking(chain: &[Glyph], follows_space: bool) -> f64 {
    let mut gaps: Vec<_> = chain.array_windows().map(|[a, b]| gap(a, b) / a.size).collect();
    gaps.sort_by(f64::total_cmp);
    let (Some(&least), Some(&usual)) = (gaps.first(), gaps.get(gaps.len() / 2)) else { return 0.0 };
    let is_long = chain.len() > 3 && chain.iter().any(|it| it.letter.is_alphabetic());
    if least > 0.04 && usual - least < 0.15 && (follows_space || is_long) { usual } else { 0.0 }
}

/// Text is made bold, or given a shadow, by drawing it again almost in the same place.
fn without_copies(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    const SQUARE: f64 = 8.0;
    let mut seen = HashMap::<(char, i32, i32), Vec<(usize, Point)>>::default();
    let original = |(number, glyph): (usize, &Glyph)| {
        let (reach, at) = ((glyph.width * 0.35).clamp(0.0, 2.0), glyph.origin);
        let square = |place: f64| (place / SQUARE) as i32;
        let squares = |place: f64| square(place - reach)..=square(place + reach);
        let keys = squares(at.x).flat_map(|x| squares(at.y).map(move |y| (glyph.letter, x, y)));
        let mut near =
            keys.filter_map(|key| seen.get(&key)).flat_map(|it| it.iter().rev().take(16));
        let found = near.find(|(_, other)| other.distance(at) <= reach).map(|(number, _)| *number);
        seen.entry((glyph.letter, square(at.x), square(at.y))).or_default().push((number, at));
        found
    };
    let originals: Vec<_> = glyphs.iter().enumerate().map(original).collect();
    // Two texts that run over each other may share a letter by chance.
    let is_copy = |at: usize| {
        let original = |at: usize| originals.get(at).copied().flatten();
        original(at)
            .is_some_and(|it| it + 1 == at || original(at + 1).or(original(at - 1)).is_some())
    };
    glyphs.into_iter().enumerate().filter(|(at, _)| !is_copy(*at)).map(|(_, glyph)| glyph).collect()
}

fn without_leaders(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let is_dot = |glyph: &Glyph| matches!(glyph.letter, '.' | '·' | '…');
    let may_lead = |glyph: &Glyph| is_dot(glyph) || glyph.letter == ' ';
    let runs = glyphs
        .chunk_by(|a, b| may_lead(a) && may_lead(b) && is_level(a, b) && gap(a, b).abs() < a.size);
    runs.filter(|run| run.iter().filter(|it| is_dot(it)).count() < LEADER)
        .flatten()
        .copied()
        .collect()
}

fn with_accents(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let joined = |accent: &Glyph, base: &Glyph| {
        let (_, mark) = ACCENTS.iter().find(|(spacing, _)| *spacing == accent.letter)?;
        let is_over = (accent.centre() - base.centre()).x.abs() < base.width * 0.45;
        let letter = compose(if base.letter == 'ı' { 'i' } else { base.letter }, *mark)?;
        (is_over && (accent.origin.y - base.origin.y).abs() < base.size / 2.0)
            .then_some(Glyph { letter, ..*base })
    };
    let mut all = Vec::<Glyph>::with_capacity(glyphs.len());
    for glyph in glyphs {
        match all.last_mut() {
            Some(last)
                if let Some(both) = joined(last, &glyph).or_else(|| joined(&glyph, last)) =>
            {
                *last = both
            }
            _ => all.push(glyph),
        }
    }
    all
}

/// A smaller word that touches another, and is raised or lowered, moves on to that one's line.
fn find_scripts(words: &mut [Word]) {
    /// A page with more words near one baseline is no text.
    const MOST_NEAR: usize = 600;
    words.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let found = |word: &Word| {
        let from = words.partition_point(|it| it.baseline < word.baseline - word.size * 0.7);
        let near = words
            .iter()
            .skip(from)
            .take(MOST_NEAR)
            .take_while(|it| it.baseline < word.baseline + word.size * 1.1);
        let hosts = near.filter(|host| host.size > word.size * 1.08 && host.size < word.size * 2.3);
        let scripts = hosts.filter_map(|host| {
            let script = match (host.baseline - word.baseline) / host.size {
                0.15..0.62 => Script::Super,
                -0.52..-0.08 => Script::Sub,
                _ => return None,
            };
            let (after, before) =
                ((word.left - host.right) / host.size, (host.left - word.right) / host.size);
            let opens_note = script == Script::Super
                && (-0.1..0.6).contains(&before)
                && word.text.chars().count() <= 3;
            ((-0.2..0.3).contains(&after) || opens_note).then_some((
                script,
                host.baseline,
                host.size,
            ))
        });
        scripts.min_by_key(|(script, ..)| *script == Script::Sub)
    };
    let found: Vec<_> = words.iter().map(found).collect();
    // The rest of "1, 2" touches no larger word.
    let mut before: Option<(Word, (Script, f64, f64))> = None;
    for (word, found) in words.iter_mut().zip(found) {
        let goes_on = before.take().filter(|(before, _)| {
            (before.baseline, before.size) == (word.baseline, word.size)
                && (-0.1..0.5).contains(&((word.left - before.right) / word.size))
        });
        if let Some(place @ (script, baseline, size)) = found.or(goes_on.map(|(_, place)| place)) {
            before = Some((word.clone(), place));
            (word.script, word.baseline, word.size) = (Some(script), baseline, size);
        }
    }
}

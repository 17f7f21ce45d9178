//! Words that stand so close that they are surely in one cell or one sentence.

use super::median;
use super::rules::Rules;
use super::text::Text;
use super::values::{self, Kind};
use super::words::{LETTER_GAP, Word};

#[derive(Clone)]
pub(super) struct Phrase {
    pub words: Vec<Word>,
    pub text: Text,
    pub kind: Kind,
    pub left: f64,
    pub right: f64,
}

impl Phrase {
    pub fn new(words: Vec<Word>) -> Self {
        let (left, right) = extent(words.iter());
        let kind = Kind::of(&text_of(words.iter().filter(|word| word.script.is_none())).plain);
        Self { text: text_of(words.iter()), kind, left, right, words }
    }

    pub fn centre(&self) -> f64 {
        self.left.midpoint(self.right)
    }

    pub fn is_label(&self) -> bool {
        self.text.plain.ends_with([':', '：'])
    }

    pub fn starts_small(&self) -> bool {
        self.text.plain.starts_with(char::is_lowercase)
    }
}

pub(super) fn extent<'a>(words: impl Iterator<Item = &'a Word>) -> (f64, f64) {
    words.fold((f64::MAX, f64::MIN), |(left, right), it| (left.min(it.left), right.max(it.right)))
}

/// In ems.
pub(super) fn gap(before: &Word, after: &Word) -> f64 {
    (after.left - before.right) / before.size.max(after.size)
}

pub(super) fn is_glued(before: &Word, after: &Word) -> bool {
    let reach = if after.script.is_some() { 0.2 } else { LETTER_GAP };
    !after.follows_space && (-0.6..reach).contains(&gap(before, after))
}

pub(super) fn text_of<'a>(words: impl Iterator<Item = &'a Word>) -> Text {
    let (mut text, mut before) = (Text::default(), None::<&Word>);
    for word in words {
        if let Some(before) = before.filter(|before| !is_glued(before, word)) {
            text.push(" ", word.script.filter(|_| before.script == word.script));
        }
        text.push(&word.text, word.script);
        before = Some(word);
    }
    if text.plain.contains(is_right_to_left) { in_reading_order(&text.plain) } else { text }
}

fn is_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{5d0}'..='\u{5f4}' | '\u{620}'..='\u{65f}' | '\u{66e}'..='\u{6d3}')
}

/// Hebrew and Arabic are turned round, and the numbers and Latin words among them are not.
fn in_reading_order(seen: &str) -> Text {
    let turns = |word: &&str| word.contains(is_right_to_left);
    let words: Vec<_> = seen.split(' ').collect();
    let turned = |run: &[&str]| match run.join(" ") {
        text if run.iter().any(turns) => text.chars().rev().collect(),
        text => text,
    };
    let mut runs: Vec<String> = words.chunk_by(|a, b| turns(a) == turns(b)).map(turned).collect();
    if seen.matches(is_right_to_left).count() * 2 > seen.matches(char::is_alphabetic).count() {
        runs.reverse();
    }
    let mut text = Text::default();
    text.push(&runs.join(" "), None);
    text
}

/// How many spaces were drawn, and for how many the program only left room.
pub(super) fn spaces(words: &mut [Word]) -> (usize, usize) {
    words.sort_by_key(|word| word.order);
    let is_spaced =
        |[a, b]: &&[Word; 2]| a.baseline == b.baseline && (0.2..0.45).contains(&gap(a, b));
    let left_out =
        words.array_windows().filter(is_spaced).filter(|[_, it]| !it.follows_space).count();
    (words.iter().filter(|word| word.follows_space).count(), left_out)
}

/// The words are those of one line.
pub(super) fn of(mut words: Vec<Word>, rules: &Rules, has_spaces: bool) -> Vec<Phrase> {
    words.sort_by(|a, b| a.run_left.total_cmp(&b.run_left).then(a.left.total_cmp(&b.left)));

    let stretched = stretched_space(&words);
    let is_walled = |a: &Word, b: &Word| {
        rules.has_wall((a.right - 0.5, b.left + 0.5), (a.baseline - a.size * 0.6, a.baseline))
    };
    let is_one = |a: &Word, b: &Word| {
        let is_typed = a.style.is_monospaced || b.style.is_monospaced;
        let widest = match () {
            () if values::is_bullet(&a.text) => 3.0,
            // A wider space may follow a sentence.
            () if ends_sentence(a)
                && b.text.starts_with(char::is_uppercase)
                && !is_typed
                && (b.follows_space || !has_spaces) =>
            {
                1.2
            }
            () if is_typed => 0.75,
            () if b.follows_space => 0.62,
            // Where spaces are drawn, a gap without one is the edge of a cell.
            () if has_spaces && a.script.is_none() && b.script.is_none() => LETTER_GAP,
            () => 0.5,
        };
        let after_stop =
            if a.text.ends_with(['.', ',', ':', ';', '?', '!']) && !has_spaces { 2.2 } else { 1.1 };
        let widest = stretched
            .filter(|_| b.follows_space || !has_spaces)
            .map_or(widest, |it| (it * after_stop).max(widest));
        (-0.6..widest).contains(&gap(a, b)) && !is_walled(a, b)
    };
    let mut phrases: Vec<_> =
        words.chunk_by(is_one).map(|words| Phrase::new(words.to_vec())).collect();
    // Accountants set the currency's sign at the left of its cell.
    phrases.dedup_by(|next, sign| {
        let is_amount = values::is_currency_sign(&sign.text.plain)
            && matches!(next.kind, Kind::Number | Kind::Year | Kind::Blank);
        let is_one = is_amount
            && sign.words.last().zip(next.words.first()).is_some_and(|(a, b)| !is_walled(a, b));
        if is_one {
            sign.words.append(&mut next.words);
            *sign = Phrase::new(std::mem::take(&mut sign.words));
        }
        is_one
    });
    phrases
}

fn ends_sentence(word: &Word) -> bool {
    word.text.len() > 4
        && word.text.starts_with(char::is_lowercase)
        && word.text.ends_with(['.', '?', '!'])
}

/// In ems: the width of every space, if the line is justified prose.
fn stretched_space(words: &[Word]) -> Option<f64> {
    let gaps = || words.array_windows().filter(|[a, b]| !is_glued(a, b)).map(|[a, b]| gap(a, b));
    let usual = median(gaps()).filter(|usual| (0.35..3.0).contains(usual))?;
    let even = gaps().filter(|gap| (gap - usual).abs() < 0.03).count();
    let small = words.iter().filter(|word| word.text.starts_with(char::is_lowercase)).count();
    (even >= 2 && even * 3 >= gaps().count() * 2 && small * 2 > words.len()).then_some(usual)
}

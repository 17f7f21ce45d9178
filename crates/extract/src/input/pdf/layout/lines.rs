//! The words on one baseline, cut into phrases wherever they may be in different columns.

use super::median;
use super::phrases::{self, Phrase, extent, spaces, text_of};
use super::rules::Rules;
use super::text::Text;
use super::values::{self, Kind};
use super::words::Word;

/// How many lines above a gap, and below it, are asked whether it parts columns.
const NEAR: usize = 4;
/// A line with more is a chart's.
pub(super) const MOST_PHRASES: usize = 100;

/// A line has at least one phrase.
#[derive(Clone)]
pub(super) struct Line {
    pub phrases: Vec<Phrase>,
    pub baseline: f64,
    pub size: f64,
    pub left: f64,
    pub right: f64,
}

/// From the top down.
pub(super) fn of(mut words: Vec<Word>, rules: &Rules) -> Vec<Line> {
    let (drawn, left_out) = spaces(&mut words);
    let has_spaces = drawn > left_out * 2;
    words.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows = Vec::<Vec<Word>>::new();
    for word in words {
        let is_level =
            |first: &Word| word.baseline - first.baseline < first.size.min(word.size) * 0.38;
        match rows.last_mut() {
            Some(row) if row.first().is_some_and(is_level) => row.push(word),
            _ => rows.push(vec![word]),
        }
    }
    let lines: Vec<_> =
        rows.into_iter().map(|words| Line::new(phrases::of(words, rules, has_spaces))).collect();
    let healed = |(at, line): (usize, &Line)| {
        let near = lines.iter().enumerate().take(at + NEAR + 1).skip(at.saturating_sub(NEAR));
        let near: Vec<_> = near
            .filter(|(other, it)| *other != at && it.distance(line) < 7.0)
            .map(|(_, it)| it)
            .collect();
        let is_text = near.iter().chain([&line]).all(|it| it.phrases.len() <= MOST_PHRASES);
        let is_one = |a: &Phrase, b: &Phrase| {
            let may_be_space =
                b.words.first().is_some_and(|it| it.follows_space || drawn <= left_out * 30);
            is_text && is_stretched([a, b], line, &near, rules, may_be_space)
        };
        let joined = |parts: &[Phrase]| match parts {
            [only] => only.clone(),
            _ => Phrase::new(parts.iter().flat_map(|it| &it.words).cloned().collect()),
        };
        Line { phrases: line.phrases.chunk_by(is_one).map(joined).collect(), ..*line }
    };
    with_centred_amounts(lines.iter().enumerate().map(healed).collect())
}

/// An amount that stands alone, half way down two lines of text to its left, joins the first of them.
fn with_centred_amounts(lines: Vec<Line>) -> Vec<Line> {
    let (mut all, mut rest) = (Vec::<Line>::new(), lines.into_iter().peekable());
    while let Some(mut line) = rest.next() {
        let is_beside = |text: &Line| {
            text.phrases.len() == 1
                && text.distance(&line) < 0.85
                && line.left - text.right > line.size * 2.5
        };
        let is_centred = matches!(&line.phrases[..], [only] if values::is_money(&only.text.plain))
            && rest.peek().is_some_and(is_beside);
        match all.last_mut().filter(|above| is_centred && is_beside(above)) {
            Some(above) => {
                let words = line.phrases.iter_mut().flat_map(|it| &mut it.words);
                words.for_each(|word| word.baseline = above.baseline);
                above.right = line.right;
                above.phrases.append(&mut line.phrases);
            }
            None => all.push(line),
        }
    }
    all
}

/// Whether lines are a program's, each after its number.
pub(super) fn are_listing(lines: &[Line]) -> bool {
    let number = |line: &Line| line.words().next()?.text.parse::<u32>().ok();
    let counts = |[a, b]: &&[Line; 2]| {
        number(a).zip(number(b)).is_some_and(|(a, b)| b.checked_sub(a) == Some(1))
    };
    let ends = |line: &&Line| {
        line.words().next_back().is_some_and(|it| it.text.ends_with([';', '{', '}']))
    };
    lines.len() > 1
        && lines.array_windows().filter(counts).count() * 4 >= (lines.len() - 1) * 3
        && lines.iter().filter(ends).count() * 3 >= lines.len()
}

/// Whether a gap is only a space in justified text. Lines nearby then run across it, and nothing lines up with it.
fn is_stretched(
    [a, b]: [&Phrase; 2],
    line: &Line,
    near: &[&Line],
    rules: &Rules,
    may_be_space: bool,
) -> bool {
    let is_next = a.words.last().zip(b.words.first()).is_some_and(|(a, b)| b.order == a.order + 1);
    let is_walled = rules
        .has_wall((a.right - 0.5, b.left + 0.5), (line.baseline - line.size * 0.6, line.baseline));
    if !is_next
        || is_walled
        || b.left - a.right > line.size * 2.5
        || a.kind.is_value() && b.kind.is_value()
    {
        return false;
    }
    let (middle, reach) = (a.right.midpoint(b.left), line.size * 0.2);
    let is_at = |own: f64, other: f64| (own - other).abs() < 0.15;
    let lines_up = |it: &Phrase| {
        is_at(a.right, it.right)
            || is_at(b.left, it.left)
            || is_at(a.centre(), it.centre())
            || is_at(b.centre(), it.centre())
    };
    let keeps_gap =
        |other: &Line| other.phrases.iter().any(|it| (middle..b.right).contains(&it.left));
    let (across, others): (Vec<&Line>, Vec<&Line>) = near.iter().partition(|other| {
        // Numbers that are set right may lie under the gap between two headers.
        let mut texts =
            other.phrases.iter().filter(|it| it.kind == Kind::Words || b.starts_small());
        texts.any(|it| it.left < middle + reach && it.right > middle - reach)
    });
    let lined_up = near.iter().filter(|other| other.phrases.iter().any(lines_up)).count();
    let gaps = line.words().zip(line.words().skip(1)).map(|(a, b)| b.left - a.right);
    let is_even = gaps.filter(|gap| (gap - (b.left - a.right)).abs() < 0.1).count() > 2;
    let is_crossed = across.len() > others.iter().filter(|it| keeps_gap(it)).count();
    may_be_space && is_crossed && across.len() > lined_up * 3
        || is_even && !across.is_empty() && lined_up < 2 && !line.is_bold()
}

/// The lines to the left of a place, and those to its right.
pub(super) fn split_at(lines: Vec<Line>, place: f64, rules: &Rules) -> [Vec<Line>; 2] {
    let words = lines.into_iter().flat_map(|line| line.phrases).flat_map(|phrase| phrase.words);
    let (left, right) = words.partition(|word| word.left < place);
    [of(left, rules), of(right, rules)]
}

/// Whether all that is on one side of a place was drawn before all that is on the other.
pub(super) fn are_drawn_apart(lines: &[Line], place: f64) -> bool {
    switches(lines, place) <= 1
}

/// How often the drawing went from one side of a place to the other.
pub(super) fn switches(lines: &[Line], place: f64) -> usize {
    let mut sides: Vec<_> =
        lines.iter().flat_map(Line::words).map(|it| (it.order, it.left < place)).collect();
    sides.sort_unstable();
    sides.array_windows().filter(|[a, b]| a.1 != b.1).count()
}

/// For each line, whether all the lines above it were drawn before it and all those below.
pub(super) fn clean_breaks(lines: &[Line]) -> Vec<bool> {
    let orders = |line: &Line| line.words().map(|word| word.order).collect::<Vec<_>>();
    let mut earliest: Vec<_> = lines
        .iter()
        .rev()
        .scan(usize::MAX, |least, line| {
            *least = orders(line).into_iter().fold(*least, usize::min);
            Some(*least)
        })
        .collect();
    earliest.reverse();
    let mut latest = None;
    let is_clean = |(line, earliest): (&Line, usize)| {
        let is_clean = latest < Some(earliest);
        latest = latest.max(orders(line).into_iter().max());
        is_clean
    };
    lines.iter().zip(earliest).map(is_clean).collect()
}

impl Line {
    pub fn new(phrases: Vec<Phrase>) -> Self {
        let words = || phrases.iter().flat_map(|phrase| &phrase.words);
        let by_letter = |value: fn(&Word) -> f64| {
            median(words().flat_map(|it| std::iter::repeat_n(value(it), it.text.len().min(8))))
                .unwrap_or(1.0)
        };
        let (left, right) = extent(words());
        Self {
            baseline: by_letter(|it| it.baseline),
            size: by_letter(|it| it.size),
            left,
            right,
            phrases,
        }
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &Word> + Clone {
        self.phrases.iter().flat_map(|phrase| &phrase.words)
    }

    pub fn text(&self) -> Text {
        text_of(self.words())
    }

    /// When its last word was drawn.
    pub fn order(&self) -> Option<usize> {
        self.words().map(|word| word.order).max()
    }

    pub fn is_bold(&self) -> bool {
        let letters = self
            .words()
            .filter(|it| it.script.is_none() && it.text.contains(char::is_alphanumeric));
        letters.clone().next().is_some() && letters.into_iter().all(|word| word.style.is_bold)
    }

    pub fn is_monospaced(&self) -> bool {
        self.words().all(|word| word.style.is_monospaced)
    }

    /// In ems of the smaller type.
    pub fn distance(&self, other: &Self) -> f64 {
        (self.baseline - other.baseline).abs() / self.size.min(other.size)
    }

    /// It is a date and nothing else.
    pub fn is_day(&self) -> bool {
        matches!(&self.phrases[..], [only] if only.kind == Kind::Date)
    }

    /// It is a rule that was typed, as a row of dashes.
    pub fn is_rule(&self) -> bool {
        let is_dashes = |word: &Word| word.text.chars().all(|c| "-=_+─═—".contains(c));
        self.words().all(is_dashes) && self.words().any(|word| word.text.chars().count() > 3)
    }

    /// Its phrases are too far apart to be one sentence.
    pub fn is_spread(&self) -> bool {
        self.phrases.array_windows().any(|[a, b]| b.left - a.right > self.size * 2.5)
    }

    pub fn crosses(&self, left: f64, right: f64) -> bool {
        self.words().any(|word| word.left < right && word.right > left)
    }

    pub fn shift(&mut self, right: f64) {
        (self.left, self.right) = (self.left + right, self.right + right);
        for phrase in &mut self.phrases {
            (phrase.left, phrase.right) = (phrase.left + right, phrase.right + right);
            phrase
                .words
                .iter_mut()
                .for_each(|it| (it.left, it.right) = (it.left + right, it.right + right));
        }
    }
}

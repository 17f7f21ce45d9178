//! Whether what stands above a table's piece names another table, or only heads another page.

use super::super::lines::Line;
use super::super::values::{Kind, is_among};
use super::sums;

const CONTINUED: [&str; 7] =
    ["continu", "cont.", "cont'd", "(cont", "fortsetzung", "suite", "vervolg"];
const OF_PAGES: &str = "page seite sheet of von from to until vom bis du au";
const MONTHS: &str = "january february march april may june july august september october november december januar \
    februar märz mai juni juli oktober dezember janvier février mars avril juin juillet août septembre octobre \
    novembre décembre";
/// A heading among so many lines above a table may be its own.
const NEAR_LINES: usize = 3;
/// In ems. What is further above a table is the page's.
const WIDEST_GAP: f64 = 6.5;

/// The lines above a piece, on its page.
pub(super) struct Caption(Vec<Entry>);

struct Entry {
    terms: Vec<String>,
    is_heading: bool,
    is_near: bool,
    baseline: f64,
    /// In points, above the piece.
    height: f64,
}

pub(super) fn is_continuation(word: &str) -> bool {
    CONTINUED.iter().any(|it| word.contains(it))
}

pub(super) fn says_continued(line: &Line) -> bool {
    let text = line.text().plain.to_lowercase();
    is_continuation(&text) || sums::is_carried(&text)
}

impl Caption {
    /// `top` is the piece's first line. Above rows that have their own dates, a date tells nothing apart.
    pub fn of(above: &[Line], top: &Line, is_dated: bool) -> Self {
        let (mut below, mut is_near) = (top.baseline, true);
        let entry = |(at, line): (usize, &Line)| {
            let gap = std::mem::replace(&mut below, line.baseline) - line.baseline;
            is_near &= at < NEAR_LINES && gap < top.size * WIDEST_GAP;
            Entry {
                terms: terms(line, is_dated),
                is_heading: at < NEAR_LINES && (line.is_bold() || line.size > top.size * 1.15),
                is_near,
                baseline: line.baseline,
                height: top.baseline - line.baseline,
            }
        };
        Self(above.iter().rev().enumerate().map(entry).collect())
    }

    pub fn differs_from(&self, first: &Self) -> bool {
        let is_known = |term: &String| first.0.iter().any(|it| it.terms.contains(term));
        self.0.iter().filter(|own| !own.terms.iter().all(is_known)).any(|own| {
            own.is_heading && own.is_near || first.0.iter().any(|other| own.replaces(other))
        })
    }
}

impl Entry {
    /// As "Savings account" does "Current account".
    fn replaces(&self, other: &Self) -> bool {
        let is_in_place = (self.baseline - other.baseline).abs() < 3.0
            || (self.height - other.height).abs() < 3.0;
        let is_alike = self.terms.len() == other.terms.len()
            || self.terms.iter().any(|it| it.len() > 3 && other.terms.contains(it));
        let has_other_code = self.code().zip(other.code()).is_some_and(|(a, b)| a != b);
        let is_short = self.terms.len().max(other.terms.len()) <= 8;
        self.is_heading && other.is_heading && is_alike
            || is_in_place && (has_other_code || self.is_near && is_alike && is_short)
    }

    /// Such as an account's number.
    fn code(&self) -> Option<&String> {
        self.terms.iter().rfind(|it| it.matches(char::is_numeric).count() >= 4)
    }
}

/// Its words, without amounts and what only counts pages or days.
fn terms(line: &Line, is_dated: bool) -> Vec<String> {
    let text = line.text().plain.to_lowercase();
    let words = text.split(' ').map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()));
    let is_time = |word: &str| {
        is_among(word, OF_PAGES) || is_dated && (Kind::of(word) == Kind::Date || is_month(word))
    };
    let counts = words.clone().any(is_time);
    let is_passing = |word: &str| {
        word.is_empty()
            || is_time(word)
            || Kind::of(word) == Kind::Number && word.contains(['.', ','])
            || counts && word.len() <= 4 && word.starts_with(char::is_numeric)
    };
    words.filter(|word| !is_passing(word)).map(str::to_owned).collect()
}

fn is_month(word: &str) -> bool {
    word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word))
}

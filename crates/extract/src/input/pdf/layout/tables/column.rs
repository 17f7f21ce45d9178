//! A strip of the page that phrases share.

use std::ops::Range;

use super::super::phrases::Phrase;
use super::super::values::Kind;

/// In points. Edges that are closer line up.
const NEAR: f64 = 1.3;
/// How many different places a column remembers.
const MOST_EDGES: usize = 24;

#[derive(Clone)]
pub(super) struct Column {
    pub left: f64,
    pub right: f64,
    /// The left and right edges of some of its phrases.
    edges: Vec<(f64, f64)>,
    numbers: usize,
    dates: usize,
    words: usize,
}

/// The columns that a phrase overlaps. They are in order, and apart.
pub(super) fn under(columns: &[Column], phrase: &Phrase) -> Range<usize> {
    let start = columns.partition_point(|column| column.right <= phrase.left);
    start..columns.partition_point(|column| column.left < phrase.right).max(start)
}

/// A phrase that spans columns changes none. A header's words say nothing of what a column holds.
pub(super) fn add(columns: &mut Vec<Column>, phrase: &Phrase, is_header: bool) {
    let range = under(columns, phrase);
    if range.is_empty() {
        columns.insert(range.start, Column::new(phrase.left, phrase.right));
    }
    let Some(column) = columns.get_mut(range.start).filter(|_| range.len() <= 1) else { return };
    (column.left, column.right) = (column.left.min(phrase.left), column.right.max(phrase.right));
    let edges = (phrase.left, phrase.right);
    if column.edges.len() < MOST_EDGES && !column.edges.contains(&edges) {
        column.edges.push(edges);
    }
    match phrase.kind {
        _ if is_header => {}
        Kind::Number => column.numbers += 1,
        Kind::Date | Kind::Year => column.dates += 1,
        Kind::Words => column.words += 1,
        Kind::Blank => {}
    }
}

pub(super) fn line_up(a: &Phrase, b: &Phrase) -> bool {
    is_near(a.left, b.left) || is_near(a.right, b.right) || is_near(a.centre(), b.centre())
}

pub(super) fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() < NEAR
}

impl Column {
    pub fn new(left: f64, right: f64) -> Self {
        Self { left, right, edges: Vec::new(), numbers: 0, dates: 0, words: 0 }
    }

    /// What most of its cells hold.
    pub fn kind(&self) -> Kind {
        match self.numbers + self.dates {
            values if values == 0 || values * 3 < self.words * 7 => Kind::Words,
            _ if self.numbers >= self.dates => Kind::Number,
            _ => Kind::Date,
        }
    }

    /// Whether a phrase is a value of its kind.
    pub fn suits(&self, phrase: &Phrase) -> bool {
        match (self.kind(), phrase.kind) {
            (Kind::Number, Kind::Number) | (Kind::Date, Kind::Date) => true,
            (Kind::Date, Kind::Year | Kind::Number) => true,
            (Kind::Number, Kind::Year) => true,
            (Kind::Number, Kind::Date) => self.dates > 0,
            _ => false,
        }
    }

    /// Whether a phrase is out of place among its values, as their header is.
    pub fn rejects(&self, phrase: &Phrase) -> bool {
        self.kind() != Kind::Words && phrase.kind != Kind::Blank && !self.suits(phrase)
    }

    pub fn starts_at(&self, place: f64) -> bool {
        self.edges.iter().any(|(left, _)| is_near(*left, place))
    }

    pub fn ends_at(&self, place: f64) -> bool {
        self.edges.iter().any(|(_, right)| is_near(*right, place))
    }

    pub fn lines_up(&self, phrase: &Phrase) -> bool {
        self.starts_at(phrase.left)
            || self.ends_at(phrase.right)
            || self
                .edges
                .iter()
                .any(|(left, right)| is_near(left.midpoint(*right), phrase.centre()))
    }

    /// None if its phrases are all of one width.
    pub fn is_set_left(&self) -> Option<bool> {
        let (first_left, first_right) = *self.edges.first()?;
        let all =
            |is: &dyn Fn(f64, f64) -> bool| self.edges.iter().all(|&(left, right)| is(left, right));
        let (is_left, is_right) = (
            all(&|left, _| is_near(left, first_left)),
            all(&|_, right| is_near(right, first_right)),
        );
        (!(is_left && is_right)).then_some(is_left)
    }

    pub fn absorb(&mut self, other: Self) {
        (self.left, self.right) = (self.left.min(other.left), self.right.max(other.right));
        self.edges.extend(other.edges.into_iter().take(MOST_EDGES));
        if self.numbers + self.dates == 0 || other.numbers + other.dates > 0 {
            self.words += other.words;
        }
        if self.numbers + self.dates == 0 && other.numbers + other.dates >= self.words {
            self.words = other.words;
        }
        (self.numbers, self.dates) = (self.numbers + other.numbers, self.dates + other.dates);
    }

    pub fn shift(&mut self, right: f64) {
        (self.left, self.right) = (self.left + right, self.right + right);
        self.edges.iter_mut().for_each(|it| *it = (it.0 + right, it.1 + right));
    }
}

//! Holding a line against a table's columns.

use super::super::lines::{Line, MOST_PHRASES};
use super::super::values::Kind;
use super::column::{self, Column};

/// How a line's phrases lie to the columns.
#[derive(Default)]
pub(super) struct Fit {
    pub phrases: usize,
    pub lined_up: usize,
    /// In no column so far.
    pub free: usize,
    pub spanning: usize,
    /// Values under values, and other things over or under them.
    pub suited: usize,
    pub rejected: usize,
    /// It begins where a column other than the first does.
    pub is_indented: bool,
    /// It begins with a date, which is left of any number.
    pub is_dated: bool,
}

impl Fit {
    pub fn of(line: &Line, columns: &[Column]) -> Self {
        let mut fit = Self { phrases: line.phrases.len(), ..Self::default() };
        let names_years = names_years(line);
        for (at, phrase) in line.phrases.iter().enumerate() {
            let range = column::under(columns, phrase);
            let own = columns.get(range.clone()).unwrap_or_default();
            fit.is_indented |= at == 0
                && range.start > 0
                && own.first().is_some_and(|it| it.starts_at(phrase.left));
            fit.is_dated |= at == 0
                && phrase.kind == Kind::Date
                && range.start == 0
                && own.iter().all(|it| it.kind() == Kind::Date);
            match own {
                [] => fit.free += 1,
                [only] => {
                    fit.lined_up += usize::from(only.lines_up(phrase));
                    let is_name =
                        names_years && phrase.kind == Kind::Year && only.kind() == Kind::Number;
                    fit.suited += usize::from(only.suits(phrase) && !is_name);
                    fit.rejected += usize::from(only.rejects(phrase) || is_name);
                }
                _ => fit.spanning += 1,
            }
        }
        fit
    }

    pub fn is_row(&self) -> bool {
        match self.phrases {
            1 => self.suited == 1 && self.lined_up == 1,
            all if all > MOST_PHRASES => false,
            _ if self.is_dated && self.lined_up > 0 && self.spanning + self.rejected == 0 => true,
            all => {
                self.lined_up >= 2
                    && self.spanning * 2 <= self.lined_up
                    && self.lined_up * 2 >= all - self.free.min(1)
                    || self.suited > 0
                        && self.spanning <= self.lined_up.min(1)
                        && self.rejected <= self.suited.max(1)
            }
        }
    }

    /// It could be a further line of a row's cells.
    pub fn is_wrapped(&self) -> bool {
        self.is_indented
            || self.spanning == 0 && (self.rejected == 0 || self.lined_up > self.rejected)
    }
}

/// Its only numbers are years, and they are bold or follow each other.
fn names_years(line: &Line) -> bool {
    let years = line.phrases.iter().filter(|it| it.kind == Kind::Year);
    let years: Vec<u16> = years.filter_map(|it| it.text.plain.get(..4)?.parse().ok()).collect();
    line.phrases.iter().all(|it| it.kind != Kind::Number)
        && (line.is_bold()
            || years.array_windows().any(|[a, b]| (1..=10).contains(&a.abs_diff(*b))))
}

//! Columns, and how those that alignment leaves are tidied: labels go, and halves of one field are joined.

use foldhash::{HashMap, HashSet};

use super::parts::{Sort, sort_of};

/// Two halves of one field are no further apart than this.
const MAX_APART: usize = 6;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Holds {
    #[default]
    Text,
    Link,
    Picture,
    Moment,
}

#[derive(Default)]
pub(super) struct Column {
    /// What the page calls it.
    pub name: Option<String>,
    pub holds: Holds,
    /// What the markup calls its elements, from the innermost out.
    pub hints: Vec<Option<String>>,
    /// Equal for the parts of one line.
    pub parent: usize,
    /// It is text between elements, such as the "by" before an author.
    pub is_loose: bool,
    pub is_heading: bool,
    pub is_linked: bool,
    pub is_time: bool,
    pub is_struck: bool,
    pub is_control: bool,
    /// By row, in order, and without the empty ones.
    pub values: Vec<(usize, String)>,
}

impl Holds {
    pub fn word(self) -> &'static str {
        match self {
            Self::Text => "",
            Self::Link => "link",
            Self::Picture => "image",
            Self::Moment => "timestamp",
        }
    }
}

impl Column {
    /// Several values of one row share its cell.
    pub fn add(&mut self, row: usize, value: &str) {
        match self.values.last_mut() {
            _ if value.is_empty() => {}
            Some((last, cell)) if *last == row => {
                cell.extend([if self.holds == Holds::Text { ", " } else { " " }, value]);
            }
            _ => self.values.push((row, value.to_owned())),
        }
    }

    /// What most of its values look like.
    pub fn sort(&self) -> Sort {
        let mut counts = HashMap::<Sort, usize>::default();
        self.values
            .iter()
            .take(200)
            .for_each(|(_, value)| *counts.entry(sort_of(value)).or_default() += 1);
        counts
            .into_iter()
            .max_by_key(|&(sort, count)| (count, sort))
            .map(|(sort, _)| sort)
            .unwrap_or_default()
    }

    /// Its one value, in the singular or the plural.
    pub fn constant(&self) -> Option<&str> {
        let stem = |value: &'_ str| value.strip_suffix('s').unwrap_or(value).len();
        let (_, first) = self.values.first()?;
        let is_same = |(_, value): &(usize, String)| value[..stem(value)] == first[..stem(first)];
        let longest = self.values.iter().map(|(_, value)| value.as_str()).max_by_key(|it| it.len());
        longest.filter(|_| self.values.len() > 1 && self.values.iter().all(is_same))
    }

    fn has_rows_of(&self, other: &Self) -> bool {
        self.values.iter().map(|(row, _)| row).eq(other.values.iter().map(|(row, _)| row))
    }

    /// "Price: 12" in every row is the column "Price".
    fn take_prefix(&mut self) {
        let prefix = |value: &'_ str| value.split_once(": ").map(|(prefix, _)| prefix.to_owned());
        let Some(first) = self.values.first().and_then(|(_, value)| prefix(value)) else { return };
        let is_shared = self.values.iter().all(|(_, value)| prefix(value).as_ref() == Some(&first));
        if is_shared
            && self.values.len() > 1
            && !self.is_heading
            && !self.is_linked
            && crate::visible::is_name(&first)
        {
            self.values.iter_mut().for_each(|(_, value)| drop(value.drain(..first.len() + 2)));
            self.name = Some(first);
        }
    }
}

pub(super) fn tidy(mut columns: Vec<Column>) -> Vec<Column> {
    columns.retain(|column| !column.values.is_empty());
    columns.iter_mut().filter(|column| column.holds == Holds::Text).for_each(Column::take_prefix);
    let mut columns = join_halves(take_labels(columns));
    // Of a link on the picture and the same on the title, the title's stays.
    let mut order: Vec<_> = (0..columns.len()).collect();
    order.sort_by_key(|&at| !columns[at].is_heading);
    let mut seen = HashSet::default();
    let is_copy = |&at: &usize| {
        let column = &columns[at];
        let is_telling =
            column.holds != Holds::Text || column.name.is_none() && column.sort() >= Sort::Words;
        !seen.insert(super::hash(&column.values)) && is_telling
    };
    let copies: Vec<_> = order.into_iter().filter(is_copy).collect();
    copies.into_iter().for_each(|at| columns[at].values.clear());
    columns.retain(|column| !column.values.is_empty());
    columns
}

/// Words that the template puts in every record name the value beside them, and are no column.
fn take_labels(mut columns: Vec<Column>) -> Vec<Column> {
    for at in 0..columns.len() {
        let column = &columns[at];
        let Some(words) =
            column.constant().filter(|_| column.holds == Holds::Text && column.name.is_none())
        else {
            continue;
        };
        let is_beside = |&other: &usize| {
            columns.get(other).is_some_and(|other| {
                other.holds == Holds::Text
                    && other.parent == column.parent
                    && other.has_rows_of(column)
                    && other.constant().is_none()
            })
        };
        let is_called_label = column.hints.first().is_some_and(|it| it.as_deref() == Some("label"));
        let is_alone_with = |other: &usize| {
            let mut line =
                columns.iter().filter(|it| it.parent == column.parent && it.holds == Holds::Text);
            line.nth(2).is_none() && is_beside(other) && column.parent != columns[0].parent
        };
        let is_label = column.is_loose
            || is_called_label
            || is_alone_with(&(at + 1)) && columns[at + 1].sort() <= Sort::Measure;
        let is_count = |&other: &usize| {
            is_beside(&other)
                && columns[other].sort() == Sort::Number
                && columns[other].name.is_none()
        };
        let before = columns[..at].iter().rposition(|it| it.holds == Holds::Text).filter(is_count);
        let counts_before = before.filter(|other| {
            words.starts_with(char::is_lowercase) && !is_beside(&(at + 1)) || is_alone_with(other)
        });
        let is_invitation = column.is_control || column.is_linked && is_invitation(words);
        let named = counts_before.or(Some(at + 1).filter(|next| is_label && is_beside(next)));
        let is_dropped = named.is_some() || is_label || is_invitation;
        let name = words.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
        let is_own_name = counts_before.is_some() || !name.starts_with(char::is_lowercase);
        if let Some(other) = named
            .map(|at| &mut columns[at])
            .filter(|_| crate::visible::is_name(&name) && !name.is_empty())
        {
            match name.to_lowercase().as_str() {
                "by" | "posted by" | "von" | "par" | "por" => {
                    other.name.get_or_insert("author".into())
                }
                _ if is_own_name || other.hints.iter().all(Option::is_none) && !other.is_time => {
                    other.name.get_or_insert(name)
                }
                _ => &mut String::new(),
            };
        }
        if is_dropped {
            columns[at].values.clear();
        }
    }
    columns.retain(|column| !column.values.is_empty());
    columns
}

fn is_invitation(words: &str) -> bool {
    const VERBS: &str = "read view see learn shop add buy show open edit delete remove more details continue quick compare save share download select choose apply mehr weiterlesen voir lire ver leer";
    let first = words.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    first.is_none_or(|first| VERBS.split(' ').any(|verb| verb.eq_ignore_ascii_case(first)))
}

/// A field that is marked up in one way for some records, and in another for the rest.
fn join_halves(columns: Vec<Column>) -> Vec<Column> {
    let mut joined: Vec<Column> = Vec::new();
    for column in columns {
        let sort = column.sort();
        let is_other_half = |other: &&mut Column| {
            let (own, theirs) =
                (column.hints.iter().flatten().next(), other.hints.iter().flatten().next());
            let has_same_name = own.is_some() && own == theirs;
            let is_alike = column.holds != Holds::Text
                || other.sort() == sort
                    && (sort == Sort::Money
                        || own == theirs
                        || column.parent == other.parent && own.is_none())
                || has_same_name;
            let is_in_row = |(row, _): &(usize, String)| {
                other.values.binary_search_by_key(row, |(row, _)| *row).is_ok()
            };
            (other.holds, other.is_struck, other.is_heading, &other.name)
                == (column.holds, column.is_struck, column.is_heading, &column.name)
                && is_alike
                && !column.values.iter().any(is_in_row)
        };
        match joined.iter_mut().rev().take(MAX_APART).find(is_other_half) {
            Some(other) => {
                other.values.extend(column.values);
                other.values.sort_by_key(|(row, _)| *row);
            }
            None => joined.push(column),
        }
    }
    joined
}

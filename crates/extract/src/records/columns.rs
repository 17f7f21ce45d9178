//! One field of every record, with what is known of the place that it came from.

use foldhash::HashMap;

use super::sorts::{Sort, sort_of};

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
    /// Of its innermost element that has a class.
    pub shape: Option<u32>,
    /// Equal for the parts of one line.
    pub parent: usize,
    /// It is text between elements, such as the "by" before an author.
    pub is_loose: bool,
    pub is_heading: bool,
    pub is_linked: bool,
    pub is_time: bool,
    pub is_struck: bool,
    /// It is in a button, or is the name of an icon or the state of a box.
    pub is_control: bool,
    /// Of several prices, it is the one that every record has.
    pub is_main_price: bool,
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

    /// The innermost name that its markup has.
    pub fn hint(&self) -> Option<&str> {
        self.hints.iter().flatten().next().map(String::as_str)
    }

    pub fn has_row(&self, row: usize) -> bool {
        self.values.binary_search_by_key(&row, |(row, _)| *row).is_ok()
    }

    pub fn has_rows_of(&self, other: &Self) -> bool {
        self.values.iter().map(|(row, _)| row).eq(other.values.iter().map(|(row, _)| row))
    }

    /// "Price: 12" in every row is the column "Price".
    pub fn take_prefix(&mut self) {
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

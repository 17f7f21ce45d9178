//! Joins the overlapping views of a virtualised list into one run of rows.
//!
//! Each view is lined up with the one before it, never with all that came earlier, so rows that
//! have the same text stay apart.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::tree::{Element, Item, split_content};

/// Attributes that number a row within its whole list.
const INDEXES: [&str; 7] = [
    ":line",
    "aria-rowindex",
    "aria-posinset",
    "data-index",
    "data-item-index",
    "data-row-index",
    "row-index",
];
const NAMES: [&str; 5] = ["data-key", "data-id", "data-row-key", "data-item-id", "data-message-id"];

#[derive(Clone, Debug)]
pub struct Row {
    items: Vec<Item>,
    element: u32,
    key: Option<String>,
    content: u64,
    start: f64,
    length: f64,
    /// How many rows the list says that it has.
    total: Option<usize>,
    is_line: bool,
}

#[derive(Default)]
pub struct Joined {
    rows: Vec<Row>,
    /// Where the previous view begins in `rows`.
    view_start: usize,
    offset: f64,
    /// The element and content of each row that travels with the view.
    pinned: Vec<(u32, u64)>,
}

/// The rows among a list's children. `keys` names further attributes that identify one.
pub fn rows_of(mut items: &[Item], sideways: bool, keys: &[&str]) -> Vec<Row> {
    let mut rows = Vec::new();
    while let Some((item, rest)) = items.split_first() {
        let Item::Open(element) = item else {
            items = rest;
            continue;
        };
        let (content, after) = split_content(rest);
        let own = items.get(..items.len() - after.len()).unwrap_or_default();
        rows.extend(Row::new(element, content, own, sideways, keys));
        items = after;
    }
    rows
}

impl Row {
    fn new(
        element: &Element,
        content: &[Item],
        own: &[Item],
        sideways: bool,
        keys: &[&str],
    ) -> Option<Self> {
        let mut hasher = DefaultHasher::new();
        // An empty line of code is still a line.
        let is_line = element.attr(":line").is_some();
        let mut is_blank = !is_line;
        for item in content {
            let words = match item {
                Item::Text(text) => text.trim(),
                Item::Open(image) if image.tag == "img" => {
                    image.attr("alt").filter(|alt| !alt.is_empty()).unwrap_or("img")
                }
                _ => "",
            };
            if !words.is_empty() {
                words.hash(&mut hasher);
                is_blank = false;
            }
        }
        // The key may sit on the row or on a wrapper just inside it.
        let outer = || {
            own.iter()
                .filter_map(
                    |item| if let Item::Open(element) = item { Some(element) } else { None },
                )
                .take(4)
        };
        let attr = |name: &str| outer().find_map(|element| element.attr(name));
        let rect = element.rect().unwrap_or_default();
        let (start, length) = if sideways { (rect.x, rect.width) } else { (rect.y, rect.height) };
        (!is_blank).then(|| Self {
            items: own.to_vec(),
            element: element.id,
            key: keys
                .iter()
                .chain(&INDEXES)
                .chain(&NAMES)
                .find_map(|name| attr(name).filter(|key| !key.is_empty()))
                .map(str::to_owned),
            content: hasher.finish(),
            start: start.into(),
            length: length.into(),
            total: attr("aria-setsize").and_then(|size| size.parse().ok()),
            is_line,
        })
    }

    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.start.total_cmp(&other.start)
    }

    pub fn is_placed(&self) -> bool {
        self.length > 0.0
    }

    pub fn has_same_content(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

impl Joined {
    /// Adds the rows seen at `offset`. If rows may lie between them and the last view, returns
    /// false, and adds them only if `despite_gap`.
    pub fn add(&mut self, mut view: Vec<Row>, offset: f64, despite_gap: bool) -> bool {
        let previous = self.rows.get(self.view_start..).unwrap_or_default();
        self.pinned.extend(find_pinned(&view, previous, offset - self.offset));
        view.retain(|row| !self.pinned.contains(&(row.element, row.content)));
        let Some(first) = view.first() else { return true };
        let shift = best_shift(previous, &view);
        let joins = shift.is_some() || previous.last().is_none_or(|last| follows(last, first));
        if !joins && !despite_gap {
            return false;
        }
        // A view may begin before the previous one did; those rows are already held.
        let shift = shift.unwrap_or(previous.len() as isize);
        self.view_start += shift.max(0).unsigned_abs();
        let view = view.split_off(shift.min(0).unsigned_abs());
        let replaced = self.view_start..(self.view_start + view.len()).min(self.rows.len());
        self.rows.splice(replaced, view);
        self.offset = offset;
        joins
    }

    /// How many rows there are, and how many the list says that it has.
    pub fn count(&self) -> (usize, Option<usize>) {
        (self.rows.len(), self.rows.iter().filter_map(|row| row.total).max())
    }

    pub fn into_items(self) -> Vec<Item> {
        self.rows.into_iter().flat_map(|row| row.items).collect()
    }
}

/// A sticky heading travels with the view, and is kept only where it first stood.
fn find_pinned(view: &[Row], previous: &[Row], scrolled: f64) -> Option<(u32, u64)> {
    let mut travellers = view.iter().filter(|row| {
        previous.iter().any(|old| {
            old.element == row.element
                && old.content == row.content
                && (row.start - old.start - scrolled).abs() < 2.0
        })
    });
    let row = travellers.next().filter(|_| scrolled > 2.0 && travellers.next().is_none())?;
    // A recycled row may have been given the same text again, but then that text is not rare.
    let is_alone = |rows: &[Row]| {
        rows.len() > 4 && rows.iter().filter(|other| other.content == row.content).count() == 1
    };
    let is_recycled = view.iter().any(|new| {
        previous.iter().any(|old| old.element == new.element && old.content != new.content)
    });
    (is_alone(view)
        && is_alone(previous)
        && (!is_recycled || row.key.is_none() && view.iter().any(|other| other.key.is_some())))
    .then_some((row.element, row.content))
}

fn follows(last: &Row, next: &Row) -> bool {
    let index = |row: &Row| row.key.as_ref()?.parse::<i64>().ok();
    let space = next.start - (last.start + last.length);
    index(last).zip(index(next)).is_some_and(|(a, b)| a.checked_add(1) == Some(b))
        || (-2.0..last.length.min(next.length).max(24.0) - 2.0).contains(&space)
}

/// The index in `previous` at which `view` begins, if they overlap.
fn best_shift(previous: &[Row], view: &[Row]) -> Option<isize> {
    let adjoins =
        previous.last().zip(view.first()).is_some_and(|(last, first)| follows(last, first));
    let shifts = 1 - view.len() as isize..previous.len() as isize;
    let scored = shifts.filter_map(|shift| {
        let (old, new) = (
            previous.get(shift.max(0).unsigned_abs()..)?,
            view.get(shift.min(0).unsigned_abs()..)?,
        );
        let pairs = || old.iter().zip(new);
        let count = pairs().count();
        let alike = pairs().filter(|(a, b)| a.content == b.content).count();
        let keyed = pairs().all(|(a, b)| a.key.is_some() && a.key == b.key);
        let miskeyed = pairs().any(|(a, b)| a.key.is_some() && b.key.is_some() && a.key != b.key);
        let drift = pairs().map(|(a, b)| (a.start - b.start).abs()).fold(f64::INFINITY, f64::min);
        let placed = drift < 2.0;
        // A few rows may have changed in between, as a "2 minutes ago" does.
        // Lines of code are much alike anyway, and do not change.
        let is_code = new.first().is_some_and(|row| row.is_line);
        let mostly_alike =
            count > 0 && if is_code { alike == count } else { alike * 5 >= count * 4 };
        let varied =
            pairs().any(|(a, _)| old.first().is_some_and(|first| first.content != a.content));
        let rank = match () {
            () if placed && (keyed || mostly_alike && (!miskeyed || varied)) => 4,
            () if keyed && mostly_alike && (varied || shift != 0) => 3,
            () if placed && mostly_alike => 2,
            () if mostly_alike && !adjoins && (!miskeyed || varied) => 1,
            () if placed
                && !miskeyed
                && !is_code
                && pairs().all(|(a, b)| a.element == b.element) =>
            {
                0
            }
            () => return None,
        };
        // Where rows have moved, a longer run of varied text is better proof than being nearer.
        let proof = if rank == 1 && varied { count.min(3) } else { 0 };
        Some(((rank, proof, -(drift as i64)), shift))
    });
    scored.max().map(|(_, shift)| shift)
}

#[cfg(test)]
mod tests;

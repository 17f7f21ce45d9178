//! What a page has to say, in whichever form a reading may fairly say it.

use std::ops::Range;

use tabreel_page::stands_alone;

use crate::markdown::Rendered;

/// A field's value begins within this many bytes of its label, which leaves room for a line of help.
const NEAR: usize = 160;
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

pub enum Expected {
    /// Each is a row of a table, with these cells in this order.
    Rows(Vec<Vec<String>>),
    /// Each is an entry of a list. Its first text names it, and the others stand on its line or before the next entry.
    Entries(Vec<Vec<String>>),
    /// Each is an author, a day such as 2025-03-01, and the text that follows those.
    Comments(Vec<Vec<String>>),
    /// Each is a label and what the field holds.
    Fields(Vec<(&'static str, Held)>),
    /// One fenced block has these lines with their indentation, and no others.
    Code(String),
    /// These lines, in this order, each on a line of its own.
    Lines(String),
    /// A fenced block has each of these lines, which begin with + or -.
    Diff(Vec<String>),
    /// Each is a heading's whole text.
    Headings(Vec<String>),
}

pub enum Held {
    Text(String),
    Tick(bool),
    /// An option, and another that must not seem to be chosen.
    Choice(String, &'static str),
}

/// One thing that was looked for.
pub struct Finding {
    pub what: String,
    pub is_found: bool,
}

impl Expected {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Rows(_) => "table rows",
            Self::Entries(_) => "list entries",
            Self::Comments(_) => "comments with author and date",
            Self::Fields(_) => "field values",
            Self::Code(_) => "lines of code",
            Self::Lines(_) => "lines of text",
            Self::Diff(_) => "changed lines",
            Self::Headings(_) => "headings",
        }
    }

    pub fn look_in(&self, page: &Rendered) -> Vec<Finding> {
        let text = &page.text;
        match self {
            Self::Rows(rows) => each(rows, |row| page.rows.iter().any(|read| has_cells(read, row))),
            Self::Entries(entries) => each(entries, |entry| has_entry(text, entry, entries)),
            Self::Comments(comments) => {
                let mut rest = text.as_str();
                each(comments, |comment| {
                    let Some(place) = places(rest, &comment[2]).next() else { return false };
                    let before = &rest[..place.start];
                    rest = &rest[place.end..];
                    has(before, &comment[0])
                        && days(&comment[1]).iter().any(|day| before.contains(day))
                })
            }
            Self::Fields(fields) => {
                let look = |(label, held): &(&str, Held)| Finding {
                    what: format!("the field {label:?}"),
                    is_found: places(text, label).any(|place| holds(text, place, held)),
                };
                fields.iter().map(look).collect()
            }
            Self::Code(code) => {
                let count =
                    |findings: &Vec<Finding>| findings.iter().filter(|it| it.is_found).count();
                let in_fence = |fence: &str| {
                    let mut findings =
                        in_order(code, fence, |read, line| read.trim_end() == line.trim_end());
                    let extra = filled(fence).count().saturating_sub(filled(code).count());
                    let what = format!("a block without {extra} lines too many");
                    findings.extend((extra > 0).then_some(Finding { what, is_found: false }));
                    findings
                };
                let fences = page.fences.iter().map(String::as_str).chain([""]);
                fences.map(in_fence).max_by_key(count).unwrap()
            }
            Self::Lines(lines) => {
                // The first line may follow a label, and in a table the last has the cell's end.
                let first = filled(lines).next().unwrap().trim();
                in_order(lines, text, |read, line| {
                    let (read, line) = (read.trim_end_matches(" | ").trim(), line.trim());
                    read == line || line == first && read.ends_with(line)
                })
            }
            Self::Diff(changes) => each(changes, |change| {
                let spaced = format!("{} {}", &change[..1], &change[1..]);
                let mut lines = page.fences.iter().flat_map(|fence| fence.lines());
                lines.any(|line| line.trim_end() == change || line.trim_end() == spaced)
            }),
            Self::Headings(headings) => each(headings, |heading| page.headings.contains(heading)),
        }
    }
}

fn each<T: std::fmt::Debug>(items: &[T], mut is_found: impl FnMut(&T) -> bool) -> Vec<Finding> {
    items
        .iter()
        .map(|item| Finding { what: format!("{item:?}"), is_found: is_found(item) })
        .collect()
}

fn filled(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().filter(|line| !line.trim().is_empty())
}

fn in_order(wanted: &str, read: &str, is_same: impl Fn(&str, &str) -> bool) -> Vec<Finding> {
    let mut rest = filled(read);
    each(&filled(wanted).collect::<Vec<_>>(), |line| {
        let mut ahead = rest.clone();
        let is_found = ahead.any(|read| is_same(read, line));
        if is_found {
            rest = ahead;
        }
        is_found
    })
}

/// Where `phrase` stands as whole words.
fn places<'a>(text: &'a str, phrase: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let all = text.match_indices(phrase).map(|(at, _)| at..at + phrase.len());
    all.filter(|place| stands_alone(text, place.clone()))
}

fn has(text: &str, phrase: &str) -> bool {
    places(text, phrase).next().is_some()
}

fn has_cells(read: &[String], wanted: &[String]) -> bool {
    let says = |cell: &str, value: &str| match value {
        "True" => ["True", "Yes", "[x]"].iter().any(|word| has(cell, word)),
        "False" => ["False", "No", "[ ]"].iter().any(|word| has(cell, word)),
        _ => has(cell, value),
    };
    let mut cells = read.iter();
    wanted.iter().all(|value| cells.any(|cell| says(cell, value)))
}

fn has_entry(text: &str, entry: &[String], all: &[Vec<String>]) -> bool {
    places(text, &entry[0]).any(|name| {
        let start = text[..name.start].rfind('\n').unwrap_or(0);
        let after = &text[name.end..];
        let next = all.iter().filter_map(|other| places(after, &other[0]).next());
        let end = next.map(|next| after[..next.start].rfind('\n').unwrap_or(next.start)).min();
        let own = &text[start..name.end + end.unwrap_or(after.len())];
        entry.iter().all(|piece| has(own, piece))
    })
}

fn holds(text: &str, label: Range<usize>, held: &Held) -> bool {
    let after = &text[label.end..];
    let is_near = |value: &str| places(after, value).next().is_some_and(|at| at.start < NEAR);
    match held {
        Held::Text(value) => is_near(value),
        Held::Choice(chosen, other) => {
            is_near(chosen) && !is_near(other) || is_near(&format!("[x] {chosen}"))
        }
        Held::Tick(is_ticked) => {
            // The box is on the label's line, or else the next one after it.
            let line = &text[text[..label.start].rfind('\n').map_or(0, |at| at + 1)..];
            let boxes = ["[ ]", "[x]"].map(|tick| line.find(tick).unwrap_or(usize::MAX));
            let [other, wanted] = if *is_ticked { boxes } else { [boxes[1], boxes[0]] };
            wanted < other && wanted < NEAR + label.len()
        }
    }
}

/// The ways to write a day such as 2025-03-01.
fn days(day: &str) -> [String; 5] {
    let [year, month, date] = [0..4, 5..7, 8..10].map(|part| day[part].parse::<usize>().unwrap());
    let (month, short) = (MONTHS[month - 1], &MONTHS[month - 1][..3]);
    [
        day.to_owned(),
        format!("{month} {date}, {year}"),
        format!("{short} {date}, {year}"),
        format!("{date} {month} {year}"),
        format!("{date} {short} {year}"),
    ]
}

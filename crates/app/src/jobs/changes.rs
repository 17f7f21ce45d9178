//! What has changed between two sights, line by line or row by row, and the diff that shows it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use similar::{Algorithm, ChangeTag, DiffOp, TextDiff, capture_diff_slices_deadline};
use tabreel_page::excerpt;

use super::noise::{is_noise, masked, without_tokens};
use crate::{Warning, WarningKind};

/// After this long a diff is finished roughly: it is still right, but no longer the shortest.
const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_DIFF: usize = 20_000;
/// How many words stay on either side of a change in a long line.
const CONTEXT: usize = 12;
/// How far ahead a line's later form is looked for.
const REACH: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub all: &'a [String],
    pub at: Timestamp,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Line,
    /// Its place in the list does not count.
    Row,
}

/// By the numbers of the lines in the old sight and the new.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    Added(usize),
    Removed(usize),
    Edited(usize, usize),
}

pub(super) struct Changes {
    unit: Unit,
    /// Each as a line of the diff.
    lines: Vec<String>,
    /// How many were left out, since they differ at every read.
    unsteady: usize,
}

impl Unit {
    pub fn count(self, count: usize) -> String {
        format!(
            "{count} {}{}",
            if self == Self::Row { "row" } else { "line" },
            if count == 1 { "" } else { "s" }
        )
    }
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn diff(&self) -> String {
        excerpt(&self.lines.join("\n"), LONGEST_DIFF)
    }

    pub fn summary(&self) -> String {
        let counts = [('~', "changed"), ('+', "added"), ('-', "removed")].into_iter().filter_map(
            |(sign, word)| {
                let count = self.lines.iter().filter(|line| line.starts_with(sign)).count();
                (count > 0).then(|| format!("{} {word}", self.unit.count(count)))
            },
        );
        counts.collect::<Vec<_>>().join(", ") + "."
    }

    pub fn unsteady(&self) -> Option<Warning> {
        let message = format!(
            "Differences that came with every read, and were passed over: {}.",
            self.unsteady
        );
        (self.unsteady > 0).then(|| Warning::note(WarningKind::Unsteady, message))
    }
}

/// `again` is a sight from just after `new`. What differs between those two is an advertisement, a counter or the like.
pub(super) fn compare(
    old: Lines<'_>,
    new: Lines<'_>,
    again: Option<Lines<'_>>,
    unit: Unit,
) -> Changes {
    let all = changes(old, new, unit);
    let later = again.map(|again| changes(new, again, unit)).unwrap_or_default();
    // By line of `new`: what it became.
    let became: HashMap<usize, Option<&str>> = later
        .iter()
        .filter_map(|change| match *change {
            Change::Removed(at) => Some((at, None)),
            Change::Edited(at, next) => Some((at, again.map(|again| again.all[next].as_str()))),
            Change::Added(_) => None,
        })
        .collect();
    let came_back: Vec<_> = later
        .iter()
        .filter_map(|change| match *change {
            Change::Added(at) | Change::Edited(_, at) => again.map(|again| masked(&again.all[at])),
            Change::Removed(_) => None,
        })
        .collect();
    let is_unsteady = |at: usize, change: &Change| match *change {
        Change::Added(line) => became.get(&line).is_some_and(|next| next.is_none()),
        Change::Edited(was, is) => became.get(&is).is_some_and(|next| {
            next.is_none_or(|next| !has_steady_edit(&old.all[was], &new.all[is], next))
        }),
        Change::Removed(was) => {
            let is_replaced =
                |other: &Change| matches!(other, Change::Added(line) if became.contains_key(line));
            let run = all.iter().skip(at).skip_while(|it| matches!(it, Change::Removed(_))).take(1);
            came_back.contains(&masked(&old.all[was]))
                || unit == Unit::Line && run.into_iter().any(is_replaced)
        }
    };
    // A page that is mostly restless is a live figure, which is what is being watched.
    let is_live = became.len() * 2 > new.all.len();
    let steady = all.iter().enumerate().filter(|(at, change)| is_live || !is_unsteady(*at, change));
    let lines: Vec<_> = steady.map(|(_, change)| show(*change, old, new)).collect();
    Changes { unit, unsteady: all.len() - lines.len(), lines }
}

fn changes(old: Lines<'_>, new: Lines<'_>, unit: Unit) -> Vec<Change> {
    let [was, is] =
        [old, new].map(|lines| lines.all.iter().map(|line| masked(line)).collect::<Vec<_>>());
    let is_edit =
        |&(from, to): &(usize, usize)| !is_noise((&old.all[from], old.at), (&new.all[to], new.at));
    let (mut pairs, mut gaps) = (Vec::new(), Vec::new());
    if unit == Unit::Row {
        let mut places = HashMap::<&str, Vec<usize>>::new();
        was.iter().enumerate().rev().for_each(|(at, row)| places.entry(row).or_default().push(at));
        let mut added = Vec::new();
        for (to, row) in is.iter().enumerate() {
            match places.get_mut(row.as_str()).and_then(Vec::pop) {
                Some(from) => pairs.push((from, to)),
                None => added.push(to),
            }
        }
        let mut removed: Vec<_> = places.into_values().flatten().collect();
        removed.sort_unstable();
        gaps.push((removed, added));
    } else {
        for op in capture_diff_slices_deadline(
            Algorithm::Patience,
            &was,
            &is,
            Some(Instant::now() + PATIENCE),
        ) {
            match op {
                DiffOp::Equal { .. } => pairs.extend(op.old_range().zip(op.new_range())),
                _ => gaps.push((op.old_range().collect(), op.new_range().collect())),
            }
        }
    }
    let mut found: Vec<_> =
        pairs.into_iter().filter(is_edit).map(|(from, to)| Change::Edited(from, to)).collect();
    for (removed, added) in gaps {
        let (mut added, is_swap) = (
            added.into_iter().collect::<std::collections::VecDeque<_>>(),
            unit == Unit::Line && removed.len() == 1,
        );
        let is_swap = is_swap && added.len() == 1;
        for from in removed {
            let alike =
                added.iter().take(REACH).map(|&to| likeness(&was[from], &is[to])).enumerate();
            let best = alike
                .filter(|(_, likeness)| *likeness >= 0.5 || is_swap)
                .min_by(|a, b| b.1.total_cmp(&a.1));
            match best.and_then(|(at, _)| added.remove(at)) {
                Some(to) => found.extend(is_edit(&(from, to)).then_some(Change::Edited(from, to))),
                None => found.push(Change::Removed(from)),
            }
        }
        found.extend(added.into_iter().map(Change::Added));
    }
    found
}

/// Of two rows, by their cells, since all rows have the same words for their columns. Of two lines, by their words.
fn likeness(one: &str, other: &str) -> f32 {
    let parts = |line| {
        str::split(line, if one.contains(" | ") { " | " } else { " " })
            .take(200)
            .collect::<Vec<_>>()
    };
    let (one, other) = (parts(one), parts(other));
    let shared = one.iter().filter(|part| other.contains(part)).count();
    shared as f32 / one.len().max(other.len()) as f32
}

/// Whether a line that keeps changing in a word or two also has an edit that stays.
fn has_steady_edit(old: &str, new: &str, next: &str) -> bool {
    let [old, new, next] = [old, new, next].map(masked);
    let [old, new, next] =
        [&old, &new, &next].map(|line| line.split_whitespace().collect::<Vec<_>>());
    let restless = new.iter().filter(|word| !next.contains(word)).count();
    restless <= 2
        && restless * 3 <= new.len()
        && new.iter().any(|word| next.contains(word) && !old.contains(word))
}

fn show(change: Change, old: Lines<'_>, new: Lines<'_>) -> String {
    let (was, is) = match change {
        Change::Added(at) => return format!("+ {}", new.all[at]),
        Change::Removed(at) => return format!("- {}", old.all[at]),
        Change::Edited(was, is) => (without_tokens(&old.all[was]), without_tokens(&new.all[is])),
    };
    let words = TextDiff::configure().timeout(PATIENCE / 10).diff_words(&*was, &*is);
    let (mut text, mut same, mut gone, mut come) =
        (String::new(), Vec::new(), String::new(), String::new());
    let flush = |text: &mut String, gone: &mut String, come: &mut String| {
        for (open, words, close) in
            [("[-", std::mem::take(gone), "-]"), ("{+", std::mem::take(come), "+}")]
        {
            let lead = &words[..words.len() - words.trim_start().len()];
            let (lead, tail) = if text.ends_with([' ', ']']) {
                ("", &words[words.trim_end().len()..])
            } else {
                (lead, "")
            };
            text.extend(
                Some(words.trim())
                    .filter(|it| !it.is_empty())
                    .map(|it| format!("{lead}{open}{it}{close}{tail}")),
            );
        }
    };
    for word in words.iter_all_changes() {
        if word.tag() == ChangeTag::Equal {
            same.push(word.value());
            continue;
        }
        // A mere space between two changes is a part of them.
        if matches!(same[..], [" "]) && !(gone.is_empty() && come.is_empty()) {
            [&mut gone, &mut come].into_iter().for_each(|words| words.push(' '));
        } else if !same.is_empty() {
            flush(&mut text, &mut gone, &mut come);
            text += &shortened(&same);
        }
        same.clear();
        if word.tag() == ChangeTag::Delete { &mut gone } else { &mut come }.push_str(word.value());
    }
    flush(&mut text, &mut gone, &mut come);
    format!("~ {text}{}", shortened(&same))
}

/// `words` has the spaces between them too.
fn shortened(words: &[&str]) -> String {
    match words.len().checked_sub(CONTEXT * 4).filter(|more| *more > CONTEXT) {
        Some(more) => {
            format!("{} … {}", words[..CONTEXT * 2].concat(), words[CONTEXT * 2 + more..].concat())
        }
        None => words.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first sight is at 14:30 on 5 March 2030, and the others are `later` seconds after it.
    fn diff(sights: &[&str], later: i64, unit: Unit) -> String {
        let start: Timestamp = "2030-03-05T14:30:00Z".parse().unwrap();
        let all: Vec<Vec<_>> =
            sights.iter().map(|text| text.lines().map(str::to_owned).collect()).collect();
        let at = |number| {
            Timestamp::from_second(start.as_second() + if number == 0 { 0 } else { later }).unwrap()
        };
        let lines = |number: usize| all.get(number).map(|all| Lines { all, at: at(number) });
        compare(lines(0).unwrap(), lines(1).unwrap(), lines(2), unit).diff()
    }

    #[test]
    fn the_passing_of_time_and_fresh_tokens_are_no_change() {
        for (old, new, later) in [
            ("It is 14:30 in London", "It is 15:30 in London", 3600),
            ("9:30:05 AM", "9:30:09 AM", 3),
            ("Updated 2030-03-05T14:30:01.250Z", "Updated 2030-03-06T02:30:02.010Z", 43_200),
            ("Tuesday, 5th March 2030", "Wednesday, 6th March 2030", 86_400),
            ("Ends in 02:10:00", "Ends in 01:10:00", 3600),
            ("Page generated in 0.021 s at 11:02", "Page generated in 0.4 s at 16:40", 60),
            ("Posted 3 minutes ago", "Posted an hour ago", 3600),
            (
                "[Pay](https://a.example/pay?id=7&csrf=x1)",
                "[Pay](https://a.example/pay?id=7&csrf=y2)",
                5,
            ),
            (
                "![](https://a.example/i.png?k=9f8a7b6c5d4e3f2a1b)",
                "![](https://a.example/i.png?k=0a1b2c3d4e5f6a7b8c)",
                5,
            ),
        ] {
            assert_eq!(diff(&[old, new], later, Unit::Line), "", "{old}");
        }
    }

    #[test]
    fn a_time_a_date_or_an_address_that_is_content_is_a_change() {
        for (old, new, later, shown) in [
            ("We meet at 14:30", "We meet at 15:00", 5, "~ We meet at [-14:30-]{+15:00+}"),
            ("Due 9 March 2030", "Due 10 March 2030", 86_400, "~ Due [-9-]{+10+} March 2030"),
            ("Ships in 3 days", "Ships in 5 days", 60, "~ Ships in [-3-]{+5+} days"),
            (
                "At 14:30 it costs 12",
                "At 14:31 it costs 13",
                60,
                "~ At [-14:30-]{+14:31+} it costs [-12-]{+13+}",
            ),
            (
                "On 5 March 2030: 17 left",
                "On 6 March 2030: 18 left",
                86_400,
                "~ On [-5-]{+6+} March 2030: [-17-]{+18+} left",
            ),
            ("Served from 07:00", "Served from 09:30", 5, "~ Served from [-07:00-]{+09:30+}"),
            ("Leaves at 7:15 AM", "Leaves at 7:15 PM", 5, "~ Leaves at 7:15 [-AM-]{+PM+}"),
            ("Leaves at 07:15", "Leaves at 19:15", 5, "~ Leaves at [-07:15-]{+19:15+}"),
            ("Best lap 1:23:10", "Best lap 1:22:05", 5, "~ Best lap [-1:23:10-]{+1:22:05+}"),
            ("Open", "Closed for repairs", 5, "~ [-Open-]{+Closed for repairs+}"),
            ("a b", "a b c", 5, "~ a b {+c+}"),
        ] {
            assert_eq!(diff(&[old, new], later, Unit::Line), shown);
        }
        let linked = [
            "[Get](https://a.example/get?design=v1.pdf)",
            "[Get](https://a.example/get?design=v2.pdf)",
        ];
        assert!(diff(&linked, 5, Unit::Line).contains("v2.pdf"));
    }

    #[test]
    fn what_differs_at_every_read_is_passed_over_and_an_edit_beside_it_is_not() {
        let page = |advert: &str, price: u32, visits: u32| {
            format!(
                "# Oars\nAsh oars, by the pair\n{advert}\nIn stock\nThey cost {price} and were seen {visits} times\nThe end"
            )
        };
        let sights =
            [page("Buy boots now", 40, 7), page("Fly south", 40, 8), page("Try our hats", 40, 9)];
        assert_eq!(diff(&sights.each_ref().map(String::as_str), 5, Unit::Line), "");
        let sights =
            [page("Buy boots now", 40, 7), page("Fly south", 35, 8), page("Buy boots now", 35, 9)];
        assert_eq!(
            diff(&sights.each_ref().map(String::as_str), 5, Unit::Line),
            "~ They cost [-40-]{+35+} and were seen [-7-]{+8+} times"
        );
        assert_eq!(diff(&["101.5", "101.7", "101.9"], 5, Unit::Line), "~ [-101.5-]{+101.7+}");
    }

    #[test]
    fn rows_may_change_places() {
        let old = "Boat: Tern | Port: Hull\nBoat: Skua | Port: Brest\nBoat: Auk | Port: Oban";
        let new = "Boat: Gull | Port: Cork\nBoat: Skua | Port: Bergen\nBoat: Tern | Port: Hull";
        assert_eq!(
            diff(&[old, new], 5, Unit::Row),
            "~ Boat: Skua | Port: [-Brest-]{+Bergen+}\n- Boat: Auk | Port: Oban\n+ Boat: Gull | Port: Cork"
        );
    }
}

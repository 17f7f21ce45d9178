//! Lining up the parts of many records, from the top down, so that each field becomes one column.

use foldhash::HashSet;

use super::columns::{Column, Holds};
use super::outline::likeness;
use super::parts::{Markup, Part, Role};
use super::sorts::Sort;

/// An element with more parts than this is a text, and no more places than this are kept for one's parts.
const MAX_SLOTS: usize = 48;
/// An element that falls into more columns than this, most of them empty, is a text too.
const MAX_SPARSE_COLUMNS: usize = 6;

/// The parts that have the same place in their records, each with the number of its row.
type Slot<'a> = Vec<(usize, &'a Part)>;

/// What is known of a column from the elements around it.
#[derive(Clone, Default)]
struct Setting<'a> {
    label: Option<&'a str>,
    /// The innermost comes last.
    markups: Vec<&'a Markup>,
    /// Which element it is in, and whether that has other parts.
    parent: usize,
    has_siblings: bool,
}

pub(super) fn columns<'a>(records: impl Iterator<Item = &'a Part>) -> Vec<Column> {
    let mut columns = Vec::new();
    split(&records.enumerate().collect(), &Setting::default(), &mut columns);
    columns
}

fn split<'a>(slot: &Slot<'a>, setting: &Setting<'a>, columns: &mut Vec<Column>) {
    let slots = join_runs(align(slot));
    let has_siblings = slots.iter().filter(|it| it[0].1.sort != Sort::Nothing).count() > 1;
    // The record itself is 0.
    let parent = slot.first().filter(|_| !setting.markups.is_empty());
    let parent = parent.map_or(0, |(_, part)| std::ptr::from_ref(*part).addr());
    for inner in &slots {
        let first = inner[0].1;
        let mut within = Setting { parent, has_siblings, ..setting.clone() };
        within.label = inner.iter().find_map(|(_, part)| part.label.as_deref()).or(setting.label);
        within.markups.extend(first.markup.as_deref());
        // A wrapper stands where its only part does.
        if !has_siblings {
            within.parent = setting.parent;
        }
        let start = columns.len();
        if first.role != Role::Element {
            columns.push(column(
                &within,
                first.role,
                inner.iter().map(|(row, it)| (*row, &*it.value)),
            ));
            continue;
        } else if !is_text(inner) {
            split(inner, &within, columns);
            let filled: usize = columns[start..].iter().map(|column| column.values.len()).sum();
            let count = columns.len() - start;
            let is_whole_record = setting.markups.len() < 2 && !has_siblings;
            if count <= MAX_SPARSE_COLUMNS || filled * 4 >= count * inner.len() || is_whole_record {
                continue;
            }
            columns.truncate(start);
        }
        let texts: Vec<_> = inner.iter().map(|(row, part)| (*row, part.text())).collect();
        within.has_siblings = false;
        columns.push(column(
            &within,
            Role::Text,
            texts.iter().map(|(row, text)| (*row, text.as_str())),
        ));
        for role in [Role::Link, Role::Picture] {
            let parts = inner.iter().flat_map(|(row, part)| part.all().map(|it| (*row, it)));
            let addresses = parts.filter(|(_, part)| part.role == role);
            columns.push(column(&within, role, addresses.map(|(row, part)| (row, &*part.value))));
        }
    }
}

fn column<'a>(
    setting: &Setting<'_>,
    role: Role,
    values: impl Iterator<Item = (usize, &'a str)>,
) -> Column {
    let has = |test: fn(&Markup) -> bool| setting.markups.iter().any(|markup| test(markup));
    let mut column = Column {
        name: setting.label.map(str::to_owned),
        holds: match role {
            Role::Link => Holds::Link,
            Role::Picture => Holds::Picture,
            Role::Moment => Holds::Moment,
            Role::Text | Role::Element => Holds::Text,
        },
        hints: setting.markups.iter().rev().take(4).map(|markup| markup.name.clone()).collect(),
        shape: setting.markups.iter().rfind(|it| !it.classes.is_empty()).map(|it| it.shape),
        parent: setting.parent,
        is_loose: role == Role::Text && setting.has_siblings,
        is_heading: has(|it| tabreel_page::tags::HEADINGS.contains(&it.tag.as_str())),
        is_linked: has(|it| it.tag == "a"),
        is_time: has(|it| it.tag.ends_with("time")),
        is_struck: has(|it| it.is_struck),
        is_control: has(|it| it.is_control),
        ..Column::default()
    };
    values.for_each(|(row, value)| column.add(row, value));
    column
}

/// Whether an element's parts are the words and paragraphs of a text, and not fields.
fn is_text(slot: &Slot<'_>) -> bool {
    let parts = || slot.iter().flat_map(|(_, part)| &part.children);
    let markups = || parts().filter_map(|part| part.markup.as_deref());
    let counts = || slot.iter().map(|(_, part)| part.children.len());
    if counts().any(|count| count > MAX_SLOTS) {
        return true;
    }
    let has_sentences = parts().any(|part| part.sort == Sort::Sentences);
    if markups().next().is_none() {
        // Short lines, such as those of an address, are fields.
        return has_sentences && counts().any(|count| count > 2)
            || slot.iter().any(|(_, it)| {
                it.children.iter().filter(|it| it.sort == Sort::Sentences).count() > 1
            });
    } else if !has_sentences && parts().any(|part| part.label.as_deref() == Some("")) {
        return false;
    }
    let is_plain = |markup: &Markup| markup.classes.is_empty() && !markup.is_struck;
    if markups().any(|markup| markup.is_block) {
        let is_flow = |it: &Markup| {
            is_plain(it)
                && !matches!(
                    it.tag.as_str(),
                    "div" | "td" | "dd" | "span" | "h1" | "h2" | "h3" | "h4"
                )
        };
        return markups().filter(|it| is_flow(it)).count() * 10 >= markups().count() * 9
            && parts().filter(|part| part.sort == Sort::Sentences).count() > slot.len()
            && counts().min() != counts().max();
    }
    let is_worded =
        |part: &Part| part.role == Role::Text && part.value.contains(char::is_alphabetic);
    let own: Vec<_> = parts().filter(|part| is_worded(part)).map(|part| &part.value).collect();
    let distinct = own.iter().collect::<HashSet<_>>().len();
    let surrounds = |(_, part): &(usize, &Part)| {
        part.children
            .array_windows()
            .any(|[a, b, c]| is_worded(a) && b.role == Role::Element && is_worded(c))
    };
    let is_styled = |it: &Markup| {
        is_plain(it) && !matches!(it.tag.as_str(), "a" | "time" | "img") || it.tag == "mark"
    };
    distinct > 1
        && distinct * 2 > own.len()
        && (markups().all(is_styled) || slot.iter().any(surrounds))
}

/// The slots of the parts of these elements. The fullest go first, since they show where each part belongs.
fn align<'a>(parents: &Slot<'a>) -> Vec<Slot<'a>> {
    let fields = |(row, parent): &(usize, &'a Part)| {
        let has_others = parent.children.len() > 1;
        let is_field = |part: &&Part| match part.role {
            _ if part.label.as_deref() == Some("") => false,
            Role::Text => {
                !has_others
                    || !part
                        .value
                        .chars()
                        .all(|c| c.is_ascii_punctuation() || "·•–—|› ".contains(c))
            }
            Role::Element => !part.children.is_empty(),
            _ => true,
        };
        (*row, parent.children.iter().filter(is_field).collect::<Vec<_>>())
    };
    let mut all: Vec<_> = parents.iter().map(fields).collect();
    all.sort_by_key(|(_, parts)| std::cmp::Reverse(parts.len()));
    let mut slots: Vec<Slot<'a>> = Vec::new();
    for (row, parts) in all {
        let places = best_places(&parts, &slots);
        let (mut next, mut added) = (0, 0);
        for (part, place) in parts.into_iter().zip(places) {
            match place {
                Some(place) => next = place + added,
                None if slots.len() < MAX_SLOTS * 2 => {
                    slots.insert(next, Vec::new());
                    added += 1;
                }
                None => {
                    next = slots
                        .iter()
                        .rposition(|it| it[0].1.role == part.role)
                        .unwrap_or(slots.len() - 1)
                }
            }
            slots[next].push((row, part));
            next += 1;
        }
    }
    slots.iter_mut().for_each(|slot| slot.sort_by_key(|(row, _)| *row));
    slots
}

/// The slot of each part, in order, so that they are most alike in all.
fn best_places(parts: &[&Part], slots: &[Slot<'_>]) -> Vec<Option<usize>> {
    let width = slots.len() + 1;
    let mut best = vec![0.0f32; (parts.len() + 1) * width];
    for (at, part) in parts.iter().enumerate().rev() {
        for (place, slot) in slots.iter().enumerate().rev() {
            let taken =
                fit(part, slot[0].1).map_or(0.0, |fit| fit + best[(at + 1) * width + place + 1]);
            best[at * width + place] =
                taken.max(best[(at + 1) * width + place]).max(best[at * width + place + 1]);
        }
    }
    let (mut places, mut place) = (Vec::new(), 0);
    for (at, part) in parts.iter().enumerate() {
        let goal = best[at * width + place];
        let reaches = |&other: &usize| {
            fit(part, slots[other][0].1)
                .is_some_and(|fit| fit + best[(at + 1) * width + other + 1] >= goal)
        };
        let found = (place..slots.len()).find(reaches);
        place = found.map_or(place, |found| found + 1);
        places.push(found);
    }
    places
}

/// None if they cannot be the same field.
fn fit(one: &Part, other: &Part) -> Option<f32> {
    let labels = match (&one.label, &other.label) {
        _ if one.role != other.role => return None,
        (Some(one), Some(other)) if one != other => return None,
        (Some(_), Some(_)) => return Some(8.0),
        _ => 1.0,
    };
    let words = |text: &'_ str| text.replace(|c: char| !c.is_alphabetic(), "");
    let says_same = one.only_text().zip(other.only_text()).is_some_and(|(one, other)| {
        one.len().max(other.len()) < 40
            && words(one).trim_end_matches('s') == words(other).trim_end_matches('s')
    });
    let content = labels + f32::from(one.sort == other.sort) + f32::from(says_same);
    let Some((own, theirs)) = one.markup.as_ref().zip(other.markup.as_ref()) else {
        return Some(content);
    };
    let classes = likeness(&own.classes, &theirs.classes);
    let inner = |part: &Part| {
        part.children.first().map(|it| (it.role, it.markup.as_ref().map(|it| it.shape)))
    };
    let is_alike = match own.tag == theirs.tag {
        true => classes >= 0.5 || own.shape == theirs.shape,
        false => classes >= 1.0 && !own.classes.is_empty(),
    };
    let names = f32::from(own.name == theirs.name) + f32::from(inner(one) == inner(other));
    (is_alike && own.is_struck == theirs.is_struck).then_some(content + classes * 3.0 + names)
}

/// Like parts of which a record has any number, such as its tags, share one slot.
fn join_runs(slots: Vec<Slot<'_>>) -> Vec<Slot<'_>> {
    let kind = |slot: &Slot<'_>| {
        let part = slot[0].1;
        let is_small =
            part.label.is_none() && part.all().filter(|it| it.role == Role::Text).count() <= 1;
        part.markup.as_ref().filter(|_| is_small).map(|markup| markup.shape)
    };
    let mut joined = Vec::new();
    for run in slots.chunk_by(|one, other| kind(one).is_some() && kind(one) == kind(other)) {
        if is_repeated(run) {
            let mut all = run.concat();
            all.sort_by_key(|(row, _)| *row);
            joined.push(all);
        } else {
            joined.extend_from_slice(run);
        }
    }
    joined
}

fn is_repeated(run: &[Slot<'_>]) -> bool {
    let [first, _, ..] = run else { return false };
    let sizes: HashSet<_> = run.iter().map(Vec::len).collect();
    let texts = |slot: &Slot<'_>| slot.iter().map(|(_, part)| part.text()).collect::<HashSet<_>>();
    let is_wordy = |slot: &Slot<'_>| {
        slot.iter().filter(|(_, it)| matches!(it.sort, Sort::Words | Sort::Nothing)).count() * 3
            >= slot.len() * 2
    };
    let (example, known) = (first[0].1, texts(first));
    let name = example.markup.as_ref().and_then(|markup| markup.name.as_deref());
    let is_tag = matches!(name, Some("tags" | "label" | "badge" | "category"));
    let share_values = run.iter().skip(1).any(|slot| !texts(slot).is_disjoint(&known));
    let varies = sizes.len() > 1 && run.iter().all(is_wordy);
    is_tag
        || example.tag() == "img"
        || varies && (share_values || sizes.len() > 2 || matches!(example.tag(), "li" | "a"))
}

//! What speaks for and against a candidate, as numbers from 0 to 1 that the model weighs.

use std::collections::BTreeSet;

use super::evidence::{does_the_same, is_unchanged};
use super::likeness;
use crate::words::{plain, share, stems, unnumbered};
use crate::{Features, Fingerprint};

pub const SIGNALS: usize = 37;

/// Each signal's name, and its weight before any data is seen. Training stays near these, so a signal
/// that a labelled set lacks (forms, records, test ids) keeps its weight.
pub const PRIORS: [(&str, f64); SIGNALS] = [
    ("constant", -9.0),
    ("same name", 3.0),
    ("a name was gained or lost", 1.5),
    ("name's letters", 2.0),
    ("one name holds the other", 1.0),
    ("both nameless", 2.0),
    ("same address", 4.0),
    ("address's words", 1.0),
    ("another address", -1.0),
    ("same id", 4.0),
    ("same field name", 5.0),
    ("another field name", -1.0),
    ("same test id", 7.0),
    ("class and wording, of what is read", 7.0),
    ("hints", 1.0),
    ("all words", 2.0),
    ("text around", 2.0),
    ("very near", 1.0),
    ("near", 1.0),
    ("size", 1.0),
    ("path", 1.0),
    ("another role", -1.0),
    ("another tag, with no role", -1.0),
    ("named as a rival was", -3.0),
    ("had a namesake", -2.0),
    ("lead over the rivals", 2.0),
    ("the only field", 2.0),
    ("submits the same form", 9.0),
    ("named alike in the same record", 6.0),
    ("same section", 1.0),
    ("words of its id", 1.0),
    ("its label and field name have grown", 3.0),
    ("the only field of its type", 4.0),
    ("does the same", 4.0),
    ("far away", -1.0),
    ("has left the top of the page", -2.0),
    ("a namesake has gone", -3.0),
];

/// An element's own texts, cut into words once.
pub struct Words {
    said: String,
    /// What it shows, or else the same.
    shown: String,
    name: BTreeSet<String>,
    address: String,
    all: BTreeSet<String>,
    class: BTreeSet<String>,
}

impl Words {
    pub fn of(features: &Features) -> Self {
        let said = bare(said(features));
        let shown = if features.text.is_empty() { said.clone() } else { bare(&features.text) };
        Self { said, shown, ..Self::stems_of(features) }
    }

    /// All that a first look needs.
    fn stems_of(features: &Features) -> Self {
        let (name, address) = (stems(said(features)), address(&features.href));
        let mut all = name.clone();
        let end = address.rsplit('/').next().unwrap_or_default();
        let marks = [&features.id, &features.field, &features.test_id, &features.hints, end];
        marks.into_iter().filter(|text| !text.is_empty()).for_each(|text| all.extend(stems(text)));
        let (said, shown) = Default::default();
        Self { said, shown, name, address, all, class: stems(&features.class) }
    }

    fn is_namesake(&self, other: &Self) -> bool {
        !self.said.is_empty() && (self.said == other.said || self.shown == other.shown)
    }

    fn letters(&self, other: &Self) -> f64 {
        let alike = |a: &str, b: &str| share(&triples(a), &triples(b));
        alike(&self.said, &other.said).max(alike(&self.shown, &other.shown))
    }

    /// A first look, which needs nothing from around the elements.
    pub fn promise(&self, was: &Features, found: &Features) -> f64 {
        let other = Self::stems_of(found);
        2.0 * share(&self.name, &other.name)
            + share(&self.all, &other.all)
            + same(&self.address, &other.address)
            + same(&was.id, &found.id)
            + same(&was.field, &found.field)
            + 2.0 * same(&was.test_id, &found.test_id)
            + 0.7 * same(&was.kind, &found.kind)
            + 0.5 * share(&self.class, &other.class)
            + 0.2 * same(&was.tag, &found.tag)
            + 0.6 * (-distance(was, found) / 300.0).exp()
    }
}

/// One row for each of `contenders`, in the order of [`PRIORS`].
pub fn signals(
    recorded: &Fingerprint,
    contenders: &[&Features],
    candidates: &[Features],
) -> Vec<[f64; SIGNALS]> {
    let (was, ours) = (&recorded.element, Words::of(&recorded.element));
    let all: Vec<_> = contenders.iter().map(|found| (*found, Words::of(found))).collect();
    let rivals: Vec<_> = recorded.rivals.iter().map(|rival| (rival, Words::of(rival))).collect();
    let is_namesake = |words: &Words| ours.is_namesake(words);
    let had = rivals.iter().filter(|(_, words)| is_namesake(words)).count();
    let has = all.iter().filter(|(_, words)| is_namesake(words)).count();
    let has_rare_type = super::family(was) == "field"
        && was.kind != "text"
        && rivals.iter().all(|(rival, _)| rival.kind != was.kind)
        && contenders.iter().filter(|found| found.kind == was.kind).count() == 1;
    let is_read = !was.wording.is_empty();
    let marks = |of: &Features| stems(&format!("{} {} {}", of.id, of.field, of.test_id));
    let is_field = |features: &Features| super::family(features) == "field";
    let fields = contenders.iter().filter(|found| is_field(found)).count();
    let words = |a: &str, b: &str| share(&stems(a), &stems(b));
    let differ = |a: &str, b: &str| f64::from(!a.is_empty() && !b.is_empty() && a != b);
    let row = |(found, theirs): &(&Features, Words)| {
        let is_named_alike =
            is_namesake(theirs) || !found.name.is_empty() && is_unchanged(recorded, found);
        // As from `email` to `login_email`.
        let has_grown = !was.field.is_empty() && stems(&was.field).is_subset(&stems(&found.field));
        let other_field = differ(&was.field, &found.field) * f64::from(!has_grown);
        let is_renamed = !is_named_alike && !theirs.said.is_empty();
        // A mark that a rival had too never told the two apart.
        let own = |mark: fn(&Features) -> &str| {
            let is_shared = rivals.iter().any(|(rival, _)| mark(rival) == mark(was));
            same(mark(was), mark(found)) * f64::from(!is_shared)
        };
        let closest_rival = rivals.iter().map(|(rival, _)| likeness(rival, found)).reduce(f64::max);
        let ([.., width, height], [.., other_width, other_height]) = (was.rect, found.rect);
        [
            1.0,
            f64::from(is_named_alike),
            f64::from(ours.said.is_empty() != theirs.said.is_empty()),
            ours.letters(theirs),
            held(&ours.name, &theirs.name),
            f64::from(ours.said.is_empty() && theirs.said.is_empty()),
            same(&ours.address, &theirs.address),
            words(path_of(&ours.address), path_of(&theirs.address)),
            differ(&ours.address, &theirs.address),
            own(|of| &of.id),
            own(|of| &of.field),
            other_field,
            own(|of| &of.test_id),
            f64::midpoint(held(&ours.class, &theirs.class), held(&ours.name, &theirs.name))
                * f64::from(is_read),
            words(&was.hints, &found.hints),
            share(&ours.all, &theirs.all),
            words(&was.near, &found.near),
            (-distance(was, found) / 100.0).exp(),
            (-distance(was, found) / 800.0).exp(),
            ratio(width, other_width) * ratio(height, other_height),
            share(&links(&was.path), &links(&found.path)),
            f64::from(!was.role.is_empty() && was.role != found.role),
            f64::from(
                was.role.is_empty() && found.role.is_empty() && was.tag != found.tag && !is_read,
            ),
            f64::from(is_renamed && rivals.iter().any(|(_, rival)| rival.said == theirs.said)),
            f64::from(is_named_alike && had > 0),
            closest_rival.map_or(0.0, |rival| (2.0 * (likeness(was, found) - rival)).min(1.0)),
            f64::from(is_field(was) && fields == 1),
            f64::from(was.kind == "submit" && found.kind == "submit")
                * f64::midpoint(
                    words(&was.form, &found.form),
                    held(&stems(&was.form), &stems(&found.form)),
                ),
            held(&ours.name, &theirs.name) * f64::from(!was.record.is_empty()),
            words(&was.section, &found.section),
            share(&marks(was), &marks(found)),
            differ(&was.field, &found.field)
                * f64::from(has_grown)
                * held(&ours.name, &theirs.name),
            same(&was.kind, &found.kind) * f64::from(has_rare_type),
            f64::from(does_the_same(recorded, found, candidates)),
            (distance(was, found) / 6000.0).min(1.0),
            f64::from((0..200).contains(&was.rect[1]) && found.rect[1] > 1000),
            f64::from(is_named_alike && had > 0 && has <= had),
        ]
    };
    all.iter().map(row).collect()
}

/// Without its scheme, `www.` and ending. Empty for a link that leads nowhere.
pub fn address(href: &str) -> String {
    let bare = href.split_once("//").map_or(href, |(_, rest)| rest).trim_start_matches("www.");
    let is_script = href.starts_with("javascript:");
    if is_script || href.ends_with('#') {
        return String::new();
    }
    bare.trim_end_matches(['/', '?']).trim_end_matches(".html").to_lowercase()
}

/// Without its count and the separators around it, unless it is nothing else.
fn bare(name: &str) -> String {
    let name = plain(&unnumbered(name));
    let inner =
        name.trim_matches(|letter: char| letter.is_whitespace() || "·•|!?,".contains(letter));
    if inner.is_empty() { name } else { inner.to_owned() }
}

fn said(features: &Features) -> &str {
    if features.name.is_empty() { &features.wording } else { &features.name }
}

fn path_of(address: &str) -> &str {
    address.split_once('/').map_or(address, |(_, path)| path)
}

fn same(a: &str, b: &str) -> f64 {
    f64::from(!a.is_empty() && a == b)
}

/// The share of the smaller that is in the larger.
fn held(a: &BTreeSet<String>, b: &BTreeSet<String>) -> f64 {
    a.intersection(b).count() as f64 / a.len().min(b.len()).max(1) as f64
}

fn triples(text: &str) -> BTreeSet<Vec<char>> {
    let letters: Vec<_> = text.chars().filter(|letter| letter.is_alphanumeric()).collect();
    letters.windows(3.min(letters.len()).max(1)).map(<[char]>::to_vec).collect()
}

/// Each step of a path, with the tag of the one before it.
fn links(path: &str) -> BTreeSet<(&str, &str)> {
    let tags = path.split('/').map(|step| step.split('[').next().unwrap_or_default());
    tags.zip(path.split('/').skip(1)).skip(2).collect()
}

fn ratio(a: i32, b: i32) -> f64 {
    f64::from(a.min(b).max(1)) / f64::from(a.max(b).max(1))
}

pub fn distance(was: &Features, found: &Features) -> f64 {
    let ([x, y, ..], [other_x, other_y, ..]) = (was.rect, found.rect);
    f64::from(x.saturating_sub(other_x)).hypot(f64::from(y.saturating_sub(other_y)))
}

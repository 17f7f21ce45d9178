//! Whether a candidate does what the recorded element did.
//!
//! A name is what a page says that a control does. Where it has changed, only what the control
//! sends can speak for it: an id, a class or a place may have been given to anything.

use std::collections::BTreeSet;

use super::family;
use crate::names::{Counted, has_same_symbols, is_same_name, without_badge};
use crate::noise::{is_generated, is_state};
use crate::words::{has_phrase, undated};
use crate::{Features, Fingerprint};

/// It has the recorded name, or has none and looks as it did.
pub fn is_unchanged(recorded: &Fingerprint, found: &Features) -> bool {
    let was = &recorded.element;
    if was.name.is_empty() || found.name.is_empty() {
        return was.name == found.name && has_same_face(was, found);
    }
    let is_called = |name: &str| {
        is_same_name(name, &found.name)
            || without_badge(name, &found.name, &found.badge)
                .is_some_and(|(was, found)| is_same_name(&was, &found))
    };
    // A label for screen readers may stay as it is while the words on show change.
    let has_same_words = was.text.is_empty()
        || found.text.is_empty()
        || is_same_name(&was.text, &found.text)
        || !was.text.contains(char::is_alphabetic)
            && !found.text.contains(char::is_alphabetic)
            && has_same_symbols(&was.text, &found.text)
        || is_same_name(&found.text, &found.name);
    (is_called(&was.name) || is_recounted(recorded, found)) && has_same_words
        || is_called(&was.named_after)
}

/// Whether the names differ in a bare number that nothing shows to be an id, an input or an amount.
fn is_recounted(Fingerprint { element: was, rivals }: &Fingerprint, found: &Features) -> bool {
    // A number that closes the name and is also said nearby is that of the thing on show.
    let count = |of: &Features| {
        let counted = Counted::of(&of.name)?;
        let is_said = |text: &String| has_phrase(&undated(text), counted.figure);
        let is_id = counted.is_last && [&of.near, &of.section, &of.record].into_iter().any(is_said);
        let is_listed = rivals.iter().any(|rival| counted.is_in_series_with(&rival.name));
        (!is_id && !is_listed).then_some(counted.words)
    };
    // An element that a variable chooses has no path.
    let is_from_input = was.path.is_empty() || !was.named_after.is_empty();
    found.has_lone_count
        && !is_from_input
        && family(was) == "other"
        && found.kind != "submit"
        && (&was.id, &was.test_id, &was.href, &was.effect)
            == (&found.id, &found.test_id, &found.href, &found.effect)
        && count(was).is_some_and(|words| Some(words) == count(found))
}

/// `others` are the page's candidates. A mark that controls of different names share says nothing.
pub fn does_the_same(recorded: &Fingerprint, found: &Features, others: &[Features]) -> bool {
    let was = &recorded.element;
    let keeps = |mark: fn(&Features) -> &str| {
        let is_shared = |one: &Features, among: &[Features]| {
            among.iter().any(|other| mark(other) == mark(one) && other.name != one.name)
        };
        !mark(was).is_empty()
            && mark(was) == mark(found)
            && !is_shared(was, &recorded.rivals)
            && !is_shared(found, others)
    };
    let sends_the_same = !was.effect.is_empty() && was.effect == found.effect && !found.is_vague;
    let by_kind = match family(was) {
        "field" | "slider" | "file" => keeps(|of| &of.field) || keeps(|of| &of.autocomplete),
        // The first lock files have no `effect`, and a lone box needs none.
        "checkbox" => sends_the_same || was.effect.is_empty() && keeps(|of| &of.field),
        "radio" => sends_the_same,
        _ if was.href.is_empty() => sends_the_same && found.href.is_empty(),
        _ => has_same_target(was, found),
    };
    by_kind || keeps(|of| &of.test_id)
}

pub fn has_same_target(was: &Features, found: &Features) -> bool {
    fn place(href: &str) -> &str {
        let bare = ["https://", "http://"].iter().find_map(|scheme| href.strip_prefix(scheme));
        bare.unwrap_or(href).trim_start_matches("www.").trim_end_matches('/')
    }
    found.has_target
        && !found.is_vague
        && !was.href.is_empty()
        && place(&was.href) == place(&found.href)
        && was.effect == found.effect
}

/// What has no name is known by its picture, and by the words in its markup.
fn has_same_face(was: &Features, found: &Features) -> bool {
    let differ = |was: &str, found: &str| !was.is_empty() && !found.is_empty() && was != found;
    let id = |of: &Features| match is_generated(&of.id) {
        true => String::new(),
        false => of.id.replace(char::is_numeric, ""),
    };
    if family(was) != "other" {
        let is_positional = !was.record.is_empty();
        return was.kind == found.kind
            && (is_positional
                || !differ(&was.field, &found.field) && !differ(&was.effect, &found.effect));
    }
    // Each record's link leads to a place of its own.
    let goes_elsewhere = was.record.is_empty()
        && (found.has_target && differ(&was.href, &found.href) && !has_same_target(was, found)
            || differ(&was.effect, &found.effect));
    was.tag == found.tag
        && lasting_classes(was) == lasting_classes(found)
        && (was.icon.is_empty() || was.icon == found.icon)
        && !differ(&id(was), &id(found))
        && !differ(
            &was.test_id.replace(char::is_numeric, ""),
            &found.test_id.replace(char::is_numeric, ""),
        )
        && !goes_elsewhere
}

fn lasting_classes(of: &Features) -> BTreeSet<&str> {
    of.class.split(' ').filter(|class| !is_generated(class) && !is_state(class)).collect()
}

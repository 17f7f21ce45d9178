//! Differences that no likeness can outweigh.

use std::collections::BTreeSet;

use super::evidence::has_same_target;
use crate::Features;
use crate::words::{has_phrase, overlap, plain, stems, undated, unnumbered};

/// The two states of a switch, which has one test id for both. These only ever refuse.
const OPPOSITES: [(&str, &str); 14] = [
    ("accept agree approve allow yes", "decline reject deny refuse block disagree no"),
    ("enable activate on", "disable deactivate off"),
    ("add", "remove"),
    ("next continue forward newer", "previous prev back older"),
    ("login signin in", "logout signout out"),
    ("login signin", "signup register"),
    ("open show expand", "close hide collapse"),
    ("start resume", "stop pause"),
    ("draft preview", "submit publish"),
    ("import upload", "export download"),
    ("upgrade increase", "downgrade decrease"),
    ("buy deposit", "sell withdraw"),
    ("first min minimum from", "last max maximum to"),
    ("billing", "shipping delivery"),
];

/// What a section is called for want of a heading, which says nothing about whose a button is.
const LANDMARKS: [&str; 4] = ["navigation", "header", "footer", "aside"];
/// Forms that share more than this of their fields' words are much the same.
const SAME_FORM: f64 = 0.5;

/// Whether the part of the page that the element was in is still there, with the candidate outside it.
pub fn is_in_another_part(was: &Features, found: &Features) -> bool {
    let here = plain(&unnumbered(&was.section));
    was.record.is_empty()
        && !here.is_empty()
        && !has_phrase(&unnumbered(&found.section), &here)
        && found.apart.iter().any(|other| plain(&unnumbered(other)) == here)
}

/// Whether a candidate has the name of a rival, and stands where that stood and the element did not.
pub fn is_twin(was: &Features, rival: &Features, found: &Features) -> bool {
    !rival.name.is_empty()
        && rival.name == found.name
        && was.record.is_empty()
        && !was.section.is_empty()
        && rival.section != was.section
        && rival.section == found.section
}

/// Whether the same page now shows something else, such as another database.
///
/// Outside a record, the heading is what says whose button it is. A redesign may reword a heading,
/// so evidence outweighs another one. It does not where the name and the place are as they were,
/// since one template gives the same test id to every database's button.
pub fn has_other_subject(
    was: &Features,
    found: &Features,
    has_evidence: impl Fn() -> bool,
) -> bool {
    let is_swapped = |was: &str, found: &str| {
        let (was, found) = (unnumbered(was), unnumbered(found));
        is_swap(&was, &found)
            && is_swap(&undated(&was), &undated(&found))
            && ![was, found].iter().all(|part| LANDMARKS.contains(&part.as_str()))
    };
    // A link's target, or the fields that a form's own button sends, say what it is about.
    let says_its_subject = has_same_target(was, found)
        || found.is_default && overlap(&was.form, &found.form) > SAME_FORM;
    was.record.is_empty()
        && matches!(super::family(was), "other" | "checkbox")
        && !was.heading_may_vary
        && !was.heading_has_varied
        && !says_its_subject
        // Panes may be called the same on everyone's page.
        && (is_swapped(&was.section, &found.section) && !is_same_page(was, found)
            || is_swapped(&was.beyond, &found.beyond))
        && ((&was.path, &was.name) == (&found.path, &found.name) || !has_evidence())
}

/// The nearest heading differs only because a pane's heading has become a label, or the title has gained a subtitle.
fn is_same_page(was: &Features, found: &Features) -> bool {
    let title = plain(if was.beyond.is_empty() { &was.section } else { &was.beyond });
    let is_it = |heading: &String| !heading.is_empty() && plain(heading) == title;
    let is_labelled = found.labels.iter().any(|label| plain(label) == plain(&was.section));
    (was.beyond.is_empty() || is_labelled)
        && found.beyond.is_empty()
        && (is_it(&found.title) || is_it(&found.section))
}

pub fn is_same_record(was: &Features, found: &Features) -> bool {
    match &was.column {
        _ if was.record.is_empty() => true,
        _ if found.record.is_empty() => has_phrase(&found.near, &was.record),
        // "Alice" in the column of managers is someone else's row, and so is "Alice Smith".
        Some(column) if !found.cells.is_empty() => found.cells.iter().any(|(under, text)| {
            plain(text) == plain(&was.record)
                && (under == column || under.is_empty() || column.is_empty())
        }),
        _ => has_phrase(&found.record, &was.record),
    }
}

fn words(text: &str) -> BTreeSet<String> {
    let joined = ["log in", "log out", "sign in", "sign out", "sign up"]
        .iter()
        .fold(text.to_lowercase(), |text, pair| text.replace(pair, &pair.replace(' ', "")));
    joined
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

pub fn is_opposite(was: &str, found: &str) -> bool {
    let (was, found) = (words(was), words(found));
    let (lost, gained) = (&was - &found, &found - &was);
    let has =
        |words: &BTreeSet<String>, side: &str| side.split(' ').any(|word| words.contains(word));
    let undoes = |one: &BTreeSet<String>, other: &BTreeSet<String>| {
        one.iter().any(|word| {
            ["un", "dis", "de"].iter().any(|not| other.contains(&format!("{not}{word}")))
        })
    };
    OPPOSITES.iter().any(|(one, other)| {
        has(&lost, one) && has(&gained, other) || has(&lost, other) && has(&gained, one)
    }) || undoes(&lost, &gained)
        || undoes(&gained, &lost)
}

/// Another sum, or another invoice. A small number with no currency may be a count.
pub fn has_other_figures(was: &str, found: &str) -> bool {
    let figures = |text: &str| -> BTreeSet<_> {
        words(&unnumbered(text))
            .into_iter()
            .filter(|word| word.contains(char::is_numeric))
            .collect()
    };
    let is_sum = was.contains(['$', '€', '£', '¥', '₹', '₩', '₽']);
    let (was, found) = (figures(was), figures(found));
    !was.is_subset(&found)
        && !found.is_subset(&was)
        && (is_sum || was.len() > 1 || was.iter().any(|figure| figure.len() > 3))
}

/// Each says something that the other does not, as "Staging database" and "Test database" do.
fn is_swap(was: &str, found: &str) -> bool {
    let (was, found) = (stems(was), stems(found));
    !was.is_subset(&found) && !found.is_subset(&was)
}

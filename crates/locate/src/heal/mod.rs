//! Whether a candidate is the element that was recorded. Refusing is cheap, and a wrong click is not.

mod evidence;
mod model;
mod shortlist;
mod signals;
mod trained;
mod veto;

use crate::words::overlap;
use crate::{Features, Fingerprint, Purpose};
use evidence::{does_the_same, has_same_target, is_unchanged};
pub use model::{Contender, Contest, Model};
pub use signals::{PRIORS, SIGNALS};
use signals::{Words, address, distance};

/// A candidate that is less like the recorded element than this is not worth a person's look.
const LEAST_LIKENESS: f64 = 0.1;

/// Its numbers are indexes into the candidates that were given.
#[derive(Clone, Debug, PartialEq)]
pub struct Healing {
    /// Only when it is sure.
    pub pick: Option<usize>,
    /// The likeliest few, best first, for a person to choose from.
    pub offers: Vec<usize>,
    /// The first of those is more likely the element than not.
    pub is_likely: bool,
}

/// Whether an element that a locator matched is plainly the recorded one. If not, [`heal`] decides.
pub fn agrees(recorded: &Fingerprint, found: &Features, purpose: Purpose) -> bool {
    let was = &recorded.element;
    let same = |a: &str, b: &str| !a.is_empty() && a == b;
    if purpose == Purpose::Read {
        // What is read changes from run to run, and may come to say what a rival did.
        let is_marked = same(&was.id, &found.id) || same(&was.test_id, &found.test_id);
        let is_alike = was.name.is_empty() && was.tag == found.tag || is_unchanged(recorded, found);
        return is_marked && !was.wording.is_empty()
            || (is_marked || is_alike)
                && may_be(recorded, found)
                && may_take(recorded, found, &[], purpose);
    }
    // A field's label takes in its hints and complaints, which come and go.
    let is_relabelled = family(was) == "field" && overlap(&was.name, &found.name) > 0.0;
    (is_relabelled || is_unchanged(recorded, found))
        && may_be(recorded, found)
        && may_take(recorded, found, &[], purpose)
}

pub fn heal(recorded: &Fingerprint, candidates: &[Features], purpose: Purpose) -> Healing {
    let contest = Contest::new(recorded, candidates, purpose);
    let model = &trained::MODEL;
    let is_likely = contest.chances(&model.weights).into_iter().any(|chance| chance > 0.5);
    Healing { pick: contest.pick(model), offers: contest.offers(model), is_likely }
}

/// Whether a candidate may be used without asking, however like the recorded element it is.
/// `others` are the rest of the page's candidates.
pub fn may_take(
    recorded: &Fingerprint,
    found: &Features,
    others: &[Features],
    purpose: Purpose,
) -> bool {
    let was = &recorded.element;
    let is_vouched_for = || {
        does_the_same(recorded, found, others)
            && !veto::is_opposite(&was.name, &found.name)
            && (has_same_target(was, found) || !veto::has_other_figures(&was.name, &found.name))
    };
    closer_rivals(recorded, found).next().is_none()
        && (purpose == Purpose::Read
            || (is_unchanged(recorded, found) && !veto::is_in_another_part(was, found)
                || is_vouched_for())
                && !veto::has_other_subject(was, found, is_vouched_for))
}

/// Whether a candidate is refused for its heading, and that looks like one that changes by itself.
/// A heading that a redesign has replaced comes with another place and has no word left.
pub(crate) fn has_varying_heading(recorded: &Fingerprint, found: &Features) -> bool {
    let was = &recorded.element;
    is_unchanged(recorded, found)
        && !veto::is_in_another_part(was, found)
        && veto::has_other_subject(was, found, || does_the_same(recorded, found, &[]))
        && (was.path == found.path || overlap(&was.section, &found.section) > 0.0)
}

/// Keeps the `count` that are most like `element`, less any that does just what it does.
pub(crate) fn keep_most_like(element: &Features, others: &mut Vec<Features>, count: usize) {
    let words = Words::of(element);
    others.retain(|other| !is_one_control(element, other));
    others.sort_by_cached_key(|other| -(words.promise(element, other) * 1e6) as i64);
    others.truncate(model::CONTENDERS);
    others.sort_by_cached_key(|other| -(likeness(element, other) * 1e6) as i64);
    others.truncate(count);
}

/// The same element, or two links with one name and one address. A query, which is not kept, may tell two apart.
fn is_one_control(a: &Features, b: &Features) -> bool {
    std::ptr::eq(a, b)
        || a.name.eq_ignore_ascii_case(&b.name)
            && address(&a.href) == address(&b.href)
            && a.record == b.record
            && !a.href.ends_with('?')
            && !b.href.ends_with('?')
            && !address(&a.href).is_empty()
}

/// What is not even offered: another kind of control, another record, or a look-alike that was there all along.
pub fn may_be(recorded: &Fingerprint, found: &Features) -> bool {
    let (was, is_secret) = (&recorded.element, |features: &Features| features.kind == "password");
    family(was) == family(found)
        && is_secret(was) == is_secret(found)
        && veto::is_same_record(was, found)
        && !recorded.rivals.iter().any(|rival| veto::is_twin(was, rival, found))
        && closer_rivals(recorded, found).all(|rival| !rival.name.eq_ignore_ascii_case(&found.name))
}

/// The rivals that a candidate is more like than it is like the recorded element.
fn closer_rivals<'a>(
    recorded: &'a Fingerprint,
    found: &'a Features,
) -> impl Iterator<Item = &'a Features> {
    let own = likeness(&recorded.element, found);
    recorded.rivals.iter().filter(move |rival| likeness(rival, found) > own)
}

fn family(features: &Features) -> &str {
    match features.role.as_str() {
        "textbox" | "searchbox" | "spinbutton" | "combobox" | "listbox" => "field",
        "checkbox" | "switch" | "menuitemcheckbox" => "checkbox",
        role @ ("radio" | "slider" | "file") => role,
        _ => "other",
    }
}

/// A weighted mean over the features that the recorded element had.
fn likeness(was: &Features, found: &Features) -> f64 {
    let words = |weight, a: &str, b: &str| (!a.is_empty()).then(|| (weight, overlap(a, b)));
    // Redesigns rename these wholesale, so a match counts for much and a mismatch for little.
    let label = |weight: f64, a: &str, b: &str| {
        words(weight, a, b).map(|(weight, alike)| (weight * (0.25 + 0.75 * alike), alike))
    };
    let all_words = |features: &Features| {
        format!(
            "{} {} {} {} {}",
            features.name, features.id, features.field, features.test_id, features.hints
        )
    };
    let parts = [
        words(3.0, &was.name, &found.name),
        words(3.0, &was.wording, &found.wording),
        label(3.0, &was.test_id, &found.test_id),
        label(3.0, &was.field, &found.field),
        label(2.0, &was.id, &found.id),
        label(2.0, was.href.trim_start_matches('#'), &found.href),
        label(1.0, &was.class, &found.class),
        label(1.0, &was.hints, &found.hints),
        label(1.0, &was.near, &found.near),
        label(1.0, &was.section, &found.section),
        words(1.5, &was.form, &found.form),
        words(1.0, all_words(was).trim(), &all_words(found)),
        (!was.kind.is_empty()).then(|| (1.5, f64::from(was.kind == found.kind))),
        Some((0.6, f64::from(was.role == found.role))),
        Some((0.3, f64::from(was.tag == found.tag))),
        Some((0.5, (-distance(was, found) / 300.0).exp())),
    ];
    let (total, sum) = parts
        .into_iter()
        .flatten()
        .fold((0.0, 0.0), |(total, sum), (weight, alike)| (total + weight, sum + weight * alike));
    sum / total
}

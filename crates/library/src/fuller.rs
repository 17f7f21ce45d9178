//! Choosing between a gem and a later sight of it.
//!
//! A read can be partial without knowing it, so `complete` alone never lets a gem shrink.

use std::collections::HashSet;

use crate::overlap::{self, Overlap, Sight};
use crate::{Body, Draft, identity};

/// A page with less text than this may change beyond recognition.
const SLIGHT_BYTES: usize = 300;

/// What the gem should hold now, or `None` if it should stay as it is.
pub(crate) fn fuller(old: &Draft, mut new: Draft) -> Option<Draft> {
    let is_current = new.updated_at.as_millisecond() >= old.updated_at.as_millisecond();
    let Some(overlap) = compare(old, &new) else {
        let replaces = replaces_text(old, &new, is_current);
        if old.is_personal() {
            new.mark_personal();
        }
        return replaces.then_some(new);
    };
    new = in_place_of(old, new);
    let replaces = match overlap {
        Overlap::Same => {
            new.complete && (is_current || !old.complete)
                || new.complete == old.complete && is_current
        }
        Overlap::Within => false,
        Overlap::Extends => true,
        Overlap::Joined(all) => {
            if let Body::Chat { turns, .. } = &mut new.body {
                *turns = all;
            }
            true
        }
        Overlap::Branches | Overlap::Apart if new.complete => {
            (is_current || !old.complete) && (overlap == Overlap::Branches || !shrinks(old, &new))
        }
        Overlap::Branches | Overlap::Apart => {
            is_current && !old.complete && new.body.size() > old.body.size()
        }
    };
    replaces.then_some(new)
}

/// Whether a sight that does not replace the gem still shows something that the gem does not.
pub(crate) fn is_worth_keeping(old: &Draft, new: &Draft) -> bool {
    match compare(old, new) {
        Some(overlap) => matches!(overlap, Overlap::Branches | Overlap::Apart),
        None if new.complete => !new.has_text_of(old),
        None => lost(&new.body.markdown(), &old.body.markdown()) > 0,
    }
}

/// `None` unless both are conversations.
pub(crate) fn compare(old: &Draft, new: &Draft) -> Option<Overlap> {
    let (old_sight, new_sight) = (sight(old)?, sight(new)?);
    Some(match new.body {
        Body::Chat { site_id: Some(_), .. } => overlap::compare_known(old_sight, new_sight),
        _ => overlap::compare(old_sight, new_sight),
    })
}

fn sight(draft: &Draft) -> Option<Sight<'_>> {
    let Body::Chat { turns, .. } = &draft.body else { return None };
    Some(Sight { turns, complete: draft.complete })
}

/// Whether a conversation has fewer turns than it had, or under half of its text.
fn shrinks(old: &Draft, new: &Draft) -> bool {
    new.body.texts().len() < old.body.texts().len()
        || old.body.size() >= SLIGHT_BYTES && new.body.size() * 2 < old.body.size()
}

/// A chat stays with the page that it began on, and remembers those that it moved to.
fn in_place_of(old: &Draft, mut new: Draft) -> Draft {
    let mut urls: Vec<_> = old.urls().cloned().collect();
    urls.extend(
        new.urls().filter(|url| !old.urls().any(|known| known.origin() == url.origin())).cloned(),
    );
    if identity::key(old) != identity::key(&new) {
        new = Draft {
            body: new.body,
            complete: new.complete,
            updated_at: new.updated_at,
            edited_from: new.edited_from,
            ..old.clone()
        };
    }
    urls.retain(|url| Some(url.origin()) != new.url.as_ref().map(url::Url::origin));
    new.sources = urls;
    new.extra = old.extra.clone().into_iter().chain(new.extra).collect();
    new
}

fn replaces_text(old: &Draft, new: &Draft, is_current: bool) -> bool {
    let (old_size, new_size) = (old.body.size(), new.body.size());
    let (old_text, new_text) = (old.body.markdown(), new.body.markdown());
    // What a stranger is shown can be as long as what a member is, and say nothing of it.
    if old.is_personal() && !new.is_personal() && old.complete && lost(&old_text, &new_text) > 0 {
        return false;
    }
    let covers = || lost(&old_text, &new_text) <= old_text.len() / 10;
    if !new.complete {
        // Length alone would let a login wall or an error page replace a short article.
        let is_fuller = new_size > old_size && (!old.complete || covers());
        return is_current && (is_fuller || !old.complete && new.body == old.body);
    }
    let is_excerpt =
        new_size * 3 < old_size * 2 && lost(&new_text, &old_text) <= new_text.len() / 4;
    let is_better_placed = !old.complete || new.is_personal() && !old.is_personal();
    let is_remnant = new_size * 2 < old_size && !is_better_placed;
    (is_current || !old.complete) && (old_size < SLIGHT_BYTES || !(is_excerpt || is_remnant))
}

/// The length of the lines of `before` that `after` lacks.
fn lost(before: &str, after: &str) -> usize {
    let present: HashSet<&str> = after.lines().collect();
    before.lines().filter(|line| !present.contains(line)).map(str::len).sum()
}

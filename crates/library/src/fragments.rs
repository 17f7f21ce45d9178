//! Whether two addresses that differ only after the `#` are two places in one page, or two pages
//! of an application.

use std::collections::HashSet;

use crate::{Draft, times};

/// The places that a fragment can name in the page that is being saved.
#[derive(Debug, Clone, Default)]
pub enum Anchors {
    /// As for a file that is not HTML.
    #[default]
    Unknown,
    /// As an address writes them.
    Named(HashSet<String>),
}

impl Anchors {
    fn has(&self, fragment: &str) -> bool {
        match self {
            Self::Unknown => true,
            Self::Named(names) => fragment.is_empty() || names.contains(fragment),
        }
    }
}

/// Empty if there is none. A text directive, which marks a passage, is no part of it.
pub(crate) fn of(url: Option<&url::Url>) -> &str {
    url.and_then(|url| url.fragment()?.split(":~:").next()).unwrap_or_default()
}

pub(crate) fn is_one_page(old: &Draft, new: &Draft, anchors: &Anchors) -> bool {
    let fragments = [old, new].map(|draft| of(draft.url.as_ref()));
    // An application's list may well give each row its record's number as an id.
    let is_number = |fragment: &&str| fragment.parse::<u64>().is_ok();
    new.is_aged_copy_of(old)
        || fragments.iter().all(|fragment| anchors.has(fragment))
            && (!fragments.iter().any(is_number) || old.title == new.title && keeps_most(old, new))
}

/// Whether four fifths of the old text are still there.
fn keeps_most(old: &Draft, new: &Draft) -> bool {
    let (old, new) = (old.body.markdown(), new.body.markdown());
    let present: HashSet<String> = new.lines().map(times::without_times).collect();
    let lost = old.lines().filter(|line| !present.contains(&times::without_times(line)));
    lost.map(str::len).sum::<usize>() <= old.len() / 5
}

//! Signs that the content is one page of several: a total, a row of numbers, or a step to the next.

mod addresses;
mod bars;
mod controls;
mod numbers;
mod steps;
mod totals;
mod turns;

use std::collections::BTreeMap;

use tabreel_error::WarningKind;
use tabreel_page::NodeId;
use url::Url;

use super::{Candidates, Coverage, Gap};
use crate::PagePosition;
use addresses::Addresses;
pub(crate) use turns::Extent;
pub(super) use turns::of_list;
pub use turns::{Control, Pager, Turn};

/// No more signs than this are weighed.
const MAX_SIGNS: usize = 200;

#[derive(Default)]
pub(super) struct Pages {
    pub gaps: Vec<Gap>,
    pub next: Option<String>,
    pub position: PagePosition,
    pub totals: Vec<usize>,
}

struct Sign {
    node: NodeId,
    says: Says,
    next: Option<Url>,
}

/// In the order of how much each tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Says {
    /// "1 of 5", with nothing to say that it is about pages. It counts only beside another sign,
    /// or in a bar of buttons.
    Perhaps {
        page: usize,
        pages: usize,
    },
    Earlier,
    Later,
    /// A total shows that all is here, whatever the buttons beside it look like.
    Whole,
    /// The highest number in a row of them need not be the last.
    Numbers {
        page: Option<usize>,
        highest: usize,
    },
    Page {
        page: usize,
        pages: usize,
    },
    Items {
        shown: usize,
        total: usize,
        /// The number of the first that is shown, where that is said.
        first: Option<usize>,
    },
}

impl Says {
    fn position(self) -> PagePosition {
        let (has_earlier, has_later) = match self {
            Self::Perhaps { .. } | Self::Whole => (false, false),
            Self::Earlier => (true, false),
            Self::Later => (false, true),
            Self::Numbers { page: Some(page), highest: pages } | Self::Page { page, pages } => {
                (page > 1, page < pages)
            }
            Self::Numbers { page: None, .. } | Self::Items { first: None, .. } => (false, false),
            Self::Items { shown, total, first: Some(first) } => (first > 1, first + shown <= total),
        };
        PagePosition { has_earlier, has_later }
    }
}

fn position_of<'a>(signs: impl IntoIterator<Item = &'a Sign>) -> PagePosition {
    let all = signs.into_iter().map(|sign| sign.says.position());
    all.fold(PagePosition::default(), |one, other| PagePosition {
        has_earlier: one.has_earlier || other.has_earlier,
        has_later: one.has_later || other.has_later,
    })
}

pub(super) fn check(coverage: &Coverage<'_>, candidates: &Candidates) -> Pages {
    let page = coverage.page;
    let addresses = Addresses::of(page);
    // Numbers go first, as they know the next page best: its address may count from 0.
    let mut signs = numbers::find(page, &addresses, &candidates.texts, false);
    signs.extend(steps::find(coverage, &addresses, &candidates.controls));
    signs.extend(totals::find(coverage, &candidates.inputs));
    signs.truncate(MAX_SIGNS);

    // Each table may have its own pager. Any other signs are about the page as a whole.
    let mut lists: BTreeMap<Option<usize>, Vec<Sign>> = BTreeMap::new();
    for mut sign in signs {
        sign.node = controls::pager_around(page, sign.node).unwrap_or(sign.node);
        let is_of_content = coverage.is_paged_by(sign.node)
            || (sign.next.is_some() && coverage.is_continued_by(sign.node));
        if is_of_content
            && !controls::is_in_widget(page, sign.node)
            && !coverage.is_noted(sign.node)
        {
            lists.entry(coverage.table_before(sign.node)).or_default().push(sign);
        }
    }
    if lists.len() > 1
        && let Some(above) = lists.remove(&None)
        && let Some(first) = lists.values_mut().next()
    {
        first.extend(above);
    }

    let mut pages = Pages::default();
    for signs in lists.into_values() {
        let next = signs.iter().find_map(|sign| sign.next.clone());
        let Some((what, state)) = describe(&signs, next.is_some()) else { continue };
        let next = next.or_else(|| addresses.declared_next()).map(String::from);
        let advice = match &next {
            Some(_) if pages.next.is_none() => "Read the address in `next_page` to go on.",
            _ => "Use the page's own pager to see the rest.",
        };
        if pages.next.is_none() {
            (pages.next, pages.position) = (next, position_of(&signs));
        }
        pages.totals.extend(signs.iter().flat_map(|sign| totals::blocks(coverage, sign)));
        let node = signs
            .iter()
            .map(|sign| sign.node)
            .max_by_key(|&node| page.last(node))
            .unwrap_or_default();
        pages.gaps.push(Gap {
            node,
            kind: WarningKind::MorePages,
            what,
            message: format!("{state} {advice}"),
        });
    }
    pages
}

/// What is missing, and a sentence on what is here.
fn describe(signs: &[Sign], has_next: bool) -> Option<(String, String)> {
    let all = || signs.iter().map(|sign| sign.says);
    let said = match (all().max()?, all().min()?) {
        (Says::Whole, _) if has_next => Says::Later,
        (Says::Earlier | Says::Later, Says::Perhaps { page, pages }) => Says::Page { page, pages },
        (most, _) => most,
    };
    Some(match said {
        Says::Perhaps { .. } | Says::Whole => return None,
        Says::Earlier => ("earlier pages".into(), "This is the last page of 2 or more.".into()),
        Says::Later => ("further pages".into(), "This is 1 page of 2 or more.".into()),
        Says::Numbers { page, highest } => (
            format!("{} or more other pages", highest.saturating_sub(1)),
            match page {
                Some(page) => format!("This is page {page} of {highest} or more."),
                None => format!("This is 1 page of {highest} or more."),
            },
        ),
        Says::Page { page, pages } => (
            format!("{} of {pages} pages", pages.saturating_sub(1)),
            format!("This is page {page} of {pages}."),
        ),
        Says::Items { shown, total, .. } => (
            format!("{} of {total} items", total.saturating_sub(shown)),
            format!("This page has {shown} of {total} items."),
        ),
    })
}

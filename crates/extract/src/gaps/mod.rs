//! Holding what a read returns against what the page says that it has.
//!
//! A *gap* is something that the page tells of and the read lacks: rows by their count, other pages,
//! a canvas, a region that is loading, or text that the selection dropped. Each gives a warning, and
//! a mark at its place in the content. Nothing here knows a component.

mod counts;
mod coverage;
mod dropped;
mod pagers;
mod regions;

use tabreel_error::WarningKind;
use tabreel_page::{NodeId, Page};

use crate::scoring::{Scores, Survey};
use crate::{PagePosition, PageType, Warning, visible};
use coverage::Coverage;
pub(crate) use pagers::Extent;
pub use pagers::{Control, Pager, Turn};

/// Further gaps of one kind get their marks, but no warnings of their own.
const MAX_WARNINGS_OF_A_KIND: usize = 3;

#[derive(Default)]
pub(crate) struct Found {
    pub warnings: Vec<Warning>,
    /// What is missing after each of these nodes.
    pub marks: Vec<(NodeId, String)>,
    pub next_page: Option<String>,
    pub position: PagePosition,
    /// The blocks that say how many items there are on all pages.
    pub totals: Vec<usize>,
}

struct Gap {
    node: NodeId,
    kind: WarningKind,
    /// What is missing, in a few words.
    what: String,
    message: String,
}

/// The elements that some part of the check has to look at, from one pass over the page.
#[derive(Default)]
struct Candidates {
    /// Those whose content the page's source could not gather. It has warned of them already.
    noted: Vec<NodeId>,
    grids: Vec<NodeId>,
    items: Vec<NodeId>,
    canvases: Vec<NodeId>,
    busy: Vec<NodeId>,
    skeletons: Vec<NodeId>,
    /// Links and buttons.
    controls: Vec<NodeId>,
    inputs: Vec<NodeId>,
    /// Runs of text that are not blank.
    texts: Vec<NodeId>,
}

/// `kept` is `None` when all of the page is returned.
pub(crate) fn check(
    page: &Page,
    survey: &Survey,
    scores: &Scores,
    kept: Option<&[bool]>,
    is_joined: bool,
) -> Found {
    let candidates = Candidates::of(page, survey.cut.has_noscript);
    let coverage = Coverage::new(page, survey, scores.page_type, kept, &candidates.noted);
    let pages = pagers::check(&coverage, &candidates);
    let mut gaps = counts::check(&coverage, &candidates);
    // A grid with a pager counts the rows of all its pages.
    gaps.retain(|gap| {
        !pages.gaps.iter().take(16).any(|pager| coverage.are_close(gap.node, pager.node))
    });
    gaps.extend(pages.gaps);
    gaps.extend(regions::check(&coverage, &candidates));
    gaps.extend(dropped::check(&coverage, &scores.blocks));

    let mut found = Found {
        next_page: pages.next,
        position: pages.position,
        totals: pages.totals,
        ..Found::default()
    };
    found.marks.extend(candidates.noted.iter().filter_map(|&node| noted(page, node)));
    for Gap { node, kind, what, message } in gaps {
        let alike = || found.warnings.iter().filter(|warning| warning.kind == kind);
        if alike().count() < MAX_WARNINGS_OF_A_KIND && alike().all(|it| it.message != message) {
            found.warnings.push(Warning::missing(kind, message));
        }
        if !is_joined || kind != WarningKind::MorePages {
            found.marks.push((node, what));
        }
    }
    found
}

/// The pager of one list, and what that list lacks of this page's own rows. `rivals` are the page's other lists.
pub(crate) fn check_list(
    page: &Page,
    survey: &Survey,
    list: Extent,
    rivals: &[Extent],
) -> (Pager, Vec<Warning>) {
    let candidates = Candidates::of(page, survey.cut.has_noscript);
    let mut kept = vec![false; survey.cut.blocks.len()];
    let [first, last] = [list.first, list.last].map(|node| survey.cut.within(page, node));
    kept.iter_mut().take(last.end).skip(first.start).for_each(|is_kept| *is_kept = true);
    let coverage = Coverage::new(page, survey, PageType::Listing, Some(&kept), &candidates.noted);
    let pager = pagers::of_list(&coverage, &candidates, list, rivals);
    let is_of_list = |gap: &Gap| page.contains(gap.node, list.first) || list.holds(page, gap.node);
    let lacks = counts::check(&coverage, &candidates).into_iter().filter(is_of_list);
    let mut warnings: Vec<_> = lacks.map(|gap| Warning::missing(gap.kind, gap.message)).collect();
    // A grid with a pager counts the rows of all its pages.
    if pager.next.is_some() || pager.previous.is_some() {
        warnings.retain(|warning| warning.message.contains(" columns "));
    }
    (pager, warnings)
}

/// The mark for an element whose content the page's source could not gather.
pub(crate) fn noted(page: &Page, node: NodeId) -> Option<(NodeId, String)> {
    Some((node, page.mark(node, ":gap")?.to_owned()))
}

impl Candidates {
    fn of(page: &Page, has_noscript: bool) -> Self {
        let mut found = Self::default();
        for node in visible::nodes_with(page, page.root(), has_noscript) {
            let tag = page.tag(node);
            match tag {
                "" => {
                    found.texts.extend(visible::text_of(page, node).map(|_| node));
                    continue;
                }
                "canvas" => found.canvases.push(node),
                "input" => found.inputs.push(node),
                "a" | "button" => found.controls.push(node),
                _ => {}
            }
            for (name, value) in page.attrs(node) {
                let list = match name {
                    ":gap" if page.is_rendered() => &mut found.noted,
                    "aria-rowcount" | "aria-colcount" => &mut found.grids,
                    "role" if matches!(value, "grid" | "table" | "treegrid") => &mut found.grids,
                    "role" if matches!(value, "button" | "link") => &mut found.controls,
                    "aria-setsize" | "aria-posinset" => &mut found.items,
                    "aria-busy" if value == "true" => &mut found.busy,
                    "class" if page.last(node) == node && regions::is_skeleton(value) => {
                        &mut found.skeletons
                    }
                    _ => continue,
                };
                if list.last() != Some(&node) {
                    list.push(node);
                }
            }
        }
        found
    }
}

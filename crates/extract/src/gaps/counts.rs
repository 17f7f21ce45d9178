//! The rows, columns and items that ARIA attributes tell of, against those that are there.

use std::collections::BTreeSet;

use foldhash::HashMap;
use tabreel_error::WarningKind;
use tabreel_page::{NodeId, Page};

use super::{Candidates, Coverage, Gap};
use crate::grid::{self, number};

/// So many of so many.
struct Count {
    found: usize,
    claimed: usize,
}

pub(super) fn check(coverage: &Coverage<'_>, candidates: &Candidates) -> Vec<Gap> {
    let page = coverage.page;
    let (mut gaps, mut done) = (Vec::new(), None);
    for &table in &candidates.grids {
        if done.is_some_and(|outer| page.contains(outer, table))
            || grid::body_table(page, table).is_some()
        {
            continue;
        }
        done = Some(table);
        if coverage.is_noted(table) || !coverage.has(table) {
            continue;
        }
        let rows = grid::parts(page, table).rows;
        let counts = [
            (count_rows(page, table, &rows), "rows"),
            (count_columns(page, table, &rows), "columns"),
        ];
        gaps.extend(counts.into_iter().filter_map(|(count, unit)| gap(page, table, count?, unit)));
    }
    let grids = gaps.len();
    for (last, count) in count_sets(page, &candidates.items) {
        let list = page.parent(last).unwrap_or(last);
        let is_told = gaps.iter().take(grids.min(16)).any(|gap| page.contains(gap.node, last));
        if count.found < count.claimed
            && !is_told
            && !coverage.is_noted(list)
            && coverage.returns(list)
        {
            let place = if page.tag(last) == "li" { list } else { last };
            gaps.extend(gap(page, place, count, "items"));
        }
    }
    gaps
}

fn gap(page: &Page, node: NodeId, Count { found, claimed }: Count, unit: &str) -> Option<Gap> {
    let missing = claimed.checked_sub(found).filter(|&missing| missing > 0)?;
    let advice = if page.is_rendered() {
        "Use the page's own filter or export to get the rest."
    } else {
        "Read its address with a browser, which can scroll to the rest."
    };
    Some(Gap {
        node,
        kind: WarningKind::MissingRows,
        what: format!("{missing} of {claimed} {unit}"),
        message: format!("Only {found} of {claimed} {unit} were in the page. {advice}"),
    })
}

/// Without the headers, which some grids count and others do not.
fn count_rows(page: &Page, table: NodeId, rows: &[NodeId]) -> Option<Count> {
    // The rows under a collapsed one keep their numbers in some trees.
    if rows.iter().any(|&row| page.attr(row, "aria-expanded") == Some("false")) {
        return None;
    }
    let (headers, body): (Vec<NodeId>, Vec<NodeId>) =
        rows.iter().partition(|&&row| grid::is_header_row(page, row));
    let indexes = |rows: &[NodeId]| -> BTreeSet<usize> {
        rows.iter().filter_map(|&row| number(page, row, "aria-rowindex")).collect()
    };
    let (header_indexes, body_indexes) = (indexes(&headers), indexes(&body));
    let unnumbered =
        body.iter().filter(|&&row| number(page, row, "aria-rowindex").is_none()).count();
    let found = body_indexes.len() + unnumbered;
    let own_headers = if header_indexes.is_empty() { headers.len() } else { header_indexes.len() };
    let above = own_headers.max(usize::from(grid::header_table(page, table).is_some()));
    let (first, last) = (body_indexes.first().copied(), body_indexes.last().copied());
    let counts_headers = first.is_some_and(|first| first > above)
        && (!header_indexes.is_empty() || first == Some(above + 1));

    let stated = number(page, table, "aria-rowcount").filter(|&count| count > found + above);
    let stated = stated.map(|count| if counts_headers { count - above } else { count });
    let reached = last.filter(|&last| {
        last > found + above.max(1) || first.is_some_and(|first| last - first >= found)
    });
    let reached = reached.map(|last| if counts_headers { last - above } else { last });
    Some(Count { found, claimed: stated.max(reached)? })
}

/// A live page's tree lacks the columns that are hidden, so a few that are absent prove nothing, unless
/// they are at the ends of a grid that is wide enough to scroll.
fn count_columns(page: &Page, table: NodeId, rows: &[NodeId]) -> Option<Count> {
    const MIN_SCROLLED: usize = 6;
    let claimed = number(page, table, "aria-colcount")?;
    let (mut indexes, mut widest) = (BTreeSet::new(), 0);
    let mut widths: HashMap<usize, usize> = HashMap::default();
    for &row in rows {
        let cells = grid::cells(page, row);
        indexes.extend(cells.iter().filter_map(|&cell| number(page, cell, "aria-colindex")));
        let span = |&cell: &NodeId| {
            number(page, cell, "aria-colspan").or(number(page, cell, "colspan")).unwrap_or(1)
        };
        let mut width: usize = cells.iter().map(span).sum();
        if let Some(index) = number(page, row, "aria-rowindex") {
            width = *widths.entry(index).and_modify(|all| *all += width).or_insert(width);
        }
        widest = widest.max(width);
    }
    let found = indexes.len().max(widest);
    let missing = claimed.checked_sub(found)?;
    // What scrolling leaves out lies to the left and the right of one run of columns.
    let holes =
        indexes.iter().zip(indexes.iter().skip(1)).filter(|&(one, next)| next - one > 1).count();
    let lacks_ends = holes == 0 && indexes.len() >= MIN_SCROLLED;
    let lacks_many = missing >= 2 && missing * 4 >= claimed && (holes <= 1 || missing > found);
    (found > 0 && (lacks_ends || lacks_many)).then_some(Count { found, claimed })
}

#[derive(Default)]
struct Set {
    last: NodeId,
    size: usize,
    positions: BTreeSet<usize>,
    unnumbered: usize,
}

/// Each set with its last item. Items are of one set if they have one parent, or claim one size.
fn count_sets(page: &Page, items: &[NodeId]) -> Vec<(NodeId, Count)> {
    const CONTROLS: [&str; 7] =
        ["tab", "radio", "menuitem", "menuitemradio", "menuitemcheckbox", "button", "tabpanel"];
    let mut sets: Vec<Set> = Vec::new();
    let (mut by_parent, mut by_size) = (HashMap::default(), HashMap::default());
    for &item in items {
        let role = page.attr(item, "role").unwrap_or(page.tag(item));
        if CONTROLS.contains(&role)
            || role == "input"
            || page.attr(item, "aria-roledescription").is_some_and(|it| it.contains("slide"))
        {
            continue;
        }
        let (size, level) = (number(page, item, "aria-setsize"), number(page, item, "aria-level"));
        let (parent, sized) = ((page.parent(item), level), (size, level, role));
        let at = by_parent.get(&parent).or(by_size.get(&sized)).copied().unwrap_or(sets.len());
        by_parent.insert(parent, at);
        by_size.insert(sized, at);
        sets.resize_with(sets.len().max(at + 1), Set::default);
        let Some(set) = sets.get_mut(at) else { continue };
        (set.last, set.size) = (item, set.size.max(size.unwrap_or(0)));
        match number(page, item, "aria-posinset") {
            Some(position) => set.positions.extend([position]),
            None => set.unnumbered += 1,
        }
    }
    let count = |set: Set| {
        let claimed = set.size.max(set.positions.last().copied().unwrap_or(0));
        (set.last, Count { found: set.positions.len() + set.unnumbered, claimed })
    };
    sets.into_iter().map(count).collect()
}

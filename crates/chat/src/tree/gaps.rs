//! Signs that a conversation is not all there.

use std::collections::BTreeSet;

use tabreel_error::WarningKind;
use tabreel_extract::Warning;
use tabreel_page::{NodeId, Page, Rect};

use super::Message;
use super::blocks::{Block, Kind};
use super::markers::Site;
use super::site::outermost;
use crate::{Role, Turn};

/// More blank height than this between two blocks means that content was not drawn.
const WIDEST_GAP: f32 = 240.0;

/// Rows that the site counts or numbers, but that are absent or empty.
pub(super) fn in_rows(page: &Page, site: &Site) -> Option<Warning> {
    let is_counted = |node| {
        page.attr(node, "aria-setsize").is_some() && !matches!(page.tag(node), "li" | "ul" | "ol")
    };
    let mut rows = outermost(page, page.root(), |node| site.row.matches(page, node), |_| false);
    if rows.is_empty() {
        let is_article = |node| page.attr(node, "role").unwrap_or(page.tag(node)) == "article";
        rows = outermost(page, page.root(), |node| is_counted(node) && is_article(node), |_| false);
    }
    // The count may be on the row, just inside it or just around it.
    let near = |row: NodeId| page.subtree(row).take(6).chain(page.ancestors(row).take(2));
    let size = |row| {
        page.attr(near(row).find(|&node| is_counted(node))?, "aria-setsize")?.parse::<usize>().ok()
    };
    let number = |row| {
        let written = page
            .attr(row, "data-index")
            .or_else(|| page.attr(row, "data-testid")?.rsplit('-').next())?;
        written.parse::<usize>().ok()
    };
    let numbers: BTreeSet<usize> = rows.iter().copied().filter_map(number).collect();
    // `data-index` counts from 0. ChatGPT has counted from 0, 1 and 2.
    let lowest = if rows.iter().any(|&row| page.attr(row, "data-index").is_some()) { 0 } else { 2 };
    let span = numbers
        .first()
        .zip(numbers.last())
        .map_or(0, |(first, last)| (last - first.min(&lowest)).saturating_add(1));
    let expected = rows.iter().copied().filter_map(size).fold(span.max(rows.len()), usize::max);
    let has_content = |row| {
        page.subtree(row).any(|node| {
            page.tag(node) == "img"
                || page.as_text(node).is_some_and(|text| !text.trim().is_empty())
        })
    };
    let found = rows.iter().filter(|&&row| has_content(row)).count();
    (found < expected).then(|| {
        missing(&format!("Only {found} of the conversation's {expected} rows were in the page."))
    })
}

/// Content that is out of view can be left out of a tree while its space remains. `kept` says which
/// blocks are part of the conversation.
pub(super) fn between(blocks: &[Block], kept: &[bool], messages: &[Message]) -> bool {
    let first = kept.iter().position(|&is_kept| is_kept).unwrap_or(0);
    let last = kept.iter().rposition(|&is_kept| is_kept).unwrap_or(0);
    let placed = blocks
        .iter()
        .take(last + 1)
        .skip(first)
        .filter(|block| !matches!(block.kind, Kind::Speaker(_)));
    // One empty box at either end is a spacer. Several are messages.
    let hollows = |range: std::ops::Range<usize>| {
        blocks
            .get(range)
            .unwrap_or_default()
            .iter()
            .filter(|block| block.kind == Kind::Hollow)
            .count()
    };
    has_blank(placed.filter_map(|block| block.rect))
        || hollows(first..last) > 0
        || hollows(0..first).max(hollows(last..blocks.len())) > 1
        || messages.windows(2).any(|pair| pair.iter().all(|message| message.role == Role::User))
}

/// Content that was drawn once and then scrolled away keeps its old boxes. That opens blanks, but
/// as much overlap elsewhere, so only the difference counts.
fn has_blank(rects: impl Iterator<Item = Rect>) -> bool {
    let (mut widest, mut net) = (0.0_f32, 0.0);
    let mut last: Option<(f32, f32)> = None;
    for rect in rects.filter(|rect| rect.height > 1.0) {
        let (top, mut bottom) = last.unwrap_or((rect.y, rect.y));
        let (blank, is_back) = (rect.y - bottom, rect.y < top - WIDEST_GAP / 4.0);
        if is_back {
            bottom = rect.y;
        }
        net += if is_back || blank > WIDEST_GAP / 2.0 { blank } else { 0.0 };
        widest = widest.max(blank);
        last = Some((rect.y, bottom.max(rect.y + rect.height)));
    }
    widest.min(net) > WIDEST_GAP
}

pub(super) fn undrawn() -> Warning {
    missing(
        "Some messages seem to be missing: the panel leaves out those that are scrolled out of view. Capture with --cdp to get them all.",
    )
}

pub(super) fn at_start(turns: &[Turn]) -> Option<Warning> {
    (turns.first()?.role == Role::Assistant)
        .then(|| missing("The conversation begins with an answer, so its start may be missing."))
}

pub(super) fn while_streaming(page: &Page, site: &Site) -> Option<Warning> {
    page.descendants(page.root())
        .any(|node| site.streaming.matches(page, node) && !page.is_hidden(node))
        .then(streaming)
}

pub(super) fn streaming() -> Warning {
    Warning {
        kind: WarningKind::Streaming,
        message: "The last answer was still being written.".into(),
        incomplete: true,
    }
}

fn missing(message: &str) -> Warning {
    Warning { kind: WarningKind::MissingTurns, message: message.into(), incomplete: true }
}

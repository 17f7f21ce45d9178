//! Single links and buttons that lead to the next page, or to the one before.

use tabreel_page::{NodeId, Page};

use super::addresses::Addresses;
use super::controls::{self, Direction};
use super::{Coverage, Says, Sign};
use crate::visible;

/// Of this many controls on either side, one may be the other half of a pair.
const REACH: usize = 2;

pub(super) fn find(
    coverage: &Coverage<'_>,
    addresses: &Addresses<'_>,
    all: &[NodeId],
) -> Vec<Sign> {
    let page = coverage.page;
    let mut signs = Vec::new();
    for (at, &control) in all.iter().enumerate() {
        let near =
            all.get(at.saturating_sub(REACH)..all.len().min(at + REACH + 1)).unwrap_or_default();
        let found = match controls::address(page, control) {
            Some(address) => link(page, addresses, control, address),
            None => button(coverage, control, near)
                .map(|says| (u64::MAX, Sign { node: control, says, next: None })),
        };
        signs.extend(found.filter(|_| !controls::is_disabled(page, control)));
    }
    signs.sort_by_key(|(rank, _)| *rank);
    signs.into_iter().map(|(_, sign)| sign).collect()
}

/// With its rank among the links that may lead to the very next page.
fn link(
    page: &Page,
    addresses: &Addresses<'_>,
    node: NodeId,
    address: &str,
) -> Option<(u64, Sign)> {
    let may_be_first =
        || addresses.has_position() && controls::direction(page, node) == Some(Direction::Previous);
    if !Addresses::may_turn(address) && !may_be_first() {
        let next = says_next_page(page, node).then(|| addresses.continuation(address))??;
        return Some((u64::MAX - 1, Sign { node, says: Says::Later, next: Some(next) }));
    }
    let turn = addresses.turn(address)?;
    let (direction, is_in_pager) =
        (controls::direction(page, node), controls::pager_around(page, node).is_some());
    let number = turn.position.as_ref().and_then(|position| position.number);
    if turn.position.as_ref().is_none_or(|position| position.is_loose) {
        // `?p=124` after `?p=123` may as well be the next post.
        let is_counted = number.is_some()
            && address.contains("p=")
            && turn.position.as_ref().is_some_and(|it| !it.is_offset);
        let may_be_post =
            is_counted && (!turn.is_adjacent || (addresses.has_position() && !is_in_pager));
        if may_be_post || (!is_in_pager && direction.is_none()) {
            return None;
        }
    }
    let is_later = turn.is_later.or(direction.map(|it| it == Direction::Next));
    let is_later = is_later.or((number.is_none() && !address.contains("until")).then_some(true))?;
    if !is_later {
        return addresses
            .has_position()
            .then_some((u64::MAX, Sign { node, says: Says::Earlier, next: None }));
    }
    // An arrow may also lead to the last page, so the lowest number goes first.
    let rank = number.unwrap_or(u64::from(direction != Some(Direction::Next)));
    Some((rank, Sign { node, says: Says::Later, next: turn.url }))
}

/// "Next page", and not a mere "Next", which may be the next article.
fn says_next_page(page: &Page, link: NodeId) -> bool {
    const PAGES: [&str; 7] = ["page", "seite", "página", "pagina", "strona", "页", "ページ"];
    let first = page.descendants(link).take(4).find_map(|node| visible::text_of(page, node));
    let first = first.filter(|text| (6..=32).contains(&text.len())).map(str::to_lowercase);
    first.is_some_and(|text| PAGES.iter().any(|word| text.contains(word)))
        && controls::direction(page, link) == Some(Direction::Next)
}

fn button(coverage: &Coverage<'_>, node: NodeId, near: &[NodeId]) -> Option<Says> {
    let page = coverage.page;
    let is_partner = |&other: &NodeId| {
        other != node
            && controls::address(page, other).is_none()
            && page.ancestors(node).take(3).any(|up| page.contains(up, other))
    };
    let partners = || near.iter().copied().filter(is_partner);
    if page.attr(node, "aria-haspopup").is_some()
        || page.attr(node, "name").is_some_and(|_| page.tag(node) == "a")
    {
        return None;
    }
    let says = |direction| if direction == Direction::Next { Says::Later } else { Says::Earlier };
    if controls::pager_around(page, node).is_some() {
        // Of arrows that have no name, those that lead back are disabled on the first page.
        let is_arrow = |node| !visible::has_text(page, node);
        let follows_disabled = || {
            is_arrow(node)
                && partners().any(|other| {
                    other < node && is_arrow(other) && controls::is_disabled(page, other)
                })
        };
        return controls::direction(page, node)
            .map(says)
            .or_else(|| follows_disabled().then_some(Says::Later));
    }
    let table = coverage.table_before(node)?;
    let after_table = coverage.cut.within(page, node).start.checked_sub(table + 1)?;
    let direction = (after_table <= 6).then(|| controls::direction(page, node)).flatten()?;
    let is_opposite = |other| controls::direction(page, other).is_some_and(|it| it != direction);
    partners().any(is_opposite).then(|| says(direction))
}

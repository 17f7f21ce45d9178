//! Rows of page numbers, such as "1 2 3 … 9".

use tabreel_page::{NodeId, Page};

use super::addresses::Addresses;
use super::controls::{self, Direction};
use super::{Says, Sign};
use crate::kind::Kind;
use crate::visible;

/// A run of text that is one number.
#[derive(Clone, Copy)]
struct Number {
    text: NodeId,
    value: usize,
}

/// Beside a list, numbers from 1 of which one is marked are enough.
pub(super) fn find(
    page: &Page,
    addresses: &Addresses<'_>,
    texts: &[NodeId],
    is_beside_list: bool,
) -> Vec<Sign> {
    let (mut signs, mut row) = (Vec::new(), Vec::<Number>::new());
    for &text in texts {
        let words = page.as_text(text).unwrap_or_default().trim_ascii();
        if row.is_empty() && !words.bytes().take(4).any(|byte| byte.is_ascii_digit()) {
            continue;
        }
        let value = (words.len() <= 16).then(|| words.trim_matches(|c: char| !c.is_alphanumeric()));
        if value == Some("") || (words.starts_with('(') && value.is_some()) {
            continue;
        }
        let value = value.and_then(|digits| digits.parse::<u16>().ok()).map(usize::from);
        if row.last().is_some_and(|last| value.is_none_or(|value| value <= last.value)) {
            signs.extend(judge(page, addresses, &row, is_beside_list));
            row.clear();
        }
        row.extend(value.filter(|&value| value > 0).map(|value| Number { text, value }));
    }
    signs.extend(judge(page, addresses, &row, is_beside_list));
    signs
}

fn judge(
    page: &Page,
    addresses: &Addresses<'_>,
    row: &[Number],
    is_beside_list: bool,
) -> Option<Sign> {
    // The last cell of a table may stand before the pager, and the size of a page after it.
    let step = row.array_windows().find(|[one, next]| {
        next.value == one.value + 1
            && [one, next].iter().any(|it| {
                controls::control_around(page, it.text).is_some()
                    || page.ancestors(it.text).take(2).any(|up| page.tag(up) == "li")
            })
    })?;
    let node = visible::common_ancestor(page, step[0].text, step[1].text);
    if Kind::of(page, node) == Kind::Table || page.tag(node) == "tbody" {
        return None;
    }
    let pager = controls::pager_around(page, node);
    let row: Vec<_> = row.iter().filter(|number| page.contains(node, number.text)).collect();
    let control = |number: &Number| controls::control_around(page, number.text);
    let address = |number: &Number| controls::address(page, control(number)?);
    let is_linked = row.iter().any(|number| address(number).is_some());
    let marked = row.iter().find(|number| {
        control(number)
            .or(page.parent(number.text))
            .is_some_and(|it| it != node && controls::is_current(page, it))
    });
    let plain: Vec<_> = row
        .iter()
        .filter(|number| {
            if is_linked {
                address(number).is_none()
            } else {
                control(number).is_none_or(|it| controls::is_disabled(page, it))
            }
        })
        .collect();
    let current =
        marked.or(plain.first().copied().filter(|_| plain.len() == 1)).map(|number| number.value);

    let starts_at_one = row.first()?.value == 1;
    let turns = |number: &&Number| {
        address(number).is_some_and(|address| {
            addresses.turn(address).is_some_and(|turn| turn.position.is_some())
                || (starts_at_one
                    && current.is_some()
                    && addresses.is_numbered(address, number.value))
        })
    };
    let has_next = || {
        let around =
            page.parent(node).filter(|&up| page.descendants(up).nth(200).is_none()).unwrap_or(node);
        let mut buttons =
            page.descendants(around).take(200).filter(|&it| matches!(page.tag(it), "a" | "button"));
        buttons.any(|button| controls::direction(page, button) == Some(Direction::Next))
    };
    let is_pager = pager.is_some()
        || row.iter().take(4).any(turns)
        || (is_beside_list && starts_at_one && current.is_some())
        || (!is_linked && starts_at_one && current.is_some() && row.len() < 28 && has_next());
    let next = row.iter().find(|number| Some(number.value) == current.map(|current| current + 1));
    let next = next
        .and_then(|number| address(number))
        .filter(|address| !address.starts_with('#') || address.contains('/'));
    let says = Says::Numbers { page: current, highest: row.last()?.value };
    is_pager.then(|| Sign { node, says, next: next.and_then(|address| addresses.resolve(address)) })
}

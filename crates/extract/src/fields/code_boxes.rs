//! Rows of boxes that each take one character of a one-time code or a PIN.

use std::ops::RangeInclusive;

use tabreel_page::{NodeId, Page, tags};

use crate::kind::Kind;
use crate::visible;

const BOXES: RangeInclusive<usize> = 4..=12;
/// How many nodes to either side of a box its row may reach.
const REACH: usize = 120;

/// Of the row that a field is in, the first box that holds something.
pub(super) fn first_filled(page: &Page, field: NodeId) -> Option<NodeId> {
    if !is_box(page, field) {
        return None;
    }
    // Fields with words or cells of their own are quantities, unless they cannot take a second digit.
    let is_single = |node| page.attr(node, "maxlength") == Some("1");
    let ends_row = |node: NodeId| match tags::is_field(page.tag(node)) {
        true => !is_box(page, node) && page.attr(node, "type") != Some("hidden"),
        false if is_single(field) => false,
        false => {
            Kind::of(page, node) == Kind::Cell
                || visible::text_of(page, node).is_some_and(|it| it.contains(char::is_alphanumeric))
        }
    };
    let side = |nodes: &mut dyn Iterator<Item = NodeId>| -> Vec<NodeId> {
        let row = nodes.take(REACH).take_while(|&node| !ends_row(node));
        row.filter(|&node| is_box(page, node) && is_single(node) == is_single(field)).collect()
    };
    let mut boxes = side(&mut page.range(page.root(), field).rev());
    boxes.extend(side(&mut page.following(field)));
    let is_filled = |&node: &NodeId| !value(page, node).is_empty() || is_withheld(page, node);
    BOXES.contains(&boxes.len()).then(|| boxes.into_iter().filter(is_filled).min())?
}

fn is_box(page: &Page, node: NodeId) -> bool {
    page.tag(node) == "input"
        && matches!(page.attr(node, "type"), None | Some("text" | "tel" | "number" | "password"))
        && value(page, node).chars().nth(1).is_none()
}

fn value(page: &Page, node: NodeId) -> &str {
    page.attr(node, "value").unwrap_or_default().trim()
}

/// Whether a live field has a value that the page's source did not give out.
pub(super) fn is_withheld(page: &Page, node: NodeId) -> bool {
    page.mark(node, ":filled").is_some() && page.mark(node, ":secret").is_some()
}

//! Naming the place at which a drag ends. A column or a list is named by its title, since what it holds will change.

use serde_json::{Value, json};
use tabreel_locate::{Dom, Purpose, tidy};
use tabreel_page::NodeId;
use tabreel_script::Pointer;

use super::{Seen, kind_of, upwards};
use crate::caption::has_label;

const LISTS: [&str; 5] = ["list", "items", "cards", "tasks", "drop"];
const LONGEST_TITLE: usize = 60;

pub fn destination(seen: Seen, dragged: NodeId, node: NodeId) -> Pointer {
    let dom = seen.dom;
    let mut to = Pointer { fingerprint: None, ..seen.pointer(node, Purpose::Click) };
    let is_labelled = has_label(dom, node);
    if is_labelled || dom.lines(node).len() == 1 && !is_list(dom, node) && !is_headed(dom, node) {
        return to;
    }
    let Some((title, path)) = title_of(dom, dragged, node) else { return to };
    let is_lasting = |locator: &Value| {
        locator.get("text").is_none()
            && locator.get("named").is_none()
            && !locator.to_string().contains(":nth")
            && to.within.is_none()
    };
    to.locators.retain(is_lasting);
    let at = to.locators.iter().take_while(|locator| locator.get("selector").is_none()).count();
    to.locators.insert(at, json!({ "xpath": path }));
    Pointer { name: title, within: None, ..to }
}

/// Whether `node` is to its surroundings what the dragged element is, or one that holds it: another card, or another column.
pub fn is_peer(dom: &Dom, dragged: NodeId, node: NodeId) -> bool {
    let mut own = upwards(dom, dragged).take_while(|above| !dom.page.contains(*above, node));
    own.any(|above| kind_of(dom, above) == kind_of(dom, node))
}

fn is_list(dom: &Dom, node: NodeId) -> bool {
    let page = dom.page;
    let mut words = page.classes(node).flat_map(|class| class.rsplit(['-', '_']).next());
    let kinds: Vec<_> = page.child_elements(node).map(|child| kind_of(dom, child)).collect();
    matches!(dom.role(node), "list" | "listbox" | "rowgroup")
        || page.tag(node) == "tbody"
        || words.any(|word| LISTS.contains(&word))
        || matches!(kinds.as_slice(), [first, second, ..] if first == second && first.1.is_some())
}

fn is_headed(dom: &Dom, node: NodeId) -> bool {
    dom.page.descendants(node).any(|inner| dom.role(inner) == "heading")
}

/// The first words in or just around it that are no item's, and an XPath from there to it.
fn title_of(dom: &Dom, dragged: NodeId, node: NodeId) -> Option<(String, String)> {
    let page = dom.page;
    let is_worded = |piece: &NodeId| {
        dom.is_shown(*piece)
            && page.as_text(*piece).is_some_and(|it| it.contains(char::is_alphanumeric))
    };
    let is_an_item_s = |piece: NodeId| {
        let item = page.child_elements(node).find(|child| page.contains(*child, piece));
        is_list(dom, node)
            && item.is_some_and(|item| is_peer(dom, dragged, item) || page.contains(item, dragged))
    };
    let (holder, piece) = upwards(dom, node).take(3).find_map(|holder| {
        let first = page.descendants(holder).find(is_worded)?;
        (!is_an_item_s(first)).then_some((holder, first))
    })?;
    let (title, own) = (tidy(page.as_text(piece)?, LONGEST_TITLE + 1), page.parent(piece)?);
    let says_it = |other: &NodeId| {
        let first = page.children(*other).find(is_worded).and_then(|piece| page.as_text(piece));
        page.tag(*other) == page.tag(own)
            && first.is_some_and(|it| tidy(it, LONGEST_TITLE + 1) == title)
    };
    if title.chars().count() > LONGEST_TITLE
        || title.contains(['"', '{', '\u{a0}'])
        || dom.elements().filter(says_it).count() > 1
    {
        return None;
    }
    let up = upwards(dom, own).take_while(|above| *above != holder).map(|_| "/..".to_owned());
    let down = upwards(dom, node).take_while(|above| *above != holder).map(|step| {
        let siblings = page.parent(step).into_iter().flat_map(|parent| page.child_elements(parent));
        let before = siblings.take_while(|other| *other != step);
        let place = before.filter(|other| page.tag(*other) == page.tag(step)).count() + 1;
        format!("/{}[{place}]", page.tag(step))
    });
    let way: String = up.chain(down.collect::<Vec<_>>().into_iter().rev()).collect();
    let path = format!("//{}[text()[normalize-space()=\"{title}\"]]{way}", page.tag(own));
    Some((title, path))
}

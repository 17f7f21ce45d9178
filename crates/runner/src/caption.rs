//! What a person sees a value being asked for as, which is what its input is named after.

use tabreel_locate::{Dom, is_generated, tidy};
use tabreel_page::NodeId;

const LONGEST_CAPTION: usize = 60;
const MOST_WRAPPERS: usize = 8;
/// A placeholder that begins so tells what to do or gives an example, and not what is asked for.
const PROMPTS: [&str; 6] = ["select", "choose", "pick", "please", "e.g", "type here"];

/// For a field, or for anything else that takes a value, such as a button that opens a list. None if nothing says.
pub fn asked_as(dom: &Dom, node: NodeId) -> Option<String> {
    let (page, name) = (dom.page, bare(&dom.name(node)));
    let is_placeholder = ["placeholder", "data-placeholder"]
        .iter()
        .any(|attribute| page.attr(node, attribute).map(bare).as_ref() == Some(&name));
    let is_label = !dom.label(node).is_empty() || has_label(dom, node);
    let is_example = name
        .contains(|letter: char| letter.is_ascii_digit() || "@/_".contains(letter))
        || PROMPTS.iter().any(|prompt| name.to_lowercase().starts_with(prompt));
    // As in "Digit 1", the first of a row of boxes, or "Month", the first section of a date.
    let is_section = dom.role(node) == "spinbutton" && page.tag(node) != "input";
    let is_box = ["maxlength", "size"].iter().any(|it| page.attr(node, it) == Some("1"));
    if is_section || is_box {
        let is_group = |above: &NodeId| dom.role(*above) == "group" && has_label(dom, *above);
        let group = page.ancestors(node).take(4).find(is_group).map(|it| bare(&dom.name(it)));
        let labelled =
            Some(name).filter(|it| !is_section && !it.contains(['1', '#']) && !it.is_empty());
        let otherwise = if is_section { "Date" } else { "Code" };
        return group.or(labelled).or_else(|| caption(dom, node)).or(Some(otherwise.into()));
    }
    let is_telling = is_label || dom.takes_value(node) && !(is_placeholder && is_example);
    let own = Some(name).filter(|name| name.contains(char::is_alphabetic));
    let written = page.attr(node, "name").map(last_key).filter(|name| {
        name.len() > 2
            && name.contains(char::is_alphabetic)
            && !is_generated(name)
            && !name.contains(['[', '$', '{'])
            && !is_label
    });
    let unworded =
        || caption(dom, node).or_else(|| panel_name(dom, node)).or(written.map(str::to_owned));
    if is_telling { own.or_else(unworded) } else { unworded().or(own) }
}

/// What a group of radio buttons, or a list of options, asks.
pub fn asked_by_group(dom: &Dom, node: NodeId) -> Option<String> {
    let page = dom.page;
    let is_peer = |other: NodeId| {
        other != node
            && dom.role(other) == dom.role(node)
            && page.attr(other, "name") == page.attr(node, "name")
    };
    let mut wrappers = page.ancestors(node).take(MOST_WRAPPERS);
    let group = wrappers.find(|above| page.descendants(*above).any(is_peer))?;
    let first = page.descendants(group).find(|other| *other == node || is_peer(*other))?;
    let start = page.children(group).find(|child| page.contains(*child, first))?;
    let named = [group].into_iter().chain(page.ancestors(group).take(2)).find_map(|above| {
        let is_group = matches!(dom.role(above), "radiogroup" | "group" | "listbox" | "menu");
        let is_named = has_label(dom, above);
        let legend = page.child_elements(above).find(|child| page.tag(*child) == "legend");
        let name = (is_group && is_named).then(|| dom.name(above));
        name.or(legend.map(|legend| dom.text(legend, LONGEST_CAPTION)))
    });
    let written = page.attr(node, "name").filter(|name| name.len() > 2 && !is_generated(name));
    let named = named.map(|name| bare(&name)).filter(|name| !name.is_empty());
    named.or_else(|| caption(dom, start)).or(written.map(str::to_owned))
}

/// The short text just before an element, or before a wrapper that holds no other field.
pub fn caption(dom: &Dom, node: NodeId) -> Option<String> {
    let page = dom.page;
    let is_field = |other: NodeId| dom.takes_value(other) && dom.is_usable(other);
    let mut inner = node;
    for outer in page.ancestors(node).take(MOST_WRAPPERS) {
        let before: Vec<_> = page.children(outer).take_while(|child| *child != inner).collect();
        for sibling in before.into_iter().rev().filter(|sibling| dom.is_shown(*sibling)) {
            if page.subtree(sibling).any(is_field) || page.tag(sibling) == "h1" {
                return None;
            }
            let text = page.as_text(sibling).map(str::to_owned);
            let text = bare(&text.unwrap_or_else(|| dom.text(sibling, LONGEST_CAPTION + 1)));
            // A toolbar, or what a list shows until something is chosen.
            let is_part_of_it = page.subtree(sibling).any(|other| {
                page.tag(other) != "label" && dom.is_control(other)
                    || page.classes(other).any(|class| class.to_lowercase().contains("placeholder"))
            });
            if text.contains(char::is_alphabetic) && !is_part_of_it {
                return (text.chars().count() <= LONGEST_CAPTION).then_some(text);
            }
        }
        if page.tag(outer) == "body" {
            break;
        }
        inner = outer;
    }
    None
}

/// The label of a part of the page that holds this field and no other.
fn panel_name(dom: &Dom, node: NodeId) -> Option<String> {
    let page = dom.page;
    let is_panel = |above: &NodeId| {
        has_label(dom, *above)
            && (page.tag(*above) == "section" || matches!(dom.role(*above), "region" | "group"))
    };
    let panel = page.ancestors(node).find(is_panel)?;
    let is_other = |other| other != node && dom.takes_value(other) && dom.is_usable(other);
    Some(bare(&dom.name(panel)))
        .filter(|name| !name.is_empty() && !page.descendants(panel).any(is_other))
}

/// PHP and Rails nest a field's name, as in `user[email]`.
fn last_key(name: &str) -> &str {
    name.trim_end_matches(['[', ']']).rsplit('[').next().unwrap_or(name)
}

/// By ARIA.
pub fn has_label(dom: &Dom, node: NodeId) -> bool {
    ["aria-label", "aria-labelledby"].iter().any(|name| dom.page.attr(node, name).is_some())
}

/// A page's own braces must not become a variable.
pub fn bare(words: &str) -> String {
    tidy(words.trim_end_matches([':', '*', ' ', '\n']), 80).replace("{{", "{")
}

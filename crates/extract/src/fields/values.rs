//! The value of one field, whether it is a form's element or has an ARIA role.

use tabreel_page::{NodeId, Page, REDACTED, tags};

use super::code_boxes;
use crate::visible;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Value {
    /// What was typed.
    Text(String),
    /// What was chosen from a list or on a scale.
    Choice(String),
    /// `None` when it is partly ticked.
    Tick(Option<bool>),
}

pub(super) fn is_field(page: &Page, node: NodeId) -> bool {
    const BUTTONS: [&str; 5] = ["hidden", "submit", "button", "reset", "image"];
    if tags::is_field(page.tag(node)) {
        return !BUTTONS.iter().any(|kind| has_type(page, node, kind));
    }
    matches!(
        page.attr(node, "role"),
        Some("checkbox" | "switch" | "radio" | "slider" | "spinbutton" | "combobox")
    ) || code_boxes::is_withheld(page, node)
}

pub(crate) fn is_tick(page: &Page, node: NodeId) -> bool {
    match page.tag(node) {
        "input" => has_type(page, node, "checkbox") || has_type(page, node, "radio"),
        _ => matches!(page.attr(node, "role"), Some("checkbox" | "switch" | "radio")),
    }
}

pub(super) fn is_password(page: &Page, node: NodeId) -> bool {
    has_type(page, node, "password")
}

fn has_type(page: &Page, node: NodeId, kind: &str) -> bool {
    page.attr(node, "type").is_some_and(|own| own.eq_ignore_ascii_case(kind))
}

/// `None` for a field that is empty, or whose value another one gives.
pub(super) fn of(page: &Page, node: NodeId) -> Option<Value> {
    let attr = |name| page.attr(node, name);
    if is_tick(page, node) {
        return match attr("aria-checked") {
            Some("mixed") => Some(Value::Tick(None)),
            _ if page.tag(node) == "input" => Some(Value::Tick(Some(attr("checked").is_some()))),
            state => Some(Value::Tick(Some(state? == "true"))),
        };
    }
    // A component's own box shows the value of the field that it keeps out of sight.
    if attr("aria-hidden") == Some("true") {
        return None;
    }
    let secret = || Value::Text(REDACTED.into());
    if let Some(first) = code_boxes::first_filled(page, node) {
        return (first == node).then(secret);
    }
    if is_password(page, node) || page.mark(node, ":secret").is_some() {
        let has_value = attr("value").is_some_and(|value| !value.is_empty());
        return (has_value || code_boxes::is_withheld(page, node)).then(secret);
    }
    let said = |name| attr(name).filter(|text| visible::is_name(text));
    let scale = || said("aria-valuetext").or(said("aria-valuenow"));
    let value = match page.tag(node) {
        "select" => Value::Choice(chosen(page, node)),
        "textarea" if page.children(node).next().is_some() => Value::Text(page.text(node)),
        "input" if has_type(page, node, "range") => {
            Value::Choice(said("aria-valuetext").or(said("value"))?.into())
        }
        "input" | "textarea" => Value::Text(attr("value")?.into()),
        _ if page.descendants(node).nth(24).is_some() => return None,
        _ if page.descendants(node).any(|part| is_field(page, part)) => return None,
        _ if attr("role") == Some("combobox") && scale().is_none() => {
            Value::Choice(visible::text(page, node))
        }
        _ => Value::Choice(scale()?.into()),
    };
    Some(value).filter(
        |value| !matches!(value, Value::Text(text) | Value::Choice(text) if text.trim().is_empty()),
    )
}

fn chosen(page: &Page, select: NodeId) -> String {
    let options = || page.descendants(select).filter(|&node| page.tag(node) == "option");
    let mut chosen: Vec<_> =
        options().filter(|&node| page.attr(node, "selected").is_some()).collect();
    if page.attr(select, "multiple").is_none() {
        let first = || options().next().filter(|_| !page.is_rendered());
        chosen = chosen.pop().or_else(first).into_iter().collect();
    }
    // An option with no value only asks for a choice.
    chosen.retain(|&option| page.attr(option, "value") != Some(""));
    let text = |option| page.attr(option, "label").map_or_else(|| page.text(option), String::from);
    chosen.into_iter().map(|option| text(option).trim().to_owned()).collect::<Vec<_>>().join(", ")
}

/// A saved page has no marks, so what a field asks for and what it holds have to tell.
pub(super) fn without_secret(page: &Page, field: NodeId, value: Value, label: &str) -> Value {
    let Value::Text(text) = &value else { return value };
    // A text area's placeholder is advice, such as "Do not paste passwords here".
    let placeholder = (page.tag(field) != "textarea").then_some("placeholder");
    let names = ["name", "id", "autocomplete", "aria-label"].into_iter().chain(placeholder);
    let names: Vec<_> = names.filter_map(|name| page.attr(field, name)).chain([label]).collect();
    Value::Text(tabreel_locate::without_secrets(&names.join(" "), text))
}

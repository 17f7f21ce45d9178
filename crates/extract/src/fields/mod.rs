//! What the fields of a page hold, and where in its text each value belongs.

mod code_boxes;
mod labels;
mod values;

use foldhash::{HashMap, HashSet};
use tabreel_page::{NodeId, Page};

pub(crate) use values::{Value, is_tick};

use crate::visible;
use labels::Labels;

/// A form with a password and no more fields than this is a login.
const MAX_LOGIN_FIELDS: usize = 4;

#[derive(Debug)]
pub(crate) struct Field {
    pub node: NodeId,
    pub value: Value,
    /// The text of its label: a tick is written before it, and any other value after it. A field
    /// with no label in sight is its own anchor.
    pub anchor: NodeId,
    /// What it is called, when no text on the page says so.
    pub name: Option<String>,
    pub form: Option<NodeId>,
    /// It belongs to a search box or a login.
    pub is_of_site: bool,
}

/// The fields that hold something, in document order.
pub(crate) fn find(page: &Page, root: NodeId) -> Vec<Field> {
    let (mut found, mut labels) = (Vec::new(), Labels::new(page, root));
    // For each form, how many fields it has, and whether one takes a password.
    let mut forms: HashMap<Option<NodeId>, (usize, bool)> = HashMap::default();
    let mut unseen = Vec::new();
    let mut latest: Option<NodeId> = None;
    let form_of = |node| page.ancestors(node).find(|&up| page.tag(up) == "form");
    let mut note = |node: NodeId| {
        if latest.is_none_or(|outer| !page.contains(outer, node)) {
            let form = form_of(node);
            let (count, has_password) = forms.entry(form).or_default();
            *count += 1;
            *has_password |= values::is_password(page, node);
            if let Some(value) = values::of(page, node) {
                latest = Some(node);
                found.push((node, value, form));
            }
        }
    };
    for node in visible::nodes(page, root) {
        match page.tag(node) {
            "" => {}
            "label" => labels.add(node),
            _ if values::is_field(page, node) => note(node),
            _ => unseen
                .extend(page.children(node).next().filter(|&first| is_unseen_slider(page, first))),
        }
    }
    // A styled tick is a box that is drawn in the label, over an input that is not.
    let unseen = unseen.into_iter().chain(labels.unseen_ticks());
    found.extend(unseen.filter_map(|node| Some((node, values::of(page, node)?, form_of(node)))));
    found.sort_by_key(|(node, ..)| *node);

    let mut taken = HashSet::default();
    let fields = found.into_iter().filter_map(|(node, value, form)| {
        if labels.is_toggle(node) {
            return None;
        }
        let label = labels.of(node, &value);
        let anchor = label.anchor.filter(|&anchor| taken.insert(anchor));
        let value = values::without_secret(page, node, value, &label.text);
        let is_login = forms.get(&form).is_some_and(|&(count, is)| is && count <= MAX_LOGIN_FIELDS);
        // An empty box with no words beside it chooses a row, or opens a menu.
        if anchor.is_none() && value == Value::Tick(Some(false)) && !label.is_explained {
            return None;
        }
        Some(Field {
            node,
            value,
            anchor: anchor
                .or(page.parent(node).filter(|_| is_unseen_slider(page, node)))
                .unwrap_or(node),
            name: label.name,
            form,
            is_of_site: is_login || is_search(page, node),
        })
    });
    fields.collect()
}

/// A styled slider keeps its input out of sight, inside the thumb that is drawn for it.
fn is_unseen_slider(page: &Page, node: NodeId) -> bool {
    page.is_hidden(node)
        && page.attr(node, "type") == Some("range")
        && page.attr(node, "aria-valuenow").is_some()
}

fn is_search(page: &Page, field: NodeId) -> bool {
    page.attr(field, "type") == Some("search") && page.attr(field, "role") != Some("combobox")
        || matches!(page.attr(field, "name"), Some("q" | "s" | "search"))
        || page
            .ancestors(field)
            .take(8)
            .any(|up| page.tag(up) == "search" || page.attr(up, "role") == Some("search"))
}

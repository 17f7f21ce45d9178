//! The links beside a wiki's headings that edit their sections, in any language.

use tabreel_page::{NodeId, Page, tags};

use crate::visible;

const MAX_NODES: usize = 24;
const EDIT: &str = "edit bearbeiten ändern modifier éditer editar modifica bewerken edytuj redigera править редактировать 编辑 編輯 編集 편집 ✎ ✏";

/// Whether an inline element is such a link, or holds only those. It is in a heading or just after one.
pub(super) fn is_edit_link(page: &Page, node: NodeId, is_in_heading: bool) -> bool {
    if !(is_in_heading || follows_heading(page, node))
        || page.descendants(node).nth(MAX_NODES).is_some()
    {
        return false;
    }
    let links = || page.subtree(node).filter_map(|part| Some((part, page.attr(part, "href")?)));
    if links().next().is_none() {
        return false;
    }
    let is_linked = |text: NodeId| links().any(|(link, _)| page.contains(link, text));
    let words = || visible::texts(page, node);
    if words().any(|(text, words)| !is_linked(text) && words.contains(char::is_alphanumeric)) {
        return false;
    }
    let is_bracketed = words().next().is_some_and(|(_, first)| first.starts_with('['));
    let is_named =
        visible::class_words(page, node).any(|word| matches!(word, "edit" | "editsection"));
    let says_edit = words().all(|(_, text)| EDIT.split(' ').any(|it| it == text.to_lowercase()));
    let is_all = || {
        let heading = page.ancestors(node).find(|&up| tags::HEADINGS.contains(&page.tag(up)));
        heading.is_some_and(|up| visible::texts(page, up).all(|(it, _)| page.contains(node, it)))
    };
    is_named
        || links().any(|(_, address)| {
            let has =
                |word| address.split(|c: char| !c.is_ascii_alphabetic()).any(|part| part == word);
            // A page about editing needs no query or number to say what is edited.
            let has_target = address.contains(|c: char| c == '?' || c.is_ascii_digit());
            has("edit")
                && (is_bracketed || has("section") || (says_edit && has_target && !is_all()))
        })
}

fn follows_heading(page: &Page, node: NodeId) -> bool {
    let mut siblings = page.parent(node).into_iter().flat_map(|up| page.children(up).take(3));
    siblings.any(|other| other < node && tags::HEADINGS.contains(&page.tag(other)))
}

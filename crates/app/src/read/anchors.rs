//! The places in a page that an address's fragment can name.

use std::collections::HashSet;

use tabreel_library::Anchors;
use tabreel_page::{NodeId, Page};
use url::Url;

/// Sites put this before the ids in their users' text, and leave it out of links.
const USER_CONTENT: &str = "user-content-";

/// What is hidden, or is a control of the page's navigation, stands for another view and not for a place.
pub fn of(page: &Page) -> Anchors {
    let Ok(mut address) = Url::parse("about:blank") else { return Anchors::Unknown };
    let mut names = HashSet::from(["top".to_owned()]);
    let mut waiting = vec![page.root()];
    while let Some(node) = waiting.pop() {
        let named = page.attr(node, "name").filter(|_| page.tag(node) == "a");
        for name in page.attr(node, "id").into_iter().chain(named) {
            for name in [name].into_iter().chain(name.strip_prefix(USER_CONTENT)) {
                address.set_fragment(Some(name));
                names.extend(address.fragment().map(str::to_owned));
            }
        }
        let is_content = |&child: &NodeId| !page.is_hidden(child) && !is_control(page, child);
        waiting.extend(page.child_elements(node).filter(is_content));
    }
    Anchors::Named(names)
}

fn is_control(page: &Page, node: NodeId) -> bool {
    matches!(page.tag(node), "nav" | "button")
        || matches!(page.attr(node, "role"), Some("navigation" | "tablist" | "menu" | "menubar"))
}

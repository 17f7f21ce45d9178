//! Finding messages by a site's markers.

use tabreel_page::{NodeId, Page};

use super::markers::Site;
use super::{Markers, Message};
use crate::Role;

/// `None` unless the page is a conversation in this site's markup.
pub(super) fn messages(page: &Page, site: &Site, markers: &Markers) -> Option<Vec<Message>> {
    let is_at_home = page.url().is_some_and(|url| site.is_at(url));
    if !(is_at_home || site.user.may_match_in(page) || site.message.may_match_in(page)) {
        return None;
    }
    let roots = outermost(
        page,
        page.root(),
        |node| role(page, node, site).is_some(),
        |node| markers.skip.matches(page, node) || site.skip.matches(page, node),
    );
    let message = |&root: &NodeId| {
        Some(Message { role: role(page, root, site)?, roots: vec![root], activity: Vec::new() })
    };
    let messages: Vec<Message> = roots.iter().filter_map(message).collect();
    let has = |role| messages.iter().any(|message| message.role == role);
    // Elsewhere, the markup may be an answer pasted into an article, or a support widget beside one.
    let is_chat = if is_at_home {
        !messages.is_empty()
    } else {
        has(Role::User)
            && (has(Role::Assistant) || !site.row_keys.is_empty())
            && is_main_content(page, &roots)
    };
    is_chat.then_some(messages)
}

pub(super) fn role(page: &Page, node: NodeId, site: &Site) -> Option<Role> {
    if site.message.matches(page, node) {
        let has_reply = page.descendants(node).any(|part| site.reply.matches(page, part));
        return Some(if has_reply { Role::Assistant } else { Role::User });
    }
    match (site.user.anchor(page, node), site.reply.anchor(page, node)) {
        (None, None) => None,
        (user, reply) if user > reply => Some(Role::User),
        _ => Some(Role::Assistant),
    }
}

/// The visible elements that are wanted and lie in no other that is.
pub(super) fn outermost(
    page: &Page,
    root: NodeId,
    wanted: impl Fn(NodeId) -> bool,
    skip: impl Fn(NodeId) -> bool,
) -> Vec<NodeId> {
    let mut found = Vec::new();
    let mut passed = None;
    for node in page.subtree(root) {
        if page.as_text(node).is_some() || passed.is_some_and(|passed| page.contains(passed, node))
        {
            continue;
        }
        if page.is_hidden(node) || skip(node) {
            passed = Some(node);
        } else if wanted(node) {
            passed = Some(node);
            found.push(node);
        }
    }
    found
}

/// Whether the messages outweigh the page's other prose. Lists of past chats and other links are not prose.
fn is_main_content(page: &Page, roots: &[NodeId]) -> bool {
    const SLACK: usize = 400;
    let length = |node| {
        page.subtree(node)
            .filter_map(|part| page.as_text(part))
            .map(|text| text.trim().len())
            .sum::<usize>()
    };
    let is_aside = |node| {
        matches!(page.tag(node), "nav" | "aside" | "footer" | "a")
            || roots.binary_search(&node).is_ok()
    };
    let prose = outermost(
        page,
        page.body(),
        |node| matches!(page.tag(node), "p" | "pre" | "blockquote"),
        is_aside,
    );
    prose.into_iter().map(length).sum::<usize>()
        <= SLACK + roots.iter().copied().map(length).sum::<usize>()
}

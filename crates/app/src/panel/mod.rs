//! The Claude side panel: from a look at the browser to a [`PageGist`].

mod gist;
mod looking;
mod pairing;

use tabreel_access::{Document, Role, Snapshot};
use tabreel_browser::TabInfo;

use crate::policy::Policy;
use crate::{App, Caller, Error, ErrorKind, Warning};
pub use gist::{PageGist, exchange_count};
pub use looking::look;

pub struct PanelCapture {
    pub snapshot: Snapshot,
    /// The tabs that the extension or the debugging address shows, if either is there.
    pub tabs: Vec<TabInfo>,
    pub warnings: Vec<Warning>,
}

pub fn gist(captured: PanelCapture, app: &App) -> Result<PageGist, Error> {
    let (markers, policy) = (app.markers()?, Policy::logged_in(&app.home, Caller::Terminal));
    let pair = pairing::pair(&captured.snapshot, &captured.tabs, &markers)?;
    policy.may_list(&pair.page.url)?;
    let mut panel = pair.panel.clone();
    let refusal = drop_refused_frames(&mut panel, &policy);
    let chat = tabreel_chat::read_panel(&tabreel_access::to_page(&panel), &markers);
    if chat.turns.is_empty() {
        let empty = || {
            Error::new(
                ErrorKind::EmptyConversation,
                "Claude conversation is empty",
                "Start a conversation in the side panel.",
            )
        };
        return Err(refusal.unwrap_or_else(empty));
    }
    let warnings = captured.warnings.into_iter().chain(pair.warnings).collect();
    Ok(PageGist::new(chat, &pair.page, &panel.title, captured.snapshot.source, warnings))
}

/// A snapshot that is fit to hand over: a conversation about a refused site is as closed as the site.
pub fn redacted(captured: PanelCapture, app: &App) -> Result<Snapshot, Error> {
    let (markers, policy) = (app.markers()?, Policy::logged_in(&app.home, Caller::Terminal));
    if let Ok(pair) = pairing::pair(&captured.snapshot, &captured.tabs, &markers) {
        policy.may_list(&pair.page.url)?;
    }
    let mut snapshot = captured.snapshot;
    snapshot.windows.retain(|window| {
        window.documents.iter().all(|document| policy.may_list(&document.url).is_ok())
    });
    for document in snapshot.windows.iter_mut().flat_map(|window| &mut window.documents) {
        drop_refused_frames(document, &policy);
    }
    Ok(snapshot)
}

/// Returns why the last of them was refused.
fn drop_refused_frames(document: &mut Document, policy: &Policy) -> Option<Error> {
    let (mut refusal, mut dropped_at) = (None, None);
    document.nodes.retain(|node| {
        if dropped_at.is_some_and(|depth| node.depth > depth) {
            return false;
        }
        let address = match node.role {
            Role::Document => node.attr("url"),
            _ => node.attr("src").filter(|_| node.attr("tag") == Some("iframe")),
        };
        let refused = address.and_then(|address| policy.may_list(address).err());
        dropped_at = refused.is_some().then_some(node.depth);
        refusal = refused.map(Error::from).or(refusal.take());
        dropped_at.is_none()
    });
    refusal
}

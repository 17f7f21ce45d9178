//! Which panel is meant, and which page it is about.

use tabreel_access::{Document, Snapshot, Window};
use tabreel_browser::TabInfo;
use tabreel_chat::Markers;
use url::Url;

use crate::{Error, ErrorKind, Warning, WarningKind};

pub struct Pair<'a> {
    pub panel: &'a Document,
    pub page: Document,
    pub warnings: Vec<Warning>,
}

pub fn pair<'a>(
    snapshot: &'a Snapshot,
    tabs: &[TabInfo],
    markers: &Markers,
) -> Result<Pair<'a>, Error> {
    let active_tab = tabs.iter().find(|tab| tab.active);
    // A system cannot always say which window is in front while a terminal has the focus. The extension can.
    let is_front = |window: &Window| {
        window.active
            || page_in(window).zip(active_tab).is_some_and(|(page, tab)| page.url == tab.url)
    };
    let mut windows: Vec<&Window> = snapshot.windows.iter().collect();
    windows.sort_by_key(|window| (!window.active, !is_front(window), window.minimised));
    let panel_in = |window: &'a Window| {
        window.documents.iter().find(|document| markers.is_panel(&document.url, &document.title))
    };
    let mut panels = windows.iter().filter_map(|&window| Some((window, panel_in(window)?)));
    let (window, panel) = panels.next().ok_or_else(|| {
        let message =
            "No Claude conversation found. Open the Claude Chrome Extension side panel first.";
        Error::new(
            ErrorKind::NoPanel,
            message,
            "Select the tab that the panel belongs to, so that it is on show.",
        )
    })?;

    let mut warnings = Vec::new();
    if !is_front(window) && panels.next().is_some() {
        let message = "Several windows have a Claude panel and none is in front. Close the others if this is the wrong one.";
        warnings.push(Warning::note(WarningKind::SeveralPanels, message));
    }
    if window.minimised {
        let message = "The window is minimised, and Chrome may not have updated its tree since. Restore it and capture again.";
        warnings.push(Warning::missing(WarningKind::Stale, message));
    }
    let of_tab = |tab: &TabInfo| Document {
        url: tab.url.clone(),
        title: tab.title.clone(),
        nodes: Vec::new(),
    };
    let page = (tab_number(&panel.url)
        .and_then(|number| tabs.iter().find(|tab| tab.number == number))
        .map(of_tab))
    .or_else(|| page_in(window).cloned())
    .or_else(|| active_tab.map(of_tab))
    .or_else(|| windows.iter().find_map(|window| page_in(window)).cloned())
    .ok_or_else(|| {
        Error::new(ErrorKind::NoTab, "No active tab found", "Open a tab in the panel's window.")
    })?;
    Ok(Pair { panel, page, warnings })
}

/// The panel's address names the tab under discussion.
pub fn tab_number(panel_url: &str) -> Option<u32> {
    Url::parse(panel_url).ok()?.query_pairs().find(|(name, _)| name == "tabId")?.1.parse().ok()
}

/// A window's tab comes before its panels. Parts of Chrome's own frame are documents too.
fn page_in(window: &Window) -> Option<&Document> {
    let is_tab = |document: &&Document| {
        Url::parse(&document.url).is_ok_and(|url| {
            !matches!(url.scheme(), "chrome-extension" | "devtools" | "chrome-untrusted")
                && !url
                    .host_str()
                    .is_some_and(|host| host.ends_with(".top-chrome") || host == "newtab-footer")
        })
    };
    window.documents.iter().find(is_tab)
}

//! Taking a snapshot of the browser: over CDP if there is an address for it, else through the system.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde::Deserialize;
use tabreel_access::{Document, Snapshot, Source, Window};
use tabreel_browser::{
    Browser, CdpBrowser, Content, Guard, Hop, Plan, Refusal, Tab, TabId, TabInfo,
};
use tokio::time::timeout;
use url::Url;

use super::{PanelCapture, pairing};
use crate::policy::Policy;
use crate::{Context, Deadline, Error, Progress, Warning, read};

/// Pairing has other ways, so a browser that is slow to answer is not waited for.
const PAIRING_PATIENCE: Duration = Duration::from_secs(2);

pub async fn look(context: &Context) -> Result<PanelCapture, Error> {
    let deadline = Deadline::after(None)?;
    context.report(Progress::Connecting);
    let looking = async {
        match context.app.cdp_browser().await? {
            Some(browser) => over_cdp(context, &browser, deadline).await,
            None => through_system(context, deadline).await,
        }
    };
    context.within(deadline.extended(PAIRING_PATIENCE), looking).await
}

async fn through_system(context: &Context, deadline: Deadline) -> Result<PanelCapture, Error> {
    let markers = context.app.markers()?;
    context.report(Progress::Note("Capturing...".into()));
    let is_panel = move |document: &Document| markers.is_panel(&document.url, &document.title);
    let taking = tokio::task::spawn_blocking(move || {
        tabreel_access::take(&is_panel, deadline.at.into_std())
    });
    let snapshot = taking.await.map_err(Error::internal)??;
    let mut tabs = Vec::new();
    let listing = async {
        for browser in context.app.user_browsers().await.unwrap_or_default() {
            tabs.extend(browser.tabs().await.unwrap_or_default());
        }
    };
    let _ = timeout(PAIRING_PATIENCE, listing).await;
    Ok(PanelCapture { snapshot, tabs, warnings: Vec::new() })
}

async fn over_cdp(
    context: &Context,
    browser: &CdpBrowser,
    deadline: Deadline,
) -> Result<PanelCapture, Error> {
    let markers = context.app.markers()?;
    let tabs = browser.tabs().await?;
    let guard = Arc::new(PanelGuard(Policy::logged_in(&context.app.home, context.caller)));
    // Each tab may have a panel of its own, and those out of sight stay alive.
    let mut panels = Vec::new();
    for target in browser.targets().await? {
        if target.r#type == "page" && markers.is_panel(&target.url, &target.title) {
            let tab = browser.take(&browser.tab_id(&target.target_id), guard.clone()).await?;
            let state = timeout(PAIRING_PATIENCE, state(tab.as_ref(), &target.url)).await;
            panels.push((state.ok().flatten().unwrap_or_default(), target, tab));
        }
    }
    let is_about_active = |state: &DocumentState| {
        tabs.iter().any(|tab| tab.active && Some(&tab.url) == state.url.as_ref())
    };
    panels.sort_by_key(|(state, ..)| (!state.visible, !state.focused, !is_about_active(state)));
    let mut captured = PanelCapture {
        snapshot: Snapshot { source: Source::Cdp, windows: Vec::new() },
        tabs,
        warnings: Vec::new(),
    };
    let Some((state, target, tab)) = panels.into_iter().next() else { return Ok(captured) };

    let on_phase = read::phase_reporter(context);
    let plan = Plan { row_keys: &markers.row_keys(), ..read::plan(deadline, &on_phase) };
    let capture = tabreel_browser::capture(tab.as_ref(), &plan).await?;
    let nodes = if let Content::Page(page) = &capture.content {
        tabreel_access::from_page(page)
    } else {
        Vec::new()
    };
    captured.warnings.extend(capture.warnings.iter().map(Warning::from));
    let active = captured
        .tabs
        .iter()
        .find(|tab| tab.active)
        .map(|TabInfo { url, title, .. }| (url.clone(), title.clone()));
    let page = state.url.zip(state.title).or(active).map(|(url, title)| Document {
        url,
        title,
        nodes: Vec::new(),
    });
    let panel = Document { url: target.url, title: target.title, nodes };
    captured.snapshot.windows.push(Window {
        active: true,
        minimised: false,
        documents: page.into_iter().chain([panel]).collect(),
    });
    Ok(captured)
}

#[derive(Default, Deserialize)]
struct DocumentState {
    visible: bool,
    focused: bool,
    url: Option<String>,
    title: Option<String>,
}

/// CDP does not know Chrome's tab numbers, so the panel is asked which page it belongs to.
async fn state(tab: &dyn Tab, panel_url: &str) -> Option<DocumentState> {
    let find = match pairing::tab_number(panel_url) {
        Some(number) => format!("chrome.tabs.get({number})"),
        None => "chrome.tabs.query({ active: true, currentWindow: true }).then((tabs) => tabs[0])"
            .to_owned(),
    };
    let expression = format!(
        "(async () => {find})().catch(() => null).then((tab) => \
         ({{ visible: !document.hidden, focused: document.hasFocus(), url: tab?.url, title: tab?.title }}))"
    );
    DocumentState::deserialize(tab.driver().await.ok()?.evaluate(&expression).await.ok()?).ok()
}

/// The panel's own document may be read, its frames as the policy says, and nothing may be pressed.
struct PanelGuard(Policy);

#[async_trait]
impl Guard for PanelGuard {
    async fn may_open(&self, hop: Hop<'_>) -> Result<(), Refusal> {
        self.may_read(hop.url)
    }

    fn may_come_from(&self, url: &Url, address: SocketAddr) -> Result<(), Refusal> {
        self.0.may_come_from(url, address)
    }

    fn secrets(&self, tab: &TabId) -> Vec<String> {
        self.0.secrets(tab)
    }

    fn add_secret(&self, tab: &TabId, key: Option<&str>, value: &str) -> Result<(), Refusal> {
        self.0.add_secret(tab, key, value)
    }

    fn may_read(&self, url: &Url) -> Result<(), Refusal> {
        self.0.may_list(url.as_str())
    }

    fn may_act(&self, _: &Url) -> Result<(), Refusal> {
        Err(Refusal {
            message: "the side panel is only read".into(),
            hint: "Open what is folded, and capture again.".into(),
        })
    }
}

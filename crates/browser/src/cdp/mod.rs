//! All that speaks the DevTools protocol: a browser that we launch or reach by its address, and a tab's
//! debugger, which the extension lends too. No method's name stands outside this module.

mod closer;
mod connection;
mod debugger;
mod downloads;
mod driving;
mod input;
mod inspecting;
mod launch;
mod listeners;
mod log;
mod monitor;
mod remote_file;
mod scratch;
pub mod screencast;
mod spare;
mod storage;
mod tab;
pub mod transport;
mod unleased;
mod wiping;
mod world;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;
use url::Url;

use crate::wait::PROMPTLY;
use crate::{Browser, Error, Guard, Tab, TabId, TabInfo, lock};
use closer::{Closer, Place};
pub use connection::{Connection, Session};
pub use debugger::Debugger;
use downloads::Downloads;
pub use downloads::keep_as;
pub use launch::{Launch, is_root};
use launch::{Process, launch};
pub use log::EventLog;
pub use monitor::report_in;
use spare::Spare;
use tab::{Attachment, Blank, CdpTab};
pub use unleased::Unleased;

/// A browser that is killed sooner may lose its latest cookies.
const PROFILE_WRITTEN_WITHIN: Duration = Duration::from_secs(5);

type Slot = Arc<tokio::sync::Mutex<Option<Arc<Attachment>>>>;

pub struct CdpBrowser {
    id: String,
    connection: Connection,
    /// By target. Holding a slot's lock is holding the tab.
    slots: Mutex<HashMap<String, Slot>>,
    /// What each slot holds, for those who do not wait for it.
    attachments: Mutex<HashMap<String, std::sync::Weak<Attachment>>>,
    spare: Arc<Spare>,
    /// Only those of a browser that we launched or borrowed are ours to keep.
    downloads: Option<Arc<Downloads>>,
    process: Mutex<Option<Process>>,
    launched: bool,
    keeps_profile: bool,
    /// We launched it, and nobody sees its tabs.
    headless: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    pub target_id: String,
    pub r#type: String,
    pub url: String,
    pub title: String,
    pub opener_id: Option<String>,
    pub browser_context_id: Option<String>,
}

impl CdpBrowser {
    pub async fn launch(options: &Launch) -> Result<Self, Error> {
        let (connection, process) = launch(options).await?;
        connection.root().send("Browser.setDownloadBehavior", no_downloads());
        Ok(Self {
            id: "own".to_owned(),
            downloads: Some(Arc::new(Downloads::follow(&connection.root(), None))),
            connection,
            slots: Mutex::default(),
            attachments: Mutex::default(),
            spare: Arc::default(),
            process: Mutex::new(Some(process)),
            launched: true,
            keeps_profile: options.profile.is_some(),
            headless: !options.headed,
        })
    }

    /// `address` is the `ws://` address of the browser itself.
    pub async fn connect(address: &str) -> Result<Self, Error> {
        let failed = |reason| Error::connect(address, reason);
        Ok(Self {
            id: "cdp".to_owned(),
            downloads: None,
            connection: transport::over_websocket(address).await.map_err(failed)?,
            slots: Mutex::default(),
            attachments: Mutex::default(),
            spare: Arc::default(),
            process: Mutex::default(),
            launched: false,
            keeps_profile: true,
            headless: false,
        })
    }

    /// A browser that is lent to us, and may be on another machine. It downloads into `profile`, which its
    /// lender removes, or else into its system's temporary folder.
    pub async fn borrow(address: &str, profile: Option<&str>) -> Result<Self, Error> {
        let browser = Self::connect(address).await?;
        let root = browser.connection.root();
        let version: serde_json::Value = root.call("Browser.getVersion", json!({})).await?;
        let is_windows = version["userAgent"].as_str().is_some_and(|it| it.contains("Windows"));
        let temporary = if is_windows { r"C:\Windows\Temp" } else { "/tmp" };
        let folder = format!("{}/tabreel-downloads", profile.unwrap_or(temporary));
        Ok(Self { downloads: Some(Arc::new(Downloads::follow(&root, Some(folder)))), ..browser })
    }

    /// Ends a browser that we launched. Any other first gets to close the tabs that we opened.
    pub async fn close(&self) {
        let (root, process) = (self.connection.root(), lock(&self.process).take());
        match process {
            Some(mut process) if self.keeps_profile => {
                root.send("Browser.close", json!({}));
                process.wait(PROFILE_WRITTEN_WITHIN).await;
            }
            Some(process) => drop(process),
            None => drop(timeout(PROMPTLY, root.run("Browser.getVersion", json!({}))).await),
        }
    }

    /// None of its tabs is in use, or was opened to stay.
    pub fn is_idle(&self) -> bool {
        self.forget_closed();
        lock(&self.slots).is_empty()
    }

    /// Every target, an extension's side panel included.
    pub async fn targets(&self) -> Result<Vec<Target>, Error> {
        let all = targets(&self.connection.root()).await?;
        self.forget_closed();
        Ok(all)
    }

    pub fn tab_id(&self, target: &str) -> TabId {
        tab_id(&self.id, target)
    }

    /// A blank tab whose downloads go to `downloads`. If `isolated`, it shares no cookies or storage
    /// with any other, and the tabs that it opens close with it.
    pub async fn open_with(
        &self,
        guard: Arc<dyn Guard>,
        isolated: bool,
        downloads: Option<&Path>,
    ) -> Result<Box<dyn Tab>, Error> {
        self.forget_closed();
        let behaviour = match (&self.downloads, downloads) {
            (Some(all), Some(folder)) => Some(all.behaviour_for(folder)),
            (Some(_), None) if isolated => Some(no_downloads()),
            _ => None,
        };
        let place = match self {
            Self { headless: true, .. } => Place::OwnWindow,
            Self { launched: true, .. } => Place::InFront,
            _ => Place::Behind,
        };
        let opening = Closer::open(self.connection.root(), place, isolated, behaviour);
        // In a task of its own, so that a tab that opens after we are cancelled is still closed.
        let closer = tokio::spawn(opening).await.map_err(|_| Error::Disconnected)??;
        let tab = self.hold(&closer.target, true, guard).await?;
        if place == Place::OwnWindow {
            tab.stay_awake();
        }
        Ok(Box::new(tab.closing(closer)))
    }

    /// An isolated tab in which to read `url`.
    pub async fn open_to_read(
        &self,
        guard: Arc<dyn Guard>,
        url: &Url,
    ) -> Result<Box<dyn Tab>, Error> {
        if !self.headless {
            return self.open_with(guard, true, None).await;
        }
        self.forget_closed();
        let Blank { closer, attachment } = match self.spare.take(url).await {
            Some(blank) => blank,
            None => tokio::spawn(self.blank(&guard)).await.map_err(|_| Error::Disconnected)??,
        };
        let slot = Arc::new(tokio::sync::Mutex::new(Some(attachment)));
        lock(&self.slots).insert(closer.target.clone(), slot);
        let (tab, next) =
            (self.hold(&closer.target, true, guard.clone()).await?, self.blank(&guard));
        let warmed = async {
            let blank = next.await?;
            timeout(PROMPTLY, blank.warm_up()).await.unwrap_or(Ok(())).map(|()| blank)
        };
        Ok(Box::new(tab.closing(closer).passing_to(self.spare.afterwards(url, warmed))))
    }

    fn blank(&self, guard: &Arc<dyn Guard>) -> impl Future<Output = Result<Blank, Error>> + use<> {
        let (connection, id, guard) = (self.connection.clone(), self.id.clone(), guard.clone());
        async move {
            let closer =
                Closer::open(connection.root(), Place::OwnWindow, true, Some(no_downloads()))
                    .await?;
            let (session, tab) =
                (attach(&connection, &closer.target).await?, tab_id(&id, &closer.target));
            let debugger =
                Debugger::start(session, closer.target.clone(), (tab, guard), true, None).await?;
            debugger.stay_awake();
            Ok(Blank { closer, attachment: Arc::new(Attachment::new(debugger, true, None)) })
        }
    }

    /// From now on, the downloads of an isolated tab and of the tabs that it opens come into `folder`.
    pub async fn download_into(&self, tab: &TabId, folder: &Path) -> Result<(), Error> {
        let Some(downloads) = &self.downloads else { return Ok(()) };
        let mut behaviour = downloads.behaviour_for(folder);
        behaviour["browserContextId"] = self.target_of(tab).await?.browser_context_id.into();
        self.connection.root().run("Browser.setDownloadBehavior", behaviour).await
    }

    async fn target_of(&self, tab: &TabId) -> Result<Target, Error> {
        let mut targets = self.targets().await?.into_iter();
        targets.find(|target| self.tab_id(&target.target_id) == *tab).ok_or(Error::Closed)
    }

    fn forget_closed(&self) {
        let is_live = |attachment: &Option<Arc<Attachment>>| {
            attachment.as_ref().is_some_and(|attachment| !attachment.is_closed())
        };
        lock(&self.attachments).retain(|_, attachment| attachment.strong_count() > 0);
        lock(&self.slots).retain(|_, slot| {
            Arc::strong_count(slot) > 1 || slot.try_lock().is_ok_and(|held| is_live(&held))
        });
    }

    async fn hold(&self, target: &str, ours: bool, guard: Arc<dyn Guard>) -> Result<CdpTab, Error> {
        let slot = lock(&self.slots).entry(target.to_owned()).or_default().clone();
        let mut held = slot.lock_owned().await;
        let attachment = match held.as_ref() {
            Some(attachment) => attachment.clone(),
            None => {
                let (session, tab) = (attach(&self.connection, target).await?, self.tab_id(target));
                let debugger =
                    Debugger::start(session, target.to_owned(), (tab, guard.clone()), ours, None)
                        .await?;
                held.insert(Arc::new(Attachment::new(
                    debugger,
                    self.launched,
                    self.downloads.clone(),
                )))
                .clone()
            }
        };
        lock(&self.attachments).insert(target.to_owned(), Arc::downgrade(&attachment));
        Ok(CdpTab::new(self.tab_id(target), attachment, held, guard))
    }

    /// CDP does not say which tab is in front, so each is asked how it stands.
    async fn describe(&self, target: Target) -> (u8, TabInfo) {
        #[derive(Deserialize)]
        struct Evaluated {
            result: Returned,
        }
        #[derive(Deserialize)]
        struct Returned {
            value: (bool, bool, bool),
        }
        let mut standing = None;
        if !self.launched
            && let Ok(session) = attach(&self.connection, &target.target_id).await
        {
            let expression =
                "[!document.hidden, document.hasFocus(), document.readyState != 'complete']";
            let asked = session.call::<Evaluated>(
                "Runtime.evaluate",
                json!({ "expression": expression, "returnByValue": true }),
            );
            standing = timeout(PROMPTLY, asked).await.ok().and_then(Result::ok);
            self.connection
                .root()
                .send("Target.detachFromTarget", json!({ "sessionId": session.id() }));
        }
        let (visible, focused, loading) =
            standing.map(|said| said.result.value).unwrap_or_default();
        let id = self.tab_id(&target.target_id);
        let number = u32::from_str_radix(&id.tab, 16).unwrap_or_default() >> 1;
        let Target { url, title, .. } = target;
        let rank = u8::from(visible) + u8::from(visible && focused);
        (rank, TabInfo { id, number, url, title, active: false, loading, discarded: false })
    }
}

#[async_trait]
impl Browser for CdpBrowser {
    fn id(&self) -> &str {
        &self.id
    }

    fn name(&self) -> &str {
        if self.launched { "Tabreel's own browser" } else { "The browser at the debugging address" }
    }

    fn is_connected(&self) -> bool {
        self.connection.is_open()
    }

    async fn tabs(&self) -> Result<Vec<TabInfo>, Error> {
        let is_tab = |target: &Target| {
            target.r#type == "page"
                && !target.url.starts_with("chrome-extension:")
                && !target.url.starts_with("devtools:")
        };
        let targets = self.targets().await?.into_iter().filter(is_tab);
        let mut ranked = join_all(targets.map(|target| self.describe(target))).await;
        ranked.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
        let mut tabs: Vec<TabInfo> = ranked.into_iter().map(|(_, tab)| tab).collect();
        if let Some(first) = tabs.first_mut().filter(|_| !self.launched) {
            first.active = true;
        }
        Ok(tabs)
    }

    async fn take(&self, tab: &TabId, guard: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error> {
        self.forget_closed();
        let known = lock(&self.slots).keys().find(|target| self.tab_id(target) == *tab).cloned();
        let target = match known {
            Some(target) => target,
            None => self.target_of(tab).await?.target_id,
        };
        Ok(Box::new(self.hold(&target, false, guard).await?))
    }

    async fn open(&self, guard: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error> {
        self.open_with(guard, false, None).await
    }
}

async fn attach(connection: &Connection, target: &str) -> Result<Session, Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Attached {
        session_id: String,
    }
    let params = json!({ "targetId": target, "flatten": true });
    let attached: Attached = connection.root().call("Target.attachToTarget", params).await?;
    Ok(connection.session(&attached.session_id))
}

fn no_downloads() -> serde_json::Value {
    json!({ "behavior": "deny", "eventsEnabled": true })
}

async fn targets(root: &Session) -> Result<Vec<Target>, Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Targets {
        target_infos: Vec<Target>,
    }
    Ok(root.call::<Targets>("Target.getTargets", json!({})).await?.target_infos)
}

/// Target ids are random, so their first 32 bits are never seen twice in practice.
fn tab_id(browser: &str, target: &str) -> TabId {
    TabId {
        browser: browser.to_owned(),
        tab: target.chars().take(8).collect::<String>().to_lowercase(),
    }
}

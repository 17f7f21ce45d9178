//! A tab through the extension. The debugger stays off until something needs it.

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use tokio::sync::OnceCell;
use tokio::sync::mpsc::UnboundedSender;

use super::LinkedBrowser;
use super::steering::Steering;
use crate::cdp::{Debugger, Session, report_in};
use crate::inspector::Log;
use crate::messages::{Report, Request};
use crate::{Dialog, Driver, Error, FrameId, Guard, Navigator, Tab, TabId, lock};

pub struct LinkedTab {
    host: Session,
    id: TabId,
    number: u32,
    ours: bool,
    guard: Arc<dyn Guard>,
    debugger: Mutex<Option<Arc<Debugger>>>,
    attaching: tokio::sync::Mutex<()>,
    /// Only in a browser that has no debugger.
    steering: Option<OnceCell<Arc<Steering>>>,
    /// The document that each frame last answered from.
    documents: Mutex<HashMap<FrameId, String>>,
}

impl LinkedTab {
    pub fn new(browser: &LinkedBrowser, number: u32, ours: bool, guard: Arc<dyn Guard>) -> Self {
        let (host, id, (debugger, attaching, documents)) =
            (browser.host(), browser.tab_id(number), Default::default());
        let steering = browser.hello.lacks_debugger.then(OnceCell::new);
        Self { host, id, number, ours, guard, debugger, attaching, steering, documents }
    }

    async fn debugger(&self) -> Result<Arc<Debugger>, Error> {
        #[derive(Deserialize)]
        struct Attached {
            target: String,
            dialog: Option<Dialog>,
            awake: bool,
        }
        let _attaching = self.attaching.lock().await;
        if let Some(debugger) = self.attached_debugger().filter(|debugger| !debugger.is_lost()) {
            return Ok(debugger);
        }
        let Attached { target, dialog, awake } =
            self.host.call("Tabreel.attach", json!({ "tab": self.number })).await?;
        let debugger = Debugger::start(
            self.host.sibling(&self.number.to_string()),
            target,
            (self.id(), self.guard.clone()),
            self.ours && dialog.is_none(),
            dialog,
        )
        .await?;
        debugger.awake.store(awake, Ordering::Relaxed);
        Ok(lock(&self.debugger).insert(Arc::new(debugger)).clone())
    }

    fn attached_debugger(&self) -> Option<Arc<Debugger>> {
        lock(&self.debugger).clone()
    }

    async fn ask<T: DeserializeOwned>(
        &self,
        method: &str,
        frame: &FrameId,
        mut params: Value,
    ) -> Result<T, Error> {
        (params["tab"], params["frame"]) = (self.number.into(), frame.0.as_str().into());
        let asked = self.host.call(method, params);
        match self.attached_debugger() {
            Some(debugger) => {
                debugger
                    .unless_troubled(|error| !matches!(error, Error::NoDebugger(_)), asked)
                    .await
            }
            None => asked.await,
        }
    }
}

#[async_trait]
impl Tab for LinkedTab {
    fn id(&self) -> TabId {
        self.id.clone()
    }

    fn guard(&self) -> &dyn Guard {
        self.guard.as_ref()
    }

    fn main_frame(&self) -> FrameId {
        FrameId("0".to_owned())
    }

    async fn call(&self, frame: &FrameId, request: &Request) -> Result<String, Error> {
        #[derive(Deserialize)]
        struct Answered {
            answer: String,
            document: String,
        }
        let Answered { answer, document } =
            self.ask("Tabreel.call", frame, json!({ "request": request })).await?;
        match lock(&self.documents).insert(frame.clone(), document.clone()) {
            Some(earlier) if earlier != document => Err(Error::Navigated),
            _ => Ok(answer),
        }
    }

    /// An extension's page code can open them itself.
    async fn expose_shadow_roots(&self, _: &FrameId) -> Result<bool, Error> {
        Ok(false)
    }

    async fn probe(&self, frame: &FrameId) -> Result<(), Error> {
        self.ask::<IgnoredAny>("Tabreel.probe", frame, json!({})).await.map(drop)
    }

    async fn child_frame(&self, parent: &FrameId, element: u32) -> Result<Option<FrameId>, Error> {
        #[derive(Deserialize)]
        struct Found {
            frame: Option<String>,
        }
        let found: Found =
            self.ask("Tabreel.childFrame", parent, json!({ "element": element })).await?;
        Ok(found.frame.map(FrameId))
    }

    async fn driver(&self) -> Result<Arc<dyn Driver>, Error> {
        Ok(self.debugger().await?)
    }

    fn attached(&self) -> Option<Arc<dyn Driver>> {
        Some(self.attached_debugger()?)
    }

    async fn navigator(&self) -> Result<Arc<dyn Navigator>, Error> {
        let Some(steering) = &self.steering else { return Ok(self.debugger().await?) };
        let start = async || {
            Steering::start(&self.host, (self.id(), self.number), self.guard.clone())
                .await
                .map(Arc::new)
        };
        Ok(steering.get_or_try_init(start).await?.clone())
    }

    fn attached_navigator(&self) -> Option<Arc<dyn Navigator>> {
        match &self.steering {
            Some(steering) => Some(steering.get()?.clone()),
            None => Some(self.attached_debugger()?),
        }
    }

    async fn keep(&self) -> Result<(), Error> {
        self.host.run("Tabreel.keep", json!({ "tab": self.number })).await
    }

    async fn close(&self) -> Result<(), Error> {
        self.host.run("Tabreel.close", json!({ "tab": self.number })).await
    }

    async fn is_open(&self) -> bool {
        self.host.call("Tabreel.isOpen", json!({ "tab": self.number })).await.unwrap_or(false)
    }

    async fn popups(&self) -> Result<Vec<TabId>, Error> {
        let numbers: Vec<u32> =
            self.host.call("Tabreel.opened", json!({ "tab": self.number })).await?;
        Ok(numbers.into_iter().map(|number| super::tab_id(&self.id.browser, number)).collect())
    }

    async fn record(&self, reports: UnboundedSender<Report>) -> Result<(), Error> {
        // Only dialogs and downloads need the debugger, so a recording goes on without it.
        if let Ok(debugger) = self.debugger().await {
            debugger.rest();
            lock(&debugger.monitor.state).recorder = Some(reports.clone());
        }
        let mut events = self.host.sibling(&format!("{}:recording", self.number)).listen();
        tokio::spawn(async move {
            while let Some(event) = events.recv().await
                && report_in(&event).is_none_or(|report| reports.send(report).is_ok())
            {}
        });
        self.host.run("Tabreel.record", json!({ "tab": self.number })).await
    }

    async fn kept_log(&self) -> Result<Option<Log>, Error> {
        #[derive(Deserialize)]
        struct Heard {
            since: f64,
        }
        let tab = json!({ "tab": self.number });
        // The extension answers behind all the events that it has had, so the host has them by then.
        let Heard { since } = self.host.call("Tabreel.heardSince", tab.clone()).await?;
        Ok(Some(Log { since, ..self.host.call("Tabreel.log", tab).await? }))
    }

    fn announce(&self, doing: &str) {
        self.host.send("Tabreel.doing", json!({ "text": doing }));
    }

    fn driver_frame(&self, frame: &FrameId) -> Option<FrameId> {
        self.attached_debugger()
            .filter(|_| *frame == self.main_frame())
            .map(|debugger| debugger.main_frame())
    }
}

impl Drop for LinkedTab {
    fn drop(&mut self) {
        self.host.send("Tabreel.release", json!({ "tab": self.number }));
    }
}

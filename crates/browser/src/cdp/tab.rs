//! A tab over CDP.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde_json::json;
use tokio::sync::OwnedMutexGuard;

use tokio::sync::mpsc::UnboundedSender;

use super::closer::Closer;
use super::connection::Session;
use super::debugger::Debugger;
use super::downloads::Downloads;
use super::monitor::{Mode, install_recorder};
use super::world::World;
use crate::messages::{Report, Request};
use crate::{Download, Driver, Error, FrameId, Guard, Tab, TabId, lock};

/// What we know of a tab. It outlives each use, and with it the page script's memory of the page.
pub struct Attachment {
    debugger: Arc<Debugger>,
    /// We launched the browser, so its tabs are never handed back to anyone.
    launched: bool,
    downloads: Option<Arc<Downloads>>,
    worlds: Mutex<HashMap<FrameId, World>>,
    /// The session of each child frame's parent, which is its own too unless it is remote.
    parents: Mutex<HashMap<FrameId, Session>>,
}

/// A tab of ours that nobody is using.
pub struct Blank {
    pub closer: Closer,
    pub attachment: Arc<Attachment>,
}

/// Takes a tab that is no longer in use, and would otherwise be closed.
type Heir = Box<dyn FnOnce(Blank) + Send>;

pub struct CdpTab {
    id: TabId,
    attachment: Arc<Attachment>,
    guard: Arc<dyn Guard>,
    closer: Mutex<Option<Closer>>,
    heir: Mutex<Option<Heir>>,
    held: Option<OwnedMutexGuard<Option<Arc<Attachment>>>>,
    records: AtomicBool,
}

impl Attachment {
    pub fn new(debugger: Debugger, launched: bool, downloads: Option<Arc<Downloads>>) -> Self {
        Self {
            debugger: Arc::new(debugger),
            launched,
            downloads,
            worlds: Mutex::default(),
            parents: Mutex::default(),
        }
    }

    pub fn is_closed(&self) -> bool {
        matches!(*self.debugger.monitor.trouble.borrow(), Some(Error::Closed))
    }

    fn session_of(&self, frame: &FrameId) -> Session {
        let remote = self.debugger.remote_session(frame);
        remote
            .or_else(|| lock(&self.parents).get(frame).cloned())
            .unwrap_or_else(|| self.debugger.session().clone())
    }

    async fn world(&self, frame: &FrameId) -> Result<World, Error> {
        if let Some(world) = lock(&self.worlds).get(frame) {
            return Ok(world.clone());
        }
        let world = World::create(self.debugger.clone(), self.session_of(frame), frame).await?;
        lock(&self.worlds).insert(frame.clone(), world.clone());
        Ok(world)
    }

    /// A world ends with its document; the next call makes a new one.
    fn check<T>(&self, frame: &FrameId, result: Result<T, Error>) -> Result<T, Error> {
        if matches!(result, Err(Error::Navigated)) {
            lock(&self.worlds).remove(frame);
        }
        result
    }
}

impl Blank {
    pub fn debugger(&self) -> &Debugger {
        &self.attachment.debugger
    }

    pub fn is_sound(&self) -> bool {
        self.debugger().monitor.trouble.borrow().is_none()
    }

    /// Has its process load its fonts and compile the page script, as the first read in it would have to.
    pub async fn warm_up(&self) -> Result<(), Error> {
        let text = "document.body.innerHTML = '<h1>A</h1><p>a <b>b</b> <i>c</i> <code>d</code>'";
        self.debugger().run("Runtime.evaluate", json!({ "expression": text })).await?;
        let world = self.attachment.world(&self.debugger().main_frame()).await?;
        for request in [Request::LoadState { after: None }, Request::Snapshot, Request::Survey] {
            world.call(&request).await?;
        }
        lock(&self.attachment.worlds).clear();
        world.call(&Request::Finish).await.map(drop)
    }
}

impl CdpTab {
    pub fn new(
        id: TabId,
        attachment: Arc<Attachment>,
        held: OwnedMutexGuard<Option<Arc<Attachment>>>,
        guard: Arc<dyn Guard>,
    ) -> Self {
        attachment.debugger.set_guard(guard.clone());
        lock(&attachment.worlds).retain(|_, world| world.is_current());
        Self {
            id,
            attachment,
            guard,
            closer: Mutex::default(),
            heir: Mutex::default(),
            held: Some(held),
            records: false.into(),
        }
    }

    /// Beside whoever holds the tab, whose guard stays in force.
    pub fn shared(id: TabId, attachment: Arc<Attachment>, guard: Arc<dyn Guard>) -> Self {
        let (closer, heir, records) = Default::default();
        Self { id, attachment, guard, closer, heir, held: None, records }
    }

    pub fn unleased(mut self) -> Self {
        self.held = None;
        self
    }

    pub fn closing(self, closer: Closer) -> Self {
        *lock(&self.closer) = Some(closer);
        self
    }

    pub fn stay_awake(&self) {
        self.attachment.debugger.stay_awake();
    }

    pub fn passing_to(self, heir: impl FnOnce(Blank) + Send + 'static) -> Self {
        *lock(&self.heir) = Some(Box::new(heir));
        self
    }
}

#[async_trait]
impl Tab for CdpTab {
    fn id(&self) -> TabId {
        self.id.clone()
    }

    fn guard(&self) -> &dyn Guard {
        self.guard.as_ref()
    }

    fn main_frame(&self) -> FrameId {
        self.attachment.debugger.main_frame()
    }

    async fn call(&self, frame: &FrameId, request: &Request) -> Result<String, Error> {
        let world = self.attachment.world(frame).await?;
        self.attachment.check(frame, world.call(request).await)
    }

    async fn expose_shadow_roots(&self, frame: &FrameId) -> Result<bool, Error> {
        let world = self.attachment.world(frame).await?;
        self.attachment.check(frame, world.expose_shadow_roots().await)
    }

    async fn call_exposed(
        &self,
        frame: &FrameId,
        request: &Request,
    ) -> Result<(String, bool), Error> {
        let world = self.attachment.world(frame).await?;
        self.attachment.check(frame, world.call_exposed(request).await)
    }

    async fn probe(&self, frame: &FrameId) -> Result<(), Error> {
        let world = self.attachment.world(frame).await?;
        self.attachment.check(frame, world.probe(*frame == self.main_frame()).await)
    }

    async fn child_frame(&self, parent: &FrameId, element: u32) -> Result<Option<FrameId>, Error> {
        let world = self.attachment.world(parent).await?;
        let child = self.attachment.check(parent, world.frame_shown_by(element).await)?;
        if let Some(child) = &child {
            let session = self.attachment.session_of(parent);
            lock(&self.attachment.parents).insert(child.clone(), session);
        }
        Ok(child)
    }

    async fn driver(&self) -> Result<Arc<dyn Driver>, Error> {
        Ok(self.attachment.debugger.clone())
    }

    fn attached(&self) -> Option<Arc<dyn Driver>> {
        Some(self.attachment.debugger.clone())
    }

    async fn keep(&self) -> Result<(), Error> {
        lock(&self.closer).take().into_iter().for_each(Closer::disarm);
        Ok(())
    }

    async fn close(&self) -> Result<(), Error> {
        let root = self.attachment.debugger.session().sibling("");
        root.run("Target.closeTarget", json!({ "targetId": self.main_frame().0 })).await
    }

    async fn is_open(&self) -> bool {
        !self.attachment.is_closed()
    }

    async fn popups(&self) -> Result<Vec<TabId>, Error> {
        let (root, opener) =
            (self.attachment.debugger.session().sibling(""), Some(self.main_frame().0));
        let opened = super::targets(&root)
            .await?
            .into_iter()
            .filter(|target| target.r#type == "page" && target.opener_id == opener);
        Ok(opened.map(|target| super::tab_id(&self.id.browser, &target.target_id)).collect())
    }

    async fn downloaded(&self, download: &Download) -> Result<Option<PathBuf>, Error> {
        let Some(downloads) = &self.attachment.downloads else { return Ok(None) };
        downloads.path_of(&download.id).await
    }

    async fn record(&self, reports: UnboundedSender<Report>) -> Result<(), Error> {
        let Attachment { debugger, .. } = self.attachment.as_ref();
        debugger.set_mode(if self.attachment.launched { Mode::Act } else { Mode::Watch });
        lock(&debugger.monitor.state).recorder = Some(reports);
        lock(&debugger.monitor.state).injects_recorder = true;
        self.records.store(true, Ordering::Relaxed);
        debugger.monitor.sessions().iter().for_each(install_recorder);
        debugger.run("Page.getFrameTree", json!({})).await
    }
}

impl Drop for CdpTab {
    fn drop(&mut self) {
        let monitor = &self.attachment.debugger.monitor;
        if *self.records.get_mut() {
            lock(&monitor.state).recorder = None;
        }
        if let Some(closer) = lock(&self.closer).take() {
            if let Some(heir) = lock(&self.heir).take() {
                self.held.iter_mut().for_each(|held| **held = None);
                lock(&self.attachment.worlds).clear();
                lock(&self.attachment.parents).clear();
                heir(Blank { closer, attachment: self.attachment.clone() });
            }
        // Others may use a tab while it is recorded, and must leave the recorder running.
        } else if lock(&monitor.state).recorder.is_none() {
            let mut worlds = lock(&self.attachment.worlds);
            worlds.values().for_each(World::finish);
            worlds.retain(|frame, _| *frame == self.main_frame());
            lock(&self.attachment.parents).clear();
            if !self.attachment.launched {
                self.attachment.debugger.rest();
            }
        }
    }
}

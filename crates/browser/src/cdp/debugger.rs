//! A tab with the debugger attached, whether over CDP or through the extension.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::connection::Session;
use super::monitor::{Mode, Monitor, State};
use crate::messages::Address;
use crate::wait::FIRST_CONTACT;
use crate::{Dialog, Error, FrameId, Guard, TabId, lock};

pub struct Debugger {
    pub(crate) monitor: Arc<Monitor>,
    pub(crate) awake: AtomicBool,
    _following: AbortOnDropHandle<()>,
}

impl Debugger {
    /// `target` is also the id of the tab's main frame. `dialog` is one that is known to be open.
    pub(crate) async fn start(
        session: Session,
        target: String,
        (tab, guard): (TabId, Arc<dyn Guard>),
        ours: bool,
        dialog: Option<Dialog>,
    ) -> Result<Self, Error> {
        let monitor = Arc::new(Monitor {
            events: session.listen().into(),
            session,
            main_frame: target,
            tab,
            guard: guard.into(),
            state: State { mode: if ours { Mode::Read } else { Mode::Watch }, ..State::default() }
                .into(),
            trouble: Default::default(),
            is_alone: AtomicBool::new(false),
        });
        let following = AbortOnDropHandle::new(tokio::spawn(monitor.clone().follow()));
        monitor.subscribe(&monitor.session);
        let debugger = Self { monitor, awake: AtomicBool::new(false), _following: following };
        if let Some(dialog) = dialog {
            // The earlier attachment lives on, and has to be made to announce its frames again.
            debugger.session().send(
                "Target.setAutoAttach",
                json!({ "autoAttach": false, "waitForDebuggerOnStart": false }),
            );
            debugger.session().send("Target.setAutoAttach", debugger.monitor.auto_attach());
            debugger.monitor.meet_dialog(debugger.session(), dialog);
            return Ok(debugger);
        }
        let ready = debugger.run("Target.setAutoAttach", debugger.monitor.auto_attach());
        if ours {
            ready.await?;
        } else {
            tokio::time::timeout(FIRST_CONTACT, ready).await.map_err(|_| Error::Unresponsive)??;
        }
        Ok(debugger)
    }

    pub fn session(&self) -> &Session {
        &self.monitor.session
    }

    /// Fails as soon as the tab crashes, closes or stops at a dialog, when no answer would come.
    pub async fn call_in<T: DeserializeOwned>(
        &self,
        session: &Session,
        method: &str,
        params: Value,
    ) -> Result<T, Error> {
        self.unless_troubled(|_| true, session.call(method, params)).await
    }

    pub(crate) async fn unless_troubled<T>(
        &self,
        matters: impl Fn(&Error) -> bool,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let mut trouble = self.monitor.trouble.subscribe();
        let troubled = async {
            let trouble = trouble.wait_for(|trouble| trouble.as_ref().is_some_and(&matters)).await;
            trouble.ok().and_then(|trouble| trouble.clone()).unwrap_or(Error::Disconnected)
        };
        let result = tokio::select! {
            biased;
            error = troubled => Err(error),
            result = work => result,
        };
        self.monitor.catch_up();
        result
    }

    pub async fn call<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T, Error> {
        self.call_in(self.session(), method, params).await
    }

    pub async fn run(&self, method: &str, params: Value) -> Result<(), Error> {
        self.call::<serde::de::IgnoredAny>(method, params).await.map(drop)
    }

    /// A picture cannot leave a frame out, so each one has to be readable.
    pub(super) async fn check_frames(&self) -> Result<(), Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Frames {
            frame_tree: Branch,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Branch {
            frame: Frame,
            #[serde(default)]
            child_frames: Vec<Branch>,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Frame {
            url: String,
            security_origin: String,
        }
        let guard = self.monitor.guard();
        for session in self.monitor.sessions() {
            let frames: Frames = self.call_in(&session, "Page.getFrameTree", json!({})).await?;
            let mut branches = vec![frames.frame_tree];
            while let Some(Branch { frame, child_frames }) = branches.pop() {
                let owner = Address { url: frame.url, origin: frame.security_origin }.owner();
                owner.map_or(Ok(()), |url| guard.may_read(&url))?;
                branches.extend(child_frames);
            }
        }
        Ok(())
    }

    pub(crate) fn set_mode(&self, mode: Mode) {
        if std::mem::replace(&mut lock(&self.monitor.state).mode, mode) != mode {
            self.monitor.sessions().iter().for_each(|session| self.monitor.interfere(session));
        }
    }

    /// Hands a tab back to the user.
    pub(crate) fn rest(&self) {
        self.set_mode(Mode::Watch);
        if self.awake.swap(false, Ordering::Relaxed) {
            self.session().send("Page.stopScreencast", json!({}));
            self.session().send("Emulation.setFocusEmulationEnabled", json!({ "enabled": false }));
        }
    }

    /// For a tab that has a window to itself, and so is drawn without being filmed, which costs 5 ms a frame.
    pub(crate) fn stay_awake(&self) {
        self.awake.store(true, Ordering::Relaxed);
        self.monitor.is_alone.store(true, Ordering::Relaxed);
        self.session().send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
    }

    pub(crate) fn set_guard(&self, guard: Arc<dyn Guard>) {
        *lock(&self.monitor.guard) = guard;
    }

    pub(crate) fn main_frame(&self) -> FrameId {
        FrameId(self.monitor.main_frame.clone())
    }

    pub(crate) fn remote_session(&self, frame: &FrameId) -> Option<Session> {
        lock(&self.monitor.state).remote_frames.get(&frame.0).cloned()
    }
}

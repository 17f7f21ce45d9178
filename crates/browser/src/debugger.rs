//! A tab with the debugger attached, whether over CDP or through the extension.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use base64::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use crate::agent::Address;
use crate::monitor::{Arrival, Dialog, Duty, Monitor, State};
use crate::{Error, FrameId, Guard, Session, TabId, lock};

/// How long a tab that we did not open gets to give a first sign of life.
pub const FIRST_CONTACT: Duration = Duration::from_secs(5);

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
            state: State { duty: if ours { Duty::Read } else { Duty::Watch }, ..State::default() }
                .into(),
            trouble: Default::default(),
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

    /// For a window that a person is about to use. A new one sends their keys to its address bar.
    pub async fn focus_page(&self) -> Result<(), Error> {
        self.session().run("Page.bringToFront", json!({})).await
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

    /// Returns once the new document has begun to load.
    pub async fn navigate(&self, url: &Url) -> Result<(), Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Started {
            error_text: Option<String>,
        }
        lock(&self.monitor.state).arrival = Arrival::default();
        lock(&self.monitor.state).steering = true;
        let started = self.call("Page.navigate", json!({ "url": url })).await;
        lock(&self.monitor.state).steering = false;
        let arrival = &mut lock(&self.monitor.state).arrival;
        let error_text = match started {
            // Another extension can put a frame into the new page before the answer reaches us.
            Err(Error::NoDebugger(_)) if arrival.status.is_some() => None,
            started => started.map(|Started { error_text }| error_text)?,
        };
        match (arrival.failure.take(), error_text) {
            (Some(failure), _) => Err(failure),
            (None, Some(_)) if arrival.file.is_some() => Ok(()),
            // The browser puts a page of its own in place of an error that has no body.
            (None, Some(_)) if arrival.status >= Some(400) => {
                let content_type = "text/html".to_owned();
                arrival.file = Some(crate::monitor::File { bytes: Vec::new(), content_type });
                Ok(())
            }
            (None, Some(code)) => {
                let url = arrival.url.as_ref().unwrap_or(url).as_str();
                Err(Error::network(&self.monitor.redactor().address(url), &code))
            }
            (None, None) => Ok(()),
        }
    }

    /// Makes a hidden tab draw, scroll and run its timers, without bringing it to the front.
    pub async fn wake(&self) -> Result<(), Error> {
        if !self.awake.swap(true, Ordering::Relaxed) {
            self.session().send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
            let tiny = json!({ "format": "jpeg", "quality": 1, "maxWidth": 16, "maxHeight": 16 });
            self.run("Page.startScreencast", tiny).await?;
        }
        Ok(())
    }

    pub(crate) async fn screenshot(&self, area: Option<[f64; 4]>) -> Result<Vec<u8>, Error> {
        #[derive(Deserialize)]
        struct Shot {
            data: String,
        }
        self.wake().await?;
        self.check_frames().await?;
        let mut params = json!({ "optimizeForSpeed": true });
        if let Some([x, y, width, height]) = area {
            params["clip"] = json!({ "x": x, "y": y, "width": width.max(1.0), "height": height.max(1.0), "scale": 1 });
            params["captureBeyondViewport"] = true.into();
        }
        let Shot { data } = self.call("Page.captureScreenshot", params).await?;
        BASE64_STANDARD.decode(data).map_err(|error| Error::Script(error.to_string()))
    }

    /// A picture cannot leave a frame out, so each one has to be readable.
    async fn check_frames(&self) -> Result<(), Error> {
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

    pub(crate) fn set_duty(&self, duty: Duty) {
        if std::mem::replace(&mut lock(&self.monitor.state).duty, duty) != duty {
            self.monitor.sessions().iter().for_each(|session| self.monitor.interfere(session));
        }
    }

    /// Hands a tab back to the user.
    pub(crate) fn rest(&self) {
        self.set_duty(Duty::Watch);
        if self.awake.swap(false, Ordering::Relaxed) {
            self.session().send("Page.stopScreencast", json!({}));
            self.session().send("Emulation.setFocusEmulationEnabled", json!({ "enabled": false }));
        }
    }

    pub(crate) fn set_guard(&self, guard: Arc<dyn Guard>) {
        *lock(&self.monitor.guard) = guard;
    }

    /// The browser has taken the debugger away from a tab that lives on.
    pub(crate) fn is_detached(&self) -> bool {
        matches!(*self.monitor.trouble.borrow(), Some(Error::NoDebugger(_)))
    }

    pub(crate) fn main_frame(&self) -> FrameId {
        FrameId(self.monitor.main_frame.clone())
    }

    pub(crate) fn remote_session(&self, frame: &FrameId) -> Option<Session> {
        lock(&self.monitor.state).remote_frames.get(&frame.0).cloned()
    }

    /// The address and age of each request that might bring the frame content.
    pub(crate) fn requests(&self, frame: &FrameId) -> Vec<(String, Duration)> {
        let state = lock(&self.monitor.state);
        let own = state.requests.values().filter(|request| request.frame == frame.0);
        own.map(|request| (request.url.clone(), request.started.elapsed())).collect()
    }

    pub(crate) fn take_dismissed(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.monitor.state).dismissed)
    }

    /// The latest navigation, if it ended in a file or a refusal rather than a page.
    pub(crate) fn take_diversion(&self) -> Option<Arrival> {
        let arrival = &mut lock(&self.monitor.state).arrival;
        let (file, failure) = (arrival.file.take(), arrival.failure.take());
        (file.is_some() || failure.is_some()).then(|| Arrival {
            url: arrival.url.clone(),
            status: arrival.status,
            file,
            failure,
        })
    }
}

//! Follows a tab's events: its frames, requests, dialogs and end.

use std::collections::{HashMap, HashSet};
use std::future::poll_fn;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::Context;
use std::time::Instant;

use serde_json::json;
use tokio::sync::{mpsc, watch};
use url::Url;

use super::connection::{Event, Session};
use super::log::EventLog;
use crate::driver::{Arrival, Dialog, Download};
use crate::messages::Report;
use crate::{Error, FrameId, Guard, Redactor, TabId, lock};

mod events;
mod intercept;
mod logging;

pub use events::report_in;
use events::*;

const MOST_DIALOGS: usize = 20;
const LONGEST_MESSAGE: usize = 2000;
const OUTGOING: [&str; 5] = [
    "Network.requestWillBeSent",
    "Network.webSocketFrameSent",
    "Page.windowOpen",
    "Page.downloadWillBegin",
    "Page.fileChooserOpened",
];

pub struct Monitor {
    pub session: Session,
    pub main_frame: String,
    pub tab: TabId,
    /// That of whoever took the tab last.
    pub guard: Mutex<Arc<dyn Guard>>,
    pub state: Mutex<State>,
    /// Why calls to the page cannot be answered, for now or for good.
    pub trouble: watch::Sender<Option<Error>>,
    /// It has a window to itself, until its page opens another tab.
    pub is_alone: AtomicBool,
    /// Held while an event is noted, so that they are noted in order.
    pub events: Mutex<mpsc::UnboundedReceiver<Event>>,
}

/// How far we interfere with a tab.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// It is the user's, and we only look.
    #[default]
    Watch,
    /// We opened it to read it: requests are checked, files taken and dialogs dismissed.
    Read,
    /// We act in it: requests are checked, and dialogs wait for an answer.
    Act,
}

#[derive(Default)]
pub struct State {
    pub mode: Mode,
    /// The tab's own document is being replaced.
    pub navigating: bool,
    /// How many documents its frames have been given.
    pub documents: u64,
    /// Those from which its frames have asked for documents, while we held their requests.
    pub origins: HashSet<String>,
    /// One of those addresses had a user's name, which the browser remembers.
    pub has_sent_password: bool,
    /// We are sending it to an address.
    pub steering: bool,
    /// We are sending it back to a page of its history.
    pub revisiting: bool,
    /// What the page has begun to drag.
    pub dragged: Option<serde_json::Value>,
    /// As [`crate::Driver::outgoing`] says.
    pub outgoing: u64,
    pub dialog: Option<Dialog>,
    /// How many windows the page has opened.
    pub windows: usize,
    /// The files that it has begun to download.
    pub downloads: Vec<Download>,
    /// The file field whose chooser would have opened, and the session that it belongs to.
    pub chooser: Option<(Session, u64)>,
    /// The frames that have been given input, by the tab's names for them.
    pub touched: HashSet<FrameId>,
    pub recorder: Option<mpsc::UnboundedSender<Report>>,
    /// The debugger puts the recorder into each frame, there being no extension to do it.
    pub injects_recorder: bool,
    /// The sessions of frames that run in other processes.
    pub remote_frames: HashMap<String, Session>,
    pub requests: HashMap<String, Request>,
    /// While we read it: the requests of any kind that have not ended, also those of a page that has gone.
    pub unanswered: HashSet<String>,
    pub dismissed: Vec<String>,
    pub arrival: Arrival,
    pub log: EventLog,
    pub hears_console: bool,
    pub console_calls: u64,
}

pub struct Request {
    pub frame: String,
    pub url: String,
    pub started: Instant,
    loader: String,
}

impl Monitor {
    /// Asks for the events of a tab, or of a frame in another process.
    pub fn subscribe(&self, session: &Session) {
        session.send("Page.enable", json!({}));
        session.send("Inspector.enable", json!({}));
        session
            .send("Network.enable", json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0 }));
        self.interfere(session);
        self.subscribe_to_console(session);
        if lock(&self.state).injects_recorder {
            install_recorder(session);
        }
    }

    pub fn mode(&self) -> Mode {
        lock(&self.state).mode
    }

    pub fn guard(&self) -> Arc<dyn Guard> {
        lock(&self.guard).clone()
    }

    pub fn redactor(&self) -> Redactor {
        self.guard().redactor(&self.tab)
    }

    pub fn sessions(&self) -> Vec<Session> {
        lock(&self.state).remote_frames.values().chain([&self.session]).cloned().collect()
    }

    pub fn interfere(&self, session: &Session) {
        let stage = |stage| json!({ "resourceType": "Document", "requestStage": stage });
        match self.mode() {
            Mode::Watch => session.send("Fetch.disable", json!({})),
            Mode::Act => session.send("Fetch.enable", json!({ "patterns": [stage("Request")] })),
            Mode::Read => {
                session.send(
                    "Page.addScriptToEvaluateOnNewDocument",
                    json!({ "source": tabreel_web::PROBE }),
                );
                session.send(
                    "Fetch.enable",
                    json!({ "patterns": [stage("Request"), stage("Response")] }),
                );
            }
        }
    }

    pub fn auto_attach(&self) -> serde_json::Value {
        json!({
            "autoAttach": true,
            "flatten": true,
            "waitForDebuggerOnStart": self.mode() != Mode::Watch,
        })
    }

    /// Notes the events that have come. Whoever has an answer must know of all that came before it.
    pub fn catch_up(self: &Arc<Self>) {
        let mut events = lock(&self.events);
        while let Ok(event) = events.try_recv() {
            self.note(&event);
        }
    }

    pub async fn follow(self: Arc<Self>) {
        let next = |waking: &mut Context<'_>| {
            let mut events = lock(&self.events);
            events.poll_recv(waking).map(|event| event.map(|event| self.note(&event)))
        };
        while poll_fn(next).await.is_some() {}
        self.trouble.send_if_modified(|trouble| {
            let is_news = !matches!(trouble, Some(Error::Closed | Error::NoDebugger(_)));
            if is_news {
                *trouble = Some(Error::Disconnected);
            }
            is_news
        });
    }

    fn note(self: &Arc<Self>, event: &Event) -> Option<()> {
        let session = self.session.sibling(&event.session);
        tracing::trace!("{} came", event.method);
        self.log(&session, event);
        let is_tab = event.session == self.session.id();
        lock(&self.state).outgoing += u64::from(OUTGOING.contains(&event.method.as_str()));
        match event.method.as_str() {
            "Input.dragIntercepted" => {
                lock(&self.state).dragged =
                    event.params::<serde_json::Value>()?.get("data").cloned()
            }
            "Target.attachedToTarget" => self.adopt(event.params()?),
            "Target.detachedFromTarget" => {
                let Detached { session_id, reason } = event.params()?;
                if session_id == self.session.id() {
                    self.trouble
                        .send_replace(Some(reason.map_or(Error::Closed, Error::NoDebugger)));
                }
                lock(&self.state).remote_frames.retain(|_, session| session.id() != session_id);
            }
            "Inspector.targetCrashed" if is_tab => {
                drop(self.trouble.send_replace(Some(Error::Crashed)))
            }
            "Inspector.targetReloadedAfterCrash" if is_tab => drop(self.trouble.send_replace(None)),
            "Page.javascriptDialogOpening" => self.meet_dialog(&session, event.params()?),
            "Page.javascriptDialogClosed" => {
                let (closed, mut state) = (event.params::<Closed>()?, lock(&self.state));
                if let (Some(dialog), Some(recorder)) = (state.dialog.take(), &state.recorder) {
                    let text = (dialog.r#type == "prompt").then_some(closed.user_input);
                    let _ = recorder.send(Report::Dialog {
                        message: dialog.message,
                        accepted: closed.result,
                        text,
                    });
                }
                drop(state);
                self.trouble.send_if_modified(|trouble| {
                    trouble.take_if(|error| matches!(error, Error::Dialog(_))).is_some()
                });
            }
            "Page.frameNavigated" => {
                let Navigated { frame } = event.params()?;
                let top = frame.id == self.main_frame;
                lock(&self.state).navigating &= !top;
                lock(&self.state).revisiting &= !top;
                lock(&self.state).documents += 1;
                lock(&self.state).requests.retain(|_, request| {
                    request.loader == frame.loader_id || !(top || request.frame == frame.id)
                });
            }
            method @ ("Page.frameRequestedNavigation"
            | "Page.frameStartedLoading"
            | "Page.frameStoppedLoading"
            | "Page.navigatedWithinDocument") => {
                let Loading { frame_id, disposition } = event.params()?;
                if frame_id == self.main_frame
                    && disposition.is_none_or(|place| place == "currentTab")
                {
                    let state = &mut *lock(&self.state);
                    state.navigating = matches!(
                        method,
                        "Page.frameRequestedNavigation" | "Page.frameStartedLoading"
                    );
                    state.revisiting &= state.navigating;
                }
            }
            "Page.windowOpen" => {
                lock(&self.state).windows += 1;
                if self.is_alone.swap(false, Ordering::Relaxed) {
                    self.session.send("Page.startScreencast", tiny_film());
                }
            }
            "Page.downloadWillBegin" => {
                let (Download { id, name }, mut state) = (event.params()?, lock(&self.state));
                let _ = state.recorder.as_ref().map(|recorder| recorder.send(Report::Download));
                state.navigating = false;
                state.downloads.push(Download { id, name: self.redactor().text(&name) });
            }
            "Page.fileChooserOpened" => {
                let Chooser { backend_node_id } = event.params()?;
                lock(&self.state).chooser = Some((session, backend_node_id));
            }
            "Runtime.bindingCalled" => {
                drop(lock(&self.state).recorder.as_ref()?.send(report_in(event)?))
            }
            "Network.requestWillBeSent" => self.note_request(event.params()?),
            "Network.responseReceived" => self.check_address(event.params()?),
            "Network.loadingFinished" | "Network.loadingFailed" => {
                let Finished { request_id } = event.params()?;
                lock(&self.state).requests.remove(&request_id);
                lock(&self.state).unanswered.remove(&request_id);
            }
            "Fetch.requestPaused" => {
                let (monitor, paused) = (self.clone(), event.params()?);
                tokio::spawn(async move { monitor.intercept(session, paused).await });
            }
            _ => {}
        }
        Some(())
    }

    fn adopt(&self, Attached { session_id, target_info }: Attached) {
        let child = self.session.sibling(&session_id);
        if target_info.r#type == "iframe" {
            self.subscribe(&child);
            child.send("Target.setAutoAttach", self.auto_attach());
            lock(&self.state).remote_frames.insert(target_info.target_id, child.clone());
        }
        child.send("Runtime.runIfWaitingForDebugger", json!({}));
    }

    pub fn meet_dialog(&self, session: &Session, dialog: Dialog) {
        let message =
            tabreel_page::excerpt(&self.redactor().text(&dialog.message), LONGEST_MESSAGE);
        if self.mode() != Mode::Read {
            lock(&self.state).dialog = Some(Dialog { message: message.clone(), ..dialog });
            self.trouble.send_replace(Some(Error::Dialog(message)));
            return;
        }
        let mut state = lock(&self.state);
        if state.dismissed.len() == MOST_DIALOGS {
            self.trouble.send_replace(Some(Error::EndlessDialogs(message)));
            return;
        }
        state.dismissed.push(message);
        session.send(
            "Page.handleJavaScriptDialog",
            json!({ "accept": dialog.r#type == "beforeunload" }),
        );
    }

    fn note_request(&self, sent: Sent) {
        if self.mode() == Mode::Read && sent.request.url.starts_with("http") {
            lock(&self.state).unanswered.insert(sent.request_id.clone());
        }
        if matches!(sent.r#type.as_str(), "Document" | "Script" | "Stylesheet" | "XHR" | "Fetch")
            && sent.request.url.starts_with("http")
            // A worker's script is announced here, and finishes in the worker's own session.
            && !sent.loader_id.is_empty()
        {
            let Sent { request_id, frame_id, loader_id, request, .. } = sent;
            let request = Request {
                frame: frame_id,
                url: request.url,
                started: Instant::now(),
                loader: loader_id,
            };
            lock(&self.state).requests.insert(request_id, request);
        }
    }

    fn check_address(&self, Received { r#type, response }: Received) {
        let address = response
            .address
            .trim_matches(['[', ']'])
            .parse()
            .map(|ip| SocketAddr::new(ip, response.port));
        if let (true, Ok(url), Ok(address)) =
            (self.mode() != Mode::Watch && r#type == "Document", Url::parse(&response.url), address)
            && let Err(refusal) = self.guard().may_come_from(&url, address)
        {
            self.trouble.send_replace(Some(refusal.into()));
        }
    }
}

/// The least screencast. A tab that is not in front is drawn only while it is filmed.
pub fn tiny_film() -> serde_json::Value {
    json!({ "format": "jpeg", "quality": 1, "maxWidth": 16, "maxHeight": 16 })
}

/// Has the debugger start the recorder in each document of a session, now and later.
pub fn install_recorder(session: &Session) {
    let source = format!("{};tabreel.call({{op:'record',on:true}})", tabreel_web::PAGE_SCRIPT);
    session.send("Runtime.enable", json!({}));
    session.send(
        "Runtime.addBinding",
        json!({ "name": "tabreelRecorded", "executionContextName": "tabreel" }),
    );
    let params = json!({ "source": source, "worldName": "tabreel", "runImmediately": true });
    session.send("Page.addScriptToEvaluateOnNewDocument", params);
}

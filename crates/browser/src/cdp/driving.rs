//! The debugger as a tab's [`Driver`].

use std::collections::HashSet;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_trait::async_trait;
use base64::prelude::*;
use futures_util::future::try_join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::debugger::Debugger;
use super::input::commands_in_drag;
use super::monitor::{Mode, State, tiny_film};
use crate::driver::{Arrival, Dialog, Download, Driver, InputEvent, Navigation, Navigator};
use crate::inspector::Inspector;
use crate::messages::Upload;
use crate::wait::PROMPTLY;
use crate::{Error, FrameId, lock};

/// Runs in the page's own world, on a chooser's field. That may be in no document, where only the debugger
/// finds it. The event tells the probe that this is an input.
const GIVE_FILES: &str = "function (files) {
    if (files.length > 1 && !this.multiple) return false;
    const transfer = new DataTransfer();
    for (const { name, type, content } of files)
        transfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name, { type }));
    this.files = transfer.files;
    dispatchEvent(new CustomEvent('tabreel:ask', { detail: 'mark' }));
    for (const type of ['input', 'change']) this.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return true;
}";

#[async_trait]
impl Navigator for Debugger {
    fn is_lost(&self) -> bool {
        matches!(*self.monitor.trouble.borrow(), Some(Error::NoDebugger(_)))
    }

    fn take_control(&self) {
        // We opened it, so its log can be whole.
        if self.monitor.mode() == Mode::Read {
            self.monitor.hear_console();
        }
        self.set_mode(Mode::Act);
    }

    async fn navigate(&self, url: &Url) -> Result<Navigation, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Started {
            error_text: Option<String>,
        }
        lock(&self.monitor.state).arrival = Arrival::default();
        lock(&self.monitor.state).steering = true;
        let downloads = lock(&self.monitor.state).downloads.len();
        let started = self.call("Page.navigate", json!({ "url": url })).await;
        lock(&self.monitor.state).steering = false;
        let (is_acting, redactor) = (self.monitor.mode() == Mode::Act, self.monitor.redactor());
        let State { arrival, downloads: begun, .. } = &mut *lock(&self.monitor.state);
        let error_text = match started {
            // Another extension can put a frame into the new page before the answer reaches us.
            Err(Error::NoDebugger(_)) if arrival.status.is_some() => None,
            started => started.map(|Started { error_text }| error_text)?,
        };
        let is_diverted = arrival.failure.is_some() || arrival.file.is_some();
        if error_text.is_some() && !is_diverted && is_acting && begun.len() > downloads {
            return Ok(Navigation::Download);
        }
        arrival.outcome(url, error_text, &redactor)
    }

    fn is_navigating(&self) -> bool {
        lock(&self.monitor.state).navigating && self.monitor.trouble.borrow().is_none()
    }

    fn note_address(&self, url: Url) {
        lock(&self.monitor.state).arrival.url = Some(url);
    }

    fn take_diversion(&self) -> Option<Arrival> {
        lock(&self.monitor.state).arrival.take_diversion()
    }
}

#[async_trait]
impl Driver for Debugger {
    async fn wake(&self) -> Result<(), Error> {
        if !self.awake.swap(true, Ordering::Relaxed) {
            self.session().send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
            self.run("Page.startScreencast", tiny_film()).await?;
        }
        Ok(())
    }

    async fn focus(&self) -> Result<(), Error> {
        self.session().run("Page.bringToFront", json!({})).await
    }

    async fn address_in_history(&self, steps: i64) -> Result<Option<Url>, Error> {
        let entry = self.entry_in_history(steps).await?;
        Ok(entry["url"].as_str().and_then(|url| Url::parse(url).ok()))
    }

    async fn traverse(&self, steps: i64) -> Result<(), Error> {
        let entry = self.entry_in_history(steps).await?;
        {
            let state = &mut *lock(&self.monitor.state);
            (state.navigating, state.revisiting, state.arrival.failure) = (true, true, None);
        }
        match steps {
            0 => self.run("Page.reload", json!({})).await,
            _ => self.run("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] })).await,
        }
    }

    fn stop_loading(&self) {
        self.session().send("Page.stopLoading", json!({}));
    }

    async fn send(&self, events: &[InputEvent]) -> Result<(), Error> {
        let commands: Vec<_> = {
            let dragged = &mut lock(&self.monitor.state).dragged;
            events.iter().flat_map(|event| commands_in_drag(event, dragged)).collect()
        };
        let sent = commands.into_iter().map(|(method, params)| self.run(method, params));
        try_join_all(sent.collect::<Vec<_>>()).await.map(drop)
    }

    fn note_touched(&self, frame: &FrameId) {
        lock(&self.monitor.state).touched.insert(frame.clone());
    }

    fn take_touched(&self) -> HashSet<FrameId> {
        std::mem::take(&mut lock(&self.monitor.state).touched)
    }

    fn take_side_effects(&self) -> (usize, Vec<Download>) {
        let state = &mut *lock(&self.monitor.state);
        (std::mem::take(&mut state.windows), std::mem::take(&mut state.downloads))
    }

    fn outgoing(&self) -> u64 {
        lock(&self.monitor.state).outgoing
    }

    async fn find_listeners(&self) -> Result<(), Error> {
        let sessions = self.monitor.sessions();
        try_join_all(sessions.iter().map(|session| self.offer_listeners(session))).await.map(drop)
    }

    fn intercept_drags(&self, on: bool) {
        if let Some(data) = lock(&self.monitor.state).dragged.take() {
            let cancel = json!({ "type": "dragCancel", "x": 0, "y": 0, "data": data });
            self.session().send("Input.dispatchDragEvent", cancel);
        }
        self.session().send("Input.setInterceptDrags", json!({ "enabled": on }));
    }

    fn intercept_choosers(&self, on: bool) {
        lock(&self.monitor.state).chooser = None;
        for session in self.monitor.sessions() {
            session.send("Page.setInterceptFileChooserDialog", json!({ "enabled": on }));
        }
    }

    async fn choose_files(&self, files: &[Upload]) -> Result<Option<bool>, Error> {
        let Some((session, field)) = lock(&self.monitor.state).chooser.take() else {
            return Ok(None);
        };
        let node = json!({ "backendNodeId": field });
        let field: Value = self.call_in(&session, "DOM.resolveNode", node).await?;
        let call = json!({
            "objectId": field["object"]["objectId"],
            "functionDeclaration": GIVE_FILES,
            "arguments": [{ "value": files }],
        });
        let given: Value = self.call_in(&session, "Runtime.callFunctionOn", call).await?;
        Ok(Some(given["result"]["value"] == true))
    }

    fn dialog(&self) -> Option<Dialog> {
        lock(&self.monitor.state).dialog.clone()
    }

    async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<(), Error> {
        let (url, suggestion) =
            self.dialog().map(|dialog| (dialog.url, dialog.suggestion)).unwrap_or_default();
        let own = Url::parse(&url).ok().filter(Url::has_host);
        if let Some(url) = own.or_else(|| lock(&self.monitor.state).arrival.url.clone()) {
            self.monitor.guard().may_act(&url)?;
        }
        let mut trouble = self.monitor.trouble.subscribe();
        let params = json!({ "accept": accept, "promptText": text.unwrap_or(&suggestion) });
        self.session().run("Page.handleJavaScriptDialog", params).await?;
        // The next dialog may open before we hear that this one has closed.
        let _ = tokio::time::timeout(PROMPTLY, trouble.changed()).await;
        Ok(())
    }

    async fn evaluate(&self, expression: &str) -> Result<Value, Error> {
        let params =
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut answer: Value = self.call("Runtime.evaluate", params).await?;
        if answer.get("exceptionDetails").is_none() {
            return Ok(answer["result"]["value"].take());
        }
        let thrown =
            answer["exceptionDetails"]["exception"]["description"].as_str().unwrap_or_default();
        Err(Error::thrown(&self.monitor.redactor().text(thrown)))
    }

    async fn stored_names(&self) -> Result<crate::driver::StoredNames, Error> {
        let jar: Value = self.call("Network.getCookies", json!({})).await?;
        let cookies = jar["cookies"].as_array().into_iter().flatten();
        let cookies =
            cookies.filter_map(|cookie| Some(cookie["name"].as_str()?.to_owned())).collect();
        let keys = self.evaluate("[localStorage, sessionStorage].flatMap(Object.keys)").await;
        let keys = keys.ok().and_then(|keys| serde_json::from_value(keys).ok()).unwrap_or_default();
        Ok(crate::driver::StoredNames { cookies, keys })
    }

    async fn loaded_file(&self, url: &Url) -> Result<Vec<u8>, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Loaded {
            content: String,
            base64_encoded: bool,
        }
        self.monitor.guard().may_read(url)?;
        let asked = json!({ "frameId": self.monitor.main_frame, "url": url });
        match self.call("Page.getResourceContent", asked).await? {
            Loaded { content, base64_encoded: false } => Ok(content.into_bytes()),
            Loaded { content, .. } => {
                BASE64_STANDARD.decode(content).map_err(|error| Error::Script(error.to_string()))
            }
        }
    }

    fn inspector(&self) -> &dyn Inspector {
        self
    }

    async fn screenshot(&self, area: Option<[f64; 4]>) -> Result<Vec<u8>, Error> {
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

    fn requests(&self, frame: &FrameId) -> Vec<(String, Duration)> {
        let state = lock(&self.monitor.state);
        let own = state.requests.values().filter(|request| request.frame == frame.0);
        own.map(|request| (request.url.clone(), request.started.elapsed())).collect()
    }

    fn take_dismissed(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.monitor.state).dismissed)
    }
}

impl Debugger {
    /// Null if the history ends sooner.
    async fn entry_in_history(&self, steps: i64) -> Result<Value, Error> {
        let history: Value = self.call("Page.getNavigationHistory", json!({})).await?;
        let at = history["currentIndex"].as_i64().and_then(|at| usize::try_from(at + steps).ok());
        Ok(at.map(|at| history["entries"][at].clone()).unwrap_or_default())
    }
}

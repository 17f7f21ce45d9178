//! Answering the file chooser that a click opens. Its field may be in no document, so only the debugger finds it.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{Obstacle, Upload};
use crate::{Debugger, Error, lock};

/// A page may fetch something before it asks.
const OPENS_WITHIN: Duration = Duration::from_secs(3);
/// Runs in the page's own world, on the field. It tells the probe that this is an input.
const GIVE: &str = "function (files) {
    if (files.length > 1 && !this.multiple) return false;
    const transfer = new DataTransfer();
    for (const { name, type, content } of files)
        transfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name, { type }));
    this.files = transfer.files;
    dispatchEvent(new CustomEvent('tabreel:ask', { detail: 'mark' }));
    for (const type of ['input', 'change']) this.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return true;
}";

/// For as long as it lives, a chooser is reported to us and is not shown.
pub struct Chooser<'a>(&'a Debugger);

impl<'a> Chooser<'a> {
    pub fn expect(debugger: &'a Debugger) -> Self {
        lock(&debugger.monitor.state).chooser = None;
        let chooser = Self(debugger);
        chooser.intercept(true);
        chooser
    }

    pub async fn answer(self, files: &[Upload]) -> Result<Option<Obstacle>, Error> {
        let started = Instant::now();
        let (session, field) = loop {
            if let Some(opened) = lock(&self.0.monitor.state).chooser.take() {
                break opened;
            } else if started.elapsed() > OPENS_WITHIN {
                return Ok(Some(Obstacle::NoChooser));
            }
            sleep(Duration::from_millis(5)).await;
        };
        let node = json!({ "backendNodeId": field });
        let field: Value = self.0.call_in(&session, "DOM.resolveNode", node).await?;
        let call = json!({
            "objectId": field["object"]["objectId"],
            "functionDeclaration": GIVE,
            "arguments": [{ "value": files }],
        });
        let given: Value = self.0.call_in(&session, "Runtime.callFunctionOn", call).await?;
        Ok((given["result"]["value"] != true).then_some(Obstacle::Unfit))
    }

    fn intercept(&self, enabled: bool) {
        for session in self.0.monitor.sessions() {
            session.send("Page.setInterceptFileChooserDialog", json!({ "enabled": enabled }));
        }
    }
}

impl Drop for Chooser<'_> {
    fn drop(&mut self) {
        self.intercept(false);
    }
}

//! A tab with no browser behind it: it shows some HTML, and writes down the input that it is given.

use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use serde_json::{Value, json};
use tabreel_browser::messages::{Report, Request};
use tabreel_browser::*;
use tabreel_page::{NodeId, Page};
use url::Url;

pub const ORIGIN: &str = "https://shop.example";

#[derive(Clone)]
pub struct Fake(Arc<Mutex<State>>);

#[derive(Default)]
pub struct State {
    pub html: String,
    /// Each input, after the id of its element.
    pub given: Vec<String>,
    /// What the next aims meet, last first.
    pub obstacles: Vec<Value>,
    /// What the next fields make of their text, last first.
    pub mangled: Vec<String>,
    held: Value,
    aimed: String,
    secrets: Vec<String>,
}

impl Fake {
    pub fn showing(html: &str) -> Self {
        Self(Arc::new(Mutex::new(State { html: html.to_owned(), ..State::default() })))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    fn answer(&self, request: &Request) -> Value {
        let (page, url) = (Page::parse(&self.state().html, None), format!("{ORIGIN}/"));
        let mut state = self.state();
        match request {
            Request::LoadState { after } => {
                drop(state);
                let load_state = json!({
                    "url": url, "origin": ORIGIN, "content_type": "text/html", "state": "complete", "age": 60_000,
                    "hidden": false, "scripted": false, "text": 1000, "digest": 0, "changes": 0,
                    "empty": false, "vacancy": false, "indicator": "none",
                });
                json!([after.as_ref().map(|after| self.answer(after)), load_state])
            }
            Request::Dom { queries } => {
                let mut items = Vec::new();
                page.children(page.root()).for_each(|node| copy(&page, node, &mut items));
                json!({
                    "items": items, "frames": [], "url": url, "origin": ORIGIN, "title": "", "status": 200,
                    "document": "1", "world": "1", "matches": vec![json!([]); queries.len()],
                })
            }
            Request::Aim { element, .. } => {
                let node = page.subtree(page.root()).find(|node| node.index() == *element as usize);
                state.aimed = page.attr(node.unwrap(), "id").unwrap_or_default().to_owned();
                state.obstacles.pop().unwrap_or(json!({ "x": 1, "y": 1 }))
            }
            Request::Commit { input, .. } => {
                let given = format!("{} {}", state.aimed, json!(input));
                state.given.push(given);
                let input = json!(input);
                let files =
                    input["files"].as_array().into_iter().flatten().map(|file| &file["name"]);
                let items: Vec<_> =
                    files.chain(input["options"].as_array().into_iter().flatten()).collect();
                let text = input["text"].as_str().unwrap_or_default();
                let text = state.mangled.pop().unwrap_or(text.to_owned());
                state.held = json!({ "kind": "line", "text": text, "items": items });
                Value::Null
            }
            Request::Held { .. } => state.held.clone(),
            Request::Stirred => true.into(),
            Request::Key { key: Some(key) } => json!(state.given.push(key.key.clone())),
            Request::Scroll { direction, .. } => json!(state.given.push(format!("{direction:?}"))),
            _ => Value::Null,
        }
    }
}

fn copy(page: &Page, node: NodeId, items: &mut Vec<Value>) {
    if let Some(text) = page.as_text(node) {
        return items.push(text.into());
    }
    let attributes: Vec<_> = page.attrs(node).flat_map(|(name, value)| [name, value]).collect();
    let place = [0, node.index() * 30, 200, 20];
    items.push(json!([node.index(), page.tag(node), 1, place, attributes]));
    page.children(node).for_each(|child| copy(page, child, items));
    items.push(0.into());
}

#[async_trait]
#[rustfmt::skip]
impl Tab for Fake {
    async fn call(&self, _: &FrameId, request: &Request) -> Result<String, Error> { Ok(self.answer(request).to_string()) }
    async fn driver(&self) -> Result<Arc<dyn Driver>, Error> { Err(Error::NoDebugger("it is no browser".into())) }
    fn attached(&self) -> Option<Arc<dyn Driver>> { None }
    fn id(&self) -> TabId { TabId { browser: "fake".into(), tab: "1".into() } }
    fn guard(&self) -> &dyn Guard { self }
    fn main_frame(&self) -> FrameId { FrameId("top".into()) }
    async fn expose_shadow_roots(&self, _: &FrameId) -> Result<bool, Error> { Ok(false) }
    async fn probe(&self, _: &FrameId) -> Result<(), Error> { Ok(()) }
    async fn child_frame(&self, _: &FrameId, _: u32) -> Result<Option<FrameId>, Error> { Ok(None) }
    async fn keep(&self) -> Result<(), Error> { Ok(()) }
    async fn close(&self) -> Result<(), Error> { Ok(()) }
    async fn is_open(&self) -> bool { true }
    async fn popups(&self) -> Result<Vec<TabId>, Error> { Ok(Vec::new()) }
    async fn record(&self, _: tokio::sync::mpsc::UnboundedSender<Report>) -> Result<(), Error> { Ok(()) }
}

#[async_trait]
#[rustfmt::skip]
impl Guard for Fake {
    async fn may_open(&self, _: Hop<'_>) -> Result<(), Refusal> { Ok(()) }
    fn may_come_from(&self, _: &Url, _: std::net::SocketAddr) -> Result<(), Refusal> { Ok(()) }
    fn may_read(&self, _: &Url) -> Result<(), Refusal> { Ok(()) }
    fn may_act(&self, _: &Url) -> Result<(), Refusal> { Ok(()) }
    fn secrets(&self, _: &TabId) -> Vec<String> { self.state().secrets.clone() }
    fn add_secret(&self, _: &TabId, _: Option<&str>, value: &str) -> Result<(), Refusal> {
        self.state().secrets.push(value.to_owned());
        Ok(())
    }
}

#[async_trait]
#[rustfmt::skip]
impl Browser for Fake {
    fn id(&self) -> &str { "fake" }
    fn name(&self) -> &str { "Fake" }
    fn is_connected(&self) -> bool { true }
    async fn tabs(&self) -> Result<Vec<TabInfo>, Error> { Ok(Vec::new()) }
    async fn take(&self, _: &TabId, _: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error> { Err(Error::Closed) }
    async fn open(&self, _: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error> { Err(Error::Closed) }
}

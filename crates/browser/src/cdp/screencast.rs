//! A live picture of an isolated tab and the tabs that it opens, which takes a person's input.
//!
//! It has a session of its own, so it goes on while a script or a recorder has the tab.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use url::Url;

use super::connection::{Event, Session};
use super::input::commands;
use super::{CdpBrowser, Target};
use crate::driver::InputEvent;
use crate::messages::Point;
use crate::{Chord, Dialog, Error, Guard, TabId};

/// The window's size in CSS pixels: as wide as that of a run, so that pages lay out alike.
pub const SIZE: (u32, u32) = (1280, 880);

/// How often the tabs are listed, which is soon enough for a person's eye.
const TABS_EVERY: Duration = Duration::from_millis(200);

/// Dropping it closes the tabs.
pub struct Screencast(UnboundedSender<Gesture>);

pub enum ScreencastUpdate {
    /// A JPEG, in Base64.
    Picture(String),
    /// Each tab with its title and address, and which is shown.
    Tabs(Vec<(TabId, String, String)>, usize),
    Dialog(Option<Dialog>),
    WantsFiles {
        several: bool,
    },
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Gesture {
    Move {
        x: f64,
        y: f64,
        held: bool,
    },
    Down {
        x: f64,
        y: f64,
        clicks: u8,
        #[serde(default)]
        right: bool,
        /// Such as `Control+Shift`.
        #[serde(default)]
        keys: String,
    },
    Up {
        x: f64,
        y: f64,
        clicks: u8,
        #[serde(default)]
        right: bool,
        /// Such as `Control+Shift`.
        #[serde(default)]
        keys: String,
    },
    Wheel {
        x: f64,
        y: f64,
        across: f64,
        down: f64,
    },
    /// Such as `a` or `Control+c`.
    Key {
        key: String,
    },
    Paste {
        text: String,
    },
    Answer {
        accept: bool,
        text: String,
    },
    Show {
        index: usize,
    },
    Back,
    #[serde(skip)]
    Go(Url),
    #[serde(skip)]
    Files(Vec<PathBuf>),
}

struct Watcher<F> {
    browser: Arc<CdpBrowser>,
    guard: Arc<dyn Guard>,
    context: String,
    /// In the order in which they opened.
    tabs: Vec<String>,
    shown: String,
    session: Session,
    events: UnboundedReceiver<Event>,
    /// The file field that is waiting.
    chooser: Value,
    on_update: F,
}

impl Screencast {
    /// `tab` has to be isolated, and kept. Its context is given `cookies`.
    pub async fn start(
        browser: Arc<CdpBrowser>,
        tab: &TabId,
        guard: Arc<dyn Guard>,
        cookies: &[Value],
        on_update: impl Fn(ScreencastUpdate) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let Target { target_id, browser_context_id, .. } = browser.target_of(tab).await?;
        let (context, (session, events)) =
            (browser_context_id.unwrap_or_default(), cast(&browser, &target_id).await?);
        let (tabs, chooser) = (vec![target_id.clone()], Value::Null);
        let watcher = Watcher {
            browser,
            guard,
            context,
            tabs,
            shown: target_id,
            session,
            events,
            chooser,
            on_update,
        };
        let jar = json!({ "cookies": cookies, "browserContextId": watcher.context });
        watcher.browser.connection.root().run("Storage.setCookies", jar).await?;
        let (sender, gestures) = mpsc::unbounded_channel();
        tokio::spawn(watcher.run(gestures));
        Ok(Self(sender))
    }

    pub fn send(&self, gesture: Gesture) {
        let _ = self.0.send(gesture);
    }

    /// False once its last tab has closed, or the browser has ended.
    pub fn is_open(&self) -> bool {
        !self.0.is_closed()
    }
}

async fn cast(
    browser: &CdpBrowser,
    target: &str,
) -> Result<(Session, UnboundedReceiver<Event>), Error> {
    let (session, (width, height)) = (super::attach(&browser.connection, target).await?, SIZE);
    let events = session.listen();
    session.send("Page.enable", json!({}));
    session.send("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
    session.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
    session.send(
        "Emulation.setDeviceMetricsOverride",
        json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false }),
    );
    session.send("Page.startScreencast", json!({ "format": "jpeg", "quality": 80 }));
    Ok((session, events))
}

impl<F: Fn(ScreencastUpdate) + Send + Sync> Watcher<F> {
    async fn run(mut self, mut gestures: UnboundedReceiver<Gesture>) {
        let mut beat = tokio::time::interval(TABS_EVERY);
        beat.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            let outcome = tokio::select! {
                gesture = gestures.recv() => match gesture {
                    Some(gesture) => self.make(gesture).await,
                    None => break,
                },
                Some(event) = self.events.recv() => {
                    self.hear(&event);
                    Ok(())
                }
                _ = beat.tick() => self.follow_tabs().await,
            };
            if outcome.is_err() && (self.tabs.is_empty() || !self.browser.connection.is_open()) {
                break (self.on_update)(ScreencastUpdate::Tabs(Vec::new(), 0));
            }
        }
    }

    fn hear(&mut self, event: &Event) -> Option<()> {
        let mut params: Value = event.params()?;
        let update = match event.method.as_str() {
            "Page.screencastFrame" => {
                self.session
                    .send("Page.screencastFrameAck", json!({ "sessionId": params["sessionId"] }));
                ScreencastUpdate::Picture(params["data"].as_str()?.to_owned())
            }
            "Page.javascriptDialogOpening" => ScreencastUpdate::Dialog(event.params()),
            "Page.javascriptDialogClosed" => ScreencastUpdate::Dialog(None),
            "Page.fileChooserOpened" => {
                self.chooser = params["backendNodeId"].take();
                ScreencastUpdate::WantsFiles { several: params["mode"] == "selectMultiple" }
            }
            _ => return None,
        };
        (self.on_update)(update);
        Some(())
    }

    /// Shows a tab as it opens, and the one before when it closes.
    async fn follow_tabs(&mut self) -> Result<(), Error> {
        let mut open = self.browser.targets().await?;
        open.retain(|target| {
            target.r#type == "page" && target.browser_context_id.as_ref() == Some(&self.context)
        });
        self.tabs.retain(|tab| open.iter().any(|target| target.target_id == *tab));
        let known = self.tabs.len();
        let new: Vec<_> = open
            .iter()
            .map(|target| target.target_id.clone())
            .filter(|id| !self.tabs.contains(id))
            .collect();
        self.tabs.extend(new);
        if self.tabs.len() > known || !self.tabs.contains(&self.shown) {
            self.show(self.tabs.last().ok_or(Error::Closed)?.clone()).await?;
        }
        let is_refused = |target: &Target| {
            Url::parse(&target.url)
                .is_ok_and(|url| url.has_host() && self.guard.may_read(&url).is_err())
        };
        if open.iter().any(|target| target.target_id == self.shown && is_refused(target)) {
            self.session.send("Page.navigate", json!({ "url": "about:blank" }));
        }
        let listed =
            self.tabs.iter().filter_map(|tab| open.iter().find(|target| target.target_id == *tab));
        let listed = listed.map(|target| {
            (self.browser.tab_id(&target.target_id), target.title.clone(), target.url.clone())
        });
        (self.on_update)(ScreencastUpdate::Tabs(
            listed.collect(),
            self.tabs.iter().position(|tab| *tab == self.shown).unwrap_or(0),
        ));
        Ok(())
    }

    async fn show(&mut self, target: String) -> Result<(), Error> {
        let root = self.browser.connection.root();
        root.send("Target.detachFromTarget", json!({ "sessionId": self.session.id() }));
        root.send("Target.activateTarget", json!({ "targetId": target }));
        ((self.session, self.events), self.shown) = (cast(&self.browser, &target).await?, target);
        Ok(())
    }

    async fn make(&mut self, gesture: Gesture) -> Result<(), Error> {
        let input = |event: InputEvent| {
            commands(&event)
                .into_iter()
                .for_each(|(method, params)| self.session.send(method, params));
            Ok(())
        };
        let button = |right, keys: &str| crate::driver::Button {
            right,
            modifiers: crate::keys::Modifiers::parse(keys).unwrap_or_default(),
        };
        let (method, params) = match gesture {
            Gesture::Move { x, y, held } => {
                return input(InputEvent::Move { at: Point { x, y }, held });
            }
            Gesture::Down { x, y, clicks, right, keys } => {
                return input(InputEvent::Down {
                    at: Point { x, y },
                    clicks,
                    button: button(right, &keys),
                });
            }
            Gesture::Up { x, y, clicks, right, keys } => {
                return input(InputEvent::Up {
                    at: Point { x, y },
                    clicks,
                    button: button(right, &keys),
                });
            }
            Gesture::Wheel { x, y, across, down } => {
                return input(InputEvent::Wheel { at: Point { x, y }, across, down });
            }
            Gesture::Key { key } => {
                return Chord::parse(&key).map(InputEvent::Key).map_or(Ok(()), input);
            }
            Gesture::Paste { text } => return input(InputEvent::Text(text)),
            Gesture::Answer { accept, text } => {
                ("Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text }))
            }
            Gesture::Show { index } => {
                return self.show(self.tabs.get(index).ok_or(Error::Closed)?.clone()).await;
            }
            Gesture::Back => ("Runtime.evaluate", json!({ "expression": "history.back()" })),
            Gesture::Go(url) => ("Page.navigate", json!({ "url": url })),
            Gesture::Files(files) => (
                "DOM.setFileInputFiles",
                json!({ "files": files, "backendNodeId": self.chooser.take() }),
            ),
        };
        self.session.send(method, params);
        Ok(())
    }
}

impl<F> Drop for Watcher<F> {
    fn drop(&mut self) {
        self.browser
            .connection
            .root()
            .send("Target.disposeBrowserContext", json!({ "browserContextId": self.context }));
    }
}

//! The user's browser, reached through its host and the extension.
//!
//! The link speaks in the shape of the DevTools protocol. Methods named `Tabreel.*` are the host's
//! and the extension's own; anything with a session goes to `chrome.debugger`. Each operation has
//! a connection to itself, so the host knows what to clean up when one ends, however it ends.

mod logs;
pub mod socket;
mod steering;
mod tab;

use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::cdp::{Connection, Session, transport};
use crate::{Browser, Error, Guard, Tab, TabId, TabInfo};
pub use logs::TabLogs;
use tab::LinkedTab;

pub struct LinkedBrowser {
    pub hello: Hello,
    connection: Connection,
}

/// How a browser introduces itself. Fields may be added, but never changed: every version has to
/// understand this much of every other.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub id: String,
    pub name: String,
    /// The builds of the extension and of the host.
    pub extension: String,
    pub host: String,
    /// When it last had the focus, in milliseconds since 1970.
    pub focused: f64,
    /// It gives extensions no debugger.
    pub lacks_debugger: bool,
}

impl LinkedBrowser {
    pub async fn connect(address: &str) -> Result<Self, Error> {
        let stream = socket::connect(address).await.map_err(|_| Error::Disconnected)?;
        let connection = transport::over_stream(stream);
        Ok(Self { hello: connection.root().call("Tabreel.hello", json!({})).await?, connection })
    }

    pub fn is_same_build(&self) -> bool {
        self.hello.extension == tabreel_web::BUILD && self.hello.host == tabreel_web::BUILD
    }

    /// Has the extension load its files again.
    pub async fn reload(&self) -> Result<(), Error> {
        self.host().run("Tabreel.reload", json!({})).await
    }

    /// Has the host check the settings as it sees them.
    pub async fn check<T: serde::de::DeserializeOwned>(&self) -> Result<T, Error> {
        self.host().call("Tabreel.check", json!({})).await
    }

    /// Shows in the popup what is being done, with a Stop button.
    pub fn announce(&self, doing: &str) {
        self.host().send("Tabreel.doing", json!({ "text": doing }));
    }

    /// The user has pressed that button.
    pub async fn is_stopped(&self) -> bool {
        matches!(self.host().run("Tabreel.hello", json!({})).await, Err(Error::Stopped))
    }

    fn host(&self) -> Session {
        self.connection.root()
    }

    fn tab_id(&self, number: u32) -> TabId {
        tab_id(&self.hello.id, number)
    }
}

fn tab_id(browser: &str, number: u32) -> TabId {
    let digits =
        std::iter::successors(Some(number), |rest| Some(rest / 36).filter(|rest| *rest > 0));
    let digits: Vec<char> = digits.filter_map(|rest| char::from_digit(rest % 36, 36)).collect();
    TabId { browser: browser.to_owned(), tab: digits.into_iter().rev().collect() }
}

#[async_trait]
impl Browser for LinkedBrowser {
    fn id(&self) -> &str {
        &self.hello.id
    }

    fn name(&self) -> &str {
        &self.hello.name
    }

    fn extension_version(&self) -> Option<&str> {
        self.hello.extension.split('+').next()
    }

    fn is_connected(&self) -> bool {
        self.connection.is_open()
    }

    async fn tabs(&self) -> Result<Vec<TabInfo>, Error> {
        #[derive(Deserialize)]
        struct Listed {
            number: u32,
            url: String,
            title: String,
            active: bool,
            loading: bool,
            discarded: bool,
        }
        let listed: Vec<Listed> = self.host().call("Tabreel.tabs", json!({})).await?;
        let tabs =
            listed.into_iter().map(|Listed { number, url, title, active, loading, discarded }| {
                TabInfo { id: self.tab_id(number), number, url, title, active, loading, discarded }
            });
        Ok(tabs.collect())
    }

    async fn take(&self, tab: &TabId, guard: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error> {
        let number = u32::from_str_radix(&tab.tab, 36).map_err(|_| Error::Closed)?;
        self.host().run("Tabreel.lease", json!({ "tab": number })).await?;
        self.share(tab, guard).await
    }

    async fn share(&self, tab: &TabId, guard: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error> {
        let number = u32::from_str_radix(&tab.tab, 36).map_err(|_| Error::Closed)?;
        Ok(Box::new(LinkedTab::new(self, number, false, guard)))
    }

    async fn open(&self, guard: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error> {
        #[derive(Deserialize)]
        struct Opened {
            tab: u32,
        }
        let Opened { tab } = self.host().call("Tabreel.open", json!({})).await?;
        Ok(Box::new(LinkedTab::new(self, tab, true, guard)))
    }
}

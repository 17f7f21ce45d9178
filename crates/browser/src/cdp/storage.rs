//! Cookies.

use serde::Deserialize;
use serde_json::{Value, json};

use super::CdpBrowser;
use crate::{Error, TabId};

impl CdpBrowser {
    /// Every cookie, in a form that [`Self::set_cookies`] takes.
    pub async fn cookies(&self) -> Result<Vec<Value>, Error> {
        self.jar(json!({})).await
    }

    /// Those of an isolated tab.
    pub async fn cookies_in(&self, tab: &TabId) -> Result<Vec<Value>, Error> {
        self.jar(json!({ "browserContextId": self.target_of(tab).await?.browser_context_id })).await
    }

    async fn jar(&self, whose: Value) -> Result<Vec<Value>, Error> {
        #[derive(Deserialize)]
        struct Jar {
            cookies: Vec<Value>,
        }
        Ok(self.connection.root().call::<Jar>("Storage.getCookies", whose).await?.cookies)
    }

    /// Opens a blank tab that stays until the browser ends.
    pub async fn hold_open(&self) -> Result<(), Error> {
        self.connection.root().run("Target.createTarget", json!({ "url": "about:blank" })).await
    }

    /// Replaces all cookies.
    pub async fn set_cookies(&self, cookies: &[Value]) -> Result<(), Error> {
        self.connection.root().run("Storage.clearCookies", json!({})).await?;
        self.connection.root().run("Storage.setCookies", json!({ "cookies": cookies })).await
    }
}

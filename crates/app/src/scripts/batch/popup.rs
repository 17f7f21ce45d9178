//! A batch's place in the extension's popup, where Stop ends it.
//!
//! Each row has a connection of its own, and between rows there is none. This one lasts.

use std::time::Duration;

use tabreel_browser::link::LinkedBrowser;

use crate::scripts::Run;
use crate::{App, Via, hosts};

/// Stop has to seem immediate to the person who pressed it.
const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// The user's browsers that show the batch.
pub struct Popups(Vec<LinkedBrowser>);

impl Popups {
    /// There are none for a batch that runs elsewhere.
    pub async fn showing(run: &Run, app: &App) -> Self {
        let is_there = run.via == Some(Via::User) || run.tab.is_some();
        let browsers = if is_there { hosts::connect(&app.home).await } else { Vec::new() };
        for browser in &browsers {
            browser.announce(&format!("batch: {}", run.file.name));
        }
        Self(browsers)
    }

    pub async fn is_stopped(&self) -> bool {
        for browser in &self.0 {
            if browser.is_stopped().await {
                return true;
            }
        }
        false
    }

    /// Returns once Stop has been pressed.
    pub async fn stopped(&self) {
        while !self.is_stopped().await {
            tokio::time::sleep(STOP_CHECK_INTERVAL).await;
        }
    }
}

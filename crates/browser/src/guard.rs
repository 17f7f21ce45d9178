//! The site policy and the store of each tab's secrets, as this crate sees them.

use std::net::SocketAddr;

use async_trait::async_trait;
use url::Url;

use crate::{Redactor, TabId};

/// Asked afresh each time, so that a change of policy takes hold in the middle of an operation.
#[async_trait]
pub trait Guard: Send + Sync {
    /// Before each document request in a tab that we navigate, redirects and frames included.
    async fn may_open(&self, hop: Hop<'_>) -> Result<(), Refusal>;

    /// Once the document `url` has come from `address`, which its name may have hidden.
    fn may_come_from(&self, url: &Url, address: SocketAddr) -> Result<(), Refusal>;

    /// Before each snapshot of a frame.
    fn may_read(&self, url: &Url) -> Result<(), Refusal>;

    /// Before each input to a frame.
    fn may_act(&self, url: &Url) -> Result<(), Refusal>;

    /// The secrets that a tab has been given, by any process.
    fn secrets(&self, tab: &TabId) -> Vec<String>;

    /// Adds one, before it is typed. It takes the place of an earlier one with the same `key`.
    fn add_secret(&self, tab: &TabId, key: Option<&str>, value: &str) -> Result<(), Refusal>;

    fn redactor(&self, tab: &TabId) -> Redactor {
        Redactor::new(self.secrets(tab).iter().map(String::as_str))
    }
}

/// A document that is about to be requested.
#[derive(Clone, Copy, Debug)]
pub struct Hop<'a> {
    pub url: &'a Url,
    /// The page that redirects to it or frames it.
    pub from: Option<&'a Url>,
    /// It is the tab's own document, not a frame's.
    pub top: bool,
    /// We asked for it, or for what redirects to it. Otherwise an input led there.
    pub asked: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub message: String,
    pub hint: String,
}

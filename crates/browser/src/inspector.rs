//! What a driver hears of a page: its console and its requests.

use std::time::Duration;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Error;

/// How many console messages a tab's log keeps, and how many requests.
pub const MOST_ENTRIES: usize = 1000;
/// In characters, for a message or an address.
pub const LONGEST_ENTRY: usize = 2000;
/// In characters of JSON.
pub const LONGEST_VALUE: usize = 100_000;

/// The part of a [`Driver`](crate::Driver) that listens to a page. Nothing that it gives is screened yet.
#[async_trait]
pub trait Inspector: Send + Sync {
    /// How many requests it has heard of.
    fn requests_so_far(&self) -> u64;

    /// Those since it had heard of that many.
    fn requests_after(&self, count: u64) -> Vec<LoggedRequest>;

    fn heard(&self) -> Log;

    /// Has the page repeat its console to whoever keeps the log, and asks what it remembers besides.
    async fn recall(&self) -> Recollection;

    /// In the page's own world, if the tab still shows `origin`.
    async fn run_expression(
        &self,
        expression: &str,
        origin: &str,
        limit: Duration,
    ) -> Result<Evaluation, Error>;
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Log {
    pub console: Vec<ConsoleMessage>,
    pub requests: Vec<LoggedRequest>,
    /// How many entries had to make room.
    pub dropped: u64,
    /// Since when the tab has been listened to without a break, in milliseconds since 1970.
    pub since: f64,
    /// That was before its present document began to load.
    pub is_from_start: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ConsoleMessage {
    pub level: Level,
    /// An exception's begins with `Uncaught`, and has its stack.
    pub text: String,
    /// The script or the resource that it came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// The origin of its frame or of an earlier page, if that is not the tab's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    /// In milliseconds since 1970.
    pub time: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    Log,
    Info,
    Warning,
    Error,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LoggedRequest {
    pub url: String,
    /// Null for a script's request from before Tabreel listened.
    pub method: Option<String>,
    /// Null if there is no answer, or none yet.
    pub status: Option<u16>,
    /// Such as `document`, `fetch`, `xhr`, `script`, `image` or `websocket`.
    pub r#type: String,
    /// Why it failed, such as `net::ERR_CONNECTION_REFUSED`, or `cancelled`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// How long it took, once it has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<u64>,
    /// The origin of its frame or of an earlier page, if that is not the tab's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    /// In milliseconds since 1970.
    pub time: f64,
    /// The start of what it sent, which never leaves the process.
    #[serde(skip)]
    pub body: Body,
}

/// It may hold a password, so it can only be asked what it contains.
#[derive(Clone, Default, PartialEq)]
pub struct Body(String);

/// What a page can tell of the time before anybody listened.
#[derive(Default)]
pub struct Recollection {
    pub origin: String,
    /// When its document began to load.
    pub began: Option<f64>,
    pub requests: Vec<LoggedRequest>,
    /// Their values, which are to be kept out of the log.
    pub cookies: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evaluation {
    Value(Value),
    Thrown(String),
    TooLarge,
    TimedOut,
}

impl LoggedRequest {
    pub const CANCELLED: &str = "cancelled";

    pub fn has_failed(&self) -> bool {
        self.status >= Some(400) || self.error.as_ref().is_some_and(|why| why != Self::CANCELLED)
    }

    /// It may change something.
    pub fn is_write(&self) -> bool {
        matches!(self.method.as_deref(), Some("POST" | "PUT" | "PATCH" | "DELETE"))
    }

    /// Such as `POST https://shop.example/orders was answered with HTTP 500`.
    pub fn account(&self) -> String {
        let ending = match (self.status, &self.error) {
            (Some(status @ 400..), _) | (Some(status), None) => {
                format!("was answered with HTTP {status}")
            }
            (_, Some(why)) => format!("failed ({why})"),
            (None, None) => "has no answer yet".to_owned(),
        };
        let method = self.method.as_deref().unwrap_or("for");
        format!("{method} {} {ending}", tabreel_page::excerpt(&self.url, 200))
    }
}

impl Body {
    const LONGEST: usize = 8000;

    pub fn new(sent: &str) -> Self {
        Self(sent.chars().take(Self::LONGEST).collect())
    }

    /// As it is, or as a form would encode it.
    pub fn contains(&self, value: &str) -> bool {
        let encoded: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
        self.0.contains(value) || self.0.contains(&encoded)
    }
}

impl std::fmt::Debug for Body {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Body").finish_non_exhaustive()
    }
}

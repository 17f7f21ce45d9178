//! HTTP to a model server: keys, refusals, retries, the time limit and streamed lines.

use std::fmt;
use std::time::{Duration, SystemTime};

use reqwest::header::RETRY_AFTER;
use reqwest::{Client, RequestBuilder, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use url::Url;

use crate::Error;
use crate::config::{Key, Provider, is_loopback};
use crate::problem::Problem;

/// An address that takes longer is wrong, or its server is down.
const CONNECT_WITHIN: Duration = Duration::from_secs(15);

const MAX_LINE_BYTES: usize = 16 << 20;
const MAX_MESSAGE_CHARS: usize = 500;

/// How long one request may take, and how it is retried.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// Covers every attempt and the waits between them.
    pub limit: Duration,
    pub attempts: u32,
    /// Doubled after each attempt. `Retry-After` replaces it.
    pub first_wait: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self {
            limit: Duration::from_secs(9 * 60),
            attempts: 5,
            first_wait: Duration::from_millis(500),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Server {
    pub(crate) provider: Provider,
    pub(crate) base: Url,
    key: Option<Key>,
    client: Client,
    patience: Patience,
}

impl Server {
    pub(crate) fn new(
        provider: Provider,
        base: Url,
        key: Option<Key>,
        patience: Patience,
    ) -> Result<Self, Error> {
        prepare_tls();
        // A redirect would carry `x-api-key` to whichever host it names.
        let mut builder = Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_WITHIN);
        if is_loopback(&base) {
            builder = builder.no_proxy();
        }
        let client = builder.build().map_err(|error| unreachable(provider, &base, &error))?;
        Ok(Self { provider, base, key, client, patience })
    }

    /// Runs `attempt` until it succeeds, fails for good, or the patience runs out.
    pub(crate) async fn persist<T, F>(&self, attempt: impl Fn() -> F) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Error>>,
    {
        let Patience { limit, attempts, first_wait: mut backoff } = self.patience;
        let deadline = Instant::now() + limit;
        let mut made = 0;
        loop {
            made += 1;
            let outcome = tokio::time::timeout_at(deadline, attempt())
                .await
                .map_err(|_| Error::Timeout { server: self.provider.label(), limit })?;
            let wait = match &outcome {
                Err(Error::Busy { retry_after, .. }) if made < attempts => {
                    retry_after.unwrap_or(backoff)
                }
                _ => return outcome,
            };
            if wait >= deadline.saturating_duration_since(Instant::now()) {
                return outcome;
            }
            tokio::time::sleep(wait).await;
            backoff = backoff.saturating_mul(2);
        }
    }

    pub(crate) async fn get(&self, path: &str) -> Result<Response, Error> {
        self.send(self.client.get(self.url(path))).await
    }

    pub(crate) async fn post(&self, path: &str, body: &impl Serialize) -> Result<Response, Error> {
        self.send(self.client.post(self.url(path)).json(body)).await
    }

    pub(crate) async fn json<T: DeserializeOwned>(&self, response: Response) -> Result<T, Error> {
        self.parse(&response.text().await.map_err(|error| self.broke_off(&root_cause(&error)))?)
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self, json: &str) -> Result<T, Error> {
        serde_json::from_str(json).map_err(|error| self.garbled(&error.to_string()))
    }

    /// Hands each non-empty line to `on_line`, until that returns `true` or the body ends.
    pub(crate) async fn lines(
        &self,
        mut response: Response,
        mut on_line: impl FnMut(&str) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut deliver = |line: &[u8]| match String::from_utf8_lossy(line).trim() {
            "" => Ok(false),
            line => on_line(line),
        };
        let mut line = Vec::new();
        while let Some(chunk) =
            response.chunk().await.map_err(|error| self.broke_off(&root_cause(&error)))?
        {
            for piece in chunk.split_inclusive(|byte| *byte == b'\n') {
                line.extend_from_slice(piece);
                if piece.ends_with(b"\n") && deliver(&std::mem::take(&mut line))? {
                    return Ok(());
                }
            }
            if line.len() > MAX_LINE_BYTES {
                return Err(self.garbled("a line of over 16 MB"));
            }
        }
        deliver(&line).map(drop)
    }

    /// The error for a refusal, whether it came as a status or inside a stream.
    pub(crate) fn refusal(
        &self,
        status: u16,
        problem: &Problem,
        retry_after: Option<Duration>,
    ) -> Error {
        let server = self.provider.label();
        let message = self.presentable(problem.message());
        match status {
            _ if matches!(status, 401 | 403) || problem.is_of_key() => {
                Error::Unauthorized { server, message }
            }
            _ if status == 413 || problem.is_too_long() => Error::TooLong { message },
            408 | 429 | 500.. if !problem.is_lasting() => {
                Error::Busy { server, status, message, retry_after }
            }
            _ => Error::Refused { server, status, message },
        }
    }

    pub(crate) fn broke_off(&self, cause: &str) -> Error {
        Error::BrokeOff { server: self.provider.label(), cause: self.presentable(cause) }
    }

    pub(crate) fn garbled(&self, cause: &str) -> Error {
        Error::Garbled { server: self.provider.label(), cause: self.presentable(cause) }
    }

    fn url(&self, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", self.base.path()));
        url
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Error> {
        #[derive(Deserialize)]
        struct Refusal {
            error: Problem,
        }

        let request = match (self.provider, &self.key) {
            (Provider::Anthropic, Some(key)) => request.header("x-api-key", &key.0),
            (_, Some(key)) => request.bearer_auth(&key.0),
            (_, None) => request,
        };
        let request = match self.provider {
            Provider::Anthropic => request.header("anthropic-version", "2023-06-01"),
            _ => request,
        };
        let response =
            request.send().await.map_err(|error| unreachable(self.provider, &self.base, &error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let retry_after = retry_after(&response);
        let body = response.text().await.unwrap_or_default();
        // Gemini puts it in a list.
        let listed = |_| serde_json::from_str::<[Refusal; 1]>(&body).map(|[only]| only);
        let problem = match serde_json::from_str::<Refusal>(&body).or_else(listed) {
            Ok(refusal) => refusal.error,
            Err(_) if body.trim().is_empty() => {
                Problem::Text(status.canonical_reason().unwrap_or("no reason").into())
            }
            Err(_) => Problem::Text(body),
        };
        Err(self.refusal(status.as_u16(), &problem, retry_after))
    }

    /// Some servers quote the key that they refuse, and a proxy's error is a whole web page.
    fn presentable(&self, message: &str) -> String {
        let message = match &self.key {
            Some(key) => message.replace(&key.0, "[key]"),
            None => message.to_owned(),
        };
        message
            .trim()
            .chars()
            .map(|c| if c.is_control() { ' ' } else { c })
            .take(MAX_MESSAGE_CHARS)
            .collect()
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} at {}", self.provider, self.base.origin().ascii_serialization())
    }
}

fn retry_after(response: &Response) -> Option<Duration> {
    let value = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    match value.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok(),
    }
}

fn unreachable(provider: Provider, base: &Url, error: &reqwest::Error) -> Error {
    let address = base.origin().ascii_serialization();
    Error::Unreachable { server: provider.label(), address, cause: root_cause(error) }
}

/// Has to be called before any HTTP client is built.
pub fn prepare_tls() {
    // An error only means that it has been done already.
    #[allow(
        deprecated,
        reason = "`ring` has no post-quantum key exchange, but builds without CMake"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// The outer errors repeat the address, which may hold a password; the innermost says what happened.
fn root_cause(error: &reqwest::Error) -> String {
    std::iter::successors(std::error::Error::source(error), |error| error.source())
        .last()
        .map_or_else(|| "the connection failed".to_owned(), ToString::to_string)
}

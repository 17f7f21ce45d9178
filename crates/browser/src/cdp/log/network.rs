//! Requests, from the events of the `Network` domain. Their headers are never read.

use std::collections::VecDeque;

use serde::Deserialize;

use super::{cut, is_favicon, now, origin_of, push};
use crate::inspector::{Body, LoggedRequest};

#[derive(Default)]
pub struct Network {
    pub entries: VecDeque<Entry>,
    pub count: u64,
    pub dropped: u64,
}

pub struct Entry {
    /// From 1.
    pub number: u64,
    pub request: LoggedRequest,
    id: String,
    /// In seconds, by the browser's steady clock.
    began: f64,
}

/// The fields of all the events that are used.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    request_id: String,
    timestamp: f64,
    wall_time: f64,
    r#type: String,
    url: String,
    #[serde(rename = "documentURL")]
    document: String,
    loader_id: String,
    request: Sent,
    response: Option<Response>,
    redirect_response: Option<Response>,
    status_code: u16,
    error_text: String,
    error_message: String,
    canceled: bool,
    blocked_reason: Option<String>,
    cors_error_status: Option<Cors>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Sent {
    url: String,
    method: String,
    post_data: String,
}

#[derive(Clone, Copy, Deserialize)]
struct Response {
    status: u16,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cors {
    cors_error: String,
}

impl Network {
    pub fn note(&mut self, name: &str, params: &str) -> Option<()> {
        let event = || serde_json::from_str::<Event>(params).ok();
        match name {
            "requestWillBeSent" => self.begin(event()?),
            "webSocketCreated" => {
                let Event { request_id, url, .. } = event()?;
                let request = LoggedRequest {
                    url: cut(&url),
                    method: Some("GET".into()),
                    r#type: "websocket".into(),
                    time: now(),
                    ..LoggedRequest::default()
                };
                self.add(request_id, 0.0, request);
            }
            "responseReceived" | "webSocketHandshakeResponseReceived" => {
                let event = event()?;
                self.entry(&event)?.request.status = Some(event.response?.status);
            }
            // The only news of an error's status when the page may not read the answer.
            "responseReceivedExtraInfo" => {
                let event = event().filter(|event| event.status_code >= 400)?;
                self.entry(&event)?.request.status.get_or_insert(event.status_code);
            }
            "loadingFinished" => {
                let event = event()?;
                self.entry(&event)?.end(event.timestamp);
            }
            "loadingFailed" => {
                let event = event()?;
                let entry = self.entry(&event)?;
                entry.end(event.timestamp);
                entry.request.error = match (event.cors_error_status, event.blocked_reason) {
                    (Some(Cors { cors_error }), _) => Some(format!("CORS: {cors_error}")),
                    (_, Some(reason)) => Some(format!("blocked: {reason}")),
                    // An answer with no body, a download and an answer that nobody read all end so.
                    _ if event.canceled && entry.request.status.is_some() => None,
                    _ if event.canceled => Some(LoggedRequest::CANCELLED.into()),
                    _ => Some(event.error_text),
                };
            }
            "webSocketFrameError" => {
                let event = event()?;
                self.entry(&event)?.request.error = Some(cut(&event.error_message));
            }
            _ => {}
        }
        Some(())
    }

    fn begin(&mut self, event: Event) {
        if let Some(Response { status }) = event.redirect_response
            && let Some(hop) = self.entry(&event)
        {
            hop.request.status = Some(status);
            hop.end(event.timestamp);
        }
        let Sent { url, method, post_data } = event.request;
        // What has no loader is a worker's or the browser's own, and its end is told to another session.
        if !url.starts_with("http") || is_favicon(&url) || event.loader_id.is_empty() {
            return;
        }
        let request = LoggedRequest {
            url: cut(&url),
            method: Some(method.chars().take(20).collect()),
            r#type: event.r#type.to_lowercase(),
            page: origin_of(&event.document),
            time: event.wall_time * 1e3,
            body: Body::new(&post_data),
            ..LoggedRequest::default()
        };
        self.add(event.request_id, event.timestamp, request);
    }

    fn add(&mut self, id: String, began: f64, request: LoggedRequest) {
        self.count += 1;
        let entry = Entry { number: self.count, request, id, began };
        push(&mut self.entries, entry, |entry| entry.request.has_failed(), &mut self.dropped);
    }

    /// The hops of a redirect share an id, and the last is meant.
    fn entry(&mut self, event: &Event) -> Option<&mut Entry> {
        self.entries.iter_mut().rfind(|entry| entry.id == event.request_id)
    }
}

impl Entry {
    fn end(&mut self, timestamp: f64) {
        self.request.ms = Some(((timestamp - self.began) * 1e3) as u64);
    }
}

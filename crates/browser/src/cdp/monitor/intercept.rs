//! Holds each document request of a tab that we opened: once for the guard, and once to see what came.

use base64::prelude::*;
use serde::Deserialize;
use serde_json::json;
use tabreel_page::MAX_PAGE_BYTES;
use url::Url;

use super::{Mode, Monitor};
use crate::cdp::connection::Session;
use crate::driver::{Arrival, File, is_page};
use crate::{Error, Hop, lock};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Paused {
    request_id: String,
    frame_id: String,
    request: Asked,
    response_status_code: Option<u16>,
    response_error_reason: Option<String>,
    #[serde(default)]
    response_headers: Vec<Header>,
}

#[derive(Deserialize)]
struct Asked {
    url: String,
    method: String,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

impl Paused {
    fn header(&self, name: &str) -> &str {
        let found =
            self.response_headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map_or("", |header| &header.value)
    }
}

impl Monitor {
    pub(super) async fn intercept(&self, session: Session, paused: Paused) {
        let top = paused.frame_id == self.main_frame;
        let outcome = match (paused.response_status_code, &paused.response_error_reason) {
            (None, None) => self.check(&paused, top).await.map(|()| true),
            (Some(status), _) if top && !(300..400).contains(&status) => {
                self.receive(&session, &paused, status).await
            }
            _ => Ok(true),
        };
        let id = &paused.request_id;
        match outcome {
            Ok(true) => return session.send("Fetch.continueRequest", json!({ "requestId": id })),
            Err(error) if top => lock(&self.state).arrival.failure = Some(error),
            _ => {}
        }
        // A frame that is blocked shows an error page, and so is known to be missing.
        let reason = if top { "Aborted" } else { "BlockedByClient" };
        session.send("Fetch.failRequest", json!({ "requestId": id, "errorReason": reason }));
    }

    async fn check(&self, paused: &Paused, top: bool) -> Result<(), Error> {
        let url = Url::parse(&paused.request.url)
            .map_err(|_| Error::network(&paused.request.url, "INVALID_URL"))?;
        let (from, asked) = {
            let state = &mut *lock(&self.state);
            if state.mode == Mode::Read {
                state.origins.insert(url.origin().ascii_serialization());
                state.has_sent_password |= !url.username().is_empty() || url.password().is_some();
            }
            if top && state.revisiting && paused.request.method == "POST" {
                return Err(Error::WouldResend);
            }
            (
                state.arrival.url.clone(),
                state.steering || state.revisiting || state.mode == Mode::Read,
            )
        };
        self.guard().may_open(Hop { url: &url, from: from.as_ref(), top, asked }).await?;
        if top {
            lock(&self.state).arrival = Arrival { url: Some(url), ..Arrival::default() };
        }
        Ok(())
    }

    /// Returns whether the browser should go on to show the response.
    async fn receive(
        &self,
        session: &Session,
        paused: &Paused,
        status: u16,
    ) -> Result<bool, Error> {
        lock(&self.state).arrival.status = Some(status);
        if paused.header("content-length").parse().is_ok_and(|size: usize| size > MAX_PAGE_BYTES) {
            return Err(Error::TooLarge);
        }
        if is_page(paused.header("content-type"), paused.header("content-disposition")) {
            return Ok(true);
        }
        let bytes = read_body(session, &paused.request_id).await?;
        let content_type = paused.header("content-type").to_owned();
        lock(&self.state).arrival.file = Some(File { bytes, content_type });
        Ok(false)
    }
}

async fn read_body(session: &Session, request: &str) -> Result<Vec<u8>, Error> {
    #[derive(Deserialize)]
    struct Body {
        stream: String,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Chunk {
        #[serde(default)]
        base64_encoded: bool,
        data: String,
        eof: bool,
    }
    let Body { stream } =
        session.call("Fetch.takeResponseBodyAsStream", json!({ "requestId": request })).await?;
    let mut bytes = Vec::new();
    loop {
        let chunk: Chunk =
            session.call("IO.read", json!({ "handle": stream, "size": 4 << 20 })).await?;
        if chunk.base64_encoded {
            BASE64_STANDARD
                .decode_vec(chunk.data, &mut bytes)
                .map_err(|e| Error::Script(e.to_string()))?;
        } else {
            bytes.extend(chunk.data.as_bytes());
        }
        if chunk.eof || bytes.len() > MAX_PAGE_BYTES {
            session.send("IO.close", json!({ "handle": stream }));
            return if bytes.len() > MAX_PAGE_BYTES { Err(Error::TooLarge) } else { Ok(bytes) };
        }
    }
}

//! Who may use the Studio: whoever has traded a one-time link for a key.

use std::sync::{Mutex, PoisonError};

use axum::http::{HeaderMap, header};
use serde_json::Value;
use subtle::ConstantTimeEq;
use tabreel_app::{Error, ErrorKind};
use tabreel_home::random_id;
use tokio::sync::broadcast;

/// Links and keys end with the process.
pub struct Authenticator {
    links: Mutex<Vec<String>>,
    keys: Mutex<Vec<String>>,
    /// The progress of each window's calls.
    pub(super) progress: broadcast::Sender<Value>,
}

impl Default for Authenticator {
    fn default() -> Self {
        Self {
            links: Mutex::default(),
            keys: Mutex::default(),
            progress: broadcast::Sender::new(4096),
        }
    }
}

impl Authenticator {
    pub fn new_link(&self) -> Result<String, Error> {
        issue(&self.links)
    }

    pub(super) fn redeem(&self, link: &str) -> Result<String, Error> {
        let mut links = self.links.lock().unwrap_or_else(PoisonError::into_inner);
        let at = links.iter().position(|known| is_same(known, link)).ok_or_else(unauthorized)?;
        links.remove(at);
        issue(&self.keys)
    }

    /// None for a route that is not the Studio's. A page cannot set a header on a WebSocket, so there the key is a subprotocol.
    pub fn admits(&self, path: &str, headers: &HeaderMap) -> Option<Result<(), Error>> {
        if path == "/" || path == "/studio/enter" || path.starts_with("/assets/") {
            return Some(Ok(()));
        }
        let given = headers
            .get("x-tabreel-key")
            .or(headers.get(header::SEC_WEBSOCKET_PROTOCOL))
            .and_then(|value| value.to_str().ok());
        let given = given.unwrap_or_default().rsplit([' ', ',']).next().unwrap_or_default();
        let is_known = self
            .keys
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .any(|key| is_same(key, given));
        path.starts_with("/studio/").then(|| if is_known { Ok(()) } else { Err(unauthorized()) })
    }
}

fn issue(list: &Mutex<Vec<String>>) -> Result<String, Error> {
    let secret = random_id(24)?;
    list.lock().unwrap_or_else(PoisonError::into_inner).push(secret.clone());
    Ok(secret)
}

fn is_same(known: &str, given: &str) -> bool {
    known.as_bytes().ct_eq(given.as_bytes()).into()
}

fn unauthorized() -> Error {
    Error::new(
        ErrorKind::Unauthorized,
        "this link has been used, or is from an earlier start",
        "Press Enter where `tabreel studio` is running, for a new one.",
    )
}

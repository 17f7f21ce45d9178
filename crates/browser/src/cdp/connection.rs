//! Requests, answers and events in the shape of the DevTools protocol, over any transport.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::{Error, lock};

/// Closes when its last clone and session are dropped.
#[derive(Clone)]
pub struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    state: Arc<Mutex<State>>,
}

/// The browser itself, a tab, or a frame in a process of its own.
#[derive(Clone)]
pub struct Session {
    connection: Connection,
    id: String,
}

pub struct Event {
    pub session: String,
    pub method: String,
    params: Option<Box<RawValue>>,
}

/// The transport's end. Dropping it fails every call.
pub struct Inbox(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    last_id: u64,
    closed: bool,
    calls: HashMap<u64, Call>,
    listeners: HashMap<String, mpsc::UnboundedSender<Event>>,
}

struct Call {
    session: String,
    answer: oneshot::Sender<Result<Box<RawValue>, Fault>>,
}

#[derive(Deserialize)]
struct Fault {
    message: String,
    /// The extension names the faults that it recognises.
    #[serde(default)]
    kind: String,
}

impl Connection {
    pub(crate) fn new(outgoing: mpsc::UnboundedSender<String>) -> (Self, Inbox) {
        let state = Arc::<Mutex<State>>::default();
        (Self { outgoing, state: state.clone() }, Inbox(state))
    }

    pub fn is_open(&self) -> bool {
        !lock(&self.state).closed
    }

    pub fn root(&self) -> Session {
        self.session("")
    }

    pub fn session(&self, id: &str) -> Session {
        Session { connection: self.clone(), id: id.to_owned() }
    }
}

impl Session {
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn sibling(&self, id: &str) -> Self {
        self.connection.session(id)
    }

    /// The events of this session and of those that attach below it.
    pub(crate) fn listen(&self) -> mpsc::UnboundedReceiver<Event> {
        let (sender, events) = mpsc::unbounded_channel();
        let mut state = lock(&self.connection.state);
        state.listeners.retain(|_, listener| !listener.is_closed());
        if !state.closed {
            state.listeners.insert(self.id.clone(), sender);
        }
        events
    }

    pub async fn call<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T, Error> {
        let (answer, answered) = oneshot::channel();
        let asked = std::time::Instant::now();
        self.post(method, params, Some(answer));
        let result = answered.await.map_err(|_| Error::Disconnected)?;
        // Never the parameters, which may hold a secret.
        tracing::debug!("{method} took {:.1?}", asked.elapsed());
        let result = result.map_err(|fault| fault.into_error(method))?;
        serde_json::from_str(result.get()).map_err(|error| Error::Protocol {
            method: method.to_owned(),
            message: format!("its answer was not understood ({error})"),
        })
    }

    /// A call whose answer says only that it worked.
    pub async fn run(&self, method: &str, params: Value) -> Result<(), Error> {
        self.call::<serde::de::IgnoredAny>(method, params).await.map(drop)
    }

    /// Sends a request without waiting. The browser takes a session's requests in order.
    pub fn send(&self, method: &str, params: Value) {
        self.post(method, params, None);
    }

    fn post(
        &self,
        method: &str,
        params: Value,
        answer: Option<oneshot::Sender<Result<Box<RawValue>, Fault>>>,
    ) {
        let mut state = lock(&self.connection.state);
        if state.closed {
            return;
        }
        state.last_id += 1;
        let id = state.last_id;
        if let Some(answer) = answer {
            state.calls.retain(|_, call| !call.answer.is_closed());
            state.calls.insert(id, Call { session: self.id.clone(), answer });
        }
        let message = match self.id.as_str() {
            "" => json!({ "id": id, "method": method, "params": params }),
            session => {
                json!({ "id": id, "method": method, "params": params, "sessionId": session })
            }
        };
        // A closed transport drops its inbox, which fails the call.
        let _ = self.connection.outgoing.send(message.to_string());
    }
}

impl Event {
    pub fn json(&self) -> &str {
        self.params.as_deref().map_or("", RawValue::get)
    }

    pub fn params<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.params.as_ref()?.get()).ok()
    }
}

impl Inbox {
    pub fn receive(&self, text: &str) {
        #[derive(Deserialize)]
        struct Message {
            id: Option<u64>,
            result: Option<Box<RawValue>>,
            error: Option<Fault>,
            #[serde(default)]
            method: String,
            params: Option<Box<RawValue>>,
            #[serde(default, rename = "sessionId")]
            session: String,
        }
        let message: Message = match serde_json::from_str(text) {
            Ok(message) => message,
            Err(error) => return tracing::warn!("the browser sent an unreadable message: {error}"),
        };
        let mut state = lock(&self.0);
        let Some(id) = message.id else {
            let Message { session, method, params, .. } = message;
            return state.deliver(Event { session, method, params });
        };
        if let Some(call) = state.calls.remove(&id) {
            let result = message.result.unwrap_or_default();
            let _ = call.answer.send(message.error.map_or(Ok(result), Err));
        }
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        *lock(&self.0) = State { closed: true, ..State::default() };
    }
}

impl State {
    fn deliver(&mut self, event: Event) {
        #[derive(Deserialize)]
        struct Child {
            #[serde(rename = "sessionId")]
            session: String,
            reason: Option<String>,
        }
        let mut listener = self.listeners.get(&event.session).cloned();
        match event.method.as_str() {
            // Done here, so that none of the child's events can slip past before its listener is in place.
            "Target.attachedToTarget" if !event.session.is_empty() => {
                if let (Some(Child { session, .. }), Some(listener)) = (event.params(), &listener) {
                    self.listeners.insert(session, listener.clone());
                }
            }
            "Target.detachedFromTarget" => {
                if let Some(Child { session, reason }) = event.params() {
                    listener = self.listeners.remove(&session).or(listener);
                    let kind = match reason {
                        Some(_) => "no_debugger",
                        None if event.session.is_empty() => "closed",
                        None => "navigated",
                    };
                    for (_, call) in self.calls.extract_if(|_, call| call.session == session) {
                        let fault = Fault {
                            message: reason.clone().unwrap_or_default(),
                            kind: kind.to_owned(),
                        };
                        let _ = call.answer.send(Err(fault));
                    }
                }
            }
            _ => {}
        }
        if let Some(listener) = listener {
            let _ = listener.send(event);
        }
    }
}

impl Fault {
    fn into_error(self, method: &str) -> Error {
        const GONE_DOCUMENT: [&str; 7] = [
            "Cannot find context",
            "Execution context was destroyed",
            "Could not find object with given id",
            "Inspected target navigated or closed",
            "No frame for given id",
            "Session with given id not found",
            "Not attached to an active page",
        ];
        let Self { message, kind } = self;
        match kind.as_str() {
            "closed" => Error::Closed,
            "crashed" => Error::Crashed,
            "navigated" => Error::Navigated,
            "stopped" => Error::Stopped,
            "discarded" => Error::Discarded,
            "restricted" => Error::Restricted(message),
            "no_debugger" => Error::NoDebugger(message),
            "script" => Error::thrown(&message),
            _ if message.contains("Target crashed") => Error::Crashed,
            _ if message.contains("No target with given id") => Error::Closed,
            _ if GONE_DOCUMENT.iter().any(|sign| message.contains(sign)) => Error::Navigated,
            _ => Error::Protocol { method: method.to_owned(), message },
        }
    }
}

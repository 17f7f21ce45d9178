//! A [`Navigator`] for a browser that has no debugger. The extension holds each document's request and response, and we decide.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tabreel_page::MAX_PAGE_BYTES;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use crate::cdp::Session;
use crate::driver::{Arrival, File, Navigation, Navigator, is_page};
use crate::{Error, Guard, Hop, TabId, lock};

pub struct Steering {
    shared: Arc<Shared>,
    _listening: AbortOnDropHandle<()>,
}

struct Shared {
    host: Session,
    tab: (TabId, u32),
    guard: Arc<dyn Guard>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    arrival: Arrival,
    /// The page is given input, so a file is the user's download, and not every navigation is ours.
    is_acting: bool,
    is_steering: bool,
    is_navigating: bool,
    has_download: bool,
}

#[derive(Deserialize)]
#[serde(tag = "stage", rename_all = "lowercase")]
enum News {
    Request {
        hold: u32,
        url: Url,
        top: bool,
    },
    Response {
        hold: u32,
        url: Url,
        top: bool,
        status: u16,
        ip: Option<IpAddr>,
        kind: String,
        disposition: String,
    },
    /// None if it was too large.
    Body {
        base64: Option<String>,
        kind: String,
    },
    /// The tab has a new document, or will get none.
    End,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Go,
    Stop,
    /// Send us the body, and do not show it.
    Take,
}

impl Steering {
    pub async fn start(
        host: &Session,
        tab: (TabId, u32),
        guard: Arc<dyn Guard>,
    ) -> Result<Self, Error> {
        let mut events = host.sibling(&format!("{}:steering", tab.1)).listen();
        host.run("Tabreel.steer", json!({ "tab": tab.1, "most": MAX_PAGE_BYTES })).await?;
        let shared = Arc::new(Shared { host: host.clone(), tab, guard, state: Mutex::default() });
        let hearer = shared.clone();
        let listening = tokio::spawn(async move {
            while let Some(event) = events.recv().await {
                if let Some(news) = event.params() {
                    hearer.hear(news).await;
                }
            }
        });
        Ok(Self { shared, _listening: AbortOnDropHandle::new(listening) })
    }
}

impl Shared {
    async fn hear(&self, news: News) {
        let (hold, top, verdict) = match news {
            News::Request { hold, url, top } => (hold, top, self.check(url, top).await),
            News::Response { hold, url, top, status, ip, kind, disposition } => {
                let address = ip.zip(url.port_or_known_default()).map(SocketAddr::from);
                let verdict =
                    address.map_or(Ok(()), |address| self.guard.may_come_from(&url, address));
                let is_shown = !top
                    || (300..400).contains(&status)
                    || self.receive(status, is_page(&kind, &disposition));
                (
                    hold,
                    top,
                    verdict
                        .map(|()| if is_shown { Verdict::Go } else { Verdict::Take })
                        .map_err(Error::from),
                )
            }
            News::Body { base64, kind: content_type } => {
                let arrival = &mut lock(&self.state).arrival;
                match base64.and_then(|text| BASE64_STANDARD.decode(text).ok()) {
                    Some(bytes) => arrival.file = Some(File { bytes, content_type }),
                    None => arrival.failure = Some(Error::TooLarge),
                }
                return;
            }
            News::End => return lock(&self.state).is_navigating = false,
        };
        let verdict = verdict.unwrap_or_else(|error| {
            if top {
                lock(&self.state).arrival.failure = Some(error);
            }
            Verdict::Stop
        });
        self.host.send("Tabreel.decide", json!({ "hold": hold, "verdict": verdict }));
    }

    async fn check(&self, url: Url, top: bool) -> Result<Verdict, Error> {
        let (from, asked) = {
            let state = &mut *lock(&self.state);
            state.is_navigating |= top;
            (state.arrival.url.clone(), state.is_steering || !state.is_acting)
        };
        self.guard.may_open(Hop { url: &url, from: from.as_ref(), top, asked }).await?;
        if top {
            lock(&self.state).arrival = Arrival { url: Some(url), ..Arrival::default() };
        }
        Ok(Verdict::Go)
    }

    /// Returns whether the browser should go on with the response.
    fn receive(&self, status: u16, is_page: bool) -> bool {
        let state = &mut *lock(&self.state);
        (state.arrival.status, state.has_download) = (Some(status), state.is_acting && !is_page);
        is_page || state.is_acting
    }
}

#[async_trait]
impl Navigator for Steering {
    fn is_lost(&self) -> bool {
        false
    }

    fn take_control(&self) {
        lock(&self.shared.state).is_acting = true;
    }

    async fn navigate(&self, url: &Url) -> Result<Navigation, Error> {
        #[derive(Deserialize)]
        struct Ended {
            error: Option<String>,
        }
        let Shared { host, tab, guard, state } = &*self.shared;
        {
            let state = &mut *lock(state);
            *state = State {
                is_acting: state.is_acting,
                is_steering: true,
                is_navigating: true,
                ..State::default()
            };
        }
        let ended = host.call("Tabreel.navigate", json!({ "tab": tab.1, "url": url })).await;
        // The answer may overtake the news that was sent before it.
        let mut poll = crate::wait::Poll::within(crate::wait::PROMPTLY).briskly();
        while ended.is_ok() && self.is_navigating() && poll.again().await {}
        let state = &mut *lock(state);
        (state.is_steering, state.is_navigating) = (false, false);
        match ended? {
            Ended { error: Some(_) } if state.has_download => Ok(Navigation::Download),
            Ended { error } => {
                // A transfer that broke off has left a part of its file.
                state.arrival.file.take_if(|_| error.is_some());
                state.arrival.outcome(url, error, &guard.redactor(&tab.0))
            }
        }
    }

    fn is_navigating(&self) -> bool {
        lock(&self.shared.state).is_navigating
    }

    fn take_diversion(&self) -> Option<Arrival> {
        lock(&self.shared.state).arrival.take_diversion()
    }

    fn note_address(&self, url: Url) {
        lock(&self.shared.state).arrival.url = Some(url);
    }
}

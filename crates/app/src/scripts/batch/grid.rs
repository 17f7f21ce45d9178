//! Where a worker gets its browser: here, at a CDP address, or from a WebDriver server.

use std::sync::Arc;
use std::time::Duration;

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use tabreel_browser::CdpBrowser;
use tabreel_home::address::{Network, literal_network};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use crate::{App, Error, ErrorKind, Via, fetch};

/// A grid may have to queue a session, or start a machine for it.
const SESSION_WAIT: Duration = Duration::from_secs(120);
/// A grid that takes longer over a simple request counts as lost.
const ANSWER_WAIT: Duration = Duration::from_secs(15);

pub enum Endpoint {
    Own,
    /// The user's browser or a named profile, which each run finds for itself.
    Shared,
    Grid(Url),
}

/// A worker's browser. End it with [`Lease::release`].
#[derive(Default)]
pub struct Lease {
    pub browser: Option<(Arc<CdpBrowser>, Via)>,
    /// The address of its WebDriver session.
    session: Option<Url>,
    /// A request for a session that is still out. The server starts a browser even if nobody waits.
    asked: Option<AbortOnDropHandle<Result<(Url, Capabilities), String>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Answer {
    ready: Option<bool>,
    session_id: Option<String>,
    capabilities: Capabilities,
    message: String,
}

#[derive(Default, Deserialize)]
struct Capabilities {
    #[serde(rename = "se:cdp")]
    socket: Option<String>,
    #[serde(rename = "goog:chromeOptions")]
    chrome: Option<Options>,
    #[serde(rename = "ms:edgeOptions")]
    edge: Option<Options>,
    #[serde(rename = "chrome", alias = "msedge")]
    started: Option<Started>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Started {
    user_data_dir: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    debugger_address: Option<String>,
}

impl Endpoint {
    pub fn at(address: &str) -> Result<Self, Error> {
        let whole =
            if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
        let url = Url::parse(&whole)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"));
        let hint =
            "Give http:// or https:// for a WebDriver server, and those, ws:// or wss:// for CDP.";
        url.map(Self::Grid)
            .ok_or_else(|| Error::usage("a --grid is not an address that can be used", hint))
    }

    /// Without the path and the user, where hosted grids keep their keys.
    pub fn name(&self) -> String {
        match self {
            Self::Grid(url) => url.origin().ascii_serialization(),
            _ => "the browser".to_owned(),
        }
    }

    /// Fills `lease` as it goes, so that a session can be released whenever this is given up.
    pub async fn lease(&self, app: &App, lease: &mut Lease) -> Result<(), Error> {
        lease.browser = match self {
            Self::Shared => None,
            Self::Own => Some((app.own_browser().await?, Via::Own)),
            Self::Grid(url) => {
                let connecting = timeout(SESSION_WAIT, connect(url, app, lease)).await;
                let browser = connecting.unwrap_or(Err("it gave no browser in time".into())).map_err(|reason| {
                    let hint = "Check that the grid is up and has Chrome or Edge, then run the same command again.";
                    Error::new(ErrorKind::NoBrowser, format!("{}: {reason}", self.name()), hint)
                })?;
                Some((Arc::new(browser), Via::Grid))
            }
        };
        Ok(())
    }
}

impl Lease {
    pub async fn is_alive(&self) -> bool {
        let Some((browser, _)) = &self.browser else { return true };
        // A grid ends a session that it takes for idle, and does not count CDP as use.
        if let Some(session) = &self.session {
            let _ = timeout(ANSWER_WAIT, ask(Method::GET, &below(session, "timeouts"), None)).await;
        }
        matches!(timeout(ANSWER_WAIT, browser.targets()).await, Ok(Ok(_)))
    }

    pub async fn release(&mut self) {
        if let Some((browser, Via::Grid)) = self.browser.take() {
            browser.close().await;
        }
        if let Some(asked) = self.asked.take()
            && let Ok(Ok(Ok((session, _)))) = timeout(ANSWER_WAIT, asked).await
        {
            self.session = Some(session);
        }
        if let Some(session) = self.session.take() {
            let _ = timeout(ANSWER_WAIT, ask(Method::DELETE, &session, None)).await;
        }
    }
}

async fn connect(url: &Url, app: &App, lease: &mut Lease) -> Result<CdpBrowser, String> {
    let is_driver = url.scheme().starts_with("http") && {
        let status = timeout(ANSWER_WAIT, ask(Method::GET, &below(url, "status"), None)).await;
        status.map_err(|_| "it does not answer")??.ready.is_some()
    };
    if !is_driver {
        return borrow(url, None).await;
    }
    let mut capabilities = start_session(url, app, lease).await?;
    let profile = capabilities.started.take().and_then(|started| started.user_data_dir);
    let mut borrowed = Err("it offers no CDP address".to_owned());
    for address in cdp_addresses(url, capabilities) {
        let attempt = timeout(ANSWER_WAIT, borrow(&address, profile.as_deref())).await;
        borrowed = attempt.unwrap_or(Err("its CDP address does not answer".to_owned()));
        if borrowed.is_ok() {
            break;
        }
    }
    borrowed
}

async fn borrow(address: &Url, profile: Option<&str>) -> Result<CdpBrowser, String> {
    let socket = fetch::debugging_socket(address.as_str())
        .await
        .map_err(|_| "no browser answers at its CDP address")?;
    CdpBrowser::borrow(&socket, profile).await.map_err(|error| error.to_string())
}

/// Where a session's browser may be reached, the likeliest first. A Selenium Grid names its own inner address, and
/// passes CDP on from the one that the user gave.
fn cdp_addresses(grid: &Url, capabilities: Capabilities) -> Vec<Url> {
    let debugger =
        capabilities.chrome.or(capabilities.edge).and_then(|options| options.debugger_address);
    let offered = capabilities.socket.or(debugger.map(|address| format!("http://{address}")));
    let Some(mut offered) = offered.and_then(|address| Url::parse(&address).ok()) else {
        return Vec::new();
    };
    let route = offered.path().rfind("/session/").map(|at| &offered.path()[at..]);
    let passed_on = route.filter(|route| route.ends_with("/se/cdp")).and_then(|route| {
        let mut socket = grid.clone();
        socket.set_path(&format!(
            "{}{route}",
            grid.path().trim_end_matches('/').trim_end_matches("/wd/hub")
        ));
        socket.set_scheme(&grid.scheme().replace("http", "ws")).ok().map(|()| socket)
    });
    // To the server, `localhost` is its own machine.
    if literal_network(&offered) == Some(Network::Loopback) {
        let _ = offered.set_host(grid.host_str());
    }
    // A grid that was given with TLS is never spoken to without it.
    let is_safe = grid.scheme() != "https" || matches!(offered.scheme(), "https" | "wss");
    passed_on.into_iter().chain(is_safe.then_some(offered)).collect()
}

async fn start_session(url: &Url, app: &App, lease: &mut Lease) -> Result<Capabilities, String> {
    let is_here = literal_network(url) == Some(Network::Loopback);
    let mut args = app
        .settings()
        .and_then(|settings| settings.browser_flags())
        .map_err(|error| error.message)?;
    args.extend((!app.flags.headed).then(|| "--headless".to_owned()));
    args.extend((is_here && tabreel_browser::is_root()).then(|| "--no-sandbox".to_owned()));
    let wanted = json!({ "capabilities": {
        "alwaysMatch": { "unhandledPromptBehavior": "ignore" },
        "firstMatch": [
            { "browserName": "chrome", "goog:chromeOptions": { "args": args } },
            { "browserName": "MicrosoftEdge", "ms:edgeOptions": { "args": args } },
        ],
    } });
    let asking = tokio::spawn(ask_for_session(below(url, "session"), wanted));
    let answer = lease.asked.insert(AbortOnDropHandle::new(asking)).await;
    lease.asked = None;
    let (session, capabilities) = answer.map_err(|error| error.to_string())??;
    lease.session = Some(session);
    Ok(capabilities)
}

async fn ask_for_session(sessions: Url, wanted: Value) -> Result<(Url, Capabilities), String> {
    let Answer { session_id, capabilities, message, .. } =
        ask(Method::POST, &sessions, Some(wanted)).await?;
    let id = session_id.ok_or_else(|| {
        format!("it started no browser: {}", message.lines().next().unwrap_or_default())
    })?;
    Ok((below(&sessions, &id), capabilities))
}

/// What is not WebDriver's JSON reads as an empty answer.
async fn ask(method: Method, url: &Url, body: Option<Value>) -> Result<Answer, String> {
    #[derive(Deserialize)]
    struct Envelope {
        value: Answer,
    }
    let mut request =
        fetch::client(url).map_err(|error| error.message)?.request(method, url.clone());
    if let Some(body) = &body {
        // Selenium refuses JSON that does not name its charset.
        request = request.header("content-type", "application/json; charset=utf-8").json(body);
    }
    let response = request.send().await.map_err(|error| fetch::cause(&error))?;
    if matches!(response.status().as_u16(), 401 | 403) {
        return Err(format!("it answered {}", response.status()));
    }
    Ok(response.json::<Envelope>().await.map(|envelope| envelope.value).unwrap_or_default())
}

fn below(url: &Url, name: &str) -> Url {
    let mut url = url.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().push(name);
    }
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_in_containers_is_reached_by_the_address_that_was_given() {
        let inner = "ws://172.18.0.3:4444/session/s1/se/cdp";
        for (given, first) in [
            ("http://grid.example:4444", "ws://grid.example:4444/session/s1/se/cdp"),
            (
                "https://me:pw@ci.example/selenium/wd/hub",
                "wss://me:pw@ci.example/selenium/session/s1/se/cdp",
            ),
        ] {
            let offered = Capabilities { socket: Some(inner.into()), ..Capabilities::default() };
            let addresses = cdp_addresses(&given.parse().unwrap(), offered);
            assert_eq!(
                addresses.iter().map(Url::as_str).collect::<Vec<_>>(),
                [first, inner][..if given.starts_with("https") { 1 } else { 2 }]
            );
        }
    }
}

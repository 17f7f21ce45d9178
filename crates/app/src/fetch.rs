//! Plain HTTP: a page without a browser, and a browser's debugging address.

use reqwest::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use reqwest::{Client, StatusCode};
use serde::Deserialize;
use tabreel_browser::{Capture, Guard, Hop};
use tabreel_home::address::{Network, literal_network};
use tabreel_home::parse_address;
use tabreel_page::without_password;
use url::Url;

use crate::{Error, MAX_PAGE_BYTES, VERSION};

const MOST_REDIRECTS: usize = 20;

pub struct Wanted {
    /// The page that names it.
    pub from: Option<Url>,
    pub accept: &'static str,
    /// In bytes.
    pub most: usize,
}

pub async fn fetch(url: Url, guard: &dyn Guard) -> Result<Capture, Error> {
    let accept = "text/html,application/xhtml+xml,*/*;q=0.8";
    fetch_as(url, Wanted { from: None, accept, most: MAX_PAGE_BYTES }, guard).await
}

pub async fn fetch_as(mut url: Url, wanted: Wanted, guard: &dyn Guard) -> Result<Capture, Error> {
    let Wanted { mut from, accept, most } = wanted;
    for _ in 0..=MOST_REDIRECTS {
        guard.may_open(Hop { url: &url, from: from.as_ref(), top: true, asked: true }).await?;
        let request = client(&url)?.get(url.clone()).header(ACCEPT, accept);
        let mut response =
            request.send().await.map_err(|error| unreachable(&url, &cause(&error)))?;
        response.remote_addr().map_or(Ok(()), |address| guard.may_come_from(&url, address))?;
        let header = |name| {
            response
                .headers()
                .get(name)
                .map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
        };
        if let Some(next) = header(LOCATION).filter(|_| response.status().is_redirection()) {
            let next = url
                .join(&next)
                .map_err(|_| unreachable(&url, "it redirects to something that is no address"))?;
            from = Some(std::mem::replace(&mut url, next));
            continue;
        }
        let content_type = header(CONTENT_TYPE).unwrap_or_default();
        let mut bytes = Vec::new();
        let mut size = response.content_length().unwrap_or(0);
        while size <= most as u64 {
            let Some(chunk) =
                response.chunk().await.map_err(|error| unreachable(&url, &cause(&error)))?
            else {
                let status = Some(response.status().as_u16());
                return Ok(Capture::of_file(Some(url), status, bytes, content_type));
            };
            bytes.extend_from_slice(&chunk);
            size = bytes.len() as u64;
        }
        return Err(tabreel_browser::Error::TooLarge.into());
    }
    Err(unreachable(&url, "too many redirects"))
}

/// The `ws://` address of the browser at `address`, which may be that or `http://HOST:PORT`.
pub async fn debugging_socket(address: &str) -> Result<String, Error> {
    #[derive(Deserialize)]
    struct Version {
        #[serde(rename = "webSocketDebuggerUrl")]
        socket: String,
    }
    let is_port = address.parse::<u16>().is_ok();
    let mut url =
        parse_address(&if is_port { format!("127.0.0.1:{address}") } else { address.to_owned() })?;
    if url.scheme().starts_with("ws") {
        return Ok(url.into());
    }
    let given = url.to_string();
    let failed = |reason| tabreel_browser::Error::connect(&given, reason);
    url.set_path("/json/version");
    let response =
        client(&url)?.get(url.clone()).send().await.map_err(|error| failed(cause(&error)))?;
    // A browser that was opened up at chrome://inspect serves the socket and nothing else.
    if response.status() == StatusCode::NOT_FOUND {
        return Ok(format!("ws://{}/devtools/browser", url.authority()));
    }
    let version: Version =
        response.json().await.map_err(|_| failed("what answers there is no browser".to_owned()))?;
    // Behind a proxy, a browser knows neither that it is reached by TLS nor the password.
    let socket = Url::parse(&version.socket).ok().filter(|socket| socket.host() == url.host());
    Ok(socket.map_or(version.socket, |socket| {
        format!(
            "{}://{}{}",
            url.scheme().replace("http", "ws"),
            url.authority(),
            &socket[url::Position::BeforePath..]
        )
    }))
}

pub fn client(url: &Url) -> Result<Client, Error> {
    tabreel_model::prepare_tls();
    let mut builder = Client::builder()
        .user_agent(format!("Mozilla/5.0 (compatible; Tabreel/{VERSION})"))
        .redirect(reqwest::redirect::Policy::none());
    if literal_network(url) == Some(Network::Loopback) {
        builder = builder.no_proxy();
    }
    // Loading the system's certificates is slow, and fails on a machine that has none.
    if url.scheme() == "http" {
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(|error| unreachable(url, &cause(&error)))
}

fn unreachable(url: &Url, reason: &str) -> Error {
    tabreel_browser::Error::Network {
        url: without_password(url.clone()).into(),
        reason: reason.to_owned(),
    }
    .into()
}

pub fn cause(error: &reqwest::Error) -> String {
    let chain = std::iter::successors(std::error::Error::source(error), |error| error.source());
    chain.last().map_or_else(|| "the connection failed".to_owned(), ToString::to_string)
}

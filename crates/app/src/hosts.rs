//! Finding the running hosts. Each leaves a card in `hosts/` that says where it listens.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use tabreel_browser::link::{LinkedBrowser, socket};
use tabreel_home::{Home, random_id};
use tokio::time::timeout;

use crate::{Error, ErrorKind};

/// Long enough for the extension's alarm to start a worker that was stopped.
const RETURN_WITHIN: Duration = Duration::from_secs(8);
/// One host that hangs must not keep a request from the others.
const GREETING_WITHIN: Duration = Duration::from_secs(5);

pub(crate) const STORE_COPY: &str =
    "A copy from a store works only with the program of its own version: upgrade the older one.";

/// A card outlives its host. While its browser runs, that means another host is on its way.
#[derive(Serialize, Deserialize)]
struct Card {
    address: String,
    browser_process: Option<u32>,
}

/// Starts listening as a host.
pub fn listen(home: &Home) -> Result<socket::Listener, Error> {
    let (folder, name) = (folder(home), random_id(6)?);
    Home::make_folder(&folder)?;
    let listener =
        socket::Listener::bind(&folder, &name).map_err(|error| Error::file(&folder, &error))?;
    let card =
        Card { address: listener.address.clone(), browser_process: socket::parent_process() };
    Home::write(
        &folder.join(format!("{name}.json")),
        &serde_json::to_vec(&card).map_err(Error::internal)?,
    )?;
    Ok(listener)
}

/// The linked browsers, of any version, the one that last had the focus first.
pub async fn connect(home: &Home) -> Vec<LinkedBrowser> {
    let mut poll = tabreel_browser::wait::Poll::within(RETURN_WITHIN);
    loop {
        let (mut browsers, mut dead) = (Vec::new(), Vec::new());
        let cards = cards(home);
        let greetings = cards
            .iter()
            .map(|(_, card)| timeout(GREETING_WITHIN, LinkedBrowser::connect(&card.address)));
        for ((path, card), greeted) in cards.iter().zip(join_all(greetings).await) {
            match greeted {
                Ok(Ok(browser)) => browsers.push(browser),
                Ok(Err(_)) => dead.push((path, card)),
                Err(_) => tracing::warn!("the host at {} does not answer", card.address),
            }
        }
        let is_returning =
            dead.iter().any(|(_, card)| card.browser_process.is_some_and(socket::is_running));
        if browsers.is_empty() && is_returning && poll.again().await {
            continue;
        }
        for (path, _) in dead {
            let _ = (fs::remove_file(path), fs::remove_file(path.with_extension("sock")));
        }
        browsers.sort_by(|a, b| b.hello.focused.total_cmp(&a.hello.focused));
        return browsers;
    }
}

pub fn mismatch(extension: &str, host: &str) -> Error {
    let ours = tabreel_web::BUILD;
    let (part, theirs) =
        if host == ours { ("the extension", extension) } else { ("the browser's host", host) };
    Error::new(
        ErrorKind::VersionMismatch,
        format!("{part} is from Tabreel {theirs}, and this is {ours}"),
        format!(
            "Run `tabreel setup`. If that does not do it, reload the extension at chrome://extensions. {STORE_COPY}"
        ),
    )
}

fn cards(home: &Home) -> Vec<(PathBuf, Card)> {
    let paths =
        fs::read_dir(folder(home)).into_iter().flatten().flatten().map(|entry| entry.path());
    let cards = paths.filter(|path| path.extension().is_some_and(|ending| ending == "json"));
    cards
        .filter_map(|path| {
            Some((path.clone(), serde_json::from_slice(&fs::read(path).ok()?).ok()?))
        })
        .collect()
}

fn folder(home: &Home) -> PathBuf {
    home.state.join("hosts")
}

//! Connecting the user's browsers: the unpacked extension, the host's launcher and its registrations.

mod clients;
mod doctor;
mod extension;
mod launcher;
mod places;
mod registry;

use std::borrow::Borrow;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabreel_browser::link::LinkedBrowser;
use tabreel_home::Home;
use tabreel_web::{BUILD, EXTENSION_ID};

use crate::{Error, ErrorKind, Success, Warning, WarningKind, hosts};
pub use clients::Client;
pub use doctor::{Check, Health, check_all, check_settings};
use extension::Extension;
pub(crate) use launcher::write_launcher;
pub use places::Registration;

#[derive(Debug, Serialize)]
pub struct Installed {
    pub status: Success,
    pub extension_dir: PathBuf,
    /// Only where there is a Firefox.
    pub firefox_extension: Option<PathBuf>,
    pub extension_id: &'static str,
    /// The copies that are accepted too. A store gives the extension an id of its own.
    pub other_extension_ids: Vec<String>,
    /// The script that the browser runs to start the host.
    pub host: PathBuf,
    pub browsers: Vec<Registration>,
    /// The extension was found running, so it need not be loaded by hand.
    pub connected: bool,
    /// For each kind of browser that was registered and is not connected, how to load the extension.
    pub steps: Vec<String>,
    /// For an MCP client's configuration file.
    pub mcp: serde_json::Value,
    pub warnings: Vec<Warning>,
}

/// What `setup` has registered so far, so that it can all be checked and undone.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    browsers: Vec<Registration>,
    #[serde(default)]
    other_extension_ids: Vec<String>,
}

/// Registers every browser that is found, or only the one whose profiles are in `user_data_dir`.
pub async fn install(
    home: &Home,
    user_data_dir: Option<&Path>,
    other_extension_id: Option<&str>,
) -> Result<Installed, Error> {
    other_extension_id.map(check_extension_id).transpose()?;
    let program = std::env::current_exe().map_err(Error::internal)?;
    // A Studio that outlives an upgrade would point the browser at a file that is gone.
    if !program.exists() {
        let message = "this program has been replaced or removed since it started";
        return Err(Error::new(
            ErrorKind::VersionMismatch,
            message,
            "Run `tabreel setup` in a terminal.",
        ));
    }
    let extension_dir = Extension::of(home, false).write()?;
    let host = launcher::write(home, &program)?;
    let browsers = match user_data_dir {
        Some(folder) => vec![places::custom(home, folder)?],
        None => places::found(home),
    };
    let mut record = Record::load(home);
    let new_id = other_extension_id.filter(|id| !record.accepts(id));
    record.other_extension_ids.extend(new_id.map(str::to_owned));
    // A home that has been moved still names the manifests where they were.
    record
        .browsers
        .retain(|old| old.manifest.exists() && !browsers.iter().any(|it| it.is_same_browser(old)));
    record.browsers.extend(browsers.iter().cloned());
    record.store(home)?;
    let firefox_extension =
        record.has_firefox().then(|| Extension::of(home, true).write()).transpose()?;
    // One that was registered earlier has to learn of a new id too, unless another home has taken it.
    let is_due = |browser: &&Registration| browsers.contains(browser) || browser.starts(&host);
    record
        .browsers
        .iter()
        .filter(is_due)
        .try_for_each(|browser| browser.register(&record.manifest(home, browser)))?;

    let running = hosts::connect(home).await;
    for browser in running.iter().filter(|browser| !browser.is_same_build()) {
        let _ = tokio::time::timeout(tabreel_browser::wait::PROMPTLY, browser.reload()).await;
    }
    let mut warnings: Vec<_> = places::confined()
        .iter()
        .map(|name| Warning::note(WarningKind::ConfinedBrowser, confinement(name)))
        .collect();
    if !record.other_extension_ids.is_empty() {
        let stale = running.iter().filter(|browser| browser.hello.extension != BUILD);
        warnings.extend(stale.map(|browser| {
            let theirs = &browser.hello.extension;
            let message = format!(
                "The extension was from Tabreel {theirs}, and this is {BUILD}. {}",
                hosts::STORE_COPY
            );
            Warning::note(ErrorKind::VersionMismatch, message)
        }));
    }
    if browsers.is_empty() {
        let message = "No Chrome, Chromium, Edge, Brave or Firefox was found. Install one and run this again, or give --user-data-dir.";
        warnings.push(Warning::note(ErrorKind::NoBrowser, message));
    }
    let is_wanted = |it: &Extension| {
        browsers.iter().any(|browser| browser.is_firefox == it.is_firefox) || browsers.is_empty()
    };
    let steps = record.unloaded(home, &running).into_iter().filter(is_wanted);
    let steps = steps.map(|it| it.steps()).collect();
    Ok(Installed {
        steps,
        status: Success::Success,
        extension_dir,
        firefox_extension,
        extension_id: EXTENSION_ID,
        other_extension_ids: record.other_extension_ids,
        host,
        browsers,
        connected: !running.is_empty(),
        mcp: json!({ "mcpServers": { "tabreel": mcp_server(home)? } }),
        warnings,
    })
}

/// How an MCP client starts this program.
fn mcp_server(home: &Home) -> Result<serde_json::Value, Error> {
    let mut server =
        json!({ "command": std::env::current_exe().map_err(Error::internal)?, "args": ["mcp"] });
    if std::env::var_os("TABREEL_HOME").is_some_and(|folder| !folder.is_empty()) {
        server["env"] = json!({ "TABREEL_HOME": home.data });
    }
    Ok(server)
}

/// Undoes [`install`], and returns what was unregistered. Settings and the library stay.
pub fn remove(home: &Home, user_data_dir: Option<&Path>) -> Result<Vec<Registration>, Error> {
    let only = user_data_dir.map(|folder| places::custom(home, folder)).transpose()?;
    let is_meant =
        |browser: &Registration| only.as_ref().is_none_or(|only| only.is_same_browser(browser));
    let record = Record::load(home);
    let (removed, kept): (Vec<_>, Vec<_>) = record.browsers.into_iter().partition(is_meant);
    let host = launcher::path(home);
    let record = Record { browsers: kept, ..record };
    let sharing: Vec<_> = record.browsers.iter().filter(|it| it.starts(&host)).collect();
    removed.iter().try_for_each(|browser| browser.unregister(&host))?;
    sharing.iter().try_for_each(|browser| browser.register(&record.manifest(home, browser)))?;
    if record.browsers.is_empty() {
        for extension in [false, true].map(|is_firefox| Extension::of(home, is_firefox)) {
            absent_is_fine(&extension.path, extension.remove())?;
        }
        absent_is_fine(&launcher::folder(home), fs::remove_dir_all(launcher::folder(home)))?;
    } else {
        record.store(home)?;
    }
    Ok(removed)
}

/// Whether the extension with this id may start the host, and so change settings and grants.
pub(crate) fn is_own_extension(home: &Home, id: &str) -> bool {
    Record::load(home).accepts(id)
}

fn check_extension_id(id: &str) -> Result<(), Error> {
    if id.len() == 32 && id.bytes().all(|letter| (b'a'..=b'p').contains(&letter)) {
        return Ok(());
    }
    Err(Error::usage(
        format!("{id:?} is no extension's id"),
        "Give the 32 letters from a to p that Tabreel's popup, or chrome://extensions, shows.",
    ))
}

impl Record {
    fn extension_ids(&self) -> impl Iterator<Item = &str> {
        [EXTENSION_ID].into_iter().chain(self.other_extension_ids.iter().map(String::as_str))
    }

    fn accepts(&self, id: &str) -> bool {
        self.extension_ids().any(|known| known == id)
    }

    fn has_firefox(&self) -> bool {
        self.browsers.iter().any(|browser| browser.is_firefox)
    }

    /// One for each kind of browser that is registered.
    fn extensions(&self, home: &Home) -> Vec<Extension> {
        let has_other = self.browsers.is_empty() || self.browsers.iter().any(|it| !it.is_firefox);
        let kinds = [has_other.then_some(false), self.has_firefox().then_some(true)];
        kinds.into_iter().flatten().map(|is_firefox| Extension::of(home, is_firefox)).collect()
    }

    /// Those that no browser of their kind is running.
    fn unloaded(&self, home: &Home, running: &[impl Borrow<LinkedBrowser>]) -> Vec<Extension> {
        let runs = |it: &Extension| {
            running.iter().any(|browser| browser.borrow().hello.lacks_debugger == it.is_firefox)
        };
        self.extensions(home).into_iter().filter(|it| !runs(it)).collect()
    }

    fn manifest(&self, home: &Home, browser: &Registration) -> serde_json::Value {
        places::manifest(browser, &launcher::path(home), self.extension_ids())
    }

    fn load(home: &Home) -> Self {
        let stored = fs::read(launcher::folder(home).join("registered.json")).unwrap_or_default();
        serde_json::from_slice(&stored).unwrap_or_default()
    }

    fn store(&self, home: &Home) -> Result<(), Error> {
        let json = serde_json::to_vec_pretty(self).map_err(Error::internal)?;
        Home::write(&launcher::folder(home).join("registered.json"), &json)
    }
}

fn confinement(browser: &str) -> String {
    if browser.starts_with("Firefox") {
        return format!(
            "{browser} is confined, and can start Tabreel's host only from version 157, through xdg-native-messaging-proxy. \
             Install that, and set widget.use-xdg-desktop-portal.native-messaging-proxy to 1 in about:config. Or install the maker's own package."
        );
    }
    format!(
        "{browser} is confined, and cannot start Tabreel's host. Install the maker's own package, or start it with --remote-debugging-port and use --cdp."
    )
}

fn absent_is_fine(path: &Path, removed: std::io::Result<()>) -> Result<(), Error> {
    match removed {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            Err(Error::file(path, &error))
        }
        _ => Ok(()),
    }
}

//! Starting a browser of our own, and leaving nothing of it behind.
//!
//! We speak to it by a pipe, which opens no port. It ends with us, even if we are killed.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::json;

use super::connection::Connection;
use super::scratch::Scratch;
use crate::Error;
use crate::wait::Poll;

#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub program: PathBuf,
    pub headed: bool,
    /// A profile that outlives the browser. Without one, a temporary profile is used.
    pub profile: Option<PathBuf>,
    pub flags: Vec<String>,
}

/// Killed, with its temporary files, when dropped.
pub struct Process {
    child: Child,
    family: platform::Family,
    scratch: Scratch,
}

const FLAGS: [&str; 15] = [
    "--no-first-run",
    "--no-default-browser-check",
    "--no-startup-window",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    "--window-size=1280,1024",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-dev-shm-usage",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
];

/// `RenderDocument` rebuilds a frame for each page, which makes a small one a sixth slower to read.
/// `MacAppCodeSignClone` copies the whole application, and leaves the copy behind if the browser is killed.
const DISABLED_FEATURES: &str = "MacAppCodeSignClone,Translate,MediaRouter,OptimizationHints,BackForwardCache,RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton";

pub async fn launch(options: &Launch) -> Result<(Connection, Process), Error> {
    let failed = |reason: String| Error::Launch { program: options.program.clone(), reason };
    let scratch =
        Scratch::new().map_err(|error| failed(format!("no temporary folder: {error}")))?;
    let profile = options.profile.clone().unwrap_or_else(|| scratch.path.join("profile"));
    let log = scratch.path.join("log");

    let mut command = Command::new(&options.program);
    command.args(FLAGS).arg(format!("--user-data-dir={}", profile.display()));
    if !options.headed {
        command.args(["--headless", "--disable-gpu"]);
    }
    command.args(&options.flags).arg(disabled_features(&options.flags));
    command.stdin(Stdio::null()).stdout(Stdio::null());
    command.stderr(File::create(&log).map_err(|error| failed(error.to_string()))?);

    command.arg("--remote-debugging-pipe");
    let (connection, child, family) =
        platform::spawn(command, &scratch.path).map_err(|error| failed(error.to_string()))?;
    let process = Process { child, family, scratch };
    if connection.root().run("Browser.getVersion", json!({})).await.is_err() {
        let said = fs::read_to_string(&log).unwrap_or_default();
        let last = said.lines().rfind(|line| !line.trim().is_empty());
        return Err(failed(last.unwrap_or("it ended at once").to_owned()));
    }
    Ok((connection, process))
}

/// Chromium heeds only the last such flag, so ours also holds the user's.
fn disabled_features(flags: &[String]) -> String {
    const FLAG: &str = "--disable-features=";
    let theirs = flags.iter().filter_map(|flag| flag.strip_prefix(FLAG));
    format!("{FLAG}{}", theirs.chain([DISABLED_FEATURES]).collect::<Vec<_>>().join(","))
}

impl Process {
    /// Gives a browser that was asked to close the time to write its profile.
    pub async fn wait(&mut self, longest: Duration) {
        let mut poll = Poll::within(longest).briskly();
        while matches!(self.child.try_wait(), Ok(None)) && poll.again().await {}
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.family.kill();
        let _ = self.child.kill();
        let _ = self.child.wait();
        self.scratch.remove();
    }
}

/// Chromium's sandbox does not start for root.
pub fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}

#[cfg(test)]
mod tests {
    #[test]
    fn features_that_the_user_disables_join_ours() {
        let flag = super::disabled_features(&["--lang=de".into(), "--disable-features=A,B".into()]);
        assert!(flag.starts_with("--disable-features=A,B,MacAppCodeSignClone,"), "{flag}");
    }
}

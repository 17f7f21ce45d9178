//! Starting a browser of our own, and leaving nothing of it behind.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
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
    scratch: Scratch,
}

const FLAGS: [&str; 16] = [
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
    // `RenderDocument` rebuilds a frame for each page, which makes a small one a sixth slower to read.
    "--disable-features=Translate,MediaRouter,OptimizationHints,BackForwardCache,RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton",
];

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
    command.args(&options.flags).stdin(Stdio::null()).stdout(Stdio::null());
    command.stderr(File::create(&log).map_err(|error| failed(error.to_string()))?);

    let (connection, process) =
        spawn(command, scratch, &profile).await.map_err(|error| failed(error.to_string()))?;
    if connection.root().run("Browser.getVersion", json!({})).await.is_err() {
        let said = fs::read_to_string(&log).unwrap_or_default();
        let last = said.lines().rfind(|line| !line.trim().is_empty());
        return Err(failed(last.unwrap_or("it ended at once").to_owned()));
    }
    Ok((connection, process))
}

/// A pipe opens no port, and the browser ends when it closes, even if we are killed.
#[cfg(unix)]
async fn spawn(
    mut command: Command,
    scratch: Scratch,
    _: &Path,
) -> io::Result<(Connection, Process)> {
    use std::os::unix::process::CommandExt;

    use command_fds::{CommandFdExt, FdMapping};

    let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
    let pipes = vec![
        FdMapping { parent_fd: theirs.try_clone()?.into(), child_fd: 3 },
        FdMapping { parent_fd: theirs.into(), child_fd: 4 },
    ];
    command.fd_mappings(pipes).map_err(io::Error::other)?;
    command.arg("--remote-debugging-pipe").process_group(0);
    if is_root() {
        command.arg("--no-sandbox");
    }
    // The browser keeps a socket there, whose whole path has to fit in 104 bytes.
    let is_short = scratch.path.as_os_str().len() < 56;
    command.env("TMPDIR", if is_short { scratch.path.as_path() } else { Path::new("/tmp") });
    let process = Process { child: command.spawn()?, scratch };
    ours.set_nonblocking(true)?;
    Ok((super::transport::over_stream(tokio::net::UnixStream::from_std(ours)?), process))
}

/// Windows cannot hand a child numbered descriptors, so the browser opens a loopback port.
#[cfg(windows)]
async fn spawn(
    mut command: Command,
    scratch: Scratch,
    profile: &Path,
) -> io::Result<(Connection, Process)> {
    let port_file = profile.join("DevToolsActivePort");
    let _ = fs::remove_file(&port_file);
    let mut process = Process { child: command.arg("--remote-debugging-port=0").spawn()?, scratch };
    let mut poll = Poll::within(Duration::MAX).briskly();
    while process.child.try_wait()?.is_none() {
        if let Some((port, path)) =
            fs::read_to_string(&port_file).unwrap_or_default().split_once('\n')
        {
            let address = format!("ws://127.0.0.1:{}{}", port.trim(), path.trim());
            let connection = super::transport::over_websocket(&address).await;
            return Ok((connection.map_err(io::Error::other)?, process));
        }
        poll.again().await;
    }
    Err(io::Error::other("it ended at once"))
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
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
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

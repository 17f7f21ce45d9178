use std::path::PathBuf;

use tabreel_error::ErrorKind;
use tabreel_page::without_password;
use url::Url;

use crate::Refusal;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("no Chrome, Chromium, Edge or Brave was found")]
    NotInstalled,
    #[error("the browser {} did not start: {reason}", program.display())]
    Launch { program: PathBuf, reason: String },
    #[error("no browser answers at {address}: {reason}")]
    Connect { address: String, reason: String },
    #[error("the connection to the browser was lost")]
    Disconnected,
    #[error("the tab crashed")]
    Crashed,
    #[error("the user stopped it")]
    Stopped,
    #[error("the tab was closed")]
    Closed,
    #[error("the browser has put this tab to sleep to save memory, so it holds no page")]
    Discarded,
    #[error("the page kept navigating while it was being read")]
    Navigated,
    #[error("the page is waiting on a dialog: {0:?}")]
    Dialog(String),
    #[error("the page keeps opening dialogs: {0:?}")]
    EndlessDialogs(String),
    #[error("the page does not answer: it is busy, frozen or showing a dialog")]
    Unresponsive,
    #[error("the page sent a request to {0}, which has not been answered")]
    Unanswered(String),
    #[error("that page was the answer to a form, which loading it again would send a second time")]
    WouldResend,
    #[error("the tab has no page to go to in that direction")]
    EndOfHistory,
    #[error("{url} could not be opened: {reason}")]
    Network { url: String, reason: String },
    #[error("a file was downloaded, but could not be kept: {0}")]
    LostDownload(String),
    #[error("the browser does not let an extension read this page: {0}")]
    Restricted(String),
    #[error("the browser refused the debugger: {0}")]
    NoDebugger(String),
    #[error("{}", .0.message)]
    Refused(Refusal),
    #[error("the page is larger than the limit of 64 MB")]
    TooLarge,
    #[error("the page code failed: {0}")]
    Script(String),
    #[error("the browser refused {method}: {message}")]
    Protocol { method: String, message: String },
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::NotInstalled | Self::Launch { .. } | Self::Connect { .. } => ErrorKind::NoBrowser,
            Self::Disconnected => ErrorKind::Disconnected,
            Self::Crashed => ErrorKind::TabCrashed,
            Self::Stopped => ErrorKind::Stopped,
            Self::Closed => ErrorKind::NoTab,
            Self::Discarded => ErrorKind::TabDiscarded,
            Self::Navigated => ErrorKind::Navigated,
            Self::Dialog(_) | Self::EndlessDialogs(_) => ErrorKind::Dialog,
            Self::Unresponsive | Self::Unanswered(_) => ErrorKind::Timeout,
            Self::Network { .. } | Self::LostDownload(_) => ErrorKind::Network,
            Self::Restricted(_) => ErrorKind::RestrictedPage,
            Self::NoDebugger(_) => ErrorKind::NoDebugger,
            Self::Refused(_) => ErrorKind::NotAllowed,
            Self::WouldResend => ErrorKind::NotAllowed,
            Self::EndOfHistory => ErrorKind::NoEffect,
            Self::TooLarge => ErrorKind::TooLarge,
            Self::Script(_) | Self::Protocol { .. } => ErrorKind::Browser,
        }
    }

    pub fn hint(&self) -> &str {
        match self {
            Self::NotInstalled => "Install one, or set TABREEL_BROWSER to its path.",
            Self::Launch { .. } => {
                "Check that it starts by hand, or set TABREEL_BROWSER to another."
            }
            Self::Connect { .. } => {
                "Start the browser with --remote-debugging-port and a --user-data-dir, or leave out --cdp."
            }
            Self::Disconnected => "Try again. If the browser was closed, start it first.",
            Self::Crashed => {
                "Reload the page and try again. It may need more memory than the browser has."
            }
            Self::Stopped => "Ask the user before you go on.",
            Self::Closed => "List the tabs to see which are open.",
            Self::Discarded => "Click the tab to wake it, or read its address instead.",
            Self::Navigated => "Try again once the page has come to rest.",
            Self::Dialog(_) => "Answer it, in the browser or with a `dialog` step, then try again.",
            Self::EndlessDialogs(_) => "Read it without its scripts, with --via http.",
            Self::Unresponsive => "Look at the tab, close any dialog, and try again.",
            Self::Unanswered(_) => {
                "Look at the site before you try again, since it may have acted on it."
            }
            Self::WouldResend | Self::EndOfHistory => "Open an address with `navigate` instead.",
            Self::Network { .. } => "Check the address, and that the site is up.",
            Self::LostDownload(_) => {
                "Check that the downloads folder has room, and download it again."
            }
            Self::Restricted(_) => "Switch to a web page, or name another tab.",
            Self::NoDebugger(reason) if reason.contains("Firefox") => {
                "Use Chrome, Edge or Brave for this, or Tabreel's own browser with `--via own`."
            }
            Self::NoDebugger(_) => {
                "Close any password manager's menu on the page, or bring the tab to the front, and try again."
            }
            Self::Refused(refusal) => &refusal.hint,
            Self::TooLarge => "Read a smaller page, such as one chapter or one page of results.",
            Self::Script(_) | Self::Protocol { .. } => {
                "Try again. If it persists, update the browser and report the page."
            }
        }
    }

    /// The tab is of no further use, whichever of its frames the call was for.
    pub fn ends_tab(&self) -> bool {
        matches!(
            self,
            Self::Disconnected
                | Self::Stopped
                | Self::Crashed
                | Self::Closed
                | Self::Dialog(_)
                | Self::EndlessDialogs(_)
        )
    }

    /// It names only the origin, since the rest of the address may hold a password or a key.
    pub fn connect(address: &str, reason: String) -> Self {
        let origin = Url::parse(address).map(|url| url.origin().ascii_serialization());
        Self::Connect { address: origin.unwrap_or_default(), reason }
    }

    /// From an exception in the page code.
    pub(crate) fn thrown(description: &str) -> Self {
        let line = description.lines().next().unwrap_or_default();
        if line.contains("tabreel: too large") || line.contains("Invalid string length") {
            Self::TooLarge
        } else if line.contains("the page was replaced") {
            Self::Navigated
        } else {
            Self::Script(line.to_owned())
        }
    }

    /// From one of Chromium's `net::ERR_*` names, or of Firefox's `NS_ERROR_*`.
    pub(crate) fn network(url: &str, code: &str) -> Self {
        let name = code.trim_start_matches("net::ERR_").trim_start_matches("NS_ERROR_");
        let reason = match name {
            "NAME_NOT_RESOLVED" | "UNKNOWN_HOST" => "no host has that name".to_owned(),
            "CONNECTION_REFUSED" => "the connection was refused".to_owned(),
            "UNSAFE_PORT" => "browsers do not connect to that port".to_owned(),
            "EMPTY_RESPONSE" => "the server closed the connection without answering".to_owned(),
            "ABORTED" | "NS_BINDING_ABORTED" => "the server sent no page".to_owned(),
            _ if name.starts_with("CERT_") => format!("its certificate is not trusted ({code})"),
            _ => name.replace('_', " ").to_lowercase(),
        };
        let url = Url::parse(url).map_or(url.to_owned(), |url| without_password(url).into());
        Self::Network { url, reason }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Error> for tabreel_error::Error {
    fn from(error: Error) -> Self {
        let cause =
            matches!(error, Error::Launch { .. }).then_some(tabreel_error::Cause::FailedLaunch);
        Self { cause, ..Self::new(error.kind(), &error, error.hint()) }
    }
}

impl From<Refusal> for tabreel_error::Error {
    fn from(refusal: Refusal) -> Self {
        Error::from(refusal).into()
    }
}

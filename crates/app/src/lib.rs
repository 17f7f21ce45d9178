//! Tabreel's operations, with the site policy that they obey.
//!
//! Each [`Operation`] is defined once, as a typed request with a typed output, and listed in
//! [`operations::ALL`]. The MCP tools, the HTTP routes and the reference page are made from that
//! list. An operation runs in a [`Context`], which says who is calling and takes its progress.
//!
//! What only the user may do is not in that list. [`scripts`] has recording, batches and logging in,
//! [`crawl`] reads a site, [`jobs`] has watches and schedules, and [`setup`] connects a browser.

pub mod browsers;
mod context;
pub mod crawl;
mod cursor;
mod fetch;
mod files;
pub mod hosts;
pub mod jobs;
pub mod keep;
mod operation;
pub mod operations;
mod pace;
pub mod panel;
mod policy;
pub mod read;
pub mod records;
pub mod scripts;
pub mod setup;
pub mod tab_notes;
mod tab_secrets;
mod via;
mod warning;

use std::sync::Arc;

use tabreel_home::{Home, Settings};

pub use context::{Caller, Context, Deadline, Gate, Progress};
pub use files::Files;
pub use keep::{
    BackedUp, BookmarksRead, Difference, Enriched, History, Imported, Occasion, ReadBookmarks,
    Restored, SaveSelection, SavedSelection,
};
pub use operation::{
    Definition, Effect, Group, Operation, Outcome, Part, Success, output_schema, parse_request,
};
pub use read::{Reading, Source, Strategy};
pub use tab_secrets::TabSecrets;
pub use tabreel_error::{Cause, Error, ErrorKind, Exit, WarningKind};
pub use tabreel_extract::product::Price;
pub use tabreel_extract::{Format, Mode};
pub use tabreel_library::{
    Contents, GemId, Highlight, Outcome as SaveOutcome, Picture as GemPicture, Saved,
};
pub use tabreel_page::MAX_PAGE_BYTES;
pub use via::Via;
pub use warning::Warning;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// One process's share of Tabreel.
pub struct App {
    pub home: Home,
    pub flags: Flags,
    browsers: browsers::Browsers,
    backlog: keep::Backlog,
}

/// Settings given on the command line.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub cdp: Option<String>,
    pub headed: bool,
    pub model: Option<String>,
    /// Work in no browser but that of the host at this address.
    pub only_host: Option<String>,
}

impl App {
    pub fn new(home: Home, flags: Flags) -> Arc<Self> {
        Arc::new(Self { home, flags, browsers: Default::default(), backlog: Default::default() })
    }

    /// Read afresh each time, so that a running server follows a change.
    pub fn settings(&self) -> Result<Settings, Error> {
        let mut settings = Settings::load(&self.home)?;
        settings.cdp =
            self.flags.cdp.clone().or(settings.cdp).filter(|_| self.flags.only_host.is_none());
        settings.model = self.flags.model.clone().or(settings.model);
        Ok(settings)
    }

    /// Ends the browser that we launched, and leaves the user's as it was.
    pub async fn close(&self) {
        self.browsers.close().await;
    }
}

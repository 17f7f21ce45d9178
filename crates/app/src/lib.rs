//! Tabreel's operations, with the settings and the site policy that they obey.
//!
//! Each [`Operation`] is defined once, as a typed request with a typed output, and listed in
//! [`operations::ALL`]. The MCP tools, the HTTP routes and the reference page are made from that
//! list. An operation runs in a [`Context`], which says who is calling and takes its progress.
//!
//! What only the user may do is not in that list. [`scripts`] has recording, batches and logging in,
//! [`setup`] connects a browser, and [`studio`] has the Studio's state and its own operations.

mod address;
mod browsers;
mod context;
mod error;
mod fetch;
mod home;
pub mod hosts;
mod keep;
mod operation;
pub mod operations;
mod panel;
mod policy;
mod read;
pub mod scripts;
mod secrets;
mod settings;
pub mod setup;
mod sites;
pub mod studio;
mod tab_notes;
mod token;
mod warning;

use std::sync::Arc;

pub use address::parse_address;
pub use context::{Caller, Context, Deadline, Progress};
pub use error::{Cause, Error};
pub use home::{Home, decode, read_within};
pub use keep::{Difference, Enriched, History, Imported, Occasion};
pub use operation::{
    Definition, Effect, Group, Operation, Outcome, Part, Success, output_schema, parse_request,
};
pub use read::{Reading, Source, Strategy, Via};
pub use secrets::{StoredSecrets, TabSecrets};
pub use settings::{Kind as SettingKind, Setting, Settings};
pub use sites::Sites;
pub use tabreel_extract::{Format, Mode};
pub use tabreel_library::{GemId, Outcome as SaveOutcome, Saved};
pub use tabreel_page::MAX_PAGE_BYTES;
pub use token::{replace_token, token};
pub use warning::Warning;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// One process's share of Tabreel.
pub struct App {
    pub home: Home,
    pub flags: Flags,
    browsers: browsers::Browsers,
    backlog: keep::Backlog,
    pub studio: studio::Studio,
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
        Arc::new(Self {
            home,
            flags,
            browsers: Default::default(),
            backlog: Default::default(),
            studio: Default::default(),
        })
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

/// A random word of `bytes` bytes, in hexadecimal.
pub fn random_id(bytes: usize) -> Result<String, Error> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).map_err(Error::internal)?;
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}

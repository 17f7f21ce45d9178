//! Drives Chromium, and copies what a tab shows into a page tree.
//!
//! A [`Browser`] hands out [`Tab`]s, one user at a time. It is either a [`CdpBrowser`], which we
//! launched or reached by its debugging address, or a [`link::LinkedBrowser`], the user's own, reached
//! through the extension. Both run the same page code, the *agent*, in an isolated world: pages
//! report, and this crate decides.
//!
//! [`capture`] reads a tab: it *settles* (waits for content that is still arriving), *gathers*
//! (scrolls and presses "Load more"), and takes *snapshots* of every frame. [`act`] looks at a
//! tab's elements, gives them input and records a person's. A [`Guard`] is asked before each
//! navigation, snapshot and input. It also keeps each tab's secrets, which a [`Redactor`] takes out of
//! all text before it leaves this crate.

pub mod act;
mod agent;
mod capture;
mod cdp;
mod connection;
mod debugger;
mod error;
mod guard;
mod install;
mod launch;
pub mod link;
mod monitor;
mod redact;
mod scratch;
mod tab;
mod transport;
mod tree;

pub use capture::{Capture, Content, Phase, Plan, Warning, arrive, capture, visit};
pub use cdp::{CdpBrowser, Unleased, keep_as, mirror};
pub use connection::{Connection, Session};
pub use debugger::Debugger;
pub use error::Error;
pub use guard::{Guard, Hop, Refusal};
pub use install::find_browser;
pub use launch::{Launch, is_root};
pub use monitor::{Dialog, Download};
pub use redact::{REDACTED, Redactor};
pub use tab::{Browser, FrameId, Tab, TabId, TabInfo};

/// Locks state that stays usable after a panic elsewhere.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

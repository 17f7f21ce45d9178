//! Drives Chromium, and copies what a tab shows into a page tree.
//!
//! A [`Browser`] hands out [`Tab`]s, one user at a time. It is either a [`CdpBrowser`], which we
//! launched or reached by its debugging address, or a [`link::LinkedBrowser`], the user's own, reached
//! through the extension. Both run the same *page script* in an isolated world: pages
//! report, and this crate decides.
//!
//! The two exchange [`messages`]. What only the browser can do, such as real input, is a tab's [`Driver`].
//!
//! [`capture`] reads a tab: it *settles* (waits for content that is still arriving), *gathers*
//! (scrolls and presses "Load more"), and takes *snapshots* of every frame. [`act`] looks at a
//! tab's elements, gives them input and records a person's. [`inspect`] gives its console and requests. A [`Guard`] is asked before each
//! navigation, snapshot and input. It also keeps each tab's secrets, which a [`Redactor`] takes out of
//! all text before it leaves this crate.

pub mod act;
mod capture;
mod cdp;
mod driver;
mod error;
mod guard;
mod ids;
pub mod inspect;
mod inspector;
mod install;
mod keys;
pub mod link;
pub mod messages;
mod page_script;
mod redact;
mod tab;
mod tree;
pub mod wait;

pub use capture::{
    Capture, Content, Phase, Plan, Selection, Warning, arrive, capture, download, selection, visit,
};
pub use cdp::{CdpBrowser, Launch, Unleased, is_root, keep_as, screencast};
pub use driver::{Dialog, Download, Driver, Navigator};
pub use error::Error;
pub use guard::{Guard, Hop, Refusal};
pub use ids::{FrameId, TabId};
pub use install::find_browser;
pub use keys::{Chord, Modifiers};
pub use redact::{REDACTED, Redactor};
pub use tab::{Browser, Tab, TabInfo};

/// Locks state that stays usable after a panic elsewhere.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

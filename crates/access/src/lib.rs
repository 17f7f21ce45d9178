//! A browser's documents, read through the operating system's accessibility API.
//!
//! A [`Snapshot`] lists the browser's windows and the documents in each, with the [`Node`]s of those
//! that were asked for. [`to_page`] turns nodes into a page tree. A snapshot is plain data, so one
//! taken on any system can be stored and replayed on any other.
//!
//! Each system has a [`Backend`] that only describes the nodes that it is handed. Walking, waiting
//! and interpreting are shared, and so are tested on every system.

mod backend;
mod error;
mod gather;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod page;
mod quirks;
mod snapshot;
mod walk;
#[cfg(windows)]
mod windows;

use std::time::{Duration, Instant};

pub use backend::{Backend, Described, Detail};
pub use error::Error;
pub use page::{from_page, to_page};
pub use snapshot::{Document, Node, Role, Snapshot, Source, Window};
pub use walk::{Wanted, take_from};

#[cfg(target_os = "linux")]
use linux::AtSpi as System;
#[cfg(target_os = "macos")]
use macos::Ax as System;
#[cfg(windows)]
use windows::Automation as System;

/// Chrome builds its tree when it is first asked for it, which can take seconds.
const TREE_PATIENCE: Duration = Duration::from_secs(5);

/// Whether this process may read the browser's tree. Never prompts. Blocks.
pub fn check_permission() -> Result<(), Error> {
    System::connect(Instant::now() + TREE_PATIENCE)?.check_permission()
}

/// Reads the browsers on this desktop, with the nodes of each document that `wanted` picks. Blocks.
pub fn take(wanted: Wanted<'_>, deadline: Instant) -> Result<Snapshot, Error> {
    take_from(&mut System::connect(deadline)?, wanted, TREE_PATIENCE, deadline)
}

/// Whether a program's name or title says that it is a browser. macOS goes by bundle ids.
#[cfg(not(target_os = "macos"))]
fn names_browser(name: &str) -> bool {
    const BROWSERS: [&str; 7] =
        ["chrome", "chromium", "edge", "msedge", "brave", "vivaldi", "opera"];
    name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| BROWSERS.contains(&word))
}

/// A window's title has the page's first. With several profiles, Chrome puts the profile's name after its own, and Edge before.
#[cfg(any(windows, all(test, not(target_os = "macos"))))]
fn is_browser_title(title: &str) -> bool {
    let title = title.replace(['–', '—'], "-");
    let parts: Vec<_> = title.split(" - ").collect();
    parts.iter().skip(usize::from(parts.len() > 1)).any(|part| names_browser(part))
}

#[cfg(test)]
mod tests {
    #[cfg(not(target_os = "macos"))]
    #[test]
    fn a_browsers_title_is_known_with_a_profiles_name_in_it() {
        for (title, expected) in [
            ("Tides - Google Chrome", true),
            ("Tides - Google Chrome - Ada (Work)", true),
            ("Gezeiten – Google Chrome – Privat", true),
            ("Tides and 2 more pages - Work - Microsoft\u{200b} Edge", true),
            ("chrome.rs - harbour - Visual Studio Code", false),
        ] {
            assert_eq!(super::is_browser_title(title), expected, "{title}");
        }
    }
}

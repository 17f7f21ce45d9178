//! What the end-to-end tests and the benchmarks stand on.
//!
//! A [`Site`] is the test site, on loopback. A [`User`] has a home folder of their own and
//! runs the real binary; [`Chromium`] is that user's browser, and [`Mcp`] their agent.
#![expect(clippy::unwrap_used, reason = "here a panic is how a test fails")]

mod anthropic;
mod chromium;
mod components;
pub mod generated;
mod http;
mod input;
mod mcp;
mod ollama;
mod orders;
mod process;
mod provider_rules;
pub mod redesigns;
mod site;
mod studio;
mod usage;
mod user;

use std::time::{Duration, Instant};

pub use anthropic::{Anthropic, Line};
pub use chromium::{Chromium, Page};
pub use http::{Api, Reply, request};
pub use mcp::Mcp;
pub use orders::Orders;
pub use process::{Running, processes_naming, signal};
pub use site::Site;
pub use studio::Studio;
pub use usage::Usage;
pub use user::{Output, User};

/// Keeps a browser off the network. Names under `.test` lead to this machine.
pub const BROWSER_FLAGS: [&str; 7] = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--password-store=basic",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

/// A session bus that leads nowhere, which keeps tests away from the developer's own desktop.
const NO_DESKTOP: &str = "disabled:";

/// Polls until `check` gives a value.
#[track_caller]
pub fn until<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The numbers that follow `label` in `text`, in order.
pub fn numbers_after(label: &str, text: &str) -> Vec<usize> {
    let number =
        |rest: &str| rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok();
    text.split(label).skip(1).filter_map(number).collect()
}

//! The real binary, with real Chromium and the test site.
#![cfg(test)]

mod architecture;
mod asking;
mod automate;
mod bad_input;
mod cdp;
mod completions;
mod components;
mod crawls;
mod extension;
mod files;
mod formats;
mod fuzzed;
mod gathering;
mod generated;
mod http;
#[cfg(unix)]
mod jobs;
mod keep;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod mcp;
mod modules;
mod pages;
mod popup;
mod records;
mod safety;
mod settings;
mod setup;
mod studio;

use serde_json::Value;
use tabreel_testbed::{Site, User};

fn user() -> User {
    User::new(env!("CARGO_BIN_EXE_tabreel"))
}

/// Reads a page of the test site in Tabreel's own browser.
#[track_caller]
fn read(path: &str, flags: &[&str]) -> Value {
    let site = Site::start();
    user().json(&[&["read", &site.url(path)], flags].concat())
}

#[track_caller]
fn content(reading: &Value) -> &str {
    reading["content"].as_str().unwrap()
}

fn warnings(reading: &Value) -> Vec<&str> {
    reading["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| warning["kind"].as_str().unwrap())
        .collect()
}

/// The reading is complete, and has `label` followed by each number from 1 to `total`, once and in order.
#[track_caller]
fn assert_has_all(reading: &Value, label: &str, total: usize) {
    let found = tabreel_testbed::numbers_after(label, content(reading));
    assert!(
        found.iter().copied().eq(1..=total),
        "{}: {found:?} {}",
        reading["url"],
        reading["warnings"]
    );
    assert_eq!(reading["complete"], true, "{}: {}", reading["url"], reading["warnings"]);
}

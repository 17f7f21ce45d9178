//! Trials on what the tests do not have: Wine, Firefox and a Selenium Grid.
//!
//! Run them with `scripts/try-windows`, `scripts/try-firefox` and `scripts/try-grid`.
#![expect(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a trial prints, and panics if it cannot run"
)]

mod firefox;
mod grid;
mod windows;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

static HAS_FAILED: AtomicBool = AtomicBool::new(false);
static HAS_RUN: AtomicBool = AtomicBool::new(false);

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        Some("firefox") => firefox::run(),
        Some("grid") => grid::run(),
        Some("windows") => windows::run(),
        _ => println!("Name a trial: firefox, grid or windows."),
    }
    let has_run = HAS_RUN.load(Ordering::Relaxed);
    if !has_run {
        println!("No step was run.");
    }
    ExitCode::from(u8::from(HAS_FAILED.load(Ordering::Relaxed) || !has_run))
}

/// One that fails does not keep the others from running. A second argument chooses among them by a word of their names.
fn step(name: &str, check: impl FnOnce()) {
    if std::env::args().nth(2).is_some_and(|word| !word.starts_with('-') && !name.contains(&word)) {
        return;
    }
    let has_passed = catch_unwind(AssertUnwindSafe(check)).is_ok();
    HAS_RUN.store(true, Ordering::Relaxed);
    HAS_FAILED.fetch_or(!has_passed, Ordering::Relaxed);
    println!("{} {name}", if has_passed { "ok    " } else { "FAILED" });
}

/// What the trial's script has installed.
fn installed(variable: &str) -> PathBuf {
    std::env::var_os(variable)
        .unwrap_or_else(|| panic!("{variable} is not set: run the trial by its script"))
        .into()
}

fn user() -> tabreel_testbed::User {
    tabreel_testbed::User::new(env!("CARGO_BIN_EXE_tabreel"))
}

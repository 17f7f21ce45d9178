//! The script format.
//!
//! A [`Document`] is a script's text with the data that it holds. [`Document::check`] holds that
//! data against the *grammar*, which also gives the JSON Schema, and makes a [`Script`] of it. An
//! [`Edit`] changes the data, and [`Document::with`] carries the change into the text, around the
//! comments. A [`Lock`] has what a run needs and a reader does not: each step's fingerprint.
//!
//! A [`Draft`] is a list of things that were done, on its way to being a script. [`Variables`] fill
//! `{{name}}` in, always as data. [`interchange`] reads other tools' recordings, and writes a
//! Playwright test. Nothing here does I/O.

mod action;
mod document;
mod draft;
mod edit;
mod form;
mod gesture;
pub mod grammar;
pub mod interchange;
mod lock;
mod model;
mod names;
mod passwords;
mod path;
mod pointer;
mod problem;
mod review;
mod template;
mod typed;
mod value;

pub use action::{ACTIONS, Action, Renamed};
pub use document::{Document, Syntax};
pub use draft::{
    Absent, Draft, Message, Outcome, Recorded, RecordedStep, Transcribed, declare_input,
};
pub use edit::{Change, Edit, move_step};
pub use gesture::{Click, Drag};
pub use lock::{Lock, Proposal};
pub use model::*;
pub use names::{is_word_letter, slug, unused};
pub use passwords::drop_passwords;
pub use path::Path;
pub use pointer::{Pointer, written_locator};
pub use problem::{Problem, Severity, did_you_mean, nearest, pasting_hint};
pub use review::Checked;
pub use template::{Quoting, Variables, names_in, rename_variable, renamed_in, sole_name};
pub use typed::Typed;
pub use value::{list_in, number, switch, text};

pub const MOST_STEPS: usize = 10_000;
pub const MOST_BYTES: usize = 16 * 1024 * 1024;

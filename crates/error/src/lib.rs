//! Errors and warnings as callers see them.
//!
//! Each crate has an error type of its own, which tells its cases apart. All of them become an
//! [`Error`] on their way out of an operation: a kind for programs, a message and a hint.
//! [`ErrorKind`] and [`WarningKind`] list every kind. The HTTP status, the exit status and
//! `docs/reference/errors.md` follow from those lists.

mod error_kind;
mod warning_kind;
mod words;

use std::fmt::Display;
use std::io;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

pub use error_kind::{ErrorKind, Exit};
pub use warning_kind::WarningKind;

/// Why an operation failed, as every caller sees it.
#[derive(Clone, Debug, Serialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// A stable word, such as `no_browser` or `timeout`.
    pub kind: ErrorKind,
    pub message: String,
    /// The next thing to do.
    pub hint: String,
    /// The fault lies in a file that the caller gave, whatever its kind.
    #[serde(skip)]
    pub is_in_input: bool,
    #[serde(skip)]
    pub cause: Option<Cause>,
}

/// What an error's kind is too broad to tell, for code that has a better hint to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    MissingInput,
    FailedLaunch,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Display, hint: impl Display) -> Self {
        Self {
            kind,
            message: message.to_string(),
            hint: hint.to_string(),
            is_in_input: false,
            cause: None,
        }
    }

    pub fn in_input(self) -> Self {
        Self { is_in_input: true, ..self }
    }

    pub fn usage(message: impl Display, hint: impl Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message, hint)
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::new(
            ErrorKind::Internal,
            cause,
            "Try again. If it persists, report it with the page or file.",
        )
    }

    pub fn cancelled() -> Self {
        Self::new(
            ErrorKind::Cancelled,
            "the operation was cancelled",
            "Run it again to start over.",
        )
    }

    /// One of our own files could not be read or written.
    pub fn file(path: &Path, cause: &io::Error) -> Self {
        let hint =
            "Check that the folder is yours and the disk has room, or set TABREEL_HOME to another.";
        Self::new(ErrorKind::Io, format!("{}: {cause}", path.display()), hint)
    }

    /// A failure that would count as the server's is the caller's if it lies in a file that they
    /// gave. The settings are the server's own.
    pub fn http_status(&self) -> u16 {
        match self.kind.http_status() {
            500 if self.is_in_input && self.kind != ErrorKind::InvalidSettings => 400,
            status => status,
        }
    }

    pub fn exit(&self) -> Exit {
        match self.kind.exit() {
            Exit::Failed if self.is_in_input => Exit::Usage,
            exit => exit,
        }
    }

    pub fn to_json(&self) -> Value {
        json!({ "status": "error", "error": self })
    }
}

/// Lets `?` turn a crate's own error, which has `kind` and `hint` methods, into an [`Error`].
#[macro_export]
macro_rules! convert_from {
    ($error:ty) => {
        impl From<$error> for $crate::Error {
            fn from(error: $error) -> Self {
                Self::new(error.kind(), &error, error.hint())
            }
        }
    };
}

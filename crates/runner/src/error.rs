use std::fmt::Display;

use tabreel_error::ErrorKind;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Browser(#[from] tabreel_browser::Error),
    /// The tab is well, but the step cannot be done in it.
    #[error("{message}")]
    Step { kind: ErrorKind, message: String, hint: String },
}

tabreel_error::convert_from!(Error);

impl Error {
    pub fn new(kind: ErrorKind, message: impl Display, hint: impl Display) -> Self {
        Self::Step { kind, message: message.to_string(), hint: hint.to_string() }
    }

    pub(crate) fn invalid(message: impl Display, hint: impl Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message, hint)
    }

    pub(crate) fn unset(name: String) -> Self {
        let hint = "Give it as an input, or store it in an earlier step.";
        Self::new(ErrorKind::MissingVariable, format!("the variable `{name}` has no value"), hint)
    }

    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Browser(error) => error.kind(),
            Self::Step { kind, .. } => *kind,
        }
    }

    pub fn hint(&self) -> &str {
        match self {
            Self::Browser(error) => error.hint(),
            Self::Step { hint, .. } => hint,
        }
    }
}

impl From<tabreel_error::Error> for Error {
    fn from(error: tabreel_error::Error) -> Self {
        Self::new(error.kind, error.message, error.hint)
    }
}

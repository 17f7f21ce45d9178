use std::fmt::Display;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Browser(#[from] tabreel_browser::Error),
    /// The tab is well, but the step cannot be done in it.
    #[error("{message}")]
    Step { kind: &'static str, message: String, hint: String },
}

tabreel_error::convert_from!(Error);

impl Error {
    pub fn new(kind: &'static str, message: impl Display, hint: impl Display) -> Self {
        Self::Step { kind, message: message.to_string(), hint: hint.to_string() }
    }

    pub(crate) fn invalid(message: impl Display, hint: impl Display) -> Self {
        Self::new("invalid_argument", message, hint)
    }

    pub(crate) fn unset(name: String) -> Self {
        let hint = "Give it as an input, or store it in an earlier step.";
        Self::new("missing_variable", format!("the variable `{name}` has no value"), hint)
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Browser(error) => error.kind(),
            Self::Step { kind, .. } => kind,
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

//! What a model server says is wrong.

use serde::Deserialize;

/// What every API puts under `error`.
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Problem {
    Text(String),
    Detailed { message: String, r#type: Option<String> },
}

impl Problem {
    pub(crate) fn message(&self) -> &str {
        let (Self::Text(message) | Self::Detailed { message, .. }) = self;
        message
    }

    /// No two servers share a code for this, so their wording is all there is to go by.
    pub(crate) fn is_too_long(&self) -> bool {
        let message = self.message().to_lowercase();
        [
            "context length",
            "context size",
            "context window",
            "context limit",
            "prompt is too long",
            "prompt too long",
            "tokens exceed the configured limit",
            "exceeds the maximum number of tokens",
            // OpenAI's 429 for more than a whole minute's allowance, which no wait can cure.
            "request too large",
        ]
        .iter()
        .any(|phrase| message.contains(phrase))
    }

    /// Gemini reports that with the status of any bad request.
    pub(crate) fn is_of_key(&self) -> bool {
        let message = self.message().to_lowercase();
        ["api key not valid", "valid api key", "api key expired"]
            .iter()
            .any(|it| message.contains(it))
    }

    /// OpenAI reports an empty account with the status of a rate limit.
    pub(crate) fn is_lasting(&self) -> bool {
        self.kind() == Some("insufficient_quota")
    }

    fn kind(&self) -> Option<&str> {
        match self {
            Self::Text(_) => None,
            Self::Detailed { r#type, .. } => r#type.as_deref(),
        }
    }

    /// For a problem reported inside a stream, which comes with no status of its own.
    pub(crate) fn status(&self) -> u16 {
        match self.kind() {
            Some("overloaded_error") => 529,
            Some("rate_limit_error") => 429,
            Some("invalid_request_error") => 400,
            _ => 500,
        }
    }
}

use std::time::Duration;

use tabreel_error::ErrorKind;

/// `server` is the provider's name for people. No variant ever holds a key.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("\"{0}\" is not a model name")]
    BadName(String),
    #[error("{setting} is not an http or https address")]
    BadAddress { setting: &'static str },
    #[error("{setting} is not set, or is not a key")]
    NoKey { setting: &'static str },
    #[error("Ollama has no chat model installed")]
    NoneInstalled,
    #[error("Ollama has no model called \"{name}\"")]
    NotInstalled { name: String },
    #[error("Anthropic has no embedding models")]
    NoEmbeddings,
    #[error("{server} cannot be reached at {address}: {cause}")]
    Unreachable { server: &'static str, address: String, cause: String },
    #[error("{server} refused the API key: {message}")]
    Unauthorized { server: &'static str, message: String },
    #[error("{server} is busy or failing (HTTP {status}): {message}")]
    Busy { server: &'static str, status: u16, message: String, retry_after: Option<Duration> },
    #[error("{server} refused the request (HTTP {status}): {message}")]
    Refused { server: &'static str, status: u16, message: String },
    #[error("The text does not fit the model's context: {message}")]
    TooLong { message: String },
    #[error("{server} broke off its reply: {cause}")]
    BrokeOff { server: &'static str, cause: String },
    #[error("{server} sent a reply that cannot be read: {cause}")]
    Garbled { server: &'static str, cause: String },
    #[error("The model gave no answer")]
    Empty,
    #[error("{server} did not finish answering within {}", spoken(*.limit))]
    Timeout { server: &'static str, limit: Duration },
}

tabreel_error::convert_from!(Error);

impl Error {
    /// A stable word for programs.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::BadName(_) | Self::BadAddress { .. } | Self::NoEmbeddings => {
                ErrorKind::ModelConfig
            }
            Self::NoKey { .. } | Self::Unauthorized { .. } => ErrorKind::ModelKey,
            Self::NoneInstalled | Self::NotInstalled { .. } | Self::Unreachable { .. } => {
                ErrorKind::NoModel
            }
            Self::Busy { .. } => ErrorKind::ModelBusy,
            Self::TooLong { .. } => ErrorKind::TooLarge,
            Self::Refused { .. } | Self::BrokeOff { .. } | Self::Garbled { .. } | Self::Empty => {
                ErrorKind::ModelFailed
            }
            Self::Timeout { .. } => ErrorKind::Timeout,
        }
    }

    /// The next thing to do.
    pub fn hint(&self) -> String {
        match self {
            Self::BadName(_) => "Write it as ollama/NAME, anthropic/NAME or openai/NAME.".into(),
            Self::BadAddress { setting } => format!("Set {setting} to an address such as http://127.0.0.1:8080."),
            Self::NoKey { setting } => format!("Set {setting}, or choose an ollama/ model."),
            Self::NoneInstalled => "Install one, for example with `ollama pull llama3.2`.".into(),
            Self::NotInstalled { name } => format!("Run `ollama pull {name}`, or choose one from `ollama list`."),
            Self::NoEmbeddings => "Choose an ollama/ or openai/ embedding model.".into(),
            Self::Unreachable { server: "Ollama", .. } => {
                "Start Ollama with `ollama serve`, or set TABREEL_MODEL to another provider's model.".into()
            }
            Self::Unreachable { .. } => "Check the network and the server's address.".into(),
            Self::Unauthorized { server: "Ollama", .. } => "For a cloud model, run `ollama signin`.".into(),
            Self::Unauthorized { .. } => "Check that the key is current and belongs to this server.".into(),
            Self::Busy { retry_after: Some(wait), .. } => format!("Try again in {}.", spoken(*wait)),
            Self::Busy { .. } | Self::BrokeOff { .. } => "Try again in a moment.".into(),
            Self::Refused { .. } | Self::Garbled { .. } => "Check the model's name and the server's address.".into(),
            Self::TooLong { .. } => "Shorten the prompt, or use a model with a larger context.".into(),
            Self::Empty => "Ask again, or use another model.".into(),
            Self::Timeout { .. } => "Ask about less of the page, or use a faster model.".into(),
        }
    }

    /// Whether the same request may succeed a little later.
    pub(crate) fn is_passing(&self) -> bool {
        matches!(self, Self::Busy { .. })
    }
}

fn spoken(duration: Duration) -> String {
    match duration.as_secs() {
        seconds @ 120.. => format!("{} minutes", seconds.div_ceil(60)),
        _ => format!("{} s", duration.as_secs_f32()),
    }
}

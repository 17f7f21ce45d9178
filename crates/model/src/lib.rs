//! Language models behind one interface.
//!
//! A [`Model`] is a model's name and the server that runs it: Ollama, Anthropic, or anything that
//! speaks OpenAI's API. [`Model::chat`] sends a [`Request`] and streams the [`Reply`], tool calls
//! included. [`Model::answer`] puts a question about text of any length, and [`Model::embed`] turns
//! text into vectors. Dropping a future cancels its request. Nothing here reads the environment or
//! a file: everything comes in a [`Config`].

mod answer;
mod catalog;
mod config;
mod error;
mod message;
mod problem;
mod provider;
mod quote;
mod split;
mod think;
mod transport;

pub use answer::{Answer, Event};
pub use config::Config;
pub use error::Error;
pub use message::{Echo, Image, Message, Reply, Request, Stop, Tool, ToolCall, Usage};
pub use quote::{Source, quote};
pub use split::estimate_tokens;
pub use transport::{Patience, prepare_tls};

use config::Provider;
use provider::{Draft, anthropic, ollama, openai};
use transport::Server;

/// Receives a reply's text as it arrives.
pub type OnText<'a> = &'a (dyn Fn(&str) + Send + Sync);

#[derive(Clone, Debug)]
pub struct Model {
    server: Server,
    id: String,
    name: String,
    context_tokens: usize,
    /// Only Ollama says so, and any other model may.
    thinks: bool,
}

impl Model {
    /// Resolves the configured model, or picks one that Ollama has installed.
    pub async fn connect(config: &Config) -> Result<Self, Error> {
        Self::connect_with(config, Patience::default()).await
    }

    /// `None` unless the model runs on this machine. No other machine is asked anything.
    pub async fn connect_local(config: &Config) -> Result<Option<Self>, Error> {
        if !config.may_be_local() {
            return Ok(None);
        }
        let model = Self::connect(config).await?;
        Ok(ollama::is_local(&model.server, &model.id).await?.then_some(model))
    }

    pub async fn connect_with(config: &Config, patience: Patience) -> Result<Self, Error> {
        let (provider, id) = config.choice()?;
        let server =
            Server::new(provider, config.base_url(provider)?, config.key(provider)?, patience)?;
        let wanted = config.context_tokens;
        let (id, context_tokens, thinks) = match (provider, id) {
            (Provider::Anthropic, Some(id)) => {
                (id, wanted.unwrap_or(anthropic::CONTEXT_TOKENS), true)
            }
            (Provider::OpenAi, Some(id)) => {
                (id, wanted.unwrap_or(openai::context_tokens(&server)), true)
            }
            (_, id) => {
                let (id, details) = ollama::resolve(&server, id).await?;
                (id, details.context_tokens(wanted), details.thinks())
            }
        };
        Ok(Self { name: format!("{}/{id}", provider.prefix()), server, id, context_tokens, thinks })
    }

    /// `provider/name`, as the `model` setting spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many tokens a request and its reply may take together.
    pub fn context_tokens(&self) -> usize {
        self.context_tokens
    }

    /// Sends one request. `on_text` gets the reply as it arrives, less any `<think>` block.
    pub async fn chat(&self, request: &Request, on_text: OnText<'_>) -> Result<Reply, Error> {
        self.server
            .persist(|| async {
                let mut draft = Draft::new(on_text);
                let outcome = match self.server.provider {
                    Provider::Ollama => ollama::chat(self, request, &mut draft).await,
                    Provider::Anthropic => anthropic::chat(self, request, &mut draft).await,
                    Provider::OpenAi => openai::chat(self, request, &mut draft).await,
                };
                match outcome {
                    Ok(()) => draft.finish(&self.server),
                    // Another attempt would show the caller the start of the reply twice.
                    Err(error) if error.is_passing() && draft.has_shown_text() => {
                        Err(self.server.broke_off(&error.to_string()))
                    }
                    Err(error) => Err(error),
                }
            })
            .await
    }

    /// One vector for each text, in order.
    pub async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let vectors = match self.server.provider {
            Provider::Ollama => self.server.persist(|| ollama::embed(self, texts)).await?,
            Provider::OpenAi => self.server.persist(|| openai::embed(self, texts)).await?,
            Provider::Anthropic => return Err(Error::NoEmbeddings),
        };
        if vectors.len() != texts.len() || vectors.iter().any(Vec::is_empty) {
            return Err(self
                .server
                .garbled(&format!("not one vector for each of {} texts", texts.len())));
        }
        Ok(vectors)
    }

    /// Thinking counts towards a reply's limit, so a small one may be spent before any text.
    fn with_thinking(&self, max_tokens: usize) -> usize {
        if self.thinks { max_tokens.max(self.reply_tokens()) } else { max_tokens }
    }

    /// The share of the context that a prompt must leave for the reply.
    fn reply_tokens(&self) -> usize {
        (self.context_tokens / 4).min(8192)
    }
}

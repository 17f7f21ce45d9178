//! Which models a provider has, and whether the chosen one answers.

use std::time::Duration;

use serde::Deserialize;

use crate::config::Provider;
use crate::transport::Server;
use crate::{Config, Error, Message, Model, Patience, Request};

/// Somebody is watching, and a model on this machine may have to be loaded first.
const ONCE: Patience =
    Patience { limit: Duration::from_secs(90), attempts: 1, first_wait: Duration::ZERO };

/// Ollama calls the list `models` and each entry's name `name`; the others say `data` and `id`.
#[derive(Deserialize)]
struct Catalog {
    #[serde(default)]
    models: Vec<Entry>,
    #[serde(default)]
    data: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    id: Option<String>,
    name: Option<String>,
}

impl Model {
    /// `provider` is what a model's name begins with, such as `ollama`. The names come without it.
    pub async fn offered_by(provider: &str, config: &Config) -> Result<Vec<String>, Error> {
        let (provider, _) =
            Config { model: Some(format!("{provider}/any")), ..Config::default() }.choice()?;
        let server =
            Server::new(provider, config.base_url(provider)?, config.key(provider)?, ONCE)?;
        let path = match provider {
            Provider::Ollama => "api/tags",
            Provider::Anthropic => "v1/models",
            Provider::OpenAi => "models",
        };
        let Catalog { models, data } =
            server.persist(|| async { server.json(server.get(path).await?).await }).await?;
        let entries = if data.is_empty() { models } else { data };
        Ok(entries.into_iter().filter_map(|entry| entry.id.or(entry.name)).collect())
    }

    /// Has the configured model say one word, and returns its name. Nothing of the user's is sent.
    pub async fn test(config: &Config) -> Result<String, Error> {
        let model = Self::connect_with(config, ONCE).await?;
        let messages = vec![Message::user("Reply with the one word OK.")];
        let request = Request { messages, max_tokens: Some(200), ..Request::default() };
        match model.chat(&request, &|_| {}).await?.text.trim() {
            "" => Err(Error::Empty),
            _ => Ok(model.name),
        }
    }
}

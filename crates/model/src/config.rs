//! Which model, at which address, with which key.

use std::fmt;

use url::{Host, Url};

use crate::Error;

/// A blank value counts as absent.
#[derive(Clone, Default)]
pub struct Config {
    /// `ollama/NAME`, `anthropic/NAME` or `openai/NAME`. Absent: a model that Ollama has installed.
    pub model: Option<String>,
    pub ollama_host: Option<String>,
    pub anthropic_api_key: Option<String>,
    pub anthropic_base_url: Option<String>,
    pub openai_api_key: Option<String>,
    pub openai_base_url: Option<String>,
    pub context_tokens: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Provider {
    Ollama,
    Anthropic,
    OpenAi,
}

#[derive(Clone)]
pub(crate) struct Key(pub(crate) String);

impl Config {
    /// Whether it names an Ollama on this machine. Any other server may pass text on, wherever it is.
    pub fn may_be_local(&self) -> bool {
        matches!(self.choice(), Ok((Provider::Ollama, _)))
            && self.base_url(Provider::Ollama).is_ok_and(|url| is_loopback(&url))
    }

    pub(crate) fn choice(&self) -> Result<(Provider, Option<String>), Error> {
        let Some(model) = given(&self.model).filter(|model| *model != "ollama") else {
            return Ok((Provider::Ollama, None));
        };
        let (prefix, id) = model.split_once('/').unwrap_or((model, ""));
        [Provider::Ollama, Provider::Anthropic, Provider::OpenAi]
            .into_iter()
            .find(|provider| provider.prefix().eq_ignore_ascii_case(prefix) && !id.is_empty())
            .map(|provider| (provider, Some(id.to_owned())))
            .ok_or_else(|| Error::BadName(model.to_owned()))
    }

    /// The address that a provider's paths are joined to. It ends in a slash.
    pub(crate) fn base_url(&self, provider: Provider) -> Result<Url, Error> {
        let (setting, value, default) = match provider {
            Provider::Ollama => ("OLLAMA_HOST", &self.ollama_host, "127.0.0.1"),
            Provider::Anthropic => {
                ("ANTHROPIC_BASE_URL", &self.anthropic_base_url, "https://api.anthropic.com")
            }
            Provider::OpenAi => {
                ("OPENAI_BASE_URL", &self.openai_base_url, "https://api.openai.com")
            }
        };
        normalise(provider, given(value).unwrap_or(default)).ok_or(Error::BadAddress { setting })
    }

    /// A server at an address of the user's own may well need no key.
    pub(crate) fn key(&self, provider: Provider) -> Result<Option<Key>, Error> {
        let (setting, key, address) = match provider {
            Provider::Ollama => return Ok(None),
            Provider::Anthropic => {
                ("ANTHROPIC_API_KEY", &self.anthropic_api_key, &self.anthropic_base_url)
            }
            Provider::OpenAi => ("OPENAI_API_KEY", &self.openai_api_key, &self.openai_base_url),
        };
        match given(key) {
            Some(key) if key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Ok(Some(Key(key.to_owned())))
            }
            None if given(address).is_some() => Ok(None),
            _ => Err(Error::NoKey { setting }),
        }
    }
}

impl Provider {
    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::Ollama => "ollama",
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
        }
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Ollama => "Ollama",
            Self::Anthropic => "Anthropic",
            Self::OpenAi => "The OpenAI-compatible server",
        }
    }
}

fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

/// People write an address with and without its scheme, its port and `/v1`.
fn normalise(provider: Provider, address: &str) -> Option<Url> {
    // Ollama ignores quotes, which `set` on Windows leaves in a variable.
    let address = address.trim_matches(['"', '\'']);
    let has_scheme = address.contains("://");
    let mut url = match address {
        _ if has_scheme => Url::parse(address),
        _ if address.starts_with(':') => Url::parse(&format!("http://127.0.0.1{address}")),
        _ => Url::parse(&format!("http://{address}")),
    }
    .ok()
    .filter(|url| matches!(url.scheme(), "http" | "https"))?;

    if !has_scheme && url.port().is_none() && !address.ends_with(":80") {
        match provider {
            Provider::Ollama => url.set_port(Some(11434)).ok()?,
            // A key must not travel in the clear because a scheme was left out.
            _ => url.set_scheme("https").ok()?,
        }
    }
    // The same variable tells Ollama where to listen, and Windows cannot connect to "everywhere".
    if url.host_str() == Some("0.0.0.0") {
        url.set_host(Some("127.0.0.1")).ok()?;
    }
    let path = url.path().trim_end_matches('/');
    let path = match provider {
        Provider::OpenAi if path.is_empty() => "/v1",
        Provider::OpenAi => path,
        _ => path.strip_suffix("/v1").unwrap_or(path),
    };
    url.set_path(&format!("{path}/"));
    Some(url)
}

/// Addresses are left out as well as keys, since one may carry a password.
impl fmt::Debug for Config {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Config")
            .field("model", &self.model)
            .field("context_tokens", &self.context_tokens)
            .finish_non_exhaustive()
    }
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

//! Settings: from the environment, else from `config.toml`. API keys have a file of their own.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use tabreel_error::{Error, ErrorKind};
use toml_edit::DocumentMut;

use crate::Home;

/// These files carry no version, so a key that we do not know is the only sign of a later one.
pub(crate) const IF_NEWER: &str = "If a newer Tabreel wrote the file, upgrade Tabreel.";

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub browser: Option<PathBuf>,
    pub browser_args: Option<String>,
    pub browser_idle: Option<u32>,
    pub cdp: Option<String>,
    pub mcp_wait: Option<u32>,
    pub only_allowed_sites: bool,
    pub allow_javascript: bool,
    pub keep_runs_days: Option<u32>,
    pub webhook: Option<String>,
    pub webhook_format: Option<String>,
    pub notifications: Option<String>,
    pub timer: Option<String>,
    pub default_prompt: Option<String>,
    pub model: Option<String>,
    pub context_tokens: Option<usize>,
    pub assistant_budget_cents: Option<u32>,
    pub model_prices: Option<String>,
    pub embedding_model: Option<String>,
    pub manual_enrichment: bool,
    pub remote_enrichment: bool,
    pub ollama_host: Option<String>,
    pub anthropic_base_url: Option<String>,
    pub anthropic_api_key: Option<String>,
    pub openai_base_url: Option<String>,
    pub openai_api_key: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub name: &'static str,
    pub variable: Option<&'static str>,
    pub kind: Kind,
    pub about: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Text,
    Number,
    Switch,
    /// Kept in `keys.toml`, and never shown.
    Key,
}

const fn setting(
    name: &'static str,
    variable: Option<&'static str>,
    kind: Kind,
    about: &'static str,
) -> Setting {
    Setting { name, variable, kind, about }
}

#[rustfmt::skip]
const ALL: &[Setting] = &[
    setting("browser", Some("TABREEL_BROWSER"), Kind::Text, "The browser to launch. Default: the first Chrome, Chromium, Edge or Brave found."),
    setting("browser_args", Some("TABREEL_BROWSER_ARGS"), Kind::Text, "Further flags for that browser, quoted as in a shell."),
    setting("browser_idle", None, Kind::Number, "The seconds after which that browser is ended once it has nothing to do. With 0 it stays. Default: 3 on macOS, and else 0."),
    setting("cdp", Some("TABREEL_CDP"), Kind::Text, "A running browser's debugging address, used in place of the extension."),
    setting("mcp_wait", Some("TABREEL_MCP_WAIT"), Kind::Number, "The seconds after which an MCP call that goes on answers with a handle. With 0 it never does. Default: 50."),
    setting("only_allowed_sites", None, Kind::Switch, "Read nothing but the sites that you have allowed."),
    setting("allow_javascript", None, Kind::Switch, "Let agents use `evaluate`, add JavaScript to scripts, and run scripts that have some."),
    setting("keep_runs_days", None, Kind::Number, "How long a script's runs and their screenshots are kept. Default: 30."),
    setting("webhook", Some("TABREEL_WEBHOOK"), Kind::Key, "An address that is told of each change and failure of a watch or a schedule, with the start of the diff."),
    setting("webhook_format", None, Kind::Text, "slack, ntfy or json. Default: by the webhook's host, and else json."),
    setting("notifications", Some("TABREEL_NOTIFICATIONS"), Kind::Text, "With `off`, watches and schedules show nothing on the desktop."),
    setting("timer", Some("TABREEL_TIMER"), Kind::Text, "With `off`, the system's timer is never installed or removed. On Linux it may also be `systemd` or `cron`. Default: whichever there is."),
    setting("default_prompt", None, Kind::Text, "What to ask about a page when no prompt is given."),
    setting("model", Some("TABREEL_MODEL"), Kind::Text, "ollama/NAME, anthropic/NAME or openai/NAME. Default: a model that Ollama has installed."),
    setting("context_tokens", None, Kind::Number, "How many tokens the model may be sent at once."),
    setting("assistant_budget_cents", None, Kind::Number, "What one conversation with the Studio's assistant may cost. Default: 100."),
    setting("model_prices", None, Kind::Text, "The model's dollars for a million tokens in and out, such as 3/15. Default: Anthropic's list prices."),
    setting("embedding_model", Some("TABREEL_EMBEDDING_MODEL"), Kind::Text, "ollama/NAME or openai/NAME. With it, the library is also searched by meaning."),
    setting("manual_enrichment", None, Kind::Switch, "Send a saved gem to the model only on `tabreel library enrich`."),
    setting("remote_enrichment", None, Kind::Switch, "Send the title and text of everything that you save, private pages and files included, to the model and the embedding model even if they are not Ollama models on this machine. The embedding model is also sent each library search."),
    setting("ollama_host", Some("OLLAMA_HOST"), Kind::Text, "Ollama's address."),
    setting("anthropic_base_url", Some("ANTHROPIC_BASE_URL"), Kind::Text, "Another address for Anthropic's API."),
    setting("anthropic_api_key", Some("ANTHROPIC_API_KEY"), Kind::Key, "The key for Anthropic's API."),
    setting("openai_base_url", Some("OPENAI_BASE_URL"), Kind::Text, "The address of an OpenAI-compatible server."),
    setting("openai_api_key", Some("OPENAI_API_KEY"), Kind::Key, "The key for that server."),
];

impl Settings {
    pub fn load(home: &Home) -> Result<Self, Error> {
        let mut merged = DocumentMut::new();
        for (name, value) in values(home)? {
            merged.insert(name, toml_edit::value(value));
        }
        toml_edit::de::from_document(merged).map_err(Error::internal)
    }

    /// Each setting with its value as text; a key's is only ever `(set)`.
    pub fn shown(home: &Home) -> Result<Vec<(Setting, Option<String>)>, Error> {
        let values = values(home)?;
        let show = |setting: &Setting| {
            let value = values.get(setting.name)?;
            Some(if setting.kind == Kind::Key { "(set)".to_owned() } else { as_text(value) })
        };
        Ok(ALL.iter().map(|setting| (*setting, show(setting))).collect())
    }

    pub fn browser_flags(&self) -> Result<Vec<String>, Error> {
        shlex::split(self.browser_args.as_deref().unwrap_or_default()).ok_or_else(|| {
            Error::new(
                ErrorKind::InvalidSettings,
                "browser_args has an unclosed quote",
                "Close it.",
            )
        })
    }

    pub fn model_config(&self) -> tabreel_model::Config {
        tabreel_model::Config {
            model: self.model.clone(),
            ollama_host: self.ollama_host.clone(),
            anthropic_api_key: self.anthropic_api_key.clone(),
            anthropic_base_url: self.anthropic_base_url.clone(),
            openai_api_key: self.openai_api_key.clone(),
            openai_base_url: self.openai_base_url.clone(),
            context_tokens: self.context_tokens,
        }
    }
}

impl Setting {
    pub const ALL: &[Self] = ALL;

    pub fn named(name: &str) -> Result<Self, Error> {
        let name = name.trim().to_lowercase().replace('-', "_");
        ALL.iter().find(|setting| setting.name == name).copied().ok_or_else(|| {
            let names: Vec<_> = ALL.iter().map(|setting| setting.name).collect();
            Error::usage(
                format!("there is no setting called {name:?}"),
                format!("The settings are {}.", names.join(", ")),
            )
        })
    }

    /// Stores a value, keeping the file's comments. An empty one restores the default.
    pub fn set(self, home: &Home, text: &str) -> Result<(), Error> {
        let _editing = home.lock()?;
        let path = self.file(home);
        let mut document = parse(&path)?;
        document.iter().try_for_each(|(name, _)| known(&path, name).map(drop))?;
        if text.trim().is_empty() {
            document.remove(self.name);
        } else {
            let mut value = self.parse(text).map_err(|expected| {
                Error::usage(
                    format!("that is not a value for {}", self.name),
                    format!("Give {expected}."),
                )
            })?;
            match document.get_mut(self.name).and_then(|item| item.as_value_mut()) {
                Some(old) => {
                    *value.decor_mut() = old.decor().clone();
                    *old = value;
                }
                None => drop(document.insert(self.name, toml_edit::value(value))),
            }
        }
        Home::write(&path, document.to_string().as_bytes())
    }

    /// The variable of the environment that is set, and so outweighs what is stored.
    pub fn overridden_by(self) -> Option<&'static str> {
        self.variable.filter(|name| std::env::var(name).is_ok_and(|set| !set.trim().is_empty()))
    }

    fn file(self, home: &Home) -> PathBuf {
        home.config.join(if self.kind == Kind::Key { "keys.toml" } else { "config.toml" })
    }

    fn parse(self, text: &str) -> Result<toml_edit::Value, &'static str> {
        let text = text.trim();
        match self.kind {
            _ if self.name == "model_prices"
                && tabreel_assistant::Prices::parse(text).is_none() =>
            {
                Err("two prices, such as 3/15")
            }
            _ if self.name.ends_with("model") && text != "ollama" && !text.contains('/') => {
                Err("a provider and a name, such as ollama/llama3.2")
            }
            Kind::Text | Kind::Key => Ok(text.into()),
            Kind::Number => {
                text.parse::<u32>().map(|number| i64::from(number).into()).or(Err("a whole number"))
            }
            Kind::Switch => {
                tabreel_script::switch(&text.into()).map(Into::into).ok_or("true or false")
            }
        }
    }
}

fn values(home: &Home) -> Result<BTreeMap<&'static str, toml_edit::Value>, Error> {
    let mut values = BTreeMap::new();
    for path in ["config.toml", "keys.toml"].map(|name| home.config.join(name)) {
        for (name, item) in parse(&path)?.iter() {
            // A misspelt setting must not quietly leave a guard off.
            let setting = known(&path, name)?;
            let is_empty = item.as_str().is_some_and(|text| text.trim().is_empty());
            if is_empty && setting.kind != Kind::Switch {
                continue;
            }
            let value = item
                .as_value()
                .ok_or("a single value")
                .and_then(|value| setting.parse(&as_text(value)));
            let value = value.map_err(|expected| {
                invalid(&path, format!("{name} has to be {expected}"), "Correct it.")
            })?;
            values.insert(setting.name, value);
        }
    }
    for setting in ALL {
        let text = setting.variable.and_then(|variable| std::env::var(variable).ok());
        // A text is taken unchecked: a wrong one has to fail where it is used, not give way to another.
        if let Some(text) = text.as_deref().map(str::trim).filter(|text| !text.is_empty()) {
            let value =
                if setting.kind == Kind::Number { setting.parse(text) } else { Ok(text.into()) };
            let unfit = |expected| {
                let message =
                    format!("{} has to be {expected}", setting.variable.unwrap_or_default());
                Error::new(ErrorKind::InvalidSettings, message, "Correct it.")
            };
            values.insert(setting.name, value.map_err(unfit)?);
        }
    }
    Ok(values)
}

fn known(path: &std::path::Path, name: &str) -> Result<Setting, Error> {
    Setting::named(name)
        .map_err(|error| invalid(path, error.message, &format!("{} {IF_NEWER}", error.hint)))
}

fn as_text(value: &toml_edit::Value) -> String {
    value.as_str().map_or_else(|| value.clone().decorated("", "").to_string(), str::to_owned)
}

/// The error gives a line's number and not its text, which may hold a key.
pub(crate) fn parse(path: &std::path::Path) -> Result<DocumentMut, Error> {
    let text = Home::read(path)?;
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        let hint = tabreel_script::pasting_hint(&text, line)
            .unwrap_or("Correct that line. Text needs quotes, as in model = \"ollama/NAME\".");
        invalid(path, format!("line {line}: {}", error.message().trim()), hint)
    })
}

/// The error for a file of the home that a person has to correct.
pub fn invalid(path: &std::path::Path, problem: String, hint: &str) -> Error {
    Error::new(ErrorKind::InvalidSettings, format!("{}: {problem}", path.display()), hint)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_split_as_by_a_shell_or_refused() {
        let flags = |text: &str| {
            Settings { browser_args: Some(text.to_owned()), ..Settings::default() }.browser_flags()
        };
        assert_eq!(flags("--a '--b=c d'").unwrap(), ["--a", "--b=c d"]);
        assert_eq!(flags("--a '--b").unwrap_err().kind, ErrorKind::InvalidSettings);
    }
}

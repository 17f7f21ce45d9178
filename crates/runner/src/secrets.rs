//! The secrets that a run or an agent may type.

use std::collections::BTreeMap;
use std::time::{SystemTime, UNIX_EPOCH};

use tabreel_browser::Tab;
use tabreel_error::ErrorKind;
use url::Url;

use crate::{Error, Totp};

#[derive(Clone)]
pub struct Secret {
    /// An `otpauth://` address stands for the one-time codes that it makes.
    pub value: String,
    /// Where it may be typed. None for one that was given for this run alone.
    pub origins: Option<Vec<String>>,
}

impl Secret {
    /// What no page may be seen to repeat.
    pub(crate) fn hidden(&self) -> String {
        let totp = Totp::is_address(&self.value).then(|| Totp::parse(&self.value).ok()).flatten();
        totp.map_or_else(|| self.value.clone(), |totp| totp.seed())
    }
}

/// By name.
#[derive(Clone, Default)]
pub struct Secrets(pub BTreeMap<String, Secret>);

impl Secrets {
    /// Those that `names` name.
    pub(crate) fn among<'a>(&self, names: impl Iterator<Item = &'a str>) -> Self {
        Self(names.filter_map(|name| Some((name.to_owned(), self.0.get(name)?.clone()))).collect())
    }

    pub(crate) fn add_to(&self, tab: &dyn Tab) -> Result<(), Error> {
        Ok(self.0.values().try_for_each(|secret| tab.add_secret(&secret.hidden()))?)
    }

    pub(crate) fn has_seed(&self) -> bool {
        self.0.values().any(|secret| Totp::is_address(&secret.value))
    }

    /// As they are to be typed now: each seed has become a code that will last until it is sent.
    pub(crate) async fn current(mut self, tab: &dyn Tab) -> Result<Self, Error> {
        let now = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        for secret in self.0.values_mut().filter(|secret| Totp::is_address(&secret.value)) {
            let totp = Totp::parse(&secret.value)?;
            let asked = now();
            let wait = totp.wait_at(asked);
            tokio::time::sleep(wait).await;
            secret.value = totp.code_at(now().max(asked + wait));
            tab.add_secret(&secret.value)?;
        }
        Ok(self)
    }

    pub(crate) fn may_go_to(&self, page: Option<&Url>) -> Result<(), Error> {
        let origin = page.map_or("this frame".into(), |url| url.origin().ascii_serialization());
        let is_foreign =
            |secret: &Secret| secret.origins.as_ref().is_some_and(|own| !own.contains(&origin));
        self.0.iter().find(|(_, secret)| is_foreign(secret)).map_or(Ok(()), |(name, _)| {
            let hint = format!("If it belongs there, the user can run `tabreel secret set {name} --origin {origin}`.");
            Err(Error::new(ErrorKind::NotAllowed, format!("the secret `{name}` is not for {origin}"), hint))
        })
    }
}

/// What is typed into a secret's field, or nothing if it is as short as one box of a code. To hide every
/// "4" on a page would spoil the page and give the digit away.
pub fn worth_hiding(typed: &str) -> &str {
    if typed.chars().count() < 3 { "" } else { typed }
}

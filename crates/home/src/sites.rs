//! The user's lists of allowed origins and blocked hosts, in `sites.toml`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tabreel_error::{Error, ErrorKind};
use url::Url;

use crate::address::{host_of, is_web, parse_address};
use crate::{Home, settings};

#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sites {
    /// Origins that have a grant: Tabreel may act there, and open them with the user's cookies.
    pub allowed: BTreeSet<String>,
    /// Hosts that are off limits, with their subdomains. A block outweighs a grant.
    pub blocked: BTreeSet<String>,
}

impl Sites {
    pub fn load(home: &Home) -> Result<Self, Error> {
        let path = home.config.join("sites.toml");
        let invalid = |problem| {
            let hint = "It holds two lists of text: allowed and blocked.";
            settings::invalid(&path, problem, &format!("{hint} {}", settings::IF_NEWER))
        };
        let Self { allowed, blocked } = toml_edit::de::from_document(settings::parse(&path)?)
            .map_err(|error| invalid(error.message().to_owned()))?;
        // People edit the file, and write a site in many ways.
        let tidy = |sites: BTreeSet<String>, tidy: fn(&str) -> Result<String, Error>| {
            sites
                .iter()
                .map(|site| tidy(site).map_err(|error| invalid(error.message)))
                .collect::<Result<_, _>>()
        };
        Ok(Self { allowed: tidy(allowed, origin)?, blocked: tidy(blocked, host)? })
    }

    pub fn allow(home: &Home, site: &str) -> Result<Self, Error> {
        let (origin, host) = (origin(site)?, host(site)?);
        Self::edit(home, |sites| {
            sites.blocked.remove(&host);
            if let Some(wider) = sites.block_on(&parse_address(&origin)?) {
                let hint = format!("Run `tabreel sites forget {wider}` first.");
                return Err(Error::usage(format!("{host} lies under the block on {wider}"), hint));
            }
            sites.allowed.insert(origin);
            Ok(())
        })
    }

    pub fn block(home: &Home, site: &str) -> Result<Self, Error> {
        let host = host(site)?;
        can_match(site.trim(), &host)?;
        Self::edit(home, |sites| {
            sites.allowed.retain(|origin| {
                Url::parse(origin).is_ok_and(|url| !covers(&host, &host_of(&url)))
            });
            sites.blocked.insert(host);
            Ok(())
        })
    }

    /// Given an origin, drops its grant; given a bare host, those of all its origins. Lifts its block too.
    pub fn forget(home: &Home, site: &str) -> Result<Self, Error> {
        let (named, name) = (origin(site)?, host(site)?);
        Self::edit(home, |sites| {
            let before = sites.allowed.len() + sites.blocked.len();
            let is_bare = !site.contains(':');
            sites.allowed.retain(|origin| {
                *origin != named && !(is_bare && host(origin).is_ok_and(|of| of == name))
            });
            sites.blocked.remove(&name);
            if sites.allowed.len() + sites.blocked.len() == before {
                return Err(Error::new(
                    ErrorKind::NotFound,
                    format!("{site} is on neither list"),
                    "See `tabreel sites list`.",
                ));
            }
            Ok(())
        })
    }

    pub fn grants(&self, url: &Url) -> bool {
        self.allowed.contains(&url.origin().ascii_serialization()) && self.block_on(url).is_none()
    }

    /// The entry that blocks `url`.
    pub fn block_on(&self, url: &Url) -> Option<&str> {
        let host = host_of(url);
        self.blocked.iter().map(String::as_str).find(|blocked| covers(blocked, &host))
    }

    fn edit(
        home: &Home,
        change: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let _editing = home.lock()?;
        let mut sites = Self::load(home)?;
        change(&mut sites)?;
        let text = toml_edit::ser::to_string_pretty(&sites).map_err(Error::internal)?;
        Home::write(&home.config.join("sites.toml"), text.as_bytes())?;
        Ok(sites)
    }
}

/// A block that no site falls under would leave a person sure that one is blocked.
fn can_match(site: &str, host: &str) -> Result<(), Error> {
    let is_label = |label: &str| {
        !label.is_empty()
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    if !host.starts_with('[') && !host.split('.').all(is_label) {
        let hint = "Give one site at a time, such as example.com.";
        return Err(Error::usage(format!("no site is called {host}"), hint));
    }
    if !site.contains(['.', ':']) && !host.contains('.') && host != "localhost" {
        let hint = format!(
            "Give its whole name, such as {host}.com. For a site on your own network, give http://{host}."
        );
        return Err(Error::usage(
            format!("{host} alone would block no site on the internet"),
            hint,
        ));
    }
    Ok(())
}

fn covers(blocked: &str, host: &str) -> bool {
    host.strip_suffix(blocked).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn web_address(site: &str) -> Result<Url, Error> {
    let url = parse_address(site.trim().trim_start_matches("*.").trim_start_matches('.'))?;
    if is_web(&url) && !host_of(&url).contains('*') {
        return Ok(url);
    }
    Err(Error::usage(format!("{site} is not a web site"), "Give one such as https://example.com."))
}

pub(crate) fn origin(site: &str) -> Result<String, Error> {
    Ok(web_address(site)?.origin().ascii_serialization())
}

fn host(site: &str) -> Result<String, Error> {
    Ok(host_of(&web_address(site)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_that_can_match_nothing_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let block = |site| Sites::block(&Home::at(folder.path()), site);
        for site in ["facebook", "bank,com", "a.com;b.com", "bank..com", "my bank", "b*nk.com", ""]
        {
            assert!(block(site).is_err(), "{site}");
        }
        for site in ["bank.com", "*.gov", "http://wiki", "localhost", "[::1]:80", "bücher.de/a"] {
            assert!(block(site).is_ok(), "{site}");
        }
    }
}

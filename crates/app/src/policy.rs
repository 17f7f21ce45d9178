//! Which sites a caller may open, read and act on.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use tabreel_browser::{Guard, Hop, Refusal, TabId};
use tabreel_home::address::{Network, host_of, is_web, literal_network, network_at};
use tabreel_home::{Home, Settings, Sites};
use url::{Origin, Url};

use crate::{Caller, Error, Gate, TabSecrets};

pub struct Policy {
    home: Home,
    caller: Caller,
    /// The browser holds the user's logins.
    logged_in: bool,
    /// When set, a tab may only go to these origins, or to one that has a grant.
    open_origins: Option<Vec<Origin>>,
    strayed: AtomicBool,
    gate: Option<Arc<dyn Gate>>,
    /// Where each host led when it was allowed. The browser looks it up again, and may be told otherwise.
    looked_up: Mutex<HashMap<String, Network>>,
}

impl Policy {
    /// For a browser or a request that carries none of the user's cookies.
    pub fn anonymous(home: &Home, caller: Caller) -> Self {
        Self {
            home: home.clone(),
            caller,
            logged_in: false,
            open_origins: None,
            strayed: AtomicBool::new(false),
            gate: None,
            looked_up: Mutex::default(),
        }
    }

    pub fn logged_in(home: &Home, caller: Caller) -> Self {
        Self { logged_in: true, ..Self::anonymous(home, caller) }
    }

    /// An agent gets the user's cookies only where the user already is, or has said that it may.
    pub fn confined_to(mut self, open_origins: Vec<Origin>) -> Self {
        self.open_origins = self.caller.is_agent().then_some(open_origins);
        self
    }

    pub fn behind(self, gate: Option<Arc<dyn Gate>>) -> Self {
        Self { gate, ..self }
    }

    pub fn lends_cookies_to(&self, url: &Url) -> bool {
        let Some(open) = &self.open_origins else { return true };
        open.contains(&url.origin()) || self.sites().is_ok_and(|sites| sites.grants(url))
    }

    /// A redirect led to an origin that may not have the user's cookies.
    pub fn has_strayed(&self) -> bool {
        self.strayed.load(Ordering::Relaxed)
    }

    /// Whether a tab's address and title may be shown. Those of the browser's own pages may.
    pub fn may_list(&self, address: &str) -> Result<(), Refusal> {
        let address = ["view-source:", "blob:"]
            .iter()
            .fold(address, |rest, wrapper| rest.trim_start_matches(wrapper));
        Url::parse(address).ok().filter(is_web).map_or(Ok(()), |url| self.may_read(&url))
    }

    fn looked_up(&self) -> MutexGuard<'_, HashMap<String, Network>> {
        self.looked_up.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A name that does not resolve counts as public. One that was public stays so, whatever it says later.
    async fn network_of(&self, url: &Url) -> Network {
        let Some(found) = look_up(url).await else { return Network::Public };
        let first = *self.looked_up().entry(host_of(url)).or_insert(found);
        if found == Network::Metadata { found } else { first }
    }

    /// A policy that cannot be read allows nothing.
    fn sites(&self) -> Result<Sites, Refusal> {
        Sites::load(&self.home).map_err(unreadable)
    }
}

#[async_trait]
impl Guard for Policy {
    async fn may_open(&self, Hop { url, from, top, asked }: Hop<'_>) -> Result<(), Refusal> {
        if !is_web(url) {
            return Err(refusal(
                format!("only http and https addresses are opened, not {}:", url.scheme()),
                "To read a saved page, run `tabreel read FILE`.",
            ));
        }
        self.may_read(url)?;
        if self.caller.is_agent() {
            let network = self.network_of(url).await;
            if network == Network::Metadata {
                return Err(metadata());
            }
            if let Some(from) =
                from.filter(|from| network != Network::Public && from.host() != url.host())
                && self.network_of(from).await == Network::Public
            {
                return Err(refusal(
                    format!(
                        "{} is public, and may not lead to the private address {}",
                        origin(from),
                        origin(url)
                    ),
                    "If the private address is what you want, ask for it directly.",
                ));
            }
        }
        if top && asked && !self.lends_cookies_to(url) {
            self.strayed.store(true, Ordering::Relaxed);
            return Err(refusal(
                format!("{} is not open in a tab, and has no grant", origin(url)),
                &how_to_allow(url),
            ));
        }
        match self.gate.as_ref().filter(|_| top) {
            Some(gate) => gate.may_open(url).await,
            None => Ok(()),
        }
    }

    fn may_come_from(&self, url: &Url, address: SocketAddr) -> Result<(), Refusal> {
        let expected = self.looked_up().get(&host_of(url)).copied();
        if self.caller.is_agent() { may_answer(url, expected, address) } else { Ok(()) }
    }

    fn may_read(&self, url: &Url) -> Result<(), Refusal> {
        let is_local = literal_network(url) == Some(Network::Loopback);
        if is_local && url.port_or_known_default().is_some_and(|port| self.home.serves(port))
            || url.scheme() == "chrome-extension"
                && url.host_str().is_some_and(|id| crate::setup::is_own_extension(&self.home, id))
        {
            return Err(refusal(
                "Tabreel does not read its own pages".to_owned(),
                "Choose another tab or address.",
            ));
        }
        if !is_web(url) && self.caller.is_agent() {
            let message =
                format!("over MCP and HTTP only web pages are read, not {}: pages", url.scheme());
            return Err(refusal(message, "Choose a tab that shows an http or https address."));
        }
        if self.caller.is_agent() && literal_network(url) == Some(Network::Metadata) {
            return Err(metadata());
        }
        let sites = self.sites()?;
        if let Some(blocked) = sites.block_on(url) {
            let hint = format!(
                "Only the user can lift that, with `tabreel sites forget {blocked}` or in the popup."
            );
            return Err(refusal(format!("{blocked} is blocked"), &hint));
        }
        if is_web(url)
            && !sites.grants(url)
            && Settings::load(&self.home).map_err(unreadable)?.only_allowed_sites
        {
            return Err(refusal(
                format!("{} is not among the allowed sites", origin(url)),
                &how_to_allow(url),
            ));
        }
        Ok(())
    }

    fn may_act(&self, url: &Url) -> Result<(), Refusal> {
        self.may_read(url)?;
        self.gate.as_ref().map_or(Ok(()), |gate| gate.may_act())?;
        if self.logged_in && !self.sites()?.grants(url) {
            return Err(refusal(
                format!("acting on {} needs a grant", origin(url)),
                &how_to_allow(url),
            ));
        }
        Ok(())
    }

    fn secrets(&self, tab: &TabId) -> Vec<String> {
        TabSecrets(&self.home).of(tab)
    }

    fn add_secret(&self, tab: &TabId, key: Option<&str>, value: &str) -> Result<(), Refusal> {
        TabSecrets(&self.home).add(tab, key, value).map_err(unreadable)
    }
}

/// Whether an agent may have what `address` answered for `url`, whose host led to `expected` at our look-up.
fn may_answer(url: &Url, expected: Option<Network>, address: SocketAddr) -> Result<(), Refusal> {
    // An answer from another port is a proxy's, and where the proxy is says nothing of the site.
    let is_direct = url.port_or_known_default() == Some(address.port());
    match network_at(address.ip()) {
        Network::Metadata => Err(metadata()),
        Network::Private | Network::Loopback if is_direct && expected == Some(Network::Public) => {
            Err(refusal(
                format!("{} was a public address, but answered from a private one", origin(url)),
                "If the private address is what you want, ask for it directly.",
            ))
        }
        _ => Ok(()),
    }
}

/// The most sensitive network that the host may lead to, if it resolves.
async fn look_up(url: &Url) -> Option<Network> {
    if let Some(network) = literal_network(url) {
        return Some(network);
    }
    let host = host_of(url);
    // These endings never resolve in the public DNS, so asking would only leak the name.
    if [".test", ".example", ".invalid"].iter().any(|ending| host.ends_with(ending)) {
        return None;
    }
    let found = tokio::net::lookup_host((host, 0)).await.ok()?;
    found.map(|address| network_at(address.ip())).max()
}

pub fn how_to_allow(url: &Url) -> String {
    format!(
        "The user can allow this site in the extension's popup, or with `tabreel sites allow {}`.",
        origin(url)
    )
}

fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

fn metadata() -> Refusal {
    refusal(
        "link-local and cloud metadata addresses are not opened over MCP or HTTP".to_owned(),
        "Use another address.",
    )
}

fn unreadable(error: Error) -> Refusal {
    Refusal { message: error.message, hint: error.hint }
}

fn refusal(message: String, hint: &str) -> Refusal {
    Refusal { message, hint: hint.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The policy is only asked: nothing here connects to an address.
    async fn opens(caller: Caller, url: &str, from: Option<&str>) -> bool {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        Sites::block(&home, "Bank.example").unwrap();
        let (url, from) = (Url::parse(url).unwrap(), from.map(|from| Url::parse(from).unwrap()));
        Policy::anonymous(&home, caller)
            .may_open(Hop { url: &url, from: from.as_ref(), top: true, asked: true })
            .await
            .is_ok()
    }

    #[tokio::test]
    async fn an_agent_opens_only_web_addresses_that_are_not_metadata() {
        assert!(opens(Caller::Mcp, "http://10.0.0.8/wiki", None).await);
        assert!(opens(Caller::Terminal, "http://169.254.1.1/", None).await);
        for url in
            ["http://169.254.1.1/", "file:///etc/hosts", "chrome://settings", "data:text/html,x"]
        {
            assert!(!opens(Caller::Mcp, url, None).await, "{url}");
        }
    }

    #[test]
    fn a_name_hides_neither_a_metadata_address_nor_a_change_to_a_private_one() {
        let url = Url::parse("http://wiki.example/").unwrap();
        for (expected, address, is_allowed) in [
            (None, "169.254.1.1:80", false),
            (Some(Network::Private), "[fe80::1]:80", false),
            (Some(Network::Private), "100.100.100.200:80", false),
            (Some(Network::Public), "10.0.0.8:80", false),
            (Some(Network::Public), "127.0.0.1:80", false),
            (Some(Network::Public), "203.0.113.5:80", true),
            // An intranet's name, one that only the browser can look up, and a proxy.
            (Some(Network::Private), "10.0.0.8:80", true),
            (None, "10.0.0.8:80", true),
            (Some(Network::Public), "10.0.0.2:3128", true),
        ] {
            let answer = may_answer(&url, expected, address.parse().unwrap());
            assert_eq!(answer.is_ok(), is_allowed, "{address}");
        }
    }

    #[tokio::test]
    async fn a_public_page_may_not_lead_an_agent_to_a_private_one() {
        assert!(!opens(Caller::Http, "http://10.0.0.8/", Some("https://news.example/")).await);
        assert!(opens(Caller::Http, "http://10.0.0.8/", Some("http://localhost:3000/")).await);
        assert!(opens(Caller::Http, "https://news.example/", Some("http://10.0.0.8/")).await);
    }

    #[tokio::test]
    async fn a_block_covers_subdomains_and_no_more() {
        for url in ["https://bank.example/", "http://my.BANK.example.:8080/x"] {
            assert!(!opens(Caller::Terminal, url, None).await, "{url}");
        }
        assert!(opens(Caller::Terminal, "https://riverbank.example/", None).await);
    }
}

//! The browsers that this process can reach, connected or launched when they are first needed.

use std::path::PathBuf;
use std::sync::Arc;

use tabreel_browser::link::LinkedBrowser;
use tabreel_browser::{Browser, CdpBrowser, Launch, Tab, TabId, TabInfo, find_browser};
use tokio::sync::Mutex;
use url::{Origin, Url};

use crate::policy::Policy;
use crate::tab_notes::TabNotes;
use crate::{App, Context, Error, Progress, Settings, TabSecrets, Via, fetch, hosts};

#[derive(Default)]
pub struct Browsers {
    own: Mutex<Option<Arc<CdpBrowser>>>,
    /// With the address that it was reached at.
    attached: Mutex<Option<(String, Arc<CdpBrowser>)>>,
}

pub struct FoundTab {
    pub browser: Arc<dyn Browser>,
    pub info: TabInfo,
    pub via: Via,
    /// What the caller may do in that browser.
    pub(crate) policy: Arc<Policy>,
}

impl Browsers {
    pub async fn close(&self) {
        let own = self.own.lock().await.take();
        let attached = self.attached.lock().await.take().map(|(_, browser)| browser);
        for browser in own.into_iter().chain(attached) {
            browser.close().await;
        }
    }
}

impl App {
    /// The user's browsers, the one that last had the focus first.
    pub async fn user_browsers(&self) -> Result<Vec<Arc<dyn Browser>>, Error> {
        if let Some(browser) = self.cdp_browser().await? {
            return Ok(vec![browser]);
        }
        let linked = match &self.flags.only_host {
            Some(address) => vec![LinkedBrowser::connect(address).await?],
            None => hosts::connect(&self.home).await,
        };
        let (current, outdated): (Vec<_>, Vec<_>) =
            linked.into_iter().partition(LinkedBrowser::is_same_build);
        match outdated.first() {
            Some(old) if current.is_empty() => {
                Err(hosts::mismatch(&old.hello.extension, &old.hello.host))
            }
            _ => Ok(current
                .into_iter()
                .map(|browser| Arc::new(browser) as Arc<dyn Browser>)
                .collect()),
        }
    }

    /// The browser named by `--cdp`. One connection is held, since each may cost the user a dialog.
    pub async fn cdp_browser(&self) -> Result<Option<Arc<CdpBrowser>>, Error> {
        let Some(address) = self.settings()?.cdp else { return Ok(None) };
        let mut attached = self.browsers.attached.lock().await;
        if !attached.as_ref().is_some_and(|(at, browser)| *at == address && browser.is_connected())
        {
            let browser = CdpBrowser::connect(&fetch::debugging_socket(&address).await?).await?;
            *attached = Some((address, Arc::new(browser)));
        }
        Ok(attached.as_ref().map(|(_, browser)| browser.clone()))
    }

    /// Launched on first use, and again if it has died.
    pub async fn own_browser(&self) -> Result<Arc<CdpBrowser>, Error> {
        let mut own = self.browsers.own.lock().await;
        if let Some(browser) = own.as_ref().filter(|browser| browser.is_connected()) {
            return Ok(browser.clone());
        }
        *own = None;
        Ok(own.insert(Arc::new(CdpBrowser::launch(&self.launch_options()?).await?)).clone())
    }

    pub(crate) fn running_own_browser(&self) -> Option<Arc<CdpBrowser>> {
        self.browsers.own.try_lock().ok()?.clone().filter(|browser| browser.is_connected())
    }

    /// The tabs that were opened in our own browser to stay. Others are there only for a read or a run.
    pub(crate) async fn own_tabs(&self) -> Result<Vec<TabInfo>, Error> {
        let own = self.browsers.own.lock().await.clone().filter(|browser| browser.is_connected());
        let Some(own) = own else { return Ok(Vec::new()) };
        let mut tabs = own.tabs().await?;
        tabs.retain(|tab| TabNotes::load(&self.home, &tab.id).is_ours);
        Ok(tabs)
    }

    pub fn launch_options(&self) -> Result<Launch, Error> {
        let settings = self.settings()?;
        let flags = settings.browser_flags()?;
        let program = settings.browser_program().ok_or(tabreel_browser::Error::NotInstalled)?;
        Ok(Launch { program, headed: self.flags.headed, profile: None, flags })
    }
}

impl Settings {
    pub fn browser_program(&self) -> Option<PathBuf> {
        self.browser.clone().or_else(find_browser)
    }

    pub(crate) fn browser_flags(&self) -> Result<Vec<String>, Error> {
        shlex::split(self.browser_args.as_deref().unwrap_or_default()).ok_or_else(|| {
            Error::new("invalid_settings", "browser_args has an unclosed quote", "Close it.")
        })
    }
}

impl Context {
    /// A tab by its id, or else the active tab of the browser that last had the focus.
    pub async fn find_tab(&self, id: Option<&str>) -> Result<FoundTab, Error> {
        self.report(Progress::Connecting);
        let no_tab = || {
            let message = id.map_or("the browser has no tab open".to_owned(), |id| {
                format!("there is no tab {id}")
            });
            Error::new("no_tab", message, "List the tabs to see which are open.")
        };
        let id = id.map(|id| TabId::parse(id).ok_or_else(no_tab)).transpose()?;
        let own = self
            .app
            .running_own_browser()
            .filter(|own| id.as_ref().is_some_and(|id| id.browser == own.id()));
        let (browsers, via) = match own {
            Some(own) => (vec![own as Arc<dyn Browser>], Via::Own),
            None => (self.app.user_browsers().await?, Via::User),
        };
        if browsers.is_empty() {
            return Err(if id.as_ref().is_some_and(|id| id.browser == "own") {
                no_tab()
            } else {
                not_connected()
            });
        }
        for browser in browsers
            .into_iter()
            .filter(|browser| id.as_ref().is_none_or(|id| id.browser == browser.id()))
        {
            let tabs = browser.tabs().await?;
            // Browsers at debugging addresses all have one id, so the list of one says nothing of another.
            if browser.extension_version().is_some() {
                TabSecrets(&self.app.home).forget_closed(browser.id(), &tabs);
            }
            let is_meant = |tab: &&TabInfo| id.as_ref().map_or(tab.active, |id| tab.id == *id);
            if let Some(info) = tabs.iter().find(is_meant).cloned() {
                return Ok(FoundTab { browser, info, via, policy: self.policy_among(&tabs, via) });
            }
        }
        Err(no_tab())
    }

    /// Waits for the sole use of a tab that the caller may read.
    pub async fn take_tab(&self, id: Option<&str>) -> Result<(Box<dyn Tab>, TabInfo, Via), Error> {
        let FoundTab { browser, info, via, policy } = self.find_tab(id).await?;
        policy.may_list(&info.url)?;
        self.report(Progress::Queued);
        Ok((browser.take(&info.id, policy).await?, info, via))
    }

    pub(crate) async fn policy_in(
        &self,
        browser: &dyn Browser,
        via: Via,
    ) -> Result<Arc<Policy>, Error> {
        let tabs = if via == Via::User { browser.tabs().await? } else { Vec::new() };
        Ok(self.policy_among(&tabs, via))
    }

    fn policy_among(&self, tabs: &[TabInfo], via: Via) -> Arc<Policy> {
        let (home, caller) = (&self.app.home, self.caller);
        if via != Via::User {
            return Arc::new(Policy::anonymous(home, caller));
        }
        let tabs = if caller.is_agent() { tabs } else { &[] };
        Arc::new(Policy::logged_in(home, caller).confined_to(origins_of(tabs)))
    }
}

pub fn origins_of(tabs: &[TabInfo]) -> Vec<Origin> {
    tabs.iter().filter_map(|tab| Some(Url::parse(&tab.url).ok()?.origin())).collect()
}

pub fn not_connected() -> Error {
    Error::new(
        "no_browser",
        "no browser is connected",
        "Run `tabreel setup` and load the extension, or give a URL. If it is set up, start the browser or run `tabreel doctor`.",
    )
}

#[cfg(test)]
mod tests {
    use crate::Settings;

    #[test]
    fn flags_are_split_as_by_a_shell_or_refused() {
        let flags = |text: &str| {
            Settings { browser_args: Some(text.to_owned()), ..Settings::default() }.browser_flags()
        };
        assert_eq!(flags("--a '--b=c d'").unwrap(), ["--a", "--b=c d"]);
        assert_eq!(flags("--a '--b").unwrap_err().kind, "invalid_settings");
    }
}

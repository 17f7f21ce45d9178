//! Which browser serves a request, and under which policy.
//!
//! A tab that is open stays in its browser. An address that is only visited goes to the user's
//! browser if it may have their cookies, and else to ours. Runs and recordings go to ours unless they
//! ask for the user's. Wherever there are logins, an agent is confined to the sites that are open or
//! have a grant.

use std::path::Path;
use std::sync::Arc;

use tabreel_browser::{Browser, CdpBrowser, Guard, Hop, Tab, TabId, TabInfo};
use url::{Origin, Url};

use super::not_connected;
use super::profiles::Profile;
use crate::policy::{Policy, how_to_allow};
use crate::{Context, Error, ErrorKind, Progress, TabSecrets, Via, Warning, WarningKind};

/// What a request says about where it is to be served.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    pub tab: Option<&'a str>,
    pub via: Option<Via>,
    /// Where it begins.
    pub url: Option<&'a Url>,
}

pub enum Purpose<'a> {
    Run {
        profile: Option<&'a str>,
        /// The browser that a batch holds for this row.
        lent: Option<(Arc<CdpBrowser>, Via)>,
        downloads: &'a Path,
    },
    Recording,
    LiveView,
    /// A person logs in to the profile of this name.
    Login(&'a str),
}

pub struct ChosenTab {
    pub browser: Arc<dyn Browser>,
    pub policy: Arc<Policy>,
    pub tab: Box<dyn Tab>,
    pub via: Via,
    /// Empty for a new tab.
    pub url: String,
    pub profile: Option<Profile>,
}

pub struct FoundTab {
    pub browser: Arc<dyn Browser>,
    pub info: TabInfo,
    pub via: Via,
    /// What the caller may do in that browser.
    pub policy: Arc<Policy>,
}

pub struct Opened<T> {
    pub result: T,
    pub via: Via,
    pub warnings: Vec<Warning>,
}

/// How long a tab is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TabLifetime {
    /// For one look.
    Brief,
    /// To act in. Such tabs of our own browser share their cookies, as a person's do.
    Lasting,
}

impl Context {
    /// A tab to act in. A run that may not act where it begins is refused before any tab is opened.
    pub async fn choose_tab(
        &self,
        Wanted { tab, via, url }: Wanted<'_>,
        purpose: Purpose<'_>,
    ) -> Result<ChosenTab, Error> {
        let acts_on = url.filter(|_| matches!(purpose, Purpose::Run { .. }));
        let admit = async |policy: &Policy| {
            let Some(url) = acts_on else { return Ok(()) };
            policy.may_open(Hop { url, from: None, top: true, asked: true }).await?;
            policy.may_act(url)
        };
        let records_active_tab =
            matches!(purpose, Purpose::Recording) && url.is_none() && via != Some(Via::Own);
        if tab.is_some() || records_active_tab {
            let FoundTab { browser, info, via, policy } = self.find_tab(tab).await?;
            policy.may_list(&info.url).and(admit(&policy).await)?;
            let tab = browser.take(&info.id, policy.clone()).await?;
            return Ok(ChosenTab { browser, policy, tab, via, url: info.url, profile: None });
        }
        let new = |browser, policy, tab, via, profile| {
            Ok(ChosenTab { browser, policy, tab, via, url: String::new(), profile })
        };
        if via == Some(Via::User) {
            let best = best_for(self.app.user_browsers().await?, url).await?;
            let (browser, tabs) = best.ok_or_else(not_connected)?;
            let policy = self.logged_in_policy(origins_of(&tabs));
            admit(&policy).await?;
            let tab = browser.open(policy.clone()).await?;
            TabSecrets(&self.app.home).inherit(&tab.id(), url.map_or("", Url::as_str), &tabs)?;
            return new(browser, policy, tab, Via::User, None);
        }

        let (usual, is_login) = (self.app.home.downloads(), matches!(purpose, Purpose::Login(_)));
        let (profile, lent, is_isolated, downloads) = match purpose {
            Purpose::Run { profile, lent, downloads } => {
                (profile, lent, profile.is_none(), Some(downloads))
            }
            Purpose::Recording => (None, None, false, Some(usual.as_path())),
            Purpose::LiveView => (None, None, true, Some(usual.as_path())),
            Purpose::Login(name) => (Some(name), None, false, None),
        };
        let policy = match profile.is_some() && self.caller.is_agent() {
            true => self.logged_in_policy(Vec::new()),
            false => self.anonymous_policy(),
        };
        admit(&policy).await?;
        let (browser, via, profile) = match (lent, profile) {
            (Some((browser, via)), _) => (browser, via, None),
            (None, Some(name)) => {
                let profile = match is_login {
                    true => Profile::open_empty(&self.app, name, true).await?,
                    false => Profile::open(&self.app, name, self.app.flags.headed).await?,
                };
                (profile.browser.clone(), Via::Own, Some(profile))
            }
            (None, None) => (self.app.own_browser().await?, Via::Own, None),
        };
        let tab = browser.open_with(policy.clone(), is_isolated, downloads).await?;
        new(browser, policy, tab, via, profile)
    }

    /// Hands `visit` a blank tab: in the user's browser if `url` may have their cookies, else in our own.
    pub async fn visit<T, F: Future<Output = Result<T, tabreel_browser::Error>>>(
        &self,
        url: &Url,
        via: Option<Via>,
        lifetime: TabLifetime,
        visit: impl Fn(Box<dyn Tab>) -> F,
    ) -> Result<Opened<T>, Error> {
        let anonymous = self.anonymous_policy();
        self.report(Progress::Connecting);
        anonymous.may_open(Hop { url, from: None, top: true, asked: true }).await?;

        let mut warnings = Vec::new();
        if let Some(browser) = &self.profile {
            let result = visit(browser.open_with(anonymous, false, None).await?).await?;
            return Ok(Opened { result, via: Via::Own, warnings });
        }
        let found =
            if via == Some(Via::Own) { Ok(Vec::new()) } else { self.app.user_browsers().await };
        let browsers = match found {
            Err(error) if via.is_none() && error.kind == ErrorKind::VersionMismatch => {
                let message = format!(
                    "This was opened without the user's cookies, since {error}. {}",
                    error.hint
                );
                warnings.push(Warning::note(error.kind, message));
                Vec::new()
            }
            found => found?,
        };
        let among = |tab: Box<dyn Tab>, open: &[TabInfo]| {
            TabSecrets(&self.app.home).inherit(&tab.id(), url.as_str(), open).map(|()| tab)
        };
        if let Some((browser, tabs)) = best_for(browsers, Some(url)).await? {
            let policy = self.logged_in_policy(origins_of(&tabs));
            let mut hint = how_to_allow(url);
            if policy.lends_cookies_to(url) {
                match visit(among(browser.open(policy.clone()).await?, &tabs)?).await {
                    Err(tabreel_browser::Error::Refused(refusal)) if policy.has_strayed() => {
                        hint = refusal.hint
                    }
                    visited => return Ok(Opened { result: visited?, via: Via::User, warnings }),
                }
            }
            let message = format!(
                "This was opened without the user's cookies, since the site is not open in a tab. {hint}"
            );
            warnings.push(Warning::note(WarningKind::NoCookies, message));
        } else if via == Some(Via::User) {
            return Err(not_connected());
        }
        self.report(Progress::Connecting);
        let (browser, tabs) = (self.app.own_browser().await?, self.app.own_tabs().await?);
        let tab = if lifetime == TabLifetime::Lasting {
            browser.open_with(anonymous, false, Some(&self.app.home.downloads())).await?
        } else if origins_of(&tabs).contains(&url.origin()) {
            browser.open_with(anonymous, false, None).await?
        } else {
            browser.open_to_read(anonymous, url).await?
        };
        Ok(Opened { result: visit(among(tab, &tabs)?).await?, via: Via::Own, warnings })
    }

    /// Does `work` with the logins of a named profile, if one is given. Only the user may ask for that.
    pub async fn in_profile<T>(
        &self,
        name: Option<&str>,
        work: impl AsyncFnOnce(&Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Some(name) = name else { return work(self).await };
        Profile::must_exist(&self.app.home, name)?;
        let profile = Profile::open(&self.app, name, self.app.flags.headed).await?;
        let mut context = self.clone();
        context.profile = Some(profile.browser.clone());
        let done = work(&context).await;
        // A site may have renewed the login meanwhile.
        let kept = profile.keep_cookies().await;
        profile.browser.close().await;
        kept.inspect_err(|error| tracing::warn!("the profile's cookies were not kept: {error}"))
            .ok();
        done
    }

    /// A tab by its id, or else the active tab of the browser that last had the focus.
    pub async fn find_tab(&self, id: Option<&str>) -> Result<FoundTab, Error> {
        self.report(Progress::Connecting);
        let no_tab = || {
            let message = id.map_or("the browser has no tab open".to_owned(), |id| {
                format!("there is no tab {id}")
            });
            Error::new(ErrorKind::NoTab, message, "List the tabs to see which are open.")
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
                TabSecrets(&self.app.home).inherit(&info.id, &info.url, &tabs)?;
                let policy = match via {
                    Via::User => self.logged_in_policy(origins_of(&tabs)),
                    _ => self.anonymous_policy(),
                };
                return Ok(FoundTab { browser, info, via, policy });
            }
        }
        Err(no_tab())
    }

    /// Waits for the sole use of a tab that the caller may read.
    pub async fn take_tab(&self, id: Option<&str>) -> Result<(Box<dyn Tab>, TabInfo, Via), Error> {
        let FoundTab { browser, info, via, policy } = self.find_tab(id).await?;
        policy.may_list(&info.url)?;
        if self.is_recording(&info.id) {
            return Ok((browser.share(&info.id, policy).await?, info, via));
        }
        self.report(Progress::Queued);
        Ok((browser.take(&info.id, policy).await?, info, via))
    }

    pub(crate) fn is_recording(&self, tab: &TabId) -> bool {
        self.recorded_tab == Some(tab.to_string())
    }

    /// For a browser or a request that carries none of the user's cookies.
    pub fn anonymous_policy(&self) -> Arc<Policy> {
        Arc::new(Policy::anonymous(&self.app.home, self.caller).behind(self.gate.clone()))
    }

    fn logged_in_policy(&self, open_origins: Vec<Origin>) -> Arc<Policy> {
        let policy = Policy::logged_in(&self.app.home, self.caller).confined_to(open_origins);
        Arc::new(policy.behind(self.gate.clone()))
    }
}

/// The browser that has the site open, else the one that last had the focus, with its tabs.
async fn best_for(
    browsers: Vec<Arc<dyn Browser>>,
    url: Option<&Url>,
) -> Result<Option<(Arc<dyn Browser>, Vec<TabInfo>)>, Error> {
    let mut first = None;
    for browser in browsers {
        let tabs = browser.tabs().await?;
        if url.is_some_and(|url| origins_of(&tabs).contains(&url.origin())) {
            return Ok(Some((browser, tabs)));
        }
        first.get_or_insert((browser, tabs));
    }
    Ok(first)
}

fn origins_of(tabs: &[TabInfo]) -> Vec<Origin> {
    tabs.iter().filter_map(|tab| Some(Url::parse(&tab.url).ok()?.origin())).collect()
}

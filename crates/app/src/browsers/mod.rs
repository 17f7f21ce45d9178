//! The browsers that this process can reach, connected or launched when they are first needed.

mod choice;
mod profiles;

use std::path::PathBuf;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use tabreel_browser::link::LinkedBrowser;
use tabreel_browser::{Browser, CdpBrowser, Launch, TabInfo, find_browser};
use tabreel_home::Settings;
use tokio::sync::Mutex;
use tokio_util::task::AbortOnDropHandle;

use crate::tab_notes::TabNotes;
use crate::{App, Error, ErrorKind, fetch, hosts};
pub use choice::{ChosenTab, FoundTab, Opened, Purpose, TabLifetime, Wanted};
pub(crate) use profiles::Profile;
pub use profiles::{cookies_of, keep_cookies_as, profile_names};

/// macOS takes a running copy for the application, and hands it the user's links and their clicks in the Dock.
const IDLE_SECONDS: u32 = if cfg!(target_os = "macos") { 3 } else { 0 };

type Slot = Mutex<Option<Arc<CdpBrowser>>>;

#[derive(Default)]
pub struct Browsers {
    own: Arc<Slot>,
    /// Ends our own browser once it has been idle for a while.
    ending: std::sync::Mutex<Option<AbortOnDropHandle<()>>>,
    /// With the address that it was reached at.
    attached: Mutex<Option<(String, Arc<CdpBrowser>)>>,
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
        let browser = match own.take().filter(|browser| browser.is_connected()) {
            Some(browser) => browser,
            None => Arc::new(CdpBrowser::launch(&self.launch_options()?).await?),
        };
        *own = Some(browser.clone());
        let seconds = self.settings()?.browser_idle.unwrap_or(IDLE_SECONDS);
        let ending = end_when_idle(self.browsers.own.clone(), Duration::from_secs(seconds.into()));
        *self.browsers.ending.lock().unwrap_or_else(PoisonError::into_inner) =
            (seconds > 0).then(|| AbortOnDropHandle::new(tokio::spawn(ending)));
        Ok(browser)
    }

    pub fn running_own_browser(&self) -> Option<Arc<CdpBrowser>> {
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
        let program = program(&settings).ok_or(tabreel_browser::Error::NotInstalled)?;
        Ok(Launch { program, headed: self.flags.headed, profile: None, flags })
    }
}

async fn end_when_idle(own: Arc<Slot>, after: Duration) {
    let is_unused =
        |browser: &mut Arc<CdpBrowser>| Arc::strong_count(browser) == 1 && browser.is_idle();
    loop {
        tokio::time::sleep(after).await;
        let mut own = own.lock().await;
        own.take_if(is_unused);
        if own.is_none() {
            return;
        }
    }
}

/// The browser that we launch.
pub fn program(settings: &Settings) -> Option<PathBuf> {
    settings.browser.clone().or_else(find_browser)
}

pub fn not_connected() -> Error {
    Error::new(
        ErrorKind::NoBrowser,
        "no browser is connected",
        "Run `tabreel setup` and load the extension, or give a URL. If it is set up, start the browser or run `tabreel doctor`.",
    )
}

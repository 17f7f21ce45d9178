//! What every kind of browser offers.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::mpsc::UnboundedSender;

use crate::inspector::Log;
use crate::messages::{Report, Request};
use crate::{Download, Driver, Error, FrameId, Guard, Navigator, Redactor, TabId};

#[async_trait]
pub trait Browser: Send + Sync {
    /// The first part of each of its tabs' ids.
    fn id(&self) -> &str;

    fn name(&self) -> &str;

    /// The version of the extension that links it to us, if one does.
    fn extension_version(&self) -> Option<&str> {
        None
    }

    fn is_connected(&self) -> bool;

    async fn tabs(&self) -> Result<Vec<TabInfo>, Error>;

    /// Waits until nobody else is working on the tab.
    async fn take(&self, tab: &TabId, guard: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error>;

    /// A tab that is being recorded, only to look at it. Where a tab cannot be shared, this waits.
    async fn share(&self, tab: &TabId, guard: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error> {
        self.take(tab, guard).await
    }

    /// A blank tab in the background, closed when it is dropped.
    async fn open(&self, guard: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error>;
}

/// The sole use of a tab. Dropping it puts the page back as it was found.
#[async_trait]
pub trait Tab: Send + Sync {
    fn id(&self) -> TabId;

    fn guard(&self) -> &dyn Guard;

    fn main_frame(&self) -> FrameId;

    /// Sends a request to the frame's page script, and returns the JSON of its answer.
    async fn call(&self, frame: &FrameId, request: &Request) -> Result<String, Error>;

    /// Lets the frame's page script see closed shadow roots. Returns whether it needed help with any.
    async fn expose_shadow_roots(&self, frame: &FrameId) -> Result<bool, Error>;

    /// `expose_shadow_roots` and then `call`, for a request that may be made twice. Returns what both do.
    async fn call_exposed(
        &self,
        frame: &FrameId,
        request: &Request,
    ) -> Result<(String, bool), Error> {
        let has_any = self.expose_shadow_roots(frame).await?;
        Ok((self.call(frame, request).await?, has_any))
    }

    /// Puts the probe into the frame's own world, unless it is there.
    async fn probe(&self, frame: &FrameId) -> Result<(), Error>;

    /// The frame that an element of `parent` shows.
    async fn child_frame(&self, parent: &FrameId, element: u32) -> Result<Option<FrameId>, Error>;

    /// Attaches its driver, which the user may see. Fails with [`Error::NoDebugger`] if it can have none.
    async fn driver(&self) -> Result<Arc<dyn Driver>, Error>;

    /// Its driver, if that is attached already.
    fn attached(&self) -> Option<Arc<dyn Driver>>;

    /// Its driver, or what stands in for that in a browser that has no debugger.
    async fn navigator(&self) -> Result<Arc<dyn Navigator>, Error> {
        Ok(self.driver().await?)
    }

    fn attached_navigator(&self) -> Option<Arc<dyn Navigator>> {
        Some(self.attached()?)
    }

    /// Leaves a tab that we opened open when it is dropped.
    async fn keep(&self) -> Result<(), Error>;

    async fn close(&self) -> Result<(), Error>;

    async fn is_open(&self) -> bool;

    /// The open tabs that this one's page has opened.
    async fn popups(&self) -> Result<Vec<TabId>, Error>;

    /// Its popups, which get its secrets too, since its page may pass them on.
    async fn opened(&self) -> Result<Vec<TabId>, Error> {
        let popups = self.popups().await?;
        for popup in &popups {
            for secret in self.guard().secrets(&self.id()) {
                self.guard().add_secret(popup, None, &secret)?;
            }
        }
        Ok(popups)
    }

    /// From now on no text from this tab has `value` in it, whichever process asks.
    fn add_secret(&self, value: &str) -> Result<(), Error> {
        Ok(self.guard().add_secret(&self.id(), None, value)?)
    }

    fn redactor(&self) -> Redactor {
        self.guard().redactor(&self.id())
    }

    /// Waits for a download to end, and says where it is. None if it failed, or if the browser is not ours.
    async fn downloaded(&self, _download: &Download) -> Result<Option<PathBuf>, Error> {
        Ok(None)
    }

    /// Runs the recorder in each frame, now and after each navigation, until the tab is dropped.
    async fn record(&self, reports: UnboundedSender<Report>) -> Result<(), Error>;

    /// Its log, not yet screened, where another process keeps one that is older than its driver.
    async fn kept_log(&self) -> Result<Option<Log>, Error> {
        Ok(None)
    }

    /// Tells the user what is being done in their browser.
    fn announce(&self, _doing: &str) {}

    /// The driver's name for a frame, where it is known.
    fn driver_frame(&self, frame: &FrameId) -> Option<FrameId> {
        Some(frame.clone())
    }
}

#[derive(Clone, Debug)]
pub struct TabInfo {
    pub id: TabId,
    /// The browser's own number for it.
    pub number: u32,
    pub url: String,
    pub title: String,
    /// The active tab of the frontmost window.
    pub active: bool,
    pub loading: bool,
    pub discarded: bool,
}

//! Blank tabs for the next read. Each read starts with no cookies or storage, and opening such a tab costs more than
//! loading most pages in it. So a process that reads often opens one ahead, and wipes the last for its own site's next page.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;
use url::{Origin, Url};

use super::tab::Blank;
use super::wiping::wipe;
use crate::{Error, lock};

/// A page that holds on for longer is closed instead.
const WIPED_WITHIN: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Spare {
    /// Most processes read once, and would never use one.
    has_read: AtomicBool,
    fresh: Mutex<Option<JoinHandle<Result<Blank, Error>>>>,
    wiped: Mutex<Option<(Origin, AbortOnDropHandle<Option<Blank>>)>>,
}

impl Spare {
    pub async fn take(&self, url: &Url) -> Option<Blank> {
        let wiped = lock(&self.wiped).take_if(|(origin, _)| *origin == url.origin());
        if let Some((_, wiping)) = wiped
            && let Ok(Some(blank)) = wiping.await
            && blank.is_sound()
        {
            return Some(blank);
        }
        let fresh = lock(&self.fresh).take()?;
        fresh.await.ok()?.ok().filter(Blank::is_sound)
    }

    /// What to do with the tab once `url` has been read in it. Opening another any sooner would hold up that read.
    pub fn afterwards<F>(self: &Arc<Self>, url: &Url, open: F) -> impl FnOnce(Blank) + use<F>
    where
        F: Future<Output = Result<Blank, Error>> + Send + 'static,
    {
        let (spare, url) = (Arc::downgrade(self), url.clone());
        move |used| {
            let runtime = tokio::runtime::Handle::try_current().ok();
            let Some((spare, runtime)) = spare.upgrade().zip(runtime) else { return };
            if spare.has_read.swap(true, Ordering::Relaxed) {
                lock(&spare.fresh).get_or_insert_with(|| runtime.spawn(open));
            }
            let origin = url.origin();
            let wiping = async move { timeout(WIPED_WITHIN, wipe(used, &url)).await.ok()? };
            *lock(&spare.wiped) = Some((origin, AbortOnDropHandle::new(runtime.spawn(wiping))));
        }
    }
}

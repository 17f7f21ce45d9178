//! The last look of a run: where it has ended, what the page says, and whether that is a refusal.

use std::time::Duration;

use tabreel_browser::act::{FrameSnapshot, look};
use tabreel_browser::inspect::{last_address, out_of_address};
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, NoticeKind};
use tokio::time::timeout;

use super::Run;
use crate::Error;
use crate::refusal::Next;

/// A page that has hung must not hold up its run's result.
const LOOK_WITHIN: Duration = Duration::from_secs(10);
const MOST_MESSAGES: usize = 10;

impl Run<'_> {
    /// Returns how the run has ended after all, its last address, and that page's messages.
    pub(super) async fn conclude(
        &mut self,
        ended: Result<(), Error>,
    ) -> (Result<(), Error>, Option<String>, Vec<String>) {
        let snapshots = self.last_look().await;
        let may_be_refused = match ended.as_ref().map_err(Error::kind) {
            Ok(()) => self.job.to.is_none(),
            Err(ErrorKind::Disabled) => true,
            Err(
                ErrorKind::ElementNotFound
                | ErrorKind::ConditionFailed
                | ErrorKind::Covered
                | ErrorKind::Hidden,
            ) => self.has_pressed(),
            Err(_) => false,
        };
        let ended = match may_be_refused {
            true => {
                let ended = ended.map_err(|error| self.with_answer(error, snapshots.as_deref()));
                self.judge(snapshots.as_deref(), Next::Nothing, None).await.and(ended)
            }
            false => ended,
        };
        let (earlier_url, earlier) = self.watch.last_seen.take().unzip();
        let url =
            snapshots.iter().flatten().next().map(|top| top.url.clone()).or(earlier_url.clone());
        let notices = snapshots.iter().flatten().flat_map(|frame| Dom::new(&frame.page).notices());
        // Red words somewhere in the content are no message.
        let notices = notices.filter(|it| it.is_announced || it.kind != NoticeKind::Status);
        let dialog = self.tab().attached().and_then(|driver| driver.dialog()).map(|it| it.message);
        let faded = earlier.filter(|_| earlier_url == url).into_iter().flatten();
        let mut said: Vec<_> =
            dialog.into_iter().chain(notices.map(|notice| notice.text)).collect();
        if said.is_empty() {
            said.extend(faded);
        }
        let mut messages = Vec::new();
        for text in said {
            if messages.len() < MOST_MESSAGES && !messages.contains(&text) {
                messages.push(text);
            }
        }
        let is_unshown = url.as_ref().is_some_and(|url| url.starts_with("chrome-error:"));
        let url = if is_unshown { last_address(self.tab()) } else { url };
        (ended, url.as_deref().map(out_of_address), messages)
    }

    /// A pop-up may have closed itself, which leaves the run's first tab.
    async fn last_look(&self) -> Option<Vec<FrameSnapshot>> {
        let first = self.tabs.all().next()?;
        let tab = if self.tab().is_open().await { self.tab() } else { first };
        timeout(LOOK_WITHIN, look(tab, &[], self.has_acted_in_frame())).await.ok()?.ok()
    }
}

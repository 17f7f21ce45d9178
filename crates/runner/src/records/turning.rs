//! Turning a list's pages in a tab, by their addresses or by the pager's own controls.

use std::time::Duration;

use async_trait::async_trait;
use tabreel_browser::act::{Controller, FrameSnapshot, Input};
use tabreel_browser::wait::PROMPTLY;
use tabreel_browser::{Capture, Plan, Tab, capture, visit};
use tabreel_error::ErrorKind;
use tabreel_extract::records::{Control, Turn};
use tabreel_locate::Dom;
use tokio::time::Instant;

use super::Pages;
use crate::Error;
use crate::attempt::{Attempt, Finder, Found, Miss};

/// A feed that has not ended by then is left, unless a time was given.
const LONGEST_PAGE: Duration = Duration::from_secs(120);

pub struct TabPages<'a> {
    pub tab: &'a dyn Tab,
    pub deadline: Instant,
    /// The list may be what earlier inputs have made it, which its address does not say.
    pub prefers_controls: bool,
    /// The tab is somebody else's, and is sent to no other address.
    pub is_borrowed: bool,
    /// The page that is showing was opened by its address, and so has settled.
    pub is_fresh: bool,
}

/// How one page of a list is read. `loads` limits a feed, and without `is_timed` it has a time of its own.
pub fn plan(deadline: Instant, loads: Option<usize>, is_timed: bool) -> Plan<'static> {
    let deadline = if is_timed { deadline } else { deadline.min(Instant::now() + LONGEST_PAGE) };
    let most_loads = loads.map_or(usize::MAX, |pages| pages.saturating_sub(1));
    Plan { deadline, patient: true, has_handles: true, most_loads, ..Plan::within(Duration::ZERO) }
}

impl<'a> TabPages<'a> {
    pub fn new(tab: &'a dyn Tab, deadline: Instant) -> Self {
        Self { tab, deadline, prefers_controls: false, is_borrowed: false, is_fresh: false }
    }

    async fn press(&mut self, control: &Control) -> Result<Capture, Error> {
        self.is_fresh = false;
        Attempt::new(self.tab, control, PROMPTLY * 2).give(Input::click()).await?;
        Ok(capture(self.tab, &plan(self.deadline, None, false)).await?)
    }
}

#[async_trait]
impl Pages for TabPages<'_> {
    async fn turn(&mut self, Turn { url, control, .. }: &Turn) -> Result<Capture, Error> {
        let url = url.as_ref().filter(|_| !self.is_borrowed);
        let prefers_control = self.prefers_controls || url.is_none();
        if let Some(control) = control.as_ref().filter(|it| prefers_control || it.is_framed) {
            match self.press(control).await {
                Err(error)
                    if url.is_some()
                        && matches!(
                            error.kind(),
                            ErrorKind::Covered | ErrorKind::Hidden | ErrorKind::NotAllowed
                        ) => {}
                pressed => return pressed,
            }
        }
        let url = url.ok_or_else(|| {
            Error::new(
                ErrorKind::Unfit,
                "its control cannot be worked",
                "Show more rows on a page.",
            )
        })?;
        let plan = plan(self.deadline, None, false);
        // A route in the fragment is the same document, which may draw its rows late.
        self.is_fresh = url.fragment().is_none();
        if self.prefers_controls {
            Controller::new(self.tab).await?.navigate(url).await?;
            return Ok(capture(self.tab, &plan).await?);
        }
        Ok(visit(self.tab, url, &plan).await?)
    }

    async fn look_again(&mut self) -> Result<Option<Capture>, Error> {
        if self.is_fresh {
            return Ok(None);
        }
        Ok(Some(capture(self.tab, &plan(self.deadline, None, false)).await?))
    }
}

impl Finder for Control {
    fn frames(&self) -> bool {
        self.is_framed
    }

    fn find(&self, snapshots: &[FrameSnapshot], _: Duration) -> Result<Found, Miss> {
        // Each frame numbers its own elements.
        let frames = snapshots.iter().enumerate().filter(|(at, _)| (*at > 0) == self.is_framed);
        let mut found = frames.filter_map(|(at, snapshot)| {
            let node = Dom::new(&snapshot.page).by_handle(self.handle)?;
            (snapshot.page.tag(node) == self.tag).then(|| Found::new(at, node))
        });
        found.next().filter(|_| found.next().is_none()).ok_or_else(|| {
            let error = Error::new(
                ErrorKind::Unstable,
                "the pager changed before it was pressed",
                "Try again.",
            );
            Miss { is_final: true, ..error.into() }
        })
    }
}

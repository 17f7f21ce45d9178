//! One document's elements at one moment.

use std::time::Duration;

use tabreel_page::Page;
use tokio::time::timeout;
use url::Url;

use crate::messages::{Address, Calendar, Destination, Held, Point, Query, RawSnapshot, Request};
use crate::page_script::PageScript;
use crate::tree::Tree;
use crate::wait::{PROMPTLY, Poll};
use crate::{Error, FrameId, Redactor, Tab};

const MOST_VIEWS: usize = 30;
/// A frame that hangs must not hold up the page around it.
const FRAME_WITHIN: Duration = Duration::from_secs(3);

#[derive(Clone, Debug)]
pub struct FrameSnapshot {
    /// Every element, hidden ones too, each with its handle as `:id`.
    pub page: Page,
    pub url: String,
    /// The address whose policy holds here.
    pub owner: Option<Url>,
    pub title: String,
    /// The HTTP status, or 0.
    pub status: u16,
    /// Differs for each load of a document, and is the same in every process.
    pub document: String,
    /// Its place in the tab's history, which stays when a page only rewrites its address.
    pub entry: String,
    /// Handles can be compared only between snapshots of one world.
    pub world: String,
    /// The handles that each query matched, or None for a query that is not valid.
    pub matches: Vec<Option<Vec<u32>>>,
    /// The snapshot that holds this one, and the frame element in it.
    pub parent: Option<(usize, u32)>,
    /// How many frames it shows, whether or not they could be looked at.
    pub inner_frames: usize,
    pub(super) frame: FrameId,
    /// The frames and frame elements above it, nearest first.
    pub(super) above: Vec<(FrameId, u32)>,
    pub(super) changes: u64,
    /// It has scripts, and no probe to tell what they do.
    pub(super) is_unheard: bool,
}

/// The tab's own document comes first, and then, if `frames`, each frame that can be read.
pub async fn look(
    tab: &dyn Tab,
    queries: &[Query],
    frames: bool,
) -> Result<Vec<FrameSnapshot>, Error> {
    let mut poll = Poll::within(PROMPTLY);
    let (top, elements) = loop {
        match look_at(tab, tab.main_frame(), queries).await {
            Err(Error::Navigated) if poll.again().await => {}
            seen => break seen?,
        }
    };
    let mut snapshots = vec![top];
    let mut waiting: Vec<_> =
        elements.into_iter().filter(|_| frames).rev().map(|element| (0, element)).collect();
    while let Some((parent, element)) = waiting.pop().filter(|_| snapshots.len() < MOST_VIEWS) {
        let Some(FrameSnapshot { frame: outer, above, .. }) = snapshots.get(parent) else {
            continue;
        };
        let above: Vec<_> =
            [(outer.clone(), element)].into_iter().chain(above.iter().cloned()).collect();
        let once = || async {
            look_at(tab, tab.child_frame(outer, element).await?.ok_or(Error::Navigated)?, queries)
                .await
        };
        let twice = async {
            match once().await {
                Err(Error::Navigated) => once().await,
                seen => seen,
            }
        };
        match timeout(FRAME_WITHIN, twice).await {
            Ok(Ok((snapshot, inner))) if !snapshot.url.starts_with("chrome-") => {
                waiting.extend(inner.into_iter().rev().map(|element| (snapshots.len(), element)));
                snapshots.push(FrameSnapshot {
                    parent: Some((parent, element)),
                    above,
                    ..snapshot
                });
            }
            Ok(Err(error)) if error.ends_tab() => return Err(error),
            _ => {}
        }
    }
    Ok(snapshots)
}

/// The tab's own document, without its frames.
pub async fn look_at_top(tab: &dyn Tab) -> Result<FrameSnapshot, Error> {
    look(tab, &[], false).await?.pop().ok_or(Error::Navigated)
}

/// Has a hidden tab draw itself, and the next look know what listens for the pointer. It attaches the driver.
pub async fn prepare_listing(tab: &dyn Tab) -> Result<(), Error> {
    let (driver, script) = (tab.driver().await?, PageScript { tab, frame: tab.main_frame() });
    if script.load_state().await?.hidden {
        driver.wake().await?;
        // What it draws first may only tell it its own size.
        script.tell(Request::Frame).await?;
        script.tell(Request::Frame).await?;
    }
    driver.find_listeners().await
}

async fn look_at(
    tab: &dyn Tab,
    frame: FrameId,
    queries: &[Query],
) -> Result<(FrameSnapshot, Vec<u32>), Error> {
    let script = PageScript { tab, frame };
    let (seen, _): (RawSnapshot, _) =
        script.ask_exposed(Request::Dom { queries: queries.into() }).await?;
    script.check(&Address { url: seen.url.clone(), origin: seen.origin.clone() })?;
    let frames = seen.frames.clone();
    Ok((seen.into_snapshot_of(script.frame, &tab.redactor()), frames))
}

/// Questions that leave the page as it is, and so need no grant.
impl FrameSnapshot {
    /// The handle of what lies over an element.
    pub async fn cover_of(&self, tab: &dyn Tab, element: u32) -> Result<Option<u32>, Error> {
        PageScript { tab, frame: self.frame.clone() }.ask(Request::Cover { element }).await
    }

    /// An element's x, y, width and height, from the start of the tab's document.
    pub async fn area_of(&self, tab: &dyn Tab, element: u32) -> Result<[f64; 4], Error> {
        let mut area: Option<[f64; 4]> = None;
        for (frame, element) in [(self.frame.clone(), element)].iter().chain(&self.above) {
            let request = Request::Box { element: *element };
            let outer: Option<[f64; 4]> =
                PageScript { tab, frame: frame.clone() }.ask(request).await?;
            let outer @ [left, top, ..] = outer.ok_or(Error::Navigated)?;
            area = Some(
                area.map_or(outer, |[x, y, width, height]| [left + x, top + y, width, height]),
            );
        }
        area.ok_or(Error::Navigated)
    }

    /// None if it has gone.
    pub async fn held_by(&self, tab: &dyn Tab, element: u32) -> Result<Option<Held>, Error> {
        // Only the probe can ask an editor for its model.
        if self.is_unheard {
            tab.probe(&self.frame).await?;
        }
        let request = Request::Held { element: Some(element) };
        PageScript { tab, frame: self.frame.clone() }.ask(request).await
    }

    /// None if no date picker is open and at rest, or if `text` is no date.
    pub async fn calendar_by(
        &self,
        tab: &dyn Tab,
        element: u32,
        (text, reading): (&str, usize),
    ) -> Result<Option<Calendar>, Error> {
        let request = Request::Calendar { element, text: text.to_owned(), reading };
        PageScript { tab, frame: self.frame.clone() }.ask(request).await
    }

    /// An element as the end of a drag.
    pub fn destination(&self, element: u32, at: Option<Point>) -> Destination {
        let (frame, above, owner) = (self.frame.clone(), self.above.clone(), self.owner.clone());
        Destination { element, at, frame, above, owner }
    }

    /// The document has changed since `earlier`, which was a look at the same frame.
    pub fn differs_from(&self, earlier: &Self) -> bool {
        (&self.world, self.changes) != (&earlier.world, earlier.changes)
    }

    /// The framework whose objects are on the page's elements.
    pub async fn framework(&self, tab: &dyn Tab) -> Result<Option<String>, Error> {
        tab.probe(&self.frame).await?;
        PageScript { tab, frame: self.frame.clone() }.ask(Request::Framework).await
    }
}

impl RawSnapshot {
    /// For a snapshot that the recorder of `tab` has sent.
    pub fn into_snapshot(self, tab: &dyn Tab) -> FrameSnapshot {
        self.into_snapshot_of(FrameId(String::new()), &tab.redactor())
    }

    fn into_snapshot_of(self, frame: FrameId, redactor: &Redactor) -> FrameSnapshot {
        let Self {
            mut items,
            frames,
            url,
            origin,
            title,
            status,
            document,
            world,
            entry,
            matches,
            changes,
            unheard,
        } = self;
        redactor.items(&mut items);
        let (url, title) = (redactor.address(&url), redactor.text(&title));
        let page =
            Tree { items, has_handles: true, ..Tree::default() }.into_page(Url::parse(&url).ok());
        let owner = Address { url: url.clone(), origin }.owner();
        FrameSnapshot {
            page,
            url,
            owner,
            title,
            status,
            document,
            world,
            entry,
            matches,
            parent: None,
            inner_frames: frames.len(),
            frame,
            above: Vec::new(),
            changes,
            is_unheard: unheard,
        }
    }
}

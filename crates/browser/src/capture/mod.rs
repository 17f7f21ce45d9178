//! Reading a tab whole: settle, gather, snapshot, and the same again in each frame.

mod aftermath;
mod frames;
mod gaps;
mod gather;
mod parts;
mod patience;
mod pressing;
mod reader;
mod requests;
mod rows;
mod virtualised;
mod warning;

use std::time::Duration;

use tabreel_page::{MAX_PAGE_BYTES, Page};
use tokio::time::{Instant, timeout};
use url::Url;

use crate::driver::File;
use crate::page_script::PageScript;
use crate::wait::{FIRST_CONTACT, Poll};
use crate::{Error, Hop, Redactor, Tab};
use aftermath::Aftermath;
pub(crate) use aftermath::Moment;
pub use parts::{Selection, download, selection};
pub(crate) use reader::Reader;
pub use warning::Warning;

const MOST_NAVIGATIONS: usize = 8;

pub struct Plan<'a> {
    /// Settle and gather. Without it, one snapshot is taken once the page has loaded.
    pub thorough: bool,
    /// The read is over by then, with what it has.
    pub deadline: Instant,
    /// Follow a feed that keeps growing until the deadline, rather than for 10 s.
    pub patient: bool,
    /// A pause after the page has loaded.
    pub pause: Duration,
    /// Attributes that identify a row of a virtualised list, beyond the usual ones.
    pub row_keys: &'a [&'a str],
    /// How often a feed may be made to load more.
    pub most_loads: usize,
    /// Each element of the page gets its handle, as `:id`.
    pub has_handles: bool,
    pub on_phase: &'a (dyn Fn(Phase) + Send + Sync),
}

impl Plan<'static> {
    /// A thorough one, of which nobody is told.
    pub fn within(longest: Duration) -> Self {
        let (deadline, pause) = (Instant::now() + longest, Duration::ZERO);
        Self {
            thorough: true,
            deadline,
            patient: false,
            pause,
            row_keys: &[],
            most_loads: usize::MAX,
            has_handles: false,
            on_phase: &|_| {},
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Loading,
    Settling,
    Gathering,
}

#[derive(Debug)]
pub struct Capture {
    pub url: Option<Url>,
    pub status: Option<u16>,
    pub content: Content,
    pub warnings: Vec<Warning>,
    /// How long the address took to answer, if we opened it.
    pub navigation: Option<Duration>,
}

#[derive(Debug)]
pub enum Content {
    Page(Page),
    /// What the address holds is no web page.
    File {
        bytes: Vec<u8>,
        content_type: String,
        /// For its text, which is known only once the bytes are read.
        redactor: Redactor,
    },
}

impl Capture {
    /// Bytes as they came, of which no browser has made a page.
    pub fn of_file(
        url: Option<Url>,
        status: Option<u16>,
        bytes: Vec<u8>,
        content_type: String,
    ) -> Self {
        let content = Content::File { bytes, content_type, redactor: Redactor::default() };
        Self { url, status, content, warnings: Vec::new(), navigation: None }
    }

    fn of_file_in(tab: &dyn Tab, url: Option<Url>, status: Option<u16>, file: File) -> Self {
        let (File { bytes, content_type }, redactor) = (file, tab.redactor());
        let url = url.map(|url| redactor.url(url));
        let content = Content::File { bytes, content_type, redactor };
        Self { url, status, content, warnings: Vec::new(), navigation: None }
    }
}

/// Opens `url` in a tab of our own, and reads it.
pub async fn visit(tab: &dyn Tab, url: &Url, plan: &Plan<'_>) -> Result<Capture, Error> {
    (plan.on_phase)(Phase::Loading);
    let started = Instant::now();
    let navigator = send_to(tab, url).await?;
    let navigation = Some(started.elapsed());
    let capture = read(tab, plan).await?;
    // Without a driver nothing held the page's own later navigations.
    if let Some(last) = capture.url.as_ref().filter(|_| navigator.is_lost()) {
        tab.guard().may_open(Hop { url: last, from: Some(url), top: true, asked: true }).await?;
    }
    Ok(Capture { navigation, ..capture })
}

/// Reads what a tab shows now.
pub async fn capture(tab: &dyn Tab, plan: &Plan<'_>) -> Result<Capture, Error> {
    (plan.on_phase)(Phase::Settling);
    // A dialog that is already open blocks every call, and says nothing.
    let script = PageScript { tab, frame: tab.main_frame() };
    match timeout(FIRST_CONTACT, script.greet()).await.map_err(|_| Error::Unresponsive)? {
        Ok(()) | Err(Error::Navigated) => read(tab, plan).await,
        Err(error) => Err(error),
    }
}

/// Waits for a tab that we have sent to `url` to settle, without reading it.
pub async fn arrive(tab: &dyn Tab, url: &Url, plan: &Plan<'_>) -> Result<(), Error> {
    (plan.on_phase)(Phase::Loading);
    let navigator = send_to(tab, url).await?;
    if let Some(diversion) = navigator.take_diversion() {
        let reason = "it holds no web page to show".to_owned();
        return Err(diversion.failure.unwrap_or(Error::Network { url: url.to_string(), reason }));
    }
    (plan.on_phase)(Phase::Settling);
    for _ in 0..MOST_NAVIGATIONS {
        match Reader::new(tab, plan).settle().await {
            Err(Error::Navigated) => {}
            settled => return settled,
        }
    }
    Err(Error::Navigated)
}

async fn send_to(tab: &dyn Tab, url: &Url) -> Result<std::sync::Arc<dyn crate::Navigator>, Error> {
    let navigator = tab.navigator().await?;
    if let Some(driver) = tab.attached() {
        driver.wake().await?;
    }
    navigator.navigate(url).await.map(|_| navigator)
}

async fn read(tab: &dyn Tab, plan: &Plan<'_>) -> Result<Capture, Error> {
    let mut poll = Poll::until(plan.deadline);
    for _ in 0..MOST_NAVIGATIONS {
        if let Some(capture) = diverted(tab)? {
            return Ok(capture);
        }
        let mut capture = match read_document(tab, plan).await {
            Err(Error::Navigated) => {
                poll.again().await;
                continue;
            }
            read => read?,
        };
        if let Some(driver) = tab.attached() {
            capture
                .warnings
                .extend(driver.take_dismissed().into_iter().next().map(Warning::Dialog));
        }
        // The page may have sent itself on to a file, or to a place that is refused.
        return Ok(diverted(tab)?.unwrap_or(capture));
    }
    Err(Error::Navigated)
}

fn diverted(tab: &dyn Tab) -> Result<Option<Capture>, Error> {
    let Some(arrival) = tab.attached_navigator().and_then(|navigator| navigator.take_diversion())
    else {
        return Ok(None);
    };
    arrival.failure.map_or(Ok(()), Err)?;
    Ok(arrival.file.map(|file| Capture::of_file_in(tab, arrival.url, arrival.status, file)))
}

async fn read_document(tab: &dyn Tab, plan: &Plan<'_>) -> Result<Capture, Error> {
    (plan.on_phase)(Phase::Settling);
    let mut reader = Reader::new(tab, plan);
    reader.will_copy = plan.pause.is_zero();
    reader.settle().await?;
    let url = Url::parse(&reader.load_state.address.url).ok();
    if url.as_ref().is_some_and(|url| url.scheme() == "chrome-error") {
        let reason = "the tab shows the browser's error page".to_owned();
        return Err(Error::Network { url: "the page".to_owned(), reason });
    }
    if reader.load_state.content_type == "application/pdf" {
        let content_type = reader.load_state.content_type.clone();
        let file =
            File { bytes: reader.script.download(None, MAX_PAGE_BYTES).await?, content_type };
        return Ok(Capture::of_file_in(tab, url, None, file));
    }
    let (tree, status) = reader.copy().await?;
    let url = url.map(|url| tab.redactor().url(url));
    let content = Content::Page(tree.into_page(url.clone()));
    Ok(Capture { url, status, content, warnings: reader.warnings, navigation: None })
}

//! What a browser can do to a tab from outside its page, whatever the protocol.

use std::collections::HashSet;
use std::time::Duration;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::inspector::Inspector;
use crate::keys::{Chord, Modifiers};
use crate::messages::{Point, Upload};
use crate::{Error, FrameId, Redactor};

/// Sends a tab to addresses, and holds its navigations for the guard. A browser that has no debugger can still do that.
#[async_trait]
pub trait Navigator: Send + Sync {
    /// The browser has taken it away from a tab that lives on.
    fn is_lost(&self) -> bool;

    /// From now on the guard is asked about each document, and a dialog waits for our answer.
    fn take_control(&self);

    /// Returns once the new document has begun to load, or a download has begun in its place.
    async fn navigate(&self, url: &Url) -> Result<Navigation, Error>;

    /// The tab's own document is being replaced.
    fn is_navigating(&self) -> bool;

    /// The latest navigation, if it ended in a file or a refusal rather than a page.
    fn take_diversion(&self) -> Option<Arrival>;

    /// The tab's own document is at `url`, from which the guard will take a navigation to come.
    fn note_address(&self, url: Url);
}

/// A tab may have none. It is then still read, and given input by script.
#[async_trait]
pub trait Driver: Navigator {
    /// Makes a hidden tab draw, scroll and run its timers, without bringing it to the front.
    async fn wake(&self) -> Result<(), Error>;

    /// For a window that a person is about to use. A new one sends their keys to its address bar.
    async fn focus(&self) -> Result<(), Error>;

    /// The address that is `steps` away in the tab's history.
    async fn address_in_history(&self, steps: i64) -> Result<Option<Url>, Error>;

    /// Begins to go that many steps through the history. No steps is a reload, which fails rather than send a form again.
    async fn traverse(&self, steps: i64) -> Result<(), Error>;

    fn stop_loading(&self);

    /// The address and age of each request that might bring the frame content.
    fn requests(&self, frame: &FrameId) -> Vec<(String, Duration)>;

    /// Sends events that the page takes for a person's: together and in order, so that none waits for a frame.
    async fn send(&self, events: &[InputEvent]) -> Result<(), Error>;

    fn note_touched(&self, frame: &FrameId);

    /// The frames that have been given input since the last call.
    fn take_touched(&self) -> HashSet<FrameId>;

    /// How many windows the page has opened, and the files that it has begun to download, since the last call.
    fn take_side_effects(&self) -> (usize, Vec<Download>);

    /// Counts what the page has set going beyond itself: requests, messages, windows, downloads and choosers.
    fn outgoing(&self) -> u64;

    /// Has each element that listens for the pointer say so in the next snapshot of its frame.
    async fn find_listeners(&self) -> Result<(), Error>;

    /// While on, a drag that the page begins follows the pointer of [`Self::send`], and not the user's.
    fn intercept_drags(&self, on: bool);

    /// While on, a file chooser is not shown, and waits for [`Self::choose_files`].
    fn intercept_choosers(&self, on: bool);

    /// None until a chooser has opened, and then whether its field took the files.
    async fn choose_files(&self, files: &[Upload]) -> Result<Option<bool>, Error>;

    fn dialog(&self) -> Option<Dialog>;

    /// Without `text`, a prompt gets the answer that it suggested. The guard is asked first.
    async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<(), Error>;

    /// The messages of the dialogs that were dismissed during a read.
    fn take_dismissed(&self) -> Vec<String>;

    /// The value of some JavaScript in the page's own world, once it has resolved.
    async fn evaluate(&self, expression: &str) -> Result<Value, Error>;

    /// What the site of the tab's own document keeps in the browser.
    async fn stored_names(&self) -> Result<StoredNames, Error>;

    /// A file that the tab's own document has loaded, such as a picture. Nothing is requested.
    async fn loaded_file(&self, url: &Url) -> Result<Vec<u8>, Error>;

    fn inspector(&self) -> &dyn Inspector;

    /// A PNG of the window, or of `area`: x, y, width and height, from the start of the document.
    async fn screenshot(&self, area: Option<[f64; 4]>) -> Result<Vec<u8>, Error>;
}

/// With none of their values.
pub struct StoredNames {
    pub cookies: Vec<String>,
    /// Of its local and session storage.
    pub keys: Vec<String>,
}

pub enum Navigation {
    Document,
    /// The tab still shows what it did.
    Download,
}

#[derive(Clone)]
#[rustfmt::skip]
pub enum InputEvent {
    /// `held`: the button is down.
    Move { at: Point, held: bool },
    /// `clicks` is 2 for the second of a double click.
    Down { at: Point, clicks: u8, button: Button },
    Up { at: Point, clicks: u8, button: Button },
    Wheel { at: Point, across: f64, down: f64 },
    Key(Chord),
    /// As if pasted.
    Text(String),
}

/// The left one, unless it says otherwise.
#[derive(Clone, Copy, Default)]
pub struct Button {
    pub right: bool,
    pub modifiers: Modifiers,
}

/// What is known of the tab's latest document.
#[derive(Default)]
pub struct Arrival {
    pub url: Option<Url>,
    pub status: Option<u16>,
    /// It was no web page, so it was taken as it came rather than shown.
    pub file: Option<File>,
    pub failure: Option<Error>,
}

impl Arrival {
    pub(crate) fn take_diversion(&mut self) -> Option<Self> {
        let (file, failure) = (self.file.take(), self.failure.take());
        (file.is_some() || failure.is_some()).then(|| Self {
            url: self.url.clone(),
            status: self.status,
            file,
            failure,
        })
    }

    /// How a navigation to `asked` has ended. `error` is the browser's word for why it shows no new page.
    pub(crate) fn outcome(
        &mut self,
        asked: &Url,
        error: Option<String>,
        redactor: &Redactor,
    ) -> Result<Navigation, Error> {
        match (self.failure.take(), error) {
            (Some(failure), _) => Err(failure),
            (None, Some(_)) if self.file.is_some() => Ok(Navigation::Document),
            // The browser puts a page of its own in place of an error that has no body.
            (None, Some(_)) if self.status >= Some(400) => {
                self.file = Some(File { bytes: Vec::new(), content_type: "text/html".to_owned() });
                Ok(Navigation::Document)
            }
            (None, Some(code)) => Err(Error::network(
                &redactor.address(self.url.as_ref().unwrap_or(asked).as_str()),
                &code,
            )),
            (None, None) => Ok(Navigation::Document),
        }
    }
}

/// By the values of a response's `content-type` and `content-disposition`.
pub fn is_page(kind: &str, disposition: &str) -> bool {
    !disposition.to_ascii_lowercase().starts_with("attachment")
        && (kind.is_empty() || kind.to_ascii_lowercase().contains("html"))
}

/// A document that is not a web page: a PDF, say.
#[derive(Debug)]
pub struct File {
    pub bytes: Vec<u8>,
    pub content_type: String,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub r#type: String,
    pub message: String,
    /// Of the frame that opened it.
    pub url: String,
    /// What a prompt's field holds at first.
    #[serde(default, rename = "defaultPrompt")]
    pub suggestion: String,
}

#[derive(Deserialize)]
pub struct Download {
    #[serde(rename = "guid")]
    pub(crate) id: String,
    #[serde(rename = "suggestedFilename")]
    pub name: String,
}

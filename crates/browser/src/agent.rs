//! Typed requests to the page code. `web/page/agent.ts` is the other end.

use base64::prelude::*;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use url::Url;

use crate::tree::Item;
use crate::{Error, FrameId, Tab};

#[derive(Clone)]
pub struct Agent<'a> {
    pub tab: &'a dyn Tab,
    pub frame: FrameId,
}

/// Signs of whether content is still on its way. Times are in milliseconds.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Pulse {
    #[serde(flatten)]
    pub address: Address,
    pub content_type: String,
    pub state: ReadyState,
    /// Since the document was parsed.
    pub age: f64,
    pub hidden: bool,
    pub scripted: bool,
    /// Characters of rendered text.
    pub text: usize,
    /// Differs when that text does.
    pub digest: i32,
    pub changes: u64,
    /// The place for the main content holds none.
    pub empty: bool,
    /// The main area has an empty box, such as a script would fill.
    pub vacancy: bool,
    pub indicator: Indicator,
    pub activity: Option<Activity>,
    /// The probe has answered.
    #[serde(skip)]
    pub probed: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Address {
    pub url: String,
    pub origin: String,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum ReadyState {
    Loading,
    Interactive,
    #[default]
    Complete,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Indicator {
    #[default]
    None,
    /// Looks like one, by its name.
    Spinner,
    /// Says so, in words or with `aria-busy`.
    Stated,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Activity {
    /// The probe was there before the page's first script.
    pub whole: bool,
    /// The shortest delay among pending timers.
    pub timer: Option<f64>,
    /// The same, among timers set in answer to our last move.
    pub answer: Option<f64>,
    pub socket: bool,
    /// A request made in answer to our last move failed.
    pub failed: bool,
    /// The page is passing work on from one task to the next.
    pub posting: bool,
    pub requests: Vec<Request>,
    #[serde(default, deserialize_with = "or_nothing")]
    pub work: Vec<Work>,
}

/// Something that an input has set off, and that has not ended.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Work {
    pub kind: WorkKind,
    /// The input is the last one.
    pub latest: bool,
    /// Since the input.
    pub since: f64,
    pub age: f64,
    /// How often the way here has gone round a loop, as a clock's or a poll's does.
    pub round: u32,
    /// A server has answered on the way here.
    pub answered: bool,
    pub delay: f64,
    pub url: String,
    /// Since the last message that may be the reply.
    pub heard: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum WorkKind {
    /// A posted message, or a callback for the next frame.
    #[default]
    Task,
    Timer,
    Request,
    /// A request that may change something.
    Write,
    /// From a socket or a worker.
    Reply,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Request {
    pub url: String,
    pub age: f64,
}

#[derive(Debug, Deserialize)]
pub struct Snapshot {
    pub items: Vec<Item>,
    pub frames: Vec<FrameBox>,
    pub url: String,
    pub origin: String,
    pub base: String,
    pub status: u16,
    pub changes: u64,
    /// Places where scrolling past might make something appear.
    pub suspects: usize,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct FrameBox {
    pub element: u32,
    pub backdrop: Option<[f32; 4]>,
    /// Its area, as a share of the window's.
    pub share: f32,
}

#[derive(Deserialize)]
pub struct Survey {
    pub tracks: Vec<Track>,
    /// There is a "Load more" button.
    pub more: bool,
}

/// Something that scrolls. The window is number 0.
#[derive(Clone, Debug, Deserialize)]
pub struct Track {
    #[serde(rename = "track")]
    pub number: u32,
    #[serde(flatten)]
    pub position: Position,
    pub sideways: bool,
    /// It is mostly a run of like items.
    pub feed: bool,
    /// It has far more room than text, as a virtualised list has.
    pub hollow: bool,
    /// A virtualised list and its ancestors, once one has shown itself.
    pub list: Option<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Position {
    pub offset: f64,
    pub extent: f64,
    pub view: f64,
}

#[derive(Deserialize)]
pub struct Rows {
    pub items: Vec<Item>,
    pub frames: Vec<FrameBox>,
    pub position: Position,
    /// The offset that brings the last of these rows to the start of the view.
    pub next: f64,
    pub filled: bool,
    /// A row in the view is only a placeholder.
    pub waiting: bool,
    /// The list keeps room after the last row that it has drawn.
    pub short: bool,
    pub changes: u64,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Press {
    Pressed,
    None,
    Unsafe,
    NotAllowed,
    /// The button that last brought more is disabled.
    Resting,
    /// The last press replaced the page's content, and the page has been sent back if it can be.
    Strayed,
}

impl Address {
    /// Whose content this is. A frame with no address of its own is its creator's.
    pub fn owner(&self) -> Option<Url> {
        let url = Url::parse(&self.url).ok()?;
        match url.scheme() {
            "chrome-error" => None,
            _ if url.cannot_be_a_base() => Url::parse(&self.origin).ok(),
            _ => Some(url),
        }
    }
}

impl Position {
    pub fn scrolls(self) -> bool {
        self.extent > self.view + 20.0
    }

    pub fn is_at_end(self) -> bool {
        self.offset + self.view >= self.extent - 2.0
    }
}

impl Agent<'_> {
    pub async fn pulse(&self) -> Result<Pulse, Error> {
        Ok(self.ask_with_pulse::<IgnoredAny>(Value::Null).await?.1)
    }

    /// An answer, and the pulse just after it, in one trip. The pulse gains the requests that only the
    /// debugger sees, such as those for scripts.
    pub async fn ask_with_pulse<T: DeserializeOwned>(
        &self,
        request: Value,
    ) -> Result<(T, Pulse), Error> {
        let watched = self.tab.attached().zip(self.tab.debugger_frame(&self.frame));
        let seen = || {
            watched.as_ref().map(|(debugger, frame)| debugger.requests(frame)).unwrap_or_default()
        };
        // One that ends during the call may not have changed the page yet.
        let mut requests = seen();
        let (answer, mut pulse): (T, Pulse) =
            self.ask(json!({ "op": "pulse", "after": request })).await?;
        pulse.probed = pulse.activity.is_some();
        requests.extend(seen());
        self.check(&pulse.address)?;
        for (url, age) in requests {
            let known = &mut pulse.activity.get_or_insert_default().requests;
            if known.iter().all(|request| request.url != url) {
                known.push(Request { url, age: age.as_secs_f64() * 1000.0 });
            }
        }
        Ok((answer, pulse))
    }

    /// Makes sure that the timers and requests of the document that gave `pulse` can be heard.
    pub async fn listen(&self, pulse: &Pulse) -> Result<(), Error> {
        if pulse.scripted && !pulse.probed { self.tab.probe(&self.frame).await } else { Ok(()) }
    }

    /// Also returns whether there are shadow roots that the agent needs help to see.
    pub async fn snapshot(&self) -> Result<(Snapshot, bool), Error> {
        let (mut snapshot, has_any) =
            self.ask_exposed::<Snapshot>(json!({ "op": "snapshot" })).await?;
        self.check(&Address { url: snapshot.url.clone(), origin: snapshot.origin.clone() })?;
        let redactor = self.tab.redactor();
        redactor.items(&mut snapshot.items);
        snapshot.base = redactor.address(&snapshot.base);
        Ok((snapshot, has_any))
    }

    /// The cheapest request that needs the page's thread.
    pub async fn greet(&self) -> Result<(), Error> {
        self.tell(json!({ "op": "place" })).await
    }

    pub async fn download(&self) -> Result<Vec<u8>, Error> {
        let encoded: String = self.ask(json!({ "op": "download" })).await?;
        BASE64_STANDARD.decode(encoded).map_err(|error| Error::Script(error.to_string()))
    }

    pub async fn set_backdrop(&self, colour: Option<[f32; 4]>) -> Result<(), Error> {
        self.tell(json!({ "op": "backdrop", "colour": colour })).await
    }

    pub async fn survey(&self) -> Result<Survey, Error> {
        self.ask(json!({ "op": "survey" })).await
    }

    pub async fn track(&self, track: u32) -> Result<Track, Error> {
        self.ask(json!({ "op": "state", "track": track })).await
    }

    pub async fn go_to_edge(&self, track: u32, end: bool) -> Result<(), Error> {
        self.tell(json!({ "op": "edge", "track": track, "end": end })).await
    }

    pub async fn note_prepended(&self, track: u32, length: f64) -> Result<(), Error> {
        self.tell(json!({ "op": "prepended", "track": track, "length": length })).await
    }

    pub async fn rows(&self, track: u32, offset: Option<f64>) -> Result<Option<Rows>, Error> {
        let mut rows: Option<Rows> =
            self.ask(json!({ "op": "rows", "track": track, "offset": offset })).await?;
        rows.iter_mut().for_each(|rows| self.tab.redactor().items(&mut rows.items));
        Ok(rows)
    }

    /// `fruitful` says whether the previous press added content.
    pub async fn press(&self, allowed: bool, fruitful: bool) -> Result<Press, Error> {
        self.ask(json!({ "op": "press", "allowed": allowed, "fruitful": fruitful })).await
    }

    /// Returns whether every suspect of the last snapshot was shown in time.
    pub async fn sweep(&self, milliseconds: u64) -> Result<bool, Error> {
        self.ask(json!({ "op": "sweep", "milliseconds": milliseconds })).await
    }

    pub async fn show_frame(&self, element: u32) -> Result<(), Error> {
        self.tell(json!({ "op": "show_frame", "element": element })).await
    }

    pub async fn finish(&self) -> Result<(), Error> {
        self.tell(json!({ "op": "finish" })).await
    }

    pub fn check(&self, address: &Address) -> Result<(), Error> {
        Ok(address.owner().map_or(Ok(()), |url| self.tab.guard().may_read(&url))?)
    }

    pub async fn tell(&self, request: Value) -> Result<(), Error> {
        self.ask::<IgnoredAny>(request).await.map(drop)
    }

    pub async fn ask<T: DeserializeOwned>(&self, request: Value) -> Result<T, Error> {
        parse(&self.tab.call(&self.frame, request).await?)
    }

    /// For a copy of the whole document, closed shadow roots included.
    pub async fn ask_exposed<T: DeserializeOwned>(
        &self,
        request: Value,
    ) -> Result<(T, bool), Error> {
        let (answer, has_any) = self.tab.call_exposed(&self.frame, request).await?;
        Ok((parse(&answer)?, has_any))
    }
}

fn parse<T: DeserializeOwned>(answer: &str) -> Result<T, Error> {
    serde_json::from_str(answer).map_err(|error| Error::Script(error.to_string()))
}

/// The page can forge what the probe says, which must not make it unreadable.
fn or_nothing<'de, D: Deserializer<'de>>(said: D) -> Result<Vec<Work>, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(said)?).unwrap_or_default())
}

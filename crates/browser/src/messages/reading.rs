//! What the page script answers while a document is read.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use url::Url;

use crate::tree::Item;

/// Signs of whether content is still on its way. Times are in milliseconds.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct LoadState {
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

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Address {
    pub url: String,
    pub origin: String,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReadyState {
    Loading,
    Interactive,
    #[default]
    Complete,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Indicator {
    #[default]
    None,
    /// Looks like one, by its name.
    Spinner,
    /// Says so, in words or with `aria-busy`.
    Stated,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Activity {
    /// The probe was there before the page's first script.
    pub whole: bool,
    /// The shortest delay among pending timers.
    pub timer: Option<f64>,
    /// The same, among timers set in answer to our last move.
    pub answer: Option<f64>,
    /// How often since then the page has left work for its next task or frame.
    #[serde(default)]
    pub queued: f64,
    pub socket: bool,
    /// A request made in answer to our last move failed.
    pub failed: bool,
    /// The page is passing work on from one task to the next.
    pub posting: bool,
    pub requests: Vec<PendingRequest>,
    #[serde(default, deserialize_with = "or_nothing")]
    #[schemars(with = "Vec<Work>")]
    pub work: Vec<Work>,
}

/// Something that an input has set off, and that has not ended.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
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

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WorkKind {
    /// A posted message, or a callback for the next frame.
    #[default]
    Task,
    Timer,
    /// One whose end the page may be waiting for.
    Animation,
    Request,
    /// A request that may change something.
    Write,
    /// From a socket or a worker.
    Reply,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct PendingRequest {
    pub url: String,
    pub age: f64,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Snapshot {
    #[schemars(with = "Vec<Value>")]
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

/// What the user has selected in a frame.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Selected {
    #[schemars(with = "Vec<Value>")]
    pub items: Vec<Item>,
    pub url: String,
    pub origin: String,
    pub base: String,
    /// The element of the frame that has the focus.
    pub frame: Option<u32>,
    /// Its address ends in a fragment that names no place in it.
    pub routed: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct FrameBox {
    pub element: u32,
    pub backdrop: Option<[f32; 4]>,
    /// Its area, as a share of the window's.
    pub share: f32,
}

#[derive(Deserialize, JsonSchema)]
pub struct Survey {
    pub tracks: Vec<Track>,
    /// There is a "Load more" button.
    pub more: bool,
}

/// Something that scrolls. The window is number 0.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Track {
    #[serde(rename = "track")]
    pub number: u32,
    #[serde(flatten)]
    pub position: Position,
    pub sideways: bool,
    pub element: u32,
    /// It is mostly a run of like items.
    pub feed: bool,
    /// It has far more room than text, as a virtualised list has.
    pub hollow: bool,
    /// It scrolls sideways too.
    pub wide: bool,
    /// Text has left it while we scrolled.
    pub loses: bool,
    /// A list in it is drawn afresh now and then, with the same rows.
    pub redraws: bool,
    /// The virtualised list that is to be gathered, and its ancestors, once one has shown itself.
    pub list: Option<Vec<u32>>,
    /// The same for each list so far.
    pub lists: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
pub struct Position {
    pub offset: f64,
    pub extent: f64,
    pub view: f64,
}

#[derive(Deserialize, JsonSchema)]
pub struct Rows {
    #[schemars(with = "Vec<Value>")]
    pub items: Vec<Item>,
    /// A grid's rows that stay above the others.
    #[schemars(with = "Vec<Value>")]
    pub head: Vec<Item>,
    #[schemars(with = "Vec<Value>")]
    pub foot: Vec<Item>,
    /// How many rows a grid says that it has between those.
    pub total: Option<usize>,
    /// Only the columns in view are drawn.
    pub wide: bool,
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

/// What is in view at some place in a scroller.
#[derive(Deserialize, JsonSchema)]
pub struct Sample {
    pub texts: Vec<String>,
    pub position: Position,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, JsonSchema)]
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

/// The page can forge what the probe says, which must not make it unreadable.
fn or_nothing<'de, D: Deserializer<'de>>(said: D) -> Result<Vec<Work>, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(said)?).unwrap_or_default())
}

impl LoadState {
    /// It has loaded, and is known to have nothing under way.
    pub fn is_idle(&self) -> bool {
        let is_quiet = |it: &Activity| {
            it.whole && it.timer.is_none() && it.queued == 0.0 && !it.socket && !it.posting
        };
        self.state == ReadyState::Complete
            && self.activity.as_ref().is_some_and(|it| is_quiet(it) && it.requests.is_empty())
    }
}

//! The messages between Rust and the page script. `web/page/messages.ts` is generated from these types.

mod elements;
mod held;
mod input;
mod reading;
mod recording;

use schemars::JsonSchema;
use serde::Serialize;

pub use elements::*;
pub use held::*;
pub use input::*;
pub use reading::*;
pub use recording::*;

use crate::keys::KeyEvent;

/// `element` is a handle, and `track` a scroller's number. Not `Debug`: it may hold a secret.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(tag = "op", rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Request {
    /// Answers with the answer to `after`, and the [`LoadState`] just after that.
    LoadState { after: Option<Box<Request>> },
    /// This frame's index in its parent. It is the cheapest request that needs the page's thread.
    Place,
    /// For the extension: which of `children` an element shows.
    FrameOf { element: u32, children: Vec<ChildFrame> },
    /// Puts the page back as it was found.
    Finish,

    Snapshot,
    /// The bytes at an address of the document's origin, by default its own, in Base64.
    Download { address: Option<String>, most: usize },
    Selected,
    /// The colour behind this frame.
    Backdrop { colour: Option<[f32; 4]> },
    Survey,
    State { track: u32 },
    Edge { track: u32, end: bool },
    Prepended { track: u32, length: f64 },
    Rows { track: u32, offset: Option<f64> },
    /// The rows in view, gathered along the grid's whole width.
    WholeRows { track: u32 },
    /// The track's list is done. Answers with the track, which may have another.
    NextList { track: u32 },
    /// Scrolls this share of the way along both axes.
    Sample { track: u32, share: f64 },
    /// Presses "Load more". `fruitful` says whether the previous press added content.
    Press { allowed: bool, fruitful: bool },
    /// Scrolls past each suspect of the last snapshot, and says whether all were shown in time.
    Sweep { milliseconds: u64 },
    ShowFrame { element: u32 },

    /// Narrows gathering to what holds these elements, and says whether there may be more of it.
    Scope { elements: Vec<u32>, queries: Vec<Query> },
    ShowRow { scroller: u32, offset: f64 },

    Dom { queries: Vec<Query> },
    At { point: Point },
    Cover { element: u32 },
    Box { element: u32 },
    Framework,
    /// Makes these elements invisible, and any earlier ones visible again.
    Blank { elements: Vec<u32> },
    Record { on: bool },

    /// `record` is the element's row, and `key` the text that says whose it is.
    Aim { element: u32, record: Option<u32>, key: Option<String>, intent: &'static str, at: Option<Point> },
    /// A point in a frame, as its parent has it.
    Through { element: u32, point: Point },
    Commit { input: Input, trusted: bool },
    /// Lets the page answer the keys so far, of which there are `typed`, and says if the next must not come.
    NextKey { typed: usize },
    /// Offers the selection this text, as a paste does.
    Paste { text: String },
    /// Where a drag is to end. Null if that is out of the window, unless it may `scroll` there.
    Towards { element: u32, at: Option<Point>, scroll: bool },
    /// Waits until the page has drawn.
    Frame,
    /// Says what went wrong with the input, or else what its element holds. `cut`: the browser stopped sending it.
    Disarm { cut: bool },
    /// What an element holds, by default the one that had the last input. Null if it has gone.
    Held { element: Option<u32> },
    /// Whether the last click or drag did anything that is no change of the document, such as to scroll or to drop.
    Stirred,
    /// The date picker nearest to an element, on the way to the `reading`th day that `text` may be.
    Calendar { element: u32, text: String, reading: usize },
    /// Scrolls the list that holds an element until it shows `text`, and says whether it does.
    Seek { element: u32, text: String, milliseconds: u64 },
    /// Lets the page do what an input has queued.
    Yield,
    /// A key is about to be pressed, or with `key` is to be pressed by script.
    Key { key: Option<KeyEvent> },
    Scroll { element: Option<u32>, direction: Direction },
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct ChildFrame {
    frame: String,
    place: i32,
    url: String,
}

//! What a person does in a tab, as it happens.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Point, RawSnapshot};

/// `element` is a handle in the latest [`Report::Dom`], or in that of `world`. `time` is in milliseconds.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "happened", rename_all = "snake_case")]
pub enum Report {
    /// A document as it was just before the reports that follow. `top` is false in a frame.
    Dom {
        seen: Box<RawSnapshot>,
        top: bool,
        time: f64,
    },
    /// The tab's own document, once it has answered what was last done.
    Shown {
        seen: Box<RawSnapshot>,
        time: f64,
    },
    /// The pointer went down, on anything at all, or a key pressed a button. `at` is from the element's corner.
    Press {
        element: u32,
        at: Point,
        right: bool,
        modifiers: Vec<String>,
    },
    /// The press was a click, after which this field has the caret.
    Released {
        focused: Option<u32>,
    },
    /// The press was a drag.
    Drag {
        drag: Dragged,
    },
    /// The press only selected text, scrolled, or moved a slider whose value follows.
    Abandoned,
    /// No step can stand for what was done.
    Missed {
        gesture: Missed,
    },
    /// Hovering on this made what is clicked next.
    Hover {
        element: u32,
    },
    /// The last two clicks were one double click.
    Double,
    /// The page changed during the last press, or soon after it.
    Answered,
    /// Comes at each key stroke, with all that the field holds. A secret's text is only for knowing it again.
    Fill {
        world: String,
        element: u32,
        text: String,
        /// What it held before the first of these strokes.
        before: String,
        secret: bool,
    },
    /// Comes at each key stroke outside any field, with all that has been typed there in a row.
    Type {
        text: String,
    },
    /// All that are chosen.
    Select {
        element: u32,
        options: Vec<String>,
        several: bool,
    },
    Check {
        element: u32,
        checked: bool,
    },
    /// Only the files' names are known.
    Upload {
        element: u32,
        files: Vec<String>,
    },
    /// Its text was copied.
    Copy {
        element: u32,
    },
    Key {
        key: String,
    },
    /// The page itself is navigating.
    Leaving,
    /// A new top document, or the one in which recording began. Without `Leaving` before it, the person went there.
    Arrived {
        url: String,
        by: Option<Travel>,
        time: f64,
    },
    Dialog {
        message: String,
        accepted: bool,
        text: Option<String>,
    },
    Download,
}

#[derive(Deserialize, JsonSchema)]
pub struct Dragged {
    pub by: Point,
    /// What was at its end before anything moved. None where only the distance counts.
    pub over: Option<u32>,
    /// From the corner of `over`.
    pub to_at: Point,
    /// The page took it as a drop of HTML's drag and drop.
    pub dropped: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Missed {
    Drawing,
    DragWithKeys,
    DragAway,
    DropFromOutside,
    LongPress,
    LongText,
    MiddleClick,
    Paste,
    Pinch,
    Wheel,
    Unseen,
}

/// One page along the tab's history, or none.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Travel {
    Back,
    Forward,
    Reload,
}

impl Report {
    pub fn time(&self) -> Option<f64> {
        match self {
            Self::Dom { time, .. } | Self::Shown { time, .. } | Self::Arrived { time, .. } => {
                Some(*time)
            }
            _ => None,
        }
    }
}

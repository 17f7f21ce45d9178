//! What can be done to an element, and what can stand in the way.

use base64::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::Point;
use crate::FrameId;
use crate::keys::{Chord, KeyEvent, Modifiers};

/// Not `Debug`: it may hold a secret.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Input {
    Click {
        count: u8,
        right: bool,
        modifiers: Modifiers,
        /// From the element's top left corner.
        #[serde(skip)]
        at: Option<Point>,
    },
    Drag {
        #[serde(skip)]
        at: Option<Point>,
        end: DragEnd,
        /// It is held before it moves, for pages that wait for that.
        #[serde(skip)]
        is_slow: bool,
    },
    Hover,
    Focus,
    /// Takes the focus away, which is when some fields take their value.
    Leave,
    /// Scroll it into view.
    Reveal,
    /// Replaces what the field holds. A field that was given a secret never shows its value again.
    Fill {
        text: String,
        secret: bool,
        way: Way,
    },
    /// For formatted text: in place of `phrase`, or else at the end.
    Amend {
        text: String,
        secret: bool,
        phrase: Option<String>,
    },
    /// Key by key, at the caret.
    Type {
        text: String,
        secret: bool,
    },
    Keys {
        #[schemars(with = "KeyEvent")]
        #[serde(serialize_with = "key_event")]
        key: Chord,
        times: usize,
    },
    /// Has an editor copy all of its text, to us and not to the clipboard.
    Copy,
    /// For a `<select>`. `only`: no other option stays chosen.
    Select {
        options: Vec<String>,
        only: bool,
    },
    /// For a file field, its label, or what holds just one.
    Upload {
        files: Vec<Upload>,
    },
    /// A click, with these files for the chooser that it opens.
    Choose {
        #[serde(skip)]
        files: Vec<Upload>,
    },
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Upload {
    name: String,
    r#type: &'static str,
    #[serde(serialize_with = "base64")]
    #[schemars(with = "String")]
    content: Vec<u8>,
}

/// How text gets into a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    /// All at once, except that the last letter is a key, for pages that listen for keys rather than for input.
    Usual,
    Whole,
    Keys,
    Paste,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DragEnd {
    By(Point),
    To(Destination),
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Destination {
    pub(crate) element: u32,
    pub(crate) at: Option<Point>,
    #[serde(skip)]
    pub(crate) frame: FrameId,
    /// The frames and frame elements above it, nearest first.
    #[serde(skip)]
    pub(crate) above: Vec<(FrameId, u32)>,
    #[serde(skip)]
    pub(crate) owner: Option<url::Url>,
}

/// The page is ready, and the browser is to send the input.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Delivery {
    pub way: Way,
    /// The keys that have an editor select all of its text, which only it can do.
    pub select_all: Option<String>,
    /// It is a row of boxes, which take no signs between the parts.
    pub bare: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
    Top,
    Bottom,
}

/// Why an input was not given. Except after the last three, the page has had none of it, so trying again is safe.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(tag = "obstacle", rename_all = "snake_case")]
pub enum Obstacle {
    Gone,
    Hidden,
    /// Or read-only, or inert.
    Disabled,
    Moving,
    /// No scrolling brings it into the window.
    Outside,
    /// It, or its row, changed just as the input arrived.
    Changed,
    /// It does not take this kind of input, or this value.
    Unfit,
    Unfocused,
    /// `by` is a handle in the document that is `above` frames further out.
    Covered {
        by: u32,
        #[serde(skip)]
        above: usize,
    },
    /// The field would silently drop the rest.
    TooLong {
        most: usize,
    },
    NoOption {
        options: Vec<String>,
    },
    /// The point that was asked for is not on the element, which has this size.
    Beside {
        width: u32,
        height: u32,
    },
    /// The press landed, and the click was stopped.
    Interrupted,
    /// Some of the keys were typed, and then the focus went into a frame.
    Strayed,
    /// It was clicked, and asked for no file.
    NoChooser,
}

impl Input {
    pub fn click() -> Self {
        Self::Click { count: 1, right: false, modifiers: Modifiers::default(), at: None }
    }

    pub fn fill(text: &str) -> Self {
        Self::Fill { text: text.to_owned(), secret: false, way: Way::Usual }
    }

    pub(crate) fn intent(&self) -> &'static str {
        match self {
            Self::Hover => "hover",
            Self::Reveal => "reveal",
            Self::Leave => "leave",
            Self::Fill { .. } | Self::Amend { .. } => "fill",
            Self::Type { .. } => "type",
            Self::Upload { .. } => "upload",
            _ => "click",
        }
    }

    pub(crate) fn at(&self) -> Option<Point> {
        match self {
            Self::Click { at, .. } | Self::Drag { at, .. } => *at,
            _ => None,
        }
    }

    /// Afterwards its element holds something that can be read back.
    pub(crate) fn is_entry(&self) -> bool {
        !matches!(
            self,
            Self::Click { .. }
                | Self::Drag { .. }
                | Self::Hover
                | Self::Focus
                | Self::Reveal
                | Self::Choose { .. }
        )
    }
}

impl Upload {
    pub fn new(name: String, content: Vec<u8>) -> Self {
        Self { r#type: mime_guess::from_path(&name).first_raw().unwrap_or_default(), name, content }
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

fn base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn key_event<S: Serializer>(key: &Chord, serializer: S) -> Result<S::Ok, S::Error> {
    key.event().serialize(serializer)
}

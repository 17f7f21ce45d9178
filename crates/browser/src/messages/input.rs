//! What can be done to an element, and what can stand in the way.

use base64::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

/// Not `Debug`: it may hold a secret.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Input {
    Click {
        count: u8,
    },
    Hover,
    Focus,
    /// Scroll it into view.
    Reveal,
    /// Replaces what the field holds. The value of a field that was given a secret is never read back.
    Fill {
        text: String,
        secret: bool,
    },
    /// For a `<select>`.
    Select {
        option: String,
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

/// The page is ready, and the browser is to send the input.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    Usual,
    /// Text goes a key at a time.
    Keys,
    /// Text goes all at once.
    Whole,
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
    /// The press landed, and the click was stopped.
    Interrupted,
    /// The text was typed, and the field is empty.
    NotKept,
    /// It was clicked, and asked for no file.
    NoChooser,
}

impl Input {
    pub(crate) fn intent(&self) -> &'static str {
        match self {
            Self::Click { .. } | Self::Choose { .. } => "click",
            Self::Hover => "hover",
            Self::Focus => "focus",
            Self::Reveal => "reveal",
            Self::Fill { .. } => "fill",
            Self::Select { .. } => "select",
            Self::Upload { .. } => "upload",
        }
    }
}

impl Upload {
    pub fn new(name: String, content: Vec<u8>) -> Self {
        Self { r#type: mime_guess::from_path(&name).first_raw().unwrap_or_default(), name, content }
    }
}

fn base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

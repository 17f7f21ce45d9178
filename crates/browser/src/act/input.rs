//! What can be done to an element, and what can stand in the way.

use base64::prelude::*;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

/// Not `Debug`: it may hold a secret.
#[derive(Clone, Serialize)]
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

#[derive(Clone)]
pub struct Upload {
    pub name: String,
    pub content: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
    Top,
    Bottom,
}

/// Why an input was not given. Except after the last three, the page has had none of it, so trying again is safe.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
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
        #[serde(default)]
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
    pub(super) fn intent(&self) -> &'static str {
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

impl Serialize for Upload {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kind = mime_guess::from_path(&self.name).first_raw().unwrap_or_default();
        json!({ "name": self.name, "type": kind, "content": BASE64_STANDARD.encode(&self.content) })
            .serialize(serializer)
    }
}

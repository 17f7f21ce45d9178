//! What a person does in a tab, as it happens.

use schemars::JsonSchema;
use serde::Deserialize;

use super::RawSnapshot;

/// `element` is a handle in the latest [`Report::Dom`].
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "happened", rename_all = "snake_case")]
pub enum Report {
    /// A document as it was just before the reports that follow. `top` is false in a frame.
    Dom {
        seen: Box<RawSnapshot>,
        top: bool,
    },
    /// The pointer went down, on anything at all, or a key pressed a button.
    Click {
        element: u32,
    },
    /// Hovering on this made what is clicked next.
    Hover {
        element: u32,
    },
    /// The last two clicks were one double click.
    Double,
    /// The page changed soon after the last click.
    Answered,
    /// Comes at each key stroke, with all that the field holds. A secret's text is only for knowing it again.
    Fill {
        element: u32,
        text: String,
        secret: bool,
    },
    Select {
        element: u32,
        option: String,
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
    },
    Dialog {
        message: String,
        accepted: bool,
        text: Option<String>,
    },
    Download,
}

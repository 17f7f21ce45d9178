//! What a person does in a tab, as it happens. `web/page/act/recorder.ts` is the other end.

use serde::{Deserialize, Deserializer};
use serde_json::json;

use super::view::Seen;
use crate::Session;

/// `element` is a handle in the latest [`Report::Scene`].
#[derive(Deserialize)]
#[serde(tag = "happened", rename_all = "snake_case", remote = "Self")]
pub enum Report {
    /// A document as it was just before the reports that follow. `top` is false in a frame.
    #[serde(skip)]
    Scene {
        seen: Box<Seen>,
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

/// From the event that carries the recorder's JSON.
impl<'de> Deserialize<'de> for Report {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Carried {
            payload: String,
        }
        #[derive(Deserialize)]
        struct Head {
            top: Option<bool>,
        }
        let Carried { payload } = Carried::deserialize(deserializer)?;
        let parsed = serde_json::from_str(&payload).and_then(|Head { top }| match top {
            Some(top) => Ok(Self::Scene { seen: serde_json::from_str(&payload)?, top }),
            None => Self::deserialize(&mut serde_json::Deserializer::from_str(&payload)),
        });
        parsed.map_err(serde::de::Error::custom)
    }
}

/// Has the debugger start the recorder in each document of a session, now and later.
pub(crate) fn install(session: &Session) {
    let source = format!("{};tabreel.call({{op:'record',on:true}})", tabreel_web::AGENT);
    session.send("Runtime.enable", json!({}));
    session.send(
        "Runtime.addBinding",
        json!({ "name": "tabreelRecorded", "executionContextName": "tabreel" }),
    );
    let params = json!({ "source": source, "worldName": "tabreel", "runImmediately": true });
    session.send("Page.addScriptToEvaluateOnNewDocument", params);
}

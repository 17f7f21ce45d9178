//! What a caller should know about a result that is not an error.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_browser::Content;

use crate::WarningKind;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Warning {
    pub kind: WarningKind,
    pub message: String,
    #[serde(skip)]
    pub incomplete: bool,
}

impl Warning {
    pub(crate) fn scripted_input(reason: String) -> Self {
        let message = format!(
            "Input was made by script, which some sites ignore, since the debugger was refused: {reason}."
        );
        Self::note(WarningKind::ScriptedInput, message)
    }

    pub(crate) fn idle_click(what: impl std::fmt::Display) -> Self {
        let message = format!(
            "Nothing happened after the click on {what}: the page did not change, and sent nothing."
        );
        Self::note(crate::ErrorKind::NoEffect, message)
    }

    pub fn note(kind: impl Into<WarningKind>, message: impl Into<String>) -> Self {
        Self { kind: kind.into(), message: message.into(), incomplete: false }
    }

    pub fn missing(kind: impl Into<WarningKind>, message: impl Into<String>) -> Self {
        Self { incomplete: true, ..Self::note(kind, message) }
    }

    pub(crate) fn for_status(status: u16) -> Option<Self> {
        let status = reqwest::StatusCode::from_u16(status).ok().filter(|_| status >= 400)?;
        Some(Self::missing(
            WarningKind::HttpError,
            format!("The site answered {status}, so this is its error page."),
        ))
    }

    /// Content is only suspected to be missing if the page has scripts that could have added some.
    pub(crate) fn for_plain_fetch(content: &Content) -> Option<Self> {
        let Content::File { bytes, content_type, .. } = content else { return None };
        let mut starts =
            bytes.windows(7).enumerate().filter(|(_, tag)| tag.eq_ignore_ascii_case(b"<script"));
        let incomplete = starts.any(|(at, _)| {
            let tag = bytes.get(at..).and_then(|rest| rest.split(|byte| *byte == b'>').next());
            !tag.unwrap_or_default().windows(7).any(|word| word == b"ld+json")
        });
        let message = "The page was fetched without a browser, so its scripts did not run.";
        (content_type.is_empty() || content_type.contains("html"))
            .then(|| Self { incomplete, ..Self::note(WarningKind::NoScripts, message) })
    }
}

impl From<&tabreel_browser::Warning> for Warning {
    fn from(warning: &tabreel_browser::Warning) -> Self {
        Self {
            incomplete: warning.means_incomplete(),
            ..Self::note(warning.kind(), warning.to_string())
        }
    }
}

impl From<tabreel_extract::Warning> for Warning {
    fn from(warning: tabreel_extract::Warning) -> Self {
        Self { incomplete: warning.incomplete, ..Self::note(warning.kind, warning.message) }
    }
}

//! The parts of CDP's events that the monitor uses.

use serde::Deserialize;

use crate::cdp::connection::Event;
use crate::messages::Report;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attached {
    pub session_id: String,
    pub target_info: Target,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    pub target_id: String,
    pub r#type: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Detached {
    pub session_id: String,
    /// Given by the extension, whose debugger can be taken away while the tab lives on.
    pub reason: Option<String>,
}

#[derive(Deserialize)]
pub struct Navigated {
    pub frame: Frame,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    pub id: String,
    pub loader_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sent {
    pub request_id: String,
    #[serde(default)]
    pub frame_id: String,
    pub loader_id: String,
    #[serde(default)]
    pub r#type: String,
    pub request: Addressed,
}

#[derive(Deserialize)]
pub struct Addressed {
    pub url: String,
}

#[derive(Deserialize)]
pub struct Received {
    pub r#type: String,
    pub response: Response,
}

#[derive(Deserialize)]
pub struct Response {
    pub url: String,
    #[serde(default, rename = "remoteIPAddress")]
    pub address: String,
    #[serde(default, rename = "remotePort")]
    pub port: u16,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finished {
    pub request_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Closed {
    pub result: bool,
    #[serde(default)]
    pub user_input: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Loading {
    pub frame_id: String,
    pub disposition: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Chooser {
    pub backend_node_id: u64,
}

/// The recorder's report, from the event that carries its JSON.
pub fn report_in(event: &Event) -> Option<Report> {
    #[derive(Deserialize)]
    struct Carried {
        payload: String,
    }
    serde_json::from_str(&event.params::<Carried>()?.payload).ok()
}

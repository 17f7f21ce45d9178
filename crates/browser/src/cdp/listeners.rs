//! Finding the elements that listen for the pointer, which no script can do.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use super::connection::Session;
use super::debugger::Debugger;
use crate::Error;

const USES: [&str; 5] = ["click", "dblclick", "mousedown", "pointerdown", "contextmenu"];
/// Each costs a call, and a list of elements is cut far sooner.
const MOST: usize = 1000;

#[derive(Deserialize)]
struct Found {
    listeners: Vec<Listener>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listener {
    r#type: String,
    backend_node_id: Option<u64>,
}

impl Debugger {
    pub(super) async fn offer_listeners(&self, session: &Session) -> Result<(), Error> {
        let top: Value =
            self.call_in(session, "Runtime.evaluate", json!({ "expression": "document" })).await?;
        let all = json!({ "objectId": top["result"]["objectId"], "depth": -1, "pierce": true });
        let Found { listeners } =
            self.call_in(session, "DOMDebugger.getEventListeners", all).await?;
        let used =
            listeners.into_iter().filter(|listener| USES.contains(&listener.r#type.as_str()));
        let nodes: BTreeSet<_> = used.filter_map(|listener| listener.backend_node_id).collect();
        let resolve = |node| {
            let params = json!({ "backendNodeId": node, "objectGroup": "listeners" });
            self.call_in::<Value>(session, "DOM.resolveNode", params)
        };
        // The objects of one call have to be of one frame, which the start of their ids names.
        let mut frames = BTreeMap::<String, Vec<Value>>::new();
        for node in join_all(nodes.into_iter().take(MOST).map(resolve)).await.into_iter().flatten()
        {
            let id = node["object"]["objectId"].as_str().unwrap_or_default();
            let frame = id.rsplit_once('.').map_or(id, |(frame, _)| frame);
            frames.entry(frame.to_owned()).or_default().push(json!({ "objectId": id }));
        }
        let function = format!(
            "function () {{ {}; listeners.offer([...arguments]) }}",
            tabreel_web::LISTENERS
        );
        let offer = |objects: Vec<Value>| {
            let first = objects.first().map(|first| first["objectId"].clone());
            let call =
                json!({ "objectId": first, "functionDeclaration": function, "arguments": objects });
            self.call_in::<Value>(session, "Runtime.callFunctionOn", call)
        };
        join_all(frames.into_values().map(offer)).await;
        session.send("Runtime.releaseObjectGroup", json!({ "objectGroup": "listeners" }));
        Ok(())
    }
}

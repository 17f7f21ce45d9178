//! The page script in one document's isolated world.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::connection::Session;
use super::debugger::Debugger;
use crate::messages::Request;
use crate::{Error, FrameId, lock};

/// Objects that we hold in the page are released together.
const GROUP: &str = "tabreel";

#[derive(Clone)]
pub struct World {
    debugger: Arc<Debugger>,
    session: Session,
    context: i64,
    /// A context's number may name another after a navigation; an object's id never does.
    document: String,
    has_closed_roots: Arc<AtomicBool>,
    /// How many documents the tab had had when this was made.
    born: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluated {
    result: Object,
    exception_details: Option<Exception>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Object {
    object_id: Option<String>,
    value: Value,
    description: String,
}

#[derive(Deserialize)]
struct Exception {
    #[serde(default)]
    exception: Object,
}

#[derive(Deserialize)]
struct Resolved {
    object: Object,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    backend_node_id: i64,
    frame_id: Option<String>,
    shadow_root_type: Option<String>,
    #[serde(default)]
    shadow_roots: Vec<Node>,
}

#[derive(Deserialize)]
struct Described {
    node: Node,
}

impl World {
    pub async fn create(
        debugger: Arc<Debugger>,
        session: Session,
        frame: &FrameId,
    ) -> Result<Self, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            execution_context_id: i64,
        }
        let born = lock(&debugger.monitor.state).documents;
        let params = json!({ "frameId": frame.0, "worldName": "tabreel" });
        let created: Created =
            debugger.call_in(&session, "Page.createIsolatedWorld", params).await?;
        let mut world = Self {
            debugger,
            session,
            context: created.execution_context_id,
            document: String::new(),
            has_closed_roots: Arc::default(),
            born,
        };
        let expression = format!("{};document", tabreel_web::PAGE_SCRIPT);
        let params = json!({ "expression": expression, "contextId": world.context });
        world.document =
            world.evaluate("Runtime.evaluate", params).await?.object_id.ok_or(Error::Navigated)?;
        Ok(world)
    }

    /// No frame of the tab has navigated since it was made.
    pub fn is_current(&self) -> bool {
        self.born == lock(&self.debugger.monitor.state).documents
    }

    pub async fn call(&self, request: &Request) -> Result<String, Error> {
        // A frame's first document can take over the world of the blank one before it.
        let call = "function(r){return this===document&&tabreel.call(r)}";
        match self.apply(&self.document, call, json!([{ "value": request }])).await?.value {
            Value::String(answer) => Ok(answer),
            _ => Err(Error::Navigated),
        }
    }

    /// Few pages have closed roots, so the request goes out with the search for them, and again if need be.
    pub async fn call_exposed(&self, request: &Request) -> Result<(String, bool), Error> {
        if self.has_closed_roots.load(Ordering::Relaxed) {
            let has_any = self.expose_shadow_roots().await?;
            return Ok((self.call(request).await?, has_any));
        }
        let (has_any, answer) = tokio::join!(self.expose_shadow_roots(), self.call(request));
        Ok(if has_any? { (self.call(request).await?, true) } else { (answer?, false) })
    }

    pub fn finish(&self) {
        let finish = "function(){tabreel.call({op:'record',on:false});tabreel.call({op:'finish'})}";
        self.session.send(
            "Runtime.callFunctionOn",
            json!({ "objectId": self.document, "functionDeclaration": finish }),
        );
        self.session.send("Runtime.releaseObjectGroup", json!({ "objectGroup": GROUP }));
    }

    /// What names no context lands in the page's own world: code in the top frame's, and a node in its own.
    pub async fn probe(&self, is_top: bool) -> Result<(), Error> {
        let install = format!("function(){{{}}}", tabreel_web::PROBE);
        if is_top {
            let params = json!({ "expression": format!("({install})()") });
            return self.evaluate("Runtime.evaluate", params).await.map(drop);
        }
        let document = self.describe(&self.document).await?;
        let params = json!({ "backendNodeId": document.backend_node_id, "objectGroup": GROUP });
        let Resolved { object } = self.ask("DOM.resolveNode", params).await?;
        self.apply(&object.object_id.ok_or(Error::Navigated)?, &install, json!([])).await.map(drop)
    }

    pub async fn frame_shown_by(&self, element: u32) -> Result<Option<FrameId>, Error> {
        let find = "function(id){return tabreel.frameElement(id)}";
        match self.apply(&self.document, find, json!([{ "value": element }])).await?.object_id {
            Some(element) => Ok(self.describe(&element).await?.frame_id.map(FrameId)),
            None => Ok(None),
        }
    }

    pub async fn expose_shadow_roots(&self) -> Result<bool, Error> {
        #[derive(Deserialize)]
        struct Markup {
            #[serde(rename = "outerHTML")]
            html: Box<serde_json::value::RawValue>,
        }
        #[derive(Deserialize)]
        struct Flattened {
            nodes: Vec<Node>,
        }
        // Listing every node is slow, and the markup tells much sooner that there is no need.
        let params = json!({ "objectId": self.document, "includeShadowDOM": true });
        let Markup { html } = self.ask("DOM.getOuterHTML", params).await?;
        if !html.get().contains(r#"shadowrootmode=\"closed\""#) {
            return Ok(false);
        }
        self.has_closed_roots.store(true, Ordering::Relaxed);
        self.session.send("DOM.enable", json!({}));
        let listed =
            self.ask("DOM.getFlattenedDocument", json!({ "depth": -1, "pierce": true })).await;
        self.session.send("DOM.disable", json!({}));
        let Flattened { nodes } = listed?;
        let roots = nodes.iter().flat_map(|node| &node.shadow_roots);
        let closed = roots.filter(|root| root.shadow_root_type.as_deref() == Some("closed"));
        // One that belongs to another frame, or has just gone, fails and is passed over.
        join_all(closed.map(|root| self.adopt(root))).await;
        Ok(true)
    }

    async fn adopt(&self, root: &Node) -> Result<Object, Error> {
        let params = json!({
            "backendNodeId": root.backend_node_id,
            "executionContextId": self.context,
            "objectGroup": GROUP,
        });
        let Resolved { object } = self.ask("DOM.resolveNode", params).await?;
        self.apply(
            &self.document,
            "function(root){tabreel.adoptRoot(root)}",
            json!([{ "objectId": object.object_id }]),
        )
        .await
    }

    async fn describe(&self, object: &str) -> Result<Node, Error> {
        let Described { node } =
            self.ask("DOM.describeNode", json!({ "objectId": object, "depth": 0 })).await?;
        Ok(node)
    }

    async fn apply(&self, this: &str, function: &str, arguments: Value) -> Result<Object, Error> {
        let params = json!({
            "objectId": this,
            "functionDeclaration": function,
            "arguments": arguments,
            "awaitPromise": true,
            "objectGroup": GROUP,
        });
        self.evaluate("Runtime.callFunctionOn", params).await
    }

    async fn evaluate(&self, method: &str, params: Value) -> Result<Object, Error> {
        let Evaluated { result, exception_details } = self.ask(method, params).await?;
        exception_details
            .map_or(Ok(result), |thrown| Err(Error::thrown(&thrown.exception.description)))
    }

    async fn ask<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T, Error> {
        self.debugger.call_in(&self.session, method, params).await
    }
}

//! Taking all that a page has left out of an isolated tab.

use serde_json::{Value, json};
use url::Url;

use super::monitor::{Mode, State};
use super::tab::Blank;
use crate::lock;
use crate::wait::{PROMPTLY, Poll};

/// A page's process grows a little with each document.
const MOST_DOCUMENTS: u64 = 200;
/// A blank page that the page itself goes to keeps its origin and its process.
const LEAVE: &str = "location.replace('about:blank')";
/// These belong to the tab, and a page may write them as it is left.
const FORGET: &str = "sessionStorage.clear(), name = '', location.href + ' ' + origin";

/// None if the tab has met anything but the origin of `url`, whose traces would then have to be sought too.
/// None also if a request or a worker may outlive the page, and leave a trace afterwards.
pub async fn wipe(blank: Blank, url: &Url) -> Option<Blank> {
    let (debugger, origin) = (blank.debugger(), url.origin().ascii_serialization());
    let state = &debugger.monitor.state;
    let is_simple = || {
        let state = lock(state);
        state.mode == Mode::Read
            && state.windows == 0
            && state.documents < MOST_DOCUMENTS
            && state.origins.iter().eq([&origin])
            && !state.has_sent_password
            && state.unanswered.is_empty()
    };
    let documents = lock(state).documents;
    let outgoing = lock(state).outgoing;
    is_simple().then_some(())?;
    debugger.session().send("Runtime.evaluate", json!({ "expression": LEAVE }));
    let mut poll = Poll::within(PROMPTLY).briskly();
    while lock(state).documents == documents && poll.again().await {}

    let context = json!({ "browserContextId": blank.closer.context });
    let root = debugger.session().sibling("");
    let kinds = json!({ "filter": [{ "type": "shared_worker" }, { "type": "service_worker" }] });
    let (workers, place, ..) = tokio::try_join!(
        root.call::<Value>("Target.getTargets", kinds),
        debugger.call::<Value>("Runtime.evaluate", json!({ "expression": FORGET })),
        debugger.run("Page.resetNavigationHistory", json!({})),
        debugger
            .run("Storage.clearDataForOrigin", json!({ "origin": origin, "storageTypes": "all" })),
        debugger.run("Network.clearBrowserCache", json!({})),
        // This empties the cache that the page's process has of its own.
        debugger.run("Network.setCacheDisabled", json!({ "cacheDisabled": true })),
        debugger.run("Network.setCacheDisabled", json!({ "cacheDisabled": false })),
        root.run("Storage.clearCookies", context.clone()),
    )
    .ok()?;
    let is_ours = |worker: &Value| worker["browserContextId"] == context["browserContextId"];
    (place["result"]["value"] == format!("about:blank {origin}")
        && !workers["targetInfos"].as_array()?.iter().any(is_ours)
        && is_simple()
        && lock(state).outgoing == outgoing)
        .then_some(())?;
    let documents = lock(state).documents;
    *lock(state) = State { mode: Mode::Read, documents, ..State::default() };
    Some(blank)
}

//! What makes two saves the same gem. These keys are stored, so their form cannot change.

use url::Url;

use crate::digest::digest;
use crate::overlap::essence;
use crate::{Body, Draft};

const TRACKING: [&str; 9] =
    ["fbclid", "gclid", "dclid", "msclkid", "mc_cid", "mc_eid", "igshid", "yclid", "_hsenc"];

/// A URL's host in lower case, less a leading `www.`. Empty if it has none.
pub fn domain(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default().to_lowercase();
    host.strip_prefix("www.").unwrap_or(&host).to_owned()
}

pub(crate) fn key(draft: &Draft) -> String {
    let address = draft.url.as_ref().map(canonical);
    match (&draft.body, address) {
        (Body::Page { .. }, Some(address)) => match draft.watch() {
            Some(name) => format!("watch {name} {address}"),
            None => format!("page {address}"),
        },
        (Body::Page { markdown }, None) => format!("text {}", digest([&draft.title, markdown])),
        (Body::Chat { assistant, site_id: Some(id), .. }, _) => format!("chat {assistant} {id}"),
        (Body::Chat { assistant, .. }, Some(address)) => format!("talk {assistant} {address}"),
        (Body::Chat { assistant, turns, .. }, None) => {
            let prompt = turns.first().map(|turn| essence(&turn.content)).unwrap_or_default();
            format!("talk {assistant} {}", digest([&prompt]))
        }
        (Body::Answer { prompt, markdown }, address) => {
            format!("answer {} {}", digest([prompt, markdown]), address.unwrap_or_default())
        }
    }
}

/// `Some` for a conversation that can only be recognised by what was said in it.
pub(crate) fn opening(draft: &Draft) -> Option<String> {
    let Body::Chat { assistant, site_id: None, turns } = &draft.body else { return None };
    let start = |at: usize| turns.get(at).map(|turn| essence(&turn.content)).unwrap_or_default();
    Some(digest([assistant, &start(0), &start(1).chars().take(40).collect::<String>()]))
}

/// Drops what varies between visits to one page. A fragment stays if it is written as a route.
fn canonical(url: &Url) -> String {
    let mut url = url.clone();
    let is_route =
        |fragment: &str| !fragment.starts_with(":~:") && fragment.contains(['/', '!', '=']);
    if !url.fragment().is_some_and(is_route) {
        url.set_fragment(None);
    }
    let is_kept = |pair: &&str| {
        let name = pair.split('=').next().unwrap_or_default();
        !pair.is_empty() && !name.starts_with("utm_") && !TRACKING.contains(&name)
    };
    let query =
        url.query().unwrap_or_default().split('&').filter(is_kept).collect::<Vec<_>>().join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    url.into()
}

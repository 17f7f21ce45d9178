//! From an element to the way that a script would name it.

use tabreel_browser::REDACTED;
use tabreel_browser::act::FrameSnapshot;
use tabreel_locate::{Dom, Fingerprint, Purpose, address_of, is_generated, tidy};
use tabreel_page::NodeId;
use tabreel_script::{Pointer, written_locator};

use crate::Found;

const MOST_LOCATORS: usize = 4;

pub fn pointer_to(snapshots: &[FrameSnapshot], found: Found, purpose: Purpose) -> Option<Pointer> {
    let dom = Dom::new(&snapshots.get(found.snapshot)?.page);
    Some(Pointer {
        frame: frame_name(snapshots, found.snapshot),
        ..pointer_in(&dom, found.node, purpose)
    })
}

pub fn pointer_in(dom: &Dom, node: NodeId, purpose: Purpose) -> Pointer {
    let address = address_of(dom, node, purpose);
    let chosen = |name| {
        let is_word = |value: &&str| {
            value.len() > 2 && !is_generated(value) && !value.contains(['[', '$', '{'])
        };
        dom.page.attr(node, name).filter(is_word).map(str::to_owned)
    };
    let class = dom.page.classes(node).find(|class| !is_generated(class)).map(str::to_owned);
    let is_read = purpose == Purpose::Read && !dom.is_control(node);
    // A page's own braces must not become a variable.
    let worded =
        Some(tidy(dom.name(node).trim_end_matches([':', '*', ' ']), 80).replace("{{", "{"))
            .filter(|name| !name.is_empty() && !is_read);
    let marked = || {
        chosen("data-testid")
            .or_else(|| chosen("id"))
            .or(class.clone())
            .map(|mark| mark.replace(['-', '_'], " "))
    };
    let kind =
        || if is_read || dom.role(node).is_empty() { "result" } else { dom.role(node) }.to_owned();
    let name = worded.or_else(marked).unwrap_or_else(kind);
    let locators = address.locators.iter().map(|ranked| written_locator(&ranked.locator));
    let is_fixed = |text: &str| !text.contains("{{") && !text.contains(REDACTED);
    Pointer {
        field: chosen("name").unwrap_or_else(|| name.clone()),
        name,
        locators: locators
            .filter(|locator| is_fixed(&locator.to_string()))
            .take(MOST_LOCATORS)
            .collect(),
        within: address.within.filter(|within| !within.contains(REDACTED)),
        frame: None,
        is_offer: false,
        fingerprint: without_secret(Fingerprint::of(dom, node, purpose)),
    }
}

/// The next run may have another secret, so a name or a row that shows one says nothing of the element.
pub fn without_secret(mut fingerprint: Fingerprint) -> Option<Fingerprint> {
    if fingerprint.element.record.contains(REDACTED) {
        fingerprint.element.record.clear();
    }
    Some(fingerprint).filter(|fingerprint| !fingerprint.element.name.contains(REDACTED))
}

/// What a step gives as `frame` for a snapshot. None for the tab's own document.
pub fn frame_name(snapshots: &[FrameSnapshot], at: usize) -> Option<String> {
    let snapshot = snapshots.get(at)?;
    let (parent, handle) = snapshot.parent?;
    let outer = Dom::new(&snapshots.get(parent)?.page);
    let frame = outer.by_handle(handle)?;
    let mut marks =
        ["name", "id", "title"].into_iter().filter_map(|name| outer.page.attr(frame, name));
    let mark = marks.find(|mark| !mark.trim().is_empty() && !is_generated(mark));
    Some(mark.map_or_else(|| frame_by_address(&snapshot.url), str::to_owned))
}

pub fn frame_by_address(address: &str) -> String {
    let url = url::Url::parse(address).ok().filter(|url| url.has_host() && url.path().len() > 1);
    url.map_or("any".to_owned(), |url| url.path().to_owned())
}

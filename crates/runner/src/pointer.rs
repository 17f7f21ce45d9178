//! From an element to the way that a script would name it.

use tabreel_browser::REDACTED;
use tabreel_browser::act::FrameSnapshot;
use tabreel_locate::{Dom, Fingerprint, Purpose, address_of, is_generated};
use tabreel_page::NodeId;
use tabreel_script::{Pointer, written_locator};

use crate::Found;
use crate::caption::{asked_as, bare, caption};

const MOST_LOCATORS: usize = 4;
pub const MOST_OPTIONS: usize = 500;

pub fn pointer_to(snapshots: &[FrameSnapshot], found: Found, purpose: Purpose) -> Option<Pointer> {
    let dom = Dom::new(&snapshots.get(found.snapshot)?.page);
    Some(Frame::of(snapshots, found.snapshot).around(&dom, found.node, purpose))
}

/// The frame that an element is in. Both parts are None for the tab's own document.
#[derive(Clone, Default)]
pub struct Frame {
    /// What a step gives as `frame`.
    pub name: Option<String>,
    /// What the page around it calls it.
    pub caption: Option<String>,
}

impl Frame {
    pub fn of(snapshots: &[FrameSnapshot], at: usize) -> Self {
        let caption = || {
            let (parent, handle) = snapshots.get(at)?.parent?;
            let outer = Dom::new(&snapshots.get(parent)?.page);
            caption(&outer, outer.by_handle(handle)?)
        };
        Self { name: frame_name(snapshots, at), caption: caption() }
    }

    /// The pointer to an element of its document.
    pub fn around(&self, dom: &Dom, node: NodeId, purpose: Purpose) -> Pointer {
        let pointer = pointer_in(dom, node, purpose);
        // An editor that is a whole frame has its label outside.
        let caption = self.caption.clone().filter(|_| node == dom.page.body());
        Pointer { frame: self.name.clone(), field: caption.unwrap_or(pointer.field), ..pointer }
    }
}

fn pointer_in(dom: &Dom, node: NodeId, purpose: Purpose) -> Pointer {
    let address = address_of(dom, node, purpose);
    let chosen = |name| {
        let is_word = |value: &&str| {
            value.len() > 2 && !is_generated(value) && !value.contains(['[', '$', '{'])
        };
        dom.page.attr(node, name).filter(is_word).map(str::to_owned)
    };
    let class = dom.page.classes(node).find(|class| !is_generated(class)).map(str::to_owned);
    let is_read = purpose == Purpose::Read && !dom.is_control(node);
    let worded = Some(bare(&dom.name(node))).filter(|name| !name.is_empty() && !is_read);
    let is_entry = matches!(purpose, Purpose::Fill | Purpose::Select | Purpose::Upload);
    let asked = is_entry.then(|| asked_as(dom, node)).flatten();
    let marked = || {
        chosen("data-testid")
            .or_else(|| chosen("id"))
            .or(class.clone().filter(|_| !is_entry))
            .map(|mark| mark.replace(['-', '_'], " "))
    };
    let kind = || match dom.role(node) {
        _ if is_read => "result".to_owned(),
        "" => dom.page.tag(node).to_owned(),
        role => role.to_owned(),
    };
    let unasked = match purpose {
        Purpose::Upload => Some("file"),
        Purpose::Select => Some("choice"),
        Purpose::Fill => Some(if dom.role(node) == "slider" { "value" } else { "text" }),
        _ => None,
    };
    // A caption with a figure in it is likely a value itself, which another run will not have.
    let captioned = || caption(dom, node).filter(|it| is_read && !it.contains(char::is_numeric));
    let name = worded.or(asked.clone()).or_else(marked).or_else(captioned).unwrap_or_else(kind);
    let locators = address.locators.iter().map(|ranked| written_locator(&ranked.locator));
    let is_fixed = |text: &str| !text.contains("{{") && !text.contains(REDACTED);
    Pointer {
        field: asked.or(unasked.map(str::to_owned)).unwrap_or_else(|| name.clone()),
        name,
        locators: locators
            .filter(|locator| is_fixed(&locator.to_string()))
            .take(MOST_LOCATORS)
            .collect(),
        within: address.within.filter(|within| !within.contains(REDACTED)),
        frame: None,
        is_offer: false,
        options: match purpose {
            Purpose::Select => dom.options(node).map(|(text, _)| text).take(MOST_OPTIONS).collect(),
            _ => Vec::new(),
        },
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

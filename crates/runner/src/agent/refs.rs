//! A ref means the same thing or nothing.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabreel_browser::Redactor;
use tabreel_browser::act::FrameSnapshot;
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, Identity};
use tabreel_page::NodeId;

use crate::Error;
use crate::attempt::{Finder, Found, Miss, handle_of};
use crate::indexed::IndexedFrame;

const MOST_REFS: usize = 5000;
/// An element that is being drawn again gets this long to come back.
const RETURN_WITHIN: Duration = Duration::from_millis(1000);

#[derive(Default, Serialize, Deserialize)]
pub struct Refs {
    /// Comes from the tab's id, so that another tab's ref is not taken for one of these.
    prefix: String,
    last: u32,
    known: BTreeMap<u32, Ref>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ref {
    name: String,
    /// The document, and the route within it.
    place: String,
    /// Its document's place in the history, which stays when a page only rewrites its address.
    entry: String,
    is_framed: bool,
    world: String,
    handle: u32,
    identity: Identity,
    /// Only its node tells it from another.
    has_twin: bool,
    /// We have entered something in its record, which may now say more or less, but has to keep this key.
    edited: Option<String>,
}

impl Refs {
    pub fn belong_to(&mut self, tab: &str) {
        let hash =
            tab.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(37).wrapping_add(byte.into()));
        self.prefix = [hash / 26 % 26, hash % 26]
            .iter()
            .filter_map(|digit| char::from_digit(digit + 10, 36))
            .collect();
    }

    /// A ref for each node: the one that it had, if that still means the same.
    pub(super) fn name(
        &mut self,
        IndexedFrame { snapshot, dom, at }: &IndexedFrame,
        nodes: &[NodeId],
    ) -> Vec<String> {
        if nodes.is_empty() {
            return Vec::new();
        }
        let place = place_of(snapshot);
        self.known.retain(|_, known| known.is_in(snapshot) || *at > 0 || known.is_framed);
        let mut by_name = HashMap::<_, Vec<_>>::new();
        dom.usable()
            .into_iter()
            .for_each(|node| by_name.entry(dom.name(node)).or_default().push(node));
        let mut counts = HashMap::<Identity, usize>::new();
        for namesake in nodes.iter().filter_map(|node| by_name.remove(&dom.name(*node))).flatten() {
            *counts.entry(Identity::of(dom, namesake)).or_default() += 1;
        }
        let earlier = self.known.iter().filter(|(_, known)| known.world == snapshot.world);
        let earlier: HashMap<_, _> =
            earlier.map(|(number, known)| (known.handle, *number)).collect();
        let name = |node: &NodeId| {
            let (handle, identity) = (handle_of(snapshot, *node), Identity::of(dom, *node));
            let kept = earlier.get(&handle).and_then(|number| self.known.get(number));
            if let Some(known) = kept.filter(|known| known.identity == identity) {
                return known.name.clone();
            }
            self.last += 1;
            let (name, has_twin) =
                (format!("{}{}", self.prefix, self.last), counts.get(&identity) > Some(&1));
            let (place, world) = (place.clone(), snapshot.world.clone());
            self.known.insert(
                self.last,
                Ref {
                    name: name.clone(),
                    place,
                    entry: snapshot.entry.clone(),
                    is_framed: *at > 0,
                    world,
                    handle,
                    identity,
                    has_twin,
                    edited: None,
                },
            );
            name
        };
        let names = nodes.iter().map(name).collect();
        while self.known.len() > MOST_REFS && self.known.pop_first().is_some() {}
        names
    }

    pub(super) fn note_edit(&mut self, snapshot: &FrameSnapshot, field: NodeId) {
        let dom = Dom::new(&snapshot.page);
        let Some(record) = dom.setting(field).record else { return };
        let key = dom.key_of(record, field);
        for known in self.known.values_mut().filter(|known| known.world == snapshot.world) {
            let node =
                dom.by_handle(known.handle).filter(|node| snapshot.page.contains(record, *node));
            if node.is_some_and(|node| Identity::of(&dom, node) == known.identity) {
                known.edited = Some(key.clone().unwrap_or_else(|| known.identity.record.clone()));
            }
        }
    }

    /// A new secret changes what the page is seen to say, but not what a ref means.
    pub(super) fn redact(&mut self, redactor: &Redactor) {
        for Ref { place, identity, edited, .. } in self.known.values_mut() {
            if let Some((document, address)) = place.split_once(' ') {
                *place = format!("{document} {}", redactor.address(address));
            }
            *edited = edited.as_deref().map(|key| redactor.text(key));
            identity.change_texts(|text| redactor.text(text));
        }
    }

    pub(super) fn get(&self, name: &str) -> Result<&Ref, Error> {
        let number = name.trim().strip_prefix(&self.prefix).and_then(|number| number.parse().ok());
        number
            .and_then(|number| self.known.get(&number))
            .ok_or_else(|| stale(name, "it is not a ref of this tab's page"))
    }

    /// `snapshots` have to include the frames.
    pub fn find(&self, name: &str, snapshots: &[FrameSnapshot]) -> Result<Found, Error> {
        self.get(name)?.find(snapshots, RETURN_WITHIN).map_err(|miss| miss.error)
    }
}

impl Ref {
    pub(super) fn name(&self) -> &str {
        &self.identity.name
    }

    fn is_in(&self, snapshot: &FrameSnapshot) -> bool {
        let is_same_entry = !self.entry.is_empty() && self.entry == snapshot.entry;
        place_of(snapshot) == self.place || is_same_entry && self.world == snapshot.world
    }
}

impl Finder for Ref {
    fn frames(&self) -> bool {
        self.is_framed
    }

    fn find(&self, snapshots: &[FrameSnapshot], waited: Duration) -> Result<Found, Miss> {
        let miss = |why: &str, is_final| Miss { is_final, ..stale(&self.name, why).into() };
        let Some((at, snapshot)) =
            snapshots.iter().enumerate().find(|(_, snapshot)| self.is_in(snapshot))
        else {
            return Err(miss("the page has navigated", true));
        };
        let dom = Dom::new(&snapshot.page);
        let Identity { role, name, record, .. } = &self.identity;
        let was = if record.is_empty() {
            format!("{role} {name:?}")
        } else {
            format!("{role} {name:?} in {record:?}")
        };
        let same = dom.by_handle(self.handle).filter(|_| snapshot.world == self.world);
        match same.map(|node| (node, Identity::of(&dom, node))) {
            Some((node, now)) if now == self.identity => Ok(Found::new(at, node)),
            Some((node, now))
                if self.edited.as_ref().is_some_and(|key| {
                    now.is_alike(&self.identity) && dom.record_says(node, key)
                }) =>
            {
                Ok(Found::new(at, node))
            }
            // What is hidden has no name or row to compare.
            Some((node, _)) if !dom.is_usable(node) => {
                let error = Error::new(
                    ErrorKind::Hidden,
                    format!("{was} is not visible"),
                    "Open whatever holds it first.",
                );
                self.identity
                    .find(&dom)
                    .filter(|_| !self.has_twin)
                    .map(|node| Found::new(at, node))
                    .ok_or(error.into())
            }
            Some((node, now)) => {
                let setting = if now.record.is_empty() { now.section } else { now.record };
                Err(miss(
                    &format!("it was {was}, and is now {} in {setting:?}", dom.describe(node)),
                    waited >= RETURN_WITHIN / 4,
                ))
            }
            None => {
                // Under another address, something that only looks the same may be another record's.
                let may_be_copied = !self.has_twin && place_of(snapshot) == self.place;
                let copy = self.identity.find(&dom).filter(|_| may_be_copied);
                copy.map(|node| Found::new(at, node)).ok_or_else(|| {
                    miss(&format!("{was} is no longer on the page"), waited >= RETURN_WITHIN)
                })
            }
        }
    }
}

/// A query that changes as one types is no navigation, but a new path or route is.
pub(super) fn place_of(snapshot: &FrameSnapshot) -> String {
    let (address, fragment) = snapshot.url.split_once('#').unwrap_or((&snapshot.url, ""));
    let route = if fragment.starts_with(['/', '!']) { fragment } else { "" };
    let paths = [address, route].map(|part| part.split('?').next().unwrap_or_default());
    format!("{} {}", snapshot.document, paths.join("#"))
}

fn stale(name: &str, why: &str) -> Error {
    Error::new(
        ErrorKind::StaleRef,
        format!("the ref {name} is stale: {why}"),
        "Call find_elements for the page as it is now.",
    )
}

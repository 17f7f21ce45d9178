//! A ref means the same thing or nothing.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabreel_browser::Redactor;
use tabreel_browser::act::View;
use tabreel_error::ErrorKind;
use tabreel_locate::{Identity, Scene};
use tabreel_page::NodeId;

use crate::Error;
use crate::attempt::{Finder, Found, Miss, handle_of};
use crate::stage::Stage;

const MOST_REFS: usize = 5000;
/// An element that is being drawn again gets this long to come back.
const RETURN_WITHIN: Duration = Duration::from_millis(1000);

#[derive(Default, Serialize, Deserialize)]
pub struct Refs {
    /// Comes from the tab's id, so that another tab's ref is not taken for one of these.
    prefix: String,
    last: u32,
    known: BTreeMap<u32, Known>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Known {
    name: String,
    /// The document, and the route within it.
    place: String,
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
        Stage { view, scene, at }: &Stage,
        nodes: &[NodeId],
    ) -> Vec<String> {
        if nodes.is_empty() {
            return Vec::new();
        }
        let place = place_of(view);
        self.known.retain(|_, known| known.place == place || *at > 0 || known.is_framed);
        let mut by_name = HashMap::<_, Vec<_>>::new();
        scene.controls().for_each(|node| by_name.entry(scene.name(node)).or_default().push(node));
        let mut counts = HashMap::<Identity, usize>::new();
        for namesake in nodes.iter().filter_map(|node| by_name.remove(&scene.name(*node))).flatten()
        {
            *counts.entry(Identity::of(scene, namesake)).or_default() += 1;
        }
        let earlier = self.known.iter().filter(|(_, known)| known.world == view.world);
        let earlier: HashMap<_, _> =
            earlier.map(|(number, known)| (known.handle, *number)).collect();
        let name = |node: &NodeId| {
            let (handle, identity) = (handle_of(view, *node), Identity::of(scene, *node));
            let kept = earlier.get(&handle).and_then(|number| self.known.get(number));
            if let Some(known) = kept.filter(|known| known.identity == identity) {
                return known.name.clone();
            }
            self.last += 1;
            let (name, has_twin) =
                (format!("{}{}", self.prefix, self.last), counts.get(&identity) > Some(&1));
            let (place, world) = (place.clone(), view.world.clone());
            self.known.insert(
                self.last,
                Known {
                    name: name.clone(),
                    place,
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

    pub(super) fn note_edit(&mut self, view: &View, field: NodeId) {
        let scene = Scene::new(&view.page);
        let Some(record) = scene.setting(field).record else { return };
        let key = scene.key_of(record, field);
        for known in self.known.values_mut().filter(|known| known.world == view.world) {
            let node =
                scene.by_handle(known.handle).filter(|node| view.page.contains(record, *node));
            if node.is_some_and(|node| Identity::of(&scene, node) == known.identity) {
                known.edited = Some(key.clone().unwrap_or_else(|| known.identity.record.clone()));
            }
        }
    }

    /// A new secret changes what the page is seen to say, but not what a ref means.
    pub(super) fn redact(&mut self, redactor: &Redactor) {
        for Known { place, identity, edited, .. } in self.known.values_mut() {
            if let Some((document, address)) = place.split_once(' ') {
                *place = format!("{document} {}", redactor.address(address));
            }
            *edited = edited.as_deref().map(|key| redactor.text(key));
            identity.change_texts(|text| redactor.text(text));
        }
    }

    pub(super) fn get(&self, name: &str) -> Result<&Known, Error> {
        let number = name.trim().strip_prefix(&self.prefix).and_then(|number| number.parse().ok());
        number
            .and_then(|number| self.known.get(&number))
            .ok_or_else(|| stale(name, "it is not a ref of this tab's page"))
    }

    /// `views` have to include the frames.
    pub fn find(&self, name: &str, views: &[View]) -> Result<Found, Error> {
        self.get(name)?.find(views, RETURN_WITHIN).map_err(|miss| miss.error)
    }
}

impl Known {
    pub(super) fn name(&self) -> &str {
        &self.identity.name
    }
}

impl Finder for Known {
    fn frames(&self) -> bool {
        self.is_framed
    }

    fn find(&self, views: &[View], waited: Duration) -> Result<Found, Miss> {
        let miss = |why: &str, is_final| Miss { is_final, ..stale(&self.name, why).into() };
        let Some((at, view)) =
            views.iter().enumerate().find(|(_, view)| place_of(view) == self.place)
        else {
            return Err(miss("the page has navigated", true));
        };
        let scene = Scene::new(&view.page);
        let Identity { role, name, record, .. } = &self.identity;
        let was = if record.is_empty() {
            format!("{role} {name:?}")
        } else {
            format!("{role} {name:?} in {record:?}")
        };
        let same = scene.by_handle(self.handle).filter(|_| view.world == self.world);
        match same.map(|node| (node, Identity::of(&scene, node))) {
            Some((node, now)) if now == self.identity => Ok(Found::new(at, node)),
            Some((node, now))
                if self.edited.as_ref().is_some_and(|key| {
                    now.is_alike(&self.identity) && scene.record_says(node, key)
                }) =>
            {
                Ok(Found::new(at, node))
            }
            // What is hidden has no name or row to compare.
            Some((node, _)) if !scene.is_usable(node) => {
                let error = Error::new(
                    ErrorKind::Hidden,
                    format!("{was} is not visible"),
                    "Open whatever holds it first.",
                );
                self.identity
                    .find(&scene)
                    .filter(|_| !self.has_twin)
                    .map(|node| Found::new(at, node))
                    .ok_or(error.into())
            }
            Some((node, now)) => {
                let setting = if now.record.is_empty() { now.section } else { now.record };
                Err(miss(
                    &format!("it was {was}, and is now {} in {setting:?}", scene.describe(node)),
                    waited >= RETURN_WITHIN / 4,
                ))
            }
            None => {
                let copy = self.identity.find(&scene).filter(|_| !self.has_twin);
                copy.map(|node| Found::new(at, node)).ok_or_else(|| {
                    miss(&format!("{was} is no longer on the page"), waited >= RETURN_WITHIN)
                })
            }
        }
    }
}

/// A query that changes as one types is no navigation, but a new path or route is.
pub(super) fn place_of(view: &View) -> String {
    let (address, fragment) = view.url.split_once('#').unwrap_or((&view.url, ""));
    let route = if fragment.starts_with(['/', '!']) { fragment } else { "" };
    let paths = [address, route].map(|part| part.split('?').next().unwrap_or_default());
    format!("{} {}", view.document, paths.join("#"))
}

fn stale(name: &str, why: &str) -> Error {
    Error::new(
        ErrorKind::StaleRef,
        format!("the ref {name} is stale: {why}"),
        "Call find_elements for the page as it is now.",
    )
}

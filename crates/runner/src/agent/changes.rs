//! What some steps changed.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_browser::act::View;
use tabreel_locate::{Identity, Scene, tidy};
use tabreel_page::NodeId;

use super::Listed;
use super::refs::{Refs, place_of};
use crate::stage::Stage;

const MOST_ELEMENTS: usize = 40;
const MOST_LINES: usize = 12;

/// Whatever did not change is left out.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Changes {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The ids of tabs that the page opened.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub new_tabs: Vec<String>,
    /// It waits for a `dialog` step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<OpenDialog>,
    /// The names of files that began to download.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<String>,
    /// Where those that have ended were saved, in Tabreel's own browser.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Alerts, complaints about fields, and the first lines of other new text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub new_elements: Vec<Listed>,
    /// Their state or value changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changed_elements: Vec<Listed>,
    /// How many elements are gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed: Option<usize>,
    /// There is more that is new: see find_elements and read_page.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub more: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tab_closed: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct OpenDialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub r#type: String,
    pub message: String,
}

/// A page, as hashes.
#[derive(Default, Serialize, Deserialize)]
pub struct Glimpse {
    url: u64,
    title: u64,
    lines: HashSet<u64>,
    /// The states of the controls that have each identity.
    controls: HashMap<u64, Vec<u64>>,
}

impl Glimpse {
    pub fn of(views: &[View]) -> Self {
        let top = views.first();
        let mut glimpse = Self {
            url: hash(top.map(|top| &top.url)),
            title: hash(top.map(|top| &top.title)),
            ..Self::default()
        };
        for view in views {
            let scene = Scene::new(&view.page);
            glimpse.lines.extend(said(&scene).iter().map(hash));
            for (_, identity, state) in controls(view, &scene) {
                glimpse.controls.entry(identity).or_default().push(state);
            }
        }
        glimpse
    }

    pub fn changes_to(mut self, views: &[View], refs: &mut Refs) -> Changes {
        let mut changes = Changes::default();
        if let Some(top) = views.first() {
            changes.url = (hash(Some(&top.url)) != self.url).then(|| top.url.clone());
            changes.title = (hash(Some(&top.title)) != self.title).then(|| top.title.clone());
        }
        for (at, view) in views.iter().enumerate() {
            let stage = Stage::new(at, view);
            changes.messages.extend(
                said(&stage.scene).into_iter().filter(|line| self.lines.insert(hash(line))),
            );
            let (mut new, mut changed) = (Vec::new(), Vec::new());
            for (node, identity, state) in controls(view, &stage.scene) {
                match self
                    .controls
                    .get_mut(&identity)
                    .filter(|states| !states.is_empty())
                    .map(|states| states.remove(0))
                {
                    None => new.push(node),
                    Some(was) => changed.extend((was != state).then_some(node)),
                }
            }
            for (mut nodes, listed) in
                [(new, &mut changes.new_elements), (changed, &mut changes.changed_elements)]
            {
                changes.more |= listed.len() + nodes.len() > MOST_ELEMENTS;
                nodes.truncate(MOST_ELEMENTS - listed.len());
                listed.extend(refs.describe(views, &stage, &nodes));
            }
        }
        changes.more |= changes.messages.len() > MOST_LINES;
        changes.messages.truncate(MOST_LINES);
        let removed = self.controls.values().map(Vec::len).sum();
        changes.removed = Some(removed).filter(|count| *count > 0 && changes.url.is_none());
        changes
    }
}

/// Messages first, and then the text that is not a control's.
fn said(scene: &Scene) -> Vec<String> {
    let is_prose = |(block, line): &(NodeId, String)| {
        let links =
            scene.page.descendants(*block).take(20).filter(|inner| scene.is_control(*inner));
        !scene.is_control(scene.control_at(*block))
            && links.into_iter().all(|link| scene.name(link) != *line)
    };
    let lines = scene
        .lines(scene.page.body())
        .into_iter()
        .filter(is_prose)
        .map(|(_, line)| tidy(&line, 300));
    scene.messages().into_iter().chain(lines).collect()
}

/// Each control, with the hashes of what it is and of how it is.
fn controls(view: &View, scene: &Scene) -> Vec<(NodeId, u64, u64)> {
    let place = place_of(view);
    let one = |node| {
        let states: Vec<_> =
            scene.states(node).into_iter().filter(|state| *state != "focused").collect();
        let options: Vec<_> = scene.options(node).collect();
        (
            node,
            hash((&place, Identity::of(scene, node))),
            hash((states, scene.value(node), options)),
        )
    };
    scene.controls().map(one).collect()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

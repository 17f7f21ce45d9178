//! What some steps changed.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_browser::act::FrameSnapshot;
use tabreel_locate::{Dom, Identity, excerpt};
use tabreel_page::NodeId;

use super::Listed;
use super::refs::{Refs, place_of};
use crate::indexed::IndexedFrame;

const MOST_ELEMENTS: usize = 40;
const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 300;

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
    /// How much more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tab_closed: bool,
    /// Each element whose click did nothing at all.
    #[serde(skip)]
    pub idle_clicks: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct OpenDialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub r#type: String,
    pub message: String,
}

/// A page, as hashes.
#[derive(Default, Serialize, Deserialize)]
pub struct PageDigest {
    url: u64,
    title: u64,
    lines: HashSet<u64>,
    /// The states of the controls that have each identity.
    controls: HashMap<u64, Vec<u64>>,
}

impl PageDigest {
    pub fn of(snapshots: &[FrameSnapshot]) -> Self {
        let top = snapshots.first();
        let mut digest = Self {
            url: hash(top.map(|top| &top.url)),
            title: hash(top.map(|top| &top.title)),
            ..Self::default()
        };
        for snapshot in snapshots {
            let dom = Dom::new(&snapshot.page);
            digest.lines.extend(said(&dom).iter().map(hash));
            for (_, identity, state) in controls(snapshot, &dom) {
                digest.controls.entry(identity).or_default().push(state);
            }
        }
        digest
    }

    pub fn changes_to(mut self, snapshots: &[FrameSnapshot], refs: &mut Refs) -> Changes {
        let (mut changes, mut unlisted) = (Changes::default(), 0);
        if let Some(top) = snapshots.first() {
            changes.url = (hash(Some(&top.url)) != self.url).then(|| top.url.clone());
            changes.title = (hash(Some(&top.title)) != self.title).then(|| top.title.clone());
        }
        for (at, snapshot) in snapshots.iter().enumerate() {
            let indexed = IndexedFrame::new(at, snapshot);
            let lines = said(&indexed.dom).into_iter().filter(|line| self.lines.insert(hash(line)));
            changes.messages.extend(lines.map(|line| excerpt(&line, LONGEST_LINE)));
            let (mut new, mut changed) = (Vec::new(), Vec::new());
            for (node, identity, state) in controls(snapshot, &indexed.dom) {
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
                unlisted += (listed.len() + nodes.len()).saturating_sub(MOST_ELEMENTS);
                nodes.truncate(MOST_ELEMENTS - listed.len());
                listed.extend(refs.describe(snapshots, &indexed, &nodes));
            }
        }
        let untold = changes.messages.len().saturating_sub(MOST_LINES);
        let cuts = [
            (untold > 0).then(|| format!("{untold} more lines are new: see read_page.")),
            (unlisted > 0).then(|| {
                format!("{unlisted} more elements are new or changed: see find_elements.")
            }),
        ];
        changes.cut =
            cuts.into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
        changes.more = changes.cut.is_some();
        changes.messages.truncate(MOST_LINES);
        let removed = self.controls.values().map(Vec::len).sum();
        changes.removed = Some(removed).filter(|count| *count > 0 && changes.url.is_none());
        changes
    }
}

/// Messages first, and then the text that is not a control's.
fn said(dom: &Dom) -> Vec<String> {
    let is_prose = |(block, line): &(NodeId, String)| {
        let links = dom.page.descendants(*block).take(20).filter(|inner| dom.is_control(*inner));
        !dom.is_control(dom.control_at(*block))
            && links.into_iter().all(|link| dom.name(link) != *line)
    };
    let lines = dom.lines(dom.page.body()).into_iter().filter(is_prose).map(|(_, line)| line);
    dom.messages().into_iter().chain(lines).collect()
}

/// Each control, with the hashes of what it is and of how it is.
fn controls(snapshot: &FrameSnapshot, dom: &Dom) -> Vec<(NodeId, u64, u64)> {
    let place = place_of(snapshot);
    let one = |node| {
        let states: Vec<_> =
            dom.states(node).into_iter().filter(|state| *state != "focused").collect();
        (node, hash((&place, Identity::of(dom, node))), hash((states, dom.field(node))))
    };
    dom.controls().map(one).collect()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

//! What can be used on a page.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_browser::act::FrameSnapshot;
use tabreel_locate::{Dom, Purpose, has_phrase, plain};
use tabreel_page::NodeId;

use super::FieldContent;
use super::refs::Refs;
use crate::indexed::IndexedFrame;
use crate::{Found, frame_name};

/// How many of the elements that a query finds may be mere text.
const MOST_TEXTS: usize = 10;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Listed {
    pub r#ref: String,
    /// An ARIA role; `file`; `clickable` for what has only a handler; `draggable`; `canvas`; or `text`.
    pub role: String,
    pub name: String,
    /// The row or section that it sits in.
    pub context: String,
    /// Words such as `checked` and `disabled`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub state: Vec<String>,
    #[serde(flatten)]
    pub content: FieldContent,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
    /// A canvas's width and height, for `at`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 2]>,
}

impl Refs {
    /// At most `most` elements, those of an open dialog first, and how many there are in all.
    pub fn list(
        &mut self,
        snapshots: &[FrameSnapshot],
        query: Option<&str>,
        most: usize,
    ) -> (Vec<Listed>, usize) {
        let indexed_frames: Vec<_> = snapshots
            .iter()
            .enumerate()
            .map(|(at, snapshot)| IndexedFrame::new(at, snapshot))
            .collect();
        let words: Vec<_> =
            query.unwrap_or_default().split_whitespace().map(str::to_lowercase).collect();
        let scored = |IndexedFrame { dom, .. }: &IndexedFrame| {
            let mut nodes = dom.usable();
            // Text can be hovered, pictured and clicked too.
            let texts = query
                .map(|query| dom.suited(dom.showing(query), Purpose::Click))
                .unwrap_or_default();
            // So can a named part of the page, and things can be dropped on it.
            let is_named = |node: &NodeId| {
                let label = dom.page.attr(*node, "aria-label").zip(query);
                dom.is_shown(*node) && label.is_some_and(|(label, query)| has_phrase(label, query))
            };
            for node in texts.into_iter().chain(dom.elements().filter(is_named)) {
                nodes.extend((!dom.is_control(node) && !nodes.contains(&node)).then_some(node));
            }
            let dialogs = dom.dialogs();
            nodes.sort_by_cached_key(|node| {
                let is_exact = query.is_some_and(|query| plain(&dom.name(*node)) == plain(query));
                (!dialogs.iter().any(|dialog| dom.page.contains(*dialog, *node)), !is_exact)
            });
            nodes.into_iter().map(|node| (node, score(dom, node, &words))).collect::<Vec<_>>()
        };
        let scored: Vec<_> = indexed_frames.iter().map(scored).collect();
        // All of the words, or else as many of them as anything has.
        let best = scored
            .iter()
            .flatten()
            .map(|(_, score)| *score)
            .max()
            .unwrap_or(0)
            .max(words.len().min(1));
        let (mut listed, mut total) = (Vec::new(), 0);
        for (indexed, scored) in indexed_frames.iter().zip(scored) {
            let mut nodes: Vec<_> = scored
                .into_iter()
                .filter(|(_, score)| *score == best)
                .map(|(node, _)| node)
                .collect();
            total += nodes.len();
            let mut texts = 0..MOST_TEXTS;
            let dom = &indexed.dom;
            nodes.retain(|node| {
                dom.is_control(*node) || dom.bare_role(*node).is_some() || texts.next().is_some()
            });
            nodes.truncate(most - listed.len());
            listed.extend(self.describe(snapshots, indexed, &nodes));
        }
        (listed, total)
    }

    pub fn one(&mut self, snapshots: &[FrameSnapshot], found: Found) -> Option<Listed> {
        self.describe(
            snapshots,
            &IndexedFrame::new(found.snapshot, snapshots.get(found.snapshot)?),
            &[found.node],
        )
        .pop()
    }

    /// With all that it holds.
    pub fn whole(&mut self, snapshots: &[FrameSnapshot], found: Found) -> Option<Listed> {
        let field = Dom::new(&snapshots.get(found.snapshot)?.page).field(found.node);
        Some(Listed { content: FieldContent::whole(field), ..self.one(snapshots, found)? })
    }

    pub(super) fn describe(
        &mut self,
        snapshots: &[FrameSnapshot],
        indexed: &IndexedFrame,
        nodes: &[NodeId],
    ) -> Vec<Listed> {
        let (dom, frame) = (&indexed.dom, frame_name(snapshots, indexed.at));
        let one = |(r#ref, node): (String, &NodeId)| Listed {
            r#ref,
            role: role_of(dom, *node).to_owned(),
            name: Some(dom.name_excerpt(*node))
                .filter(|name| !name.is_empty() && !dom.is_caret(*node))
                .or_else(|| dom.icon(*node))
                .unwrap_or_default(),
            context: dom.context_excerpt(*node),
            state: dom.states(*node).into_iter().map(str::to_owned).collect(),
            content: FieldContent::brief(dom.field(*node)),
            frame: frame.clone(),
            size: dom
                .page
                .layout(*node)
                .filter(|_| role_of(dom, *node) == "canvas")
                .map(|layout| [layout.rect.width as u32, layout.rect.height as u32]),
        };
        self.name(indexed, nodes).into_iter().zip(nodes).map(one).collect()
    }
}

fn role_of<'a>(dom: &Dom<'a>, node: NodeId) -> &'a str {
    match (dom.role(node), dom.is_control(node)) {
        ("" | "listitem" | "cell" | "row" | "img", true) => "clickable",
        ("", false) => dom.bare_role(node).unwrap_or("text"),
        (role, false) => dom.bare_role(node).unwrap_or(role),
        (role, true) => role,
    }
}

fn score(dom: &Dom, node: NodeId, words: &[String]) -> usize {
    if words.is_empty() {
        return 0;
    }
    let marks = ["id", "name", "placeholder", "type"]
        .map(|name| dom.page.attr(node, name).unwrap_or_default())
        .join(" ");
    let kind = if dom.is_field(node) { "field input" } else { "" };
    let all = format!(
        "{} {} {} {marks} {kind}",
        role_of(dom, node),
        Some(dom.name(node))
            .filter(|name| !name.is_empty() && !dom.is_caret(node))
            .or_else(|| dom.icon(node))
            .unwrap_or_default(),
        dom.setting(node).summary()
    )
    .to_lowercase();
    words.iter().filter(|word| all.contains(word.as_str())).count()
}

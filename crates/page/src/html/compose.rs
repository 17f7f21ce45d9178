//! Lays the draft out in document order, with shadow roots and slots composed as a browser would.

use std::iter::successors;

use foldhash::{HashMap, HashMapExt};

use super::names::is_frame;
use super::sink::{Draft, DraftNode, Handle, attr};
use super::streamed::Streamed;
use crate::Page;
use crate::builder::store;

/// The document, frame or shadow root whose style sheets apply to a node.
type Scope = u32;

enum Step {
    /// A node, and its later siblings too if `siblings`.
    Visit {
        node: Handle,
        scope: Scope,
        siblings: bool,
    },
    Close,
}

/// The page, and the scope of each of its nodes.
pub(super) fn compose(draft: Draft) -> (Page, Vec<Scope>) {
    let Draft { nodes, mut builder, .. } = draft;
    builder.page.nodes.reserve(nodes.len());
    let streamed = Streamed::find(&builder.page, &nodes);
    let mut scopes = vec![0];
    let mut slots: HashMap<(Scope, String), Vec<Step>> = HashMap::new();
    let mut steps = vec![Step::Visit { node: nodes[0].first, scope: 0, siblings: true }];
    while let Some(step) = steps.pop() {
        let Step::Visit { node: handle, scope, siblings } = step else {
            builder.close();
            continue;
        };
        let Some(node) = nodes.get(handle).filter(|_| handle != 0) else { continue };
        if siblings && node.next != 0 {
            steps.push(Step::Visit { node: node.next, scope, siblings });
        }
        if node.is_text {
            builder.text_stored(node.string);
            scopes.resize(builder.page.nodes.len(), scope);
            continue;
        }
        let string = if node.string.start == node.string.end {
            store(&mut builder.page.strings, &node.name.local)
        } else {
            node.string
        };
        if builder.page.string(string) == "template" {
            let holder = streamed.holders.get(&handle).and_then(|&holder| nodes.get(holder));
            steps.extend(holder.map(|holder| Step::Visit {
                node: holder.first,
                scope,
                siblings: true,
            }));
            continue;
        }
        if streamed.moved.contains(&handle) {
            continue;
        }
        builder.open_stored(string, node.attrs);
        scopes.push(scope);
        steps.push(Step::Close);

        let page = &builder.page;
        let children =
            || successors(Some(node.first), |&at| Some(nodes[at].next)).take_while(|&at| at != 0);
        let slot_name = |node, key| attr(page, node, key).unwrap_or_default().to_owned();
        if let Some(root) = children().find(|&child| is_shadow_root(page, &nodes[child])) {
            for child in children().filter(|&child| child != root) {
                let slot = slots.entry((root as Scope, slot_name(&nodes[child], "slot")));
                slot.or_default().push(Step::Visit { node: child, scope, siblings: false });
            }
            steps.push(Step::Visit {
                node: nodes[root].first,
                scope: root as Scope,
                siblings: true,
            });
        } else if page.string(string) == "slot"
            && let Some(assigned) = slots.remove(&(scope, slot_name(node, "name")))
        {
            steps.extend(assigned.into_iter().rev());
        } else {
            let scope = if is_frame(page.string(string)) { handle as Scope } else { scope };
            steps.push(Step::Visit { node: node.first, scope, siblings: true });
        }
    }
    (builder.finish(), scopes)
}

fn is_shadow_root(page: &Page, node: &DraftNode) -> bool {
    // Chromium writes the older spelling into MHTML.
    node.name.local == html5ever::local_name!("template")
        && ["shadowrootmode", "shadowroot", "shadowmode"]
            .iter()
            .any(|key| attr(page, node, key).is_some())
}

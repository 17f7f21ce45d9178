//! Finding documents, and waiting until the browser has built them.

use std::time::{Duration, Instant};

use crate::backend::{Copied, POLL, copy};
use crate::{Backend, Detail, Document, Error, Node, Role, Snapshot, Window, gather};

/// Picks documents by their address and title.
pub type Wanted<'a> = &'a (dyn Fn(&Document) -> bool + Sync);

/// Waits up to `patience` for the browser to build its tree.
pub fn take_from<B: Backend>(
    backend: &mut B,
    wanted: Wanted<'_>,
    patience: Duration,
    deadline: Instant,
) -> Result<Snapshot, Error> {
    backend.check_permission()?;
    let started = Instant::now();
    loop {
        let (windows, state) = look(backend, wanted, deadline)?;
        let wait = match state {
            State::Built => Duration::ZERO,
            State::LacksWanted => patience / 3,
            State::Building => patience,
        };
        if Instant::now() + POLL >= deadline.min(started + wait) {
            if windows
                .iter()
                .flat_map(|window| &window.documents)
                .all(|document| document.url.is_empty())
            {
                return Err(Error::unreadable("no web content appeared in it"));
            }
            return Ok(Snapshot { source: B::SOURCE, windows });
        }
        backend.insist();
        std::thread::sleep(POLL);
    }
}

enum State {
    Built,
    /// Documents appear one by one, so the wanted one may yet come.
    LacksWanted,
    Building,
}

fn look<B: Backend>(
    backend: &mut B,
    wanted: Wanted<'_>,
    deadline: Instant,
) -> Result<(Vec<Window>, State), Error> {
    let mut windows = Vec::new();
    let (mut has_content, mut has_wanted, mut is_building) = (false, false, false);
    for (mut window, handle) in backend.windows()? {
        let (outline, _) = copy(backend, handle, Detail::Outline, deadline)?;
        let mut is_wanted_here = false;
        for (node, handle) in outline.into_iter().filter(|(node, _)| node.role == Role::Document) {
            let url = node.attr("url").unwrap_or_default().to_owned();
            let mut document = Document { url, title: node.name, nodes: Vec::new() };
            has_content |= !document.url.is_empty();
            if wanted(&document) {
                let (mut nodes, is_whole) = copy(backend, handle, Detail::Full, deadline)?;
                let is_whole = is_whole && is_in_place(backend, &nodes)?;
                let is_partial = is_whole
                    && !window.minimised
                    && !gather::gather(backend, &mut nodes, deadline)?;
                if let Some((root, _)) = nodes.first_mut() {
                    root.set("aria-busy", if is_whole { "" } else { "true" });
                    root.set("data-undrawn", if is_partial { "true" } else { "" });
                }
                document.nodes = nodes.into_iter().map(|(node, _)| node).collect();
                is_building |= !is_whole || has_empty_document(&document.nodes);
                is_wanted_here = true;
            }
            window.documents.push(document);
        }
        // A document has no address until it is built. Chrome's unopened pop-ups never get one.
        let (built, all) = (
            window.documents.iter().filter(|document| !document.url.is_empty()).count(),
            window.documents.len(),
        );
        is_building |= is_wanted_here && built < all.min(2);
        has_wanted |= is_wanted_here;
        windows.push(window);
    }
    windows.sort_by_key(|window| (!window.active, window.minimised));
    let state = match (has_content && !is_building, has_wanted) {
        (false, _) => State::Building,
        (true, false) => State::LacksWanted,
        (true, true) => State::Built,
    };
    Ok((windows, state))
}

/// Boxes are places on the screen, so those read while a panel slides open do not fit together.
fn is_in_place<B: Backend>(backend: &mut B, nodes: &Copied<B::Handle>) -> Result<bool, Error> {
    let Some((root, handle)) = nodes.first() else { return Ok(true) };
    let now = backend.describe(std::slice::from_ref(handle), Detail::Full)?.pop().flatten();
    Ok(now.is_some_and(|now| now.node.rect == root.rect))
}

/// Chrome shows a document or a frame some time before its content. Tiny frames are often empty for good.
fn has_empty_document(nodes: &[Node]) -> bool {
    nodes.iter().enumerate().any(|(at, node)| {
        (node.role == Role::Document || node.attr("tag") == Some("iframe"))
            && node.rect.is_none_or(|[_, _, _, height]| height > 100.0 || at == 0)
            && nodes.get(at + 1).is_none_or(|next| next.depth <= node.depth)
    })
}

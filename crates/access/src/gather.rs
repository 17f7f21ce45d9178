//! Getting at what a document only draws when it is near the view.
//!
//! What is not drawn leaves no trace in the tree, and no scroll offset is exposed. So the outermost
//! text is scrolled into view for as long as that brings more, and then the view is put back.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use crate::backend::{Copied, POLL, copy};
use crate::{Backend, Detail, Error, Node, Role};

const PATIENCE: Duration = Duration::from_secs(10);
/// Chrome sends a change of position within half a second.
const MOVE_PATIENCE: Duration = Duration::from_millis(1200);
const DRAW_TIME: Duration = Duration::from_millis(250);

type Point = [f32; 2];

struct Text<'a, Handle> {
    name: &'a str,
    handle: &'a Handle,
    corner: Point,
}

/// Adds to `nodes` what scrolling brings. Returns false if some of it could not be had.
pub(crate) fn gather<B: Backend>(
    backend: &mut B,
    nodes: &mut Copied<B::Handle>,
    deadline: Instant,
) -> Result<bool, Error> {
    let Some((Node { rect: Some([_, top, _, height]), .. }, root)) = nodes.first().cloned() else {
        return Ok(true);
    };
    let give_up = deadline.min(Instant::now() + PATIENCE);
    let middle = top + height / 2.0;
    for side in [-1.0, 1.0] {
        let edge = |nodes: &Copied<B::Handle>| {
            let outermost = texts(nodes)
                .max_by(|a, b| (a.corner[1] * side).total_cmp(&(b.corner[1] * side)))?;
            Some((outermost.name.to_owned(), outermost.handle.clone(), outermost.corner))
        };
        let Some((name, anchor, home)) =
            edge(nodes).filter(|(.., [_, y])| (y - middle) * side > height / 2.0)
        else {
            continue;
        };
        let mut latest = Vec::new();
        let mut explore = || {
            while let Some((_, handle, [x, _])) = edge(nodes) {
                if !move_once(backend, &handle, [x, middle])? {
                    break;
                }
                std::thread::sleep(DRAW_TIME);
                latest = copy(backend, root.clone(), Detail::Full, deadline)?.0;
                let (is_more, is_less) = (has_more(&latest, nodes), has_more(nodes, &latest));
                if !is_more {
                    break;
                }
                // A virtualised list drops as much as it adds, and its rows have no keys here to merge by.
                if is_less || Instant::now() > give_up {
                    return Ok(false);
                }
                nodes.clone_from(&latest);
            }
            Ok::<_, Error>(true)
        };
        let (explored, count) = (explore(), nodes.len());
        // Such a list may also have replaced the anchor with a node that says the same.
        let twin = texts(&latest).find(|text| text.name == name).map(|text| text.handle.clone());
        let anchor = if corner(backend, &anchor)?.is_some() { Some(anchor) } else { twin };
        anchor.map_or(Ok(()), |anchor| move_exactly(backend, &anchor, home))?;
        if !explored? {
            return Ok(false);
        }
        // The boxes were last read while the view was elsewhere.
        if edge(nodes).is_some_and(|(.., corner)| corner != home) {
            *nodes = copy(backend, root.clone(), Detail::Full, deadline)?.0;
        }
        if nodes.len() < count {
            return Ok(false);
        }
    }
    Ok(true)
}

fn has_more<H>(nodes: &Copied<H>, than: &Copied<H>) -> bool {
    let known: HashSet<&str> = texts(than).map(|text| text.name).collect();
    texts(nodes).count() > texts(than).count()
        || texts(nodes).any(|text| !known.contains(text.name))
}

fn texts<H>(nodes: &Copied<H>) -> impl Iterator<Item = Text<'_, H>> {
    // Text for screen readers is often placed far off, in a box of one pixel.
    let mut speck = None;
    nodes.iter().filter_map(move |(node, handle)| {
        speck = speck.filter(|depth| node.depth > *depth);
        let [x, y, width, _] = node.rect.filter(|_| speck.is_none())?;
        speck = (width <= 2.0).then_some(node.depth);
        (node.role == Role::Text && speck.is_none()).then_some(Text {
            name: &node.name,
            handle,
            corner: [x, y],
        })
    })
}

/// Chrome lands a fixed distance from the point that it is given, so the miss is measured and allowed for.
fn move_exactly<B: Backend>(
    backend: &mut B,
    handle: &B::Handle,
    [x, y]: Point,
) -> Result<(), Error> {
    let mut aim = y;
    for attempt in 0..3 {
        let Some([_, now]) = corner(backend, handle)?.filter(|[_, now]| *now != y) else { break };
        aim += if attempt == 0 { 0.0 } else { y - now };
        if !move_once(backend, handle, [x, aim])? {
            break;
        }
    }
    Ok(())
}

/// Returns whether the node has moved, once it has come to rest.
fn move_once<B: Backend>(backend: &mut B, handle: &B::Handle, to: Point) -> Result<bool, Error> {
    let before = corner(backend, handle)?;
    let (started, mut last) = (Instant::now(), before);
    if !backend.scroll(handle, to)? {
        return Ok(false);
    }
    while started.elapsed() < MOVE_PATIENCE {
        std::thread::sleep(POLL / 2);
        let now = corner(backend, handle)?;
        if now != before && now == last {
            break;
        }
        last = now;
    }
    Ok(last != before)
}

fn corner<B: Backend>(backend: &mut B, handle: &B::Handle) -> Result<Option<Point>, Error> {
    let described = backend.describe(std::slice::from_ref(handle), Detail::Full)?.pop().flatten();
    Ok(described.and_then(|described| described.node.rect).map(|[x, y, ..]| [x, y]))
}

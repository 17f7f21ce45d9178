//! What each system's accessibility API has to offer, and copying a subtree through it, a level at a
//! time so that calls can be batched.

use std::time::{Duration, Instant};

use crate::error::MAX_NODES;
use crate::{Error, Node, Role, Source, Window};

pub(crate) const POLL: Duration = Duration::from_millis(100);

/// One system's accessibility API.
pub trait Backend {
    type Handle: Clone;
    const SOURCE: Source;

    fn check_permission(&mut self) -> Result<(), Error>;

    /// The browsers' windows, without documents. Asking is what makes Chrome build its tree.
    fn windows(&mut self) -> Result<Vec<(Window, Self::Handle)>, Error>;

    /// One answer for each handle, in order. `None` for a node that has gone.
    fn describe(
        &mut self,
        handles: &[Self::Handle],
        detail: Detail,
    ) -> Result<Vec<Option<Described<Self::Handle>>>, Error>;

    /// Called each time that the tree is found missing or empty, for any stronger way of asking.
    fn insist(&mut self) {}

    /// Scrolls so that a node's top left corner is at this point. False if the system cannot do that.
    fn scroll(&mut self, _handle: &Self::Handle, _to: [f32; 2]) -> Result<bool, Error> {
        Ok(false)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Only whether each node is a document, and if so its address and title.
    Outline,
    Full,
}

pub struct Described<Handle> {
    pub node: Node,
    pub children: Vec<Handle>,
}

pub(crate) type Copied<Handle> = Vec<(Node, Handle)>;

/// A subtree in document order, and whether none of it vanished while it was read.
pub(crate) fn copy<B: Backend>(
    backend: &mut B,
    root: B::Handle,
    detail: Detail,
    deadline: Instant,
) -> Result<(Copied<B::Handle>, bool), Error> {
    // Nodes in the order read, each with the positions of its children in this same list.
    let mut read = Vec::new();
    let mut level = vec![root];
    let mut queued = 1;
    while !level.is_empty() {
        if Instant::now() >= deadline {
            return Err(Error::Timeout);
        }
        let mut next = Vec::new();
        for (described, handle) in backend.describe(&level, detail)?.into_iter().zip(level) {
            read.push(described.map(|Described { node, children }| {
                let first = queued;
                if detail == Detail::Full || node.role != Role::Document {
                    queued += children.len();
                    next.extend(children);
                }
                (node, handle, first..queued)
            }));
        }
        if queued > MAX_NODES {
            return Err(Error::TooLarge);
        }
        level = next;
    }
    let is_whole = read.iter().all(Option::is_some);
    let mut nodes = Vec::with_capacity(read.len());
    let mut stack = vec![(0, 0)];
    while let Some((at, depth)) = stack.pop() {
        if let Some((node, handle, children)) = read.get_mut(at).and_then(Option::take) {
            stack.extend(children.rev().map(|child| (child, depth + 1)));
            nodes.push((Node { depth, ..node }, handle));
        }
    }
    Ok((nodes, is_whole))
}

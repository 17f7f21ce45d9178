//! What the recorder and an agent's memory share, as they note steps in a draft: what a click has chosen, where a drag
//! has ended, what the page then showed, and whether the tab is logged in.

mod choices;
mod days;
mod destination;
mod session;
mod watch;

pub use choices::{Choosing, Clicked, Part};
pub use destination::{destination, is_peer};
pub use session::Session;
pub use watch::Watch;

use tabreel_locate::{Dom, Purpose};
use tabreel_page::NodeId;
use tabreel_script::Pointer;

use crate::pointer::Frame;

/// A document, just before an input.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub dom: &'a Dom<'a>,
    pub world: &'a str,
    pub frame: &'a Frame,
}

impl Seen<'_> {
    pub fn pointer(&self, node: NodeId, purpose: Purpose) -> Pointer {
        self.frame.around(self.dom, node, purpose)
    }
}

/// Elements that are made from one template share this.
fn kind_of<'a>(dom: &Dom<'a>, node: NodeId) -> (&'a str, Option<&'a str>) {
    (dom.page.tag(node), dom.page.classes(node).next())
}

/// An element, and then its ancestors.
pub fn upwards(dom: &Dom, node: NodeId) -> impl Iterator<Item = NodeId> {
    [node].into_iter().chain(dom.page.ancestors(node))
}

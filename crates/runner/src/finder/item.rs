//! The element that a loop has come to.

use tabreel_browser::act::RowPlace;
use tabreel_locate::has_phrase;
use tabreel_page::NodeId;

use super::StepFinder;
use crate::attempt::handle_of;
use crate::indexed::IndexedFrame;

/// One of the elements that a `for_each` goes through.
#[derive(Clone)]
pub struct Item {
    pub among: StepFinder,
    pub text: String,
    /// The piece of its text that no other had.
    pub key: Option<String>,
    pub world: String,
    pub handle: u32,
    /// Where to scroll for it, if its list holds only the rows in view.
    pub place: Option<RowPlace>,
    /// Its frame, among those of a look.
    pub snapshot: usize,
    /// Another gathered row reads the same, so it cannot be found again.
    pub has_twin: bool,
}

impl Item {
    /// A node can be given to another record, so it counts only while it has its words.
    pub fn find(&self, indexed: &IndexedFrame) -> Option<NodeId> {
        if self.has_twin {
            return None;
        }
        let hits = self.among.hits(std::slice::from_ref(indexed)).ok()?;
        let all = hits.into_iter().find(|hits| !hits.is_empty())?;
        let those = |fits: &dyn Fn(&str) -> bool| -> Vec<_> {
            all.iter()
                .map(|found| found.node)
                .filter(|node| fits(&indexed.dom.content(*node)))
                .collect()
        };
        let same = those(&|text| text == self.text);
        let own = same.iter().find(|node| {
            indexed.snapshot.world == self.world
                && handle_of(indexed.snapshot, **node) == self.handle
        });
        let by_key =
            || match those(&|text| self.key.as_ref().is_some_and(|key| has_phrase(text, key)))
                .as_slice()
            {
                [only] => Some(*only),
                _ => None,
            };
        own.or(same.first().filter(|_| same.len() == 1)).copied().or_else(by_key)
    }
}

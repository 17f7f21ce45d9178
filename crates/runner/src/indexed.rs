//! A snapshot that is ready to be searched.

use tabreel_browser::act::{FrameSnapshot, Query};
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, Kind, Locator};
use tabreel_page::NodeId;

use crate::{Error, Found};

pub struct IndexedFrame<'a> {
    pub at: usize,
    pub snapshot: &'a FrameSnapshot,
    pub dom: Dom<'a>,
}

impl<'a> IndexedFrame<'a> {
    pub fn new(at: usize, snapshot: &'a FrameSnapshot) -> Self {
        Self { at, snapshot, dom: Dom::new(&snapshot.page) }
    }

    /// Hidden elements too. `queries` begin with those that the snapshot was taken with.
    pub fn matches(&self, locator: &Locator, queries: &[Query]) -> Result<Vec<NodeId>, Error> {
        let Some(query) = query_of(locator) else { return Ok(self.dom.all_matches(locator)) };
        let handles = queries
            .iter()
            .position(|asked| *asked == query)
            .and_then(|at| self.snapshot.matches.get(at)?.as_ref());
        let invalid = || {
            Error::new(
                ErrorKind::InvalidLocator,
                format!("{locator} is not valid"),
                "Correct it. To match words, use a `text` locator.",
            )
        };
        Ok(handles
            .ok_or_else(invalid)?
            .iter()
            .filter_map(|handle| self.dom.by_handle(*handle))
            .collect())
    }
}

pub fn indexed_of<'a, 'b>(
    indexed_frames: &'a [IndexedFrame<'b>],
    found: Found,
) -> Option<&'a IndexedFrame<'b>> {
    indexed_frames.iter().find(|indexed| indexed.at == found.snapshot)
}

pub fn query_of(locator: &Locator) -> Option<Query> {
    match locator.kind {
        Kind::Selector => Some(Query::Css(locator.value.clone())),
        Kind::Xpath => Some(Query::Xpath(locator.value.clone())),
        _ => None,
    }
}

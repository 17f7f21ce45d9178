//! Elements together with the rows that scrolling brings, as a read would gather them.

use std::time::Duration;

use tabreel_page::NodeId;
use url::Url;

use super::FrameSnapshot;
use crate::capture::Reader;
use crate::messages::{Position, Query, Request};
use crate::page_script::PageScript;
use crate::tree::{Item, Tree};
use crate::{Error, Plan, Tab, Warning};

/// Gathered rows are numbered from here, since a list may have drawn them all with the same few elements.
const FIRST_ROW_HANDLE: u32 = 1 << 31;

/// Where a gathered row is drawn.
#[derive(Clone, Copy, Debug)]
pub struct RowPlace {
    scroller: u32,
    pub offset: f64,
}

impl FrameSnapshot {
    /// The same document with all the rows in and around these elements, unless it has no more. The result holds only
    /// what is visible, and is for reading: its rows are no longer in the page.
    pub async fn gather(
        &self,
        tab: &dyn Tab,
        elements: Vec<u32>,
        queries: &[Query],
        longest: Duration,
    ) -> Result<Option<(Self, Vec<Warning>)>, Error> {
        let script = PageScript { tab, frame: self.frame.clone() };
        let scope = Request::Scope { elements, queries: queries.into() };
        if script.ask::<Option<bool>>(scope).await? != Some(true) {
            return Ok(None);
        }
        let plan = Plan::within(longest);
        let mut reader = Reader { script, ..Reader::new(tab, &plan) };
        reader.settle().await?;
        reader.warnings.clear();
        let (mut tree, _) = reader.copy().await?;
        let rows = tree.lists.values_mut().flatten();
        let opened = rows
            .filter_map(|item| if let Item::Open(element) = item { Some(element) } else { None });
        opened.zip(FIRST_ROW_HANDLE..).for_each(|(element, handle)| element.id = handle);
        // What a frame shows is not among its parent's elements.
        tree.frames.clear();
        let matches = (0..queries.len()).map(|number| Some(matches_in(&tree, number))).collect();
        let page = Tree { has_handles: true, ..tree }.into_page(Url::parse(&self.url).ok());
        Ok(Some((Self { page, matches, ..self.clone() }, reader.warnings)))
    }

    /// For an element of a gathered row.
    pub fn place_of(&self, node: NodeId) -> Option<RowPlace> {
        let mut holders = [node].into_iter().chain(self.page.ancestors(node));
        let (scroller, offset) =
            holders.find_map(|row| self.page.attr(row, ":at"))?.split_once(' ')?;
        Some(RowPlace { scroller: scroller.parse().ok()?, offset: offset.parse().ok()? })
    }

    /// Scrolls to where a row was, and returns where the scroller stands, if it is still there.
    pub async fn show(&self, tab: &dyn Tab, place: RowPlace) -> Result<Option<Position>, Error> {
        let RowPlace { scroller, offset } = place;
        PageScript { tab, frame: self.frame.clone() }
            .ask(Request::ShowRow { scroller, offset })
            .await
    }
}

/// In the order of the page. The handles of rows that the gathered ones stand in for lead nowhere.
fn matches_in(tree: &Tree, query: usize) -> Vec<u32> {
    let number = query.to_string();
    let with_rows = tree.items.iter().flat_map(|item| {
        let rows = if let Item::Open(element) = item { tree.lists.get(&element.id) } else { None };
        [item].into_iter().chain(rows.into_iter().flatten())
    });
    let matched = with_rows.filter_map(|item| match item {
        Item::Open(element) if element.attr(":match")?.split(' ').any(|one| one == number) => {
            Some(element.id)
        }
        _ => None,
    });
    matched.collect()
}

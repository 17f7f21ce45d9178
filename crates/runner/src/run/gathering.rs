//! Rows that are in the page only while they are in view: gathering them for a step, and going back to one.

use std::collections::HashMap;
use std::time::Duration;

use tabreel_browser::Warning;
use tabreel_browser::act::{FrameSnapshot, look};
use tabreel_browser::wait::Poll;
use tabreel_error::ErrorKind;
use tabreel_script::{Step, StepKind};

use super::Run;
use crate::Error;
use crate::attempt::{Finder, Found, handle_of};
use crate::finder::{Item, StepFinder};

/// Enough for some ten thousand rows. A step's `timeout` can give more.
pub(super) const LONGEST_GATHERING: Duration = Duration::from_secs(120);
/// How long a list may take to draw the rows that it has been scrolled to.
const DRAWN_WITHIN: Duration = Duration::from_secs(1);

impl Run<'_> {
    /// What `finder` matches once the lists in and around `found` have been gathered. Without `all`, that is the same
    /// element, with all its rows.
    pub(super) async fn gathered(
        &mut self,
        step: &Step,
        finder: &StepFinder,
        (mut snapshots, found): (Vec<FrameSnapshot>, Vec<Found>),
        all: bool,
    ) -> Result<(Vec<FrameSnapshot>, Vec<Found>), Error> {
        let at = found.first().map_or(0, |found| found.snapshot);
        let in_one_frame = found.iter().all(|found| found.snapshot == at);
        let Some(snapshot) = snapshots.get_mut(at).filter(|_| in_one_frame) else {
            return Ok((snapshots, found));
        };
        let handles: Vec<_> = found.iter().map(|found| handle_of(snapshot, found.node)).collect();
        let longest = LONGEST_GATHERING.max(step.escalation.timeout);
        let Some((whole, warnings)) =
            snapshot.gather(self.tab(), handles.clone(), finder.queries(), longest).await?
        else {
            return Ok((snapshots, found));
        };
        let is_endless = warnings.contains(&Warning::EndlessFeed);
        self.heed(warnings)?;
        // How much of such a feed has come is chance, and no ground for acting on it.
        if is_endless && matches!(step.kind, StepKind::ForEach { .. }) {
            return Ok((snapshots, found));
        }
        let drawn = std::mem::replace(snapshot, whole);
        let frames = finder.indexed_frames(&snapshots);
        let again: Vec<_> = if all {
            finder.hits(&frames)?.into_iter().find(|hits| !hits.is_empty()).unwrap_or_default()
        } else {
            let dom = frames.iter().find(|frame| frame.at == at).map(|frame| &frame.dom);
            let same = handles.iter().filter_map(|handle| dom?.by_handle(*handle));
            same.map(|node| Found::new(at, node)).collect()
        };
        if !again.is_empty() {
            return Ok((snapshots, again));
        }
        // It is a part that a grid or an editor draws for itself, and that has no place in a table or in code.
        let has_rows = snapshots.get(at).is_some_and(|whole| {
            whole
                .page
                .descendants(whole.page.root())
                .any(|node| whole.page.attr(node, ":at").is_some())
        });
        if has_rows {
            let message = format!("{:?} holds only the rows that are in view", finder.description);
            return Err(Error::new(
                ErrorKind::Incomplete,
                message,
                "Name the whole grid or editor instead, or its rows.",
            ));
        }
        snapshots.splice(at..=at, [drawn]);
        Ok((snapshots, found))
    }

    /// Lost rows fail the step. Anything else that is missing is said in the run's result.
    pub(super) fn heed(&mut self, warnings: Vec<Warning>) -> Result<(), Error> {
        if let Some(lost) = warnings.iter().find(|warning| warning.means_lost_rows()) {
            let hint =
                "Narrow the list first, or give the step a `timeout` of more than two minutes.";
            return Err(Error::new(ErrorKind::Incomplete, lost, hint));
        }
        for warning in warnings {
            let (kind, incomplete) = (warning.kind(), warning.means_incomplete());
            self.warn(tabreel_extract::Warning { kind, message: warning.to_string(), incomplete });
        }
        Ok(())
    }

    /// If a step is about a loop's gathered row, scrolls until that is drawn. The rows before it may have been
    /// deleted meanwhile, so a row that is not in its old place is sought from the top.
    pub(super) async fn bring_item(&self, step: &Step) -> Result<(), Error> {
        let is_gathered = self.items.iter().any(|(_, item)| item.place.is_some());
        let finder =
            (is_gathered && step.target().is_some()).then(|| self.finder(step)).transpose()?;
        let Some((item, _)) = finder.and_then(|finder| finder.item) else { return Ok(()) };
        let Some(mut place) = item.place else { return Ok(()) };
        // A part of its text is proof only beside its neighbours, but the whole of it is anywhere.
        if self.appears(&Item { key: None, ..*item.clone() }, Duration::ZERO).await? {
            return Ok(());
        }
        let snapshots = look(self.tab(), &[], item.among.frames()).await?;
        let Some(frame) = snapshots.get(item.snapshot) else { return Ok(()) };
        let (mut patience, mut next) = (DRAWN_WITHIN, 0.0);
        while let Some(position) = frame.show(self.tab(), place).await? {
            if self.appears(&item, patience).await? || next > position.extent + position.view {
                break;
            }
            (place.offset, patience) = (next, DRAWN_WITHIN / 10);
            next += position.view.max(40.0) * 0.8;
        }
        Ok(())
    }

    async fn appears(&self, item: &Item, patience: Duration) -> Result<bool, Error> {
        let mut poll = Poll::within(patience);
        loop {
            let snapshots = look(self.tab(), item.among.queries(), item.among.frames()).await?;
            let frames = item.among.indexed_frames(&snapshots);
            let is_there = frames.iter().any(|frame| item.find(frame).is_some());
            if is_there || !poll.again().await {
                return Ok(is_there);
            }
        }
    }
}

/// A row that is out of view must not be mistaken for one in view that reads the same.
pub(super) fn tell_apart(items: &mut [Item]) {
    let (mut texts, mut keys) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    for item in items.iter() {
        *texts.entry(item.text.clone()).or_default() += 1;
        *keys.entry(item.key.clone()).or_default() += 1;
    }
    for item in items.iter_mut().filter(|item| item.place.is_some()) {
        item.has_twin = texts.get(&item.text) > Some(&1);
        item.key.take_if(|key| keys.get(&Some(key.clone())) > Some(&1));
    }
}

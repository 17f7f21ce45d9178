//! Walking a list that holds only the rows in view, from its start to its end.

use std::time::Duration;

use tokio::time::Instant;

use super::Warning;
use super::gaps::Gap;
use super::reader::{Gathered, Reader};
use super::rows::{Joined, Row, rows_of};
use crate::messages::{Rows, Snapshot, Track};
use crate::tree::Item;
use crate::{Error, tree};

const LONGEST_FILL: Duration = Duration::from_secs(5);
/// In one scroller.
const MOST_LISTS: usize = 6;

impl Reader<'_> {
    /// Walks each of a track's lists in turn. `from_start` is a snapshot taken with the track at its start, before any
    /// row had left it.
    pub async fn walk_lists(
        &mut self,
        mut track: Track,
        from_start: Option<&Snapshot>,
    ) -> Result<(), Error> {
        while track.list.is_some() && track.lists.len() <= MOST_LISTS && Instant::now() < self.until
        {
            let number = track.number;
            self.walk_list(track, from_start).await?;
            track = self.script.next_list(number).await?;
        }
        Ok(())
    }

    async fn walk_list(
        &mut self,
        mut track: Track,
        from_start: Option<&Snapshot>,
    ) -> Result<(), Error> {
        let mut earliest =
            from_start.map(|snapshot| self.rows_in(snapshot, &track)).unwrap_or_default();
        if from_start.is_none() {
            self.exhaust(&mut track, false).await?;
        }
        let mut joined = Joined::default();
        let (mut offset, mut last_joined) = (Some(0.0), None);
        let (mut has_gap, mut in_doubt) = (false, true);
        let (mut reached, mut idle_steps) = (0.0, 0);
        let first_extent = track.position.extent;
        let (mut first_head, mut last_foot, mut said) = (None::<Vec<Item>>, Vec::new(), None);
        let mut is_cut_short = false;
        while let Some(seen) = self.filled_rows(track.number, offset).await? {
            let Rows { items, frames, position, next, waiting, short, changes, .. } = seen;
            if seen.wide || !seen.head.is_empty() {
                earliest.clear();
            }
            // If the header has other columns than before, so have these rows.
            let columns = width_of(&seen.head);
            has_gap |= width_of(first_head.get_or_insert(seen.head)) != columns && seen.wide;
            (last_foot, said) = (seen.foot, seen.total);
            let shown = frames.iter().filter(|place| place.share > 0.0);
            self.frames_in_rows.extend(shown.map(|place| place.element));
            let held = joined.count().0;
            let view = rows_of(&items, track.sideways, self.plan.row_keys);
            if let Some(first) = view.first() {
                // Some lists drop their oldest rows for good, and then only the first snapshot has them.
                let earliest = std::mem::take(&mut earliest);
                if earliest.first().is_some_and(|oldest| !oldest.has_same_content(first)) {
                    joined.add(earliest, 0.0, true);
                }
                let way_back = last_joined.take();
                if joined.add(view, position.offset, way_back.is_none()) {
                    last_joined = Some(next.min(position.offset + position.view * 0.5));
                } else if way_back.is_some() {
                    offset = way_back;
                    continue;
                } else {
                    has_gap = true;
                }
            }
            has_gap |= waiting;
            in_doubt |= joined.count().0 > held;
            if Instant::now() >= self.until {
                self.warn(Warning::OutOfTime);
                is_cut_short = true;
                break;
            }
            let has_moved =
                (position.offset - std::mem::replace(&mut reached, position.offset)).abs() >= 1.0;
            idle_steps = if has_moved || offset.is_none() { 0 } else { idle_steps + 1 };
            if !position.is_at_end() && idle_steps > 5 {
                has_gap = true;
                break;
            } else if !position.is_at_end() {
                let step = if next > position.offset + 1.0 {
                    next
                } else {
                    position.offset + position.view * 0.8
                };
                offset = Some(step);
                if position.extent > first_extent * 3.0 && !self.may_grow() {
                    break;
                }
            } else if self.extend(&track, position.extent, changes, &mut in_doubt).await? {
                offset = None;
                if !self.may_grow() {
                    break;
                }
            } else {
                has_gap |= short;
                break;
            }
        }
        let (found, total) = joined.count();
        let total = total.max(said).filter(|total| *total > found);
        is_cut_short |= self.warnings.contains(&Warning::EndlessFeed);
        let gap = match has_gap || is_cut_short {
            true => Some(Gap::Rows { found, total }),
            false => total.map(|total| Gap::Paged { found, total }),
        };
        let items = [first_head.unwrap_or_default(), joined.into_items(), last_foot].concat();
        let place = track.lists.len().saturating_sub(1);
        self.lists.push(Gathered { track: track.number, place, items, gap });
        Ok(())
    }

    /// At the list's end, whose rows were taken after `changes`: returns whether there may be more.
    async fn extend(
        &mut self,
        track: &Track,
        extent: f64,
        changes: u64,
        in_doubt: &mut bool,
    ) -> Result<bool, Error> {
        let started = Instant::now();
        self.load_state = self.script.load_state().await?;
        self.await_answer(started, true).await?;
        let now = self.script.track(track.number).await?.position;
        if now.extent > extent + 4.0 || !now.is_at_end() {
            *in_doubt = true;
            return Ok(true);
        }
        // Rows may have been swapped for others with no change in length.
        if self.load_state.changes != changes && std::mem::take(in_doubt) {
            return Ok(true);
        }
        self.press().await
    }

    /// The rows at `offset`, once the page has drawn them or has stopped trying to.
    async fn filled_rows(
        &mut self,
        track: u32,
        offset: Option<f64>,
    ) -> Result<Option<Rows>, Error> {
        let started = Instant::now();
        let mut rows = self.script.rows(track, offset).await?;
        let mut idle_beats = 0;
        while let Some(Rows { filled: false, waiting, .. }) = rows {
            self.load_state = self.script.load_state().await?;
            self.wake().await?;
            let activity = self.load_state.activity.clone().unwrap_or_default();
            let elapsed = started.elapsed().as_secs_f64() * 1000.0;
            let is_coming = activity.requests.iter().any(|request| request.age < elapsed + 1000.0)
                || activity.answer.is_some_and(|delay| delay <= 2000.0 && elapsed < delay + 500.0)
                || waiting && elapsed < 700.0;
            idle_beats = if is_coming { 0 } else { idle_beats + 1 };
            if idle_beats > 2 || started.elapsed() > LONGEST_FILL || Instant::now() >= self.until {
                break;
            }
            rows = self.script.rows(track, None).await?;
        }
        if self.has_closed_roots {
            self.expose().await?;
            rows = self.script.rows(track, None).await?;
        }
        match rows {
            Some(Rows { wide: true, .. }) => self.script.whole_rows(track).await,
            rows => Ok(rows),
        }
    }

    fn rows_in(&self, snapshot: &Snapshot, track: &Track) -> Vec<Row> {
        let list =
            track.list.iter().flatten().next().and_then(|id| tree::find(&snapshot.items, *id));
        let mut rows = list
            .map(|(_, items)| rows_of(items, track.sideways, self.plan.row_keys))
            .unwrap_or_default();
        // A line of code has no place in a snapshot.
        rows.retain(Row::is_placed);
        rows.sort_by(Row::order);
        rows
    }
}

/// The number of cells in the first of `rows`.
fn width_of(rows: &[Item]) -> usize {
    let (first, _) = tree::split_content(rows.get(1..).unwrap_or_default());
    first
        .iter()
        .filter(|item| matches!(item, Item::Open(cell) if matches!(&*cell.tag, "th" | "td")))
        .count()
}

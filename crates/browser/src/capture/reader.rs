//! One document being read: its waits, its snapshots and what went wrong.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use url::Url;

use super::gaps::{self, Gap, Seen};
use super::patience::{Answering, Awaited, Settling, Verdict};
use super::{Aftermath, Moment, Plan, Warning};
use crate::messages::{LoadState, ReadyState, Snapshot};
use crate::page_script::PageScript;
use crate::tree::{Item, Tree};
use crate::{Error, FrameId, Tab};

/// A page that is still loading by then is read as it is.
pub const LONGEST_SETTLE: Duration = Duration::from_secs(10);
/// The most of a read's time that is kept back for copying and extracting the page.
const FOR_COPYING: Duration = Duration::from_secs(3);
/// The time between two samples of the load state: about a frame. Unlike a poll's it does not grow, since the verdicts go by it.
const BEAT: Duration = Duration::from_millis(15);

pub struct Reader<'a> {
    pub script: PageScript<'a>,
    pub plan: &'a Plan<'a>,
    /// How many frames deep the document is.
    pub depth: usize,
    pub longest_settle: Duration,
    /// Waiting and gathering end by then, which leaves time to copy and extract the page.
    pub until: Instant,
    /// A feed that keeps growing is followed until then.
    pub growth_until: Instant,
    /// How often it has grown.
    pub loads: usize,
    /// The latest.
    pub load_state: LoadState,
    pub has_closed_roots: bool,
    /// The document is to be copied once it has settled.
    pub will_copy: bool,
    /// A copy that was made while it had nothing under way, but was still being given time.
    pub early: Option<Snapshot>,
    pub lists: Vec<Gathered>,
    /// What the scrollers showed that may hold more than the page does at any one time.
    pub seen: Vec<Seen>,
    /// The frames that those lists' rows showed.
    pub frames_in_rows: HashSet<u32>,
    pub presses: Presses,
    pub warnings: Vec<Warning>,
}

#[derive(Default)]
pub struct Presses {
    /// A snapshot from before the latest press, and the length of the page's text then.
    pub kept: Option<(Snapshot, usize)>,
    pub has_strayed: bool,
}

impl Presses {
    /// The page as it was, if a press has replaced it.
    pub fn take_original(&mut self) -> Option<Snapshot> {
        self.kept.take().filter(|_| self.has_strayed).map(|(snapshot, _)| snapshot)
    }
}

/// All the rows that one list gave.
pub struct Gathered {
    pub track: u32,
    /// Which of the track's lists it is.
    pub place: usize,
    pub items: Vec<Item>,
    pub gap: Option<Gap>,
}

impl<'a> Reader<'a> {
    pub fn new(tab: &'a dyn Tab, plan: &'a Plan<'a>) -> Self {
        let left = plan.deadline.saturating_duration_since(Instant::now());
        let until = plan.deadline - (left / 4).min(FOR_COPYING);
        Self {
            script: PageScript { tab, frame: tab.main_frame() },
            plan,
            depth: 0,
            longest_settle: LONGEST_SETTLE,
            until,
            growth_until: until,
            loads: 0,
            load_state: LoadState::default(),
            has_closed_roots: false,
            will_copy: false,
            early: None,
            lists: Vec::new(),
            seen: Vec::new(),
            frames_in_rows: HashSet::new(),
            presses: Presses::default(),
            warnings: Vec::new(),
        }
    }

    /// A frame gets a little time even when its parent has used all that there was.
    pub fn child(&self, frame: FrameId, longest_settle: Duration) -> Self {
        Self {
            script: PageScript { tab: self.script.tab, frame },
            depth: self.depth + 1,
            longest_settle,
            until: self.until,
            growth_until: self.until,
            ..Self::new(self.script.tab, self.plan)
        }
    }

    pub fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub async fn settle(&mut self) -> Result<(), Error> {
        self.load_state = self.script.load_state().await?;
        let started = Instant::now();
        let until = self.until.min(started + self.longest_settle);
        if self.plan.thorough {
            self.script.listen(&self.load_state).await?;
        }
        let mut settling = Settling::default();
        for beat in 0u32.. {
            let verdict = match self.load_state.state {
                _ if self.plan.thorough => {
                    settling.observe(milliseconds(started), &self.load_state)
                }
                ReadyState::Loading => Verdict::Wait(Awaited::Document),
                ReadyState::Interactive if self.load_state.age < 2000.0 => {
                    Verdict::Wait(Awaited::Quiet)
                }
                _ => Verdict::Done,
            };
            match verdict {
                Verdict::Wait(awaited) if Instant::now() < until => {
                    if matches!(awaited, Awaited::MainContent | Awaited::Indicator) && beat % 16 < 2
                    {
                        // The content may be there, but out of sight; or be waiting to be seen.
                        self.expose().await?;
                        self.wake().await?;
                    }
                    let is_idle = awaited == Awaited::Quiet && self.load_state.is_idle();
                    if !is_idle {
                        self.early = None;
                    } else if self.will_copy && beat < 2 && self.early.is_none() {
                        self.early = Some(self.snapshot().await?);
                    }
                    self.beat().await?;
                }
                Verdict::Done | Verdict::Wait(Awaited::Quiet) => break,
                Verdict::Wait(awaited) | Verdict::Doubt(awaited) => {
                    self.warn(Warning::Unsettled(awaited));
                    break;
                }
            }
        }
        if self.depth == 0 && !self.plan.pause.is_zero() {
            sleep(self.plan.pause).await;
        }
        Ok(())
    }

    /// Gathers the settled document and its frames. Returns them with its HTTP status.
    pub async fn copy(&mut self) -> Result<(Tree, Option<u16>), Error> {
        let is_current = |early: &Snapshot| {
            early.changes == self.load_state.changes && self.load_state.is_idle()
        };
        let first = match self.early.take().filter(is_current) {
            Some(early) => early,
            None => self.snapshot().await?,
        };
        let snapshot = if self.plan.thorough {
            self.gather(first).await?
        } else {
            self.note_what_is_left().await?;
            first
        };
        let (lists, mut gaps) = self.place_lists(&snapshot).await?;
        let frames = self.read_frames(&snapshot).await?;
        self.script.finish().await?;
        let Snapshot { items, base, status, .. } = snapshot;
        gaps.extend(gaps::in_line_numbers(&items, |id| lists.get(&id).map(Vec::as_slice)));
        let (base, has_handles) = (Url::parse(&base).ok(), self.plan.has_handles);
        let mut tree = Tree { items, base, lists, frames, has_handles, ..Tree::default() };
        if !self.seen.is_empty() && gaps.is_empty() {
            let text = gaps::squeezed(&tree.text());
            let uncovered = |seen: &Seen| Some((seen.element, gaps::in_scroller(seen, &text)?));
            gaps.extend(self.seen.iter().filter_map(uncovered));
        }
        let is_explained = self.warnings.contains(&Warning::EndlessFeed);
        for (element, gap) in gaps {
            tree.gaps.insert(element, gap.missing());
            if !is_explained {
                self.warn(Warning::Gap(gap));
            }
        }
        Ok((tree, Some(status).filter(|status| *status != 0)))
    }

    /// The rows of each gathered list, and what it lacks, by the element of `snapshot` that stands for it.
    async fn place_lists(
        &mut self,
        snapshot: &Snapshot,
    ) -> Result<(HashMap<u32, Vec<Item>>, BTreeMap<u32, Gap>), Error> {
        let (mut lists, mut gaps) = (HashMap::new(), BTreeMap::new());
        for Gathered { track, place, items, gap } in std::mem::take(&mut self.lists) {
            let holders = self.script.track(track).await?.lists.into_iter().nth(place);
            let is_there = |id: &u32| crate::tree::find(&snapshot.items, *id).is_some();
            let Some(list) = holders.into_iter().flatten().take(3).find(is_there) else {
                self.warn(Warning::Gap(Gap::Rows { found: 0, total: None }));
                continue;
            };
            // A grid may be met twice, by what scrolls it sideways and then by the window.
            gaps.remove(&list);
            gaps.extend(gap.map(|gap| (list, gap)));
            if !items.is_empty() {
                lists.insert(list, items);
            }
        }
        Ok((lists, gaps))
    }

    pub async fn snapshot(&mut self) -> Result<Snapshot, Error> {
        self.script.check(&self.load_state.address)?;
        let (snapshot, has_closed_roots) = self.script.snapshot().await?;
        self.has_closed_roots = has_closed_roots;
        Ok(snapshot)
    }

    pub async fn expose(&mut self) -> Result<(), Error> {
        self.has_closed_roots = self.script.tab.expose_shadow_roots(&self.script.frame).await?;
        Ok(())
    }

    /// Returns whether the tab now behaves as a visible one does.
    pub async fn wake(&mut self) -> Result<bool, Error> {
        if !self.load_state.hidden {
            return Ok(true);
        }
        match async { self.script.tab.driver().await?.wake().await }.await {
            Err(Error::NoDebugger(reason)) => {
                self.warn(Warning::HiddenTab(reason));
                Ok(false)
            }
            woken => woken.map(|()| true),
        }
    }

    /// Waits for whatever a move that began at `started` brings. Returns whether the text grew.
    pub async fn await_answer(&mut self, started: Instant, hopeful: bool) -> Result<bool, Error> {
        let first = self.script.load_state().await?;
        let before = std::mem::replace(&mut self.load_state, first);
        self.await_answer_by(Answering::new(before, hopeful), started).await
    }

    /// Waits for what an input set off. `first` is a load state from since then.
    pub async fn await_input(
        &mut self,
        first: LoadState,
        started: Instant,
        moment: Moment,
    ) -> Result<(), Error> {
        let before = std::mem::replace(&mut self.load_state, first);
        self.await_answer_by(Answering::for_input(before, moment), started).await.map(drop)
    }

    /// Waits for all that any input set off, and fails if something that was sent stays unanswered.
    pub async fn await_rest(&mut self) -> Result<(), Error> {
        let mut aftermath = Aftermath::new(Moment::Leaving, None);
        self.load_state = self.script.load_state().await?;
        while aftermath.is_pending(&self.load_state) && Instant::now() < self.until {
            self.beat().await?;
        }
        let Some(address) = Aftermath::unanswered(&self.load_state) else { return Ok(()) };
        let place = address.split('?').next().unwrap_or_default();
        Err(Error::Unanswered(self.script.tab.redactor().address(place)))
    }

    async fn await_answer_by(
        &mut self,
        mut answering: Answering,
        started: Instant,
    ) -> Result<bool, Error> {
        // The user may have switched tabs meanwhile.
        if self.load_state.hidden && self.wake().await? {
            sleep(BEAT * 4).await;
            self.load_state = self.script.load_state().await?;
        }
        loop {
            match answering.observe(milliseconds(started), &self.load_state) {
                Verdict::Wait(_) if Instant::now() < self.until => self.beat().await?,
                Verdict::Done | Verdict::Wait(Awaited::Quiet) => break,
                Verdict::Wait(_) => break self.warn(Warning::OutOfTime),
                Verdict::Doubt(_) => break self.warn(Warning::StalledFeed),
            }
        }
        Ok(answering.has_grown())
    }

    /// Leaves the page at least as much time as a sample takes from it.
    pub async fn beat(&mut self) -> Result<(), Error> {
        // A page without scripts can only be waiting for its files, which are often here at once.
        let is_nearly_done = !self.load_state.scripted && self.load_state.age < 50.0;
        sleep(if is_nearly_done { BEAT / 5 } else { BEAT }).await;
        let asked = Instant::now();
        self.load_state = self.script.load_state().await?;
        sleep(asked.elapsed().saturating_sub(BEAT).min(BEAT * 14)).await;
        Ok(())
    }
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1000.0
}

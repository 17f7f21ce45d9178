//! Bringing out what a page holds back until it is scrolled or asked.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::gaps::Seen;
use super::patience::Awaited;
use super::reader::Reader;
use super::{Phase, Warning};
use crate::Error;
use crate::messages::{Indicator, Sample, Snapshot, Track};

const LONGEST_GROWTH: Duration = Duration::from_secs(10);
const LONGEST_SWEEP: Duration = Duration::from_secs(6);
/// A feed may ignore a scroll that comes too soon after its last load.
const COOL_OFF: Duration = Duration::from_millis(300);
const MOST_TRACKS: usize = 12;

impl Reader<'_> {
    /// Returns the last snapshot, which is `first` if nothing changed.
    pub async fn gather(&mut self, first: Snapshot) -> Result<Snapshot, Error> {
        let has_lazy_frames = first.suspects > 0 && !first.frames.is_empty();
        if !self.load_state.scripted && !has_lazy_frames {
            return Ok(first);
        }
        let survey = self.script.survey().await?;
        let is_promising = |track: &Track| {
            track.wide
                || track.position.scrolls() && (track.feed || track.hollow || track.number > 0)
        };
        let promising = survey.more || first.suspects > 0 || survey.tracks.iter().any(is_promising);
        // Waking a hidden tab shows the debugger's banner, so a plain article is left alone.
        let text = self.load_state.text;
        if self.load_state.hidden {
            let scrolls =
                survey.tracks.iter().any(|track| track.number == 0 && track.position.scrolls());
            let is_stirred = !promising && scrolls && self.stirs_at_end().await?;
            if !((promising || is_stirred) && self.wake().await?) {
                return self.refresh(first).await;
            }
            if is_stirred {
                // A feed ignores the next scroll while this one's load is under way.
                self.await_answer(Instant::now(), true).await?;
            }
        }
        (self.plan.on_phase)(Phase::Gathering);
        if !self.plan.patient {
            self.growth_until = self.until.min(Instant::now() + LONGEST_GROWTH);
        }
        self.follow_all(survey.tracks, &first).await?;
        if let Some(original) = self.presses.take_original() {
            return Ok(original);
        }
        let mut snapshot = self.refresh(first).await?;
        if snapshot.suspects > 0
            && self.lists.iter().all(|list| list.track != 0)
            && self.growth_until > Instant::now()
        {
            self.sweep().await?;
            snapshot = self.refresh(snapshot).await?;
        }
        // The notice that outlasted settling was only waiting to be scrolled to.
        if self.load_state.text > text && self.load_state.indicator == Indicator::None {
            self.warnings.retain(|warning| *warning != Warning::Unsettled(Awaited::Indicator));
        }
        if !self.load_state.empty {
            self.warnings.retain(|warning| *warning != Warning::Unsettled(Awaited::MainContent));
        }
        Ok(snapshot)
    }

    /// Whether a hidden page does anything on being told that it has been scrolled to its end.
    async fn stirs_at_end(&mut self) -> Result<bool, Error> {
        let before = self.script.load_state().await?;
        self.script.go_to_edge(0, true).await?;
        self.load_state = self.script.load_state().await?;
        let asked = before.activity.map_or(0, |activity| activity.requests.len());
        let activity = self.load_state.activity.clone().unwrap_or_default();
        Ok(self.load_state.changes != before.changes
            || activity.answer.is_some()
            || activity.requests.len() > asked)
    }

    /// For a read that does not gather.
    pub async fn note_what_is_left(&mut self) -> Result<(), Error> {
        if self.load_state.scripted {
            let survey = self.script.survey().await?;
            let may_go_on = |track: &Track| {
                track.position.scrolls() && (track.feed || track.hollow || track.wide)
            };
            let is_waiting =
                self.load_state.empty || self.load_state.indicator == Indicator::Stated;
            if is_waiting || survey.more || survey.tracks.iter().any(may_go_on) {
                self.warn(Warning::NotGathered);
            }
        }
        Ok(())
    }

    async fn refresh(&mut self, snapshot: Snapshot) -> Result<Snapshot, Error> {
        self.load_state = self.script.load_state().await?;
        if self.load_state.changes == snapshot.changes {
            Ok(snapshot)
        } else {
            self.snapshot().await
        }
    }

    /// Inner scrollers go first: the window's turn includes the buttons, wherever they are.
    async fn follow_all(&mut self, mut tracks: Vec<Track>, first: &Snapshot) -> Result<(), Error> {
        let mut done = 0;
        loop {
            let text = self.load_state.text;
            let (window, inner): (Vec<_>, Vec<_>) = tracks
                .into_iter()
                .take(MOST_TRACKS)
                .skip(done)
                .partition(|track| track.number == 0);
            done += window.len() + inner.len();
            for track in inner.into_iter().chain(window) {
                self.follow(track, first).await?;
            }
            if self.load_state.text == text
                || self.presses.has_strayed
                || Instant::now() >= self.growth_until
            {
                return Ok(());
            }
            tracks = self.script.survey().await?.tracks;
        }
    }

    async fn follow(&mut self, mut track: Track, first: &Snapshot) -> Result<(), Error> {
        if self.presses.has_strayed {
            return Ok(());
        }
        if Instant::now() >= self.until {
            self.warn(Warning::OutOfTime);
            return Ok(());
        }
        let began_at_start = track.position.offset < 1.0;
        if !began_at_start {
            self.exhaust(&mut track, false).await?;
        }
        while track.list.is_none() {
            if track.position.scrolls() || track.wide {
                self.exhaust(&mut track, true).await?;
            }
            if track.list.is_some() || track.number > 0 || !self.press().await? {
                break;
            }
            track = self.script.track(track.number).await?;
        }
        let Track { number, element, hollow, .. } = track;
        let is_suspect = track.list.is_some()
            || hollow
            || !track.redraws && (track.wide || track.loses && number > 0);
        let from_start = began_at_start.then_some(first);
        self.walk_lists(track, from_start).await?;
        if is_suspect && Instant::now() < self.until {
            let samples = self.sample(number).await?;
            // A list may draw nothing new at its very end.
            let track = self.script.track(number).await?;
            let is_walked = !track.lists.is_empty();
            // Live figures that are drawn afresh differ from each sample, and lose nothing.
            if is_walked || hollow || !track.redraws {
                self.seen.push(Seen {
                    element,
                    samples,
                    is_walked,
                    is_hollow: hollow && number > 0,
                });
            }
            self.walk_lists(track, from_start).await?;
        }
        Ok(())
    }

    /// Looks at a scroller's start, middle and far corner.
    async fn sample(&mut self, track: u32) -> Result<Vec<Sample>, Error> {
        let mut samples = Vec::new();
        for share in [1.0, 0.5, 0.0] {
            let started = Instant::now();
            let mut sample = self.script.sample(track, share).await?;
            if sample.texts.is_empty() {
                self.await_answer(started, false).await?;
                sample = self.script.sample(track, share).await?;
            }
            samples.insert(0, sample);
        }
        Ok(samples)
    }

    /// Goes to one end until nothing more comes there, or until a virtualised list shows itself.
    pub async fn exhaust(&mut self, track: &mut Track, end: bool) -> Result<(), Error> {
        let was_virtual = track.list.is_some();
        let mut in_doubt = false;
        loop {
            let (started, before) = (Instant::now(), track.position.extent);
            self.script.go_to_edge(track.number, end).await?;
            let grew = self.await_answer(started, track.feed || in_doubt).await?;
            *track = self.script.track(track.number).await?;
            let added = track.position.extent - before;
            if !end && added > 0.0 {
                self.script.note_prepended(track.number, added).await?;
            }
            if track.list.is_some() && !was_virtual {
                return Ok(());
            }
            if added > 4.0
                || grew && !was_virtual && !track.redraws
                || !end && track.position.offset > 1.0 && added != 0.0
            {
                self.warnings.retain(|warning| *warning != Warning::StalledFeed);
                self.loads += 1;
                if !self.may_grow() {
                    return Ok(());
                }
                in_doubt = true;
            } else if std::mem::take(&mut in_doubt) {
                sleep(COOL_OFF).await;
            } else {
                return Ok(());
            }
        }
    }

    pub fn may_grow(&mut self) -> bool {
        let may = Instant::now() < self.growth_until && self.loads < self.plan.most_loads;
        if !may {
            self.warn(Warning::EndlessFeed);
        }
        may
    }

    /// Scrolls past each empty or transparent place, in case being seen is what fills it.
    async fn sweep(&mut self) -> Result<(), Error> {
        let started = Instant::now();
        let left = self.until.saturating_duration_since(started);
        let allowed = if self.plan.patient { left } else { left.min(LONGEST_SWEEP) };
        let whole = self.script.sweep(allowed.as_millis() as u64).await?;
        let grew = self.await_answer(Instant::now(), false).await?;
        if grew {
            // Places that were passed last may answer last.
            while self.await_answer(Instant::now(), false).await? && self.may_grow() {}
        }
        if !whole && (grew || allowed == left) {
            self.warn(Warning::OutOfTime);
        }
        Ok(())
    }
}

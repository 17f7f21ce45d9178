//! Recording what a person does, in a tab and in the tabs that it opens.

mod queue;
mod transcript;

use std::sync::Arc;
use std::time::Duration;

use tabreel_browser::act::{FrameSnapshot, look, look_at_top};
use tabreel_browser::messages::Report;
use tabreel_browser::wait::PROMPTLY;
use tabreel_browser::{Browser, Guard, Tab};
use tabreel_script::Draft;
use tokio::time::{interval, timeout};

use crate::Error;
use crate::pointer::{Frame, frame_by_address};
use crate::secrets::worth_hiding;
use queue::Queue;
use transcript::Transcript;

/// How often the file is written and new tabs are looked for: before a person can use one.
const BEAT: Duration = Duration::from_millis(50);
/// Reports may still be on their way when the person says to stop.
const QUIET: Duration = Duration::from_millis(300);

pub struct Recorder {
    browser: Arc<dyn Browser>,
    guard: Arc<dyn Guard>,
    tabs: Vec<Box<dyn Tab>>,
    reports: Queue,
    transcript: Transcript,
    /// How many clicks and keys there have been. What is typed between two of them is one entry.
    entries: usize,
    /// A report has come since the draft was last handed on.
    has_heard: bool,
}

impl Recorder {
    /// From when this returns, nothing that is done in the tab is missed. `start_url` has led to `here`.
    pub async fn start(
        browser: Arc<dyn Browser>,
        guard: Arc<dyn Guard>,
        tab: Box<dyn Tab>,
        start_url: &str,
        here: &str,
    ) -> Result<Self, Error> {
        let redactor = tab.redactor();
        let mut recorder = Self {
            browser,
            guard,
            tabs: Vec::new(),
            reports: Queue::default(),
            transcript: Transcript::new(
                &redactor.destination(start_url),
                &redactor.destination(here),
            ),
            entries: 0,
            has_heard: false,
        };
        recorder.follow(tab).await?;
        Ok(recorder)
    }

    /// Ends at `stop`, or when the last of its tabs closes. `on_change` gets the draft each time that it has changed.
    pub async fn run<E>(
        mut self,
        stop: impl Future<Output = ()>,
        mut on_change: impl FnMut(&Draft) -> Result<(), E>,
    ) -> Result<Draft, E> {
        let (mut stop, mut beat, mut told) = (std::pin::pin!(stop), interval(BEAT), None);
        beat.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        for count in 0u64.. {
            tokio::select! {
                biased;
                (tab, report) = self.reports.next() => self.hear(tab, report).await,
                () = &mut stop => break,
                _ = beat.tick() => {
                    let so_far = std::mem::take(&mut self.has_heard).then(|| self.transcript.so_far());
                    if let Some(so_far) = so_far.filter(|so_far| told.as_ref() != Some(so_far)) {
                        on_change(told.insert(so_far))?;
                    }
                    if !self.look_around(count % 4 == 0).await {
                        break;
                    }
                }
            }
        }
        while let Ok((tab, report)) = timeout(QUIET, self.reports.next()).await {
            self.hear(tab, report).await;
        }
        let number = self.transcript.tab();
        if let Some(tab) = self.tabs.get(number)
            && let Ok(Ok(top)) = timeout(PROMPTLY, look_at_top(tab.as_ref())).await
        {
            self.transcript.watch(number, &top);
        }
        let draft = self.transcript.finish();
        on_change(&draft).map(|()| draft)
    }

    async fn follow(&mut self, tab: Box<dyn Tab>) -> Result<(), Error> {
        let (sender, receiver) = tokio::sync::mpsc::unbounded_channel();
        tab.record(sender).await?;
        let _ = tab.expose_shadow_roots(&tab.main_frame()).await;
        let _ = timeout(QUIET, tab.probe(&tab.main_frame())).await;
        self.reports.add(receiver);
        self.tabs.push(tab);
        Ok(())
    }

    /// Follows new tabs. Returns whether there is still something to record.
    async fn look_around(&mut self, count_tabs: bool) -> bool {
        let mut opened = Vec::new();
        for tab in &self.tabs {
            let Ok(ids) = tab.opened().await else { return false };
            opened.extend(ids.into_iter().filter(|id| self.tabs.iter().all(|tab| tab.id() != *id)));
        }
        for id in opened {
            if let Ok(tab) = self.browser.take(&id, self.guard.clone()).await {
                let _ = self.follow(tab).await;
            }
        }
        let mut any_open = !count_tabs;
        for tab in self.tabs.iter().filter(|_| count_tabs) {
            any_open |= tab.is_open().await;
            let _ = timeout(QUIET, tab.expose_shadow_roots(&tab.main_frame())).await;
        }
        any_open
    }

    async fn hear(&mut self, number: usize, report: Report) {
        let Some(tab) = self.tabs.get(number).map(Box::as_ref) else { return };
        let is_blocked = |address: &str| {
            url::Url::parse(address).is_ok_and(|url| {
                url.scheme().starts_with("http") && self.guard.may_read(&url).is_err()
            })
        };
        self.entries += usize::from(matches!(report, Report::Press { .. } | Report::Key { .. }));
        self.has_heard = true;
        let is_unread =
            |seen: &FrameSnapshot| seen.owner.as_ref().is_none_or(|it| is_blocked(it.as_str()));
        match report {
            Report::Dom { seen, top, .. } => {
                let snapshot = seen.into_snapshot(tab);
                if is_unread(&snapshot) {
                    return self.transcript.see(number, None);
                }
                let frame = if top { Frame::default() } else { frame_of(tab, &snapshot).await };
                self.transcript.see(number, Some((snapshot, frame)));
            }
            Report::Shown { seen, .. } => {
                let top = Some(seen.into_snapshot(tab)).filter(|top| !is_unread(top));
                top.iter().for_each(|top| self.transcript.watch(number, top));
            }
            Report::Arrived { url, .. } if is_blocked(&url) => self.transcript.see(number, None),
            Report::Arrived { url, by, time } => {
                // Only the probe can ask an editor for all its text.
                let _ = timeout(QUIET, tab.probe(&tab.main_frame())).await;
                let url = tab.redactor().destination(&url);
                self.transcript.hear(number, Report::Arrived { url, by, time })
            }
            report => {
                if let Some((field, secret)) = self.transcript.secret_in(&report) {
                    let key = format!("{field} {}", self.entries);
                    // A person has typed it already, so a store that fails cannot stop that.
                    let _ = self.guard.add_secret(&tab.id(), Some(&key), worth_hiding(secret));
                }
                self.transcript.hear(number, report);
            }
        }
    }
}

async fn frame_of(tab: &dyn Tab, snapshot: &FrameSnapshot) -> Frame {
    let naming = async {
        let snapshots = look(tab, &[], true).await.ok()?;
        let is_it =
            |seen: &FrameSnapshot| seen.document == snapshot.document && seen.url == snapshot.url;
        Some(Frame::of(&snapshots, snapshots.iter().position(is_it)?))
            .filter(|it| it.name.is_some())
    };
    let frame = timeout(PROMPTLY, naming).await.ok().flatten();
    frame.unwrap_or_else(|| Frame { name: Some(frame_by_address(&snapshot.url)), caption: None })
}

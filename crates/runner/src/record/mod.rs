//! Recording what a person does, in a tab and in the tabs that it opens.

mod transcript;

use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::{BoxStream, SelectAll, StreamExt, unfold};
use tabreel_browser::act::{FrameSnapshot, look};
use tabreel_browser::messages::Report;
use tabreel_browser::wait::PROMPTLY;
use tabreel_browser::{Browser, Guard, Tab};
use tabreel_script::Draft;
use tokio::sync::mpsc;
use tokio::time::{interval, timeout};

use crate::pointer::frame_by_address;
use crate::secrets::worth_hiding;
use crate::{Error, frame_name};
use transcript::Transcript;

/// How often the file is written and new tabs are looked for: before a person can use one.
const BEAT: Duration = Duration::from_millis(50);
/// Reports may still be on their way when the person says to stop.
const QUIET: Duration = Duration::from_millis(300);

pub struct Recorder {
    browser: Arc<dyn Browser>,
    guard: Arc<dyn Guard>,
    tabs: Vec<Box<dyn Tab>>,
    /// Each with the number of its tab.
    reports: SelectAll<BoxStream<'static, (usize, Report)>>,
    transcript: Transcript,
    /// How many clicks and keys there have been. What is typed between two of them is one entry.
    entries: usize,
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
            reports: SelectAll::new(),
            transcript: Transcript::new(
                &redactor.destination(start_url),
                &redactor.destination(here),
            ),
            entries: 0,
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
                Some((tab, report)) = self.reports.next() => self.hear(tab, report).await,
                () = &mut stop => break,
                _ = beat.tick() => {
                    if told.as_ref() != Some(&self.transcript.draft) {
                        on_change(told.insert(self.transcript.draft.clone()))?;
                    }
                    if !self.look_around(count % 4 == 0).await {
                        break;
                    }
                }
            }
        }
        while let Ok(Some((tab, report))) = timeout(QUIET, self.reports.next()).await {
            self.hear(tab, report).await;
        }
        on_change(&self.transcript.draft).map(|()| self.transcript.draft)
    }

    async fn follow(&mut self, tab: Box<dyn Tab>) -> Result<(), Error> {
        let ((sender, receiver), number) = (mpsc::unbounded_channel(), self.tabs.len());
        tab.record(sender).await?;
        let _ = tab.expose_shadow_roots(&tab.main_frame()).await;
        let next = move |mut receiver: mpsc::UnboundedReceiver<_>| async move {
            Some(((number, receiver.recv().await?), receiver))
        };
        self.reports.push(unfold(receiver, next).boxed());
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
        self.entries += usize::from(matches!(report, Report::Click { .. } | Report::Key { .. }));
        match report {
            Report::Dom { seen, top } => {
                let snapshot = seen.into_snapshot(tab);
                if snapshot.owner.as_ref().is_none_or(|owner| is_blocked(owner.as_str())) {
                    return self.transcript.see(None);
                }
                let frame = if top { None } else { Some(name_frame(tab, &snapshot).await) };
                self.transcript.see(Some((snapshot, frame)));
            }
            Report::Arrived { url } if is_blocked(&url) => self.transcript.see(None),
            Report::Arrived { url } => self
                .transcript
                .hear(number, Report::Arrived { url: tab.redactor().destination(&url) }),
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

async fn name_frame(tab: &dyn Tab, snapshot: &FrameSnapshot) -> String {
    let naming = async {
        let snapshots = look(tab, &[], true).await.ok()?;
        let is_it =
            |seen: &FrameSnapshot| seen.document == snapshot.document && seen.url == snapshot.url;
        frame_name(&snapshots, snapshots.iter().position(is_it)?)
    };
    let name = timeout(PROMPTLY, naming).await.ok().flatten();
    name.unwrap_or_else(|| frame_by_address(&snapshot.url))
}

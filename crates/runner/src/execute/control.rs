//! An element that a step has found, for the further inputs and looks that the step needs.

use std::collections::HashSet;
use std::time::Duration;

use tabreel_browser::Tab;
use tabreel_browser::act::{Effect, FrameSnapshot, Held, Input, look};
use tabreel_browser::wait::PROMPTLY;
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, Tone, excerpt, tone_of};

use crate::attempt::{Attempt, Done, Finder, Found, Miss};
use crate::{Error, Secrets};

const LONGEST_VALUE: usize = 200;

#[derive(Clone)]
pub struct Control<'a> {
    pub tab: &'a dyn Tab,
    /// As it was when it was found.
    pub snapshot: &'a FrameSnapshot,
    pub handle: u32,
    /// What says whose its row is.
    key: Option<String>,
    /// Such as `textbox "Phone"`.
    pub what: String,
}

impl<'a> Control<'a> {
    pub fn of(tab: &'a dyn Tab, done: &'a Done) -> Result<Self, Error> {
        let (snapshot, node) = (done.snapshot()?, done.found.node);
        let dom = Dom::new(&snapshot.page);
        let row =
            dom.setting(node).record.filter(|row| dom.role(*row) == "row" && dom.is_field(node));
        let key = row.and_then(|row| dom.key_of(row, node)).filter(|_| !dom.stands_in(node));
        Ok(Self { tab, snapshot, handle: done.handle(), key, what: dom.describe(node) })
    }

    /// Another element of its document, such as a day of its calendar.
    pub fn part(&self, handle: u32) -> Self {
        Self { handle, key: None, ..self.clone() }
    }

    /// Returns what it then holds. None if the page has moved on.
    pub async fn give(&self, input: Input) -> Result<Option<Held>, Error> {
        Ok(self.effect_of(input).await?.held)
    }

    pub async fn effect_of(&self, input: Input) -> Result<Effect, Error> {
        Ok(Attempt::new(self.tab, self, PROMPTLY).give(input).await?.effect)
    }

    pub async fn held(&self) -> Result<Option<Held>, Error> {
        unless_left(self.snapshot.held_by(self.tab, self.handle).await)
    }

    /// Its document as it is now. None if that has gone, or waits on a dialog.
    pub async fn look(&self) -> Result<Option<FrameSnapshot>, Error> {
        let snapshots = unless_left(look(self.tab, &[], self.frames()).await)?;
        Ok(snapshots.into_iter().find(|snapshot| snapshot.world == self.snapshot.world))
    }

    /// None where the tab has no driver.
    pub async fn picture(&self) -> Option<Vec<u8>> {
        let (driver, area) =
            (self.tab.attached()?, self.snapshot.area_of(self.tab, self.handle).await.ok()?);
        driver.screenshot(Some(area)).await.ok()
    }

    /// `is_secret`: what it holds may be a part of a secret, which no redaction would know again.
    pub fn holds_instead(&self, held: &Held, is_secret: bool, hint: &str) -> Error {
        let text =
            held.row.as_ref().filter(|_| held.text.chars().count() <= 4).unwrap_or(&held.text);
        let now = match text.chars().count() {
            0 => "is empty".to_owned(),
            _ if is_secret || held.secret => "holds something else".to_owned(),
            _ => format!("holds {:?}", excerpt(&self.tab.redactor().text(text), LONGEST_VALUE)),
        };
        self.no_effect(&format!("did not take the value, and {now}"), hint)
    }

    pub fn no_effect(&self, why: &str, hint: &str) -> Error {
        Error::new(ErrorKind::NoEffect, format!("{} {why}", self.what), hint)
    }
}

impl Finder for Control<'_> {
    fn frames(&self) -> bool {
        self.snapshot.parent.is_some()
    }

    fn find(&self, snapshots: &[FrameSnapshot], _: Duration) -> Result<Found, Miss> {
        let found = snapshots.iter().enumerate().find_map(|(at, snapshot)| {
            let dom = Dom::new(&(snapshot.world == self.snapshot.world).then_some(snapshot)?.page);
            let node = dom.by_handle(self.handle)?;
            let is_same = self.key.as_ref().is_none_or(|key| dom.record_says(node, key));
            is_same.then(|| Found::new(at, dom.control_at(node)))
        });
        found.ok_or_else(|| {
            let message = format!("{} changed while it was being used", self.what);
            let error =
                Error::new(ErrorKind::Unstable, message, "Look at the page before you try again.");
            Miss { is_final: true, ..error.into() }
        })
    }
}

/// For an attempt that is about to type `secrets` into an element.
pub fn may_type(secrets: &Secrets, snapshots: &[FrameSnapshot], found: Found) -> Result<(), Miss> {
    let allowed = secrets.may_go_to(found.snapshot_in(snapshots)?.owner.as_ref());
    allowed.map_err(|error| Miss { is_final: true, ..error.into() })
}

/// Nothing, where an input has taken the page away or opened a dialog over it.
pub fn unless_left<T: Default>(result: Result<T, tabreel_browser::Error>) -> Result<T, Error> {
    use tabreel_browser::Error::{Closed, Dialog, Navigated};
    match result {
        Err(Navigated | Dialog(_) | Closed) => Ok(T::default()),
        result => Ok(result?),
    }
}

/// The first message that a page shows now, and did not `before`.
pub fn new_message(before: &Dom, now: &Dom) -> Option<String> {
    let earlier = before.messages();
    now.messages().into_iter().find(|message| !earlier.contains(message))
}

/// The first error that a page shows now, and did not `before`.
pub fn new_complaint(before: &Dom, now: &Dom) -> Option<String> {
    let earlier = before.complaints();
    let is_bad = |text: &String| !earlier.contains(text) && tone_of(text) != Tone::Good;
    now.complaints().into_iter().find(is_bad)
}

/// The lines that a page shows now and did not `before`, other than its announcements.
pub fn new_lines(before: &Dom, now: &Dom) -> Vec<String> {
    let earlier: HashSet<_> =
        before.lines(before.page.body()).into_iter().map(|(_, line)| line).collect();
    let is_announced =
        |block| now.is_live(block) || now.page.ancestors(block).any(|above| now.is_live(above));
    let lines = now.lines(now.page.body()).into_iter();
    lines
        .filter(|(block, line)| !earlier.contains(line) && !is_announced(*block))
        .map(|(_, line)| line)
        .collect()
}

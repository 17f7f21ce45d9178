//! What a step has entered, and can only be read back once the next step has been done.
//!
//! A field may cut or change its text when it is left, and a box may wait for the answer to a question.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabreel_browser::Tab;
use tabreel_browser::act::{FrameSnapshot, Holder, Input, look};
use tabreel_browser::wait::{PROMPTLY, Poll};
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, excerpt, has_phrase};
use tabreel_script::{Action, switch};

use super::control::{Control, unless_left};
use super::matching::{essence, holds};
use crate::Error;
use crate::attempt::{Attempt, Done, Finder};

/// A button by one of these names takes an entry back.
const UNDOING: &str =
    "cancel|close|no|back|reset|clear|dismiss|keep|abbrechen|nein|annuler|non|cancelar";

#[derive(Clone, Serialize, Deserialize)]
pub struct Unconfirmed {
    world: String,
    handle: u32,
    is_framed: bool,
    /// Such as `textbox "Phone"`.
    what: String,
    wanted: Wanted,
}

#[derive(Clone, Serialize, Deserialize)]
enum Wanted {
    /// `may_leave` is false of a field that had the focus already, and so may be an inline editor.
    Text { text: String, may_leave: bool },
    /// With how many dialogs the page had before.
    Tick { state: bool, dialogs: usize },
}

impl Unconfirmed {
    /// What `action` leaves to be checked.
    pub(super) async fn after(
        tab: &dyn Tab,
        action: &Action,
        done: &Done,
    ) -> Result<Option<Self>, Error> {
        if !matches!(action, Action::Fill(_) | Action::Check(_)) {
            return Ok(None);
        }
        let (control, node) = (Control::of(tab, done)?, done.found.node);
        let dom = Dom::new(&control.snapshot.page);
        let wanted = match action {
            Action::Fill(text) => {
                let is_plain = done.effect.held.as_ref().is_some_and(|held| {
                    matches!(held.kind, Holder::Line | Holder::Plain)
                        && !held.deferred
                        && !held.partial
                        && !held.secret
                });
                let suggests = dom.role(node) == "combobox"
                    || dom.page.attr(node, "aria-autocomplete").is_some();
                let may_leave = !dom.states(node).contains(&"focused");
                (is_plain && !suggests && !dom.takes_as_secret(node, text))
                    .then(|| Wanted::Text { text: text.clone(), may_leave })
            }
            Action::Check(wanted) => {
                let (state, dialogs) =
                    (switch(&wanted.as_str().into()) == Some(true), dom.dialogs().len());
                let is_asked = tab.attached().is_some_and(|driver| driver.dialog().is_some())
                    || done.effect.has_new_text
                        && control
                            .look()
                            .await?
                            .is_some_and(|now| Dom::new(&now.page).dialogs().len() > dialogs);
                is_asked.then_some(Wanted::Tick { state, dialogs })
            }
            _ => None,
        };
        let (world, is_framed) = (control.snapshot.world.clone(), control.frames());
        Ok(wanted.map(|wanted| Self {
            world,
            handle: control.handle,
            is_framed,
            what: control.what,
            wanted,
        }))
    }

    /// Before a button is pressed, it gets the focus, so that a text that has changed by that is not sent.
    /// Returns whether the text is confirmed.
    pub(super) async fn before_click(
        &self,
        tab: &dyn Tab,
        finder: &dyn Finder,
    ) -> Result<bool, Error> {
        let Wanted::Text { may_leave: true, .. } = self.wanted else { return Ok(false) };
        let is_sending = |dom: &Dom, node| {
            let (node, name) = (dom.control_at(node), dom.name(dom.control_at(node)));
            dom.role(node) == "button"
                && name.contains(char::is_alphabetic)
                && !is_undoing(&name)
                && dom.page.attr(node, "aria-haspopup").is_none()
        };
        let focusing = Attempt::new(tab, finder, Duration::ZERO)
            .give_as(&|_, found, dom| Ok(is_sending(dom, found.node).then_some(Input::Focus)))
            .await;
        match focusing {
            Ok(done) if is_sending(&Dom::new(&done.snapshot()?.page), done.found.node) => {
                self.check_text(tab, &done.snapshots, true).await.map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// Returns itself if a question is still open.
    pub(super) async fn settle(
        self,
        tab: &dyn Tab,
        action: &Action,
        done: Option<&Done>,
    ) -> Result<Option<Self>, Error> {
        let is_undone = matches!(action, Action::Dialog { accept: false, .. })
            || action.leaves_page()
            || matches!(action, Action::Click(_))
                && done.is_some_and(|done| is_undoing(&done.describe()));
        let is_same = done.is_some_and(|done| done.handle() == self.handle);
        match (&self.wanted, done) {
            _ if is_undone || is_same => Ok(None),
            (Wanted::Text { .. }, Some(done)) => self
                .check_text(tab, &done.snapshots, matches!(action, Action::Fill(_)))
                .await
                .map(|()| None),
            (Wanted::Text { .. }, None) => {
                let snapshots = unless_left(look(tab, &[], self.is_framed).await)?;
                self.check_text(tab, &snapshots, false).await.map(|()| None)
            }
            (&Wanted::Tick { state, dialogs }, _) => self.check_tick(tab, state, dialogs).await,
        }
    }

    /// A choice or a button may rewrite a field on purpose, so without `is_strict` only a cut counts.
    async fn check_text(
        &self,
        tab: &dyn Tab,
        snapshots: &[FrameSnapshot],
        is_strict: bool,
    ) -> Result<(), Error> {
        let own = snapshots.iter().find(|snapshot| snapshot.world == self.world);
        let (Wanted::Text { text, .. }, Some(snapshot)) = (&self.wanted, own) else {
            return Ok(());
        };
        let held = unless_left(snapshot.held_by(tab, self.handle).await)?;
        // A field that is empty again has been made into a tag, or sent.
        let Some(now) = held.filter(|now| !now.text.trim().is_empty() && !holds(now, text)) else {
            return Ok(());
        };
        let (shown, given) = (essence(&now.text), essence(text));
        if shown.contains(&given) || !(is_strict || given.starts_with(&shown)) {
            return Ok(());
        }
        let now = excerpt(&tab.redactor().text(&now.text), 200);
        let message = format!("{} changed its text when it was left, and holds {now:?}", self.what);
        Err(Error::new(ErrorKind::NoEffect, message, "Give the value as the field writes it."))
    }

    async fn check_tick(
        self,
        tab: &dyn Tab,
        state: bool,
        dialogs: usize,
    ) -> Result<Option<Self>, Error> {
        let mut poll = Poll::within(PROMPTLY);
        loop {
            let snapshots = unless_left(look(tab, &[], self.is_framed).await)?;
            let Some(now) = snapshots.iter().find(|snapshot| snapshot.world == self.world) else {
                return Ok(None);
            };
            let (is_so, is_asking) = {
                let dom = Dom::new(&now.page);
                (
                    dom.by_handle(self.handle).is_none_or(|node| dom.is_checked(node) == state),
                    dom.dialogs().len() > dialogs,
                )
            };
            match (is_so, is_asking) {
                (true, false) => return Ok(None),
                (_, true) => return Ok(Some(self)),
                _ if poll.again().await => {}
                _ => {
                    let why = if state { "not ticked" } else { "ticked" };
                    let message = format!(
                        "{} is still {why}, now that its question has been answered",
                        self.what
                    );
                    return Err(Error::new(
                        ErrorKind::NoEffect,
                        message,
                        "Look at what the page says.",
                    ));
                }
            }
        }
    }
}

fn is_undoing(name: &str) -> bool {
    UNDOING.split('|').any(|word| has_phrase(name, word))
}

//! Doing an action. An agent's steps and a script's both end here.
//!
//! Whatever enters a value reads it back once the page has answered, tries the other ways that a person
//! has, and fails with [`ErrorKind::NoEffect`] if the control still does not hold it.

mod by_value;
mod calendar;
mod choice;
mod click;
mod control;
mod drag;
mod dropdown;
mod fill;
mod matching;
mod slider;
mod typing;
mod unconfirmed;
mod upload;

use std::time::Duration;

use tabreel_browser::Tab;
use tabreel_browser::act::{Controller, FrameSnapshot, Input, Upload, look_at_top};
use tabreel_browser::wait::{AFTER_INPUT, Poll};
use tabreel_error::ErrorKind;
use tabreel_script::Action;
use url::Url;

use crate::attempt::{Attempt, Done, Finder};
use crate::{Error, Secrets, keys};
pub use dropdown::choose_at;
pub use unconfirmed::Unconfirmed;

/// An action with its variables filled in, and what it needs from outside the page.
pub struct Prepared {
    pub action: Action,
    /// Those that are in its text.
    pub secrets: Secrets,
    /// Those that it uploads.
    pub files: Vec<Upload>,
    /// Where it drags to.
    pub destination: Option<Box<dyn Finder>>,
}

impl From<Action> for Prepared {
    fn from(action: Action) -> Self {
        Self { action, secrets: Secrets::default(), files: Vec::new(), destination: None }
    }
}

impl Prepared {
    /// What was clicked, if this is a click after which nothing at all happened.
    pub fn idle_click(&self, done: &Done) -> Option<String> {
        (matches!(self.action, Action::Click(_)) && done.effect.is_nothing).then(|| done.describe())
    }
}

/// Returns its element, if it has one. `seen` is a look at every frame, just taken. `unconfirmed` is what the action
/// before has left to be checked, and becomes what this one leaves.
pub async fn execute(
    tab: &dyn Tab,
    prepared: &Prepared,
    finder: Option<&dyn Finder>,
    patience: Duration,
    mut seen: Option<Vec<FrameSnapshot>>,
    unconfirmed: &mut Option<Unconfirmed>,
) -> Result<Option<Done>, Error> {
    let (action, mut earlier) = (&prepared.action, unconfirmed.take());
    if let (Action::Click(_), Some(entry), Some(finder)) = (action, &earlier, finder)
        && entry.before_click(tab, finder).await?
    {
        (earlier, seen) = (None, None);
    }
    let done = perform(tab, prepared, finder, patience, seen).await?;
    if let Some(earlier) = earlier {
        *unconfirmed = earlier.settle(tab, action, done.as_ref()).await?;
    }
    if let Some(done) =
        done.as_ref().filter(|_| unconfirmed.is_none() && prepared.secrets.0.is_empty())
    {
        *unconfirmed = Unconfirmed::after(tab, action, done).await?;
    }
    Ok(done)
}

async fn perform(
    tab: &dyn Tab,
    Prepared { action, secrets, files, destination }: &Prepared,
    finder: Option<&dyn Finder>,
    patience: Duration,
    seen: Option<Vec<FrameSnapshot>>,
) -> Result<Option<Done>, Error> {
    let attempt = finder.map(|finder| Attempt { tab, finder, patience, seen });
    let done = match (action, attempt) {
        (Action::Navigate(address), _) => return navigate(tab, address).await.map(|()| None),
        (Action::Back, _) => return traverse(tab, -1).await,
        (Action::Forward, _) => return traverse(tab, 1).await,
        (Action::Reload, _) => return traverse(tab, 0).await,
        (Action::Type(text), None) => {
            let focused = Attempt::new(tab, &keys::Focused, Duration::ZERO);
            return typing::type_keys(focused, text, secrets).await.map(|_| None);
        }
        (Action::Dialog { accept, answer }, _) => {
            let answered = answer_dialog(tab, *accept, answer.as_deref(), secrets, patience);
            return answered.await.map(|()| None);
        }
        (Action::Press(chords), attempt) => {
            let done = match attempt {
                Some(attempt) => Some(attempt.give(Input::Focus).await?),
                None => None,
            };
            return keys::press(tab, chords).await.map(|()| done);
        }
        (Action::Scroll(Some(direction)), attempt) => return scroll(tab, direction, attempt).await,
        (_, None) => return Err(Error::invalid("the step has no element", "Name one.")),
        (Action::Scroll(None), Some(attempt)) => attempt.give(Input::Reveal).await?,
        (Action::Hover, Some(attempt)) => attempt.give(Input::Hover).await?,
        (Action::Click(click), Some(attempt)) => click::click(attempt, click).await?,
        (Action::Drag(drag), Some(attempt)) => {
            drag::drag(attempt, drag, destination.as_deref()).await?
        }
        (Action::Fill(text), Some(attempt)) => fill::fill(attempt, text, secrets).await?,
        (Action::FillValue(text), Some(attempt)) => by_value::fill(attempt, text, secrets).await?,
        (Action::Amend { text, phrase }, Some(attempt)) => {
            typing::amend(attempt, (text, phrase.as_deref()), secrets).await?
        }
        (Action::Type(text), Some(attempt)) => typing::type_keys(attempt, text, secrets).await?,
        (Action::Select { options, is_list, renamed }, Some(attempt)) => {
            dropdown::select(attempt, options, *is_list, renamed).await?
        }
        (Action::Check(wanted), Some(attempt)) => click::check(attempt, wanted).await?,
        (Action::Upload(_), Some(attempt)) => upload::upload(attempt, files).await?,
    };
    Ok(Some(done))
}

/// `address` may be relative to the page.
pub async fn whole_address(tab: &dyn Tab, address: &str) -> Result<Url, Error> {
    let url = match Url::parse(address.trim()) {
        Ok(url) => Some(url),
        Err(_) => look_at_top(tab).await?.owner.and_then(|owner| owner.join(address.trim()).ok()),
    };
    url.ok_or_else(|| {
        Error::invalid(format!("{address:?} is not a web address"), "Begin it with https://.")
    })
}

pub async fn navigate(tab: &dyn Tab, address: &str) -> Result<(), Error> {
    let url = whole_address(tab, address).await?;
    let going = async { Controller::new(tab).await?.navigate(&url).await };
    let Ok(went) = tokio::time::timeout(AFTER_INPUT, going).await else {
        // Until then the page answers nothing.
        tab.attached().iter().for_each(|driver| driver.stop_loading());
        let message = format!("{} did not answer", url.origin().ascii_serialization());
        return Err(Error::new(ErrorKind::Timeout, message, "Check that the site is up."));
    };
    Ok(went?)
}

async fn traverse(tab: &dyn Tab, steps: i64) -> Result<Option<Done>, Error> {
    Ok(Controller::new(tab).await?.traverse(steps).await.map(|()| None)?)
}

async fn answer_dialog(
    tab: &dyn Tab,
    accept: bool,
    answer: Option<&str>,
    secrets: &Secrets,
    patience: Duration,
) -> Result<(), Error> {
    let (controller, mut poll) = (Controller::new(tab).await?, Poll::within(patience));
    while controller.dialog().is_none() && controller.scripted().is_none() {
        if !poll.again().await {
            let hint = "This step is for alert, confirm and prompt. Click the buttons of a page's own dialog.";
            return Err(Error::new(ErrorKind::NoDialog, "no dialog is open", hint));
        }
    }
    secrets
        .may_go_to(controller.dialog().and_then(|dialog| Url::parse(&dialog.url).ok()).as_ref())?;
    Ok(controller.answer_dialog(accept, answer).await?)
}

/// Scrolls what holds the element, or the page.
async fn scroll(
    tab: &dyn Tab,
    direction: &str,
    attempt: Option<Attempt<'_>>,
) -> Result<Option<Done>, Error> {
    let direction = serde_json::from_value(direction.into()).map_err(|_| {
        Error::invalid(format!("{direction:?} is no direction"), "Give up, down, top or bottom.")
    })?;
    let controller = Controller::new(tab).await?;
    let Some(attempt) = attempt else {
        controller.scroll(&look_at_top(tab).await?, None, direction).await?;
        return Ok(None);
    };
    let done = attempt.find().await?;
    let element = done.found.handle_in(&done.snapshots);
    controller.scroll(done.snapshot()?, Some(element), direction).await?;
    Ok(Some(done))
}

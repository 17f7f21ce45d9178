//! Doing an action. An agent's steps and a script's both end here.

use std::time::Duration;

use tabreel_browser::Tab;
use tabreel_browser::act::{Controller, FrameSnapshot, Input, Obstacle, Upload, look, look_at_top};
use tabreel_browser::wait::{AFTER_INPUT, PROMPTLY, Poll};
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, Identity};
use tabreel_page::NodeId;
use tabreel_script::{Action, switch};
use url::Url;

use crate::attempt::{Attempt, Done, Finder, Miss, handle_of, hindrance};
use crate::{Error, Secrets, dropdown, keys};

/// An action with its variables filled in, and what it needs from outside the page.
pub struct Prepared {
    pub action: Action,
    /// Those that are in its text.
    pub secrets: Secrets,
    /// Those that it uploads.
    pub files: Vec<Upload>,
}

impl From<Action> for Prepared {
    fn from(action: Action) -> Self {
        Self { action, secrets: Secrets::default(), files: Vec::new() }
    }
}

/// Returns its element, if it has one. `seen` is a look at every frame, just taken.
pub async fn execute(
    tab: &dyn Tab,
    Prepared { action, secrets, files }: &Prepared,
    finder: Option<&dyn Finder>,
    patience: Duration,
    seen: Option<Vec<FrameSnapshot>>,
) -> Result<Option<Done>, Error> {
    let attempt = finder.map(|finder| Attempt { tab, finder, patience, seen });
    let done = match (action, attempt) {
        (Action::Navigate(address), _) => return navigate(tab, address).await.map(|()| None),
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
        (
            Action::Back
            | Action::Forward
            | Action::Reload
            | Action::Drag(_)
            | Action::Amend { .. }
            | Action::Type(_),
            _,
        ) => return Err(Error::invalid("", "")),
        (Action::Click(click), Some(attempt)) => {
            attempt.give(Input::Click { count: 1 + u8::from(click.double) }).await?
        }
        (Action::Fill(text), Some(attempt)) => fill(attempt, text, secrets).await?,
        (Action::Select { options, renamed, .. }, Some(attempt)) => {
            dropdown::select(attempt, renamed.option_for(&options.concat())).await?
        }
        (Action::Check(wanted), Some(attempt)) => check(attempt, wanted).await?,
        (Action::Upload(_), Some(attempt)) => upload(attempt, files).await?,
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

async fn fill(attempt: Attempt<'_>, text: &str, secrets: &Secrets) -> Result<Done, Error> {
    attempt
        .give_as(&|snapshots, found, _| {
            let allowed = secrets.may_go_to(found.snapshot_in(snapshots)?.owner.as_ref());
            allowed.map_err(|error| Miss { is_final: true, ..error.into() })?;
            Ok(Some(Input::Fill { text: text.to_owned(), secret: !secrets.0.is_empty() }))
        })
        .await
}

async fn upload(attempt: Attempt<'_>, files: &[Upload]) -> Result<Done, Error> {
    attempt
        .give_as(&|_, found, dom| {
            let (files, is_direct) = (files.to_vec(), has_file_field(dom, found.node));
            Ok(Some(if is_direct { Input::Upload { files } } else { Input::Choose { files } }))
        })
        .await
}

/// It is a file field, a label, or holds just one field. Anything else has to be asked which field it means.
fn has_file_field(dom: &Dom, node: NodeId) -> bool {
    let fields = dom.page.subtree(node).filter(|inner| dom.input_type(*inner) == "file");
    fields.count() == 1 || dom.page.tag(node) == "label" && dom.page.attr(node, "for").is_some()
}

/// A click, unless it is so already. A page may refuse a tick, and put the box back.
async fn check(attempt: Attempt<'_>, wanted: &str) -> Result<Done, Error> {
    let (tab, wanted) = (
        attempt.tab,
        switch(&wanted.into()).ok_or_else(|| {
            Error::invalid(format!("a box cannot be {wanted:?}"), "Give true or false.")
        })?,
    );
    let done = attempt
        .give_as(&|snapshots, found, dom| match dom.is_toggle(found.node) {
            true => Ok((dom.is_checked(found.node) != wanted).then_some(Input::Click { count: 1 })),
            false => Err(hindrance(snapshots, found, Obstacle::Unfit)),
        })
        .await?;
    let (before, node, mut poll) = (done.snapshot()?, done.found.node, Poll::within(PROMPTLY));
    let dom = Dom::new(&before.page);
    let (was, handle) = (Identity::of(&dom, node), handle_of(before, node));
    let is_unchanged = |snapshot: &FrameSnapshot| {
        let now = Dom::new(&snapshot.page);
        let same = now.by_handle(handle).filter(|_| snapshot.world == before.world);
        same.is_some_and(|same| now.is_checked(same) != wanted && Identity::of(&now, same) == was)
    };
    while look(tab, &[], done.found.snapshot > 0)
        .await
        .is_ok_and(|snapshots| snapshots.iter().any(is_unchanged))
    {
        if !poll.again().await {
            let message = format!("{} was clicked, and did not change", dom.describe(node));
            return Err(Error::new(
                ErrorKind::NotChanged,
                message,
                "To clear a radio button, check another one.",
            ));
        }
    }
    Ok(done)
}

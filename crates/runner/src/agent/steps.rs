//! An agent's steps.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use tabreel_browser::act::{Controller, FrameSnapshot, Upload, look, look_at_top};
use tabreel_browser::wait::{PROMPTLY, Poll};
use tabreel_browser::{Error as BrowserError, Tab};
use tabreel_locate::{Dom, Purpose, answers_as_secret};
use tabreel_script::{Action, Condition, Recorded, number, text};
use tokio::time::timeout;
use url::Url;

use super::changes::PageDigest;
use super::{Changes, Memory, OpenDialog, Step};
use crate::attempt::{Attempt, Done, Finder};
use crate::conditions::{idle, until};
use crate::execute::{Prepared, execute, whole_address};
use crate::secrets::worth_hiding;
use crate::{Error, Secrets};

/// An agent has just seen its element, so it waits less than a script does.
const PATIENCE: Duration = Duration::from_secs(5);
/// A call has to end before its client gives up on it.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Sends a new tab to its address, which is where a script made from it will start.
pub async fn open(tab: &dyn Tab, url: &Url) -> Result<FrameSnapshot, BrowserError> {
    Controller::new(tab).await?.navigate(url).await?;
    look_at_top(tab).await
}

/// Stops at the first step that fails. Also returns why input was scripted, if it was.
/// Each step comes with the files that it uploads. `secrets` are the stored ones that the steps name.
pub async fn act(
    tab: &dyn Tab,
    memory: &mut Memory,
    steps: &[(Step, Vec<Upload>)],
    secrets: &Secrets,
) -> Result<(Changes, Option<String>), Error> {
    secrets.0.values().try_for_each(|secret| memory.add_secret(tab, &secret.hidden()))?;
    let before = memory.before_dialog.take();
    let first_look = async {
        let controller = Controller::new(tab).await?;
        controller.take_side_effects();
        let snapshots =
            if controller.dialog().is_none() { Some(look(tab, &[], true).await?) } else { None };
        Ok((controller, snapshots))
    };
    let (tabs, (controller, mut seen)) = tokio::try_join!(tab.opened(), first_look)?;
    // A script starts where its first step was done, and not where one failed.
    let here = seen.iter().flatten().next().filter(|_| memory.draft.start_url.is_empty());
    let mut start_url = here.map(|top| tab.redactor().destination(&top.url));
    let before = match &seen {
        None => before.unwrap_or_default(),
        Some(snapshots) => {
            memory.noting.see(&mut memory.draft, snapshots);
            PageDigest::of(snapshots)
        }
    };
    memory.note_popups(&tabs);
    for (done, (step, files)) in steps.iter().enumerate() {
        let (what, element) =
            perform(tab, seen.take(), memory, step, files, secrets).await.map_err(|error| {
                let (verb, number) = (&step.r#do, done + 1);
                let message = match done {
                    _ if steps.len() == 1 => error.to_string(),
                    0 => format!("step 1 ({verb}) failed, so nothing was done: {error}"),
                    _ => format!(
                        "step {number} ({verb}) failed, after {done} that were done: {error}"
                    ),
                };
                Error::new(error.kind(), message, error.hint())
            })?;
        start_url.take().into_iter().for_each(|url| memory.draft.start_url = url);
        memory.noting.note(&mut memory.draft, what, element.as_ref(), done == 0);
    }

    let (after, mut opened) = tokio::join!(look(tab, &[], true), tab.opened());
    let mut changes = match after {
        Ok(snapshots) => {
            memory.noting.see(&mut memory.draft, &snapshots);
            before.changes_to(&snapshots, &mut memory.refs)
        }
        Err(BrowserError::Dialog(_)) => {
            memory.before_dialog = Some(before);
            let dialog = controller
                .dialog()
                .map(|dialog| OpenDialog { r#type: dialog.r#type, message: dialog.message });
            Changes { dialog, ..Changes::default() }
        }
        Err(BrowserError::Closed) => Changes { tab_closed: true, ..Changes::default() },
        Err(error) => return Err(error.into()),
    };
    changes.idle_clicks = std::mem::take(&mut memory.idle_clicks);
    let (mut poll, (windows, downloads)) = (Poll::within(PROMPTLY), controller.take_side_effects());
    let ending =
        join_all(downloads.iter().map(|download| timeout(LONGEST_WAIT, tab.downloaded(download))));
    let paths = ending.await.into_iter().filter_map(|path| path.ok()?.ok()?);
    changes.files = paths.map(|path| path.display().to_string()).collect();
    changes.downloads = downloads.into_iter().map(|download| download.name).collect();
    loop {
        let all = opened.unwrap_or_default();
        memory.note_popups(&all);
        let new = all.into_iter().filter(|id| !tabs.contains(id));
        changes.new_tabs = new.map(|id| id.to_string()).collect();
        if changes.new_tabs.len() >= windows || !poll.again().await {
            return Ok((changes, controller.scripted()));
        }
        opened = tab.opened().await;
    }
}

async fn perform(
    tab: &dyn Tab,
    seen: Option<Vec<FrameSnapshot>>,
    memory: &mut Memory,
    step: &Step,
    files: &[Upload],
    secrets: &Secrets,
) -> Result<(Recorded, Option<Done>), Error> {
    let known = step.r#ref.as_ref().map(|name| memory.refs.get(name).cloned()).transpose()?;
    let verb = &step.r#do;
    tab.announce(&known.as_ref().map_or(verb.clone(), |known| format!("{verb}: {}", known.name())));
    let finder = known.as_ref().map(|known| known as &dyn Finder);
    let destination = step.destination().map(|name| memory.refs.get(name).cloned()).transpose()?;
    let Some(mut action) = step.action()? else { return wait(tab, step, finder).await };

    let (secrets, value) = (secrets.among(step.secret.as_deref().into_iter()), text(&step.value));
    let secrets = secrets.current(tab).await?;
    let mut is_secret = step.secret.is_some();
    match &mut action {
        Action::Fill(text) | Action::Type(text) | Action::Amend { text, .. } => {
            secrets.0.values().for_each(|secret| text.clone_from(&secret.value))
        }
        Action::Navigate(address) => {
            // Leaving a page may lose what the user has in it.
            let here = look_at_top(tab).await.ok().and_then(|top| top.owner);
            here.map_or(Ok(()), |url| tab.guard().may_act(&url)).map_err(BrowserError::from)?;
            *address = whole_address(tab, address).await?.into();
        }
        Action::Dialog { answer: Some(answer), .. } => {
            let asked = Controller::new(tab).await?.dialog().map(|dialog| dialog.message);
            is_secret = answers_as_secret(&asked.unwrap_or_default(), answer);
            memory.add_secret(tab, if is_secret { worth_hiding(answer) } else { "" })?;
        }
        _ => {}
    }
    let destination = destination.map(|known| Box::new(known) as Box<dyn Finder>);
    let prepared = Prepared { action, secrets, files: files.to_vec(), destination };
    let done = execute(tab, &prepared, finder, PATIENCE, seen, &mut memory.unconfirmed).await?;
    memory.idle_clicks.extend(done.as_ref().and_then(|done| prepared.idle_click(done)));

    let action = prepared.action;
    if let Some((done, purpose)) = done.as_ref().zip(action.purpose()) {
        let (snapshot, node) = (done.snapshot()?, done.found.node);
        let dom = Dom::new(&snapshot.page);
        if matches!(purpose, Purpose::Fill | Purpose::Select | Purpose::Check) {
            memory.refs.note_edit(snapshot, node);
        }
        if action.is_typed() && !is_secret && dom.takes_as_secret(node, &value) {
            is_secret = true;
            memory.add_secret(tab, worth_hiding(&value))?;
        }
    }
    let what = match action {
        action if is_secret => Recorded::secret(action, step.secret.clone()),
        Action::Navigate(address) => {
            Recorded::Action(Action::Navigate(tab.redactor().destination(&address)))
        }
        action => Recorded::Action(action),
    };
    Ok((what, done))
}

/// For an element, for some milliseconds, for the page to settle, or for a text.
async fn wait(
    tab: &dyn Tab,
    step: &Step,
    finder: Option<&dyn Finder>,
) -> Result<(Recorded, Option<Done>), Error> {
    let (value, mut done) = (text(&step.value), None);
    // Digits in a string are a text to wait for, unless they have their unit.
    let milliseconds = step.value.as_f64().or_else(|| number(&value.strip_suffix("ms")?.into()));
    let awaited = match (finder, milliseconds) {
        (Some(finder), _) => {
            done = Some(Attempt::new(tab, finder, LONGEST_WAIT).find().await?);
            json!(null)
        }
        (_, Some(milliseconds)) => {
            let time = Duration::from_millis(milliseconds as u64);
            if time > LONGEST_WAIT {
                return Err(Error::invalid(
                    "that wait is too long",
                    "Wait at most 20000 ms in one step.",
                ));
            }
            idle(tab, time).await.map(|()| json!(milliseconds as u64))?
        }
        _ if matches!(value.as_str(), "" | "load" | "domcontentloaded" | "networkidle") => {
            Controller::new(tab).await?.settle().await.map(|()| json!("networkidle"))?
        }
        _ => {
            let condition = Condition::TextContains { within: None, text: value.clone() };
            until(tab, &condition, LONGEST_WAIT / 2)
                .await
                .map(|()| json!({ "text_contains": value }))?
        }
    };
    Ok((Recorded::Other(json!({ "wait": awaited })), done))
}

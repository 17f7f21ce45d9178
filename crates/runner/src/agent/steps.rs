//! An agent's steps.

use std::time::Duration;

use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabreel_browser::act::{Direction, Hands, Input, Upload, View, look, look_at_top};
use tabreel_browser::{Error as BrowserError, Tab};
use tabreel_locate::{Purpose, Scene, answers_as_secret};
use tabreel_script::{Condition, Did, MOST_STEPS, Noted, number, switch, text};
use tokio::time::{Instant, timeout};
use url::Url;

use super::changes::Glimpse;
use super::{Changes, Memory, OpenDialog};
use crate::attempt::{Deed, Done, attempt, attempt_from, handle_of, pause_after};
use crate::keys::press;
use crate::run::{await_dialog, idle, until};
use crate::secrets::worth_hiding;
use crate::{Error, Secrets, dropdown, patient_plan, pointer_to};

const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(20);

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub r#do: Verb,
    pub r#ref: Option<String>,
    /// fill: text. select: option. press: key. scroll: up|down|top|bottom. upload: file in the uploads folder. navigate: URL. wait: ms or text. dialog: accept|dismiss|answer.
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    pub value: Value,
    /// For fill: a stored secret's name.
    pub secret: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Click,
    DoubleClick,
    Fill,
    Select,
    Check,
    Uncheck,
    Press,
    Hover,
    Scroll,
    Upload,
    Navigate,
    Wait,
    Dialog,
}

/// A step, with the files that it uploads.
pub struct Action {
    pub step: Step,
    pub files: Vec<Upload>,
}

impl Step {
    pub fn values(&self) -> Vec<String> {
        self.value
            .as_array()
            .map_or_else(|| vec![text(&self.value)], |items| items.iter().map(text).collect())
    }

    /// What can be told before anything is done.
    pub fn check(&self) -> Result<(), Error> {
        use Verb::*;
        let problem = match self.r#do {
            Click | DoubleClick | Fill | Select | Check | Uncheck | Hover | Upload
                if self.r#ref.is_none() =>
            {
                "needs a ref"
            }
            Fill if self.secret.is_some() == self.value.is_null() => return Ok(()),
            Fill => "needs either a value or a secret",
            _ if self.secret.is_some() => "takes no secret",
            Select | Press | Upload | Navigate if self.value.is_null() => "needs a value",
            _ => return Ok(()),
        };
        Err(Error::invalid(
            format!("{} {problem}", self.verb()),
            "Refs come from find_elements. Nothing was done.",
        ))
    }

    fn verb(&self) -> String {
        text(&json!(self.r#do))
    }
}

/// Sends a new tab to its address, which is where a script made from it will start.
pub async fn open(tab: &dyn Tab, url: &Url) -> Result<View, BrowserError> {
    Hands::new(tab).await?.navigate(url, &patient_plan()).await?;
    look_at_top(tab).await
}

/// Stops at the first step that fails. Also returns why input was scripted, if it was.
/// `secrets` are the stored ones that the steps name.
pub async fn act(
    tab: &dyn Tab,
    memory: &mut Memory,
    actions: &[Action],
    secrets: &Secrets,
) -> Result<(Changes, Option<String>), Error> {
    secrets.0.values().try_for_each(|secret| memory.add_secret(tab, &secret.value))?;
    let before = memory.before_dialog.take();
    let first_look = async {
        let hands = Hands::new(tab).await?;
        hands.take_side_effects();
        let views = if hands.dialog().is_none() { Some(look(tab, &[], true).await?) } else { None };
        Ok((hands, views))
    };
    let (tabs, (hands, mut seen)) = tokio::try_join!(tab.opened(), first_look)?;
    let before = match &seen {
        None => before.unwrap_or_default(),
        Some(views) => {
            if memory.draft.start_url.is_empty() {
                memory.draft.start_url = views
                    .first()
                    .map(|top| tab.redactor().destination(&top.url))
                    .unwrap_or_default();
            }
            Glimpse::of(views)
        }
    };
    for (done, action) in actions.iter().enumerate() {
        let noted = perform(tab, seen.take(), memory, action, secrets).await.map_err(|error| {
            let message = match done {
                _ if actions.len() == 1 => error.to_string(),
                0 => {
                    format!("step 1 ({}) failed, so nothing was done: {error}", action.step.verb())
                }
                _ => format!(
                    "step {} ({}) failed, after {done} that were done: {error}",
                    done + 1,
                    action.step.verb()
                ),
            };
            Error::new(error.kind(), message, error.hint())
        })?;
        let room = memory.draft.steps.len() < MOST_STEPS;
        memory.draft.steps.extend(noted.filter(|_| room));
    }

    let (after, mut opened) = tokio::join!(look(tab, &[], true), tab.opened());
    let mut changes = match after {
        Ok(views) => before.changes_to(&views, &mut memory.refs),
        Err(BrowserError::Dialog(_)) => {
            memory.before_dialog = Some(before);
            let dialog = hands
                .dialog()
                .map(|dialog| OpenDialog { r#type: dialog.r#type, message: dialog.message });
            Changes { dialog, ..Changes::default() }
        }
        Err(BrowserError::Closed) => Changes { tab_closed: true, ..Changes::default() },
        Err(error) => return Err(error.into()),
    };
    let (started, (windows, downloads)) = (Instant::now(), hands.take_side_effects());
    let ending =
        join_all(downloads.iter().map(|download| timeout(LONGEST_WAIT, tab.downloaded(download))));
    let paths = ending.await.into_iter().filter_map(|path| path.ok()?);
    changes.files = paths.map(|path| path.display().to_string()).collect();
    changes.downloads = downloads.into_iter().map(|download| download.name).collect();
    loop {
        let new = opened.unwrap_or_default().into_iter().filter(|id| !tabs.contains(id));
        changes.new_tabs = new.map(|id| id.to_string()).collect();
        if changes.new_tabs.len() >= windows || started.elapsed() > Duration::from_secs(2) {
            return Ok((changes, hands.scripted()));
        }
        pause_after(started).await;
        opened = tab.opened().await;
    }
}

async fn perform(
    tab: &dyn Tab,
    seen: Option<Vec<View>>,
    memory: &mut Memory,
    Action { step, files }: &Action,
    secrets: &Secrets,
) -> Result<Option<Noted>, Error> {
    let value = text(&step.value);
    let known = step.r#ref.as_ref().map(|name| memory.refs.get(name).cloned()).transpose()?;
    let known = known.as_ref();
    tab.announce(&known.map_or(step.verb(), |known| format!("{}: {}", step.verb(), known.name())));
    let on = |done: &Done, purpose| pointer_to(&done.views, done.found, purpose);
    let plain = |step: Value| Ok(Some(Noted { did: Did::Step(step), on: None }));
    let direction = serde_json::from_value::<Direction>(value.to_lowercase().into()).ok();
    if step.r#do == Verb::Dialog {
        return Ok(Some(Noted { did: answer_dialog(tab, memory, &value).await?, on: None }));
    }
    let Some(known) = known.filter(|_| step.r#do != Verb::Navigate) else {
        return plain(perform_on_page(tab, step, direction).await?);
    };
    let give = async |deed| attempt_from(seen, tab, known, &deed, PATIENCE).await;
    let (did, done, purpose) = match step.r#do {
        Verb::DoubleClick => (
            Did::Step(json!({ "click": null, "double": true })),
            give(Deed::Input(Input::Click { count: 2 })).await?,
            Purpose::Click,
        ),
        Verb::Fill => {
            let own = secrets.among(step.secret.as_deref().into_iter());
            let typed = own.0.values().next().map_or(value.clone(), |secret| secret.value.clone());
            let done = give(Deed::Fill { text: typed, secrets: own }).await?;
            let did = match &step.secret {
                Some(stored) => Did::FillSecret(Some(stored.clone())),
                None if Scene::new(&done.view()?.page).takes_as_secret(done.found.node, &value) => {
                    memory.add_secret(tab, worth_hiding(&value))?;
                    Did::FillSecret(None)
                }
                None => Did::Fill(value),
            };
            (did, done, Purpose::Fill)
        }
        Verb::Select => (
            Did::Select(value.clone()),
            dropdown::select(tab, known, &value, PATIENCE).await?,
            Purpose::Select,
        ),
        Verb::Check | Verb::Uncheck => {
            let wanted = step.r#do == Verb::Check && switch(&step.value) != Some(false);
            (
                Did::Step(json!({ if wanted { "check" } else { "uncheck" }: null })),
                give(Deed::Check(wanted)).await?,
                Purpose::Check,
            )
        }
        Verb::Hover => (
            Did::Step(json!({ "hover": null })),
            give(Deed::Input(Input::Hover)).await?,
            Purpose::Click,
        ),
        Verb::Upload => (
            Did::Upload(step.values()),
            give(Deed::Input(Input::Upload { files: files.clone() })).await?,
            Purpose::Upload,
        ),
        Verb::Press => {
            let done = give(Deed::Input(Input::Focus)).await?;
            press(tab, &step.values()).await?;
            (Did::Step(json!({ "press": step.value })), done, Purpose::Click)
        }
        Verb::Scroll => {
            let done =
                give(direction.map_or(Deed::Input(Input::Reveal), |_| Deed::Nothing)).await?;
            if let Some(direction) = direction {
                let (view, hands) = (done.view()?, Hands::new(tab).await?);
                hands
                    .scroll(
                        view,
                        Some(handle_of(view, done.found.node)),
                        direction,
                        &patient_plan(),
                    )
                    .await?;
            }
            (Did::Step(json!({ "scroll": direction })), done, Purpose::Read)
        }
        Verb::Wait => (
            Did::Step(json!({ "wait": null })),
            attempt(tab, known, &Deed::Nothing, LONGEST_WAIT).await?,
            Purpose::Read,
        ),
        _ => {
            let done = give(Deed::Input(Input::Click { count: 1 })).await?;
            let is_option = Scene::new(&done.view()?.page).role(done.found.node) == "option";
            (
                if is_option { Did::Pick } else { Did::Step(json!({ "click": null })) },
                done,
                Purpose::Click,
            )
        }
    };
    if matches!(purpose, Purpose::Fill | Purpose::Select | Purpose::Check) {
        memory.refs.note_edit(done.view()?, done.found.node);
    }
    Ok(Some(Noted { did, on: on(&done, purpose) }))
}

/// `value` accepts or dismisses the dialog, or else is the answer to a prompt.
async fn answer_dialog(tab: &dyn Tab, memory: &mut Memory, value: &str) -> Result<Did, Error> {
    let word = value.to_lowercase();
    let accept = !matches!(word.as_str(), "dismiss" | "cancel" | "false");
    let answer = (accept && !matches!(word.as_str(), "" | "accept" | "true")).then_some(value);
    let asked = Hands::new(tab).await?.dialog().map(|dialog| dialog.message).unwrap_or_default();
    let did = match answer {
        Some(answer) if answers_as_secret(&asked, answer) => {
            memory.add_secret(tab, worth_hiding(answer))?;
            Did::AnswerSecret
        }
        Some(answer) => Did::Answer(answer.to_owned()),
        None => Did::Step(json!({ "dialog": if accept { "accept" } else { "dismiss" } })),
    };
    await_dialog(tab, accept, answer, &Secrets::default(), PATIENCE).await.map(|()| did)
}

/// A step that is about no element. Returns it as a script has it.
async fn perform_on_page(
    tab: &dyn Tab,
    step: &Step,
    direction: Option<Direction>,
) -> Result<Value, Error> {
    let (hands, value) = (Hands::new(tab).await?, text(&step.value));
    Ok(match step.r#do {
        Verb::Press => press(tab, &step.values()).await.map(|()| json!({ "press": step.value }))?,
        Verb::Scroll if direction.is_none() && !value.is_empty() => {
            return Err(Error::invalid(
                format!("{value:?} is no direction"),
                "Give up, down, top or bottom.",
            ));
        }
        Verb::Scroll => {
            let direction = direction.unwrap_or(Direction::Down);
            hands.scroll(&look_at_top(tab).await?, None, direction, &patient_plan()).await?;
            json!({ "scroll": direction })
        }
        Verb::Navigate => {
            // Leaving a page may lose what the user has in it.
            let here = look_at_top(tab).await.ok().and_then(|top| top.owner);
            here.map_or(Ok(()), |url| tab.guard().may_act(&url)).map_err(BrowserError::from)?;
            let address = crate::run::navigate(tab, &value).await?;
            json!({ "navigate": tab.redactor().destination(&address) })
        }
        _ => match number(&step.value) {
            Some(milliseconds) => {
                let time = Duration::from_millis(milliseconds as u64);
                if time > LONGEST_WAIT {
                    return Err(Error::invalid(
                        "that wait is too long",
                        "Wait at most 20000 ms in one step.",
                    ));
                }
                idle(tab, time).await.map(|()| json!({ "wait": time.as_millis() as u64 }))?
            }
            None if matches!(value.as_str(), "" | "load" | "domcontentloaded" | "networkidle") => {
                hands.settle(&patient_plan()).await.map(|()| json!({ "wait": "networkidle" }))?
            }
            None => {
                until(
                    tab,
                    &Condition::TextContains { within: None, text: value.clone() },
                    LONGEST_WAIT / 2,
                )
                .await?;
                json!({ "wait": { "text_contains": value } })
            }
        },
    })
}

//! What the person does in the live view.

use std::time::Duration;

use serde::Deserialize;
use tabreel_app::Files;
use tabreel_app::{Error, ErrorKind};
use tabreel_browser::act::Spot;
use tabreel_browser::screencast::Gesture;
use tabreel_browser::{Guard, Hop};
use tabreel_home::parse_address;
use tokio::sync::OwnedRwLockReadGuard;
use tokio::time::{Instant, timeout};

use crate::state::{Choice, Mode, State};
use crate::{Context, Studio};

/// Input that has waited longer may no longer meet what the person was looking at.
const LONGEST_WAIT: Duration = Duration::from_secs(15);
/// A click is held back while the page is asked whether it is on a `<select>`.
const SELECT_TIMEOUT: Duration = Duration::from_secs(2);

/// What a window sends over its socket, to be done in order.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Go {
        url: String,
    },
    Pick {
        x: f64,
        y: f64,
    },
    Unpick,
    /// Null closes the list.
    Choose {
        option: Option<String>,
    },
    /// By their paths in the uploads folder.
    Attach {
        files: Vec<String>,
    },
    DismissError,
    #[serde(untagged)]
    Gesture(Gesture),
}

/// How things stood when a command came.
pub(crate) struct Arrival {
    pub at: Instant,
    target: Target,
    _pending: Option<OwnedRwLockReadGuard<()>>,
}

#[derive(PartialEq)]
struct Target {
    tab: Option<String>,
    is_running: bool,
    is_paused: bool,
}

impl Command {
    /// The mouse and the keys. A dialog or a list that is on show can be answered at any time.
    pub(crate) fn is_input(&self) -> bool {
        matches!(self, Self::Gesture(gesture) if !matches!(gesture, Gesture::Answer { .. }))
    }

    pub(crate) async fn perform(self, context: &Context, arrival: &Arrival) -> Result<(), Error> {
        let (studio, mut workspace) = (&context.studio, context.workspace().await?);
        let is_typing = matches!(self, Self::Gesture(Gesture::Key { .. } | Gesture::Paste { .. }));
        if self.is_input() && !arrival.holds(studio)? || is_typing && !arrival.may_type() {
            return Ok(());
        }
        let gesture = match self {
            Self::Go { url } => {
                let url = parse_address(&url)?;
                context
                    .anonymous_policy()
                    .may_open(Hop { url: &url, from: None, top: true, asked: true })
                    .await?;
                workspace.open_view(context, false).await?;
                Gesture::Go(url)
            }
            Self::Pick { x, y } => return crate::picking::pick(context, x, y).await,
            Self::Unpick | Self::DismissError => {
                studio.change(|state| {
                    if matches!(self, Self::Unpick) {
                        state.picked = None
                    } else {
                        state.error = None
                    }
                });
                return Ok(());
            }
            Self::Choose { option } => {
                studio.change(|state| state.view.choice = None);
                let Some((spot, option)) = workspace.choosing.take().zip(option) else {
                    return Ok(());
                };
                let (tab, ..) = context.take_tab(Some(&context.studio.shown_tab()?)).await?;
                return Ok(tabreel_runner::choose_at(tab.as_ref(), &spot, &option).await?);
            }
            Self::Attach { files } => {
                studio.change(|state| state.view.wants_files = None);
                let uploads = Files::confined(context);
                let paths =
                    files.iter().map(|file| uploads.find(file)).collect::<Result<_, _>>()?;
                workspace.editor.attached().extend(files);
                Gesture::Files(paths)
            }
            Self::Gesture(down @ Gesture::Down { x, y, right: false, .. }) => {
                match select_at(context, x, y).await {
                    Some(mut spot) => {
                        studio.change(|state| {
                            state.view.choice = spot
                                .options
                                .take()
                                .map(|options| Choice { options, area: spot.area })
                        });
                        workspace.choosing = Some(spot);
                        return Ok(());
                    }
                    None => down,
                }
            }
            Self::Gesture(_) if workspace.choosing.is_some() => return Ok(()),
            Self::Gesture(gesture) => gesture,
        };
        if is_typing {
            workspace.listen_for_secrets(context).await?;
            if !arrival.holds(studio)? {
                return Ok(());
            }
        }
        if matches!(gesture, Gesture::Go(_) | Gesture::Back) {
            studio.change(|state| state.is_at_end &= state.mode == Mode::Recording);
        }
        workspace
            .screencast
            .iter()
            .zip([gesture])
            .for_each(|(screencast, gesture)| screencast.send(gesture));
        Ok(())
    }
}

impl Arrival {
    pub fn new(state: &State, pending: Option<OwnedRwLockReadGuard<()>>) -> Self {
        Self { at: Instant::now(), target: Target::of(state), _pending: pending }
    }

    /// Whether the view still is what the input was meant for.
    pub fn holds(&self, studio: &Studio) -> Result<bool, Error> {
        if self.target != Target::of(&studio.state.borrow()) {
            return Ok(false);
        }
        if self.at.elapsed() > LONGEST_WAIT {
            let message = format!(
                "the page took no input for {} s, so what you did in that time was dropped",
                LONGEST_WAIT.as_secs()
            );
            return Err(Error::new(
                ErrorKind::Timeout,
                message,
                "Check the page, and do it again.",
            ));
        }
        Ok(true)
    }

    /// A run moves the focus, so keys would land in whichever field it has reached.
    pub fn may_type(&self) -> bool {
        !self.target.is_running || self.target.is_paused
    }
}

impl Target {
    fn of(state: &State) -> Self {
        Self {
            tab: state.view.tabs.get(state.view.shown).map(|tab| tab.id.clone()),
            is_running: state.mode == Mode::Running,
            is_paused: state.paused.is_some(),
        }
    }
}

/// A run has the tab to itself, and a page may be too busy to ask.
async fn select_at(context: &Context, x: f64, y: f64) -> Option<Spot> {
    let is_free = context.studio.state.borrow().mode != Mode::Running;
    let asking = async {
        let (tab, ..) = context
            .take_tab(Some(&context.studio.shown_tab().ok().filter(|_| is_free)?))
            .await
            .ok()?;
        Spot::at(tab.as_ref(), x, y).await.ok()?
    };
    timeout(SELECT_TIMEOUT, asking).await.ok()?.filter(|spot| spot.options.is_some())
}

//! The person's input on its way to the live view. It is delivered promptly and to what they were
//! looking at, or never: a key that came late could put the end of a password into another field.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::{OwnedRwLockReadGuard, RwLock};
use tokio::time::Instant;

use super::state::{Mode, State};
use super::{Command, Studio};
use crate::{Context, Error};

const LONGEST_WAIT: Duration = Duration::from_secs(15);

/// Takes one window's commands, and does them in order, even if the window goes away.
pub struct InputQueue {
    context: Context,
    waiting: UnboundedSender<(Command, Receipt)>,
}

/// Read-locked by each command that waits.
#[derive(Default)]
pub(super) struct Underway(Arc<RwLock<()>>);

/// How things stood when a command came.
pub(super) struct Receipt {
    at: Instant,
    target: Target,
    _underway: Option<OwnedRwLockReadGuard<()>>,
}

#[derive(PartialEq)]
struct Target {
    tab: Option<String>,
    is_running: bool,
    is_paused: bool,
}

impl InputQueue {
    pub fn start(context: Context) -> Self {
        let (waiting, mut commands) = unbounded_channel::<(Command, Receipt)>();
        let queue = Self { context: context.clone(), waiting };
        tokio::spawn(async move {
            let mut failed_at = None;
            while let Some((command, receipt)) = commands.recv().await {
                // What was typed after a key that failed makes no sense without it.
                if command.is_input() && Some(receipt.at) < failed_at {
                    continue;
                }
                let is_input = command.is_input();
                if let Err(error) = command.obey(&context, &receipt).await {
                    failed_at = is_input.then(Instant::now).or(failed_at);
                    context.app.studio.change(|state| state.error = Some(error));
                }
            }
        });
        queue
    }

    pub fn push(&self, command: Command) {
        let studio = &self.context.app.studio;
        let receipt = Receipt {
            at: Instant::now(),
            target: Target::of(&studio.state.borrow()),
            _underway: studio.underway.0.clone().try_read_owned().ok(),
        };
        let _ = self.waiting.send((command, receipt));
    }
}

impl Underway {
    /// Waits until the commands that have come so far are done or dropped.
    pub async fn finish(&self) {
        drop(self.0.write().await);
    }
}

impl Receipt {
    /// Whether the view still is what the input was meant for.
    pub fn holds(&self, studio: &Studio) -> Result<bool, Error> {
        if self.target != Target::of(&studio.state.borrow()) {
            return Ok(false);
        }
        if self.at.elapsed() > LONGEST_WAIT {
            let message =
                "the page took no input for 15 s, so what you did in that time was dropped";
            return Err(Error::new("timeout", message, "Check the page, and do it again."));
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

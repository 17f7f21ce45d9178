//! The person's input on its way to the live view. It is delivered promptly and to what they were
//! looking at, or never: a key that came late could put the end of a password into another field.

use std::sync::Arc;

use tokio::sync::RwLock;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::Instant;

use crate::command::{Arrival, Command};
use crate::{Context, Studio};

/// Takes one window's commands, and does them in order, even if the window goes away.
pub struct InputQueue {
    context: Context,
    waiting: UnboundedSender<(Command, Arrival)>,
}

/// Read-locked by each command that waits.
#[derive(Default)]
pub(crate) struct PendingInput(Arc<RwLock<()>>);

impl InputQueue {
    pub fn start(studio: &Arc<Studio>) -> Self {
        let context = studio.detached();
        let (waiting, mut commands) = unbounded_channel::<(Command, Arrival)>();
        let queue = Self { context: context.clone(), waiting };
        tokio::spawn(async move {
            let mut failed_at = None;
            while let Some((command, arrival)) = commands.recv().await {
                // What was typed after a key that failed makes no sense without it.
                if command.is_input() && Some(arrival.at) < failed_at {
                    continue;
                }
                let is_input = command.is_input();
                if let Err(error) = command.perform(&context, &arrival).await {
                    failed_at = is_input.then(Instant::now).or(failed_at);
                    context.studio.change(|state| state.error = Some(error));
                }
            }
        });
        queue
    }

    pub fn push(&self, command: Command) {
        let studio = &self.context.studio;
        let arrival =
            Arrival::new(&studio.state.borrow(), studio.pending.0.clone().try_read_owned().ok());
        let _ = self.waiting.send((command, arrival));
    }
}

impl PendingInput {
    /// Waits until the commands that have come so far are done or dropped.
    pub async fn finish(&self) {
        drop(self.0.write().await);
    }
}

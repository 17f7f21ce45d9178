//! The Studio's side of the server.
//!
//! All that a window shows of a script is in one [`State`], which is sent whole after each change. So
//! a window that reloads, or loses its socket, has nothing to catch up on; and a run or a recording
//! does not depend on any window.

mod assistant;
mod bench;
mod editing;
mod input;
mod jobs;
mod live;
pub mod operations;
mod outline;
mod picking;
mod state;

use std::sync::OnceLock;

use tabreel_assistant::Conversation;
use tokio::sync::{Mutex, watch};

use crate::{Definition, Error};
pub use input::InputQueue;
pub use live::Command;
pub use state::{State, Talk};

#[derive(Default)]
pub struct Studio {
    pub state: watch::Sender<State>,
    /// The live view, as a JPEG in Base64.
    pub picture: watch::Sender<String>,
    pub conversation: watch::Sender<Conversation>,
    /// The practice site's address.
    pub practice: OnceLock<String>,
    bench: Mutex<Option<bench::Bench>>,
    /// The latest gems to be deleted, for Undo.
    deleted: Mutex<Vec<tabreel_library::Deleted>>,
    /// The latest pages to be shown on the Tabs screen.
    cards: Mutex<Vec<operations::Card>>,
    underway: input::Underway,
}

impl Studio {
    fn change(&self, change: impl FnOnce(&mut State)) {
        self.state.send_modify(change);
    }
}

/// One of the Studio's own operations, or one that anyone may call.
pub fn find(name: &str) -> Result<&'static Definition, Error> {
    operations::ALL
        .iter()
        .find(|definition| definition.name == name)
        .map_or_else(|| crate::operations::find(name), Ok)
}

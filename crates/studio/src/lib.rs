//! The Studio's side of the server.
//!
//! All that a window shows of a script is in one [`State`], which is sent whole after each change. So
//! a window that reloads, or loses its socket, has nothing to catch up on; and a run or a recording
//! does not depend on any window.

mod assistant;
mod command;
mod conversation;
mod editing;
mod editor;
mod input;
mod jobs;
mod live;
pub mod operations;
mod outline;
mod picking;
mod state;
mod workspace;

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tabreel_app::{App, Caller, Error, ErrorKind};
use tabreel_assistant::Conversation;
use tokio::sync::{Mutex, watch};

pub use command::Command;
pub use input::InputQueue;
pub use state::{State, Talk};

pub struct Studio {
    pub app: Arc<App>,
    pub state: watch::Sender<State>,
    /// The live view, as a JPEG in Base64.
    pub picture: watch::Sender<String>,
    pub conversation: watch::Sender<Conversation>,
    /// The practice site's address.
    pub practice: OnceLock<String>,
    workspace: Mutex<Option<workspace::Workspace>>,
    /// The latest gems to be deleted, for Undo.
    deleted: Mutex<Vec<tabreel_library::Deleted>>,
    /// The latest pages to be shown on the Tabs screen.
    cards: Mutex<Vec<operations::Card>>,
    pending: input::PendingInput,
}

/// What the Studio's own operations run in: any operation's context, and the Studio.
#[derive(Clone)]
pub struct Context {
    studio: Arc<Studio>,
    inner: tabreel_app::Context,
}

impl Studio {
    pub fn new(app: Arc<App>) -> Arc<Self> {
        let (state, picture, conversation, practice, workspace, deleted, cards, pending) =
            Default::default();
        Arc::new(Self {
            app,
            state,
            picture,
            conversation,
            practice,
            workspace,
            deleted,
            cards,
            pending,
        })
    }

    /// Calls one of the Studio's own operations, or one that anyone may call.
    pub async fn call(
        self: &Arc<Self>,
        name: &str,
        context: tabreel_app::Context,
        arguments: Value,
    ) -> Result<Value, Error> {
        let calling = match operations::ALL.iter().find(|definition| definition.name == name) {
            Some(own) => (own.call)(Context { studio: self.clone(), inner: context }, arguments),
            None => (tabreel_app::operations::find(name)?.call)(context, arguments),
        };
        Ok(calling.await?.json)
    }

    /// For work that no request is waiting for.
    fn detached(self: &Arc<Self>) -> Context {
        let inner = tabreel_app::Context::new(self.app.clone(), Caller::Studio, |_| {});
        Context { studio: self.clone(), inner }
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        self.state.send_modify(change);
    }

    fn shown_tab(&self) -> Result<String, Error> {
        let view = &self.state.borrow().view;
        view.tabs.get(view.shown).map(|tab| tab.id.clone()).ok_or_else(|| {
            Error::new(ErrorKind::NoTab, "the live view is closed", "Press Start over.")
        })
    }
}

impl Deref for Context {
    type Target = tabreel_app::Context;

    fn deref(&self) -> &Self::Target {
        &self.inner
    }
}

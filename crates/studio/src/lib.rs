//! The Studio's side of the server.
//!
//! All that a window shows of a script is in one [`State`], which is sent whole after each change. So
//! a window that reloads, or loses its socket, has nothing to catch up on; and a run or a recording
//! does not depend on any window.

mod assistant;
mod batch;
mod command;
mod conversation;
mod editing;
mod editor;
mod fields;
mod input;
mod jobs;
mod live;
pub mod operations;
mod outline;
mod picking;
mod recent;
mod state;
mod tables;
mod workspace;

use std::collections::HashMap;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tabreel_app::{App, Caller, Error, ErrorKind};
use tabreel_assistant::Conversation;
use tokio::sync::{Mutex, watch};

pub use command::Command;
pub use input::InputQueue;
use recent::Recent;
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
    /// The ways back of each script that has been open, by its file.
    histories: std::sync::Mutex<HashMap<PathBuf, editor::History>>,
    batches: batch::Sittings,
    spreadsheets: batch::Spreadsheets,
    /// The gems that were deleted, for Undo.
    deleted: Recent<tabreel_library::Deleted>,
    /// The pages that were shown on the Tabs screen.
    cards: Recent<operations::Card>,
    /// A model's answers, in case they are to be saved.
    answers: Recent<tabreel_library::Draft>,
    /// The lists that were shown, with all their rows.
    tables: Recent<operations::Listed>,
    downloads: Recent<operations::Download>,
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
        app.home.forget_incoming();
        Arc::new(Self {
            app,
            state: Default::default(),
            picture: Default::default(),
            conversation: Default::default(),
            practice: Default::default(),
            workspace: Default::default(),
            histories: Default::default(),
            batches: Default::default(),
            spreadsheets: Default::default(),
            deleted: Default::default(),
            cards: Default::default(),
            answers: Default::default(),
            tables: Default::default(),
            downloads: Default::default(),
            pending: Default::default(),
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

impl Context {
    /// For a change that has to end even if its window closes or reloads.
    async fn to_the_end<
        T: Send + 'static,
        F: Future<Output = Result<T, Error>> + Send + 'static,
    >(
        &self,
        work: impl FnOnce(Self) -> F,
    ) -> Result<T, Error> {
        tokio::spawn(work(self.clone())).await.map_err(Error::internal)?
    }

    /// The one file that a window has sent under this id, in a folder that goes when the guard does.
    fn sent_file(&self, upload: &str) -> Result<(PathBuf, Sent), Error> {
        let folder = Sent(self.app.home.incoming(upload)?);
        let file = std::fs::read_dir(&folder.0).into_iter().flatten().flatten().next();
        let file = file.ok_or_else(|| Error::usage("no file has arrived", "Choose it again."))?;
        Ok((file.path(), folder))
    }
}

/// The folder that a window has sent files to. It is removed when this is dropped.
struct Sent(PathBuf);

impl Sent {
    /// A person knows a file by its name, and has never heard of this folder.
    fn unnamed_in(&self, error: Error) -> Error {
        Error { message: error.message.replace(&*self.0.join("").to_string_lossy(), ""), ..error }
    }
}

impl Drop for Sent {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

impl Deref for Context {
    type Target = tabreel_app::Context;

    fn deref(&self) -> &Self::Target {
        &self.inner
    }
}

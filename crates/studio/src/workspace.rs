//! The one script that is open in the Studio.

use std::sync::Arc;

use tabreel_app::Error;
use tabreel_browser::act::Spot;
use tabreel_browser::screencast::Screencast;
use tokio::sync::{MappedMutexGuard, MutexGuard, Notify, oneshot};
use tokio::task::JoinHandle;
use tokio_util::task::AbortOnDropHandle;

use crate::editor::Editor;
use crate::state::{Mode, State};
use crate::{Context, Studio};

pub struct Workspace {
    pub editor: Arc<Editor>,
    pub screencast: Option<Screencast>,
    /// The `<select>` whose options are on show.
    pub choosing: Option<Spot>,
    pub job: Option<Job>,
    pub listener: Option<Listener>,
    pub go_on: Arc<Notify>,
    pub answering: Option<AbortOnDropHandle<()>>,
    _watching: AbortOnDropHandle<()>,
}

pub struct Job {
    pub stop: oneshot::Sender<()>,
    pub task: JoinHandle<()>,
}

/// A recording that is thrown away, for the sake of the passwords that it hears.
pub struct Listener {
    pub tab: String,
    pub job: Job,
}

impl Context {
    pub(crate) async fn workspace(&self) -> Result<MappedMutexGuard<'_, Workspace>, Error> {
        MutexGuard::try_map(self.studio.workspace.lock().await, Option::as_mut)
            .map_err(|_| Error::usage("no script is open", "Open one."))
    }
}

impl Studio {
    /// Ends what is being done with the open script, and shows none. A run is never ended behind its owner's back.
    pub(crate) async fn close(&self, workspace: &mut Option<Workspace>) -> Result<(), Error> {
        let Some(open) = workspace.as_mut() else { return Ok(()) };
        if self.state.borrow().mode == Mode::Running {
            let message = format!("the script {} is running", open.editor.file.title());
            return Err(Error::usage(message, "Wait for it, or open it and press Stop."));
        }
        open.stop_job(self).await;
        open.stop_answer(self).await;
        *workspace = None;
        self.conversation.send_replace(Default::default());
        self.state.send_replace(State::default());
        self.picture.send_replace(String::new());
        Ok(())
    }
}

impl Workspace {
    pub fn new(editor: Arc<Editor>) -> Self {
        let _watching = AbortOnDropHandle::new(tokio::spawn(editor.clone().watch()));
        let (screencast, choosing, job, listener, go_on, answering) = Default::default();
        Self { editor, screencast, choosing, job, listener, go_on, answering, _watching }
    }

    pub async fn stop_job(&mut self, studio: &Studio) {
        // A tab has one recorder at a time, so the listener has to be gone before the next job.
        for job in self.job.take().into_iter().chain(self.listener.take().map(|it| it.job)) {
            job.end().await;
        }
        studio.change(|state| state.mode = Mode::Idle);
    }
}

impl Job {
    pub async fn end(self) {
        let _ = (self.stop.send(()), self.task.await);
    }
}

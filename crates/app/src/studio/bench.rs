//! The one script that is open in the Studio.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tabreel_browser::act::Spot;
use tabreel_browser::mirror::Mirror;
use tabreel_script::{Document, Lock};
use tokio::sync::{MappedMutexGuard, MutexGuard, Notify};
use tokio_util::task::AbortOnDropHandle;

use super::jobs::{Job, Listener};
use super::state::{Shown, State, version_of};
use crate::scripts::ScriptFile;
use crate::{App, Caller, Context, Error};

const MOST_UNDO: usize = 100;

pub struct Bench {
    pub desk: Arc<Desk>,
    pub mirror: Option<Mirror>,
    /// The `<select>` whose options are on show.
    pub choosing: Option<Spot>,
    pub job: Option<Job>,
    pub listener: Option<Listener>,
    pub go_on: Arc<Notify>,
    pub answering: Option<AbortOnDropHandle<()>>,
    _watching: AbortOnDropHandle<()>,
}

/// The script's file, and the ways back from each change to it.
pub struct Desk {
    app: Arc<App>,
    pub file: ScriptFile,
    history: Mutex<History>,
    /// The files that the page has been given since recording began, as paths in the uploads folder.
    attached: Mutex<Vec<String>>,
}

#[derive(Default)]
struct History {
    undo: Vec<(String, Lock)>,
    redo: Vec<(String, Lock)>,
    /// Of the text that we last wrote. If the file has another, the ways back no longer hold.
    version: String,
}

impl Context {
    pub(super) async fn bench(&self) -> Result<MappedMutexGuard<'_, Bench>, Error> {
        MutexGuard::try_map(self.app.studio.bench.lock().await, Option::as_mut)
            .map_err(|_| Error::usage("no script is open", "Open one."))
    }

    /// For work that goes on after its request has been answered.
    pub(super) fn detached(&self) -> Self {
        Self::new(self.app.clone(), Caller::Studio, |_| {})
    }

    pub(super) async fn open_bench(&self, file: ScriptFile) -> Result<(), Error> {
        let (studio, shown) = (&self.app.studio, Shown::of(&self.app.home, &file)?);
        let mut bench = studio.bench.lock().await;
        if bench.as_ref().is_some_and(|bench| bench.desk.file.path == file.path) {
            return Ok(());
        }
        if let Some(old) = bench.as_mut() {
            if studio.state.borrow().mode == super::state::Mode::Running {
                return Err(Error::usage(
                    format!("the script {} is running", old.desk.file.name),
                    "Wait for it, or open it and press Stop.",
                ));
            }
            old.stop_job(&self.app).await;
            old.stop_answer(&self.app).await;
        }
        studio.conversation.send_replace(super::assistant::load(&self.app.home, &file));
        studio.state.send_replace(State { script: Some(shown), ..State::default() });
        studio.picture.send_replace(String::new());
        let (history, attached) = Default::default();
        let desk = Arc::new(Desk { app: self.app.clone(), file, history, attached });
        let _watching = AbortOnDropHandle::new(tokio::spawn(desk.clone().watch()));
        let (mirror, choosing, job, listener, go_on, answering) = Default::default();
        *bench = Some(Bench { desk, mirror, choosing, job, listener, go_on, answering, _watching });
        Ok(())
    }
}

impl Desk {
    /// Shows the file as it now is.
    pub fn refresh(&self) {
        let (shown, mut history) = (Shown::of(&self.app.home, &self.file), self.history());
        if shown.as_ref().is_ok_and(|shown| shown.version != history.version) {
            *history = History::default();
        }
        self.app.studio.change(|state| {
            (state.can_undo, state.can_redo) = (!history.undo.is_empty(), !history.redo.is_empty());
            match shown {
                Ok(shown) => state.script = Some(shown),
                Err(error) => state.error = Some(error),
            }
        });
    }

    /// Writes what `change` makes, unless the file is no longer at `version`. Returns the new version.
    /// A change that `continues` the last one is undone together with it.
    pub fn write(
        &self,
        version: &str,
        continues: bool,
        change: impl FnOnce(Lock) -> Result<(Document, Lock), Error>,
    ) -> Result<String, Error> {
        let written = self.swap(version, |now, history| {
            let (document, lock) = change(now.1.clone())?;
            history.redo.clear();
            history.undo.extend((!continues).then_some(now));
            history.undo.drain(..history.undo.len().saturating_sub(MOST_UNDO));
            Ok((document.text, lock))
        });
        self.refresh();
        written
    }

    pub fn step_back(&self, version: &str, redo: bool) -> Result<String, Error> {
        let written = self.swap(version, |now, History { undo: past, redo: future, .. }| {
            let (from, to) = if redo { (future, past) } else { (past, future) };
            let earlier = from.pop().ok_or_else(|| {
                Error::usage("there is nothing to go back to", "Make a change first.")
            })?;
            to.push(now);
            Ok(earlier)
        });
        self.refresh();
        written
    }

    fn swap(
        &self,
        version: &str,
        make: impl FnOnce((String, Lock), &mut History) -> Result<(String, Lock), Error>,
    ) -> Result<String, Error> {
        let (_editing, mut history) = (self.app.home.lock()?, self.history());
        let text = self.file.text()?;
        if version_of(&text) != version {
            return Err(Error::new(
                "changed_on_disk",
                "the script was changed elsewhere, so this change was not made",
                "It is shown as it now is. Make the change again.",
            ));
        }
        let (text, lock) = make((text, self.file.lock()?), &mut history)?;
        self.file.write_text(&text).and_then(|()| self.file.write_lock(&lock))?;
        history.version = version_of(&text);
        Ok(history.version.clone())
    }

    pub fn attached(&self) -> std::sync::MutexGuard<'_, Vec<String>> {
        self.attached.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn watch(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let shown =
                self.app.studio.state.borrow().script.as_ref().map(|shown| shown.version.clone());
            if self
                .file
                .text()
                .is_ok_and(|text| !text.is_empty() && Some(version_of(&text)) != shown)
            {
                self.refresh();
            }
        }
    }

    fn history(&self) -> std::sync::MutexGuard<'_, History> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

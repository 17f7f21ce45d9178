//! The open script's file, with undo and redo.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tabreel_app::scripts::ScriptFile;
use tabreel_app::{Error, ErrorKind};
use tabreel_script::{Document, Lock};

use crate::Studio;
use crate::state::{Shown, version_of};

const MOST_UNDO: usize = 100;
/// An edit that is made elsewhere shows by the time a person has switched windows.
const WATCH_INTERVAL: Duration = Duration::from_secs(1);

/// The script's file, and the ways back from each change to it.
pub struct Editor {
    pub studio: Arc<Studio>,
    pub file: ScriptFile,
    /// The files that the page has been given since recording began, as paths in the uploads folder.
    attached: Mutex<Vec<String>>,
}

#[derive(Default)]
pub struct History {
    undo: Vec<(String, Lock)>,
    redo: Vec<(String, Lock)>,
    /// Of the text that we last wrote. If the file has another, the ways back no longer hold.
    version: String,
}

impl Editor {
    pub fn new(studio: Arc<Studio>, file: ScriptFile) -> Self {
        Self { studio, file, attached: Mutex::default() }
    }

    /// Shows the file as it now is.
    pub fn refresh(&self) {
        let (shown, mut histories) =
            (Shown::of(&self.studio.app.home, &self.file), self.studio.histories());
        let history = histories.entry(self.file.path.clone()).or_default();
        if shown.as_ref().is_ok_and(|shown| shown.version != history.version) {
            *history = History::default();
        }
        self.studio.change(|state| {
            if state.script.as_ref().is_some_and(|open| open.name != self.file.name) {
                return;
            }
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
            if (&document.text, &lock) != (&now.0, &now.1) {
                history.redo.clear();
                history.push((!continues).then_some(now));
            }
            Ok((document.text, lock))
        });
        self.refresh();
        written
    }

    /// Makes the last change several, each undone by itself. `stages` lie between the text before it and the text now.
    pub fn split_last(
        &self,
        stages: impl DoubleEndedIterator<Item = Document>,
    ) -> Result<(), Error> {
        let (lock, mut stages) =
            (self.file.lock()?, stages.rev().take(MOST_UNDO).collect::<Vec<_>>());
        stages.reverse();
        if let Some(history) =
            self.studio.histories().get_mut(&self.file.path).filter(|it| !it.undo.is_empty())
        {
            history.push(stages.into_iter().map(|stage| (stage.text, lock.clone())));
        }
        Ok(())
    }

    pub fn version(&self) -> Result<String, Error> {
        Ok(version_of(&self.file.text()?))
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
        let (_editing, mut histories) = (self.studio.app.home.lock()?, self.studio.histories());
        let history = histories.entry(self.file.path.clone()).or_default();
        let text = self.file.text()?;
        if version_of(&text) != version {
            return Err(Error::new(
                ErrorKind::ChangedOnDisk,
                "the script was changed elsewhere, so this change was not made",
                "It is shown as it now is. Make the change again.",
            ));
        }
        let (text, lock) = make((text, self.file.lock()?), history)?;
        self.file.write_text(&text).and_then(|()| self.file.write_lock(&lock))?;
        history.version = version_of(&text);
        Ok(history.version.clone())
    }

    pub fn attached(&self) -> MutexGuard<'_, Vec<String>> {
        self.attached.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn watch(self: Arc<Self>) {
        loop {
            tokio::time::sleep(WATCH_INTERVAL).await;
            let shown =
                self.studio.state.borrow().script.as_ref().map(|shown| shown.version.clone());
            if self
                .file
                .text()
                .is_ok_and(|text| !text.is_empty() && Some(version_of(&text)) != shown)
            {
                self.refresh();
            }
        }
    }
}

impl History {
    fn push(&mut self, earlier: impl IntoIterator<Item = (String, Lock)>) {
        self.undo.extend(earlier);
        self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDO));
    }
}

impl Studio {
    /// Gives the ways back of a script to the one that it has become, or with None to nobody. Undo keeps the new name.
    pub(crate) fn move_history(&self, from: &ScriptFile, was: &str, to: Option<&ScriptFile>) {
        let mut histories = self.histories();
        let history = histories.remove(&from.path).filter(|it| it.version == version_of(was));
        let Some((mut history, to)) = history.zip(to) else { return };
        let title = to.title();
        for (text, _) in history.undo.iter_mut().chain(&mut history.redo) {
            *text = to.retitled(text, &title);
        }
        history.version = version_of(&to.text().unwrap_or_default());
        histories.insert(to.path.clone(), history);
    }

    fn histories(&self) -> MutexGuard<'_, HashMap<PathBuf, History>> {
        self.histories.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

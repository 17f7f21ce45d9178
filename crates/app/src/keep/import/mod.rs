//! Importing account exports and notes, in batches that each reach the disk whole.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tabreel_chat::export::{self, Event};
use tabreel_library::{Gem, Library, Outcome, notes};
use tokio_util::sync::CancellationToken;

use super::drafts;
use crate::{App, Error, ErrorKind, Success, Warning, WarningKind};

/// Small enough that another process never waits long for its turn to write.
const BATCH_GEMS: usize = 250;
const BATCH_BYTES: usize = 8 << 20;
const MOST_WARNINGS: usize = 200;

#[derive(Debug, Default, Serialize, schemars::JsonSchema)]
pub struct Imported {
    pub status: Success,
    pub added: usize,
    pub updated: usize,
    /// The library already had these, or fuller copies.
    pub unchanged: usize,
    /// Conversations with no messages.
    pub empty: usize,
    pub damaged: usize,
    /// Where each damaged part is, up to 200 of them.
    pub warnings: Vec<Warning>,
}

impl App {
    /// `progress` is given how much is done, and out of how much.
    pub async fn import(
        &self,
        paths: Vec<PathBuf>,
        mut progress: impl FnMut(u64, u64) + Send + 'static,
    ) -> Result<Imported, Error> {
        let cancelled = CancellationToken::new();
        let _on_drop = cancelled.clone().drop_guard();
        self.library(move |library| {
            let mut importer = Importer {
                library,
                cancelled,
                batch: Vec::new(),
                bytes: 0,
                report: Imported::default(),
                only_links: None,
            };
            let outcome =
                paths.iter().try_for_each(|path| match importer.notes(path, &mut progress)? {
                    true if !path.is_dir() => Ok(()),
                    has_notes => importer.exports(path, has_notes, &mut progress),
                });
            importer.flush().and(outcome)?;
            let Importer { report, only_links, .. } = importer;
            let is_empty = report.added + report.updated + report.unchanged + report.empty == 0;
            match (only_links, report.warnings.first()) {
                (Some(error), _) if is_empty => Err(error),
                (_, Some(first)) if is_empty => Err(Error::new(
                    ErrorKind::InvalidInput,
                    &first.message,
                    "Nothing in it could be read. Export it again.",
                )),
                _ => Ok(report),
            }
        })
        .await
    }
}

struct Importer<'a> {
    library: &'a Library,
    cancelled: CancellationToken,
    batch: Vec<Gem>,
    bytes: usize,
    report: Imported,
    /// A list of links is no fault if it comes with the files that it names.
    only_links: Option<Error>,
}

impl Importer<'_> {
    /// Returns whether any file was one of our notes.
    fn notes(&mut self, path: &Path, progress: &mut dyn FnMut(u64, u64)) -> Result<bool, Error> {
        let files = notes::find(path)?;
        let mut has_notes = false;
        for (done, file) in (1..).zip(&files) {
            match notes::read(file) {
                Ok(None) => continue,
                Ok(Some(gem)) => self.add(gem)?,
                Err(error) => self.damaged(error.to_string()),
            }
            has_notes = true;
            progress(done, files.len() as u64);
        }
        Ok(has_notes)
    }

    fn exports(
        &mut self,
        path: &Path,
        may_be_none: bool,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<(), Error> {
        let mut stored = Ok(());
        let read = export::read(path, &mut |event| {
            match event {
                Event::Conversation(conversation) => {
                    if !conversation.complete {
                        let title = &conversation.title;
                        self.warn(WarningKind::MissingTurns, format!("{title:?} has a broken link between its messages, so some may be missing."));
                    }
                    stored = self.add(drafts::of_export(*conversation).into())
                }
                Event::Empty => self.report.empty += 1,
                Event::Damaged(damage) => {
                    self.damaged(format!("{} was left out: {}", damage.place, damage.reason))
                }
                Event::Progress { done, total } => progress(done, total),
            }
            if stored.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        match read {
            Err(export::Error::NotAnExport { .. }) if may_be_none => stored,
            Err(error @ export::Error::OnlyLinks { .. }) => {
                self.only_links = Some(error.into());
                stored
            }
            _ => stored.and(read.map_err(Error::from)),
        }
    }

    fn add(&mut self, gem: Gem) -> Result<(), Error> {
        self.bytes += gem.draft.body.size();
        self.batch.push(gem);
        if self.cancelled.is_cancelled() {
            return Err(Error::cancelled());
        }
        if self.batch.len() < BATCH_GEMS && self.bytes < BATCH_BYTES {
            Ok(())
        } else {
            self.flush()
        }
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.bytes = 0;
        for saved in self.library.save_all(std::mem::take(&mut self.batch))? {
            match saved.outcome {
                Outcome::Added => self.report.added += 1,
                Outcome::Updated => self.report.updated += 1,
                Outcome::Unchanged | Outcome::Kept => self.report.unchanged += 1,
            }
        }
        Ok(())
    }

    fn damaged(&mut self, message: String) {
        self.report.damaged += 1;
        self.warn(WarningKind::Damaged, message);
    }

    fn warn(&mut self, kind: WarningKind, message: String) {
        if self.report.warnings.len() < MOST_WARNINGS {
            self.report.warnings.push(Warning::note(kind, message));
        }
    }
}

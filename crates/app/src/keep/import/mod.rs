//! Importing account exports, notes, bookmarks and documents, in batches that each reach the disk whole.

mod files;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tabreel_chat::Markers;
use tabreel_chat::export::{self, Event};
use tabreel_library::{Gem, Library, Outcome, notes};
use tokio_util::sync::CancellationToken;

use super::drafts;
use crate::{App, Error, ErrorKind, Success, Warning, WarningKind};
use files::Kind;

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
    /// How many of all these were bookmarks, whose pages are only read on request.
    pub bookmarks: usize,
    /// Bookmarks that lead to no web page.
    pub skipped: usize,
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
        let markers = self.markers()?;
        self.library(move |library| {
            let mut importer = Importer {
                library,
                markers: &markers,
                cancelled,
                batch: Vec::new(),
                bytes: 0,
                report: Imported::default(),
                first_fault: None,
            };
            let outcome = paths.iter().try_for_each(|path| importer.path(path, &mut progress));
            importer.flush().and(outcome)?;
            let Importer { report, first_fault, .. } = importer;
            let is_empty = report.added + report.updated + report.unchanged + report.empty == 0;
            match (first_fault, report.warnings.first()) {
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
    markers: &'a Markers,
    cancelled: CancellationToken,
    batch: Vec<Gem>,
    bytes: usize,
    report: Imported,
    /// The error to give if nothing at all can be imported.
    first_fault: Option<Error>,
}

impl Importer<'_> {
    fn path(&mut self, path: &Path, progress: &mut dyn FnMut(u64, u64)) -> Result<(), Error> {
        match files::kind(path)? {
            Kind::Document => return self.document(path),
            Kind::Bookmarks => return self.bookmarks(path, progress),
            Kind::Other => {}
        }
        let has_notes = self.notes(path, progress)?;
        if has_notes && !path.is_dir() {
            return Ok(());
        }
        match self.exports(path, progress)? {
            // The documents in an export are its conversations' attachments, and those in a vault are the user's.
            Some(not_an_export) if !has_notes => {
                let documents = if path.is_dir() { files::documents_in(path)? } else { Vec::new() };
                for (done, document) in (1..).zip(&documents) {
                    self.document(document)?;
                    progress(done, documents.len() as u64);
                }
                if documents.is_empty() { Err(not_an_export) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    fn document(&mut self, path: &Path) -> Result<(), Error> {
        match files::document(path) {
            Ok((gem, warnings)) => {
                for Warning { kind, message, .. } in warnings {
                    self.warn(kind, format!("{}: {message}", path.display()));
                }
                self.add(gem)
            }
            Err(error) => {
                self.damaged(error.message.clone());
                self.first_fault.get_or_insert(error);
                Ok(())
            }
        }
    }

    fn bookmarks(&mut self, path: &Path, progress: &mut dyn FnMut(u64, u64)) -> Result<(), Error> {
        let found = files::bookmarks(path)?;
        let total = found.pages.len();
        self.report.bookmarks += total;
        self.report.skipped += found.others;
        for (done, bookmark) in (1..).zip(found.pages) {
            self.add(drafts::of_bookmark(bookmark, self.markers))?;
            progress(done, total as u64);
        }
        Ok(())
    }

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

    /// If it is no export, this returns the error that says so.
    fn exports(
        &mut self,
        path: &Path,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Option<Error>, Error> {
        let mut stored = Ok(());
        let read = export::read(path, &mut |event| {
            match event {
                Event::Conversation(conversation) => {
                    if !conversation.complete {
                        let title = &conversation.title;
                        self.warn(WarningKind::MissingTurns, format!("{title:?} lacks an answer or a link between its messages, so some may be missing."));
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
        stored?;
        match read {
            Err(error @ export::Error::NotAnExport { .. }) => return Ok(Some(error.into())),
            // A list of links is no fault if it comes with the files that it names.
            Err(error @ export::Error::OnlyLinks { .. }) => self.first_fault = Some(error.into()),
            read => read?,
        }
        Ok(None)
    }

    fn add(&mut self, gem: Gem) -> Result<(), Error> {
        self.bytes += gem.draft.body.size();
        self.bytes += gem.draft.pictures.iter().map(|picture| picture.bytes.len()).sum::<usize>();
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

//! One run for each row of a file.
//!
//! The [`Plan`] is all that can be checked before anything runs. The *journal* says which rows have
//! begun and ended, and is on disk before a row touches its site; the results file is made from it.
//! Each *worker* holds one browser at a time, and takes the next row that nobody has.

mod finished;
mod following;
mod grid;
mod hosts;
mod journal;
mod plan;
mod popup;
mod results;
mod workers;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::{Ending, InputsChange, Report, Run};
use crate::{Context, Error, Warning, WarningKind};
pub use finished::Finished;
use journal::Journal;
use plan::Plan;

pub const MOST_JOBS: usize = 256;

pub struct Batch {
    /// Its inputs are for the rows that lack their own.
    pub run: Run,
    pub rows: PathBuf,
    /// With this, `rows` only names it in messages.
    pub content: Option<Vec<u8>>,
    pub worksheet: Option<String>,
    pub out: PathBuf,
    pub jobs: usize,
    pub grids: Vec<String>,
    /// Rows a minute on each site.
    pub rate: Option<f64>,
    /// Run the rows that failed again.
    pub retry: bool,
    /// Run no more rows than this in this sitting.
    pub limit: Option<usize>,
    pub report: Option<Report>,
}

/// Whoever shows how a batch is getting on.
pub trait BatchReporter: Send + Sync {
    fn warn(&self, warning: &Warning);

    /// The file has passed its checks, and `left` of its rows are still to run.
    fn begin(&self, rows: usize, left: usize);

    fn finish(&self, row: &Finished);
}

/// The counts include earlier sittings.
#[derive(Debug, Default, Serialize)]
pub struct Summary {
    /// `passed` if every row has, and otherwise `failed`.
    pub status: &'static str,
    pub rows: usize,
    pub passed: usize,
    pub failed: usize,
    /// Cut off part of the way through, and never repeated.
    pub interrupted: usize,
    pub not_started: usize,
    /// Left out, because the spreadsheet hides them. They are not among `rows`.
    pub hidden: usize,
    /// The rows in which a step was healed.
    pub healed: usize,
    /// Each heal, with the number of rows that had it.
    pub heals: BTreeMap<String, usize>,
    /// How many ended in this sitting.
    pub ran: usize,
    pub out: PathBuf,
    pub journal: PathBuf,
    /// Why it ended early.
    pub error: Option<Error>,
}

impl Batch {
    /// For a batch that nobody will watch: all that `start` would refuse before the first row, and a heading that may be misspelt.
    pub(crate) fn check(
        &self,
        context: &Context,
        reporter: &dyn BatchReporter,
    ) -> Result<(), Error> {
        Plan::new(self, context, reporter, &[])?.0.doubt.map_or(Ok(()), Err)
    }

    /// Whether a site may have taken any row of the batch that writes to `out`, even one that a crash cut off.
    pub fn has_sent_rows(out: &std::path::Path) -> Result<bool, Error> {
        let path = out.with_added_extension("journal");
        Ok(path.exists()
            && journal::standing(&path)?.values().any(|row| row.status != Ending::Failed))
    }

    /// Lets the script go on with results that it began under another name.
    pub fn follow_rename(&self) -> Result<(), Error> {
        Journal::rename_script(&self.out, &self.run.file.name)
    }

    /// Lets the batch that writes to `out` go on with inputs that have changed. Its results are the caller's to change.
    pub fn follow_inputs(out: &std::path::Path, change: &InputsChange) -> Result<(), Error> {
        Journal::follow_inputs(out, change)
    }

    /// After `stop`, no row begins, and those under way have a moment to end.
    pub async fn start(
        self,
        context: &Context,
        reporter: Arc<dyn BatchReporter>,
        stop: impl Future<Output = ()>,
    ) -> Result<Summary, Error> {
        let erased = Journal::erased_inputs(&self.out);
        let (plan, rows) = Plan::new(&self, context, reporter.as_ref(), &erased)?;
        let journal = Journal::open(&self.out, &plan)?;
        let keys: Vec<_> = rows.iter().map(|row| row.key.clone()).collect();
        journal.reconcile(&keys, &plan.hidden)?;
        let hidden = plan.hidden.len();
        let lines: Vec<_> = rows.iter().map(|row| row.line).collect();
        let before = journal.settle(self.retry.then_some(&keys))?;
        let mut left: Vec<_> =
            rows.into_iter().filter(|row| !before.contains_key(&row.key)).collect();
        reporter.begin(keys.len(), left.len());

        let (journal, to_run) = (Arc::new(journal), left.len());
        left.truncate(self.limit.unwrap_or(to_run));
        let error =
            workers::work(context, plan, left, journal.clone(), reporter.clone(), stop).await.err();
        let after = journal.settle(None)?;
        for copy in journal.copies() {
            let message =
                format!("the results had been edited, and are kept in {}", copy.display());
            reporter.warn(&Warning::note(WarningKind::ResultsEdited, message));
        }
        let (mut healed, mut heals) = (0, BTreeMap::new());
        for row in journal.finished()? {
            let row = row?;
            healed += usize::from(!row.healed.is_empty());
            row.healed.into_iter().for_each(|heal| *heals.entry(heal).or_default() += 1);
        }
        let count = |ending| keys.iter().filter(|key| after.get(*key) == ending).count();
        let (passed, not_started) = (count(Some(&Ending::Passed)), count(None));
        if let Some(report) = &self.report {
            let fault = std::cell::Cell::new(None);
            report.write(&self.run.file.name, || {
                let unstarted =
                    keys.iter().zip(&lines).filter(|(key, _)| !after.contains_key(*key));
                let unstarted = unstarted.map(|(_, line)| Finished::unstarted(*line));
                let ended = (journal.finished()?)
                    .map_while(|row| row.map_err(|error| fault.set(Some(error))).ok());
                Ok(ended.chain(unstarted).map(Finished::into_case))
            })?;
            fault.take().map_or(Ok(()), Err)?;
        }
        Ok(Summary {
            status: if passed == keys.len() { "passed" } else { "failed" },
            rows: keys.len(),
            passed,
            failed: count(Some(&Ending::Failed)),
            interrupted: count(Some(&Ending::Interrupted)),
            not_started,
            hidden,
            healed,
            heals,
            ran: to_run.saturating_sub(not_started),
            journal: journal.path.clone(),
            out: self.out,
            error,
        })
    }
}

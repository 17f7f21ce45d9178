//! Sharing the rows out among browsers, which may be lost at any time.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tabreel_script::names_in;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::grid::Lease;
use super::journal::Journal;
use super::plan::{Plan, Row};
use super::popup::Popups;
use super::{BatchReporter, Ending, Finished};
use crate::scripts::RunResult;
use crate::scripts::running::RowSetup;
use crate::{Context, Error, ErrorKind, Warning, WarningKind};

/// What the rows under way get to end in, after a stop.
const GRACE: Duration = Duration::from_secs(5);
/// An endpoint is lost to a worker once this many of its browsers in a row have died before a row could begin.
const MOST_FAILED_LAUNCHES: usize = 3;

struct WorkerPool {
    context: Context,
    plan: Plan,
    popups: Popups,
    journal: Arc<Journal>,
    reporter: Arc<dyn BatchReporter>,
    waiting: Mutex<VecDeque<Row>>,
    /// The last row has been taken, so a worker with none need not wait for a browser.
    drained: CancellationToken,
    stopping: CancellationToken,
    cut_off: CancellationToken,
    warned: Mutex<Vec<String>>,
}

pub async fn work(
    context: &Context,
    plan: Plan,
    rows: Vec<Row>,
    journal: Arc<Journal>,
    reporter: Arc<dyn BatchReporter>,
    stop: impl Future<Output = ()>,
) -> Result<(), Error> {
    let (jobs, (drained, stopping, cut_off, warned)) =
        (plan.jobs.min(rows.len()), Default::default());
    let (context, waiting) = (context.clone(), Mutex::new(rows.into()));
    let popups = Popups::showing(&plan.run, &context.app).await;
    let pool = Arc::new(WorkerPool {
        popups,
        context,
        plan,
        journal,
        reporter,
        waiting,
        drained,
        stopping,
        cut_off,
        warned,
    });
    let workers: JoinSet<_> = (0..jobs).map(|number| pool.clone().worker(number)).collect();
    let mut all = std::pin::pin!(workers.join_all());
    tokio::select! {
        endings = &mut all => pool.outcome(endings),
        () = pool.popups.stopped() => {
            pool.stopping.cancel();
            pool.cut_off.cancel();
            all.await;
            Err(stopped())
        }
        () = stop => {
            pool.stopping.cancel();
            if tokio::time::timeout(GRACE, &mut all).await.is_err() {
                pool.cut_off.cancel();
                all.await;
            }
            Err(stopped())
        }
    }
}

fn stopped() -> Error {
    Error::new(ErrorKind::Cancelled, "the batch was stopped", "Run the same command to go on.")
}

/// How a worker has ended. An error ends the batch. The inner one is why this worker has no browser left.
type WorkerEnding = Result<Option<Error>, Error>;

impl WorkerPool {
    /// A browser that was lost is no error if others have run its rows.
    fn outcome(&self, endings: Vec<WorkerEnding>) -> Result<(), Error> {
        let losses: Vec<_> = endings.into_iter().collect::<Result<_, _>>()?;
        match losses.into_iter().flatten().next() {
            Some(lost) if !self.waiting().is_empty() => return Err(lost),
            Some(lost) => self.warn_of(&lost),
            None => {}
        }
        Ok(())
    }

    fn warn_of(&self, lost: &Error) {
        let message = format!("{lost}. Its rows go to the others");
        self.warn_once(&Warning::note(WarningKind::GridLost, message));
    }

    async fn worker(self: Arc<Self>, number: usize) -> WorkerEnding {
        let mut lease = Lease::default();
        let ending = self.cut_off.run_until_cancelled(self.take_rows(number, &mut lease)).await;
        lease.release().await;
        ending.unwrap_or(Ok(None))
    }

    /// Begins at an endpoint of its own, and moves on to the next when that is lost.
    async fn take_rows(&self, number: usize, lease: &mut Lease) -> WorkerEnding {
        let (endpoints, mut held, mut loss) = (&self.plan.endpoints, None, None);
        for endpoint in endpoints.iter().cycle().skip(number).take(endpoints.len()) {
            let mut failed_launches = 0;
            let lost = loop {
                lease.release().await;
                if failed_launches == MOST_FAILED_LAUNCHES {
                    let message = format!("{} keeps failing to open a tab", endpoint.name());
                    break Error::new(
                        ErrorKind::NoBrowser,
                        message,
                        "Check it, then run the same command again.",
                    );
                }
                let needless = if held.is_some() { &self.stopping } else { &self.drained };
                let leasing =
                    needless.run_until_cancelled(endpoint.lease(&self.context.app, lease));
                match self.stopping.run_until_cancelled(leasing).await.flatten() {
                    None => return Ok(None),
                    Some(Err(error)) => break error,
                    Some(Ok(())) => failed_launches += 1,
                }
                loop {
                    let Some(row) = held.take().or_else(|| self.next_row()) else {
                        return Ok(None);
                    };
                    let ended =
                        self.attempt(&row, lease).await.inspect_err(|_| self.stopping.cancel())?;
                    match ended {
                        None => break held = Some(row),
                        Some(Ending::Interrupted) => break failed_launches = 0,
                        Some(_) => failed_launches = 0,
                    }
                }
            };
            if endpoints.len() > 1 {
                self.warn_of(&lost);
            }
            loss = Some(lost);
        }
        // Another worker may still have a browser.
        held.into_iter().for_each(|row| self.waiting().push_front(row));
        Ok(loss)
    }

    fn waiting(&self) -> MutexGuard<'_, VecDeque<Row>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_row(&self) -> Option<Row> {
        let mut waiting = self.waiting();
        if waiting.len() <= 1 {
            self.drained.cancel();
        }
        waiting.pop_front()
    }

    /// None if the row has touched nothing, and needs another browser.
    async fn attempt(&self, row: &Row, lease: &Lease) -> Result<Option<Ending>, Error> {
        let Self { plan, journal, .. } = self;
        if let Some(fault) = &row.fault {
            return self.finish(row, Finished::unrun(row, plan, Ending::Failed, fault));
        }
        let turn = plan.hosts.await_turn(plan.addresses_of(row));
        let Some(gate) = self.stopping.run_until_cancelled(turn).await else { return Ok(None) };
        if !lease.is_alive().await {
            return Ok(None);
        }
        if self.popups.is_stopped().await {
            return Err(stopped());
        }
        let is_unwritable = AtomicBool::new(false);
        let begin = || {
            journal.begin(row, plan).inspect_err(|_| is_unwritable.store(true, Ordering::Relaxed))
        };
        let setup = RowSetup { browser: lease.browser.clone(), begin: &begin };
        let result = plan.run_of(row).start_at(&self.context.behind(gate), Some(setup)).await;
        let has_passed = result.as_ref().is_ok_and(|result| result.failure.is_none());
        let is_lost = !has_passed && !lease.is_alive().await;
        // An address with a variable in it may be all that it takes to submit a row.
        let only_looked = |result: &RunResult| {
            result.steps.is_empty() && names_in(&plan.script.start_url).next().is_none()
        };
        match result {
            Err(error) if is_unwritable.into_inner() => Err(error),
            Err(error) if error.kind == ErrorKind::Stopped => Err(stopped()),
            Err(error)
                if is_lost || error.kind == ErrorKind::Browser && lease.browser.is_some() =>
            {
                Ok(None)
            }
            // These would be the fate of every row.
            Err(error)
                if matches!(
                    error.kind,
                    ErrorKind::NoBrowser
                        | ErrorKind::NoTab
                        | ErrorKind::ProfileInUse
                        | ErrorKind::InvalidScript
                ) =>
            {
                Err(error)
            }
            Err(error) => {
                self.finish(row, Finished::unrun(row, plan, Ending::Failed, &error.message))
            }
            Ok(result) if is_lost && only_looked(&result) => {
                journal.withdraw(&row.key).map(|()| None)
            }
            Ok(result) => {
                result.warnings.iter().for_each(|warning| self.warn_once(warning));
                let is_stopped = result
                    .failure
                    .as_ref()
                    .is_some_and(|failure| failure.error_type == ErrorKind::Stopped);
                let ending =
                    self.finish(row, finished(row, plan, result, is_lost || is_stopped))?;
                if is_stopped { Err(stopped()) } else { Ok(ending) }
            }
        }
    }

    fn finish(&self, row: &Row, finished: Finished) -> Result<Option<Ending>, Error> {
        self.journal.finish(row, &finished)?;
        self.reporter.finish(&finished);
        Ok(Some(finished.status))
    }

    fn warn_once(&self, warning: &Warning) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        if warned.len() < 100 && !warned.contains(&warning.message) {
            warned.push(warning.message.clone());
            self.reporter.warn(warning);
        }
    }
}

fn finished(row: &Row, plan: &Plan, result: RunResult, is_cut_off: bool) -> Finished {
    let has_crashed = result.failure.as_ref().is_some_and(|failure| {
        is_cut_off || matches!(failure.error_type, ErrorKind::TabCrashed | ErrorKind::Disconnected)
    });
    let mut case = result.to_case("");
    if has_crashed {
        case.status = Ending::Interrupted;
        case.error = case
            .error
            .map(|error| format!("{error}. It is not repeated: check whether the site took it"));
    }
    let (status, error, screenshots) = (case.status, case.error, case.screenshots);
    Finished {
        row: row.line,
        inputs: plan.shown(row),
        status,
        outputs: result.outputs,
        error,
        healed: case.healed,
        url: case.url,
        messages: case.messages,
        ms: result.ms,
        screenshots,
    }
}

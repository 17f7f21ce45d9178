//! Doing what is due.

use std::collections::HashSet;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use jiff::Timestamp;
use serde::Serialize;
use tabreel_browser::wait::Poll;
use tabreel_home::Home;

use super::store::JobFile;
use super::{Event, Kind, Task, telling};
use crate::{App, Caller, Context, Error, ErrorKind, Flags, Progress};

/// Each may have a browser of its own.
const MOST_AT_ONCE: usize = 4;
/// While a long job runs, the system does not call again, so the tick itself looks this often for others.
const LOOK_AGAIN: Duration = Duration::from_secs(60);
/// How often a process that lasts looks for what is due.
const HEARTBEAT: Duration = Duration::from_secs(5);
/// How long a job waits for another run to be done with its profile.
const PROFILE_WITHIN: Duration = Duration::from_secs(600);

#[derive(Debug, Serialize)]
pub struct Ticked {
    pub name: String,
    pub kind: Kind,
    #[serde(flatten)]
    pub event: Event,
}

/// A job that cannot be read does not hold up the others, and is among the errors.
pub async fn tick(context: &Context) -> (Vec<Ticked>, Vec<Error>) {
    let (home, mut done, mut errors) = (&context.app.home, Vec::new(), Vec::<Error>::new());
    let (mut tried, mut running) = (HashSet::new(), FuturesUnordered::new());
    loop {
        let untried = JobFile::every(home).into_iter().filter(|file| !tried.contains(file));
        let next: Vec<_> = untried.take(MOST_AT_ONCE.saturating_sub(running.len())).collect();
        tried.extend(next.iter().cloned());
        running.extend(next.into_iter().map(|file| run_if_due(context.branch(), file)));
        match tokio::time::timeout(LOOK_AGAIN, running.next()).await {
            Ok(Some(Ok(ticked))) => done.extend(ticked),
            Ok(Some(Err(error))) if errors.iter().any(|known| known.message == error.message) => {}
            Ok(Some(Err(error))) => errors.push(error),
            Ok(None) => return (done, errors),
            Err(_) => tried.clear(),
        }
    }
}

/// For a process that lasts. What is due is done by a process of its own, which outlives this one if need be.
pub async fn keep_ticking(home: Home) -> std::convert::Infallible {
    let mut child: Option<tokio::process::Child> = None;
    loop {
        tokio::time::sleep(HEARTBEAT).await;
        let is_waiting = |file: &JobFile| {
            file.load().is_ok_and(|job| job.due <= Timestamp::now())
                && file.claim().is_ok_and(|lock| lock.is_some())
        };
        let is_idle = child.as_mut().is_none_or(|child| !matches!(child.try_wait(), Ok(None)));
        if is_idle && JobFile::every(&home).iter().any(is_waiting) {
            child = start_tick(&home)
                .inspect_err(|error| tracing::warn!("no tick could be started: {error}"))
                .ok();
        }
    }
}

fn start_tick(home: &Home) -> std::io::Result<tokio::process::Child> {
    let mut command = tokio::process::Command::new(std::env::current_exe()?);
    command.args(home.command("tick"));
    #[cfg(unix)]
    command.process_group(0);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

async fn run_if_due(context: Context, file: JobFile) -> Result<Option<Ticked>, Error> {
    let Some(_running) = file.claim()? else { return Ok(None) };
    let job = file.load()?;
    if job.due > Timestamp::now() {
        return telling::catch_up(&context.app, &file).await.map(|_| None);
    }
    context.report(Progress::Note(format!("{}...", job.name)));
    let event = run(&context.quietly(), &file, false).await?;
    Ok(Some(Ticked { name: job.name, kind: job.task.kind(), event }))
}

/// The caller holds the job's lock. An error is the job's own file's: what goes wrong with its task is an event.
pub(super) async fn run(context: &Context, file: &JobFile, accept: bool) -> Result<Event, Error> {
    let (home, job) = (&context.app.home, file.load()?);
    let advance = |job: &mut super::Job| {
        let now = Timestamp::now();
        if job.due <= now {
            job.due = job.timing.next(job.due, now).unwrap_or(Timestamp::MAX);
        }
    };
    // This is on the disk first, so that a run that crashes is not repeated at once.
    file.update(home, advance)?;
    let flags = Flags {
        cdp: job.place.cdp.clone().or(context.app.flags.cdp.clone()),
        headed: context.app.flags.headed,
        ..Flags::default()
    };
    let mut own = context.branch();
    // The timer has no terminal, so the same job sees the same secrets whoever runs it.
    (own.app, own.caller) = (App::new(home.clone(), flags), Caller::Timer);
    let mut poll = Poll::within(PROFILE_WITHIN);
    let done = loop {
        let done = match &job.task {
            Task::Watch(watch) => watch.run(&own, file, &job, accept).await,
            Task::Run(schedule) => schedule.run(&own, &job).await,
        };
        if !(done.as_ref().is_err_and(|error| error.kind == ErrorKind::ProfileInUse)
            && poll.again().await)
        {
            break done;
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    };
    let app: Arc<App> = own.app;
    app.close().await;
    let mut event = done.unwrap_or_else(Event::from);
    let has_webhook = app.settings().is_ok_and(|settings| settings.webhook.is_some());
    let is_news = file.update(home, |job| {
        advance(job);
        let is_news = job.record(&event);
        job.untold.extend((is_news && has_webhook).then(|| event.clone()));
        is_news
    })?;
    if is_news {
        event.warnings.extend(telling::on_desktop(&app, &job, &event).await);
    }
    event.warnings.extend(telling::catch_up(&app, file).await?);
    Ok(event)
}

//! Watches and schedules.
//!
//! A [`Job`] is a [`Task`] with a [`Timing`], kept as a file in the home. There is no daemon: [`tick`] does the jobs that are
//! due, and the system's timer calls that, as does any process that lasts. Each run gives an [`Event`]. No operation adds a job.

mod changes;
mod job;
mod noise;
mod prices;
mod schedule;
mod store;
mod telling;
mod ticking;
mod timer;
mod timing;
mod watch;

use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::browsers::Profile;
use crate::scripts::{Erased, InputsChange, ScriptFile};
use crate::{App, Context, Error, ErrorKind, Success, Via};
pub use job::{Event, Job, Kind, Outcome, Place, Schedule, Task, Watch};
use store::JobFile;
pub use ticking::{Ticked, keep_ticking, tick};
pub use timing::{Timing, local_time};

const MOST_JOBS: usize = 1000;

#[derive(Debug, Serialize)]
pub struct Added {
    pub status: Success,
    #[serde(flatten)]
    pub job: Job,
    /// A sentence on what will run it.
    pub timer: String,
}

impl App {
    /// By name.
    pub fn jobs(&self, kind: Kind) -> Result<Vec<Job>, Error> {
        let mut jobs: Vec<_> =
            JobFile::all(&self.home, kind).iter().map(JobFile::load).collect::<Result<_, _>>()?;
        jobs.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(jobs)
    }

    pub fn job(&self, kind: Kind, name: &str) -> Result<Job, Error> {
        JobFile::existing(&self.home, kind, name)?.load()
    }

    /// A watch's gem and a schedule's runs stay. Returns a sentence on the system's timer, if that was removed too.
    pub async fn remove_job(&self, kind: Kind, name: &str) -> Result<Option<String>, Error> {
        JobFile::existing(&self.home, kind, name)?.remove(&self.home)?;
        match JobFile::every(&self.home).is_empty() {
            true => timer::remove(self).await,
            false => Ok(None),
        }
    }

    /// Its history stays.
    pub fn retime_job(&self, kind: Kind, name: &str, timing: Timing) -> Result<(), Error> {
        let due = timing.next(Timestamp::now(), Timestamp::now())?;
        JobFile::existing(&self.home, kind, name)?
            .update(&self.home, |job| (job.timing, job.due) = (timing, due))
    }

    pub fn is_scheduled(&self, script: &ScriptFile) -> bool {
        let jobs = JobFile::all(&self.home, Kind::Schedule)
            .into_iter()
            .filter_map(|file| file.load().ok());
        jobs.into_iter().any(
            |job| matches!(job.task, Task::Run(run) if is_same_file(&run.script, &script.path)),
        )
    }

    pub(crate) fn change_schedules(
        &self,
        script: &ScriptFile,
        change: &InputsChange,
    ) -> Result<Erased, Error> {
        let mut all = Erased::default();
        for file in JobFile::all(&self.home, Kind::Schedule) {
            all.extend(file.update(&self.home, |job| match &mut job.task {
                Task::Run(run) if is_same_file(&run.script, &script.path) => {
                    let erased = change.apply(&mut run.inputs);
                    let events = job.events.iter_mut().chain(&mut job.untold).chain(&mut job.last);
                    events.for_each(|event| erased.hide_in_stored(event));
                    erased
                }
                _ => Erased::default(),
            })?);
        }
        Ok(all)
    }

    /// For a script that has been renamed.
    pub fn move_schedules(&self, old: &Path, new: &Path) -> Result<(), Error> {
        JobFile::all(&self.home, Kind::Schedule).iter().try_for_each(|file| {
            file.update(&self.home, |job| match &mut job.task {
                Task::Run(run) if is_same_file(&run.script, old) => run.script = new.to_owned(),
                _ => {}
            })
        })
    }
}

impl Context {
    pub async fn add_job(
        &self,
        name: &str,
        timing: Timing,
        task: Task,
        place: Place,
    ) -> Result<Added, Error> {
        let (home, job) =
            (&self.app.home, self.new_job(name, timing, task, place, &Map::new()).await?);
        JobFile::named(home, job.task.kind(), name)?.create(home, &job)?;
        Ok(Added { status: Success::Success, job, timer: timer::install(&self.app).await })
    }

    /// Refuses all that [`Self::add_job`] would refuse once `secrets` were stored, and writes nothing.
    pub async fn new_job(
        &self,
        name: &str,
        timing: Timing,
        mut task: Task,
        mut place: Place,
        secrets: &Map<String, Value>,
    ) -> Result<Job, Error> {
        let (home, now) = (&self.app.home, Timestamp::now());
        JobFile::named(home, task.kind(), name)?.must_be_new(task.kind(), name)?;
        if JobFile::every(home).len() >= MOST_JOBS {
            let message = format!("there are {MOST_JOBS} watches and schedules already");
            return Err(Error::new(ErrorKind::TooLarge, message, "Remove some."));
        }
        place.profile.iter().try_for_each(|name| Profile::must_exist(home, name))?;
        place.cdp = place.cdp.or(self.app.flags.cdp.clone());
        let due = match &mut task {
            Task::Watch(watch) => {
                watch.check(self).await?;
                // A watch that fell back to a browser without the login would report the login page.
                if place.via.is_none() && place.profile.is_none() {
                    let is_linked = !self.app.user_browsers().await?.is_empty();
                    place.via = Some(if is_linked { Via::User } else { Via::Own });
                }
                now
            }
            Task::Run(schedule) => {
                schedule.check(self, &place, secrets)?;
                timing.next(now, now)?
            }
        };
        Ok(Job::new(name.trim().to_owned(), timing, task, place, due))
    }

    /// Checks a watch or runs a schedule now. With `accept`, a page that has become much shorter is a change.
    pub async fn run_job(&self, kind: Kind, name: &str, accept: bool) -> Result<Event, Error> {
        let file = JobFile::existing(&self.app.home, kind, name)?;
        let busy = || {
            Error::new(ErrorKind::Busy, format!("{name} is running already"), "Wait for it to end.")
        };
        let _running = file.claim()?.ok_or_else(busy)?;
        ticking::run(self, &file, accept).await
    }

    /// A schedule runs its script with the user's rights, so to change that script is to set a schedule.
    pub(crate) fn may_change_script(&self, script: &ScriptFile) -> Result<(), Error> {
        if self.caller.is_agent() && self.app.is_scheduled(script) {
            let message =
                format!("{} is on a schedule, so only the user may change it", script.name);
            return Err(Error::new(
                ErrorKind::NotAllowed,
                message,
                "Save a copy under another name.",
            ));
        }
        Ok(())
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other
        || one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

//! `tabreel watch`, `tabreel schedule` and `tabreel tick`.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;
use tabreel_app::jobs::{
    self, Event, Job, Kind, Outcome, Place, Schedule, Task, Timing, Watch, local_time,
};
use tabreel_app::scripts::ScriptFile;
use tabreel_app::{App, Error, Exit, Price, Via};
use tabreel_home::parse_address;
use url::Url;

use super::{BROWSERS, Terminal, word};

#[derive(clap::Subcommand)]
pub enum WatchCommand {
    /// Check a page, a part of it or its list at set times
    Add(Box<NewWatch>),
    /// Check a watch now
    Check {
        /// The watch
        name: String,
        /// Take the page even if it has become much shorter, or offers a login
        #[arg(long)]
        accept: bool,
    },
    /// List the watches, with how each last went
    List,
    /// Show a watch's changes and failures
    Show {
        /// The watch
        name: String,
    },
    /// Stop watching. The page's versions stay in the library
    Remove {
        /// The watch
        name: String,
    },
}

#[derive(clap::Subcommand)]
pub enum ScheduleCommand {
    /// Run a script at set times
    Add(Box<NewSchedule>),
    /// Run a schedule now
    Run {
        /// The schedule
        name: String,
    },
    /// List the schedules, with how each last went
    List,
    /// Show a schedule's runs
    Show {
        /// The schedule
        name: String,
    },
    /// Stop running a script. The script and its past runs stay
    Remove {
        /// The schedule
        name: String,
    },
}

#[derive(clap::Args)]
pub struct NewWatch {
    /// What to call it
    name: String,
    /// The page
    #[arg(value_parser = parse_address)]
    url: Url,
    /// Watch only what this CSS matches
    #[arg(long, value_name = "CSS")]
    selector: Option<String>,
    /// Watch only what follows this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    start: Option<String>,
    /// Watch only what precedes this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    end: Option<String>,
    /// Watch the page's list row by row, on all its pages
    #[arg(long)]
    records: bool,
    /// Watch this list, as `tabreel records` names it
    #[arg(long, value_name = "NAME", visible_alias = "list")]
    r#ref: Option<String>,
    /// Watch only this many pages of the list
    #[arg(long, value_name = "N", requires = "records")]
    pages: Option<usize>,
    /// Watch a product, and tell only when its price comes under this amount
    #[arg(long, value_name = "PRICE")]
    below: Option<Price>,
    #[command(flatten)]
    setting: Setting,
}

#[derive(clap::Args)]
pub struct NewSchedule {
    /// A path, or a name in the scripts folder
    script: String,
    /// What to call the schedule. Default: the script's name
    #[arg(long)]
    name: Option<String>,
    /// An input's value. A secret has to be stored with `tabreel secret`
    #[arg(long, value_name = "NAME=VALUE")]
    input: Vec<String>,
    /// Each time, run once for each row that this file then has
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// Write the run's list to this .csv, .tsv, .xlsx or .jsonl file
    #[arg(long, value_name = "FILE", conflicts_with = "rows")]
    out: Option<PathBuf>,
    #[command(flatten)]
    setting: Setting,
}

/// When and where.
#[derive(clap::Args)]
struct Setting {
    /// Such as 15m, 1h or 2d
    #[arg(
        long,
        value_name = "INTERVAL",
        required_unless_present = "cron",
        conflicts_with = "cron"
    )]
    every: Option<String>,
    /// Such as "0 9 * * MON-FRI"
    #[arg(long, value_name = "EXPR")]
    cron: Option<String>,
    /// The time zone of --cron, such as Europe/Berlin. Default: the system's
    #[arg(long, value_name = "NAME", requires = "cron")]
    zone: Option<String>,
    /// Whose browser to use. Default for a watch: yours, if it is connected now. For a schedule: own
    #[arg(long, value_parser = word::<Via>(BROWSERS))]
    via: Option<Via>,
    /// Use this profile, which `tabreel login` logs in
    #[arg(long, value_name = "NAME", conflicts_with = "via")]
    profile: Option<String>,
}

pub async fn watch(
    command: WatchCommand,
    app: &Arc<App>,
    terminal: &Terminal,
) -> Result<Exit, Error> {
    let jobs = Jobs { kind: Kind::Watch, app, terminal };
    match command {
        WatchCommand::Add(new) => {
            let NewWatch {
                name,
                url,
                selector,
                start,
                end,
                records,
                r#ref: list,
                pages,
                below,
                setting,
            } = *new;
            jobs.add(
                &name,
                Task::Watch(Watch { url, selector, start, end, records, list, pages, below }),
                setting,
            )
            .await
        }
        WatchCommand::Check { name, accept } => jobs.run(&name, accept).await,
        WatchCommand::List => jobs.list(),
        WatchCommand::Show { name } => jobs.show(&name),
        WatchCommand::Remove { name } => jobs.remove(&name).await,
    }
}

pub async fn schedule(
    command: ScheduleCommand,
    app: &Arc<App>,
    terminal: &Terminal,
) -> Result<Exit, Error> {
    let jobs = Jobs { kind: Kind::Schedule, app, terminal };
    match command {
        ScheduleCommand::Add(new) => {
            let NewSchedule { script, name, input, rows, out, setting } = *new;
            let (file, inputs) =
                (ScriptFile::given(&app.home, &script), super::run::inputs(&input)?);
            jobs.add(
                &name.unwrap_or(file.name),
                Task::Run(Schedule { script: file.path, inputs, rows, out }),
                setting,
            )
            .await
        }
        ScheduleCommand::Run { name } => jobs.run(&name, false).await,
        ScheduleCommand::List => jobs.list(),
        ScheduleCommand::Show { name } => jobs.show(&name),
        ScheduleCommand::Remove { name } => jobs.remove(&name).await,
    }
}

/// A job that fails has been told of, and is no failure of the tick.
pub async fn tick(app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    let (done, errors) = jobs::tick(&terminal.context(app)).await;
    terminal.end_progress();
    terminal.result(&json!({ "status": "success", "ran": done, "errors": errors }), || {
        let lines: Vec<_> =
            done.iter().map(|it| format!("{}: {}", it.name, account(&it.event))).collect();
        if lines.is_empty() { "Nothing is due.".to_owned() } else { lines.join("\n") }
    })?;
    done.iter().for_each(|it| terminal.warn(&it.event.warnings));
    errors
        .iter()
        .for_each(|error| terminal.note(&format!("error: {error}\n hint: {}", error.hint)));
    Ok(if errors.is_empty() { Exit::Done } else { Exit::Failed })
}

struct Jobs<'a> {
    kind: Kind,
    app: &'a Arc<App>,
    terminal: &'a Terminal,
}

impl Jobs<'_> {
    async fn add(&self, name: &str, task: Task, setting: Setting) -> Result<Exit, Error> {
        let Setting { every, cron, zone, via, profile } = setting;
        let timing = Timing::parse(every.as_deref(), cron.as_deref(), zone.as_deref())?;
        let added = self
            .terminal
            .context(self.app)
            .add_job(name, timing, task, Place { via, profile, cdp: None })
            .await?;
        self.terminal.end_progress();
        self.terminal.result(&added, || format!("Added {}.\n{}", heading(&added.job), added.timer))
    }

    async fn run(&self, name: &str, accept: bool) -> Result<Exit, Error> {
        let event = self.terminal.context(self.app).run_job(self.kind, name, accept).await?;
        self.terminal.end_progress();
        self.terminal.result(&event, || account(&event))?;
        self.terminal.warn(&event.warnings);
        Ok(if event.outcome == Outcome::Failed { Exit::Failed } else { Exit::Done })
    }

    fn list(&self) -> Result<Exit, Error> {
        let mut jobs = self.app.jobs(self.kind)?;
        jobs.iter_mut().for_each(|job| job.events.clear());
        let plural = if self.kind == Kind::Watch { "watches" } else { "schedules" };
        self.terminal.result(&json!({ "status": "success", plural: jobs }), || {
            let entries: Vec<_> =
                jobs.iter().map(|job| format!("{}\n  {}", heading(job), state(job))).collect();
            if entries.is_empty() { format!("There are no {plural}.") } else { entries.join("\n") }
        })
    }

    fn show(&self, name: &str) -> Result<Exit, Error> {
        let job = self.app.job(self.kind, name)?;
        self.terminal.result(&job, || {
            let events = job
                .events
                .iter()
                .rev()
                .map(|event| format!("\n{}  {}\n", local_time(event.at), account(event)));
            let gem = job.events.iter().rev().find_map(|event| event.gem.as_ref());
            let gem = gem
                .map(|id| format!("Its versions: tabreel library history {id}\n"))
                .unwrap_or_default();
            format!("{}\n{}\n{gem}{}", heading(&job), state(&job), events.collect::<String>())
        })
    }

    async fn remove(&self, name: &str) -> Result<Exit, Error> {
        let timer = self.app.remove_job(self.kind, name).await?;
        let result = json!({ "status": "success", "name": name, "timer": timer });
        self.terminal.result(&result, || {
            format!("Removed {name}. {}", timer.unwrap_or_default()).trim_end().to_owned()
        })
    }
}

fn heading(job: &Job) -> String {
    let what = match &job.task {
        Task::Watch(Watch { url, below: Some(limit), .. }) => {
            format!("{url}, for a price below {limit}")
        }
        Task::Watch(watch) => watch.url.to_string(),
        Task::Run(schedule) => schedule.script.display().to_string(),
    };
    let place = match (&job.place.profile, job.place.via) {
        (Some(name), _) => format!(", in the profile {name}"),
        (None, Some(Via::User)) => ", in your browser".to_owned(),
        (None, Some(_)) => ", in Tabreel's own browser, with no login".to_owned(),
        (None, None) => String::new(),
    };
    format!("{}: {what}, {}{place}", job.name, job.timing)
}

fn state(job: &Job) -> String {
    let last = job
        .last
        .as_ref()
        .map(|last| format!("Last at {}: {}. ", local_time(last.at), last.outcome.word()));
    format!("{}Next at {}.", last.unwrap_or_default(), local_time(job.due))
}

fn account(event: &Event) -> String {
    let files = event.files.iter().map(|file| format!("Saved {file}"));
    let diff = Some(event.diff.clone()).filter(|diff| !diff.is_empty());
    let first = format!("{}: {}", event.outcome.word(), event.message);
    [first]
        .into_iter()
        .chain(event.hint.clone())
        .chain(diff)
        .chain(files)
        .collect::<Vec<_>>()
        .join("\n")
}

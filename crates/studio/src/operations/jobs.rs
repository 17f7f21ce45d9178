//! Watches and schedules.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_app::jobs::{Event, Job, Kind, Place, Schedule, Task, Timing, Watch};
use tabreel_app::scripts::ScriptFile;
use tabreel_app::{Error, Price, Via};
use tabreel_home::parse_address;
use tabreel_script::text;

use super::logins::{differs, store_for};
use super::transfer::expanded;
use crate::Context;
use crate::editor::Editor;

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    pub kind: Kind,
    pub name: String,
}

/// One of the two.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct When {
    #[serde(skip_serializing_if = "Option::is_none")]
    every: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cron: Option<String>,
    /// Of `cron`. Default: the system's.
    #[serde(skip_serializing_if = "Option::is_none")]
    zone: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownJob {
    kind: Kind,
    name: String,
    timing: When,
    #[schemars(with = "String")]
    due: Timestamp,
    last: Option<Event>,
    /// The latest first. Empty in a list of jobs.
    events: Vec<Event>,
    /// A watch's page.
    url: Option<String>,
    /// A schedule's script, if it is one of the Studio's.
    script: Option<String>,
    /// What is watched or run, and where.
    facts: Vec<String>,
    inputs: Map<String, Value>,
}

impl When {
    fn timing(&self) -> Result<Timing, Error> {
        Timing::parse(self.every.as_deref(), self.cron.as_deref(), self.zone.as_deref())
    }
}

impl ShownJob {
    fn of(context: &Context, job: Job) -> Result<Self, Error> {
        let Job { name, timing, task, place, due, last, mut events, .. } = job;
        let timing = serde_json::to_value(timing).and_then(serde_json::from_value);
        let (kind, timing) = (task.kind(), timing.map_err(Error::internal)?);
        let (mut url, mut script, mut inputs) = Default::default();
        let mut facts = match task {
            Task::Watch(watch) => {
                url = Some(watch.url.to_string());
                vec![part_of(watch)]
            }
            Task::Run(Schedule { script: path, inputs: given, rows, out }) => {
                let own = ScriptFile::all(&context.app.home).into_iter().find(|it| it.path == path);
                let title =
                    own.as_ref().map_or_else(|| path.display().to_string(), ScriptFile::title);
                (script, inputs) = (own.map(|file| file.name), given);
                let rows = rows.map(|rows| format!("For each row of {}", rows.display()));
                let out = out.map(|out| format!("Writes its list to {}", out.display()));
                [format!("Runs {title}")].into_iter().chain(rows).chain(out).collect()
            }
        };
        facts.push(match (place.profile, place.via) {
            (Some(profile), _) => format!("With the login {profile}"),
            (None, Some(Via::User)) => "In your browser".to_owned(),
            (None, _) => "In Tabreel's own browser".to_owned(),
        });
        events.reverse();
        Ok(Self { kind, name, timing, due, last, events, url, script, facts, inputs })
    }
}

fn part_of(Watch { selector, start, end, records, pages, below, .. }: Watch) -> String {
    let bounds = [("in", selector), ("from", start), ("up to", end)];
    let bounds: Vec<_> =
        bounds.into_iter().filter_map(|(word, it)| Some(format!("{word} “{}”", it?))).collect();
    match (records, pages) {
        _ if let Some(limit) = below => format!("Its price, to tell when it is below {limit}"),
        (true, None) => "Its list, on all pages".to_owned(),
        (true, Some(1)) => "The first page of its list".to_owned(),
        (true, Some(pages)) => format!("The first {pages} pages of its list"),
        (false, _) if bounds.is_empty() => "All its text".to_owned(),
        (false, _) => format!("Its text {}", bounds.join(" ")),
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListJobs {}

operation!("jobs", ListJobs -> Vec<ShownJob>, |self, context| {
    let all = [context.app.jobs(Kind::Watch)?, context.app.jobs(Kind::Schedule)?].into_iter().flatten();
    all.map(|job| ShownJob::of(context, Job { events: Vec::new(), ..job })).collect()
});

#[derive(Deserialize, JsonSchema)]
pub struct ShowJob {
    job: Which,
}

operation!("job", ShowJob -> ShownJob, |self, context| {
    ShownJob::of(context, context.app.job(self.job.kind, &self.job.name)?)
});

/// Returns a sentence on what will check it.
#[derive(Deserialize, JsonSchema)]
pub struct AddWatch {
    name: String,
    timing: When,
    url: String,
    /// CSS.
    selector: Option<String>,
    start: Option<String>,
    end: Option<String>,
    #[serde(default)]
    records: bool,
    list: Option<String>,
    pages: Option<usize>,
    /// A price, as a person types it.
    below: Option<String>,
    /// Default: the user's browser, if it is connected.
    via: Option<Via>,
    profile: Option<String>,
}

operation!("add_watch", AddWatch -> String, |self, context| {
    let Self { name, timing, url, selector, start, end, records, list, pages, below, via, profile } = self;
    let below = below.map(|it| it.parse::<Price>()).transpose().map_err(|error| Error::usage(error.to_string(), "Leave out the currency."))?;
    let watch = Watch { url: parse_address(&url)?, selector, start, end, records, list, pages, below };
    let (timing, place) = (timing.timing()?, Place { via, profile, cdp: None });
    context.to_the_end(|context| async move { Ok(context.add_job(&name, timing, Task::Watch(watch), place).await?.timer) }).await
});

/// Returns a sentence on what will run it.
#[derive(Deserialize, JsonSchema)]
pub struct AddSchedule {
    name: String,
    timing: When,
    script: String,
    inputs: Map<String, Value>,
    /// By input. They are stored only if the schedule is added.
    passwords: Map<String, Value>,
    /// The only one that they are typed on.
    site: String,
    in_my_browser: bool,
    /// A spreadsheet, for each of whose rows it runs.
    rows: Option<String>,
    /// A file for its list.
    out: Option<String>,
}

operation!("add_schedule", AddSchedule -> String, |self, context| {
    let Self { name, timing, script, inputs, passwords, site, in_my_browser, rows, out } = self;
    let editor = Editor::new(context.studio.clone(), ScriptFile::named(&context.app.home, &script)?);
    editor.declare()?;
    let is_other = |(input, value): (&String, &Value)| differs(&context.app.home, input, &text(value));
    if context.app.is_scheduled(&editor.file) && passwords.iter().any(is_other) {
        let hint = "For another account, schedule a duplicate of the script. If the password has changed, store it under Inputs first.";
        return Err(Error::usage("this script's other schedule uses another password", hint));
    }
    let [rows, out] = [rows, out].map(|path| path.as_deref().map(expanded).transpose());
    let task = Task::Run(Schedule { script: editor.file.path.clone(), inputs, rows: rows?, out: out? });
    let (timing, place) = (timing.timing()?, Place { via: in_my_browser.then_some(Via::User), ..Place::default() });
    context.to_the_end(|context| async move {
        let Job { timing, task, place, .. } = context.new_job(&name, timing, task, place, &passwords).await?;
        for (input, value) in passwords {
            store_for(&editor, input, &site, text(&value)).await?;
        }
        Ok(context.add_job(&name, timing, task, place).await?.timer)
    }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct RunJob {
    job: Which,
    /// Takes a page that seemed to be the wrong one.
    #[serde(default)]
    accept: bool,
}

operation!("run_job", RunJob -> Event, |self, context| {
    let Self { job: Which { kind, name }, accept } = self;
    context.to_the_end(|context| async move { context.run_job(kind, &name, accept).await }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct RetimeJob {
    job: Which,
    timing: When,
}

operation!("retime_job", RetimeJob -> (), |self, context| {
    context.app.retime_job(self.job.kind, &self.job.name, self.timing.timing()?)
});

#[derive(Deserialize, JsonSchema)]
pub struct RemoveJob {
    job: Which,
}

operation!("remove_job", RemoveJob -> Option<String>, |self, context| {
    context.to_the_end(|context| async move { context.app.remove_job(self.job.kind, &self.job.name).await }).await
});

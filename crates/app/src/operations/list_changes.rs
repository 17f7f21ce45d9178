use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::for_models::given;
use crate::jobs::{Event, Kind, Outcome, Task};
use crate::keep::Visibility;
use crate::{Context, Effect, Error, Group, Operation, Success};

const MOST_CHANGES: usize = 20;
/// Of each diff, where several watches are listed.
const EXCERPT: usize = 600;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ListChanges {
    /// Only this watch, with whole diffs.
    pub watch: Option<String>,
    /// An ISO 8601 date or time.
    pub since: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Changes {
    pub status: Success,
    pub watches: Vec<WatchState>,
    /// The latest 20 changes and failures, the latest first.
    pub changes: Vec<Change>,
    /// How many there are.
    pub total: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct WatchState {
    pub name: String,
    pub url: String,
    /// Null until the first check.
    pub checked_at: Option<String>,
    pub outcome: Option<Outcome>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Change {
    pub watch: String,
    #[serde(flatten)]
    pub event: Event,
}

impl Operation for ListChanges {
    const NAME: &str = "list_changes";
    const GROUP: Group = Group::Library;
    const DESCRIPTION: &str =
        "List the pages that the user watches, and their changes and failures, with diffs.";
    const EFFECT: Effect = Effect::None;
    type Output = Changes;

    async fn run(self, context: &Context) -> Result<Changes, Error> {
        let since = given(&self.since).map(moment).transpose()?.unwrap_or(Timestamp::MIN);
        let jobs = match given(&self.watch) {
            Some(name) => vec![context.app.job(Kind::Watch, name)?],
            None => context.app.jobs(Kind::Watch)?,
        };
        let (visibility, mut watches, mut changes) =
            (Visibility::load(&context.app)?, Vec::new(), Vec::new());
        for job in jobs {
            let Task::Watch(watch) = &job.task else { continue };
            if !visibility.shows(&watch.url) {
                continue;
            }
            let (checked_at, outcome) =
                job.last.map(|last| (last.at.to_string(), last.outcome)).unzip();
            watches.push(WatchState {
                name: job.name.clone(),
                url: watch.url.to_string(),
                checked_at,
                outcome,
            });
            let events =
                job.events.into_iter().filter(|it| it.at >= since && it.outcome != Outcome::First);
            changes.extend(events.map(|event| Change { watch: job.name.clone(), event }));
        }
        changes.sort_by_key(|change| std::cmp::Reverse(change.event.at));
        let total = changes.len();
        changes.truncate(MOST_CHANGES);
        for change in changes.iter_mut().filter(|_| given(&self.watch).is_none()) {
            change.event.diff = tabreel_page::excerpt(&change.event.diff, EXCERPT);
        }
        Ok(Changes { status: Success::Success, watches, changes, total })
    }
}

fn moment(text: &str) -> Result<Timestamp, Error> {
    let local = || {
        text.parse::<jiff::civil::DateTime>()
            .ok()?
            .to_zoned_datetime(jiff::tz::TimeZone::system())
            .ok()
    };
    text.parse().ok().or_else(|| Some(local()?.timestamp())).ok_or_else(|| {
        Error::usage(
            format!("{text:?} is not a date or a time"),
            "Write it as 2030-12-31, or 2030-12-31T09:00:00Z.",
        )
    })
}

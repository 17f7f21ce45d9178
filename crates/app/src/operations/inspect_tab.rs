use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_browser::inspect::{ConsoleMessage, Level, Log, LoggedRequest, MOST_ENTRIES, log_of};

use super::for_models::given;
use crate::{Context, Deadline, Effect, Error, ErrorKind, Group, Operation, Progress, Success};

const DEFAULT_LIMIT: usize = 50;
/// Of each list's texts and addresses in one answer, unless a limit is given.
const DEFAULT_CHARACTERS: usize = 12_000;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InspectTab {
    pub tab: Option<String>,
    pub only: Option<Only>,
    /// Words in a message, URL, method or status.
    pub query: Option<String>,
    /// For each list (50).
    pub limit: Option<usize>,
    pub cursor: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Only {
    Errors,
    Console,
    Requests,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Inspection {
    pub status: Success,
    /// Oldest first.
    pub console: Vec<ConsoleMessage>,
    /// Oldest first.
    pub requests: Vec<LoggedRequest>,
    /// How many errors and failed requests the whole log has.
    pub errors: usize,
    /// Since when Tabreel has listened without a break.
    pub since: String,
    /// It listened from the start of the load, and has dropped nothing.
    pub complete: bool,
    /// What may be missing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Give it as `cursor`, with the same filters, for the entries that follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

impl Operation for InspectTab {
    const NAME: &str = "inspect_tab";
    const GROUP: Group = Group::Read;
    const DESCRIPTION: &str = "A tab's console messages, exceptions and requests.";
    const EFFECT: Effect = Effect::None;
    type Output = Inspection;

    async fn run(self, context: &Context) -> Result<Inspection, Error> {
        if self.limit.is_some_and(|limit| !(1..=MOST_ENTRIES).contains(&limit)) {
            let hint = format!("Give from 1 to {MOST_ENTRIES}.");
            return Err(Error::usage("the limit is out of range", hint));
        }
        let after = given(&self.cursor).map_or(Ok((0.0, 0.0)), times_in)?;
        let asking = async {
            let (tab, ..) = context.take_tab(given(&self.tab)).await?;
            context.report(Progress::Settling);
            Ok(log_of(tab.as_ref()).await?)
        };
        Ok(self.part_of(context.within(Deadline::after(None)?, asking).await?, after))
    }
}

impl InspectTab {
    /// `after` has the times of the last message and the last request that were given before.
    fn part_of(&self, log: Log, after: (f64, f64)) -> Inspection {
        let Log { mut console, mut requests, dropped, since, is_from_start } = log;
        let errors = console.iter().filter(|it| it.level == Level::Error).count()
            + requests.iter().filter(|it| it.has_failed()).count();
        let query = self.query.as_deref().unwrap_or_default().to_lowercase();
        let is_wanted = |list, is_error: bool, words: String| {
            let words = words.to_lowercase();
            self.only.is_none_or(|only| only == list || only == Only::Errors && is_error)
                && query.split_whitespace().all(|word| words.contains(word))
        };
        console.retain(|ConsoleMessage { level, text, url, time, .. }| {
            let words = format!("{level:?} {text} {}", url.as_deref().unwrap_or_default());
            *time > after.0 && is_wanted(Only::Console, *level == Level::Error, words)
        });
        requests.retain(|it| {
            let status = it.status.map(|status| status.to_string());
            let words = [&it.method, &status, &it.error].into_iter().flatten();
            let words: Vec<_> = words.chain([&it.url, &it.r#type]).map(String::as_str).collect();
            it.time > after.1 && is_wanted(Only::Requests, it.has_failed(), words.join(" "))
        });
        let has_more =
            self.cut(&mut console, |it| it.text.len()) | self.cut(&mut requests, |it| it.url.len());
        let next_cursor = has_more.then(|| {
            let message = console.last().map_or(after.0, |it| it.time);
            format!("{message}-{}", requests.last().map_or(after.1, |it| it.time))
        });
        let since = jiff::Timestamp::from_millisecond(since as i64).unwrap_or_default().to_string();
        let notes = [
            (!is_from_start).then(|| format!(
                "Tabreel has listened to this tab only since {since}. Earlier entries are those that the page \
                remembers, so some requests are missing, or lack a method or a status. To see all, use open_tab."
            )),
            (dropped > 0).then(|| format!(
                "{dropped} older entries were dropped, since a log keeps {MOST_ENTRIES} of each kind."
            )),
        ];
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        let complete = notes.is_empty();
        Inspection {
            status: Success::Success,
            console,
            requests,
            errors,
            since,
            complete,
            notes,
            next_cursor,
        }
    }

    /// Returns whether any were left for the next page.
    fn cut<T>(&self, entries: &mut Vec<T>, length: impl Fn(&T) -> usize) -> bool {
        let mut used = 0;
        let fits = |entry: &&T| {
            let has_room = used < DEFAULT_CHARACTERS;
            used += length(entry);
            has_room
        };
        let most =
            self.limit.unwrap_or(entries.iter().take(DEFAULT_LIMIT).take_while(fits).count());
        let has_more = entries.len() > most;
        entries.truncate(most);
        has_more
    }
}

fn times_in(cursor: &str) -> Result<(f64, f64), Error> {
    let times = cursor.split_once('-').and_then(|(a, b)| Some((a.parse().ok()?, b.parse().ok()?)));
    times.ok_or_else(|| {
        let hint = "Give the next_cursor of an earlier call, or none.";
        Error::new(ErrorKind::CursorExpired, "that is no cursor of inspect_tab", hint)
    })
}

use std::ops::ControlFlow;

use jiff::{SignedDuration, Timestamp, civil, tz::TimeZone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_library::{Gem, GemId, Hits, Passage, Position, Query, SourceType, Visible, domain};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::for_models::{given, quoted};
use crate::keep::{Visibility, meaning_of};
use crate::{
    Context, Effect, Error, Group, Operation, Part, Progress, Success, Warning, WarningKind,
};

const DEFAULT_LIMIT: usize = 20;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SearchLibrary {
    /// A question, or words. A "phrase" must occur, and a -word must not. None: the newest gems.
    pub query: Option<String>,
    pub tag: Option<String>,
    /// A host, with its subdomains.
    pub site: Option<String>,
    /// Article, Chat, Code, Docs, Email, News, QA, Research, Social, YouTube or Other.
    pub source_type: Option<String>,
    /// 2026-03-01, a time, or an age such as 7d.
    pub since: Option<String>,
    pub until: Option<String>,
    /// Default 20.
    pub limit: Option<usize>,
    pub offset: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Gems {
    pub status: Success,
    /// The best match first.
    pub gems: Vec<ListedGem>,
    /// How many match, whatever the limit.
    pub total: usize,
    /// No gem has much of what was asked, so the library may hold nothing about it.
    pub weak: bool,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ListedGem {
    #[serde(flatten)]
    pub heading: GemHeading,
    /// One line of its text, from around the match.
    pub snippet: String,
    /// The part of it that matches best. A list has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passage: Option<FoundPassage>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct FoundPassage {
    /// Markdown.
    pub text: String,
    /// With this, get_gem opens at the passage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
    /// The turn of a conversation that it starts in. The first is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<usize>,
    /// The heading that it stands under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// The id of the highlight that it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub highlight: Option<String>,
}

pub(super) struct Found {
    pub hits: Hits,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct GemHeading {
    pub id: GemId,
    pub title: String,
    pub url: Option<String>,
    pub domain: Option<String>,
    pub source_type: SourceType,
    /// The user's tags, then the model's.
    pub tags: Vec<String>,
    pub summary: Option<String>,
    pub complete: bool,
    /// It is a bookmark, or has only highlights: its page has not been saved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unread: bool,
    pub created_at: String,
    pub updated_at: String,
}

impl Operation for SearchLibrary {
    const NAME: &str = "search_library";
    const GROUP: Group = Group::Library;
    const DESCRIPTION: &str = "Search or list the user's saved pages, AI conversations and answers (gems). Each hit has its best passage.";
    const EFFECT: Effect = Effect::None;
    const MEETS_PAGES: bool = false;
    type Output = Gems;

    async fn run(self, context: &Context) -> Result<Gems, Error> {
        let Found { hits: Hits { hits, total, is_weak }, mut warnings, .. } =
            self.find(context, 0).await?;
        if is_weak && total > 0 {
            let message = "These matches are weak: no gem has much of what was asked.";
            warnings.push(Warning::note(WarningKind::WeakMatches, message));
        }
        let gems = hits.into_iter().map(|hit| ListedGem {
            heading: GemHeading::of(&hit.gem),
            snippet: hit.snippet,
            passage: hit.passages.into_iter().next().map(FoundPassage::from),
        });
        Ok(Gems { status: Success::Success, gems: gems.collect(), total, weak: is_weak, warnings })
    }

    fn present(gems: &Gems) -> Option<Vec<Part>> {
        quoted(gems)
    }
}

impl SearchLibrary {
    pub(super) async fn find(
        self,
        context: &Context,
        more_passages: usize,
    ) -> Result<Found, Error> {
        let source_type = given(&self.source_type).map(source_type).transpose()?;
        let since =
            given(&self.since).map(|text| period(text).map(|(start, _)| start)).transpose()?;
        let until = given(&self.until).map(|text| period(text).map(|(_, end)| end)).transpose()?;
        let (mut meaning, mut warnings) = (None, Vec::new());
        if let Some(query) = given(&self.query) {
            meaning = meaning_of(query, &context.app.settings()?).await.unwrap_or_else(|error| {
                warnings.push(Warning::note(
                    WarningKind::WordsOnly,
                    format!("Only words were matched, not meaning: {error}"),
                ));
                None
            });
        }
        let visibility = Visibility::load(&context.app)?;
        let (reporter, cancelled) = (context.clone(), CancellationToken::new());
        let _on_drop = cancelled.clone().drop_guard();
        let search = context.app.library(move |library| {
            if given(&self.query).is_some() {
                library.finish_index(&mut |done, total| {
                    let percent = done * 100 / total;
                    reporter.report(Progress::Note(format!(
                        "Indexing the library's passages, once: {percent}%"
                    )));
                    if cancelled.is_cancelled() {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                })?;
            }
            let shows: Visible<'_> = &|url: &Url| visibility.shows(url);
            Ok(library.search(&Query {
                text: self.query.as_deref().unwrap_or_default(),
                meaning,
                tag: given(&self.tag),
                site: given(&self.site),
                source_type,
                since,
                until,
                visible: visibility.hides_anything().then_some(shows),
                offset: self.offset,
                limit: self.limit.unwrap_or(DEFAULT_LIMIT),
                more_passages,
            })?)
        });
        Ok(Found { hits: search.await?, warnings })
    }
}

impl From<Passage> for FoundPassage {
    fn from(Passage { text, position }: Passage) -> Self {
        match position {
            Position::Highlight(id) => Self { text, highlight: Some(id), ..Self::default() },
            Position::Text { offset, length, turn, heading } => Self {
                text,
                cursor: Some(cursor_at(offset, length)),
                turn,
                heading,
                highlight: None,
            },
        }
    }
}

/// For `get_gem`. The length of the text ties a cursor to the text that it was made for.
pub(super) fn cursor_at(offset: usize, length: usize) -> String {
    format!("{length}-{offset}")
}

impl GemHeading {
    pub fn of(gem: &Gem) -> Self {
        let draft = &gem.draft;
        Self {
            id: gem.id.clone(),
            title: draft.title.clone(),
            url: draft.url.as_ref().map(Url::to_string),
            domain: draft.url.as_ref().map(domain),
            source_type: draft.source_type,
            tags: gem.all_tags(),
            summary: gem.enrichment.as_ref().map(|enrichment| enrichment.summary.clone()),
            complete: draft.complete,
            unread: draft.is_unread(),
            created_at: draft.created_at.to_string(),
            updated_at: draft.updated_at.to_string(),
        }
    }
}

fn source_type(name: &str) -> Result<SourceType, Error> {
    SourceType::named(name).ok_or_else(|| {
        let names = SourceType::ALL.map(SourceType::name).join(", ");
        Error::usage(
            format!("there is no source type called {name:?}"),
            format!("The types are {names}."),
        )
    })
}

/// The start and the end of what the text names: a day in UTC, a moment, or an age.
fn period(text: &str) -> Result<(Timestamp, Timestamp), Error> {
    let text = text.trim();
    let age = || {
        let (count, unit) = text.split_at_checked(text.find(|c: char| !c.is_ascii_digit())?)?;
        let hours = match unit.trim().trim_end_matches('s') {
            "h" | "hour" => 1,
            "d" | "day" => 24,
            "w" | "week" => 24 * 7,
            _ => return None,
        };
        Timestamp::now()
            .checked_sub(SignedDuration::from_hours(i64::from(count.parse::<u32>().ok()?) * hours))
            .ok()
    };
    let local = || TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
    let start = text.parse().ok().or_else(local).or_else(age).ok_or_else(|| {
        Error::usage(
            format!("{text:?} is not a date"),
            "Write it as 2026-03-01, 2026-03-01T09:00:00Z, 12h, 7d or 2w.",
        )
    })?;
    let is_day = text.parse::<civil::Date>().is_ok() && !text.contains([':', 'T']);
    Ok((
        start,
        start
            .checked_add(SignedDuration::from_hours(if is_day { 24 } else { 0 }))
            .unwrap_or(Timestamp::MAX),
    ))
}

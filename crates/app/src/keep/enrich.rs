//! Tags, summaries and vectors from the configured models. A save never waits for them.
//!
//! Unless the user asks, or has set `remote_enrichment`, no text leaves this machine for that.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabreel_home::Settings;
use tabreel_library::{Enrichment, Gem, GemId, Meaning, Outcome, Pending, Saved};
use tabreel_locate::tidy;
use tabreel_model::{Config, Message, Model, Request, Source, quote};

use crate::{App, Caller, Context, Error, ErrorKind, Success, Warning};

const INSTRUCTION: &str = "Describe the quoted text for a personal library. Reply with JSON alone: \
    \"tags\", three to five topics of one or two words each, and \"summary\", one sentence.";
/// The opening says what a text is about, and a small model reads this much in seconds.
const MOST_TOKENS: usize = 2000;
/// A search goes by words alone rather than wait for a model to load.
const QUERY_PATIENCE: Duration = Duration::from_secs(5);

/// Gems that this process saved and has not enriched yet.
#[derive(Default)]
pub struct Backlog {
    waiting: Mutex<Vec<GemId>>,
    /// A local model answers one request at a time.
    turn: tokio::sync::Mutex<()>,
}

#[derive(Debug, Default, Serialize)]
pub struct Enriched {
    pub status: Success,
    /// Gems that were given tags and a summary.
    pub enriched: usize,
    /// Gems that were given vectors for search by meaning.
    pub embedded: usize,
    /// These wait for the next run.
    pub failed: usize,
    pub warnings: Vec<Warning>,
}

/// Why a model is called.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Asked,
    Unasked,
}

#[derive(Deserialize)]
struct Description {
    tags: Vec<String>,
    summary: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Describe,
    Embed,
}

impl Backlog {
    fn ids(&self) -> MutexGuard<'_, Vec<GemId>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Context {
    /// Only a model that the user has pointed to is called unasked.
    pub(super) fn enrich_later(&self, saved: &Saved) {
        let is_wanted = |settings: Settings| {
            !settings.manual_enrichment
                && (settings.remote_enrichment
                    || settings.model_config().may_be_local()
                    || embedding_config(&settings).is_some_and(|config| config.may_be_local()))
                && [settings.model, settings.ollama_host, settings.embedding_model]
                    .iter()
                    .any(Option::is_some)
        };
        if !matches!(saved.outcome, Outcome::Added | Outcome::Updated)
            || !self.app.settings().is_ok_and(is_wanted)
        {
            return;
        }
        let (app, id) = (self.app.clone(), saved.id.clone());
        app.backlog.ids().push(id.clone());
        // A command ends too soon for that, and hands its backlog on.
        if self.caller != Caller::Terminal {
            tokio::spawn(async move {
                let _turn = app.backlog.turn.lock().await;
                let ids = std::slice::from_ref(&id);
                if let Err(error) = app.enrich(ids, Occasion::Unasked, &|_, _| ()).await {
                    tracing::info!("gem {id} waits for `tabreel library enrich`: {error}");
                }
                app.backlog.ids().retain(|waiting| *waiting != id);
            });
        }
    }
}

impl App {
    /// The gems that were saved here and still wait to be enriched.
    pub fn take_backlog(&self) -> Vec<GemId> {
        std::mem::take(&mut self.backlog.ids())
    }

    /// Catches up on these gems, or on all if none is named. What is done stays done if this fails.
    pub async fn enrich(
        &self,
        ids: &[GemId],
        occasion: Occasion,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Enriched, Error> {
        let settings = self.settings()?;
        let mut report = Enriched::default();
        let mut outcome = Ok(());
        if let Some(config) = embedding_config(&settings) {
            outcome =
                self.catch_up(Work::Embed, &config, ids, occasion, &mut report, progress).await;
        }
        match self
            .catch_up(
                Work::Describe,
                &settings.model_config(),
                ids,
                occasion,
                &mut report,
                progress,
            )
            .await
        {
            // Someone may want search by meaning and have no chat model at all.
            Err(error) if settings.model.is_none() && settings.embedding_model.is_some() => {
                report.warnings.push(Warning::note(
                    error.kind,
                    format!("No tags or summaries were made: {error}"),
                ));
            }
            described => described?,
        }
        outcome.map(|()| report)
    }

    async fn catch_up(
        &self,
        work: Work,
        config: &Config,
        ids: &[GemId],
        occasion: Occasion,
        report: &mut Enriched,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<(), Error> {
        let name = config.model.clone().unwrap_or_default();
        let list = self.library(move |library| {
            Ok(if work == Work::Embed { library.unembedded(&name) } else { library.unenriched() }?)
        });
        let mut waiting = list.await?;
        waiting.retain(|pending| ids.is_empty() || ids.contains(&pending.id));
        if waiting.is_empty() {
            return Ok(());
        }
        let Some(model) = connect(config, occasion, &self.settings()?).await? else {
            return Ok(());
        };
        let total = waiting.len() as u64;
        for (done, pending) in (0..).zip(waiting) {
            progress(done, total);
            let id = pending.id.clone();
            match self.work_on(work, pending, &model, config).await {
                Ok(()) if work == Work::Embed => report.embedded += 1,
                Ok(()) => report.enriched += 1,
                Err(error) if matches!(error.kind, ErrorKind::NotAllowed | ErrorKind::NotFound) => {
                }
                Err(error)
                    if matches!(error.kind, ErrorKind::ModelFailed | ErrorKind::TooLarge) =>
                {
                    report.failed += 1;
                    report.warnings.push(Warning::note(error.kind, format!("Gem {id}: {error}")));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    async fn work_on(
        &self,
        work: Work,
        pending: Pending,
        model: &Model,
        config: &Config,
    ) -> Result<(), Error> {
        let gem = self.gem(pending.id.clone()).await?;
        if work == Work::Embed {
            let (name, vectors) =
                (config.model.clone().unwrap_or_default(), model.embed(&gem.passages()).await?);
            return self
                .library(move |library| Ok(library.set_vectors(&pending, &name, &vectors)?))
                .await;
        }
        let enrichment = describe(model, &gem).await?;
        self.library(move |library| Ok(library.set_enrichment(&pending, enrichment)?)).await
    }
}

/// `None` if no embedding model is set.
pub async fn meaning_of(query: &str, settings: &Settings) -> Result<Option<Meaning>, Error> {
    let Some(config) = embedding_config(settings) else { return Ok(None) };
    let embed = async {
        let model = connect(&config, Occasion::Unasked, settings).await?.ok_or_else(|| {
            let message = "the embedding model is not an Ollama model on this machine. To send it your searches and all that you save, run `tabreel config set remote_enrichment true`";
            Error::new(ErrorKind::NotAllowed, message, "Or choose a local embedding model.")
        })?;
        Ok::<_, Error>(model.embed(&[query.to_owned()]).await?)
    };
    let late = |_| {
        Error::new(
            ErrorKind::Timeout,
            "the embedding model did not answer within 5 s",
            "Search again once it has loaded.",
        )
    };
    let vector = tokio::time::timeout(QUERY_PATIENCE, embed).await.map_err(late)??.pop();
    Ok(config.model.zip(vector).map(|(model, vector)| Meaning { model, vector }))
}

/// `None` if the model may not be sent anything on this occasion.
async fn connect(
    config: &Config,
    occasion: Occasion,
    settings: &Settings,
) -> Result<Option<Model>, Error> {
    if occasion == Occasion::Asked || settings.remote_enrichment {
        return Ok(Some(Model::connect(config).await?));
    }
    Ok(Model::connect_local(config).await?)
}

fn embedding_config(settings: &Settings) -> Option<Config> {
    Some(Config {
        model: Some(settings.embedding_model.clone()?),
        context_tokens: None,
        ..settings.model_config()
    })
}

async fn describe(model: &Model, gem: &Gem) -> Result<Enrichment, Error> {
    let mut text = gem.draft.body.markdown().into_owned();
    text.extend(gem.highlights.iter().map(|highlight| format!("\n\n{}", highlight.markdown())));
    text.truncate(tabreel_extract::split_point(&text, MOST_TOKENS.min(model.context_tokens() / 2)));
    let quoted = quote(&[Source { label: gem.draft.title.clone(), text }]);
    let tags = json!({ "type": "array", "items": { "type": "string" } });
    let request = Request {
        messages: vec![Message::user(format!("{quoted}\n\n{INSTRUCTION}"))],
        schema: Some(json!({
            "type": "object",
            "properties": { "tags": tags, "summary": { "type": "string" } },
            "required": ["tags", "summary"],
            "additionalProperties": false,
        })),
        max_tokens: Some(1024),
        ..Request::default()
    };
    let reply = model.chat(&request, &|_| ()).await?.text;
    // Models like to wrap JSON in a fence or a sentence.
    let json = reply.find('{').and_then(|start| reply.get(start..)).unwrap_or_default();
    let description = serde_json::Deserializer::from_str(json)
        .into_iter::<Description>()
        .next()
        .and_then(Result::ok);
    let Description { tags, summary } =
        description.filter(|found| !found.summary.trim().is_empty()).ok_or_else(|| {
            Error::new(
                ErrorKind::ModelFailed,
                "the model's reply held no tags and summary",
                "Try again, or use another model.",
            )
        })?;
    let (provider, name) = model.name().split_once('/').unwrap_or_default();
    Ok(Enrichment {
        // A small model may name the quotation's own marker as a topic.
        tags: tags.into_iter().filter(|tag| !tag.starts_with("quote-")).take(5).collect(),
        summary: super::drafts::shortened(&tidy(&summary, 501), 500),
        provider: provider.to_owned(),
        model: name.to_owned(),
        enriched_at: jiff::Timestamp::now(),
    })
}

use futures_util::{StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_home::parse_address;
use tabreel_library::{Body, Draft, SourceType};
use tabreel_model::{Event, Model};
use url::Url;

use super::ReadPage;
use super::for_models::given;
use crate::keep::drafts::{opening, shortened};
use crate::read::Source;
use crate::{
    Context, Error, ErrorKind, Group, Operation, Part, Progress, Reading, Saved, Success, Via,
    Warning, WarningKind,
};

const DEFAULT_PROMPT: &str = "Summarise this in a few sentences, then list its key facts.";
const MOST_SOURCES: usize = 50;
const AT_ONCE: usize = 3;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProcessChromeTab {
    /// What to ask. Default: a summary and the key facts.
    pub system_prompt: Option<String>,
    /// Use only what follows this text.
    pub start: Option<String>,
    /// Use only what precedes this text.
    pub end: Option<String>,
    /// Tab ids. Default: the active tab.
    pub tabs: Vec<String>,
    pub urls: Vec<String>,
    /// Keep the answer in the library.
    pub save: bool,
    /// Addresses and saved pages, in the order given. Only the command line offers these.
    #[serde(skip)]
    pub sources: Vec<Source>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Analysis {
    pub status: Success,
    pub answer: String,
    /// The model that answered, as `provider/name`.
    pub model: String,
    pub prompt: String,
    pub sources: Vec<Consulted>,
    /// How many parts the pages were read in, to fit the model's context.
    pub parts: usize,
    /// False if any page was read incompletely.
    pub complete: bool,
    pub warnings: Vec<Warning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<Saved>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Consulted {
    pub url: Option<String>,
    pub title: Option<String>,
    pub via: Via,
}

/// A page that has been read, for the model to answer from.
#[derive(Clone)]
pub struct Material {
    pub url: Option<String>,
    pub title: Option<String>,
    pub via: Via,
    pub content: String,
    pub complete: bool,
    pub warnings: Vec<Warning>,
}

impl Operation for ProcessChromeTab {
    const NAME: &str = "process_chrome_tab";
    const GROUP: Group = Group::Read;
    const DESCRIPTION: &str = "Have the user's own model read tabs or URLs and answer a prompt. Only its answer is returned.";
    type Output = Analysis;

    async fn run(mut self, context: &Context) -> Result<Analysis, Error> {
        let pages = self.read_all(context).await?.into_iter().map(Material::from).collect();
        let mut analysis = answer(context, &self.system_prompt, pages).await?;
        if self.save {
            analysis.saved = Some(context.save(draft_of(&analysis)).await?);
        }
        Ok(analysis)
    }

    fn present(analysis: &Analysis) -> Option<Vec<Part>> {
        let sources = analysis
            .sources
            .iter()
            .filter_map(|source| Some(format!("source: {}\n", source.url.as_ref()?)));
        let warnings = analysis
            .warnings
            .iter()
            .map(|warning| format!("warning: {}: {}\n", warning.kind, warning.message));
        let header: String = sources.chain(warnings).collect();
        let Analysis { model, complete, answer, .. } = analysis;
        Some(vec![Part::Text(format!("model: {model}\ncomplete: {complete}\n{header}\n{answer}"))])
    }
}

impl ProcessChromeTab {
    async fn read_all(&mut self, context: &Context) -> Result<Vec<Reading>, Error> {
        let mut sources: Vec<_> = self.tabs.drain(..).map(|tab| Source::Tab(Some(tab))).collect();
        for url in &self.urls {
            sources.push(Source::Url(parse_address(url)?, None));
        }
        sources.append(&mut self.sources);
        if sources.is_empty() {
            sources.push(Source::Tab(None));
        } else if sources.len() > MOST_SOURCES {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("over {MOST_SOURCES} pages were given"),
                "Ask about fewer at a time.",
            ));
        }
        let page =
            ReadPage { start: self.start.clone(), end: self.end.clone(), ..ReadPage::default() };
        let reads: Vec<_> = sources
            .into_iter()
            .map(|source| {
                let (context, request) = (context.branch(), page.request());
                async move { context.read(source, request).await }
            })
            .collect();
        stream::iter(reads).buffered(AT_ONCE).try_collect().await
    }
}

impl From<Reading> for Material {
    fn from(Reading { url, title, via, content, complete, warnings, .. }: Reading) -> Self {
        Self { url, title, via, content, complete, warnings }
    }
}

/// Puts a prompt, or the default one, to the model.
pub async fn answer(
    context: &Context,
    prompt: &Option<String>,
    pages: Vec<Material>,
) -> Result<Analysis, Error> {
    let settings = context.app.settings()?;
    let prompt =
        given(prompt).or(given(&settings.default_prompt)).unwrap_or(DEFAULT_PROMPT).to_owned();
    context.report(Progress::Asking);
    let model = Model::connect(&settings.model_config()).await?;
    let on_event = |event| {
        context.report(match event {
            Event::Part { index, of } => {
                Progress::Note(format!("Processing with AI... (part {index} of {of})"))
            }
            Event::Text(text) => Progress::Text(text),
        });
    };
    let sources: Vec<_> = pages.iter().map(source).collect();
    let answer = model.answer(&prompt, &sources, &on_event).await?;

    let mut warnings: Vec<_> =
        pages.iter().flat_map(|page| labelled(page, pages.len() > 1)).collect();
    warnings.extend(
        answer.warnings.into_iter().map(|message| Warning::note(WarningKind::Model, message)),
    );
    Ok(Analysis {
        saved: None,
        status: Success::Success,
        answer: answer.text,
        model: model.name().to_owned(),
        prompt,
        parts: answer.parts,
        complete: pages.iter().all(|page| page.complete),
        sources: pages
            .into_iter()
            .map(|Material { url, title, via, .. }| Consulted { url, title, via })
            .collect(),
        warnings,
    })
}

fn source(page: &Material) -> tabreel_model::Source {
    let caveat = (!page.complete).then_some("(only part of this page could be read)");
    let label = [page.title.as_deref(), page.url.as_deref(), caveat]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>();
    tabreel_model::Source { label: label.join(" "), text: page.content.clone() }
}

fn labelled(page: &Material, among_several: bool) -> impl Iterator<Item = Warning> {
    page.warnings.iter().cloned().map(move |mut warning| {
        if let Some(url) = page.url.as_ref().filter(|_| among_several) {
            warning.message = format!("{url}: {}", warning.message);
        }
        warning
    })
}

/// An answer, as the library keeps it.
pub fn draft_of(analysis: &Analysis) -> Draft {
    let mut urls =
        analysis.sources.iter().filter_map(|source| Url::parse(source.url.as_ref()?).ok());
    let titles: Vec<&str> =
        analysis.sources.iter().filter_map(|source| source.title.as_deref()).collect();
    let prompt = shortened(&analysis.prompt.split_whitespace().collect::<Vec<_>>().join(" "), 80);
    let title = if titles.is_empty() {
        prompt
    } else {
        format!("{prompt} ({})", shortened(&titles.join(", "), 200))
    };
    let body = Body::Answer { prompt: analysis.prompt.clone(), markdown: analysis.answer.clone() };
    Draft {
        url: urls.next(),
        sources: urls.collect(),
        author: Some(analysis.model.clone()),
        description: Some(opening(&analysis.prompt)),
        complete: analysis.complete,
        ..Draft::new(title, SourceType::Chat, body)
    }
}

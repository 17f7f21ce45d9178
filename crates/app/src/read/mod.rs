//! From a tab, an address or a file's bytes to a [`Reading`].

mod anchors;
mod chats;
mod joining;
pub mod paging;
pub(crate) mod pictures;
mod reading;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tabreel_browser::{Capture, Content, Phase, Plan, Tab};
use tabreel_chat::Markers;
use tabreel_extract::{Document, Embedded, Input, Options};
use tabreel_home::Home;
use tabreel_page::{is_mhtml, mhtml_pictures, without_password};
use tokio::time::Instant;
use url::Url;

use crate::browsers::{Opened, TabLifetime};
use crate::context::Deadline;
use crate::{App, Context, Error, ErrorKind, Progress, Via, Warning, WarningKind, fetch};
pub use chats::{Extracted, is_whole};
use pictures::Origin;
pub use reading::{Reading, Strategy};

#[derive(Debug)]
pub enum Source {
    /// No id means the active tab.
    Tab(Option<String>),
    Url(Url, Option<Via>),
    Saved {
        bytes: Vec<u8>,
        url: Option<Url>,
    },
}

#[derive(Default)]
pub struct Request {
    pub options: Options,
    pub strategy: Strategy,
    pub timeout: Option<f64>,
    pub pause: Duration,
    pub save: bool,
    /// Where a saved page is, and so may have its pictures.
    pub folder: Option<PathBuf>,
    /// How many pages of an article or a thread to join.
    pub pages: usize,
}

/// Reads the whole of a source, and saves nothing. With `request.save` it also gives what there is
/// to save.
pub async fn read(
    context: &Context,
    source: Source,
    request: Request,
) -> Result<(Reading, Option<Extracted>), Error> {
    match request.pages {
        0 | 1 => read_page(context, source, &request, |_| ())
            .await
            .map(|(reading, whole, ())| (reading, whole)),
        _ => joining::read(context, source, request).await,
    }
}

/// One page. `inspect` is shown it too, and what that returns comes last.
pub(crate) async fn read_page<T: Send + 'static>(
    context: &Context,
    source: Source,
    request: &Request,
    inspect: impl FnOnce(&Content) -> T + Send + 'static,
) -> Result<(Reading, Option<Extracted>, T), Error> {
    let started = Instant::now();
    let deadline = Deadline::after(request.timeout)?.extended(request.pause);
    let markers = context.app.markers()?;
    let (mut reading, mut whole, inspected, tab) = context
        .within(deadline, async {
            let on_phase = phase_reporter(context);
            let plan = Plan {
                thorough: request.strategy == Strategy::ThreePhase,
                patient: request.timeout.is_some(),
                pause: request.pause,
                row_keys: &markers.row_keys(),
                ..plan(deadline, &on_phase)
            };
            let (capture, via, mut warnings, tab) = capture(context, source, &plan).await?;
            // Only pictures still need it.
            let tab = tab.filter(|_| request.save);
            context.report(Progress::Extracting);
            let Capture { url, status, content, warnings: noticed, navigation } = capture;
            warnings.extend(status.and_then(Warning::for_status));
            warnings.extend(noticed.iter().map(Warning::from));

            let url = url.map(without_password);
            let (options, save, markers) = (request.options.clone(), request.save, markers.clone());
            let is_whole = chats::is_whole(&options);
            let extracting = tokio::task::spawn_blocking(move || {
                let extract =
                    |options: &Options| extract(&content, url.clone(), status, options, &markers, save);
                let shown = extract(&options)?;
                let whole = save.then(|| {
                    let usual = Options { is_joined: options.is_joined, ..Options::default() };
                    if options == usual { Ok(shown.clone()) } else { extract(&usual) }
                });
                let mut whole = whole.transpose()?;
                if let (Some(whole), Content::File { bytes, .. }) = (&mut whole, &content)
                    && is_mhtml(bytes)
                {
                    let all = mhtml_pictures(bytes).into_iter();
                    whole.embedded.extend(all.map(|(address, bytes)| Embedded { address, bytes }));
                }
                Ok::<_, Error>((shown, whole, inspect(&content)))
            });
            let (Extracted { document, chat, .. }, whole, inspected) =
                extracting.await.map_err(Error::internal)??;
            let is_explained = warnings.iter().any(|warning| warning.incomplete)
                || document.warnings.iter().any(|warning| warning.incomplete);
            if is_whole && !is_explained && document.content.trim().is_empty() {
                let message = "The page shows no text. Its content may have failed to load, or be drawn as a picture.";
                warnings.push(Warning::missing(WarningKind::NoContent, message));
            }
            let is_live = matches!(via, Via::User | Via::Own);
            let strategy = if is_live { request.strategy } else { Strategy::Simple };
            let reading =
                Reading::new(document, warnings, via, strategy, started.elapsed(), navigation);
            Ok((Reading { turns: chat.map(|chat| chat.turns), ..reading }, whole, inspected, tab))
        })
        .await?;
    if let Some(whole) = &mut whole {
        let origin = match (&tab, reading.via) {
            (Some(tab), _) => Origin::Tab(tab.as_ref()),
            (None, Via::File) => Origin::File(request.folder.as_deref()),
            (None, _) => Origin::Http,
        };
        reading.warnings.extend(pictures::gather(context, whole, origin).await);
    }
    Ok((reading, whole, inspected))
}

impl App {
    /// What is known of chat sites' markup, with the user's `markers.json` laid over it.
    pub(crate) fn markers(&self) -> Result<Arc<Markers>, Error> {
        fn load(overrides: Option<&str>) -> Result<Arc<Markers>, String> {
            Markers::load(overrides).map(Arc::new).map_err(|error| error.to_string())
        }
        static BUILT_IN: LazyLock<Result<Arc<Markers>, String>> = LazyLock::new(|| load(None));
        let path = self.home.config.join("markers.json");
        let overrides = Home::read(&path)?;
        let markers = match overrides.trim() {
            "" => BUILT_IN.clone(),
            overrides => load(Some(overrides)),
        };
        markers.map_err(|error| {
            tabreel_home::settings::invalid(&path, error, "Correct it, or delete the file.")
        })
    }
}

pub fn plan<'a>(deadline: Deadline, on_phase: &'a (dyn Fn(Phase) + Send + Sync)) -> Plan<'a> {
    Plan { deadline: deadline.at, on_phase, ..Plan::within(Duration::ZERO) }
}

pub fn phase_reporter(context: &Context) -> impl Fn(Phase) + Send + Sync {
    |phase| {
        context.report(match phase {
            Phase::Loading => Progress::Loading,
            Phase::Settling => Progress::Settling,
            Phase::Gathering => Progress::Gathering,
        });
    }
}

/// With the tab that showed it, which is put back or closed when it is dropped.
pub(crate) async fn capture(
    context: &Context,
    source: Source,
    plan: &Plan<'_>,
) -> Result<(Capture, Via, Vec<Warning>, Option<Box<dyn Tab>>), Error> {
    match source {
        Source::Saved { bytes, url } => {
            Ok((Capture::of_file(url, None, bytes, String::new()), Via::File, Vec::new(), None))
        }
        Source::Tab(id) => {
            let (tab, info, via) = context.take_tab(id.as_deref()).await?;
            if let Some(url) = Url::parse(&info.url).ok().filter(|_| info.discarded) {
                let (capture, via, mut warnings, tab) =
                    Box::pin(capture(context, Source::Url(url, Some(via)), plan)).await?;
                let message = "This tab had crashed or been put to sleep, so its address was opened afresh in the background.";
                warnings.push(Warning::note(WarningKind::TabDiscarded, message));
                return Ok((capture, via, warnings, tab));
            }
            let plan = Plan { thorough: plan.thorough && !context.is_recording(&info.id), ..*plan };
            Ok((tabreel_browser::capture(tab.as_ref(), &plan).await?, via, Vec::new(), Some(tab)))
        }
        Source::Url(url, via) => {
            if via != Some(Via::Http) {
                let address = &url;
                let visit = |tab: Box<dyn Tab>| async move {
                    Ok((tabreel_browser::visit(tab.as_ref(), address, plan).await?, tab))
                };
                match context.visit(&url, via, TabLifetime::Brief, visit).await {
                    Ok(Opened { result: (capture, tab), via, warnings }) => {
                        return Ok((capture, via, warnings, Some(tab)));
                    }
                    Err(error)
                        if via.is_none()
                            && error.kind == ErrorKind::NoBrowser
                            && has_no_browser(context)? => {}
                    Err(error) => return Err(error),
                }
            }
            context.report(Progress::Loading);
            let capture = fetch::fetch(url, context.anonymous_policy().as_ref()).await?;
            let warning = Warning::for_plain_fetch(&capture.content);
            Ok((capture, Via::Http, warning.into_iter().collect(), None))
        }
    }
}

pub(crate) fn has_no_browser(context: &Context) -> Result<bool, Error> {
    let settings = context.app.settings()?;
    Ok(settings.cdp.is_none() && crate::browsers::program(&settings).is_none())
}

fn extract(
    content: &Content,
    url: Option<Url>,
    status: Option<u16>,
    options: &Options,
    markers: &Markers,
    to_save: bool,
) -> Result<Extracted, Error> {
    let is_failure = status >= Some(400);
    let mut extracted = match content {
        Content::Page(page) => chats::extract(page, options, markers, to_save),
        Content::File { bytes, .. } if bytes.is_empty() && is_failure => Ok(Extracted::default()),
        Content::File { bytes, .. } if tabreel_sheet::is_workbook(bytes) => {
            let table = tabreel_sheet::read_table(bytes)
                .map_err(|error| Error::new(ErrorKind::InvalidInput, error.message, error.hint))?;
            let content = tabreel_extract::narrow_whole(&table.markdown(), options)?;
            Ok(Document { content, ..Document::default() }.into())
        }
        Content::File { bytes, content_type, redactor } => {
            let content_type = Some(content_type.as_str()).filter(|given| !given.is_empty());
            tabreel_extract::load(bytes, url.clone(), content_type).and_then(|input| match &input {
                Input::Page(page) => chats::extract(page, options, markers, to_save),
                Input::Other(other) => {
                    let mut document = tabreel_extract::extract_input(&input, options)?;
                    let Document { title, author, description, content, .. } = &mut document;
                    for text in title.iter_mut().chain(author).chain(description).chain([content]) {
                        *text = redactor.text(text);
                    }
                    Ok(Extracted { embedded: other.pictures.clone(), ..document.into() })
                }
            })
        }
    }?;
    extracted.document.url = url.map(String::from).or(extracted.document.url);
    Ok(extracted)
}

//! A list as rows: from a tab, an address or a file.

mod borrowed;
mod fetched;
pub(crate) mod paging;

use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_browser::{Capture, Content, Tab};
use tabreel_extract::records::Summary;
pub use tabreel_extract::records::{Choice, Template};
use tabreel_page::without_password;
use tabreel_runner::records::{Collected, Collector, Limits, MOST_PAGES, TabPages, plan};
pub use tabreel_sheet::{Table, TableFormat};
use tokio::time::Instant;
use url::Url;

use crate::browsers::{Opened, TabLifetime};
use crate::files::Files;
use crate::{
    Context, Deadline, Error, ErrorKind, Progress, Source, Success, Via, Warning, fetch, read,
};

/// An agent's client soon gives up on a call. A person sees the progress, and can stop it.
const AGENT_SECONDS: f64 = 120.0;
const USER_SECONDS: f64 = 3600.0;
/// For a page that was begun in time, and for turning the user's tab back.
const GRACE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub choice: Choice<'a>,
    /// None for all of them.
    pub pages: Option<usize>,
    pub timeout: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Records {
    pub status: Success,
    pub url: Option<String>,
    /// The name of the list that was read.
    #[serde(rename = "ref")]
    pub list: Option<String>,
    pub columns: Vec<String>,
    /// Each value is text, as it is shown.
    pub rows: Vec<Map<String, Value>>,
    /// How many rows there are, with every cursor followed.
    pub count: usize,
    /// How many the page says that there are, if it does.
    pub total: Option<usize>,
    /// How many pages were read.
    pub pages: usize,
    /// False if rows are known or suspected to be missing, even with every cursor followed.
    pub complete: bool,
    pub warnings: Vec<Warning>,
    /// The page's other lists.
    pub lists: Vec<Summary>,
    /// Gives the next rows of the same snapshot.
    pub next_cursor: Option<String>,
    pub via: Via,
}

/// The rows, and all else that is known of them.
pub struct Found {
    pub table: Table,
    /// With no `rows`.
    pub about: Records,
    pub template: Option<Template>,
    pub offers_login: bool,
    /// They are all that was asked for, though the list may have more pages.
    pub is_as_asked: bool,
}

struct Collecting<'a> {
    context: &'a Context,
    request: Request<'a>,
    deadline: Instant,
    on_page: &'a (dyn Fn(usize, usize, Option<usize>) + Send + Sync),
}

impl Records {
    pub fn table(&self) -> Table {
        let cell = |row: &Map<_, Value>, name| {
            row.get(name).and_then(Value::as_str).unwrap_or_default().to_owned()
        };
        let rows =
            self.rows.iter().map(|row| self.columns.iter().map(|name| cell(row, name)).collect());
        Table { columns: self.columns.clone(), rows: rows.collect() }
    }
}

impl Found {
    pub fn into_records(self) -> Records {
        Records { rows: self.table.objects().collect(), ..self.about }
    }

    fn new(table: Table, url: Option<Url>, via: Via, warnings: Vec<Warning>) -> Self {
        let about = Records {
            status: Success::Success,
            url: url.map(|url| without_password(url).into()),
            list: None,
            columns: table.columns.clone(),
            rows: Vec::new(),
            count: table.rows.len(),
            total: None,
            pages: 1,
            complete: warnings.iter().all(|warning| !warning.incomplete),
            warnings,
            lists: Vec::new(),
            next_cursor: None,
            via,
        };
        Self { table, about, template: None, offers_login: false, is_as_asked: true }
    }

    fn of(collected: Collected, url: Option<Url>, via: Via, mut warnings: Vec<Warning>) -> Self {
        let Collected {
            table,
            template,
            others,
            offers_login,
            pages,
            total,
            is_as_asked,
            warnings: found,
        } = collected;
        // A fetch without scripts has lost nothing if it has as many rows as the page states.
        warnings.iter_mut().for_each(|it| it.incomplete &= total != Some(table.rows.len()));
        let is_as_asked = is_as_asked && warnings.iter().all(|warning| !warning.incomplete);
        warnings.extend(found.into_iter().map(Warning::from));
        let Self { table, about, .. } = Self::new(table, url, via, warnings);
        let about = Records { list: Some(template.name()), lists: others, pages, total, ..about };
        Self { table, about, template: Some(template), offers_login, is_as_asked }
    }
}

/// A file for rows, whose name is checked before they are collected.
pub struct TableFile<'a> {
    path: &'a Path,
    format: TableFormat,
}

impl<'a> TableFile<'a> {
    pub fn at(path: &'a Path) -> Result<Self, Error> {
        let format = TableFormat::of_file(&path.to_string_lossy());
        let format = format.map_err(|error| Error::usage(error.message, error.hint))?;
        match path.is_dir() {
            true => {
                Err(Error::usage(format!("{} is a folder", path.display()), "Name a file in it."))
            }
            false => Ok(Self { path, format }),
        }
    }

    /// What was there is kept beside it. Returns the whole path.
    pub fn write(&self, context: &Context, table: &Table) -> Result<String, Error> {
        let content = table
            .write(self.format)
            .map_err(|error| Error::new(ErrorKind::TooLarge, error.message, error.hint))?;
        Files::new(context, None).write(Some(&self.path.to_string_lossy()), "", content.as_slice())
    }
}

impl Context {
    pub async fn records(&self, source: Source, request: Request<'_>) -> Result<Found, Error> {
        if request.pages.is_some_and(|pages| !(1..=MOST_PAGES).contains(&pages)) {
            return Err(Error::usage(
                "that is not a number of pages",
                format!("Give 1 to {MOST_PAGES}."),
            ));
        }
        let usual = if self.caller.is_agent() { AGENT_SECONDS } else { USER_SECONDS };
        let deadline = Deadline::after(request.timeout.or(Some(usual)))?;
        let on_page = |page, rows, total: Option<usize>| {
            let total = total.map(|total| format!(" of {total}")).unwrap_or_default();
            self.report(Progress::Note(format!("Page {page}: {rows}{total} rows...")));
        };
        let collecting =
            Collecting { context: self, request, deadline: deadline.at, on_page: &on_page };
        self.within(deadline.extended(GRACE), collecting.from(source)).await
    }
}

impl<'a> Collecting<'a> {
    async fn from(&self, source: Source) -> Result<Found, Error> {
        let (url, via) = match source {
            Source::Saved { bytes, url } => {
                return self
                    .without_browser(Capture::of_file(url, None, bytes, String::new()), Via::File)
                    .await;
            }
            Source::Tab(id) => {
                let (tab, info, via) = self.context.take_tab(id.as_deref()).await?;
                match Url::parse(&info.url).ok().filter(|_| info.discarded) {
                    Some(url) => (url, Some(via)),
                    None => return self.in_borrowed(tab.as_ref(), via).await,
                }
            }
            Source::Url(url, via) => (url, via),
        };
        if via != Some(Via::Http) {
            match self.open(&url, via).await {
                Err(error)
                    if via.is_none()
                        && error.kind == ErrorKind::NoBrowser
                        && read::has_no_browser(self.context)? => {}
                opened => {
                    let Opened { result: (tab, capture), via, warnings } = opened?;
                    let url = capture.url.clone();
                    if let Some(table) = table_in(&capture)? {
                        return Ok(Found::new(table, url, via, warnings));
                    }
                    let mut collector = self.begin(capture)?;
                    collector.follow(&mut TabPages::new(tab.as_ref(), self.deadline)).await;
                    return Ok(Found::of(collector.finish(), url, via, warnings));
                }
            }
        }
        self.context.report(Progress::Loading);
        let fetching = fetch::fetch(url, self.context.anonymous_policy().as_ref()).await;
        self.without_browser(fetching?, Via::Http).await
    }

    fn begin(&self, capture: Capture) -> Result<Collector<'a>, Error> {
        self.context.report(Progress::Extracting);
        let limits =
            Limits { pages: self.request.pages, deadline: self.deadline, on_page: self.on_page };
        Ok(Collector::begin(capture, self.request.choice, limits)?)
    }

    /// A new tab that shows `url`, with its page.
    async fn open(
        &self,
        url: &Url,
        via: Option<Via>,
    ) -> Result<Opened<(Box<dyn Tab>, Capture)>, Error> {
        let plan = &plan(self.deadline, self.request.pages, self.request.timeout.is_some());
        let visit = |tab: Box<dyn Tab>| async move {
            self.context.report(Progress::Loading);
            let capture = tabreel_browser::visit(tab.as_ref(), url, plan).await?;
            Ok((tab, capture))
        };
        let patience = Deadline::after(Some(self.request.timeout.unwrap_or(AGENT_SECONDS)))?;
        self.context.within(patience, self.context.visit(url, via, TabLifetime::Brief, visit)).await
    }

    async fn without_browser(&self, capture: Capture, via: Via) -> Result<Found, Error> {
        let url = capture.url.clone();
        if let Some(table) = table_in(&capture)? {
            return Ok(Found::new(table, url, via, Vec::new()));
        }
        let warning = Warning::for_plain_fetch(&capture.content).filter(|_| via == Via::Http);
        let mut collector = self.begin(capture)?;
        if via == Via::Http {
            collector.follow(&mut fetched::Fetched(self.context.anonymous_policy())).await;
        } else if collector.pager().next.is_some() {
            collector
                .forbid("this is a saved page. Give its address to get all of them".to_owned());
        }
        Ok(Found::of(collector.finish(), url, via, warning.into_iter().collect()))
    }
}

/// The rows of a workbook, or of a text that has no markup.
fn table_in(capture: &Capture) -> Result<Option<Table>, Error> {
    let Content::File { bytes, content_type, redactor } = &capture.content else { return Ok(None) };
    let start =
        tabreel_home::decode(bytes.get(..4096).unwrap_or(bytes)).text.trim_start().to_lowercase();
    let is_page = start.starts_with(['<', '%'])
        || start.contains("<html")
        || start.contains("<table")
        || start.contains("mime-version:");
    let is_text =
        !is_page && !start.is_empty() && !start.contains('\0') && !content_type.contains("html");
    if capture.status >= Some(400) || !is_text && !tabreel_sheet::is_workbook(bytes) {
        return Ok(None);
    }
    let read = tabreel_sheet::read_table(bytes);
    let mut table =
        read.map_err(|error| Error::new(ErrorKind::InvalidInput, error.message, error.hint))?;
    table.rows.iter_mut().flatten().for_each(|cell| *cell = redactor.text(cell));
    Ok(Some(table))
}

//! Reading a site, or a section of it.
//!
//! The *scope* says which addresses belong to the crawl. The *frontier* has those that wait, and is also the journal
//! from which a crawl resumes. Only addresses are opened: nothing is pressed, and no link or redirect that acts is followed.

mod folder;
mod frontier;
mod robots;
mod scope;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use tabreel_browser::Content;
use tabreel_extract::links::{self, Link};
use tabreel_extract::{Input, Options};
use url::Url;

use crate::keep::drafts;
use crate::pace::Pace;
use crate::read::{Request, read_page};
use crate::{
    Context, Error, ErrorKind, Progress, Reading, Source, Strategy, Success, Via, Warning,
    WarningKind,
};
pub use frontier::{Ending, Visited};
use frontier::{Frontier, Waiting};
use robots::Robots;
use scope::{Fence, Scope};

pub const DEFAULT_LIMIT: usize = 500;
const MOST_PAGES: usize = 100_000;
/// After this many failures in a row the site is down, or the login has lapsed.
const MOST_FAILURES: usize = 5;
/// Before a page is asked for again, when the site says that it is busy.
const BACK_OFF: Duration = Duration::from_secs(5);

pub struct Crawl {
    pub url: Url,
    /// How many links away from the start.
    pub depth: Option<usize>,
    pub limit: usize,
    pub matching: Vec<String>,
    pub excluding: Vec<String>,
    /// The path to stay under, in place of the start's.
    pub under: Option<String>,
    pub destination: Destination,
    pub via: Option<Via>,
    pub profile: Option<String>,
    /// Pages a minute.
    pub rate: Option<f64>,
    pub ignores_robots: bool,
    /// For each page.
    pub timeout: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Library,
    Folder(PathBuf),
    /// Each reading is only handed on.
    Nowhere,
}

/// It includes the earlier sittings of a crawl that was resumed.
#[derive(Debug, Serialize)]
pub struct Crawled {
    pub status: Success,
    pub url: String,
    pub pages: Vec<Visited>,
    /// How many of them were read in earlier sittings.
    pub resumed: usize,
    /// Links that were not followed because they act, or because robots.txt asks so.
    pub skipped: Vec<Skipped>,
    /// How many addresses still wait.
    pub left: usize,
    /// Every page within the scope was read, and read whole.
    pub complete: bool,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize)]
pub struct Skipped {
    pub url: String,
    /// `acts` or `robots`.
    pub reason: &'static str,
}

/// Is told of each page, with how many are done and how many are known.
pub type OnPage<'a> =
    &'a (dyn Fn(&Visited, Option<&Reading>, (usize, usize)) -> Result<(), Error> + Sync);

struct Crawler<'a> {
    crawl: &'a Crawl,
    /// Behind the fence.
    context: Context,
    via: Option<Via>,
    scope: Scope,
    robots: Robots,
    pace: Pace,
    frontier: Frontier,
    skipped: Vec<Skipped>,
    /// The addresses that the site's own map has, which are pages whatever they are called.
    mapped: HashSet<Url>,
    has_links_outside: bool,
}

impl Crawl {
    pub async fn run(&self, context: &Context, on_page: OnPage<'_>) -> Result<Crawled, Error> {
        if !(1..=MOST_PAGES).contains(&self.limit) {
            return Err(Error::usage(
                "that is not a number of pages",
                format!("Give 1 to {MOST_PAGES}."),
            ));
        }
        if links::logs_out(&self.url) {
            return Err(Error::usage(
                "that address would log you out",
                "Start from a page of the site.",
            ));
        }
        context
            .in_profile(self.profile.as_deref(), async |context| {
                self.run_in(context, on_page).await
            })
            .await
    }

    async fn run_in(&self, context: &Context, on_page: OnPage<'_>) -> Result<Crawled, Error> {
        let frontier = Frontier::open(&context.app.home, self)?;
        let mut crawler = Crawler {
            crawl: self,
            context: context.quietly().behind(Arc::new(Fence::Start)),
            via: self.via,
            scope: Scope::new(self, &self.url),
            robots: Robots::default(),
            pace: Pace::new(self.rate)?,
            frontier,
            skipped: Vec::new(),
            mapped: HashSet::new(),
            has_links_outside: false,
        };
        context.report(Progress::Note("Looking for robots.txt and a sitemap...".to_owned()));
        crawler.read_robots(&self.url).await?;
        if !crawler.robots.allows(&self.url) {
            let hint = "If the site is yours, or you may read all of it, give --ignore-robots.";
            return Err(Error::new(
                ErrorKind::NotAllowed,
                format!("robots.txt keeps crawlers from {}", self.url),
                hint,
            ));
        }
        let first = crawler.read(&self.url).await?;
        if let Some(wall) = fault_in(&first.0) {
            let message = format!("the crawl cannot start at {}", self.url);
            return Err(Error::new(ErrorKind::Network, message, &wall.message));
        }
        // The start may have led to `https`, to `www` or to the latest version.
        let start =
            first.0.url.as_deref().and_then(|url| Url::parse(url).ok()).unwrap_or(self.url.clone());
        if start.origin() != self.url.origin() {
            crawler.read_robots(&start).await?;
        }
        (crawler.via, crawler.scope) = (Some(first.0.via), Scope::new(self, &start));
        crawler.read_sitemaps(&start).await;
        crawler.context = context.quietly().behind(Arc::new(crawler.fence()));
        let resumed = crawler.frontier.done();
        let stopped = crawler.read_all(first, on_page).await?;
        crawler.finish(resumed, stopped)
    }
}

type Read = (Reading, Option<crate::read::Extracted>, Vec<Link>);

impl Crawler<'_> {
    fn fence(&self) -> Fence {
        Fence::Within {
            scope: self.scope.clone().into(),
            robots: self.robots.clone(),
            mapped: self.mapped.clone(),
        }
    }

    /// Returns why it gave up, if it did.
    async fn read_all(
        &mut self,
        first: Read,
        on_page: OnPage<'_>,
    ) -> Result<Option<String>, Error> {
        let start = Waiting { url: links::bare(&self.crawl.url), depth: 0 };
        let (mut first, mut failures) = (Some(first).filter(|_| self.frontier.begin(&start)), 0);
        let mut mapped: Vec<_> =
            self.mapped.iter().map(|url| Link { url: url.clone(), acts: false }).collect();
        mapped.sort_by(|one, other| one.url.cmp(&other.url));
        let mut mapped = Some(mapped);
        while self.frontier.done() < self.crawl.limit {
            if self.frontier.left() == 0 {
                // What no link has led to comes last, as if the start linked to it.
                let found = self.admit(mapped.take().unwrap_or_default(), 1);
                self.frontier.add(found)?;
            }
            let Some(page) = self.frontier.next() else { break };
            let read = match first.take() {
                Some(first) => Ok(first),
                None => self.read_patiently(&page.url).await,
            };
            let (visited, reading, links) = self.keep(&page, read).await?;
            let is_gone = visited.ending == Ending::Failed && !visited.is_broken_link();
            failures = if is_gone { failures + 1 } else { 0 };
            let found = self.admit(links, page.depth + 1);
            self.frontier.finish(visited.clone(), found)?;
            let done = self.frontier.done();
            on_page(
                &visited,
                reading.as_ref(),
                (done, (done + self.frontier.left()).min(self.crawl.limit)),
            )?;
            if failures == MOST_FAILURES {
                return Ok(visited.message);
            }
        }
        let found = self.admit(mapped.unwrap_or_default(), 1);
        self.frontier.add(found).map(|()| None)
    }

    async fn read(&self, url: &Url) -> Result<Read, Error> {
        let request = Request {
            options: Options { is_joined: true, ..Options::default() },
            strategy: Strategy::ThreePhase,
            timeout: self.crawl.timeout,
            pause: Duration::ZERO,
            save: self.crawl.destination == Destination::Library,
            pages: 1,
            folder: None,
        };
        let address = url.clone();
        let links_in = move |content: &Content| match content {
            Content::Page(page) => links::find(page),
            Content::File { bytes, content_type, .. } if content_type.contains("html") => {
                match tabreel_extract::load(bytes, Some(address), Some(content_type)) {
                    Ok(Input::Page(page)) => links::find(&page),
                    _ => Vec::new(),
                }
            }
            Content::File { .. } => Vec::new(),
        };
        self.pace.await_turn([url]).await;
        read_page(&self.context, Source::Url(url.clone(), self.via), &request, links_in).await
    }

    async fn read_patiently(&self, url: &Url) -> Result<Read, Error> {
        let read = self.read(url).await?;
        let is_busy = |it: &Warning| {
            it.kind == WarningKind::HttpError
                && ["429", "503"].iter().any(|code| it.message.contains(code))
        };
        if !read.0.warnings.iter().any(is_busy) {
            return Ok(read);
        }
        tokio::time::sleep(BACK_OFF).await;
        self.read(url).await
    }

    /// An error is one of ours, such as a full disk. What goes wrong with a page is in its `Visited`.
    async fn keep(
        &mut self,
        page: &Waiting,
        read: Result<Read, Error>,
    ) -> Result<(Visited, Option<Reading>, Vec<Link>), Error> {
        let ended =
            |ending, message: &str| Ok((Visited::unread(page, ending, message), None, Vec::new()));
        let (mut reading, whole, links) = match read {
            Err(error) if error.message == scope::TO_LOGIN => {
                return ended(Ending::Failed, &error.message);
            }
            Err(error)
                if error.kind == ErrorKind::NotAllowed || error.kind == ErrorKind::InvalidInput =>
            {
                return ended(Ending::Skipped, &error.message);
            }
            Err(error)
                if matches!(
                    error.kind,
                    ErrorKind::NoBrowser | ErrorKind::Stopped | ErrorKind::Disconnected
                ) =>
            {
                return Err(error);
            }
            Err(error) => return ended(Ending::Failed, &error.message),
            Ok(read) => read,
        };
        if let Some(fault) = fault_in(&reading) {
            return ended(Ending::Failed, &fault.message);
        }
        // The other pages of a list are crawled too.
        reading.warnings.retain(|warning| warning.kind != WarningKind::MorePages);
        reading.complete = reading.warnings.iter().all(|warning| !warning.incomplete);
        let url =
            reading.url.as_deref().and_then(|url| Url::parse(url).ok()).unwrap_or(page.url.clone());
        let mut visited = Visited::read(page, &reading);
        if reading.content.trim().is_empty() || self.frontier.has_read(&visited, &links::bare(&url))
        {
            let why = if reading.content.trim().is_empty() {
                "it has no text"
            } else {
                "it is the same as another page"
            };
            return Ok((Visited::unread(page, Ending::Skipped, why), None, links));
        }
        match (&self.crawl.destination, whole) {
            (Destination::Library, Some(whole)) => {
                let anchors = whole.anchors.clone();
                visited.gem = Some(
                    self.context.save_with(drafts::of_page(whole, &reading)?, anchors).await?.id,
                );
            }
            (Destination::Folder(root), _) => {
                visited.file =
                    Some(folder::write(&self.context, root, &self.scope.file_of(&url), &reading)?);
            }
            _ => {}
        }
        Ok((visited, Some(reading), links))
    }

    /// Those of `links` that are to be read.
    fn admit(&mut self, links: Vec<Link>, depth: usize) -> Vec<Waiting> {
        let acting: HashSet<_> =
            links.iter().filter(|link| link.acts).map(|link| links::bare(&link.url)).collect();
        let mut admitted = Vec::new();
        for url in links.iter().map(|link| links::bare(&link.url)) {
            let reason = match () {
                () if !self.scope.holds(&url) => {
                    self.has_links_outside |= url.origin() == self.scope.origin();
                    continue;
                }
                () if !self.scope.wants(&url)
                    || self.crawl.depth.is_some_and(|most| depth > most) =>
                {
                    continue;
                }
                () if !self.frontier.is_new(&url) => continue,
                () if links::logs_out(&url)
                    || acting.contains(&url) && !self.mapped.contains(&url) =>
                {
                    "acts"
                }
                () if !self.robots.allows(&url) => "robots",
                () => {
                    admitted.push(Waiting { url, depth });
                    continue;
                }
            };
            self.skipped.push(Skipped { url: url.into(), reason });
        }
        admitted
    }

    fn finish(self, resumed: usize, stopped: Option<String>) -> Result<Crawled, Error> {
        let left = self.frontier.left();
        let pages = self.frontier.close()?;
        let count =
            |holds: &dyn Fn(&Visited) -> bool| pages.iter().filter(|page| holds(page)).count();
        let failed = count(&|page| page.ending == Ending::Failed && !page.is_broken_link());
        let partial = count(&|page| page.ending == Ending::Read && !page.complete);
        let barred = self.skipped.iter().filter(|it| it.reason == "robots").count();
        let acting = self.skipped.len() - barred;
        let mut led_to = HashMap::<_, usize>::new();
        for place in
            pages.iter().filter_map(|page| page.message.as_deref()?.strip_prefix(scope::LEADS_OUT))
        {
            *led_to.entry(place).or_default() += 1;
        }
        let crowded =
            led_to.into_iter().filter(|(_, count)| *count > 1).max_by_key(|(_, count)| *count);
        let missing = [
            crowded.map(|(place, count)| format!("{count} pages all lead to {place} If that is a login, log in and crawl again.")),
            stopped.map(|why| format!("{MOST_FAILURES} pages in a row failed, so the crawl stopped: {why} Run the same command to go on.")),
            (left > 0 && pages.len() >= self.crawl.limit).then(|| format!("The limit of {} pages was reached, and {left} more are known. Give a higher --limit to go on.", self.crawl.limit)),
            (failed > 0).then(|| format!("Pages that could not be read: {failed}.")),
            (partial > 0).then(|| format!("Pages that were not read whole: {partial}.")),
        ];
        let notes = [
            (acting > 0).then(|| format!("Links that seem to log out or to change something, and were not followed: {acting}. With --json, `skipped` lists them.")),
            (barred > 0).then(|| format!("Pages that robots.txt keeps crawlers from: {barred}.")),
            (pages.len() == 1 && self.has_links_outside && self.crawl.depth != Some(0)).then(
                || {
                    format!(
                        "No link leads under {}. To take in more of the site, give --under PATH.",
                        self.scope.path()
                    )
                },
            ),
        ];
        let missing =
            missing.into_iter().flatten().map(|it| Warning::missing(WarningKind::PagesUnread, it));
        let notes =
            notes.into_iter().flatten().map(|it| Warning::note(WarningKind::PagesUnread, it));
        let warnings: Vec<_> = missing.chain(notes).collect();
        let (complete, url) =
            (warnings.iter().all(|it| !it.incomplete), self.crawl.url.to_string());
        Ok(Crawled {
            status: Success::Success,
            url,
            pages,
            resumed,
            skipped: self.skipped,
            left,
            complete,
            warnings,
        })
    }
}

/// The warning that says that this is not the page that was asked for.
fn fault_in(reading: &Reading) -> Option<&Warning> {
    use WarningKind::{BotCheck, HttpError, LoginWall};
    reading.warnings.iter().find(|it| matches!(it.kind, HttpError | LoginWall | BotCheck))
}

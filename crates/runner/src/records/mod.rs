//! Collecting a list over its pages, and holding the result against what those pages say.

mod turning;
mod verdict;

use std::collections::HashSet;
use std::time::Duration;

use async_trait::async_trait;
use tabreel_browser::act::FrameSnapshot;
use tabreel_browser::wait::Poll;
use tabreel_browser::{Capture, Content, Redactor};
use tabreel_error::{ErrorKind, WarningKind};
use tabreel_extract::links::offers_login;
use tabreel_extract::records::{
    Choice, Chosen, Collection, Pager, Rows, Summary, Template, Turn, choose, choose_in_document,
    says_empty,
};
use tabreel_extract::{Input, Other, Warning, trouble};
use tabreel_page::NodeId;
use tabreel_sheet::Table;
use tokio::time::{Instant, timeout_at};
use url::Url;

use crate::Error;
use crate::attempt::handle_of;
pub use turning::{TabPages, plan};
use verdict::Stop;

pub const MOST_PAGES: usize = 10_000;
pub const MOST_ROWS: usize = 1_000_000;
/// How long a page that is at rest may take to show other rows after a turn.
const REDRAWN_WITHIN: Duration = Duration::from_secs(3);

/// Where a list's further pages come from.
#[async_trait]
pub trait Pages: Send {
    /// Returns the page that it leads to. An error of the kind `unfit` means that this way cannot be taken here.
    async fn turn(&mut self, turn: &Turn) -> Result<Capture, Error>;

    /// None where looking again would show nothing new.
    async fn look_again(&mut self) -> Result<Option<Capture>, Error>;
}

pub struct Limits<'a> {
    /// None for all of them, from the first.
    pub pages: Option<usize>,
    pub deadline: Instant,
    /// Is told how many pages and rows there are so far, and the total if that is known.
    pub on_page: &'a (dyn Fn(usize, usize, Option<usize>) + Send + Sync),
}

pub struct Collector<'a> {
    limits: Limits<'a>,
    template: Template,
    others: Vec<Summary>,
    offers_login: bool,
    /// The page that is showing, which is not in `collection` yet.
    current: Sight,
    collection: Collection,
    tally: verdict::Tally,
    /// The digests of the pages so far.
    seen: HashSet<u64>,
    /// A page has lost its secrets already, and a file has not.
    redactor: Redactor,
}

pub struct Collected {
    pub table: Table,
    pub template: Template,
    pub others: Vec<Summary>,
    /// Its first page invites its reader to log in.
    pub offers_login: bool,
    pub pages: usize,
    /// As the page states it.
    pub total: Option<usize>,
    /// The rows are all that was asked for: every page, or the number that was given.
    pub is_as_asked: bool,
    pub warnings: Vec<Warning>,
}

/// One page of the list, as it was read.
struct Sight {
    rows: Rows,
    url: Option<Url>,
    noticed: Vec<tabreel_browser::Warning>,
}

/// What [`Choice::Around`] takes.
pub fn handles_around(snapshot: &FrameSnapshot, node: NodeId) -> Vec<u32> {
    let all = std::iter::once(node).chain(snapshot.page.ancestors(node));
    all.map(|node| handle_of(snapshot, node)).filter(|handle| *handle != 0).collect()
}

impl<'a> Collector<'a> {
    pub fn begin(capture: Capture, choice: Choice<'_>, limits: Limits<'a>) -> Result<Self, Error> {
        let Capture { url, status, content, warnings: noticed, .. } = capture;
        if let Some(status) = status.filter(|status| *status >= 400) {
            let message = format!("the site answered {status}, with its error page");
            return Err(Error::new(
                ErrorKind::Network,
                message,
                "Check the address, and that you are logged in.",
            ));
        }
        let redactor = match &content {
            Content::File { redactor, .. } => redactor.clone(),
            Content::Page(_) => Redactor::default(),
        };
        let (Chosen { list, others, wall }, offers_login) = match input_of(content, url.clone())? {
            Input::Page(page) => (choose(&page, choice), offers_login(&page)),
            Input::Other(file) => (in_document(file, choice)?, false),
        };
        if let Some(wall) = wall {
            let (what, hint) = wall
                .message
                .split_once(". ")
                .unwrap_or((&wall.message, "Open it in your browser."));
            return Err(Error::new(ErrorKind::NoMatch, what.replacen("The", "the", 1), hint));
        }
        let Some((template, rows)) = list else { return Err(no_list(choice, &others)) };
        let (current, (collection, tally, seen)) =
            (Sight { rows, url, noticed }, Default::default());
        Ok(Self {
            limits,
            template,
            others,
            offers_login,
            current,
            collection,
            tally,
            seen,
            redactor,
        })
    }

    pub fn pager(&self) -> &Pager {
        &self.current.rows.pager
    }

    /// Whether there are other pages to read, before or after this one.
    pub fn has_other_pages(&self) -> bool {
        self.limits.pages != Some(1) && self.pager().next.is_some() || self.wants_earlier()
    }

    /// What tells this page from the others, for [`Self::go_back`].
    pub fn bookmark(&self) -> (u64, Option<usize>) {
        (self.current.rows.digest(), self.pager().page)
    }

    /// Goes on from another tab's copy of the first page, if that shows the same rows.
    pub fn move_to(&mut self, copy: Capture) -> bool {
        let copy = self.sight(copy).ok().filter(|copy| copy.rows.resemble(&self.current.rows));
        copy.map(|copy| self.current = copy).is_some()
    }

    /// Whether the pages so far state a total, against which the rows will be held.
    pub fn is_counted(&self) -> bool {
        !self.tally.totals().is_empty() && self.pager().total.is_some()
    }

    pub fn warn(&mut self, warning: Warning) {
        self.tally.warn(warning);
    }

    /// Ends here, since the other pages may not be turned to.
    pub fn forbid(&mut self, reason: String) {
        self.tally.stop = Some(Stop::Failed(reason));
    }

    /// Reads to the end of the list, or as far as it can. What goes wrong on the way becomes a warning.
    pub async fn follow(&mut self, pages: &mut dyn Pages) {
        let followed = timeout_at(self.limits.deadline, self.read_on(pages)).await;
        self.tally.stop = Some(followed.unwrap_or(Stop::OutOfTime));
    }

    /// Turns a tab to the page on which it was found. Returns whether it is there.
    pub async fn go_back(
        &mut self,
        pages: &mut dyn Pages,
        (digest, number): (u64, Option<usize>),
    ) -> bool {
        let mut here = match pages.look_again().await.ok().flatten().map(|it| self.sight(it)) {
            Some(Ok(here)) => here,
            _ => return false,
        };
        for _ in 0..=self.tally.pages * 2 + 1 {
            let pager = &here.rows.pager;
            if here.rows.digest() == digest || number.is_some() && pager.page == number {
                return true;
            }
            let way = number.and_then(|number| pager.to_page(number));
            let is_short = pager.page.zip(number).is_some_and(|(at, number)| at < number);
            let Some(turn) =
                way.or(if is_short { pager.next.as_ref() } else { pager.previous.as_ref() })
            else {
                return false;
            };
            match self.turned(pages, turn, &here).await {
                Ok(next) => here = next,
                Err(_) => return false,
            }
        }
        false
    }

    pub fn finish(mut self) -> Collected {
        let last = self.pager().clone();
        let Sight { rows, noticed, .. } = self.current;
        self.tally.add(&rows, &noticed, false);
        self.collection.add(rows);
        let mut found = self.collection.finish(self.tally.totals().as_slice());
        if !self.redactor.is_empty() {
            let named =
                self.others.iter_mut().flat_map(|it| it.columns.iter_mut().chain([&mut it.first]));
            let texts = found.rows.iter_mut().flatten().chain(&mut found.columns).chain(named);
            texts.for_each(|text| *text = self.redactor.text(text));
        }
        let verdict = self.tally.judge(&last, &found, self.limits.pages);
        Collected {
            table: Table { columns: found.columns, rows: found.rows },
            template: self.template,
            others: self.others,
            offers_login: self.offers_login,
            pages: self.tally.pages,
            total: verdict.total,
            is_as_asked: verdict.is_as_asked,
            warnings: verdict.warnings,
        }
    }

    fn wants_earlier(&self) -> bool {
        let pager = self.pager();
        self.limits.pages.is_none()
            && pager.position.has_earlier
            && (pager.previous.is_some() || pager.to_page(1).is_some())
    }

    async fn read_on(&mut self, pages: &mut dyn Pages) -> Stop {
        let mut passed = HashSet::new();
        while self.wants_earlier() && passed.insert(self.current.rows.digest()) {
            let Some(turn) = self.pager().to_page(1).or(self.pager().previous.as_ref()) else {
                break;
            };
            match self.turned(pages, turn, &self.current).await {
                Ok(earlier) => self.current = earlier,
                // Some pagers leave "Previous" enabled on the first page.
                Err(Stop::Stuck) if self.pager().page.is_none() => {
                    self.current.rows.pager.position.has_earlier = false
                }
                Err(_) => break,
            }
        }
        loop {
            let (count, rows) =
                (self.tally.pages + 1, self.collection.len() + self.current.rows.len());
            (self.limits.on_page)(count, rows, self.pager().total);
            let by_number =
                || self.pager().to_page(count + 1).filter(|_| self.pager().page.is_none());
            let Some(turn) = self.pager().next.as_ref().or_else(by_number) else {
                return Stop::End;
            };
            if count >= self.limits.pages.unwrap_or(MOST_PAGES) || rows >= MOST_ROWS {
                return Stop::Limit;
            }
            let next = match self.turned(pages, turn, &self.current).await {
                Ok(next) => next,
                Err(Stop::NoList) if !turn.is_sure => return Stop::End,
                Err(stop) => return stop,
            };
            self.seen.insert(self.current.rows.digest());
            if self.seen.contains(&next.rows.digest()) && !next.rows.are_alike() {
                return Stop::Circle;
            }
            let Sight { rows, noticed, .. } = std::mem::replace(&mut self.current, next);
            self.tally.add(&rows, &noticed, true);
            self.collection.add(rows);
        }
    }

    /// The page after a turn, once it shows other rows than `from` does.
    async fn turned(
        &self,
        pages: &mut dyn Pages,
        turn: &Turn,
        from: &Sight,
    ) -> Result<Sight, Stop> {
        // A list's pages are on its own site. A list in a frame is turned where it is.
        let is_own = |url: &Url| from.url.as_ref().is_none_or(|own| own.origin() == url.origin());
        let is_framed = turn.control.as_ref().is_some_and(|control| control.is_framed);
        if !is_framed && !turn.url.as_ref().is_none_or(is_own) {
            return Err(Stop::Failed("it is on another site".to_owned()));
        }
        let turn = Turn { url: turn.url.clone().filter(is_own), ..turn.clone() };
        let mut capture = pages.turn(&turn).await.map_err(Stop::from)?;
        let mut poll = Poll::within(REDRAWN_WITHIN);
        loop {
            let stop = match self.sight(capture) {
                Ok(next) if next.rows.digest() != from.rows.digest() => return Ok(next),
                Ok(next)
                    if next.rows.are_alike() && next.rows.pager.page > from.rows.pager.page =>
                {
                    return Ok(next);
                }
                Ok(_) => Stop::Stuck,
                Err(stop @ Stop::Failed(_)) => return Err(stop),
                Err(stop) => stop,
            };
            let again = if poll.again().await {
                pages.look_again().await.map_err(Stop::from)?
            } else {
                None
            };
            capture = again.ok_or(stop)?;
        }
    }

    fn sight(&self, capture: Capture) -> Result<Sight, Stop> {
        let Capture { url, status, content, warnings: noticed, .. } = capture;
        if let Some(status) = status.filter(|status| *status >= 400) {
            return Err(Stop::Failed(format!("the site answered {status}")));
        }
        let Input::Page(page) = input_of(content, url.clone())? else {
            return Err(Stop::Failed("it is no web page".to_owned()));
        };
        match choose(&page, Choice::Like(&self.template)) {
            Chosen { list: Some((_, rows)), .. } if !rows.is_empty() => {
                Ok(Sight { rows, url, noticed })
            }
            Chosen { wall: Some(wall), .. } if wall.kind == WarningKind::LoginWall => {
                Err(Stop::Failed("it asks for a login".to_owned()))
            }
            Chosen { wall: Some(wall), .. } if wall.kind == WarningKind::BotCheck => {
                Err(Stop::Failed("it is a check for robots".to_owned()))
            }
            _ if let Some(words) = trouble::in_page(&page) => Err(Stop::Troubled(words)),
            chosen if chosen.list.is_some() || says_empty(&page) => Err(Stop::Empty),
            _ => Err(Stop::NoList),
        }
    }
}

fn input_of(content: Content, url: Option<Url>) -> Result<Input, Error> {
    let (bytes, content_type) = match content {
        Content::Page(page) => return Ok(Input::Page(page)),
        Content::File { bytes, content_type, .. } => (bytes, content_type),
    };
    let content_type = Some(content_type.as_str()).filter(|given| !given.is_empty());
    Ok(tabreel_extract::load(&bytes, url, content_type).map_err(tabreel_error::Error::from)?)
}

fn in_document(file: Other, choice: Choice<'_>) -> Result<Chosen, Error> {
    let none = |message: &str, hint: &str| Error::new(ErrorKind::NoMatch, message, hint);
    let read_it = "Read it with `tabreel read`.";
    let (page, missing) =
        file.into_tree().ok_or_else(|| none("this is a text file, so it has no list", read_it))?;
    let reason = missing.first().map(|warning| warning.message.clone());
    match choose_in_document(&page, choice, missing) {
        Chosen { list: None, others, .. } if others.is_empty() => Err(none(
            "no table or list was found in the document",
            reason.as_deref().unwrap_or(read_it),
        )),
        chosen => Ok(chosen),
    }
}

fn no_list(choice: Choice<'_>, others: &[Summary]) -> Error {
    let message = match choice {
        Choice::Main => "the page shows no list but its menus".to_owned(),
        Choice::Named(name) => format!("the page has no list called {name:?}"),
        Choice::Around(_) => "there is no list in or around that element".to_owned(),
        Choice::Like(_) => "the list is no longer on the page".to_owned(),
    };
    let named: Vec<_> =
        others.iter().map(|list| format!("{} ({} rows)", list.name, list.rows)).collect();
    let hint = match named.is_empty() {
        true => {
            "A list has two or more items that are alike. Open a page that shows one.".to_owned()
        }
        false => format!("Choose one of these by its name: {}.", named.join(", ")),
    };
    Error::new(ErrorKind::NoMatch, message, hint)
}

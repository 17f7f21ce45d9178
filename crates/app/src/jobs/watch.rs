//! One check of a watch: seeing the page, making sure that it is the page, and comparing it with the last sight.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tabreel_browser::{Capture, Content, Guard, Hop};
use tabreel_extract::product::Product;
use tabreel_extract::trouble::{self, Trouble};
use tabreel_extract::{Input, Options, links, narrow, watched};
use tabreel_library::{Body, Draft, SourceType};
use tabreel_page::{Page, Selector};
use url::Url;

use super::changes::{Lines, Unit, compare};
use super::store::JobFile;
use super::{Event, Job, Outcome, Watch, prices};
use crate::records::{Choice, Request, Table, Template};
use crate::{Context, Deadline, Error, ErrorKind, GemId, Source, Via, Warning, WarningKind, read};

const PAGE_SECONDS: f64 = 60.0;
const LIST_SECONDS: f64 = 600.0;
/// A text that is shorter than this may change beyond recognition.
const SLIGHT_BYTES: usize = 200;
const ERRORS: &str = "error|went wrong|unavailable|maintenance|try again later|not found|timed out|session has expired|session expired|access denied|forbidden|not authorized|unauthorized|fehler|erreur";
const ACCEPT: &str = "If the page is right, take it with `tabreel watch check NAME --accept`.";
const LOG_IN: &str = "Log in again, in your browser or with `tabreel login`.";

/// What a check saw. The last one is kept for the next to be compared with.
#[derive(Serialize, Deserialize)]
struct Sight {
    at: Timestamp,
    url: Option<Url>,
    lines: Vec<String>,
    offers_login: bool,
    offers_logout: bool,
    /// What it could not see, which is no failure for as long as it stays so.
    gaps: Vec<WarningKind>,
    template: Option<Template>,
    /// The page states a total, and that many rows were read.
    is_counted: bool,
    gem: Option<(GemId, u32)>,
    product: Option<Product>,
    #[serde(skip)]
    title: Option<String>,
    #[serde(skip)]
    markdown: String,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Watch {
    pub(super) async fn check(&mut self, context: &Context) -> Result<(), Error> {
        if self.url.password().is_some() {
            return Err(Error::usage(
                "a watch does not keep a password in its address",
                "Log a profile in with `tabreel login`.",
            ));
        }
        context
            .anonymous_policy()
            .may_open(Hop { url: &self.url, from: None, top: true, asked: true })
            .await?;
        self.records |= self.list.is_some();
        if self.below.is_some() && !self.is_of_whole_page() {
            return Err(Error::usage(
                "a watch on a price is on a product's whole page, and not on a part or a list",
                "Give the address of the product's own page.",
            ));
        } else if self.records && self.is_of_part() {
            return Err(Error::usage(
                "a watch is on a list or on a part of the page, and not both",
                "Name the list with its ref.",
            ));
        }
        self.selector().map(drop)
    }

    pub(super) async fn run(
        &self,
        context: &Context,
        file: &JobFile,
        job: &Job,
        accept: bool,
    ) -> Result<Event, Error> {
        let (before, via) = (file.seen::<Sight>()?, job.place.via);
        let looking = async |context: &Context| {
            let mut sight = self.see(context, via, before.as_ref()).await?;
            let Some(before) = &before else { return Ok((sight, None)) };
            sight.must_be_page_of(before, accept)?;
            if self.below.is_some() && !accept {
                sight.must_be_offer_of(before)?;
            }
            let mut changes = compare(before.lines(), sight.lines(), None, self.unit());
            if self.below.is_none() && !changes.is_empty() || !sight.news_since(before).is_empty() {
                // What differs again at once is the page's own restlessness.
                let again = self.see(context, via, Some(before)).await?;
                again.must_be_page_of(before, accept)?;
                changes = compare(before.lines(), sight.lines(), Some(again.lines()), self.unit());
                if !again.news_since(&sight).is_empty() {
                    sight.product.clone_from(&before.product);
                }
            }
            Ok((sight, Some(changes)))
        };
        let (mut sight, changes) =
            context.in_profile(job.place.profile.as_deref(), looking).await?;
        let changes = changes.filter(|_| self.below.is_none());
        let mut news = before.as_ref().map(|before| sight.news_since(before)).unwrap_or_default();
        news.extend(changes.iter().filter(|it| !it.is_empty()).map(|it| (it.summary(), it.diff())));
        let (sentences, diffs): (Vec<_>, Vec<_>) = news.into_iter().unzip();
        let mut event = match &before {
            None => Event::new(
                Outcome::First,
                format!("The first sight has {}.", self.unit().count(sight.lines.len())),
            ),
            Some(_) if sentences.is_empty() => Event::new(Outcome::Same, "Nothing has changed."),
            Some(_) => Event {
                diff: diffs.join("\n"),
                ..Event::new(Outcome::Changed, sentences.join(" "))
            },
        };
        if let Some((limit, product)) = self.below.zip(sight.product.as_ref()) {
            let earlier = before.as_ref().and_then(|before| before.product.as_ref());
            prices::hold_against(limit, earlier, product, &mut event);
        }
        event.warnings = std::mem::take(&mut sight.warnings);
        event.warnings.extend(changes.and_then(|changes| changes.unsteady()));
        sight.gem = match (event.outcome, before) {
            (Outcome::Same, Some(before)) => before.gem,
            _ => Some(self.save(context, job, &mut sight).await?),
        };
        (event.gem, event.version) = sight.gem.clone().unzip();
        file.keep_seen(&sight).map(|()| event)
    }

    fn is_of_part(&self) -> bool {
        [&self.selector, &self.start, &self.end].iter().any(|given| given.is_some())
    }

    fn is_of_whole_page(&self) -> bool {
        !self.records && !self.is_of_part()
    }

    fn unit(&self) -> Unit {
        if self.records { Unit::Row } else { Unit::Line }
    }

    fn selector(&self) -> Result<Option<Selector>, Error> {
        let hint = "Give CSS made of tags, classes, ids and attributes, such as `#prices .total`.";
        let parse = |text: &String| {
            Selector::try_from(text.clone()).map_err(|_| {
                Error::new(
                    ErrorKind::InvalidLocator,
                    format!("{text:?} is not a selector that a watch can use"),
                    hint,
                )
            })
        };
        self.selector.as_ref().map(parse).transpose()
    }

    async fn save(
        &self,
        context: &Context,
        job: &Job,
        sight: &mut Sight,
    ) -> Result<(GemId, u32), Error> {
        let title =
            sight.title.as_ref().map_or(job.name.clone(), |title| format!("{}: {title}", job.name));
        let body = Body::Page { markdown: std::mem::take(&mut sight.markdown) };
        let sources =
            sight.url.clone().filter(|url| url.origin() != self.url.origin()).into_iter().collect();
        let draft = Draft {
            url: Some(self.url.clone()),
            sources,
            complete: sight.gaps.is_empty(),
            ..Draft::new(title, SourceType::Other, body)
        };
        let name = job.name.to_lowercase();
        let (saved, version) =
            context.app.library(move |library| Ok(library.save_watched(&name, draft)?)).await?;
        Ok((saved.id, version))
    }

    async fn see(
        &self,
        context: &Context,
        via: Option<Via>,
        before: Option<&Sight>,
    ) -> Result<Sight, Error> {
        let source = Source::Url(self.url.clone(), via);
        if !self.records {
            let deadline = Deadline::after(Some(PAGE_SECONDS))?;
            let on_phase = read::phase_reporter(context);
            let (capture, _, warnings, _) = context
                .within(deadline, read::capture(context, source, &read::plan(deadline, &on_phase)))
                .await?;
            return self.sight_of(capture, warnings, before);
        }
        let choice = match (before.and_then(|it| it.template.as_ref()), &self.list) {
            (Some(template), _) => Choice::Like(template),
            (None, Some(name)) => Choice::Named(name),
            (None, None) => Choice::Main,
        };
        let found = context
            .records(source, Request { choice, pages: self.pages, timeout: Some(LIST_SECONDS) })
            .await?;
        if let Some(lost) =
            found.about.warnings.iter().find(|it| it.incomplete && !found.is_as_asked)
        {
            return Err(Error::new(
                ErrorKind::Incomplete,
                &lost.message,
                "If a part of the list will do, watch it with --pages.",
            ));
        }
        Ok(Sight {
            lines: found.table.rows.iter().map(|row| line_of(&found.table, row)).collect(),
            markdown: found.table.markdown(),
            offers_login: found.offers_login,
            template: found.template,
            is_counted: found.about.total == Some(found.about.count),
            ..Sight::at(found.about.url.and_then(|url| url.parse().ok()))
        })
    }

    fn sight_of(
        &self,
        capture: Capture,
        mut warnings: Vec<Warning>,
        before: Option<&Sight>,
    ) -> Result<Sight, Error> {
        let Capture { url, status, content, warnings: noticed, .. } = capture;
        if let Some(status) = status.filter(|status| *status >= 400) {
            let hint = if matches!(status, 401 | 403 | 404) {
                LOG_IN
            } else {
                "If it lasts, check the address."
            };
            return Err(Error::new(
                ErrorKind::Network,
                format!("the site answered {status}, with its error page"),
                hint,
            ));
        }
        let mut sight = Sight::at(url.clone());
        let content_type = match &content {
            Content::File { content_type, .. } if !content_type.is_empty() => {
                Some(content_type.as_str())
            }
            _ => None,
        };
        match &content {
            Content::Page(page) => self.read(page, &mut sight, before)?,
            Content::File { bytes, redactor, .. } => {
                match tabreel_extract::load(bytes, url, content_type)? {
                    Input::Page(page) => self.read(&page, &mut sight, before)?,
                    other => {
                        sight.markdown = redactor.text(
                            &tabreel_extract::extract_input(&other, &Options::default())?.content,
                        )
                    }
                }
            }
        }
        let part =
            Options { start: self.start.clone(), end: self.end.clone(), ..Options::default() };
        sight.markdown = narrow(&sight.markdown, &part)?;
        sight.lines = sight
            .markdown
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(str::to_owned)
            .collect();

        let is_usual = |kind| before.is_none_or(|before| before.gaps.contains(&kind));
        let is_lost = |it: &&tabreel_browser::Warning| {
            it.means_lost_rows()
                || it.kind() == WarningKind::NotSettled
                || it.means_incomplete() && !is_usual(it.kind())
        };
        if let Some(lost) = noticed.iter().find(is_lost) {
            return Err(Error::new(ErrorKind::Incomplete, lost, "The next check tries again."));
        } else if sight.lines.is_empty() {
            return Err(Error::new(
                ErrorKind::NoMatch,
                "the page shows no text",
                "The next check tries again.",
            ));
        } else if self.below.is_some() && !sight.product.as_ref().is_some_and(prices::is_readable) {
            return Err(Error::new(
                ErrorKind::NoMatch,
                "no price can be read on the page",
                "`tabreel read URL --json` shows its `product`. Without --below, the page's text is watched.",
            ));
        }
        warnings.extend(noticed.iter().map(Warning::from));
        sight.gaps = warnings.iter().filter(|it| it.incomplete).map(|it| it.kind).collect();
        Ok(Sight { warnings, ..sight })
    }

    fn read(&self, page: &Page, sight: &mut Sight, before: Option<&Sight>) -> Result<(), Error> {
        let watched = watched::read(page, self.selector()?.as_ref());
        (sight.offers_login, sight.offers_logout) =
            (links::offers_login(page), links::offers_logout(page));
        // A short page with a login box at its side is the page itself, if it was so from the start.
        let was_so =
            |kind| kind == WarningKind::LoginWall && before.is_some_and(|it| it.offers_login);
        if let Some(wall) = watched.wall.filter(|wall| !was_so(wall.kind)) {
            let hint = if wall.kind == WarningKind::LoginWall {
                LOG_IN
            } else {
                "Open it in your browser."
            };
            return Err(Error::new(
                ErrorKind::Unauthorized,
                wall.message.split(". ").next().unwrap_or_default(),
                hint,
            ));
        }
        sight.product = watched.product.filter(|_| self.is_of_whole_page());
        sight.title =
            page.find(page.root(), "title").map(|title| page.text(title).trim().to_owned());
        sight.markdown = watched.markdown.ok_or_else(|| {
            let message = format!(
                "nothing on the page matches {}",
                self.selector.as_deref().unwrap_or_default()
            );
            Error::new(
                ErrorKind::ElementNotFound,
                message,
                "If the selector is mistyped, or the page has been redesigned, add the watch afresh with another.",
            )
        })?;
        Ok(())
    }
}

impl Sight {
    fn at(url: Option<Url>) -> Self {
        let (lines, offers_login, gaps, template, is_counted, gem, title, markdown, warnings) =
            Default::default();
        Self {
            at: Timestamp::now(),
            url,
            lines,
            offers_login,
            offers_logout: false,
            gaps,
            template,
            is_counted,
            gem,
            product: None,
            title,
            markdown,
            warnings,
        }
    }

    fn news_since(&self, before: &Self) -> Vec<(String, String)> {
        let both = before.product.as_ref().zip(self.product.as_ref());
        both.map(|(old, new)| prices::changes(old, new)).unwrap_or_default()
    }

    fn lines(&self) -> Lines<'_> {
        Lines { all: &self.lines, at: self.at }
    }

    /// A limit was set for one product, in one currency.
    fn must_be_offer_of(&self, before: &Self) -> Result<(), Error> {
        let both = before.product.as_ref().zip(self.product.as_ref());
        both.and_then(|(old, new)| prices::replacement(old, new)).map_or(Ok(()), |replacement| {
            Err(Error::new(ErrorKind::NoMatch, format!("the page now {replacement}"), ACCEPT))
        })
    }

    /// What a stranger or an outage is shown has a good status too, and must not be taken for a change.
    fn must_be_page_of(&self, before: &Self, accept: bool) -> Result<(), Error> {
        let size = |sight: &Self| sight.lines.iter().map(String::len).sum::<usize>();
        let known: std::collections::HashSet<_> = self.lines.iter().collect();
        let kept: usize =
            before.lines.iter().filter(|line| known.contains(line)).map(String::len).sum();
        let errors = |sight: &Self| {
            let text = sight.lines.join(" ").to_lowercase();
            ERRORS.split('|').filter(|words| text.contains(words)).count()
        };
        let origin = |sight: &Self| sight.url.as_ref().map(Url::origin);
        let earlier: std::collections::HashSet<_> = before.lines.iter().collect();
        // A list's row may well be about an error, and a product be "unavailable".
        let may_err = self.template.is_none() && self.news_since(before).is_empty();
        let new = self.lines.iter().filter(|line| may_err && !earlier.contains(line));
        let said = new.filter_map(|line| Some((trouble::in_line(line)?, line))).next();
        let (kind, message, hint) = if accept {
            return Ok(());
        } else if let Some((trouble, line)) = said.filter(|_| kept < size(before)) {
            let message = format!("in place of some of its text, the page says {line:?}");
            match trouble {
                Trouble::LoginLapsed => {
                    (ErrorKind::Unauthorized, message, format!("{LOG_IN} {ACCEPT}"))
                }
                Trouble::Error => (ErrorKind::Network, message, ACCEPT.to_owned()),
            }
        } else if before.offers_logout && !self.offers_logout {
            let message =
                "the page no longer offers to log you out, so your login has lapsed".to_owned();
            (ErrorKind::Unauthorized, message, format!("{LOG_IN} {ACCEPT}"))
        } else if self.offers_login && !before.offers_login {
            (
                ErrorKind::Unauthorized,
                "the page now offers a login, so yours has lapsed".to_owned(),
                format!("{LOG_IN} {ACCEPT}"),
            )
        } else if origin(self) != origin(before) {
            (
                ErrorKind::Navigated,
                "the address now leads to another site".to_owned(),
                format!("{LOG_IN} {ACCEPT}"),
            )
        } else if before.lines.len() > 2
            && kept * 2 < size(before)
            && self.template.is_none()
            && errors(self) > errors(before)
            && size(self) < size(before).max(SLIGHT_BYTES * 2)
        {
            (
                ErrorKind::Network,
                "the page shows an error in place of most of its text".to_owned(),
                ACCEPT.to_owned(),
            )
        } else if size(before) >= SLIGHT_BYTES && size(self) * 2 < size(before) && !self.is_counted
        {
            let message = format!(
                "the read came out short, with {}% of the text that it had",
                size(self) * 100 / size(before)
            );
            (ErrorKind::Incomplete, message, ACCEPT.to_owned())
        } else {
            return Ok(());
        };
        Err(Error::new(kind, message, hint))
    }
}

/// With its columns' names, so that a column that comes or goes changes only the rows that have it.
fn line_of(table: &Table, row: &[String]) -> String {
    let cells = table.columns.iter().zip(row).filter(|(_, value)| !value.is_empty());
    cells
        .map(|(name, value)| format!("{name}: {}", value.replace('\n', " ")))
        .collect::<Vec<_>>()
        .join(" | ")
}

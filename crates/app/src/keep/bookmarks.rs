//! Reading the pages of imported bookmarks. Each is on disk as soon as it is read, so a run that
//! is stopped goes on where it was.

use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use tabreel_library::{Body, Draft, GemId, Query};
use url::Url;

use super::{Visibility, drafts};
use crate::read::{self, Request, Source};
use crate::{Context, Error, ErrorKind, Success, Via, Warning, WarningKind};

const AT_ONCE: usize = 3;
const MOST_WARNINGS: usize = 200;
/// What was read is then not the page that was bookmarked.
const NOT_THE_PAGE: [WarningKind; 2] = [WarningKind::HttpError, WarningKind::BotCheck];
/// A page with a subscription's wall and this much text before it is worth having.
const WALLED_BYTES: usize = 1000;

#[derive(Clone, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReadBookmarks {
    pub tag: Option<String>,
    pub site: Option<String>,
    pub limit: Option<usize>,
    #[serde(skip)]
    pub via: Option<Via>,
    /// Seconds for each page.
    pub timeout: Option<f64>,
}

#[derive(Debug, Default, Serialize, schemars::JsonSchema)]
pub struct BookmarksRead {
    pub status: Success,
    pub read: usize,
    /// These are tried again by the next run, after the rest.
    pub failed: usize,
    /// How many are still unread, those that failed included.
    pub left: usize,
    /// Why each failed or is incomplete, up to 200 of them.
    pub warnings: Vec<Warning>,
}

impl Context {
    /// `progress` is given how many are done, and out of how many.
    pub async fn read_bookmarks(
        &self,
        asked: ReadBookmarks,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<BookmarksRead, Error> {
        crate::Deadline::after(asked.timeout)?;
        let mut waiting = self.unread_bookmarks(&asked).await?;
        waiting.truncate(asked.limit.unwrap_or(usize::MAX));
        let (total, mut report) = (waiting.len() as u64, BookmarksRead::default());
        progress(0, total);
        let (via, timeout) = (asked.via, asked.timeout);
        let reads = waiting.into_iter().map(|id| {
            let context = self.branch();
            async move { (context.read_bookmark(id.clone(), via, timeout).await, id) }
        });
        let mut reads = stream::iter(reads).buffer_unordered(AT_ONCE);
        while let Some((outcome, id)) = reads.next().await {
            let warnings = match outcome {
                Ok(warnings) => {
                    report.read += 1;
                    warnings
                }
                Err(error) if stops_all(error.kind) => return Err(error),
                Err(error) => {
                    report.failed += 1;
                    self.app.library(move |library| Ok(library.note_failed_read(&id)?)).await?;
                    vec![Warning::note(error.kind, error.message)]
                }
            };
            report.warnings.extend(warnings);
            report.warnings.truncate(MOST_WARNINGS);
            progress((report.read + report.failed) as u64, total);
        }
        Ok(BookmarksRead { left: self.unread_bookmarks(&asked).await?.len(), ..report })
    }

    /// Less those on sites that are off limits.
    pub async fn unread_bookmarks(&self, asked: &ReadBookmarks) -> Result<Vec<GemId>, Error> {
        let (asked, visibility) = (asked.clone(), Visibility::load(&self.app)?);
        let list = self.app.library(move |library| {
            let (tag, site, shows) =
                (asked.tag.as_deref(), asked.site.as_deref(), |url: &Url| visibility.shows(url));
            Ok(library.unread(&Query { tag, site, visible: Some(&shows), ..Query::default() })?)
        });
        list.await
    }

    /// Returns what is missing from the page. Each message names its address.
    async fn read_bookmark(
        &self,
        id: GemId,
        via: Option<Via>,
        timeout: Option<f64>,
    ) -> Result<Vec<Warning>, Error> {
        let bookmark = self.app.gem(id.clone()).await?.draft;
        let url =
            bookmark.url.clone().ok_or_else(|| Error::internal("a bookmark has no address"))?;
        let request = Request { timeout, save: true, ..Request::default() };
        let fill = async {
            let (reading, whole) = read::read(self, Source::Url(url.clone(), via), request).await?;
            let is_other_page = |warning: &&Warning| {
                NOT_THE_PAGE.contains(&warning.kind)
                    || warning.kind == WarningKind::LoginWall
                        && reading.content.len() < WALLED_BYTES
            };
            if let Some(warning) = reading.warnings.iter().find(is_other_page) {
                return Err(Error::new(ErrorKind::NoMatch, &warning.message, ""));
            }
            let whole = whole.unwrap_or_default();
            let anchors = whole.anchors.clone();
            self.save_with(in_place_of(bookmark, drafts::of_page(whole, &reading)?)?, anchors)
                .await?;
            Ok(reading.warnings)
        };
        let named = |message: &str| format!("{url}: {message}");
        let warnings =
            fill.await.map_err(|error| Error { message: named(&error.message), ..error })?;
        let losses = warnings
            .into_iter()
            .filter(|it| it.incomplete || it.kind == WarningKind::PicturesNotKept);
        Ok(losses.map(|warning| Warning { message: named(&warning.message), ..warning }).collect())
    }
}

/// The gem keeps the bookmark's address, wherever that led, so that the next import knows it.
fn in_place_of(bookmark: Draft, mut page: Draft) -> Result<Draft, Error> {
    let is_root = |url: &Option<Url>| {
        url.as_ref().is_some_and(|url| &url[url::Position::BeforePath..] == "/")
    };
    if is_root(&page.url)
        && bookmark
            .url
            .as_ref()
            .is_some_and(|url| url.path() != "/" && !url.path().starts_with("/index."))
    {
        return Err(Error::new(ErrorKind::NoMatch, "it now leads to the site's home page", ""));
    }
    page.body = match (bookmark.body, page.body) {
        (Body::Chat { assistant, site_id, .. }, Body::Chat { turns, .. }) => {
            Body::Chat { assistant, site_id, turns }
        }
        (Body::Chat { .. }, _) => {
            return Err(Error::new(
                ErrorKind::NoMatch,
                "it shows no conversation, perhaps for want of a login",
                "",
            ));
        }
        (_, body) => Body::Page { markdown: body.markdown().into_owned() },
    };
    let landed = std::mem::replace(&mut page.url, bookmark.url);
    page.sources.extend(
        landed.filter(|landed| page.url.as_ref().map(Url::origin) != Some(landed.origin())),
    );
    // The user's own name for it stays, so that it is still found by that.
    let is_own = |name: &String| {
        !page.title.contains(name) && !name.contains(&page.title) && !name.contains("://")
    };
    let title = Some(bookmark.title).filter(is_own).map(|name| format!("{name} ({})", page.title));
    Ok(Draft {
        title: title.unwrap_or(page.title),
        description: page.description.or(bookmark.description),
        ..page
    })
}

/// No later page would fare better.
fn stops_all(kind: ErrorKind) -> bool {
    use ErrorKind::*;
    matches!(
        kind,
        NoBrowser
            | VersionMismatch
            | InvalidSettings
            | DiskFull
            | Storage
            | LibraryDamaged
            | LibraryNewer
    )
}

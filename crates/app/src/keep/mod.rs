//! Keeping things: the library as operations see it, and the chats and pages that go into it.

mod backup;
mod bookmarks;
pub mod drafts;
mod enrich;
mod highlights;
mod history;
mod import;

use tabreel_home::Sites;
use tabreel_library::notes::Exported;
use tabreel_library::{Anchors, Draft, Gem, GemId, Library, Picture, Saved};
use url::Url;

use crate::read::{self, Request, Source};
use crate::{App, Context, Error, ErrorKind, Reading};
pub use backup::{BackedUp, Restored};
pub use bookmarks::{BookmarksRead, ReadBookmarks};
pub use enrich::{Backlog, Enriched, Occasion, meaning_of};
pub use highlights::{SaveSelection, SavedSelection};
pub use history::{Difference, History};
pub use import::Imported;

/// Which gems the site policy lets anyone see.
pub struct Visibility {
    sites: Sites,
    only_allowed: bool,
}

impl Visibility {
    pub fn load(app: &App) -> Result<Self, Error> {
        Ok(Self {
            sites: Sites::load(&app.home)?,
            only_allowed: app.settings()?.only_allowed_sites,
        })
    }

    pub fn hides_anything(&self) -> bool {
        self.only_allowed || !self.sites.blocked.is_empty()
    }

    pub fn shows(&self, url: &Url) -> bool {
        !url.origin().is_tuple()
            || self.sites.block_on(url).is_none() && (!self.only_allowed || self.sites.grants(url))
    }

    fn check(&self, gem: Gem) -> Result<Gem, Error> {
        if gem.draft.urls().all(|url| self.shows(url)) {
            return Ok(gem);
        }
        let hint = "Only the user can change that, with `tabreel sites` or in the popup.";
        Err(Error::new(
            ErrorKind::NotAllowed,
            format!("gem {} is from a site that is off limits", gem.id),
            hint,
        ))
    }
}

impl App {
    /// Runs `work` on a thread that may block.
    pub async fn library<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Library) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let path = self.library_path();
        tokio::task::spawn_blocking(move || work(&Library::open(&path)?))
            .await
            .map_err(Error::internal)?
    }

    pub(crate) fn library_path(&self) -> std::path::PathBuf {
        self.home.data.join("library.db")
    }

    /// A gem, unless the policy hides it.
    pub async fn gem(&self, id: GemId) -> Result<Gem, Error> {
        let visibility = Visibility::load(self)?;
        self.library(move |library| visibility.check(library.get(&id)?)).await
    }

    /// The kept pictures of a gem's text, less those of sites that are off limits. With `as_then`
    /// they are as they were when this version was saved.
    pub async fn pictures_of(&self, gem: Gem, as_then: bool) -> Result<Vec<Picture>, Error> {
        let visibility = Visibility::load(self)?;
        self.library(move |library| {
            Ok(library.pictures(&gem, as_then, &|url| visibility.shows(url))?)
        })
        .await
    }

    pub async fn tag_gem(
        &self,
        id: GemId,
        add: Vec<String>,
        remove: Vec<String>,
    ) -> Result<Gem, Error> {
        let id = self.gem(id).await?.id;
        self.library(move |library| Ok(library.tag(&id, &add, &remove)?)).await
    }

    pub async fn export_library(
        &self,
        folder: std::path::PathBuf,
        mut progress: impl FnMut(u64, u64) + Send + 'static,
    ) -> Result<Exported, Error> {
        let visibility = Visibility::load(self)?;
        self.library(move |library| {
            Ok(library.export(&folder, &|url| visibility.shows(url), &mut progress)?)
        })
        .await
    }
}

impl Context {
    /// Reads a source, and keeps it if the request says so.
    pub(crate) async fn read(&self, source: Source, request: Request) -> Result<Reading, Error> {
        let (mut reading, whole) = read::read(self, source, request).await?;
        if let Some(whole) = whole {
            let anchors = whole.anchors.clone();
            reading.saved = Some(self.save_with(drafts::of_page(whole, &reading)?, anchors).await?);
        }
        Ok(reading)
    }

    /// The gem is on disk when this returns. Enrichment follows in its own time.
    pub(crate) async fn save(&self, draft: Draft) -> Result<Saved, Error> {
        self.save_with(draft, Anchors::Unknown).await
    }

    pub async fn save_with(&self, draft: Draft, anchors: Anchors) -> Result<Saved, Error> {
        let saved =
            self.app.library(move |library| Ok(library.save_with(draft, &anchors)?)).await?;
        self.enrich_later(&saved);
        Ok(saved)
    }
}

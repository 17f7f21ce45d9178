//! A gem's versions, and what changed between two of them.

use std::time::Duration;

use serde::Serialize;
use tabreel_library::{Gem, GemId, Version};

use super::Visibility;
use crate::{App, Error, Success};

/// After this long a diff is finished roughly: it is still right, but no longer the shortest.
const DIFF_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug, Serialize, schemars::JsonSchema)]
pub struct History {
    pub status: Success,
    pub id: GemId,
    /// The first comes first.
    pub versions: Vec<Version>,
}

#[derive(Debug, Serialize, schemars::JsonSchema)]
pub struct Difference {
    pub status: Success,
    pub id: GemId,
    pub from: u32,
    pub to: u32,
    /// A unified diff. Empty if the two are the same.
    pub diff: String,
}

impl App {
    pub async fn history(&self, id: GemId) -> Result<History, Error> {
        let id = self.gem(id).await?.id;
        self.library(|library| {
            Ok(History { status: Success::Success, versions: library.history(&id)?, id })
        })
        .await
    }

    pub async fn gem_version(&self, id: GemId, version: u32) -> Result<Gem, Error> {
        let (id, visibility) = (self.gem(id).await?.id, Visibility::load(self)?);
        self.library(move |library| visibility.check(library.version(&id, version)?)).await
    }

    pub async fn restore_version(&self, id: GemId, version: u32) -> Result<(), Error> {
        let id = self.gem_version(id, version).await?.id;
        self.library(move |library| Ok(library.restore(&id, version)?)).await
    }

    /// By default `to` is the last version, and `from` the one that was current before it.
    pub async fn diff(
        &self,
        id: GemId,
        from: Option<u32>,
        to: Option<u32>,
    ) -> Result<Difference, Error> {
        let History { id, versions, status } = self.history(id).await?;
        let to = to.unwrap_or(versions.len() as u32);
        let before = versions.iter().rfind(|line| line.version < to && !line.set_aside);
        let from = from.or(before.map(|line| line.version)).unwrap_or(to);
        let new = self.gem_version(id.clone(), to).await?.draft;
        let old = self.gem_version(id.clone(), from).await?.draft;
        let compare = move || {
            let [old, new] = [&old, &new].map(|draft| {
                let title = (old.title != new.title).then(|| format!("title: {}\n\n", draft.title));
                format!("{}{}\n", title.unwrap_or_default(), draft.body.markdown().trim_end())
            });
            let diff = similar::TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(&old, &new);
            let [from, to] = [from, to].map(|version| format!("version {version}"));
            diff.unified_diff().header(&from, &to).to_string()
        };
        let diff = tokio::task::spawn_blocking(compare).await.map_err(Error::internal)?;
        Ok(Difference { status, id, from, to, diff })
    }
}

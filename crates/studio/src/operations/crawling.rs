//! Saving a site, or a section of one.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_app::crawl::{Crawl, Destination, Ending, Visited};
use tabreel_app::{Progress, Reading, Via, Warning};
use tabreel_home::parse_address;

use super::transfer::expanded;

/// Cancelling it stops it, and the same call goes on from there.
#[derive(Deserialize, JsonSchema)]
pub struct SaveSite {
    url: String,
    limit: usize,
    /// And not only the pages under the address.
    is_whole_site: bool,
    /// Patterns of addresses to leave out.
    excluding: Vec<String>,
    ignores_robots: bool,
    /// In place of the library.
    folder: Option<String>,
    /// Default: the user's browser, if it is connected.
    via: Option<Via>,
    profile: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct SavedSite {
    read: usize,
    folder: Option<PathBuf>,
    /// How many more are known.
    left: usize,
    complete: bool,
    /// A sentence for each page that could not be read.
    failures: Vec<String>,
    warnings: Vec<Warning>,
}

operation!("save_site", SaveSite -> SavedSite, |self, context| {
    let folder = self.folder.as_deref().map(expanded).transpose()?;
    let crawl = Crawl {
        url: parse_address(&self.url)?,
        depth: None,
        limit: self.limit,
        matching: Vec::new(),
        excluding: self.excluding,
        under: self.is_whole_site.then(|| "/".to_owned()),
        destination: folder.clone().map_or(Destination::Library, Destination::Folder),
        via: self.via,
        profile: self.profile,
        rate: None,
        ignores_robots: self.ignores_robots,
        timeout: None,
    };
    let on_page = |_: &Visited, _: Option<&Reading>, (done, known): (usize, usize)| {
        context.report(Progress::Note(format!("{done} of {known} pages")));
        Ok(())
    };
    let crawled = crawl.run(&context.studio.detached(), &on_page).await?;
    let ended = |ending| crawled.pages.iter().filter(move |page| page.ending == ending);
    let failure = |page: &Visited| format!("{}: {}", page.url, page.message.as_deref().unwrap_or_default());
    let (read, failures) = (ended(Ending::Read).count(), ended(Ending::Failed).map(failure).collect());
    Ok(SavedSite { read, folder, failures, left: crawled.left, complete: crawled.complete, warnings: crawled.warnings })
});

//! Getting the pictures of a page that is to be saved.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use tabreel_browser::{Capture, Content, Tab};
use tabreel_extract::Embedded;
use tabreel_home::address::is_web;
use tabreel_home::read_within;
use tabreel_library::{MAX_PICTURE_BYTES, Picture, picture_addresses};
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::Extracted;
use crate::fetch::{self, Wanted};
use crate::policy::Policy;
use crate::{Caller, Context, ErrorKind, Progress, Warning, WarningKind};

const MOST_PICTURES: usize = 500;
const MOST_BYTES: usize = 50 << 20;
const PATIENCE: Duration = Duration::from_secs(20);
const AT_ONCE: usize = 6;
const ACCEPTED: &str = "image/webp,image/png,image/svg+xml,image/*;q=0.8,*/*;q=0.5";

/// Where a page's pictures can be had.
pub enum Origin<'a> {
    Tab(&'a dyn Tab),
    Http,
    /// Nothing is requested for a file. The folder that it is in may have the page's own files.
    File(Option<&'a Path>),
}

#[derive(Clone, Copy, PartialEq)]
enum Lack {
    OffLimits,
    TooLarge,
    Late,
    NotInFile,
    Unavailable,
}

/// A page's pictures, as they come in.
struct Gathered {
    pictures: Vec<Picture>,
    lacks: Vec<Lack>,
    bytes: usize,
}

/// Gives the page its pictures, and tells of those that it has to do without.
pub async fn gather(
    context: &Context,
    page: &mut Extracted,
    origin: Origin<'_>,
) -> Option<Warning> {
    if let Origin::File(folder) = origin {
        return of_file(page, folder);
    }
    let (addresses, mut embedded) = (picture_addresses(&page.document.content), embedded(page));
    let page_url = page.document.url.as_deref().and_then(|url| Url::parse(url).ok());
    // The page names these addresses, so they are held to the rules for an agent, whoever saves it.
    let policy = Policy::anonymous(&context.app.home, Caller::Http);
    let (tab, deadline) =
        (if let Origin::Tab(tab) = origin { Some(tab) } else { None }, Instant::now() + PATIENCE);
    let mut gathered = Gathered::for_addresses(&addresses);
    let requests = addresses.into_iter().take(MOST_PICTURES).map(|address| {
        let (own, page_url, policy) = (embedded.remove(&address), page_url.as_ref(), &policy);
        async move {
            let Some(bytes) = own else {
                context.report(Progress::Note("Saving pictures...".to_owned()));
                let asked = timeout_at(deadline, request(address, page_url, tab, policy));
                return asked.await.unwrap_or(Err(Lack::Late));
            };
            Picture::new(address, bytes).ok_or(Lack::Unavailable)
        }
    });
    let mut answers = stream::iter(requests.collect::<Vec<_>>()).buffered(AT_ONCE);
    while let Some(answer) = answers.next().await {
        gathered.add(answer);
    }
    gathered.finish(page)
}

/// Those that a file holds, or that a browser saved beside it, as in `Page_files/photo.jpg`.
pub fn of_file(page: &mut Extracted, folder: Option<&Path>) -> Option<Warning> {
    let (addresses, mut embedded) = (picture_addresses(&page.document.content), embedded(page));
    let mut gathered = Gathered::for_addresses(&addresses);
    for address in addresses.into_iter().take(MOST_PICTURES) {
        let bytes = embedded.remove(&address).or_else(|| beside(folder?, &address));
        let picture = |bytes| Picture::new(address, bytes).ok_or(Lack::Unavailable);
        gathered.add(bytes.ok_or(Lack::NotInFile).and_then(picture));
    }
    gathered.finish(page)
}

fn embedded(page: &mut Extracted) -> HashMap<String, Vec<u8>> {
    let as_written = |address: String| address.replace('(', "%28").replace(')', "%29");
    let all = std::mem::take(&mut page.embedded).into_iter();
    all.map(|Embedded { address, bytes }| (as_written(address), bytes)).collect()
}

/// Only the last two parts of the address count, so a page can name no file that is further away.
fn beside(folder: &Path, address: &str) -> Option<Vec<u8>> {
    let mut parts = address
        .rsplit('/')
        .map(|part| percent_encoding::percent_decode_str(part).decode_utf8_lossy());
    let (name, own_folder) = (parts.next()?, parts.next()?);
    let is_plain = |part: &str| !part.starts_with('.') && !part.contains(['/', '\\', ':']);
    // A browser names it after the page, with an ending in the user's language.
    let is_pages = own_folder.contains(['_', '-', '.']);
    let path = folder.join(&*own_folder).join(&*name);
    (is_pages && is_plain(&name) && is_plain(&own_folder) && path.is_file()).then_some(())?;
    read_within(&path, MAX_PICTURE_BYTES + 1).ok()?
}

/// From the page's own site with its cookies; else from anywhere without them; else, for one that
/// needs the cookies of another site, as the browser has loaded it.
async fn request(
    address: String,
    page: Option<&Url>,
    tab: Option<&dyn Tab>,
    policy: &Policy,
) -> Result<Picture, Lack> {
    let url = Url::parse(&address).ok().filter(is_web).ok_or(Lack::Unavailable)?;
    let picture = |bytes| Picture::new(address.clone(), bytes).ok_or(Lack::Unavailable);
    if let Some(tab) = tab.filter(|_| page.is_some_and(|page| page.origin() == url.origin())) {
        match tabreel_browser::download(tab, &url, MAX_PICTURE_BYTES).await.map(picture) {
            Ok(Ok(found)) => return Ok(found),
            Err(tabreel_browser::Error::TooLarge) => return Err(Lack::TooLarge),
            _ => {}
        }
    }
    let wanted = Wanted { from: page.cloned(), accept: ACCEPTED, most: MAX_PICTURE_BYTES };
    let anonymous = match fetch::fetch_as(url.clone(), wanted, policy).await {
        Ok(Capture { status: Some(..400), content: Content::File { bytes, .. }, .. }) => {
            picture(bytes)
        }
        Err(error) if error.kind == ErrorKind::NotAllowed => return Err(Lack::OffLimits),
        Err(error) if error.kind == ErrorKind::TooLarge => return Err(Lack::TooLarge),
        _ => Err(Lack::Unavailable),
    };
    let Some(tab) = tab.filter(|_| anonymous.is_err()) else { return anonymous };
    let loaded = async { tab.driver().await?.loaded_file(&url).await };
    loaded.await.map_or(anonymous, picture)
}

impl Gathered {
    fn for_addresses(addresses: &[String]) -> Self {
        let lacks = vec![Lack::TooLarge; addresses.len().saturating_sub(MOST_PICTURES)];
        Self { pictures: Vec::new(), lacks, bytes: 0 }
    }

    fn add(&mut self, answer: Result<Picture, Lack>) {
        let room = MAX_PICTURE_BYTES.min(MOST_BYTES - self.bytes);
        match answer {
            Ok(picture) if picture.bytes.len() > room => self.lacks.push(Lack::TooLarge),
            Ok(picture) => {
                self.bytes += picture.bytes.len();
                self.pictures.push(picture);
            }
            Err(lack) => self.lacks.push(lack),
        }
    }

    fn finish(self, page: &mut Extracted) -> Option<Warning> {
        let reasons = [
            (Lack::OffLimits, "from a site that is off limits"),
            (Lack::TooLarge, "over the limits of 10 MB each, and 50 MB or 500 pictures in all"),
            (Lack::Late, "not there within 20 s"),
            (Lack::NotInFile, "not in the file, for which nothing is fetched"),
            (Lack::Unavailable, "not to be had, or in no format that a browser shows"),
        ];
        let counted = reasons.into_iter().filter_map(|(lack, reason)| {
            let count = self.lacks.iter().filter(|found| **found == lack).count();
            (count > 0).then(|| format!("{count} {reason}"))
        });
        let (counted, total) =
            (counted.collect::<Vec<_>>().join("; "), self.lacks.len() + self.pictures.len());
        page.pictures = self.pictures;
        let message =
            format!("Of {total} pictures, {} cannot be kept: {counted}.", self.lacks.len());
        (!self.lacks.is_empty()).then(|| Warning::note(WarningKind::PicturesNotKept, message))
    }
}

//! Which addresses belong to a crawl.

use std::collections::HashSet;
use std::path::PathBuf;

use async_trait::async_trait;
use tabreel_browser::Refusal;
use tabreel_extract::links;
use url::{Origin, Url};
use wildmatch::WildMatch;

use super::Crawl;
use super::frontier::digest;
use super::robots::Robots;
use crate::Gate;
use crate::files::is_device;

pub(super) const TO_LOGIN: &str = "It leads to a login.";
pub(super) const LEADS_OUT: &str = "It leads out of the section, to ";
const NOT_PAGES: &str = "png jpg jpeg gif webp avif svg ico css js mjs map woff woff2 ttf otf eot zip gz tgz bz2 xz 7z rar tar exe dmg msi deb rpm apk iso bin mp3 mp4 m4a mov avi webm ogg wav xml rss atom json ics";

#[derive(Clone)]
pub(super) struct Scope {
    origin: Origin,
    /// Without a slash at its end.
    path: String,
    matching: Vec<WildMatch>,
    excluding: Vec<WildMatch>,
}

/// Holds each request of a crawl's tabs, so that a redirect cannot do what a link may not.
pub(super) enum Fence {
    /// The start may lead anywhere, short of ending the login.
    Start,
    Within {
        scope: Box<Scope>,
        robots: Robots,
        mapped: HashSet<Url>,
    },
}

impl Scope {
    /// `start` is where the crawl's address has led.
    pub fn new(crawl: &Crawl, start: &Url) -> Self {
        let folder = |url: &Url| {
            let is_file = |(_, name): &(&str, &str)| {
                name.rsplit_once('.').is_some_and(|(_, ending)| {
                    ending.len() <= 5 && ending.starts_with(char::is_alphabetic)
                })
            };
            url.path()
                .rsplit_once('/')
                .filter(is_file)
                .map_or(url.path(), |(folder, _)| folder)
                .to_owned()
        };
        let given = folder(&crawl.url);
        let path = match &crawl.under {
            Some(path) => format!("/{}", path.trim_start_matches('/')),
            None if is_under(start.path(), given.trim_end_matches('/')) => given,
            None => folder(start),
        };
        let globs = |all: &[String]| all.iter().map(|glob| WildMatch::new(glob)).collect();
        let (matching, excluding) = (globs(&crawl.matching), globs(&crawl.excluding));
        Self {
            origin: start.origin(),
            path: path.trim_end_matches('/').to_owned(),
            matching,
            excluding,
        }
    }

    pub fn origin(&self) -> Origin {
        self.origin.clone()
    }

    pub fn path(&self) -> String {
        format!("{}/", self.path)
    }

    pub fn holds(&self, url: &Url) -> bool {
        url.origin() == self.origin && is_under(url.path(), &self.path)
    }

    /// A glob may be for the whole address, for its path, or for what follows the section's.
    pub fn wants(&self, url: &Url) -> bool {
        let inner = url.path().get(self.path.len()..).unwrap_or_default().trim_start_matches('/');
        let spellings = [url.as_str(), &url[url::Position::BeforePath..], url.path(), inner];
        let fits = |glob: &WildMatch| spellings.iter().any(|spelling| glob.matches(spelling));
        let ending = url.path().rsplit_once('.').unwrap_or_default().1.to_lowercase();
        (self.matching.is_empty() || self.matching.iter().any(fits))
            && !self.excluding.iter().any(fits)
            && !NOT_PAGES.split(' ').any(|known| known == ending)
    }

    /// Where a page goes in a folder, without an ending. No address can lead out of it.
    pub fn file_of(&self, url: &Url) -> PathBuf {
        let inner = url.path().strip_prefix(&self.path).unwrap_or(url.path());
        let mut names: Vec<_> =
            inner.split('/').filter(|name| !name.is_empty()).map(file_name).collect();
        let mut last =
            if inner.ends_with('/') { None } else { names.pop() }.unwrap_or("index".to_owned());
        for ending in [".html", ".htm", ".md"] {
            last.truncate(
                last.strip_suffix(ending).filter(|stem| !stem.is_empty()).unwrap_or(&last).len(),
            );
        }
        let rest = &url[url::Position::AfterPath..];
        if !rest.is_empty() {
            last = format!("{last}-{}-{:.6}", file_name(rest).trim_matches('-'), digest(rest));
        }
        names.into_iter().chain([last]).collect()
    }
}

fn is_under(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn file_name(segment: &str) -> String {
    let decoded = url::form_urlencoded::parse(segment.replace(['&', '='], "-").as_bytes())
        .map(|(text, _)| text.into_owned())
        .collect::<String>();
    let safe = |letter: char| {
        if letter.is_alphanumeric() || "._-".contains(letter) { letter } else { '-' }
    };
    let name: String = decoded.chars().take(50).map(safe).collect();
    if is_device(&name) || name.starts_with('.') || name.ends_with('.') {
        format!("_{name}_")
    } else {
        name
    }
}

#[async_trait]
impl Gate for Fence {
    async fn may_open(&self, url: &Url) -> Result<(), Refusal> {
        let is_login = || {
            [
                "login", "signin", "sign_in", "sign-in", "logon", "auth", "sso", "saml", "session",
                "anmeld",
            ]
            .iter()
            .any(|word| url.as_str().to_lowercase().contains(word))
        };
        let message = match self {
            _ if links::logs_out(url) => "It leads to logging out.",
            Self::Start => return Ok(()),
            Self::Within { scope, .. } if !scope.holds(url) && is_login() => TO_LOGIN,
            Self::Within { scope, .. } if !scope.holds(url) => {
                &format!("{LEADS_OUT}{}{}.", url.origin().ascii_serialization(), url.path())
            }
            Self::Within { robots, .. } if !robots.allows(url) => {
                "It leads to a page that robots.txt keeps crawlers from."
            }
            Self::Within { mapped, .. }
                if links::acts(url) && !mapped.contains(&links::bare(url)) =>
            {
                "It leads to an address that acts."
            }
            Self::Within { .. } => return Ok(()),
        };
        Err(Refusal { message: message.to_owned(), hint: "Open it yourself.".to_owned() })
    }

    fn may_act(&self) -> Result<(), Refusal> {
        let hint = "A crawl presses nothing: read this page by itself to get the rest.".to_owned();
        Err(Refusal { message: "a crawl only opens addresses".to_owned(), hint })
    }
}

//! What a site says to crawlers: its robots.txt and its sitemaps.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use robotstxt::{DefaultMatcher, RobotsParseHandler};
use tabreel_browser::{Capture, Content};
use tabreel_extract::links;
use url::Url;

use super::{Crawler, MOST_PAGES};
use crate::pace::Pace;
use crate::read::{capture, plan};
use crate::{Deadline, Error, ErrorKind, MAX_PAGE_BYTES, Source};

const AGENT: &str = "Tabreel";
/// RFC 9309 asks for at least this much to be read.
const MOST_BYTES: usize = 500 << 10;
const LONGEST_LINE: usize = 2000;
const LONGEST_DELAY: f64 = 60.0;
const MOST_SITEMAPS: usize = 50;

#[derive(Clone, Default)]
pub(super) struct Robots {
    rules: Arc<str>,
    sitemaps: Vec<String>,
    /// Seconds between requests, for every crawler and for us.
    delays: [Option<f64>; 2],
    /// Whether the group that is being parsed is for every crawler and for us, and whether it has had a rule.
    group: ([bool; 2], bool),
}

impl Robots {
    fn parse(text: &str) -> Self {
        let mut rules = String::new();
        for line in text.lines().filter(|line| line.len() <= LONGEST_LINE) {
            if rules.len() < MOST_BYTES {
                rules.extend(["\n", line]);
            }
        }
        let mut robots = Self::default();
        robotstxt::parse_robotstxt(&rules, &mut robots);
        Self { rules: rules.into(), ..robots }
    }

    pub fn allows(&self, url: &Url) -> bool {
        DefaultMatcher::default().one_agent_allowed_by_robots(&self.rules, AGENT, url.as_str())
    }
}

impl RobotsParseHandler for Robots {
    fn handle_robots_start(&mut self) {}

    fn handle_robots_end(&mut self) {}

    fn handle_user_agent(&mut self, _: u32, agent: &str) {
        let [all, us] = if self.group.1 { [false; 2] } else { self.group.0 };
        self.group = ([all || agent == "*", us || agent.eq_ignore_ascii_case(AGENT)], false);
    }

    fn handle_allow(&mut self, _: u32, _: &str) {
        self.group.1 = true;
    }

    fn handle_disallow(&mut self, _: u32, _: &str) {
        self.group.1 = true;
    }

    fn handle_sitemap(&mut self, _: u32, address: &str) {
        self.sitemaps.push(address.to_owned());
    }

    fn handle_unknown_action(&mut self, _: u32, action: &str, value: &str) {
        self.group.1 = true;
        let seconds =
            value.parse().ok().filter(|it| *it > 0.0 && action.eq_ignore_ascii_case("crawl-delay"));
        for (delay, _) in self.delays.iter_mut().zip(self.group.0).filter(|(_, is_meant)| *is_meant)
        {
            *delay = seconds.or(*delay);
        }
    }
}

impl Crawler<'_> {
    /// A site that cannot say what it allows is not crawled. One that has no such file allows everything.
    pub(super) async fn read_robots(&mut self, start: &Url) -> Result<(), Error> {
        let url = start.join("/robots.txt").map_err(Error::internal)?;
        let (status, bytes) = match self.download(&url).await {
            Err(error) if error.kind == ErrorKind::NotAllowed => (None, Vec::new()),
            downloaded => downloaded?,
        };
        if status >= Some(500) && !self.crawl.ignores_robots {
            let hint = "Try again later, or give --ignore-robots.";
            return Err(Error::new(
                ErrorKind::Network,
                format!("{url} answered with an error"),
                hint,
            ));
        }
        self.robots = Robots::parse(&tabreel_home::decode(&bytes).text);
        if self.crawl.ignores_robots {
            (self.robots.rules, self.robots.delays) = Default::default();
        }
        let [all, us] = self.robots.delays;
        let delay = us.or(all).map(|seconds| Duration::from_secs_f64(seconds.min(LONGEST_DELAY)));
        self.pace = Pace::new(self.crawl.rate)?.at_least(delay);
        self.pace.await_turn([start]).await;
        Ok(())
    }

    /// Links will do for a site whose map cannot be read.
    pub(super) async fn read_sitemaps(&mut self, start: &Url) {
        let usual = [format!("{}sitemap.xml", self.scope.path()), "/sitemap.xml".to_owned()];
        let stated =
            if self.robots.sitemaps.is_empty() { &usual[..] } else { &self.robots.sitemaps };
        let mut maps: Vec<_> =
            stated.iter().filter_map(|address| start.join(address).ok()).collect();
        maps.dedup();
        for at in 0..MOST_SITEMAPS {
            let Some(map) = maps.get(at).filter(|_| self.crawl.depth != Some(0)) else { break };
            if map.origin() != start.origin() || tabreel_extract::links::acts(map) {
                continue;
            }
            self.pace.await_turn([map]).await;
            let Ok((_, bytes)) = self.download(map).await else { continue };
            let (is_index, addresses) = addresses_in(&bytes);
            for url in addresses.iter().filter_map(|address| start.join(address).ok()) {
                if is_index && !maps.contains(&url) && maps.len() < MOST_SITEMAPS {
                    maps.push(url);
                } else if !is_index && self.scope.holds(&url) && self.mapped.len() < MOST_PAGES {
                    self.mapped.insert(links::bare(&url));
                }
            }
        }
    }

    /// With the crawl's own login. An error page or a web page has no bytes.
    async fn download(&self, url: &Url) -> Result<(Option<u16>, Vec<u8>), Error> {
        let deadline = Deadline::after(self.crawl.timeout)?;
        let plan = tabreel_browser::Plan { thorough: false, ..plan(deadline, &|_| {}) };
        let capturing = capture(&self.context, Source::Url(url.clone(), self.via), &plan);
        let (Capture { status, content, .. }, ..) =
            self.context.within(deadline, capturing).await?;
        Ok(match content {
            _ if status >= Some(400) => (status, Vec::new()),
            Content::File { bytes, .. } => (status, bytes),
            // Some servers call every file HTML.
            Content::Page(page) => (status, page.text(page.body()).into_bytes()),
        })
    }
}

/// Whether a sitemap is an index of others, and its addresses.
fn addresses_in(bytes: &[u8]) -> (bool, Vec<String>) {
    let mut unpacked = Vec::new();
    let is_packed = flate2::read::GzDecoder::new(bytes)
        .take(MAX_PAGE_BYTES as u64)
        .read_to_end(&mut unpacked)
        .is_ok();
    let text = tabreel_home::decode(if is_packed { &unpacked } else { bytes }).text;
    // The parser recurses for each level, and a sitemap has four.
    let depths = text.split('<').skip(1).scan(0i32, |depth, tag| {
        let is_whole = tag.starts_with(['?', '!'])
            || tag.split('>').next().is_some_and(|it| it.ends_with('/'));
        *depth += if tag.starts_with('/') { -1 } else { i32::from(!is_whole) };
        Some(*depth)
    });
    let parsed = (depths.max() < Some(32))
        .then(|| roxmltree::Document::parse(text.trim_start()).ok())
        .flatten();
    let Some(map) = parsed else {
        let words = text.split_whitespace().filter(|word| word.starts_with("http"));
        return (false, words.map(str::to_owned).collect());
    };
    let entries = map.root_element().children().flat_map(|entry| entry.children());
    let addresses = entries.filter(|it| it.tag_name().name() == "loc").filter_map(|it| it.text());
    (
        map.root_element().tag_name().name() == "sitemapindex",
        addresses.map(|it| it.trim().to_owned()).collect(),
    )
}

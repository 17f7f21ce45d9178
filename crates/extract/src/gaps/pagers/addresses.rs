//! Telling another page of this list from another article, by its address.

use tabreel_page::{Page, without_password};
use url::Url;

use crate::markdown::address;

/// The query's keys that can only be about pages, and those that may be.
const PAGE_KEYS: [&str; 19] = [
    "page",
    "paged",
    "pg",
    "pagina",
    "seite",
    "strona",
    "pagenum",
    "pageno",
    "page_no",
    "page_num",
    "page_number",
    "pagenumber",
    "pageindex",
    "currentpage",
    "offset",
    "pagefrom",
    "pageuntil",
    "page_token",
    "pagetoken",
];
const LOOSE_KEYS: [&str; 10] =
    ["p", "start", "startat", "skip", "from", "after", "before", "cursor", "next", "marker"];
const PAGE_SEGMENTS: [&str; 4] = ["page", "pagina", "seite", "strona"];

pub(super) struct Addresses<'a> {
    page: &'a Page,
    base: Option<Url>,
    own: Option<Place>,
}

/// An address, as a list and a position in it.
struct Place {
    path: String,
    others: Vec<(String, String)>,
    position: Option<Position>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Position {
    /// `None` for a cursor.
    pub number: Option<u64>,
    /// Its key is also used for other things, such as the number of a post.
    pub is_loose: bool,
    pub is_offset: bool,
    value: String,
}

/// A link to another page of the same list.
pub(super) struct Turn {
    /// `None` on a saved page that does not know its own address.
    pub url: Option<Url>,
    pub position: Option<Position>,
    /// Where the numbers tell.
    pub is_later: Option<bool>,
    /// Whether its number is one more or less than this page's.
    pub is_adjacent: bool,
}

impl<'a> Addresses<'a> {
    pub fn of(page: &'a Page) -> Self {
        let base = address::base(page);
        let own = page.url().filter(|url| url.has_host()).or(base.as_ref());
        Self { page, own: own.filter(|url| url.has_host()).map(Place::of), base }
    }

    /// Whether this page's own address says where in a list it is.
    pub fn has_position(&self) -> bool {
        self.own.as_ref().is_some_and(|own| own.position.is_some())
    }

    pub fn resolve(&self, address: &str) -> Option<Url> {
        let url = Url::options().base_url(self.base.as_ref()).parse(address).ok()?;
        matches!(url.scheme(), "http" | "https").then(|| without_password(url))
    }

    /// A cheap test, which spares parsing most addresses.
    pub fn may_turn(address: &str) -> bool {
        let at = memchr::memchr(b'?', address.as_bytes());
        let (path, query) = at.and_then(|at| address.split_at_checked(at)).unwrap_or((address, ""));
        let mut pairs = query.get(1..).into_iter().flat_map(|query| query.split('&'));
        let path = path
            .rsplit_once('#')
            .filter(|(_, part)| !part.contains('/'))
            .map_or(path, |(path, _)| path);
        split_page(path.trim_end_matches('/')).is_some()
            || pairs.any(|pair| pair.split_once('=').is_some_and(|(key, _)| key_of(key).is_some()))
    }

    pub fn turn(&self, address: &str) -> Option<Turn> {
        let url = self.resolve(address);
        let unplaced = || Url::parse("http://unknown.invalid/").ok()?.join(address).ok();
        let place = Place::of(&url.clone().or_else(unplaced)?);
        let from = self.own.as_ref().and_then(|own| own.position.as_ref());
        let is_same_list = match &self.own {
            Some(own) => own.is_list_of(&place),
            None => address.starts_with('?'),
        };
        if !is_same_list || from == place.position.as_ref() {
            return None;
        }
        let is_later = match (from, &place.position) {
            (_, None) => Some(false),
            (Some(from), Some(to)) => from.number.zip(to.number).map(|(from, to)| to > from),
            // The first page is 0 on some sites and 1 on others.
            (None, Some(to)) => to.number.and_then(|number| match number {
                1 if !to.is_offset => None,
                number => Some(number > 0),
            }),
        };
        let number = |position: Option<&Position>| position.map_or(Some(1), |it| it.number);
        let numbers = number(from).zip(number(place.position.as_ref()));
        let is_adjacent = numbers.is_some_and(|(from, to)| from.abs_diff(to) <= 1);
        Some(Turn { url, position: place.position, is_later, is_adjacent })
    }

    /// Whether an address is this page's own with a number added or changed, as in `/story/2`.
    pub fn is_numbered(&self, address: &str, number: usize) -> bool {
        let Some((own, url)) = self.own.as_ref().zip(self.resolve(address)) else { return false };
        stem(&Place::of(&url).path) == stem(&own.path)
            && !address.starts_with('#')
            && address
                .split(|c: char| !c.is_ascii_digit())
                .any(|digits| digits.parse() == Ok(number))
    }

    /// An address that differs from this page's own only in a last number or in its query.
    pub fn continuation(&self, address: &str) -> Option<Url> {
        let url = self.resolve(address)?;
        let is_other = self.page.url().is_none_or(|own| {
            (own.path(), own.query()) != (url.path(), url.query()) || address.contains("#/")
        });
        (is_other && stem(&Place::of(&url).path) == stem(&self.own.as_ref()?.path)).then_some(url)
    }

    /// The next page, as the head of the page gives it.
    pub fn declared_next(&self) -> Option<Url> {
        let page = self.page;
        let mut links = page.descendants(page.find(page.root(), "head")?);
        let link = links.find(|&node| page.attr(node, "rel") == Some("next"))?;
        self.turn(page.attr(link, "href")?)?.url
    }
}

/// A path without its last number.
fn stem(path: &str) -> &str {
    let is_ending = |(stem, end): &(&str, &str)| end.len() <= 4 && stem.contains('/');
    let path = path.rsplit_once('.').filter(is_ending).map_or(path, |(stem, _)| stem);
    path.trim_end_matches(|c: char| c.is_ascii_digit() || "/-_,".contains(c))
}

fn is_tracking(key: &str) -> bool {
    key.starts_with("utm_") || key.ends_with("clid") || matches!(key, "srsltid" | "ref" | "sid")
}

/// For a key that is about pages, whether it is a loose one.
fn key_of(key: &str) -> Option<bool> {
    let is_in = |keys: &[&str]| keys.iter().any(|known| known.eq_ignore_ascii_case(key));
    let is_prefixed = (key.ends_with("_page") || key.ends_with("-page"))
        && !key.contains("per")
        && !key.contains("comment");
    if is_in(&PAGE_KEYS) || is_prefixed { Some(false) } else { is_in(&LOOSE_KEYS).then_some(true) }
}

impl Place {
    fn of(url: &Url) -> Self {
        // An application may keep its route in the fragment.
        let route = url
            .fragment()
            .map(|route| route.trim_start_matches('!'))
            .filter(|route| route.starts_with('/'));
        let routed = route.and_then(|route| url.join(route).ok());
        let url = routed.as_ref().unwrap_or(url);
        let (mut position, mut others) = (None, Vec::new());
        for (key, value) in url.query_pairs() {
            let number = value.parse().ok();
            // `page=about` names a page, and does not turn one.
            let is_name = number.is_none() && matches!(&*key, "page" | "p" | "pg");
            match key_of(&key).filter(|_| !is_name && !value.is_empty()) {
                Some(is_loose) if position.is_none() || !is_loose => {
                    let is_offset = matches!(&*key, "offset" | "start" | "skip");
                    // A long number is a time or an id, which may run either way.
                    let number = number.filter(|&number| number < 10_000_000);
                    position = Some(Position { number, is_loose, is_offset, value: value.into() });
                }
                _ if is_tracking(&key) || key == "dir" || value.is_empty() => {}
                _ => others.push((key.into(), value.into())),
            }
        }
        let path = url.path().trim_end_matches('/');
        let (path, number) =
            split_page(path).map_or((path, None), |(path, number)| (path, Some(number)));
        let in_path = number.map(|number| Position {
            number: Some(number),
            is_loose: false,
            is_offset: false,
            value: number.to_string(),
        });
        let host = url.host_str().unwrap_or_default().trim_start_matches("www.");
        Self {
            path: format!("{host}{}", path.trim_end_matches("/index.html")),
            others,
            position: in_path.or(position),
        }
    }

    fn is_list_of(&self, other: &Self) -> bool {
        // A wiki shows a page at `/wiki/NAME`, and its further pages at `/index.php?title=NAME`.
        let is_alias = other
            .others
            .iter()
            .any(|(key, name)| key == "title" && self.path.ends_with(name.as_str()));
        (self.path == other.path || is_alias)
            && self.others.iter().take(32).all(|pair| other.others.contains(pair))
    }
}

/// A path without its `/page/2`, `/page-2` or `/page2.html`, and that number.
fn split_page(path: &str) -> Option<(&str, u64)> {
    let path = path.trim_end_matches(".html");
    let head = path.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = path.get(head.len()..)?.parse().ok()?;
    let head = head.trim_end_matches(['/', '-', '_']);
    let (list, word) = head.rsplit_once('/').unwrap_or(("", head));
    PAGE_SEGMENTS.contains(&word).then_some((list, number))
}

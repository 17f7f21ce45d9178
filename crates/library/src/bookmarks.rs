//! A browser's bookmarks file: the HTML that every browser exports, or Chrome's or Firefox's JSON.

use jiff::Timestamp;
use serde_json::Value;
use tabreel_page::{NodeId, Page, decode, decode_html, without_password};
use url::Url;

use crate::tags;

/// Each bookmark repeats the names of its folders, so only the innermost count.
const MOST_FOLDERS: usize = 16;
/// Chrome counts microseconds from 1601.
const SECONDS_BEFORE_1970: i64 = 11_644_473_600;

#[derive(Debug, Clone, PartialEq)]
pub struct Bookmark {
    pub url: Url,
    pub title: String,
    pub description: Option<String>,
    /// Its folders, the outermost first, and then its own tags.
    pub tags: Vec<String>,
    pub added: Option<Timestamp>,
}

#[derive(Debug, Default)]
pub struct Bookmarks {
    pub pages: Vec<Bookmark>,
    /// How many lead to no web page, as bookmarklets and a browser's own pages do.
    pub others: usize,
}

/// Whether a file that begins so is a bookmarks file. One that is cut short still is.
pub fn begins(head: &[u8]) -> bool {
    let head = decode(head).text.to_ascii_lowercase();
    let has = |text: &str| head.contains(text);
    match head.trim_start().starts_with('{') {
        true => {
            has("\"roots\"") && has("\"bookmark_bar\"") || has("\"text/x-moz-place-container\"")
        }
        false => has("<!doctype netscape-bookmark-file") || has("<dl><p>") && has("<dt><"),
    }
}

pub fn read(bytes: &[u8]) -> Result<Bookmarks, serde_json::Error> {
    let (text, mut found) = (decode_html(bytes, None), Bookmarks::default());
    if text.trim_start().starts_with('{') {
        let file: Value = serde_json::from_str(&text)?;
        let roots: Vec<&Value> = match file["roots"].as_object() {
            Some(roots) => roots.values().collect(),
            None => children(&file).collect(),
        };
        // The outermost folders are the browser's own: its toolbar, its menu and so on.
        let own = roots.into_iter().filter(|root| root["root"] != "tagsFolder");
        own.flat_map(children).for_each(|node| found.add_json(node, &mut Vec::new()));
    } else {
        found.add_html(&Page::parse(&text, None));
    }
    Ok(found)
}

impl Bookmarks {
    /// A folder is a heading and the list that follows it.
    fn add_html(&mut self, page: &Page) {
        let (mut folders, mut heading) = (Vec::<(NodeId, String)>::new(), None);
        let mut described = None;
        for node in page.subtree(page.root()) {
            while folders.pop_if(|(list, _)| !page.contains(*list, node)).is_some() {}
            match page.tag(node) {
                "h3" => {
                    let marks = ["personal_toolbar_folder", "unfiled_bookmarks_folder"];
                    let is_browsers = marks.iter().any(|mark| page.attr(node, mark).is_some());
                    (heading, described) = ((!is_browsers).then(|| own_text(page, node)), None);
                }
                "dl" => folders.extend(heading.take().map(|name| (node, name))),
                "a" => {
                    let attr = |name| page.attr(node, name).unwrap_or_default();
                    let names = folders.iter().map(|(_, name)| name.as_str());
                    let added = attr("add_date").trim().parse().ok().and_then(since_1970);
                    described =
                        self.add(attr("href"), &own_text(page, node), names, attr("tags"), added);
                }
                "dd" => {
                    if let Some(bookmark) = described.take().and_then(|at| self.pages.get_mut(at)) {
                        bookmark.description =
                            Some(own_text(page, node)).filter(|it| !it.is_empty());
                    }
                }
                _ => {}
            }
        }
    }

    /// The parser's limit on nesting bounds the recursion.
    fn add_json<'a>(&mut self, node: &'a Value, folders: &mut Vec<&'a str>) {
        let title = node["name"].as_str().or(node["title"].as_str()).unwrap_or_default();
        if let Some(address) = node["url"].as_str().or(node["uri"].as_str()) {
            let chrome = node["date_added"].as_str().and_then(|count| count.parse::<i64>().ok());
            let chrome = chrome.map(|count| count / 1_000_000 - SECONDS_BEFORE_1970);
            let added = chrome.or(node["dateAdded"].as_i64()).and_then(since_1970);
            let own = node["tags"].as_str().unwrap_or_default();
            self.add(address, title, folders.iter().copied(), own, added);
        }
        folders.push(title);
        children(node).for_each(|child| self.add_json(child, folders));
        folders.pop();
    }

    /// Returns its place among the pages.
    fn add<'a>(
        &mut self,
        address: &str,
        title: &str,
        folders: impl ExactSizeIterator<Item = &'a str>,
        own_tags: &'a str,
        added: Option<Timestamp>,
    ) -> Option<usize> {
        let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let Some(url) = url.map(without_password) else {
            self.others += 1;
            return None;
        };
        let outer = folders.len().saturating_sub(MOST_FOLDERS);
        let names = folders.skip(outer).chain(own_tags.split(','));
        let tags = tags::union(&names.filter_map(tags::from_name).collect::<Vec<_>>(), &[]);
        let title = if title.trim().is_empty() { url.to_string() } else { title.trim().to_owned() };
        self.pages.push(Bookmark { url, title, description: None, tags, added });
        Some(self.pages.len() - 1)
    }
}

fn children(node: &Value) -> impl Iterator<Item = &Value> {
    node["children"].as_array().into_iter().flatten()
}

/// Without that of a list, which a missing end tag puts inside it.
fn own_text(page: &Page, node: NodeId) -> String {
    let own = page.descendants(node).take_while(|&part| !matches!(page.tag(part), "dl" | "dt"));
    let text: String = own.filter_map(|part| page.as_text(part)).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// In seconds, milliseconds or microseconds.
fn since_1970(mut count: i64) -> Option<Timestamp> {
    while count > 100_000_000_000 {
        count /= 1000;
    }
    Timestamp::from_second(count).ok().filter(|time| count > 0 && *time <= Timestamp::now())
}

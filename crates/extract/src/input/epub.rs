//! An EPUB book as one page tree, so that a note is found in whichever chapter it stands.

use std::io::Cursor;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use rbook::Epub;
use regex::{Captures, Regex};
use tabreel_error::WarningKind;
use tabreel_page::{Builder, MAX_PAGE_BYTES, NodeId, Page, decode_html};
use url::Url;

use super::{Embedded, Other, Shape, sniff};
use crate::{Document, Error, Warning};

/// Stands for the book while the addresses in it are resolved.
const ROOT: &str = "book:///";
/// A link within the book leads nowhere once that is one text. One this short may be a note's mark.
const LONGEST_MARK: usize = 8;
const VOID: &str = "area base br col embed hr img input link meta source track wbr";

pub(super) fn read(bytes: &[u8], has_encryption: bool) -> Result<Other, Error> {
    let book = Epub::options()
        .skip_toc(true)
        .read(Cursor::new(bytes.to_vec()))
        .map_err(|error| Error::BrokenDocument(error.to_string()))?;
    let mut writer =
        Writer { book: &book, builder: Builder::rendered(None), pictures: HashMap::default() };
    let (mut seen, mut unread, mut size) = (HashSet::default(), Vec::new(), 0);
    for entry in book.spine().iter().filter(|entry| seen.insert(entry.idref())) {
        let item = entry.manifest_entry();
        let address = item.and_then(|item| Url::parse(ROOT).ok()?.join(item.href().as_str()).ok());
        let Some((bytes, address)) = item.and_then(|item| item.read_bytes().ok()).zip(address)
        else {
            unread.push(entry.idref());
            continue;
        };
        if item.is_some_and(|item| item.media_type().starts_with("image/")) {
            writer.picture(address.as_str(), "", &address);
            continue;
        }
        size += bytes.len();
        let text = decode_html(&bytes, None);
        match sniff::is_binary(&text) {
            _ if size > MAX_PAGE_BYTES => return Err(Error::TooLarge),
            true if has_encryption => return Err(Error::LockedDocument),
            true => unread.push(entry.idref()),
            false => {
                let chapter = Page::parse(&with_end_tags(&text), None);
                writer.copy(&chapter, chapter.body(), &address);
            }
        }
    }
    if unread.len() == seen.len() {
        return Err(Error::BrokenDocument("none of its chapters is there".into()));
    }
    let warning = unread.first().map(|first| {
        let (count, total) = (unread.len(), seen.len());
        let message =
            format!("{count} of the book's {total} parts could not be read, first {first:?}.");
        Warning::missing(WarningKind::Damaged, message)
    });
    let about = book.metadata();
    let authors: Vec<&str> = about.creators().map(|creator| creator.value()).collect();
    let plain = |html: &str| {
        let page = Page::parse(html, None);
        crate::render(&page, page.root(), crate::Format::Text, |_| false).trim().to_owned()
    };
    let document = Document {
        title: about.title().map(|title| title.value().to_owned()),
        author: Some(authors.join(", ")).filter(|authors| !authors.is_empty()),
        description: about.description().map(|description| plain(description.value())),
        published: about.published_entry().and_then(|date| crate::parse_date(date.value(), false)),
        language: about.language().map(|language| language.value().to_owned()),
        warnings: warning.into_iter().collect(),
        ..Document::default()
    };
    let pictures = writer.pictures.into_iter().map(|(address, bytes)| Embedded { address, bytes });
    let (pictures, shape) = (pictures.collect(), Shape::Tree(writer.builder.finish()));
    Ok(Other { document: document.into(), shape, pictures })
}

struct Writer<'a> {
    book: &'a Epub,
    builder: Builder,
    pictures: HashMap<String, Vec<u8>>,
}

impl Writer<'_> {
    /// The tree's limit on depth bounds the recursion.
    fn copy(&mut self, page: &Page, node: NodeId, chapter: &Url) {
        if let Some(text) = page.as_text(node) {
            return self.builder.text(text);
        }
        let attr = |name| page.attr(node, name).unwrap_or_default();
        let is_page_number =
            attr("epub:type").contains("pagebreak") || attr("role") == "doc-pagebreak";
        if page.is_hidden(node) || is_page_number && page.descendants(node).nth(2).is_none() {
            return;
        }
        match page.tag(node) {
            "img" => return self.picture(attr("src"), attr("alt"), chapter),
            // That is how a cover is made to fill the screen.
            "svg" if let Some(image) = page.find(node, "image") => {
                let source = page.attr(image, "href").or(page.attr(image, "xlink:href"));
                return self.picture(source.unwrap_or_default(), "", chapter);
            }
            "body" => self.builder.open("div"),
            tag => self.builder.open(tag),
        }
        for (name, value) in page.attrs(node).filter(|(name, _)| !name.starts_with(':')) {
            match name {
                "id" | "name" => {
                    let target = chapter.join(&format!("#{value}"));
                    target.into_iter().for_each(|target| self.builder.attr(name, &id_of(&target)));
                }
                "href" => match chapter.join(value) {
                    Ok(target) if target.scheme() != chapter.scheme() => {
                        self.builder.attr(name, value)
                    }
                    Ok(target) if target.fragment().is_some() && may_be_mark(page, node) => {
                        self.builder.attr(name, &format!("#{}", id_of(&target)));
                    }
                    _ => {}
                },
                _ => self.builder.attr(name, value),
            }
        }
        page.children(node).for_each(|child| self.copy(page, child, chapter));
        self.builder.close();
    }

    fn picture(&mut self, source: &str, label: &str, chapter: &Url) {
        let Some(url) = chapter.join(source).ok().filter(|_| !source.is_empty()) else { return };
        let mut address = url.to_string();
        if url.scheme() == chapter.scheme() {
            address = url.path().trim_start_matches('/').to_owned();
            let bytes = || self.book.read_resource_bytes(url.path()).unwrap_or_default();
            self.pictures.entry(address.clone()).or_insert_with(bytes);
        }
        self.builder.open("img");
        self.builder.attr("src", &address);
        self.builder.attr("alt", label);
        self.builder.close();
    }
}

/// Each chapter has its own ids.
fn id_of(target: &Url) -> String {
    let file = target.path().rsplit('/').next().unwrap_or_default();
    format!("{file}-{}", target.fragment().unwrap_or_default())
}

/// As "12", "[a]" and the arrow that leads back from a note are.
fn may_be_mark(page: &Page, link: NodeId) -> bool {
    page.descendants(link).nth(12).is_none() && {
        let text = page.text(link);
        text.trim().chars().count() <= LONGEST_MARK
            && text.matches(char::is_alphabetic).count() <= 2
    }
}

/// In XHTML any element may close itself. To an HTML parser, `<title/>` begins a title that never ends.
fn with_end_tags(xhtml: &str) -> std::borrow::Cow<'_, str> {
    static EMPTY: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"<([A-Za-z][A-Za-z0-9:]*)((?-u:\s)[^<>]*)?/>").ok());
    let Some(empty) = EMPTY.as_ref() else { return xhtml.into() };
    empty.replace_all(xhtml, |found: &Captures<'_>| {
        let [tag, attributes] = [1, 2].map(|at| found.get(at).map_or("", |part| part.as_str()));
        match VOID.split(' ').any(|void| void.eq_ignore_ascii_case(tag)) {
            true => format!("<{tag}{attributes}/>"),
            false => format!("<{tag}{attributes}></{tag}>"),
        }
    })
}

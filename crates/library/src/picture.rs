//! A picture, and where a text shows pictures.

use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

pub const MAX_PICTURE_BYTES: usize = 10 << 20;

/// The offset and bytes of each signature, with its media type and its files' ending.
const FORMATS: [(usize, &[u8], &str, &str); 8] = [
    (0, b"\x89PNG", "image/png", "png"),
    (0, b"\xff\xd8\xff", "image/jpeg", "jpg"),
    (0, b"GIF8", "image/gif", "gif"),
    (8, b"WEBP", "image/webp", "webp"),
    (4, b"ftypavif", "image/avif", "avif"),
    (4, b"ftypavis", "image/avif", "avif"),
    (0, b"BM", "image/bmp", "bmp"),
    (0, b"\0\0\x01\0", "image/x-icon", "ico"),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    /// As the gem's text writes it.
    pub address: String,
    pub media_type: &'static str,
    pub(crate) extension: &'static str,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// `None` unless the bytes are a picture that browsers show. A site may have sent its login page.
    pub fn new(address: String, bytes: Vec<u8>) -> Option<Self> {
        let found = FORMATS.iter().find(|(offset, signature, ..)| {
            bytes.get(*offset..).is_some_and(|rest| rest.starts_with(signature))
        });
        let (media_type, extension) = match found {
            Some(&(.., media_type, extension)) => (media_type, extension),
            None => is_svg(&bytes).then_some(("image/svg+xml", "svg"))?,
        };
        Some(Self { address, media_type, extension, bytes })
    }
}

/// The address of each picture in a text, once, in order.
pub fn picture_addresses(markdown: &str) -> Vec<String> {
    let mut seen = HashSet::new();
    let addresses = places(markdown).into_iter().filter_map(|place| markdown.get(place));
    addresses.filter(|address| seen.insert(*address)).map(str::to_owned).collect()
}

/// The text, with each picture for which `other` has an address at that one.
pub(crate) fn readdressed<'a>(markdown: &str, other: impl Fn(&str) -> Option<&'a str>) -> String {
    let (mut text, mut from) = (String::with_capacity(markdown.len()), 0);
    for place in places(markdown) {
        let address = markdown.get(place.clone()).and_then(&other);
        if let Some((before, address)) = markdown.get(from..place.start).zip(address) {
            text.extend([before, address]);
            from = place.end;
        }
    }
    text + markdown.get(from..).unwrap_or_default()
}

fn places(markdown: &str) -> Vec<Range<usize>> {
    if !markdown.contains("![") {
        return Vec::new();
    }
    let options =
        pulldown_cmark::Options::ENABLE_TABLES | pulldown_cmark::Options::ENABLE_FOOTNOTES;
    let place = |(event, range): (Event<'_>, Range<usize>)| {
        let Event::Start(Tag::Image { .. }) = event else { return None };
        let (_, address) = markdown.get(range.clone())?.strip_suffix(')')?.rsplit_once("](")?;
        (!address.is_empty()).then(|| range.end - 1 - address.len()..range.end - 1)
    };
    Parser::new_ext(markdown, options).into_offset_iter().filter_map(place).collect()
}

fn is_svg(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(bytes.get(..2048).unwrap_or(bytes)).to_ascii_lowercase();
    let mut tags = head.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!']));
    !head.contains("<!doctype html") && tags.next().is_some_and(|root| root.starts_with("svg"))
}

//! MHTML: a page, its frames and its style sheets as the parts of a MIME message.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use memchr::memmem;
use url::Url;

use crate::html::{self, Archive};
use crate::{Page, decode_body, decode_html};

/// Whether a file starts with the headers of a MIME message that could hold a page.
pub fn is_mhtml(bytes: &[u8]) -> bool {
    let head = &with_line_feeds(bytes.get(..16 * 1024).unwrap_or(bytes));
    let first_word = trim_start(head).split(|&byte| byte == b':').next().unwrap_or_default();
    if !first_word.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        return false;
    }
    let part = Part::parse(trim_start(head));
    part.kind().starts_with("multipart/")
        || (part.kind().starts_with("text/html") && part.header("mime-version").is_some())
}

impl Page {
    /// Parses an MHTML archive, with its frames in place. `None` if it holds no HTML.
    pub fn parse_mhtml(bytes: &[u8], url: Option<Url>) -> Option<Self> {
        let archive = Archive::default();
        let mut main = None;
        for part in leaves(trim_start(&with_line_feeds(bytes))) {
            let is_html = part.kind().contains("html");
            if !is_html && !part.kind().starts_with("text/css") {
                continue;
            }
            let location = part.header("content-location");
            let address = location.and_then(|at| Url::parse(at).ok()).filter(Url::has_host);
            if is_html && main.is_none() {
                main = Some((part.text(), address));
                continue;
            }
            let id =
                part.header("content-id").map(|id| format!("cid:{}", id.trim_matches(['<', '>'])));
            let entry = Rc::new(RefCell::new(Some((part.text(), address))));
            for key in id.into_iter().chain(location.map(str::to_owned)) {
                archive.parts.borrow_mut().insert(key, Rc::clone(&entry));
            }
        }
        let (text, location) = main?;
        Some(html::parse(&text, url.or(location), &archive))
    }
}

/// The address and the bytes of each picture in an MHTML archive.
pub fn mhtml_pictures(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let bytes = with_line_feeds(bytes);
    let parts = leaves(trim_start(&bytes)).into_iter();
    let pictures = parts.filter(|part| !part.kind().starts_with("text/"));
    pictures
        .filter_map(|part| Some((part.header("content-location")?.to_owned(), part.bytes())))
        .collect()
}

struct Part<'a> {
    headers: Vec<(String, String)>,
    body: &'a [u8],
}

/// The parts that are not themselves multipart, in order.
fn leaves(bytes: &[u8]) -> Vec<Part<'_>> {
    const MAX_NESTING: usize = 4;
    let mut found = Vec::new();
    let mut pending = vec![(bytes, 0)];
    while let Some((bytes, nesting)) = pending.pop() {
        let part = Part::parse(bytes);
        let Some(boundary) = part.boundary().filter(|_| nesting < MAX_NESTING) else {
            found.push(part);
            continue;
        };
        let mut rest = part.body;
        let starts: Vec<_> = memmem::find_iter(rest, &boundary).collect();
        for (before, section) in
            starts.into_iter().rev().filter_map(|at| part.body.get(..at).zip(Some(at)))
        {
            let section = rest.get(section..).unwrap_or_default();
            let after_line = memchr::memchr(b'\n', section).and_then(|at| section.get(at + 1..));
            pending.extend(after_line.map(|bytes| (bytes, nesting + 1)));
            rest = before;
        }
    }
    found
}

impl<'a> Part<'a> {
    fn parse(bytes: &'a [u8]) -> Self {
        let mut headers: Vec<(String, String)> = Vec::new();
        let mut used = 0;
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            used += line.len();
            let line = String::from_utf8_lossy(line);
            match (headers.last_mut(), line.split_once(':')) {
                _ if line.trim().is_empty() => break,
                (Some((_, value)), _) if line.starts_with([' ', '\t']) => {
                    value.push_str(line.trim())
                }
                (_, Some((name, value))) => {
                    headers.push((name.to_ascii_lowercase(), value.trim().into()))
                }
                _ => {}
            }
        }
        Self { headers, body: bytes.get(used..).unwrap_or_default() }
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    fn kind(&self) -> String {
        let header = self.header("content-type").unwrap_or_default();
        header.split(';').next().unwrap_or_default().to_ascii_lowercase()
    }

    fn boundary(&self) -> Option<String> {
        let header = self.header("content-type")?;
        let at = header.to_ascii_lowercase().find("boundary=")? + "boundary=".len();
        let value = header.get(at..)?.trim_start_matches('"').split(['"', ';']).next()?;
        Some(format!("--{value}"))
    }

    fn text(&self) -> String {
        let decode = if self.kind().contains("html") { decode_html } else { decode_body };
        decode(&self.bytes(), self.header("content-type")).into_owned()
    }

    fn bytes(&self) -> Vec<u8> {
        let transfer = self.header("content-transfer-encoding").unwrap_or_default();
        match transfer.to_ascii_lowercase().as_str() {
            "quoted-printable" => unquote(self.body),
            "base64" => {
                let is_digit =
                    |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
                let digits: Vec<u8> = self.body.iter().copied().filter(is_digit).collect();
                // A file that was cut short still gives its whole groups.
                let whole = digits.get(..digits.len() / 4 * 4).unwrap_or_default();
                STANDARD_NO_PAD
                    .decode(&digits)
                    .or_else(|_| STANDARD_NO_PAD.decode(whole))
                    .unwrap_or_default()
            }
            _ => self.body.to_vec(),
        }
    }
}

fn unquote(mut rest: &[u8]) -> Vec<u8> {
    let hex = |byte: &u8| char::from(*byte).to_digit(16);
    let mut out = Vec::with_capacity(rest.len());
    loop {
        rest = match rest {
            [] => return out,
            [b'=', b'\r', b'\n', tail @ ..] | [b'=', b'\n', tail @ ..] => tail,
            [b'=', high, low, tail @ ..] if let Some((high, low)) = hex(high).zip(hex(low)) => {
                out.push((high * 16 + low) as u8);
                tail
            }
            [byte, tail @ ..] => {
                out.push(*byte);
                tail
            }
        };
    }
}

fn trim_start(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}

/// For a file whose lines end in a carriage return alone.
fn with_line_feeds(bytes: &[u8]) -> Cow<'_, [u8]> {
    let first_end = memchr::memchr2(b'\r', b'\n', bytes).and_then(|at| bytes.get(at..));
    match first_end {
        Some([b'\r', next, ..]) if !matches!(next, b'\r' | b'\n') => {
            bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
        }
        _ => Cow::Borrowed(bytes),
    }
}

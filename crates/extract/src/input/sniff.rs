//! Telling what a file is from its bytes.

use url::Url;

/// The offset and bytes of each signature, and what to call the file.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"\x89PNG", "a PNG image"),
    (0, b"\xff\xd8\xff", "a JPEG image"),
    (0, b"GIF87a", "a GIF image"),
    (0, b"GIF89a", "a GIF image"),
    (8, b"WEBPVP8", "a WebP image"),
    (0, b"II*\0", "a TIFF image"),
    (4, b"ftyp", "a video or an image in an MP4 container"),
    (0, b"\x1a\x45\xdf\xa3", "a WebM or Matroska video"),
    (0, b"ID3\x03", "MP3 audio"),
    (0, b"ID3\x04", "MP3 audio"),
    (8, b"WAVEfmt", "WAV audio"),
    (0, b"PK\x03\x04", "a ZIP archive, or an Office file that is no Word document"),
    (0, b"\xd0\xcf\x11\xe0", "an old Microsoft Office file"),
    (0, b"{\\rtf", "an RTF document"),
    (0, b"\x1f\x8b", "a gzip archive"),
    (0, b"\xfd7zXZ", "an xz archive"),
    (0, b"\x28\xb5\x2f\xfd", "a Zstandard archive"),
    (0, b"7z\xbc\xaf", "a 7-Zip archive"),
    (257, b"ustar\0", "a tar archive"),
    (0, b"bplist00", "a Safari web archive or another property list"),
    (0, b"SQLite format 3", "an SQLite database"),
    (0, b"\x7fELF", "a program"),
    (0, b"MZ\x90", "a Windows program"),
];

/// Readers accept a little junk before the header, but a page may also quote it.
pub(super) fn is_pdf(bytes: &[u8]) -> bool {
    let head = bytes.get(..1024).unwrap_or(bytes);
    memchr::memmem::find(head, b"%PDF-")
        .and_then(|at| head.get(..at))
        .is_some_and(|junk| !junk.iter().any(u8::is_ascii_alphabetic))
}

/// It has a PDF's objects without its header. A text that quotes them has no packed data, and does not end as one.
pub(super) fn is_rest_of_pdf(bytes: &[u8], content_type: Option<&str>, url: Option<&Url>) -> bool {
    let has = |word: &[u8]| memchr::memmem::find(bytes, word).is_some();
    let is_declared = content_type.is_some_and(|it| it.contains("/pdf"))
        || url.is_some_and(|it| it.path().to_ascii_lowercase().ends_with(".pdf"));
    has(b"endobj")
        && (is_declared
            || bytes.trim_ascii_end().ends_with(b"%%EOF")
            || has(b"endstream") && bytes.iter().filter(|byte| **byte < b'\t').nth(8).is_some())
}

pub(super) fn binary_format(bytes: &[u8]) -> Option<&'static str> {
    let found = SIGNATURES.iter().find(|(offset, signature, _)| {
        bytes.get(*offset..).is_some_and(|rest| rest.starts_with(signature))
    });
    found.map(|&(_, _, name)| name)
}

pub(super) fn is_binary(text: &str) -> bool {
    const SAMPLE: usize = 2048;
    let is_control = |byte: &u8| *byte < 0x20 && !byte.is_ascii_whitespace() && *byte != 0x1b;
    text.bytes().take(SAMPLE).filter(is_control).count() * 20 > text.len().min(SAMPLE)
}

pub(super) fn is_html(text: &str, content_type: Option<&str>, url: Option<&Url>) -> bool {
    const TAGS: [&str; 12] = [
        "<html", "<body", "<div", "<p>", "</p>", "<br", "</a>", "</h", "<li>", "</td>", "</b>",
        "</span>",
    ];
    let head = text.get(..text.floor_char_boundary(4096)).unwrap_or(text).to_ascii_lowercase();
    let head = head.trim_start();
    if head.starts_with("<!doctype html") || head.starts_with("<html") {
        return true;
    }
    let content_type = content_type.unwrap_or_default().to_ascii_lowercase();
    let path = url.map(|url| url.path().to_ascii_lowercase()).unwrap_or_default();
    if content_type.contains("html") {
        return true;
    }
    let is_declared_text =
        ["text/plain", "markdown", "json", "csv"].iter().any(|name| content_type.contains(name));
    if is_declared_text || [".txt", ".md", ".json", ".csv"].iter().any(|end| path.ends_with(end)) {
        return false;
    }
    let is_json = head.starts_with(['{', '[']) && text.trim_end().ends_with(['}', ']']);
    head.starts_with('<') || (!is_json && TAGS.iter().any(|tag| head.contains(tag)))
}

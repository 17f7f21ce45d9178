//! From the bytes of a file or a response to something that can be read.

mod docx;
mod epub;
mod package;
mod pdf;
mod sniff;

use tabreel_page::{MAX_PAGE_BYTES, Page, decode_body, decode_html, is_mhtml};
use url::Url;

use crate::{Document, Error, Mode, Options, Warning, extract, narrow, read, render};
use package::Package;

#[derive(Debug, Clone)]
pub enum Input {
    Page(Page),
    Other(Other),
}

/// What is no web page, and so is content from end to end: a document or a text file.
#[derive(Debug, Clone)]
pub struct Other {
    /// Its `content` is plain text, unless it has a tree.
    document: Box<Document>,
    shape: Shape,
    pub pictures: Vec<Embedded>,
}

/// A picture that a file holds, with the address by which its text shows it.
#[derive(Debug, Clone)]
pub struct Embedded {
    pub address: String,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone)]
enum Shape {
    /// A text file, which is given as it is.
    Verbatim,
    Tree(Page),
}

impl Other {
    /// A document's tree, and what is known to be missing from it. None for a text file.
    pub fn into_tree(self) -> Option<(Page, Vec<Warning>)> {
        match self.shape {
            Shape::Tree(page) => Some((page, self.document.warnings)),
            Shape::Verbatim => None,
        }
    }
}

/// Reads HTML in any encoding, MHTML, PDF, Word, EPUB or text. The bytes decide which, then `content_type`.
pub fn load(bytes: &[u8], url: Option<Url>, content_type: Option<&str>) -> Result<Input, Error> {
    if bytes.len() > MAX_PAGE_BYTES {
        return Err(Error::TooLarge);
    }
    if sniff::is_pdf(bytes) {
        let mut file = pdf::read(bytes)?;
        file.document.url = url.map(String::from);
        return Ok(Input::Other(file));
    }
    match package::kind(bytes)? {
        Some(Package::Word) => return docx::read(bytes).map(Input::Other),
        Some(Package::Book { has_encryption }) => {
            return epub::read(bytes, has_encryption).map(Input::Other);
        }
        None => {}
    }
    if let Some(what) = sniff::binary_format(bytes) {
        return Err(Error::NotAPage(what));
    }
    if is_mhtml(bytes) {
        let page = Page::parse_mhtml(bytes, url);
        return page.map(Input::Page).ok_or(Error::NotAPage("a MIME message with no HTML in it"));
    }
    if sniff::is_rest_of_pdf(bytes, content_type, url.as_ref()) {
        return Err(Error::BrokenPdf("its beginning is missing".into()));
    }
    let text = decode_html(bytes, content_type);
    if text.trim().is_empty() {
        return Err(Error::NotAPage("an empty file"));
    }
    if sniff::is_binary(&text) {
        return Err(Error::NotAPage("binary data"));
    }
    if sniff::is_html(&text, content_type, url.as_ref()) {
        return Ok(Input::Page(Page::parse(&text, url)));
    }
    // A text file may quote a `<meta>` that says nothing about the file itself.
    let text = decode_body(bytes, content_type);
    let content = text.replace("\r\n", "\n").replace('\r', "\n").trim_end().to_owned();
    let document = Document { content, url: url.map(String::from), ..Document::default() }.into();
    Ok(Input::Other(Other { document, shape: Shape::Verbatim, pictures: Vec::new() }))
}

/// As [`extract`], for whatever [`load`] gave.
pub fn extract_input(input: &Input, options: &Options) -> Result<Document, Error> {
    let Other { document, shape, .. } = match input {
        Input::Page(page) => return extract(page, options),
        Input::Other(other) => other,
    };
    let mut document = Document::clone(document);
    if let Shape::Tree(page) = shape {
        let write = |writing| render(page, page.root(), writing, |_| false);
        return Ok(Document { content: read::finish(options, write)?, ..document });
    }
    document.content = narrow(&document.content, options)?;
    if options.mode == Mode::Outline {
        document.content = crate::outline::outline(&document.content, options.format);
    }
    Ok(document)
}

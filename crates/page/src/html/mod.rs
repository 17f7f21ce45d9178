//! Saved HTML to a tree: our tokenizer, html5ever's tree builder, then composition.

mod archive;
mod charset;
mod compose;
mod entities;
mod feed;
mod names;
mod sink;
mod streamed;
mod tokenizer;

use url::Url;

pub(crate) use archive::Archive;
pub use charset::decode_html;
pub use entities::unescape;

use crate::{Page, style};

impl Page {
    /// Parses a document or a fragment. Any text gives a page.
    ///
    /// Declarative shadow roots are composed, streamed content is put in its place, and a `srcdoc`
    /// frame's content becomes the children of its element, as does that of `noscript`. Comments,
    /// templates and the code of scripts are left out.
    /// Without `url`, the address comes from a browser's "saved from" comment.
    pub fn parse(html: &str, url: Option<Url>) -> Self {
        parse(html, url, &Archive::default())
    }
}

pub(crate) fn parse(html: &str, url: Option<Url>, archive: &Archive) -> Page {
    let (mut page, scopes) = compose::compose(feed::feed(html, url, archive));
    style::apply(&mut page, &scopes);
    page
}

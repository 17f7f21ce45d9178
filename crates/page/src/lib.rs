//! The neutral page tree.
//!
//! A [`Page`] holds tags, attributes and text, and boxes where its source has them. Live pages and
//! accessibility trees fill one through a [`Builder`]; saved pages through [`Page::parse`] and
//! [`Page::parse_mhtml`], which compose shadow roots and frames and mark what the page hides.
//!
//! Nodes lie in one array in document order, so a subtree is a range of [`NodeId`]s, a parent
//! comes before its children, and no walk needs recursion.

mod builder;
mod encoding;
mod html;
mod mhtml;
mod selector;
mod style;
pub mod tags;
mod tree;
mod words;

pub use builder::Builder;
pub use encoding::{Decoded, decode, decode_body};
pub use html::{decode_html, unescape};
pub use mhtml::{is_mhtml, mhtml_pictures};
pub use selector::Selector;
pub use tree::{Layout, NodeId, Page, Rect};
pub use words::{excerpt, marked, stands_alone};

/// The largest page that is read, in bytes.
pub const MAX_PAGE_BYTES: usize = 64 * 1024 * 1024;

/// A longer address is not used as a base: each relative link would repeat it, and so multiply a page.
pub const MAX_BASE_BYTES: usize = 4096;

/// Elements nested deeper than this become siblings. Their text and its order are kept.
pub const MAX_DEPTH: usize = 256;

/// What a live page's tree has in the place of a secret.
pub const REDACTED: &str = "[secret]";

/// An address as it may be shown or kept: with no `user:password@`.
pub fn without_password(mut url: url::Url) -> url::Url {
    let _ = url.set_password(None);
    let _ = url.set_username("");
    url
}

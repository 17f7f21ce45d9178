//! Main content, metadata and Markdown from a page tree.
//!
//! [`extract`] cuts a page into *blocks* of text, gives each a *score*, makes a *selection* from
//! the scores, and writes what was selected as Markdown or plain text. It then holds that
//! against what the page says that it has, and tells of each *gap*. [`load`] turns the bytes of
//! a file into something to extract from. [`narrow`] and [`split_point`] work on finished content.
//! [`product`] finds what a shop's page offers, [`records`] makes rows of a list, [`links`] says which addresses are safe
//! to open, and [`watched`] gives the text that a watch compares.
//!
//! Nothing here does I/O. Of where a tree came from, it knows only whether it was rendered.

mod blocks;
mod declared;
mod document;
mod embedded;
mod error;
mod fences;
mod fields;
mod gaps;
mod grid;
mod input;
mod joining;
mod kind;
pub mod links;
mod markdown;
mod metadata;
mod narrow;
mod offer;
mod outline;
mod paging;
pub mod product;
mod query;
mod read;
pub mod records;
pub mod scoring;
mod selection;
mod size;
pub mod trouble;
mod visible;
mod walls;
pub mod watched;

pub use document::{Document, Format, Mode, Options, PagePosition, PageType, Warning, Writing};
pub use error::Error;
pub use input::{Embedded, Input, Other, extract_input, load};
pub use joining::{join_pages, narrow_whole};
pub use markdown::code::is_language;
pub use metadata::calendar::parse as parse_date;
pub use narrow::narrow;
pub use paging::{estimate_tokens, split_point};
pub use read::{extract, extract_with, render};

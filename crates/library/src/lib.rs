//! The library: gems, and scripts' past runs, in SQLite.
//!
//! A [`Gem`] is something kept: a page, a conversation, or a model's answer about pages. Saving a
//! [`Draft`] finds the gem that it is a later sight of, if there is one, and keeps the fuller of the
//! two in front. The other stays as a [`Version`]. A gem also has the user's [`Highlight`]s, and
//! the [`Picture`]s of its text. One that is *unread*, such as a bookmark, has no text yet.
//!
//! [`Library::search`] lists and searches, and ranks gems both as wholes and by their best [`Passage`].
//! [`notes`] writes gems as Markdown files and reads them back, and [`bookmarks`] reads a browser's file.
//!
//! Every call blocks, and any number of processes may use one file. A call that returns has reached
//! the disk. Tags, summaries and vectors that come from a model are handed in: none is called here.

mod backup;
pub mod bookmarks;
mod database;
mod digest;
mod enrichment;
mod error;
mod fragments;
mod fuller;
mod gem;
mod health;
mod highlight;
mod highlighting;
mod identity;
mod indexing;
mod likeness;
pub mod notes;
mod overlap;
mod passages;
mod picture;
mod pictures;
mod recognition;
mod rows;
mod runs;
mod save;
mod search;
mod tagging;
mod tags;
mod times;
mod unread;
mod versions;
mod watched;
mod words;

pub use backup::{Contents, Restored};
pub use database::Library;
pub use digest::digest;
pub use enrichment::Pending;
pub use error::Error;
pub use fragments::Anchors;
pub use gem::{Body, Draft, Enrichment, Gem, GemId, SourceType};
pub use highlight::Highlight;
pub use identity::domain;
pub use picture::{MAX_PICTURE_BYTES, Picture, picture_addresses};
pub use runs::KeptRun;
pub use save::{Deleted, Outcome, Saved};
pub use search::{Hit, Hits, Meaning, Passage, Position, Query, Visible};
pub use times::{is_only_older, without_times};
pub use versions::Version;

//! The library: gems, and scripts' past runs, in SQLite.
//!
//! A [`Gem`] is something kept: a page, a conversation, or a model's answer about pages. Saving a
//! [`Draft`] finds the gem that it is a later sight of, if there is one, and keeps the fuller of the
//! two in front. The other stays as a [`Version`]. [`Library::search`] lists and searches.
//! [`notes`] writes gems as Markdown files and reads them back.
//!
//! Every call blocks, and any number of processes may use one file. A call that returns has reached
//! the disk. Tags, summaries and vectors that come from a model are handed in: none is called here.

mod database;
mod enrichment;
mod error;
mod fragments;
mod fuller;
mod gem;
mod health;
mod identity;
mod likeness;
pub mod notes;
mod overlap;
mod recognition;
mod rows;
mod runs;
mod save;
mod search;
mod tagging;
mod tags;
mod times;
mod versions;
mod words;

pub use database::Library;
pub use enrichment::Pending;
pub use error::Error;
pub use fragments::Anchors;
pub use gem::{Body, Draft, Enrichment, Gem, GemId, SourceType};
pub use identity::domain;
pub use runs::KeptRun;
pub use save::{Deleted, Outcome, Saved};
pub use search::{Hit, Hits, Meaning, Query, Visible};
pub use versions::Version;

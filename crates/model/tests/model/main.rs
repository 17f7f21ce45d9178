#![allow(clippy::unwrap_used)]

mod answers;
mod failures;
mod providers;
mod rules;
mod server;

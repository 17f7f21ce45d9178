#![allow(clippy::unwrap_used)]

mod answers;
mod failures;
mod providers;
#[path = "../../../testbed/src/provider_rules.rs"]
mod rules;
mod server;

//! The Studio's assistant.
//!
//! A [`Conversation`] has two sides: the *entries* that a person sees, and the *history* that the
//! model is sent. Each question goes with the [`Situation`], of which the history keeps only what
//! is new. [`answer`] runs one turn, calling [`Tools`] until the model is done. A tool cannot change
//! anything: it can only offer a [`Card`].

mod conversation;
mod cost;
mod history;
mod turn;

pub use conversation::{Card, Conversation, Effect, Entry, ToolState};
pub use cost::{Prices, Spending};
pub use history::{Page, Situation};
pub use turn::{Outcome, Tools, Turn, answer};

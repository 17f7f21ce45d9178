//! Acting on pages.
//!
//! An action, an agent's or a script's, is done by `execute`. Every input to an element goes through one loop, in `attempt`: look at the page, have a *finder*
//! say which element is meant, aim, and commit; and while anything is in the way, look again. An
//! agent's finder is a ref ([`agent`]). A script's is a step's locators and fingerprint ([`run`]).
//!
//! [`record`] and an agent's [`agent::Memory`] both note what was done as a draft of a script, and `drafting` has what they share.
//! [`records`] collects a list over its pages.
//! [`refusal`] judges whether a page has refused what a run entered, and [`diagnosis`] says why a step cannot be done on the page as it now is.

pub mod agent;
mod attempt;
mod caption;
mod conditions;
pub mod diagnosis;
mod drafting;
mod error;
mod execute;
mod finder;
mod indexed;
mod keys;
mod pointer;
pub mod record;
pub mod records;
pub mod refusal;
pub mod run;
mod secrets;
mod totp;

pub use attempt::Found;
pub use drafting::Session;
pub use error::Error;
pub use execute::choose_at;
pub use pointer::{frame_name, pointer_to};
pub use secrets::{Secret, Secrets};
pub use totp::Totp;

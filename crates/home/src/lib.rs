//! What Tabreel keeps for one user.
//!
//! A [`Home`] is the folders, and the ways to read and write private files in them. Those hold the
//! [`Settings`], the [`Sites`] that are allowed or blocked, the [`StoredSecrets`] and the HTTP API's
//! [`token`]. Each is read afresh when it is needed, since any process may change it.

pub mod address;
mod files;
pub mod secrets;
pub mod settings;
mod sites;
mod token;

use tabreel_error::Error;

pub use address::parse_address;
pub use files::{Home, read_within};
pub use secrets::StoredSecrets;
pub use settings::{Kind as SettingKind, Setting, Settings};
pub use sites::Sites;
pub use tabreel_page::decode;
pub use token::{replace_token, token};

/// A random word of `bytes` bytes, in hexadecimal.
pub fn random_id(bytes: usize) -> Result<String, Error> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).map_err(Error::internal)?;
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}

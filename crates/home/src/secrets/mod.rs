//! Stored secrets. `secrets.toml` has each one's origins, and its value too where there is no keychain.

mod keychain;

use std::collections::BTreeMap;

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use tabreel_error::{Error, ErrorKind};

use crate::{Home, settings, sites};

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StoredSecrets(BTreeMap<String, Entry>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    origins: Vec<String>,
    /// Random bytes, then the value XORed with them. That is no encryption: it only keeps the value
    /// out of searches and off the screen.
    #[serde(skip_serializing_if = "Option::is_none")]
    masked: Option<String>,
    /// The value is a seed for one-time codes. A release that would type the seed itself refuses this key.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    totp: bool,
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct ListedSecret {
    pub name: String,
    pub origins: Vec<String>,
    /// `keychain` or `file`.
    pub kept_in: &'static str,
    /// It is a seed for one-time codes.
    pub totp: bool,
}

impl StoredSecrets {
    pub fn load(home: &Home) -> Result<Self, Error> {
        let path = home.config.join("secrets.toml");
        let invalid = |_| {
            settings::invalid(
                &path,
                "it is not understood".into(),
                &format!("{} If not, delete it, and set each secret again.", settings::IF_NEWER),
            )
        };
        toml_edit::de::from_document(settings::parse(&path)?).map_err(invalid)
    }

    pub fn list(&self) -> Vec<ListedSecret> {
        let listed = |(name, entry): (&String, &Entry)| {
            let kept_in = if entry.masked.is_some() { "file" } else { "keychain" };
            ListedSecret {
                name: name.clone(),
                origins: entry.origins.clone(),
                kept_in,
                totp: entry.totp,
            }
        };
        self.0.iter().map(listed).collect()
    }

    pub fn set(
        home: &Home,
        name: &str,
        origins: &[String],
        value: &str,
        totp: bool,
    ) -> Result<Self, Error> {
        if name.is_empty()
            || !name
                .chars()
                .all(|letter| tabreel_script::is_word_letter(letter) || "_-".contains(letter))
        {
            return Err(Error::usage(
                format!("{name:?} cannot name a secret"),
                "Use letters, digits, _ and -.",
            ));
        }
        let origins = origins.iter().map(|site| sites::origin(site)).collect::<Result<_, _>>()?;
        Self::edit(home, |secrets| {
            let masked =
                if keychain::set(&account(home, name), value) { None } else { Some(mask(value)?) };
            secrets.0.insert(name.to_owned(), Entry { origins, masked, totp });
            Ok(())
        })
    }

    /// Does nothing unless there is one called `from`, and none called `to`.
    pub fn copy(home: &Home, from: &str, to: &str) -> Result<(), Error> {
        let secrets = Self::load(home)?;
        let find = |name: &str| secrets.0.iter().find(|(it, _)| it.eq_ignore_ascii_case(name));
        let Some((from, entry)) = find(from).filter(|_| find(to).is_none()) else { return Ok(()) };
        Self::set(home, to, &entry.origins, &Self::get(home, from)?.0, entry.totp).map(drop)
    }

    pub fn delete(home: &Home, name: &str) -> Result<Self, Error> {
        Self::edit(home, |secrets| {
            if secrets.0.remove(name).ok_or_else(|| missing(name))?.masked.is_none() {
                keychain::delete(&account(home, name));
            }
            Ok(())
        })
    }

    /// The value, and the origins that it is for. A name in another case will do.
    pub fn get(home: &Home, name: &str) -> Result<(String, Vec<String>), Error> {
        let secrets = Self::load(home)?;
        let alike = || secrets.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let (name, entry) =
            secrets.0.get_key_value(name).or_else(alike).ok_or_else(|| missing(name))?;
        let value =
            entry.masked.as_deref().map_or_else(|| keychain::get(&account(home, name)), unmask);
        let hint = "Unlock the keychain, or set the secret again.";
        let value = value.ok_or_else(|| {
            Error::new(ErrorKind::NoSecret, format!("the secret `{name}` cannot be read"), hint)
        })?;
        Ok((value, entry.origins.clone()))
    }

    fn edit(
        home: &Home,
        change: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let _editing = home.lock()?;
        let mut secrets = Self::load(home)?;
        change(&mut secrets)?;
        let text = toml_edit::ser::to_string_pretty(&secrets).map_err(Error::internal)?;
        Home::write(&home.config.join("secrets.toml"), text.as_bytes()).map(|()| secrets)
    }
}

fn missing(name: &str) -> Error {
    let hint = format!("The user can store it with `tabreel secret set {name} --origin ORIGIN`.");
    Error::new(ErrorKind::NotFound, format!("there is no secret called `{name}`"), hint)
}

/// Each home has secrets of its own.
fn account(home: &Home, name: &str) -> String {
    format!("{name} ({})", home.config.display())
}

pub fn mask(value: &str) -> Result<String, Error> {
    let mut pad = vec![0; value.len()];
    getrandom::fill(&mut pad).map_err(Error::internal)?;
    let masked: Vec<_> = pad.iter().zip(value.bytes()).map(|(pad, byte)| pad ^ byte).collect();
    Ok(BASE64_STANDARD.encode([pad, masked].concat()))
}

pub fn unmask(text: &str) -> Option<String> {
    let bytes = BASE64_STANDARD.decode(text).ok()?;
    let (pad, masked) = bytes.split_at(bytes.len() / 2);
    String::from_utf8(pad.iter().zip(masked).map(|(pad, byte)| pad ^ byte).collect()).ok()
}

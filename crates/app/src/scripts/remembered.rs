//! What a person typed when they recorded a script. It stays in their home, since the script is for sharing.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_home::{Home, settings};
use tabreel_script::{Input, InputKind};

use super::ScriptFile;
use crate::Error;

/// By each script's file, from the data folder if it is in there.
type All = BTreeMap<PathBuf, Remembered>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Remembered {
    /// The `name` inside the script, by which it is known again after its file has moved.
    pub name: String,
    inputs: Map<String, Value>,
    /// What the page offered for each input that was chosen.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    options: Options,
}

type Options = BTreeMap<String, Vec<String>>;

impl ScriptFile {
    /// `name` is the one inside the script.
    pub fn remembered(&self, home: &Home, name: &str) -> Result<Map<String, Value>, Error> {
        Ok(self.entry(home, name)?.inputs)
    }

    pub fn remembered_options(&self, home: &Home, name: &str) -> Result<Options, Error> {
        Ok(self.entry(home, name)?.options)
    }

    pub(super) fn entry(&self, home: &Home, name: &str) -> Result<Remembered, Error> {
        let mut all = load(home)?;
        let own = all.remove(&self.key(home));
        let mut moved = all
            .into_iter()
            .filter(|(path, was)| was.name == name && !home.data.join(path).exists());
        let only = moved.next().filter(|_| moved.next().is_none()).map(|(_, was)| was);
        Ok(own.or(only).unwrap_or_default())
    }

    /// Makes what was typed the default of each input that has none. Not for anything that is shown to an agent.
    pub fn recall<'a>(
        &self,
        home: &Home,
        name: &str,
        inputs: impl IntoIterator<Item = &'a mut Input>,
    ) -> Result<(), Error> {
        let is_open =
            |input: &&mut Input| input.default.is_none() && input.kind != InputKind::Secret;
        let mut open = inputs.into_iter().filter(is_open).peekable();
        if open.peek().is_some() {
            let mut remembered = self.remembered(home, name)?;
            for input in open {
                input.default = remembered.remove(&input.name);
                input.required &= input.default.is_none();
            }
        }
        Ok(())
    }

    /// Takes the place of all the values that were remembered for this file.
    pub fn remember(
        &self,
        home: &Home,
        name: &str,
        inputs: Map<String, Value>,
    ) -> Result<(), Error> {
        edit(home, |all| {
            let is_known = all.values().any(|was| was.name == name);
            if !inputs.is_empty() || is_known || all.contains_key(&self.key(home)) {
                let own = all.entry(self.key(home)).or_default();
                (own.name, own.inputs) = (name.to_owned(), inputs);
            }
        })
    }

    /// Adds to those that are remembered.
    pub fn remember_options(&self, home: &Home, name: &str, options: Options) -> Result<(), Error> {
        if options.is_empty() {
            return Ok(());
        }
        let mut entry = Remembered { name: name.to_owned(), ..self.entry(home, name)? };
        entry.options.extend(options);
        self.set_entry(home, Some(entry))
    }

    /// None forgets all.
    pub(super) fn set_entry(&self, home: &Home, entry: Option<Remembered>) -> Result<(), Error> {
        edit(home, |all| match entry {
            Some(entry) => drop(all.insert(self.key(home), entry)),
            None => drop(all.remove(&self.key(home))),
        })
    }

    fn key(&self, home: &Home) -> PathBuf {
        let real = |path: &PathBuf| std::fs::canonicalize(path).unwrap_or_else(|_| path.clone());
        let path = real(&self.path);
        path.strip_prefix(real(&home.data)).unwrap_or(&path).to_string_lossy().into_owned().into()
    }
}

fn edit(home: &Home, change: impl FnOnce(&mut All)) -> Result<(), Error> {
    let guard = home.data.join(".inputs.lock");
    let editing = Home::open(&guard)?;
    editing.lock().map_err(|error| Error::file(&guard, &error))?;
    let before = load(home)?;
    let mut all = before.clone();
    change(&mut all);
    if all == before {
        return Ok(());
    }
    Home::write(&file(home), &serde_json::to_vec_pretty(&all).map_err(Error::internal)?)
}

fn load(home: &Home) -> Result<All, Error> {
    let (path, text) = (file(home), Home::read(&file(home))?);
    if text.trim().is_empty() {
        return Ok(All::new());
    }
    serde_json::from_str(&text).map_err(|error| {
        settings::invalid(&path, error.to_string(), "Mend it, or delete it and give each input.")
    })
}

fn file(home: &Home) -> PathBuf {
    home.data.join("inputs.json")
}

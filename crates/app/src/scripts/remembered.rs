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

#[derive(Serialize, Deserialize)]
struct Remembered {
    /// The `name` inside the script, by which it is known again after its file has moved.
    name: String,
    inputs: Map<String, Value>,
}

impl ScriptFile {
    /// `name` is the one inside the script.
    pub fn remembered(&self, home: &Home, name: &str) -> Result<Map<String, Value>, Error> {
        let mut all = load(home)?;
        let own = all.remove(&self.key(home));
        let mut moved = all
            .into_iter()
            .filter(|(path, was)| was.name == name && !home.data.join(path).exists());
        let only = moved.next().filter(|_| moved.next().is_none()).map(|(_, was)| was);
        Ok(own.or(only).map(|was| was.inputs).unwrap_or_default())
    }

    /// Makes what was typed the default of each input that has none. Not for anything that is shown to an agent.
    pub fn recall(&self, home: &Home, name: &str, inputs: &mut [Input]) -> Result<(), Error> {
        let is_open =
            |input: &&mut Input| input.default.is_none() && input.kind != InputKind::Secret;
        let mut open = inputs.iter_mut().filter(is_open).peekable();
        if open.peek().is_some() {
            let mut remembered = self.remembered(home, name)?;
            for input in open {
                input.default = remembered.remove(&input.name);
                input.required &= input.default.is_none();
            }
        }
        Ok(())
    }

    /// Takes the place of all that was remembered for this file.
    pub fn remember(
        &self,
        home: &Home,
        name: &str,
        inputs: Map<String, Value>,
    ) -> Result<(), Error> {
        let (path, guard) = (file(home), home.data.join(".inputs.lock"));
        let editing = Home::open(&guard)?;
        editing.lock().map_err(|error| Error::file(&guard, &error))?;
        let mut all = load(home)?;
        if inputs.is_empty()
            && all.values().all(|was| was.name != name)
            && !all.contains_key(&self.key(home))
        {
            return Ok(());
        }
        all.insert(self.key(home), Remembered { name: name.to_owned(), inputs });
        Home::write(&path, &serde_json::to_vec_pretty(&all).map_err(Error::internal)?)
    }

    fn key(&self, home: &Home) -> PathBuf {
        let real = |path: &PathBuf| std::fs::canonicalize(path).unwrap_or_else(|_| path.clone());
        let path = real(&self.path);
        path.strip_prefix(real(&home.data)).unwrap_or(&path).to_string_lossy().into_owned().into()
    }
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

//! Which rows have begun and ended: a file of JSON lines that only grows.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tabreel_home::Home;

use super::following::{follow_in_identity, follow_in_key, names_in};
use super::plan::{Plan, Row};
use super::results::{Results, fault};
use super::{Ending, Finished};
use crate::scripts::InputsChange;
use crate::{Error, ErrorKind};

pub struct Journal {
    pub path: PathBuf,
    /// Nothing else may write it, so that two commands cannot run one batch.
    file: Mutex<File>,
    results: Mutex<Results>,
}

/// A row's last entry is the one that counts. It begins as interrupted, which a crash leaves standing.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry {
    Batch(Value),
    Row(String, Box<Finished>),
    /// It is to be run after all.
    Withdrawn(String),
}

pub struct Standing {
    pub status: Ending,
    line: u64,
    /// Which of the journal's entries says so.
    entry: usize,
}

impl Entry {
    /// Each entry opens a line, so that a torn one cannot spoil the next.
    fn line(&self) -> Result<String, Error> {
        Ok(format!("\n{}", serde_json::to_string(self).map_err(Error::internal)?))
    }
}

impl Journal {
    pub fn open(out: &Path, plan: &Plan) -> Result<Self, Error> {
        let (results, path) =
            (Results::new(out, &plan.script)?, out.with_added_extension("journal"));
        let is_empty = |path: &Path| path.metadata().map_or(true, |file| file.len() == 0);
        if is_empty(&path) && !is_empty(out) {
            let message = format!("{} exists, and no batch has a journal beside it", out.display());
            return Err(Error::new(
                ErrorKind::Exists,
                message,
                "Remove it, or give another --out.",
            )
            .in_input());
        }
        let file = claim(&path, out)?;
        let journal = Self { path, file: Mutex::new(file), results: Mutex::new(results) };
        match entries(&journal.path)?.next().transpose()? {
            None => journal.append(&Entry::Batch(plan.identity.clone()))?,
            Some(Entry::Batch(was)) if was == plan.identity => {}
            _ => {
                let message = format!(
                    "{} is from another script, other columns or other inputs",
                    out.display()
                );
                let hint = format!(
                    "Give another --out. Or remove it and {}, to run every row.",
                    journal.path.display()
                );
                return Err(Error::usage(message, hint));
            }
        }
        Ok(journal)
    }

    pub fn rename_script(out: &Path, name: &str) -> Result<(), Error> {
        change_entries(out, |entry| {
            if let Entry::Batch(identity) = entry {
                identity["script"] = name.into();
            }
        })
    }

    /// A journal that cannot be read is refused when it is opened.
    pub fn erased_inputs(out: &Path) -> Vec<String> {
        match entries(&out.with_added_extension("journal")).ok().and_then(|mut all| all.next()) {
            Some(Ok(Entry::Batch(identity))) => names_in(&identity["erased"]),
            _ => Vec::new(),
        }
    }

    pub fn follow_inputs(out: &Path, change: &InputsChange) -> Result<(), Error> {
        change_entries(out, |entry| match entry {
            Entry::Batch(identity) => follow_in_identity(identity, change),
            Entry::Row(key, row) => {
                follow_in_key(key, change);
                change.apply(&mut row.inputs).hide_in_stored(row);
            }
            Entry::Withdrawn(key) => follow_in_key(key, change),
        })
    }

    /// Returns once this is on the disk.
    pub fn begin(&self, row: &Row, plan: &Plan) -> Result<(), Error> {
        let why =
            "the batch ended during this row. It is not repeated: check whether the site took it";
        let cut_off = Finished::unrun(row, plan, Ending::Interrupted, why);
        self.append(&Entry::Row(row.key.clone(), Box::new(cut_off)))
    }

    pub fn withdraw(&self, key: &str) -> Result<(), Error> {
        self.append(&Entry::Withdrawn(key.to_owned()))
    }

    pub fn finish(&self, row: &Row, finished: &Finished) -> Result<(), Error> {
        let results = &mut self.results.lock().unwrap_or_else(PoisonError::into_inner);
        self.append(&Entry::Row(row.key.clone(), Box::new(finished.clone())))?;
        if results.fits(finished) { results.add(finished) } else { self.rewrite(results) }
    }

    /// Deals with rows that have ended, and are no longer among `keys`. One that failed has been mended or
    /// dropped. Any other may be back as a new row, respelt by a spreadsheet, and must not be sent twice.
    /// Those in `hidden` are still in the file.
    pub fn reconcile(&self, keys: &[String], hidden: &HashSet<String>) -> Result<(), Error> {
        let (mut new, mut failed, mut sent) =
            (keys.iter().collect::<HashSet<_>>(), Vec::new(), None);
        for (key, row) in standing(&self.path)? {
            match (new.remove(&key) || hidden.contains(&key), row.status) {
                (true, _) => {}
                (false, Ending::Failed) => failed.push(key),
                (false, _) => sent = Some(sent.unwrap_or(row.line).min(row.line)),
            }
        }
        if let Some(line) = sent.filter(|_| !new.is_empty()) {
            return Err(Error::usage(
                format!(
                    "the row that was on line {line} has run, and has since been changed or removed"
                ),
                "Put it back as it was. Or give another --out, and a file with only the rows that are still to run.",
            ));
        }
        failed.iter().try_for_each(|key| self.withdraw(key))
    }

    /// Writes the results afresh, and says how each row ended. Those of `retried` that failed are withdrawn.
    pub fn settle(&self, retried: Option<&Vec<String>>) -> Result<HashMap<String, Ending>, Error> {
        let mut endings: HashMap<_, _> =
            standing(&self.path)?.into_iter().map(|(key, row)| (key, row.status)).collect();
        for key in retried.into_iter().flatten() {
            if endings.get(key) == Some(&Ending::Failed) {
                self.withdraw(key)?;
                endings.remove(key);
            }
        }
        self.rewrite(&mut self.results.lock().unwrap_or_else(PoisonError::into_inner))?;
        Ok(endings)
    }

    /// Where the results were copied, each time that someone had edited them.
    pub fn copies(&self) -> Vec<PathBuf> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner).copies.clone()
    }

    fn rewrite(&self, results: &mut Results) -> Result<(), Error> {
        results.keep_edits(entries(&self.path)?.map_while(Result::ok).filter_map(|entry| {
            match entry {
                Entry::Row(_, row) => Some(*row),
                _ => None,
            }
        }))?;
        let has_heals = (self.finished()?)
            .try_fold(false, |has_any, row| row.map(|row| has_any || !row.healed.is_empty()))?;
        results.replace(self.finished()?, has_heals)
    }

    /// Read twice, so that no more than one row's outputs are in memory.
    pub fn finished(&self) -> Result<impl Iterator<Item = Result<Finished, Error>>, Error> {
        let last: HashSet<_> = standing(&self.path)?.into_values().map(|row| row.entry).collect();
        Ok(entries(&self.path)?.enumerate().filter_map(move |(at, entry)| match entry {
            Ok(Entry::Row(_, row)) if last.contains(&at) => Some(Ok(*row)),
            other => other.err().map(Err),
        }))
    }

    fn append(&self, entry: &Entry) -> Result<(), Error> {
        let line = entry.line()?;
        let file = &mut self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.write_all(line.as_bytes())
            .and_then(|()| file.sync_data())
            .map_err(|error| fault(&self.path, &error))
    }
}

/// In the journal of `out`, if there is one.
fn change_entries(out: &Path, change: impl Fn(&mut Entry)) -> Result<(), Error> {
    let path = out.with_added_extension("journal");
    if !path.exists() {
        return Ok(());
    }
    // Windows replaces no file that is open, and so itself protects one that is being written.
    let _claim = Some(claim(&path, out)?).filter(|_| cfg!(unix));
    let (mut text, mut has_changed) = (String::new(), false);
    for entry in entries(&path)? {
        let mut entry = entry?;
        let before = entry.line()?;
        change(&mut entry);
        let after = entry.line()?;
        has_changed |= before != after;
        text += &after;
    }
    if has_changed { Home::write(&path, text.as_bytes()) } else { Ok(()) }
}

/// The journal of `out`, which nothing else may write while it is open.
fn claim(path: &Path, out: &Path) -> Result<File, Error> {
    let whole = std::path::absolute(path).map_err(|error| fault(path, &error))?;
    Home::open_alone(&whole)?.ok_or_else(|| {
        let message = format!("another command is writing {}", out.display());
        Error::new(ErrorKind::Exists, message, "Wait for it to end.")
    })
}

/// How each row has ended, by its key. A fault in reading is an error, since a row that was missed would be sent again.
pub fn standing(path: &Path) -> Result<HashMap<String, Standing>, Error> {
    let mut rows = HashMap::new();
    for (at, entry) in entries(path)?.enumerate() {
        match entry? {
            Entry::Row(key, row) => {
                rows.insert(key, Standing { status: row.status, line: row.row, entry: at })
            }
            Entry::Withdrawn(key) => rows.remove(&key),
            Entry::Batch(_) => None,
        };
    }
    Ok(rows)
}

/// A line that a crash tore is passed over: nothing was done on the strength of it.
fn entries(path: &Path) -> Result<impl Iterator<Item = Result<Entry, Error>> + use<>, Error> {
    let (file, path) =
        (File::open(path).map_err(|error| Error::file(path, &error))?, path.to_owned());
    Ok(BufReader::new(file).split(b'\n').filter_map(move |line| match line {
        Ok(line) => match serde_json::from_slice(&line) {
            Err(error) if error.is_data() => Some(Err(Error::file(&path, &error.into()))),
            entry => entry.ok().map(Ok),
        },
        Err(error) => Some(Err(Error::file(&path, &error))),
    }))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_journal_that_cannot_be_read_does_not_pass_for_an_empty_one() {
        // On Unix a folder can be opened, and fails only when it is read.
        assert!(super::standing(&std::env::temp_dir()).is_err());
    }

    #[test]
    fn a_torn_line_is_passed_over_and_an_entry_of_another_shape_is_not() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "{\"batch\":{}}\n{\"row\":[\"a\",{\"ro").unwrap();
        assert!(super::standing(file.path()).unwrap().is_empty());
        std::fs::write(&file, "{\"batch\":{}}\n{\"row\":[\"a\",{\"line\":2}]}").unwrap();
        assert!(super::standing(file.path()).is_err());
    }
}

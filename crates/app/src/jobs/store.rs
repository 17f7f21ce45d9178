//! A job's files: the job, what its watch last saw, and the lock that keeps it from overlapping itself.

use std::fs::{self, File};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tabreel_home::Home;
use tabreel_home::settings::invalid;

use super::job::FORMAT;
use super::{Job, Kind};
use crate::{Error, ErrorKind};

const LONGEST_NAME: usize = 150;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct JobFile {
    path: PathBuf,
}

impl JobFile {
    /// It need not exist yet. Names that differ only in their case are one.
    pub fn named(home: &Home, kind: Kind, name: &str) -> Result<Self, Error> {
        let is_plain = |letter: char| !letter.is_control() && !"/\\:*?\"<>|".contains(letter);
        let name = name.trim();
        if name.is_empty() || name.len() > LONGEST_NAME || !name.chars().all(is_plain) {
            let hint = "Give a plain name such as prices. An address comes after the name.";
            return Err(Error::usage(format!("{name:?} cannot name a {}", kind.word()), hint));
        }
        Ok(Self {
            path: folder(home).join(format!("{}-{}.json", kind.word(), name.to_lowercase())),
        })
    }

    pub fn existing(home: &Home, kind: Kind, name: &str) -> Result<Self, Error> {
        let (file, word) = (Self::named(home, kind, name)?, kind.word());
        let hint = format!("`tabreel {word} list` shows those that there are.");
        let absent =
            || Error::new(ErrorKind::NotFound, format!("there is no {word} called {name:?}"), hint);
        file.path.is_file().then_some(file).ok_or_else(absent)
    }

    pub fn all(home: &Home, kind: Kind) -> Vec<Self> {
        let entries = fs::read_dir(folder(home)).into_iter().flatten().flatten();
        let is_job = |entry: &fs::DirEntry| {
            entry
                .file_name()
                .to_str()
                .is_some_and(|name| name.starts_with(kind.word()) && name.ends_with(".json"))
        };
        entries.filter(is_job).map(|entry| Self { path: entry.path() }).collect()
    }

    pub fn every(home: &Home) -> Vec<Self> {
        [Kind::Watch, Kind::Schedule].into_iter().flat_map(|kind| Self::all(home, kind)).collect()
    }

    pub fn load(&self) -> Result<Job, Error> {
        let hint = "If a newer Tabreel wrote it, upgrade Tabreel. Otherwise correct it, or delete the file.";
        let job: Job = serde_json::from_str(&Home::read(&self.path)?)
            .map_err(|error| invalid(&self.path, error.to_string(), hint))?;
        (job.format <= FORMAT)
            .then_some(job)
            .ok_or_else(|| invalid(&self.path, "its format is unknown".into(), hint))
    }

    pub fn must_be_new(&self, kind: Kind, name: &str) -> Result<(), Error> {
        let word = kind.word();
        let message = format!("there is a {word} called {:?} already", name.trim());
        let hint = format!("Give another name, or remove it first with `tabreel {word} remove`.");
        if self.path.exists() { Err(Error::new(ErrorKind::Exists, message, hint)) } else { Ok(()) }
    }

    pub fn create(&self, home: &Home, job: &Job) -> Result<(), Error> {
        let _editing = home.lock()?;
        self.must_be_new(job.task.kind(), &job.name)?;
        let _ = fs::remove_file(self.path.with_extension("seen"));
        write(&self.path, job)
    }

    /// A job that has been removed meanwhile stays removed.
    pub fn update<T: Default>(
        &self,
        home: &Home,
        change: impl FnOnce(&mut Job) -> T,
    ) -> Result<T, Error> {
        let _editing = home.lock()?;
        if !self.path.exists() {
            return Ok(T::default());
        }
        let mut job = self.load()?;
        let result = change(&mut job);
        write(&self.path, &job).map(|()| result)
    }

    pub fn remove(&self, home: &Home) -> Result<(), Error> {
        let _editing = home.lock()?;
        let _ = fs::remove_file(self.path.with_extension("seen"));
        if self.claim()?.is_some() {
            let _ = fs::remove_file(self.path.with_extension("lock"));
        }
        fs::remove_file(&self.path).map_err(|error| Error::file(&self.path, &error))
    }

    /// None while it is running, in any process.
    pub fn claim(&self) -> Result<Option<File>, Error> {
        let lock = Home::open(&self.path.with_extension("lock"))?;
        Ok(lock.try_lock().is_ok().then_some(lock))
    }

    pub fn seen<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        let path = self.path.with_extension("seen");
        let text = Some(Home::read(&path)?).filter(|text| !text.is_empty());
        let damaged = |error: serde_json::Error| {
            invalid(&path, error.to_string(), "Delete the file, and the watch starts afresh.")
        };
        text.map(|text| serde_json::from_str(&text).map_err(damaged)).transpose()
    }

    pub fn keep_seen(&self, seen: &impl Serialize) -> Result<(), Error> {
        if self.path.exists() { write(&self.path.with_extension("seen"), seen) } else { Ok(()) }
    }
}

fn write(path: &std::path::Path, value: &impl Serialize) -> Result<(), Error> {
    Home::write(path, &serde_json::to_vec_pretty(value).map_err(Error::internal)?)
}

pub(super) fn folder(home: &Home) -> PathBuf {
    home.data.join("jobs")
}

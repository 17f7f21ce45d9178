//! The pages of a crawl that are done and those that wait. A journal of them lets the same command go on.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabreel_home::Home;
use url::Url;

use super::{Crawl, Destination};
use crate::{Error, ErrorKind, GemId, Reading};

/// After this long, what was read is too old to go on from.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Waiting {
    pub url: Url,
    pub depth: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Visited {
    pub url: Url,
    pub depth: usize,
    #[serde(rename = "outcome")]
    pub ending: Ending,
    pub title: Option<String>,
    pub complete: bool,
    /// Why it was not read, or what it lacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gem: Option<GemId>,
    /// Of its title and text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Read,
    /// It is no page of the section, or is the same as another.
    Skipped,
    Failed,
}

/// A line of the journal.
#[derive(Serialize, Deserialize)]
struct Entry {
    done: Option<Visited>,
    found: Vec<Waiting>,
}

#[derive(Default)]
pub(super) struct Frontier {
    journal: Option<(PathBuf, File)>,
    known: HashSet<Url>,
    waiting: VecDeque<Waiting>,
    visited: Vec<Visited>,
    /// The addresses and the digests of what has been read.
    read: HashSet<String>,
}

impl Visited {
    pub(super) fn unread(page: &Waiting, ending: Ending, why: &str) -> Self {
        let (url, depth, message) = (page.url.clone(), page.depth, Some(why.to_owned()));
        Self {
            url,
            depth,
            ending,
            title: None,
            complete: false,
            message,
            file: None,
            gem: None,
            digest: None,
        }
    }

    pub(super) fn read(page: &Waiting, reading: &Reading) -> Self {
        Self {
            title: reading.title.clone(),
            complete: reading.complete,
            message: reading.warnings.iter().find(|it| it.incomplete).map(|it| it.message.clone()),
            digest: Some(digest(&format!("{:?}{}", reading.title, reading.content))),
            ..Self::unread(page, Ending::Read, "")
        }
    }

    /// The site has no such page, so nothing of it is missing.
    pub fn is_broken_link(&self) -> bool {
        self.message
            .as_ref()
            .is_some_and(|it| it.contains("answered 404") || it.contains("answered 410"))
    }
}

impl Frontier {
    pub fn open(home: &Home, crawl: &Crawl) -> Result<Self, Error> {
        let Crawl { url, depth, matching, excluding, under, destination, profile, .. } = crawl;
        if *destination == Destination::Nowhere {
            return Ok(Self::default());
        }
        let folder = home.state.join("crawls");
        Home::remove_older(&folder, KEPT_FOR);
        let path = folder.join(digest(&format!(
            "{url} {:?}",
            (depth, matching, excluding, under, destination, profile)
        )));
        let (file, unreadable) = (Home::open(&path)?, |error| Error::file(&path, &error));
        if file.try_lock().is_err() {
            return Err(Error::new(
                ErrorKind::Busy,
                "this crawl is running already",
                "Wait for it to end.",
            ));
        }
        let (mut frontier, mut found) = (Self::default(), Vec::new());
        for line in BufReader::new(&file).split(b'\n') {
            // The last line may have been cut short.
            let Ok(entry) = serde_json::from_slice::<Entry>(&line.map_err(unreadable)?) else {
                continue;
            };
            let is_there = |it: &Visited| it.file.as_ref().is_none_or(|file| file.exists());
            frontier.visited.extend(
                entry.done.filter(|it| {
                    (it.ending != Ending::Failed || it.is_broken_link()) && is_there(it)
                }),
            );
            found.extend(entry.found);
        }
        if frontier.visited.len() >= crawl.limit {
            drop(file);
            fs::remove_file(&path).map_err(unreadable)?;
            return Self::open(home, crawl);
        }
        frontier.known = frontier.visited.iter().map(|page| page.url.clone()).collect();
        frontier.read = frontier.visited.iter().filter_map(|page| page.digest.clone()).collect();
        frontier.waiting =
            found.into_iter().filter(|page| frontier.known.insert(page.url.clone())).collect();
        Ok(Self { journal: Some((path, file)), ..frontier })
    }

    /// Returns whether the start is still to be read, and then puts it first.
    pub fn begin(&mut self, start: &Waiting) -> bool {
        let is_new = self.is_new(&start.url);
        if is_new {
            self.waiting.push_front(start.clone());
        }
        is_new
    }

    /// True only once for each address.
    pub fn is_new(&mut self, url: &Url) -> bool {
        self.known.insert(url.clone())
    }

    /// Whether another address has led to the same place, or to the same text.
    pub fn has_read(&mut self, page: &Visited, arrived_at: &Url) -> bool {
        let is_new_place = self.read.insert(arrived_at.to_string());
        !(page.digest.clone().is_none_or(|digest| self.read.insert(digest)) && is_new_place)
    }

    pub fn next(&mut self) -> Option<Waiting> {
        self.waiting.pop_front()
    }

    pub fn done(&self) -> usize {
        self.visited.len()
    }

    pub fn left(&self) -> usize {
        self.waiting.len()
    }

    pub fn add(&mut self, found: Vec<Waiting>) -> Result<(), Error> {
        self.note(Entry { done: None, found })
    }

    pub fn finish(&mut self, page: Visited, found: Vec<Waiting>) -> Result<(), Error> {
        self.note(Entry { done: Some(page), found })
    }

    /// With nothing left to go on from, the next crawl starts afresh.
    pub fn close(self) -> Result<Vec<Visited>, Error> {
        if let Some((path, file)) = self.journal.filter(|_| self.waiting.is_empty()) {
            drop(file);
            fs::remove_file(&path).map_err(|error| Error::file(&path, &error))?;
        }
        Ok(self.visited)
    }

    fn note(&mut self, entry: Entry) -> Result<(), Error> {
        if let Some((path, file)) = &mut self.journal {
            let line = format!("\n{}", serde_json::to_string(&entry).map_err(Error::internal)?);
            file.write_all(line.as_bytes()).map_err(|error| Error::file(path, &error))?;
        }
        self.visited.extend(entry.done);
        self.waiting.extend(entry.found);
        Ok(())
    }
}

pub(super) fn digest(text: &str) -> String {
    tabreel_library::digest([&text.to_owned()])
}

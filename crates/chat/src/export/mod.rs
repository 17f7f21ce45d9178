//! ChatGPT's and Claude's account exports: a JSON file, or a zip or folder that holds some.
//!
//! One conversation is in memory at a time. The two formats are told apart by their keys, and
//! JSON files that hold no conversation, of which every export has a few, are passed over.

mod chatgpt;
mod citations;
mod claude;
mod fields;
mod files;
mod record;
mod values;
mod written;

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use tabreel_error::ErrorKind;

use crate::Conversation;
use record::Record;
use values::{Value, Values};

/// The most JSON that one export may hold, in bytes. Images and other attachments do not count.
pub const MAX_EXPORT_BYTES: u64 = 4 << 30;

#[derive(Debug)]
pub enum Event {
    Conversation(Box<Conversation>),
    /// A conversation with nothing in it that its owner was shown.
    Empty,
    Damaged(Damage),
    /// Bytes of JSON read, out of those found so far.
    Progress {
        done: u64,
        total: u64,
    },
}

/// A part of an export that could not be read. The rest is not affected.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Damage {
    /// The file, and the conversation within it if only one is concerned.
    pub place: String,
    pub reason: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} cannot be read: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} is a damaged zip file: {cause}", path.display())]
    BadZip { path: PathBuf, cause: zip::result::ZipError },
    #[error("{} holds no ChatGPT or Claude conversation", path.display())]
    NotAnExport { path: PathBuf },
    #[error("{} holds only links to an export's files, and no conversation", path.display())]
    OnlyLinks { path: PathBuf },
    #[error("{} holds more than 4 GB of JSON", path.display())]
    TooLarge { path: PathBuf },
}

tabreel_error::convert_from!(Error);

impl Error {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::TooLarge { .. } => ErrorKind::TooLarge,
            _ => ErrorKind::InvalidInput,
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Self::Unreadable { .. } => "Check the path and its permissions.",
            Self::BadZip { .. } => "Download the export again: the file may have been cut short.",
            Self::NotAnExport { .. } => {
                "Give the zip from ChatGPT's or Claude's \"Export data\", its conversations.json, or a folder from `tabreel library export`."
            }
            Self::OnlyLinks { .. } => {
                "Open its links in a browser that is logged in to the account, download the zip files, and import those that hold conversations. If the links have expired, export again."
            }
            Self::TooLarge { .. } => "Unpack it and import its conversation files one at a time.",
        }
    }
}

/// Reads every conversation at `path`, until `on_event` breaks.
pub fn read(path: &Path, on_event: &mut dyn FnMut(Event) -> ControlFlow<()>) -> Result<(), Error> {
    let mut reading =
        Reading { path, on_event, done: 0, total: 0, recognised: false, has_links: false };
    match files::read(&mut reading) {
        Err(Stop::Failed(error)) => Err(error),
        Ok(()) if !reading.recognised && reading.has_links => {
            Err(Error::OnlyLinks { path: path.to_owned() })
        }
        Ok(()) if !reading.recognised => Err(Error::NotAnExport { path: path.to_owned() }),
        Ok(()) | Err(Stop::Asked) => Ok(()),
    }
}

enum Stop {
    Asked,
    Failed(Error),
}

struct Reading<'a> {
    path: &'a Path,
    on_event: &'a mut dyn FnMut(Event) -> ControlFlow<()>,
    done: u64,
    total: u64,
    /// Whether anything so far has shown this to be an export.
    recognised: bool,
    has_links: bool,
}

impl Reading<'_> {
    /// Notes that there are `bytes` more to read.
    fn expect(&mut self, bytes: u64) -> Result<(), Stop> {
        self.total = self.total.saturating_add(bytes);
        if self.total > MAX_EXPORT_BYTES {
            return Err(Stop::Failed(Error::TooLarge { path: self.path.to_owned() }));
        }
        Ok(())
    }

    fn emit(&mut self, event: Event) -> Result<(), Stop> {
        (self.on_event)(event).continue_value().ok_or(Stop::Asked)
    }

    fn damaged(&mut self, place: &str, reason: impl ToString) -> Result<(), Stop> {
        self.recognised = true;
        self.emit(Event::Damaged(Damage { place: place.to_owned(), reason: reason.to_string() }))
    }

    fn json(&mut self, name: &str, size: u64, reader: &mut dyn Read) -> Result<(), Stop> {
        const MOST_DOUBTS: usize = 100;
        let mut values = Values::new(reader.take(size));
        let start = self.done;
        // What is not a conversation only counts as damage in a file that has conversations.
        let mut doubts: Vec<(String, String)> = Vec::new();
        let mut has_conversations = false;
        let mut has_links = false;
        let mut in_wreckage = false;
        let mut position = 0;
        while let Some(value) = values.next() {
            let record = match value {
                Value::Whole(json) => record::parse(json),
                Value::Broken { reason, start } => Record::broken(reason, start),
            };
            let is_broken = matches!(record, Record::Broken { .. });
            // The pieces of a broken conversation are reported once, with its start.
            if in_wreckage && !record.is_conversation() {
                continue;
            }
            in_wreckage = is_broken;
            has_conversations |= record.is_conversation();
            has_links |= matches!(record, Record::Links);
            position += 1;
            let place = |title: Option<String>| match title {
                Some(title) => format!("{name}, conversation {position} (\"{title}\")"),
                None => format!("{name}, conversation {position}"),
            };
            match record {
                Record::Read(read) if read.turns.is_empty() => self.emit(Event::Empty)?,
                Record::Read(read) => self.emit(Event::Conversation(read))?,
                Record::Malformed { title, reason } => doubts.push((place(title), reason)),
                _ if doubts.len() >= MOST_DOUBTS => {}
                Record::Broken { reason, .. } => doubts.push((place(None), reason)),
                Record::Other | Record::Links => {
                    doubts.push((place(None), "it has no messages".to_owned()))
                }
            }
            if has_conversations {
                self.recognised = true;
                doubts.drain(..).try_for_each(|(place, reason)| self.damaged(&place, reason))?;
            }
            self.emit(Event::Progress {
                done: start + values.offset().min(size),
                total: self.total,
            })?;
        }
        self.done = start + size;
        self.has_links |= has_links;
        let is_named_so = files::is_named_for_conversations(name);
        match values.failure() {
            Some(cause) if has_conversations || is_named_so => self.damaged(name, cause),
            // A new account's export is an empty list.
            None if is_named_so && position == 0 && size > 0 => {
                self.recognised = true;
                Ok(())
            }
            // One ruined part of a split export must not go unmentioned.
            _ if is_named_so
                && !has_conversations
                && !has_links
                && Path::new(name) != self.path =>
            {
                self.damaged(name, "no conversation in it can be read")
            }
            _ => Ok(()),
        }
    }
}

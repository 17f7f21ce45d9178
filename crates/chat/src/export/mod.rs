//! The account exports of ChatGPT, Claude, DeepSeek and Gemini: a file, or a zip or folder that holds some.
//!
//! One conversation is in memory at a time, or for Gemini one file. The formats are told apart by
//! their keys, and files that hold no conversation, of which every export has a few, are passed over.

mod branches;
mod chatgpt;
mod citations;
mod claude;
mod deepseek;
mod fields;
mod files;
mod gemini;
mod record;
mod values;
mod written;

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use tabreel_error::ErrorKind;

use crate::Conversation;
use gemini::{Activity, cards};
use record::Record;
use values::{Value, Values};

/// The most JSON that one export may hold, in bytes. Images and other attachments do not count.
pub const MAX_EXPORT_BYTES: u64 = 4 << 30;
const MAX_HTML_BYTES: u64 = 1 << 30;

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
    #[error("{} holds no ChatGPT, Claude, DeepSeek or Gemini conversation", path.display())]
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
                "Give an account's export as a zip or unpacked, a bookmarks file, a .docx or .epub file, or a folder from `tabreel library export`. In Google Takeout, Gemini's conversations are under My Activity > Gemini Apps."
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

    /// Takeout has a page for each of Google's products, and only Gemini's is read to its end.
    fn html(&mut self, name: &str, size: u64, reader: &mut dyn Read) -> Result<(), Stop> {
        let mut bytes = Vec::new();
        let is_read = reader.take(cards::HEAD_BYTES).read_to_end(&mut bytes).is_ok();
        if !is_read || !cards::begins(&tabreel_page::decode(&bytes).text) {
            // A download that failed may have left an error page under the name of a part.
            let is_part = files::is_named_for_conversations(name) && name.ends_with(".json");
            return match is_part && Path::new(name) != self.path {
                true => self.damaged(name, "no conversation in it can be read"),
                false => Ok(()),
            };
        }
        if size > MAX_HTML_BYTES {
            return self.damaged(name, "it is larger than 1 GB, so ask Takeout for JSON");
        }
        let failure = reader.take(size).read_to_end(&mut bytes).err();
        let html = tabreel_page::decode(&bytes).text;
        self.activity(cards::read(&html).collect())?;
        match failure {
            Some(cause) => self.damaged(name, cause),
            None if !html.contains("</html>") => {
                self.damaged(&format!("The end of {name}"), "it is cut short")
            }
            None => Ok(()),
        }
    }

    fn activity(&mut self, log: Vec<Activity>) -> Result<(), Stop> {
        self.recognised |= !log.is_empty();
        let mut conversations = gemini::conversations(log).into_iter();
        conversations.try_for_each(|conversation| self.conversation(conversation.into()))
    }

    fn conversation(&mut self, read: Box<Conversation>) -> Result<(), Stop> {
        self.emit(if read.turns.is_empty() { Event::Empty } else { Event::Conversation(read) })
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
        let mut log = Vec::new();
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
                Record::Read(read) => self.conversation(read)?,
                Record::Activity(activity) => log.push(activity),
                Record::OtherActivity => {}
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
        self.activity(log)?;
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

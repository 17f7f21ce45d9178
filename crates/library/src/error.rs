//! Why the library can fail.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;
use tabreel_error::ErrorKind;

use crate::GemId;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no gem with the id \"{0}\"")]
    NotFound(GemId),
    #[error("Gem {id} has no version {version}: the first is 1, and the last is {last}")]
    NoVersion { id: GemId, version: u32, last: usize },
    #[error("Gem {id} has no highlight \"{highlight}\"")]
    NoHighlight { id: GemId, highlight: String },
    #[error("{} is already there", path.display())]
    Exists { path: PathBuf },
    #[error("{} is not a sound backup of a library: {cause}", path.display())]
    BadBackup { path: PathBuf, cause: String },
    #[error("\"{0}\" is not a tag")]
    BadTag(String),
    #[error("{} is not a note from Tabreel: {reason}", path.display())]
    BadNote { path: PathBuf, reason: String },
    #[error("The library at {} is damaged: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{} was written by a newer Tabreel", path.display())]
    Newer { path: PathBuf },
    #[error("The disk that holds {} is full", path.display())]
    Full { path: PathBuf },
    #[error("Another process has kept the library at {} locked for 30 s", path.display())]
    Busy { path: PathBuf },
    #[error("{} cannot be used: {cause}", path.display())]
    Storage { path: PathBuf, cause: String },
}

tabreel_error::convert_from!(Error);

impl Error {
    /// A stable word for programs.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::NotFound(_) | Self::NoVersion { .. } | Self::NoHighlight { .. } => {
                ErrorKind::NotFound
            }
            Self::BadTag(_)
            | Self::BadNote { .. }
            | Self::Exists { .. }
            | Self::BadBackup { .. } => ErrorKind::InvalidInput,
            Self::Damaged { .. } => ErrorKind::LibraryDamaged,
            Self::Newer { .. } => ErrorKind::LibraryNewer,
            Self::Full { .. } => ErrorKind::DiskFull,
            Self::Busy { .. } => ErrorKind::Timeout,
            Self::Storage { .. } => ErrorKind::Storage,
        }
    }

    /// The next thing to do.
    pub fn hint(&self) -> &'static str {
        match self {
            Self::NotFound(_) => "Search or list the library for the gem's id.",
            Self::NoVersion { .. } => "`tabreel library history ID` lists them.",
            Self::NoHighlight { .. } => "`tabreel library show ID` lists them.",
            Self::Exists { .. } => {
                "Give another name, or a folder, in which a backup is named by its time."
            }
            Self::BadBackup { .. } => {
                "Nothing was changed. Give a file that `tabreel library backup` wrote, unpacked."
            }
            Self::BadTag(_) => "A tag is one line of 1 to 64 characters.",
            Self::BadNote { .. } => "Import a folder or file that `tabreel library export` wrote.",
            Self::Damaged { .. } => {
                "The file was left as it is. Run `tabreel library restore FILE` on a backup, or move it aside and import an export."
            }
            Self::Newer { .. } => "The file was left as it is. Upgrade Tabreel.",
            Self::Full { .. } => "Free some space and try again. What was saved before is intact.",
            Self::Busy { .. } => "Try again when the other process has finished.",
            Self::Storage { .. } => {
                "Check the path, its permissions and the free space on its disk."
            }
        }
    }

    pub(crate) fn database(path: &Path, error: rusqlite::Error) -> Self {
        let (path, cause) = (path.to_owned(), error.to_string());
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full { path },
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy { path },
            // With no code, it is a stored value that could not be decoded.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                Self::Damaged { path, cause }
            }
            Some(_) => Self::Storage { path, cause },
        }
    }

    pub(crate) fn file(path: &Path, error: io::Error) -> Self {
        let path = path.to_owned();
        match error.kind() {
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => Self::Full { path },
            _ => Self::Storage { path, cause: error.to_string() },
        }
    }
}

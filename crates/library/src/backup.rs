//! Copying the whole library to one file, and putting such a copy in its place.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::backup::{Backup, StepResult};
use serde::Serialize;

use crate::{Error, Library};

/// What a library or a backup holds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Contents {
    pub gems: u32,
    /// Other than the gems' current ones.
    pub versions: u32,
    pub pictures: u32,
}

#[derive(Debug)]
pub struct Restored {
    pub contents: Contents,
    /// Where the library that was replaced is now, if there was one.
    pub earlier: Option<PathBuf>,
}

impl Library {
    /// Writes a new file, which has that name only once it has been read back and found sound.
    pub fn back_up(&self, file: &Path) -> Result<Contents, Error> {
        if file.symlink_metadata().is_ok() {
            return Err(Error::Exists { path: file.to_owned() });
        }
        let failed = |cause| Error::file(file, cause);
        let whole = std::path::absolute(file).map_err(failed)?;
        let folder = whole.parent().unwrap_or(&whole);
        fs::create_dir_all(folder).map_err(failed)?;
        let copy = tempfile::NamedTempFile::new_in(folder).map_err(failed)?;
        self.connection().execute("VACUUM INTO ?", [copy.path().to_string_lossy()]).map_err(
            |cause| match Error::database(self.path(), cause) {
                Error::Full { .. } => Error::Full { path: file.to_owned() },
                other => other,
            },
        )?;
        copy.as_file().sync_all().map_err(failed)?;
        let contents = Self::open_copy(copy.path())?.verify()?;
        copy.persist_noclobber(file).map_err(|error| failed(error.error))?;
        Ok(contents)
    }

    /// Makes the library at `path` what `backup` holds. What it was is kept beside it.
    pub fn restore_backup(path: &Path, backup: &Path) -> Result<Restored, Error> {
        if fs::canonicalize(path)
            .is_ok_and(|own| fs::canonicalize(backup).is_ok_and(|it| it == own))
        {
            let cause = "it is the library itself".to_owned();
            return Err(Error::BadBackup { path: backup.to_owned(), cause });
        }
        let (source, contents) = Self::open_copy(backup)
            .and_then(|source| source.verify().map(|contents| (source, contents)))
            .map_err(|error| match error {
                Error::Damaged { path, cause } => Error::BadBackup { path, cause },
                other => other,
            })?;
        let mut earlier = path.exists().then(|| unused_name(path));
        let mut to_copy = earlier.as_deref();
        match Self::open(path).and_then(|library| library.verify()) {
            Err(Error::Damaged { .. } | Error::Newer { .. }) => {
                to_copy.take().map_or(Ok(()), |to| move_aside(path, to))?
            }
            checked => drop(checked?),
        }
        Self::open(path)?.become_copy_of(&source, to_copy)?;
        // One from an earlier release is migrated here.
        if Self::open(path)?.verify()? != contents {
            let cause = "it was changed while the backup was being restored".to_owned();
            return Err(Error::Storage { path: path.to_owned(), cause });
        }
        earlier.take_if(|earlier| !earlier.exists());
        Ok(Restored { contents, earlier })
    }

    /// In one transaction, so other processes see the old library or the new one.
    fn become_copy_of(mut self, source: &Self, earlier: Option<&Path>) -> Result<(), Error> {
        let path = self.path().to_owned();
        let (reader, failed) = (Self::open(&path)?, |cause| Error::database(&path, cause));
        let copying = Backup::new(source.connection(), self.connection_mut()).map_err(failed)?;
        let step = |pages| match copying.step(pages).map_err(failed)? {
            StepResult::More | StepResult::Done => Ok(()),
            _ => Err(Error::Busy { path: path.clone() }),
        };
        // This takes the lock, so that no save can fall between the copy and the replacement.
        step(0)?;
        earlier.map(|file| reader.back_up(file)).transpose()?;
        step(-1)
    }
}

fn unused_name(path: &Path) -> PathBuf {
    let named = |count| path.with_extension(format!("before-restore-{count}.db"));
    (1..).map(named).find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

/// With its log, which may hold its last saves.
fn move_aside(from: &Path, to: &Path) -> Result<(), Error> {
    for ending in ["-wal", "-shm", ""] {
        let [from, to] = [from, to].map(|path| {
            let mut name = path.as_os_str().to_owned();
            name.push(ending);
            PathBuf::from(name)
        });
        if from.exists() {
            fs::rename(&from, to).map_err(|cause| Error::file(&from, cause))?;
        }
    }
    Ok(())
}

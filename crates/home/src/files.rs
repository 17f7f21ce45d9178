//! Where Tabreel keeps its files, all of them private to the user.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use tabreel_error::{Error, ErrorKind};

/// Room for the lock file of the longest script.
const LARGEST_FILE: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Home {
    /// Settings, the site policy, keys and the token.
    pub config: PathBuf,
    /// The library, scripts, profiles and the extension.
    pub data: PathBuf,
    /// Sockets, logs and snapshots, none of which needs a backup.
    pub state: PathBuf,
}

impl Home {
    /// `TABREEL_HOME`, or else the platform's folders.
    pub fn find() -> Result<Self, Error> {
        if let Some(folder) = std::env::var_os("TABREEL_HOME").filter(|folder| !folder.is_empty()) {
            let folder = Path::new(&folder);
            return Ok(Self::at(
                &std::path::absolute(folder).map_err(|error| Error::file(folder, &error))?,
            ));
        }
        let platform = etcetera::base_strategy::choose_native_strategy().map_err(|error| {
            Error::new(ErrorKind::Io, error, "Set TABREEL_HOME to a folder of yours.")
        })?;
        let data = platform.data_dir().join("tabreel");
        // Windows gives a packaged application, and what that starts, a private copy of `%APPDATA%`.
        let own = platform.home_dir().join(".tabreel");
        if cfg!(windows) && (own.is_dir() || !data.is_dir()) {
            return Ok(Self::at(&own));
        }
        // On macOS the folder for preferences is meant for property lists only.
        let config = if cfg!(target_os = "macos") {
            data.clone()
        } else {
            platform.config_dir().join("tabreel")
        };
        let state =
            platform.state_dir().map_or_else(|| data.clone(), |state| state.join("tabreel"));
        Ok(Self { config, data, state })
    }

    pub fn at(folder: &Path) -> Self {
        Self { config: folder.to_owned(), data: folder.to_owned(), state: folder.to_owned() }
    }

    /// The arguments that run `host` or `tick` for this home, whatever the variables say.
    pub fn command(&self, name: &str) -> Vec<String> {
        let folders =
            [("--config", &self.config), ("--data", &self.data), ("--state", &self.state)];
        let flags = folders
            .into_iter()
            .flat_map(|(flag, path)| [flag.to_owned(), path.display().to_string()]);
        [name.to_owned()].into_iter().chain(flags).collect()
    }

    pub fn downloads(&self) -> PathBuf {
        self.data.join("downloads")
    }

    /// Where the files of one import wait.
    pub fn incoming(&self, batch: &str) -> Result<PathBuf, Error> {
        Ok(self.state.join("incoming").join(Self::word(batch)?))
    }

    /// What was sent and never taken, because its window closed, may be a spreadsheet of passwords.
    pub fn forget_incoming(&self) {
        Self::remove_older(&self.state.join("incoming"), Duration::from_secs(3600));
    }

    /// An id that is safe as a file's name.
    pub fn word(id: &str) -> Result<&str, Error> {
        let is_plain =
            !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        is_plain
            .then_some(id)
            .ok_or_else(|| Error::usage(format!("{id:?} is no id"), "Reload the page."))
    }

    /// Makes a folder, and any above it, that only the user can enter.
    pub fn make_folder(path: &Path) -> Result<(), Error> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path).map_err(|error| Error::file(path, &error))
    }

    /// Removes the files in a folder that were last written longer ago than `age`.
    pub fn remove_older(folder: &Path, age: Duration) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let written = entry.metadata().and_then(|file| file.modified());
            if written.is_ok_and(|at| at.elapsed().is_ok_and(|since| since > age)) {
                let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            }
        }
    }

    /// Replaces a private file in one step, so that no reader sees half of it.
    pub fn write(path: &Path, content: &[u8]) -> Result<(), Error> {
        // Settings are often a link into someone's dotfiles, which has to stay one.
        let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().unwrap_or(path);
        Self::make_folder(folder)?;
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(content)?;
            draft.as_file().sync_data()?;
            draft.persist(path)?;
            Ok(())
        };
        write().map_err(|error: io::Error| Error::file(path, &error))
    }

    /// A text file that people may edit. One that does not exist is empty.
    pub fn read(path: &Path) -> Result<String, Error> {
        match read_within(path, LARGEST_FILE) {
            Ok(Some(bytes)) => Ok(tabreel_page::decode(&bytes).text.into()),
            Ok(None) => {
                let message = format!("{} is larger than 256 MB", path.display());
                Err(Error::new(ErrorKind::TooLarge, message, "Restore it, or delete it.")
                    .in_input())
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
            Err(error) => Err(Error::file(path, &error)),
        }
    }

    /// Opens a private file, making it and its folder if need be.
    pub fn open(path: &Path) -> Result<File, Error> {
        Self::make_folder(path.parent().unwrap_or(path))?;
        appending().open(path).map_err(|error| Error::file(path, &error))
    }

    /// The same, or none if another process has opened it so. Anyone may still read it.
    #[cfg(not(windows))]
    pub fn open_alone(path: &Path) -> Result<Option<File>, Error> {
        Ok(Some(Self::open(path)?).filter(|file| file.try_lock().is_ok()))
    }

    /// On Windows a lock would keep readers out too, ourselves included.
    #[cfg(windows)]
    pub fn open_alone(path: &Path) -> Result<Option<File>, Error> {
        const FILE_SHARE_READ: u32 = 1;
        const ERROR_SHARING_VIOLATION: i32 = 32;
        Self::make_folder(path.parent().unwrap_or(path))?;
        match std::os::windows::fs::OpenOptionsExt::share_mode(&mut appending(), FILE_SHARE_READ)
            .open(path)
        {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
            opened => opened.map(Some).map_err(|error| Error::file(path, &error)),
        }
    }

    /// Held while a settings file is read, changed and written back.
    pub fn lock(&self) -> Result<File, Error> {
        let path = self.config.join(".lock");
        let file = Self::open(&path)?;
        file.lock().map_err(|error| Error::file(&path, &error))?;
        Ok(file)
    }

    /// Held by a server for as long as it listens on `port`, which marks its pages as our own.
    pub fn claim_port(&self, port: u16) -> Result<File, Error> {
        let path = self.state.join("ports").join(port.to_string());
        let file = Self::open(&path)?;
        file.lock().map_err(|error| Error::file(&path, &error))?;
        Ok(file)
    }

    pub fn serves(&self, port: u16) -> bool {
        File::open(self.state.join("ports").join(port.to_string()))
            .is_ok_and(|file| file.try_lock_shared().is_err())
    }
}

fn appending() -> fs::OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).read(true);
    options
}

/// None for a file of more than `limit` bytes. A pipe or a device tells no size, so it is read up to there.
pub fn read_within(path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > limit as u64 {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= limit).then_some(bytes))
}

//! The extension as a browser loads it: unpacked in a folder, or for Firefox in one file, which is all that its sandbox lets in.

use std::io::{self, Cursor, Write};
use std::path::PathBuf;

use tabreel_home::Home;
use tabreel_web::{EXTENSION, FIREFOX_MANIFEST};
use zip::write::SimpleFileOptions;

use crate::Error;

pub struct Extension {
    pub path: PathBuf,
    pub is_firefox: bool,
}

impl Extension {
    pub fn of(home: &Home, is_firefox: bool) -> Self {
        let name = if is_firefox { "extension-firefox.zip" } else { "extension" };
        Self { path: home.data.join(name), is_firefox }
    }

    pub fn write(self) -> Result<PathBuf, Error> {
        self.files()?.iter().try_for_each(|(path, content)| Home::write(path, content))?;
        Ok(self.path)
    }

    pub fn remove(&self) -> io::Result<()> {
        if self.is_firefox {
            std::fs::remove_file(&self.path)
        } else {
            std::fs::remove_dir_all(&self.path)
        }
    }

    pub fn is_current(&self) -> bool {
        let is_there = |(path, content)| std::fs::read(path).is_ok_and(|found| found == content);
        self.files().is_ok_and(|files| files.into_iter().all(is_there))
    }

    /// How the user loads it.
    pub fn steps(&self) -> String {
        let steps = match self.is_firefox {
            true => {
                "In Firefox, open about:debugging, choose This Firefox, press Load Temporary Add-on, and choose"
            }
            false => {
                "Open chrome://extensions, turn on Developer mode, press Load unpacked, and choose"
            }
        };
        format!("{steps} {}", self.path.display())
    }

    fn files(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, Error> {
        Ok(match self.is_firefox {
            true => vec![(self.path.clone(), for_firefox().map_err(Error::internal)?)],
            false => {
                EXTENSION.iter().map(|(name, it)| (self.path.join(name), it.to_vec())).collect()
            }
        })
    }
}

fn for_firefox() -> io::Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, content) in EXTENSION {
        archive.start_file(name, SimpleFileOptions::DEFAULT)?;
        archive.write_all(if name == "manifest.json" {
            FIREFOX_MANIFEST.as_bytes()
        } else {
            content
        })?;
    }
    Ok(archive.finish()?.into_inner())
}

//! The unpacked extension, in one folder for Firefox and one for the other browsers.

use std::path::PathBuf;

use tabreel_home::Home;
use tabreel_web::{EXTENSION, FIREFOX_MANIFEST};

use crate::Error;

pub struct Extension {
    pub folder: PathBuf,
    is_firefox: bool,
}

impl Extension {
    pub fn of(home: &Home, is_firefox: bool) -> Self {
        Self {
            folder: home.data.join(if is_firefox { "extension-firefox" } else { "extension" }),
            is_firefox,
        }
    }

    pub fn write(self) -> Result<PathBuf, Error> {
        self.files().try_for_each(|(path, content)| Home::write(&path, content))?;
        Ok(self.folder)
    }

    pub fn is_current(&self) -> bool {
        self.files().all(|(path, content)| std::fs::read(path).is_ok_and(|found| found == content))
    }

    /// How the user loads it.
    pub fn steps(&self) -> &'static str {
        match self.is_firefox {
            true => {
                "open about:debugging, choose This Firefox, press Load Temporary Add-on, and choose manifest.json in"
            }
            false => "open chrome://extensions, turn on Developer mode, and use Load unpacked on",
        }
    }

    fn files(&self) -> impl Iterator<Item = (PathBuf, &'static [u8])> {
        EXTENSION.iter().map(|&(name, content)| {
            let is_own = self.is_firefox && name == "manifest.json";
            (self.folder.join(name), if is_own { FIREFOX_MANIFEST.as_bytes() } else { content })
        })
    }
}

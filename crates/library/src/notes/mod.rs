//! Gems as Markdown files with YAML front matter, and back.

mod attachments;
mod export;
mod note;
mod yaml;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use tabreel_page::{Decoded, decode};

use crate::{Error, Gem};
pub use export::Exported;

const MAX_NOTE_BYTES: u64 = 256 << 20;
const MAX_FOLDER_DEPTH: usize = 16;

/// The Markdown files in a folder and below it, or the path itself if it is one.
pub fn find(path: &Path) -> Result<Vec<PathBuf>, Error> {
    find_files(path, &["md", "markdown"])
}

/// As [`find`], for the files that have one of these endings.
pub fn find_files(path: &Path, endings: &[&str]) -> Result<Vec<PathBuf>, Error> {
    let mut notes = Vec::new();
    let mut waiting = vec![(path.to_owned(), 0)];
    while let Some((path, depth)) = waiting.pop() {
        if path.is_dir() && depth < MAX_FOLDER_DEPTH {
            for entry in fs::read_dir(&path).map_err(|cause| Error::file(&path, cause))?.flatten() {
                let is_linked_folder = entry.path().is_symlink() && entry.path().is_dir();
                if !entry.file_name().to_string_lossy().starts_with('.') && !is_linked_folder {
                    waiting.push((entry.path(), depth + 1));
                }
            }
        } else if path.is_file()
            && path
                .extension()
                .is_some_and(|it| endings.iter().any(|ending| it.eq_ignore_ascii_case(ending)))
        {
            notes.push(path);
        }
    }
    notes.sort();
    Ok(notes)
}

/// `None` for a Markdown file that Tabreel did not write.
pub fn read(path: &Path) -> Result<Option<Gem>, Error> {
    Ok(load(path)?.map(|note::Note { mut gem, attachments, .. }| {
        gem.draft.pictures = attachments::read(path, attachments);
        gem
    }))
}

fn load(path: &Path) -> Result<Option<note::Note>, Error> {
    let bad = |reason: String| Error::BadNote { path: path.to_owned(), reason };
    let mut file = File::open(path).map_err(|cause| Error::file(path, cause))?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_NOTE_BYTES) {
        return Err(bad("it is larger than 256 MB".into()));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|cause| Error::file(path, cause))?;
    match decode(&bytes) {
        Decoded { text, guess: None, had_errors: false } => note::read(&text).map_err(bad),
        // A wrong guess would be saved over the gem's text.
        Decoded { text, .. } if note::is_ours(&text) => {
            Err(bad("it is not in UTF-8; save it again in that encoding".into()))
        }
        _ => Ok(None),
    }
}

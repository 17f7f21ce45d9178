//! Telling documents and bookmarks files from the rest of what is imported, and reading them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use tabreel_extract::{Input, Options};
use tabreel_home::read_within;
use tabreel_library::bookmarks::{self, Bookmarks};
use tabreel_library::{Gem, notes};

use crate::keep::drafts;
use crate::read::{Extracted, pictures};
use crate::{Error, ErrorKind, MAX_PAGE_BYTES, Via, Warning};

const DOCUMENT_ENDINGS: [&str; 3] = ["docx", "epub", "pdf"];
/// Bookmarks come with their icons.
const MOST_BOOKMARK_BYTES: usize = 256 << 20;

pub enum Kind {
    Document,
    Bookmarks,
    /// An account export, or nothing that is known.
    Other,
}

pub fn kind(path: &Path) -> Result<Kind, Error> {
    let mut head = Vec::new();
    // Reading a pipe would use it up. What cannot be read is reported by what reads exports.
    if !path.is_file()
        || File::open(path).and_then(|file| file.take(8192).read_to_end(&mut head)).is_err()
    {
        return Ok(Kind::Other);
    }
    if head.starts_with(b"mozLz40\0") {
        let message = format!("{} is a compressed backup of Firefox's", path.display());
        let hint =
            "In Firefox's Library window, choose Import and Backup > Export Bookmarks to HTML.";
        return Err(Error::new(ErrorKind::InvalidInput, message, hint));
    }
    let has = |text: &[u8]| head.windows(text.len()).any(|found| found == text);
    let is_zipped_document =
        head.starts_with(b"PK") && (has(b"application/epub+zip") || has(b"[Content_Types].xml"));
    Ok(match path.extension().and_then(|ending| ending.to_str()) {
        Some(ending) if DOCUMENT_ENDINGS.contains(&ending.to_lowercase().as_str()) => {
            Kind::Document
        }
        Some("doc") => Kind::Document,
        _ if head.starts_with(b"%PDF-")
            || is_zipped_document && path.extension().is_none_or(|it| it != "zip") =>
        {
            Kind::Document
        }
        _ if bookmarks::begins(&head) => Kind::Bookmarks,
        _ => Kind::Other,
    })
}

/// Word keeps a lock file, `~$NAME`, beside a document that is open.
pub fn documents_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut found = notes::find_files(folder, &DOCUMENT_ENDINGS)?;
    found.retain(|path| {
        path.file_name().is_some_and(|name| !name.to_string_lossy().starts_with("~$"))
    });
    Ok(found)
}

/// The same gem that reading the file and saving it would give.
pub fn document(path: &Path) -> Result<(Gem, Vec<Warning>), Error> {
    let read = || {
        let input = tabreel_extract::load(&bytes(path, MAX_PAGE_BYTES)?, None, None)?;
        let mut page =
            Extracted::from(tabreel_extract::extract_input(&input, &Options::default())?);
        if let Input::Other(other) = input {
            page.embedded = other.pictures;
        }
        let mut warnings: Vec<Warning> =
            page.document.warnings.drain(..).map(Warning::from).collect();
        warnings.extend(pictures::of_file(&mut page, None));
        let complete = warnings.iter().all(|warning| !warning.incomplete);
        Ok((drafts::of_extracted(page, complete, Via::File)?.into(), warnings))
    };
    read().map_err(|error| named(path, error))
}

pub fn bookmarks(path: &Path) -> Result<Bookmarks, Error> {
    let bytes = bytes(path, MOST_BOOKMARK_BYTES).map_err(|error| named(path, error))?;
    bookmarks::read(&bytes).map_err(|cause| {
        let message = format!("{} is a damaged bookmarks file: {cause}", path.display());
        Error::new(ErrorKind::InvalidInput, message, "Export the bookmarks again.")
    })
}

fn bytes(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let unreadable =
        |cause| Error::new(ErrorKind::InvalidInput, cause, "Check that you may read it.");
    read_within(path, limit).map_err(unreadable)?.ok_or_else(|| {
        let message = format!("larger than the limit of {} MB", limit >> 20);
        Error::new(ErrorKind::TooLarge, message, "Split it, or save it without embedded media.")
            .in_input()
    })
}

fn named(path: &Path, error: Error) -> Error {
    Error { message: format!("{}: {}", path.display(), error.message), ..error }
}

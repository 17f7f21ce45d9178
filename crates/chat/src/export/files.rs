//! Finding the JSON and HTML in a file, a folder, a zip, or a zip of zips.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::{Error, MAX_EXPORT_BYTES, Reading, Stop};

const MAX_FOLDER_DEPTH: usize = 8;

pub(super) fn read(reading: &mut Reading<'_>) -> Result<(), Stop> {
    let path = reading.path;
    if !path.is_dir() {
        let size = fs::metadata(path).map_err(|cause| unreadable(path, cause))?.len();
        reading.expect(if is_zip(path) { 0 } else { size })?;
        return read_file(reading, path);
    }
    let mut files = Vec::new();
    list(path, 0, &mut files).map_err(|cause| unreadable(path, cause))?;
    for file in files.iter().filter(|file| !is_zip(file) && !is_page(&file.to_string_lossy())) {
        reading.expect(fs::metadata(file).map_or(0, |metadata| metadata.len()))?;
    }
    for file in &files {
        match read_file(reading, file) {
            Err(Stop::Failed(error @ (Error::Unreadable { .. } | Error::BadZip { .. }))) => {
                reading.damaged(&file.display().to_string(), error)?;
            }
            other => other?,
        }
    }
    Ok(())
}

/// Names never decide what a file is, only whether finding nothing in it is worth a mention.
pub(super) fn is_named_for_conversations(name: &str) -> bool {
    name.rsplit(['/', '\\'])
        .next()
        .is_some_and(|name| name.to_lowercase().starts_with("conversations"))
}

fn read_file(reading: &mut Reading<'_>, path: &Path) -> Result<(), Stop> {
    let mut file = File::open(path).map_err(|cause| unreadable(path, cause))?;
    let name = path.display().to_string();
    let size = file.metadata().map_err(|cause| unreadable(path, cause))?.len();
    if is_zip(path) {
        let archive = ZipArchive::new(BufReader::new(file))
            .map_err(|cause| Stop::Failed(Error::BadZip { path: path.to_owned(), cause }))?;
        return read_zip(reading, &name, archive, Some(size));
    }
    read_text(reading, &name, size, &mut file)
}

fn read_text(
    reading: &mut Reading<'_>,
    name: &str,
    size: u64,
    reader: &mut dyn Read,
) -> Result<(), Stop> {
    // What cannot be read fails again below, where that is reported.
    let mut head = Vec::new();
    let _ = reader.take(256).read_to_end(&mut head);
    let is_html = tabreel_page::decode(&head).text.trim_start().starts_with('<');
    let whole = &mut head.as_slice().chain(reader);
    if is_html { reading.html(name, size, whole) } else { reading.json(name, size, whole) }
}

fn read_zip(
    reading: &mut Reading<'_>,
    zip_name: &str,
    mut archive: ZipArchive<BufReader<File>>,
    outermost_size: Option<u64>,
) -> Result<(), Stop> {
    let is_outermost = outermost_size.is_some();
    let room = MAX_EXPORT_BYTES + outermost_size.unwrap_or(0);
    let (mut entries, mut spilled) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let Ok(entry) = archive.by_index_raw(index) else {
            reading.damaged(zip_name, format!("entry {} cannot be read", index + 1))?;
            continue;
        };
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let is_nested = has_extension(&name, &["zip"]);
        if is_wanted(&name) && (is_outermost || !is_nested) {
            reading.expect(if is_nested || is_page(&name) { 0 } else { entry.size() })?;
            // Inner zips may be large with pictures, but cannot honestly be much larger than the outer one.
            spilled = spilled.saturating_add(if is_nested { entry.size() } else { 0 });
            if spilled > room {
                return Err(Stop::Failed(Error::TooLarge { path: reading.path.to_owned() }));
            }
            entries.push((format!("{zip_name}/{name}"), index, is_nested, entry.size()));
        }
    }
    entries.sort();
    for (name, index, is_nested, size) in entries {
        let outcome = archive.by_index(index).and_then(|mut entry| {
            Ok(if is_nested {
                read_zip(reading, &name, spill(&mut entry, size)?, None)
            } else {
                read_text(reading, &name, size, &mut entry)
            })
        });
        match outcome {
            Ok(outcome) => outcome?,
            Err(cause) => reading.damaged(&name, cause)?,
        }
    }
    Ok(())
}

/// A zip is read from its end, so one inside another has to be unpacked first.
fn spill(entry: &mut dyn Read, size: u64) -> Result<ZipArchive<BufReader<File>>, ZipError> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut entry.take(size), &mut file)?;
    file.rewind()?;
    ZipArchive::new(BufReader::new(file))
}

fn list(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() {
            if depth < MAX_FOLDER_DEPTH && !name.starts_with('.') {
                list(&entry.path(), depth + 1, files)?;
            }
        } else if is_wanted(&name) && entry.path().is_file() {
            files.push(entry.path());
        }
    }
    Ok(())
}

/// macOS adds a `._NAME` twin of each file to the zips that it makes.
fn is_wanted(name: &str) -> bool {
    let is_workspace_chat = has_extension(name, &["txt"]) && name.contains("conversation_");
    (has_extension(name, &["json", "jsonl", "zip"]) || is_page(name) || is_workspace_chat)
        && !name.split('/').any(|part| part.starts_with("._"))
}

/// Of most, only the start is read.
fn is_page(name: &str) -> bool {
    has_extension(name, &["html", "htm"])
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, found)| extensions.contains(&found.to_lowercase().as_str()))
}

fn is_zip(path: &Path) -> bool {
    let mut magic = [0; 2];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == *b"PK"
}

fn unreadable(path: &Path, cause: io::Error) -> Stop {
    Stop::Failed(Error::Unreadable { path: path.to_owned(), cause })
}

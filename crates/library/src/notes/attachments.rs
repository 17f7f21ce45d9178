//! A note's pictures, as files in a folder beside it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::digest::digest;
use crate::{Gem, MAX_PICTURE_BYTES, Picture};

const FOLDER: &str = "attachments/";

/// The address in the gem's text of each file, by its path from the note.
pub(super) type Attachments = BTreeMap<String, String>;

/// Another picture at the same address gets another name, so that an older note keeps its own.
pub(super) fn path_of(gem: &Gem, picture: &Picture) -> String {
    let digest = digest([picture.address.as_bytes(), &picture.bytes]).split_off(20);
    format!("{FOLDER}{}-{digest}.{}", gem.id, picture.extension)
}

/// Those that are still there. A note can name no file outside the folder.
pub(super) fn read(note: &Path, attachments: Attachments) -> Vec<Picture> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-.".contains(c);
    let read = |(path, address): (String, String)| {
        path.strip_prefix(FOLDER).filter(|name| name.chars().all(is_plain))?;
        let path = note.with_file_name(path);
        let file = path.symlink_metadata().ok()?;
        (file.is_file() && file.len() <= MAX_PICTURE_BYTES as u64).then_some(())?;
        Picture::new(address, fs::read(path).ok()?)
    };
    attachments.into_iter().filter_map(read).collect()
}

//! Documents that are zip files: telling which, and that it is safe to unpack.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use crate::Error;

const MOST_UNPACKED: u64 = 256 << 20;

pub(super) enum Package {
    Word,
    /// With whether any of its files is encrypted. Often only its fonts are.
    Book {
        has_encryption: bool,
    },
}

/// `None` for what is no zip file, or holds neither kind of document.
pub(super) fn kind(bytes: &[u8]) -> Result<Option<Package>, Error> {
    if is_encrypted_office_file(bytes) {
        return Err(Error::LockedDocument);
    }
    if !bytes.starts_with(b"PK\x03\x04") {
        return Ok(None);
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| {
        Error::NotAPage("a ZIP archive, Word document or EPUB book that is damaged or cut short")
    })?;
    let names =
        (0..archive.len()).filter_map(|at| Some(plain(archive.by_index_raw(at).ok()?.name_raw())));
    let names: Vec<String> = names.collect();
    let is_text = |name: &str| name.starts_with("word/document") && name.ends_with(".xml");
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    let package = if has("meta-inf/container.xml") {
        Package::Book { has_encryption: has("meta-inf/encryption.xml") }
    } else if names.iter().any(|name| is_text(name)) {
        Package::Word
    } else if names
        .iter()
        .any(|it| it.ends_with("/meta-inf/container.xml") || it.ends_with("/word/document.xml"))
    {
        let cause = "its files are inside a folder of the ZIP file, and have to be at its top";
        return Err(Error::BrokenDocument(cause.into()));
    } else {
        return Ok(None);
    };
    // The sizes that a zip file states may be false.
    let mut room = MOST_UNPACKED;
    for at in 0..archive.len() {
        let Ok(entry) = archive.by_index(at) else { continue };
        let (stated, mut rest) = (entry.size(), entry.take(room + 1));
        if stated <= room {
            // What cannot be unpacked is reported by whatever needs it.
            let _ = io::copy(&mut rest, &mut io::sink());
        }
        room =
            rest.limit().checked_sub(1).filter(|_| stated <= room).ok_or(Error::SwollenDocument)?;
    }
    Ok(Some(package))
}

fn plain(name: &[u8]) -> String {
    String::from_utf8_lossy(name).to_ascii_lowercase().replace('\\', "/")
}

/// With a password, Word puts the whole zip file into a container of its older format.
fn is_encrypted_office_file(bytes: &[u8]) -> bool {
    let stream: Vec<u8> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
    bytes.starts_with(b"\xd0\xcf\x11\xe0") && memchr::memmem::find(bytes, &stream).is_some()
}

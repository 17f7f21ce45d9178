use std::fs;
use std::path::Path;

use tabreel_library::Library;

use crate::{library, page, query};

#[track_caller]
fn assert_refused_untouched(path: &Path, kind: &str) {
    let before = fs::read(path).unwrap();
    let error =
        Library::open(path).and_then(|library| library.save(page("", "New", "text"))).unwrap_err();
    assert_eq!(error.kind().as_str(), kind, "{error}");
    assert!(error.to_string().contains(path.to_str().unwrap()));
    assert!(fs::read(path).unwrap() == before);
}

#[test]
fn a_newer_foreign_or_damaged_database_is_refused_and_left_alone() {
    let (library, folder) = library();
    library.save(page("", "Kept", "text")).unwrap();
    drop(library);
    let path = folder.path().join("library.db");
    let sound = fs::read(&path).unwrap();

    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
    assert_refused_untouched(&path, "library_newer");

    let mut scribbled = sound.clone();
    scribbled[4096..].fill(0xab);
    for bytes in [b"These are somebody's notes.".to_vec(), sound[..5000].to_vec(), scribbled] {
        fs::write(&path, bytes).unwrap();
        assert_refused_untouched(&path, "library_damaged");
    }

    let foreign = folder.path().join("foreign.db");
    rusqlite::Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE theirs (a)").unwrap();
    assert_refused_untouched(&foreign, "library_damaged");
}

#[test]
fn many_writers_can_create_and_fill_one_library_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("new/library.db");
    std::thread::scope(|scope| {
        for writer in 0..8 {
            scope.spawn(move || {
                let library = Library::open(path).unwrap();
                library.save(page("https://example.org/", "Shared", "text")).unwrap();
                library.save(page("", "Own", &writer.to_string())).unwrap();
            });
        }
    });
    assert_eq!(Library::open(path).unwrap().search(&query("")).unwrap().total, 9);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).unwrap()) & 0o777, 0o600);
}

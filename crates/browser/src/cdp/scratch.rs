//! The temporary folder of a browser that we launch.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::Duration;

const PREFIX: &str = "tabreel-browser-";

/// A private temporary folder. Its lock tells a later run whether its owner is still alive.
pub struct Scratch {
    pub path: PathBuf,
    lock: Option<File>,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        remove_abandoned();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let path = builder.prefix(PREFIX).tempdir()?.keep();
        let lock = File::create(path.join("lock.new"))?;
        lock.lock()?;
        fs::rename(path.join("lock.new"), path.join("lock"))?;
        Ok(Self { path, lock: Some(lock) })
    }

    pub fn remove(&mut self) {
        self.lock = None;
        // The browser's other processes may write for a moment longer.
        for _ in 0..50 {
            if fs::remove_dir_all(&self.path).is_ok() || !self.path.exists() {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.remove();
    }
}

/// Clears up after a run that was killed outright.
fn remove_abandoned() {
    for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && File::open(entry.path().join("lock")).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

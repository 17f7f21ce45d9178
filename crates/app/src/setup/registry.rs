//! The default values of keys under `HKCU`. Other systems have no registry, and no registration there names a key.

pub use system::{get, remove, set};

#[cfg(windows)]
mod system {
    use std::io;

    use windows_registry::CURRENT_USER;

    pub fn get(key: &str) -> Option<String> {
        CURRENT_USER.open(key).and_then(|key| key.get_string("")).ok()
    }

    pub fn set(key: &str, value: &str) -> io::Result<()> {
        CURRENT_USER.create(key).and_then(|key| key.set_string("", value)).map_err(io::Error::other)
    }

    pub fn remove(key: &str) -> io::Result<()> {
        CURRENT_USER.remove_tree(key).map_err(io::Error::other)
    }
}

#[cfg(not(windows))]
mod system {
    use std::io;

    pub fn get(_: &str) -> Option<String> {
        None
    }

    pub fn set(_: &str, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn remove(_: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

//! The processes that tests start.

use std::path::Path;
use std::process::{Child, Command};

/// Asked to end when it is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        if self.0.try_wait().unwrap().is_none() {
            signal("TERM", self.0.id());
            self.0.wait().unwrap();
        }
    }
}

/// The processes whose command line names `path`.
pub fn processes_naming(path: &Path) -> Vec<(u32, String)> {
    let listing = Command::new("ps").args(["-axww", "-o", "pid=,args="]).output().unwrap();
    let listing = String::from_utf8_lossy(&listing.stdout);
    let naming = listing.lines().filter(|line| line.contains(path.to_str().unwrap()));
    naming
        .filter_map(|line| line.trim().split_once(' '))
        .map(|(id, rest)| (id.parse().unwrap(), rest.to_owned()))
        .collect()
}

pub fn signal(name: &str, process: u32) {
    Command::new("kill").args([&format!("-{name}"), &process.to_string()]).output().unwrap();
}

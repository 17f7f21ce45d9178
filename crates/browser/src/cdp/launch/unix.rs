//! The browser gets its pipe as the descriptors 3 and 4, and ends when that closes.

use std::io;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::cdp::{Connection, transport};

/// The browser's process group.
pub struct Family(Pid);

pub fn spawn(mut command: Command, scratch: &Path) -> io::Result<(Connection, Child, Family)> {
    let (ours, theirs) = UnixStream::pair()?;
    let pipes = vec![
        FdMapping { parent_fd: theirs.try_clone()?.into(), child_fd: 3 },
        FdMapping { parent_fd: theirs.into(), child_fd: 4 },
    ];
    command.fd_mappings(pipes).map_err(io::Error::other)?.process_group(0);
    if super::is_root() {
        command.arg("--no-sandbox");
    }
    // The browser keeps a socket there, whose whole path has to fit in 104 bytes.
    let is_short = scratch.as_os_str().len() < 56;
    command.env("TMPDIR", if is_short { scratch } else { Path::new("/tmp") });
    ours.set_nonblocking(true)?;
    let (ours, child) = (tokio::net::UnixStream::from_std(ours)?, command.spawn()?);
    let family = Family(Pid::from_child(&child));
    Ok((transport::over_stream(ours), child, family))
}

impl Family {
    pub fn kill(&self) {
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}

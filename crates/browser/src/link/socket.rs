//! The host's socket, which only this user can open: a Unix socket in a private folder, or a named pipe.

pub use platform::{Listener, Stream, connect, is_running, parent_process};

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;

    use rustix::process::{Pid, test_kill_process};
    use tokio::net::{UnixListener, UnixStream};

    pub type Stream = UnixStream;

    pub struct Listener {
        pub address: String,
        listener: UnixListener,
        _folder: Option<tempfile::TempDir>,
    }

    impl Listener {
        pub fn bind(private_folder: &Path, name: &str) -> io::Result<Self> {
            let mut path = private_folder.join(format!("{name}.sock"));
            let mut folder = None;
            // A socket's path has to fit in 104 bytes.
            if path.as_os_str().len() > 100 || path.to_str().is_none() {
                let mut short = tempfile::Builder::new();
                short.prefix("tabreel-host-").permissions(PermissionsExt::from_mode(0o700));
                path = folder.insert(short.tempdir_in("/tmp")?).path().join("host.sock");
            }
            let listener = UnixListener::bind(&path)?;
            std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600))?;
            Ok(Self { address: path.display().to_string(), listener, _folder: folder })
        }

        pub async fn accept(&mut self) -> io::Result<Stream> {
            Ok(self.listener.accept().await?.0)
        }
    }

    impl Drop for Listener {
        fn drop(&mut self) {
            let _ = std::fs::remove_file(&self.address);
        }
    }

    pub async fn connect(address: &str) -> io::Result<Stream> {
        let stream = UnixStream::connect(address).await?;
        // Someone else could have taken the place of a folder in /tmp.
        if stream.peer_cred()?.uid() != rustix::process::geteuid().as_raw() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Ok(stream)
    }

    pub fn parent_process() -> Option<u32> {
        Some(std::os::unix::process::parent_id())
    }

    pub fn is_running(process: u32) -> bool {
        Pid::from_raw(process.cast_signed())
            .is_some_and(|process| test_kill_process(process).is_ok())
    }
}

#[cfg(windows)]
mod platform {
    use std::io;
    use std::path::Path;

    use tokio::net::windows::named_pipe::{
        ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions,
    };

    const ERROR_PIPE_BUSY: i32 = 231;

    pub type Stream = NamedPipeServer;

    /// A pipe's default security lets only its owner and administrators write to it.
    pub struct Listener {
        pub address: String,
        next: NamedPipeServer,
    }

    impl Listener {
        pub fn bind(_: &Path, name: &str) -> io::Result<Self> {
            let address = format!(r"\\.\pipe\tabreel-{name}");
            Ok(Self {
                next: ServerOptions::new().first_pipe_instance(true).create(&address)?,
                address,
            })
        }

        pub async fn accept(&mut self) -> io::Result<Stream> {
            self.next.connect().await?;
            Ok(std::mem::replace(&mut self.next, ServerOptions::new().create(&self.address)?))
        }
    }

    pub async fn connect(address: &str) -> io::Result<NamedPipeClient> {
        let mut poll = crate::wait::Poll::within(crate::wait::FIRST_CONTACT).briskly();
        loop {
            match ClientOptions::new().open(address) {
                Err(error)
                    if error.raw_os_error() == Some(ERROR_PIPE_BUSY) && poll.again().await => {}
                opened => return opened,
            }
        }
    }

    /// The host's parent is the shell that runs its launcher, which says nothing of the browser.
    pub fn parent_process() -> Option<u32> {
        None
    }

    pub fn is_running(_: u32) -> bool {
        false
    }
}

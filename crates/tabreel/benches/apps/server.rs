//! Starting an application on loopback, and looking into its database.

use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};

use rusqlite::Connection;
use tabreel_testbed::{Running, until};
use tempfile::TempDir;

/// An application that runs, with its data, until this is dropped.
pub struct Application {
    pub _server: Running,
    /// Its origin.
    pub site: String,
    pub database: Database,
    pub folder: TempDir,
}

pub fn python() -> Command {
    let mut command = Command::new(std::env::var("PYTHON").unwrap_or("python3".into()));
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Debian's PHP, from where it was unpacked.
pub fn php(apps: &Path) -> Command {
    let root = apps.join("php-8.2/usr");
    let mut command = Command::new(root.join("bin/php8.2"));
    let libraries = root.join(format!("lib/{}-linux-gnu", std::env::consts::ARCH));
    command.env("LD_LIBRARY_PATH", libraries).args(["-n", "-d", "display_errors=stderr", "-d"]);
    command.arg(format!("extension_dir={}", root.join("lib/php/20220829").display()));
    command.args(["-d", "zend_extension=opcache"]);
    let extensions =
        "ctype dom fileinfo iconv intl mbstring pdo pdo_sqlite sqlite3 tokenizer xml xmlreader";
    for extension in extensions.split(' ') {
        command.args(["-d", &format!("extension={extension}")]);
    }
    command
}

/// Runs a command that has to succeed, and returns what it printed.
#[track_caller]
pub fn output_of(command: &mut Command) -> String {
    let output = command.stdout(Stdio::piped()).stderr(Stdio::piped()).output().unwrap();
    let [said, errors] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?}\n{said}\n{errors}");
    said.into_owned()
}

pub fn listening(mut server: Command, port: u16) -> Running {
    let mut running = Running(server.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    until("the app listens", || {
        assert!(running.0.try_wait().unwrap().is_none(), "{server:?} has ended");
        TcpStream::connect(("127.0.0.1", port)).ok()
    });
    running
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

pub struct Database(Connection);

impl Database {
    pub fn open(file: &Path) -> Self {
        Self(Connection::open(file).unwrap())
    }

    #[track_caller]
    pub fn execute(&self, sql: &str) {
        self.0.execute_batch(sql).unwrap();
    }

    /// Every column has to be text.
    #[track_caller]
    pub fn query(&self, sql: &str) -> Vec<Vec<String>> {
        let mut query = self.0.prepare(sql).unwrap();
        let columns = query.column_count();
        let rows = query.query_map([], |row| (0..columns).map(|at| row.get(at)).collect());
        rows.unwrap().map(Result::unwrap).collect()
    }

    /// There has to be a row.
    #[track_caller]
    pub fn rows(&self, sql: &str) -> Vec<Vec<String>> {
        let rows = self.query(sql);
        assert!(!rows.is_empty(), "{sql}");
        rows
    }

    #[track_caller]
    pub fn row<const N: usize>(&self, sql: &str) -> [String; N] {
        self.rows(sql).remove(0).try_into().unwrap()
    }
}

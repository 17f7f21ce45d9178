//! Opening the file, migrating it, and transactions.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::Error;

/// Append only: a released migration never changes. `user_version` counts those applied.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1-gems.sql"),
    include_str!("migrations/2-runs.sql"),
    include_str!("migrations/3-versions.sql"),
    include_str!("migrations/4-passages.sql"),
];
/// "Tabr", which tells our file from another program's database.
const APPLICATION_ID: i32 = 0x5461_6272;
const PATIENCE: Duration = Duration::from_secs(30);
/// What SQLite needs for the index that its processes share.
const SHARED_INDEX_BYTES: usize = 32 << 10;

#[derive(Debug)]
pub struct Library {
    connection: Connection,
    path: PathBuf,
    /// It was opened on a full disk in a way that only serves for reading.
    is_read_only: bool,
}

/// Ways to open the file, each of which needs less room on the disk than the one before.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    Shared,
    /// The index of the log is kept in memory, so other processes have to wait.
    Alone,
    /// Not even an empty log can be made.
    WithoutLog,
}

impl Library {
    /// Creates the file if there is none. One that is damaged, foreign or newer is left untouched.
    /// On a full disk it can still be read.
    pub fn open(path: &Path) -> Result<Self, Error> {
        create_private(path).map_err(|cause| Error::file(path, cause))?;
        let (mut library, applied) = match Self::connect(path, Access::Shared) {
            Err(Error::Full { .. }) => Self::connect_without_room(path),
            connected => connected,
        }?;
        if applied < MIGRATIONS.len() {
            match library.write(migrate) {
                Err(Error::Full { .. }) if applied > 0 => {
                    library.read(|db| migrate_in_memory(db, applied))?;
                    library.is_read_only = true;
                }
                migrated => migrated?,
            }
        }
        Ok(library)
    }

    /// Opens a backup, or any copy of a library, and changes nothing in it or beside it.
    pub(crate) fn open_copy(path: &Path) -> Result<Self, Error> {
        let whole = std::path::absolute(path).map_err(|cause| Error::file(path, cause))?;
        fs::File::open(&whole).map_err(|cause| Error::file(path, cause))?;
        // A copy that was made of a library in use has its last saves in its log.
        let access = if log_of(&whole).exists() { Access::Alone } else { Access::WithoutLog };
        let (copy, applied) = Self::connect(&whole, access)?;
        if applied == 0 {
            return Err(Error::Damaged { path: path.to_owned(), cause: "it is empty".into() });
        }
        copy.read(|db| migrate_in_memory(db, applied))?;
        Ok(copy)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// For what SQLite does outside any transaction.
    pub(crate) fn connection(&self) -> &Connection {
        &self.connection
    }

    pub(crate) fn connection_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }

    /// With how many migrations the file has had.
    fn connect(path: &Path, access: Access) -> Result<(Self, usize), Error> {
        let failed = |cause| failure(path, cause);
        let connection = match url::Url::from_file_path(path) {
            Ok(address) if access == Access::WithoutLog => Connection::open_with_flags(
                format!("{address}?immutable=1"),
                OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
            ),
            _ => Connection::open(path),
        }
        .map_err(failed)?;
        connection.busy_timeout(PATIENCE).map_err(failed)?;
        if access == Access::Alone {
            // Two that wait for each other here would each hold a lock that the other needs.
            connection.busy_timeout(Duration::ZERO).map_err(failed)?;
            connection.pragma_update(None, "locking_mode", "exclusive").map_err(failed)?;
        }
        let is_read_only = access != Access::Shared;
        let library = Self { connection, path: path.to_owned(), is_read_only };
        let applied = library.applied()?;
        if !is_read_only {
            use_log(&library.connection).map_err(failed)?;
        }
        configure(&library.connection).map_err(failed)?;
        Ok((library, applied))
    }

    fn connect_without_room(path: &Path) -> Result<(Self, usize), Error> {
        let started = Instant::now();
        loop {
            match Self::connect(path, Access::Alone) {
                Err(Error::Busy { .. }) if started.elapsed() < PATIENCE => {
                    std::thread::sleep(Duration::from_millis(5));
                }
                Err(Error::Full { .. }) if !log_of(path).exists() => {
                    return Self::connect(path, Access::WithoutLog);
                }
                connected => return connected,
            }
        }
    }

    /// Runs `work` on one snapshot of the library.
    pub(crate) fn read<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        self.transaction(TransactionBehavior::Deferred, work)
    }

    /// Runs `work` as the only writer. All of it reaches the disk, or none.
    pub(crate) fn write<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        if self.is_read_only {
            return Err(Error::Full { path: self.path.clone() });
        }
        self.transaction(TransactionBehavior::Immediate, work)
    }

    /// The write-ahead log holds pages as they were, with text that has since been deleted.
    pub(crate) fn empty_log(&self) -> Result<(), Error> {
        let emptied = self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()));
        emptied.map_err(|cause| failure(&self.path, cause))
    }

    fn transaction<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        let run = || {
            let transaction = rusqlite::Transaction::new_unchecked(&self.connection, behavior)?;
            let value = work(&transaction)?;
            transaction.commit().map(|()| value)
        };
        run().map_err(|cause| failure(&self.path, cause))
    }

    fn applied(&self) -> Result<usize, Error> {
        let (application, version, tables): (i32, u32, u32) = self.read(|db| {
            let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                       FROM pragma_application_id, pragma_user_version";
            db.query_row(sql, [], |row| row.try_into())
        })?;
        let path = self.path.clone();
        if application != APPLICATION_ID && (application, version, tables) != (0, 0, 0) {
            return Err(Error::Damaged { path, cause: "it is another program's database".into() });
        }
        if version as usize > MIGRATIONS.len() {
            return Err(Error::Newer { path });
        }
        Ok(version as usize)
    }
}

/// SQLite reports a lack of room for its side files, and a quota, as any other failure.
fn failure(path: &Path, cause: rusqlite::Error) -> Error {
    let error = Error::database(path, cause);
    let try_writing = || {
        tempfile::tempfile_in(path.parent().unwrap_or(path))?.write_all(&[1; SHARED_INDEX_BYTES])
    };
    if matches!(error, Error::Storage { .. })
        && let Err(full @ Error::Full { .. }) = try_writing().map_err(|it| Error::file(path, it))
    {
        return full;
    }
    error
}

fn log_of(path: &Path) -> PathBuf {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    log.into()
}

fn use_log(db: &Connection) -> rusqlite::Result<()> {
    // SQLite does not wait for the lock that the first switch to WAL needs.
    let started = Instant::now();
    while let Err(error) = db.pragma_update(None, "journal_mode", "wal") {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)
            || started.elapsed() > PATIENCE
        {
            return Err(error);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

fn configure(db: &Connection) -> rusqlite::Result<()> {
    db.set_prepared_statement_cache_capacity(48);
    db.execute_batch(
        "PRAGMA synchronous = full; PRAGMA foreign_keys = on; PRAGMA cache_size = -32000;
         PRAGMA temp_store = memory; PRAGMA secure_delete = on;",
    )
}

fn migrate(db: &Connection) -> rusqlite::Result<()> {
    // Read again under the write lock: another process may have got there first.
    let applied: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    for (version, migration) in (1..).zip(MIGRATIONS).skip(applied as usize) {
        db.execute_batch(migration)?;
        db.pragma_update(None, "user_version", version)?;
    }
    db.pragma_update(None, "application_id", APPLICATION_ID)
}

/// Stands empty tables in for those that the file lacks. So a later migration may only add tables.
fn migrate_in_memory(db: &Connection, applied: usize) -> rusqlite::Result<()> {
    let mut missing = MIGRATIONS.iter().skip(applied);
    missing.try_for_each(|sql| db.execute_batch(&sql.replace(" TABLE ", " TABLE temp.")))
}

/// SQLite gives its side files the permissions of the main one.
fn create_private(path: &Path) -> std::io::Result<()> {
    // Closing any handle on a file drops this process's locks on it, so creation must not overlap
    // with another thread's connection.
    static CREATING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _alone = CREATING.lock();
    let (mut folders, mut file) = (fs::DirBuilder::new(), fs::OpenOptions::new());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    }
    folders.recursive(true).create(path.parent().unwrap_or(path))?;
    match file.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

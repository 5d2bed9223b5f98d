//! Making and opening the file, migrating it, and transactions on it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior, ffi};

use super::failures::*;
use super::journal;
use super::rows::{IN_PLAYERS_LOG, Rows};
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};

/// The version of the file format that this release writes.
pub const FORMAT: i64 = 2;
/// "DRED", by which SQLite files of other programs are told apart.
const APPLICATION: i64 = 0x4452_4544;
/// How long to wait for another process to finish its command.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Database {
    pub path: PathBuf,
    connection: Connection,
    /// The file as it was after the last transaction.
    stamp: Stamp,
}

/// What can be told of a file without opening it.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    /// Differs for another file at the same path, where the system says.
    identity: u64,
    length: u64,
    modified: Option<SystemTime>,
    is_read_only: bool,
}

/// What a transaction is for, and what its messages call the file.
#[derive(Clone, Copy)]
pub struct Access {
    pub writes: bool,
    /// The players are not told the file's path.
    pub players: bool,
}

impl Access {
    pub const READ: Self = Self { writes: false, players: false };

    fn name(self, path: &Path) -> String {
        if self.players { "The campaign".into() } else { format!("`{}`", path.display()) }
    }
}

impl Stamp {
    fn of(path: &Path, access: Access) -> Result<Self, Diagnostic> {
        let name = &access.name(path);
        let found = fs::metadata(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound if !access.players => {
                Diagnostic::error(format!("There is no campaign at {name}"))
                    .of_kind(ErrorKind::NotFound)
                    .help(format!("Start one with `dreadrule new {} RULES`.", path.display()))
            }
            _ => failure(format!("{name} cannot be opened: {error}")),
        })?;
        if !found.is_file() {
            return Err(not_a_campaign(name));
        }
        #[cfg(unix)]
        let identity = std::os::unix::fs::MetadataExt::ino(&found);
        #[cfg(not(unix))]
        let identity = 0;
        Ok(Self {
            identity,
            length: found.len(),
            modified: found.modified().ok(),
            is_read_only: found.permissions().readonly(),
        })
    }
}

/// Makes an empty file, never over another.
fn claim(path: &Path, advice: &str) -> Result<fs::File, Diagnostic> {
    fs::File::create_new(path).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Diagnostic::error(format!("`{}` exists already", path.display()))
                .of_kind(ErrorKind::Exists)
                .help(advice)
        }
        _ => failure(format!("`{}` cannot be made: {error}", path.display())),
    })
}

fn connect(path: &Path, name: &str, is_read_only: bool) -> Result<Connection, Diagnostic> {
    let access = if is_read_only {
        OpenFlags::SQLITE_OPEN_READ_ONLY
    } else {
        OpenFlags::SQLITE_OPEN_READ_WRITE
    };
    // With "./" before it, no name is taken for `:memory:` or a URI.
    let connection = Connection::open_with_flags(
        Path::new(".").join(path),
        access | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    );
    let connection = connection
        .and_then(|it| it.busy_timeout(PATIENCE).map(|()| it))
        .map_err(|error| explain(name, &error))?;
    // Only another program's database has a write-ahead log, and closing must not fold that into
    // it.
    if journal::beside(path, "-wal").exists() {
        _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
    }
    connection.set_prepared_statement_cache_capacity(32);
    Ok(connection)
}

/// Refuses a journal that a crash left for another copy of the file, before SQLite can play it into
/// this one.
fn check_journal(path: &Path, name: &str) -> Result<(), Diagnostic> {
    if !journal::beside(path, "-journal").exists() {
        return Ok(());
    }
    // A connection that cannot write tells a crash's journal from one that another process is
    // using.
    let probe = connect(path, name, true)?
        .pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0));
    let is_from_crash = probe.is_err_and(|error| {
        error
            .sqlite_error()
            .is_some_and(|it| it.extended_code.get() == ffi::SQLITE_READONLY_ROLLBACK)
    });
    if is_from_crash && !journal::belongs_to(path).unwrap_or(true) {
        Err(foreign_journal(name))
    } else {
        Ok(())
    }
}

impl Database {
    /// `fill` writes the first rows.
    pub fn create(
        path: &Path,
        fill: impl FnOnce(Rows) -> Result<(), Diagnostic>,
    ) -> Result<Self, Problems> {
        claim(path, "`new` never overwrites. Choose another name, or carry on with `play`.")?;
        let name = Access::READ.name(path);
        let made = connect(path, &name, false).and_then(|connection| {
            let rows = Rows { connection: &connection, name: &name };
            make_durable(rows)?;
            rows.batch(&format!(
                "BEGIN; PRAGMA application_id = {APPLICATION}; {}",
                include_str!("schema.sql")
            ))?;
            migrate(rows, 1)?;
            fill(rows)?;
            rows.batch("COMMIT")?;
            Ok(Self { path: path.into(), stamp: Stamp::of(path, Access::READ)?, connection })
        });
        Ok(made.inspect_err(|_| _ = fs::remove_file(path))?)
    }

    pub fn open(path: &Path) -> Result<Self, Problems> {
        let name = Access::READ.name(path);
        let stamp = Stamp::of(path, Access::READ)?;
        let mut database = Self {
            path: path.into(),
            connection: connect(path, &name, stamp.is_read_only)?,
            stamp,
        };
        database.transaction(Access::READ, |_| Ok(()))?;
        Ok(database)
    }

    /// Opens the file anew if another program has changed it, and gives whether one has.
    pub fn refresh(&mut self, access: Access) -> Result<bool, Diagnostic> {
        let name = access.name(&self.path);
        let now = Stamp::of(&self.path, access)?;
        if now == self.stamp {
            return Ok(false);
        }
        self.connection = connect(&self.path, &name, now.is_read_only)?;
        let before = std::mem::replace(&mut self.stamp, now);
        if access.writes && before.identity != now.identity {
            Err(replaced(&name))
        } else {
            Ok(true)
        }
    }

    /// All of `work` is stored, or none of it. The first that writes to a file of an older format
    /// migrates it.
    pub fn transaction<T>(
        &mut self,
        access: Access,
        work: impl FnOnce(Rows) -> Result<T, Problems>,
    ) -> Result<T, Problems> {
        let name = &access.name(&self.path);
        check_journal(&self.path, name)?;
        if access.writes {
            if self.stamp.is_read_only {
                return Err(read_only(name).into());
            }
            make_durable(Rows { connection: &self.connection, name })?;
        }
        let behaviour = if access.writes {
            TransactionBehavior::Immediate
        } else {
            TransactionBehavior::Deferred
        };
        let transaction = self
            .connection
            .transaction_with_behavior(behaviour)
            .map_err(|error| explain(name, &error))?;
        let rows = Rows { connection: &transaction, name };
        let format = recognise(rows, &self.path)?;
        if access.writes {
            migrate(rows, format)?;
        }
        let done = work(rows)?;
        transaction.commit().map_err(|error| explain(name, &error))?;
        if access.writes {
            self.stamp = Stamp::of(&self.path, access).unwrap_or(self.stamp);
        }
        Ok(done)
    }

    /// The file as it is between two transactions.
    pub fn bytes(&mut self) -> Result<Vec<u8>, Diagnostic> {
        let name = Access::READ.name(&self.path);
        Ok(self
            .connection
            .serialize(rusqlite::MAIN_DB)
            .map_err(|error| explain(&name, &error))?
            .to_vec())
    }

    /// Writes `bytes` to a new file, whole or not at all.
    pub fn write_copy(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        let name = Access::READ.name(path);
        if journal::beside(path, "-journal").exists() && !path.exists() {
            return Err(foreign_journal(&name));
        }
        claim(path, "`backup` never overwrites. Choose another name.")?;
        let partial = journal::beside(path, "-partial");
        let written = fs::File::create_new(&partial).and_then(|mut file| {
            let done = file
                .write_all(bytes)
                .and_then(|()| file.sync_all())
                .and_then(|()| fs::rename(&partial, path));
            done.inspect_err(|_| _ = fs::remove_file(&partial))
        });
        written.map_err(|error| {
            _ = fs::remove_file(path);
            failure(format!("{name} cannot be written: {error}"))
        })
    }
}

/// A commit is the removal of the journal, which only these settings make safe from a power cut.
fn make_durable(rows: Rows) -> Result<(), Diagnostic> {
    rows.batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
}

/// Brings a file of this format up to date.
fn migrate(rows: Rows, format: i64) -> Result<(), Diagnostic> {
    // Written every time, so that each journal starts with the first page, which tells whose it is.
    rows.batch(&format!("PRAGMA user_version = {FORMAT}"))?;
    if format < 2 {
        rows.batch(include_str!("format-2.sql"))?;
        rows.batch(&format!(
            "CREATE INDEX players_log ON entries (number) WHERE {IN_PLAYERS_LOG}"
        ))?;
    }
    Ok(())
}

/// Gives the file's format, if this release can read it.
fn recognise(Rows { connection, name }: Rows, path: &Path) -> Result<i64, Diagnostic> {
    let pragma = |pragma: &str| {
        connection
            .pragma_query_value(None, pragma, |row| row.get::<_, i64>(0))
            .map_err(|error| explain(name, &error))
    };
    if pragma("application_id")? != APPLICATION {
        return Err(not_a_campaign(name));
    }
    // SQLite would fill a last page that is cut short with zeros.
    let page = pragma("page_size")? as u64;
    let is_cut = fs::metadata(path).is_ok_and(|found| !found.len().is_multiple_of(page));
    match pragma("user_version")? {
        1..=FORMAT if is_cut => Err(damaged(name, "its end is missing")),
        format @ 1..=FORMAT => Ok(format),
        format if format > FORMAT => {
            let message = format!(
                "{name} has format version {format}, which is newer than this dreadrule's version \
                 {FORMAT}"
            );
            Err(failure(message)
                .help("Open it with a newer dreadrule. The file has not been touched."))
        }
        _ => Err(not_a_campaign(name)),
    }
}

//! Making and opening the file, and transactions on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::failures::{damaged, explain, not_a_campaign, read_only};
use super::rows::{Head, Rows};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::campaign::{Ledger, Rulebook};

/// The version of the file format that this release writes.
pub const FORMAT: i64 = 1;
/// "DRED", by which SQLite files of other programs are told apart.
const APPLICATION: i64 = 0x4452_4544;
/// How long to wait for another process to finish its command.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Database {
    pub path: PathBuf,
    connection: Connection,
    is_read_only: bool,
}

impl Database {
    pub fn create(
        path: &Path,
        seed: u64,
        ledger: Ledger,
        rulebook: &Rulebook,
    ) -> Result<Self, Problems> {
        fs::File::create_new(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::AlreadyExists => {
                Diagnostic::error(format!("`{}` exists already", path.display()))
                    .help("`new` never overwrites. Choose another name, or carry on with `play`.")
            }
            _ => Diagnostic::error(format!("`{}` cannot be made: {error}", path.display())),
        })?;
        let made = Self::connect(path).map_err(Problems::from).and_then(|mut database| {
            database.transaction(true, |rows| {
                rows.batch(&format!(
                    "PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}; {}",
                    include_str!("schema.sql")
                ))?;
                let mut head = Head { seed, turn: 0, entries: 0, ledger };
                head.ledger.rules.rulebook = rows.add_rulebook(rulebook)?;
                Ok(rows.set_head(head)?)
            })?;
            Ok(database)
        });
        made.inspect_err(|_| _ = fs::remove_file(path))
    }

    pub fn open(path: &Path) -> Result<Self, Problems> {
        let mut database = Self::connect(path)?;
        database.transaction(false, |rows| Ok(Self::recognise(rows)?))?;
        // A commit is the removal of the journal, which only this setting makes safe from a power cut.
        database
            .connection
            .pragma_update(None, "synchronous", "EXTRA")
            .map_err(|error| explain(path, &error))?;
        Ok(database)
    }

    fn recognise(Rows { connection, path }: Rows) -> Result<(), Diagnostic> {
        let pragma = |name: &str| {
            connection
                .pragma_query_value(None, name, |row| row.get::<_, i64>(0))
                .map_err(|error| explain(path, &error))
        };
        if pragma("application_id")? != APPLICATION {
            return Err(not_a_campaign(path));
        }
        // SQLite would fill a last page that is cut short with zeros.
        let page = pragma("page_size")? as u64;
        match pragma("user_version")? {
            FORMAT if fs::metadata(path).is_ok_and(|found| !found.len().is_multiple_of(page)) => {
                Err(damaged(path, "its end is missing"))
            }
            FORMAT => Ok(()),
            version if version > FORMAT => {
                let message = format!(
                    "`{}` has format version {version}, which is newer than this dreadrule's version {FORMAT}",
                    path.display()
                );
                Err(Diagnostic::error(message)
                    .help("Open it with a newer dreadrule. The file has not been touched."))
            }
            _ => Err(not_a_campaign(path)),
        }
    }

    fn connect(path: &Path) -> Result<Self, Diagnostic> {
        let found = fs::metadata(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                Diagnostic::error(format!("There is no campaign at `{}`", path.display()))
                    .help(format!("Start one with `dreadrule new {} RULES`.", path.display()))
            }
            _ => Diagnostic::error(format!("`{}` cannot be opened: {error}", path.display())),
        })?;
        if !found.is_file() {
            return Err(not_a_campaign(path));
        }
        let is_read_only = found.permissions().readonly();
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
            .and_then(|connection| connection.busy_timeout(PATIENCE).map(|()| connection))
            .map_err(|error| explain(path, &error))?;
        // Only another program's database has a write-ahead log, and closing must not fold that into it.
        let mut log = path.as_os_str().to_owned();
        log.push("-wal");
        if Path::new(&log).exists() {
            _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        }
        connection.set_prepared_statement_cache_capacity(32);
        Ok(Self { path: path.into(), connection, is_read_only })
    }

    /// All of `work` is stored, or none of it.
    pub fn transaction<T>(
        &mut self,
        writes: bool,
        work: impl FnOnce(Rows) -> Result<T, Problems>,
    ) -> Result<T, Problems> {
        let path = &self.path;
        if writes && self.is_read_only {
            return Err(read_only(path).into());
        }
        let behaviour =
            if writes { TransactionBehavior::Immediate } else { TransactionBehavior::Deferred };
        let transaction = self
            .connection
            .transaction_with_behavior(behaviour)
            .map_err(|error| explain(path, &error))?;
        let done = work(Rows { connection: &transaction, path })?;
        transaction.commit().map_err(|error| explain(path, &error))?;
        Ok(done)
    }
}

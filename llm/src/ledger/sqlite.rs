//! The ledger in a file.

use std::fs::OpenOptions;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use sqlx::Sqlite;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePool, SqlitePoolOptions, SqliteQueryResult, SqliteSynchronous};

use super::sql::{self, Dialect, failed};
use super::{LONGEST, Ledger, LedgerError, tables};

/// `SQLITE_BUSY`, which is the low byte of each of its extended codes.
const BUSY: u32 = 5;

impl Dialect for Sqlite {
    const NOW: &'static str = "CAST(unixepoch('subsec') * 1000 AS INTEGER)";
    const BEGIN_ALONE: &'static str = "BEGIN IMMEDIATE";

    fn rows_affected(result: &SqliteQueryResult) -> u64 {
        result.rows_affected()
    }
}

impl Ledger {
    /// Opens the ledger in an SQLite file, which the processes of one machine can share.
    ///
    /// A file that is missing is made, for its owner alone to read.
    ///
    /// # Errors
    ///
    /// When the file cannot be made or is no database, or its ledger has a newer format.
    pub async fn sqlite(path: impl AsRef<Path>) -> Result<Self, LedgerError> {
        let path = path.as_ref();
        let file = create_private(path)
            .map_err(|error| LedgerError::Database(format!("cannot make {}: {error}", path.display()).into()))?;
        // SQLite has one writer at a time, and a queue is quicker and fairer than its sleeping and trying again.
        let pool = SqlitePoolOptions::new().max_connections(1).test_before_acquire(false).acquire_timeout(LONGEST);
        let pool = pool.connect_with(durable().filename(file)).await.map_err(failed)?;
        let format = tables::set_up::<Sqlite>(&mut *pool.acquire().await.map_err(failed)?).await.map_err(failed)?;
        let ledger = sql::ledger(pool.clone(), format)?;
        write_ahead(&pool).await.map_err(failed)?;
        Ok(ledger)
    }
}

/// On macOS, `fsync` leaves the data in the drive's cache, and only `fullfsync` gets it onto the disk.
fn durable() -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .synchronous(SqliteSynchronous::Full)
        .pragma("fullfsync", "ON")
        .busy_timeout(Ledger::TIMEOUT)
}

/// Gives the file's absolute path, which SQLite cannot take for `:memory:` or a URI.
fn create_private(path: &Path) -> io::Result<PathBuf> {
    // Closing a file drops every lock that the process has on it, so no other thread may get to SQLite meanwhile.
    static CREATING: Mutex<()> = Mutex::new(());
    let _alone = CREATING.lock();

    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    // SQLite gives its side files the same permissions.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.open(path).map(drop) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => std::path::absolute(path),
    }
}

/// Turns on the write-ahead log, for good. This is the one step for which SQLite does not wait by itself.
async fn write_ahead(pool: &SqlitePool) -> Result<(), sqlx::Error> {
    let deadline = Instant::now() + Ledger::TIMEOUT;
    loop {
        match sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(pool).await {
            Err(error) if is_busy(&error) && Instant::now() < deadline => {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
            result => return result.map(drop),
        }
    }
}

fn is_busy(error: &sqlx::Error) -> bool {
    let code = error.as_database_error().and_then(|error| error.code()?.parse::<u32>().ok());
    code.is_some_and(|code| code & 0xff == BUSY)
}

#[cfg(test)]
mod tests {
    use sqlx::ConnectOptions;

    #[test]
    fn commits_are_flushed_in_full_by_an_sqlite_that_keeps_them() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let (is_full, version): (bool, String) = runtime.block_on(async {
            let mut connection = super::durable().in_memory(true).connect().await.unwrap();
            let query = sqlx::query_as("SELECT fullfsync, sqlite_version() FROM pragma_fullfsync");
            query.fetch_one(&mut connection).await.unwrap()
        });
        let version: Vec<u32> = version.split('.').map(|part| part.parse().unwrap()).collect();
        assert!(is_full && version >= vec![3, 51, 3], "{version:?}");
    }
}

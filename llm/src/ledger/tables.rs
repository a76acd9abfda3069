//! The ledger's tables, and the steps from each format to the next. `docs/stored-formats.md` specifies them.

use sqlx::{Connection, Executor, FromRow, IntoArguments};

use super::error::FORMAT;
use super::sql::Dialect;

const READ_FORMAT: &str = "SELECT format FROM driftlock_ledger_format";

const CREATE_FORMAT: &str = "CREATE TABLE IF NOT EXISTS driftlock_ledger_format (format BIGINT NOT NULL)";

/// Each step with the format that it leads to. A new database takes them all, so it is the same as a migrated one.
const MIGRATIONS: [(i64, &str); 2] = [(1, TO_FORMAT_1), (FORMAT, TO_FORMAT_2)];

const TO_FORMAT_1: &str = "
    CREATE TABLE driftlock_ledger (
        effect_id TEXT NOT NULL PRIMARY KEY,
        tenant TEXT NOT NULL,
        tool TEXT NOT NULL,
        version TEXT NOT NULL,
        arguments_digest TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('running', 'unknown', 'free', 'done')),
        attempt BIGINT NOT NULL,
        started_at BIGINT NOT NULL,
        lease_until BIGINT NOT NULL,
        changed_at BIGINT NOT NULL,
        result TEXT
    );
    CREATE TABLE driftlock_questions (
        effect_id TEXT NOT NULL,
        digest TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('open', 'confirmed', 'refused')),
        keep_until BIGINT NOT NULL,
        PRIMARY KEY (effect_id, digest)
    );
    INSERT INTO driftlock_ledger_format VALUES (1)";

/// Columns that may be null are added without rewriting a row, however large the table is.
const TO_FORMAT_2: &str = "
    ALTER TABLE driftlock_ledger ADD COLUMN principal TEXT;
    ALTER TABLE driftlock_ledger ADD COLUMN confirmed_by TEXT;
    ALTER TABLE driftlock_ledger ADD COLUMN ids TEXT;
    ALTER TABLE driftlock_questions ADD COLUMN tenant TEXT;
    ALTER TABLE driftlock_questions ADD COLUMN principal TEXT;
    ALTER TABLE driftlock_questions ADD COLUMN tool TEXT;
    ALTER TABLE driftlock_questions ADD COLUMN version TEXT;
    ALTER TABLE driftlock_questions ADD COLUMN arguments_digest TEXT;
    ALTER TABLE driftlock_questions ADD COLUMN ids TEXT;
    ALTER TABLE driftlock_questions ADD COLUMN asked_at BIGINT;
    ALTER TABLE driftlock_questions ADD COLUMN answered_by TEXT;
    ALTER TABLE driftlock_questions ADD COLUMN answered_at BIGINT;
    UPDATE driftlock_ledger_format SET format = 2";

/// Makes or migrates the tables, all or nothing, and gives the format that they then have.
pub(super) async fn set_up<DB: Dialect>(connection: &mut DB::Connection) -> Result<i64, sqlx::Error>
where
    for<'c> &'c mut DB::Connection: Executor<'c, Database = DB>,
    for<'r> (i64,): FromRow<'r, DB::Row>,
    DB::Arguments: IntoArguments<DB>,
{
    let read_format = || sqlx::query_scalar::<DB, i64>(READ_FORMAT);
    // Reading first lets a role that may not change tables use those that are there.
    if let Ok(format @ FORMAT..) = read_format().fetch_one(&mut *connection).await {
        return Ok(format);
    }
    let mut transaction = connection.begin_with(DB::BEGIN_ALONE).await?;
    sqlx::raw_sql(CREATE_FORMAT).execute(&mut *transaction).await?;
    // Another process may have done the work while this one waited.
    let format = read_format().fetch_optional(&mut *transaction).await?.unwrap_or(0);
    for (leads_to, migration) in MIGRATIONS {
        if leads_to > format {
            sqlx::raw_sql(migration).execute(&mut *transaction).await?;
        }
    }
    transaction.commit().await?;
    Ok(format.max(FORMAT))
}

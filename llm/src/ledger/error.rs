//! Why a ledger could not be used.

use std::error::Error;
use std::fmt;

/// The format of the tables that is written. Earlier ones are migrated.
pub(super) const FORMAT: i64 = 2;

/// Why a ledger could not be opened, read or written.
#[derive(Debug)]
#[non_exhaustive]
pub enum LedgerError {
    /// A later release made its tables, in this format.
    NewerFormat(i64),
    /// The database did not answer in time.
    TimedOut,
    /// The database could not be reached, or gave this error.
    Database(Box<dyn Error + Send + Sync>),
}

impl fmt::Display for LedgerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewerFormat(format) => {
                write!(f, "the ledger has format {format}, and this driftlock reads format {FORMAT}: upgrade it")
            }
            Self::TimedOut => f.write_str("the ledger's database did not answer in time"),
            Self::Database(error) => write!(f, "the ledger's database failed: {error}"),
        }
    }
}

impl Error for LedgerError {}

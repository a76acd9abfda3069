//! A bank that pays as often as it is asked to, so that only the ledger stands in the way of a second payment.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

/// Its transfers are lines in a file.
pub struct Bank {
    statement: PathBuf,
    /// Whether this process ends at once, when the money has moved.
    pub crashes: bool,
    /// Whether the money moves and the bank's answer is lost.
    pub loses_answers: bool,
}

impl Bank {
    pub(super) fn at(folder: &Path) -> Self {
        Self { statement: folder.join("statement"), crashes: false, loses_answers: false }
    }

    /// Each transfer so far, as its reference, its account and its cents.
    #[must_use]
    pub fn transfers(&self) -> Vec<String> {
        fs::read_to_string(&self.statement).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    pub(crate) async fn transfer(&self, reference: &str, account: &str, cents: i64) -> Result<String> {
        tokio::task::yield_now().await;
        super::append(&self.statement, &format!("{reference} {account} {cents}\n"))?;
        if self.crashes {
            std::process::exit(9);
        } else if self.loses_answers {
            bail!("no answer about the transfer to {account}");
        }
        Ok(receipt(account))
    }

    pub(crate) async fn find(&self, reference: &str) -> Result<Option<String>> {
        tokio::task::yield_now().await;
        Ok(self
            .transfers()
            .iter()
            .find_map(|line| line.strip_prefix(reference)?.split_whitespace().next().map(receipt)))
    }
}

fn receipt(account: &str) -> String {
    format!("Paid to {account}.")
}

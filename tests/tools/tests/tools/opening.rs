//! Opening a ledger.

use driftlock_llm::ledger::{Ledger, LedgerError};
use futures_util::future::join_all;
use tool_tests::{open, saving};

use crate::{Site, end, run};

#[tokio::test]
async fn many_may_open_a_fresh_database_at_once() {
    for _ in 0..4 {
        let site = Site::new().await;
        for (index, clerk) in join_all((0..8).map(|_| site.clerk())).await.iter().enumerate() {
            assert_eq!(end(&run(clerk, &saving("a")).await), if index == 0 { "ok ran" } else { "ok replayed" });
            clerk.ledger.close().await;
        }
    }
}

#[tokio::test]
async fn a_newer_format_is_refused_by_name() {
    let site = Site::new().await;
    let newer = "CREATE TABLE driftlock_ledger_format (format BIGINT); INSERT INTO driftlock_ledger_format VALUES (3)";
    site.direct().await.run(newer).await;
    let error = open(&site.place).await.unwrap_err();
    assert_eq!(error.to_string(), "the ledger has format 3, and this driftlock reads format 2: upgrade it");
}

#[cfg(unix)]
#[tokio::test]
async fn the_sqlite_file_and_its_side_files_are_private() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::sqlite(folder.path().join("a b?mode=ro#%20.db")).await.unwrap();
    ledger.prune(std::time::Duration::ZERO).await.unwrap();
    let files = folder.path().read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap());
    assert_eq!(files.map(|file| file.permissions().mode() & 0o777).collect::<Vec<_>>(), [0o600; 3]);
}

#[tokio::test]
async fn a_place_that_is_no_database_is_an_error_and_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let missing = Ledger::sqlite(folder.path().join("missing/ledger.db")).await.unwrap_err();
    assert!(missing.to_string().contains("missing/ledger.db"), "{missing}");

    let (notes, text) = (folder.path().join("notes.txt"), "These are notes, and no database. ".repeat(9));
    std::fs::write(&notes, &text).unwrap();
    assert!(Ledger::sqlite(&notes).await.unwrap_err().to_string().contains("not a database"));
    assert_eq!(std::fs::read_to_string(notes).unwrap(), text);

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://ada:hunter2@{}/ledger", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || drop(listener.accept()));
    let error = Ledger::postgres(&url).await.unwrap_err();
    assert!(matches!(error, LedgerError::Database(_)) && !format!("{error} {error:?}").contains("hunter2"));
    server.join().unwrap();
}

//! The Rust code of the README and of `docs/`. That this crate compiles is the test.

#![allow(unused, non_local_definitions, clippy::all, clippy::pedantic, reason = "a page shows only its point")]

mod contracts {
    driftlock::include_contracts!();
}

/// A value that a page takes as given. No page is ever run.
fn given<T>() -> T {
    unreachable!()
}

include!(concat!(env!("OUT_DIR"), "/manual.rs"));

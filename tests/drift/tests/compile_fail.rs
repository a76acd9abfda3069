//! Each file in `ui/` has one kind of drift beside a near miss. The drift is under `#[cfg(not(test))]`,
//! so only trybuild compiles it.
//!
//! After a change of wording, `TRYBUILD=overwrite cargo test -p drift-tests` rewrites the `.stderr` files.

use std::fs;

/// Compiling this module is the test that every near miss passes, and without warnings.
#[expect(dead_code, unused_imports, reason = "the cases only declare types")]
mod ui {
    automod::dir!("tests/ui");
}

/// Each file here skips one gate of a tool call, in the same way.
#[expect(dead_code, unused_imports, reason = "the cases are never called")]
mod gates {
    automod::dir!("tests/gates");
}

#[test]
fn drift_and_skipped_gates_stop_cargo_check() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    cases.compile_fail("tests/gates/*.rs");
}

#[test]
fn one_mistake_gives_one_error_in_our_own_words() {
    let files = fs::read_dir("tests/ui").unwrap().map(|entry| entry.unwrap().path());
    for case in files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")) {
        let name = case.file_stem().unwrap().to_str().unwrap();
        let output = fs::read_to_string(case.with_extension("stderr")).unwrap();
        // Whatever rustc reports by itself starts a line, and that includes notes on follow-on errors.
        let reports =
            output.lines().filter(|line| ["error", "warning", "note"].iter().any(|kind| line.starts_with(kind)));
        match name {
            "all_mistakes_at_once" => assert_eq!(reports.count(), 6),
            // A function's signature is rustc's to judge.
            "with_takes_another_type" => assert_eq!(output.matches("error[").count(), 1),
            _ => {
                assert_eq!(reports.count(), 1, "{name}");
                assert!(output.contains("help: ") && !output.contains("trait bound"), "{name}");
            }
        }
    }
}

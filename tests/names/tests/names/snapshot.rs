//! After a change to the generator, `SNAPSHOT=overwrite cargo test --test names snapshot` rewrites the file. Read its diff.
//! If the old file no longer compiles, have `cargo driftlock generate` write it.

use std::{env, fs};

use driftlock_build::{Arena, Project};

const FILE: &str = "src/snapshot.rs";

#[test]
fn the_snapshot_is_what_the_generator_writes() {
    let arena = Arena::default();
    let checked = Project::check(&arena, "schemas");
    let code = checked.value.unwrap_or_else(|| panic!("{:#?}", checked.diagnostics)).generate();
    if env::var_os("SNAPSHOT").is_some_and(|wish| wish == "overwrite") {
        fs::write(FILE, &code).unwrap();
    }
    let kept = fs::read_to_string(FILE).unwrap();
    let difference = kept.lines().zip(code.lines()).enumerate().find(|(_, (kept, new))| kept != new);
    assert_eq!(difference, None, "{FILE} is out of date");
    assert_eq!(kept.lines().count(), code.lines().count(), "{FILE} is out of date");
}

//! The format `int32` is a pair of bounds to every tool, except in what was released without them.

use driftlock_build::{Arena, Base, Bump, Comparison, LOCK_FILE, Schema, SchemaOptions};

use crate::folder::{Folder, compare, holding};

const INT32: &str = r#"{"type": "integer", "format": "int32"}"#;
const INT64: &str = r#"{"type": "integer", "format": "int64"}"#;

fn takes_a_long(folder: &Folder, file: &str) -> bool {
    let arena = Arena::default();
    let schema = Schema::load(&arena, folder.path(file), &SchemaOptions::default()).value.unwrap();
    schema.validate(r#"{"a": 2147483648}"#).is_ok()
}

#[test]
fn it_bounds_an_integer_that_states_no_wider_range() {
    for (schema, is_taken) in [
        (INT32, false),
        (r#"{"type": ["integer", "null"], "format": "int32", "minimum": 0}"#, false),
        (r#"{"type": "integer", "format": "int32", "maximum": 4294967295}"#, true),
        (r#"{"type": "number", "format": "int32"}"#, true),
        (INT64, true),
    ] {
        assert_eq!(takes_a_long(Folder::new().write("c/1.json", holding(schema)), "c/1.json"), is_taken, "{schema}");
    }
    assert!(takes_a_long(Folder::new().settings("formats = 'annotate'").write("c/1.json", holding(INT32)), "c/1.json"));
}

#[test]
fn going_from_int64_is_a_major_change() {
    assert_eq!(compare(&holding(INT64), &holding(INT32)).bump(), Some(Bump::Major));
    assert_eq!(compare(&holding(INT32), &holding(INT64)).bump(), Some(Bump::Minor));
    Folder::new()
        .write("c/1.0.json", holding(INT64))
        .write("c/1.1.json", holding(INT32))
        .stops_with(&["untrue_version"]);
}

#[test]
fn what_was_released_without_the_bounds_keeps_its_documents() {
    let (folder, shared) = (Folder::new(), holding(r#"{"$ref": "../_shared/count.json"}"#));
    folder.write("_shared/count.json", INT32).write("c/1.0.json", holding(INT32)).write("d/1.json", &shared);
    assert!(folder.lock().unwrap().build().unwrap().contains("2147483647"));
    assert!(!takes_a_long(&folder, "c/1.0.json"));

    assert!(!folder.edit(LOCK_FILE, r#""knows_int32":true,"#, "").build().unwrap().contains("2147483647"));
    folder.write("c/1.1.json", holding(INT32)).write("c/2.0.json", holding(INT32)).write("e/1.json", &shared);
    for _ in ["as drafts", "released"] {
        let files = ["c/1.0.json", "c/1.1.json", "d/1.json", "e/1.json", "c/2.0.json"];
        assert_eq!(files.map(|file| takes_a_long(&folder, file)), [true, true, true, true, false]);
        folder.lock().unwrap();
    }
    let major = Comparison::of_files(folder.path("c/1.1.json"), folder.path("c/2.0.json"), &SchemaOptions::default());
    assert_eq!(major.value.unwrap().bump(), Some(Bump::Major));
}

#[test]
fn releasing_again_does_not_bring_the_bounds_in_unseen() {
    let [old, new] = [Folder::new(), Folder::new()];
    for folder in [&old, &new] {
        folder.write("c/1.json", holding(INT32)).lock().unwrap();
    }
    let codes = || -> Vec<_> {
        Base { folder: old.root(), name: "main" }.check(new.root()).diagnostics.iter().map(|one| one.code).collect()
    };
    assert!(codes().is_empty());
    old.edit(LOCK_FILE, r#""knows_int32":true,"#, "");
    assert_eq!(codes(), ["locked_edited"]);
}

//! What the build step does with `x-quotes`, `x-runtime-enum` and `partial_view`.

use driftlock_build::{Arena, Project};

/// The generated code of a contract with one property, or the errors.
fn generate(settings: &str, property: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let schema = format!(
        r#"{{"type": "object", "properties": {{"a": {property}}}, "required": ["a"], "additionalProperties": false}}"#
    );
    std::fs::create_dir(folder.path().join("memo")).unwrap();
    std::fs::write(folder.path().join("memo/1.0.0.json"), schema).unwrap();
    std::fs::write(folder.path().join("driftlock.toml"), settings).unwrap();
    let arena = Arena::default();
    let checked = Project::check(&arena, folder.path());
    checked
        .value
        .map(|project| project.generate())
        .ok_or_else(|| checked.diagnostics.iter().map(ToString::to_string).collect())
}

#[test]
fn a_mark_that_would_check_nothing_stops_the_build() {
    for (property, message) in [
        (r#"{"type": "string", "x-quotes": true}"#, "must name a source"),
        (r#"{"type": "array", "items": {"type": "string"}, "x-quotes": "email"}"#, "never a string"),
        (
            r#"{"type": "array", "items": {"type": "string"}, "contains": {"x-quotes": "email"}}"#,
            "cannot be checked under",
        ),
        (r#"{"type": "string", "x-runtime-enum": ["a"]}"#, "must name a list"),
        (r#"{"type": "integer", "x-runtime-enum": "sizes"}"#, "never a string"),
        (r#"{"type": "string", "x-runtime-enums": "sizes"}"#, "`x-runtime-enum`"),
    ] {
        let errors = generate("", property).unwrap_err();
        assert!(errors.contains(message), "{errors}");
    }
    generate("openapi_nullable = true", r#"{"type": "string", "nullable": true, "x-quotes": "email"}"#).unwrap();
}

#[test]
fn a_tool_cannot_have_a_runtime_enum() {
    let settings = "[tools.memo]\nrisk = \"read\"\n[tool_sets.desk]\ntools = [\"memo\"]\nproviders = [\"openai\"]";
    generate(settings, r#"{"type": "string"}"#).unwrap();
    let errors = generate(settings, r#"{"type": "string", "x-runtime-enum": "teams"}"#).unwrap_err();
    assert!(errors.contains("not enforced in the arguments of a tool"), "{errors}");
}

#[test]
fn a_view_is_generated_only_on_request() {
    let has_view = |settings| generate(settings, r#"{"type": "boolean"}"#).unwrap().contains("pub mod partial");
    assert_eq!([has_view(""), has_view("[contracts.memo]\npartial_view = true")], [false, true]);
}

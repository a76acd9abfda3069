//! The `providers` setting, and the constants that it gives.

use std::fs;

use driftlock::{Contract, Provider};
use driftlock_build::{Arena, Diagnostic, Project};
use serde_json::json;

use self::contracts::labels::v1::Labels;
use self::contracts::note::v1::Note;
use crate::parse;

mod contracts {
    driftlock::include_contracts!();
}

/// Builds a folder with one contract, `note`.
fn build(settings: &str, schema: &str) -> (Option<String>, Vec<Diagnostic>) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("note")).unwrap();
    fs::write(folder.path().join("note/1.0.0.json"), schema).unwrap();
    fs::write(folder.path().join("driftlock.toml"), settings).unwrap();
    let arena = Arena::default();
    let checked = Project::check(&arena, folder.path());
    (checked.value.map(|project| project.generate()), checked.diagnostics)
}

#[test]
fn each_request_has_its_provider_s_fields() {
    let chat = |schema| json!({"response_format": {"type": "json_schema", "json_schema": {"name": "note", "strict": true, "schema": schema}}});
    for (export, provider) in [
        (Note::OPENAI, Provider::OpenAi),
        (Note::OPENAI_RESPONSES, Provider::OpenAiResponses),
        (Note::ANTHROPIC, Provider::Anthropic),
        (Note::GEMINI, Provider::Gemini),
        (Note::LLAMA_CPP, Provider::LlamaCpp),
        (Note::VLLM, Provider::Vllm),
        (Note::OLLAMA, Provider::Ollama),
        (Note::OLLAMA_NATIVE, Provider::OllamaNative),
    ] {
        let schema = parse(export.schema());
        let expected = match provider {
            Provider::OpenAiResponses => {
                json!({"text": {"format": {"type": "json_schema", "name": "note", "strict": true, "schema": schema}}})
            }
            Provider::Anthropic => json!({"output_config": {"format": {"type": "json_schema", "schema": schema}}}),
            Provider::Gemini => {
                json!({"generationConfig": {"responseMimeType": "application/json", "responseJsonSchema": schema}})
            }
            Provider::OllamaNative => json!({"format": schema}),
            _ => chat(schema),
        };
        assert_eq!((export.provider(), parse(export.request()), export.is_wrapped()), (provider, expected, false));
    }
}

#[test]
fn properties_and_required_keep_the_order_of_the_properties() {
    assert_eq!(
        Note::OPENAI.schema(),
        concat!(
            r##"{"type":"object","properties":{"text":{"description":"Ends with \"#. (maxLength: 9)","type":"string"},"##,
            r#""openai":{"type":"boolean"}},"required":["text","openai"],"additionalProperties":false}"#
        )
    );
}

#[test]
fn a_list_is_wrapped_only_where_the_root_must_be_an_object() {
    let wrapped =
        [Labels::OPENAI, Labels::ANTHROPIC, Labels::GEMINI, Labels::LLAMA_CPP].map(driftlock::Export::is_wrapped);
    assert_eq!(wrapped, [true, true, false, false]);
    assert_eq!(parse(Labels::OPENAI.schema())["properties"]["value"], parse(Labels::GEMINI.schema()));
}

#[test]
fn only_listed_providers_are_emitted_and_the_fingerprint_stays() {
    for (settings, expected) in [
        ("", [false, false]),
        ("providers = ['openai', 'openai']", [true, false]),
        ("providers = ['openai']\n[contracts.note]\nproviders = ['gemini']", [false, true]),
        ("providers = ['openai']\n[contracts.note.versions.'1.0.0']\nproviders = []", [false, false]),
    ] {
        let code = build(settings, Note::SCHEMA).0.unwrap();
        assert_eq!(
            ["const OPENAI:", "const GEMINI:"].map(|name| code.matches(name).count() == 1),
            expected,
            "{settings}"
        );
        assert!(code.contains(Note::FINGERPRINT));
    }
}

#[test]
fn a_contract_that_is_singled_out_as_a_service_s_needs_a_list_of_its_own() {
    let open = "{\n  \"type\": \"object\",\n  \"properties\": {\"id\": {\"type\": \"integer\"}}\n}";
    assert!(build("providers = ['openai']\n[contracts.note]\nsource = 'service'", open).0.is_some());
    for table in ["", "[contracts.note]\n"] {
        let (code, errors) =
            build(&format!("{table}source = 'service'\nproviders = ['openai', 'openai-responses']"), open);
        let [error] = &errors[..] else { panic!("{errors:?}") };
        assert_eq!((code, error.code), (None, "provider_open_object"));
        assert!(error.to_string().contains("cargo driftlock fix"), "{error}");
    }
}

#[test]
fn a_misspelt_provider_is_an_error_at_its_line() {
    let (_, errors) = build("\n[contracts.note]\nproviders = ['antropic']", Note::SCHEMA);
    let text = errors[0].to_string();
    assert!(text.contains("driftlock.toml:3:") && text.contains("did you mean `anthropic`?"), "{text}");
}

#[test]
fn the_files_of_the_build_script_hold_the_code_that_is_checked_in() {
    let arena = Arena::default();
    let whole = Project::check(&arena, concat!(env!("CARGO_MANIFEST_DIR"), "/schemas")).value.unwrap().generate();
    let body = |text: &str| text.split_once("\n\n").unwrap().1.to_owned();
    let file = |name| body(&fs::read_to_string(format!("{}/driftlock/{name}_module.rs", env!("OUT_DIR"))).unwrap());
    assert_eq!(["event", "labels", "note"].map(file).join("\n"), body(&whole));
}

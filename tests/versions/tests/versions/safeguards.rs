//! No mark goes, and no number changes its meaning, without a reason.

use driftlock_build::{ChangeKind, Comparison, LOCK_FILE, SchemaOptions};

use crate::folder::{Folder, compare, holding};

/// The two schemas of a line, with the capitals spelt out.
fn schemas(line: &str) -> (&str, [String; 2]) {
    let [path, old, new] = line.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{line}") };
    let words = [
        ("SECRET", r#""x-sensitive":true"#),
        ("EMAIL", r#""x-quotes":"email""#),
        ("TEXT", r#""type":"string""#),
        ("NUMBER", r#""type":"integer""#),
        ("OBJECT", r#""type":"object""#),
        ("LIST", r#""type":"array""#),
        ("CLOSED", r#""additionalProperties":false"#),
        ("NULL", r#"{"type":"null"}"#),
        ("BEST", r#""description":"1 is best""#),
        ("WORST", r#""description":"1 is worst""#),
        ("IF", r#""if":{"required":["c"]}"#),
    ];
    let spell = |schema: &str| words.iter().fold(schema.to_owned(), |text, (word, json)| text.replace(word, json));
    (path, [old, new].map(|schema| holding(&spell(schema))))
}

fn pair([old, new]: &[String; 2]) -> Folder {
    let folder = Folder::new();
    folder.write("job/1.0.0.json", old).lock().unwrap().write("job/2.0.0.json", new);
    folder
}

#[track_caller]
fn each_needs_a_reason(lines: &str, kind: ChangeKind, code: &str) {
    for line in lines.trim().lines() {
        let (path, schemas) = schemas(line);
        let changes = compare(&schemas[0], &schemas[1]).changes;
        assert!(changes.iter().any(|change| change.kind == kind && change.path == path), "{line}\n{changes:#?}");
        let folder = pair(&schemas);
        folder.stops_with(&[code, &format!("`{path}`")]);
        assert!(!folder.give_reasons("we looked into it").warnings().contains("bad_setting"), "{line}");
        assert!(folder.lock().unwrap().read(LOCK_FILE).contains("we looked into it"));
        folder.settings("").build().unwrap();
        pair(&[schemas[0].clone(), schemas[0].clone()]).lock().unwrap();
    }
}

const UNMASKED: &str = r##"
/a {TEXT,SECRET} {TEXT}
/a {TEXT,SECRET} {TEXT,"x-sensitive":false}
/a {TEXT,SECRET} {NUMBER}
/a {SECRET} {}
/a {"anyOf":[{TEXT,SECRET},NULL]} {"anyOf":[{TEXT},NULL]}
/a {"anyOf":[{TEXT},{NUMBER}],SECRET} {"anyOf":[{TEXT,SECRET},{NUMBER}]}
/a {"allOf":[{TEXT},{SECRET}]} {"allOf":[{TEXT},{}]}
/a {"$ref":"#/properties/a/$defs/I","$defs":{"I":{TEXT,SECRET}}} {"$ref":"#/properties/a/$defs/I","$defs":{"I":{TEXT}}}
/a {"type":"object",SECRET,"properties":{"b":{TEXT}}} {"type":"object","properties":{"b":{TEXT,SECRET}}}
/a {"type":"object","propertyNames":{SECRET}} {"type":"object"}
/a/* {"items":{TEXT,SECRET}} {"items":{TEXT}}
/a/* {"contains":{TEXT,SECRET}} {"contains":{TEXT}}
/a/0 {"prefixItems":[{SECRET}]} {"prefixItems":[{}]}
/a/* {"additionalProperties":{SECRET}} {}
/a/* {"patternProperties":{"^i":{SECRET}}} {"patternProperties":{"^ib":{}}}
/a/b {"properties":{"b":{TEXT}},"patternProperties":{"^b":{SECRET}}} {"properties":{"b":{TEXT}}}
/a/b {"additionalProperties":{SECRET}} {"properties":{"b":{TEXT}},"additionalProperties":{SECRET}}
/a/c {"properties":{"b":{TEXT,SECRET}}} {"properties":{"c":{TEXT,"x-renamed-from":"b"}}}
/a/b/c {"properties":{"b":{"properties":{"c":{SECRET}}}}} {"type":"object"}
/a/b {IF,"then":{"properties":{"b":{SECRET}}}} {IF,"then":{"properties":{"b":{}}}}
/a/b {"properties":{"b":{}},IF,"else":{"properties":{"b":{SECRET}}}} {"properties":{"b":{}}}
/a/b {"oneOf":[{"properties":{"t":{"const":1},"b":{SECRET}}},{"properties":{"t":{"const":2},"b":{}}}]} {"oneOf":[{"properties":{"t":{"const":1},"b":{}}},{"properties":{"t":{"const":2},"b":{SECRET}}}]}
/a {"type":"object","oneOf":[{"properties":{"t":{"const":1}},SECRET},{"properties":{"t":{"const":2}}}]} {"type":"object","oneOf":[{"properties":{"t":{"const":1}}},{"properties":{"t":{"const":2}},SECRET}]}
/a/b {"properties":{"t":{"enum":[1,2]},"b":{SECRET}}} {"anyOf":[{"properties":{"t":{"const":1},"b":{SECRET}}},{"properties":{"t":{"const":2},"b":{}}}]}
/a/b {OBJECT,"oneOf":[{"properties":{"t":{"const":1},"b":{SECRET}}},{"properties":{"t":{"const":2}}}]} {OBJECT,"oneOf":[{"properties":{"t":{"const":3},"b":{}}},{"properties":{"t":{"const":2}}}]}
/a/b {OBJECT,"oneOf":[{"properties":{"t":{"const":1}}},{"properties":{"t":{"const":2},"b":{SECRET}}}]} {OBJECT,"properties":{"t":{NUMBER}}}
/a {LIST,"items":{TEXT,SECRET}} {TEXT}
/a/b {OBJECT,"properties":{"b":{SECRET}}} {LIST,"items":{OBJECT,"properties":{"b":{}}}}
/a/c {"properties":{"b":{TEXT,SECRET}},CLOSED} {"properties":{"c":{TEXT}},CLOSED}
/a/c/b {"properties":{"b":{TEXT,SECRET}},CLOSED} {"properties":{"c":{"properties":{"b":{TEXT}}}},CLOSED}
/a/b {"properties":{"c":{"properties":{"b":{TEXT,SECRET}}}},CLOSED} {"properties":{"b":{TEXT}},CLOSED}
/a/* {"patternProperties":{"^i":{SECRET}}} {"patternProperties":{"^iban$":{SECRET}}}
/a/* {"patternProperties":{"^i":{SECRET}},CLOSED} {"patternProperties":{"^i.":{},"^j":{}},CLOSED}
/a/b {"if":{"properties":{"b":{SECRET}}},"then":{"required":["c"]}} {"if":{"properties":{"b":{}}},"then":{"required":["c"]}}
"##;

const UNQUOTED: &str = r#"
/a {TEXT,EMAIL} {TEXT}
/a {TEXT,EMAIL} {TEXT,"x-quotes":"policy"}
/a {"anyOf":[{TEXT,EMAIL},NULL]} {"anyOf":[{TEXT},NULL]}
/a {TEXT,EMAIL} {"anyOf":[{TEXT,EMAIL,"minLength":9},{TEXT,"maxLength":8}]}
/a {TEXT,EMAIL} {TEXT,"if":{"minLength":9},"then":{EMAIL}}
/a/* {"items":{TEXT,EMAIL}} {"type":"array"}
/a/b {"properties":{"b":{TEXT,EMAIL}}} {"properties":{"b":{TEXT}},IF,"then":{"properties":{"b":{EMAIL}}}}
/a {TEXT,EMAIL} {LIST,"items":{TEXT}}
/a {LIST,"items":{TEXT,EMAIL}} {TEXT}
/a/b {OBJECT,"properties":{"b":{TEXT,EMAIL}}} {OBJECT,"anyOf":[{"properties":{"b":{TEXT,EMAIL}}},{"properties":{"b":{TEXT},"c":{}}}]}
/a/b {"properties":{"b":{TEXT}},IF,"then":{"properties":{"b":{EMAIL}}}} {"properties":{"b":{TEXT}},"if":{"required":["c","d"]},"then":{"properties":{"b":{EMAIL}}}}
/a/* {"patternProperties":{"^i":{TEXT,EMAIL}},"additionalProperties":{TEXT}} {"patternProperties":{"^id$":{TEXT,EMAIL}},"additionalProperties":{TEXT}}
"#;

const NULL_REDEFINED: &str = r#"
/a {"x-null-means":"no-limit"} {"x-null-means":"not-allowed"}
/a {"x-null-means":"no-limit"} {}
/a {"anyOf":[{TEXT},{"type":"null","x-null-means":"unknown"}]} {"anyOf":[{TEXT},NULL],"x-null-means":"none"}
"#;

const RESCALED: &str = r#"
/a {NUMBER,BEST} {NUMBER,WORST}
/a {NUMBER,BEST} {NUMBER}
/a {"minimum":1,BEST} {"minimum":1,WORST}
/a {"enum":[1,2,3],BEST} {"enum":[1,2,3],WORST}
/a {"anyOf":[{NUMBER,BEST},NULL]} {"anyOf":[{NUMBER},NULL],WORST}
/a {"allOf":[{NUMBER,BEST}]} {"allOf":[{NUMBER,BEST}],WORST}
/a {"type":"array","items":{NUMBER},BEST} {"type":"array","items":{NUMBER},WORST}
/a {"oneOf":[{"const":1,"title":"High"},{"const":2,"title":"Low"}]} {"oneOf":[{"const":2.0,"title":"High"},{"const":1,"title":"Low"}]}
/a {NUMBER,"x-unit":"s"} {NUMBER,"x-unit":"ms"}
/a {NUMBER,"x-unit":"s"} {NUMBER}
/a {TEXT,"x-unit":"EUR"} {TEXT,"x-unit":"USD"}
/a/b {"properties":{"b":{NUMBER,"minimum":1}},"patternProperties":{"^b":{"maximum":5}}} {"properties":{"b":{NUMBER,"minimum":1}},"patternProperties":{"^b":{"maximum":3}}}
/a/b {"properties":{"b":{NUMBER,"minimum":1}},"allOf":[{"additionalProperties":{"maximum":5}}]} {"properties":{"b":{NUMBER,"minimum":1}},"allOf":[{"additionalProperties":{"maximum":3}}]}
/a/* {"patternProperties":{"^b":{NUMBER,BEST}}} {"patternProperties":{"^b.":{NUMBER,WORST}}}
/a/* {"patternProperties":{"^b":{NUMBER,BEST},"^c":{TEXT}}} {"patternProperties":{"^b.":{NUMBER,WORST},"^c.":{TEXT}}}
/a {OBJECT,"patternProperties":{"^b":{NUMBER}},BEST} {OBJECT,"patternProperties":{"^b":{NUMBER}},WORST}
/a {LIST,"prefixItems":[{NUMBER},{NUMBER}],BEST} {LIST,"prefixItems":[{NUMBER},{NUMBER}],WORST}
/a {"oneOf":[{"enum":[1,2],BEST},{"enum":[3,4],WORST}]} {"oneOf":[{"enum":[3,4],BEST},{"enum":[1,2],WORST}]}
/a/b {"properties":{"b":{NUMBER}},IF,"then":{"properties":{"b":{"x-unit":"s"}}}} {"properties":{"b":{NUMBER,"x-unit":"ms"}}}
/a/b {OBJECT,"oneOf":[{"properties":{"t":{"const":1},"b":{NUMBER,BEST}}},{"properties":{"t":{"const":2},"b":{NUMBER,WORST}}}]} {OBJECT,"properties":{"t":{},"b":{NUMBER,BEST}}}
"#;

#[test]
fn a_mark_that_goes_needs_a_reason() {
    each_needs_a_reason(UNMASKED, ChangeKind::Unmasked, "dropped_safeguard");
    each_needs_a_reason(UNQUOTED, ChangeKind::Unquoted, "dropped_safeguard");
    let unlisted = UNQUOTED.replace("EMAIL", r#""x-runtime-enum":"teams""#).replace("x-quotes", "x-runtime-enum");
    each_needs_a_reason(&unlisted, ChangeKind::Unlisted, "dropped_safeguard");
    each_needs_a_reason(NULL_REDEFINED, ChangeKind::NullRedefined, "dropped_safeguard");
}

#[test]
fn a_number_that_is_described_anew_needs_a_reason() {
    each_needs_a_reason(RESCALED, ChangeKind::Rescaled, "changed_scale");
}

const HARMLESS: &str = r##"
- {TEXT} {TEXT,SECRET,EMAIL}
- {NUMBER} {NUMBER,BEST,"x-unit":"s"}
- {"type":"null"} {"type":"null","x-null-means":"none"}
- {TEXT,BEST} {TEXT,WORST}
- {NUMBER,"description":"1\u0020is\nbest"} {NUMBER,BEST}
- {NUMBER,BEST} {"anyOf":[{NUMBER,BEST},NULL]}
- {"anyOf":[{TEXT,SECRET,EMAIL},NULL]} {"anyOf":[{TEXT},NULL],SECRET,EMAIL}
- {"anyOf":[{TEXT},NULL],SECRET,EMAIL} {"anyOf":[{TEXT,SECRET,EMAIL},NULL]}
- {"properties":{"b":{TEXT,SECRET}}} {"properties":{"b":{TEXT}},SECRET}
- {"properties":{"b":{TEXT,SECRET}},"additionalProperties":false} {"additionalProperties":false}
- {"properties":{"b":{TEXT,EMAIL}}} {"properties":{}}
- {"type":["string","null"],"x-null-means":"none"} {TEXT}
- {IF,"then":{"properties":{"b":{SECRET}}}} {"properties":{"b":{SECRET}}}
- {"properties":{"b":{NUMBER,"x-unit":"s"}}} {"properties":{"c":{NUMBER,"x-unit":"ms","x-renamed-from":"b"}}}
- {TEXT,SECRET,EMAIL} {LIST,"items":{TEXT,SECRET,EMAIL}}
- {TEXT,EMAIL} {"anyOf":[{TEXT,EMAIL},{LIST,"items":{"$ref":"#/properties/a"}}]}
- {LIST,"items":{TEXT},SECRET} {LIST,"items":{TEXT,SECRET}}
- {"properties":{"b":{TEXT,SECRET}},CLOSED} {"properties":{"c":{TEXT},"d":{TEXT,SECRET}},CLOSED}
- {"properties":{"b":{TEXT,SECRET}},CLOSED} {"properties":{"c":{"properties":{"b":{TEXT}},SECRET}},CLOSED}
- {"patternProperties":{"^iban$":{SECRET}}} {"patternProperties":{"^i":{SECRET},"^j":{}}}
- {"if":{"required":["c","d"]},"then":{"properties":{"b":{TEXT,EMAIL}}}} {IF,"then":{"properties":{"b":{TEXT,EMAIL}}}}
- {IF,"then":{"properties":{"b":{"x-unit":"s"}}}} {"properties":{"b":{"x-unit":"s"}}}
- {OBJECT,"properties":{"b":{SECRET}}} {OBJECT,"anyOf":[{"properties":{"b":{SECRET}}},{"properties":{"c":{}}}]}
- {OBJECT,"oneOf":[{"properties":{"t":{"const":1},"b":{SECRET}}}]} {OBJECT,"oneOf":[{"properties":{"t":{"const":1},"b":{SECRET}}},{"properties":{"t":{"const":2},"b":{}}}]}
- {TEXT,"title":"A"} {TEXT,"title":"B"}
- {TEXT,"default":"a"} {TEXT,"default":"b"}
- {TEXT,"format":"byte"} {TEXT,"format":"binary"}
- {TEXT} {TEXT,"deprecated":true}
- {TEXT,"x-rust-name":"b"} {TEXT,"x-rust-name":"c"}
- {TEXT,"x-owner":{"team":1}} {TEXT,"x-owner":{"team":2}}
- {"anyOf":[{TEXT},{"type":"null","title":"A"}]} {"anyOf":[{TEXT},{"type":"null","title":"B"}]}
- {"oneOf":[{"const":"x",BEST},{"const":"y"}]} {"oneOf":[{"const":"x",WORST},{"const":"y"}]}
- {"$defs":{"Unused":{"examples":[1]}}} {"$defs":{"Unused":{"examples":[2]}}}
- {"propertyNames":{"$comment":"a"}} {"propertyNames":{"$comment":"b"}}
"##;

#[test]
fn any_other_annotation_shows_and_needs_no_reason() {
    for line in HARMLESS.trim().lines() {
        let (_, schemas) = schemas(line);
        assert!(!compare(&schemas[0], &schemas[1]).changes.is_empty(), "{line}");
        pair(&schemas).lock().unwrap_or_else(|errors| panic!("{line}\n{errors}"));
    }
}

#[test]
fn a_reason_covers_one_mark_at_one_path() {
    let folder = pair(&schemas("- {TEXT,SECRET,EMAIL} {TEXT}").1);
    let section = "[contracts.job.versions.\"2.0.0\"]\n";
    folder.settings(&format!("{section}same_meaning.\"/a\" = \"x\"\nwaived.x-quotes.\"/a\" = \"x\""));
    folder.stops_with(&["no longer masked"]);
    folder.settings(&format!("{section}waived.x-sensitive.\"/b\" = \"x\"")).stops_with(&["no longer masked"]);
    assert!(folder.warnings().contains("drops no `x-sensitive` at `/b`"));
    folder.settings(&format!("{section}waived.x-sensitive.\"/a\" = \" \"")).stops_with(&["this is empty"]);
    folder.settings(&format!("{section}waived.x-sensitiv.\"/a\" = \"x\"")).stops_with(&["did you mean `x-sensitive`"]);
}

#[test]
fn a_quote_that_comes_back_has_to_keep_its_mark() {
    let (_, [quoted, plain]) = schemas(r#"- {"properties":{"b":{TEXT,EMAIL}}} {"properties":{"b":{TEXT}}}"#);
    let folder = pair(&[quoted, holding("{}")]);
    folder.lock().unwrap().write("job/3.0.0.json", plain).stops_with(&["`/a/b` has lost a safeguard of job 1.0.0"]);
}

#[test]
fn a_secret_that_comes_back_to_a_closed_object_has_to_keep_its_mark() {
    let (_, [secret, plain]) = schemas(r#"- {"properties":{"b":{SECRET}},CLOSED} {"properties":{"b":{}},CLOSED}"#);
    let folder = pair(&[secret, holding(r#"{"additionalProperties":false}"#)]);
    folder.lock().unwrap().write("job/3.0.0.json", plain).stops_with(&["`/a/b` has lost a safeguard of job 1.0.0"]);
    assert!(folder.give_reasons("it is public now").lock().unwrap().read(LOCK_FILE).contains("it is public now"));
}

#[test]
fn going_back_to_a_version_without_a_mark_needs_a_reason() {
    let (_, [plain, secret]) = schemas("- {TEXT} {TEXT,SECRET}");
    let tool = "[tools.job]\nrisk = \"read\"\n";
    for (before, after) in [("", "[contracts.job.versions.\"1.0.1\"]\nretired = true"), (tool, "version = \"1.0.0\"")] {
        let folder = Folder::new();
        folder.write("job/1.0.0.json", &plain).write("job/1.0.1.json", &secret).settings(before).lock().unwrap();
        folder.settings(&format!("{before}{after}")).stops_with(&["`/a` has lost a safeguard of job 1.0.1"]);
        let lock = folder.give_reasons("it was never secret").lock().unwrap().read(LOCK_FILE);
        assert_eq!(lock.contains("it was never secret"), before == tool);
    }
}

#[test]
fn a_near_miss_stops_a_draft_but_not_a_release() {
    let (folder, schema) = (Folder::new(), holding(r#"{"type":"integer","unit":"s"}"#));
    folder.write("job/1.0.0.json", schema).write("driftlock.toml", "").stops_with(&["misspelt_keyword"]);
    folder.write("driftlock.toml", "lints.misspelt_keyword = \"allow\"").lock().unwrap();
    folder.write("driftlock.toml", "").build().unwrap();
    assert!(folder.warnings().contains("did you mean `x-unit`?"));
    let path = folder.path("job/1.0.0.json");
    assert!(Comparison::of_files(&path, &path, &SchemaOptions::default()).value.is_some());
}

#[test]
fn a_unit_is_in_the_rustdoc() {
    let schema = holding(r#"{"type":"integer","x-unit":"ms"}"#);
    assert!(Folder::new().write("job/1.0.0.json", schema).build().unwrap().contains("Unit: ms"));
}

#[test]
fn a_near_miss_of_an_annotation_is_reported() {
    let warnings =
        |name: &str| Folder::new().write("job/1.0.0.json", format!(r#"{{"type":"string","{name}":"a"}}"#)).warnings();
    for (meant, names) in [
        ("x-sensitive", &["x_sensitive", "xSensitive", "X-Sensitive", "sensitive", "x-sensitve", "x_sensitve"][..]),
        ("x-quotes", &["x_quotes", "x-quote", "quotes"]),
        ("x-null-means", &["x_null_means", "null_means", "xNullMeans"]),
        ("x-unit", &["x_unit", "x-units"]),
    ] {
        for name in names {
            assert!(warnings(name).contains(&format!("did you mean `{meant}`?")), "{name}");
        }
    }
    assert_eq!(["x-unit", "xml", "uri", "init", "_x-sensitive"].map(warnings).concat(), "");
}

#[test]
fn diff_shows_a_weaker_tool() {
    let folder = Folder::new();
    let schema = holding(r#"{"type":"string"}"#);
    folder.write("refund/1.0.0.json", &schema).settings("tools.refund.risk = \"irreversible\"").lock().unwrap();
    folder.write("refund/1.0.1.json", &schema).edit("driftlock.toml", "irreversible", "write");
    let kinds = || {
        let [old, new] = ["1.0.0", "1.0.1"].map(|version| folder.path(&format!("refund/{version}.json")));
        let comparison = Comparison::of_files(old, new, &SchemaOptions::default()).value.unwrap();
        assert!(comparison.drops_safeguard());
        comparison.changes.iter().map(|change| change.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(), [ChangeKind::RiskLowered]);
    folder.give_reasons("it can be undone").lock().unwrap();
    assert_eq!(kinds(), [ChangeKind::RiskLowered]);
}

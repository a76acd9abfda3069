//! Loads case sets, keeping every number literal as it is written.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Deserialize;
use serde_json::value::RawValue;

/// A schema with labelled documents.
#[derive(Deserialize)]
pub struct Case {
    /// Its name in the set.
    #[serde(alias = "description")]
    pub id: String,
    /// The schema, as it is written.
    pub schema: Box<RawValue>,
    /// Its documents.
    pub tests: Vec<Test>,
    /// The row of the table that it counts towards.
    #[serde(skip)]
    pub group: String,
    /// Its driftlock.toml, after `source`.
    #[serde(skip)]
    pub settings: String,
}

/// A labelled document.
#[derive(Deserialize)]
pub struct Test {
    /// The label.
    pub valid: bool,
    /// The document, as it is written.
    pub data: Box<RawValue>,
}

const DRAFTS: [(&str, &str); 5] = [
    ("draft4", "http://json-schema.org/draft-04/schema#"),
    ("draft6", "http://json-schema.org/draft-06/schema#"),
    ("draft7", "http://json-schema.org/draft-07/schema#"),
    ("draft2019-09", "https://json-schema.org/draft/2019-09/schema"),
    ("draft2020-12", "https://json-schema.org/draft/2020-12/schema"),
];

/// Reads a checkout of the JSON Schema Test Suite, or a JSON Lines file of cases that may be gzipped.
///
/// # Errors
///
/// When it cannot be read, or is neither.
pub fn load(path: &Path) -> anyhow::Result<Vec<Case>> {
    if path.is_dir() { suite(&path.canonicalize()?) } else { lines(path) }
        .with_context(|| format!("cannot load {}", path.display()))
}

fn lines(path: &Path) -> anyhow::Result<Vec<Case>> {
    let file = File::open(path)?;
    let is_gzip = path.extension().is_some_and(|extension| extension == "gz");
    let input: Box<dyn Read> = if is_gzip { Box::new(flate2::read::MultiGzDecoder::new(file)) } else { Box::new(file) };
    let group = path.file_name().unwrap_or_default().to_string_lossy();
    let case = |line: std::io::Result<String>| Ok(Case { group: group.to_string(), ..serde_json::from_str(&line?)? });
    BufReader::new(input).lines().map(case).collect()
}

fn suite(root: &Path) -> anyhow::Result<Vec<Case>> {
    let remotes = serde_json::to_string(&root.join("remotes"))?;
    let mut cases = Vec::new();
    for (draft, uri) in DRAFTS {
        for (folder, kind, formats) in [
            ("", "required", "annotate"),
            ("optional", "optional", "annotate"),
            ("optional/format", "formats", "assert"),
        ] {
            for path in json_files(&root.join("tests").join(draft).join(folder))? {
                let file = path.file_stem().unwrap_or_default().to_string_lossy();
                for case in serde_json::from_str::<Vec<Case>>(&fs::read_to_string(&path)?)? {
                    cases.push(Case {
                        id: format!("{draft}/{file}: {}", case.id),
                        schema: with_dialect(case.schema, uri)?,
                        group: format!("{draft}, {kind}"),
                        settings: format!("formats = \"{formats}\"\n[urls]\n\"http://localhost:1234/\" = {remotes}\n"),
                        ..case
                    });
                }
            }
        }
    }
    Ok(cases)
}

fn json_files(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    Ok(paths)
}

/// The suite's older drafts leave `$schema` to the folder that a test is in.
fn with_dialect(schema: Box<RawValue>, uri: &str) -> anyhow::Result<Box<RawValue>> {
    let parsed: serde_json::Value = serde_json::from_str(schema.get())?;
    match (parsed.as_object(), schema.get().strip_prefix('{')) {
        (Some(members), Some(rest)) if !members.is_empty() && !members.contains_key("$schema") => {
            Ok(RawValue::from_string(format!(r#"{{"$schema": "{uri}", {rest}"#))?)
        }
        _ => Ok(schema),
    }
}

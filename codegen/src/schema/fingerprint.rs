//! The digests that identify what a version of a contract accepts.
//!
//! Locks and users' caches hold these values, so nothing here may ever give another result for the
//! same input. `docs/stored-formats.md` specifies each step.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use driftlock_core::table::{Literal, NodeId};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::schema::graph::Graph;
use crate::schema::load::{Element, Formats, Rules, Source, absolute, way_between};
pub(crate) use crate::schema::load::{Position, canonical};

/// Everything that shapes what a version accepts, with each file as its digest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Inventory {
    pub(crate) source: Source,
    pub(crate) formats: Formats,
    pub(crate) openapi_nullable: bool,
    /// The version's own file.
    pub(crate) schema: String,
    /// The other files that it reaches, by their path from the schemas folder.
    pub(crate) files: BTreeMap<String, String>,
    /// The enums and unions that are open, each by its JSON Pointer, after the path of its file if that is another.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) open_enums: BTreeSet<String>,
}

impl Inventory {
    /// The name and the value of each setting, as `driftlock.toml` spells them.
    pub(crate) fn settings(&self) -> [(&'static str, &'static str); 3] {
        let source = match self.source {
            Source::Model => "model",
            Source::Service => "service",
        };
        let formats = match self.formats {
            Formats::Assert => "assert",
            Formats::Annotate => "annotate",
        };
        let openapi_nullable = if self.openapi_nullable { "true" } else { "false" };
        [("source", source), ("formats", formats), ("openapi_nullable", openapi_nullable)]
    }

    pub(crate) fn fingerprint(&self) -> String {
        let settings = self.settings().map(|(name, value)| format!("{name} {value}\n"));
        let files: Vec<_> = self.files.iter().map(|(path, digest)| format!("file {digest} {path}\n")).collect();
        let open: Vec<_> =
            self.open_enums.iter().map(|place| format!("open {}\n", serde_json::Value::from(&**place))).collect();
        let [settings, files, open] = [&settings[..], &files, &open].map(<[_]>::concat);
        digest(&format!("driftlock version 1\n{settings}schema {}\n{files}{open}", self.schema))
    }
}

/// Takes inventories, and digests each file once however many versions reach it.
pub(crate) struct InventoryBuilder {
    folder: PathBuf,
    digests: HashMap<usize, String>,
}

impl InventoryBuilder {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: absolute(folder), digests: HashMap::new() }
    }

    /// The first of `nodes` stands at the root of the version's own file.
    pub(crate) fn inventory(&mut self, graph: &Graph<'_>, nodes: &[NodeId], rules: &Rules) -> Inventory {
        let (own, others) = (graph.schema(nodes[0]), other_files(graph, nodes));
        let place = |node| {
            let schema = graph.schema(node);
            let file =
                if std::ptr::eq(schema.file, own.file) { String::new() } else { self.relative(schema.file.path) };
            format!("{file}#{}", schema.pointer())
        };
        Inventory {
            open_enums: graph.open_nodes(nodes.iter().copied()).into_iter().map(place).collect(),
            source: rules.source,
            formats: rules.reading.formats,
            openapi_nullable: rules.reading.openapi_nullable,
            schema: self.digest_of(own),
            files: others
                .into_iter()
                .map(|(path, parts)| (self.relative(path), self.digest_of(parts[0].root())))
                .collect(),
        }
    }

    /// For each other file of an inventory, a digest that leaves out the definitions that `nodes` never reach.
    pub(crate) fn reached_parts<'a>(&self, graph: &Graph<'a>, nodes: &[NodeId]) -> BTreeMap<String, String> {
        let of_file = |(path, schemas): (&Path, Vec<&'a Element<'a>>)| {
            let mut text = String::new();
            push_reached(&mut text, &schemas);
            (self.relative(path), digest(&text))
        };
        other_files(graph, nodes).into_iter().map(of_file).collect()
    }

    fn digest_of(&mut self, root: &Element<'_>) -> String {
        self.digests.entry(root.address()).or_insert_with(|| digest(&canonical(root, Position::Schema))).clone()
    }

    /// The way from the schemas folder to a file, whatever the working directory is.
    fn relative(&self, path: &Path) -> String {
        way_between(&self.folder, &absolute(path))
    }
}

/// The schemas that `nodes` reach outside the file of the first, by their files.
fn other_files<'a>(graph: &Graph<'a>, nodes: &[NodeId]) -> BTreeMap<&'a Path, Vec<&'a Element<'a>>> {
    let (own, mut files) = (graph.schema(nodes[0]).file, BTreeMap::<_, Vec<_>>::new());
    for schema in graph.reachable(nodes.iter().copied()).into_iter().map(|node| graph.schema(node)) {
        if !std::ptr::eq(schema.file, own) && !schema.file.is_built_in() {
            files.entry(schema.file.path).or_default().push(schema);
        }
    }
    files
}

/// Writes a line for each keyword at the root of the file of `schemas`, and for each definition that holds one of them.
fn push_reached<'a>(out: &mut String, schemas: &[&'a Element<'a>]) {
    let root = schemas[0].root();
    let used: HashSet<_> = schemas.iter().map(|schema| schema.address()).collect();
    let ways = schemas.iter().flat_map(|schema| schema.ancestors().map(|(outer, _)| outer).chain([*schema]));
    let reached: HashSet<_> = ways.map(Element::address).collect();
    // A reference can lead to what only looks like a list of definitions, as `#/components/Pet` does.
    let is_list = |list: &Element<'_>| list.items().is_empty() && !used.contains(&list.address());
    let mut line = |name: &str, value, position| {
        out.extend([&Literal::String(name).to_string(), " ", &canonical(value, position), "\n"]);
    };
    if root.members().is_empty() {
        line("", root, Position::Schema);
    }
    for member in root.members() {
        let groups = match member.name {
            "$defs" | "definitions" if is_list(&member.value) => std::slice::from_ref(member),
            "components" if is_list(&member.value) => member.value.members(),
            name => {
                line(name, &member.value, Position::Schema.under(name));
                continue;
            }
        };
        let mut entries = Vec::new();
        for group in groups {
            if is_list(&group.value) {
                entries.extend(group.value.members().iter().map(|entry| (group.name, entry)));
            } else {
                entries.push((member.name, group));
            }
        }
        entries.retain(|(_, entry)| reached.contains(&entry.value.address()));
        entries.sort_by_key(|&(group, entry)| (group, entry.name));
        for (group, entry) in entries {
            line(&format!("{group}/{}", entry.name), &entry.value, Position::Schema);
        }
    }
}

/// SHA-256, in hexadecimal.
pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text).iter().fold(String::with_capacity(64), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

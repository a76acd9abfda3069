//! The digest that identifies what a version of a contract accepts.

use std::collections::HashSet;
use std::fmt::Write;

use sha2::{Digest, Sha256};

use crate::graph::Graph;
use crate::model::ContractVersion;

/// SHA-256, in hexadecimal, of the settings that shape the contract and of each file that it reaches, as compact JSON.
pub(crate) fn fingerprint(graph: &Graph<'_>, contract: &ContractVersion) -> String {
    let rules = &contract.rules;
    let mut digest = Sha256::new_with_prefix(format!(
        "{:?} {:?} {}\n",
        rules.source, rules.reading.formats, rules.reading.openapi_nullable
    ));
    let mut seen = HashSet::new();
    for node in graph.reachable([contract.node]) {
        let file = graph.schema(node).file;
        if seen.insert(std::ptr::from_ref(file)) {
            digest.update(file.compact(graph.arena));
            digest.update("\n");
        }
    }
    digest.finalize().iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

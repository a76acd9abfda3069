//! One schema file and all that it refers to, as one file.

use std::collections::BTreeSet;
use std::path::Path;

use driftlock_core::table::Literal;

use crate::argument::{SchemaArgument, SchemaOptions};
use crate::diagnostic::has_errors;
use crate::project::{Arena, Checked, graph_builder};
use crate::schema::bundle::Bundle;

/// A self-contained schema of draft 2020-12.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bundled {
    /// On one line.
    pub compact: String,
    /// Indented, with a line end at its end.
    pub pretty: String,
}

/// Writes a schema and all that it refers to as one document of draft 2020-12, whose references all lead to its `$defs`.
///
/// A library or an OpenAPI document gives a library. A path may name one part, as that of a [`Schema`](crate::Schema) may.
pub fn bundle(path: impl AsRef<Path>, options: &SchemaOptions) -> Checked<Bundled> {
    let own = match SchemaArgument::of(path.as_ref(), options) {
        Ok(own) => own,
        Err(error) => return Checked::new(None, vec![*error], BTreeSet::new()),
    };
    let arena = Arena::default();
    let mut builder = graph_builder(&arena.0, &own.folder, &own.settings);
    let roots = own.open(&mut builder).and_then(|contents| own.add_all(&mut builder, &contents)).unwrap_or_default();
    let (mut graph, mut registry) = builder.finish();
    let mut nodes: Vec<_> = roots.iter().map(|root| root.node).collect();
    own.open_enums(&mut graph, &mut registry, &mut nodes);
    registry.diagnostics.extend(own.findings(&graph, nodes.iter().copied()));

    let bundled = (!has_errors(&registry.diagnostics)).then(|| {
        let root = roots.iter().position(|root| root.definition.is_none()).map(|index| nodes.remove(index));
        let document = Bundle::new(&graph, root, &nodes, &[]).document;
        let mut pretty = String::new();
        push_pretty(&mut pretty, &document, "\n");
        Bundled { compact: document.to_string(), pretty: pretty + "\n" }
    });
    Checked::new(bundled, registry.diagnostics, registry.inputs)
}

/// `serde_json` would respell the numbers. `margin` is a line end and the indentation of the value's own line.
fn push_pretty(out: &mut String, value: &Literal<'_>, margin: &str) {
    let (parts, [open, close]): (Vec<_>, _) = match *value {
        Literal::Array(items @ [_, ..]) => (items.iter().map(|item| (None, item)).collect(), ['[', ']']),
        Literal::Object(members @ [_, ..]) => {
            (members.iter().map(|(key, own)| (Some(*key), own)).collect(), ['{', '}'])
        }
        _ => return value.push_to(out),
    };
    let inner = format!("{margin}  ");
    for (index, (key, part)) in parts.into_iter().enumerate() {
        out.push(if index == 0 { open } else { ',' });
        out.push_str(&inner);
        if let Some(key) = key {
            Literal::String(key).push_to(out);
            out.push_str(": ");
        }
        push_pretty(out, part, &inner);
    }
    out.push_str(margin);
    out.push(close);
}

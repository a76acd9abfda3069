//! The marks that hold a string against something which the program names: `x-quotes` and `x-runtime-enum`.

use std::collections::HashSet;

use driftlock_core::table::{NodeId, Types};

use super::{Branches, Edge, Graph, Via};
use crate::diagnostic::Diagnostic;
use crate::schema::load::Safeguard;

impl<'a> Graph<'a> {
    /// The source or the list that one of the [`Safeguard::STRING_MARKS`] names at a node.
    pub(crate) fn named_by(&self, mark: Safeguard, node: NodeId) -> Option<&'a str> {
        self.schema(node).text_of(mark.as_str())
    }

    /// Each of the [`Safeguard::STRING_MARKS`] of a node, with what it names.
    pub(crate) fn string_marks(&self, node: NodeId) -> impl Iterator<Item = (Safeguard, &'a str)> {
        Safeguard::STRING_MARKS.into_iter().filter_map(move |mark| Some((mark, self.named_by(mark, node)?)))
    }

    /// The schemas that apply with `nodes` under no condition, and so whose marks are sure to hold.
    pub(crate) fn certain_with(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        self.applied_via(nodes.iter().copied(), Branches::None, Edge::is_unconditional)
    }

    /// Reports each of those marks among `nodes` that would check nothing.
    pub(crate) fn check_string_marks(&self, nodes: &[NodeId]) -> Vec<Diagnostic> {
        // The runtime's search for marked strings does not go into these subschemas.
        let is_skipped = |edge: &Edge<'_>| {
            edge.is_test()
                || matches!(edge.via, Via::PropertyNames | Via::UnevaluatedItems | Via::UnevaluatedProperties)
        };
        let skipped = nodes.iter().flat_map(|&node| self.edges(node)).filter(is_skipped).map(|edge| edge.node);
        let unvisited: HashSet<_> = self.reachable(skipped).into_iter().collect();
        // OpenAPI's `nullable` adds a node that is only null, at the same schema.
        let is_added_null = |node| self.notes(node).types == Types::NULL && self.schema(node).get("nullable").is_some();
        let check = |(node, mark): (NodeId, Safeguard)| {
            let (code, named, example) = match mark {
                Safeguard::Quotes => ("bad_quotes", "a source text", "email"),
                _ => ("bad_runtime_enum", "a list", "categories"),
            };
            let (mark, member) = (mark.as_str(), self.schema(node).member(mark.as_str())?);
            let error = |problem: &str| member.key.error(code, format!("`{mark}` {problem}"));
            if member.value.as_str().is_none_or(|name| name.trim().is_empty()) {
                let help = format!("write a name, such as `\"{mark}\": \"{example}\"`");
                Some(error(&format!("must name {named}")).help(help))
            } else if !self.notes(node).types.overlaps(Types::STRING) && !is_added_null(node) {
                let help = "move it to the schema of the strings, such as `items`";
                Some(error("has no effect on a value that is never a string").help(help))
            } else if unvisited.contains(&node) {
                let help = "move it to a schema under `properties` or `items`";
                Some(
                    error("cannot be checked under `not`, `if`, `contains`, `propertyNames` or `unevaluated*`")
                        .help(help),
                )
            } else {
                None
            }
        };
        nodes.iter().flat_map(|&node| Safeguard::STRING_MARKS.map(|mark| (node, mark))).filter_map(check).collect()
    }
}

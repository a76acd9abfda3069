//! A schema for a provider that takes all of JSON Schema.

use driftlock_core::provider::WRAPPER_KEY;
use driftlock_core::table::{Keyword, Literal, NodeId, Types};

use super::annotations::public_schema;
use super::write::Sent;
use crate::schema::bundle::Bundle;
use crate::schema::graph::Graph;
use crate::types::shape::shaping_union;

/// One document of draft 2020-12 with `"type": "object"` at its root. `wraps` puts even an object in a wrapper.
pub(super) fn whole(graph: &Graph<'_>, root: NodeId, said: Option<&str>, wraps: bool) -> Sent {
    // Clients look for the parameters at the root, and not behind a reference.
    let says_more = |&node: &NodeId| {
        !matches!(graph.keywords(node), [Keyword::Ref(_)])
            || graph.schema(node).text_of("description").is_some_and(|text| Some(text.trim()) != said)
    };
    let root = graph.reference_chain(root).find(says_more).unwrap_or(root);
    let conjunction = graph.conjunction(&[root]);
    // Clients hand tools on to models that take no union at the root.
    let is_wrapped = wraps || conjunction.types != Types::OBJECT || shaping_union(graph, &conjunction).is_some();
    let bundle = Bundle::new(graph, (!is_wrapped).then_some(root), &[root], &[]);
    let own = if let Literal::Object(members) = public_schema(graph.arena, bundle.document) { members } else { &[] };
    let is_repeated = |&(name, value): &(&str, Literal<'_>)| {
        matches!(name, "$schema" | "type") || (name == "description" && value.as_str() == said)
    };

    let pointer = format!("#{}", bundle.pointers.get(&root).map_or("", String::as_str));
    let reference = [("$ref", Literal::String(&pointer))];
    let properties = [(WRAPPER_KEY, Literal::Object(&reference))];
    let mut members = vec![("type", Literal::String("object"))];
    if is_wrapped {
        members.extend([
            ("properties", Literal::Object(&properties)),
            ("required", Literal::Array(&[Literal::String(WRAPPER_KEY)])),
            ("additionalProperties", Literal::Bool(false)),
        ]);
    }
    members.extend(own.iter().copied().filter(|member| !is_repeated(member)));
    Sent { schema: Literal::Object(&members).to_string(), is_wrapped, ..Sent::default() }
}

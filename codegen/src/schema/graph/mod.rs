//! Schemas as one graph of nodes, with references resolved and drafts evened out.
//!
//! The nodes are the runtime's own tables, so the build step, the CLI and generated code all judge
//! documents with the same validator.
//!
//! Later phases ask the graph, so that each rule of JSON Schema is written once:
//!
//! | Question | Module |
//! |---|---|
//! | Which subschemas does a schema have, and where do they apply? | `edges` |
//! | What applies to one value, with `$ref` and `allOf` worked in? | `conjunction` |
//! | What applies under this key, or at this index? | `properties`, `items` |
//! | What are the cases of a value, and can two of them overlap? | `unions`, `overlap` |
//! | Which values does it list, and what bounds it? | `values`, `assertions` |
//! | What do driftlock's annotations say? | `marks`, `string_marks`, `renames` |

mod assertions;
mod builder;
mod conjunction;
mod discriminator;
mod edges;
mod items;
mod marks;
mod open;
mod overlap;
mod properties;
mod renames;
mod string_marks;
mod unions;
mod values;

pub(crate) use assertions::{Assertion, Operand, scalar_keyword};
pub(crate) use builder::{GraphBuilder, Root};
use bumpalo::Bump;
pub(crate) use conjunction::Conjunction;
pub(crate) use discriminator::Discriminators;
use driftlock_core::Limits;
pub(crate) use driftlock_core::table::applies_to;
use driftlock_core::table::{Keyword, Literal, NodeId, Shortcuts, Table, Types};
use driftlock_core::text::Document;
pub(crate) use edges::{Branches, Depth, Edge, Via, subschemas_of};
pub(crate) use items::ArraySchema;
pub(crate) use marks::UNIT;
pub(crate) use open::Opening;
use open::Openness;
pub(crate) use overlap::Demands;
pub(crate) use properties::{ObjectKeywords, ObjectSchema};
pub(crate) use renames::RENAMED_FROM;
pub(crate) use unions::{Case, UnionId};
pub(crate) use values::NULL_SCHEMA;

use crate::diagnostic::{Diagnostic, Lint};
use crate::schema::load::{Element, Rules};
use crate::schema::resolve::Dialect;

/// All the subschemas that some contract reaches.
#[derive(Clone)]
pub(crate) struct Graph<'a> {
    pub(crate) arena: &'a Bump,
    nodes: Vec<&'a [Keyword<'a>]>,
    notes: Vec<Notes<'a>>,
}

/// What is known about a node besides its keywords.
#[derive(Clone)]
pub(crate) struct Notes<'a> {
    /// Where it is written. Annotations such as `description` are read from here.
    pub(crate) schema: &'a Element<'a>,
    /// The name of the definition or the file that it is.
    pub(crate) name: Option<&'a str>,
    /// The rules that it is read by. A node that no file spells out has none.
    pub(crate) dialect: Option<Dialect>,
    /// It accepts no value of another type.
    pub(crate) types: Types,
    /// Its `format`, if the settings map that to a type.
    pub(crate) mapped_format: Option<&'a str>,
    /// Its `format`, if that asks for more than an `i64` holds.
    pub(crate) integer_format: Option<IntegerFormat>,
    openness: Openness,
    lints: Vec<(Lint, Diagnostic)>,
}

/// The formats that schemars writes for Rust's widest integers, narrowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum IntegerFormat {
    Uint64,
    Int128,
    Uint128,
}

impl<'a> Graph<'a> {
    /// A graph of nodes that no file spells out, which are all reported at `schema`.
    #[cfg(feature = "tooling")]
    pub(crate) fn of_nodes(arena: &'a Bump, nodes: &[&[Keyword<'a>]], schema: &'a Element<'a>) -> Self {
        let mut graph = Self { arena, nodes: Vec::new(), notes: Vec::new() };
        for keywords in nodes {
            graph.push(schema, keywords, Types::ANY);
        }
        graph
    }

    pub(crate) fn keywords(&self, node: NodeId) -> &'a [Keyword<'a>] {
        self.nodes[node as usize]
    }

    pub(crate) fn notes(&self, node: NodeId) -> &Notes<'a> {
        &self.notes[node as usize]
    }

    pub(crate) fn schema(&self, node: NodeId) -> &'a Element<'a> {
        self.notes(node).schema
    }

    pub(crate) fn ids(&self) -> std::ops::Range<NodeId> {
        0..NodeId::try_from(self.nodes.len()).unwrap_or(NodeId::MAX)
    }

    /// Adds a node that is reported at `schema`.
    pub(crate) fn push(&mut self, schema: &'a Element<'a>, keywords: &[Keyword<'a>], types: Types) -> NodeId {
        let id = self.ids().end;
        self.nodes.push(self.arena.alloc_slice_copy(keywords));
        self.notes.push(Notes {
            schema,
            name: None,
            dialect: None,
            types,
            mapped_format: None,
            integer_format: None,
            openness: Openness::None,
            lints: Vec::new(),
        });
        id
    }

    /// Gives a node other keywords, which accept no type that it did not.
    pub(crate) fn replace(&mut self, node: NodeId, keywords: &'a [Keyword<'a>]) {
        self.nodes[node as usize] = keywords;
    }

    /// The nodes as the validator reads them.
    pub(crate) fn table<'t>(&'t self, title: &'t str, limits: Limits) -> Table<'t> {
        Table { title, limits, nodes: &self.nodes, marks: &[], shortcuts: None }
    }

    /// Whether `node` accepts a value.
    pub(crate) fn accepts(&self, node: NodeId, value: &Literal<'_>) -> bool {
        self.accepts_with(None, node, value)
    }

    /// [`Self::accepts`] for many values. `shortcuts` cost a pass over the graph, and spare each value a search of long lists.
    pub(crate) fn accepts_with(&self, shortcuts: Option<&Shortcuts>, node: NodeId, value: &Literal<'_>) -> bool {
        let limits = Limits::STANDARD.with_max_depth(Limits::DEPTH_CEILING);
        let table = Table { shortcuts, ..self.table("", limits) };
        Document::parse(&value.to_string(), &limits).is_ok_and(|document| table.node(node).accepts(document.root()))
    }

    /// Whether a value satisfies all of a conjunction's schemas.
    pub(crate) fn all_accept(&self, conjunction: &Conjunction, value: &Literal<'_>) -> bool {
        conjunction.nodes().all(|node| self.accepts(node, value))
    }

    /// Whether the build step can check values itself. Some formats need a feature that only the user's program has.
    pub(crate) fn can_judge(&self, conjunction: &Conjunction) -> bool {
        let mut formats = self.reachable(conjunction.nodes()).into_iter().filter_map(|node| self.asserted_format(node));
        formats.all(|format| format.required_feature().is_none())
    }

    /// Whether a node is the schema `false`.
    pub(crate) fn is_false(&self, node: NodeId) -> bool {
        matches!(self.keywords(node), [Keyword::Never])
    }

    /// The string annotation `name` of a node, or of what it refers to.
    pub(crate) fn annotation(&self, node: NodeId, name: &str) -> Option<&'a str> {
        self.reference_chain(node).find_map(|node| self.schema(node).text_of(name))
    }

    /// The key that OpenAPI's `discriminator` names on a union.
    pub(crate) fn discriminator(&self, node: NodeId) -> Option<&'a str> {
        self.schema(node).get("discriminator")?.text_of("propertyName")
    }

    /// Whether a schema itself says `"deprecated": true`.
    pub(crate) fn is_deprecated(&self, node: NodeId) -> bool {
        self.schema(node).get("deprecated").is_some_and(Element::is_true)
    }

    /// Whether a lint has already been noted on a node.
    pub(crate) fn has_lint(&self, node: NodeId, lint: Lint) -> bool {
        self.notes(node).lints.iter().any(|(noted, _)| *noted == lint)
    }

    /// The lints on `nodes`, at the levels that `rules` give them.
    pub(crate) fn lints<'s>(&'s self, nodes: &'s [NodeId], rules: &'s Rules) -> impl Iterator<Item = Diagnostic> + 's {
        nodes
            .iter()
            .flat_map(|&node| &self.notes(node).lints)
            .filter_map(|(lint, diagnostic)| rules.weigh(*lint, diagnostic.clone()))
    }
}

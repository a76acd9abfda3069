//! A schema as static data: a list of nodes, each a list of keywords.
//!
//! The build step has already resolved references and evened out the differences between drafts. A keyword names its
//! subschemas by their index in the [`Table`], so a table can be a `static` even if its schema is recursive.
//!
//! ```
//! use driftlock_core::table::{Keyword, Table, Types};
//! use driftlock_core::text::Step;
//!
//! // {"properties": {"id": {"type": "integer"}}, "additionalProperties": false}
//! const MEMBERS: Keyword = Keyword::Members { properties: &[("id", 1)], patterns: &[], additional: Some(2) };
//! static ORDER: Table = Table::new("order", &[&[MEMBERS], &[Keyword::Type(Types::INTEGER)], &[Keyword::Never]]);
//!
//! assert!(ORDER.node(0).validate(r#"{"id": 7}"#).is_ok());
//! assert_eq!(MEMBERS.schemas_at(Step::Key("note")), [2]);
//! ```

mod assertions;
mod bloom;
mod bound;
mod branches;
mod children;
mod fast_accept;
mod hash;
mod hash_index;
mod key_rule;
mod keyword;
mod literal;
mod shortcuts;
mod sorted_names;
mod types;

pub use assertions::{has_at_least, has_at_most, is_multiple};
pub(crate) use assertions::{holds, walked_keyword};
pub(crate) use bloom::KeyFilter;
pub use bound::Bound;
pub(crate) use branches::BranchIndex;
pub use children::possible_schemas_at;
pub(crate) use children::{MemberSchemas, item_schema};
pub(crate) use hash::{hash_string, hash_value};
pub use hash_index::LiteralIndex;
pub use key_rule::{KeyRule, KeyTerm};
pub use keyword::{Branch, Keyword, Union, applies_to};
pub use literal::Literal;
pub(crate) use shortcuts::Shortcut;
pub use shortcuts::Shortcuts;
pub(crate) use sorted_names::SortedNames;
pub use types::Types;

use crate::Limits;

/// The keywords that name or hold schemas for references. A schema that moves into another document leaves them behind.
pub const IDENTIFYING_KEYWORDS: [&str; 9] =
    ["$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "$defs", "definitions"];

/// The index of a node in its [`Table`].
pub type NodeId = u32;

/// A schema and all its subschemas.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// What rejections call the schema, such as `triage 2.0.0`.
    pub title: &'a str,
    /// How much input is read.
    pub limits: Limits,
    /// The keywords of each subschema.
    pub nodes: &'a [&'a [Keyword<'a>]],
    /// What `x-sensitive` says of each subschema. Empty if the schema has no such mark.
    pub marks: &'a [Mark],
    /// A cache that speeds up a table that judges many values. It belongs to these `nodes`, and to no others.
    pub shortcuts: Option<&'a Shortcuts>,
}

/// How much of a subschema's value is marked `x-sensitive`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// Nothing.
    None,
    /// The parts that the subschemas below it mark.
    Inside,
    /// All of it.
    Whole,
}

impl<'a> Table<'a> {
    /// A table with the standard limits, and with no marks or shortcuts.
    #[must_use]
    pub const fn new(title: &'a str, nodes: &'a [&'a [Keyword<'a>]]) -> Self {
        Self { title, limits: Limits::STANDARD, nodes, marks: &[], shortcuts: None }
    }

    /// The subschema with this index.
    #[must_use]
    pub const fn node(&'a self, id: NodeId) -> Node<'a> {
        Node { table: self, id }
    }

    /// The keywords of a subschema. An index past the end stands for the schema `false`.
    #[inline]
    #[must_use]
    pub fn keywords(&self, id: NodeId) -> &'a [Keyword<'a>] {
        self.nodes.get(id as usize).copied().unwrap_or(&[Keyword::Never])
    }

    /// Whether any value of the schema is marked `x-sensitive`.
    #[inline]
    #[must_use]
    pub fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    /// The strongest mark among the subschemas of one value.
    pub(crate) fn mark_of(&self, nodes: &[NodeId]) -> Mark {
        nodes.iter().filter_map(|&node| self.marks.get(node as usize)).copied().max().unwrap_or(Mark::None)
    }

    /// Whether the subschemas of a value are none at all, or allow no value.
    pub(crate) fn is_stray(&self, nodes: &[NodeId]) -> bool {
        nodes.iter().all(|&node| matches!(self.keywords(node), [Keyword::Never]))
    }
}

/// One subschema of a [`Table`], against which documents can be checked.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub(crate) table: &'a Table<'a>,
    pub(crate) id: NodeId,
}

impl<'a> Node<'a> {
    /// The schema that accepts any JSON.
    pub const ANY: Self = Table::new("JSON document", &[&[]]).node(0);

    /// The table that the node is in.
    #[must_use]
    #[inline]
    pub const fn table(self) -> &'a Table<'a> {
        self.table
    }

    /// The node's index in its table.
    #[must_use]
    #[inline]
    pub const fn id(self) -> NodeId {
        self.id
    }
}

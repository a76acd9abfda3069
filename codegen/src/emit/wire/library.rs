//! The schemas of a library as one text, from which each definition's `Contract::SCHEMA` is cut when a program uses it.
//!
//! Written out, they would repeat each shared definition for all that reach it.

use std::collections::HashMap;
use std::ops::Range;

use driftlock_core::table::{Literal, NodeId};
use proc_macro2::{Literal as Token, TokenStream};
use quote::quote;

use crate::schema::bundle::{Bundle, DRAFT};
use crate::schema::graph::Graph;

pub(super) struct LibraryText<'b, 'a> {
    bundle: &'b Bundle<'a>,
    pub(super) text: String,
    /// Where each entry of `$defs` stands in the text, with its key.
    entries: HashMap<NodeId, Range<usize>>,
}

impl<'b, 'a> LibraryText<'b, 'a> {
    /// `bundle` has no root.
    pub(super) fn new(bundle: &'b Bundle<'a>) -> Self {
        let (mut text, mut entries) = (format!(r#"{{"$schema":"{DRAFT}","$defs":{{"#), HashMap::new());
        for (index, (node, name, schema)) in bundle.definitions.iter().enumerate() {
            text.push_str(if index == 0 { "" } else { "," });
            let start = text.len();
            text.extend([Literal::String(name).to_string(), ":".to_owned(), schema.to_string()]);
            entries.insert(*node, start..text.len());
        }
        Self { bundle, text: text + "}}", entries }
    }

    /// An expression for a document that has `root` and what it reaches, out of the constant `DOCUMENT`.
    pub(super) fn excerpt(&self, graph: &Graph<'_>, root: NodeId) -> TokenStream {
        let mut ranges: Vec<_> =
            graph.reachable([root]).iter().filter_map(|node| self.entries.get(node)).cloned().collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, joined| {
            let is_adjacent = joined.end + 1 == next.start;
            joined.end = if is_adjacent { next.end } else { joined.end };
            is_adjacent
        });
        let pointer = &self.bundle.pointers[&root];
        let length = Token::usize_unsuffixed(ranges.iter().map(Range::len).sum::<usize>() + ranges.len());
        let bounds = ranges.iter().flat_map(|range| [range.start, range.end]).map(Token::usize_unsuffixed);
        quote!(rt::excerpt!(DOCUMENT #pointer #length [#(#bounds)*]))
    }
}

//! `Contract::SCHEMA`, and the one macro call that implements schemars' `JsonSchema` for a module's types.
//!
//! A type names its schema by a pointer into one document, which is `SCHEMA` itself wherever that will do.

use std::collections::{HashMap, HashSet};

use driftlock_core::table::{Keyword, NodeId, Types};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::library::LibraryText;
use super::quoted;
use crate::emit::Emitter;
use crate::schema::bundle::{Bundle, is_one_file};
use crate::schema::graph::Root;
use crate::types::model::{RootType, TypeId};

/// What a module says about its schemas.
pub(super) struct Schemas {
    /// The value of `Contract::SCHEMA` for each type that has one.
    pub(super) roots: Vec<TokenStream>,
    /// The constant `DOCUMENT`, which the pointers lead into.
    pub(super) document: TokenStream,
    /// The rows for `impl_json_schema!`.
    pub(super) rows: TokenStream,
}

impl Emitter<'_, '_> {
    pub(super) fn schemas(&self) -> Schemas {
        let (graph, module) = (&self.model.graph, &self.model[self.module]);
        let wanted: Vec<_> = module.types.iter().flat_map(|&id| self.parts_of(id).0).collect();
        let nodes: Vec<_> = module.contract_types().map(|own| own.root.node).collect();
        let sole = module.document().filter(|_| nodes.len() == 1);
        let bundle = Bundle::new(graph, sole.map(|_| nodes[0]), &nodes, &wanted);
        let bundled = |bundle: &Bundle<'_>| quoted(&bundle.document.to_string());
        let own_file = |node| {
            is_one_file(graph, &graph.reachable([node])).then(|| quoted(&graph.schema(node).file.compact(graph.arena)))
        };

        let (roots, document) = if let Some(id) = sole {
            let (runtime, path) = (&self.options.runtime, self.path_of(id));
            let constant = quote!(<#path as #runtime::Contract>::SCHEMA);
            match own_file(nodes[0]) {
                Some(file) => (vec![file], if bundle.is_verbatim { constant } else { bundled(&bundle) }),
                None => (vec![bundled(&bundle)], constant),
            }
        } else if nodes.is_empty() {
            (Vec::new(), bundled(&bundle))
        } else {
            let library = LibraryText::new(&bundle);
            let schema = |own: &RootType| match own.root {
                Root { definition: Some(_), node, .. } => library.excerpt(graph, node),
                Root { node, .. } => {
                    own_file(node).unwrap_or_else(|| bundled(&Bundle::new(graph, Some(node), &[], &[])))
                }
            };
            (module.contract_types().map(schema).collect(), quoted(&library.text))
        };
        let entries = module.types.iter().map(|&id| {
            let (path, name, (parts, types)) = (self.path_of(id), &self.model[id].name, self.parts_of(id));
            let pointers = parts.iter().map(|part| &bundle.pointers[part]);
            let types = types.into_iter().flat_map(Types::names);
            quote!(#path = #name, [#(#pointers),*], [#(#types),*];)
        });
        let (others, links) = self.links(&bundle);
        let rows = quote!(DOCUMENT; { #(#entries)* #others } { #links });
        Schemas { roots, document: quote!(const DOCUMENT: &str = #document;), rows }
    }

    /// The written schemas that a type is made of, and its JSON types if it takes fewer than they do.
    fn parts_of(&self, id: TypeId) -> (Vec<NodeId>, Option<Types>) {
        let (graph, node) = (&self.model.graph, self.model[id].node);
        let narrowed = |types| Some(types).filter(|&types| types != Types::ANY);
        match (graph.notes(node).dialect, graph.keywords(node)) {
            (None, &[Keyword::Type(types)]) => (Vec::new(), narrowed(types)),
            (None, &[Keyword::Type(types), Keyword::AllOf(parts)]) => (parts.to_vec(), narrowed(types)),
            _ => (vec![node], None),
        }
    }

    /// Entries for the targets of references that are no type of their own, and the type that each reference stands for.
    fn links(&self, bundle: &Bundle<'_>) -> (TokenStream, TokenStream) {
        let module = &self.model[self.module];
        let root = module.document();
        let known = module.imports.iter().map(|&(id, _)| id).chain(module.types.iter().copied()).chain(root);
        let types: HashMap<_, _> = known.map(|id| (self.model[id].node, id)).collect();
        let (mut others, mut links, mut seen) = (TokenStream::new(), TokenStream::new(), HashSet::new());
        for (index, (node, name)) in bundle.targets.iter().enumerate() {
            let pointer = &bundle.pointers[node];
            if seen.insert(pointer) {
                let path = types.get(node).map_or_else(
                    || {
                        let index = Literal::usize_unsuffixed(index);
                        others.extend(quote!(Definition<#index> = #name, [#pointer], [];));
                        quote!(Definition<#index>)
                    },
                    |&id| self.path_of(id),
                );
                links.extend(quote!(#pointer => #path;));
            }
        }
        (others, links)
    }
}

//! The static tables that the validator reads.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use driftlock_core::Limits;
use driftlock_core::format::Format;
use driftlock_core::pattern::Pattern;
use driftlock_core::table::{Bound, Keyword, Literal, Mark, NodeId, Types, Union};
use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::components::strong_components;
use crate::schema::graph::{Graph, subschemas_of};
use crate::schema::load::Safeguard;
use crate::types::model::{Kind, Model, ModuleId, RootType, Selection, Type};

/// The part of the graph that one module needs, numbered from 0. Schemas that say the same share a row.
pub(super) struct Table<'a> {
    rows: Vec<&'a [Keyword<'a>]>,
    row_of: HashMap<NodeId, usize>,
    patterns: Vec<&'a Pattern<'a>>,
    pattern_of: HashMap<&'a str, usize>,
    /// The rows that have `x-quotes` or `x-runtime-enum`, each with that mark and what it names.
    string_marks: Vec<(usize, Safeguard, &'a str)>,
    /// What `x-sensitive` says of each row.
    marks: Vec<Mark>,
    /// The statics that a sibling module has already, each by its name here.
    imports: HashMap<syn::Ident, TokenStream>,
}

/// The statics that the versions of one contract have so far: the path of each, by its content.
#[derive(Default)]
pub(super) struct Statics(HashMap<String, TokenStream>);

impl<'a> Table<'a> {
    pub(super) fn new(model: &Model<'a>, module: ModuleId, marks: &[Mark]) -> Self {
        // A root whose type is shared is read by that module's table, and is needed here only for its marked strings.
        let has_marked_strings =
            |node| model.graph.reachable([node]).iter().any(|&own| model.graph.string_marks(own).next().is_some());
        let is_needed = |own: &&RootType| model[own.id].module == module || has_marked_strings(own.root.node);
        let mut roots: Vec<_> = model[module].contract_types().filter(is_needed).map(|own| own.root.node).collect();
        for named in model[module].types.iter().map(|&id| &model[id]) {
            roots.push(named.node);
            let parts = named.kind.members().into_iter().flat_map(Type::parts);
            roots.extend(parts.filter_map(|part| {
                if let Type::Checked(node, _) | Type::List { unique: Some(node), .. } = part {
                    Some(*node)
                } else {
                    None
                }
            }));
            for variant in named.kind.variants() {
                match variant.selection {
                    Selection::ByAttempt => roots.push(variant.node),
                    Selection::Unknown(branch) => roots.extend([variant.node, branch]),
                    Selection::ByType | Selection::ByTag(_) => {}
                }
            }
            if let Kind::Struct(inner) = &named.kind {
                roots.extend(inner.fields.iter().filter_map(|field| field.conditional));
            }
        }

        let mut table = Self {
            rows: Vec::new(),
            row_of: HashMap::new(),
            patterns: Vec::new(),
            pattern_of: HashMap::new(),
            string_marks: Vec::new(),
            marks: Vec::new(),
            imports: HashMap::new(),
        };
        let nodes = model.graph.reachable(roots);
        let mark = |node: NodeId| marks.get(node as usize).copied().unwrap_or(Mark::None);
        for keyword in nodes.iter().flat_map(|&node| model.graph.keywords(node)) {
            table.add_patterns(keyword);
        }
        table.merge_equals(&model.graph, &nodes, &mark);

        // Each row takes the place of its last use, so that it still follows the schemas that it is written in.
        // The validator sees further through nodes in that order.
        let mut seen = HashSet::new();
        let mut kept: Vec<_> = nodes.iter().rev().filter(|&node| seen.insert(table.row_of[node])).copied().collect();
        kept.reverse();
        let mut numbers = HashMap::new();
        for (row, node) in kept.into_iter().enumerate() {
            numbers.insert(table.row_of[&node], row);
            table.rows.push(model.graph.keywords(node));
            table.marks.push(mark(node));
            table.string_marks.extend(model.graph.string_marks(node).map(|(mark, name)| (row, mark, name)));
        }
        table.row_of.values_mut().for_each(|row| *row = numbers[row]);
        table
    }

    /// Gives each node a number in `row_of`, the same as another's if their rows would read the same.
    ///
    /// Subschemas go first, so that equal trees merge whole. Two equal cycles stay apart.
    fn merge_equals(&mut self, graph: &Graph<'a>, nodes: &[NodeId], mark: &dyn Fn(NodeId) -> Mark) {
        self.row_of = nodes.iter().copied().zip(0..).collect();
        let inner = |at: usize| subschemas_of(graph.keywords(nodes[at])).map(|node| self.row_of[&node]).collect();
        let mut first_with = HashMap::new();
        for at in strong_components(0..nodes.len(), inner).into_iter().flatten() {
            let node = nodes[at];
            let marks = (mark(node) as u8, graph.string_marks(node).collect::<Vec<_>>());
            let content = (self.row(graph.keywords(node)).to_string(), marks);
            self.row_of.insert(node, *first_with.entry(content).or_insert(at));
        }
    }

    /// Takes from `statics` the patterns and nodes that an earlier version has, and adds those that `module` will have.
    ///
    /// Nodes are shared all or none. A table that had another version's rows would name that version's keys, which its
    /// rejections must treat as text from the document.
    pub(super) fn share(&mut self, module: &syn::Ident, statics: &mut Statics) {
        let sources: Vec<_> = self.patterns.iter().map(|pattern| pattern.source()).collect();
        let nodes = (format_ident!("NODES"), format!("{sources:?} {}", self.nodes()));
        let patterns = self.patterns.iter().map(|pattern| (self.pattern(pattern), format!("{:?}", pattern.source())));
        for (name, content) in patterns.chain([nodes]).collect::<Vec<_>>() {
            match statics.0.entry(content) {
                Entry::Occupied(path) => _ = self.imports.insert(name, path.get().clone()),
                Entry::Vacant(place) => _ = place.insert(quote!(super::super::#module::wire::#name)),
            }
        }
    }

    fn add_patterns(&mut self, keyword: &Keyword<'a>) {
        let patterns = match *keyword {
            Keyword::Pattern(pattern) => vec![pattern],
            Keyword::Members { patterns, .. } => patterns.iter().map(|&(pattern, _)| pattern).collect(),
            _ => Vec::new(),
        };
        for pattern in patterns {
            self.pattern_of.entry(pattern.source()).or_insert_with(|| {
                self.patterns.push(pattern);
                self.patterns.len() - 1
            });
        }
    }

    /// An expression for a node.
    pub(super) fn node(&self, node: NodeId) -> TokenStream {
        let id = self.id(node);
        quote!(TABLE.node(#id))
    }

    /// An expression for the strings under `root` that have `mark`, if there are any.
    pub(super) fn marked_strings(&self, graph: &Graph<'_>, root: NodeId, mark: Safeguard) -> Option<TokenStream> {
        let reached = if self.string_marks.is_empty() { Vec::new() } else { graph.reachable([root]) };
        let rows: HashSet<_> = reached.iter().filter_map(|node| self.row_of.get(node)).collect();
        let marked: Vec<_> =
            self.string_marks.iter().filter(|(row, own, _)| *own == mark && rows.contains(row)).collect();
        (!marked.is_empty()).then(|| {
            let sources = slice(marked.iter().map(|&&(row, _, source)| pair(Token::usize_unsuffixed(row), source)));
            let root = self.node(root);
            quote!(rt::StringMarks { root: #root, sources: #sources })
        })
    }

    pub(super) fn has_marks(&self) -> bool {
        self.marks.contains(&Mark::Whole)
    }

    /// The name of a pattern's static.
    pub(super) fn pattern(&self, pattern: &Pattern<'_>) -> syn::Ident {
        format_ident!("PATTERN_{}", self.pattern_of[pattern.source()])
    }

    pub(super) fn items(&self, title: &str, limits: Limits, runtime: &TokenStream) -> TokenStream {
        let (table, count) = (self.titled(title, limits, runtime), Token::usize_unsuffixed(self.rows.len()));
        let nodes = self.static_item(&format_ident!("NODES"), &quote!(rt::Nodes<#count>), &|| self.nodes());
        let patterns = self.patterns.iter().map(|pattern| {
            let value = || crate::schema::pattern::to_tokens(pattern);
            self.static_item(&self.pattern(pattern), &quote!(rt::Pattern<'static>), &value)
        });
        let needs_feature =
            |keyword: &Keyword<'_>| matches!(keyword, Keyword::Format(format) if format.required_feature().is_some());
        let feature = self.rows.iter().copied().flatten().any(needs_feature).then(|| quote!(rt::require_idn!(#title);));
        let marks = self.marks.iter().map(|mark| format_ident!("{mark:?}"));
        let marks = self.has_marks().then(|| quote!(static MARKS: &[rt::Mark] = &[#(rt::Mark::#marks),*];));
        quote! {
            static TABLE: rt::Table<'static> = #table;
            #marks
            #nodes
            #(#patterns)*
            #feature
        }
    }

    /// An expression for a table of these nodes.
    pub(super) fn titled(&self, title: &str, limits: Limits, runtime: &TokenStream) -> TokenStream {
        let limits = (limits != Limits::STANDARD).then(|| limits_expression(limits, runtime));
        let marks = self.has_marks().then(|| quote!(marks: MARKS,));
        match (limits.map(|limits| quote!(limits: #limits,)), marks) {
            (None, None) => quote!(NODES.table(#title)),
            (limits, marks) => quote!(rt::Table { #limits #marks ..NODES.table(#title) }),
        }
    }

    fn static_item(&self, name: &syn::Ident, of: &TokenStream, value: &dyn Fn() -> TokenStream) -> TokenStream {
        if let Some(path) = self.imports.get(name) {
            return quote!(use #path as #name;);
        }
        let value = value();
        quote!(pub(crate) static #name: #of = #value;)
    }

    fn nodes(&self) -> TokenStream {
        let rows = self.rows.iter().map(|keywords| self.row(keywords));
        quote!(rt::Nodes { keywords: [#(#rows),*], shortcuts: rt::Shortcuts::new() })
    }

    pub(super) fn id(&self, node: NodeId) -> Token {
        Token::usize_unsuffixed(self.row_of[&node])
    }

    fn ids(&self, nodes: &[NodeId]) -> TokenStream {
        slice(nodes.iter().map(|&node| self.id(node)))
    }

    fn optional_id(&self, node: Option<NodeId>) -> TokenStream {
        optional(node.map(|node| self.id(node)))
    }

    fn row(&self, keywords: &[Keyword<'_>]) -> TokenStream {
        slice(keywords.iter().map(|keyword| self.keyword(keyword)))
    }

    fn keyword(&self, keyword: &Keyword<'_>) -> TokenStream {
        let call = |name: &str, argument: &dyn ToTokens| {
            let name = format_ident!("{name}");
            quote!(K::#name(#argument))
        };
        let count = Token::u32_unsuffixed;
        match *keyword {
            Keyword::Never => quote!(K::Never),
            Keyword::UniqueItems => quote!(K::UniqueItems),
            Keyword::Type(set) => call("Type", &types(set)),
            Keyword::Enum(values) => call("Enum", &literals(values)),
            Keyword::Minimum(value) => call("Minimum", &bound(value)),
            Keyword::Maximum(value) => call("Maximum", &bound(value)),
            Keyword::MultipleOf(divisor) => call("MultipleOf", &divisor),
            Keyword::MinLength(value) => call("MinLength", &count(value)),
            Keyword::MaxLength(value) => call("MaxLength", &count(value)),
            Keyword::MinItems(value) => call("MinItems", &count(value)),
            Keyword::MaxItems(value) => call("MaxItems", &count(value)),
            Keyword::MinProperties(value) => call("MinProperties", &count(value)),
            Keyword::MaxProperties(value) => call("MaxProperties", &count(value)),
            Keyword::Pattern(pattern) => call("Pattern", &reference(self.pattern(pattern))),
            Keyword::Format(value) => call("Format", &format(value)),
            Keyword::Required(keys) => call("Required", &slice(keys)),
            Keyword::PropertyNames(node) => call("PropertyNames", &self.id(node)),
            Keyword::UnevaluatedItems(node) => call("UnevaluatedItems", &self.id(node)),
            Keyword::UnevaluatedProperties(node) => call("UnevaluatedProperties", &self.id(node)),
            Keyword::Ref(node) => call("Ref", &self.id(node)),
            Keyword::Not(node) => call("Not", &self.id(node)),
            Keyword::AllOf(nodes) => call("AllOf", &self.ids(nodes)),
            Keyword::AnyOf(union) => call("AnyOf", &self.union(union)),
            Keyword::OneOf(union) => call("OneOf", &self.union(union)),
            Keyword::DependentRequired(key, keys) => call("DependentRequired", &both(key, slice(keys))),
            Keyword::DependentSchema(key, node) => call("DependentSchema", &both(key, self.id(node))),
            Keyword::Items { prefix, rest } => {
                let (prefix, rest) = (self.ids(prefix), self.optional_id(rest));
                quote!(K::Items { prefix: #prefix, rest: #rest })
            }
            Keyword::Contains { node, min, max, evaluates } => {
                let (node, min, max) = (self.id(node), count(min), count(max));
                quote!(K::Contains { node: #node, min: #min, max: #max, evaluates: #evaluates })
            }
            Keyword::Members { properties, patterns, additional } => {
                let properties = slice(properties.iter().map(|&(key, node)| pair(key, self.id(node))));
                let patterns = slice(
                    patterns.iter().map(|&(pattern, node)| pair(reference(self.pattern(pattern)), self.id(node))),
                );
                let additional = self.optional_id(additional);
                quote!(K::Members { properties: #properties, patterns: #patterns, additional: #additional })
            }
            Keyword::If { condition, then, otherwise } => {
                let (condition, then, otherwise) =
                    (self.id(condition), self.optional_id(then), self.optional_id(otherwise));
                quote!(K::If { condition: #condition, then: #then, otherwise: #otherwise })
            }
        }
    }

    fn union(&self, union: Union<'_>) -> TokenStream {
        let branches = slice(union.branches.iter().map(|branch| {
            let (node, types, labels) = (self.id(branch.node), types(branch.types), literals(branch.labels));
            quote!(rt::branch(#node, #types, #labels))
        }));
        let tag = optional(union.tag);
        quote!(rt::Union { tag: #tag, branches: #branches })
    }
}

fn limits_expression(limits: Limits, runtime: &TokenStream) -> TokenStream {
    type Read = fn(&Limits) -> usize;
    let readers: [(_, Read); 4] = [
        ("bytes", Limits::max_bytes),
        ("depth", Limits::max_depth),
        ("issues", Limits::max_issues),
        ("stack", Limits::max_stack),
    ];
    let changed =
        readers.into_iter().filter(|(_, read)| read(&limits) != read(&Limits::STANDARD)).map(|(name, read)| {
            let (method, value) = (format_ident!("with_max_{name}"), Token::usize_unsuffixed(read(&limits)));
            quote!(.#method(#value))
        });
    quote!(#runtime::Limits::STANDARD #(#changed)*)
}

pub(super) fn slice(items: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    let items = items.into_iter();
    quote!(&[#(#items),*])
}

fn reference(value: impl ToTokens) -> TokenStream {
    quote!(&#value)
}

fn both(first: impl ToTokens, second: impl ToTokens) -> TokenStream {
    quote!(#first, #second)
}

fn pair(first: impl ToTokens, second: impl ToTokens) -> TokenStream {
    quote!((#first, #second))
}

pub(super) fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}

/// A set of types, as the fewest named sets joined by `or`.
pub(super) fn types(set: Types) -> TokenStream {
    const NAMED: [(&str, Types); 11] = [
        ("ANY", Types::ANY),
        ("OBJECT", Types::OBJECT),
        ("ARRAY", Types::ARRAY),
        ("STRING", Types::STRING),
        ("NUMBER", Types::NUMBER),
        ("INTEGER", Types::INTEGER),
        ("PLAIN_INTEGER", Types::PLAIN_INTEGER),
        ("SPELT_INTEGER", Types::SPELT_INTEGER),
        ("FRACTION", Types::FRACTION),
        ("BOOLEAN", Types::BOOLEAN),
        ("NULL", Types::NULL),
    ];
    let mut left = set;
    let mut names = Vec::new();
    for (name, named) in NAMED {
        if left.contains(named) {
            names.push(format_ident!("{name}"));
            left = left.without(named);
        }
    }
    match &names[..] {
        [] => quote!(T::NONE),
        [first, others @ ..] => quote!(T::#first #(.or(T::#others))*),
    }
}

pub(super) fn bound(bound: Bound<'_>) -> TokenStream {
    let constructor = format_ident!("{}", if bound.is_exclusive { "exclusive" } else { "inclusive" });
    let magnitude = bound.nearest.abs();
    let nearest =
        if magnitude.is_finite() { super::checked_path(&format!("{magnitude:?}")) } else { quote!(f64::INFINITY) };
    let (sign, literal) = (bound.nearest.is_sign_negative().then(|| quote!(-)), bound.literal);
    quote!(rt::Bound::#constructor(#sign #nearest, #literal))
}

pub(super) fn format(format: Format) -> TokenStream {
    let name = format_ident!("{}", format.name().to_uppercase().replace('-', "_"));
    quote!(rt::format::#name)
}

pub(super) fn literals(values: &[Literal<'_>]) -> TokenStream {
    slice(values.iter().map(literal))
}

fn literal(value: &Literal<'_>) -> TokenStream {
    match *value {
        Literal::Null => quote!(L::Null),
        Literal::Bool(value) => quote!(L::Bool(#value)),
        Literal::Number(number) => quote!(L::Number(#number)),
        Literal::String(content) => quote!(L::String(#content)),
        Literal::Array(items) => {
            let items = literals(items);
            quote!(L::Array(#items))
        }
        Literal::Object(members) => {
            let members = slice(members.iter().map(|(key, value)| pair(key, literal(value))));
            quote!(L::Object(#members))
        }
    }
}

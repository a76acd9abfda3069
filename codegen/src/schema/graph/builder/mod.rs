//! Turns each schema that is reached into a node.

mod arrays;
mod cycles;
mod mistakes;
mod objects;
mod openapi;
mod roots;
mod scalars;
mod summary;

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::path::PathBuf;

use bumpalo::Bump;
use driftlock_core::pattern::Pattern;
use driftlock_core::table::{Branch, Keyword, NodeId, Types, Union};
use driftlock_core::text::Decimal;

pub(crate) use self::roots::Root;
use super::{Graph, IntegerFormat};
use crate::diagnostic::{Diagnostic, Lint};
use crate::schema::load::{Content, Element, Member, Reading};
use crate::schema::resolve::{Dialect, Draft, Registry, ResolvedSchema, known_keyword};

/// The most nodes that one schema file may lead to.
const MAX_NODES: u32 = 200_000;
/// The most combinations of dynamic anchors that one schema file may lead to.
const MAX_SCOPES: usize = 128;

/// For each dynamic anchor, the outermost schema on the way here that declares it.
///
/// A schema becomes one node for each scope that it is reached in, so no reference is dynamic at run time.
type Scope<'a> = BTreeMap<&'a str, ResolvedSchema<'a>>;

fn addresses(scope: &Scope<'_>) -> Vec<usize> {
    scope.values().map(|place| place.schema.address()).collect()
}

pub(crate) struct GraphBuilder<'a> {
    pub(crate) registry: Registry<'a>,
    /// The canonical paths of the files in which the format `int32` bounds nothing.
    pub(crate) int32_exempt: HashSet<PathBuf>,
    graph: Graph<'a>,
    known: HashMap<(usize, usize, Reading, Vec<usize>), NodeId>,
    pending: VecDeque<Site<'a>>,
    mapped_formats: Vec<&'a str>,
    patterns: HashMap<&'a str, &'a Pattern<'a>>,
}

/// A schema that is being read, with all that decides its meaning.
struct Site<'a> {
    node: NodeId,
    schema: &'a Element<'a>,
    resource: usize,
    dialect: Dialect,
    reading: Reading,
    scope: Scope<'a>,
}

impl<'a> Site<'a> {
    /// The keyword `name`, if the schema has it and its dialect knows it.
    fn get(&self, name: &str) -> Option<&'a Member<'a>> {
        let member = self.schema.member(name)?;
        debug_assert!(known_keyword(name).is_some(), "`{name}` is missing from `KEYWORDS`");
        Some(member).filter(|_| known_keyword(name).is_some_and(|keyword| self.dialect.has(keyword)))
    }

    /// Whether `nullable` is a keyword here. OpenAPI 3.0 has it, though not beside a `$ref`.
    pub(super) fn has_nullable(&self) -> bool {
        let Dialect { is_openapi, draft, .. } = self.dialect;
        self.reading.openapi_nullable
            || (is_openapi && draft == Draft::Draft4 && !self.dialect.is_only_a_reference(self.schema))
    }

    /// Whether the schema is a whole file, or has an `$id` of its own.
    fn is_resource_root(&self, registry: &Registry<'a>) -> bool {
        std::ptr::eq(registry.resource(self.resource).root, self.schema)
    }
}

impl<'a> GraphBuilder<'a> {
    pub(crate) fn new(arena: &'a Bump, registry: Registry<'a>, mapped_formats: Vec<&'a str>) -> Self {
        let graph = Graph { arena, nodes: Vec::new(), notes: Vec::new() };
        Self {
            registry,
            int32_exempt: HashSet::new(),
            graph,
            known: HashMap::new(),
            pending: VecDeque::new(),
            mapped_formats,
            patterns: HashMap::new(),
        }
    }

    /// Adds a schema and all that it leads to.
    pub(crate) fn add(&mut self, place: ResolvedSchema<'a>, reading: Reading) -> NodeId {
        let first = self.graph.ids().end;
        let root = self.node(place, reading, &Scope::new());
        let mut scopes = HashSet::new();
        while let Some(site) = self.pending.pop_front() {
            scopes.insert(addresses(&site.scope));
            let excess = if scopes.len() > MAX_SCOPES {
                Some(format!("{MAX_SCOPES} combinations of `$dynamicAnchor`"))
            } else {
                (self.graph.ids().end - first > MAX_NODES).then(|| format!("{MAX_NODES} subschemas"))
            };
            if let Some(excess) = excess {
                let error = place.schema.error("too_large", format!("the schema leads to more than {excess}"));
                self.report(error.help("split it into several contracts"));
                self.pending.clear();
                break;
            }
            let keywords = self.keywords(&site);
            self.graph.nodes[site.node as usize] = self.arena().alloc_slice_copy(&keywords);
        }
        root
    }

    /// Reads the definitions of a schema that nothing may refer to yet, so that their errors show too.
    pub(crate) fn add_definitions(&mut self, place: ResolvedSchema<'a>, reading: Reading) {
        for entry in
            ["$defs", "definitions"].into_iter().filter_map(|name| place.schema.get(name)).flat_map(Element::members)
        {
            self.add(self.registry.enter(place.resource, &entry.value), reading);
        }
    }

    /// The nodes so far, whose types and tags are not known yet.
    pub(crate) fn graph(&self) -> &Graph<'a> {
        &self.graph
    }

    /// Completes the graph. Whatever was reported on the way has been left out of it.
    pub(crate) fn finish(mut self) -> (Graph<'a>, Registry<'a>) {
        openapi::untie_subtypes(&mut self.graph);
        self.summarise();
        if openapi::apply(&mut self.graph) {
            self.summarise();
        }
        (self.graph, self.registry)
    }

    fn summarise(&mut self) {
        for node in cycles::order(&mut self.graph, &mut self.registry.diagnostics) {
            summary::summarise(&mut self.graph, node);
        }
    }

    fn node(&mut self, place: ResolvedSchema<'a>, reading: Reading, outer: &Scope<'a>) -> NodeId {
        let resource = self.registry.resource(place.resource);
        let mut scope = outer.clone();
        for (&name, &schema) in &resource.dynamic_anchors {
            scope.entry(name).or_insert(ResolvedSchema { schema, resource: place.resource });
        }
        let key = (place.schema.address(), place.resource, reading, addresses(&scope));
        *self.known.entry(key).or_insert_with(|| {
            let node = self.graph.push(place.schema, &[], Types::ANY);
            self.graph.notes[node as usize].dialect = Some(resource.dialect);
            self.pending.push_back(Site {
                node,
                schema: place.schema,
                resource: place.resource,
                dialect: resource.dialect,
                reading,
                scope,
            });
            node
        })
    }

    fn keywords(&mut self, site: &Site<'a>) -> Vec<Keyword<'a>> {
        let mut keywords = Vec::new();
        match site.schema.content {
            Content::Bool(true) => {}
            Content::Bool(false) => keywords.push(Keyword::Never),
            Content::Object(_) if site.dialect.is_only_a_reference(site.schema) => {
                self.check_keywords(site);
                self.references(site, &mut keywords);
            }
            Content::Object(_) => {
                self.check_keywords(site);
                // The validator stops at a wrong type, so that comes first; `unevaluated*` must come last.
                self.types_and_values(site, &mut keywords);
                self.numbers(site, &mut keywords);
                self.strings(site, &mut keywords);
                self.arrays(site, &mut keywords);
                self.objects(site, &mut keywords);
                self.references(site, &mut keywords);
                self.combinations(site, &mut keywords);
                keywords.extend(self.subschema(site, "unevaluatedItems").map(Keyword::UnevaluatedItems));
                keywords.extend(self.subschema(site, "unevaluatedProperties").map(Keyword::UnevaluatedProperties));
                self.check_satisfiable(site, &keywords);
                self.check_against_type(site, &keywords);
                if keywords.is_empty() {
                    self.check_wrapped(site);
                }
            }
            _ => {
                let help = match site.schema.as_str() {
                    Some(name) => format!("write `{{\"type\": \"{name}\"}}`"),
                    None => "write an object such as `{\"type\": \"string\"}`".to_owned(),
                };
                self.report(
                    site.schema.error("bad_keyword", "a schema must be an object, `true` or `false`").help(help),
                );
            }
        }
        let is_set = |flag| site.schema.get(flag).is_some_and(Element::is_true);
        if site.has_nullable() && (is_set("nullable") || is_set(site.dialect.nullable)) {
            return self.or_null(site, &keywords);
        }
        keywords
    }

    /// OpenAPI's `nullable`, as its users mean it: null, or whatever the rest of the schema says.
    fn or_null(&mut self, site: &Site<'a>, keywords: &[Keyword<'a>]) -> Vec<Keyword<'a>> {
        let nodes = [keywords, &[Keyword::Type(Types::NULL)]]
            .map(|keywords| self.graph.push(site.schema, keywords, Types::ANY));
        self.graph.notes[nodes[0] as usize].dialect = self.graph.notes[site.node as usize].dialect.take();
        vec![Keyword::AnyOf(self.union(&nodes))]
    }

    fn references(&mut self, site: &Site<'a>, keywords: &mut Vec<Keyword<'a>>) {
        for name in ["$ref", "$dynamicRef", "$recursiveRef"] {
            let Some(member) = site.get(name).filter(|member| self.text(member).is_some()) else { continue };
            let Some(target) = self.registry.lookup(site.resource, &member.value) else { continue };
            let overriding = target.dynamic_anchor.filter(|_| name != "$ref").and_then(|anchor| site.scope.get(anchor));
            let node = self.node(overriding.copied().unwrap_or(target.place), site.reading, &site.scope);
            let name = &mut self.graph.notes[node as usize].name;
            *name = name.or(target.name.filter(|_| overriding.is_none()));
            keywords.push(Keyword::Ref(node));
        }
    }

    fn combinations(&mut self, site: &Site<'a>, keywords: &mut Vec<Keyword<'a>>) {
        keywords.extend(self.subschemas(site, "allOf").map(Keyword::AllOf));
        keywords.extend(self.subschemas(site, "anyOf").map(|nodes| Keyword::AnyOf(self.union(nodes))));
        keywords.extend(self.subschemas(site, "oneOf").map(|nodes| Keyword::OneOf(self.union(nodes))));
        keywords.extend(self.subschema(site, "not").map(Keyword::Not));
        if let Some(condition) = self.subschema(site, "if") {
            keywords.push(Keyword::If {
                condition,
                then: self.subschema(site, "then"),
                otherwise: self.subschema(site, "else"),
            });
        }
    }

    /// A union whose branches are yet to be summarised.
    fn union(&self, nodes: &[NodeId]) -> Union<'a> {
        let branches = nodes.iter().map(|&node| Branch { node, types: Types::ANY, labels: &[] });
        Union { tag: None, branches: self.arena().alloc_slice_fill_iter(branches) }
    }

    /// Notes what the schema's format says about its Rust type, and says whether the settings map it to one.
    fn note_format(&mut self, site: &Site<'a>) -> bool {
        let (format, notes) = (site.schema.text_of("format"), &mut self.graph.notes[site.node as usize]);
        notes.mapped_format = format.filter(|format| self.mapped_formats.contains(format));
        notes.integer_format = match format {
            Some("uint" | "uint64") => Some(IntegerFormat::Uint64),
            Some("int128") => Some(IntegerFormat::Int128),
            Some("uint128") => Some(IntegerFormat::Uint128),
            _ => None,
        };
        notes.mapped_format.is_some()
    }

    fn arena(&self) -> &'a Bump {
        self.graph.arena
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.registry.diagnostics.push(diagnostic);
    }

    /// Notes a lint on the schema being read. Its level depends on the contract that reaches it.
    fn lint(&mut self, site: &Site<'a>, lint: Lint, diagnostic: impl FnOnce(&'static str) -> Diagnostic) {
        self.graph.notes[site.node as usize].lints.push((lint, diagnostic(lint.code)));
    }

    /// Reports that a keyword's value is not `expected`, such as `example`.
    fn malformed<T>(&mut self, member: &Member<'a>, expected: &str, example: &str) -> Option<T> {
        let error = member.value.error("bad_keyword", format!("`{}` must be {expected}", member.name));
        self.report(error.help(format!("write it like `\"{}\": {example}`", member.name)));
        None
    }

    fn child(&mut self, site: &Site<'a>, schema: &'a Element<'a>) -> NodeId {
        self.node(self.registry.enter(site.resource, schema), site.reading, &site.scope)
    }

    fn subschema(&mut self, site: &Site<'a>, name: &str) -> Option<NodeId> {
        site.get(name).map(|member| self.child(site, &member.value))
    }

    fn subschemas(&mut self, site: &Site<'a>, name: &str) -> Option<&'a [NodeId]> {
        let member = site.get(name)?;
        match member.value.content {
            Content::Array(items) if !items.is_empty() || name == "items" => {
                Some(self.arena().alloc_slice_fill_iter(items.iter().map(|item| self.child(site, item))))
            }
            _ => self.malformed(member, "a list of one or more schemas", r#"[{"type": "string"}]"#),
        }
    }

    fn text(&mut self, member: &Member<'a>) -> Option<&'a str> {
        member.value.as_str().or_else(|| self.malformed(member, "a string", r#""...""#))
    }

    /// A length or a count. One past 32 bits is no tighter than the limit on a document's size.
    fn count(&mut self, site: &Site<'a>, name: &str) -> Option<u32> {
        let member = site.get(name)?;
        match member.value.content {
            Content::Number(literal) if Decimal::new(literal).is_integer() && Decimal::new(literal).sign().is_ge() => {
                Some(Decimal::new(literal).floor().try_into().unwrap_or(u32::MAX))
            }
            _ => self.malformed(member, "a whole number that is not negative", "3"),
        }
    }
}

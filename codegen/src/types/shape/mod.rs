//! Chooses a Rust type for each schema.
//!
//! One rule keeps this exact for any schema: a type must hold every valid value, and whatever its
//! codec does not enforce is left to the validator, by [`Type::Checked`] or a [`Check`].

mod alternatives;
mod arrays;
mod conditions;
mod constants;
mod hint;
mod key_rules;
mod modules;
mod naming;
mod objects;
mod overlap;
mod preference;
mod roots;
mod scalars;
mod unions;
mod variant_names;

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

pub(crate) use alternatives::shaping_union;
use driftlock_core::table::{Branch, Keyword, Literal, NodeId, Types};
use hint::{Hint, Rank};
pub(crate) use modules::{Environment, SHARED_MODULE, build_model};
use naming::RustMember;

use crate::schema::graph::{Conjunction, Discriminators, Graph, UnionId, applies_to};
use crate::types::model::{Check, Foreign, Kind, Module, ModuleId, NamedType, Type, TypeId};

/// The JSON types that never share a Rust type.
const CLASSES: [Types; 5] = [Types::OBJECT, Types::ARRAY, Types::STRING, Types::NUMBER, Types::BOOLEAN];

/// A type expression past either of these gets a name, so that none grows faster than its schema.
const MAX_INLINE_DEPTH: usize = 12;
const MAX_INLINE_PARTS: usize = 32;

/// Values this many types below the root are left as raw JSON, since rustc limits how deep types nest.
const MAX_LEVEL: usize = 64;

struct Shaper<'a, 'e> {
    graph: Graph<'a>,
    environment: &'e Environment<'a>,
    types: Vec<NamedType<'a>>,
    /// One for each of `types`.
    hints: Vec<Hint>,
    /// The fields or variants of each of `types`.
    members: Vec<Vec<RustMember>>,
    /// Where each node of the present contract is written, as far as that has come up.
    places: HashMap<NodeId, Rc<Hint>>,
    /// The node that each node is written in.
    holders: HashMap<NodeId, NodeId>,
    discriminators: Discriminators,
    modules: Vec<Module<'a>>,
    /// The module of each shared file, by the file's address.
    shared_modules: HashMap<usize, ModuleId>,
    known: HashMap<(ModuleId, Conjunction), Progress<'a>>,
    exact_nodes: HashMap<Conjunction, NodeId>,
    /// The definition that each conjunction is.
    definitions: HashMap<Conjunction, NodeId>,
    /// Named types are filled in from here, which ends recursion and keeps the stack shallow.
    pending: VecDeque<(TypeId, usize, Job<'a>)>,
    /// The module that a type goes to, unless it is shared.
    module: ModuleId,
    /// How far below the root the named type is that is being filled in.
    level: usize,
    /// How far inside that type the value is that is being given a type.
    depth: usize,
    /// How much more work may be done before combined schemas fall back to raw JSON.
    fuel: usize,
    /// How many more variants the conditions on tags may make.
    tag_values_left: usize,
}

#[derive(Clone)]
enum Progress<'a> {
    /// Holds the newtype that stands for it, once it has turned out to hold itself.
    Started(Option<TypeId>),
    Done(Type<'a>),
}

/// What is left to do for a named type.
enum Job<'a> {
    Struct(objects::Plan<'a>),
    Positional(arrays::Plan),
    Union(unions::Plan<'a>),
    Newtype(Conjunction),
}

impl<'a> Shaper<'a, '_> {
    /// The type of a value to which all of `nodes` apply.
    fn type_of(&mut self, nodes: &[NodeId], hint: Hint) -> Type<'a> {
        let conjunction = self.graph.conjunction(nodes);
        let hint = self.written_as(nodes.first().copied(), self.own_place(nodes, &conjunction).unwrap_or(hint));
        if let Some(foreign) = self.mapped_definition(nodes, &conjunction, &hint) {
            return foreign;
        }
        let value = self.nullable_type(&conjunction, hint);
        if let [node] = *nodes {
            self.note_aliases(node, &conjunction, &value);
        }
        value
    }

    /// The user's type, if the settings give one for a definition that one of `nodes` refers to.
    fn mapped_definition(&mut self, nodes: &[NodeId], conjunction: &Conjunction, hint: &Hint) -> Option<Type<'a>> {
        let mapped = |node| self.environment.definition_types.get(&self.graph.schema(node).address());
        let path = nodes.iter().flat_map(|&node| self.graph.reference_chain(node)).find_map(mapped)?;
        Some(self.checked(conjunction, hint, Type::Foreign(path, Foreign::Serde)))
    }

    /// Takes null out as an `Option`. A schema without a `type` keeps it with its other strays.
    fn nullable_type(&mut self, conjunction: &Conjunction, hint: Hint) -> Type<'a> {
        let has_null = conjunction.types.contains(Types::NULL) && self.graph.all_accept(conjunction, &Literal::Null);
        match self.core_type(&core_of(conjunction), hint) {
            Type::Never if has_null => Type::Null,
            core if has_null && conjunction.types != Types::ANY => Type::Nullable(Box::new(core)),
            core => core,
        }
    }

    fn core_type(&mut self, conjunction: &Conjunction, hint: Hint) -> Type<'a> {
        let parts = conjunction.parts.len().max(1);
        self.fuel = self.fuel.saturating_sub(parts * parts.min(32));
        let hint = self.defined_as(conjunction, hint);
        let key = (self.home_of(conjunction, &hint), conjunction.clone());
        let progress = self.known.get(&key).cloned();
        let outer = std::mem::replace(&mut self.module, key.0);
        let value = match progress {
            Some(Progress::Done(value)) => value,
            Some(Progress::Started(Some(id))) => Type::Named(id),
            Some(Progress::Started(None)) => {
                let id = self.declare(conjunction, hint, Kind::Newtype(Type::Never));
                self.known.insert(key, Progress::Started(Some(id)));
                Type::Named(id)
            }
            None => {
                self.known.insert(key.clone(), Progress::Started(None));
                let value = self.bounded_type(conjunction, &hint);
                let value = match self.known.get(&key) {
                    Some(&Progress::Started(Some(id))) => {
                        (self.types[id.0].kind, self.hints[id.0]) = (Kind::Newtype(value), hint);
                        Type::Named(id)
                    }
                    _ if value.parts().count() > MAX_INLINE_PARTS => {
                        Type::Named(self.declare(conjunction, hint, Kind::Newtype(value)))
                    }
                    _ => value,
                };
                self.known.insert(key, Progress::Done(value.clone()));
                value
            }
        };
        self.module = outer;
        value
    }

    fn bounded_type(&mut self, conjunction: &Conjunction, hint: &Hint) -> Type<'a> {
        let is_container = conjunction.types.overlaps(Types::ARRAY.or(Types::OBJECT));
        let is_too_deep = is_container && self.level + self.depth >= MAX_LEVEL;
        if is_too_deep || (self.fuel == 0 && conjunction.parts.len() + conjunction.unions.len() > 1) {
            return self.checked(conjunction, hint, Type::Raw(conjunction.types));
        }
        if self.depth >= MAX_INLINE_DEPTH && is_container {
            return self.defer(conjunction, hint, Job::Newtype(conjunction.clone()));
        }
        self.depth += 1;
        let value = self.new_type(conjunction, hint);
        self.depth -= 1;
        value
    }

    fn new_type(&mut self, conjunction: &Conjunction, hint: &Hint) -> Type<'a> {
        if conjunction.types == Types::NONE {
            return Type::Never;
        }
        for node in conjunction.nodes() {
            if !self.places.contains_key(&node) {
                self.note_place(node, hint.clone());
            }
        }
        if conjunction.types == Types::OBJECT {
            let settled = self.with_outcomes(conjunction);
            if settled != *conjunction {
                return self.new_type(&settled, hint);
            }
        }
        if let Some(values) = self.listed_constants(conjunction) {
            return self.constants(conjunction, values, None, hint);
        }
        if let Some((values, unknown)) = self.open_constants(conjunction) {
            return self.constants(conjunction, values, Some(unknown), hint);
        }
        if let Some(value) = self.union(conjunction, hint) {
            return value;
        }
        match conjunction.types {
            Types::OBJECT => self.object(conjunction, hint),
            Types::ARRAY => self.array(conjunction, hint),
            Types::STRING => self.string(conjunction, hint),
            Types::BOOLEAN => self.boolean(conjunction),
            _ => self.number(conjunction, hint),
        }
    }

    fn declare(&mut self, conjunction: &Conjunction, hint: Hint, kind: Kind<'a>) -> TypeId {
        let id = TypeId(self.types.len());
        let node = self.exact_node(conjunction, &hint);
        self.types.push(NamedType {
            name: String::new(),
            module: self.module,
            node,
            origin: hint.origin,
            check: Check::Never,
            kind,
            contested: Vec::new(),
        });
        self.hints.push(hint);
        self.members.push(Vec::new());
        self.modules[self.module.0].types.push(id);
        id
    }

    fn defer(&mut self, conjunction: &Conjunction, hint: &Hint, job: Job<'a>) -> Type<'a> {
        let id = self.declare(conjunction, hint.clone(), Kind::Newtype(Type::Never));
        self.pending.push_back((id, self.level + self.depth, job));
        Type::Named(id)
    }

    fn finish_pending(&mut self) {
        while let Some((id, level, job)) = self.pending.pop_front() {
            (self.module, self.level) = (self.types[id.0].module, level);
            let (kind, check) = match job {
                Job::Struct(plan) => self.finish_struct(id, &plan),
                Job::Positional(plan) => self.finish_positional(id, &plan),
                Job::Union(plan) => self.finish_union(id, plan),
                Job::Newtype(conjunction) => (
                    Kind::Newtype(self.new_type(&conjunction, &self.hints[id.0].inside("", "Value", Rank::Qualified))),
                    Check::Never,
                ),
            };
            (self.types[id.0].kind, self.types[id.0].check) = (kind, check);
        }
    }

    /// A node that accepts exactly the values of a conjunction.
    fn exact_node(&mut self, conjunction: &Conjunction, hint: &Hint) -> NodeId {
        let nodes: Vec<_> = conjunction.nodes().collect();
        if let [node] = nodes[..]
            && self.graph.notes(node).types == conjunction.types
        {
            return node;
        }
        let graph = &mut self.graph;
        *self.exact_nodes.entry(conjunction.clone()).or_insert_with(|| {
            let keywords = [Keyword::Type(conjunction.types), Keyword::AllOf(graph.arena.alloc_slice_copy(&nodes))];
            graph.push(graph.schema(hint.origin), &keywords[..if nodes.is_empty() { 1 } else { 2 }], conjunction.types)
        })
    }

    fn checked(&mut self, conjunction: &Conjunction, hint: &Hint, value: Type<'a>) -> Type<'a> {
        Type::Checked(self.exact_node(conjunction, hint), Box::new(value))
    }

    fn checked_unless(&mut self, is_exact: bool, conjunction: &Conjunction, hint: &Hint, value: Type<'a>) -> Type<'a> {
        if is_exact { value } else { self.checked(conjunction, hint, value) }
    }

    /// Offers `take` each keyword that can refuse a value of the conjunction. Says whether it took them all.
    fn takes_all(&self, conjunction: &Conjunction, mut take: impl FnMut(&'a Keyword<'a>) -> bool) -> bool {
        let has_no_unions = conjunction.unions.iter().all(|&union| self.is_always_met(union, conjunction.types));
        self.relevant_keywords(conjunction).into_iter().fold(has_no_unions, |all, keyword| take(keyword) && all)
    }

    fn relevant_keywords(&self, conjunction: &Conjunction) -> Vec<&'a Keyword<'a>> {
        self.graph.keywords_of(conjunction).filter(|keyword| applies_to(keyword).overlaps(conjunction.types)).collect()
    }

    /// Whether a union is an `anyOf` with a branch that takes every scalar of `types`, as beside a list of suggestions.
    fn is_always_met(&self, union: UnionId, types: Types) -> bool {
        let (union, is_exclusive) = self.graph.union(union);
        let takes_any = |branch: &Branch<'_>| {
            let case = self.graph.conjunction(&[branch.node]).only(types);
            case.types == types && case.unions.is_empty() && self.relevant_keywords(&case).is_empty()
        };
        !is_exclusive && !types.overlaps(Types::OBJECT.or(Types::ARRAY)) && union.branches.iter().any(takes_any)
    }
}

/// What is left of a conjunction when `Option` has taken care of null.
fn core_of(conjunction: &Conjunction) -> Conjunction {
    if conjunction.types == Types::ANY {
        conjunction.clone()
    } else {
        conjunction.only(Types::ANY.without(Types::NULL))
    }
}

/// Puts `value` in an empty slot. Says whether the slot was empty.
fn set_once<T>(slot: &mut Option<T>, value: T) -> bool {
    let was_empty = slot.is_none();
    slot.get_or_insert(value);
    was_empty
}

//! Turns keywords that look only at which keys an object has into a [`KeyRule`].
//!
//! Without one, the validator would have to read the whole object a second time.

use driftlock_core::table::{KeyRule, KeyTerm, Keyword, NodeId, Types, Union};

use crate::schema::graph::{Graph, UnionId, applies_to};
use crate::schema::interner::Interner;

/// The most keywords and keys in one rule. References could otherwise make it exponential in the schema.
const MAX_TERMS: usize = 512;
/// The most subschemas that are looked at for one rule. An empty one adds no term, yet takes time at each reference.
const MAX_VISITS: usize = 4096;

const ALWAYS: KeyTerm<'static> = KeyTerm::Among(0, 0, &[]);
const NEVER: KeyTerm<'static> = KeyTerm::Among(1, 1, &[]);

/// One rule for all of `keywords` and `unions`, on a struct that lists the keys `listed`.
///
/// `None` if one of them looks at a value, or the rule would be too large.
pub(super) fn key_rule<'a>(
    graph: &Graph<'a>,
    listed: &[&'a str],
    keywords: &[&Keyword<'a>],
    unions: &[UnionId],
) -> Option<KeyRule<'a>> {
    let mut keys = Interner::new();
    for &key in listed {
        keys.intern(key);
    }
    let mut compiler = Compiler { graph, keys, terms_left: MAX_TERMS, visits_left: MAX_VISITS };
    let mut terms = keywords.iter().map(|keyword| compiler.keyword(keyword)).collect::<Option<Vec<_>>>()?;
    for &id in unions {
        let (union, is_exclusive) = graph.union(id);
        terms.push(compiler.union(union, is_exclusive)?);
    }
    let unlisted = graph.arena.alloc_slice_copy(&compiler.keys.values[listed.len()..]);
    (compiler.keys.values.len() <= KeyRule::MAX_KEYS).then(|| KeyRule { unlisted, term: compiler.all(terms) })
}

struct Compiler<'c, 'a> {
    graph: &'c Graph<'a>,
    /// The listed keys, and then the others that have been named so far.
    keys: Interner<&'a str>,
    terms_left: usize,
    visits_left: usize,
}

impl<'a> Compiler<'_, 'a> {
    fn keyword(&mut self, keyword: &Keyword<'a>) -> Option<KeyTerm<'a>> {
        self.terms_left = self.terms_left.checked_sub(1)?;
        match *keyword {
            Keyword::Never => Some(NEVER),
            Keyword::Type(types) => Some(if types.overlaps(Types::OBJECT) { ALWAYS } else { NEVER }),
            Keyword::Required(keys) => self.has(keys),
            Keyword::MinProperties(min) => Some(KeyTerm::Size(min, u32::MAX)),
            Keyword::MaxProperties(max) => Some(KeyTerm::Size(0, max)),
            Keyword::Members { properties, patterns: [], additional: None } => {
                self.visits_left = self.visits_left.checked_sub(properties.len())?;
                properties.iter().all(|&(_, node)| self.graph.keywords(node).is_empty()).then_some(ALWAYS)
            }
            Keyword::DependentRequired(key, keys) => {
                let (premise, conclusion) = (self.has(&[key])?, self.has(keys)?);
                Some(self.implies(premise, conclusion))
            }
            Keyword::DependentSchema(key, node) => {
                let (premise, conclusion) = (self.has(&[key])?, self.nodes(&[node])?);
                Some(self.implies(premise, conclusion))
            }
            Keyword::Ref(node) => self.nodes(&[node]),
            Keyword::AllOf(nodes) => self.nodes(nodes),
            Keyword::AnyOf(union) => self.union(union, false),
            Keyword::OneOf(union) => self.union(union, true),
            Keyword::Not(node) => self.nodes(&[node]).map(|term| self.not(term)),
            Keyword::If { condition, then, otherwise } => {
                // The rule has the condition twice, so it is paid for twice.
                let (holds, fails) = (self.nodes(&[condition])?, self.keyword(&Keyword::Not(condition))?);
                let (then, otherwise) = (self.nodes(then.as_slice())?, self.nodes(otherwise.as_slice())?);
                Some(self.all(vec![self.implies(holds, then), self.implies(fails, otherwise)]))
            }
            _ => (!applies_to(keyword).overlaps(Types::OBJECT)).then_some(ALWAYS),
        }
    }

    fn nodes(&mut self, nodes: &[NodeId]) -> Option<KeyTerm<'a>> {
        self.visits_left = self.visits_left.checked_sub(nodes.len())?;
        let graph = self.graph;
        let keywords = nodes.iter().flat_map(|&node| graph.keywords(node));
        let terms = keywords.map(|keyword| self.keyword(keyword)).collect::<Option<_>>()?;
        Some(self.all(terms))
    }

    fn union(&mut self, union: Union<'a>, is_exclusive: bool) -> Option<KeyTerm<'a>> {
        let branches = union.branches.iter().map(|branch| self.keyword(&Keyword::Ref(branch.node)));
        let branches = branches.collect::<Option<Vec<_>>>()?;
        Some(self.among(1, if is_exclusive { 1 } else { u32::MAX }, &branches))
    }

    fn has(&mut self, keys: &[&'a str]) -> Option<KeyTerm<'a>> {
        self.terms_left = self.terms_left.checked_sub(keys.len())?;
        let numbers = keys.iter().map(|key| self.keys.intern(key).try_into().ok());
        let terms = numbers.map(|number| number.map(KeyTerm::Has)).collect::<Option<_>>()?;
        Some(self.all(terms))
    }

    fn all(&self, mut terms: Vec<KeyTerm<'a>>) -> KeyTerm<'a> {
        terms.retain(|term| !matches!(term, KeyTerm::Among(0, _, [])));
        match terms[..] {
            [only] => only,
            _ => self.among(terms.len().try_into().unwrap_or(u32::MAX), u32::MAX, &terms),
        }
    }

    fn not(&self, term: KeyTerm<'a>) -> KeyTerm<'a> {
        self.among(0, 0, &[term])
    }

    fn implies(&self, premise: KeyTerm<'a>, conclusion: KeyTerm<'a>) -> KeyTerm<'a> {
        self.among(1, u32::MAX, &[self.not(premise), conclusion])
    }

    fn among(&self, min: u32, max: u32, terms: &[KeyTerm<'a>]) -> KeyTerm<'a> {
        KeyTerm::Among(min, max, self.graph.arena.alloc_slice_copy(terms))
    }
}

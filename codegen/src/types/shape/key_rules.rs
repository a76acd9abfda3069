//! Turns keywords that look only at which keys an object has into a [`KeyRule`].
//!
//! Without one, the validator would have to read the whole object a second time.

use driftlock_core::table::{KeyRule, Keyword, NodeId, Types, Union};

use crate::schema::graph::{Conjunction, Graph, UnionId, applies_to};

/// The most keywords and keys in one rule. References could otherwise make it exponential in the schema.
const MAX_TERMS: usize = 512;

const ALWAYS: KeyRule<'static> = KeyRule::Among(0, 0, &[]);
const NEVER: KeyRule<'static> = KeyRule::Among(1, 1, &[]);

/// One rule for all of `keywords` and `unions`, on a struct whose first fields have the keys `fields`.
///
/// `None` if one of them looks at a value, or names another key.
pub(super) fn key_rule<'a>(
    graph: &Graph<'a>,
    fields: &[&str],
    keywords: &[&Keyword<'a>],
    unions: &[UnionId],
) -> Option<KeyRule<'a>> {
    let mut compiler = Compiler { graph, fields, terms_left: MAX_TERMS };
    let mut rules = keywords.iter().map(|keyword| compiler.keyword(keyword)).collect::<Option<Vec<_>>>()?;
    for &id in unions {
        let (union, is_exclusive) = graph.union(id);
        rules.push(compiler.union(union, is_exclusive)?);
    }
    Some(compiler.all(rules))
}

struct Compiler<'c, 'a> {
    graph: &'c Graph<'a>,
    fields: &'c [&'c str],
    terms_left: usize,
}

impl<'a> Compiler<'_, 'a> {
    fn keyword(&mut self, keyword: &Keyword<'a>) -> Option<KeyRule<'a>> {
        self.terms_left = self.terms_left.checked_sub(1)?;
        match *keyword {
            Keyword::Never => Some(NEVER),
            Keyword::Type(types) => Some(if types.overlaps(Types::OBJECT) { ALWAYS } else { NEVER }),
            Keyword::Required(keys) => self.has(keys),
            Keyword::MinProperties(min) => Some(KeyRule::Size(min, u32::MAX)),
            Keyword::MaxProperties(max) => Some(KeyRule::Size(0, max)),
            Keyword::Members { properties, patterns: [], additional: None } => {
                let is_free = |&(_, node): &(_, NodeId)| self.graph.conjunction(&[node]) == Conjunction::ANY;
                properties.iter().all(is_free).then_some(ALWAYS)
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
            Keyword::Not(node) => self.nodes(&[node]).map(|rule| self.not(rule)),
            Keyword::If { condition, then, otherwise } => {
                // The rule has the condition twice, so it is paid for twice.
                let (holds, fails) = (self.nodes(&[condition])?, self.keyword(&Keyword::Not(condition))?);
                let (then, otherwise) = (self.nodes(then.as_slice())?, self.nodes(otherwise.as_slice())?);
                Some(self.all(vec![self.implies(holds, then), self.implies(fails, otherwise)]))
            }
            _ => (!applies_to(keyword).overlaps(Types::OBJECT)).then_some(ALWAYS),
        }
    }

    fn nodes(&mut self, nodes: &[NodeId]) -> Option<KeyRule<'a>> {
        let graph = self.graph;
        let keywords = nodes.iter().flat_map(|&node| graph.keywords(node));
        let rules = keywords.map(|keyword| self.keyword(keyword)).collect::<Option<_>>()?;
        Some(self.all(rules))
    }

    fn union(&mut self, union: Union<'a>, is_exclusive: bool) -> Option<KeyRule<'a>> {
        let branches = union.branches.iter().map(|branch| self.keyword(&Keyword::Ref(branch.node)));
        let branches = branches.collect::<Option<Vec<_>>>()?;
        Some(self.among(1, if is_exclusive { 1 } else { u32::MAX }, &branches))
    }

    fn has(&mut self, keys: &[&str]) -> Option<KeyRule<'a>> {
        self.terms_left = self.terms_left.checked_sub(keys.len())?;
        let index = |key| (0..).zip(self.fields).find_map(|(index, field)| (field == key).then_some(index));
        Some(self.all(keys.iter().map(|key| index(key).map(KeyRule::Has)).collect::<Option<_>>()?))
    }

    fn all(&self, mut rules: Vec<KeyRule<'a>>) -> KeyRule<'a> {
        rules.retain(|rule| !matches!(rule, KeyRule::Among(0, _, [])));
        match rules[..] {
            [only] => only,
            _ => self.among(rules.len().try_into().unwrap_or(u32::MAX), u32::MAX, &rules),
        }
    }

    fn not(&self, rule: KeyRule<'a>) -> KeyRule<'a> {
        self.among(0, 0, &[rule])
    }

    fn implies(&self, premise: KeyRule<'a>, conclusion: KeyRule<'a>) -> KeyRule<'a> {
        self.among(1, u32::MAX, &[self.not(premise), conclusion])
    }

    fn among(&self, min: u32, max: u32, rules: &[KeyRule<'a>]) -> KeyRule<'a> {
        KeyRule::Among(min, max, self.graph.arena.alloc_slice_copy(rules))
    }
}

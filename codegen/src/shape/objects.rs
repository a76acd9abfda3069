//! Structs and maps.

use std::collections::{HashMap, HashSet};

use driftlock::__private::{Keyword, NodeId, Pattern, Types};

use super::{Hint, Job, Rank, Shaper};
use crate::graph::Conjunction;
use crate::identifier::{Case, Scope, name_for, names_for};
use crate::model::{Bucket, Check, Count, Field, Kind, Struct, TextRules, Type, TypeId};

/// What the schemas of an object say about its members.
pub(super) struct Plan<'a> {
    properties: Vec<Property<'a>>,
    /// The schemas of undeclared keys, by the pattern that they match first.
    buckets: Vec<(Option<&'a Pattern<'a>>, Vec<NodeId>)>,
    key_schemas: Vec<NodeId>,
    size: Count,
    left_open_by: Option<NodeId>,
    is_exact: bool,
}

struct Property<'a> {
    key: &'a str,
    nodes: Vec<NodeId>,
    is_required: bool,
    owner: NodeId,
    declaration: Option<NodeId>,
}

/// The member keywords of one of the schemas.
struct Layer<'a> {
    properties: HashMap<&'a str, NodeId>,
    patterns: &'a [(&'a Pattern<'a>, NodeId)],
    additional: Option<NodeId>,
}

impl Layer<'_> {
    fn schemas_of(&self, key: &str) -> Vec<NodeId> {
        let matching = self.patterns.iter().filter(|(pattern, _)| pattern.is_match(key)).map(|&(_, node)| node);
        let nodes: Vec<_> = self.properties.get(key).copied().into_iter().chain(matching).collect();
        if nodes.is_empty() { self.additional.into_iter().collect() } else { nodes }
    }

    /// The schema that is sure to apply to an undeclared key that matches `pattern`, or that matches none.
    fn schema_of_undeclared(&self, pattern: Option<&Pattern<'_>>) -> Option<NodeId> {
        let Some(pattern) = pattern.filter(|_| !self.patterns.is_empty()) else { return self.additional };
        self.patterns.iter().find(|(own, _)| own.source() == pattern.source()).map(|&(_, node)| node)
    }
}

impl<'a> Shaper<'a, '_> {
    pub(super) fn object(&mut self, conjunction: &Conjunction, hint: &Hint) -> Type<'a> {
        let plan = self.plan_object(conjunction, hint);
        let ([], [(pattern, nodes)]) = (&plan.properties[..], &plan.buckets[..]) else {
            return self.defer(conjunction, hint, Job::Struct(plan));
        };
        if plan.size.is_empty() {
            return Type::Never;
        }
        let keys = self.graph.conjunction(&plan.key_schemas).only(Types::STRING);
        let (key, are_keys_exact) = self.text_rules(&keys);
        let is_exact = plan.is_exact
            && are_keys_exact
            && keys.types == Types::STRING
            && (pattern.is_none() || key.pattern.is_none());
        let value = Type::Map {
            key: TextRules { pattern: pattern.or(key.pattern), ..key },
            value: Box::new(self.type_of(nodes, hint.followed_by("Value"))),
            size: plan.size,
            left_open_by: plan.left_open_by,
        };
        self.checked_unless(is_exact, conjunction, hint, value)
    }

    fn plan_object(&self, conjunction: &Conjunction, hint: &Hint) -> Plan<'a> {
        let (mut layers, mut key_schemas, mut size) = (Vec::new(), Vec::new(), Count::default());
        let is_exact = self.takes_all(conjunction, |keyword| {
            match *keyword {
                Keyword::Members { properties, patterns, additional } => {
                    layers.push(Layer { properties: properties.iter().copied().collect(), patterns, additional });
                }
                Keyword::Required(_) => {}
                Keyword::PropertyNames(node) => key_schemas.push(node),
                Keyword::MinProperties(min) => size.raise_min(min),
                Keyword::MaxProperties(max) => size.lower_max(max),
                _ => return false,
            }
            true
        });

        let mut seen = HashSet::new();
        let patterns: Vec<_> = layers
            .iter()
            .flat_map(|layer| layer.patterns)
            .map(|entry| entry.0)
            .filter(|pattern| seen.insert(pattern.source()))
            .collect();
        let schemas =
            |pattern| layers.iter().filter_map(|layer| layer.schema_of_undeclared(pattern)).collect::<Vec<_>>();
        let mut buckets: Vec<_> = patterns.iter().map(|&pattern| (Some(pattern), schemas(Some(pattern)))).collect();
        let mut others = schemas(None);
        if others.is_empty() {
            others.extend(self.unevaluated(conjunction, Types::OBJECT));
        }
        let properties = self.plan_properties(conjunction, &layers);

        // Without declared keys, `"additionalProperties": true` is a way to ask for a map.
        let is_unchecked =
            self.graph.conjunction(&others) == Conjunction::ANY && (others.is_empty() || !properties.is_empty());
        let is_closed_later =
            self.graph.keywords_of(conjunction).any(|keyword| matches!(keyword, Keyword::UnevaluatedProperties(_)));
        let left_open_by =
            (is_unchecked && !(is_closed_later && others.is_empty())).then(|| self.object_schema(conjunction, hint));
        if self.graph.conjunction(&others).types != Types::NONE {
            buckets.push((None, others));
        }
        // A key could match a second pattern too.
        Plan { properties, buckets, key_schemas, size, left_open_by, is_exact: is_exact && patterns.len() <= 1 }
    }

    fn plan_properties(&self, conjunction: &Conjunction, layers: &[Layer<'a>]) -> Vec<Property<'a>> {
        let required: HashSet<_> = self.graph.required(conjunction).collect();
        let (mut declared, mut only_required) = (Vec::new(), Vec::new());
        for &owner in &conjunction.parts {
            for keyword in self.graph.keywords(owner) {
                match *keyword {
                    Keyword::Members { properties, .. } => {
                        declared.extend(properties.iter().map(|&(key, node)| (key, owner, Some(node))));
                    }
                    Keyword::Required(keys) => only_required.extend(keys.iter().map(|&key| (key, owner, None))),
                    _ => {}
                }
            }
        }
        let mut seen = HashSet::new();
        let first_mentions = declared.into_iter().chain(only_required).filter(|&(key, ..)| seen.insert(key));
        let property = |(key, owner, declaration): (&'a str, NodeId, Option<NodeId>)| {
            let others =
                layers.iter().flat_map(|layer| layer.schemas_of(key)).filter(|&node| Some(node) != declaration);
            Property {
                key,
                nodes: declaration.into_iter().chain(others).collect(),
                is_required: required.contains(key),
                owner,
                declaration,
            }
        };
        first_mentions.map(property).collect()
    }

    /// The schema that an object is written as: the one that all its parts hang from.
    fn object_schema(&self, conjunction: &Conjunction, hint: &Hint) -> NodeId {
        let has_it_all = |&node: &NodeId| self.graph.conjunction(&[node]).parts == conjunction.parts;
        let innermost =
            self.graph.reference_chain(hint.origin).chain(conjunction.parts.iter().copied()).filter(has_it_all).last();
        innermost.unwrap_or(hint.origin)
    }

    /// The schema of `unevaluatedItems` or `unevaluatedProperties`, if it is sure to apply to all that the parts do not declare.
    pub(super) fn unevaluated(&self, conjunction: &Conjunction, types: Types) -> Option<NodeId> {
        let mut rests = self.graph.keywords_of(conjunction).filter_map(|keyword| match (*keyword, types) {
            (Keyword::UnevaluatedItems(rest), Types::ARRAY) | (Keyword::UnevaluatedProperties(rest), Types::OBJECT) => {
                Some(rest)
            }
            _ => None,
        });
        let (rest, None) = (rests.next()?, rests.next()) else { return None };
        let evaluates_more = |keyword: &Keyword<'_>| {
            matches!(keyword, Keyword::If { .. } | Keyword::DependentSchema(..) | Keyword::Contains { .. })
        };
        let has_union = |&part: &NodeId| !self.graph.conjunction(&[part]).unions.is_empty();
        (!self.graph.keywords_of(conjunction).any(evaluates_more) && !conjunction.parts.iter().any(has_union))
            .then_some(rest)
    }

    pub(super) fn finish_struct(&mut self, id: TypeId, plan: &Plan<'a>) -> (Kind<'a>, Check) {
        let chosen =
            |property: &Property<'a>| property.declaration.and_then(|node| self.chosen_name(node, Case::Snake));
        let wishes: Vec<_> = plan.properties.iter().map(|property| (chosen(property), property.key)).collect();
        let mut scope = Scope::default();
        let names = names_for(&wishes, Case::Snake, &mut scope);

        let field = |(name, property): (String, &Property<'a>)| {
            let Property { key, is_required, owner, declaration, .. } = *property;
            let value =
                self.type_of(&property.nodes, self.hint_inside(id, &name_for(&name, Case::Pascal), Rank::Placed));
            Field { name, key, value, is_required, is_tag: false, owner, declaration }
        };
        let fields: Vec<_> = names.into_iter().zip(&plan.properties).map(field).collect();
        let bucket = |(pattern, nodes): &(Option<&'a Pattern<'a>>, Vec<NodeId>)| {
            let name = scope.claim(if pattern.is_some() { "matching" } else { "extra" }, Case::Snake);
            let value = self.type_of(nodes, self.hint_inside(id, &name_for(&name, Case::Pascal), Rank::Qualified));
            Bucket { name, pattern: *pattern, value }
        };
        let buckets = plan.buckets.iter().map(bucket).collect();

        let required = fields.iter().filter(|field| field.is_required).count();
        let is_size_carried = plan.size.min as usize <= required && plan.size.max.is_none();
        let is_exact = plan.is_exact && plan.key_schemas.is_empty() && is_size_carried;
        (Kind::Struct(Struct { fields, buckets, left_open_by: plan.left_open_by }), Check::unless(is_exact))
    }
}

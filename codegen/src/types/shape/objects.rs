//! Structs and maps.

use std::collections::HashSet;

use driftlock_core::pattern::Pattern;
use driftlock_core::table::{Keyword, NodeId, Types};

use super::conditions::ConditionalKey;
use super::key_rules::key_rule;
use super::{Hint, Job, Rank, RustMember, Shaper};
use crate::schema::graph::{Conjunction, ObjectKeywords, ObjectSchema, UnionId};
use crate::types::identifier::{Casing, Detail, NameRequest, name_for, name_with};
use crate::types::model::{Bucket, Check, Count, Field, Kind, Struct, TextRules, Type, TypeId};

/// What the schemas of an object say about its members.
pub(super) struct Plan<'a> {
    properties: Vec<Property<'a>>,
    /// Each with the schemas that apply to it whatever the conditions say.
    conditional: Vec<(ConditionalKey<'a>, Vec<NodeId>)>,
    /// The schemas of undeclared keys, by the pattern that they match first.
    buckets: Vec<(Option<&'a Pattern<'a>>, Vec<NodeId>)>,
    key_schemas: Vec<NodeId>,
    size: Count,
    left_open_by: Option<NodeId>,
    is_exact: bool,
    /// The keywords and unions that say more than the fields and buckets do.
    beyond_fields: Vec<&'a Keyword<'a>>,
    unions: Vec<UnionId>,
}

struct Property<'a> {
    key: &'a str,
    nodes: Vec<NodeId>,
    is_required: bool,
    owner: NodeId,
    declaration: Option<NodeId>,
}

impl<'a> Property<'a> {
    fn of(object: &ObjectSchema<'a>, key: &'a str) -> Option<Self> {
        let (owner, declaration) = (object.owner(key)?, object.declarations(key).first().copied());
        Some(Self { key, nodes: object.schemas_of(key), is_required: object.requires(key), owner, declaration })
    }
}

/// The schema of one part that is sure to apply to an undeclared key that matches `pattern`, or that matches none.
fn schema_of_undeclared(part: &ObjectKeywords<'_>, pattern: Option<&Pattern<'_>>) -> Option<NodeId> {
    let Some(pattern) = pattern.filter(|_| !part.patterns.is_empty()) else { return part.additional };
    part.patterns.iter().find(|(own, _)| own.source() == pattern.source()).map(|&(_, node)| node)
}

impl<'a> Shaper<'a, '_> {
    pub(super) fn object(&mut self, conjunction: &Conjunction, hint: &Hint) -> Type<'a> {
        let plan = self.plan_object(conjunction, hint);
        let ([], [], [(pattern, nodes)]) = (&plan.properties[..], &plan.conditional[..], &plan.buckets[..]) else {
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
            value: Box::new(self.inner_type(nodes, hint, &|map| map.followed_by("Value"))),
            size: plan.size,
            left_open_by: plan.left_open_by,
        };
        self.checked_unless(is_exact, conjunction, hint, value)
    }

    fn plan_object(&self, conjunction: &Conjunction, hint: &Hint) -> Plan<'a> {
        let (object, mut key_schemas, mut size) = (self.graph.object(&conjunction.parts), Vec::new(), Count::default());
        let (outcomes, mut beyond_fields) = (self.outcomes(conjunction), Vec::new());
        let is_exact = self.takes_all(conjunction, |keyword| {
            match *keyword {
                Keyword::Members { .. } | Keyword::Required(_) => return true,
                Keyword::If { condition, .. } if outcomes.contains_key(&condition) => return true,
                _ => beyond_fields.push(keyword),
            }
            match *keyword {
                Keyword::PropertyNames(node) => key_schemas.push(node),
                Keyword::MinProperties(min) => size.raise_min(min),
                Keyword::MaxProperties(max) => size.lower_max(max),
                _ => return false,
            }
            true
        });

        let mut seen = HashSet::new();
        let mut patterns: Vec<_> =
            object.patterns().map(|entry| entry.0).filter(|pattern| seen.insert(pattern.source())).collect();
        // Their order in the file is no part of the contract, so it must not decide where a key goes.
        patterns.sort_by_key(|pattern| pattern.source());
        let schemas =
            |pattern| object.parts.iter().filter_map(|part| schema_of_undeclared(part, pattern)).collect::<Vec<_>>();
        let mut buckets: Vec<_> = patterns.iter().map(|&pattern| (Some(pattern), schemas(Some(pattern)))).collect();
        let mut others = schemas(None);
        if others.is_empty() {
            others.extend(self.graph.certain_unevaluated(conjunction, object.unevaluated()));
        }
        let properties = object.keys.iter().filter_map(|key| Property::of(&object, key)).collect::<Vec<_>>();
        let conditional = self.conditional_keys(conjunction, &object.keys.iter().copied().collect());
        let conditional = conditional.into_iter().filter_map(|own| {
            let nodes = object.schemas_of(own.key);
            (self.graph.conjunction(&nodes).types != Types::NONE).then_some((own, nodes))
        });
        let conditional = conditional.collect();

        // Without declared keys, `"additionalProperties": true` is a way to ask for a map.
        let is_unchecked =
            self.graph.conjunction(&others) == Conjunction::ANY && (others.is_empty() || !properties.is_empty());
        let is_closed_later = object.unevaluated().next().is_some();
        let left_open_by =
            (is_unchecked && !(is_closed_later && others.is_empty())).then(|| self.object_schema(conjunction, hint));
        if self.graph.conjunction(&others).types != Types::NONE {
            buckets.push((None, others));
        }
        // A key could match a second pattern too.
        let (is_exact, unions) = (is_exact && patterns.len() <= 1, conjunction.unions.clone());
        Plan { properties, conditional, buckets, key_schemas, size, left_open_by, is_exact, beyond_fields, unions }
    }

    /// The schema that an object is written as: the one that all its parts hang from.
    fn object_schema(&self, conjunction: &Conjunction, hint: &Hint) -> NodeId {
        let has_it_all = |&node: &NodeId| self.graph.conjunction(&[node]).parts == conjunction.parts;
        let innermost =
            self.graph.reference_chain(hint.origin).chain(conjunction.parts.iter().copied()).filter(has_it_all).last();
        innermost.unwrap_or(hint.origin)
    }

    pub(super) fn finish_struct(&mut self, id: TypeId, plan: &Plan<'a>) -> (Kind<'a>, Check) {
        let conditional = plan.conditional.iter().map(|(own, others)| Property {
            key: own.key,
            nodes: [&[self.any_declaration(own)], &others[..]].concat(),
            is_required: false,
            owner: own.owner,
            declaration: own.declarations.first().copied(),
        });
        let conditional: Vec<_> = conditional.collect();
        let properties: Vec<_> = plan.properties.iter().chain(&conditional).collect();
        let members = self.struct_members(&properties, plan);
        let mut names = RustMember::first_names(&members).into_iter().zip(&members);
        let hint = self.hints[id.0].clone();
        let mut next = |this: &mut Self, nodes: &[NodeId], rank| {
            let (name, step) = names.next().map(|(name, member)| (name, member.step.as_str())).unwrap_or_default();
            let word = name_for(&name, Casing::Pascal);
            (name, this.inner_type(nodes, &hint, &|object| object.inside(step, &word, rank)))
        };

        let mut fields = Vec::new();
        for (index, &&Property { key, ref nodes, is_required, owner, declaration }) in properties.iter().enumerate() {
            let (name, value) = next(self, nodes, Rank::Placed);
            let conditional =
                (index >= plan.properties.len()).then(|| self.exact_node(&self.graph.conjunction(nodes), &hint));
            fields.push(Field { name, key, value, is_required, is_tag: false, conditional, owner, declaration });
        }
        let bucket = |(pattern, nodes): &(Option<&'a Pattern<'a>>, Vec<NodeId>)| {
            let (name, value) = next(self, nodes, Rank::Qualified);
            Bucket { name, pattern: *pattern, value }
        };
        let buckets = plan.buckets.iter().map(bucket).collect();
        self.members[id.0] = members;

        let required = fields.iter().filter(|field| field.is_required).count();
        let is_size_carried = plan.size.min as usize <= required && plan.size.max.is_none();
        let is_exact = plan.is_exact && plan.key_schemas.is_empty() && is_size_carried;
        let patterns = plan.buckets.iter().filter(|(pattern, _)| pattern.is_some()).count();
        let key_rule = if !is_exact && patterns <= 1 && plan.conditional.is_empty() {
            let listed: Vec<_> = fields.iter().map(|field| field.key).collect();
            key_rule(&self.graph, &listed, &plan.beyond_fields, &plan.unions)
        } else {
            None
        };
        (Kind::Struct(Struct { fields, buckets, left_open_by: plan.left_open_by, key_rule }), Check::unless(is_exact))
    }

    /// The fields of a struct, then its buckets.
    fn struct_members(&self, properties: &[&Property<'a>], plan: &Plan<'a>) -> Vec<RustMember> {
        let chosen = |nodes: &[NodeId]| {
            nodes.iter().find_map(|&node| self.chosen_name(self.graph.schema(node), Casing::Snake)).map(str::to_owned)
        };
        let requests =
            NameRequest::of_texts(&properties.iter().map(|property| property.key).collect::<Vec<_>>(), Casing::Snake);
        let fields = properties.iter().zip(requests).map(|(property, mut request)| {
            request.chosen = chosen(property.declaration.as_slice());
            let former = self.graph.former_names(property.declaration.as_slice());
            let former = former.into_iter().filter_map(|name| name.as_str().map(str::to_owned)).collect();
            RustMember { former, ..RustMember::known_by(property.key.to_owned(), request) }
        });

        let has_one_pattern = plan.buckets.iter().filter(|(pattern, _)| pattern.is_some()).count() == 1;
        let buckets = plan.buckets.iter().map(|(pattern, nodes)| {
            let source = pattern.map(Pattern::source);
            let mut names = match source {
                None => vec!["extra".to_owned(), "extra_keys".to_owned()],
                Some(source) => {
                    let words = Some(pattern_words(source)).filter(|words| !words.is_empty());
                    let all_words =
                        source.split(|letter: char| !letter.is_alphanumeric()).collect::<Vec<_>>().join(" ");
                    let all_words = if all_words.trim().is_empty() { "any".to_owned() } else { all_words };
                    let spelt = name_with(source, Casing::Snake, Detail::Exact);
                    let names = words.into_iter().chain([all_words, spelt]);
                    let names = names.map(|words| name_for(&format!("matching {words}"), Casing::Snake));
                    has_one_pattern.then(|| "matching".to_owned()).into_iter().chain(names).collect()
                }
            };
            let step = source.map_or("(extra)".to_owned(), |source| format!("(matching {source})"));
            let mut request = NameRequest::new(names.remove(0), names, step.clone(), Casing::Snake);
            (request.chosen, request.gives_way) = (chosen(nodes), true);
            RustMember::known_by(step, request)
        });
        fields.chain(buckets).collect()
    }
}

/// The literal words of a pattern: `tax` for `^tax_[a-z]+$`.
pub(super) fn pattern_words(source: &str) -> String {
    let mut words = String::new();
    let mut letters = source.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '[' => _ = letters.find(|&letter| letter == ']'),
            '{' => _ = letters.find(|&letter| letter == '}'),
            _ => {}
        }
        words.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

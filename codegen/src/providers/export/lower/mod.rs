//! From the graph to [`Forms`], which are the same for every provider.

mod arrays;
mod constraints;
mod objects;
mod values;

use std::collections::{HashMap, HashSet};

use driftlock_core::table::{Literal, NodeId, Types};

use super::annotations::meanings;
use super::form::{Constraint, Content, Form, FormCase, FormId, Forms, Slot};
use super::{MAX_DEPTH, Refusal, sentences, too_deep, too_large};
use crate::schema::graph::{Conjunction, Graph, UnionId, applies_to};
use crate::schema::load::{Element, Safeguard};
use crate::types::shape::shaping_union;

/// The most work that one schema may take, in units of about a byte of output.
const FUEL: usize = 8 << 20;
/// The rough size of a schema with nothing but its type.
const BASE_WEIGHT: usize = 24;
/// Unions of scalars are multiplied out up to this many combinations.
const MAX_PRODUCT: usize = 64;

const KINDS: [Types; 6] = [Types::OBJECT, Types::ARRAY, Types::STRING, Types::NUMBER, Types::BOOLEAN, Types::NULL];

/// All that holds for one value.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ValueSchema {
    conjunction: Conjunction,
    /// The unions from which a branch has been chosen, and of which other branches may hold as well.
    overlapping: Vec<UnionId>,
    /// The schema with its `x-runtime-enum`. A conjunction leaves out those that have nothing but a type and marks.
    runtime_enum: Option<NodeId>,
}

struct Lowering<'g, 'a> {
    graph: &'g Graph<'a>,
    forms: Vec<Form<'a>>,
    known: HashMap<(ValueSchema, &'a str), FormId>,
    /// The forms that are being made, outermost first.
    open: Vec<FormId>,
    fuel: usize,
}

pub(super) fn lower<'a>(graph: &Graph<'a>, root: NodeId) -> Result<Forms<'a>, Refusal> {
    let mut lowering = Lowering { graph, forms: Vec::new(), known: HashMap::new(), open: Vec::new(), fuel: FUEL };
    let root = lowering.slot(&[graph.as_written(root)], graph.schema(root))?;
    Ok(Forms { all: lowering.forms, root })
}

impl<'a> Lowering<'_, 'a> {
    /// The value that all of `nodes` apply to. Without any it is reported at `outer`.
    fn slot(&mut self, nodes: &[NodeId], outer: &'a Element<'a>) -> Result<Slot<'a>, Refusal> {
        self.slot_under(
            &ValueSchema { conjunction: Conjunction::ANY, overlapping: Vec::new(), runtime_enum: None },
            nodes,
            outer,
        )
    }

    fn slot_under(
        &mut self,
        base: &ValueSchema,
        nodes: &[NodeId],
        outer: &'a Element<'a>,
    ) -> Result<Slot<'a>, Refusal> {
        let graph = self.graph;
        let place = nodes.first().map_or(outer, |&node| graph.schema(node));
        let chain: Vec<_> = nodes.iter().flat_map(|&node| graph.reference_chain(node)).collect();
        let defined = chain.iter().position(|&node| graph.notes(node).name.is_some());
        let (around, inside) = chain.split_at(defined.unwrap_or(0));
        let (note, description) = (self.describe(around), self.describe(inside));
        let is_marked = |&node: &NodeId| graph.named_by(Safeguard::RuntimeEnum, node).is_some();
        let runtime_enum = base.runtime_enum.or_else(|| graph.certain_with(nodes).into_iter().find(is_marked));
        let subject =
            ValueSchema { conjunction: graph.conjoin(&base.conjunction, nodes), runtime_enum, ..base.clone() };
        self.spend(BASE_WEIGHT + note.len() + description.len() + subject.conjunction.parts.len(), place)?;

        let (key, id) = ((subject, description), self.forms.len());
        if let Some(&form) = self.known.get(&key) {
            self.forms[form].is_recursive |= self.open.contains(&form);
            return Ok(Slot { form, note, place });
        }
        if self.open.len() == MAX_DEPTH {
            return Err(too_deep(place));
        }
        self.known.insert(key.clone(), id);
        self.forms.push(Form::default());
        self.open.push(id);
        // What a definition leaves unsaid has to be added there, and not where it is used.
        let definition = nodes.first().and_then(|&node| graph.reference_chain(node).last());
        let form = self.form(&key.0, definition.map_or(place, |node| graph.schema(node)))?;
        self.open.pop();
        let name = defined.and_then(|index| graph.notes(chain[index]).name);
        self.forms[id] = self.weighed(Form { name, description, is_recursive: self.forms[id].is_recursive, ..form });
        Ok(Slot { form: id, note, place })
    }

    /// What a model should know of the annotations of `nodes`.
    fn describe(&self, nodes: &[NodeId]) -> &'a str {
        let mut texts = Vec::new();
        for &node in nodes {
            let schema = self.graph.schema(node);
            // A title mostly repeats the key, but that of a constant says what it stands for.
            let title = || schema.text_of("title").filter(|_| schema.get("const").is_some());
            texts.extend(schema.text_of("description").or_else(title).map(str::to_owned));
            texts.extend(meanings(|name| schema.text_of(name)));
            let is_asserted = self.graph.asserted_format(node).is_some();
            // These are not enforced, but say how to write the value.
            let hints = ["format", "contentEncoding", "contentMediaType"].into_iter();
            let hints = hints.filter(|&name| name != "format" || !is_asserted);
            texts.extend(hints.filter_map(|name| Some(format!("{name}: {}", schema.text_of(name)?))));
        }
        self.graph.arena.alloc_str(&sentences(texts.iter().map(String::as_str)))
    }

    fn form(&mut self, subject: &ValueSchema, place: &'a Element<'a>) -> Result<Form<'a>, Refusal> {
        let conjunction = &subject.conjunction;
        if conjunction.types == Types::NONE {
            return Ok(Form::default());
        }
        if let Some(values) = self.graph.listed_values(conjunction) {
            return self.listed(conjunction, values, place);
        }
        if let Some(union) = self.union_to_split(conjunction) {
            return self.branches(subject, union, place);
        }
        let constraints = self.conditions(conjunction);
        let is_untyped = conjunction.types == Types::ANY;
        let is_for_one_type = |keyword| !matches!(applies_to(keyword), Types::NONE | Types::ANY);
        let mut cases = Vec::new();
        if is_untyped && !self.graph.keywords_of(conjunction).any(is_for_one_type) {
            cases.push(FormCase::new(Types::ANY, Content::Anything));
        } else {
            for types in KINDS.map(|kind| kind.and(conjunction.types)) {
                cases.extend(self.case(subject, types, place)?);
            }
        }
        let all = cases.iter().flat_map(|case| &case.constraints).chain(&constraints);
        self.spend(all.map(|constraint| constraint.value.to_string().len()).sum(), place)?;
        Ok(Form { cases, constraints, is_untyped, ..Form::default() })
    }

    /// `None` if no value of these types fits.
    fn case(
        &mut self,
        subject: &ValueSchema,
        types: Types,
        place: &'a Element<'a>,
    ) -> Result<Option<FormCase<'a>>, Refusal> {
        let Some(constraints) = self.constraints(&subject.conjunction, types) else { return Ok(None) };
        let case = FormCase { types, content: Content::Scalar, constraints };
        match types {
            Types::NONE => Ok(None),
            Types::OBJECT => self.object(subject, case, place),
            Types::ARRAY => self.array(&subject.conjunction, case, place),
            Types::STRING => {
                let list = subject.runtime_enum.and_then(|node| self.graph.named_by(Safeguard::RuntimeEnum, node));
                Ok(Some(FormCase { content: list.map_or(Content::Scalar, Content::RuntimeEnum), ..case }))
            }
            _ => Ok(Some(case)),
        }
    }

    fn union_to_split(&self, conjunction: &Conjunction) -> Option<UnionId> {
        shaping_union(self.graph, conjunction).or_else(|| {
            let sizes = conjunction.unions.iter().map(|&union| self.graph.branches(union).len());
            let is_cheap = !conjunction.types.overlaps(Types::OBJECT.or(Types::ARRAY))
                && sizes.fold(1, usize::saturating_mul) <= MAX_PRODUCT;
            conjunction.unions.first().copied().filter(|_| is_cheap)
        })
    }

    /// Makes each branch of a union whole, with all that stands beside the union.
    fn branches(&mut self, subject: &ValueSchema, id: UnionId, place: &'a Element<'a>) -> Result<Form<'a>, Refusal> {
        let (union, is_exclusive) = self.graph.union(id);
        let mut base = ValueSchema { conjunction: subject.conjunction.without_union(id), ..subject.clone() };
        let is_disjoint = self.graph.is_disjoint(&subject.conjunction, id);
        if !is_exclusive && !is_disjoint && self.graph.object(&subject.conjunction.parts).unevaluated().next().is_some()
        {
            base.overlapping.push(id);
        }
        let mut slots = Vec::new();
        for branch in union.branches {
            slots.push(self.slot_under(&base, &[branch.node], place)?);
        }
        slots.retain(|&slot| !self.is_impossible(slot));
        let has_rivals = is_exclusive && !is_disjoint && slots.len() > 1;
        let mut form = self.union_of(slots);
        if has_rivals {
            let value = Literal::String("only one of the alternatives may fit");
            form.constraints.push(Constraint { keyword: "oneOf", value, owner: id.node });
        }
        Ok(form)
    }

    fn union_of(&self, slots: Vec<Slot<'a>>) -> Form<'a> {
        let mut seen = HashSet::new();
        let slots = slots.into_iter().filter(|&slot| !self.is_impossible(slot) && seen.insert((slot.form, slot.note)));
        Form { cases: slots.map(|slot| FormCase::new(Types::ANY, Content::Branch(slot))).collect(), ..Form::default() }
    }

    /// A value that fits one of `slots`. `None` if none can.
    fn either(&mut self, slots: Vec<Slot<'a>>, place: &'a Element<'a>) -> Option<Slot<'a>> {
        if let Some(&anything) = slots.iter().find(|slot| self.forms[slot.form].is_anything()) {
            return Some(anything);
        }
        let form = self.union_of(slots);
        match form.cases[..] {
            [] => None,
            [FormCase { content: Content::Branch(only), .. }] => Some(only),
            _ => Some(self.add(form, place)),
        }
    }

    /// Adds a form that no schema spells out.
    fn add(&mut self, form: Form<'a>, place: &'a Element<'a>) -> Slot<'a> {
        self.forms.push(self.weighed(form));
        Slot { form: self.forms.len() - 1, note: "", place }
    }

    fn is_impossible(&self, slot: Slot<'a>) -> bool {
        self.forms[slot.form].cases.is_empty() && !self.open.contains(&slot.form)
    }

    fn weighed(&self, form: Form<'a>) -> Form<'a> {
        let own = form.cases.iter().map(|case| {
            let content = match &case.content {
                Content::Values(values) => values.iter().map(|value| value.to_string().len() + 1).sum(),
                Content::Members { properties, .. } => properties.iter().map(|property| 2 * property.key.len()).sum(),
                _ => 0,
            };
            BASE_WEIGHT * (1 + case.constraints.len()) + content
        });
        let inner = form.slots().map(|(slot, _)| self.forms[slot.form].weight.saturating_add(slot.note.len()));
        Form { weight: own.chain(inner).fold(form.description.len(), usize::saturating_add), ..form }
    }

    fn spend(&mut self, work: usize, place: &Element<'_>) -> Result<(), Refusal> {
        self.fuel = self.fuel.checked_sub(work).ok_or_else(|| too_large(place))?;
        Ok(())
    }
}

//! Enums whose variants hold values.

use driftlock::__private::{NodeId, Types};

use super::alternatives::{Alternative, Split};
use super::{Hint, Job, Rank, Shaper};
use crate::graph::Conjunction;
use crate::identifier::{Case, Scope, name_for, names_for};
use crate::model::{Check, Kind, Selection, Type, TypeId, Variant};

pub(super) struct Plan<'a> {
    whole: Conjunction,
    split: Split<'a>,
}

impl<'a> Shaper<'a, '_> {
    /// The type of a schema with several cases, or `None` if it has one.
    pub(super) fn union(&mut self, whole: &Conjunction, hint: &Hint) -> Option<Type<'a>> {
        let split = self.split(whole)?;
        Some(match (&split.alternatives[..], split.strays) {
            ([], Types::NONE) => Type::Never,
            ([], strays) => self.checked_unless(
                split.check == Check::Never && split.are_strays_free,
                whole,
                hint,
                Type::Raw(strays),
            ),
            ([only], Types::NONE) => {
                let value = self.alternative_type(only, hint.clone());
                self.checked_unless(split.check == Check::Never, whole, hint, value)
            }
            _ if whole.nodes().next().is_none() && hint.rank != Rank::Root => {
                // Every `"type": ["string", "integer"]` of a module is this one type, so no property gives it a name.
                let word = whole.types.names().map(|name| name_for(name, Case::Pascal)).collect::<Vec<_>>().join("Or");
                self.defer(
                    whole,
                    &Hint { word, rank: Rank::Placed, parent: None, origin: hint.origin },
                    Job::Union(Plan { whole: whole.clone(), split }),
                )
            }
            _ => self.defer(whole, hint, Job::Union(Plan { whole: whole.clone(), split })),
        })
    }

    fn alternative_type(&mut self, alternative: &Alternative, hint: Hint) -> Type<'a> {
        let hint = self.written_as(alternative.branch, hint);
        if let Some(foreign) = self.mapped_definition(alternative.branch.as_slice(), &alternative.conjunction, &hint) {
            return foreign;
        }
        let value = self.core_type(&alternative.conjunction, hint);
        if let Some(branch) = alternative.branch {
            self.note_aliases(branch, &alternative.conjunction, &value);
        }
        value
    }

    pub(super) fn finish_union(&mut self, id: TypeId, Plan { whole, split }: Plan<'a>) -> (Kind<'a>, Check) {
        let objects: Vec<_> = split
            .alternatives
            .iter()
            .map(|case| &case.conjunction)
            .filter(|case| case.types.overlaps(Types::OBJECT))
            .collect();
        let can_use_tag =
            objects.iter().all(|case| case.types == Types::OBJECT) && !split.strays.overlaps(Types::OBJECT);
        let labels = split.tag.filter(|_| can_use_tag).and_then(|tag| self.tag_labels(&objects, tag));
        let tag = split.tag.filter(|_| labels.is_some());
        let mut labels = labels.into_iter().flatten();
        let labels: Vec<_> = split
            .alternatives
            .iter()
            .map(|case| (case.conjunction.types == Types::OBJECT).then(|| labels.next()).flatten())
            .collect();

        let wishes: Vec<_> = split
            .alternatives
            .iter()
            .zip(&labels)
            .map(|(case, labels)| self.variant_name(case, labels.as_deref(), &split))
            .collect();
        let texts: Vec<_> = wishes
            .iter()
            .map(|(word, rank)| (Some(word.as_str()).filter(|_| *rank <= Rank::Defined), word.as_str()))
            .collect();
        let mut scope = Scope::default();
        let names = names_for(&texts, Case::Pascal, &mut scope);

        // What the variants after each one take decides whether its type alone selects it.
        let mut later = vec![split.strays; names.len()];
        for index in (1..names.len()).rev() {
            later[index - 1] = later[index].or(split.alternatives[index].conjunction.types);
        }
        let mut variants = Vec::new();
        for (index, (name, labels)) in names.into_iter().zip(labels).enumerate() {
            let case = &split.alternatives[index];
            let hint = self.hint_inside(id, &name, wishes[index].1.max(Rank::Placed));
            let types = whole_classes(case.conjunction.types);
            let selection = match labels {
                Some(labels) => Selection::ByTag(labels),
                None if types.overlaps(later[index]) => Selection::ByAttempt(self.exact_node(&case.conjunction, &hint)),
                None => Selection::ByType,
            };
            variants.push(Variant {
                name,
                value: self.alternative_type(case, hint),
                types,
                selection,
                origin: case.branch,
            });
        }
        if split.strays != Types::NONE {
            let hint = self.hint_inside(id, "Other", Rank::Qualified);
            let value = self.checked_unless(split.are_strays_free, &whole, &hint, Type::Raw(split.strays));
            variants.push(Variant {
                name: scope.claim("Other", Case::Pascal),
                value,
                types: split.strays,
                selection: Selection::ByType,
                origin: None,
            });
        }
        (Kind::Union { tag, variants }, split.check)
    }

    /// The best word for a variant: from the schema's author if possible, and else from its shape.
    fn variant_name(&self, case: &Alternative, labels: Option<&[&str]>, split: &Split<'a>) -> (String, Rank) {
        if let Some(name) = case.branch.and_then(|branch| self.chosen_name(branch, Case::Pascal)) {
            return (name.to_owned(), Rank::Chosen);
        }
        if let Some([label]) = labels {
            return ((*label).to_owned(), Rank::Placed);
        }
        let is_whole_branch =
            |&branch: &NodeId| split.alternatives.iter().filter(|other| other.branch == Some(branch)).count() == 1;
        let branch = case.branch.filter(|branch| split.alternatives.len() > 256 || is_whole_branch(branch));
        if let Some(hint) =
            branch.and_then(|branch| self.graph.reference_chain(branch).find_map(|node| self.definition_hint(node)))
        {
            return (hint.word, Rank::Defined);
        }
        if let Some(title) =
            branch.and_then(|branch| self.graph.schema(branch).text_of("title")).filter(|title| title.len() <= 40)
        {
            return (title.to_owned(), Rank::Placed);
        }
        let has_rival =
            || split.alternatives.iter().filter(|other| other.conjunction.types == Types::OBJECT).nth(1).is_some();
        let own = branch
            .filter(|_| case.conjunction.types == Types::OBJECT && has_rival())
            .map(|branch| self.graph.conjunction(&[branch]));
        let first_key =
            own.and_then(|own| self.graph.required(&own).chain(self.graph.properties(&own).map(|(key, _)| key)).next());
        let word = labels.and_then(<[_]>::first).copied().or(first_key).map(str::to_owned);
        (word.unwrap_or_else(|| case.conjunction.types.names().collect::<Vec<_>>().join(" or ")), Rank::Qualified)
    }

    /// Marks the fields that do nothing but select their struct.
    pub(super) fn mark_tags(&mut self) {
        let mut tags = Vec::new();
        for named in &self.types {
            let Kind::Union { tag: Some(tag), variants } = &named.kind else { continue };
            for variant in variants {
                if let (Selection::ByTag(labels), &Type::Named(id)) = (&variant.selection, &variant.value) {
                    tags.extend((labels.len() == 1).then_some((id, *tag)));
                }
            }
        }
        for (id, tag) in tags {
            if let Kind::Struct(inner) = &mut self.types[id.0].kind {
                inner.fields.iter_mut().for_each(|field| field.is_tag |= field.key == tag);
            }
        }
    }
}

/// The first byte of a value does not tell an integer from another number.
fn whole_classes(types: Types) -> Types {
    if types.overlaps(Types::NUMBER) { types.or(Types::NUMBER) } else { types }
}

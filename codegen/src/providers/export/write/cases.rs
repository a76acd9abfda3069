//! Writes the cases of one form.

use std::collections::HashSet;

use driftlock_core::provider::RUNTIME_ENUM;
use driftlock_core::table::{Literal, Types};

use super::tally::Measure;
use super::{Members, Writer};
use crate::providers::export::Refusal;
use crate::providers::export::dialect::{Anything, Enums, Nullable, Objects};
use crate::providers::export::form::{Constraint, Content, Form, FormCase, Property, Slot};
use crate::schema::load::Element;

const USE_FIX: &str = "for a `model` contract, `cargo driftlock fix` makes that edit";

fn type_name(types: Types) -> Literal<'static> {
    Literal::String(types.names().next().unwrap_or("null"))
}

impl<'w, 'a> Writer<'w, 'a> {
    pub(super) fn cases(
        &mut self,
        form: &'w Form<'a>,
        place: &'a Element<'a>,
        moved: &mut Vec<Constraint<'a>>,
    ) -> Result<Members<'a>, Refusal> {
        if form.is_untyped && self.dialect.anything == Anything::Refused {
            let message = format!("{} needs a type for every value, and this allows any", self.dialect.name);
            let help = "give it a `type`, or its list `items`; free-form data can travel as a string";
            return Err(place.error("provider_untyped", message).help(help).into());
        }
        if self.dialect.enums == Enums::MixedAndCaseless
            && let Some(list) = self.one_list(form, place)?
        {
            return Ok(list);
        }
        match &form.cases[..] {
            // Only a cycle leads to a form that nothing fits, so any schema will do.
            [] => Ok(vec![("type", type_name(Types::NULL))]),
            [only] => self.case(only, place, moved),
            [scalar @ FormCase { content: Content::Scalar, .. }, FormCase { types: Types::NULL, .. }]
                if self.dialect.nullable == Nullable::TypeList =>
            {
                let mut members = self.case(scalar, place, moved)?;
                members[0].1 = self.list(&[type_name(scalar.types), type_name(Types::NULL)]);
                self.tally.add(Measure::Unions, 1, place);
                Ok(members)
            }
            cases => {
                let branches = cases.iter().map(|case| self.case(case, place, moved)).collect::<Result<_, _>>()?;
                Ok(self.any_of(branches, place))
            }
        }
    }

    pub(super) fn case(
        &mut self,
        case: &FormCase<'a>,
        place: &'a Element<'a>,
        moved: &mut Vec<Constraint<'a>>,
    ) -> Result<Members<'a>, Refusal> {
        let mut members = vec![("type", type_name(case.types))];
        match &case.content {
            Content::Branch(slot) => return self.schema(*slot),
            Content::Anything => return Ok(self.anything(place)),
            Content::Scalar => {}
            Content::RuntimeEnum(list) => {
                self.runtime_enums.insert(list);
                members.push((RUNTIME_ENUM, Literal::String(list)));
            }
            Content::Values(values) if !values.iter().all(|value| self.dialect.can_list(value)) => {}
            Content::Values(values) => return Ok(vec![members[0], self.enumeration(values, place)?]),
            Content::Items { prefix, rest } => {
                self.inside(place, |this| this.items(prefix, *rest, place, &mut members))?;
            }
            Content::Members { properties, rest } => {
                self.inside(place, |this| this.properties(properties, *rest, &mut members))?;
            }
        }
        self.constrain(case, &mut members, moved);
        Ok(members)
    }

    fn inside(
        &mut self,
        place: &'a Element<'a>,
        write: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.level += 1;
        self.tally.add(Measure::Depth, self.level, place);
        write(self)?;
        self.level -= 1;
        Ok(())
    }

    fn anything(&mut self, place: &'a Element<'a>) -> Members<'a> {
        if self.dialect.anything != Anything::EveryType {
            return Vec::new();
        }
        let of = |(name, types): (&'static str, Types)| {
            let is_open = types == Types::OBJECT && self.dialect.has("additionalProperties");
            let open = is_open.then_some(("additionalProperties", Literal::Bool(true)));
            [("type", Literal::String(name))].into_iter().chain(open).collect()
        };
        let branches = Types::NAMED.into_iter().filter(|&(_, types)| types != Types::INTEGER).map(of).collect();
        self.any_of(branches, place)
    }

    pub(super) fn enumeration(
        &mut self,
        values: &[Literal<'a>],
        place: &'a Element<'a>,
    ) -> Result<(&'a str, Literal<'a>), Refusal> {
        let length =
            |value: &Literal<'_>| value.as_str().map_or_else(|| value.to_string().len(), |text| text.chars().count());
        let characters = values.iter().map(length).sum();
        if let Some((many, limit)) =
            self.dialect.long_enum.filter(|&(many, limit)| values.len() > many && characters > limit)
        {
            let name = self.dialect.name;
            let message = format!(
                "{name} takes at most {limit} characters in an enum of over {many} values; this has {characters}"
            );
            return Err(place.error("provider_limit", message).help("shorten the values, or list fewer").into());
        }
        self.spend(characters + values.len(), place)?;
        self.tally.add(Measure::EnumValues, values.len(), place);
        self.tally.add(Measure::Characters, characters, place);
        Ok(("enum", self.list(values)))
    }

    fn items(
        &mut self,
        prefix: &[Slot<'a>],
        rest: Option<Slot<'a>>,
        place: &'a Element<'a>,
        members: &mut Members<'a>,
    ) -> Result<(), Refusal> {
        let mut mixed: Vec<_> = prefix.iter().copied().chain(rest).collect();
        if !prefix.is_empty() && self.dialect.has("prefixItems") {
            let schemas = mixed.drain(..prefix.len()).map(|slot| self.schema(slot).map(|schema| self.object(&schema)));
            let schemas = schemas.collect::<Result<Vec<_>, _>>()?;
            members.push(("prefixItems", self.list(&schemas)));
            if mixed.is_empty() {
                return Ok(());
            }
        }
        if let Some(&anything) = mixed.iter().find(|&&slot| self.forms[slot].is_anything()) {
            mixed = vec![anything];
        }
        let mut seen = HashSet::new();
        mixed.retain(|slot| seen.insert(slot.form));
        let mut schemas = mixed.into_iter().map(|slot| self.schema(slot)).collect::<Result<Vec<_>, _>>()?;
        let items = match schemas.len() {
            // The list has to be empty, but providers want `items` all the same.
            0 => vec![("type", type_name(Types::NULL))],
            1 => schemas.remove(0),
            _ => self.any_of(schemas, place),
        };
        members.push(("items", self.object(&items)));
        Ok(())
    }

    fn properties(
        &mut self,
        properties: &[Property<'a>],
        rest: Option<Slot<'a>>,
        members: &mut Members<'a>,
    ) -> Result<(), Refusal> {
        self.check_keys(properties, rest)?;
        let (mut schemas, mut unions, mut optional) = (Members::new(), 0, 0);
        for &Property { key, value, is_required } in properties {
            self.spend(2 * key.len(), value.place)?;
            self.tally.add(Measure::Properties, 1, value.place);
            self.tally.add(Measure::Optional, (!is_required).into(), value.place);
            self.tally.add(Measure::Characters, key.chars().count(), value.place);
            let schema = self.schema(value)?;
            unions += usize::from(self.is_union(&schema));
            optional += usize::from(!is_required);
            self.check_crowding(unions, optional, value.place)?;
            schemas.push((key, self.object(&schema)));
        }
        if rest.is_none() || !properties.is_empty() {
            // Some providers take the order of the output from `properties`, and some from `required`.
            let required = properties.iter().filter(|property| property.is_required);
            let required: Vec<_> = required.map(|property| Literal::String(property.key)).collect();
            members.extend([("properties", self.object(&schemas)), ("required", self.list(&required))]);
        }
        // It is always spelt out, since grammars take an object without it as closed.
        if self.dialect.has("additionalProperties") {
            let additional = match rest {
                Some(slot) if !self.forms[slot].is_anything() => {
                    self.schema(slot).map(|schema| self.object(&schema))?
                }
                _ => Literal::Bool(rest.is_some()),
            };
            members.push(("additionalProperties", additional));
        }
        Ok(())
    }

    /// Whether a schema that was written is a union, or refers to one.
    pub(super) fn is_union(&self, schema: &[(&str, Literal<'_>)]) -> bool {
        schema.iter().any(|member| match member {
            ("anyOf", _) | ("type", Literal::Array(_)) => true,
            ("$ref", Literal::String(reference)) => self.union_references.contains(reference),
            _ => false,
        })
    }

    /// The grammar of an object grows with each property that can take two ways.
    fn check_crowding(&self, unions: usize, optional: usize, place: &'a Element<'a>) -> Result<(), Refusal> {
        let is_reached = |&(of_unions, of_optional): &(usize, usize)| unions >= of_unions || optional >= of_optional;
        let Some((of_unions, of_optional)) = self.dialect.crowded_object.filter(is_reached) else { return Ok(()) };
        let message = format!(
            "{} finds one object too complex at {of_unions} nullable or {of_optional} optional properties; \
             by here this one has {unions} and {optional}",
            self.dialect.name
        );
        let help = "group some of them in an object of their own, or require them and allow no null";
        Err(place.error("provider_limit", message).help(help).into())
    }

    fn check_keys(&self, properties: &[Property<'a>], rest: Option<Slot<'a>>) -> Result<(), Refusal> {
        let name = self.dialect.name;
        if let Some(rest) = rest.filter(|_| self.dialect.objects != Objects::Any) {
            let lists_keys = !properties.is_empty() || rest.place.get("properties").is_some();
            let is_map = !lists_keys || !self.forms[rest].is_anything();
            let what = if is_map { "a map" } else { "open" };
            let message = format!("{name} takes only objects whose keys are all listed, and this one is {what}");
            let error = rest.place.error("provider_open_object", message);
            let error = error.help("list its keys under `properties`, and write `\"additionalProperties\": false`");
            let other = if is_map { "or make it a list of objects, each with a key and a value" } else { USE_FIX };
            return Err(error.help(other).into());
        }
        if let Some(Property { key, value, .. }) = properties.iter().find(|one| !self.dialect.can_name(one.key)) {
            let error = value.place.error("provider_key", format!("{name} cannot take a property named `{key}`"));
            return Err(error.help("give it another name").into());
        }
        match properties.iter().find(|property| !property.is_required) {
            Some(Property { key, value, .. }) if self.dialect.objects == Objects::Complete => {
                let error = value
                    .place
                    .error("provider_optional", format!("{name} takes no optional property, and `{key}` is one"));
                Err(error.help("add it to `required`, and allow null if it may have no value").help(USE_FIX).into())
            }
            _ => Ok(()),
        }
    }
}

//! Holds a schema that was put together at run time against the limits that the build holds an export to.

use std::collections::HashMap;

use driftlock_core::limits::WIDEST;
use driftlock_core::provider::SchemaLimits;
use driftlock_core::text::{Document, Value, View};

use super::parts::target;

/// Whether a provider with these limits takes the schema.
pub(super) fn fits(schema: &str, limits: SchemaLimits) -> bool {
    let Ok(document) = Document::parse(schema, &WIDEST) else { return false };
    let mut tally = Tally { root: document.root(), room: limits, has_overflowed: false, targets: HashMap::new() };
    let Choices { optional, unions } = tally.referenced("#");
    !tally.has_overflowed && optional <= limits.optional && unions <= limits.unions
}

/// What counts again for each use of a definition.
#[derive(Clone, Copy, Default)]
struct Choices {
    optional: usize,
    unions: usize,
}

struct Tally<'d> {
    root: Value<'d>,
    /// What is left of the limits on a schema's text, in which a definition counts once.
    room: SchemaLimits,
    has_overflowed: bool,
    targets: HashMap<&'d str, Choices>,
}

impl<'d> Tally<'d> {
    fn referenced(&mut self, reference: &'d str) -> Choices {
        if let Some(&known) = self.targets.get(reference) {
            return known;
        }
        // The entry ends a cycle.
        self.targets.insert(reference, Choices::default());
        self.spend(|room| &mut room.characters, reference.strip_prefix("#/$defs/").map_or(0, str::len));
        let choices = target(self.root, reference).map(|schema| self.count(schema)).unwrap_or_default();
        self.targets.insert(reference, choices);
        choices
    }

    fn count(&mut self, schema: Value<'d>) -> Choices {
        let View::Object(members) = schema.view() else { return Choices::default() };
        let (mut choices, mut inner) = (Choices::default(), Vec::new());
        for (keyword, value) in members {
            match (keyword, value.view()) {
                ("$ref", View::String(reference)) => choices = choices.plus(self.referenced(reference)),
                ("type", View::Array(_)) => choices.unions += 1,
                ("anyOf", View::Array(branches)) => {
                    choices.unions += 1;
                    inner.extend(branches);
                }
                ("prefixItems", View::Array(items)) => inner.extend(items),
                ("items" | "additionalProperties", _) => inner.push(value),
                ("properties", View::Object(properties)) => {
                    let required = schema.get("required").map(Value::view);
                    let required = if let Some(View::Array(keys)) = required { keys.len() } else { 0 };
                    choices.optional += properties.len().saturating_sub(required);
                    for (key, property) in properties {
                        self.spend(|room| &mut room.properties, 1);
                        self.spend(|room| &mut room.characters, key.chars().count());
                        inner.push(property);
                    }
                }
                ("enum", View::Array(values)) => {
                    let count = values.len();
                    let characters = values.map(|value| value.as_str().unwrap_or(value.source()).chars().count()).sum();
                    self.has_overflowed |=
                        self.room.long_enum.is_some_and(|(many, most)| count > many && characters > most);
                    self.spend(|room| &mut room.enum_values, count);
                    self.spend(|room| &mut room.characters, characters);
                }
                _ => {}
            }
        }
        inner.into_iter().fold(choices, |sum, schema| sum.plus(self.count(schema)))
    }

    fn spend(&mut self, measure: fn(&mut SchemaLimits) -> &mut usize, amount: usize) {
        let room = measure(&mut self.room);
        self.has_overflowed |= amount > *room;
        *room = room.saturating_sub(amount);
    }
}

impl Choices {
    fn plus(self, other: Self) -> Self {
        Self {
            optional: self.optional.saturating_add(other.optional),
            unions: self.unions.saturating_add(other.unions),
        }
    }
}

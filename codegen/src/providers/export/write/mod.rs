//! Writes [`Forms`] in one provider's subset of JSON Schema.

mod cases;
mod constraints;
mod definitions;
mod labels;
mod tally;
mod words;

use std::collections::{BTreeMap, HashMap, HashSet};

use driftlock_core::provider::{RUNTIME_ENUM, WRAPPER_KEY};
use driftlock_core::table::{Literal, NodeId, Types};

use self::definitions::{Definition, Definitions};
use self::tally::{Measure, Tally};
use self::words::in_words;
use super::dialect::{Dialect, Recursion};
use super::form::{Constraint, Content, FormCase, Forms, Property, Slot};
use super::{Counts, MAX_DEPTH, Moved, Refusal, sentences, too_deep, too_large};
use crate::schema::graph::Graph;
use crate::schema::load::Element;

/// The most bytes of schema that are written, roughly. It is more than a model can read.
const FUEL: usize = 2 << 20;

/// A schema as it is sent.
#[derive(Default)]
pub(super) struct Sent {
    pub(super) schema: String,
    pub(super) is_wrapped: bool,
    pub(super) moved: Vec<Moved>,
    pub(super) counts: Counts,
    pub(super) template: Option<String>,
}

type Members<'a> = Vec<(&'a str, Literal<'a>)>;

struct Writer<'w, 'a> {
    graph: &'w Graph<'a>,
    forms: &'w Forms<'a>,
    dialect: &'w Dialect,
    definitions: Definitions<'a>,
    /// The references to those definitions that are unions.
    union_references: HashSet<&'a str>,
    moved: BTreeMap<(NodeId, &'static str), Literal<'a>>,
    /// How each pattern is sent, if it is.
    patterns: HashMap<&'a str, Option<&'a str>>,
    /// The names of the lists whose marks have been written.
    runtime_enums: HashSet<&'a str>,
    tally: Tally<'a>,
    /// How many objects and arrays are around the schema that is being written.
    level: usize,
    /// How many schemas are.
    nesting: usize,
    fuel: usize,
}

/// Writes a schema. If its description is what has been `said` about a tool, it is not said again.
pub(super) fn write<'a>(
    graph: &Graph<'a>,
    forms: &Forms<'a>,
    dialect: &Dialect,
    is_wrapped: bool,
    said: Option<&str>,
) -> Result<Sent, Refusal> {
    check_recursion(forms, dialect)?;
    let root = forms.root;
    if forms[root].cases.is_empty() {
        let error = root.place.error("unsatisfiable", "no document satisfies the schema");
        return Err(error.help("look for types or bounds that contradict each other").into());
    }
    let mut writer = Writer {
        graph,
        forms,
        dialect,
        definitions: Definitions::plan(forms, dialect.references, is_wrapped),
        union_references: HashSet::new(),
        moved: BTreeMap::new(),
        patterns: HashMap::new(),
        runtime_enums: HashSet::new(),
        tally: Tally::new(dialect),
        level: 0,
        nesting: 0,
        fuel: FUEL,
    };
    let mut members = if is_wrapped {
        let properties = vec![Property { key: WRAPPER_KEY, value: root, is_required: true }];
        writer.case(
            &FormCase::new(Types::OBJECT, Content::Members { properties, rest: None }),
            root.place,
            &mut Vec::new(),
        )?
    } else {
        writer.inline(root, said)?
    };
    let definitions = std::mem::take(&mut writer.definitions.written);
    members.extend((!definitions.is_empty()).then(|| ("$defs", writer.object(&definitions))));

    let moved = writer.moved.iter().map(|(&(owner, keyword), value)| Moved::new(graph.schema(owner), keyword, value));
    let mut moved: Vec<_> = moved.collect();
    moved.sort_by(|left, right| (&left.file, left.position).cmp(&(&right.file, right.position)));
    let marked = Literal::Object(&members).to_string();
    // Inside a string the quotes would be escaped, and a property of that name has an object, so only marks match.
    let unmark =
        |schema: String, list: &&str| schema.replace(&format!(r#","{RUNTIME_ENUM}":{}"#, Literal::String(list)), "");
    let schema = writer.runtime_enums.iter().fold(marked.clone(), unmark);
    let template = (marked != schema).then_some(marked);
    Ok(Sent { schema, is_wrapped, moved, counts: writer.tally.finish()?, template })
}

fn check_recursion(forms: &Forms<'_>, dialect: &Dialect) -> Result<(), Refusal> {
    let (cycle, what) = match dialect.recursion {
        Recursion::Any => return Ok(()),
        Recursion::Refused => (forms.cycle(false), "no recursive schema"),
        Recursion::ThroughOptional => (forms.cycle(true), "recursion only through an optional property"),
    };
    let Some(Slot { place, .. }) = cycle else { return Ok(()) };
    let message = format!("{} takes {what}, and this leads back to a schema around it", dialect.name);
    let error = place.get("$ref").unwrap_or(place).error("provider_recursion", message);
    Err(error.help("spell out as many levels as you need, or use a flat list whose items name their parent").into())
}

impl<'a> Writer<'_, 'a> {
    /// A subschema: a reference if its form is shared, and otherwise the form itself.
    fn schema(&mut self, slot: Slot<'a>) -> Result<Members<'a>, Refusal> {
        let Some(key) = self.definitions.shared(slot) else { return self.inline(slot, None) };
        let note = if key.1.is_empty() { slot.note } else { "" };
        let reference = if let Some(definition) = self.definitions.get(key) {
            self.tally.repeat(definition.counts, self.level, slot.place);
            definition.reference
        } else {
            self.define(Slot { note: key.1, ..slot })?
        };
        self.spend(reference.len() + note.len(), slot.place)?;
        let reference = vec![("$ref", Literal::String(reference))];
        if note.is_empty() {
            return Ok(reference);
        }
        Ok([vec![("description", Literal::String(note))], self.any_of(vec![reference], slot.place)].concat())
    }

    /// Adds a form to `$defs`, and gives the reference to it.
    fn define(&mut self, slot: Slot<'a>) -> Result<&'a str, Refusal> {
        let key = (slot.form, slot.note);
        let (index, name, reference) = self.definitions.open(self.graph.arena, key, self.forms[slot].name);
        self.tally.add(Measure::Characters, name.len(), slot.place);
        let mark = self.tally.mark(self.level);
        let members = self.inline(slot, None)?;
        if self.is_union(&members) {
            self.union_references.insert(reference);
        }
        self.definitions.written[index].1 = self.object(&members);
        self.definitions.close(key, Definition { reference, counts: self.tally.since(mark, self.level) });
        Ok(reference)
    }

    fn inline(&mut self, slot: Slot<'a>, said: Option<&str>) -> Result<Members<'a>, Refusal> {
        if self.nesting == MAX_DEPTH {
            return Err(too_deep(slot.place));
        }
        let form = &self.forms[slot];
        let mut moved = Vec::new();
        self.nesting += 1;
        let mut members = self.cases(form, slot.place, &mut moved)?;
        self.nesting -= 1;
        moved.extend(&form.constraints);

        // A union of one is that one, which may have a description of its own.
        let inner = members.extract_if(.., |member| member.0 == "description").next();
        let own = [slot.note, form.description].map(|text| if Some(text) == said { "" } else { text });
        let inner = inner.and_then(|member| member.1.as_str());
        let description = sentences(own.into_iter().chain(inner).chain([self.put_in_words(&moved).as_str()]));
        self.spend(description.len() + 24, slot.place)?;
        if !description.is_empty() {
            if matches!(members[..], [("$ref", _)]) {
                members = self.any_of(vec![members], slot.place);
            }
            members.insert(0, ("description", Literal::String(self.graph.arena.alloc_str(&description))));
        }
        Ok(members)
    }

    /// Notes what the provider cannot take, and words it for the description.
    fn put_in_words(&mut self, moved: &[Constraint<'a>]) -> String {
        let words = moved.iter().map(|&constraint| {
            self.moved.insert((constraint.owner, constraint.keyword), constraint.value);
            in_words(self.graph, constraint)
        });
        let words = words.collect::<Vec<_>>().join(", ");
        if words.is_empty() { words } else { format!("({words})") }
    }

    fn any_of(&mut self, branches: Vec<Members<'a>>, place: &'a Element<'a>) -> Members<'a> {
        let mut flat = Vec::new();
        for branch in branches {
            if let [("anyOf", Literal::Array(inner))] = branch[..] {
                self.tally.merge_union();
                flat.extend(inner);
            } else {
                flat.push(self.object(&branch));
            }
        }
        self.tally.add(Measure::Unions, 1, place);
        vec![("anyOf", self.list(&flat))]
    }

    fn object(&self, members: &[(&'a str, Literal<'a>)]) -> Literal<'a> {
        Literal::Object(self.graph.arena.alloc_slice_copy(members))
    }

    fn list(&self, items: &[Literal<'a>]) -> Literal<'a> {
        Literal::Array(self.graph.arena.alloc_slice_copy(items))
    }

    fn spend(&mut self, bytes: usize, place: &Element<'_>) -> Result<(), Refusal> {
        self.fuel = self.fuel.checked_sub(bytes).ok_or_else(|| too_large(place))?;
        Ok(())
    }
}

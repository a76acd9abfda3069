//! Applies each keyword to a value.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::distance::Distances;
use super::key_finder::KeyFinder;
use super::value_hasher::ValueHasher;
use super::violation::Violation;
use crate::Issue;
use crate::limits::StackGuard;
use crate::rejection::out_of_stack;
use crate::table::{
    Keyword, Literal, MemberSchemas, NodeId, Shortcut, Table, Types, hash_string, hash_value, holds, item_schema,
};
use crate::text::{Items, Value, View, is_same_name};

/// So many values of an `enum` are quicker to compare than to look up.
const FEW_LITERALS: usize = 4;

/// Past so many references for each value, verdicts are remembered.
const REVISITS_PER_VALUE: usize = 8;

/// Judges many values of one document, and remembers verdicts so that nested unions take linear time.
///
/// For one value, [`Node::accepts`](crate::table::Node::accepts) is simpler.
pub struct Validator<'s> {
    pub(super) table: &'s Table<'s>,
    shortcuts: &'s [Shortcut],
    pub(super) hasher: ValueHasher,
    pub(super) keys: KeyFinder,
    /// Off while only a verdict is needed, so that the walk stops at the first violation.
    pub(super) is_reporting: bool,
    issues: Vec<Issue>,
    /// The sum of their [weights](Issue::weight).
    weight: usize,
    stack: StackGuard,
    ran_out_of_stack: bool,
    /// Verdicts of references and of what `unevaluated*` asks again: the only ways to reach one node and value twice.
    verdicts: HashMap<(NodeId, u32), Verdict, RandomState>,
    revisits: usize,
    furthest_value: u32,
    /// None until a union has failed on a large value.
    pub(super) distances: Option<Box<Distances<'s>>>,
    /// How many steps the measuring of distances has taken.
    pub(super) measured: usize,
}

/// What a walk of one node and one value has found.
#[derive(Clone, Copy)]
enum Verdict {
    Valid,
    Invalid,
    /// It is invalid, and its issues are listed.
    Reported,
}

/// One node, while it is applied to one value.
struct Visit<'a> {
    node: NodeId,
    shortcut: &'a Shortcut,
    value: Value<'a>,
    view: View<'a>,
    /// How many of the node's required keys have been met among its declared ones.
    required_keys: usize,
}

impl<'s> Validator<'s> {
    /// A validator for the subschemas of `table`.
    #[inline]
    #[must_use]
    pub fn new(table: &'s Table<'s>) -> Self {
        Self {
            table,
            shortcuts: table.shortcuts(),
            hasher: ValueHasher::default(),
            keys: KeyFinder::default(),
            is_reporting: false,
            issues: Vec::new(),
            weight: 0,
            stack: StackGuard::new(&table.limits),
            ran_out_of_stack: false,
            verdicts: HashMap::default(),
            revisits: 0,
            furthest_value: 0,
            distances: None,
            measured: 0,
        }
    }

    /// A validator for `value` and what it holds. The values before it earn no revisits that go unremembered.
    #[inline]
    pub(crate) fn within(table: &'s Table<'s>, value: Value<'_>) -> Self {
        Self { revisits: value.id() as usize * REVISITS_PER_VALUE, ..Self::new(table) }
    }

    #[inline]
    pub(super) fn shortcut(&self, node: NodeId) -> &'s Shortcut {
        self.shortcuts.get(node as usize).unwrap_or(Shortcut::NONE)
    }

    /// Whether the validator was made for this very table.
    #[must_use]
    pub fn judges(&self, table: &Table<'_>) -> bool {
        std::ptr::eq(self.table.nodes, table.nodes)
    }

    /// Whether the subschema `node` accepts a value. One that is too deep to judge is not accepted.
    #[inline(never)]
    pub fn accepts(&mut self, node: NodeId, value: Value<'_>) -> bool {
        self.quietly(|this| this.node(node, value))
    }

    /// [`accepts`](Self::accepts) for a node and a value that have been walked before, so that nesting does not double
    /// the work.
    pub(super) fn accepts_again(&mut self, node: NodeId, value: Value<'_>) -> bool {
        self.quietly(|this| this.revisit(node, value))
    }

    #[inline]
    fn quietly(&mut self, walk: impl FnOnce(&mut Self) -> bool) -> bool {
        let was_reporting = std::mem::replace(&mut self.is_reporting, false);
        let verdict = walk(self);
        self.is_reporting = was_reporting;
        verdict && !self.ran_out_of_stack
    }

    /// What is wrong with a value: one issue more than a rejection lists, if there are that many.
    pub(crate) fn issues(mut self, node: NodeId, value: Value<'_>) -> Vec<Issue> {
        self.is_reporting = true;
        self.node(node, value);
        if self.ran_out_of_stack { vec![out_of_stack()] } else { self.issues }
    }

    /// Records a violation, and gives the verdict that goes with it.
    #[inline]
    pub(super) fn fail(&mut self, violation: Violation<'_>, value: Value<'_>) -> bool {
        if self.is_reporting {
            self.report(violation, value);
        }
        false
    }

    #[cold]
    #[inline(never)]
    fn report(&mut self, violation: Violation<'_>, value: Value<'_>) {
        self.record(violation.to_issue(self.table, value));
    }

    #[inline]
    pub(super) fn record(&mut self, issue: Issue) {
        if self.issues.contains(&issue) {
            // Wording a repeat takes as long as many visits, so from here on every verdict is remembered.
            self.revisits = usize::MAX / 2;
            return;
        }
        self.is_reporting = self.weight < self.table.limits.max_issues();
        self.weight += issue.weight();
        self.issues.push(issue);
    }

    /// Whether `check` holds for every part. It goes on past a violation only to report the others.
    #[inline]
    pub(super) fn all<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        mut check: impl FnMut(&mut Self, T) -> bool,
    ) -> bool {
        let mut verdict = true;
        for part in parts {
            if !check(self, part) {
                verdict = false;
                if !self.is_reporting {
                    break;
                }
            }
        }
        verdict
    }

    #[inline]
    pub(super) fn is_out_of_stack(&mut self) -> bool {
        self.ran_out_of_stack |= self.stack.is_spent();
        self.ran_out_of_stack
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn node(&mut self, node: NodeId, value: Value<'_>) -> bool {
        let shortcut = self.shortcut(node);
        shortcut.fast_accept.covers(value) || self.keywords(node, shortcut, value)
    }

    fn keywords(&mut self, node: NodeId, shortcut: &Shortcut, value: Value<'_>) -> bool {
        if self.is_out_of_stack() {
            return false;
        }
        let mut visit = Visit { node, shortcut, value, view: value.view(), required_keys: 0 };
        let mut verdict = true;
        for keyword in self.table.keywords(node) {
            if !self.keyword(keyword, &mut visit) {
                verdict = false;
                // Once the type or the value is known to be wrong, the other keywords only add noise.
                if !self.is_reporting || matches!(keyword, Keyword::Type(_) | Keyword::Enum(_)) {
                    break;
                }
            }
        }
        verdict
    }

    /// Whether a value keeps one keyword of `node`.
    #[inline(never)]
    pub(super) fn keeps(&mut self, node: NodeId, keyword: &Keyword<'_>, value: Value<'_>) -> bool {
        self.keyword(
            keyword,
            &mut Visit { node, shortcut: self.shortcut(node), value, view: value.view(), required_keys: 0 },
        )
    }

    /// Whatever has a loop is a call. Inlined, its setting up would be paid for by every scalar.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn keyword(&mut self, keyword: &Keyword<'_>, visit: &mut Visit<'_>) -> bool {
        let Visit { node, shortcut, value, ref view, ref mut required_keys } = *visit;
        match (keyword, view) {
            (Keyword::Type(types), _) if types.contains(Types::at_a_glance(value)) => true,
            (Keyword::Enum(literals), View::String(label)) => {
                is_listed(label, literals, shortcut) || self.fail(Violation::Keyword(keyword), value)
            }
            (Keyword::Enum(literals), _) if literals.len() > FEW_LITERALS => {
                is_in_long_list(value, literals, shortcut) || self.fail(Violation::Keyword(keyword), value)
            }
            (&Keyword::Members { properties, patterns, additional }, View::Object(members)) => {
                self.members(&MemberSchemas { properties, patterns, additional }, shortcut, members, required_keys)
            }
            (Keyword::Required(keys), View::Object(members)) => {
                *required_keys == keys.len() || self.required(keys, None, value, members)
            }
            (&Keyword::DependentRequired(key, keys), View::Object(members)) => {
                !self.keys.has(value, key) || self.required(keys, Some(key), value, members)
            }
            (&Keyword::DependentSchema(key, schema), View::Object(_)) => {
                !self.keys.has(value, key) || self.node(schema, value)
            }
            (&Keyword::PropertyNames(schema), View::Object(members)) => self.property_names(schema, members),
            (&Keyword::UnevaluatedProperties(rest), View::Object(_))
            | (&Keyword::UnevaluatedItems(rest), View::Array(_)) => self.unevaluated(node, rest, value),
            (&Keyword::Items { prefix, rest }, View::Array(items)) => self.items(prefix, rest, items),
            (Keyword::UniqueItems, View::Array(items)) => self.unique(items),
            (&Keyword::Contains { node, min, max, .. }, View::Array(items)) => {
                self.contains(node, (min, max), value, items)
            }
            (&Keyword::Ref(target), _) => self.revisit(target, value),
            (Keyword::AllOf(nodes), _) => self.all_of(nodes, value),
            (Keyword::AnyOf(union), _) => self.union(union, shortcut, value, 1),
            (Keyword::OneOf(union), _) => self.union(union, shortcut, value, 2),
            (&Keyword::Not(schema), _) => !self.accepts(schema, value) || self.fail(Violation::Keyword(keyword), value),
            (&Keyword::If { condition, then, otherwise }, _) => {
                let consequence = if self.accepts(condition, value) { then } else { otherwise };
                consequence.is_none_or(|node| self.node(node, value))
            }
            _ => holds(keyword, value, view) || self.fail(Violation::Keyword(keyword), value),
        }
    }

    #[inline(never)]
    fn all_of(&mut self, nodes: &[NodeId], value: Value<'_>) -> bool {
        self.all(nodes, |this, &node| this.node(node, value))
    }

    #[inline(never)]
    fn revisit(&mut self, target: NodeId, value: Value<'_>) -> bool {
        // Remembering costs more than most walks, so it starts once values are clearly being revisited.
        self.revisits += 1;
        self.furthest_value = self.furthest_value.max(value.id());
        if self.revisits / REVISITS_PER_VALUE < self.furthest_value as usize + 32 {
            return self.node(target, value);
        }
        let key = (target, value.id());
        match self.verdicts.get(&key) {
            Some(Verdict::Valid) => true,
            Some(Verdict::Reported) => false,
            Some(Verdict::Invalid) if !self.is_reporting => false,
            _ => {
                let if_invalid = if self.is_reporting { Verdict::Reported } else { Verdict::Invalid };
                let is_valid = self.node(target, value);
                self.verdicts.insert(key, if is_valid { Verdict::Valid } else { if_invalid });
                is_valid
            }
        }
    }

    #[inline(never)]
    fn items(&mut self, prefix: &[NodeId], rest: Option<NodeId>, items: &Items<'_>) -> bool {
        let nodes = (0..).map_while(|index| item_schema(prefix, rest, index));
        self.all(nodes.zip(items.clone()), |this, (node, item)| this.node(node, item))
    }

    #[inline(never)]
    fn contains(&mut self, node: NodeId, (min, max): (u32, u32), array: Value<'_>, items: &Items<'_>) -> bool {
        let count = items.clone().filter(|&item| self.accepts(node, item)).count();
        (min as usize..=max as usize).contains(&count) || self.fail(Violation::Contains { min, max, count }, array)
    }
}

#[inline(never)]
fn is_listed(label: &str, literals: &[Literal<'_>], shortcut: &Shortcut) -> bool {
    let is_it = |own: &Literal<'_>| own.as_str().is_some_and(|own| is_same_name(own.as_bytes(), label.as_bytes()));
    shortcut.labels.find(literals, hash_string(label), is_it).is_some()
}

#[inline(never)]
fn is_in_long_list(value: Value<'_>, literals: &[Literal<'_>], shortcut: &Shortcut) -> bool {
    shortcut.labels.find(literals, hash_value(value), |own| own.matches(&value.view())).is_some()
}

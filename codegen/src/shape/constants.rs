//! Schemas that list their values.

use std::collections::HashSet;

use driftlock::__private::{Decimal, Keyword, Literal, NodeId, Types};

use super::scalars::integer_rules;
use super::{Hint, Shaper};
use crate::graph::Conjunction;
use crate::identifier::{Case, Scope, names_for};
use crate::model::{Check, Constant, FloatRules, IntegerRules, Kind, Type};

/// A value, and the branch that is only about it, if there is one.
pub(super) type Listed<'a> = (Literal<'a>, Option<NodeId>);

/// How many unions within unions are searched for values.
const MAX_NESTING: usize = 3;

impl<'a> Shaper<'a, '_> {
    /// The values of an `enum`, or of a union of several. Other keywords may rule some of them out.
    pub(super) fn listed_constants(&self, conjunction: &Conjunction) -> Option<Vec<Listed<'a>>> {
        // A union with one branch left is that branch's type, under that branch's name.
        let is_merged = |&union| {
            self.graph.union(union).0.branches.iter().filter(|branch| branch.types.overlaps(conjunction.types)).count()
                > 1
        };
        let is_own = self.graph.listed_values(conjunction).is_some();
        (is_own || conjunction.unions.iter().any(is_merged))
            .then(|| self.collect_listed(conjunction, None, MAX_NESTING))?
    }

    fn collect_listed(
        &self,
        conjunction: &Conjunction,
        branch: Option<NodeId>,
        nesting: usize,
    ) -> Option<Vec<Listed<'a>>> {
        if let Some(values) = self.graph.listed_values(conjunction) {
            return Some(values.iter().map(|&value| (value, branch.filter(|_| values.len() == 1))).collect());
        }
        conjunction.unions.iter().filter(|_| nesting > 0).find_map(|&union| {
            let live =
                self.graph.union(union).0.branches.iter().filter(|branch| branch.types.overlaps(conjunction.types));
            let lists = live.map(|branch| {
                self.collect_listed(
                    &self.graph.conjunction(&[branch.node]).only(conjunction.types),
                    Some(branch.node),
                    nesting - 1,
                )
            });
            Some(lists.collect::<Option<Vec<_>>>()?.concat())
        })
    }

    pub(super) fn constants(
        &mut self,
        conjunction: &Conjunction,
        mut values: Vec<Listed<'a>>,
        hint: &Hint,
    ) -> Type<'a> {
        let can_judge = self.can_judge(conjunction);
        let is_only_a_list = self.takes_all(conjunction, |_| true)
            && self.graph.keywords_of(conjunction).filter(|k| !matches!(k, Keyword::Type(_))).count() == 1;
        let mut seen = HashSet::new();
        values.retain(|(value, _)| {
            value.types().overlaps(conjunction.types)
                && seen.insert(value.to_string())
                && (is_only_a_list || !can_judge || conjunction.nodes().all(|node| self.graph.accepts(node, value)))
        });

        let types = values.iter().map(|(value, _)| value.types()).fold(Types::NONE, Types::or);
        let integer = |(value, _): &Listed<'_>| {
            if let Literal::Number(literal) = value { Decimal::new(literal).to_i128() } else { None }
        };
        let value = match (types, values.iter().map(integer).collect::<Option<Vec<_>>>()) {
            (Types::NONE, _) => return Type::Never,
            (Types::BOOLEAN, _) => return self.boolean(conjunction),
            (_, Some(listed)) => {
                let rules =
                    integer_rules(conjunction.types, listed.iter().copied().min(), listed.iter().copied().max());
                Type::Integer(IntegerRules { listed: (listed.len() > 1).then_some(listed), ..rules })
            }
            (Types::NUMBER | Types::INTEGER, None) => {
                return self.checked(conjunction, hint, Type::Float(FloatRules::default()));
            }
            _ => {
                let kind = Kind::Constants(self.name_constants(&values));
                let id = self.declare(conjunction, hint.clone(), kind);
                // `1` and `1.0` equal the same literal, and draft 4 tells them apart.
                let is_spelling_free = !types.overlaps(Types::ARRAY.or(Types::OBJECT))
                    && conjunction.types.contains(types.and(Types::INTEGER));
                self.types[id.0].check = Check::unless(can_judge && is_spelling_free);
                return Type::Named(id);
            }
        };
        self.checked_unless(can_judge, conjunction, hint, value)
    }

    /// Whether the build step can check values itself. Some formats need a feature that only the user's program has.
    pub(super) fn can_judge(&self, conjunction: &Conjunction) -> bool {
        let needs_feature =
            |keyword: &Keyword<'_>| matches!(keyword, Keyword::Format(format) if format.required_feature().is_some());
        !self
            .graph
            .reachable(conjunction.nodes())
            .iter()
            .any(|&node| self.graph.keywords(node).iter().any(needs_feature))
    }

    fn name_constants(&self, values: &[Listed<'a>]) -> Vec<Constant<'a>> {
        let texts: Vec<_> = values
            .iter()
            .map(|(value, _)| match value {
                Literal::String(label) => (*label).to_owned(),
                Literal::Array([]) => "empty array".to_owned(),
                Literal::Object([]) => "empty object".to_owned(),
                other => other.to_string(),
            })
            .collect();
        let chosen = values.iter().map(|(_, origin)| origin.and_then(|node| self.chosen_name(node, Case::Pascal)));
        let wishes: Vec<_> = chosen.zip(texts.iter().map(String::as_str)).collect();
        let mut scope = Scope::default();
        for constant in ["ALL", "LABELS", "VALUES"] {
            scope.claim(constant, Case::Pascal);
        }
        let names = names_for(&wishes, Case::Pascal, &mut scope);
        names.into_iter().zip(values).map(|(name, &(value, origin))| Constant { name, value, origin }).collect()
    }
}

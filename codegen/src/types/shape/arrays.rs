//! Lists and tuples.

use driftlock_core::table::{Keyword, NodeId, Types};

use super::{Hint, Job, Rank, Shaper};
use crate::schema::graph::Conjunction;
use crate::types::model::{Bucket, Check, Count, Field, Kind, Struct, Type, TypeId};

/// The longest tuple that the standard traits are implemented for.
const MAX_TUPLE: usize = 12;

/// What the schemas of an array say about its items.
pub(super) struct Plan {
    /// The schemas of each of the first items.
    prefix: Vec<Vec<NodeId>>,
    /// The schemas of all others, if there may be any.
    rest: Option<Vec<NodeId>>,
    length: Count,
    is_unique: bool,
    is_exact: bool,
}

impl<'a> Shaper<'a, '_> {
    pub(super) fn array(&mut self, conjunction: &Conjunction, hint: &Hint) -> Type<'a> {
        let plan = self.plan_array(conjunction);
        let (value, is_exact) = match &plan.rest {
            _ if plan.length.is_empty() => return Type::Never,
            rest if plan.prefix.is_empty() => {
                let item = rest
                    .as_ref()
                    .map_or(Type::Never, |nodes| self.inner_type(nodes, hint, &|list| list.followed_by("Item")));
                let unique = plan.is_unique.then(|| self.exact_node(conjunction, hint));
                (Type::List { item: Box::new(item), length: plan.length, unique }, true)
            }
            None if plan.prefix.len() == plan.length.min as usize && plan.prefix.len() <= MAX_TUPLE => {
                let items = plan.prefix.iter().enumerate().map(|(index, nodes)| {
                    self.inner_type(nodes, hint, &|list| list.followed_by(&format!("Item{index}")))
                });
                (Type::Tuple(items.collect()), !plan.is_unique)
            }
            _ => return self.defer(conjunction, hint, Job::Positional(plan)),
        };
        self.checked_unless(is_exact && plan.is_exact, conjunction, hint, value)
    }

    fn plan_array(&self, conjunction: &Conjunction) -> Plan {
        let (array, mut length, mut is_unique) = (self.graph.array(&conjunction.parts), Count::default(), false);
        let mut is_exact = self.takes_all(conjunction, |keyword| {
            match *keyword {
                Keyword::Items { .. } => {}
                Keyword::MinItems(min) => length.raise_min(min),
                Keyword::MaxItems(max) => length.lower_max(max),
                Keyword::UniqueItems => is_unique = true,
                _ => return false,
            }
            true
        });
        let mut prefix: Vec<_> = (0..array.prefix_len()).map(|index| array.schemas_at(index)).collect();
        let mut rest = array.schemas_at(prefix.len());
        if rest.is_empty() {
            rest.extend(self.graph.certain_unevaluated(conjunction, array.unevaluated));
            is_exact &= rest.is_empty();
        }

        let is_impossible = |nodes: &Vec<NodeId>| self.graph.conjunction(nodes).types == Types::NONE;
        if let Some(end) = prefix.iter().chain([&rest]).position(is_impossible) {
            length.lower_max(end.try_into().unwrap_or(u32::MAX));
        }
        let max = length.max.map_or(usize::MAX, |max| max as usize);
        prefix.truncate(max);
        Plan { rest: (max > prefix.len()).then_some(rest), prefix, length, is_unique, is_exact }
    }

    pub(super) fn finish_positional(&mut self, id: TypeId, plan: &Plan) -> (Kind<'a>, Check) {
        let (owner, hint) = (self.types[id.0].origin, self.hints[id.0].clone());
        let mut item = |nodes: &[NodeId], word: &str| {
            self.inner_type(nodes, &hint, &|list| list.inside(word, word, Rank::Qualified))
        };
        let field = |(index, nodes): (usize, &Vec<NodeId>)| Field {
            name: format!("item_{index}"),
            key: "",
            value: item(nodes, &format!("Item{index}")),
            is_required: index < plan.length.min as usize,
            is_tag: false,
            conditional: None,
            owner,
            declaration: nodes.first().copied(),
        };
        let fields = plan.prefix.iter().enumerate().map(field).collect();
        let rest = plan.rest.as_ref().map(|nodes| item(nodes, "Item"));
        let is_length_carried =
            plan.length.min as usize <= plan.prefix.len() && (rest.is_none() || plan.length.max.is_none());
        let buckets = rest.map(|value| Bucket { name: "rest".to_owned(), pattern: None, value }).into_iter().collect();
        (
            Kind::Positional(Struct { fields, buckets, left_open_by: None, key_rule: None }),
            Check::unless(plan.is_exact && is_length_carried && !plan.is_unique),
        )
    }
}

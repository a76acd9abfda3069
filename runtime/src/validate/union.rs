//! `anyOf` and `oneOf`, and which branch to blame when none fits.

use super::Validator;
use super::fault::Fault;
use crate::table::{Branch, Keyword, Literal, NodeId, Types, Union};
use crate::text::Value;

/// The branches that a value's type and tag leave in the running.
pub(super) fn candidates<'u>(union: &Union<'u>, value: Value<'u>) -> impl Iterator<Item = NodeId> + use<'u> {
    let view = value.view();
    let label = union.tag.and_then(|tag| value.get(tag)).map(Value::view);
    let fits = move |branch: &&Branch<'_>| {
        branch.types.admits(&view)
            && label.as_ref().is_none_or(|label| branch.labels.iter().any(|own| own.matches(label)))
    };
    union.branches.iter().filter(fits).map(|branch| branch.node)
}

impl<'s> Validator<'s> {
    pub(super) fn any_of(&mut self, union: &Union<'_>, value: Value<'_>) -> bool {
        self.sole_candidate(union, value).unwrap_or_else(|| {
            candidates(union, value).any(|node| self.accepts(node, value)) || self.no_match(union, value)
        })
    }

    pub(super) fn one_of(&mut self, union: &Union<'_>, value: Value<'_>) -> bool {
        self.sole_candidate(union, value).unwrap_or_else(|| {
            match candidates(union, value).filter(|&node| self.accepts(node, value)).take(2).count() {
                0 => self.no_match(union, value),
                1 => true,
                _ => self.fail(Fault::SeveralMatches, value),
            }
        })
    }

    /// When one branch is left, its verdict and its issues are the union's.
    fn sole_candidate(&mut self, union: &Union<'_>, value: Value<'_>) -> Option<bool> {
        let mut candidates = candidates(union, value);
        let (first, second) = (candidates.next()?, candidates.next());
        second.is_none().then(|| self.node(first, value))
    }

    fn no_match(&mut self, union: &Union<'_>, value: Value<'_>) -> bool {
        if !self.is_reporting {
            return false;
        }
        let types = union.branches.iter().fold(Types::NONE, |types, branch| types.or(branch.types));
        if !types.admits(&value.view()) {
            return self.fail(Fault::Keyword(&Keyword::Type(types)), value);
        }
        let count = candidates(union, value).count();
        if let Some(key) = union.tag.filter(|_| Types::of(&value.view()) == Types::OBJECT) {
            let labels: Vec<_> = union.branches.iter().flat_map(|branch| branch.labels).copied().collect();
            match value.get(key) {
                None => return self.fail(Fault::MissingKey { key, because_of: None }, value),
                Some(label) if count == 0 => return self.fail(Fault::Keyword(&Keyword::Enum(&labels)), label),
                Some(_) => {}
            }
        }
        match candidates(union, value).map(|node| self.constants(node)).collect::<Option<Vec<_>>>() {
            Some(constants) => self.fail(Fault::Keyword(&Keyword::Enum(&constants.concat())), value),
            None => self.fail(Fault::NoMatch { branches: union.branches.len() }, value),
        }
    }

    /// The values of a branch that only lists values, as documented enums are often written.
    fn constants(&self, node: NodeId) -> Option<&'s [Literal<'s>]> {
        match self.table.keywords(node) {
            [Keyword::Enum(literals)] | [Keyword::Type(_), Keyword::Enum(literals)] => Some(literals),
            _ => None,
        }
    }
}

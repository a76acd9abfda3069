//! The keywords on the members of an object.

use super::Validator;
use super::fault::Fault;
use crate::pattern::Pattern;
use crate::table::{Keyword, NodeId, Shortcut};
use crate::text::{Members, Value, is_same_name};

/// `properties`, `patternProperties` and `additionalProperties`.
pub(super) struct MemberSchemas<'a> {
    pub(super) properties: &'a [(&'a str, NodeId)],
    pub(super) patterns: &'a [(&'a Pattern<'a>, NodeId)],
    pub(super) additional: Option<NodeId>,
}

impl Validator<'_> {
    /// Also counts the declared keys that are required.
    #[inline(never)]
    pub(super) fn members(
        &mut self,
        schemas: &MemberSchemas<'_>,
        shortcut: &Shortcut,
        members: &Members<'_>,
        required_keys: &mut usize,
    ) -> bool {
        self.all(members.clone().values(), |this, value| {
            let key = value.key();
            let is_it = |(own, _): &(&str, NodeId)| is_same_name(own.as_bytes(), key.name());
            let Some(index) = shortcut.keys.find(schemas.properties, key.name_hash(), is_it) else {
                return (schemas.patterns.is_empty() && schemas.additional.is_none())
                    || this.by_patterns(schemas, schemas.additional, value);
            };
            *required_keys += usize::from(shortcut.is_required.get(index) == Some(&true));
            this.node(schemas.properties[index].1, value)
                & (schemas.patterns.is_empty() || this.by_patterns(schemas, None, value))
        })
    }

    /// Applies the schema of each pattern that a member's key matches, or `otherwise` if it matches none.
    #[inline(never)]
    fn by_patterns(&mut self, schemas: &MemberSchemas<'_>, mut otherwise: Option<NodeId>, value: Value<'_>) -> bool {
        let mut verdict = true;
        for &(pattern, node) in schemas.patterns {
            if value.key().as_str().is_some_and(|key| pattern.is_match(key)) {
                otherwise = None;
                verdict &= self.node(node, value);
            }
        }
        otherwise.map_or(verdict, |node| self.undeclared(node, schemas.properties, value))
    }

    /// Checks a member whose key is not among `declared`.
    #[inline]
    pub(super) fn undeclared(&mut self, node: NodeId, declared: &[(&str, NodeId)], value: Value<'_>) -> bool {
        match self.table.keywords(node) {
            [Keyword::Never] => self.fail(Fault::UnknownKey { declared }, value),
            _ => self.node(node, value),
        }
    }

    #[inline(never)]
    pub(super) fn required(
        &mut self,
        keys: &[&str],
        because_of: Option<&str>,
        object: Value<'_>,
        members: &Members<'_>,
    ) -> bool {
        // One pass settles the usual case, in which the keys come in the order they are required.
        let in_order = members.clone().values().fold(0, |found, value| {
            found + usize::from(keys.get(found).is_some_and(|key| is_same_name(key.as_bytes(), value.key().name())))
        });
        self.all(&keys[in_order..], |this, &key| {
            object.get(key).is_some() || this.fail(Fault::MissingKey { key, because_of }, object)
        })
    }

    #[inline(never)]
    pub(super) fn property_names(&mut self, schema: NodeId, members: &Members<'_>) -> bool {
        self.all(members.clone().values().map(Value::key), |this, key| {
            this.accepts(schema, key) || this.fail(Fault::BadKey(schema), key)
        })
    }
}

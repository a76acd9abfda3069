//! Replies that hold their answer as `{"value": ...}`, because the provider refused the contract's root.

use super::{Reply, from_reply, read};
use crate::codec::decode_unlocated;
use crate::export::WRAPPER_KEY;
use crate::table::{Keyword, Node, Table, Types};
use crate::text::{View, narrow};
use crate::validate::Validator;
use crate::{Contract, Export, Rejection};

impl<T: Contract> Export<T> {
    /// Reads the reply to a request for this export as [`Contract::from_reply`] does, and takes off
    /// the wrapper if the export [has one](Self::is_wrapped).
    ///
    /// # Errors
    ///
    /// When `from_reply` would refuse it, or the wrapper is missing. The paths of issues inside the
    /// wrapper are those of the contract.
    #[inline]
    pub fn read_reply(self, raw: &str) -> Result<Reply<T>, Rejection> {
        if self.is_wrapped() {
            read_wrapped(T::NODE, raw, |json| decode_unlocated(json, &T::LIMITS))
        } else {
            from_reply(raw)
        }
    }
}

impl Node<'_> {
    /// Reads a raw reply that has an answer to this schema inside a wrapper. The value is that answer as strict JSON.
    ///
    /// # Errors
    ///
    /// When the reply has no one answer, the wrapper is missing, or the answer breaks the schema.
    pub fn read_wrapped_reply(self, text: &str) -> Result<Reply<String>, Rejection> {
        read_wrapped(self, text, |json| self.check(json).map(|_| json.to_owned()))
    }
}

/// Hands what the wrapper holds to `decode` as strict JSON, and moves its issues to the raw text.
pub(crate) fn read_wrapped<T>(
    root: Node<'_>,
    text: &str,
    decode: impl FnOnce(&str) -> Result<T, Rejection>,
) -> Result<Reply<T>, Rejection> {
    // The search for the answer goes by the schema, so it gets the one that the model was given.
    let Table { nodes, limits, .. } = *root.table;
    let (wrapper_id, never_id) = (narrow(nodes.len()), narrow(nodes.len() + 1));
    let keywords = [
        Keyword::Type(Types::OBJECT),
        Keyword::Members { properties: &[(WRAPPER_KEY, root.id)], patterns: &[], additional: Some(never_id) },
        Keyword::Required(&[WRAPPER_KEY]),
    ];
    let nodes = &[nodes, &[&keywords, &[Keyword::Never]]].concat();
    let table = Table { nodes, limits: limits.with_max_depth(limits.max_depth() + 1), ..*root.table };
    let wrapper = table.node(wrapper_id);

    read(wrapper, text, |json| {
        let document = table.parse(json)?;
        let is_alone = matches!(document.root().view(), View::Object(members) if members.len() == 1);
        match document.root().get(WRAPPER_KEY).filter(|_| is_alone) {
            Some(inner) => decode(inner.source()).map_err(|rejection| rejection.moved(|at| at + inner.span().start)),
            None => Err(table.reject(Validator::new(&table).issues(wrapper_id, document.root()))),
        }
    })
}

//! Sorts the fields and ignored names of a struct by the object that has their properties.

use syn::Path;

use crate::ast::Field;
use crate::attr::{Attrs, Name};

/// What stands for the properties of one object: the contract's own, or one that paths lead through.
#[derive(Default)]
pub(super) struct Members<'a> {
    /// The object's path, as the user wrote it.
    pub(super) path: String,
    pub(super) fields: Vec<Numbered<'a>>,
    pub(super) flattened: Vec<&'a Field<'a>>,
    pub(super) nested: Vec<Nested<'a>>,
    pub(super) ignores: Vec<Ignore>,
}

/// A field and its position, which is the same for all contracts.
pub(super) type Numbered<'a> = (usize, &'a Field<'a>);

/// An object that paths lead through.
pub(super) struct Nested<'a> {
    pub(super) key: Name,
    /// The first field whose path does. Errors about the object are shown there.
    pub(super) first: Numbered<'a>,
    pub(super) members: Members<'a>,
}

/// A name in `ignore(..)`.
pub(super) struct Ignore {
    pub(super) name: Name,
    /// The position of its attribute, and its own in that.
    pub(super) position: [usize; 2],
}

impl<'a> Members<'a> {
    /// `owner` has the attributes of the struct, enum or variant.
    pub(super) fn of(fields: &'a [Field<'a>], owner: &Attrs, contract: &Path) -> Self {
        let mut members = Self::default();
        for numbered @ (_, field) in fields.iter().enumerate().filter(|(_, field)| !field.is_local()) {
            if field.is_flattened() {
                members.flattened.push(field);
                continue;
            }
            let mut object = &mut members;
            if let Some(rename) = field.attrs.rename_for(contract) {
                for key in rename.objects.iter().flatten() {
                    object = object.enter(Name { text: key.clone(), span: rename.name.span }, numbered);
                }
            }
            object.fields.push(numbered);
        }
        for (attribute, group) in owner.groups.iter().enumerate().filter(|(_, group)| group.holds_for(contract)) {
            for (index, name) in group.ignores.iter().enumerate() {
                members.ignore(name, [attribute, index]);
            }
        }
        members
    }

    fn enter(&mut self, key: Name, first: Numbered<'a>) -> &mut Self {
        let index = self.nested.iter().position(|nested| nested.key.text == key.text).unwrap_or_else(|| {
            let path = format!("{}/{}", self.path, key.text.replace('~', "~0").replace('/', "~1"));
            self.nested.push(Nested { key, first, members: Self { path, ..Self::default() } });
            self.nested.len() - 1
        });
        &mut self.nested[index].members
    }

    /// A name is a path if it leads into an object that a field's path leads through. Otherwise it is a key.
    fn ignore(&mut self, name: &Name, position: [usize; 2]) {
        if let Some((keys, name)) = name.as_pointer().filter(|(keys, _)| !keys.is_empty())
            && let Some(object) = keys.iter().try_fold(&mut *self, |object, key| {
                object.nested.iter_mut().find(|nested| nested.key.text == *key).map(|nested| &mut nested.members)
            })
        {
            return object.ignores.push(Ignore { name, position });
        }
        self.ignores.push(Ignore { name: name.clone(), position });
    }
}

//! The structs and enums that are declared.

use driftlock::__private::{Literal, NodeId, Pattern, Types};

use super::{ModuleId, Type};

pub(crate) struct NamedType<'a> {
    pub(crate) name: String,
    pub(crate) module: ModuleId,
    /// A schema that accepts exactly its values.
    pub(crate) node: NodeId,
    /// The schema that it is documented and located by.
    pub(crate) origin: NodeId,
    pub(crate) check: Check,
    pub(crate) kind: Kind<'a>,
}

/// When the validator has to judge a value too, because its schema says more than its type carries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Check {
    Never,
    /// A `oneOf` whose branches overlap only in objects that have an undeclared key.
    WithUndeclaredKeys,
    Always,
}

impl Check {
    pub(crate) fn unless(is_exact: bool) -> Self {
        if is_exact { Self::Never } else { Self::Always }
    }
}

pub(crate) enum Kind<'a> {
    /// An object with declared keys.
    Struct(Struct<'a>),
    /// An array whose first items each have their own schema, and that no Rust tuple fits. Its one
    /// bucket, if it has one, is the list of the other items.
    Positional(Struct<'a>),
    /// An enum of unit variants.
    Constants(Vec<Constant<'a>>),
    /// An enum whose variants each hold one value. They are tried in order.
    Union { tag: Option<&'a str>, variants: Vec<Variant<'a>> },
    /// A root that is no struct or enum, or a list or map that holds itself.
    Newtype(Type<'a>),
}

pub(crate) struct Struct<'a> {
    /// In schema order.
    pub(crate) fields: Vec<Field<'a>>,
    /// An undeclared key goes to the first that takes it. With none, it is refused.
    pub(crate) buckets: Vec<Bucket<'a>>,
    /// The schema that lets undeclared keys pass unchecked, if one does.
    pub(crate) left_open_by: Option<NodeId>,
}

pub(crate) struct Field<'a> {
    /// The Rust name, without `r#`.
    pub(crate) name: String,
    /// The JSON key. Empty in a [`Kind::Positional`].
    pub(crate) key: &'a str,
    /// Its type, inside the `Omittable` if it is not required.
    pub(crate) value: Type<'a>,
    pub(crate) is_required: bool,
    /// Whether it has one value, which selects this struct in some union.
    pub(crate) is_tag: bool,
    /// The schema that holds its declaration.
    pub(crate) owner: NodeId,
    /// Its own schema, unless only `required` names it.
    pub(crate) declaration: Option<NodeId>,
}

/// A field that collects undeclared keys in a map, or further items in a list.
pub(crate) struct Bucket<'a> {
    pub(crate) name: String,
    /// The keys that it takes. Without a pattern, it takes all.
    pub(crate) pattern: Option<&'a Pattern<'a>>,
    /// The type of one entry.
    pub(crate) value: Type<'a>,
}

pub(crate) struct Constant<'a> {
    pub(crate) name: String,
    pub(crate) value: Literal<'a>,
    /// The schema of this value alone, if it has one.
    pub(crate) origin: Option<NodeId>,
}

pub(crate) struct Variant<'a> {
    pub(crate) name: String,
    pub(crate) value: Type<'a>,
    /// It takes no value of another type.
    pub(crate) types: Types,
    pub(crate) selection: Selection<'a>,
    /// The branch that it comes from, if it is just one.
    pub(crate) origin: Option<NodeId>,
}

/// How the decoder knows that a value belongs to a variant.
#[expect(clippy::enum_variant_names, reason = "they read as \"selection by tag\"")]
pub(crate) enum Selection<'a> {
    /// No later variant takes its types.
    ByType,
    /// The union's tag has one of these labels.
    ByTag(Vec<&'a str>),
    /// It fits this schema.
    ByAttempt(NodeId),
}

impl<'a> Kind<'a> {
    /// The types of its fields and variants. For a bucket, that of one entry.
    pub(crate) fn members(&self) -> Vec<&Type<'a>> {
        match self {
            Self::Struct(inner) | Self::Positional(inner) => inner
                .fields
                .iter()
                .map(|field| &field.value)
                .chain(inner.buckets.iter().map(|bucket| &bucket.value))
                .collect(),
            Self::Constants(_) => Vec::new(),
            Self::Union { variants, .. } => variants.iter().map(|variant| &variant.value).collect(),
            Self::Newtype(inner) => vec![inner],
        }
    }

    /// The labels, if this is an enum of strings only.
    pub(crate) fn labels(&self) -> Option<Vec<&'a str>> {
        let Self::Constants(constants) = self else { return None };
        constants.iter().map(|constant| constant.value.as_str()).collect()
    }
}

//! The structs and enums that are declared.

use driftlock_core::pattern::Pattern;
use driftlock_core::table::{KeyRule, Literal, NodeId, Types};

use super::{ModuleId, Type};

#[derive(Clone)]
pub(crate) struct NamedType<'a> {
    pub(crate) name: String,
    pub(crate) module: ModuleId,
    /// A schema that accepts exactly its values.
    pub(crate) node: NodeId,
    /// The schema that it is documented and located by.
    pub(crate) origin: NodeId,
    pub(crate) check: Check,
    pub(crate) kind: Kind<'a>,
    /// The indices of the members whose key or label is a Rust name that they had to give up.
    pub(crate) contested: Vec<usize>,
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

#[derive(Clone)]
pub(crate) enum Kind<'a> {
    /// An object with declared keys.
    Struct(Struct<'a>),
    /// An array whose first items each have their own schema, and that no Rust tuple fits. Its one
    /// bucket, if it has one, is the list of the other items.
    Positional(Struct<'a>),
    /// An enum of unit variants. If it is open, one more variant holds the values that it does not list.
    Constants(Vec<Constant<'a>>, Option<Variant<'a>>),
    /// An enum whose variants each hold one value. Without a tag or a preference, they are tried in order.
    Union {
        /// The key whose label selects the variant of an object.
        tag: Option<&'a str>,
        /// The keys whose values may show in the names of the variants.
        tags: Vec<&'a str>,
        /// The schema whose `discriminator` speaks of its branches.
        discriminator: Option<NodeId>,
        preference: Option<Preference<'a>>,
        variants: Vec<Variant<'a>>,
    },
    /// A root that is no struct or enum, or a list or map that holds itself.
    Newtype(Type<'a>),
}

#[derive(Clone)]
pub(crate) struct Struct<'a> {
    /// In schema order, with the conditional ones last.
    pub(crate) fields: Vec<Field<'a>>,
    /// An undeclared key goes to the first that takes it. With none, it is refused.
    pub(crate) buckets: Vec<Bucket<'a>>,
    /// The schema that lets undeclared keys pass unchecked, if one does.
    pub(crate) left_open_by: Option<NodeId>,
    /// All that its fields and buckets leave unsaid, if that is only about which keys it has.
    pub(crate) key_rule: Option<KeyRule<'a>>,
}

#[derive(Clone)]
pub(crate) struct Field<'a> {
    /// The Rust name, without `r#`.
    pub(crate) name: String,
    /// The JSON key. Empty in a [`Kind::Positional`].
    pub(crate) key: &'a str,
    /// Its type, inside the `Omittable` if it is not required.
    pub(crate) value: Type<'a>,
    pub(crate) is_required: bool,
    /// Whether it selects this struct in some union: by its one value, or by a value that the union does not list.
    pub(crate) is_tag: bool,
    /// If only a condition declares it, the schema of the values that it takes. Any other value is an undeclared key's.
    pub(crate) conditional: Option<NodeId>,
    /// The schema that holds its declaration.
    pub(crate) owner: NodeId,
    /// Its own schema, unless only `required` names it.
    pub(crate) declaration: Option<NodeId>,
}

/// A field that collects undeclared keys in a map, or further items in a list.
#[derive(Clone)]
pub(crate) struct Bucket<'a> {
    pub(crate) name: String,
    /// The keys that it takes. Without a pattern, it takes all.
    pub(crate) pattern: Option<&'a Pattern<'a>>,
    /// The type of one entry.
    pub(crate) value: Type<'a>,
}

#[derive(Clone)]
pub(crate) struct Constant<'a> {
    pub(crate) name: String,
    pub(crate) value: Literal<'a>,
    /// The schema of this value alone, if it has one.
    pub(crate) origin: Option<NodeId>,
}

#[derive(Clone)]
pub(crate) struct Variant<'a> {
    pub(crate) name: String,
    pub(crate) value: Type<'a>,
    /// It takes no value of another type.
    pub(crate) types: Types,
    pub(crate) selection: Selection<'a>,
    /// A schema that accepts exactly the values that it can hold.
    pub(crate) node: NodeId,
    /// The branch that it comes from, if it is just one.
    pub(crate) origin: Option<NodeId>,
}

/// How to choose among variants that may accept the same object. It mirrors the runtime's.
#[derive(Clone)]
pub(crate) struct Preference<'a> {
    pub(crate) discriminator: Option<&'a str>,
    pub(crate) candidates: Vec<Candidate<'a>>,
}

/// A variant that takes objects.
#[derive(Clone)]
pub(crate) struct Candidate<'a> {
    /// Its index in the union.
    pub(crate) variant: usize,
    /// The sorted keys that it declares. A variant that is a union itself has several lists.
    pub(crate) keys: Vec<Vec<&'a str>>,
    /// The values of the discriminator that select it.
    pub(crate) labels: Vec<&'a str>,
}

impl<'a> Struct<'a> {
    /// The fields that every value under their key goes to.
    pub(crate) fn unconditional(&self) -> &[Field<'a>] {
        &self.fields[..self.fields.partition_point(|field| field.conditional.is_none())]
    }
}

/// How the decoder knows that a value belongs to a variant.
#[derive(Clone)]
pub(crate) enum Selection<'a> {
    /// No later variant takes its types.
    ByType,
    /// The union's tag has one of these labels.
    ByTag(Vec<&'a str>),
    /// It fits the variant's schema.
    ByAttempt,
    /// Its label is none of those that the schema lists. Holds the schema that says just that.
    Unknown(NodeId),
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
            Self::Constants(_, unknown) => unknown.iter().map(|variant| &variant.value).collect(),
            Self::Union { variants, .. } => variants.iter().map(|variant| &variant.value).collect(),
            Self::Newtype(inner) => vec![inner],
        }
    }

    /// The names of its fields and buckets, or of its variants.
    pub(crate) fn member_names(&self) -> Vec<&str> {
        match self {
            Self::Struct(inner) | Self::Positional(inner) => inner
                .fields
                .iter()
                .map(|field| &*field.name)
                .chain(inner.buckets.iter().map(|bucket| &*bucket.name))
                .collect(),
            Self::Constants(constants, unknown) => {
                constants.iter().map(|own| &*own.name).chain(unknown.iter().map(|own| &*own.name)).collect()
            }
            Self::Union { variants, .. } => variants.iter().map(|variant| &*variant.name).collect(),
            Self::Newtype(_) => Vec::new(),
        }
    }

    pub(crate) fn member_names_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Struct(Struct { fields, buckets, .. }) | Self::Positional(Struct { fields, buckets, .. }) => fields
                .iter_mut()
                .map(|field| &mut field.name)
                .chain(buckets.iter_mut().map(|bucket| &mut bucket.name))
                .collect(),
            Self::Constants(constants, unknown) => constants
                .iter_mut()
                .map(|own| &mut own.name)
                .chain(unknown.iter_mut().map(|own| &mut own.name))
                .collect(),
            Self::Union { variants, .. } => variants.iter_mut().map(|variant| &mut variant.name).collect(),
            Self::Newtype(_) => Vec::new(),
        }
    }

    /// Its variants that hold a value.
    pub(crate) fn variants(&self) -> &[Variant<'a>] {
        match self {
            Self::Constants(_, unknown) => unknown.as_slice(),
            Self::Union { variants, .. } => variants,
            Self::Struct(_) | Self::Positional(_) | Self::Newtype(_) => &[],
        }
    }

    /// What it is, as the last word of a name.
    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Struct(_) => "Object",
            Self::Positional(_) => "Array",
            Self::Constants(..) => "Enum",
            Self::Union { .. } => "Union",
            Self::Newtype(_) => "Value",
        }
    }

    /// Its value, if this is a closed enum of only one.
    pub(crate) fn only_constant(&self) -> Option<&Constant<'a>> {
        match self {
            Self::Constants(constants, None) if constants.len() == 1 => constants.first(),
            _ => None,
        }
    }

    /// The labels, if this is an enum of strings only.
    pub(crate) fn labels(&self) -> Option<Vec<&'a str>> {
        let Self::Constants(constants, _) = self else { return None };
        constants.iter().map(|constant| constant.value.as_str()).collect()
    }
}

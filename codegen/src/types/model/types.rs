//! The type of a value, with the constraints that its codec enforces.

use driftlock_core::format::Format;
use driftlock_core::pattern::Pattern;
use driftlock_core::table::{Bound, NodeId, Types};

use super::TypeId;

/// A Rust type expression. It holds every valid value, and reads no other.
#[derive(Clone, Debug)]
pub(crate) enum Type<'a> {
    /// `driftlock::Never`.
    Never,
    /// `()`.
    Null,
    /// `bool`, perhaps with only one of its values.
    Boolean(Option<bool>),
    Integer(IntegerRules<'a>),
    /// `f64`.
    Float(FloatRules<'a>),
    /// `String`.
    Text(TextRules<'a>),
    /// `driftlock::Json`.
    Raw(Types),
    /// A type of the user's, named in the settings.
    Foreign(&'a str, Foreign<'a>),
    Named(TypeId),
    /// `Option`.
    Nullable(Box<Self>),
    /// `Vec`.
    List {
        item: Box<Self>,
        length: Count,

        /// With `uniqueItems`, the schema of the list: the validator steps in where two items seem equal.
        unique: Option<NodeId>,
    },
    Tuple(Vec<Self>),
    /// `BTreeMap<String, _>`.
    Map {
        key: TextRules<'a>,
        value: Box<Self>,
        size: Count,
        /// The schema that says nothing at all about other keys, if that is why this is a map.
        left_open_by: Option<NodeId>,
    },
    /// The inner type, for a schema that says more than it carries. The validator enforces the rest.
    Checked(NodeId, Box<Self>),
}

/// How a user's type is read.
#[derive(Clone, Debug)]
pub(crate) enum Foreign<'a> {
    /// From the content of a string, through `FormatType`.
    Text(TextRules<'a>),
    /// From the literal of a number, through `FormatType`.
    Number,
    /// From any value, through serde.
    Serde,
}

/// The Rust type of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    I64,
    U64,
    I128,
    U128,
}

impl Width {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::I64 => "i64",
            Self::U64 => "u64",
            Self::I128 => "i128",
            Self::U128 => "u128",
        }
    }

    /// Its least and greatest value, as far as an `i128` can say.
    pub(crate) fn range(self) -> (i128, i128) {
        match self {
            Self::I64 => (i64::MIN.into(), i64::MAX.into()),
            Self::U64 => (0, u64::MAX.into()),
            Self::I128 => (i128::MIN, i128::MAX),
            Self::U128 => (0, i128::MAX),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct IntegerRules<'a> {
    pub(crate) width: Width,
    /// The least value. Without a bound, it is that of the width.
    pub(crate) min: i128,
    /// The greatest value. Without a bound, it is that of the width.
    pub(crate) max: i128,
    pub(crate) divisor: Option<&'a str>,
    pub(crate) listed: Option<Vec<i128>>,
    /// Whether `4.0` is refused, as in draft 4.
    pub(crate) is_plain: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FloatRules<'a> {
    pub(crate) min: Option<Bound<'a>>,
    pub(crate) max: Option<Bound<'a>>,
    pub(crate) divisor: Option<&'a str>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TextRules<'a> {
    pub(crate) length: Count,
    pub(crate) pattern: Option<&'a Pattern<'a>>,
    pub(crate) format: Option<Format>,
}

/// How many characters, items or keys there may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Count {
    pub(crate) min: u32,
    pub(crate) max: Option<u32>,
}

impl Count {
    pub(crate) fn raise_min(&mut self, min: u32) {
        self.min = self.min.max(min);
    }

    pub(crate) fn lower_max(&mut self, max: u32) {
        self.max = Some(self.max.map_or(max, |own| own.min(max)));
    }

    pub(crate) fn is_empty(self) -> bool {
        self.max.is_some_and(|max| max < self.min)
    }
}

impl<'a> Type<'a> {
    /// The type without the validator's check, which does not show in Rust.
    pub(crate) fn unchecked(&self) -> &Self {
        if let Self::Checked(_, inner) = self { inner.unchecked() } else { self }
    }

    /// The types directly inside this one.
    pub(crate) fn children(&self) -> &[Self] {
        match self {
            Self::Nullable(inner)
            | Self::Checked(_, inner)
            | Self::List { item: inner, .. }
            | Self::Map { value: inner, .. } => std::slice::from_ref(inner),
            Self::Tuple(items) => items,
            _ => &[],
        }
    }

    /// This type and all that are written inside it. Named types are not looked into.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Type<'a>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|next| pending.extend(next.children().iter().rev())))
    }

    /// The named types that are written inside this one.
    pub(crate) fn named(&self) -> impl Iterator<Item = TypeId> {
        self.parts().filter_map(|part| if let Self::Named(id) = part { Some(*id) } else { None })
    }
}

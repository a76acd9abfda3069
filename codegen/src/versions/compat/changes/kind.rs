//! One difference between two versions.

use driftlock_core::table::NodeId;

use crate::schema::load::Safeguard;

/// One difference between two versions, in plain words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// Where it is in a document, as a JSON Pointer with `*` for any item or undeclared key.
    pub path: String,
    /// What kind of change it is.
    pub kind: ChangeKind,
    /// What has changed there.
    pub message: String,
    /// Whether it is in a property that has a new name, which shows that something has changed.
    pub(super) is_renamed: bool,
    /// The new schema at that place.
    pub(crate) node: Option<NodeId>,
}

impl Change {
    pub(crate) fn at_root(kind: ChangeKind, message: String) -> Self {
        Self { path: String::new(), kind, message, is_renamed: false, node: None }
    }

    /// Whether the build stops until the settings say why it is meant.
    #[must_use]
    pub fn needs_reason(&self) -> bool {
        self.is_silent() || self.kind.safeguard().is_some()
    }

    /// What one reason covers: a safeguard or else the scale, at a path.
    pub(crate) fn subject(&self) -> (Option<Safeguard>, &str) {
        (self.kind.safeguard(), &self.path)
    }

    /// Whether it is a change of scale that nothing in a document shows.
    pub(crate) fn is_silent(&self) -> bool {
        self.kind == ChangeKind::Rescaled && !self.is_renamed
    }
}

macro_rules! kinds {
    ($($(#[$doc:meta])+ $variant:ident = $name:literal,)+) => {
        /// The kind of a [`Change`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ChangeKind {
            $($(#[$doc])+ $variant,)+
        }

        impl ChangeKind {
            /// Its stable name, such as `enum_value_added`.
            #[must_use]
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

kinds! {
    /// A property is new.
    Added = "added",
    /// A property is gone.
    Removed = "removed",
    /// A property has a new name, as its `x-renamed-from` says.
    Renamed = "renamed",
    /// A property can no longer be left out.
    MadeRequired = "made_required",
    /// A property can now be left out.
    MadeOptional = "made_optional",
    /// Fewer values are valid.
    Narrowed = "narrowed",
    /// More values are valid.
    Widened = "widened",
    /// A number has another unit or description, or a bound of its short range has moved, so its values may mean something else.
    ///
    /// - Listed numbers count by their least and greatest value. A single constant is no scale, but a range beside a
    ///   constant such as 999 is.
    /// - So is a range that `then`, `else` or `dependentSchemas` states in full.
    /// - The `description` of a list, tuple or map of numbers counts, as does the `description` or `title` of a numeric
    ///   `const` or `enum` in a union. Under a condition, it counts only if the same schema says that the value is a
    ///   number.
    /// - Adding the first description or unit, or moving a line break, is no change.
    /// - The check follows references, lists, maps, patterns, split or merged variants, and a property that an open
    ///   object dropped and now declares again.
    Rescaled = "rescaled",
    /// The value has another JSON type.
    TypeChanged = "type_changed",
    /// A value has joined an enum.
    EnumValueAdded = "enum_value_added",
    /// A value has left an enum.
    EnumValueRemoved = "enum_value_removed",
    /// A union has a new branch.
    VariantAdded = "variant_added",
    /// A union has lost a branch.
    VariantRemoved = "variant_removed",
    /// An enum or a tagged union now takes labels that it does not list, by the setting `open_enums`.
    Opened = "opened",
    /// An enum or a tagged union no longer takes labels that it does not list.
    Closed = "closed",
    /// A rule is different, in a way that may both narrow and widen.
    Changed = "changed",
    /// The properties are in another order.
    Reordered = "reordered",
    /// The description is different.
    Described = "described",
    /// Another annotation is different.
    Annotated = "annotated",
    /// A value is no longer masked by `x-sensitive`.
    ///
    /// Marks are compared by the values that they cover, so moving `x-sensitive` to the surrounding object or into a
    /// definition loses nothing. A mark has to follow its value:
    ///
    /// - through an `x-renamed-from`, and into or out of a list;
    /// - to an added property with the same schema, or with the same name one level further in or out;
    /// - to a variant whose tag replaces the old one, or that no tag tells from the old one;
    /// - to a property that a later version declares again.
    Unmasked = "unmasked",
    /// A string no longer has to quote the source that its `x-quotes` named.
    Unquoted = "unquoted",
    /// A string no longer has to be in the list that its `x-runtime-enum` named.
    Unlisted = "unlisted",
    /// An `x-null-means` is different or gone.
    NullRedefined = "null_redefined",
    /// A tool has a lower risk.
    RiskLowered = "risk_lowered",
    /// A tool's result has a contract that does not follow from the one it had, or none.
    ResultReplaced = "result_replaced",
    /// A tool has a higher risk, or a first or later contract for its result.
    ToolChanged = "tool_changed",
}

impl ChangeKind {
    pub(crate) fn can_change_a_verdict(self) -> bool {
        use ChangeKind::{Annotated, Described, Reordered, Rescaled, ToolChanged};
        !matches!(self, Reordered | Described | Annotated | Rescaled | ToolChanged) && self.safeguard().is_none()
    }

    /// The safeguard that it takes away.
    pub(crate) fn safeguard(self) -> Option<Safeguard> {
        match self {
            Self::Unmasked => Some(Safeguard::Sensitive),
            Self::Unquoted => Some(Safeguard::Quotes),
            Self::Unlisted => Some(Safeguard::RuntimeEnum),
            Self::NullRedefined => Some(Safeguard::NullMeans),
            Self::RiskLowered => Some(Safeguard::Risk),
            Self::ResultReplaced => Some(Safeguard::Result),
            _ => None,
        }
    }
}

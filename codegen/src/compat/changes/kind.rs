//! One difference between two versions.

use driftlock::__private::NodeId;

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
    pub(crate) fn unexplained() -> Self {
        let message = "the rules that documents have to meet have changed".to_owned();
        Self { path: String::new(), kind: ChangeKind::Changed, message, is_renamed: false, node: None }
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
    /// A bound of a number with a short range has moved, so its values may mean something else.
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
    /// A rule is different, in a way that may both narrow and widen.
    Changed = "changed",
    /// The properties are in another order.
    Reordered = "reordered",
    /// The description is different.
    Described = "described",
}

impl ChangeKind {
    pub(crate) fn can_change_a_verdict(self) -> bool {
        !matches!(self, Self::Reordered | Self::Described)
    }
}

//! How a generated type describes itself.

/// A generated struct or enum.
pub trait Described: Sized {
    /// What the schema says.
    const TYPE: &'static Type;
    /// An `Option` for each part, in nested tuples of up to eight.
    type Slots: Default;
    /// Maps the index of a part to its path in [`Self::Slots`].
    type Places;

    /// Moves each field, or the value of the one variant, into its slot.
    fn open(self) -> Self::Slots;

    /// Builds the value, unless a slot that it needs is empty.
    fn close(slots: Self::Slots) -> Option<Self>;
}

/// A generated type, as the schema has it.
pub struct Type {
    /// What kind of Rust type it is.
    pub form: Form,
    /// Its Rust name.
    pub name: &'static str,
    /// Whether it stands for the whole file. Messages then call it by its module's title alone.
    pub is_root: bool,
    /// What it shares with the other types of its module.
    pub module: &'static Module,
    /// The schema file, from the schemas folder.
    pub file: &'static str,
    /// The line in that file.
    pub line: u32,
    /// Its fields or variants, in order.
    pub parts: &'static [Part],
    /// Names that its parts once had.
    pub former: &'static [Former],
}

impl Type {
    pub(super) const fn path(&self) -> Path {
        Path { module: self.module.path, name: self.name }
    }
}

/// Where a generated type is, such as `Address` in `triage::v2_0_0`.
#[derive(Clone, Copy)]
pub struct Path {
    pub(super) module: &'static str,
    pub(super) name: &'static str,
}

/// One version of a contract, or one shared file.
pub struct Module {
    /// Its path from the contracts module, such as `triage::v2_0_0`.
    pub path: &'static str,
    /// What rejections call it.
    pub title: &'static str,
    /// The name of the schemas folder, which checked-in code does not know.
    pub folder: Option<&'static str>,
    /// Whether any of its values is marked `x-sensitive`.
    pub has_marks: bool,
}

impl Module {
    /// A type of this module, so far without a place or parts.
    #[must_use]
    pub const fn declares(&'static self, form: Form, name: &'static str) -> Type {
        Type { form, name, is_root: false, module: self, file: "", line: 0, parts: &[], former: &[] }
    }
}

/// The kinds of generated type.
#[derive(Clone, Copy)]
pub enum Form {
    /// A struct with named fields.
    Struct,
    /// A struct with one unnamed field.
    Newtype,
    /// An enum of unit variants.
    Enum,
    /// An enum whose every variant holds a value.
    Union,
    /// Not a generated type at all.
    Foreign,
}

/// A field or variant of a generated type.
#[derive(Clone, Copy)]
pub struct Part {
    /// The Rust name, without `r#`.
    pub(super) name: &'static str,
    /// The JSON key, enum value or tag.
    pub(super) key: &'static str,
    /// Its schema file, if that is not the type's.
    pub(super) file: Option<&'static str>,
    pub(super) line: u32,
    pub(super) shape: Shape,
    pub(super) role: Role,
    /// Whether its key is a Rust name that another part has wanted too.
    pub(super) is_contested: bool,
    /// Whether it is required and has only one value, which an empty slot stands for.
    pub(super) is_constant: bool,
}

/// A part whose JSON key is its Rust name.
#[must_use]
pub const fn part(name: &'static str, line: u32, shape: Shape) -> Part {
    Part { name, key: name, file: None, line, shape, role: Role::Data, is_contested: false, is_constant: false }
}

impl Part {
    /// Sets the JSON key.
    #[must_use]
    pub const fn key(self, key: &'static str) -> Self {
        Self { key, ..self }
    }

    /// Sets the schema file.
    #[must_use]
    pub const fn file(self, file: &'static str) -> Self {
        Self { file: Some(file), ..self }
    }

    /// Marks a union's tag, or a variant that holds nothing else.
    #[must_use]
    pub const fn fixed(self) -> Self {
        Self { role: Role::Fixed, ..self }
    }

    /// Marks a required property that has only one value, and is no union's tag.
    #[must_use]
    pub const fn constant(self) -> Self {
        Self { is_constant: true, ..self }
    }

    /// Keeps a field or variant that is spelt like its key from standing for it, unless by `rename`.
    #[must_use]
    pub const fn contested(self) -> Self {
        Self { is_contested: true, ..self }
    }

    /// Marks the keys that match a pattern.
    #[must_use]
    pub const fn matching(self) -> Self {
        Self { role: Role::Matching, ..self }
    }

    /// Marks the keys or items that the schema does not name.
    #[must_use]
    pub const fn rest(self) -> Self {
        Self { role: Role::Rest, ..self }
    }
}

/// Whether a part has to be accounted for.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// A property, or a variant that holds data.
    Data,
    Fixed,
    /// A consumer has to account for it, and a producer need not.
    Matching,
    Rest,
}

/// A key or enum value that the type no longer has.
pub struct Former {
    pub(super) key: &'static str,
    /// The version that last had it, unless the schema itself states the rename.
    pub(super) version: Option<&'static str>,
    /// The index of the part that took its place.
    pub(super) successor: Option<usize>,
}

impl Former {
    /// A key that `x-renamed-from` names.
    #[must_use]
    pub const fn renamed(key: &'static str, successor: usize) -> Self {
        Self { key, version: None, successor: Some(successor) }
    }

    /// A key of the previous version.
    #[must_use]
    pub const fn last_in(key: &'static str, version: &'static str) -> Self {
        Self { key, version: Some(version), successor: None }
    }

    /// Sets the new part that looks like it.
    #[must_use]
    pub const fn now(self, successor: usize) -> Self {
        Self { successor: Some(successor), ..self }
    }
}

/// The least value of an integer without a minimum.
pub const MIN: i128 = i64::MIN as i128;

/// The greatest value of an integer without a maximum.
pub const MAX: i128 = i64::MAX as i128;

/// What an `f32` would do to the values of a number.
#[derive(Clone, Copy)]
pub enum InF32 {
    /// It keeps every digit that counts.
    Fits,
    /// It may change a whole number or overflow, which shows in the value.
    OutOfRange,
    /// It may turn one multiple of a `multipleOf` into another, which the value alone does not show.
    TooCoarse,
}

/// The values that a part can have. Named types appear by path, as constants cannot be recursive.
#[derive(Clone, Copy)]
pub enum Shape {
    /// `bool`.
    Bool,
    /// An integer: the least and the greatest.
    Integer(i128, i128),
    /// A `u128` that may be past `i128`: the least.
    Wide(i128),
    /// `f64`: its constraints in words, and what an `f32` would do to it.
    Number(&'static str, InF32),
    /// `String`.
    Text,
    /// `String` with a format.
    Formatted(&'static str),
    /// `Json`.
    Any,
    /// `Never`.
    Never,
    /// `()`.
    Null,
    /// `Option`.
    Nullable(&'static Self),
    /// `Omittable`.
    Omittable(&'static Self),
    /// `Vec`.
    List(&'static Self),
    /// `BTreeMap`.
    Map(&'static Self),
    /// A tuple.
    Tuple(&'static [Self]),
    /// A generated type, boxed or not.
    Named(Form, Path),
    /// A generated enum of strings, open or not.
    Labels(Path),
    /// A type that the settings chose, as they spell it.
    Mapped(&'static str),
}

impl Shape {
    /// A struct with named fields.
    #[must_use]
    pub const fn object(module: &'static str, name: &'static str) -> Self {
        Self::Named(Form::Struct, Path { module, name })
    }

    /// A struct with one unnamed field.
    #[must_use]
    pub const fn newtype(module: &'static str, name: &'static str) -> Self {
        Self::Named(Form::Newtype, Path { module, name })
    }

    /// An enum of strings, open or not.
    #[must_use]
    pub const fn labels(module: &'static str, name: &'static str) -> Self {
        Self::Labels(Path { module, name })
    }

    /// An enum of other constants.
    #[must_use]
    pub const fn constants(module: &'static str, name: &'static str) -> Self {
        Self::Named(Form::Enum, Path { module, name })
    }

    /// An enum whose variants hold values.
    #[must_use]
    pub const fn union(module: &'static str, name: &'static str) -> Self {
        Self::Named(Form::Union, Path { module, name })
    }
}

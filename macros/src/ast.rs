//! The user's item, with its attributes parsed.

use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Ident, Member, Path, Type};

use crate::attr::{AttrSite, Attrs, Group, Name, Rename, With, is_same_path, serde_default};

/// The two derives.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Consumer,
    Producer,
}

impl Side {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Consumer => "Consumer",
            Self::Producer => "Producer",
        }
    }
}

pub(crate) struct Item<'a> {
    pub(crate) side: Side,
    pub(crate) input: &'a DeriveInput,
    pub(crate) attrs: Attrs,
    pub(crate) body: Body<'a>,
}

pub(crate) enum Body<'a> {
    Struct(Vec<Field<'a>>),
    Enum(Vec<Variant<'a>>),
}

pub(crate) struct Variant<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) attrs: Attrs,
    pub(crate) payload: Payload<'a>,
}

pub(crate) enum Payload<'a> {
    Unit,
    /// One unnamed field, for the whole value of the contract's variant.
    Value(Box<Field<'a>>),
    /// A field for each property of that value.
    Fields(Vec<Field<'a>>),
}

pub(crate) struct Field<'a> {
    pub(crate) member: Member,
    pub(crate) name: Name,
    pub(crate) ty: &'a Type,
    pub(crate) attrs: Attrs,
    pub(crate) serde_default: Option<Ident>,
}

impl<'a> Item<'a> {
    pub(crate) fn parse(input: &'a DeriveInput, side: Side, errors: &mut Vec<Error>) -> Self {
        let attrs = Attrs::parse(&input.attrs, AttrSite::Item, errors);
        let body = match &input.data {
            Data::Struct(data) => Body::Struct(Field::parse_all(&data.fields, AttrSite::Field, errors)),
            Data::Enum(data) => {
                Body::Enum(data.variants.iter().map(|variant| Variant::parse(variant, errors)).collect())
            }
            Data::Union(data) => {
                errors.push(Error::new(data.union_token.span, format!("`{}` is for structs and enums", side.name())));
                Body::Struct(Vec::new())
            }
        };
        Self { side, input, attrs, body }
    }

    /// Every contract once, in the order given.
    pub(crate) fn contracts(&self) -> Vec<&Path> {
        let mut contracts: Vec<&Path> = Vec::new();
        for contract in self.attrs.groups.iter().flat_map(|group| &group.contracts) {
            if !contracts.iter().any(|earlier| is_same_path(earlier, contract)) {
                contracts.push(contract);
            }
        }
        contracts
    }

    /// The fields of the struct, or of all variants.
    pub(crate) fn fields(&self) -> Vec<&Field<'a>> {
        match &self.body {
            Body::Struct(fields) => fields.iter().collect(),
            Body::Enum(variants) => variants.iter().flat_map(Variant::fields).collect(),
        }
    }

    pub(crate) fn locals(&self) -> Vec<&Field<'a>> {
        match &self.body {
            Body::Struct(fields) => fields.iter().filter(|field| field.is_local()).collect(),
            Body::Enum(_) => Vec::new(),
        }
    }

    /// Whether the conversion returns a `Result`.
    pub(crate) fn is_fallible(&self) -> bool {
        let can_fail =
            |attrs: &Attrs| attrs.try_from.is_some() || attrs.with.as_ref().is_some_and(|with| with.is_fallible);
        self.side == Side::Producer || can_fail(&self.attrs) || self.fields().iter().any(|field| can_fail(&field.attrs))
    }

    /// Whether it gets code to read text directly: it asks for that, or would gain by it inside one that does.
    pub(crate) fn reads_text(&self) -> bool {
        let has_use = |attrs: &Attrs| {
            attrs.groups.iter().any(|own| own.from_json.is_some() || own.partial.is_some() || !own.ignores.is_empty())
        };
        let variants = if let Body::Enum(variants) = &self.body { &variants[..] } else { &[] };
        self.side == Side::Consumer
            && self.locals().is_empty()
            && (self.input.generics.lifetimes().next().is_some()
                || has_use(&self.attrs)
                || variants.iter().any(|variant| has_use(&variant.attrs)))
    }

    /// Whether this is a wrapper that takes the place of its field, and has no contract of its own.
    pub(crate) fn is_transparent(&self) -> bool {
        self.attrs.transparent.is_some() && self.contracts().is_empty()
    }
}

impl<'a> Variant<'a> {
    fn parse(variant: &'a syn::Variant, errors: &mut Vec<Error>) -> Self {
        let attrs = Attrs::parse(&variant.attrs, AttrSite::Variant, errors);
        let ignores_fields = attrs.groups.iter().any(|group| group.partial.is_some() || !group.ignores.is_empty());
        let payload = match &variant.fields {
            syn::Fields::Unit if !ignores_fields => Payload::Unit,
            syn::Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                Payload::Value(Box::new(Field::parse_all(&variant.fields, AttrSite::Payload, errors).remove(0)))
            }
            syn::Fields::Unnamed(fields) => {
                let help = "give it one unnamed field, or a named field for each property";
                errors
                    .push(Error::new_spanned(fields, format!("a contract's variant holds one value\n  help: {help}")));
                Payload::Unit
            }
            fields => Payload::Fields(Field::parse_all(fields, AttrSite::Field, errors)),
        };
        Self { ident: &variant.ident, attrs, payload }
    }

    pub(crate) fn fields(&self) -> &[Field<'a>] {
        match &self.payload {
            Payload::Unit => &[],
            Payload::Value(field) => std::slice::from_ref(field),
            Payload::Fields(fields) => fields,
        }
    }
}

impl<'a> Field<'a> {
    fn parse_all(fields: &'a syn::Fields, site: AttrSite, errors: &mut Vec<Error>) -> Vec<Self> {
        let parse = |(member, field): (Member, &'a syn::Field)| Self {
            name: match &member {
                Member::Named(ident) => ident.into(),
                Member::Unnamed(index) => Name { text: index.index.to_string(), span: field.ty.span() },
            },
            member,
            ty: &field.ty,
            attrs: Attrs::parse(&field.attrs, site, errors),
            serde_default: serde_default(&field.attrs),
        };
        fields.members().zip(fields).map(parse).collect()
    }

    pub(crate) fn is_local(&self) -> bool {
        self.attrs.local.is_some()
    }

    pub(crate) fn is_flattened(&self) -> bool {
        self.attrs.flatten.is_some()
    }

    /// The user's own conversion for one side. A struct with both derives needs one for each.
    pub(crate) fn with(&self, side: Side) -> Option<&With> {
        self.attrs.produce_with.as_ref().filter(|_| side == Side::Producer).or(self.attrs.with.as_ref())
    }
}

impl Group {
    pub(crate) fn holds_for(&self, contract: &Path) -> bool {
        self.contracts.is_empty() || self.contracts.iter().any(|named| is_same_path(named, contract))
    }
}

impl Attrs {
    /// The name given for this contract, or else for all.
    pub(crate) fn rename_for(&self, contract: &Path) -> Option<&Rename> {
        let mut renames = self.renames.iter();
        let special =
            renames.clone().find(|rename| rename.contract.as_ref().is_some_and(|named| is_same_path(named, contract)));
        special.or_else(|| renames.find(|rename| rename.contract.is_none()))
    }
}

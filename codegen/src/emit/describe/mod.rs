//! The private module in which each type describes itself to `#[derive(Consumer)]` and `#[derive(Producer)]`.

mod former;
mod shape;
mod slots;

use driftlock_core::table::NodeId;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use self::shape::signed;
use self::slots::Qualifier;
pub(super) use self::slots::nested;
use super::Emitter;
use crate::schema::load::Element;
use crate::types::identifier::ident;
use crate::types::model::{Constant, Field, Kind, Selection, Struct, Type, TypeId, Variant, Width};

/// The variable through which `build.rs` tells the name of the schemas folder. The generated text
/// stays the same wherever that folder is.
pub(crate) const FOLDER_VARIABLE: &str = "DRIFTLOCK_FOLDER";

/// A field or variant, as the derives see it.
struct Part<'e, 'a> {
    name: &'e str,
    /// The JSON key, enum value or tag.
    key: String,
    /// Where it is written.
    place: &'a Element<'a>,
    /// The schema that may say what it was called before.
    declaration: Option<NodeId>,
    shape: TokenStream,
    role: Role,
}

/// The runtime's `Role`, and its mark for a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Data,
    Constant,
    Fixed,
    Matching,
    Rest,
}

impl<'e, 'a> Emitter<'e, 'a> {
    pub(super) fn described_items(&self) -> TokenStream {
        let module = &self.model[self.module];
        let (runtime, title) = (&self.options.runtime, &module.title);
        let mut qualifier = Qualifier::new(self.model, self.module);
        let impls = module.types.iter().map(|&id| self.described_impl(id, &mut qualifier));
        let (path, has_marks) = (self.public_path(self.module), self.table.has_marks());
        quote! {
            use #runtime::__private::drift::{self, Form as F, Shape as S, part};

            const HERE: &str = #path;
            const MODULE: &drift::Module = &drift::Module { path: HERE, title: #title, folder: option_env!(#FOLDER_VARIABLE), has_marks: #has_marks };
            #(#impls)*
        }
    }

    fn described_impl(&self, id: TypeId, qualifier: &mut Qualifier<'_>) -> TokenStream {
        let named = &self.model[id];
        let root = (self.model[named.module].document() == Some(id)).then(|| quote!(is_root: true,));
        let place = self.model.graph.schema(named.origin);
        let (form, name, file) = (self.form(id), ident(&named.name).to_string(), self.file_name(place));
        let line = Literal::usize_unsuffixed(place.line());

        let parts = self.parts(id);
        let former = self.former_names(id, &parts);
        let former = (!former.is_empty()).then(|| quote!(former: &[#(#former),*],));
        let parts =
            parts.iter().enumerate().map(|(index, part)| self.part(part, place, named.contested.contains(&index)));
        let (own, (slots, places)) = (self.path_of(id), self.slots(id, qualifier));
        quote! {
            impl drift::Described for #own {
                const TYPE: &'static drift::Type = &drift::Type {
                    file: #file,
                    line: #line,
                    parts: &[#(#parts),*],
                    #former
                    #root
                    ..MODULE.declares(#form, #name)
                };
                #slots
            }
            #places
        }
    }

    fn part(
        &self,
        Part { name, key, place, shape, role, .. }: &Part<'_, '_>,
        owner: &Element<'_>,
        is_contested: bool,
    ) -> TokenStream {
        let line = Literal::usize_unsuffixed(place.line());
        let contested = is_contested.then(|| quote!(.contested()));
        let key = (key != name).then(|| quote!(.key(#key)));
        let file = (place.file.path != owner.file.path).then(|| self.file_name(place)).map(|file| quote!(.file(#file)));
        let role = match role {
            Role::Data => None,
            Role::Constant => Some(quote!(.constant())),
            Role::Fixed => Some(quote!(.fixed())),
            Role::Matching => Some(quote!(.matching())),
            Role::Rest => Some(quote!(.rest())),
        };
        quote!(part(#name, #line, #shape) #key #file #role #contested)
    }

    /// The fields or variants of a type, in the order of their declaration.
    fn parts(&self, id: TypeId) -> Vec<Part<'e, 'a>> {
        let named = &self.model[id];
        let place = self.model.graph.schema(named.origin);
        match &named.kind {
            Kind::Struct(inner) => self.field_parts(inner, place, |_, field| field.key.to_owned(), "Map"),
            Kind::Positional(inner) => self.field_parts(inner, place, |index, _| index.to_string(), "List"),
            Kind::Constants(constants, unknown) => {
                let unknown = unknown.iter().map(|variant| self.variant_part(variant, place));
                self.constant_parts(constants, named.origin).into_iter().chain(unknown).collect()
            }
            Kind::Union { variants, .. } => variants.iter().map(|variant| self.variant_part(variant, place)).collect(),
            Kind::Newtype(inner) => {
                vec![Part {
                    name: "0",
                    key: "0".into(),
                    place,
                    declaration: None,
                    shape: self.shape(inner),
                    role: Role::Data,
                }]
            }
        }
    }

    fn field_parts(
        &self,
        inner: &'e Struct<'a>,
        place: &'a Element<'a>,
        key_of: impl Fn(usize, &Field<'_>) -> String,
        collection: &str,
    ) -> Vec<Part<'e, 'a>> {
        let fields = inner.fields.iter().enumerate().map(|(index, field)| {
            let shape = self.shape(&field.value);
            Part {
                name: &field.name,
                key: key_of(index, field),
                place: self.model.graph.schema(field.declaration.unwrap_or(field.owner)),
                declaration: field.declaration,
                shape: if field.is_required { shape } else { quote!(S::Omittable(&#shape)) },
                role: match self.constant_value(field) {
                    _ if self.is_tag(field) => Role::Fixed,
                    Some(_) => Role::Constant,
                    None => Role::Data,
                },
            }
        });
        let buckets = inner.buckets.iter().map(|bucket| {
            let (collection, entry) = (format_ident!("{collection}"), self.shape(&bucket.value));
            let shape = quote!(S::#collection(&#entry));
            let role = if bucket.pattern.is_some() { Role::Matching } else { Role::Rest };
            Part { name: &bucket.name, key: bucket.name.clone(), place, declaration: None, shape, role }
        });
        fields.chain(buckets).collect()
    }

    fn constant_parts(&self, constants: &'e [Constant<'a>], origin: NodeId) -> Vec<Part<'e, 'a>> {
        let graph = &self.model.graph;
        let list = graph.reference_chain(origin).find_map(|node| graph.schema(node).get("enum"));
        let labels = list.iter().flat_map(|list| list.items()).filter_map(|item| Some((item.as_str()?, item)));
        let labels: std::collections::HashMap<_, _> = labels.collect();
        let part = |constant: &'e Constant<'a>| {
            let label = constant.value.as_str();
            let listed = label.and_then(|label| labels.get(label).copied()).or(list);
            Part {
                name: &constant.name,
                key: label.map_or_else(|| constant.value.to_string(), str::to_owned),
                place: listed.unwrap_or_else(|| graph.schema(constant.origin.unwrap_or(origin))),
                declaration: constant.origin,
                shape: quote!(S::Null),
                role: Role::Fixed,
            }
        };
        constants.iter().map(part).collect()
    }

    fn variant_part(&self, variant: &'e Variant<'a>, union: &'a Element<'a>) -> Part<'e, 'a> {
        let label = match &variant.selection {
            Selection::ByTag(labels) => labels.first().copied(),
            _ => None,
        };
        Part {
            name: &variant.name,
            key: label.unwrap_or(&variant.name).to_owned(),
            place: variant.origin.map_or(union, |origin| self.model.graph.schema(origin)),
            declaration: variant.origin,
            shape: self.shape(&variant.value),
            role: if self.is_bare(&variant.value) { Role::Fixed } else { Role::Data },
        }
    }

    /// Whether a variant's value says nothing but which variant it is.
    fn is_bare(&self, value: &Type<'_>) -> bool {
        match value.unchecked() {
            Type::Null => true,
            Type::Named(id) => match &self.model[*id].kind {
                Kind::Constants(constants, None) => constants.len() == 1,
                Kind::Struct(inner) => {
                    inner.fields.iter().all(|field| self.is_tag(field))
                        && inner.buckets.iter().all(|bucket| bucket.pattern.is_none())
                }
                _ => false,
            },
            _ => false,
        }
    }

    /// Whether the field only tells which variant of a union its struct is.
    fn is_tag(&self, field: &Field<'_>) -> bool {
        field.is_tag && matches!(field.value.unchecked(), Type::Named(_)) && self.constant_value(field).is_some()
    }

    /// An expression for the value of a required field that has only one.
    fn constant_value(&self, field: &Field<'_>) -> Option<TokenStream> {
        match field.value.unchecked() {
            _ if !field.is_required => None,
            &Type::Named(id) => {
                let (path, variant) = (self.path_of(id), ident(&self.model[id].kind.only_constant()?.name));
                Some(quote!(#path::#variant))
            }
            Type::Boolean(value) => value.map(|value| quote!(#value)),
            Type::Integer(rules) if rules.min == rules.max && rules.width != Width::U128 => Some(signed(rules.min)),
            _ => None,
        }
    }
}

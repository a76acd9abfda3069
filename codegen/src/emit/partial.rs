//! The partial views: for each struct, one whose fields are slots that a stream fills.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Emitter;
use super::docs::code;
use super::print::Printer;
use crate::types::identifier::ident;
use crate::types::model::{Foreign, Kind, Model, RootType, Struct, Type, TypeId};

/// The types of the contracts that have a partial view.
pub(super) fn viewed_types(model: &Model<'_>) -> HashSet<TypeId> {
    let roots = model.roots().filter(|(contract, _)| contract.rules.has_partial_view).map(|(_, root)| root.id);
    model.reachable(roots).into_iter().collect()
}

/// What a slot shows of the inside of its value.
struct Parts {
    rust_type: TokenStream,
    /// A function that gives them empty.
    empty: TokenStream,
}

impl<'a> Emitter<'_, 'a> {
    pub(super) fn print_partial_views(&self, printer: &mut Printer) {
        let structs = self.viewed_structs().map(|(id, inner)| self.view_struct(id, inner));
        let has_struct =
            |id: TypeId| self.model[id].module == self.module && matches!(self.model[id].kind, Kind::Struct(_));
        let aliases = self.viewed_roots().filter(|root| !has_struct(root.id)).map(|root| {
            let (name, doc, parts) = (self.view_name(root), self.view_doc(root.id), self.root_parts(root).rust_type);
            quote!(#[doc = #doc] pub type #name = #parts;)
        });
        let items: TokenStream = aliases.chain(structs).collect();
        if !items.is_empty() {
            let head = quote!(#[doc = " Views of answers that are unfinished, or were refused."] pub);
            printer.module(&head, "partial", |printer| printer.items(items));
        }
    }

    /// The impls, which go in the `wire` module since they use its tables.
    pub(super) fn partial_view_impls(&self) -> TokenStream {
        let runtime = &self.options.runtime;
        let roots = self.viewed_roots().map(|root| {
            let (path, name, empty) = (self.path_of(root.id), self.view_name(root), self.root_parts(root).empty);
            quote! {
                #[automatically_derived]
                impl #runtime::PartialView for #path {
                    type Partial = super::partial::#name;

                    const EMPTY_VIEW: fn() -> super::partial::#name = #empty;
                }
            }
        });
        roots.chain(self.viewed_structs().map(|(id, inner)| self.view_impls(id, inner))).collect()
    }

    fn viewed_roots(&self) -> impl Iterator<Item = &RootType> {
        let module = &self.model[self.module];
        module.contract_types().filter(|_| module.contract.as_ref().is_some_and(|own| own.rules.has_partial_view))
    }

    /// A root whose type is shared goes by the name of its alias.
    fn view_name(&self, root: &RootType) -> syn::Ident {
        let aliases = &self.model[self.module].aliases;
        let alias =
            aliases.iter().find(|alias| alias.node == root.root.node && self.model[root.id].module != self.module);
        ident(alias.map_or(self.model.name_in(self.module, root.id), |alias| &alias.name))
    }

    fn viewed_structs(&self) -> impl Iterator<Item = (TypeId, &Struct<'a>)> {
        self.model[self.module].types.iter().filter_map(|&id| match &self.model[id].kind {
            Kind::Struct(inner) if self.viewed.contains(&id) => Some((id, inner)),
            _ => None,
        })
    }

    fn view_doc(&self, id: TypeId) -> String {
        format!(" What is known so far of {}.", code(&self.model[id].name))
    }

    fn view_struct(&self, id: TypeId, inner: &Struct<'_>) -> TokenStream {
        let fields = inner.unconditional().iter().map(|field| {
            let (name, doc) = (ident(&field.name), format!(" The property {}.", code(field.key)));
            let slot = self.holder("Slot", &field.value);
            quote!(#[doc = #doc] pub #name: #slot)
        });
        let (name, doc) = (ident(&self.model[id].name), self.view_doc(id));
        quote! {
            #[doc = #doc]
            #[derive(Clone, Debug)]
            pub struct #name { #(#fields),* }
        }
    }

    fn view_impls(&self, id: TypeId, inner: &Struct<'_>) -> TokenStream {
        let path = self.view_path(id);
        let names: Vec<_> = inner.unconditional().iter().map(|field| ident(&field.name)).collect();
        let keys = inner.unconditional().iter().map(|field| field.key);
        let slots = inner.unconditional().iter().map(|field| self.empty_slot(&field.value));
        let place = (!names.is_empty()).then(|| {
            quote! {
                fn place(&mut self, step: &rt::Step) -> Option<&mut dyn rt::view::Place> {
                    match step.as_key()? { #(#keys => Some(&mut self.#names),)* _ => None }
                }
            }
        });
        quote! {
            impl #path {
                pub(crate) fn empty() -> Self {
                    Self { #(#names: #slots),* }
                }
            }

            #[automatically_derived]
            impl rt::view::Parts for #path { #place }
        }
    }

    fn view_path(&self, id: TypeId) -> TokenStream {
        let (named, name) = (&self.model[id], ident(&self.model[id].name));
        let [group, module] = self.model[named.module].path.each_ref().map(|name| ident(name));
        if named.module == self.module {
            quote!(super::partial::#name)
        } else {
            quote!(super::super::super::#group::#module::partial::#name)
        }
    }

    /// `Slot`, `Items` or `Entries`, for values of a type.
    fn holder(&self, name: &str, value: &Type<'_>) -> TokenStream {
        let (runtime, name) = (&self.options.runtime, format_ident!("{name}"));
        let (finished, parts) = (self.unboxed_type(value, &|id| self.path_of(id)), self.view_parts(value).rust_type);
        quote!(#runtime::partial::#name<#finished, #parts>)
    }

    fn empty_slot(&self, value: &Type<'_>) -> TokenStream {
        let (codec, empty) = (self.codec(value).value, self.view_parts(value).empty);
        quote!(rt::view::slot(|json| json.value(&#codec), #empty))
    }

    fn root_parts(&self, root: &RootType) -> Parts {
        let (node, root) = (root.root.node, root.id);
        let Parts { rust_type, empty } = match &self.model[root].kind {
            // Each of its slots masks itself.
            Kind::Struct(_) => return self.view_parts(&Type::Named(root)),
            Kind::Newtype(inner) => self.view_parts(inner),
            _ => self.view_parts(&Type::Named(root)),
        };
        if !self.masks.has_whole(self.model, node) {
            return Parts { rust_type, empty };
        }
        let runtime = &self.options.runtime;
        let sensitive = quote!(#runtime::partial::Sensitive);
        Parts { rust_type: quote!(#sensitive<#rust_type>), empty: quote!(|| #sensitive::new(#empty)) }
    }

    fn view_parts(&self, value: &Type<'_>) -> Parts {
        let runtime = &self.options.runtime;
        let text = || Parts { rust_type: quote!(::std::string::String), empty: quote!(String::new) };
        let collection = |holder, function, entry| {
            let (function, slot) = (format_ident!("{function}"), self.empty_slot(entry));
            Parts { rust_type: self.holder(holder, entry), empty: quote!(|| rt::view::#function(|| #slot)) }
        };
        match value {
            Type::Nullable(inner) | Type::Checked(_, inner) => self.view_parts(inner),
            Type::Never | Type::Null | Type::Boolean(_) | Type::Integer(_) | Type::Float(_) => {
                Parts { rust_type: quote!(()), empty: quote!(|| ()) }
            }
            Type::Text(_) | Type::Foreign(_, Foreign::Text(_)) => text(),
            Type::List { item, .. } => collection("Items", "items", item),
            Type::Map { value, .. } => collection("Entries", "entries", value),
            Type::Named(id) if self.model[*id].kind.labels().is_some() => text(),
            Type::Named(id) if matches!(self.model[*id].kind, Kind::Struct(_)) => {
                let path = self.view_path(*id);
                Parts { empty: quote!(#path::empty), rust_type: path }
            }
            Type::Named(_) | Type::Raw(_) | Type::Tuple(_) | Type::Foreign(..) => {
                Parts { rust_type: quote!(#runtime::partial::Untyped), empty: quote!(rt::view::untyped) }
            }
        }
    }
}

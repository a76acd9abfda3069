//! The code that takes a value apart into slots, and puts it together again.

use std::collections::HashSet;

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Index, Item, parse_quote};

use crate::emit::Emitter;
use crate::emit::declare::unboxed;
use crate::types::identifier::ident;
use crate::types::model::{Constant, Kind, Model, ModuleId, Struct, Type, TypeId, Variant};

/// How many elements a tuple of slots has at most.
const BRANCHES: usize = 8;

/// How many tuples deep the slots are for which the runtime has the table of places.
const NARROW_DEPTH: u32 = 2;

/// Writes a module's types as its child modules have to.
pub(super) struct Qualifier<'q> {
    names: HashSet<&'q str>,
}

impl<'q> Qualifier<'q> {
    pub(super) fn new(model: &'q Model<'_>, module: ModuleId) -> Self {
        let own = &model[module];
        let names = own.types.iter().map(|&id| &model[id].name).chain(own.imports.iter().map(|(_, name)| name));
        Self { names: names.chain(own.aliases.iter().map(|alias| &alias.name)).map(String::as_str).collect() }
    }

    fn types_of<'f>(&mut self, fields: impl IntoIterator<Item = &'f syn::Field>) -> Vec<syn::Type> {
        let mut types: Vec<_> = fields.into_iter().map(|field| field.ty.clone()).collect();
        for written in &mut types {
            self.visit_type_mut(written);
        }
        types
    }
}

impl VisitMut for Qualifier<'_> {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        let first = path.segments.first().filter(|_| path.leading_colon.is_none()).map(|first| first.ident.to_string());
        if first.is_some_and(|first| first == "super" || self.names.contains(first.as_str())) {
            path.segments.insert(0, parse_quote!(super));
        }
    }
}

/// The type of each slot's value, and the bodies of `open` and `close`.
struct Moves {
    values: Vec<TokenStream>,
    open: TokenStream,
    close: TokenStream,
}

impl Emitter<'_, '_> {
    /// The members of the `Described` impl but for `TYPE`, and the table of places if the type needs its own.
    pub(super) fn slots(&self, id: TypeId, qualifier: &mut Qualifier<'_>) -> (TokenStream, TokenStream) {
        let declared = match self.declarations.item(id) {
            Item::Struct(declared) => qualifier.types_of(&declared.fields),
            Item::Enum(declared) => qualifier.types_of(declared.variants.iter().flat_map(|variant| &variant.fields)),
            _ => Vec::new(),
        };
        let Moves { values, open, close } = match &self.model[id].kind {
            Kind::Constants(_, None) => {
                let (open, close) = (quote!(drift::Label(self as usize)), quote!(Self::ALL.get(slots.0).copied()));
                return (members(&quote!(drift::Label), &quote!(drift::Labels), &open, &close), TokenStream::new());
            }
            Kind::Struct(inner) | Kind::Positional(inner) => self.struct_moves(inner, &declared),
            Kind::Constants(constants, unknown) => union_moves(constants, unknown.as_slice(), &declared),
            Kind::Union { variants, .. } => union_moves(&[], variants, &declared),
            Kind::Newtype(_) => Moves {
                values: vec![quote!(#(#declared)*)],
                open: quote!(((Some(self.0),),)),
                close: quote!(slots.0.0.map(Self)),
            },
        };

        let (count, slots) = (values.len(), tree(values.iter().map(|value| quote!(Option<#value>))));
        if depth(count) == NARROW_DEPTH {
            return (members(&slots, &quote!(drift::Narrow), &open, &close), TokenStream::new());
        }
        let places = (0..count).map(|index| {
            let (digits, index) = (digits(index, count), Literal::usize_unsuffixed(index));
            quote!(#index: #(#digits)*)
        });
        let own = self.path_of(id);
        (members(&slots, &quote!(Self), &open, &close), quote!(drift::places!(#own; #(#places),*);))
    }

    fn struct_moves(&self, inner: &Struct<'_>, declared: &[syn::Type]) -> Moves {
        let runtime = &self.options.runtime;
        let (mut values, mut patterns, mut initializers) = (Vec::new(), Vec::new(), Vec::new());
        for (index, written) in declared.iter().enumerate() {
            let slot = format_ident!("v{index}");
            let (value, pattern, initializer) =
                match inner.fields.get(index).map(|field| (field, self.constant_value(field))) {
                    Some((field, Some(value))) if matches!(field.value.unchecked(), Type::Named(_)) => {
                        (quote!(#written), quote!(_), value)
                    }
                    // A wrong number or boolean has to reach the validator.
                    Some((_, Some(value))) => (quote!(#written), quote!(#slot), quote!(#slot.unwrap_or(#value))),
                    Some((field, None)) if field.is_required => (quote!(#written), quote!(Some(#slot)), quote!(#slot)),
                    Some(_) => (quote!(#runtime::Omittable<#written>), quote!(#slot), quote!(drift::or_absent(#slot))),
                    None => (quote!(#written), quote!(#slot), quote!(#slot.unwrap_or_default())),
                };
            values.push(value);
            patterns.push(pattern);
            initializers.push(initializer);
        }

        let names = inner.fields.iter().map(|field| &field.name).chain(inner.buckets.iter().map(|bucket| &bucket.name));
        let names: Vec<_> = names.map(|name| ident(name)).collect();
        let can_lack = inner.fields.iter().any(|field| field.is_required && self.constant_value(field).is_none());
        let (pattern, otherwise) = (tree(patterns), can_lack.then(|| quote!(else { return None })));
        Moves {
            values,
            open: if names.is_empty() { quote!() } else { tree(names.iter().map(|name| quote!(Some(self.#name)))) },
            close: quote! {
                let #pattern = slots #otherwise;
                Some(Self { #(#names: #initializers),* })
            },
        }
    }
}

/// A variant's slot holds its value unboxed, so that a consumer's variant can take the fields of that value.
fn union_moves(constants: &[Constant<'_>], variants: &[Variant<'_>], declared: &[syn::Type]) -> Moves {
    let (mut values, mut arms, mut attempts) = (Vec::new(), Vec::new(), Vec::new());
    let slot = |index| {
        let digits = digits(index, constants.len() + variants.len());
        quote!(slots #(.#digits)*)
    };
    for (index, constant) in constants.iter().enumerate() {
        let (name, slot) = (ident(&constant.name), slot(index));
        values.push(quote!(()));
        arms.push(quote!(Self::#name => #slot = Some(()),));
        attempts.push(quote!(if #slot.is_some() { return Some(Self::#name); }));
    }
    for (index, (variant, written)) in variants.iter().zip(declared).enumerate() {
        let (name, slot) = (ident(&variant.name), slot(constants.len() + index));
        let (value, is_boxed) = unboxed(&variant.value, written);
        let (taken, given) =
            if is_boxed { (quote!(*value), quote!(Box::new(value))) } else { (quote!(value), quote!(value)) };
        values.push(quote!(#value));
        arms.push(quote!(Self::#name(value) => #slot = Some(#taken),));
        attempts.push(quote!(if let Some(value) = #slot { return Some(Self::#name(#given)); }));
    }
    let open = quote! {
        let mut slots = <Self as drift::Described>::Slots::default();
        match self { #(#arms)* }
        slots
    };
    Moves { values, open, close: quote!(#(#attempts)* None) }
}

fn members(slots: &TokenStream, places: &TokenStream, open: &TokenStream, close: &TokenStream) -> TokenStream {
    // `Self::Slots` could name a variant.
    quote! {
        type Slots = #slots;
        type Places = #places;

        #[inline]
        fn open(self) -> <Self as drift::Described>::Slots { #open }

        #[inline]
        fn close(slots: <Self as drift::Described>::Slots) -> Option<Self> { #close }
    }
}

/// How many tuples lie around each of `count` slots.
fn depth(count: usize) -> u32 {
    (count.saturating_sub(1).max(1).ilog(BRANCHES) + 1).max(NARROW_DEPTH)
}

/// The way to one of `count` slots.
fn digits(index: usize, count: usize) -> Vec<Index> {
    (0..depth(count)).rev().map(|level| Index::from(index / BRANCHES.pow(level) % BRANCHES)).collect()
}

/// Nests one type, expression or pattern for each slot.
fn tree(leaves: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let elements = nested(leaves.into_iter().collect(), |elements| quote!((#(#elements,)*)));
    quote!((#(#elements,)*))
}

/// Has `group` nest one leaf for each slot as the slots are nested, and gives the outermost groups.
pub(in crate::emit) fn nested(
    mut level: Vec<TokenStream>,
    group: fn(&[TokenStream]) -> TokenStream,
) -> Vec<TokenStream> {
    for _ in 1..depth(level.len()) {
        level = level.chunks(BRANCHES).map(group).collect();
    }
    level
}

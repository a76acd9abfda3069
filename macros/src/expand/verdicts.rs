//! The constants with which the compiler judges an item against each of its contracts.
//!
//! Every verdict is the const argument of a type, and the conversion is written with those types.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Member, Path};

use super::members::{Ignore, Members, Nested};
use super::side;
use crate::ast::{Body, Field, Item, Payload, Side, Variant};
use crate::attr::{Attrs, Name, Rename, With};
use crate::ty;

/// The types that the conversion of a struct, enum or variant is written with.
pub(super) struct Judged<'a> {
    /// The generated type that it stands for.
    pub(super) contract: Ident,
    /// The constant that pairs its fields or variants with that type's parts.
    pub(super) plan: Ident,
    /// The fields that stand for that type's own parts.
    pub(super) fields: Vec<JudgedField<'a>>,
    /// The flattened fields, each with the contract as its verdict lets it pass.
    pub(super) flattened: Vec<(&'a Field<'a>, Ident)>,
    /// The objects that paths lead through.
    pub(super) nested: Vec<Judged<'a>>,
    pub(super) variants: Vec<JudgedVariant<'a>>,
}

pub(super) struct JudgedField<'a> {
    pub(super) field: &'a Field<'a>,
    /// The type that selects the contract's part.
    pub(super) at: TokenStream,
    pub(super) strategy: Strategy<'a>,
}

pub(super) enum Strategy<'a> {
    /// A plain type, with its `Via`.
    Plain(TokenStream),
    Convert(TokenStream),
    With(&'a With),
    /// The field is refused by this verdict.
    Stopped(TokenStream),
}

pub(super) struct JudgedVariant<'a> {
    pub(super) ident: &'a Ident,
    pub(super) at: TokenStream,
    pub(super) payload: JudgedPayload<'a>,
}

pub(super) enum JudgedPayload<'a> {
    Unit,
    Value(JudgedField<'a>),
    Fields(Judged<'a>),
}

/// A struct, an enum, a variant with named fields or an object that paths lead through, beside one contract.
struct Scope<'a> {
    path: &'a Path,
    /// The same for all contracts: 0 for the item, or the variant's number from 1.
    level: usize,
    plan: Ident,
    contract: Ident,
    is_nested: bool,
}

impl<'a> Scope<'a> {
    /// With no members yet.
    fn judged(&self) -> Judged<'a> {
        let (contract, plan) = (self.contract.clone(), self.plan.clone());
        Judged { contract, plan, fields: Vec::new(), flattened: Vec::new(), nested: Vec::new(), variants: Vec::new() }
    }
}

/// A field or variant in its scope, which the runtime pairs with a part of the contract.
struct Pairing<'s, 'a> {
    scope: &'s Scope<'a>,
    /// Its place among the scope's bindings.
    index: usize,
    /// Its place in the user's code, which is the same for all contracts.
    position: usize,
    /// Where its name in the contract is written.
    span: Span,
}

/// A binding whose name has been judged.
struct Found {
    /// The type that selects its part.
    at: TokenStream,
    /// An expression for the runtime's `Pairing`.
    pairing: TokenStream,
}

/// One name in an `ignore(..)`, and its place in the plan of each contract that it is written for.
struct Ignored {
    span: Span,
    uses: Vec<(Ident, usize)>,
    contracts: Vec<Ident>,
}

pub(super) struct Verdicts<'a> {
    item: &'a Item<'a>,
    has_siblings: bool,
    is_fallible: bool,
    items: TokenStream,
    count: usize,
    /// The last verdict on each binding of each level. The next contract's waits for it.
    latest: HashMap<(usize, usize), Ident>,
    /// By level, attribute and position.
    ignored: BTreeMap<[usize; 3], Ignored>,
}

impl<'a> Verdicts<'a> {
    pub(super) fn new(item: &'a Item<'a>) -> Self {
        Self {
            item,
            has_siblings: item.contracts().len() > 1,
            is_fallible: item.is_fallible(),
            items: TokenStream::new(),
            count: 0,
            latest: HashMap::new(),
            ignored: BTreeMap::new(),
        }
    }

    pub(super) fn judge(&mut self, path: &'a Path) -> Judged<'a> {
        let (item, extent) = (self.item, ty::extent(path));
        let (own, fields) = match &item.body {
            Body::Enum(_) => ("Enum", &[][..]),
            Body::Struct(fields) => (if is_newtype(item) { "Newtype" } else { "Struct" }, &fields[..]),
        };
        let members = Members::of(fields, &item.attrs, path);
        let declared = Declared {
            name: &item.input.ident.to_string(),
            own,
            attrs: &item.attrs,
            path,
            level: 0,
            members: &members,
            source: path.to_token_stream(),
            outer: None,
            extent,
        };
        let scope = self.scope(&declared, |plan| call("suits", None, &plan.to_token_stream(), extent));
        let Body::Enum(variants) = &item.body else { return self.members(&scope, &declared) };
        let variants = variants.iter().enumerate().map(|(index, variant)| self.variant(&scope, index, variant));
        Judged { variants: variants.collect(), ..scope.judged() }
    }

    pub(super) fn finish(mut self) -> TokenStream {
        for Ignored { span, uses, contracts } in self.ignored.into_values() {
            let uses = uses.iter().map(|(plan, binding)| quote!((#plan, #binding)));
            let verdict = call("ignored", Some(&quote!((#(#contracts,)*))), &quote!(&[#(#uses),*]), (span, span));
            self.items.extend(quote!(const _: () = #verdict;));
        }
        self.items
    }

    /// Declares the plan, the verdict `gate` on the kind of the source, and the verdict on what is left out.
    fn scope(&mut self, declared: &Declared<'_, 'a>, gate: impl FnOnce(&Ident) -> TokenStream) -> Scope<'a> {
        let Declared { name, own, attrs, path, level, members, ref source, ref outer, extent } = *declared;
        self.count += 1;
        let plan = format_ident!("__PLAN_{}", self.count);
        let gate = gate(&plan);
        let contract = self.alias("Contract", &quote!(__drift::Gated<__drift::Gate<{ #gate }>, #source>));

        let mut bindings = self.bindings(declared);
        for Ignore { name: Name { text, span }, position: [attribute, position] } in &members.ignores {
            let blank = Ignored { span: *span, uses: Vec::new(), contracts: Vec::new() };
            let ignored = self.ignored.entry([level, *attribute, *position]).or_insert(blank);
            ignored.uses.push((plan.clone(), bindings.len()));
            ignored.contracts.push(contract.clone());
            bindings.push(quote!(__drift::binding(#text).ignored()));
        }
        let flattened = members.flattened.iter().map(|field| {
            let (name, written, own) = (&field.name.text, ty::written(field.ty), self.standalone(field));
            quote!(__drift::Flattened { name: #name, written: #written, plan: __drift::Gathers::<#source, #own>::PLAN })
        });
        let flattened: Vec<_> = flattened.collect();

        let Self { has_siblings, is_fallible, .. } = *self;
        let is_partial = attrs.groups.iter().any(|group| group.holds_for(path) && group.partial.is_some());
        let (own, written, pointer) = (format_ident!("{own}"), ty::written(path), &members.path);
        let side = format_ident!("{}", if self.item.side == Side::Consumer { "Reads" } else { "Writes" });
        let covered = call("covered", Some(&contract.to_token_stream()), &plan.to_token_stream(), extent);
        let is_nested = outer.is_some();
        let outer = outer.as_ref().map_or_else(|| quote!(None), |outer| quote!(Some(#outer)));
        self.items.extend(quote! {
            const #plan: &__drift::Plan = &__drift::Plan {
                side: __drift::Side::#side,
                name: #name,
                own: __drift::ItemKind::#own,
                written: #written,
                contract: __drift::Inspect::<#source>::TYPE,
                bindings: &__drift::resolve(__drift::Inspect::<#source>::TYPE, [#(#bindings),*]),
                flattened: &[#(#flattened),*],
                outer: ::core::option::Option::#outer,
                path: #pointer,
                is_partial: #is_partial,
                is_fallible: #is_fallible,
                has_siblings: #has_siblings,
            };
            const _: () = #covered;
        });
        Scope { path, level, plan, contract, is_nested }
    }

    /// The variants of an enum, or else the fields and then the objects that paths lead through.
    fn bindings(&self, &Declared { own, attrs, path, members, .. }: &Declared) -> Vec<TokenStream> {
        if let ("Enum", Body::Enum(variants)) = (own, &self.item.body) {
            let bind = |variant: &Variant| binding(&Name::from(variant.ident).text, &variant.attrs, attrs, path);
            return variants.iter().map(bind).collect();
        }
        let name = |field: &'_ Field| if own == "Newtype" { "0".to_owned() } else { field.name.text.clone() };
        let fields = members.fields.iter().map(|(_, field)| binding(&name(field), &field.attrs, attrs, path));
        let objects = members.nested.iter().map(|Nested { key: Name { text, .. }, first: (_, first), .. }| {
            let name = &first.name.text;
            quote!(__drift::binding(#name).step(#text))
        });
        fields.chain(objects).collect()
    }

    fn members(&mut self, scope: &Scope<'a>, declared: &Declared<'_, 'a>) -> Judged<'a> {
        let (members, mut judged) = (declared.members, scope.judged());
        for (index, &(position, field)) in members.fields.iter().enumerate() {
            let span = field.attrs.rename_for(scope.path).map_or(field.name.span, |rename| rename.name.span);
            judged.fields.push(self.field(&Pairing { scope, index, position, span }, field));
        }
        for (index, nested) in (members.fields.len()..).zip(&members.nested) {
            let pairing = Pairing { scope, index, position: nested.first.0, span: nested.key.span };
            judged.nested.push(self.nested(&pairing, &nested.members, declared));
        }
        for (index, field) in members.flattened.iter().enumerate() {
            let (Scope { plan, contract, .. }, own) = (scope, self.standalone(field));
            let facts =
                quote!(__drift::Probe::<__drift::Reads, #own, _>::HOLDS, __drift::Gathers::<#contract, #own>::YES);
            let verdict =
                call("flattens", Some(&quote!(#contract)), &quote!(#plan, #index, #facts), ty::extent(field.ty));
            let gated = self.alias("Contract", &quote!(__drift::Gated<__drift::Gate<{ #verdict }>, #contract>));
            judged.flattened.push((field, gated));
        }
        judged
    }

    /// Judges the fields whose paths lead through the part that `pairing` stands for.
    fn nested(&mut self, pairing: &Pairing<'_, 'a>, members: &Members<'a>, owner: &Declared<'_, 'a>) -> Judged<'a> {
        let (Found { at, pairing: outer }, contract) = (self.found(pairing), &pairing.scope.contract);
        let verdict = call("object", None, &outer, (pairing.span, pairing.span));
        let layers = self.step(pairing, "Layers", &quote!(__drift::Layers<{ #verdict }>));
        let is_box = quote!(__drift::Nesting::<__drift::Core<#contract, #at, #layers>>::IS_BOX);
        let inside =
            self.alias("Inside", &quote!(__drift::Inside<#contract, #at, #layers, __drift::Boxed<{ #is_box }>>));
        let declared = Declared { members, source: inside.to_token_stream(), outer: Some(outer), ..*owner };
        let scope = self.scope(&declared, |_| quote!(true));
        self.members(&scope, &declared)
    }

    fn variant(&mut self, scope: &Scope<'a>, index: usize, variant: &'a Variant<'a>) -> JudgedVariant<'a> {
        let ident = variant.ident;
        let extent = (ident.span(), ident.span());
        let span = variant.attrs.rename_for(scope.path).map_or(ident.span(), |rename| rename.name.span);
        let pairing = Pairing { scope, index, position: index, span };
        let (at, payload) = match &variant.payload {
            Payload::Unit => {
                let verdict = call("bare", None, &self.find(&pairing), extent);
                (self.step(&pairing, "At", &quote!(__drift::At<{ #verdict }>)), JudgedPayload::Unit)
            }
            Payload::Value(field) => {
                let judged = self.field(&pairing, field);
                (judged.at.clone(), JudgedPayload::Value(judged))
            }
            Payload::Fields(fields) => {
                let (Found { at, pairing: found }, contract) = (self.found(&pairing), &scope.contract);
                let source = quote!(__drift::Value<#contract, #at>);
                let gate = call("fields", None, &quote!(#found, __drift::Inspect::<#source>::TYPE), extent);
                let declared = Declared {
                    name: &format!("{}::{ident}", self.item.input.ident),
                    own: "Struct",
                    attrs: &variant.attrs,
                    path: scope.path,
                    level: index + 1,
                    members: &Members::of(fields, &variant.attrs, scope.path),
                    source,
                    outer: None,
                    extent,
                };
                let inner = self.scope(&declared, |_| gate);
                (at, JudgedPayload::Fields(self.members(&inner, &declared)))
            }
        };
        JudgedVariant { ident, at, payload }
    }

    fn field(&mut self, pairing: &Pairing, field: &'a Field<'a>) -> JudgedField<'a> {
        let item = self.item;
        if let Some(option) = field.serde_default.as_ref().filter(|_| item.side == Side::Consumer) {
            return self.refuse(pairing, field, "defaulted", &option.to_string().to_token_stream(), option.span());
        }
        if let Some(with) = field.with(item.side) {
            return JudgedField { field, at: self.found(pairing).at, strategy: Strategy::With(with) };
        }
        if let Some(parameter) = ty::parameter_in(field.ty, &item.input.generics) {
            return self.refuse(pairing, field, "generic", &parameter.to_string().to_token_stream(), parameter.span());
        }
        let extent = ty::extent(field.ty);
        let has_options = field.attrs.absent.is_some() || field.attrs.try_from.is_some();
        if let Some(via) = ty::plain_via(field.ty)
            && !has_options
            && !self.has_siblings
            && !pairing.scope.is_nested
            && matches!(item.body, Body::Struct(_))
        {
            let own = field.ty;
            let verdict = call("fits_plainly", Some(&quote!(#own, #via)), &self.find(pairing), extent);
            // rustc labels a failed constant with its path, and inside an impl that would name our internals.
            let at = self.alias("At", &quote!(__drift::At<{ #verdict }>)).into_token_stream();
            return JudgedField { field, at, strategy: Strategy::Plain(via) };
        }

        let (side, written) = (side(item), ty::written(field.ty));
        let own = self.standalone(field);
        let (Found { at, pairing: found }, contract) = (self.found(pairing), &pairing.scope.contract);
        let theirs = quote!(__drift::Value<#contract, #at>);
        let (mut from, to) = if item.side == Side::Consumer { (theirs, own.clone()) } else { (own.clone(), theirs) };
        let prepare = field.attrs.absent.map(|span| {
            let arguments = quote!(#found, #written, __drift::Nesting::<#own>::YES, __drift::Nesting::<#own>::TWICE);
            let verdict = call("absent", None, &arguments, (span, span));
            let prepare = self.alias("Absent", &quote!(__drift::Absent<{ #verdict }>));
            from = quote!(__drift::Prepared<#prepare, #from>);
            prepare
        });
        let (is_lenient, none_is_absent) = (field.attrs.try_from.is_some(), prepare.is_some());
        let arguments = quote! {
            #found,
            __drift::FieldFacts {
                written: #written,
                holds: __drift::Probe::<#side, #own, _>::HOLDS,
                is_kept: __drift::Keeps::<#from, #to, _>::YES,
                is_linked: __drift::Links::<#side, #from, #to, _>::YES,
                is_lenient: #is_lenient,
                none_is_absent: #none_is_absent,
            }
        };
        let verdict = call("fits", None, &arguments, extent);
        let mut chosen = quote!(__drift::Chosen<#side, { #verdict }>);
        // A type of its own is evaluated once, however often it is written.
        if self.has_siblings || item.reads_text() {
            chosen = self.step(pairing, "Way", &chosen);
        }
        let conversion = prepare.map_or_else(|| chosen.clone(), |prepare| quote!(__drift::Then<#prepare, #chosen>));
        JudgedField { field, at, strategy: Strategy::Convert(conversion) }
    }

    /// A verdict that always fails. It is left to the compiler because only that can cite the schema.
    fn refuse(
        &mut self,
        pairing: &Pairing,
        field: &'a Field<'a>,
        verdict: &str,
        detail: &TokenStream,
        span: Span,
    ) -> JudgedField<'a> {
        let Found { at, pairing: found } = self.found(pairing);
        let verdict = call(verdict, None, &quote!(#found, #detail), (span, span));
        let gate = self.step(pairing, "Refusal", &quote!(__drift::Gate<{ #verdict }>));
        JudgedField { field, at, strategy: Strategy::Stopped(gate) }
    }

    /// The verdict on a binding's name.
    fn find(&self, pairing: &Pairing) -> TokenStream {
        let Pairing { scope: Scope { level, plan, contract, .. }, index, position, span } = *pairing;
        let after = match self.latest.get(&(*level, position)) {
            Some(latest) => quote!((#contract, #latest)),
            None => contract.to_token_stream(),
        };
        call("find", Some(&after), &quote!(#plan, #index), (span, span))
    }

    /// The verdict of [`find`](Self::find) as a type of its own, and the pairing that rests on it.
    fn found(&mut self, pairing: &Pairing) -> Found {
        let (find, plan, index) = (self.find(pairing), &pairing.scope.plan, pairing.index);
        let at = self.step(pairing, "At", &quote!(__drift::At<{ #find.index }>));
        let found = quote!(__drift::pairing::<#at>(#plan, #index));
        if !pairing.scope.is_nested {
            return Found { at, pairing: found };
        }
        let [shape, part] = ["SHAPE", "PART"].map(|kind| format_ident!("__{kind}_{}", self.count));
        self.items.extend(quote! {
            const #shape: &__drift::Shape = &__drift::when_present(#found);
            const #part: &__drift::Part = &__drift::lifted(#found, #shape);
        });
        let [own, all] =
            [quote!(own_layers), quote!(all_layers)].map(|of| quote!(__drift::Layers<{ __drift::#of(#found) }>));
        let at = self.alias("At", &quote!(__drift::Lifted<#at, #own, #all>)).into_token_stream();
        Found { at, pairing: quote!(#found.lifted(#part)) }
    }

    /// The type of a field, for use outside the impls.
    fn standalone(&self, field: &Field) -> TokenStream {
        ty::standalone(field.ty.to_token_stream(), &self.item.input.ident, &self.item.input.generics)
    }

    fn step(&mut self, pairing: &Pairing, kind: &str, ty: &TokenStream) -> TokenStream {
        let alias = self.alias(kind, ty);
        self.latest.insert((pairing.scope.level, pairing.position), alias.clone());
        alias.into_token_stream()
    }

    fn alias(&mut self, kind: &str, ty: &TokenStream) -> Ident {
        self.count += 1;
        let alias = format_ident!("__{kind}{}", self.count);
        self.items.extend(quote!(type #alias = #ty;));
        alias
    }
}

/// What the user wrote for a scope.
struct Declared<'d, 'a> {
    name: &'d str,
    /// A variant of the runtime's `ItemKind`.
    own: &'static str,
    attrs: &'a Attrs,
    /// The item's contract.
    path: &'a Path,
    level: usize,
    members: &'d Members<'a>,
    /// The type that the scope stands for.
    source: TokenStream,
    /// If that is an object that paths lead through, the pairing of its key.
    outer: Option<TokenStream>,
    /// Where an error about the whole scope is shown.
    extent: (Span, Span),
}

/// Whether the struct's one field stands for the whole value of a generated newtype.
fn is_newtype(item: &Item) -> bool {
    let Body::Struct(fields) = &item.body else { return false };
    let is_unnamed = |field: &Field| matches!(field.member, Member::Unnamed(_)) && field.attrs.renames.is_empty();
    let bound: Vec<_> = fields.iter().filter(|field| !field.is_local()).collect();
    matches!(bound[..], [only] if !only.is_flattened() && (is_unnamed(only) || item.attrs.transparent.is_some()))
}

fn binding(name: &str, attrs: &Attrs, owner: &Attrs, contract: &Path) -> TokenStream {
    match (attrs.rename_for(contract), owner.rename_all) {
        (Some(Rename { objects: Some(_), name: Name { text, .. }, .. }), _) => {
            quote!(__drift::binding(#name).step(#text))
        }
        (Some(Rename { name: Name { text, .. }, .. }), _) => quote!(__drift::binding(#name).renamed(#text)),
        (None, Some(rule)) => {
            let recased = rule.apply(name);
            quote!(__drift::binding(#name).recased(#recased))
        }
        (None, None) => quote!(__drift::binding(#name)),
    }
}

/// A call whose panic rustc reports from the first span to the second, as the user's own code.
pub(crate) fn call(
    verdict: &str,
    types: Option<&TokenStream>,
    arguments: &TokenStream,
    (start, end): (Span, Span),
) -> TokenStream {
    let verdict = Ident::new(verdict, start);
    let types = types.map(|types| quote_spanned!(start=> ::<#types>));
    let mut arguments = Group::new(Delimiter::Parenthesis, arguments.clone());
    arguments.set_span(end);
    quote_spanned!(start=> __drift::#verdict #types #arguments)
}

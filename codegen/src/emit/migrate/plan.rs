//! One migration as the runtime's static plan, and its gaps as the methods of a trait.

use std::collections::HashMap;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::Emitter;
use crate::emit::docs::{attributes, code};
use crate::emit::table::types;
use crate::identifier::{Case, Scope, ident, name_for};
use crate::migration::{Edit, Gap, Member, Migration, Reason};
use crate::model::{Foreign, TextRules, Type, TypeId};

pub(super) struct Listing {
    /// An expression of the runtime's `Plan`.
    pub(super) plan: TokenStream,
    pub(super) methods: Vec<TokenStream>,
    /// The body of `Migrate::fill`.
    pub(super) arms: TokenStream,
}

struct Lister<'l, 'e, 'a> {
    emitter: &'l Emitter<'e, 'a>,
    old_root: TypeId,
    /// The edits that are reached, in the order in which they are listed.
    reached: Vec<usize>,
    positions: HashMap<usize, usize>,
    names: Scope,
    methods: Vec<TokenStream>,
    calls: Vec<TokenStream>,
}

impl Listing {
    pub(super) fn of<'a>(emitter: &Emitter<'_, 'a>, migration: &Migration<'a>, old_root: TypeId) -> Self {
        let mut lister = Lister {
            emitter,
            old_root,
            reached: Vec::new(),
            positions: HashMap::new(),
            names: Scope::default(),
            methods: Vec::new(),
            calls: Vec::new(),
        };
        let root = lister.member(&migration.root);
        let mut edits = Vec::new();
        while let Some(&next) = lister.reached.get(edits.len()) {
            edits.push(lister.edit(&migration.edits[next]));
        }
        let last = lister.calls.pop();
        let (numbers, calls) = ((0..lister.calls.len()).map(Literal::usize_unsuffixed), &lister.calls);
        let arms = if calls.is_empty() {
            quote!(let _ = gap; #last)
        } else {
            quote!(match gap { #(#numbers => #calls,)* _ => #last })
        };
        Self { plan: quote!(m::Plan { root: #root, edits: &[#(#edits),*] }), methods: lister.methods, arms }
    }
}

fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

impl<'a> Lister<'_, '_, 'a> {
    fn position(&mut self, edit: usize) -> Literal {
        Literal::usize_unsuffixed(*self.positions.entry(edit).or_insert_with(|| {
            self.reached.push(edit);
            self.reached.len() - 1
        }))
    }

    fn node(&self, id: TypeId) -> TokenStream {
        let path = self.emitter.outer_path(id);
        quote!(<#path as rt::Wire>::NODE)
    }

    fn edit(&mut self, edit: &Edit<'a>) -> TokenStream {
        match edit {
            Edit::Object { target, members, undeclared } => {
                let members: Vec<_> = members.iter().map(|member| self.member(member)).collect();
                let undeclared =
                    optional(undeclared.as_ref().map(|gap| self.gap(gap, "A key that is not declared", false)));
                let target = self.node(*target);
                quote!(m::Edit::Object(#target, &[#(#members),*], #undeclared))
            }
            Edit::Each(inner) => {
                let inner = self.position(*inner);
                quote!(m::Edit::Each(#inner))
            }
            Edit::Cases(cases) => {
                let cases = cases.iter().map(|&(set, named, edit)| {
                    let (set, node, edit) = (
                        types(set),
                        optional(named.map(|id| self.node(id))),
                        optional(edit.map(|edit| self.position(edit))),
                    );
                    quote!(m::Case(#set, #node, #edit))
                });
                quote!(m::Edit::Cases(&[#(#cases),*]))
            }
        }
    }

    fn member(&mut self, member: &Member<'a>) -> TokenStream {
        let Member { from, to, is_required, edit, gap } = member;
        let subject = if self.reached.is_empty() {
            "The whole document".to_owned()
        } else {
            format!("The property {}", code(to))
        };
        let source = match from {
            Some(from) => (from != to).then(|| quote!(.was(#from))),
            None => Some(quote!(.added())),
        };
        let optional = (!is_required).then(|| quote!(.optional()));
        let gap = gap.as_ref().map(|gap| self.gap(gap, &subject, *is_required)).map(|gap| quote!(.ask(#gap)));
        let edit = edit.map(|edit| self.position(edit)).map(|edit| quote!(.edit(#edit)));
        quote!(m::key(#to) #source #optional #edit #gap)
    }

    /// Adds the method of a gap, and gives the runtime's `Gap`.
    fn gap(&mut self, gap: &Gap<'a>, subject: &str, is_required: bool) -> TokenStream {
        let emitter = self.emitter;
        let verb = if gap.value.is_some() { "" } else { "drop " };
        let owner = if gap.owner == self.old_root { "" } else { &emitter.model[gap.owner].name };
        let rule = self.names.claim(&name_for(&format!("{verb}{owner} {}", gap.field), Case::Snake), Case::Snake);
        let (name, owner, runtime) = (ident(&rule), emitter.outer_path(gap.owner), &emitter.options.runtime);
        let answer = quote!(rules.#name(site.old()?));

        let (result, call) = match gap.value.as_ref().map(|value| {
            (emitter.unboxed_type(value, &|id| emitter.outer_path(id)), emitter.codec_in_place(&unconstrained(value)))
        }) {
            Some((value, codec)) if is_required => (quote!(Fill<#value>), quote!(site.filled(#answer, &#codec))),
            Some((value, codec)) => {
                (quote!(Fill<#runtime::Omittable<#value>>), quote!(site.filled_or_absent(#answer, &#codec)))
            }
            None => (quote!(Consent), quote!(site.dropped(#answer))),
        };
        let occasion = match (gap.value.is_some(), gap.reason) {
            (true, Reason::Missing) => "is required. This is asked when `old` has no value for it",
            (true, Reason::Unfit) => "takes other values. This is asked when `old` has none that fits",
            (true, Reason::Always) => "has changed its meaning. This is asked even when the value in `old` would fit",
            (false, _) => "has no place in the other version. This is asked before its value is lost",
        };
        let docs = attributes([format!("{subject} {occasion}.")]);
        self.methods.push(quote!(#(#docs)* fn #name(&self, old: &#owner) -> #runtime::#result;));
        self.calls.push(call);
        let index = Literal::usize_unsuffixed(self.calls.len() - 1);
        let always = (gap.reason == Reason::Always).then(|| quote!(.always()));
        quote!(m::rule(#index, #rule) #always)
    }
}

/// The same Rust type with a codec that needs no module's tables. The finished document is checked as a whole.
fn unconstrained<'a>(value: &Type<'a>) -> Type<'a> {
    let boxed = |inner: &Type<'a>| Box::new(unconstrained(inner));
    match value {
        Type::Checked(_, inner) => unconstrained(inner),
        Type::Text(_) => Type::Text(TextRules::default()),
        Type::Foreign(path, Foreign::Text(_)) => Type::Foreign(path, Foreign::Text(TextRules::default())),
        Type::Nullable(inner) => Type::Nullable(boxed(inner)),
        Type::List { item, length, .. } => Type::List { item: boxed(item), length: *length, unique: None },
        Type::Tuple(items) => Type::Tuple(items.iter().map(unconstrained).collect()),
        Type::Map { value, size, .. } => {
            Type::Map { key: TextRules::default(), value: boxed(value), size: *size, left_open_by: None }
        }
        other => other.clone(),
    }
}

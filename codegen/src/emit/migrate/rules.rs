//! The gaps of one step as the methods of traits, one trait for each definition that has some.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::TokenStream;
use quote::quote;

use super::names::{Identity, method_names, words_of};
use super::{Place, Step};
use crate::emit::Emitter;
use crate::emit::docs::{attributes, code};
use crate::types::identifier::ident;
use crate::types::model::{Foreign, TextRules, Type, TypeId};
use crate::versions::migration::{Gap, GapSubject, Migration, Reason};

pub(super) struct Rules<'r, 'e, 'a> {
    pub(super) emitter: &'r Emitter<'e, 'a>,
    pub(super) step: Step<'r, 'e>,
    pub(super) migration: &'r Migration<'a>,
    pub(super) traits: Vec<Trait<'e>>,
    methods: Vec<Method<'r, 'a>>,
    /// One property or value has one method, on however many paths it lies.
    numbers: HashMap<Identity<'r>, usize>,
}

pub(super) struct Trait<'e> {
    /// That of the definition whose module it lies in.
    key: &'e str,
    name: String,
    /// The name of that module, unless it is `migrate` itself.
    module: Option<String>,
    /// How the step's private module names it.
    pub(super) path: TokenStream,
    pub(super) methods: Vec<usize>,
}

pub(super) struct Method<'r, 'a> {
    pub(super) number: usize,
    pub(super) name: String,
    /// The number of its trait.
    pub(super) owner: usize,
    gap: &'r Gap<'a>,
    /// Whether it has to give a value wherever it is asked.
    is_required: bool,
}

impl<'e> Step<'_, 'e> {
    /// The key of the definition that has the rules for one type becoming another, and the head of the new type's own
    /// definition if that is another.
    ///
    /// Whoever needs a trait needs all its methods. So if only one of the types is a definition, they go with the other,
    /// which fewer roots reach.
    fn trait_of(self, from: TypeId, to: TypeId) -> (&'e str, Option<TypeId>) {
        let (old, new) = (self.from.homes[&from], self.to.homes[&to]);
        match (old.head == from, new.head == to) {
            _ if old.key == new.key => (old.key, None),
            (false, true) => (old.key, None),
            (true, false) => (new.key, None),
            _ => (old.key, Some(new.head)),
        }
    }
}

impl<'r, 'e, 'a> Rules<'r, 'e, 'a> {
    pub(super) fn of(
        emitter: &'r Emitter<'e, 'a>,
        step: Step<'r, 'e>,
        migration: &'r Migration<'a>,
        modules: &HashMap<&str, String>,
    ) -> Self {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        let inner = migration.reached_edits().into_iter().flat_map(|edit| migration.edits[edit].gaps());
        for gap in migration.roots.iter().flat_map(|root| &root.value.gap).chain(inner) {
            groups.entry(step.trait_of(gap.owner, gap.target)).or_default().push(gap);
        }
        let mut rules =
            Self { emitter, step, migration, traits: Vec::new(), methods: Vec::new(), numbers: HashMap::new() };
        for (group, gaps) in groups {
            rules.add_trait(group, &gaps, modules.get(group.0).cloned());
        }
        rules
    }

    fn add_trait(
        &mut self,
        group @ (key, other): (&'e str, Option<TypeId>),
        gaps: &[&'r Gap<'a>],
        module: Option<String>,
    ) {
        let (step, model, migration) = (self.step, self.emitter.model, self.migration);
        // A definition's module already has its name, so `OrderLine` is `line` in `order`.
        let prefix = |id: TypeId| {
            let (home, words) = (step.from.homes[&id], words_of(&model[id].name));
            let rest = module.as_ref().and_then(|module| words.strip_prefix(module)?.strip_prefix('_'));
            match rest.filter(|rest| home.key == key && rest.starts_with(char::is_alphabetic)) {
                _ if home.key == key && home.head == id => String::new(),
                Some(rest) => rest.to_owned(),
                None => words,
            }
        };
        let is_split = |id| {
            let targets = migration.targets.get(&id).into_iter().flatten();
            targets.filter(|&&target| step.trait_of(id, target) == group).nth(1).is_some()
        };
        let names = method_names(model, gaps.iter().copied(), prefix, is_split);
        let (owner, first) = (self.traits.len(), self.methods.len());
        for &gap in gaps {
            let (identity, next) = (Identity::of(gap), self.methods.len());
            let number = *self.numbers.entry(identity).or_insert(next);
            if number == next {
                self.methods.push(Method { number, name: names[&identity].clone(), owner, gap, is_required: true });
            }
            self.methods[number].is_required &= gap.is_required;
        }
        let suffix = other.map(|head| format!("As{}", model.name_in(step.to.module, head)));
        let name = step.trait_name() + &suffix.unwrap_or_default();
        let path = module.iter().chain([&name]).map(|part| ident(part));
        let path = quote!(super #(::#path)*);
        self.traits.push(Trait { key, name, module, path, methods: (first..self.methods.len()).collect() });
    }

    pub(super) fn method(&self, gap: &Gap<'a>) -> &Method<'r, 'a> {
        let numbers: &HashMap<Identity<'_>, _> = &self.numbers;
        &self.methods[numbers[&Identity::of(gap)]]
    }

    pub(super) fn private_path(&self, id: TypeId) -> TokenStream {
        self.emitter.path_from(Place::Private(self.step), id)
    }

    /// Each trait, with the key of its definition.
    pub(super) fn declarations(&self) -> impl Iterator<Item = (&'e str, TokenStream)> {
        let (from, to) = (self.step.from.contract.version, self.step.to.contract.version);
        self.traits.iter().map(move |Trait { key, name, module, methods, .. }| {
            let (subject, path) = match module {
                Some(module) => (format!("`{module}` of "), format!("{module}::{name}")),
                None => (String::new(), name.clone()),
            };
            let doc = format!(" What only you can say about turning {from} into {to}.");
            let message = format!("`{{Self}}` does not say how {subject}version {from} becomes {to}");
            let note = format!(
                "implement the contract's `migrate::{path}`: it has a method for each value that cannot be carried over"
            );
            let methods = methods.iter().map(|&number| self.signature(&self.methods[number], Place::Public(key)));
            let name = ident(name);
            let declaration = quote! {
                #[doc = #doc]
                #[diagnostic::on_unimplemented(message = #message, note = #note)]
                pub trait #name { #(#methods)* }
            };
            (*key, declaration)
        })
    }

    fn signature(
        &self,
        &Method { ref name, gap, is_required, .. }: &Method<'r, 'a>,
        place: Place<'_, '_>,
    ) -> TokenStream {
        let (emitter, value) = (self.emitter, value_of(gap));
        let (name, owner, runtime) = (ident(name), emitter.path_from(place, gap.owner), &emitter.options.runtime);
        let result = match value.as_ref().map(|value| emitter.unboxed_type(value, &|id| emitter.path_from(place, id))) {
            Some(value) if is_required => quote!(Fill<#value>),
            Some(value) => quote!(Fill<#runtime::Omittable<#value>>),
            None => quote!(Consent),
        };
        let subject = match gap.subject {
            GapSubject::Document => "The whole document".to_owned(),
            GapSubject::Value => "This type".to_owned(),
            GapSubject::Field(key, ..) | GapSubject::LostField(key, _) => format!("The property {}", code(key)),
            GapSubject::LostKey => "A key that is not declared".to_owned(),
        };
        let occasion = match gap.reason {
            _ if value.is_none() => "has no place in the other version. This is asked before its value is lost",
            Reason::Unfit if matches!(gap.subject, GapSubject::Value) => {
                "takes other values. This is asked for each one that cannot be carried over"
            }
            Reason::Missing => "is required. This is asked when `old` has no value for it",
            Reason::Unfit => "takes other values. This is asked when `old` has none that can be carried over",
            Reason::Null => "means something else by null. This is asked when `old` has null, or nothing that fits",
            Reason::Undeclared if is_required => {
                "is required. This is asked even when `old` has it as an undeclared key"
            }
            Reason::Undeclared => {
                "is not declared in `old`. This is asked when `old` has it all the same, perhaps out of date"
            }
            Reason::Always => "may have changed its meaning. This is asked even when the value in `old` would fit",
        };
        let docs = attributes([format!("{subject} {occasion}.")]);
        quote!(#(#docs)* fn #name(&self, old: &#owner) -> #runtime::#result;)
    }

    /// An expression that asks a method of `rules` about `site`.
    pub(super) fn call(&self, number: usize) -> TokenStream {
        let Method { name, gap, is_required, .. } = &self.methods[number];
        let name = ident(name);
        let answer = quote!(rules.#name(site.old()?));
        match value_of(gap).map(|value| self.emitter.codec(&unconstrained(&value)).value) {
            Some(codec) if *is_required => quote!(site.filled(#answer, &#codec)),
            Some(codec) => quote!(site.filled_or_absent(#answer, &#codec)),
            None => quote!(site.dropped(#answer)),
        }
    }
}

/// The type that a rule gives, unless it only consents.
fn value_of<'a>(gap: &Gap<'a>) -> Option<Type<'a>> {
    match &gap.subject {
        GapSubject::Document | GapSubject::Value => Some(Type::Named(gap.target)),
        GapSubject::Field(_, _, value) => Some(value.clone()),
        GapSubject::LostField(..) | GapSubject::LostKey => None,
    }
}

/// A value's Rust type, with a codec that needs no module's tables. The finished document is checked as a whole.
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

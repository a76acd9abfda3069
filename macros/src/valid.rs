//! The mistakes that show in the item's own text.

use proc_macro2::Span;
use quote::ToTokens;
use syn::Error;

use crate::ast::{Body, Field, Item, Payload, Side, Variant};
use crate::attr::{Attrs, Group, is_same_path, serde_default};
use crate::ty;

fn error(span: Span, problem: &str, help: &str) -> Error {
    Error::new(span, format!("{problem}\n  help: {help}"))
}

/// Mistakes that leave the meaning of the item in doubt.
pub(crate) fn check_declaration(item: &Item, errors: &mut Vec<Error>) {
    if item.is_transparent() {
        return check_transparent(item, errors);
    }
    let name = &item.input.ident;
    let contracts = item.contracts();
    if contracts.is_empty() && errors.is_empty() {
        let help = "name a generated type, as in `#[contract(Triage)]`; \
                    a newtype around a plain value takes `#[contract(transparent)]`";
        errors.push(error(name.span(), &format!("`{name}` does not say which contract it stands for"), help));
    }
    for parameter in contracts.iter().filter_map(|contract| ty::parameter_in(contract, &item.input.generics)) {
        let problem = format!("`{parameter}` is a parameter, so `cargo check` cannot know which contract it is");
        errors.push(error(parameter.span(), &problem, "name the generated types themselves; there may be several"));
    }
    if item.side == Side::Consumer {
        check_reader(item, "deserialize", |group| group.deserialize, errors);
        check_reader(item, "from_json", |group| group.from_json, errors);
    }
    if let Body::Enum(variants) = &item.body {
        check_enum(item, variants, errors);
    }
    for field in item.fields() {
        check_options(item, field, errors);
    }
}

fn check_transparent(item: &Item, errors: &mut Vec<Error>) {
    let name = &item.input.ident;
    let fields = item.fields();
    let wrapped: Vec<_> = fields.iter().filter(|field| !ty::is_phantom(field.ty)).collect();
    match (&item.body, wrapped.as_slice()) {
        (Body::Struct(_), [field]) => {
            if let Some(own) = ty::mention(field.ty.to_token_stream(), &|ident| ident == "Self" || ident == name) {
                let help = "name the generated newtype as its contract, in place of `transparent`";
                errors.push(error(
                    own.span(),
                    &format!("`{name}` contains itself, so it cannot be `transparent`"),
                    help,
                ));
            }
        }
        _ => errors.extend(item.attrs.transparent.map(|span| {
            error(
                span,
                "`transparent` is for a struct with one field",
                "name a contract instead, as in `#[contract(Triage)]`",
            )
        })),
    }
    let own_words = item.attrs.words.iter().filter(|word| *word != "transparent" && *word != "crate");
    for word in own_words.chain(fields.iter().flat_map(|field| &field.attrs.words)) {
        let help = format!("put it on the struct or field that uses `{name}`");
        errors.push(error(word.span(), &format!("`{word}` has no effect on a `transparent` type"), &help));
    }
}

/// An `option` that gives a way from a document to the item, with no other input.
fn check_reader(item: &Item, option: &str, given: fn(&Group) -> Option<Span>, errors: &mut Vec<Error>) {
    let contracts = item.contracts();
    let mut count = 0;
    for (group, span) in item.attrs.groups.iter().filter_map(|group| Some((group, given(group)?))) {
        count += contracts.iter().filter(|contract| group.holds_for(contract)).count();
        if count > 1 {
            let problem = format!("`{option}` goes through one contract, and would have to guess among several");
            let help =
                format!("put it beside one of them, as in `#[contract(v1::Triage)] #[contract(v2::Triage, {option})]`");
            errors.push(error(span, &problem, &help));
        } else if let Some(local) = item.locals().first() {
            let problem = format!("`{option}` has no value for the `local` field `{}`", local.name.text);
            errors.push(error(span, &problem, "read the contract's type, and pass it to `from_contract`"));
        }
    }
}

fn check_enum(item: &Item, variants: &[Variant], errors: &mut Vec<Error>) {
    if !item.is_fallible() {
        for word in item.attrs.words.iter().filter(|word| *word == "ignore" || *word == "partial") {
            let problem = format!("`From` needs a variant for every value, so `{word}` cannot leave one out");
            errors.push(error(
                word.span(),
                &problem,
                "add the variant, or add `try_from` to refuse that value at run time",
            ));
        }
    }
    for variant in variants {
        check_renames(item, &variant.attrs, errors);
        if let Payload::Value(_) = variant.payload {
            for word in variant.attrs.words.iter().filter(|word| *word != "rename") {
                let problem = format!("`{word}` is about named fields, and `{}` has none", variant.ident);
                errors.push(error(word.span(), &problem, "put it on the type that the variant holds"));
            }
        }
        if item.side == Side::Consumer {
            for span in variant.fields().iter().filter_map(|field| field.attrs.local) {
                let help = "keep the field in a struct around the enum";
                errors.push(error(
                    span,
                    "a variant cannot have a `local` field, as the value decides which variant is built",
                    help,
                ));
            }
        }
    }
}

fn check_options(item: &Item, field: &Field, errors: &mut Vec<Error>) {
    check_renames(item, &field.attrs, errors);
    for word in &field.attrs.words {
        let is_judged = word == "try_from" || word == "absent_as_none" || word == "none_as_absent";
        if field.is_local() && word != "local" {
            let problem = format!("`{word}` has no effect on a `local` field, which is no part of the contract");
            errors.push(error(word.span(), &problem, "remove one of the two"));
        } else if field.is_flattened() && word != "flatten" && !field.is_local() {
            let problem = format!("`{word}` has no effect on a flattened field, which stands for no one property");
            errors.push(error(word.span(), &problem, "put it on a field of the type that is flattened"));
        } else if item.side == Side::Producer && (word == "flatten" || word == "path") {
            let help = "give the producer a field for each property, and a producer of its own for a nested object";
            errors.push(error(word.span(), &format!("`{word}` is for consumers"), help));
        } else if is_judged && field.attrs.with.is_some() {
            let problem =
                format!("`{word}` has no effect beside a function of your own, which gets the value as it is");
            errors.push(error(word.span(), &problem, "remove it; a function that can fail goes in `try_with`"));
        }
    }
    if let Some(parameter) = ty::parameter_in(field.ty, &item.input.generics).filter(|_| field.is_flattened()) {
        let problem = format!("`{parameter}` is a parameter, so `cargo check` cannot know which properties it uses");
        errors.push(error(parameter.span(), &problem, "flatten a concrete type"));
    }
}

fn check_renames(item: &Item, attrs: &Attrs, errors: &mut Vec<Error>) {
    let mut seen = Vec::new();
    for rename in &attrs.renames {
        let scope = rename.contract.as_ref().map(ty::written);
        if seen.contains(&scope) {
            let help =
                "to give each version its own, write `rename(v1::Triage = \"location\", v2::Triage = \"place\")`";
            errors.push(error(rename.name.span, "there is already a name for this", help));
        }
        seen.push(scope);
        if let Some(contract) = &rename.contract
            && !item.contracts().iter().any(|named| is_same_path(named, contract))
        {
            let problem = format!("`{}` is not a contract of `{}`", ty::written(contract), item.input.ident);
            errors.push(Error::new_spanned(
                contract,
                format!("{problem}\n  help: spell it as its `#[contract(..)]` does"),
            ));
        }
    }
}

/// `#[serde(default)]` on the whole item. It does not keep the fields from being judged.
pub(crate) fn check_serde_default(item: &Item, errors: &mut Vec<Error>) {
    let has_properties = !item.is_transparent() && item.fields().iter().any(|field| !field.is_local());
    if let Some(option) = serde_default(&item.input.attrs).filter(|_| item.side == Side::Consumer && has_properties) {
        let problem =
            format!("`#[serde(default)]` would invent a value for each key that `{}` misses", item.input.ident);
        let help =
            "remove it; for a `Deserialize` that goes through the contract, add `deserialize` to `#[contract(..)]`";
        errors.push(error(option.span(), &problem, help));
    }
}

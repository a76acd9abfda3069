//! The codec for each type, such as `rt::text().max_length(200)`.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::Emitter;
use super::table::{bound, format, slice, types};
use crate::types::model::{Count, Foreign, IntegerRules, TextRules, Type};

/// An expression for a codec, and its type.
pub(super) struct Codec {
    pub(super) rust_type: TokenStream,
    pub(super) value: TokenStream,
}

impl Emitter<'_, '_> {
    pub(super) fn codec(&self, value: &Type<'_>) -> Codec {
        match value {
            Type::Never | Type::Named(_) => unit("Named"),
            Type::Null => unit("Null"),
            Type::Boolean(None) => unit("Boolean"),
            Type::Boolean(Some(only)) => holding("Exactly", only),
            Type::Integer(rules) => integer(rules),
            Type::Float(rules) => {
                let steps = [
                    step("min", rules.min.map(bound)),
                    step("max", rules.max.map(bound)),
                    step("multiple_of", rules.divisor),
                ];
                built(quote!(rt::Float), &quote!(rt::float()), &steps)
            }
            Type::Text(rules) => self.text(rules),
            Type::Raw(set) => holding("Raw", types(*set)),
            Type::Foreign(_, Foreign::Text(rules)) => holding("FormattedText", self.text(rules).value),
            Type::Foreign(_, Foreign::Number) => unit("FormattedNumber"),
            Type::Foreign(_, Foreign::Serde) => unit("ViaSerde"),
            Type::Nullable(inner) => self.around("Nullable", inner, |inner| quote!(rt::Nullable(#inner))),
            Type::List { item, length, unique } => {
                let list = self.around("List", item, |item| quote!(rt::list(#item)));
                let list = built(list.rust_type, &list.value, &[count(*length, "items")]);
                unique.map(|node| self.judged("Unique", node, &list)).unwrap_or(list)
            }
            Type::Tuple(items) => {
                let (types, values): (Vec<_>, Vec<_>) =
                    items.iter().map(|item| self.codec(item)).map(|codec| (codec.rust_type, codec.value)).unzip();
                Codec { rust_type: quote!(rt::Tuple<(#(#types,)*)>), value: quote!(rt::Tuple((#(#values,)*))) }
            }
            Type::Map { key, value, size, .. } => {
                let (map, key) = (self.around("Map", value, |value| quote!(rt::map(#value))), self.text(key).value);
                let is_constrained = key.to_string() != quote!(rt::text()).to_string();
                let steps = [step("keys", is_constrained.then_some(key)), count(*size, "keys")];
                built(map.rust_type, &map.value, &steps)
            }
            Type::Checked(node, inner) => self.judged("Checked", *node, &self.codec(inner)),
        }
    }

    fn text(&self, rules: &TextRules<'_>) -> Codec {
        let pattern = rules.pattern.map(|pattern| self.table.pattern(pattern)).map(|name| quote!(&#name));
        let steps = [count(rules.length, "length"), step("pattern", pattern), step("format", rules.format.map(format))];
        built(quote!(rt::Text), &quote!(rt::text()), &steps)
    }

    fn around(&self, wrapper: &str, inner: &Type<'_>, wrap: impl FnOnce(TokenStream) -> TokenStream) -> Codec {
        let (wrapper, Codec { rust_type, value }) = (format_ident!("{wrapper}"), self.codec(inner));
        Codec { rust_type: quote!(rt::#wrapper<#rust_type>), value: wrap(value) }
    }

    /// A codec that may ask the validator about `node`.
    fn judged(&self, wrapper: &str, node: driftlock_core::table::NodeId, Codec { rust_type, value }: &Codec) -> Codec {
        let (wrapper, node) = (format_ident!("{wrapper}"), self.table.node(node));
        Codec { rust_type: quote!(rt::#wrapper<#rust_type>), value: quote!(rt::#wrapper(#node, #value)) }
    }
}

fn unit(name: &str) -> Codec {
    let name = format_ident!("{name}");
    Codec { rust_type: quote!(rt::#name), value: quote!(rt::#name) }
}

fn holding(name: &str, argument: impl ToTokens) -> Codec {
    let path = unit(name).value;
    Codec { value: quote!(#path(#argument)), rust_type: path }
}

fn built(rust_type: TokenStream, start: &TokenStream, steps: &[TokenStream]) -> Codec {
    Codec { rust_type, value: quote!(#start #(#steps)*) }
}

fn integer(rules: &IntegerRules<'_>) -> Codec {
    let number = |value: i128| {
        let (sign, magnitude) =
            (value.is_negative().then(|| quote!(-)), Literal::u128_unsuffixed(value.unsigned_abs()));
        quote!(#sign #magnitude)
    };
    let (least, greatest) = rules.width.range();
    let mut steps = match &rules.listed {
        Some(listed) => {
            let sorted = std::collections::BTreeSet::from_iter(listed);
            vec![step("among", Some(slice(sorted.into_iter().copied().map(number))))]
        }
        None => vec![
            step("min", (rules.min != least).then(|| number(rules.min))),
            step("max", (rules.max != greatest).then(|| number(rules.max))),
            step("multiple_of", rules.divisor),
        ],
    };
    steps.push(step("plain", rules.is_plain.then(TokenStream::new)));
    let width = format_ident!("{}", rules.width.name());
    built(quote!(rt::Integer<#width>), &quote!(rt::integer()), &steps)
}

fn count(count: Count, unit: &str) -> TokenStream {
    let min = step(&format!("min_{unit}"), (count.min > 0).then(|| Literal::u32_unsuffixed(count.min)));
    let max = step(&format!("max_{unit}"), count.max.map(Literal::u32_unsuffixed));
    quote!(#min #max)
}

/// `.method(argument)`, if there is an argument.
fn step(method: &str, argument: Option<impl ToTokens>) -> TokenStream {
    let call = argument.map(|argument| {
        let method = format_ident!("{method}");
        quote!(.#method(#argument))
    });
    call.unwrap_or_default()
}

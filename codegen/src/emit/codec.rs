//! The codec expression for each type, such as `rt::text().max_length(200)`.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::Emitter;
use super::table::{bound, format, slice, types};
use crate::model::{Count, Foreign, IntegerRules, TextRules, Type};

impl Emitter<'_, '_> {
    pub(super) fn codec(&self, value: &Type<'_>) -> TokenStream {
        match value {
            Type::Never | Type::Named(_) => quote!(rt::Named),
            Type::Null => quote!(rt::Null),
            Type::Boolean(None) => quote!(rt::Boolean),
            Type::Boolean(Some(only)) => quote!(rt::Exactly(#only)),
            Type::Integer(rules) => integer(rules),
            Type::Float(rules) => {
                let steps = [
                    step("min", rules.min.map(bound)),
                    step("max", rules.max.map(bound)),
                    step("multiple_of", rules.divisor),
                ];
                quote!(rt::float() #(#steps)*)
            }
            Type::Text(rules) => self.text(rules),
            Type::Raw(set) => wrap("Raw", &types(*set)),
            Type::Foreign(_, Foreign::Text(rules)) => wrap("FormattedText", &self.text(rules)),
            Type::Foreign(_, Foreign::Number) => quote!(rt::FormattedNumber),
            Type::Foreign(_, Foreign::Serde) => quote!(rt::ViaSerde),
            Type::Nullable(inner) => wrap("Nullable", &self.codec(inner)),
            Type::List { item, length, is_unique } => {
                let (item, length, unique) =
                    (self.codec(item), count(*length, "items"), is_unique.then(|| quote!(.unique())));
                quote!(rt::list(#item) #length #unique)
            }
            Type::Tuple(items) => {
                let items = items.iter().map(|item| self.codec(item));
                quote!(rt::Tuple((#(#items,)*)))
            }
            Type::Map { key, value, size, .. } => {
                let is_constrained = key.length != Count::default() || key.pattern.is_some() || key.format.is_some();
                let (value, keys, size) =
                    (self.codec(value), step("keys", is_constrained.then(|| self.text(key))), count(*size, "keys"));
                quote!(rt::map(#value) #keys #size)
            }
            Type::Checked(node, inner) => {
                let (node, inner) = (self.table.node(*node), self.codec(inner));
                quote!(rt::Checked(#node, #inner))
            }
        }
    }

    fn text(&self, rules: &TextRules<'_>) -> TokenStream {
        let pattern = rules.pattern.map(|pattern| self.table.pattern(pattern)).map(|name| quote!(&#name));
        let steps = [count(rules.length, "length"), step("pattern", pattern), step("format", rules.format.map(format))];
        quote!(rt::text() #(#steps)*)
    }
}

fn integer(rules: &IntegerRules<'_>) -> TokenStream {
    let number = |value: i128| {
        let (sign, magnitude) =
            (value.is_negative().then(|| quote!(-)), Literal::u128_unsuffixed(value.unsigned_abs()));
        quote!(#sign #magnitude)
    };
    let (least, greatest) = rules.width.range();
    let steps = match &rules.listed {
        Some(listed) => vec![step("among", Some(slice(listed.iter().copied().map(number))))],
        None => vec![
            step("min", (rules.min != least).then(|| number(rules.min))),
            step("max", (rules.max != greatest).then(|| number(rules.max))),
            step("multiple_of", rules.divisor),
        ],
    };
    let (width, plain) = (format_ident!("{}", rules.width.name()), rules.is_plain.then(|| quote!(.plain())));
    quote!(rt::integer::<#width>() #(#steps)* #plain)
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

fn wrap(wrapper: &str, inner: &TokenStream) -> TokenStream {
    let wrapper = format_ident!("{wrapper}");
    quote!(rt::#wrapper(#inner))
}

//! The values that a field can have, as the runtime's `Shape`.

use driftlock_core::table::{Keyword, NodeId};
use driftlock_core::text::Decimal;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::emit::Emitter;
use crate::types::identifier::ident;
use crate::types::model::{FloatRules, Kind, ModuleId, Type, TypeId, Width};

impl Emitter<'_, '_> {
    pub(super) fn shape(&self, value: &Type<'_>) -> TokenStream {
        let around = |wrapper: &str, inner| {
            let (wrapper, inner) = (format_ident!("{wrapper}"), self.shape(inner));
            quote!(S::#wrapper(&#inner))
        };
        match value {
            Type::Never => quote!(S::Never),
            Type::Null => quote!(S::Null),
            Type::Boolean(_) => quote!(S::Bool),
            Type::Integer(rules) if rules.width == Width::U128 => {
                let least = Literal::i128_unsuffixed(rules.min);
                quote!(S::Wide(#least))
            }
            Type::Integer(rules) => integer(rules.min, rules.max),
            Type::Float(rules) => number(rules, rules.divisor),
            Type::Text(rules) => rules.format.map_or(quote!(S::Text), |format| {
                let name = format.name();
                quote!(S::Formatted(#name))
            }),
            Type::Raw(_) => quote!(S::Any),
            Type::Foreign(path, _) => plain(&path.replace(' ', "")).unwrap_or_else(|| quote!(S::Mapped(#path))),
            Type::Named(id) => self.named_shape(*id),
            Type::Nullable(inner) => around("Nullable", inner),
            Type::List { item, .. } => around("List", item),
            Type::Map { value, .. } => around("Map", value),
            Type::Tuple(items) => {
                let items = items.iter().map(|item| self.shape(item));
                quote!(S::Tuple(&[#(#items),*]))
            }
            Type::Checked(node, inner) => match &**inner {
                Type::Float(rules) => number(rules, self.finest_divisor(*node)),
                inner => self.shape(inner),
            },
        }
    }

    /// Of the `multipleOf`s that may apply with a node, the one with the most decimal places.
    fn finest_divisor(&self, node: NodeId) -> Option<&str> {
        let graph = &self.model.graph;
        let keywords = graph.applied_with(node).into_iter().flat_map(|node| graph.keywords(node));
        let divisors =
            keywords.filter_map(|keyword| if let Keyword::MultipleOf(own) = *keyword { Some(own) } else { None });
        divisors.min_by_key(|divisor| Decimal::new(divisor).last_place())
    }

    pub(super) fn form(&self, id: TypeId) -> TokenStream {
        match self.model[id].kind {
            Kind::Struct(_) | Kind::Positional(_) => quote!(F::Struct),
            Kind::Constants(_, None) => quote!(F::Enum),
            Kind::Constants(..) | Kind::Union { .. } => quote!(F::Union),
            Kind::Newtype(_) => quote!(F::Newtype),
        }
    }

    fn named_shape(&self, id: TypeId) -> TokenStream {
        let named = &self.model[id];
        let constructor = match &named.kind {
            Kind::Struct(_) | Kind::Positional(_) => quote!(object),
            kind if kind.labels().is_some() => quote!(labels),
            Kind::Constants(_, None) => quote!(constants),
            Kind::Constants(..) | Kind::Union { .. } => quote!(union),
            Kind::Newtype(_) => quote!(newtype),
        };
        let module =
            if named.module == self.module { quote!(HERE) } else { self.public_path(named.module).into_token_stream() };
        let name = ident(&named.name).to_string();
        quote!(S::#constructor(#module, #name))
    }

    /// Such as `triage::v2_0_0`.
    pub(super) fn public_path(&self, module: ModuleId) -> String {
        self.model[module].path.each_ref().map(|name| ident(name).to_string()).join("::")
    }
}

pub(super) fn signed(value: i128) -> TokenStream {
    let (sign, digits) = (value.is_negative().then(|| quote!(-)), Literal::u128_unsuffixed(value.unsigned_abs()));
    quote!(#sign #digits)
}

fn integer(least: i128, most: i128) -> TokenStream {
    let bound = |value: i128| match value {
        _ if value == i64::MIN.into() => quote!(drift::MIN),
        _ if value == i64::MAX.into() => quote!(drift::MAX),
        _ => signed(value),
    };
    let (least, most) = (bound(least), bound(most));
    quote!(S::Integer(#least, #most))
}

fn number(FloatRules { min, max, .. }: &FloatRules<'_>, divisor: Option<&str>) -> TokenStream {
    let words = match (min, max) {
        (Some(min), Some(max)) => format!("from {} to {}", min.literal, max.literal),
        (Some(min), None) => format!("from {} with no maximum", min.literal),
        (None, Some(max)) => format!("up to {} with no minimum", max.literal),
        (None, None) => "with no bounds".to_owned(),
    };
    let size = [min, max]
        .map(|bound| bound.map_or(f64::INFINITY, |bound| bound.nearest.abs()))
        .into_iter()
        .fold(0.0, f64::max);
    let last_dense = f64::from(1_u32 << f32::MANTISSA_DIGITS);
    // Multiples with a fraction stay apart while neighbouring floats are closer than their last decimal place.
    let is_too_fine = |divisor: &&str| {
        let place = i32::try_from(Decimal::new(divisor).last_place()).unwrap_or(i32::MIN);
        place < 0 && (place < f32::MIN_10_EXP || size > last_dense / 2.0 * 10_f64.powi(place))
    };
    match divisor.filter(is_too_fine) {
        Some(divisor) => {
            let words = format!("{words}, in steps of {divisor},");
            quote!(S::Number(#words, drift::InF32::TooCoarse))
        }
        None if size <= last_dense => quote!(S::Number(#words, drift::InF32::Fits)),
        None => quote!(S::Number(#words, drift::InF32::OutOfRange)),
    }
}

/// The shape of a mapped type that the derives judge by shape alone, and so must not find opaque.
fn plain(path: &str) -> Option<TokenStream> {
    match path.strip_suffix('>').and_then(|path| path.split_once('<')) {
        Some(("Option", inner)) => return plain(inner).map(|inner| quote!(S::Nullable(&#inner))),
        Some(("Vec", inner)) => return plain(inner).map(|inner| quote!(S::List(&#inner))),
        _ => {}
    }
    Some(match (path, path.split_at_checked(1)?) {
        ("bool", _) => quote!(S::Bool),
        ("String", _) => quote!(S::Text),
        ("f64", _) => number(&FloatRules::default(), None),
        ("i8" | "i16" | "i32" | "i64" | "i128", (_, bits)) => {
            let most = i128::MAX >> (128 - bits.parse::<u32>().ok()?);
            integer(-most - 1, most)
        }
        ("u8" | "u16" | "u32" | "u64", (_, bits)) => integer(0, (1 << bits.parse::<u32>().ok()?) - 1),
        _ => return None,
    })
}

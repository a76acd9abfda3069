//! Has typify declare the structs and enums, and box the ones that hold themselves.
//!
//! typify sees only a subset that it handles exactly: shapes without constraints, under numbered
//! names. That keeps it from sorting fields, merging names or choosing a union's layout.

mod rename;
mod subset;

use proc_macro2::TokenStream;
use syn::visit_mut::VisitMut;
use syn::{Fields, GenericArgument, Item, PathArguments};
use typify::{TypeSpace, TypeSpaceSettings};

use self::rename::{BoxLarge, Renamer};
use self::subset::{Placeholder, Subset};
use crate::types::model::{Model, ModuleId, Type, TypeId};

/// The items that typify declared, with the types inside them named as their modules name them.
pub(super) struct Declarations {
    types: Vec<Option<Item>>,
    /// For each module, the target of each of its aliases.
    aliases: Vec<Vec<Option<syn::Type>>>,
}

impl Declarations {
    pub(super) fn new(model: &Model<'_>, large: &[bool], runtime: &TokenStream) -> Self {
        let subset = Subset::of(model);
        let mut settings = TypeSpaceSettings::default();
        settings.with_map_type("BTreeMap");
        for index in 0..subset.leaves.len() {
            let name = Placeholder::Leaf(index).to_string();
            settings.with_replacement(&name, &name, std::iter::empty());
        }
        let mut space = TypeSpace::new(&settings);
        space.add_ref_types(subset.definitions).expect("typify takes every schema of the subset");

        let mut declarations = Self {
            types: vec![None; model.types.len()],
            aliases: model.modules.iter().map(|module| vec![None; module.aliases.len()]).collect(),
        };
        let renamers: Vec<_> = (0..model.modules.len())
            .map(|module| Renamer::new(model, ModuleId(module), runtime, &subset.leaves))
            .collect();
        for (placeholder, mut item) in declared_items(space.to_stream()) {
            let module = match placeholder {
                Placeholder::Named(id) => model[id].module,
                Placeholder::Alias(module, _) => module,
                Placeholder::Leaf(_) => continue,
            };
            BoxLarge(large).visit_item_mut(&mut item);
            (&renamers[module.0]).visit_item_mut(&mut item);
            match (placeholder, item) {
                (Placeholder::Named(id), item) => declarations.types[id.0] = Some(item),
                (Placeholder::Alias(module, index), Item::Struct(newtype)) => {
                    declarations.aliases[module.0][index] = newtype.fields.into_iter().next().map(|field| field.ty);
                }
                _ => {}
            }
        }
        declarations
    }

    /// A struct or enum, still under its numbered names and without attributes.
    pub(super) fn item(&self, id: TypeId) -> &Item {
        self.types[id.0].as_ref().expect("typify declares every definition")
    }

    pub(super) fn alias(&self, module: ModuleId, index: usize) -> &syn::Type {
        self.aliases[module.0][index].as_ref().expect("typify declares every definition")
    }
}

/// Picks the structs and enums out of typify's output. Its impls and attributes are never parsed.
fn declared_items(output: TokenStream) -> Vec<(Placeholder, Item)> {
    use proc_macro2::TokenTree::{Group, Ident};

    let tokens: Vec<_> = output.into_iter().collect();
    let declared = tokens.windows(3).filter_map(|window| {
        let [Ident(keyword), Ident(name), Group(body)] = window else { return None };
        let placeholder = Placeholder::parse(&name.to_string()).filter(|_| keyword == "struct" || keyword == "enum")?;
        let end = (body.delimiter() == proc_macro2::Delimiter::Parenthesis).then(|| quote::quote!(;));
        let mut item: Item = syn::parse_quote!(pub #keyword #name #body #end);
        if let Item::Enum(declared) = &mut item {
            declared.variants.iter_mut().for_each(|variant| hold_one_value(&mut variant.fields));
        }
        Some((placeholder, item))
    });
    declared.collect()
}

/// typify spreads a tuple over its variant's fields. Ours each hold one value.
fn hold_one_value(fields: &mut Fields) {
    if let Fields::Unnamed(spread) = fields
        && spread.unnamed.len() > 1
    {
        let items = spread.unnamed.iter().map(|field| &field.ty);
        *spread = syn::parse_quote!(((#(#items),*)));
    }
}

/// The type that is `written` for a variant's value without its box, and whether it has one.
pub(super) fn unboxed<'t>(value: &Type<'_>, written: &'t syn::Type) -> (&'t syn::Type, bool) {
    if let (Type::Named(_), syn::Type::Path(syn::TypePath { path, .. })) = (value.unchecked(), written)
        && let Some(PathArguments::AngleBracketed(list)) = path.segments.last().map(|last| &last.arguments)
        && let Some(GenericArgument::Type(inner)) = list.args.first()
    {
        return (inner, true);
    }
    (written, false)
}

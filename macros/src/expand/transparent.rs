//! The impls of a `transparent` newtype, which is judged wherever it is used, as its field would be.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

use super::{implement, side, variable};
use crate::ast::{Field, Item, Side};
use crate::ty;

pub(super) fn expand(item: &Item) -> TokenStream {
    let (phantoms, wrapped): (Vec<_>, Vec<_>) = item.fields().into_iter().partition(|field| ty::is_phantom(field.ty));
    let [Field { member, ty, .. }] = wrapped[..] else { return TokenStream::new() };
    let (side, value) = (side(item), variable("value"));
    // `impl Trait<Other, (Via,)> for Item where Field: Trait<Other, Via>`
    let forward = |name: TokenStream| {
        let parameters = [parse_quote!(__Other), parse_quote!(__Via)];
        implement(item, &parameters, &quote!(#name<__Other, (__Via,)>), &quote!(#ty: #name<__Other, __Via>))
    };
    let target = implement(
        item,
        &[parse_quote!(__Via)],
        &quote!(__drift::Target<#side, (__Via,)>),
        &quote!(#ty: __drift::Target<#side, __Via>),
    );
    let mut impls = quote! {
        #target {
            const HOLDS: &'static __drift::Holds = <#ty as __drift::Target<#side, __Via>>::HOLDS;
        }
    };

    impls.extend(match item.side {
        Side::Consumer => {
            let (take, keep) = (forward(quote!(__drift::Take)), forward(quote!(__drift::Keep)));
            let phantoms: Vec<_> = phantoms.iter().map(|field| &field.member).collect();
            let wrap = |inner| quote!(Self { #member: #inner, #(#phantoms: ::core::marker::PhantomData,)* });
            let lent = wrap(quote!(<#ty as __drift::FromCow<'__text, __Mode>>::from_cow(#value)));
            let (parameters, name) =
                ([parse_quote!('__text), parse_quote!(__Mode)], quote!(__drift::FromCow<'__text, __Mode>));
            let from_cow = implement(item, &parameters, &name, &quote!(#ty: #name));
            let taken = wrap(quote!(<#ty as __drift::Take<__Other, __Via>>::take(#value)?));
            let kept = wrap(quote!(<#ty as __drift::Keep<__Other, __Via>>::keep(#value)));
            quote! {
                #from_cow {
                    #[inline]
                    fn from_cow(#value: __drift::Cow<'__text, str>) -> Self { #lent }
                }
                #take {
                    fn take(#value: __Other) -> ::core::result::Result<Self, __drift::ConvertError> {
                        ::core::result::Result::Ok(#taken)
                    }
                }
                #keep {
                    fn keep(#value: __Other) -> Self { #kept }
                }
            }
        }
        Side::Producer => {
            let give = forward(quote!(__drift::Give));
            quote! {
                #give {
                    fn give(self) -> ::core::result::Result<__Other, __drift::ConvertError> {
                        <#ty as __drift::Give<__Other, __Via>>::give(self.#member)
                    }
                }
            }
        }
    });
    impls
}

/// Lets a type whose contract is unknown pass as a field of any other, as its own error stops the build.
pub(super) fn stub(item: &Item) -> TokenStream {
    let side = side(item);
    let target = implement(item, &[], &quote!(__drift::Target<#side, ()>), &quote!());
    let other = [parse_quote!(__Other)];
    let conversion = match item.side {
        Side::Consumer => {
            let head = implement(item, &other, &quote!(__drift::Take<__Other, ()>), &quote!());
            quote!(#head { fn take(_: __Other) -> ::core::result::Result<Self, __drift::ConvertError> { __drift::stopped() } })
        }
        Side::Producer => {
            let head = implement(item, &other, &quote!(__drift::Give<__Other, ()>), &quote!());
            quote!(#head { fn give(self) -> ::core::result::Result<__Other, __drift::ConvertError> { __drift::stopped() } })
        }
    };
    quote! {
        #target { const HOLDS: &'static __drift::Holds = &__drift::Holds::Reported; }
        #conversion
    }
}

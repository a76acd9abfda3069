//! The methods that generated unions and inner types have. Generated code only lists the types.

/// Gives unions `From` each branch, and accessors.
///
/// An entry is `Variant(Type) as_name into_name [flags]`. The flag `boxed` says that the variant boxes its value, `text`
/// that it is a `String`, `list` that it is the only list, and `ambiguous` that its type does not tell the variant, so
/// that there is no `From`.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_unions {
    ($($union:ident { $($variant:ident($value:ty) $($borrow:ident $take:ident)? $([$($flag:ident)+])?),* })*) => {$(
        #[automatically_derived]
        impl $crate::__private::drift::Union for $union {}

        #[allow(unreachable_patterns)]
        impl $union {$(
            $crate::__impl_unions!(@accessors $variant($value) [$($($flag)+)?] $($borrow $take)?);
        )*}

        $($crate::__impl_unions!(@from $union $variant($value) [$($($flag)+)?]);)*
    )*};
    (@accessors $variant:ident($value:ty) $flags:tt) => {};
    (@accessors $variant:ident($value:ty) $flags:tt $borrow:ident $take:ident) => {
        /// The value, if this is that variant.
        #[must_use]
        pub fn $borrow(&self) -> ::core::option::Option<&$value> {
            match self {
                Self::$variant(value) => ::core::option::Option::Some(value),
                _ => ::core::option::Option::None,
            }
        }

        /// Takes the value, if this is that variant.
        #[must_use]
        pub fn $take(self) -> ::core::option::Option<$value> {
            match self {
                Self::$variant(value) => ::core::option::Option::Some($crate::__impl_unions!(@unbox $flags value)),
                _ => ::core::option::Option::None,
            }
        }
    };
    (@unbox [boxed $($flag:ident)*] $value:ident) => { *$value };
    (@unbox $flags:tt $value:ident) => { $value };
    (@from $union:ident $variant:ident($value:ty) [$(boxed)? ambiguous]) => {};
    (@from $union:ident $variant:ident($value:ty) [text]) => {
        $crate::__impl_unions!(@from $union $variant($value) []);
        $crate::__impl_unions!(@from $union $variant(&str) [into]);
    };
    (@from $union:ident $variant:ident($value:ty) [list]) => {
        $crate::__impl_unions!(@from $union $variant($value) []);

        #[automatically_derived]
        impl $crate::__private::drift::OneList for $union {
            type List = $value;
        }
    };
    (@from $union:ident $variant:ident($value:ty) [$($converted:ident)?]) => {
        #[automatically_derived]
        impl ::core::convert::From<$value> for $union {
            fn from(value: $value) -> Self {
                Self::$variant($crate::__impl_unions!(@convert value $($converted)?))
            }
        }
    };
    (@convert $value:ident) => { $value };
    (@convert $value:ident $converted:ident) => { ::core::convert::From::from($value) };
}

/// Lets types that are no [`Contract`](crate::Contract) be read and written by themselves.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_inner {
    ($($inner:ident)*) => {$(
        #[allow(clippy::wrong_self_convention, clippy::trivially_copy_pass_by_ref)]
        impl $inner {
            /// Reads strict JSON.
            ///
            /// # Errors
            ///
            /// When the text is not JSON, breaks this type's schema or is past the limits of its contract.
            pub fn from_json(text: &str) -> ::core::result::Result<Self, $crate::Rejection> {
                $crate::__private::from_json(text)
            }

            /// Writes compact JSON.
            ///
            /// # Errors
            ///
            /// When the value breaks this type's schema.
            pub fn to_json(&self) -> ::core::result::Result<::std::string::String, $crate::Rejection> {
                $crate::__private::to_json(self)
            }
        }
    )*};
}

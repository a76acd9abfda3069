//! The impls of enums of constants, as generated code asks for them.
//!
//! An open enum ends in `else Variant = codec => node;`, for the values that it does not list.

/// Implements `Wire`, `Display` and `FromStr` for an enum of strings, from a list like `[Water "water"]`.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_labels {
    ($type:ty, $node:expr, $proof:expr; [$($name:ident $label:literal),*]; $(else $other:ident = $($rest:tt)+)?) => {
        impl $type {
            const LABELS: $crate::__private::NameIndex<'static> =
                const { &$crate::__private::Names::new([$($label),*]) }.index();

            $crate::__impl_labels!(@as_str [$($name $label),*] $($other)?);
        }

        $crate::__impl_constants! {
            @wire $type, $node, $proof, [$($name),*],
            |json| json.label(Self::LABELS, Self::ALL),
            |own, json| json.string(own.as_str());
            $($other = $($rest)+)?
        }

        #[automatically_derived]
        impl ::core::fmt::Display for $type {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        #[automatically_derived]
        impl ::core::str::FromStr for $type {
            type Err = $crate::Rejection;

            fn from_str(label: &str) -> ::core::result::Result<Self, $crate::Rejection> {
                $crate::__private::from_label(label, Self::LABELS, Self::ALL)
            }
        }
    };
    (@as_str $labels:tt) => {
        /// The label, as documents spell it.
        #[must_use]
        pub const fn as_str(self) -> &'static str {
            Self::LABELS.name(self as usize)
        }
    };
    (@as_str [$($name:ident $label:literal),*] $other:ident) => {
        /// The label, as documents spell it.
        #[must_use]
        pub fn as_str(&self) -> &str {
            match self {
                $(Self::$name => $label,)*
                Self::$other(label) => label,
            }
        }
    };
}

/// Implements `Wire` for an enum that has the `VALUES` of any JSON, from a list like `[Low 0]` of their indices.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_constants {
    (@wire $type:ty, $node:expr, $proof:expr, [$($name:ident),*],
        |$input:ident| $decode:expr, |$own:ident, $output:ident| $encode:expr;
        $($other:ident = $codec:expr => $unknown:expr;)?
    ) => {
        impl $type {
            /// Every value that the schema lists, in its order.
            pub const ALL: &'static [Self] = &[$(Self::$name),*];
        }

        #[automatically_derived]
        impl $crate::__private::Wire for $type {
            const NODE: $crate::__private::Node<'static> = $node;

            $crate::__impl_constants!(@read $proof, |$input| $decode $(, $other, $codec)?);

            #[inline]
            fn encode(&self, json: &mut $crate::__private::Writer) {
                $proof.write(json, |$output| match self {
                    $(Self::$other(value) => $output.unknown($unknown).value(value, &$codec),)?
                    $own => $encode,
                });
            }
        }
    };
    (@read $proof:expr, |$json:ident| $decode:expr) => {
        #[inline]
        fn decode($json: &mut $crate::__private::Reader<'_>) -> $crate::__private::Decoded<Self> {
            $json.prove_if($proof)?;
            $decode
        }
    };
    (@read $proof:expr, |$json:ident| $decode:expr, $other:ident, $codec:expr) => {
        fn decode($json: &mut $crate::__private::Reader<'_>) -> $crate::__private::Decoded<Self> {
            $json.prove_if($proof)?;
            $json.or_unknown(|$json| $decode, &$codec, Self::$other)
        }

        fn check($json: &mut $crate::__private::Reader<'_>) -> $crate::__private::Decoded<()> {
            $json.prove_if($proof)?;
            $json.check_or_unknown(|$json| $decode, &$codec, Self::$other)
        }
    };

    ($type:ty, $node:expr, $proof:expr; [$($name:ident $index:literal),*]; $(else $other:ident = $($rest:tt)+)?) => {
        $crate::__impl_constants! {
            @wire $type, $node, $proof, [$($name),*],
            |json| {
                static INDEX: $crate::__private::ConstantIndex = $crate::__private::ConstantIndex::new();
                json.constant(&INDEX, Self::VALUES, Self::ALL)
            },
            |own, json| match own {
                $(Self::$name => json.constant(&Self::VALUES[$index]),)*
                $(Self::$other(_) => {})?
            };
            $($other = $($rest)+)?
        }
    };
}

//! The tables as generated code writes them: a row for each member, in braces that are nested like its slots.

/// Implements `Wire` for a struct. A row is like `Required id "id": Text = text();`.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_struct {
    ($type:ty, $layout:ident, $node:expr, $proof:expr; $($groups:tt)*) => {
        #[automatically_derived]
        impl $crate::__private::Composite for $type {
            type Slots = <Self as $crate::__private::drift::Described>::Slots;
            type Members = ($($crate::__impl_struct!(@types $groups),)*);
            const MEMBERS: &'static Self::Members = &($($crate::__impl_struct!(@codecs $groups),)*);
            const LAYOUT: $crate::__private::Layout = $crate::__impl_struct!(@layout $layout $($groups)*);
            const PROOF: $crate::__private::Proof = $proof;
        }

        #[automatically_derived]
        impl $crate::__private::Wire for $type {
            const NODE: $crate::__private::Node<'static> = $node;

            fn decode(json: &mut $crate::__private::Reader<'_>) -> $crate::__private::Decoded<Self> {
                $crate::__private::decode_struct(json, <Self as $crate::__private::drift::Described>::close)
            }

            #[inline]
            fn check(json: &mut $crate::__private::Reader<'_>) -> $crate::__private::Decoded<()> {
                $crate::__private::check_struct::<Self>(json)
            }

            fn encode(&self, json: &mut $crate::__private::Writer) {
                $crate::__private::encode_struct::<Self>(($($crate::__impl_struct!(@values self $groups),)*), json);
            }
        }
    };

    (@types { $($kind:ident $field:tt $($key:literal)?: $codec:ty = $value:expr;)+ }) => {
        ($($crate::__private::$kind<$codec>,)+)
    };
    (@types { $($groups:tt)+ }) => { ($($crate::__impl_struct!(@types $groups),)+) };

    (@codecs { $($kind:ident $field:tt $($key:literal)?: $codec:ty = $value:expr;)+ }) => {
        ($($crate::__private::$kind::new(::core::concat!(",\"", $($key,)? "\":"), $value),)+)
    };
    (@codecs { $($groups:tt)+ }) => { ($($crate::__impl_struct!(@codecs $groups),)+) };

    (@values $own:tt { $($kind:ident $field:tt $($key:literal)?: $codec:ty = $value:expr;)+ }) => {
        ($(&$own.$field,)+)
    };
    (@values $own:tt { $($groups:tt)+ }) => { ($($crate::__impl_struct!(@values $own $groups),)+) };

    (@layout Object $($kind:ident $field:tt $($key:literal)?: $codec:ty = $value:expr;)*) => {
        $crate::__private::Layout::Object(const { &$crate::__private::Names::new([$($($key,)?)*]) }.index())
    };
    (@layout Object $({ $($inner:tt)+ })+) => { $crate::__impl_struct!(@layout Object $($($inner)+)+) };
    (@layout $other:ident $($groups:tt)*) => { $crate::__private::Layout::$other };
}

/// Implements `Wire` for a union. A row is like `0 Name: Text = text(), Type(T::STRING);`.
///
/// The variant for unknown values ends in `=> node`, its schema.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_union {
    (@types { $($index:literal $name:ident: $codec:ty = $value:expr, $how:expr $(=> $unknown:expr)?;)+ }) => {
        ($($crate::__private::Required<$codec>,)+)
    };
    (@types { $($groups:tt)+ }) => { ($($crate::__impl_union!(@types $groups),)+) };

    (@codecs { $($index:literal $name:ident: $codec:ty = $value:expr, $how:expr $(=> $unknown:expr)?;)+ }) => {
        ($($crate::__private::Required::new("", $value),)+)
    };
    (@codecs { $($groups:tt)+ }) => { ($($crate::__impl_union!(@codecs $groups),)+) };

    (@flat [$type:ty, $node:expr, $proof:expr, $tag:expr, $preference:expr; $($groups:tt)*]
        $($index:literal $name:ident: $codec:ty = $value:expr, $how:expr $(=> $unknown:expr)?;)*
    ) => {
        #[automatically_derived]
        impl $crate::__private::Composite for $type {
            type Slots = <Self as $crate::__private::drift::Described>::Slots;
            type Members = ($($crate::__impl_union!(@types $groups),)*);
            const MEMBERS: &'static <Self as $crate::__private::Composite>::Members =
                &($($crate::__impl_union!(@codecs $groups),)*);
            const LAYOUT: $crate::__private::Layout = $crate::__private::Layout::Union($crate::__private::Choice {
                tag: $tag,
                preference: $preference,
                selections: &[$($how),*],
            });
            const PROOF: $crate::__private::Proof = $proof;
        }

        #[automatically_derived]
        impl $crate::__private::DecodeVariant for $type {
            #[inline]
            fn decode_variant(json: &mut $crate::__private::Reader<'_>, index: usize) -> $crate::__private::Decoded<Self> {
                match index {
                    $($index => json.value::<_, $codec>(&$value).map(Self::$name),)*
                    _ => ::core::result::Result::Err($crate::__private::Failed),
                }
            }
        }

        #[automatically_derived]
        impl $crate::__private::Wire for $type {
            const NODE: $crate::__private::Node<'static> = $node;

            fn decode(json: &mut $crate::__private::Reader<'_>) -> $crate::__private::Decoded<Self> {
                $crate::__private::choose::<Self, Self>(json, $crate::__private::DecodeVariant::decode_variant)
            }

            #[inline]
            fn check(json: &mut $crate::__private::Reader<'_>) -> $crate::__private::Decoded<()> {
                $crate::__private::check_union::<Self>(json)
            }

            fn encode(&self, json: &mut $crate::__private::Writer) {
                <Self as $crate::__private::Composite>::PROOF.write(json, |json| match self {
                    $(Self::$name(value) => json$(.unknown($unknown))?.value::<_, $codec>(value, &$value),)*
                });
            }
        }
    };
    (@flat $head:tt $({ $($inner:tt)+ })+) => { $crate::__impl_union!(@flat $head $($($inner)+)+); };

    ($type:ty, $node:expr, $proof:expr, $tag:expr, $preference:expr; $($groups:tt)*) => {
        $crate::__impl_union!(@flat [$type, $node, $proof, $tag, $preference; $($groups)*] $($groups)*);
    };
}

//! schemars' `JsonSchema` for generated types, behind the `schemars` feature.

#[cfg(feature = "schemars")]
mod impls;
#[cfg(feature = "schemars")]
mod source;

#[cfg(feature = "schemars")]
pub use source::SchemaSource;

/// Implements `JsonSchema` for the types of one module.
///
/// It takes a document; each type with its name, the pointers of its schemas and the JSON types that
/// narrow them; and the type that each reference stands for.
#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_json_schema {
    (
        $document:expr;
        { $($type:ty = $name:literal, [$($pointer:literal),*], [$($only:literal),*];)* }
        { $($reference:literal => $target:ty;)* }
    ) => {
        const _: () = {
            use ::std::borrow::Cow;

            use $crate::__private::SchemaSource;
            use $crate::__private::schemars::{JsonSchema, Schema, SchemaGenerator};

            /// Stands for a definition that has no type of its own.
            enum Definition<const INDEX: usize> {}

            static SOURCE: SchemaSource =
                SchemaSource::new($document, &[$(($reference, SchemaGenerator::subschema_for::<$target>)),*]);

            $(
                #[automatically_derived]
                impl JsonSchema for $type {
                    fn schema_name() -> Cow<'static, str> {
                        Cow::Borrowed($name)
                    }

                    fn schema_id() -> Cow<'static, str> {
                        Cow::Borrowed(::core::any::type_name::<Self>())
                    }

                    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                        SOURCE.schema(&[$($pointer),*], &[$($only),*], generator)
                    }
                }
            )*
        };
    };
}

/// Without the `schemars` feature there is nothing to implement.
#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_json_schema {
    ($($ignored:tt)*) => {};
}

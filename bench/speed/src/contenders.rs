//! Each way from text to a typed value. All of them say whether they accepted the text.

use std::hint::black_box;

use driftlock::Contract;
use jsonschema::json::JsonText;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) type Contender = Box<dyn Fn(&String) -> bool>;

/// The contenders on one schema.
pub(crate) struct Field {
    /// In the order of [`NAMES`].
    pub(crate) contenders: [Contender; 5],
    pub(crate) on_value: jsonschema::Validator,
}

pub(crate) const NAMES: [&str; 5] = ["driftlock", "Value + macro", "JsonText + parse", "serde_json", "sonic-rs"];

impl Field {
    /// `is_valid` is what `#[jsonschema::validator]` generated for `schema`.
    pub(crate) fn new<Ours: Contract, Plain: DeserializeOwned>(
        schema: &str,
        is_valid: impl Fn(&Value) -> bool + 'static,
    ) -> Self {
        let schema: Value = serde_json::from_str(schema).expect("the schema is JSON");
        let on_text = jsonschema::options_for::<JsonText>()
            .should_validate_formats(true)
            .build(&schema)
            .expect("the schema is valid");
        let parse = |text: &String| black_box(serde_json::from_str::<Plain>(text)).is_ok();
        let on_value = jsonschema::validator_for(&schema).expect("the schema is valid");
        let contenders: [Contender; 5] = [
            Box::new(|text| black_box(Ours::from_json(text)).is_ok()),
            Box::new(move |text| {
                serde_json::from_str(text)
                    .is_ok_and(|value| is_valid(&value) && black_box(serde_json::from_value::<Plain>(value)).is_ok())
            }),
            Box::new(move |text| {
                JsonText::parse(text.as_bytes()).is_ok_and(|document| on_text.is_valid(document.root())) && parse(text)
            }),
            Box::new(parse),
            Box::new(|text| black_box(sonic_rs::from_str::<Plain>(text)).is_ok()),
        ];
        Self { contenders, on_value }
    }
}

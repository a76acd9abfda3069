//! What a program without driftlock does with a schema's documents.

use std::hint::black_box;
use std::rc::Rc;

use jsonschema::json::JsonText;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Reads a text, and says whether it was accepted.
type Read = Box<dyn Fn(&str) -> bool>;
/// Writes the value at an index.
type Write = Box<dyn Fn(usize) -> bool>;
type Writers = Box<dyn Fn(&[String]) -> [Write; 2]>;

/// The peers on one schema.
pub struct Peers {
    /// `Value`, `#[jsonschema::validator]` and `from_value`.
    pub by_value: Read,
    /// Validation of `JsonText`, then a typed parse.
    pub by_text: Read,
    /// A typed parse that validates nothing.
    pub plain: Read,
    /// `Value` and `#[jsonschema::validator]`, which build no types.
    pub untyped: Read,
    /// For a schema that is known only at run time.
    pub validator: jsonschema::Validator,
    on_text: Rc<jsonschema::Validator<JsonText>>,
    /// Reads valid texts, and gives the two ways to write them back: validated, and plain.
    pub writers: Writers,
}

impl Peers {
    /// `is_valid` is what `#[jsonschema::validator]` generated for `schema`.
    ///
    /// # Panics
    ///
    /// When `schema` is not one.
    pub fn new<Plain: Serialize + DeserializeOwned + 'static>(schema: &str, is_valid: fn(&Value) -> bool) -> Self {
        let schema: Value = serde_json::from_str(schema).expect("the schema is JSON");
        let on_text = jsonschema::options_for::<JsonText>().should_validate_formats(true).build(&schema);
        let on_text = Rc::new(on_text.expect("the schema is valid"));
        let parse = |text: &str| black_box(serde_json::from_str::<Plain>(text)).is_ok();
        Self {
            on_text: Rc::clone(&on_text),
            by_value: Box::new(move |text| {
                serde_json::from_str(text)
                    .is_ok_and(|value| is_valid(&value) && black_box(serde_json::from_value::<Plain>(value)).is_ok())
            }),
            by_text: Box::new(move |text| {
                JsonText::parse(text.as_bytes()).is_ok_and(|document| on_text.is_valid(document.root())) && parse(text)
            }),
            plain: Box::new(parse),
            untyped: Box::new(move |text| accepts_value(text, is_valid)),
            validator: jsonschema::options().should_validate_formats(true).build(&schema).expect("the schema is valid"),
            writers: Box::new(move |texts| writers::<Plain>(texts, is_valid)),
        }
    }

    /// The peers of a schema that has no types, for which `Value` is the result.
    #[must_use]
    pub fn without_types(schema: &str, is_valid: fn(&Value) -> bool) -> Self {
        Self { by_value: Box::new(move |text| accepts_value(text, is_valid)), ..Self::new::<Value>(schema, is_valid) }
    }

    /// Whether `Value` and the run-time validator accept a text.
    #[must_use]
    pub fn is_valid(&self, text: &str) -> bool {
        serde_json::from_str(text).is_ok_and(|value| self.validator.is_valid(&value))
    }

    /// Whether the run-time validator accepts a text as `JsonText`.
    #[must_use]
    pub fn is_valid_text(&self, text: &str) -> bool {
        JsonText::parse(text.as_bytes()).is_ok_and(|document| self.on_text.is_valid(document.root()))
    }

    /// [`finds_errors`](Self::finds_errors) on `JsonText`.
    #[must_use]
    pub fn finds_errors_in_text(&self, text: &str) -> bool {
        JsonText::parse(text.as_bytes())
            .is_ok_and(|document| !black_box(self.on_text.iter_errors(document.root()).collect::<Vec<_>>()).is_empty())
    }

    /// Whether `iter_errors` finds something. The errors are collected, and not put into words.
    #[must_use]
    pub fn finds_errors(&self, text: &str) -> bool {
        serde_json::from_str(text)
            .is_ok_and(|value| !black_box(self.validator.iter_errors(&value).collect::<Vec<_>>()).is_empty())
    }
}

fn accepts_value(text: &str, is_valid: fn(&Value) -> bool) -> bool {
    serde_json::from_str(text).is_ok_and(|value| is_valid(&value))
}

fn writers<Plain: Serialize + DeserializeOwned + 'static>(
    texts: &[String],
    is_valid: fn(&Value) -> bool,
) -> [Write; 2] {
    let read = || texts.iter().map(|text| serde_json::from_str(text).expect("it is valid")).collect::<Vec<Plain>>();
    let (validated, plain) = (read(), read());
    [
        Box::new(move |index| {
            // A type that drops a part of its document fails validation, and is written all the same.
            serde_json::to_value(&validated[index]).is_ok_and(|value| {
                black_box(is_valid(&value));
                black_box(serde_json::to_string(&value)).is_ok()
            })
        }),
        Box::new(move |index| black_box(serde_json::to_string(&plain[index])).is_ok()),
    ]
}

//! Random schemas over a small vocabulary, so that random documents often come close to fitting them.

use fastrand::Rng;
use serde_json::{Map, Value, json};

const KEYS: [&str; 5] = ["a", "b", "kind", "x1", "x2"];
const PATTERNS: [&str; 4] = ["^x", "1$", "^[ab]+$", "b"];
const TYPES: [&str; 7] = ["object", "array", "string", "number", "integer", "boolean", "null"];

pub(crate) fn root(rng: &mut Rng) -> Value {
    let mut maker = Maker { rng, is_inside: false, definitions: 0 };
    let first = maker.schema(2);
    maker.definitions = 1;
    let second = maker.schema(2);
    maker.definitions = 2;
    let mut root = maker.keywords(3);
    root.insert("$defs".to_owned(), json!({"D0": first, "D1": second}));
    root.into()
}

struct Maker<'r> {
    rng: &'r mut Rng,
    /// Whether the schema is for a part of the document, so that any reference is safe from cycles.
    is_inside: bool,
    /// How many definitions are complete.
    definitions: usize,
}

impl Maker<'_> {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn one_in(&mut self, chances: u8) -> bool {
        self.rng.u8(..chances) == 0
    }

    fn several<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.rng.usize(1..=most)).map(|_| make(self)).collect()
    }

    fn keys(&mut self) -> Vec<&'static str> {
        let count = self.rng.usize(1..=3);
        self.rng.choose_multiple(KEYS, count)
    }

    fn constant(&mut self) -> Value {
        let values = json!(["a", "b", "ab", "x1", "", 0, 1, 2, 1.5, true, false, null, [], [1], {"a": 1}]);
        values[self.rng.usize(..15)].clone()
    }

    fn schema(&mut self, depth: u8) -> Value {
        if self.one_in(25) { self.rng.bool().into() } else { self.keywords(depth).into() }
    }

    fn inner(&mut self, depth: u8) -> Value {
        let was_inside = std::mem::replace(&mut self.is_inside, true);
        let schema = self.schema(depth.saturating_sub(1));
        self.is_inside = was_inside;
        schema
    }

    fn keywords(&mut self, depth: u8) -> Map<String, Value> {
        let mut schema = Map::new();
        let main = if depth > 0 && self.rng.bool() { self.pick(&TYPES[..2]) } else { self.pick(&TYPES[2..]) };
        if depth == 0 || !self.one_in(3) {
            match self.rng.u8(..8) {
                0 => {}
                1 | 2 => {
                    let other = if self.rng.bool() { "null" } else { self.pick(&TYPES) };
                    schema.insert("type".to_owned(), if other == main { json!(main) } else { json!([main, other]) });
                }
                _ => drop(schema.insert("type".to_owned(), json!(main))),
            }
            for _ in 0..self.rng.u8(..4) + u8::from(main == "object") {
                let (name, value) = self.constraint(main, depth);
                schema.insert(name.to_owned(), value);
            }
        }
        if schema.is_empty() || self.one_in(4) {
            self.combine(&mut schema, depth);
        }
        schema
    }

    fn constraint(&mut self, main: &str, depth: u8) -> (&'static str, Value) {
        match (main, self.rng.u8(..14)) {
            ("object", 0..=4) => ("properties", self.keys().into_iter().map(|key| (key, self.inner(depth))).collect()),
            ("object", 5 | 6) => ("required", json!(self.keys())),
            ("object", 7 | 8) => {
                ("additionalProperties", if self.rng.bool() { json!(false) } else { self.inner(depth) })
            }
            ("object", 9) => (
                "patternProperties",
                self.several(2, |maker| (maker.pick(&PATTERNS), maker.inner(depth))).into_iter().collect(),
            ),
            ("object", 10) => ("unevaluatedProperties", if self.rng.bool() { json!(false) } else { self.inner(depth) }),
            ("object", 11) if self.rng.bool() => ("propertyNames", json!({"pattern": self.pick(&PATTERNS)})),
            ("object", 11) => ("dependentRequired", json!({self.pick(&KEYS): self.keys()})),
            ("object", 12) => (self.pick(&["minProperties", "maxProperties"]), json!(self.rng.u8(..3))),
            ("object", _) => ("dependentSchemas", json!({self.pick(&KEYS): self.schema(depth - 1)})),
            ("array", 0..=3) => ("items", if self.one_in(4) { json!(false) } else { self.inner(depth) }),
            ("array", 4..=6) => ("prefixItems", json!(self.several(2, |maker| maker.inner(depth)))),
            ("array", 7..=9) => (self.pick(&["minItems", "maxItems"]), json!(self.rng.u8(..3))),
            ("array", 10 | 11) => ("uniqueItems", json!(true)),
            ("array", _) => (self.pick(&["contains", "unevaluatedItems"]), self.inner(depth)),
            ("string", 0..=5) => (self.pick(&["minLength", "maxLength"]), json!(self.rng.u8(..3))),
            ("string", 6..=9) => ("pattern", json!(self.pick(&PATTERNS))),
            ("number" | "integer", 0..=7) => (
                self.pick(&["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]),
                json!(f64::from(self.rng.i8(-1..5)) / 2.0),
            ),
            ("number" | "integer", 8 | 9) => ("multipleOf", json!([0.5, 2.0][self.rng.usize(..2)])),
            (_, 13) => ("const", self.constant()),
            _ => ("enum", json!(self.several(6, Self::constant))),
        }
    }

    fn combine(&mut self, schema: &mut Map<String, Value>, depth: u8) {
        let below = depth.saturating_sub(1);
        let (name, value) = match self.rng.u8(if depth == 0 { ..3 } else { ..20 }) {
            0 if self.is_inside => ("$ref", json!(self.pick(&["#", "#/$defs/D0", "#/$defs/D1"]))),
            0..=2 if self.definitions > 0 => {
                ("$ref", json!(format!("#/$defs/D{}", self.rng.usize(..self.definitions))))
            }
            0..=2 => return,
            3..=7 => (self.pick(&["anyOf", "oneOf", "allOf"]), json!(self.several(3, |maker| maker.schema(below)))),
            8 | 9 => (self.pick(&["anyOf", "oneOf"]), json!(self.several(3, |maker| maker.tagged(depth)))),
            12..=14 => (self.pick(&["anyOf", "oneOf"]), json!(self.several(3, |maker| maker.keyed(depth)))),
            15 | 16 => ("allOf", json!([self.conditional(depth)])),
            17..=19 => {
                let properties: Value = KEYS[..4].iter().map(|&key| (key, self.loose())).collect();
                schema.entry("properties").or_insert(properties);
                ("allOf", json!([self.about_keys(2)]))
            }
            10 => ("not", self.schema(below)),
            _ => {
                schema.insert(self.pick(&["then", "else"]).to_owned(), self.schema(below));
                schema.insert("then".to_owned(), self.schema(below));
                ("if", self.schema(below))
            }
        };
        schema.insert(name.to_owned(), value);
    }

    /// A schema that most values pass, so that the verdict hangs on the keys.
    fn loose(&mut self) -> Value {
        json!({self.pick(&["maxItems", "maxLength"]): 2})
    }

    /// A schema that looks only at which keys an object has.
    fn about_keys(&mut self, depth: u8) -> Value {
        let (key, other) = (self.pick(&KEYS), self.pick(&KEYS));
        let inner = |maker: &mut Self| maker.about_keys(depth - 1);
        match self.rng.u8(if depth == 0 { 0..6 } else { 3..12 }) {
            0..=2 => json!({"required": [key], "type": self.pick(&["object", "object", "object", "string"])}),
            3 => json!({"required": [key], "properties": {other: {}}}),
            4 => json!({self.pick(&["minProperties", "maxProperties"]): self.rng.u8(1..3)}),
            5 => json!({"dependentRequired": {key: [other]}}),
            6 => json!({"dependentSchemas": {key: inner(self)}}),
            7 => json!({"not": inner(self)}),
            8 => json!({"if": inner(self), self.pick(&["then", "else"]): inner(self)}),
            _ => json!({self.pick(&["anyOf", "oneOf", "allOf"]): self.several(3, inner)}),
        }
    }

    /// An open object that only a required key tells from its rivals.
    fn keyed(&mut self, depth: u8) -> Value {
        let key = self.pick(&KEYS);
        json!({"type": "object", "properties": {key: self.inner(depth)}, "required": [key]})
    }

    /// An object whose keys depend on its tag, which may be open or optional.
    fn conditional(&mut self, depth: u8) -> Value {
        let tags = json!([{"enum": ["a", "b", "ab"]}, {"enum": [0, 1, null]}, {"type": "boolean"}, {"type": "string"}]);
        let condition = |maker: &mut Self| {
            let test = json!({"properties": {"kind": {"enum": maker.several(5, Self::constant)}}});
            json!({"if": test, maker.pick(&["then", "else"]): maker.keyed(depth)})
        };
        let required: &[_] = if self.one_in(5) { &[] } else { &["kind"] };
        let tag = &tags[self.rng.usize(..4)];
        json!({"type": "object", "properties": {"kind": tag}, "required": required, "allOf": self.several(2, condition)})
    }

    /// A branch with a tag, which may be shared with another branch or be optional.
    fn tagged(&mut self, depth: u8) -> Value {
        let key = self.pick(&KEYS[..2]);
        let mut branch =
            json!({"properties": {"kind": {"const": self.pick(&["a", "b", "ab", "x1"])}, key: self.inner(depth)}});
        for (name, value, chances) in
            [("type", json!("object"), 8), ("required", json!(["kind"]), 8), ("additionalProperties", json!(false), 2)]
        {
            if !self.one_in(chances) {
                branch[name] = value;
            }
        }
        branch
    }
}

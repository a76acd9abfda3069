//! Finds what JSON Schema would let pass in silence: keywords that do nothing, and schemas that nothing fits.

use std::collections::HashSet;

use driftlock_core::format;
use driftlock_core::suggest::nearest;
use driftlock_core::table::{Keyword, Types};
use driftlock_core::text::Decimal;

use super::{GraphBuilder, Site};
use crate::diagnostic::Lint;
use crate::schema::graph::{Assertion, Operand};
use crate::schema::load::{Content, Element, Member};
use crate::schema::resolve::{Dialect, Draft, KEYWORDS, Role, draft_name, known_keyword};
use crate::schema::rust_name::is_usable;

/// driftlock's own annotations.
const ANNOTATIONS: [&str; 7] =
    ["x-rust-name", "x-renamed-from", "x-null-means", "x-sensitive", "x-quotes", "x-runtime-enum", "x-unit"];

/// Formats that say how a value is stored or shown, and that nobody expects to be checked.
const DESCRIPTIVE_FORMATS: [&str; 9] =
    ["float", "double", "decimal", "byte", "binary", "password", "path", "file-path", "directory-path"];

/// The keywords that check values of one type only. Each list starts with its lower and its upper bound.
const TYPED_KEYWORDS: [(Types, &[&str]); 4] = [
    (Types::STRING, &["minLength", "maxLength", "pattern"]),
    (Types::NUMBER, &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]),
    (Types::ARRAY, &["minItems", "maxItems", "items", "prefixItems", "uniqueItems", "contains"]),
    (Types::OBJECT, &["minProperties", "maxProperties", "properties", "patternProperties", "required"]),
];

impl<'a> GraphBuilder<'a> {
    pub(super) fn check_keywords(&mut self, site: &Site<'a>) {
        if let Some(member) =
            site.schema.member("x-rust-name").filter(|member| !member.value.as_str().is_some_and(is_usable))
        {
            self.malformed::<()>(member, "a Rust identifier", r#""due_date""#);
        }
        for member in site.schema.members() {
            if let Some((reason, help)) = why_ignored(site, member) {
                let message = format!("`{}` has no effect {reason}", member.name);
                self.lint(site, Lint::IGNORED_KEYWORD, |code| member.key.error(code, message).help(help));
            } else if let Some(meant) = misspelt(member.name).filter(|meant| site.schema.get(meant).is_none()) {
                let message = format!("`{}` is not a keyword, so it would check nothing", member.name);
                self.lint(site, Lint::MISSPELT_KEYWORD, |code| {
                    member.key.error(code, message).help(format!("did you mean `{meant}`?"))
                });
            }
        }
    }

    pub(super) fn check_unknown_format(&mut self, site: &Site<'a>, format: &Element<'a>) {
        let name = format.as_str().unwrap_or_default();
        let is_integer_width = name
            .trim_start_matches('u')
            .strip_prefix("int")
            .is_some_and(|bits| bits.bytes().all(|byte| byte.is_ascii_digit()));
        if is_integer_width || DESCRIPTIVE_FORMATS.contains(&name) || site.schema.get("pattern").is_some() {
            return;
        }
        let (lint, help) = match nearest(name, format::ALL.iter().map(|format| format.name())) {
            Some(meant) => (Lint::MISSPELT_KEYWORD, format!("did you mean `{meant}`?")),
            None => (Lint::UNKNOWN_FORMAT, "add a `pattern` that says what it means".to_owned()),
        };
        self.lint(site, lint, |code| {
            format.error(code, format!("`{name}` is not a standard format, so it would check nothing")).help(help)
        });
    }

    pub(super) fn check_satisfiable(&mut self, site: &Site<'a>, keywords: &[Keyword<'a>]) {
        let types = stated_types(keywords);
        // Each dependency is a keyword, and there may be thousands. The others are few enough to pair.
        let is_dependency =
            |keyword: &&Keyword<'_>| matches!(keyword, Keyword::DependentRequired(..) | Keyword::DependentSchema(..));
        let others = || keywords.iter().filter(|keyword| !is_dependency(keyword));
        for (first, second) in others().flat_map(|first| others().map(move |second| (first, second))) {
            let [own, other] = [first, second].map(Assertion::of);
            let (low, high) = match (*first, *second) {
                _ if leave_no_value(own, other, types.unwrap_or(Types::ANY)) => (own.name, other.name),
                (Keyword::Type(types), Keyword::Enum(values))
                    if !values.iter().any(|value| types.overlaps(value.types())) =>
                {
                    ("type", if site.get("const").is_some() { "const" } else { "enum" })
                }
                (Keyword::Members { properties, patterns, .. }, Keyword::Required(keys)) => {
                    let declared: HashSet<_> = properties.iter().map(|&(key, _)| key).collect();
                    let is_undeclared = |key: &&&str| {
                        !declared.contains(*key) && !patterns.iter().any(|(pattern, _)| pattern.is_match(key))
                    };
                    keys.iter().filter(is_undeclared).for_each(|key| self.check_undeclared(site, key));
                    continue;
                }
                _ => continue,
            };
            if let (Some(low), Some(high)) = (site.get(low), site.get(high)) {
                let written =
                    |member: &Member<'a>| format!("`\"{}\": {}`", member.name, member.value.literal(self.arena()));
                let message = format!("no value satisfies both {} and {}", written(low), written(high));
                self.lint(site, Lint::UNSATISFIABLE, |code| {
                    high.key.error(code, message).help("correct one of the two")
                });
            }
        }
    }

    /// Keywords for a type that `type` rules out, and a null that `type` lists and `enum` does not.
    pub(super) fn check_against_type(&mut self, site: &Site<'a>, keywords: &[Keyword<'a>]) {
        let Some(types) = stated_types(keywords) else { return };
        for (own, names) in TYPED_KEYWORDS.iter().filter(|(own, _)| !own.overlaps(types)) {
            for (place, member) in names.iter().enumerate().filter_map(|(place, name)| Some((place, site.get(name)?))) {
                let message = format!("`{}` has no effect on {types}, only on {own}", member.name);
                let help = match TYPED_KEYWORDS.iter().find(|(other, _)| other.overlaps(types) && place < 2) {
                    Some((_, names)) => format!("did you mean `{}`?", names[place]),
                    None => "remove it, move it to the schema that it is meant for, or correct `type`".to_owned(),
                };
                self.lint(site, Lint::TYPE_MISMATCH, |code| member.key.error(code, message).help(help));
            }
        }
        let is_null = |value: &Element<'_>| matches!(value.content, Content::Null);
        if let Some(listed) = site.get("enum").filter(|listed| !listed.value.items().iter().any(is_null))
            && types.contains(Types::NULL)
            && types != Types::NULL
        {
            self.lint(site, Lint::TYPE_MISMATCH, |code| {
                let error =
                    listed.key.error(code, "`type` allows null, but `enum` does not list it, so null is refused");
                error.help("add `null` to `enum`, or take `\"null\"` out of `type`")
            });
        }
    }

    /// A schema that checks nothing because the real one sits under an unknown key, as in a tool's definition.
    pub(super) fn check_wrapped(&mut self, site: &Site<'a>) {
        let is_wrapper = |member: &&Member<'_>| {
            known_keyword(member.name).is_none()
                && !member.name.starts_with(['_', '/'])
                && !member.name.starts_with("x-")
                && (member.value.get("properties").is_some() || member.value.text_of("type").is_some_and(is_type_name))
        };
        if let Some(member) = site.schema.members().iter().find(is_wrapper) {
            let message = format!("`{}` is not a keyword, so the schema around it accepts any value", member.name);
            // Only a whole contract that checks nothing is sure to be a mistake.
            let lint = if site.is_resource_root(&self.registry) { Lint::MISSPELT_KEYWORD } else { Lint::MISSING_TYPE };
            self.lint(site, lint, |code| {
                let error = member.key.error(code, message).help("if its value is the schema, keep only that");
                error.help("if it is a property, put it under `properties`, beside `\"type\": \"object\"`")
            });
        }
    }

    fn check_undeclared(&mut self, site: &Site<'a>, key: &str) {
        let is_closed =
            site.get("additionalProperties").is_some_and(|member| matches!(member.value.content, Content::Bool(false)));
        let listed =
            site.get("required").and_then(|member| member.value.items().iter().find(|item| item.as_str() == Some(key)));
        if let (true, Some(listed)) = (is_closed, listed) {
            let declared = site
                .schema
                .get("properties")
                .map(Element::members)
                .unwrap_or_default()
                .iter()
                .map(|member| member.name);
            let message = format!("`{key}` is required, but the object is closed and does not declare it");
            let help = format!("add `{key}` to `properties`, or take it out of `required`");
            self.lint(site, Lint::UNSATISFIABLE, |code| listed.error(code, message).suggest(key, declared, help));
        }
    }
}

fn stated_types(keywords: &[Keyword<'_>]) -> Option<Types> {
    keywords.iter().find_map(|keyword| if let Keyword::Type(types) = keyword { Some(*types) } else { None })
}

fn is_type_name(name: &str) -> bool {
    Types::NAMED.iter().any(|&(known, _)| known == name)
}

/// Whether a lower bound and an upper one leave no value of `types` between them.
fn leave_no_value(lower: Assertion<'_>, upper: Assertion<'_>, types: Types) -> bool {
    let (min, max) = match (lower.operand, upper.operand) {
        (Operand::Lower(min), Operand::Upper(max)) => (min, max),
        (Operand::AtLeast(min), Operand::AtMost(max)) => return lower.types == upper.types && min > max,
        _ => return false,
    };
    let (low, high) = (Decimal::new(min.literal), Decimal::new(max.literal));
    let holds_no_integer =
        Types::INTEGER.contains(types.and(Types::NUMBER)) && min.least_integer() > max.greatest_integer();
    low > high || (low == high && (min.is_exclusive || max.is_exclusive)) || holds_no_integer
}

/// Why a real keyword does nothing here, and what to do about it.
fn why_ignored(site: &Site<'_>, member: &Member<'_>) -> Option<(String, String)> {
    let draft = draft_name(site.dialect.draft);
    if member.name == "nullable" && member.value.is_true() && !site.has_nullable() {
        let help = "add `\"null\"` to `type`, or set `openapi_nullable = true` in driftlock.toml";
        let place = match site.dialect {
            Dialect { is_openapi: false, .. } => "in JSON Schema",
            Dialect { draft: Draft::Draft4, .. } => "beside `$ref` in OpenAPI 3.0",
            _ => "in OpenAPI 3.1",
        };
        return Some((place.to_owned(), help.to_owned()));
    }
    let keyword =
        known_keyword(member.name).filter(|keyword| !matches!(keyword.role, Role::Annotation | Role::Definitions))?;
    let needs = |other: &str| {
        site.schema.get(other).is_none().then(|| (format!("without `{other}`"), format!("add `{other}`, or remove it")))
    };
    match member.name {
        "$ref" => None,
        _ if site.dialect.is_only_a_reference(site.schema) => Some((
            format!("beside `$ref` in {draft}"),
            "move the `$ref` into an `allOf`, or use draft 2020-12".to_owned(),
        )),
        _ if !(keyword.since..=keyword.until).contains(&site.dialect.draft) => {
            Some((format!("in {draft}"), format!("remove it, or name {} in `$schema`", draft_name(keyword.until))))
        }
        "then" | "else" => needs("if"),
        "minContains" | "maxContains" => needs("contains"),
        _ => None,
    }
}

/// The keyword that an unknown one is a typo for. Typos in `title` and the like do no harm.
fn misspelt(name: &str) -> Option<&'static str> {
    if known_keyword(name).is_some() || ANNOTATIONS.contains(&name) {
        return None;
    }
    match name {
        "min" => return Some("minimum"),
        "max" => return Some("maximum"),
        "unique" => return Some("uniqueItems"),
        "regex" => return Some("pattern"),
        _ if name.starts_with("x-") => return nearest(name, ANNOTATIONS),
        // A leading underscore or slash is how people switch a keyword off.
        _ if name.starts_with(['_', '/']) => return None,
        _ => {}
    }
    // Without its prefix, only the very word counts: `uri` and `init` are no typos for `x-unit`.
    let is_bare = |own: &&str| own["x-".len()..].eq_ignore_ascii_case(&name.replace('_', "-"));
    let prefixed = || nearest(name, ANNOTATIONS).filter(|_| name.starts_with(['x', 'X']));
    if let Some(meant) = ANNOTATIONS.into_iter().find(is_bare).or_else(prefixed) {
        return Some(meant);
    }
    let meant = nearest(name, KEYWORDS.iter().map(|keyword| keyword.name))?;
    known_keyword(meant)
        .filter(|keyword| !matches!(keyword.role, Role::Annotation | Role::Definitions))
        .map(|keyword| keyword.name)
}

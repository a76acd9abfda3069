//! Reads the keywords on types, values, numbers and strings.

use driftlock_core::format::Format;
use driftlock_core::pattern::Pattern;
use driftlock_core::table::{Bound, Keyword, Types};
use driftlock_core::text::{Decimal, Divisor, nearest_f64};

use super::{GraphBuilder, Site};
use crate::schema::load::{Content, Element, Formats, Member};
use crate::schema::resolve::Draft;

impl<'a> GraphBuilder<'a> {
    pub(super) fn types_and_values(&mut self, site: &Site<'a>, keywords: &mut Vec<Keyword<'a>>) {
        keywords.extend(site.get("type").and_then(|member| self.types(site, member)).map(Keyword::Type));
        let literals = |values: &[Element<'a>], this: &Self| {
            &*this.arena().alloc_slice_fill_iter(values.iter().map(|value| value.literal(this.arena())))
        };
        if let Some(member) = site.get("const") {
            keywords.push(Keyword::Enum(literals(std::slice::from_ref(&member.value), self)));
        }
        if let Some(member) = site.get("enum") {
            keywords.extend(match member.value.content {
                Content::Array(values) => Some(Keyword::Enum(literals(values, self))),
                _ => self.malformed(member, "a list of values", r#"["low", "high"]"#),
            });
        }
    }

    fn types(&mut self, site: &Site<'a>, member: &'a Member<'a>) -> Option<Types> {
        let names = match member.value.content {
            Content::Array([]) => {
                return self.malformed(member, "a type or a list of one or more types", r#""string""#);
            }
            Content::Array(names) => names,
            _ => std::slice::from_ref(&member.value),
        };
        let each: Vec<_> = names.iter().map(|name| self.named_type(site, name)).collect();
        each.into_iter().try_fold(Types::NONE, |types, one| Some(types.or(one?)))
    }

    fn named_type(&mut self, site: &Site<'a>, name: &Element<'a>) -> Option<Types> {
        match Types::NAMED.iter().find(|(known, _)| Some(*known) == name.as_str()) {
            Some((_, Types::INTEGER)) if site.dialect.draft == Draft::Draft4 => return Some(Types::PLAIN_INTEGER),
            Some(&(_, types)) => return Some(types),
            None => {}
        }
        let written = name.as_str().unwrap_or(name.source());
        let error = name.error("unknown_type", format!("`{written}` is not the name of a type"));
        let from_other_languages = match written.to_lowercase().as_str() {
            "int" | "long" => Some("integer"),
            "float" | "double" | "decimal" => Some("number"),
            "bool" => Some("boolean"),
            "str" | "text" => Some("string"),
            "list" | "tuple" => Some("array"),
            "dict" | "map" => Some("object"),
            "null" | "none" => Some("\"null\""),
            _ => None,
        };
        let known = Types::NAMED.map(|(name, _)| name);
        self.report(match from_other_languages {
            Some(meant) => error.help(format!("did you mean `{meant}`?")),
            None => error.suggest(written, known, format!("use one of: {}", known.join(", "))),
        });
        None
    }

    pub(super) fn numbers(&mut self, site: &Site<'a>, keywords: &mut Vec<Keyword<'a>>) {
        keywords.extend(self.bounds(site, "minimum", "exclusiveMinimum").map(Keyword::Minimum));
        keywords.extend(self.bounds(site, "maximum", "exclusiveMaximum").map(Keyword::Maximum));
        if self.asserts_int32(site) {
            bound_to_int32(keywords);
        }
        if let Some(member) = site.get("multipleOf") {
            keywords.extend(match self.number(member) {
                Some(literal) if Divisor::new(literal).is_some() => Some(Keyword::MultipleOf(literal)),
                Some(literal) if Decimal::new(literal).sign().is_le() => {
                    self.malformed(member, "greater than 0", "0.01")
                }
                Some(_) => self.malformed(member, &format!("at most {} digits long", Divisor::MAX_DIGITS), "0.01"),
                None => None,
            });
        }
    }

    fn asserts_int32(&self, site: &Site<'a>) -> bool {
        let is_exempt = || site.schema.file.path.canonicalize().is_ok_and(|path| self.int32_exempt.contains(&path));
        site.schema.text_of("format") == Some("int32")
            && site.reading.formats == Formats::Assert
            && !self.mapped_formats.contains(&"int32")
            && (self.int32_exempt.is_empty() || !is_exempt())
    }

    /// The bounds on one side. In draft 4 the exclusive keyword is a flag on the other.
    fn bounds(
        &mut self,
        site: &Site<'a>,
        inclusive: &str,
        exclusive: &str,
    ) -> impl Iterator<Item = Bound<'a>> + use<'a> {
        let mut is_flagged = false;
        let exclusive = site.get(exclusive).and_then(|member| match (site.dialect.draft, member.value.content) {
            // OpenAPI changed the spelling in 3.1. Documents mix the two, and each has only one reading.
            (draft, Content::Bool(flag)) if draft == Draft::Draft4 || site.dialect.is_openapi => {
                is_flagged = flag;
                None
            }
            (Draft::Draft4, _) if !site.dialect.is_openapi => {
                self.malformed(member, "`true` or `false` in draft 4", "true")
            }
            _ => self.number(member),
        });
        let inclusive = site.get(inclusive).and_then(|member| self.number(member));
        let bound = |literal, is_exclusive| Bound { nearest: nearest_f64(literal), literal, is_exclusive };
        [inclusive.map(|literal| bound(literal, is_flagged)), exclusive.map(|literal| bound(literal, true))]
            .into_iter()
            .flatten()
    }

    fn number(&mut self, member: &Member<'a>) -> Option<&'a str> {
        if let Content::Number(literal) = member.value.content {
            Some(literal)
        } else {
            self.malformed(member, "a number", "0")
        }
    }

    pub(super) fn strings(&mut self, site: &Site<'a>, keywords: &mut Vec<Keyword<'a>>) {
        keywords.extend(self.count(site, "minLength").filter(|&length| length > 0).map(Keyword::MinLength));
        keywords.extend(self.count(site, "maxLength").map(Keyword::MaxLength));
        if let Some(member) = site.get("pattern").filter(|member| self.text(member).is_some()) {
            keywords.extend(self.pattern(&member.value).map(Keyword::Pattern));
        }
        keywords.extend(self.format(site).map(Keyword::Format));
    }

    fn format(&mut self, site: &Site<'a>) -> Option<Format> {
        let is_mapped = self.note_format(site);
        let member =
            site.get("format").filter(|_| site.reading.formats == Formats::Assert || site.dialect.asserts_formats)?;
        let format = Format::from_name(self.text(member)?);
        if format.is_none() && !is_mapped {
            self.check_unknown_format(site, &member.value);
        }
        format
    }

    /// Compiles the string `source`, once however often it occurs.
    pub(super) fn pattern(&mut self, source: &Element<'a>) -> Option<&'a Pattern<'a>> {
        let text = source.as_str()?;
        if let Some(&known) = self.patterns.get(text) {
            return Some(known);
        }
        match crate::schema::pattern::compile(text, self.arena()) {
            Ok(pattern) => {
                let pattern = &*self.arena().alloc(pattern);
                self.patterns.insert(text, pattern);
                Some(pattern)
            }
            Err(error) => {
                self.report(source.error("bad_pattern", error.problem).help(error.help));
                None
            }
        }
    }
}

/// Adds the bounds of an `i32` that the keywords of an integer lack. As plain keywords, every later phase sees them.
fn bound_to_int32(keywords: &mut Vec<Keyword<'_>>) {
    let (mut is_integer, mut min, mut max) = (false, None, None::<i128>);
    for keyword in &*keywords {
        match *keyword {
            Keyword::Type(types) => is_integer = types.overlaps(Types::INTEGER) && !types.overlaps(Types::FRACTION),
            Keyword::Minimum(bound) => min = min.max(Some(bound.least_integer())),
            Keyword::Maximum(bound) => max = Some(bound.greatest_integer().min(max.unwrap_or(i128::MAX))),
            _ => {}
        }
    }
    // A stated bound past `i32` shows that the format is not meant, as where it stands for an unsigned number.
    if is_integer && min.into_iter().chain(max).all(|bound| i32::try_from(bound).is_ok()) {
        let bound = |literal| Bound { nearest: nearest_f64(literal), literal, is_exclusive: false };
        keywords.extend(min.is_none().then(|| Keyword::Minimum(bound("-2147483648"))));
        keywords.extend(max.is_none().then(|| Keyword::Maximum(bound("2147483647"))));
    }
}

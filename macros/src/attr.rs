//! Parses `#[contract(..)]`.

use proc_macro2::{Span, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, ExprPath, Ident, LitStr, Meta, Path, Result, Token, parenthesized, token};

use crate::rename_rule::RenameRule;
use crate::ty::written;

/// Where an attribute stands.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AttrSite {
    Item,
    Variant,
    Field,
    /// The one unnamed field of a variant.
    Payload,
}

impl AttrSite {
    const ALL: [Self; 4] = [Self::Item, Self::Field, Self::Variant, Self::Payload];

    fn options(self) -> &'static [&'static str] {
        const CONVERSIONS: usize = 5;
        #[rustfmt::skip]
        const FIELD: &[&str] = &[
            "with", "try_with", "produce_with", "try_produce_with", "try_from",
            "rename", "path", "flatten", "local", "absent_as_none", "none_as_absent",
        ];
        match self {
            Self::Item => {
                &["ignore", "partial", "rename_all", "try_from", "transparent", "deserialize", "from_json", "crate"]
            }
            Self::Variant => &["rename", "rename_all", "ignore", "partial"],
            Self::Field => FIELD,
            Self::Payload => &FIELD[..CONVERSIONS],
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Item => "a struct or enum",
            Self::Variant => "a variant",
            Self::Field => "a field",
            Self::Payload => "the value of a variant",
        }
    }
}

/// A name from the schema, written as an identifier or a string.
#[derive(Clone)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

impl From<&Ident> for Name {
    fn from(ident: &Ident) -> Self {
        Self { text: ident.unraw().to_string(), span: ident.span() }
    }
}

impl Parse for Name {
    fn parse(input: ParseStream) -> Result<Self> {
        if input.peek(LitStr) {
            let literal: LitStr = input.parse()?;
            return Ok(Self { text: literal.value(), span: literal.span() });
        }
        let ident = Ident::parse_any(input)
            .map_err(|error| Error::new(error.span(), "expected a name, such as `summary` or `\"missingInfo\"`"))?;
        Ok(Self::from(&ident))
    }
}

impl Name {
    /// The keys that the name leads through, and its last one, if it is a JSON Pointer.
    pub(crate) fn as_pointer(&self) -> Option<(Vec<String>, Self)> {
        let steps = self.text.strip_prefix('/')?.split('/');
        let mut keys: Vec<_> = steps.map(|step| step.replace("~1", "/").replace("~0", "~")).collect();
        let text = keys.pop()?;
        Some((keys, Self { text, span: self.span }))
    }
}

/// `rename = "name"` or `path = "/object/name"`, or one entry of their forms with a name for each contract.
pub(crate) struct Rename {
    pub(crate) contract: Option<Path>,
    /// For a `path`, the keys of the objects that it leads through.
    pub(crate) objects: Option<Vec<String>>,
    pub(crate) name: Name,
}

impl Rename {
    /// Reads the `= "name"` of the option `word`.
    fn parse(word: &Ident, input: ParseStream, contract: Option<Path>) -> Result<Self> {
        let sample = if word == "path" { "/site/city" } else { "location" };
        let example = match contract {
            Some(_) => format!("{word}(v1::Triage = \"{sample}\")"),
            None => format!("{word} = \"{sample}\""),
        };
        let name: Name = value(word, input, &example)?;
        if word != "path" {
            return Ok(Self { contract, objects: None, name });
        }
        let (objects, name) = name.as_pointer().ok_or_else(|| {
            let pointer = name.text.replace('.', "/");
            let help = format!("put a `/` before each key, as in `\"/{}\"`", pointer.escape_debug());
            Error::new(name.span, format!("a `path` is a JSON Pointer\n  help: {help}"))
        })?;
        Ok(Self { contract, objects: Some(objects), name })
    }
}

/// A conversion of the user's own.
pub(crate) struct With {
    pub(crate) function: ExprPath,
    pub(crate) is_fallible: bool,
}

/// The options that hold only for the contracts named in the same attribute, if it names any.
#[derive(Default)]
pub(crate) struct Group {
    pub(crate) contracts: Vec<Path>,
    pub(crate) ignores: Vec<Name>,
    pub(crate) partial: Option<Span>,
    pub(crate) deserialize: Option<Span>,
    pub(crate) from_json: Option<Span>,
}

/// All the `#[contract(..)]` attributes of an item, variant or field. A flag is the span of its word.
#[derive(Default)]
pub(crate) struct Attrs {
    pub(crate) groups: Vec<Group>,
    pub(crate) krate: Option<Path>,
    pub(crate) renames: Vec<Rename>,
    pub(crate) rename_all: Option<RenameRule>,
    pub(crate) with: Option<With>,
    pub(crate) produce_with: Option<With>,
    pub(crate) try_from: Option<Span>,
    pub(crate) transparent: Option<Span>,
    pub(crate) flatten: Option<Span>,
    pub(crate) local: Option<Span>,
    /// `absent_as_none` or `none_as_absent`, which say the same from the two sides.
    pub(crate) absent: Option<Span>,
    /// Every option that was given.
    pub(crate) words: Vec<Ident>,
}

impl Attrs {
    /// Reads as much as it can, so that all mistakes show at once.
    pub(crate) fn parse(attributes: &[Attribute], site: AttrSite, errors: &mut Vec<Error>) -> Self {
        let mut attrs = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("contract")) {
            let mut group = Group::default();
            let parsed = attribute.parse_args_with(|input: ParseStream| {
                while !input.is_empty() {
                    if let Err(error) = attrs.entry(input, site, &mut group).and_then(|()| separator(input)) {
                        errors.push(error);
                        skip_entry(input)?;
                    }
                }
                Ok(())
            });
            errors.extend(parsed.err());
            attrs.groups.push(group);
        }
        attrs
    }

    fn entry(&mut self, input: ParseStream, site: AttrSite, group: &mut Group) -> Result<()> {
        let is_word = input.peek(Ident::peek_any) && !input.peek2(Token![::]);
        let is_option = is_word && input.fork().call(Ident::parse_any)?.to_string().starts_with(char::is_lowercase);
        if is_option {
            let word = Ident::parse_any(input)?;
            check_site(&word, site)?;
            self.option(&word, input, group)?;
            self.words.push(word);
        } else if site == AttrSite::Item {
            let expected = "expected a generated type or an option, as in `#[contract(Triage, ignore(summary))]`";
            group.contracts.push(input.parse().map_err(|error| Error::new(error.span(), expected))?);
        } else {
            return Err(input.error(format!("expected an option of {}: {}", site.noun(), listed(site.options()))));
        }
        Ok(())
    }

    fn option(&mut self, word: &Ident, input: ParseStream, group: &mut Group) -> Result<()> {
        let span = word.span();
        let name = word.to_string();
        match name.as_str() {
            "ignore" => group.ignores.extend(list(word, input, "ignore(summary, location)", Name::parse)?),
            "rename" | "path" if input.peek(token::Paren) => {
                self.renames.extend(list(word, input, "", |input| Rename::parse(word, input, Some(input.parse()?)))?);
            }
            "rename" | "path" => self.renames.push(Rename::parse(word, input, None)?),
            "rename_all" => {
                once(word, &mut self.rename_all, rename_rule(&value(word, input, "rename_all = \"camelCase\"")?)?)?;
            }
            "crate" => once(word, &mut self.krate, path(word, input)?)?,
            "with" | "try_with" | "produce_with" | "try_produce_with" => {
                let slot = if name.contains("produce") { &mut self.produce_with } else { &mut self.with };
                once(word, slot, With { function: path(word, input)?, is_fallible: name.starts_with("try") })?;
            }
            "partial" => once(word, &mut group.partial, span)?,
            "from_json" => once(word, &mut group.from_json, span)?,
            "deserialize" => once(word, &mut group.deserialize, span)?,
            "try_from" => once(word, &mut self.try_from, span)?,
            "transparent" => once(word, &mut self.transparent, span)?,
            "flatten" => once(word, &mut self.flatten, span)?,
            "local" => once(word, &mut self.local, span)?,
            _ => self.absent = Some(span),
        }
        Ok(())
    }
}

fn check_site(word: &Ident, site: AttrSite) -> Result<()> {
    let takes = |site: &AttrSite| site.options().iter().any(|option| word == option);
    if takes(&site) {
        return Ok(());
    }
    let problem = match AttrSite::ALL.into_iter().find(takes) {
        Some(proper) => format!("`{word}` goes on {}, not on {}", proper.noun(), site.noun()),
        None if word == "default" => "there is no `default`, because it would invent a value".to_owned(),
        None => format!("`{word}` is not an option of `#[contract(..)]`"),
    };
    Err(Error::new(word.span(), format!("{problem}\n  help: {} takes {}", site.noun(), listed(site.options()))))
}

fn listed(words: &[&str]) -> String {
    format!("`{}`", words.join("`, `"))
}

fn separator(input: ParseStream) -> Result<()> {
    if input.is_empty() { Ok(()) } else { input.parse::<Token![,]>().map(drop) }
}

fn skip_entry(input: ParseStream) -> Result<()> {
    while !input.is_empty() && !matches!(input.parse()?, TokenTree::Punct(punct) if punct.as_char() == ',') {}
    Ok(())
}

fn once<T>(word: &Ident, slot: &mut Option<T>, value: T) -> Result<()> {
    match slot.replace(value) {
        Some(_) => Err(Error::new(word.span(), format!("`{word}` repeats or contradicts an earlier option"))),
        None => Ok(()),
    }
}

fn value<T: Parse>(word: &Ident, input: ParseStream, example: &str) -> Result<T> {
    input
        .parse::<Token![=]>()
        .map_err(|_| Error::new(word.span(), format!("`{word}` needs a value, as in `{example}`")))?;
    input.parse()
}

/// A path, which may be in quotes as serde would have it.
fn path<T: Parse>(word: &Ident, input: ParseStream) -> Result<T> {
    let example = format!("{word} = some::path");
    let path = if input.peek2(LitStr) {
        value::<LitStr>(word, input, &example)?.parse()
    } else {
        value(word, input, &example)
    };
    path.map_err(|error| Error::new(error.span(), format!("`{word}` needs a path, as in `{example}`")))
}

fn list<T>(
    word: &Ident,
    input: ParseStream,
    example: &str,
    entry: impl Fn(ParseStream) -> Result<T>,
) -> Result<Vec<T>> {
    if !input.peek(token::Paren) {
        return Err(Error::new(word.span(), format!("`{word}` needs a list, as in `{example}`")));
    }
    let content;
    parenthesized!(content in input);
    let mut entries = Vec::new();
    while !content.is_empty() {
        match entry(&content).and_then(|entry| separator(&content).map(|()| entry)) {
            Ok(entry) => entries.push(entry),
            Err(error) => {
                // Tokens that are left over would be a second error.
                content.parse::<proc_macro2::TokenStream>()?;
                return Err(error);
            }
        }
    }
    Ok(entries)
}

fn rename_rule(rule: &Name) -> Result<RenameRule> {
    RenameRule::ALL.into_iter().find_map(|(name, known)| (name == rule.text).then_some(known)).ok_or_else(|| {
        let known = listed(&RenameRule::ALL.map(|(name, _)| name));
        Error::new(
            rule.span,
            format!("`{}` is not a rule of `rename_all`\n  help: the rules are {known}", rule.text.escape_debug()),
        )
    })
}

/// The option of a `#[serde(..)]` attribute that makes serde fill in a default.
pub(crate) fn serde_default(attributes: &[Attribute]) -> Option<Ident> {
    let serde = attributes.iter().filter(|attribute| attribute.path().is_ident("serde"));
    let options =
        serde.filter_map(|attribute| attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok());
    let is_default = |word: &Ident| word == "default" || word == "skip" || word == "skip_deserializing";
    options.flatten().filter_map(|option| option.path().get_ident().cloned()).find(is_default)
}

/// Whether two paths are spelt alike, which is all that a macro can know.
pub(crate) fn is_same_path(left: &Path, right: &Path) -> bool {
    written(left) == written(right)
}

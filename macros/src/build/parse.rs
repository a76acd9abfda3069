//! Finds the struct literals and lists in an expression. All else stays tokens, for rustc to parse.
//!
//! Parsing whole expressions would take syn's feature `full`, which every user would then have to compile.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Ident, Member, Path, Result, Token};

/// An expression, as far as `build!` looks into it.
pub(super) struct Value {
    pub(super) tokens: TokenStream,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Literal(Literal),
    /// `[..]` or `vec![..]`: what stands before the brackets, and the items.
    List(TokenStream, Vec<Value>),
    /// A variant, a tuple struct, `Box::new` or a tuple: what stands before the parentheses, and the arguments.
    Constructor(TokenStream, Vec<Value>),
    /// `Default::default()`.
    Default,
    Other,
}

pub(super) struct Literal {
    pub(super) path: Path,
    pub(super) fields: Vec<Field>,
    /// The expression after `..`.
    pub(super) base: Option<TokenStream>,
}

pub(super) struct Field {
    pub(super) attributes: Vec<Attribute>,
    pub(super) member: Member,
    pub(super) value: Value,
}

impl Value {
    pub(super) fn parse(tokens: TokenStream) -> Result<Self> {
        Ok(Self { kind: Kind::of(tokens.clone())?, tokens })
    }

    /// Whether there is a struct literal to build in it.
    pub(super) fn has_literal(&self) -> bool {
        match &self.kind {
            Kind::Literal(_) => true,
            Kind::List(_, values) | Kind::Constructor(_, values) => values.iter().any(Self::has_literal),
            Kind::Default | Kind::Other => false,
        }
    }
}

impl Kind {
    fn of(tokens: TokenStream) -> Result<Self> {
        let mut trees: Vec<_> = tokens.into_iter().collect();
        let Some(TokenTree::Group(group)) = trees.pop() else { return Ok(Self::Other) };
        let head: TokenStream = trees.into_iter().collect();
        let words: Vec<_> =
            head.clone().into_iter().map(|token| token.to_string()).filter(|word| word != ":").collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let path = syn::parse2::<Path>(head.clone()).ok();
        let is_repetition = group.stream().into_iter().any(|token| is_punct(&token, ';'));
        let values = || split(&group).into_iter().map(Value::parse).collect::<Result<Vec<_>>>();
        Ok(match (&words[..], group.delimiter(), path) {
            // An expression that another macro has passed on.
            ([], Delimiter::None, _) => Self::of(group.stream())?,
            ([], Delimiter::Bracket, _) | (["vec", "!"], ..) if !is_repetition => Self::List(head, values()?),
            ([], Delimiter::Parenthesis, _) if split(&group).len() > 1 => Self::Constructor(head, values()?),
            (_, Delimiter::Brace, Some(path)) => Self::Literal(Literal::parse(path, &group)?),
            ([.., "Default", "default"], Delimiter::Parenthesis, Some(_)) => Self::Default,
            ([.., "Box", "new"], Delimiter::Parenthesis, Some(_)) => Self::Constructor(head, values()?),
            ([.., name], Delimiter::Parenthesis, Some(_)) if name.starts_with(char::is_uppercase) => {
                Self::Constructor(head, values()?)
            }
            _ => Self::Other,
        })
    }
}

impl Literal {
    fn parse(path: Path, body: &Group) -> Result<Self> {
        let mut literal = Self { path, fields: Vec::new(), base: None };
        for entry in split(body) {
            let parse = |input: ParseStream| {
                if literal.base.is_some() {
                    return Err(input.error("`..base` comes last in a literal"));
                }
                if input.parse::<Option<Token![..]>>()?.is_some() {
                    literal.base = Some(expression(input, "the fields that are not named need no `..`")?);
                } else {
                    literal.fields.push(Field::parse(input)?);
                }
                Ok(())
            };
            parse.parse2(entry)?;
        }
        Ok(literal)
    }
}

impl Field {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = Attribute::parse_outer(input)?;
        if !input.peek(Ident) && input.peek(Ident::peek_any) {
            let keyword = Ident::parse_any(input)?;
            return Err(Error::new(keyword.span(), format!("`{keyword}` is a keyword\n  help: write `r#{keyword}`")));
        }
        let member: Member = input
            .parse()
            .map_err(|error| Error::new(error.span(), "expected the name of a field, as in `text: \"hi\"`"))?;
        let tokens = if input.is_empty() && matches!(member, Member::Named(_)) {
            member.to_token_stream()
        } else {
            input.parse::<Token![:]>()?;
            expression(input, "expected the field's value")?
        };
        Ok(Self { attributes, member, value: Value::parse(tokens)? })
    }
}

fn expression(input: ParseStream, if_missing: &str) -> Result<TokenStream> {
    if input.is_empty() { Err(Error::new(input.span(), if_missing)) } else { input.parse() }
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

/// The expressions or fields between the commas of a group. A comma in `::<A, B>` or `<A as B<C, D>>` does not count.
fn split(group: &Group) -> Vec<TokenStream> {
    let (mut entries, mut entry) = (Vec::new(), TokenStream::new());
    let (mut depth, mut previous) = (0_usize, None::<TokenTree>);
    for token in group.stream() {
        let joined_to = |wanted| matches!(&previous, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted && punct.spacing() == Spacing::Joint);
        // After an operand, a `<` compares or shifts.
        let follows_operand = match &previous {
            Some(TokenTree::Punct(punct)) => punct.as_char() == '?' || joined_to('<'),
            Some(TokenTree::Ident(ident)) => ident != "if" && ident != "match",
            other => other.is_some(),
        };
        if is_punct(&token, '<') && (depth > 0 || !follows_operand) {
            depth += 1;
        } else if is_punct(&token, '>') && !joined_to('-') {
            depth = depth.saturating_sub(1);
        }
        if depth == 0 && is_punct(&token, ',') {
            entries.push(std::mem::take(&mut entry));
        } else {
            entry.extend([token.clone()]);
        }
        previous = Some(token);
    }
    entries.extend((!entry.is_empty()).then_some(entry));
    entries
}

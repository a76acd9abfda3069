//! Builds an error message in const context, where there is no `format!`.

use super::buffer::Buffer;
use super::plan::Plan;
use super::wording;
use crate::drift::describe::{Part, Path, Shape, Type};

/// A message that is being written from templates.
pub(super) struct Message(Buffer);

/// What stands for a `{}`.
#[derive(Clone, Copy)]
pub(super) enum Arg<'a> {
    /// Text as it is, but for control characters.
    Text(&'a str),
    /// A JSON key as a Rust string literal.
    Literal(&'a str),
    /// A Rust name, as an identifier.
    Ident(&'a str),
    Number(i128),
    /// `triage::v2_0_0::Address`.
    Path(Path),
    /// `triage 2.0.0`, or `` `Address` of triage 2.0.0``.
    Title(&'a Type),
    /// `` `Row::due` ``, for the binding with this index.
    Binding(&'a Plan, usize),
    /// ``an `Option<i64>` ``.
    AType(&'a str),
    /// The values of a shape in words.
    Values(&'a Shape),
    /// The Rust type of a shape.
    Rust(&'a Shape),
    /// ``an `Option<i64>` ``, for a shape.
    ARust(&'a Shape),
    /// Another message.
    Nested(&'a Message),
}

impl Message {
    pub(super) const fn new(template: &str, args: &[Arg]) -> Self {
        let mut message = Self(Buffer::new());
        message.say(template, args);
        message
    }

    pub(super) const fn say(&mut self, template: &str, mut args: &[Arg]) -> &mut Self {
        let mut template = template.as_bytes();
        loop {
            match (template, args) {
                ([b'{', b'}', rest @ ..], [arg, other_args @ ..]) => {
                    self.arg(*arg);
                    template = rest;
                    args = other_args;
                }
                ([byte, rest @ ..], _) => {
                    self.0.byte(*byte);
                    template = rest;
                }
                ([], _) => return self,
            }
        }
    }

    /// Adds the line that cites a type.
    pub(super) const fn cite_type(&mut self, contract: &Type) -> &mut Self {
        self.cite_line(contract, contract.file, contract.line)
    }

    /// Adds the line that cites a part.
    pub(super) const fn cite(&mut self, contract: &Type, part: &Part) -> &mut Self {
        self.cite_line(contract, if let Some(file) = part.file { file } else { contract.file }, part.line)
    }

    const fn cite_line(&mut self, contract: &Type, file: &str, line: u32) -> &mut Self {
        self.say("\n  schema: ", &[]);
        if let Some(folder) = contract.module.folder {
            self.say("{}/", &[Arg::Text(folder)]);
        }
        self.say("{}:{}", &[Arg::Text(file), Arg::Number(line as i128)])
    }

    pub(super) const fn help(&mut self, template: &str, args: &[Arg]) -> &mut Self {
        self.say("\n  help: ", &[]).say(template, args)
    }

    pub(super) const fn note(&mut self, template: &str, args: &[Arg]) -> &mut Self {
        self.say("\n  note: ", &[]).say(template, args)
    }

    /// Adds the lines of another message.
    pub(super) const fn append(&mut self, lines: &Self) -> &mut Self {
        self.say(lines.0.as_str(), &[])
    }

    /// Stops the build.
    #[track_caller]
    pub(super) const fn fail(&self) -> ! {
        panic!("{}", self.0.as_str())
    }

    const fn arg(&mut self, arg: Arg) {
        let out = &mut self.0;
        match arg {
            Arg::Text(text) => out.push(text),
            Arg::Literal(text) => out.literal(text),
            Arg::Ident(name) => out.push(if wording::is_keyword(name) { "r#" } else { "" }).push(name),
            Arg::Number(number) => out.number(number),
            Arg::Path(path) => wording::path(out, path),
            Arg::Title(own) if own.is_root => out.push(own.module.title),
            Arg::Title(own) => out.push("`").push(own.name).push("` of ").push(own.module.title),
            Arg::Binding(plan, index) => {
                out.push("`").push(plan.name).push("::").push(plan.bindings.list[index].name).push("`")
            }
            Arg::AType(name) => wording::with_article(out, name),
            Arg::Values(shape) => wording::values(out, shape, false),
            Arg::Rust(shape) => wording::rust_type(out, shape),
            Arg::ARust(shape) => wording::with_article(out, wording::rust_type(&mut Buffer::new(), shape).as_str()),
            Arg::Nested(other) => out.push(other.0.as_str()),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::super::buffer::CAPACITY;
    use super::{Arg, Message};

    #[test]
    fn a_key_stays_text() {
        let key = "a\n\"\u{1b}[2J\u{9b}{}é";
        let message = Message::new("{} {}", &[Arg::Text(key), Arg::Literal(key)]);
        assert_eq!(message.0.as_str(), r#"a\x0a"\x1b[2J\u{9b}{}é "a\x0a\"\x1b[2J\u{9b}{}é""#);
    }

    #[test]
    fn numbers_are_written_whole() {
        for number in [0, 9, 10, -1, i128::MIN, i128::MAX] {
            assert_eq!(Message::new("{}", &[Arg::Number(number)]).0.as_str(), number.to_string());
        }
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        let message = Message::new("{}", &[Arg::Text(&"路".repeat(CAPACITY))]);
        assert_eq!(message.0.as_str(), "路".repeat(CAPACITY / 3));
    }
}

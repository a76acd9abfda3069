//! Builds an error message in const context, where there is no `format!`.

use super::plan::Plan;
use super::wording;
use crate::drift::describe::{Part, Shape, Type};

const CAPACITY: usize = 4096;

/// A message that is being written. Text past its capacity is dropped.
pub(super) struct Message {
    bytes: [u8; CAPACITY],
    length: usize,
}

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
    /// `` `Row::due` ``, for the member with this index.
    Member(&'a Plan, usize),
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
        let mut message = Self { bytes: [0; CAPACITY], length: 0 };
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
                    self.byte(*byte);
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

    /// Stops the build.
    #[track_caller]
    pub(super) const fn fail(&self) -> ! {
        panic!("{}", self.as_str())
    }

    pub(super) const fn as_str(&self) -> &str {
        let mut bytes = self.bytes.split_at(self.length).0;
        loop {
            match str::from_utf8(bytes) {
                Ok(text) => return text,
                // The capacity fell inside a character.
                Err(error) => bytes = bytes.split_at(error.valid_up_to()).0,
            }
        }
    }

    const fn arg(&mut self, arg: Arg) {
        match arg {
            Arg::Text(text) => self.text(text, false),
            Arg::Literal(text) => {
                self.byte(b'"');
                self.text(text, true);
                self.byte(b'"');
            }
            Arg::Ident(name) => _ = self.say(if wording::is_keyword(name) { "r#{}" } else { "{}" }, &[Arg::Text(name)]),
            Arg::Number(number) => {
                if number < 0 {
                    self.byte(b'-');
                }
                self.digits(number.unsigned_abs());
            }
            Arg::Member(plan, index) => {
                _ = self.say("`{}::{}`", &[Arg::Text(plan.name), Arg::Text(plan.members.list[index].name)]);
            }
            Arg::AType(name) => _ = self.say("{} `{}`", &[Arg::Text(wording::article(name)), Arg::Text(name)]),
            Arg::Values(shape) => wording::values(self, shape),
            Arg::Rust(shape) => wording::rust_type(self, shape),
            Arg::ARust(shape) => self.arg(Arg::AType(Self::new("{}", &[Arg::Rust(shape)]).as_str())),
            Arg::Nested(other) => self.text(other.as_str(), false),
        }
    }

    /// Keys come from a schema, and must not add lines to the message or drive the terminal.
    const fn text(&mut self, text: &str, is_literal: bool) {
        const HEX: &[u8; 16] = b"0123456789abcdef";
        let mut bytes = text.as_bytes();
        while let [byte, rest @ ..] = bytes {
            bytes = rest;
            match (*byte, rest) {
                (0xc2, [control @ 0x80..0xa0, rest @ ..]) => {
                    bytes = rest;
                    self.say("\\u{", &[]).byte(HEX[*control as usize / 16]).byte(HEX[*control as usize % 16]).byte(b'}')
                }
                (control @ (..0x20 | 0x7f), _) => {
                    self.say("\\x", &[]).byte(HEX[control as usize / 16]).byte(HEX[control as usize % 16])
                }
                (b'"' | b'\\', _) if is_literal => self.byte(b'\\').byte(*byte),
                _ => self.byte(*byte),
            };
        }
    }

    const fn digits(&mut self, number: u128) {
        if number >= 10 {
            self.digits(number / 10);
        }
        self.byte(b'0' + (number % 10) as u8);
    }

    const fn byte(&mut self, byte: u8) -> &mut Self {
        if self.length < CAPACITY {
            self.bytes[self.length] = byte;
            self.length += 1;
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::{Arg, CAPACITY, Message};

    #[test]
    fn a_key_stays_text() {
        let key = "a\n\"\u{1b}[2J\u{9b}{}é";
        let message = Message::new("{} {}", &[Arg::Text(key), Arg::Literal(key)]);
        assert_eq!(message.as_str(), r#"a\x0a"\x1b[2J\u{9b}{}é "a\x0a\"\x1b[2J\u{9b}{}é""#);
    }

    #[test]
    fn numbers_are_written_whole() {
        for number in [0, 9, 10, -1, i128::MIN, i128::MAX] {
            assert_eq!(Message::new("{}", &[Arg::Number(number)]).as_str(), number.to_string());
        }
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        let message = Message::new("{}", &[Arg::Text(&"路".repeat(CAPACITY))]);
        assert_eq!(message.as_str(), "路".repeat(CAPACITY / 3));
    }
}

//! Gathers items and modules, and lays them out with `prettyplease`, with the blank lines that it leaves out.

use proc_macro2::TokenStream;
use quote::quote;

use super::rows;
use crate::types::identifier::ident;

const INDENT: &str = "    ";

/// Code that is not laid out yet. Laying it out takes longer than making it.
#[derive(Default)]
pub(crate) struct Printer(Vec<Part>);

enum Part {
    Items(TokenStream),
    /// The name of a macro, and the table that it is given.
    Table(&'static str, TokenStream),
    /// The declaration of a module, with empty braces, and its content.
    Module(TokenStream, Printer),
}

struct Page {
    text: String,
    depth: usize,
}

impl Printer {
    /// Adds a module. `head` is its attributes and visibility.
    pub(super) fn module(&mut self, head: &TokenStream, name: &str, content: impl FnOnce(&mut Self)) {
        let (name, mut inner) = (ident(name), Self::default());
        content(&mut inner);
        self.0.push(Part::Module(quote!(#head mod #name {}), inner));
    }

    pub(super) fn items(&mut self, tokens: TokenStream) {
        self.0.push(Part::Items(tokens));
    }

    /// Adds a call of a macro, with a line for each row of its table.
    pub(super) fn table(&mut self, name: &'static str, rows: TokenStream) {
        self.0.push(Part::Table(name, rows));
    }

    /// The bare tokens. Two printers with the same ones give the same [`text`](Self::text).
    pub(crate) fn tokens(&self) -> String {
        let part = |part: &Part| match part {
            Part::Items(tokens) => tokens.to_string(),
            Part::Table(name, rows) => format!("{name}!{{{rows}}}"),
            Part::Module(head, content) => format!("{head}{{{}}}", content.tokens()),
        };
        self.0.iter().map(part).collect::<Vec<_>>().join("\n")
    }

    /// The code as people read it, after a blank line.
    pub(crate) fn text(self) -> String {
        let mut page = Page { text: String::new(), depth: 0 };
        page.parts(self);
        page.text
    }
}

impl Page {
    fn parts(&mut self, printer: Printer) {
        for part in printer.0 {
            match part {
                Part::Items(tokens) => self.items(tokens),
                Part::Table(name, rows) => self.table(name, rows),
                Part::Module(head, content) => {
                    self.items(head);
                    self.text.truncate(self.text.len() - "}\n".len());
                    self.text.push('\n');
                    self.depth += 1;
                    self.parts(content);
                    self.depth -= 1;
                    self.line("}");
                }
            }
        }
    }

    fn items(&mut self, tokens: TokenStream) {
        // Text from a schema only ever enters tokens as a literal or a checked name.
        let mut file: syn::File = syn::parse2(tokens).expect("the emitter builds valid items");
        for item in std::mem::take(&mut file.items) {
            let follows_a_use = matches!(item, syn::Item::Use(_))
                && self.text.lines().next_back().is_some_and(|line| line.contains("use "));
            if !(self.text.ends_with("{\n") || follows_a_use) {
                self.text.push('\n');
            }
            file.items = vec![item];
            prettyplease::unparse(&file).lines().for_each(|line| self.line(line));
        }
    }

    fn table(&mut self, name: &str, table: TokenStream) {
        self.text.push('\n');
        self.line(&format!("{name}! {{"));
        for (depth, line) in rows::lines(table) {
            self.line(&(INDENT.repeat(depth + 1) + &line));
        }
        self.line("}");
    }

    fn line(&mut self, line: &str) {
        for _ in 0..self.depth {
            self.text.push_str(INDENT);
        }
        self.text.push_str(line);
        self.text.push('\n');
    }
}

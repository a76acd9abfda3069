//! Lays items out with `prettyplease`, with the blank lines that it leaves out.

use proc_macro2::TokenStream;
use quote::quote;

use crate::identifier::ident;

const INDENT: &str = "    ";

pub(super) struct Printer {
    text: String,
    depth: usize,
}

impl Printer {
    pub(super) fn new(header: &str) -> Self {
        Self { text: format!("{header}\n"), depth: 0 }
    }

    pub(super) fn finish(self) -> String {
        self.text
    }

    /// Prints a module. `head` is its attributes and visibility.
    pub(super) fn module(&mut self, head: &TokenStream, name: &str, content: impl FnOnce(&mut Self)) {
        let name = ident(name);
        self.items(quote!(#head mod #name {}));
        self.text.truncate(self.text.len() - "}\n".len());
        self.text.push('\n');
        self.depth += 1;
        content(self);
        self.depth -= 1;
        self.line("}");
    }

    pub(super) fn items(&mut self, tokens: TokenStream) {
        // Text from a schema only ever enters tokens as a literal or a checked name.
        let file: syn::File = syn::parse2(tokens).expect("the emitter builds valid items");
        file.items.into_iter().for_each(|item| self.item(item));
    }

    pub(super) fn item(&mut self, item: syn::Item) {
        let follows_a_use = self.text.lines().next_back().is_some_and(|line| line.contains("use "));
        if !(self.text.ends_with("{\n") || (follows_a_use && matches!(item, syn::Item::Use(_)))) {
            self.text.push('\n');
        }
        let mut file: syn::File = syn::parse_quote!();
        file.items.push(item);
        prettyplease::unparse(&file).lines().for_each(|line| self.line(line));
    }

    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n(INDENT, self.depth).chain([line, "\n"]));
    }
}

//! The text of a prompt, split at its `{{variables}}`.

use std::ops::Range;

use crate::types::identifier::{Casing, name_for};

/// Fixed text, then each variable with the fixed text that follows it.
pub(crate) struct Template {
    pub(crate) prefix: String,
    pub(crate) slots: Vec<(String, String)>,
}

pub(crate) struct TemplateError {
    pub(super) span: Range<usize>,
    pub(super) message: &'static str,
    pub(super) help: &'static str,
}

/// This much fixed text may always follow the first variable: labels, closing tags, a last reminder.
const FREE_TAIL: usize = 400;

impl Template {
    /// The template at `span` in a file, which goes on from a fixed `prefix`.
    pub(super) fn parse(prefix: String, file: &str, span: Range<usize>) -> Result<Self, TemplateError> {
        let (template, first_variable) = Self::split(prefix, file, span)?;
        let tail: usize = template.slots.iter().map(|(_, fixed)| fixed.len()).sum();
        match first_variable.filter(|_| tail > template.prefix.len().max(FREE_TAIL)) {
            Some(span) => Err(TemplateError {
                span,
                message: "most of the fixed text comes after this variable, where no prefix cache can hold it",
                help: "put the instructions first and the variables last",
            }),
            None => Ok(template),
        }
    }

    /// The text at `span` in a file, where no variable may stand.
    pub(super) fn parse_fixed(file: &str, span: Range<usize>) -> Result<String, TemplateError> {
        match Self::split(String::new(), file, span)? {
            (template, None) => Ok(template.prefix),
            (_, Some(span)) => Err(TemplateError {
                span,
                message: "only the last turn may have a variable, so that no value passes for an instruction or an example",
                help: "move it there, or give text that you trust to `Request::system`",
            }),
        }
    }

    /// The template, and where its first variable is.
    fn split(prefix: String, file: &str, span: Range<usize>) -> Result<(Self, Option<Range<usize>>), TemplateError> {
        let mut template = Self { prefix, slots: Vec::new() };
        let mut first_variable = None;
        let (text, mut at) = (&file[..span.end], span.start);
        while let Some(start) = text[at..].find("{{").map(|offset| at + offset) {
            if let Some(before) = text[at..start].strip_suffix('\\') {
                template.fixed().extend([before, "{{"]);
                at = start + 2;
                continue;
            }
            template.fixed().push_str(&text[at..start]);
            let inside = text[start + 2..].split_once("}}").map(|(inside, _)| inside);
            let Some(inside) = inside.filter(|inside| is_variable(inside.trim())) else {
                return Err(TemplateError {
                    span: start..start + 2,
                    message: "`{{` does not start a variable",
                    help: if inside.is_some_and(|inside| inside.trim().starts_with('@')) {
                        "put a marker on a line of its own"
                    } else {
                        "write a name in snake case, as in `{{ticket_text}}`, or `\\{{` for two braces"
                    },
                });
            };
            at = start + inside.len() + 4;
            first_variable.get_or_insert(start..at);
            template.slots.push((inside.trim().to_owned(), String::new()));
        }
        template.fixed().push_str(&text[at..]);
        Ok((template, first_variable))
    }

    fn fixed(&mut self) -> &mut String {
        self.slots.last_mut().map_or(&mut self.prefix, |(_, fixed)| fixed)
    }

    /// Each variable once, in the order of first use.
    pub(crate) fn variables(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        self.slots.iter().map(|(name, _)| name.as_str()).filter(|&name| seen.insert(name)).collect()
    }
}

/// Whether the name can be that of a field as it stands.
fn is_variable(name: &str) -> bool {
    name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')) && name_for(name, Casing::Snake) == name
}

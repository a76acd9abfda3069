//! The turns of a prompt, each opened by a line such as `{{@user}}`.
//!
//! Such a line was an error before it had a meaning, so a released prompt without roles stays one turn of the user.

use std::ops::Range;

use super::template::{Template, TemplateError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    System,
    User,
    Assistant,
    /// No turn, but the end of a prefix to cache.
    Cache,
}

/// A turn before the last. It has no variables.
pub(crate) struct Turn {
    pub(crate) role: Role,
    pub(crate) text: String,
    pub(super) span: Range<usize>,
}

/// A prompt's text, in turns.
pub(crate) struct Turns {
    pub(crate) leading: Vec<Turn>,
    /// Where the last turn, which is the user's, is written.
    pub(super) last: Range<usize>,
    /// All turns as one text, with a blank line between them.
    pub(crate) template: Template,
    /// Where in the template's prefix the last turn starts.
    pub(crate) last_start: usize,
}

/// A marker, and the text up to the next one without the blank lines around it.
struct Section {
    role: Role,
    marker: Range<usize>,
    span: Range<usize>,
}

const MARKERS: &str = "a marker is `{{@system}}`, `{{@user}}`, `{{@assistant}}` or `{{@cache}}`, on a line of its own";
const ORDER: &str =
    "write `{{@system}}` first, then `{{@user}}` and `{{@assistant}}` for each example, and end with `{{@user}}`";

impl Turns {
    pub(super) fn parse(text: &str, body: Range<usize>) -> Result<Self, TemplateError> {
        let mut sections = sections(text, body.clone())?;
        check_order(&sections)?;
        let last = sections.pop().map_or(body, |section| section.span);
        let (mut leading, mut prefix) = (Vec::new(), String::new());
        for Section { role, span, .. } in sections {
            let text = Template::parse_fixed(text, span.clone())?;
            prefix.extend([text.as_str(), if role == Role::Cache { "" } else { "\n\n" }]);
            leading.push(Turn { role, text, span });
        }
        let last_start = prefix.len();
        Ok(Self { leading, template: Template::parse(prefix, text, last.clone())?, last, last_start })
    }
}

fn sections(text: &str, body: Range<usize>) -> Result<Vec<Section>, TemplateError> {
    let (mut sections, mut at) = (Vec::<Section>::new(), body.start);
    for line in text[body.clone()].split_inclusive('\n') {
        let (start, end) = (at, at + line.trim_end().len());
        at += line.len();
        let inside = line.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
        let Some(name) = inside.and_then(|inside| inside.trim().strip_prefix('@')) else {
            if let Some(Section { span, .. }) = sections.last_mut().filter(|_| end > start) {
                *span = (if span.start == span.end { start } else { span.start })..end;
            }
            continue;
        };
        let error = |message, help| Err(TemplateError { span: start..end, message, help });
        let role = match name {
            "system" => Role::System,
            "user" => Role::User,
            "assistant" => Role::Assistant,
            "cache" => Role::Cache,
            _ => return error("this is no marker", MARKERS),
        };
        if sections.is_empty() && !text[body.start..start].trim().is_empty() {
            return error("the text before this marker has no role", ORDER);
        }
        sections.push(Section { role, marker: start..end, span: end..end });
    }
    Ok(sections)
}

/// Some models' chat templates take nothing but turns that alternate.
fn check_order(sections: &[Section]) -> Result<(), TemplateError> {
    let mut before = None;
    for (index, Section { role, marker, span }) in sections.iter().enumerate() {
        let error = |message, help| Err(TemplateError { span: marker.clone(), message, help });
        match (before, role) {
            _ if index + 1 == sections.len() && *role != Role::User => {
                return error("the last turn is not the user's", ORDER);
            }
            (Some(_), Role::Cache) if span.is_empty() => continue,
            (_, Role::Cache) => {
                return error("`{{@cache}}` does not stand between two turns", "put it before a marker");
            }
            _ if span.is_empty() => return error("this turn has no text", "write it below the marker"),
            (None, Role::System)
            | (None | Some(Role::System | Role::Assistant), Role::User)
            | (Some(Role::User), Role::Assistant) => {}
            _ => return error("this turn is out of order", ORDER),
        }
        before = Some(*role);
    }
    Ok(())
}

//! Notices that an answer closed too early, and that the rest of it looks like prose.
//!
//! In `{"note": "it shows "} twice"}` a valid document ends at the first brace.

use super::candidate::Candidate;
use crate::reply::flaw::Flaw;
use crate::reply::input::{ELLIPSES, is_space, narrowed};
use crate::reply::mend::Ending;
use crate::reply::omission::{Omission, Placement, Remark};
use crate::reply::repair::{Mark, RepairKind};

const QUOTES: [char; 7] = ['"', '\'', '“', '”', '‘', '’', '＂'];

/// The sign that the text after `answer` still belongs to it, and where that is.
pub(super) fn spill(text: &str, answer: &Candidate, later: &[Candidate], marks: &[Mark]) -> Option<(Flaw, usize)> {
    let end = answer.span.end;
    if end == text.len() {
        return None;
    }
    let is_unclosed = answer.ending != Ending::Complete;
    if announces_more(&text[end..]) {
        return Some((Flaw::CUT_OFF, text.len()));
    }
    if leaves_items_out(text, answer) {
        return Some((Flaw::Ellipsis, end));
    }
    let fence =
        marks.iter().find(|mark| mark.offset() >= end && mark.kind != RepairKind::Prose).filter(|_| !is_unclosed);
    let text = &text[..fence.map_or(text.len(), |mark| mark.offset())];
    if text[end..].trim_ascii_start().is_empty() {
        None
    } else if goes_straight_on(text, answer, later) {
        Some((Flaw::Spill, end))
    } else {
        stray_closer(text, end, later, is_unclosed).map(|offset| (Flaw::Spill, offset))
    }
}

/// Whether the reply ends where a second answer was about to start: after a colon, or at the top of a code block.
fn announces_more(after: &str) -> bool {
    let after = after.trim_ascii_end();
    let before_language = after.trim_end_matches(|character: char| character.is_ascii_alphanumeric());
    (before_language.len() < after.len() && ["\n```", "\n~~~"].iter().any(|fence| before_language.ends_with(fence)))
        || after.trim_end_matches(['`', '*', '\n', '\r']).ends_with([':', '：'])
}

/// Whether the next words are a note such as `... and 3 more` or `(list truncated)`. Less is enough after a list.
fn leaves_items_out(text: &str, answer: &Candidate) -> bool {
    let (before, after) = text.split_at(answer.span.end);
    let rest = after.trim_start_matches(|character| is_space(character) || ",`~*_".contains(character));
    let starts_with = |text: &str, starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    let remark = || Remark::new(rest.lines().next().unwrap_or_default());
    let is_a_list = before.ends_with([']', '］']);
    if starts_with(rest, &["//", "/*"]) {
        return if is_a_list { remark().omission() != Omission::Unlikely } else { remark().is_a_gap(Placement::Apart) };
    }
    if !is_a_list {
        return starts_with(rest, &ELLIPSES) && remark().is_counted();
    }
    // A bracket may also start the same answer again.
    let unbracketed = rest.strip_prefix('[').unwrap_or(rest);
    let is_a_note = starts_with(unbracketed, &ELLIPSES)
        || starts_with(rest, &["(", "（", "# ", "<!--", "and ", "+"])
        || (rest.starts_with('[') && unbracketed.starts_with(char::is_alphabetic));
    is_a_note && remark().omission() == Omission::Certain
}

fn goes_straight_on(text: &str, answer: &Candidate, later: &[Candidate]) -> bool {
    let after = &text[answer.span.end..];
    if after.starts_with(QUOTES) {
        // An answer in quotes of its own is a string, whose escapes would have to be read twice.
        return !text[..answer.span.start].ends_with(QUOTES) || text[answer.span.clone()].contains('\\');
    }
    let Some(next) = after.trim_start_matches(is_space).strip_prefix([',', '，']) else { return false };
    let next = next.trim_start_matches(is_space);
    let is_judged_apart = later.first().is_some_and(|other| other.span.start == text.len() - next.len());
    !is_judged_apart && (!next.starts_with(char::is_alphabetic) || starts_with_bare_key(next))
}

fn starts_with_bare_key(text: &str) -> bool {
    text.trim_start_matches(|character: char| character.is_ascii_alphanumeric() || character == '_').starts_with(':')
}

/// A closer without an opener that follows a value. After an answer that lacks its own, any one counts.
fn stray_closer(text: &str, start: usize, later: &[Candidate], is_any_enough: bool) -> Option<usize> {
    // The full-width closers start with the third byte.
    memchr::memchr3(b'}', b']', 0xef, &text.as_bytes()[start..])?;
    let mut values = later.iter().filter(|other| !other.is_false_start()).map(|other| &other.span).peekable();
    let (mut at, mut depth) = (start, 0_usize);
    while let Some(character) = text.get(at..)?.chars().next() {
        if let Some(span) = values.next_if(|span| span.start <= at) {
            at = span.end.max(at);
            continue;
        }
        let end = at + character.len_utf8();
        match narrowed(character) {
            '{' | '[' => depth += 1,
            '}' | ']' if depth > 0 => depth -= 1,
            // They end a CDATA section.
            ']' if text[end..].starts_with("]>") || (text[..at].ends_with(']') && text[end..].starts_with('>')) => {}
            '}' | ']' if is_any_enough || follows_a_value(&text[..at], &text[end..]) => return Some(at),
            _ => {}
        }
        at = end;
    }
    None
}

fn follows_a_value(before: &str, after: &str) -> bool {
    let last = before.trim_end_matches(is_space);
    let is_spoken_of =
        before.strip_suffix(QUOTES).is_some_and(|words| words.ends_with(' ')) && after.starts_with(QUOTES);
    let ends_a_value = last
        .ends_with(|end: char| end.is_ascii_digit() || QUOTES.contains(&end) || "}],".contains(narrowed(end)))
        || ["true", "false", "null", "True", "False", "None"].iter().any(|literal| last.ends_with(literal));
    !is_spoken_of && (ends_a_value || before[last.len()..].contains('\n'))
}

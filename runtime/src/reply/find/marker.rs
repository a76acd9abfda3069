//! The markup around an answer: code fences, tags and the ends of reasoning blocks.

use crate::reply::input::{Input, Pending};

/// A tag or code block holds reasoning if one of these is in its name, as in `<thinking_process>`.
const REASONING_STEMS: [&str; 6] = ["thinking", "think", "thought", "reasoning", "scratch", "monologue"];

/// These have other uses, as in `<lesson_plan>`, so they must be all of the name.
const REASONING_NAMES: [&str; 7] = ["reason", "reflection", "analysis", "draft", "plan", "planning", "cot"];

/// What opens and closes reasoning in chat formats that have no such tags.
const REASONING_TOKENS: [[&str; 2]; 8] = [
    ["[THINK]", "[/THINK]"],
    ["[THINKING]", "[/THINKING]"],
    ["[THOUGHT]", "[/THOUGHT]"],
    ["[REASONING]", "[/REASONING]"],
    ["◁think▷", "◁/think▷"],
    ["<思考>", "</思考>"],
    ["<|channel|>analysis", "<|channel|>final"],
    ["<|channel>thought", "<channel|>"],
];

/// Its last bracket would make a list of the answer.
const CDATA: &str = "<![CDATA[";

/// The most bytes that a tag or the first line of a code block is looked at for.
const LONGEST: usize = 96;

/// Which markers belong together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Block {
    Tag(usize),
    Tokens(usize),
    Fenced,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Marker {
    ReasoningStart(Block),
    ReasoningEnd(Block),
    Fence {
        has_language: bool,
    },
    /// Any other tag, such as `<answer>`.
    Tag,
}

/// The marker that starts with `first`, at an offset, and where it ends.
#[inline]
pub(super) fn marker_at(input: Input<'_>, at: usize, first: char) -> Result<Option<(Marker, usize)>, Pending> {
    let found = match first {
        '`' | '~' => return fence(input, at),
        '<' | '[' | '◁' => match token(input, at)? {
            None if input.has(at, CDATA)? => Some((Marker::Tag, at + CDATA.len())),
            None if first == '<' => tag(input, at)?,
            found => found,
        },
        _ => None,
    };
    // In quotes of its own, a tag is only being spoken of.
    match (found, input.char_before(at)) {
        (Some((_, end)), Some(quote @ ('`' | '"' | '\''))) if input.char_at(end)? == Some(quote) => Ok(None),
        _ => Ok(found),
    }
}

fn token(input: Input<'_>, at: usize) -> Result<Option<(Marker, usize)>, Pending> {
    for (index, [start, end]) in REASONING_TOKENS.into_iter().enumerate() {
        if input.has(at, start)? {
            return Ok(Some((Marker::ReasoningStart(Block::Tokens(index)), at + start.len())));
        } else if input.has(at, end)? {
            return Ok(Some((Marker::ReasoningEnd(Block::Tokens(index)), at + end.len())));
        }
    }
    Ok(None)
}

fn tag(input: Input<'_>, at: usize) -> Result<Option<(Marker, usize)>, Pending> {
    // A special token, such as `<|end_of_thought|>`, is a tag with bars.
    let slash = at + 1 + usize::from(input.has(at + 1, "|")?);
    let has_slash = input.has(slash, "/")?;
    let start = slash + usize::from(has_slash);
    let name_end = run_end(input, start, |byte| byte.is_ascii_alphanumeric() || b"_-:|".contains(&byte))?;
    if name_end == start {
        return Ok(None);
    }
    let end = run_end(input, name_end, |byte| !b"<>{[\n".contains(&byte))?;
    if !input.has(end, ">")? {
        return Ok(None);
    }
    let name = input.text[start..name_end].trim_end_matches('|').rsplit(':').next().unwrap_or_default();
    let is_end = has_slash || Input::whole(name).has(0, "end")?;
    let is_empty_element = input.text[..end].ends_with('/');
    let marker = match reasoning_name(name).filter(|_| !is_empty_element).map(Block::Tag) {
        Some(block) if is_end => Marker::ReasoningEnd(block),
        Some(block) => Marker::ReasoningStart(block),
        None => Marker::Tag,
    };
    Ok(Some((marker, end + 1)))
}

fn fence(input: Input<'_>, at: usize) -> Result<Option<(Marker, usize)>, Pending> {
    let sign = input.text.as_bytes()[at];
    let start = run_end(input, at, |byte| byte == sign)?;
    if start - at < 3 {
        return Ok(None);
    }
    let end = run_end(input, start, |byte| byte.is_ascii_alphanumeric() || byte == b'_')?;
    let marker = match reasoning_name(&input.text[start..end]) {
        Some(_) => Marker::ReasoningStart(Block::Fenced),
        None => Marker::Fence { has_language: end > start },
    };
    Ok(Some((marker, end)))
}

/// The same number for the names that close each other, if this one is of reasoning.
fn reasoning_name(name: &str) -> Option<usize> {
    let has = |stem: &str| name.as_bytes().windows(stem.len()).any(|part| part.eq_ignore_ascii_case(stem.as_bytes()));
    let by_stem = REASONING_STEMS.into_iter().position(has).filter(|_| !has("no_think") && !has("nothink"));
    by_stem.or_else(|| {
        let index = REASONING_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some(REASONING_STEMS.len() + index)
    })
}

/// Where the bytes that `belongs` holds for end, looking no further than [`LONGEST`].
fn run_end(input: Input<'_>, start: usize, belongs: impl Fn(u8) -> bool) -> Result<usize, Pending> {
    let length = input.text.as_bytes()[start..].iter().take(LONGEST).take_while(|&&byte| belongs(byte)).count();
    if start + length == input.text.len() {
        input.end()?;
    }
    Ok(start + length)
}

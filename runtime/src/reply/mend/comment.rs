//! Comments, which are dropped unless they stand for data.

use super::{Ending, Expect, Inside, LastValue, Mender, Read};
use crate::reply::flaw::Flaw;
use crate::reply::input::{ELLIPSES, Input, Pending, is_space};
use crate::reply::repair::RepairKind;
use crate::text::Syntax;

#[derive(Clone, Copy)]
pub(super) enum Comment {
    Line,
    Block,
}

/// How words start that say that entries were left out.
const OMISSION_STEMS: [&str; 23] = [
    "omit",
    "truncat",
    "remain",
    "brevity",
    "elid",
    "snip",
    "skip",
    "continu",
    "addition",
    "further",
    "repeat",
    "similar",
    "abbreviat",
    "shorten",
    "weiter",
    "restlich",
    "ausgelassen",
    "gekürzt",
    "restant",
    "autres",
    "остальн",
    "пропущ",
    "опущ",
];
const OMISSION_WORDS: [&str; 13] =
    ["more", "rest", "etc", "other", "others", "todo", "usw", "más", "demás", "resto", "mais", "ещё", "еще"];
/// Those that are found without looking for the ends of words.
const OMISSION_PHRASES: [&str; 16] = [
    "so on",
    "so forth",
    "left out",
    "not shown",
    "not listed",
    "go here",
    "goes here",
    "as above",
    "略",
    "其余",
    "其他",
    "更多",
    "等等",
    "残り",
    "생략",
    "나머지",
];

impl Mender {
    /// Starts a comment, if one comes next.
    pub(super) fn open_comment(&mut self, input: Input<'_>) -> Result<bool, Pending> {
        let (comment, length) = if input.has(self.at, "//")? {
            (Comment::Line, 2)
        } else if input.has(self.at, "/*")? {
            (Comment::Block, 2)
        } else if input.has(self.at, "#")? && self.is_hash_a_comment(input)? {
            (Comment::Line, 1)
        } else {
            return Ok(false);
        };
        self.inside = Some(Inside::Comment(comment));
        self.at += length;
        Ok(true)
    }

    /// `#12` and `#urgent` are values that lack their quotes, wherever a value could stand.
    fn is_hash_a_comment(&self, input: Input<'_>) -> Result<bool, Pending> {
        let is_set_off = input.char_before(self.at).is_some_and(|before| is_space(before) || before == ',');
        let could_be_data = self.expect == Expect::Value || self.open.ends_with(']');
        Ok((is_set_off && !could_be_data) || input.char_at(self.at + 1)?.is_none_or(is_space))
    }

    pub(super) fn comment(&mut self, input: Input<'_>, comment: Comment) -> Read {
        match comment {
            Comment::Line => {
                let rest = &input.text.as_bytes()[self.at..];
                let end = memchr::memchr2(b'\n', b'\r', rest);
                self.at += end.unwrap_or(rest.len());
                end.map_or_else(|| input.end(), |_| Ok(()))?;
            }
            Comment::Block => {
                let rest = &input.text[self.at..];
                let Some(end) = rest.find("*/") else {
                    // A last `*` may be half of the end.
                    self.at += rest.len() - usize::from(!input.is_whole && rest.ends_with('*'));
                    return input.end().map(|()| self.fail(input, Syntax::CutOff));
                };
                self.at += end + 2;
            }
        }
        let start = self.token_start.0;
        let is_by_a_list =
            self.open.ends_with(']') || (self.last_value == LastValue::List && self.expect != Expect::Value);
        if stands_for_data(&input.text[start..self.at], is_by_a_list) {
            self.at = start;
            return Ok(self.stop(input, Ending::Broken(Flaw::Ellipsis)));
        }
        self.output.mark(RepairKind::Comment, start);
        self.output.replace(input.text, start..self.at, " ");
        self.inside = None;
        Ok(None)
    }
}

/// Whether a comment says that something was left out. The schema notices a missing key, but nothing
/// else notices a missing item, so less is enough in or after a list.
pub(in crate::reply) fn stands_for_data(comment: &str, is_by_a_list: bool) -> bool {
    let ellipsis = ELLIPSES.iter().filter_map(|dots| comment.find(dots)).min();
    match ellipsis {
        Some(at) => is_by_a_list || !comment[..at].ends_with(char::is_alphanumeric) || speaks_of_omission(comment),
        None => is_by_a_list && speaks_of_omission(comment),
    }
}

fn speaks_of_omission(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    let mut words = comment.split(|character: char| !character.is_alphabetic());
    words.any(|word| OMISSION_WORDS.contains(&word) || OMISSION_STEMS.iter().any(|stem| word.starts_with(stem)))
        || OMISSION_PHRASES.iter().any(|phrase| comment.contains(phrase))
}

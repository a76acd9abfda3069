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

/// How sure it is that a comment stands for data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::reply) enum Omission {
    Unlikely,
    /// It does at the end of a list. Before an item, it describes that item.
    IfLast,
    Certain,
}

/// Parts of words that say that something was left out.
const LEFT_OUT: &str = "omit|truncat|brevity|elided|snip|abbreviated|shortened|so on|so forth|left out|not shown|not listed|\
    go here|goes here|ausgelassen|gekürzt|omis|пропущ|опущ|省略|从略|생략";
/// Words for further items.
const FURTHER: &str = "more|rest|remaining|remainder|etc|other|others|additional|further|similar|repeat|repeated|continue|\
    continued|continues|skipped|todo|usw|weitere|restliche|más|demás|resto|restantes|mais|autres|остальные|ещё|еще";
/// The same, in scripts that do not set words apart.
const FURTHER_UNSPACED: &str = "略|其余|其他|更多|等等|残り|나머지";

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
        let could_be_data = self.expect == Expect::Value || self.is_in(']');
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
        let is_in_a_list = self.is_in(']');
        let is_after_a_list = !is_in_a_list && self.last_value == LastValue::List && self.expect != Expect::Value;
        let omission = omission(&input.text[start..self.at], is_in_a_list || is_after_a_list);
        if omission == Omission::Certain || (omission == Omission::IfLast && is_after_a_list && !self.is_on_a_new_line)
        {
            self.at = start;
            return Ok(self.stop(input, Ending::Broken(Flaw::Ellipsis)));
        }
        self.may_lack_items |= omission == Omission::IfLast && is_in_a_list;
        self.output.mark(RepairKind::Comment, start);
        self.output.replace(input.text, start..self.at, " ");
        self.inside = None;
        Ok(None)
    }
}

/// Whether a comment says that something was left out. The schema notices a missing key, but nothing
/// else notices a missing item, so less is enough in or after a list.
pub(in crate::reply) fn omission(comment: &str, is_by_a_list: bool) -> Omission {
    let ellipsis = ELLIPSES.iter().filter_map(|dots| comment.find(dots)).min();
    if ellipsis.is_none() && !is_by_a_list {
        return Omission::Unlikely;
    }
    let lower = comment.to_lowercase();
    let has_one_of = |parts: &str| parts.split('|').any(|part| lower.contains(part));
    let words = lower.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut pairs = std::iter::once("").chain(words.clone()).zip(words);
    let further = pairs
        .find(|&(before, word)| !["no", "nothing"].contains(&before) && FURTHER.split('|').any(|known| known == word));
    let is_counted = further.is_some_and(|(before, _)| before.parse::<u32>().is_ok());
    let speaks_of_more = further.is_some() || has_one_of(FURTHER_UNSPACED);
    // The dots in "hmm... likely" only trail off.
    let is_a_gap =
        ellipsis.is_some_and(|at| is_by_a_list || speaks_of_more || !comment[..at].ends_with(char::is_alphanumeric));
    if is_a_gap || is_counted || has_one_of(LEFT_OUT) {
        Omission::Certain
    } else if speaks_of_more {
        Omission::IfLast
    } else {
        Omission::Unlikely
    }
}

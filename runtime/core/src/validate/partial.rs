//! Violations that show before a value is complete, and that nothing after them can make good.

use std::borrow::Cow;
use std::ops::Range;

use super::alternatives::{Alternative, PartialValue};
use super::union::Blame;
use super::violation::{Violation, either};
use super::walk::Validator;
use crate::pattern::{Dfa, Engine};
use crate::table::{Keyword, SortedNames, Table, Types};
use crate::text::{Document, Step, Value, View, push_quoted};
use crate::{Issue, Limits};

/// Words a violation as the validator would, from a stand-in for the unfinished value. The path is relative to it.
fn to_issue(table: &Table<'_>, violation: Violation<'_>, stand_in: &str) -> Option<Issue> {
    let document = Document::parse(stand_in, &Limits::STANDARD.with_max_bytes(usize::MAX)).ok()?;
    let value = match (violation, document.root().view()) {
        (Violation::UnknownKey { .. }, View::Object(mut members)) => members.next()?.1,
        (Violation::BadKey(_), View::Object(mut members)) => members.next()?.1.key(),
        _ => document.root(),
    };
    Some(violation.to_issue(table, value).unquoted())
}

fn quoted(content: &str) -> String {
    let mut json = String::new();
    push_quoted(&mut json, content);
    json
}

fn object_with(keys: impl Iterator<Item = String>) -> String {
    format!("{{{}}}", keys.map(|key| quoted(&key) + ":0").collect::<Vec<_>>().join(","))
}

impl<'s> Alternative<'s> {
    /// Why an array or object cannot take the entry at `step` as its entry number `count`.
    fn violation_at(&self, step: &Step, count: usize) -> Option<Violation<'s>> {
        self.keywords().find_map(|keyword| match (keyword, step) {
            (&Keyword::MaxItems(most), Step::Index(_)) | (&Keyword::MaxProperties(most), Step::Key(_)) => {
                (count > most as usize).then_some(Violation::Keyword(keyword))
            }
            (&Keyword::PropertyNames(node), Step::Key(key)) => {
                let json = quoted(key);
                let is_refused = Document::parse(&json, &self.table.limits)
                    .is_ok_and(|key| !self.table.node(node).accepts(key.root()));
                is_refused.then_some(Violation::BadKey(node))
            }
            (_, Step::Key(key)) => {
                let declared = self.table.only_keys(keyword)?;
                (!self.table.sorted_names(keyword).has(key)).then_some(Violation::UnknownKey { declared })
            }
            _ => None,
        })
    }
}

impl<'s> PartialValue<'s> {
    /// Records that the value is an object, an array, a number or a string. Gives the issue if it may not be.
    pub fn start(&mut self, types: Types) -> Option<Issue> {
        if self.narrow(|alternative| alternative.types().overlaps(types)) {
            return None;
        }
        let stand_in = match types {
            Types::OBJECT => "{}",
            Types::ARRAY => "[]",
            Types::NUMBER => "0",
            _ => "\"\"",
        };
        let allowed = self.types();
        let keyword = if allowed == Types::NONE { Keyword::Never } else { Keyword::Type(allowed) };
        to_issue(self.0.first()?.table, Violation::Keyword(&keyword), stand_in)
    }

    /// Records that entry number `count` of the array or object starts, at `step`. Gives the issue if it may not.
    pub fn enter(&mut self, step: &Step, count: usize) -> Option<Issue> {
        if self.narrow(|alternative| alternative.violation_at(step, count).is_none()) {
            return None;
        }
        let first = self.0.first()?;
        let violation = first.violation_at(step, count)?;
        let stand_in = match (violation, step) {
            // Only the first entry too many is news.
            (Violation::Keyword(&(Keyword::MaxItems(most) | Keyword::MaxProperties(most))), _)
                if count > most as usize + 1 =>
            {
                return None;
            }
            (_, Step::Index(_)) => format!("[{}0]", "0,".repeat(count - 1)),
            (Violation::Keyword(_), _) => object_with((0..count).map(|index| index.to_string())),
            (_, Step::Key(key)) => object_with(std::iter::once(key.clone())),
        };
        to_issue(first.table, violation, &stand_in)
    }

    /// Records that the member or item at `step` is complete.
    ///
    /// # Errors
    ///
    /// When the schema refuses it. The list of issues is empty unless `wants_issues`, and their paths start at `child`.
    pub fn finish(&mut self, step: &Step, child: Value<'_>, wants_issues: bool) -> Result<(), Vec<Issue>> {
        if self.narrow(|alternative| alternative.at(step).accepts(child)) {
            return Ok(());
        }
        Err(match &self.0[..] {
            [only] if wants_issues => only.at(step).issues(child),
            all @ [first, ..] if wants_issues => {
                match Validator::new(first.table).blame(all.iter().map(|alternative| alternative.at(step)), child) {
                    Blame::Closest(alternative) => alternative.issues(child),
                    Blame::Tie(issue) => vec![*issue],
                }
            }
            _ => Vec::new(),
        })
    }

    /// Whether the schema asks for `uniqueItems`, however the value goes on.
    #[must_use]
    pub fn needs_unique_items(&self) -> bool {
        let asks = |alternative: &Alternative<'_>| {
            alternative.keywords().any(|keyword| matches!(keyword, Keyword::UniqueItems))
        };
        self.0.iter().all(asks)
    }

    /// Starts to validate this value as a string.
    #[must_use]
    pub fn for_string(&self) -> PartialString<'s> {
        self.for_text(|table, keyword| {
            let remaining = match *keyword {
                Keyword::MaxLength(most) => Remaining::Characters(most),
                Keyword::Enum(_) => Remaining::any_of(table.sorted_names(keyword)),
                Keyword::Pattern(pattern) if let Engine::Dfa(dfa) = pattern.engine() => Remaining::Pattern(dfa, 0),
                _ => return None,
            };
            Some((remaining, Violation::Keyword(keyword)))
        })
    }

    /// Starts to validate the next key of this object.
    #[must_use]
    pub fn for_key(&self) -> PartialString<'s> {
        self.for_text(|table, keyword| {
            let declared = table.only_keys(keyword)?;
            Some((Remaining::any_of(table.sorted_names(keyword)), Violation::UnknownKey { declared }))
        })
    }

    fn for_text(
        &self,
        limit: impl Fn(&Table<'s>, &'s Keyword<'s>) -> Option<(Remaining<'s>, Violation<'s>)>,
    ) -> PartialString<'s> {
        let limits = |alternative: &Alternative<'s>| {
            alternative.keywords().filter_map(|keyword| limit(alternative.table, keyword)).collect()
        };
        PartialString::new(self.0.iter().map(limits))
    }
}

impl Table<'_> {
    /// The `uniqueItems` issue of an item that equals the one at index `first`.
    #[must_use]
    pub fn repeated(&self, item: Value<'_>, first: usize) -> Issue {
        Violation::Repeats { first }.to_issue(self, item)
    }
}

/// How a string may go on under one keyword.
enum Remaining<'s> {
    Characters(u32),
    /// The listed names that start with the `read` bytes of the string so far.
    Names {
        sorted_names: Cow<'s, SortedNames>,
        live: Range<usize>,
        read: usize,
    },
    Pattern(Dfa<'s>, u16),
}

impl<'s> Remaining<'s> {
    fn any_of(sorted_names: Cow<'s, SortedNames>) -> Self {
        Self::Names { live: 0..sorted_names.names.len(), sorted_names, read: 0 }
    }

    fn take(&mut self, character: char) -> bool {
        match self {
            Self::Characters(left) => left.checked_sub(1).inspect(|&fewer| *left = fewer).is_some(),
            Self::Names { sorted_names, live, read } => {
                let (names, next) = (&sorted_names.names[live.clone()], |name: &str| name[*read..].chars().next());
                let (below, up_to) = match names {
                    [only] => (0, usize::from(next(only) == Some(character))),
                    _ => (
                        names.partition_point(|name| next(name) < Some(character)),
                        names.partition_point(|name| next(name) <= Some(character)),
                    ),
                };
                *live = live.start + below..live.start + up_to;
                *read += character.len_utf8();
                below < up_to
            }
            Self::Pattern(dfa, state) => {
                *state = dfa.advance(*state, character);
                *state != Dfa::REJECT
            }
        }
    }
}

/// Validates a string or a key while it arrives: its length, its pattern, and whether it starts a listed name.
pub struct PartialString<'s> {
    /// Empty once nothing more can be learnt.
    alternatives: Vec<Vec<(Remaining<'s>, Violation<'s>)>>,
    /// Why each of the other alternatives is out, in the order in which they dropped out.
    violations: Vec<Violation<'s>>,
    content: String,
}

impl<'s> PartialString<'s> {
    fn new(alternatives: impl Iterator<Item = Vec<(Remaining<'s>, Violation<'s>)>>) -> Self {
        let mut alternatives: Vec<_> = alternatives.collect();
        if alternatives.iter().any(Vec::is_empty) {
            alternatives.clear();
        }
        Self { alternatives, violations: Vec::new(), content: String::new() }
    }

    /// Takes more of the string. Gives an issue once at most, at the first character that no valid string has there.
    pub fn take(&mut self, table: &Table<'_>, more: &str) -> Option<Issue> {
        let mut characters = more.chars();
        while !self.alternatives.is_empty() {
            let character = characters.next()?;
            self.content.push(character);
            self.alternatives.retain_mut(|limits| {
                let violation = limits
                    .iter_mut()
                    .find_map(|(remaining, violation)| (!remaining.take(character)).then_some(*violation));
                self.violations.extend(violation);
                violation.is_none()
            });
        }
        let violations = std::mem::take(&mut self.violations);
        let longest_lived = *violations.last()?;
        if let Violation::UnknownKey { .. } = longest_lived {
            return to_issue(table, longest_lived, &object_with(std::iter::once(self.content.clone())));
        }
        let stand_in = quoted(&self.content);
        let document = Document::parse(&stand_in, &Limits::STANDARD.with_max_bytes(usize::MAX)).ok()?;
        either(&violations, table, document.root())
            .map(Issue::unquoted)
            .or_else(|| to_issue(table, longest_lived, &stand_in))
    }
}

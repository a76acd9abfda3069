//! The names in backticks that a prompt gives for fields and values, which the schema has to have.
//!
//! Backticks also mark input, tools and commands. So a name that the schema lacks is reported only when its spelling,
//! the contract's past or the words around it show that it is meant for the answer.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use driftlock_core::suggest::nearest;
use driftlock_core::table::{Literal, NodeId, Types};

use super::Prompt;
use super::examples::prose;
use super::turns::Role;
use crate::Diagnostic;
use crate::diagnostic::Lint;
use crate::schema::graph::Graph;

const JSON_WORDS: &str = "null true false json string number integer boolean object array list enum none nan";
/// Passed over between a name and the word that tells what it is.
const FILLERS: &str = "the a an its their your only always just also then out either one of be";
/// What a field is called, on either side of its name.
const FIELD_NOUNS: &str = "field fields key keys property properties attribute";
const BEFORE_A_FIELD: &str = "set fill leave in into under give report include omit provide add populate keep extract";
const AFTER_A_FIELD: &str = "must should";
const BEFORE_A_VALUE: &str = "use choose pick select answer return output as it";
/// What may stand between a field and its value.
const ASSIGNMENTS: &str = "to is are as equal equals should must can may field value values set";
/// A sentence with one of these is likely about something else, or about what not to write.
const OTHER_SUBJECTS: &str = "input inputs tool tools call calls function command commands file files header headers \
    column columns table tag tags code word words term terms such like example examples e.g not never no don't \
    avoid instead receive given contains says written run";

/// The properties and listed strings of some schemas.
#[derive(Default)]
pub(crate) struct Vocabulary<'a> {
    fields: BTreeMap<&'a str, Vec<NodeId>>,
    values: BTreeSet<&'a str>,
}

/// What a prompt's names are held against.
pub(crate) struct Names<'g, 'a> {
    pub(crate) graph: &'g Graph<'a>,
    pub(crate) own: Vocabulary<'a>,
    /// That of the contract's earlier versions.
    pub(crate) former: Vocabulary<'a>,
    /// The names of contracts, and those inside tools and their results.
    pub(crate) others: HashSet<&'g str>,
}

/// A name in backticks.
struct Mention<'t> {
    name: &'t str,
    span: Range<usize>,
    /// The text since the last name, or the start of the prose.
    before: &'t str,
    after: &'t str,
    sentence: &'t str,
    /// Whether it follows a name in the same backticks, as `b` does in `a.b`.
    is_step: bool,
}

impl<'a> Vocabulary<'a> {
    pub(crate) fn of(graph: &Graph<'a>, roots: impl IntoIterator<Item = NodeId>) -> Self {
        let mut all = Self::default();
        for node in graph.reachable(roots) {
            graph.declared_by(node).iter().for_each(|&(key, own)| all.fields.entry(key).or_default().push(own));
            for key in graph.required_by(node) {
                all.fields.entry(key).or_default();
            }
            all.values.extend(strings(graph, node));
        }
        all
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.fields.keys().chain(&self.values).copied()
    }

    fn has(&self, name: &str) -> bool {
        self.fields.contains_key(name) || self.values.contains(name)
    }
}

fn strings<'a>(graph: &Graph<'a>, node: NodeId) -> impl Iterator<Item = &'a str> {
    graph.lists(node).flatten().filter_map(|value| if let Literal::String(text) = value { Some(*text) } else { None })
}

impl<'a> Names<'_, 'a> {
    /// Reports each name once. The turns of examples are left out, since they are data.
    pub(crate) fn check(&self, prompt: &Prompt) -> Vec<Diagnostic> {
        let (text, turns) = (&prompt.text, &prompt.turns);
        let instructions = turns.leading.iter().filter(|turn| turn.role == Role::System).map(|turn| turn.span.clone());
        let spans = instructions.chain([turns.last.clone()]).flat_map(|span| prose(text, span));
        let mut reported = HashSet::new();
        let mut found = Vec::new();
        for mentions in spans.map(|span| mentions(text, span, &self.own)) {
            let mut field_before = None;
            for list in mentions.chunk_by(|_, next| next.goes_on_a_list()) {
                let owner = field_before.filter(|_| list[0].is_assigned());
                field_before = list.last().map(|last| last.name).filter(|name| self.own.fields.contains_key(name));
                for (mention, message, candidates) in self.faults(prompt, owner, list) {
                    let error = Diagnostic::error(Lint::UNKNOWN_IN_PROMPT.code, &prompt.path, message);
                    let help = "correct it, or leave out the backticks if it names something else";
                    let error = error.at(text, mention.span.clone()).suggest(mention.name, candidates, help);
                    found.extend(reported.insert(mention.name).then_some(error));
                }
            }
        }
        found
    }

    /// The faults in one `list` of names, which may be values of the field `owner`, each with what could be meant.
    fn faults<'m, 't>(
        &self,
        prompt: &Prompt,
        owner: Option<&str>,
        list: &'m [Mention<'t>],
    ) -> Vec<(&'m Mention<'t>, String, Vec<&'a str>)> {
        let is_about_the_answer = list.iter().any(|mention| self.own.has(mention.name)) || self.is_cued(list);
        let unknown = list.iter().filter(|mention| !is_one_of(JSON_WORDS, mention.name));
        let fault = |mention: &'m Mention<'t>| {
            let name = mention.name;
            if let Some(owner) = owner {
                let values = self.values_of(owner)?;
                let is_wrong = !values.contains(&name) && !self.own.fields.contains_key(name) && !prompt.defines(name);
                return is_wrong.then(|| (mention, format!("`{name}` is no value of `{owner}`"), values));
            }
            if self.own.has(name) || self.others.contains(name) || prompt.defines(name) {
                return None;
            }
            let is_elsewhere = words(mention.sentence).any(|word| is_one_of(OTHER_SUBJECTS, word));
            let is_meant = self.is_misspelt(name) || is_about_the_answer && self.looks_like_a_name(name);
            let message = if self.former.has(name) {
                format!("only an earlier version has a field or value `{name}`")
            } else if is_meant && !is_elsewhere {
                format!("the schema has no field or value `{name}`")
            } else {
                return None;
            };
            Some((mention, message, self.own.names().collect()))
        };
        unknown.filter_map(fault).collect()
    }

    /// The strings that a field or its items may be, if the schema lists them all.
    fn values_of(&self, field: &str) -> Option<Vec<&'a str>> {
        let graph = self.graph;
        let nodes = graph.reachable(self.own.fields.get(field)?.iter().copied());
        let is_free = |&node: &NodeId| {
            let is_leaf = graph.edges(node).next().is_none() && graph.lists(node).next().is_none();
            is_leaf && graph.notes(node).types.contains(Types::STRING)
        };
        let values: Vec<_> = nodes.iter().flat_map(|&node| strings(graph, node)).collect();
        (!values.is_empty() && !nodes.iter().any(is_free)).then_some(values)
    }

    /// Whether the words around a list say that it has fields or values of the answer.
    fn is_cued(&self, mentions: &[Mention<'_>]) -> bool {
        let (Some(first), Some(last)) = (mentions.first(), mentions.last()) else { return false };
        let clause = |text| str::split(text, ['.', ',', ';', '\n', '(', ')']);
        let before =
            clause(first.before).next_back().and_then(|text| words(text).rfind(|word| !is_one_of(FILLERS, word)));
        let after = clause(last.after).next().and_then(|text| words(text).next());
        let is = |word: Option<&str>, lists: [&str; 2]| {
            word.is_some_and(|word| lists.iter().any(|list| is_one_of(list, word)))
        };
        // Any text is a value of a field without a list.
        let has_free_field =
            || words(first.sentence).any(|word| self.own.fields.contains_key(word) && self.values_of(word).is_none());
        is(before, [FIELD_NOUNS, BEFORE_A_FIELD])
            || is(after, [FIELD_NOUNS, AFTER_A_FIELD])
            || is(before, [BEFORE_A_VALUE, ""]) && !self.own.values.is_empty() && !has_free_field()
    }

    /// Short words are too often one letter from another word.
    fn is_misspelt(&self, name: &str) -> bool {
        let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
        let own = letters(name);
        self.own.names().any(|known| letters(known) == own)
            || name.len() > 5 && nearest(name, self.own.names()).is_some()
    }

    /// Whether the schema has names in the same case. `EUR` is no slip where all are like `unit_price`.
    fn looks_like_a_name(&self, name: &str) -> bool {
        let is_capital = |name: &str| name.starts_with(char::is_uppercase);
        name.len() > 1 && self.own.names().any(|known| is_capital(known) == is_capital(name))
    }
}

impl Prompt {
    /// Whether the name is a variable or a tag of the prompt, or a key in what an example shows as input.
    fn defines(&self, name: &str) -> bool {
        let mut inputs = self.turns.leading.iter().filter(|turn| turn.role == Role::User);
        self.turns.template.slots.iter().any(|(variable, _)| variable == name)
            || self.text.contains(&format!("</{name}>"))
            || inputs.any(|turn| turn.text.contains(&format!("\"{name}\":")))
    }
}

impl Mention<'_> {
    /// Whether it is the next item after the name before it, in a sentence, a path or a list with an item to a line.
    fn goes_on_a_list(&self) -> bool {
        let is_next_item = self.before.split_once('\n').is_some_and(|(_, lead)| matches!(lead.trim(), "-" | "*" | "|"));
        // An explanation in brackets may follow each item.
        let rest = self.before.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let rest = rest.map_or(self.before, |(_, rest)| rest);
        let is_joined = matches!(rest.trim().trim_start_matches(',').trim(), "" | "or" | "and" | "/" | "|");
        self.is_step || is_next_item || is_joined && !rest.trim().is_empty()
    }

    /// Whether it is given as the value of the name before it.
    fn is_assigned(&self) -> bool {
        let is_one_clause = !self.before.contains(['.', ',', ';']) && !self.before.contains("\n\n");
        is_one_clause && words(self.before).all(|word| is_one_of(ASSIGNMENTS, word) || is_one_of(FILLERS, word))
    }
}

/// The names in the backticks of some prose: `name`, `"name"`, `list[].name` and `name: value`.
fn mentions<'t>(text: &'t str, span: Range<usize>, own: &Vocabulary<'_>) -> Vec<Mention<'t>> {
    let (mut found, mut at, mut since) = (Vec::new(), span.start, span.start);
    while let Some(start) = text[at..span.end].find('`').map(|offset| at + offset + 1) {
        let end = text[start..span.end].find(['`', '\n']).map_or(span.end, |offset| start + offset);
        at = span.end.min(end + 1);
        let names = if text[end..span.end].starts_with('`') { names_in(&text[start..end], own) } else { Vec::new() };
        for (index, &(name, is_step)) in names.iter().enumerate() {
            let offset = start + text[start..end].find(name).unwrap_or(0);
            let before = if index == 0 { &text[since..start - 1] } else { ":" };
            let (after, sentence) = (&text[at..span.end], sentence_around(text, &span, start..end));
            found.push(Mention { name, span: offset..offset + name.len(), before, after, sentence, is_step });
        }
        since = if names.is_empty() { since } else { at };
    }
    found
}

/// Each name of a path, whether it is a later step, and then the value. Any other code has none.
fn names_in<'t>(code: &'t str, own: &Vocabulary<'_>) -> Vec<(&'t str, bool)> {
    fn unquoted(text: &str) -> Option<&str> {
        let name = text.trim().trim_matches(['"', '\'']).trim_end_matches("[]");
        let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
        (name.starts_with(char::is_alphabetic) && name.chars().all(is_in_name)).then_some(name)
    }
    let (path, value) = code.split_once([':', '=']).unwrap_or((code, ""));
    let steps = path.split('.').enumerate().map(|(index, step)| Some((unquoted(step)?, index > 0)));
    let Some(mut names) = steps.collect::<Option<Vec<_>>>() else { return Vec::new() };
    // Such as `config.yaml` and `https://host`.
    if (names.len() > 1 || value.starts_with('/')) && !own.has(names[0].0) {
        return Vec::new();
    }
    names.extend(unquoted(value.trim_start_matches('=')).map(|value| (value, false)));
    names
}

fn sentence_around<'t>(text: &'t str, prose: &Range<usize>, code: Range<usize>) -> &'t str {
    /// No sentence is longer, and so a text without full stops costs no more than another.
    const REACH: usize = 400;
    const ENDS: [&str; 6] = [". ", ".\n", "; ", "\n\n", "\n-", "\n*"];
    let from = text.ceil_char_boundary(code.start.saturating_sub(REACH)).max(prose.start);
    let to = text.floor_char_boundary(code.end + REACH).min(prose.end);
    let is_an_end = |&at: &usize| !text[..at].ends_with("e.g");
    let start = ENDS
        .iter()
        .filter_map(|end| text[from..code.start].rmatch_indices(end).map(|(at, _)| from + at).find(is_an_end));
    let end = ENDS.iter().filter_map(|end| text[code.end..to].find(end));
    &text[start.max().unwrap_or(from)..end.min().map_or(to, |offset| code.end + offset)]
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '\'' | '.'));
    words.map(|word| word.trim_matches(['.', '\''])).filter(|word| !word.is_empty())
}

fn is_one_of(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

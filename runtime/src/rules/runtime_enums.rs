//! `x-runtime-enum`: strings whose values are listed only at run time.

use std::sync::Arc;

use driftlock_core::provider::RUNTIME_ENUM;
use driftlock_core::rejection::BuildIssue;
use driftlock_core::table::{Keyword, Literal, NodeId, Table, Types};
use driftlock_core::text::{Step, Value, to_u32};
use foldhash::{HashSet, HashSetExt};

use crate::contract::string_marks::StringMarks;
use crate::{Code, Contract, Issue, Rejection, Route};

/// The lists of one request, by name. It has no `Debug`, since their values are a tenant's.
#[derive(Clone, Default)]
pub struct RuntimeEnums(Vec<(&'static str, Arc<[String]>)>);

impl RuntimeEnums {
    pub(super) fn new(lists: impl Iterator<Item = (&'static str, Vec<String>)>) -> Self {
        let distinct = |(name, values): (_, Vec<String>)| {
            let mut seen = HashSet::with_capacity(values.len());
            let is_first: Vec<_> = values.iter().map(|value| seen.insert(value)).collect();
            (name, values.into_iter().zip(is_first).filter_map(|(value, is_first)| is_first.then_some(value)).collect())
        };
        Self(lists.map(distinct).collect())
    }

    /// Each list's name and values. No value is repeated.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        self.0.iter().map(|(name, values)| (*name, &**values))
    }

    /// The values of one list.
    #[must_use]
    pub fn get(&self, name: &str) -> Option<&[String]> {
        self.iter().find(|&(own, _)| own == name).map(|(_, values)| values)
    }

    /// The name of the list of each mark in a contract.
    pub fn named_by<T: Contract>() -> impl Iterator<Item = &'static str> {
        T::RUNTIME_ENUMS.into_iter().flat_map(|marked| marked.sources).map(|&(_, name)| name)
    }

    /// The name of each list that a contract has no mark for.
    pub fn unused_by<T: Contract>(&self) -> impl Iterator<Item = &'static str> {
        self.iter().map(|(name, _)| name).filter(|&name| Self::named_by::<T>().all(|own| own != name))
    }

    /// Holds the marked strings of a value against the lists.
    ///
    /// # Errors
    ///
    /// When one is not in its list, or has none.
    pub fn check<T: Contract>(&self, value: &T) -> Result<(), Rejection> {
        if T::RUNTIME_ENUMS.is_none() {
            return Ok(());
        }
        let json = value.to_json()?;
        let issues = self.issues::<T>(T::NODE.table().parse(&json)?.root())?;
        if issues.is_empty() { Ok(()) } else { Err(T::NODE.reject(issues)) }
    }

    /// What is wrong with the marked strings of an answer that satisfies its schema. No issue shows a list's values.
    pub(super) fn issues<T: Contract>(&self, answer: Value<'_>) -> Result<Vec<Issue>, Rejection> {
        let issue =
            |route, expected: String, found| Issue::new(Code::Enum, expected, found).under_rule(RUNTIME_ENUM, route);
        let unused = self.unused_by::<T>().map(|name| {
            let expected = format!("a contract with `\"{RUNTIME_ENUM}\": \"{name}\"`, since the rules have that list");
            issue(Route::Review, expected, "one that never names it")
        });
        let mut issues: Vec<_> = unused.collect();
        let Some(marked) = T::RUNTIME_ENUMS else { return Ok(issues) };
        let mut listed = HashSet::with_capacity(self.iter().map(|(_, values)| values.len()).sum());
        listed.extend(self.iter().flat_map(|(name, values)| values.iter().map(move |own| (name, &**own))));
        let mut strings = marked.strings_in(answer)?;
        strings.retain(|string| !listed.contains(&(string.source, string.value.as_str().unwrap_or_default())));
        if strings.is_empty() {
            return Ok(issues);
        }
        let refused = self.refused_paths(marked, answer);
        let is_refused = |path: &[Step]| refused.iter().any(|outer| path.starts_with(outer));
        // A union may put the blame on another branch, whose issues lie elsewhere.
        let is_placed = refused.is_empty() || strings.iter().any(|string| is_refused(&string.path));
        for string in strings.iter().filter(|string| !is_placed || is_refused(&string.path)) {
            let expected = format!("a value of the list `{}`", string.source);
            let issue = match self.get(string.source) {
                Some(_) => issue(Route::Retry, expected, "other text"),
                None => issue(Route::Review, expected, "no list of that name to look in"),
            };
            let issue = issue.at(string.value.span().start, &string.path, |key| T::NODE.table().mentions(key));
            issues.push(issue.quoting(string.value.source()));
        }
        Ok(issues)
    }

    /// Where the answer breaks the schema once each mark is an `enum`. Another branch of a union may take a string that
    /// is in no list, as in "one of the categories, or `other`".
    fn refused_paths(&self, marked: StringMarks, answer: Value<'_>) -> Vec<Vec<Step>> {
        let table = marked.root.table();
        let literals = |name| self.get(name).unwrap_or_default().iter().map(|value| Literal::String(value)).collect();
        let lists: Vec<Vec<_>> = marked.sources.iter().map(|&(_, name)| literals(name)).collect();
        // A mark says nothing of a value that is no string, so those get a node of their own.
        let others = [Keyword::Type(Types::ANY.without(Types::STRING))];
        let enums: Vec<_> = lists.iter().map(|list| [Keyword::Enum(list)]).collect();
        let mut nodes: Vec<&[Keyword<'_>]> = table.nodes.to_vec();
        let is_other = to_u32(nodes.len());
        nodes.push(&others);
        nodes.extend(enums.iter().map(|keywords| &keywords[..]));
        let narrow = |(&(node, _), list): (&(NodeId, &str), NodeId)| {
            [table.keywords(node), &[Keyword::If { condition: is_other, then: None, otherwise: Some(list) }]].concat()
        };
        let narrowed: Vec<_> = marked.sources.iter().zip(is_other + 1..).map(narrow).collect();
        for (&(node, _), keywords) in marked.sources.iter().zip(&narrowed) {
            nodes[node as usize] = keywords;
        }
        let table = Table { nodes: &nodes, marks: &[], shortcuts: None, ..*table };
        table.node(marked.root.id()).issues(answer).iter().map(Issue::steps).collect()
    }
}

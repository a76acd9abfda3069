//! Where the findings about one answer go: into events, and into the partial view.

use std::collections::HashSet;

use super::Event;
use crate::Issue;
use crate::reply::view::{self, Parts};
use crate::table::Node;
use crate::text::{Position, Positions, Step};

/// The reply so far, and those who are told about it.
pub(super) struct Audience<'a> {
    pub(super) text: &'a str,
    pub(super) events: &'a mut Vec<Event>,
    pub(super) view: &'a mut dyn Parts,
}

/// Reports each wrong place of one answer once.
pub(super) struct Violations {
    root: Node<'static>,
    /// Where the answer starts.
    start: Position,
    /// A value's faults are found again with those of each value around it.
    paths: HashSet<String>,
}

impl Violations {
    pub(super) fn new(root: Node<'static>, start: Position) -> Self {
        Self { root, start, paths: HashSet::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Whether the limit on issues is reached, so that there is no use in wording more.
    pub(super) fn is_full(&self) -> bool {
        self.paths.len() >= self.root.table.limits.max_issues()
    }

    /// Reports an issue whose own path starts at `base`, at a raw offset.
    pub(super) fn report(&mut self, audience: &mut Audience<'_>, base: &[Step], issue: Issue, offset: usize) {
        let path = [base, &issue.steps()].concat();
        let issue = self.root.screen(issue.at(offset, &path, |key| self.root.table.mentions(key)));
        let is_news = !self.is_full() && self.paths.insert(issue.path().to_owned());
        let issue = is_news.then(|| issue.located(Positions::resume(audience.text, self.start).advance_to(offset)));
        view::spoil(audience.view, &path, issue.as_ref());
        audience.events.extend(issue.map(Event::Violation));
    }

    /// Counts a path as reported, since an issue with the start of its last key was.
    pub(super) fn cover(&mut self, path: &[Step]) {
        if !self.is_full() {
            self.paths.insert(crate::text::pointer(path));
        }
    }
}

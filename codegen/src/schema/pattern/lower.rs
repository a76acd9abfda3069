//! From the syntax tree to expressions over sets of characters.

use std::collections::HashSet;
use std::mem;

use driftlock_core::pattern::{
    Assertion, Class, ClassItem, Condition, Direction, Group, Modifiers, Node, Shorthand, Syntax,
};

use super::PatternError;
use super::char_set::CharSet;
use super::expr::{Expr, Look, Lowered};
use crate::schema::interner::Interner;

/// Each lookaround costs a pass over the text, and a bit for each of its bytes.
const MAX_LOOKAROUNDS: usize = 100;
/// The most texts that the group of a backreference may match.
const MAX_GROUP_TEXTS: usize = 64;
/// The most groups that backreferences may name at one place.
const MAX_BOUND_GROUPS: usize = 16;
/// The most nodes and ranges that lowering may produce.
const MAX_WORK: usize = 1_000_000;

type Lowering<T> = Result<T, PatternError>;

pub(super) fn lower(syntax: &Syntax<'_>) -> Lowering<Lowered> {
    let mut lowerer = Lowerer {
        sets: Interner::new(),
        looks: Interner::new(),
        flags: Flags::default(),
        direction: Direction::Forward,
        referenced: syntax.references.iter().map(|(group, _)| group).collect(),
        bound: Vec::new(),
        work_left: MAX_WORK,
    };
    lowerer.sets.intern(CharSet::any());
    Ok(Lowered { root: lowerer.node(&syntax.root)?, sets: lowerer.sets.values, looks: lowerer.looks.values })
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multiline: bool,
    dot_all: bool,
}

struct Lowerer<'a> {
    sets: Interner<CharSet>,
    looks: Interner<Look>,
    flags: Flags,
    direction: Direction,
    referenced: HashSet<&'a Group>,
    /// The names and the text of each group that backreferences can see from here.
    bound: Vec<(Vec<Group>, Vec<u32>)>,
    work_left: usize,
}

impl Lowerer<'_> {
    fn node(&mut self, node: &Node<'_>) -> Lowering<Expr> {
        self.spend(1)?;
        Ok(match node {
            Node::Literal(code) => self.literal(*code)?,
            Node::Dot if self.flags.dot_all => self.set(CharSet::any()),
            Node::Dot => self.set(CharSet::line_terminator().complement()),
            Node::Class(class) => self.class(class)?,
            Node::Assertion(assertion) => self.assertion(*assertion)?,
            Node::Sequence(nodes) => self.sequence(nodes)?,
            Node::Choice(nodes) => {
                let options = nodes.iter().map(|node| self.node(node));
                Expr::Choice(options.collect::<Lowering<_>>()?)
            }
            &Node::Repeat { ref body, min, max } => {
                let body = Box::new(self.node(body)?);
                Expr::Repeat { body, min, max }
            }
            Node::Capture { body, .. } => self.node(body)?,
            Node::Modified(modifiers, body) => self.modified(*modifiers, body)?,
            Node::Look { direction, negated, body } => {
                let outer = mem::replace(&mut self.direction, *direction);
                let body = self.node(body)?;
                self.direction = outer;
                let found = self.look(*direction, body)?;
                if *negated { Expr::Forbid(found) } else { Expr::Require(found) }
            }
            Node::Backreference(group) => self.backreference(group)?,
        })
    }

    fn sequence(&mut self, nodes: &[Node<'_>]) -> Lowering<Expr> {
        let mut parts = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            let part = self.node(node)?;
            if let Some(expansion) = self.expand(node, &part, &nodes[index + 1..])? {
                parts.push(expansion);
                break;
            }
            match part {
                Expr::Sequence(inner) => parts.extend(inner),
                part => parts.push(part),
            }
        }
        Ok(Expr::Sequence(parts))
    }

    /// If backreferences name the group `node`, writes it and `rest` out once for each of its texts.
    fn expand(&mut self, node: &Node<'_>, part: &Expr, rest: &[Node<'_>]) -> Lowering<Option<Expr>> {
        let names = self.names(node);
        // A lookbehind matches from right to left, so there `rest` comes before the group.
        if names.is_empty() || self.direction == Direction::Backward || self.bound.len() == MAX_BOUND_GROUPS {
            return Ok(None);
        }
        self.spend(part.size() * MAX_GROUP_TEXTS)?;
        let texts = part.texts(&self.sets.values, MAX_GROUP_TEXTS);
        let texts = texts.ok_or_else(|| PatternError::backreference(&names[0], MAX_GROUP_TEXTS))?;
        let mut options = Vec::new();
        for text in texts {
            self.spend(MAX_GROUP_TEXTS)?;
            let exact = |&code: &u32| self.set(CharSet::new(vec![(code, code)]));
            let mut parts: Vec<_> = text.iter().map(exact).collect();
            self.bound.push((names.clone(), text));
            parts.push(self.sequence(rest)?);
            self.bound.pop();
            options.push(Expr::Sequence(parts));
        }
        Ok(Some(Expr::Choice(options)))
    }

    /// What backreferences call the group `node`. A skipped group reads as empty, so `(a)?` counts.
    fn names(&self, node: &Node<'_>) -> Vec<Group> {
        match node {
            Node::Capture { number, name, .. } => {
                let names = [Some(Group::Number(*number)), name.clone().map(Group::Name)];
                let names = names.into_iter().flatten();
                names.filter(|name| self.referenced.contains(name)).collect()
            }
            Node::Repeat { body, max, .. } if *max == Some(1) => self.names(body),
            _ => Vec::new(),
        }
    }

    fn backreference(&mut self, group: &Group) -> Lowering<Expr> {
        let Some((_, text)) = self.bound.iter().find(|(names, _)| names.contains(group)) else {
            return Err(PatternError::backreference(group, MAX_GROUP_TEXTS));
        };
        let parts = text.clone().into_iter().map(|code| self.literal(code));
        parts.collect::<Lowering<_>>().map(Expr::Sequence)
    }

    fn modified(&mut self, modifiers: Modifiers, body: &Node<'_>) -> Lowering<Expr> {
        let outer = self.flags;
        self.flags = Flags {
            ignore_case: modifiers.ignore_case.unwrap_or(outer.ignore_case),
            multiline: modifiers.multiline.unwrap_or(outer.multiline),
            dot_all: modifiers.dot_all.unwrap_or(outer.dot_all),
        };
        let body = self.node(body);
        self.flags = outer;
        body
    }

    fn assertion(&mut self, assertion: Assertion) -> Lowering<Expr> {
        let (edge, side) = match assertion {
            Assertion::WordBoundary => return Ok(Expr::Require(self.word_boundary())),
            Assertion::NotWordBoundary => return Ok(Expr::Forbid(self.word_boundary())),
            Assertion::Start => (Condition::Start, Direction::Backward),
            Assertion::End => (Condition::End, Direction::Forward),
        };
        if !self.flags.multiline {
            return Ok(Expr::Require(edge));
        }
        let same_line = self.set(CharSet::line_terminator().complement());
        self.look(side, same_line).map(Expr::Forbid)
    }

    fn word_boundary(&mut self) -> Condition {
        // A DFA must give word characters columns of their own.
        self.sets.intern(CharSet::word());
        Condition::WordBoundary
    }

    fn look(&mut self, direction: Direction, body: Expr) -> Lowering<Condition> {
        let index = self.looks.intern(Look { direction, body });
        match u32::try_from(index) {
            Ok(pass) if index < MAX_LOOKAROUNDS => Ok(Condition::Found(pass)),
            _ => Err(PatternError::too_many_lookarounds(MAX_LOOKAROUNDS)),
        }
    }

    fn literal(&mut self, code: u32) -> Lowering<Expr> {
        self.spend(1)?;
        let set = self.fold(CharSet::new(vec![(code, code)]))?;
        Ok(self.set(set))
    }

    fn class(&mut self, class: &Class<'_>) -> Lowering<Expr> {
        let mut ranges = Vec::new();
        for item in &class.items {
            let set = match *item {
                ClassItem::Range(first, last) => self.fold(CharSet::new(vec![(first, last)]))?,
                ClassItem::Is(shorthand) => self.fold(members(shorthand)?)?,
                // ECMA-262 folds a property after taking its complement, and `\w` before.
                ClassItem::IsNot(property @ Shorthand::Property(_)) => self.fold(members(property)?.complement())?,
                ClassItem::IsNot(shorthand) => self.fold(members(shorthand)?)?.complement(),
            };
            self.spend(set.flips().len())?;
            ranges.extend(set.ranges());
        }
        let set = CharSet::new(ranges);
        Ok(self.set(if class.negated { set.complement() } else { set }))
    }

    fn fold(&mut self, set: CharSet) -> Lowering<CharSet> {
        if !self.flags.ignore_case {
            return Ok(set);
        }
        // Folding visits every member, though only briefly.
        self.spend(set.count() / 8)?;
        Ok(set.case_folded())
    }

    fn set(&mut self, set: CharSet) -> Expr {
        Expr::Set(self.sets.intern(set))
    }

    fn spend(&mut self, work: usize) -> Lowering<()> {
        let left = self.work_left.checked_sub(work);
        self.work_left = left.ok_or_else(PatternError::too_large)?;
        Ok(())
    }
}

fn members(shorthand: Shorthand<'_>) -> Lowering<CharSet> {
    match shorthand {
        Shorthand::Digit => Ok(CharSet::digit()),
        Shorthand::Space => Ok(CharSet::space()),
        Shorthand::Word => Ok(CharSet::word()),
        Shorthand::Property(name) => CharSet::property(name).ok_or_else(|| PatternError::unknown_property(name)),
    }
}

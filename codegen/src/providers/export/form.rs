//! A schema in plain forms: no `allOf`, no keywords beside a union, and one case for each type.
//!
//! The forms accept all that the schema accepts. What they cannot say with their structure is kept as
//! [`Constraint`]s, which a provider either takes or is told in words.

use std::ops::Index;

use driftlock_core::table::{Literal, NodeId, Types};

use crate::schema::load::Element;

pub(super) type FormId = usize;

/// All the forms of one schema.
pub(super) struct Forms<'a> {
    pub(super) all: Vec<Form<'a>>,
    pub(super) root: Slot<'a>,
}

/// One use of a form.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub(super) form: FormId,
    /// What is said about this use only.
    pub(super) note: &'a str,
    pub(super) place: &'a Element<'a>,
}

#[derive(Default)]
pub(super) struct Form<'a> {
    /// The name of the definition that it comes from.
    pub(super) name: Option<&'a str>,
    pub(super) description: &'a str,
    /// A value fits one of these. Without any, no value fits.
    pub(super) cases: Vec<FormCase<'a>>,
    /// The constraints that hold whatever the case.
    pub(super) constraints: Vec<Constraint<'a>>,
    /// Whether nothing restricts the type of the value.
    pub(super) is_untyped: bool,
    /// Whether a cycle of forms starts here. Every cycle has such a form.
    pub(super) is_recursive: bool,
    /// Roughly how many bytes it takes when written out in full.
    pub(super) weight: usize,
}

pub(super) struct FormCase<'a> {
    pub(super) types: Types,
    pub(super) content: Content<'a>,
    pub(super) constraints: Vec<Constraint<'a>>,
}

pub(super) enum Content<'a> {
    Anything,
    /// Any value of the type.
    Scalar,
    /// A string from the list that has this name at run time.
    RuntimeEnum(&'a str),
    Values(Vec<Literal<'a>>),
    /// `rest` is `None` if no further item is allowed.
    Items {
        prefix: Vec<Slot<'a>>,
        rest: Option<Slot<'a>>,
    },
    /// `rest` is `None` if no further key is allowed.
    Members {
        properties: Vec<Property<'a>>,
        rest: Option<Slot<'a>>,
    },
    Branch(Slot<'a>),
}

pub(super) struct Property<'a> {
    pub(super) key: &'a str,
    pub(super) value: Slot<'a>,
    pub(super) is_required: bool,
}

/// A keyword with its value, as draft 2020-12 spells it.
#[derive(Clone, Copy)]
pub(super) struct Constraint<'a> {
    pub(super) keyword: &'static str,
    pub(super) value: Literal<'a>,
    /// The schema that has it.
    pub(super) owner: NodeId,
}

impl<'a> Index<Slot<'a>> for Forms<'a> {
    type Output = Form<'a>;

    fn index(&self, slot: Slot<'a>) -> &Form<'a> {
        &self.all[slot.form]
    }
}

impl<'a> Form<'a> {
    /// The forms directly inside it, each with whether it is the value of an optional property.
    pub(super) fn slots(&self) -> impl Iterator<Item = (Slot<'a>, bool)> {
        self.cases.iter().flat_map(|case| {
            let (properties, items, last) = match &case.content {
                Content::Members { properties, rest } => (&properties[..], &[][..], *rest),
                Content::Items { prefix, rest } => (&[][..], &prefix[..], *rest),
                Content::Branch(slot) => (&[][..], &[][..], Some(*slot)),
                Content::Anything | Content::Scalar | Content::RuntimeEnum(_) | Content::Values(_) => {
                    (&[][..], &[][..], None)
                }
            };
            let values = properties.iter().map(|property| (property.value, !property.is_required));
            values.chain(items.iter().copied().chain(last).map(|slot| (slot, false)))
        })
    }

    /// Its properties, if it is one object and no union.
    pub(super) fn properties(&self) -> Option<&[Property<'a>]> {
        match &self.cases[..] {
            [FormCase { content: Content::Members { properties, .. }, .. }] => Some(properties),
            _ => None,
        }
    }

    pub(super) fn is_anything(&self) -> bool {
        matches!(self.cases[..], [FormCase { content: Content::Anything, .. }])
    }
}

impl<'a> FormCase<'a> {
    pub(super) fn new(types: Types, content: Content<'a>) -> Self {
        Self { types, content, constraints: Vec::new() }
    }
}

impl<'a> Forms<'a> {
    /// A slot that closes a cycle, not counting the way through optional properties if those `are_optional_free`.
    pub(super) fn cycle(&self, are_optional_free: bool) -> Option<Slot<'a>> {
        let inner =
            |form: FormId| self.all[form].slots().filter(move |&(_, is_optional)| !(is_optional && are_optional_free));
        let (mut is_seen, mut is_open) = (vec![false; self.all.len()], vec![false; self.all.len()]);
        let mut starts = vec![self.root.form];
        while let Some(start) = starts.pop() {
            let mut next = Some(start);
            let mut stack = Vec::new();
            loop {
                if let Some(form) = next.take().filter(|&form| !is_seen[form]) {
                    (is_seen[form], is_open[form]) = (true, true);
                    starts.extend(self.all[form].slots().map(|(slot, _)| slot.form));
                    stack.push((form, inner(form)));
                }
                let Some((form, slots)) = stack.last_mut() else { break };
                match slots.next() {
                    Some((slot, _)) if is_open[slot.form] => return Some(slot),
                    Some((slot, _)) => next = Some(slot.form),
                    None => {
                        is_open[*form] = false;
                        stack.pop();
                    }
                }
            }
        }
        None
    }
}

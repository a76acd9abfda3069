//! Finds the one answer in a reply, or says why there is none.

mod candidate;
mod echo;
mod marker;
mod rival;
mod scan;
mod spill;

use self::candidate::{Candidate, Lead};
use self::echo::{is_a_schema, is_a_template, is_an_empty_form, may_be_a_schema};
use self::rival::Landmarks;
pub(super) use self::scan::{Scanner, Shortcut, Sighting};
use super::Reply;
use super::flaw::Flaw;
use super::input::{Input, is_space};
use super::mend::{Ending, Mender};
use super::repair::{Mark, Repair, RepairKind, locate};
use crate::table::Node;
use crate::text::{Document, Step, Value, View};
use crate::validate::{Alternative, Places};
use crate::{Issue, Rejection};

/// The answer of a reply. It is JSON, and may still break the schema.
pub(super) struct Answer {
    pub(super) start: usize,
    mender: Mender,
    marks: Vec<Mark>,
}

impl Answer {
    pub(super) fn into_repairs(mut self, text: &str) -> Vec<Repair> {
        let mut marks = self.mender.output.marks;
        if marks.is_empty() {
            marks = self.marks;
        } else {
            marks.append(&mut self.marks);
        }
        locate(marks, text)
    }

    /// Hands the JSON to `decode`, and moves its issues to the raw reply.
    pub(super) fn decode<T>(
        self,
        root: Node<'_>,
        text: &str,
        decode: impl FnOnce(&str) -> Result<T, Rejection>,
    ) -> Result<Reply<T>, Rejection> {
        match decode(self.mender.json(text)) {
            Ok(value) => Ok(Reply { value, repairs: self.into_repairs(text) }),
            Err(rejection) => Err(self.explain(root, text, rejection)),
        }
    }

    #[cold]
    fn explain(&self, root: Node<'_>, text: &str, rejection: Rejection) -> Rejection {
        let json = self.mender.json(text);
        if may_be_a_schema(json) && root.table.parse(json).is_ok_and(|document| is_an_echo(root, document.root())) {
            return Refusal::new(Flaw::OnlySchema, self.start).rejection(root, text);
        }
        rejection.moved(|offset| self.mender.output.raw_offset(offset)).located_in(text)
    }
}

/// Whether a value is a schema in place of an answer.
pub(super) fn is_an_echo(root: Node<'_>, value: Value<'_>) -> bool {
    is_a_schema(value) && Landmarks::of(root).is_some_schema(value) && !root.accepts(value)
}

/// Why a reply has no answer.
pub(super) struct Refusal {
    flaw: Flaw,
    offset: usize,
    path: Vec<Step>,
    /// Where the one attempt at an answer starts, if there is one.
    pub(super) attempt: Option<usize>,
}

impl Refusal {
    pub(super) fn new(flaw: Flaw, offset: usize) -> Self {
        Self { flaw, offset, path: Vec::new(), attempt: None }
    }

    /// A flaw in a candidate, at the value that was being read.
    fn of(root: Node<'_>, text: &str, candidate: &Candidate, flaw: Flaw) -> Self {
        let path = Document::parse(candidate.mender.json(text), &root.table.limits).err().map(|fault| fault.path);
        Self {
            path: path.unwrap_or_default(),
            attempt: Some(candidate.span.start),
            ..Self::new(flaw, candidate.mender.at)
        }
    }

    pub(super) fn issue(&self, root: Node<'_>) -> Issue {
        self.flaw.issue(&root.table.limits).at(self.offset, &self.path, |key| root.table.mentions(key))
    }

    pub(super) fn rejection(&self, root: Node<'_>, text: &str) -> Rejection {
        let issue = self.issue(root);
        let issue =
            if self.offset < text.len() { root.table.quoting_unparsed(issue, &text[self.offset..]) } else { issue };
        root.table.reject(vec![issue]).located_in(text)
    }
}

pub(super) fn find(root: Node<'_>, text: &str, shortcut: Shortcut<'_>) -> Result<Answer, Refusal> {
    let mut scanner = Scanner::new(root);
    while !matches!(scanner.next(Input::whole(text), shortcut), Ok(Sighting::End)) {}
    let Scanner { mut candidates, loose_members, mut marks, fatal, .. } = scanner;
    if let Some((flaw, offset)) = fatal {
        return Err(Refusal::new(flaw, offset));
    }
    let index = match &candidates[..] {
        [only] if needs_no_choice(root, text, only) => 0,
        _ => choose(root, text, &candidates, &mut marks)?,
    };
    let answer = &candidates[index];
    if let Some((flaw, offset)) = spill::spill(text, answer, &candidates[index + 1..], &marks) {
        return Err(Refusal::new(flaw, offset));
    }
    if answer.ending != Ending::Complete || !answer.mender.doubtful_ends.is_empty() || !loose_members.is_empty() {
        settle_doubts(root, text, answer, &loose_members)?;
    }
    // A number at the very end of a longer reply may have lost digits.
    if !marks.is_empty() && answer.span.end == text.len() && answer.mender.json(text).ends_with(char::is_numeric) {
        return Err(Refusal::of(root, text, answer, Flaw::CUT_OFF));
    }
    let Candidate { span, mender, .. } = candidates.swap_remove(index);
    Ok(Answer { start: span.start, mender, marks })
}

fn needs_no_choice(root: Node<'_>, text: &str, only: &Candidate) -> bool {
    let may_be_unrelated = only.lead == Lead::Words && root.takes_other_keys();
    !only.is_broken() && only.is_offered(text) && !may_be_unrelated && !may_be_own_schema(root, only.mender.json(text))
}

/// Holds the signs that an answer is incomplete, or was taken back, against its value and the schema.
#[cold]
fn settle_doubts(root: Node<'_>, text: &str, answer: &Candidate, loose_members: &[usize]) -> Result<(), Refusal> {
    // The decoder reports why it does not parse.
    let Ok(document) = Document::parse(answer.mender.json(text), &root.table.limits) else { return Ok(()) };
    let value = document.root();
    if let Ending::Unclosed(depth) = answer.ending
        && root.has_room(value, depth)
    {
        return Err(Refusal::of(root, text, answer, Flaw::MayGoOn));
    }
    if let Some(refusal) = left_out_keys(root, &answer.mender, value) {
        return Err(Refusal { attempt: Some(answer.span.start), ..refusal });
    }
    let later = &loose_members[loose_members.partition_point(|&colon| colon < answer.span.end)..];
    // The faults of an invalid answer say more than that it was corrected.
    if later.is_empty() || !root.accepts(value) {
        return Ok(());
    }
    let landmarks = Landmarks::of(root);
    let contradiction = later.iter().find_map(|&colon| landmarks.contradiction(text, colon, value));
    contradiction.map_or(Ok(()), |offset| Err(Refusal::new(Flaw::SeveralAnswers, offset)))
}

/// Finds an object that ends in a comment such as `// 12 more`, and has room for more keys.
fn left_out_keys(root: Node<'_>, mender: &Mender, answer: Value<'_>) -> Option<Refusal> {
    let mut refusal = None;
    Places::sure(root.table).walk(root, answer, true, |value, nodes, path| {
        if let View::Object(members) = value.view()
            && mender.doubtful_ends.binary_search(&value.span().end).is_ok()
            && nodes
                .iter()
                .all(|&id| Alternative::of(root.table.node(id)).closed_keys().all(|keys| keys.len() > members.len()))
        {
            let closer = mender.output.raw_offset(value.span().end - 1);
            refusal = Some(Refusal { path: path.to_vec(), ..Refusal::new(Flaw::Ellipsis, closer) });
        }
        refusal.is_none() && !mender.doubtful_ends.is_empty()
    });
    refusal
}

/// Whether valid JSON needs a closer look, because the schema is loose enough to accept itself.
#[inline]
pub(super) fn may_be_own_schema(root: Node<'_>, json: &str) -> bool {
    root.takes_other_keys() && json.contains("\"properties\"")
}

/// What a candidate is, before it is compared with the others.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is offered as data, and the schema accepts it.
    Valid,
    /// The schema accepts it, but it is part of a sentence.
    Mentioned,
    Echo,
    Invalid,
}

/// Picks the answer among several candidates, or else the attempt whose faults are worth reporting.
#[cold]
fn choose(root: Node<'_>, text: &str, candidates: &[Candidate], marks: &mut Vec<Mark>) -> Result<usize, Refusal> {
    let landmarks = Landmarks::of(root);
    let texts: Vec<_> = candidates.iter().map(|candidate| candidate.json(text)).collect();
    let documents: Vec<_> = texts.iter().map(|json| Document::parse(json, &root.table.limits).ok()).collect();
    let value = |index: usize| documents[index].as_ref().map(Document::root);
    let role = |(index, candidate): (usize, &Candidate)| match value(index) {
        Some(value) if landmarks.is_own_schema(value) => Role::Echo,
        Some(value) if !candidate.is_broken() && root.accepts(value) => {
            if candidate.is_offered(text) && !(candidate.lead == Lead::Words && landmarks.is_unrelated(value)) {
                Role::Valid
            } else {
                Role::Mentioned
            }
        }
        Some(value) if landmarks.is_some_schema(value) => Role::Echo,
        _ => Role::Invalid,
    };
    let mut roles: Vec<_> = candidates.iter().enumerate().map(role).collect();
    let last_valid = roles.iter().rposition(|&role| role == Role::Valid).unwrap_or_default();
    for (index, role) in roles[..last_valid].iter_mut().enumerate() {
        if *role == Role::Valid && value(index).is_some_and(is_an_empty_form) {
            *role = Role::Echo;
        }
    }

    let valid = roles.iter().position(|&role| role == Role::Valid);
    let Some((chosen, answer)) = valid.and_then(|index| Some((index, value(index)?))) else {
        return best_attempt(root, text, candidates, &roles, marks);
    };
    for (index, other) in candidates.iter().enumerate().filter(|&(index, _)| index != chosen) {
        let is_template = |value: Value<'_>| index < chosen && is_a_template(text, other, value);
        let kind = match roles[index] {
            Role::Echo => Some(RepairKind::EchoedSchema),
            Role::Valid => (value(index) == Some(answer)).then_some(RepairKind::RepeatedAnswer),
            Role::Mentioned => {
                let is_slight = match other.mender.evidence.scalars {
                    _ if other.is_plainly_data(text) => true,
                    0 => true,
                    1 => index < chosen || !other.is_labelled(text),
                    _ => false,
                };
                (is_slight || value(index) == Some(answer)).then_some(RepairKind::Prose)
            }
            Role::Invalid if !landmarks.is_rival(text, (other, value(index)), (&candidates[chosen], answer)) => {
                Some(RepairKind::Prose)
            }
            Role::Invalid => value(index).is_some_and(is_template).then_some(RepairKind::EchoedSchema),
        };
        match kind {
            // The scanner has marked it with the prose around it.
            Some(_) if other.is_false_start() => {}
            Some(kind) => marks.push(Mark::new(kind, other.span.start)),
            None if other.is_cut_off(text) => return Err(Refusal::new(Flaw::CUT_OFF, other.mender.at)),
            None => {
                return Err(Refusal::new(Flaw::SeveralAnswers, other.span.start.max(candidates[chosen].span.start)));
            }
        }
    }
    Ok(chosen)
}

/// The candidate that looks most like an answer, when the schema accepts none.
fn best_attempt(
    root: Node<'_>,
    text: &str,
    candidates: &[Candidate],
    roles: &[Role],
    marks: &[Mark],
) -> Result<usize, Refusal> {
    let landmarks = Landmarks::of(root);
    let attempts = candidates.iter().enumerate().filter_map(|(index, candidate)| {
        let keys = landmarks.count_in(&text[candidate.span.clone()]);
        let is_attempt = candidate.is_an_attempt(text) || (keys > 0 && !candidate.is_false_start());
        let rank = (!candidate.is_false_start(), keys, candidate.span.len(), index);
        (roles[index] == Role::Invalid && is_attempt).then_some(rank)
    });
    if let Some((.., index)) = attempts.max() {
        let candidate = &candidates[index];
        return if let Ending::Broken(flaw) = candidate.ending {
            Err(Refusal::of(root, text, candidate, flaw))
        } else {
            Ok(index)
        };
    }
    if let Some(cut) = candidates.iter().find(|candidate| !candidate.is_false_start() && candidate.is_cut_off(text)) {
        return Err(Refusal::new(Flaw::CUT_OFF, cut.mender.at));
    }
    let flaw = if roles.contains(&Role::Echo) {
        Flaw::OnlySchema
    } else if marks.iter().any(|mark| mark.kind == RepairKind::Reasoning) {
        Flaw::OnlyReasoning
    } else if text.chars().all(is_space) {
        Flaw::Empty
    } else {
        Flaw::NoJson
    };
    Err(Refusal::new(flaw, 0))
}

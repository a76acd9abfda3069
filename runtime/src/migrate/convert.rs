//! Carries out a [`Plan`] on one document.

use std::any::Any;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};

use super::{Consent, Edit, Fill, Gap, Member, Origin, Origins, Plan, VersionError};
use crate::codec::{self, Codec, Named, Wire};
use crate::table::{Keyword, Node, NodeId, Table};
use crate::text::{Step, Value};
use crate::{Json, Limits, Omittable};

/// Values in between are not held to a contract's limits. The finished document is.
const ROOMY: Limits = Limits::STANDARD.with_max_depth(Limits::DEPTH_CEILING).with_max_bytes(Limits::BYTES_CEILING);

/// What a rule gave: a value, or none.
pub struct Answer(Option<(Json, Origin)>);

/// The object that a rule is asked about.
pub struct Site<'s> {
    owner: &'s Owner<'s>,
    rule: &'static str,
    path: &'s str,
}

/// An old object, which is decoded once however many rules ask for it.
struct Owner<'o> {
    json: &'o Json,
    typed: OnceCell<Box<dyn Any>>,
}

#[expect(clippy::missing_errors_doc, reason = "only generated code calls these, and it passes their errors on")]
impl Site<'_> {
    /// The object as its generated type.
    pub fn old<T: Wire + 'static>(&self) -> Result<&T, VersionError> {
        if self.owner.typed.get().is_none() {
            let typed: T = codec::from_json_within(&text_of(self.owner.json)?, &ROOMY)?;
            self.owner.typed.get_or_init(|| Box::new(typed));
        }
        let typed = self.owner.typed.get().and_then(|typed| typed.downcast_ref());
        typed.ok_or_else(|| self.declined("the rules of one object ask for two types".into()))
    }

    /// Takes a rule's value.
    pub fn filled<T>(&self, fill: Fill<T>, codec: &impl Codec<T>) -> Result<Answer, VersionError> {
        self.filled_or_absent(fill.map(|filled| filled.origin.gave(Omittable::Present(filled.value))), codec)
    }

    /// Takes a rule's value for a property that may be left out.
    pub fn filled_or_absent<T>(&self, fill: Fill<Omittable<T>>, codec: &impl Codec<T>) -> Result<Answer, VersionError> {
        let filled = fill.map_err(|reason| self.declined(reason))?;
        let Omittable::Present(value) = filled.value else { return Ok(Answer(None)) };
        Ok(Answer(Some((parse(&codec::encode_with(&value, codec, &ROOMY)?)?, filled.origin))))
    }

    /// Takes a rule's consent to lose a value.
    pub fn dropped(&self, consent: Consent) -> Result<Answer, VersionError> {
        consent.map(|()| Answer(None)).map_err(|reason| self.declined(reason))
    }

    fn declined(&self, reason: Box<dyn std::error::Error + Send + Sync>) -> VersionError {
        VersionError::Declined { rule: self.rule, path: self.path.to_owned(), reason }
    }
}

pub(super) fn parse(text: &str) -> Result<Json, VersionError> {
    Ok(codec::from_json_within(text, &ROOMY)?)
}

pub(super) fn text_of(json: &Json) -> Result<String, VersionError> {
    Ok(codec::encode_with(json, &Named, &ROOMY)?)
}

/// Where a value is in the old document, and where it will be in the new one.
#[derive(Default)]
struct Paths {
    from: String,
    to: String,
}

impl Paths {
    fn inner(&self, from: &str, to: &str) -> Self {
        let join = |path: &str, key: &str| {
            let mut path = path.to_owned();
            Step::Key(key).push_to(&mut path);
            path
        };
        Self { from: join(&self.from, from), to: join(&self.to, to) }
    }
}

pub(super) type Ask<'a> = &'a dyn Fn(usize, &Site<'_>) -> Result<Answer, VersionError>;

struct Conversion<'c> {
    edits: &'static [Edit],
    ask: Ask<'c>,
    old_origins: &'c Origins,
    origins: Origins,
}

/// Converts a valid old document. `target` is the new version's schema, which the result is not checked against.
pub(super) fn convert(
    plan: Plan,
    target: Node<'_>,
    old: &Json,
    old_origins: &Origins,
    ask: Ask<'_>,
) -> Result<(Json, Origins), VersionError> {
    let mut conversion = Conversion { edits: plan.edits, ask, old_origins, origins: Origins::new() };
    let owner = Owner { json: old, typed: OnceCell::new() };
    let new = conversion.member(&plan.root, &owner, Some(old), &Paths::default(), &|value| target.accepts(value))?;
    Ok((new.unwrap_or(Json::Null), conversion.origins))
}

impl Conversion<'_> {
    fn value(&mut self, edit: Option<usize>, old: &Json, paths: &Paths) -> Result<Json, VersionError> {
        if let Some(&origin) = self.old_origins.0.get(&paths.from) {
            self.origins.0.insert(paths.to.clone(), origin);
        }
        match (edit.and_then(|index| self.edits.get(index)).copied(), old) {
            (Some(Edit::Object(target, members, undeclared)), Json::Object(entries)) => {
                let owner = Owner { json: old, typed: OnceCell::new() };
                let mut new = self.untouched(target, members, undeclared, (&owner, entries), paths)?;
                for member in members {
                    let (value, paths) = (
                        member.from.and_then(|key| entries.get(key)),
                        paths.inner(member.from.unwrap_or(member.to), member.to),
                    );
                    let fits = |value: Value<'_>| takes_member(target, target.id, member.to, value);
                    if let Some(value) = self.member(member, &owner, value, &paths, &fits)?
                        && new.insert(member.to.to_owned(), value).is_some()
                    {
                        return Err(VersionError::Occupied { key: member.to });
                    }
                }
                Ok(Json::Object(new))
            }
            (Some(Edit::Each(edit)), Json::Object(entries)) => {
                let entry = |(key, value): (&String, _)| {
                    Ok((key.clone(), self.value(Some(edit), value, &paths.inner(key, key))?))
                };
                entries.iter().map(entry).collect::<Result<_, _>>().map(Json::Object)
            }
            (Some(Edit::Each(edit)), Json::Array(items)) => {
                let indices = (0_usize..).map(|index| index.to_string());
                let item = |(item, index): (_, String)| self.value(Some(edit), item, &paths.inner(&index, &index));
                items.iter().zip(indices).map(item).collect::<Result<_, _>>().map(Json::Array)
            }
            (Some(Edit::Cases(cases)), _) => {
                let edit = judge(old, |value| {
                    cases
                        .iter()
                        .find(|case| case.0.admits(&value.view()) && case.1.is_none_or(|node| node.accepts(value)))?
                        .2
                })?;
                self.value(edit, old, paths)
            }
            _ => {
                let inside = self.old_origins.within(&paths.from);
                self.origins.0.extend(inside.map(|(rest, origin)| ([&paths.to, rest].concat(), origin)));
                Ok(old.clone())
            }
        }
    }

    /// Copies the entries that no member is about.
    fn untouched(
        &mut self,
        target: Node<'_>,
        members: &[Member],
        undeclared: Option<Gap>,
        (owner, entries): (&Owner<'_>, &BTreeMap<String, Json>),
        paths: &Paths,
    ) -> Result<BTreeMap<String, Json>, VersionError> {
        let taken: HashSet<_> = members.iter().filter_map(|member| member.from).collect();
        let mut copied = BTreeMap::new();
        for (key, value) in entries.iter().filter(|(key, _)| !taken.contains(key.as_str())) {
            let member = Member { from: None, to: "", is_required: false, edit: None, gap: undeclared };
            let fits = |value: Value<'_>| takes_member(target, target.id, key, value);
            copied.extend(
                self.member(&member, owner, Some(value), &paths.inner(key, key), &fits)?
                    .map(|value| (key.clone(), value)),
            );
        }
        Ok(copied)
    }

    /// The new value of a member: the old one where that will do, and otherwise what its rule says.
    fn member(
        &mut self,
        member: &Member,
        owner: &Owner<'_>,
        old: Option<&Json>,
        paths: &Paths,
        fits: &dyn Fn(Value<'_>) -> bool,
    ) -> Result<Option<Json>, VersionError> {
        let carried = old.map(|old| self.value(member.edit, old, paths)).transpose()?;
        let Some(gap) = member.gap else { return Ok(carried) };
        let will_do = match &carried {
            Some(value) => !gap.is_always && judge(value, fits)?,
            None => !member.is_required,
        };
        if will_do {
            return Ok(carried);
        }
        let Answer(answer) = (self.ask)(gap.index, &Site { owner, rule: gap.rule, path: &paths.to })?;
        self.origins.forget(&paths.to);
        Ok(answer.map(|(value, origin)| {
            self.origins.set(&paths.to, origin);
            value
        }))
    }
}

/// Hands a value to `ask` in the form that the validator reads.
fn judge<R>(json: &Json, ask: impl FnOnce(Value<'_>) -> R) -> Result<R, VersionError> {
    let text = text_of(json)?;
    let table = Table { limits: ROOMY, ..*Json::NODE.table };
    let document = table.parse(&text)?;
    Ok(ask(document.root()))
}

/// Whether an object's schema, with those that it takes in, lets `key` have this value.
fn takes_member(object: Node<'_>, id: NodeId, key: &str, value: Value<'_>) -> bool {
    let accepts = |id| object.table.node(id).accepts(value);
    object.table.keywords(id).iter().all(|keyword| match *keyword {
        Keyword::Ref(inner) => takes_member(object, inner, key, value),
        Keyword::AllOf(nodes) => nodes.iter().all(|&inner| takes_member(object, inner, key, value)),
        Keyword::Members { properties, patterns, additional } => {
            let declared = properties.iter().filter(|(name, _)| *name == key).map(|&(_, node)| node);
            let mut own = declared
                .chain(patterns.iter().filter(|(pattern, _)| pattern.is_match(key)).map(|&(_, node)| node))
                .peekable();
            if own.peek().is_some() { own.all(accepts) } else { additional.is_none_or(accepts) }
        }
        Keyword::UnevaluatedProperties(rest) => object.table.mentions(key) || accepts(rest),
        _ => true,
    })
}

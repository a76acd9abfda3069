//! An answer that was not accepted, and a person's correction of it.

use std::fmt;

use driftlock::low_level::{find_answer, schema_of};
use driftlock::{Code, Contract, Issue, Origin, Origins, PartialView, Rejection, Rules, Traced};
use driftlock_core::rejection::BuildIssue;
use driftlock_core::text::{Step, Value, View, pointer, pointer_key};

use super::changes::changes;
use crate::json_text::{edited, value_at};
use crate::object::quoted;

/// What the model proposed in a call that was not accepted, for a person to look at and to correct.
///
/// Nothing in it may be acted on before [`check`](Self::check) has passed. `Debug` holds nothing that the model wrote.
#[derive(Clone)]
pub struct Proposal<T> {
    /// What the model wrote, with the corrections so far.
    text: String,
    value: Option<T>,
    earlier: Option<String>,
    origins: Origins,
    waived: Vec<String>,
}

/// A [`Proposal`] that has passed its check. It can be [recorded](crate::Telemetry::record_correction).
#[derive(Clone)]
pub struct Correction<T> {
    /// The answer. It satisfies the contract, and each rule that was not waived.
    pub value: T,
    /// Who gave each value that is not the model's.
    pub origins: Origins,
    waived: Vec<&'static str>,
    json: String,
}

impl<T: Contract> Proposal<T> {
    /// Takes up a proposal again from its stored [`text`](Self::text), or makes one of any raw reply.
    #[must_use]
    pub fn new(reply: &str) -> Self {
        let text = find_answer(schema_of::<T>(), reply, false).unwrap_or_else(|| reply.to_owned());
        let value = T::from_json(&text).ok();
        Self { text, value, earlier: None, origins: Origins::new(), waived: Vec::new() }
    }

    pub(super) fn after(self, earlier: Option<String>) -> Self {
        Self { earlier, ..self }
    }

    /// The answer, if it satisfies the schema. It may still break a rule.
    #[must_use]
    pub fn value(&self) -> Option<&T> {
        self.value.as_ref()
    }

    /// Which fields are valid, missing or wrong, also in an answer that breaks the schema or was cut off.
    #[must_use]
    pub fn view(&self) -> T::Partial
    where
        T: PartialView,
    {
        T::view_of_reply(&self.text)
    }

    /// The answer as JSON, or the raw reply if none could be read. This is what to store. It is not masked.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The JSON of the answer before this one, if a re-ask has changed values in it that had no issue.
    #[must_use]
    pub fn earlier(&self) -> Option<&str> {
        self.earlier.as_deref()
    }

    /// Puts JSON at a path, such as `/items/17/amount`, and gives `origin` to each value that this changes.
    ///
    /// The empty path is the whole answer, as a form would send it back. A path that ends in `-` adds an item to a list.
    ///
    /// # Errors
    ///
    /// When `json` is not JSON, or the answer has no such place.
    pub fn set(&mut self, path: &str, json: &str, origin: Origin) -> Result<(), Rejection> {
        let new = schema_of::<T>().table().parse(json)?;
        self.edit(path, Some(new.root().source()), origin)
    }

    /// Takes out the member or item at a path. A list that loses an item gets `origin` as a whole.
    ///
    /// # Errors
    ///
    /// When the answer has no such value.
    pub fn remove(&mut self, path: &str, origin: Origin) -> Result<(), Rejection> {
        self.edit(path, None, origin)
    }

    /// Lets the answer pass although it breaks the rule of this name, because a person has decided so.
    pub fn waive(&mut self, rule: impl Into<String>) {
        self.waived.push(rule.into());
    }

    /// Holds the answer, with its corrections, against the schema and the rules.
    ///
    /// # Errors
    ///
    /// When it breaks the schema, or a rule that was not [waived](Self::waive).
    pub fn check<C: ?Sized>(&self, rules: &Rules<T, C>, context: &C) -> Result<Correction<T>, Rejection> {
        let value = T::from_json(&self.text)?;
        let waived = rules.check_waiving(&value, context, &self.waived)?;
        let json = value.to_json()?;
        Ok(Correction { value, origins: self.origins.clone(), waived, json })
    }

    fn edit(&mut self, path: &str, json: Option<&str>, origin: Origin) -> Result<(), Rejection> {
        let table = schema_of::<T>().table();
        let (text, changed) = match (table.parse(&self.text), json) {
            (Ok(old), _) => {
                let steps =
                    steps_to(old.root(), path).filter(|steps| json.is_some() || value_at(old.root(), steps).is_some());
                let text = steps.as_ref().and_then(|steps| edited(old.root(), &[(steps, json)]));
                let text = text.ok_or_else(|| {
                    table.reject(Issue::new(Code::MissingKey, "a path into the answer", "one that leads nowhere"))
                })?;
                let changed = changes(old.root(), table.parse(&text)?.root(), &[], usize::MAX);
                // An item that is added at the end leaves the others what they were.
                let changed =
                    steps.filter(|steps| value_at(old.root(), steps).is_none()).map_or(changed, |new| vec![new]);
                (text, changed)
            }
            (Err(_), Some(json)) if path.is_empty() => (json.to_owned(), vec![Vec::new()]),
            (Err(rejection), _) => return Err(rejection),
        };
        for path in changed {
            self.origins.set(&pointer(&path), origin);
        }
        (self.value, self.text) = (T::from_json(&text).ok(), text);
        Ok(())
    }
}

/// The steps of a JSON Pointer that leads to a value, or to a place where one can be added.
fn steps_to(root: Value<'_>, pointer: &str) -> Option<Vec<Step>> {
    let (mut tokens, mut steps, mut here) = (pointer.split('/'), Vec::new(), Some(root));
    tokens.next().filter(|start| start.is_empty())?;
    for token in tokens {
        let step = match here?.view() {
            View::Object(_) => Step::Key(pointer_key(token).into_owned()),
            View::Array(items) if token == "-" => Step::Index(items.len()),
            View::Array(items) => Step::Index(token.parse().ok().filter(|&index| index < items.len())?),
            _ => return None,
        };
        here = value_at(here?, std::slice::from_ref(&step));
        steps.push(step);
    }
    Some(steps)
}

impl<T> Correction<T> {
    /// The rules that the answer breaks, and that were waived.
    #[must_use]
    pub fn waived(&self) -> &[&'static str] {
        &self.waived
    }

    /// One line for a version's samples file, so that the build fails if the schema stops taking this answer.
    /// Nothing in it is masked.
    #[must_use]
    pub fn sample(&self) -> String {
        format!(r#"{{"valid":true,"data":{}}}"#, self.json)
    }

    /// One line for the [cases](crate::replay::Case) of an evaluation, with this answer as the label of `input`.
    /// Nothing in it is masked.
    #[must_use]
    pub fn case(&self, input: &str) -> String {
        format!(r#"{{"input":{},"expected":{}}}"#, quoted(input), self.json)
    }
}

/// Keeps the origins with the value, to be [stamped](Traced::to_stamped) or migrated.
impl<T> From<Correction<T>> for Traced<T> {
    fn from(Correction { value, origins, .. }: Correction<T>) -> Self {
        Self { value, origins }
    }
}

/// The paths of the origins are left out, since the keys of a map are data.
impl<T> fmt::Debug for Proposal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Proposal")
            .field("has_value", &self.value.is_some())
            .field("is_corrected", &!self.origins.is_empty())
            .finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Correction<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Correction")
            .field("is_corrected", &!self.origins.is_empty())
            .field("waived", &self.waived)
            .finish_non_exhaustive()
    }
}

//! From a response to a verdict on the whole answer, also when only parts of it were asked for.

use driftlock::low_level::{find_answer, read_reply, schema_of};
use driftlock::{Contract, Export, Rejection, Repair, Rules, Vetted};
use driftlock_core::table::Node;

use super::Recovery;
use crate::{Answer, Failure, Response};

/// What one response comes to.
pub(super) struct Reading<T> {
    pub(super) answer: Result<Answer<Vetted<T>>, Failure>,
    /// The whole answer as strict JSON, if one could be read and it is refused or follows one that was.
    pub(super) json: Option<String>,
    /// Whether that answer is passed over, so that the one before it stays the one to mend.
    pub(super) is_passed_over: bool,
    /// Where it differs from the answer before, though that had no issue there.
    pub(super) changed: Vec<String>,
}

impl<T: Contract> Recovery<'_, T> {
    pub(super) fn read(&self, response: &Response) -> Reading<T> {
        let (mut json, mut changed, mut is_passed_over) = (None, Vec::new(), false);
        let read = |text: &str| {
            let (verdict, whole) = self.judge_reply(text);
            json = whole;
            let Some((earlier, later)) = self.faulty.as_ref().zip(json.as_ref()) else { return verdict };
            let found = earlier.changed_in::<T>(later, &self.allowed, |json| self.judge(None, json).err());
            changed = found.paths;
            // Such as a reply with only the corrected member. The model can still give the whole, unchanged.
            let breaks_schema = verdict.as_ref().is_err_and(|rejection| rejection.route().is_none());
            is_passed_over = !found.issues.is_empty() && breaks_schema && self.budget.has_a_reask();
            if found.issues.is_empty() || is_passed_over {
                return verdict;
            }
            let others = verdict.as_ref().err().map_or(&[][..], Rejection::issues);
            Err(schema_of::<T>().reject([&found.issues[..], others].concat()))
        };
        let answer = response.answer_by(self.request.export, read, |vetted| &vetted.repairs);
        // What may have been cut, or is past the limits, is nothing to build on.
        let is_sound = answer.as_ref().err().is_none_or(|failure| matches!(failure.code(), "schema" | "rule"));
        Reading { answer, json: json.filter(|_| is_sound), is_passed_over, changed }
    }

    fn judge_reply(&self, text: &str) -> (Result<Vetted<T>, Rejection>, Option<String>) {
        let (export, parts) = (self.request.export, self.request.parts());
        match self.faulty.as_ref().filter(|_| !parts.is_empty()).map(|faulty| faulty.mended_by::<T>(parts, text)) {
            Some(Ok(merged)) => {
                let mut verdict = self.judge(None, &merged.value);
                if let Ok(vetted) = &mut verdict {
                    vetted.repairs = merged.repairs;
                }
                (verdict, Some(merged.value))
            }
            // A model that is held to no schema may give the whole answer all the same.
            Some(Err(rejection)) if export.read_reply(text).is_err() => (Err(rejection), None),
            _ => {
                let verdict = self.judge(Some(export), text);
                let is_needed = verdict.is_err() || self.faulty.is_some();
                (verdict, is_needed.then(|| find_answer(schema_of::<T>(), text, export.is_wrapped())).flatten())
            }
        }
    }

    fn judge(&self, export: Option<Export<T>>, text: &str) -> Result<Vetted<T>, Rejection> {
        match &self.judge {
            Some(judge) => judge(export, text),
            None => judge_by(&Rules::new(), &(), export, text),
        }
    }
}

/// Reads the reply to a request for `export`, or without one an answer that has no wrapper.
pub(super) fn judge_by<T: Contract, C: ?Sized>(
    rules: &Rules<T, C>,
    context: &C,
    export: Option<Export<T>>,
    text: &str,
) -> Result<Vetted<T>, Rejection> {
    export.map_or_else(|| rules.read(text, context), |export| rules.read_for(export, text, context))
}

impl<T> Reading<T> {
    /// What was mended in the reply. A rejection lists no repairs, so a refused reply is read once more, as any JSON.
    pub(super) fn repairs(&self, response: &Response) -> Vec<Repair> {
        match &self.answer {
            Ok(Answer::Value(vetted)) => vetted.repairs.clone(),
            Err(Failure::Invalid(_)) => {
                read_reply(Node::ANY, response.raw_text()).map(|reply| reply.repairs).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }
}

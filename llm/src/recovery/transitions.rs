//! The moves of the state machine: asking again, falling back and ending.

use std::ops::ControlFlow;
use std::time::Duration;

use driftlock::{Code, Contract};
use driftlock_core::text::pointer;

use super::faulty::Faulty;
use super::outcome::Target;
use super::reading::Reading;
use super::reask::{self, NO_REPLY, as_reply};
use super::{Attempt, Outcome, Proposal, Recovery, State, code_of};
use crate::response::after_wrapper;
use crate::{ErrorKind, Failure, Response};

impl<T: Contract> Recovery<'_, T> {
    /// The record of the request that has just been answered.
    pub(super) fn attempt(&self, response: Response, reading: &Reading<T>, latency: Duration) -> Attempt {
        let request = &self.request;
        let (model, is_wrapped) = (request.model_name().map(str::to_owned), request.export.is_wrapped());
        Attempt {
            code: code_of(&reading.answer),
            failure: reading.answer.as_ref().err().cloned(),
            repairs: reading.repairs(&response),
            reask: None,
            latency,
            target: Target { fallback: self.fallback, model, is_wrapped },
            parts: request.parts().iter().map(|path| pointer(path)).collect(),
            merged: reading.json.clone().filter(|_| !request.parts().is_empty()),
            changed: reading.changed.clone(),
            response,
        }
    }

    /// Takes an answer that was refused as the one to mend from now on.
    pub(super) fn keep(&mut self, json: String, failure: &Failure, has_changed: bool) {
        let before = std::mem::replace(
            &mut self.faulty,
            failure.rejection().cloned().map(|rejection| Faulty { json, rejection }),
        );
        self.earlier = before.filter(|_| has_changed).map(|faulty| faulty.json);
    }

    /// Tells the model what was wrong with a reply, and gives that text. `is_answer` says whether the reply was kept.
    pub(super) fn ask_again(&mut self, failure: &Failure, reply: &str, is_answer: bool) -> String {
        let reply = if reply.trim().is_empty() { NO_REPLY } else { reply };
        let is_for_parts = self.whole_request.is_some();
        let text = match self.faulty.clone() {
            Some(faulty) if is_answer => return self.ask_to_mend(&faulty, Some(reply).filter(|_| !is_for_parts)),
            Some(faulty) if is_for_parts => reask::for_parts(failure, &faulty.json, self.request.parts()),
            _ => reask::for_whole(failure, &self.request),
        };
        self.request = self.request.clone().assistant(reply).user(text.clone());
        text
    }

    /// Shows the model an answer as its own, and asks for its faulty parts or else for all of it.
    ///
    /// Earlier turns about parts are left out, since the answer has those parts in place.
    fn ask_to_mend(&mut self, faulty: &Faulty, own_reply: Option<&str>) -> String {
        let whole = self.whole_request.take().unwrap_or_else(|| self.request.clone());
        let reply = own_reply.map_or_else(|| as_reply(&faulty.json, whole.export), str::to_owned);
        let failure = Failure::Invalid(faulty.rejection.clone());
        let local = self.is_local.then(|| whole.clone().for_parts(&faulty.parts()?)).flatten();
        let (request, text) = if let Some(request) = local {
            self.whole_request = Some(whole);
            let text = reask::for_parts(&failure, &faulty.json, request.parts());
            (request, text)
        } else {
            let text = reask::for_whole(&failure, &whole);
            (whole, text)
        };
        self.request = request.assistant(reply).user(text.clone());
        text
    }

    /// Whether an error says nothing against the content of the request, so that another model may be asked.
    ///
    /// A 400, a 403 or an unknown stop reason may be a refusal that the provider does not call one.
    pub(super) fn may_fall_back(&self, failure: &Failure) -> bool {
        let Failure::Provider(error) = failure else { return false };
        failure.is_outage()
            || matches!(error.kind(), ErrorKind::TooLong | ErrorKind::Unreadable)
            || matches!(error.status(), Some(401 | 404))
            || self.request.check().is_err()
    }

    /// Whether another model may be asked after this attempt. Many models refuse in words, under an ordinary stop reason.
    pub(super) fn may_escalate(&self, last: &Attempt) -> bool {
        let issues = last.failure().and_then(Failure::rejection).map_or(&[][..], |rejection| rejection.issues());
        let has_no_json = issues.iter().any(|issue| issue.code() == Code::NoJson);
        self.escalates && !(has_no_json && last.response.raw_text().contains(char::is_alphabetic))
    }

    /// How a call ends whose last model has failed. That model's error may not be what kept it from an answer.
    pub(super) fn state_after(&mut self, error: Failure) -> State<T> {
        if let Some(doubt) = self.doubt.take() {
            // The call was bound for review before it was escalated.
            State::Review(doubt)
        } else {
            // A spare that cannot be used leaves the call to a model that may come back.
            let outage = self.outage.take().filter(|_| !error.is_outage() && self.may_fall_back(&error));
            State::Failed(outage.unwrap_or(error))
        }
    }

    /// Turns to the next fallback, which takes over any answer that is being mended. Says whether there is one.
    pub(super) fn fall_back(&mut self, last: &mut Attempt) -> bool {
        let Some(mut request) = self.fallbacks.pop_front() else { return false };
        request.tailoring = self.first_request.tailoring.clone();
        (self.request, self.whole_request, self.budget) = (request, None, self.budget.renewed());
        self.fallback += 1;
        last.reask = self.faulty.clone().map(|faulty| self.ask_to_mend(&faulty, None));
        true
    }

    pub(super) fn end(mut self, last: Attempt, state: State<T>) -> ControlFlow<Outcome<T>, Self> {
        self.attempts.push(last);
        let is_open = matches!(state, State::Review(_) | State::AskUser(_) | State::Failed(_));
        let proposal = is_open.then(|| self.best_text().map(Proposal::new)).flatten();
        let Self { attempts, first_request, request, whole_request, earlier, rules, started, .. } = self;
        ControlFlow::Break(Outcome {
            state,
            proposal: proposal.map(|proposal| proposal.after(earlier)),
            attempts,
            request: first_request,
            last_request: whole_request.unwrap_or(request),
            rules,
            latency: started.elapsed(),
        })
    }

    /// The last answer that could be read, or else the last words that were meant to be one.
    fn best_text(&self) -> Option<&str> {
        self.faulty.as_ref().map(|faulty| &*faulty.json).or_else(|| {
            let last = self.attempts.iter().rfind(|attempt| !attempt.response.raw_text().trim().is_empty())?;
            let text = last.response.raw_text();
            after_wrapper(text).filter(|_| last.target.is_wrapped).or(Some(text))
        })
    }
}

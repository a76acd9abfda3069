//! Who gets to run an effect, and for how long.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::{Duration, Instant};

use super::store::{State, Statement};
use super::{Ending, Entry, Ledger, LedgerError, Question, Record};
use crate::telemetry::Ids;

/// The first and the longest pause between two looks at a call that is running.
const PAUSES: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(200)];

/// What the earlier calls with its key mean for a call.
pub(crate) enum History {
    /// None has had an effect. This is the record of the last, if there is one.
    Free(Option<Record>),
    /// The last one's outcome is unknown.
    InDoubt(Record),
    /// One was still running when the wait was over.
    Busy,
    /// One has had the effect. It has no result if that broke its contract.
    Done(Option<String>),
    OtherArguments,
}

/// The right to run, which no other call has at the same time.
pub(crate) struct Lease {
    pub(crate) attempt: u32,
    /// Counted from before the claim was sent, so it ends here before it does in the database.
    pub(crate) until: Instant,
}

impl Ledger {
    pub(crate) async fn history(&self, entry: &Entry<'_>) -> Result<History, LedgerError> {
        let (wait_end, [mut pause, longest_pause]) = (Instant::now() + self.wait, PAUSES);
        loop {
            let Some(last) = self.in_time(self.store.read(entry.id)).await? else { return Ok(History::Free(None)) };
            match last.state {
                State::Free => return Ok(History::Free(Some(last))),
                _ if last.arguments_digest != entry.arguments_digest => return Ok(History::OtherArguments),
                State::Done(result) => return Ok(History::Done(result)),
                State::Unknown => return Ok(History::InDoubt(last)),
                State::Running => {}
            }
            let Some(left) = wait_end.checked_duration_since(Instant::now()) else { return Ok(History::Busy) };
            self.store.sleep(pause.min(left)).await;
            pause = longest_pause.min(pause * 2);
        }
    }

    /// Claims the attempt after `last`, unless the record has moved on since that was read.
    pub(crate) async fn begin(&self, entry: &Entry<'_>, last: Option<&Record>) -> Result<Option<Lease>, LedgerError> {
        let lease = Lease { attempt: last.map_or(1, |last| last.attempt.saturating_add(1)), until: self.lease_end() };
        Ok(self.in_time(self.store.begin(entry, last, self.lease)).await?.then_some(lease))
    }

    pub(crate) async fn record(&self, entry: &Entry<'_>, result: Option<&str>) -> Result<bool, LedgerError> {
        self.in_time(self.store.record(entry, result)).await
    }

    pub(crate) async fn end(&self, id: &str, attempt: u32, ending: Ending) -> Result<bool, LedgerError> {
        self.in_time(self.store.end(id, attempt, ending)).await
    }

    pub(crate) async fn ask(&self, entry: &Entry<'_>, digest: &str, keep_for: Duration) -> Result<bool, LedgerError> {
        self.in_time(self.store.ask(entry, digest, keep_for)).await
    }

    pub(crate) async fn answer(
        &self,
        id: &str,
        digest: &str,
        to: Question,
        person: Option<&str>,
    ) -> Result<Option<(Question, Ids)>, LedgerError> {
        self.in_time(self.store.answer(id, digest, to, person)).await
    }

    /// When a lease that began now would end.
    pub(crate) fn lease_end(&self) -> Instant {
        Instant::now() + self.lease
    }

    /// Drives `work` until the deadline, and drops it then.
    ///
    /// The clock is read before each poll, so a process that wakes up late takes no further step.
    pub(crate) async fn before<T>(&self, deadline: Instant, work: impl Future<Output = T>) -> Option<T> {
        let (mut work, mut alarm) = (pin!(work), self.store.sleep(deadline.saturating_duration_since(Instant::now())));
        poll_fn(|context| {
            if Instant::now() >= deadline || alarm.as_mut().poll(context).is_ready() {
                return Poll::Ready(None);
            }
            work.as_mut().poll(context).map(Some)
        })
        .await
    }

    pub(super) async fn in_time<T>(&self, statement: Statement<'_, T>) -> Result<T, LedgerError> {
        self.before(Instant::now() + self.timeout, statement).await.unwrap_or(Err(LedgerError::TimedOut))
    }
}

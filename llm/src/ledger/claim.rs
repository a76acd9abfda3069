//! Who gets to run an effect, and for how long.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::{Duration, Instant};

use super::store::{Answer, State};
use super::{Ending, Entry, Ledger, LedgerError, Record};

/// The first and the longest pause between two looks at a call that is running.
const PAUSES: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(200)];

/// The answer to a call that wants to run.
pub(crate) enum Claim {
    Granted(Lease),
    Settled(Settled),
    /// Another call was still running when the wait was over.
    Busy,
    /// The last attempt's outcome is unknown.
    InDoubt(Record),
}

/// The right to run, which no other call has at the same time.
pub(crate) struct Lease {
    pub(crate) attempt: u32,
    /// Counted from before the claim was sent, so it ends here before it does in the database.
    pub(crate) until: Instant,
}

/// An answer that no further attempt can change.
pub(crate) enum Settled {
    Done(Option<String>),
    OtherArguments,
}

impl Settled {
    fn of(record: &Record, entry: &Entry<'_>) -> Option<Self> {
        match &record.state {
            State::Free => None,
            _ if record.arguments_digest != entry.arguments_digest => Some(Self::OtherArguments),
            State::Done(result) => Some(Self::Done(result.clone())),
            State::Running | State::Unknown => None,
        }
    }
}

impl Ledger {
    pub(crate) async fn settled(&self, entry: &Entry<'_>) -> Result<Option<Settled>, LedgerError> {
        Ok(self.ask(self.store.read(entry.id)).await?.and_then(|record| Settled::of(&record, entry)))
    }

    /// `ruled_out` is a record that was in doubt, and whose attempt the look-up has ruled out.
    pub(crate) async fn claim(&self, entry: &Entry<'_>, ruled_out: Option<Record>) -> Result<Claim, LedgerError> {
        let ruled_out = ruled_out.map(|record| (record.attempt, record.started_at));
        let (wait_end, [mut pause, longest_pause]) = (Instant::now() + self.wait, PAUSES);
        loop {
            let last = self.ask(self.store.read(entry.id)).await?;
            if let Some(settled) = last.as_ref().and_then(|record| Settled::of(record, entry)) {
                return Ok(Claim::Settled(settled));
            }
            match last {
                Some(Record { state: State::Running, .. }) => {
                    let Some(left) = wait_end.checked_duration_since(Instant::now()) else { return Ok(Claim::Busy) };
                    self.store.sleep(pause.min(left)).await;
                    pause = longest_pause.min(pause * 2);
                }
                Some(record @ Record { state: State::Unknown, attempt, started_at, .. })
                    if ruled_out != Some((attempt, started_at)) =>
                {
                    return Ok(Claim::InDoubt(record));
                }
                last => {
                    let until = self.lease_end();
                    if self.ask(self.store.begin(entry, last.as_ref(), self.lease)).await? {
                        let attempt = last.map_or(1, |record| record.attempt.saturating_add(1));
                        return Ok(Claim::Granted(Lease { attempt, until }));
                    }
                }
            }
        }
    }

    pub(crate) async fn record(&self, entry: &Entry<'_>, result: Option<&str>) -> Result<(), LedgerError> {
        self.ask(self.store.record(entry, result)).await.map(drop)
    }

    pub(crate) async fn end(&self, entry: &Entry<'_>, attempt: u32, ending: Ending) -> Result<(), LedgerError> {
        self.ask(self.store.end(entry.id, attempt, ending)).await.map(drop)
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

    pub(super) async fn ask<T>(&self, answer: Answer<'_, T>) -> Result<T, LedgerError> {
        self.before(Instant::now() + self.timeout, answer).await.unwrap_or(Err(LedgerError::TimedOut))
    }
}

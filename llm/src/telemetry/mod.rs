//! A record of each call: as a `tracing` event, as counters and as a line of JSON.

mod audit;
mod correction;
mod counters;
mod event;
mod labelled;
mod record;
mod sink;
mod trace;

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

pub(crate) use self::audit::{Audit, AuditEvent};
pub(crate) use self::labelled::{LabelledFile, labelled_record};
pub(crate) use self::record::FORMAT;
use self::sink::{Readers, Sink};
pub use self::trace::Trace;

/// The caller's ids, by name.
pub(crate) type Ids = BTreeMap<String, String>;

/// Records calls, confirmations and effects. Make one; its clones write to the same place.
///
/// What it writes holds paths, codes and counts, and nothing that a user or a model wrote, unless it
/// was made by [`to_file_with_raw_text`](Self::to_file_with_raw_text). Recording never fails a call.
#[derive(Clone)]
pub struct Telemetry {
    mode: Mode,
    output: Option<Arc<Output>>,
    ids: Ids,
}

struct Output {
    sink: Mutex<Sink>,
    lost: AtomicU64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Off,
    Private,
    RawText,
}

impl Telemetry {
    /// Records nothing.
    #[must_use]
    pub const fn off() -> Self {
        Self { mode: Mode::Off, output: None, ids: Ids::new() }
    }

    /// Records to the `tracing` subscriber and the `metrics` recorder that the program has installed.
    #[must_use]
    pub const fn new() -> Self {
        Self { mode: Mode::Private, output: None, ids: Ids::new() }
    }

    /// Also appends each record to a JSON Lines file.
    ///
    /// # Errors
    ///
    /// When the file cannot be opened.
    pub fn to_file(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::to_sink(Mode::Private, Sink::append_to(path.as_ref(), Readers::AsUsual)?))
    }

    /// Also writes each record as a line to any writer, on the thread that records it.
    #[must_use]
    pub fn to_writer(writer: impl Write + Send + 'static) -> Self {
        Self::to_sink(Mode::Private, Sink::new(writer))
    }

    /// Also appends each record to a file, with the raw replies, the re-asks and the value, which replay needs.
    ///
    /// Raw text cannot be masked: it holds all that the model wrote, `x-sensitive` or not. So on Unix only
    /// its owner may read the file, and nothing of it goes to `tracing` or `metrics`.
    ///
    /// # Errors
    ///
    /// When the file cannot be opened, or made private.
    pub fn to_file_with_raw_text(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::to_sink(Mode::RawText, Sink::append_to(path.as_ref(), Readers::OnlyOwner)?))
    }

    fn to_sink(mode: Mode, sink: Sink) -> Self {
        let output = Output { sink: Mutex::new(sink), lost: AtomicU64::new(0) };
        Self { mode, output: Some(Arc::new(output)), ids: Ids::new() }
    }

    /// A clone that puts an id of yours on every record, such as that of a request, a tenant or a claim.
    ///
    /// It replaces an id of the same name. Ids are written as they are, also to the ledger, and never become labels
    /// of counters.
    #[must_use]
    pub fn with_id(&self, name: impl Into<String>, id: impl Into<String>) -> Self {
        let mut clone = self.clone();
        clone.ids.insert(name.into(), id.into());
        clone
    }

    /// Adds the ids for whose names it has none.
    pub(crate) fn or_ids(mut self, mut ids: Ids) -> Self {
        ids.append(&mut self.ids);
        Self { ids, ..self }
    }

    pub(crate) fn ids(&self) -> &Ids {
        &self.ids
    }

    /// Records one call: an `&Outcome`, or a [`Trace`] that says more.
    #[inline]
    pub fn record<'a>(&self, trace: impl Into<Trace<'a>>) {
        if self.mode != Mode::Off {
            self.write(trace.into());
        }
    }

    fn write(&self, trace: Trace<'_>) {
        let mut record = trace.record();
        record.ids.clone_from(&self.ids);
        event::emit(&record);
        counters::count(&record);
        if self.mode == Mode::RawText {
            trace.add_raw_text(&mut record);
        }
        self.write_line(&record);
    }

    fn write_line(&self, record: &impl Serialize) {
        let Some(Output { sink, lost }) = self.output.as_deref() else { return };
        let written = serde_json::to_vec(record)
            .map_err(io::Error::from)
            .and_then(|line| sink.lock().unwrap_or_else(PoisonError::into_inner).write(line));
        if let Err(error) = written {
            counters::count_lost_record();
            let lost = lost.fetch_add(1, Ordering::Relaxed) + 1;
            // A full disk would otherwise flood the log, which may be on the same disk.
            if lost.is_power_of_two() {
                tracing::warn!(target: "driftlock::telemetry", lost, %error, "a trace record could not be written");
            }
        }
    }

    /// How many records could not be written.
    #[must_use]
    pub fn lost(&self) -> u64 {
        self.output.as_ref().map_or(0, |output| output.lost.load(Ordering::Relaxed))
    }
}

impl Default for Telemetry {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Telemetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Telemetry").field("mode", &self.mode).field("lost", &self.lost()).finish_non_exhaustive()
    }
}
